//! Packs rectangles on shelves, in the layers of a texture array.

use std::cmp::Reverse;

use crate::Size;

/// Where rectangles lie.
#[derive(Clone, Debug)]
pub(super) struct Packing {
    /// The size of a layer. Its sides are powers of two, so that a texel's centre is an exact
    /// texture coordinate and filtering there takes nothing from the next texel.
    pub page: Size,
    pub layers: u32,
    /// [x, y, layer] for each rectangle.
    pub places: Vec<[u32; 3]>,
}

impl Packing {
    /// The packing of `sizes` with the fewest texels, if any is within the limits.
    pub(super) fn tightest(sizes: &[Size], max_side: u32, max_layers: u32) -> Option<Self> {
        let mut tallest_first: Vec<usize> = (0..sizes.len()).collect();
        tallest_first.sort_by_key(|&index| Reverse(sizes[index].height));
        let holding =
            |side: fn(&Size) -> u32| sizes.iter().map(side).max().unwrap_or(1).next_power_of_two();
        let least = Size::new(holding(|size| size.width), holding(|size| size.height));
        // Largest first, so that of equals the one with the fewest layers wins.
        let sides = (0..=max_side.ilog2()).rev().map(|power| 1 << power);
        let mut pages: Vec<Size> =
            sides.map(|side| Size::new(least.width.max(side), least.height.max(side))).collect();
        pages.dedup();
        pages
            .into_iter()
            .filter(|page| page.width.max(page.height) <= max_side)
            .map(|page| Self::on_shelves(sizes, &tallest_first, page))
            .filter(|packing| packing.layers <= max_layers)
            .min_by_key(|packing| packing.page.area() * packing.layers as usize)
    }

    fn on_shelves(sizes: &[Size], tallest_first: &[usize], page: Size) -> Self {
        let mut places = vec![[0; 3]; sizes.len()];
        let (mut x, mut y, mut layer, mut shelf_end) = (0, 0, 0, 0);
        for &index in tallest_first {
            let Size { width, height } = sizes[index];
            if x + width > page.width {
                (x, y) = (0, shelf_end);
            }
            if y + height > page.height {
                (x, y, layer, shelf_end) = (0, 0, layer + 1, 0);
            }
            places[index] = [x, y, layer];
            (x, shelf_end) = (x + width, shelf_end.max(y + height));
        }
        Self { page, layers: layer + 1, places }
    }
}
