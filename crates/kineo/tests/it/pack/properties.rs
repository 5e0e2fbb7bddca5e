//! What holds for any frames and any settings, tried on seeded random ones.

use fastrand::Rng;
use kineo::read::Options;
use kineo::tools::{Enlarge, Fit, LayoutRequest, bleed, lay_out};
use kineo::{Grid, Image, Pack, Sheet, Size};

use crate::folder::{Folder, flipbook};

fn size(random: &mut Rng, most: u32) -> Size {
    Size::new(random.u32(1..=most), random.u32(1..=most))
}

/// Noise that is visible in scattered texels of some rectangle, which may be empty.
fn frame(random: &mut Rng, size: Size) -> Image {
    let [across, down] =
        [size.width, size.height].map(|side| random.u32(..side)..random.u32(..=side + 2));
    Image::from_fn(size, |x, y| {
        let is_visible = across.contains(&x) && down.contains(&y) && random.bool();
        [random.u8(..), random.u8(..), random.u8(..), if is_visible { random.u8(..) } else { 0 }]
    })
}

fn visible(texel: [u8; 4]) -> Option<[u8; 4]> {
    (texel[3] > 0).then_some(texel)
}

#[test]
fn frames_packed_and_cut_again_are_identical_wherever_visible() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let (folder, size, count) = (Folder::new(), size(random, 24), random.u32(1..14));
        let frames: Vec<Image> = (0..count).map(|_| frame(random, size)).collect();
        folder.frames(frames.clone());
        let columns = random.u32(1..=count + 1);
        let grid = random.bool().then_some(Grid::new(columns, count.div_ceil(columns)));
        let layout = LayoutRequest {
            grid,
            fit: Fit::Native,
            pad: random.u32(..4),
            power_of_two: random.bool(),
        };
        let output = random.choice(["a.png", "a.tga", "a.webp"]).unwrap().into();
        let pack = Pack { output, layout, trim: random.bool(), ..Pack::default() };
        let packed = folder.try_pack("frames", &Options::default(), pack).unwrap();

        // The pivot alone says where the cells lie on the frames.
        let opened = flipbook(packed.file, &Options::default()).flipbook;
        let (cell, [u, v]) = (opened.sheet().cell_size(), opened.material().pivot);
        let left = (size.width as f32 / 2.0 - u * cell.width as f32).round() as u32;
        let top = (size.height as f32 / 2.0 - (1.0 - v) * cell.height as f32).round() as u32;
        assert_eq!(opened.main_clip().keys().len(), frames.len());
        for (key, frame) in opened.main_clip().keys().iter().zip(&frames) {
            let cut = opened.sheet().cell(key.cell);
            for (x, y) in (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y))) {
                let (across, down) = (x.wrapping_sub(left), y.wrapping_sub(top));
                let found =
                    (across < cell.width && down < cell.height).then(|| cut.pixel(across, down));
                assert_eq!(found.and_then(visible), visible(frame.pixel(x, y)), "seed {seed}");
            }
        }
    }
}

#[test]
fn slots_tile_the_sheet_evenly_and_hold_the_cut_outs_and_their_padding() {
    let mut laid_out = 0;
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let (frame, count, pad) = (size(random, 60), random.u32(1..40), random.u32(..5));
        let fit = [Fit::Native, Fit::Sheet(size(random, 400)), Fit::Cell(size(random, 70))]
            [random.usize(..3)];
        let request = LayoutRequest { grid: None, fit, pad, power_of_two: random.bool() };
        let enlarge = if random.bool() { Enlarge::Crisp } else { Enlarge::Smooth };
        let Ok(layout) = lay_out(count, frame, &request, enlarge) else { continue };
        laid_out += 1;

        assert!(!matches!(fit, Fit::Sheet(asked) if asked != layout.sheet), "seed {seed}");
        assert!(layout.grid.cells() >= count);
        let sheet = Sheet::new(Image::transparent(layout.sheet), layout.grid).unwrap();
        let mut area = 0;
        for cell in 0..layout.grid.cells() {
            let slot = layout.slot(cell);
            area += slot.size.area();
            let even = (cell % layout.grid.columns * layout.sheet.width) as f32
                / layout.grid.columns as f32;
            assert!((slot.origin[0] as f32 - even).abs() <= 1.5, "seed {seed}");
            let sides = |size: Size| [size.width, size.height];
            for axis in [0, 1] {
                let (inset, side) = (slot.inset[axis], sides(layout.frame)[axis]);
                assert_eq!(slot.origin[axis] + inset, sheet.cell_origin(cell)[axis]);
                assert!(
                    inset >= pad && inset + side + pad <= sides(slot.size)[axis],
                    "seed {seed}"
                );
                let is_lone = [layout.grid.columns, layout.grid.rows][axis] == 1;
                assert!(sides(sheet.cell_size())[axis] - side <= u32::from(is_lone), "seed {seed}");
            }
        }
        assert_eq!(area, layout.sheet.area());
    }
    assert!(laid_out > 2500);
}

#[test]
fn a_clear_texel_takes_the_colour_of_a_nearest_visible_one() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let size = size(random, 14);
        let before = frame(random, size);
        let places = || (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y)));
        let sources: Vec<_> = places().filter(|&(x, y)| before.pixel(x, y)[3] > 0).collect();
        let mut after = before.clone();
        assert_eq!(bleed(&mut after), !sources.is_empty());
        for (x, y) in places().filter(|_| !sources.is_empty()) {
            let distance = |&(sx, sy): &(u32, u32)| x.abs_diff(sx) + y.abs_diff(sy);
            let least = sources.iter().map(distance).min();
            let mut nearest = sources.iter().filter(|source| Some(distance(source)) == least);
            assert!(
                nearest.any(|&(sx, sy)| before.pixel(sx, sy)[..3] == after.pixel(x, y)[..3]),
                "seed {seed}"
            );
            assert_eq!(after.pixel(x, y)[3], before.pixel(x, y)[3]);
        }
    }
}
