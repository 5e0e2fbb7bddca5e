//! Gives clear texels the colour of the nearest visible one.
//!
//! Engines filter straight alpha, so the colour under alpha 0 shows at every edge. Distance here is
//! along rows and columns, which one pass along each finds exactly (Rosenfeld and Pfaltz, 1966).
//! It also leaves straight runs of one colour, which compress to almost nothing.

use kineo_core::Image;

/// Farther than any texel, with room to count on.
const FAR: u32 = u32::MAX / 2;

/// Recolours the texels with alpha 0, and no others. Returns false, with nothing changed, if no
/// texel is visible.
pub fn bleed(frame: &mut Image) -> bool {
    let (width, height) = (frame.size().width as usize, frame.size().height as usize);
    let texels = frame.pixels_mut();
    let clear = texels.iter().filter(|texel| texel[3] == 0).count();
    if clear == 0 || clear == texels.len() {
        return clear == 0;
    }
    let mut distances = vec![0; texels.len()];
    for (row, distances) in texels.chunks_mut(width).zip(distances.chunks_mut(width)) {
        along_row(row, distances);
    }
    let downward = (1..height).map(|y| [y - 1, y]);
    let upward = (1..height).rev().map(|y| [y, y - 1]);
    for rows in downward.chain(upward) {
        let rows = rows.map(|y| y * width..(y + 1) * width);
        let apart = "neighbouring rows don't overlap";
        let texels = texels.get_disjoint_mut(rows.clone()).expect(apart);
        across_rows(texels, distances.get_disjoint_mut(rows).expect(apart));
    }
    true
}

/// Fills each run of clear texels from both its ends.
fn along_row(row: &mut [[u8; 4]], distances: &mut [u32]) {
    let mut end = 0;
    while let Some(visible) = row[end..].iter().position(|texel| texel[3] == 0) {
        let start = end + visible;
        end = start + row[start..].iter().take_while(|texel| texel[3] == 0).count();
        let (before, after) = (row[..start].last().copied(), row.get(end).copied());
        let middle = match (before, after) {
            (None, None) => return distances.fill(FAR),
            (None, Some(_)) => start,
            (Some(_), None) => end,
            (Some(_), Some(_)) => start.midpoint(end),
        };
        row[start..middle].fill(hidden(before.unwrap_or_default()));
        row[middle..end].fill(hidden(after.unwrap_or_default()));
        (distances[start..middle].iter_mut().zip(1..)).for_each(|(distance, n)| *distance = n);
        (distances[middle..end].iter_mut().rev().zip(1..)).for_each(|(distance, n)| *distance = n);
    }
}

/// Passes colours from the first row to the second, where they come from nearer.
fn across_rows([from, to]: [&mut [[u8; 4]]; 2], [from_distances, distances]: [&mut [u32]; 2]) {
    const COLOR: u32 = u32::from_ne_bytes([255, 255, 255, 0]);
    let offers = from.iter().zip(from_distances.iter());
    for ((texel, distance), (&offer, &offered)) in to.iter_mut().zip(distances).zip(offers) {
        // Whole words and no branch, so that the row is vectorised.
        let (kept, taken) = (u32::from_ne_bytes(*texel), u32::from_ne_bytes(offer) & COLOR);
        let is_nearer = offered + 1 < *distance;
        *texel = if is_nearer { taken } else { kept }.to_ne_bytes();
        *distance = if is_nearer { offered + 1 } else { *distance };
    }
}

pub(super) fn hidden([red, green, blue, _]: [u8; 4]) -> [u8; 4] {
    [red, green, blue, 0]
}

/// The mean of the visible colours, with alpha 0: what to put under a frame that has none of its own.
pub fn mean_color(image: &Image) -> [u8; 4] {
    let (mut sums, mut weight) = ([0u64; 4], 0);
    for texel in image.pixels() {
        let alpha = u64::from(texel[3]);
        sums = std::array::from_fn(|channel| sums[channel] + u64::from(texel[channel]) * alpha);
        weight += alpha;
    }
    hidden(sums.map(|sum| ((sum + weight / 2) / weight.max(1)) as u8))
}
