//! Makes new sheets from the frames of known ones, as people lay them out, scale and save them.

use fastrand::Rng;
use image::imageops::{self, FilterType};
use image::{DynamicImage, Rgba, RgbaImage};
use kineo_core::{Grid, Sheet};

use crate::Result;
use crate::corpus;

/// Larger cells are scaled down first, to keep fitting quick.
const LARGEST_CELL: u32 = 128;

/// The cells of a sheet that aren't blank, in reading order.
pub fn frames_of(image: &RgbaImage, grid: Grid) -> Result<Vec<RgbaImage>> {
    let sheet = Sheet::new(corpus::to_kineo(image.clone())?, grid)?;
    let size = sheet.cell_size();
    let largest = if grid.cells() == 1 { 4 * LARGEST_CELL } else { LARGEST_CELL };
    let shrink = (size.width.max(size.height) as f32 / largest as f32).max(1.0);
    let frames = (0..grid.cells()).map(|cell| {
        let [x, y] = sheet.cell_origin(cell);
        let frame = imageops::crop_imm(image, x, y, size.width, size.height).to_image();
        if shrink > 1.0 { scaled(&frame, [shrink.recip(); 2], FilterType::Triangle) } else { frame }
    });
    let is_blank = |frame: &RgbaImage| {
        frame.pixels().all(|texel| texel[3] == 0)
            || frame.pixels().all(|texel| texel == frame.get_pixel(0, 0))
    };
    Ok(frames.filter(|frame| !is_blank(frame)).collect())
}

/// A sheet of some of `frames`, and its grid.
pub fn remix(rng: &mut Rng, frames: &[RgbaImage]) -> Result<(RgbaImage, Grid)> {
    let (image, grid) = if frames.len() == 1 || chance(rng, 0.08) {
        let frame = &frames[rng.usize(..frames.len())];
        (if frames.len() == 1 { cropped(rng, frame) } else { frame.clone() }, Grid::new(1, 1))
    } else {
        let run = run_of(rng, frames);
        lay_out(rng, &run)
    };
    Ok((degrade(rng, image, grid)?, grid))
}

/// A sheet of a camera's travel over a still `picture`, as in video thumbnails.
pub fn pan(rng: &mut Rng, picture: &RgbaImage) -> Result<(RgbaImage, Grid)> {
    let [width, height] =
        [picture.width(), picture.height()].map(|side| (side / rng.u32(2..5)).max(1));
    let (mut place, mut speed) = ([rng.f32(), rng.f32()], [0.0; 2]);
    let (pace, cut_chance) = (0.2 * rng.f32().powi(2) + 0.005, 0.5 * rng.f32().powi(2));
    let frames: Vec<RgbaImage> = (0..rng.u32(6..65))
        .map(|index| {
            if index == 0 || chance(rng, cut_chance) {
                (place, speed) =
                    ([rng.f32(), rng.f32()], [(); 2].map(|()| pace * (rng.f32() - 0.5)));
            }
            place = [0, 1].map(|axis| (place[axis] + speed[axis]).clamp(0.0, 1.0));
            let x = (place[0] * (picture.width() - width) as f32) as u32;
            let y = (place[1] * (picture.height() - height) as f32) as u32;
            imageops::crop_imm(picture, x, y, width, height).to_image()
        })
        .collect();
    let (image, grid) = lay_out(rng, &frames);
    Ok((degrade(rng, image, grid)?, grid))
}

/// A texture that is a part of `picture` repeated, and so no sheet.
pub fn wallpaper(rng: &mut Rng, picture: &RgbaImage) -> Result<(RgbaImage, Grid)> {
    let side = [16, 32, 64, 128][rng.usize(..4)];
    let tile = imageops::resize(picture, side, side, FilterType::Triangle);
    let [across, down] =
        if chance(rng, 0.7) { [rng.u32(1..5); 2] } else { [rng.u32(1..4), rng.u32(1..4)] };
    let mut image = RgbaImage::new(side * across, side * down);
    imageops::tile(&mut image, &tile);
    Ok((degrade(rng, image, Grid::new(1, 1))?, Grid::new(1, 1)))
}

fn run_of(rng: &mut Rng, frames: &[RgbaImage]) -> Vec<RgbaImage> {
    let stride = if frames.len() >= 16 && chance(rng, 0.3) { rng.usize(2..5) } else { 1 };
    let available = frames.len().div_ceil(stride).min(100);
    let count = if rng.bool() { available } else { rng.usize(available.min(3)..=available) };
    let first = rng.usize(..=frames.len() - (count - 1) * stride - 1);
    let mut run: Vec<RgbaImage> =
        frames[first..].iter().step_by(stride).take(count).cloned().collect();
    if chance(rng, 0.15) {
        run = run.iter().map(imageops::rotate90).collect();
    }
    if run.len() <= 8 && chance(rng, 0.15) {
        run.extend_from_within(..);
    }
    if chance(rng, 0.2) {
        run = run.iter().map(imageops::flip_horizontal).collect();
    }
    if chance(rng, 0.25) {
        run = trimmed(&run);
    }
    run
}

/// The frames cut to the one rectangle that holds all that shows.
fn trimmed(frames: &[RgbaImage]) -> Vec<RgbaImage> {
    let visible =
        frames.iter().flat_map(|frame| frame.enumerate_pixels()).filter(|(.., texel)| texel[3] > 0);
    let [left, top, right, bottom] =
        visible.fold([u32::MAX, u32::MAX, 0, 0], |[left, top, right, bottom], (x, y, _)| {
            [left.min(x), top.min(y), right.max(x), bottom.max(y)]
        });
    if right < left.saturating_add(6) || bottom < top.saturating_add(6) {
        return frames.to_vec();
    }
    frames
        .iter()
        .map(|frame| {
            imageops::crop_imm(frame, left, top, right - left + 1, bottom - top + 1).to_image()
        })
        .collect()
}

pub fn lay_out(rng: &mut Rng, frames: &[RgbaImage]) -> (RgbaImage, Grid) {
    let count = frames.len() as u32;
    let columns = match rng.u32(..10) {
        0 | 1 if count <= 40 => count,
        2 if count <= 40 => 1,
        3..=5 => rng.u32(2..=count.min(16)),
        _ => (count as f32).sqrt().ceil() as u32,
    };
    // Ragged rows each hold an animation of their own length.
    let is_ragged = columns >= 4 && count > 2 * columns && chance(rng, 0.2);
    let (mut places, mut row) = (Vec::new(), 0);
    while places.len() < frames.len() {
        let length = if is_ragged && row > 0 { rng.u32(1..=columns) } else { columns };
        places.extend((0..length).map(|column| [column, row]));
        row += 1;
    }
    // A sheet of a set size may be far from full.
    if row >= 2 && chance(rng, 0.12) {
        row = if row < columns && rng.bool() { columns } else { row + rng.u32(1..=row) };
    }
    let spacing = if chance(rng, 0.15) { rng.u32(1..5) * rng.u32(1..3) } else { 0 };
    let margin = [0, spacing, spacing / 2][rng.usize(..3)];
    let grid = Grid { margin: [margin; 2], spacing: [spacing; 2], ..Grid::new(columns, row) };

    let pitch = [frames[0].width() + spacing, frames[0].height() + spacing];
    let ground = match *frames[0].get_pixel(0, 0) {
        corner if corner[3] < 255 => Rgba([0; 4]),
        corner if frames.iter().all(|frame| *frame.get_pixel(0, 0) == corner) => corner,
        _ => Rgba([[0, 0, 0, 255], [0, 0, 0, 255], [255; 4], [0; 4]][rng.usize(..4)]),
    };
    let [width, height] =
        [columns * pitch[0], row * pitch[1]].map(|side| side - spacing + 2 * margin);
    let mut sheet = RgbaImage::from_pixel(width, height, ground);
    for (frame, [column, row]) in frames.iter().zip(places) {
        imageops::replace(
            &mut sheet,
            frame,
            (margin + column * pitch[0]).into(),
            (margin + row * pitch[1]).into(),
        );
    }
    (sheet, grid)
}

/// Some of: scaling, flattening on a colour, and JPEG.
pub fn degrade(rng: &mut Rng, mut image: RgbaImage, grid: Grid) -> Result<RgbaImage> {
    let sides = [image.width(), image.height()];
    let cell = (sides[0] / grid.columns).min(sides[1] / grid.rows);
    if cell >= 40 && grid.spacing == [0; 2] && chance(rng, 0.25) {
        // Engines want powers of two, which is how cells come to be fractional.
        let factors = sides.map(|side| (side as f32).log2().round().exp2() / side as f32);
        image = scaled(&image, factors, FilterType::Triangle);
    } else if cell <= 48 && chance(rng, 0.12) {
        image = scaled(&image, [rng.u32(2..5) as f32; 2], FilterType::Nearest);
    }
    let is_jpeg = cell >= 24 && chance(rng, 0.15);
    if is_jpeg || chance(rng, 0.15) {
        let colors =
            [[0; 3], [0; 3], [0; 3], [255; 3], [255, 0, 255], [rng.u8(..), rng.u8(..), rng.u8(..)]];
        let [red, green, blue] = colors[rng.usize(..colors.len())];
        let mut flat =
            RgbaImage::from_pixel(image.width(), image.height(), Rgba([red, green, blue, 255]));
        imageops::overlay(&mut flat, &image, 0, 0);
        flat.pixels_mut().for_each(|texel| texel[3] = 255);
        image = flat;
    }
    if is_jpeg {
        let mut bytes = Vec::new();
        let encoder =
            image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, rng.u8(50..95));
        DynamicImage::from(image).into_rgb8().write_with_encoder(encoder)?;
        image = image::load_from_memory(&bytes)?.into_rgba8();
    }
    Ok(image)
}

fn cropped(rng: &mut Rng, picture: &RgbaImage) -> RgbaImage {
    let [(x, width), (y, height)] = [picture.width(), picture.height()].map(|side| {
        let kept = if rng.bool() { side } else { rng.u32(side.div_ceil(2)..=side) };
        let kept = if rng.bool() && kept >= 64 { kept / 32 * 32 } else { kept };
        (rng.u32(..=side - kept), kept)
    });
    let part = imageops::crop_imm(picture, x, y, width, height).to_image();
    if rng.bool() { imageops::rotate90(&part) } else { part }
}

fn scaled(image: &RgbaImage, factors: [f32; 2], filter: FilterType) -> RgbaImage {
    let [width, height] = [0, 1].map(|axis| {
        ([image.width(), image.height()][axis] as f32 * factors[axis]).round().max(1.0)
    });
    imageops::resize(image, width as u32, height as u32, filter)
}

pub fn chance(rng: &mut Rng, probability: f32) -> bool {
    rng.f32() < probability
}
