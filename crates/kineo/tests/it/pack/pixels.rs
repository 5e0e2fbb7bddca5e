//! What becomes of texels: resampling, bleeding, padding, trimming and the formats.

use kineo::read::read_image;
use kineo::tools::{Enlarge, Fit, Texels, resample};
use kineo::{Alpha, Filter, Image, Pack, Size};

use super::{fitted, numbered, plain, square, trimmed};
use crate::folder::{Folder, flags, noise};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn checker(one: [u8; 4], other: [u8; 4]) -> Image {
    Image::from_fn(Size::new(8, 8), |x, y| if (x + y) % 2 == 0 { one } else { other })
}

fn cell(side: u32, pad: u32) -> Pack {
    fitted(Fit::Cell(Size::new(side, side)), pad)
}

#[test]
fn halving_a_checker_gives_188_and_as_data_128() {
    let folder = Folder::new();
    folder.frames([checker([0, 0, 0, 255], [255; 4])]);
    assert_eq!(folder.pack("frames", cell(4, 0)).sheet().cell(0), plain(4, [188, 188, 188, 255]));
    let data = folder.pack("frames", Pack { data: true, ..cell(4, 0) });
    assert_eq!(data.sheet().cell(0), plain(4, [128, 128, 128, 255]));
}

#[test]
fn hidden_colour_counts_only_in_data() {
    let frame = checker(RED, [0, 255, 0, 0]);
    let halved = |texels| resample(&frame, Size::new(4, 4), texels, Enlarge::Smooth);
    assert_eq!(halved(Texels::Straight), plain(4, [255, 0, 0, 128]));
    assert_eq!(halved(Texels::Data), plain(4, [128, 128, 0, 128]));
}

#[test]
fn a_plain_colour_survives_any_resampling() {
    for level in 0..=255 {
        let texel = [level, 255 - level, level / 2, level.max(1)];
        for (side, texels) in [(3, Texels::Straight), (11, Texels::Straight), (3, Texels::Data)] {
            let resized =
                resample(&plain(7, texel), Size::new(side, side), texels, Enlarge::Smooth);
            assert_eq!(resized, plain(side, texel));
        }
    }
}

#[test]
fn an_edge_does_not_ring() {
    let edge = Image::from_fn(Size::new(20, 1), |x, _| {
        if x < 10 { [60, 60, 60, 255] } else { [200, 200, 200, 255] }
    });
    for width in [7, 19, 53] {
        let resized = resample(&edge, Size::new(width, 1), Texels::Straight, Enlarge::Smooth);
        let reds: Vec<u8> = resized.pixels().iter().map(|texel| texel[0]).collect();
        assert!(reds.is_sorted() && reds[0] == 60 && reds.last() == Some(&200), "{reds:?}");
        assert!(reds.iter().any(|red| (61..200).contains(red)), "{reds:?}");
    }
}

#[test]
fn pixel_art_is_enlarged_and_shrunk_back_exactly() {
    let (folder, art) = (Folder::new(), checker(RED, BLUE));
    folder.frames([art.clone()]);
    let large = folder.pack("frames", Pack { output: "large.png".into(), ..cell(24, 0) });
    assert_eq!(large.material().filter, Filter::Nearest);
    assert_eq!(
        large.sheet().cell(0),
        Image::from_fn(Size::new(24, 24), |x, y| art.pixel(x / 3, y / 3))
    );
    assert_eq!(folder.pack("large.png", cell(8, 0)).sheet().cell(0), art);
}

#[test]
fn each_cell_of_a_sheet_is_resampled_alone() {
    let folder = Folder::new();
    folder.png("two.png", &Image::from_fn(Size::new(14, 7), |x, _| if x < 7 { RED } else { BLUE }));
    let options = flags(&[("grid", "2x1"), ("filter", "linear")]);
    for side in [3, 16] {
        let packed = folder.pack_with("two.png", &options, cell(side, 0));
        assert_eq!(
            [0, 1].map(|cell| packed.sheet().cell(cell)),
            [plain(side, RED), plain(side, BLUE)]
        );
    }
}

#[test]
fn every_clear_texel_takes_its_own_frames_colour_padding_too() {
    let folder = Folder::new();
    folder.frames([square([12, 0], RED), square([0, 9], BLUE)]);
    let packed = folder.pack("frames", fitted(Fit::Native, 3));
    let sheet = packed.sheet().image();
    assert_eq!(sheet.size(), Size::new(44, 22));
    for (index, texel) in sheet.pixels().iter().enumerate() {
        assert_eq!(texel[..3], if index % 44 < 22 { RED } else { BLUE }[..3]);
    }
    assert_eq!(sheet.pixels().iter().filter(|texel| texel[3] > 0).count(), 2 * 16);
}

#[test]
fn a_blank_frame_stays_and_is_not_black_beneath() {
    let folder = Folder::new();
    folder.frames([square([4, 4], RED), square([4, 4], RED), plain(16, [0; 4])]);
    let packed = folder.pack("frames", Pack::default());
    assert_eq!(packed.main_clip().keys().len(), 3);
    assert_eq!(
        [2, 3].map(|cell| packed.sheet().cell(cell)),
        [(); 2].map(|()| plain(16, [255, 0, 0, 0]))
    );
}

#[test]
fn opaque_edges_extend_into_their_padding() {
    let folder = Folder::new();
    folder.frames([plain(8, RED), plain(8, BLUE)]);
    let expected = Image::from_fn(Size::new(32, 16), |x, _| if x < 16 { RED } else { BLUE });
    assert_eq!(*folder.pack("frames", fitted(Fit::Native, 4)).sheet().image(), expected);
}

#[test]
fn a_side_that_trimming_made_does_not_extend() {
    let folder = Folder::new();
    folder.frames([square([0, 4], RED)]);
    let is_shown = |x, y| x < 6 && (2..6).contains(&y);
    let expected =
        Image::from_fn(Size::new(8, 8), |x, y| if is_shown(x, y) { RED } else { [255, 0, 0, 0] });
    let packed = folder.pack("frames", Pack { trim: true, ..fitted(Fit::Native, 2) });
    assert_eq!(*packed.sheet().image(), expected);
}

#[test]
fn opaque_frames_leave_no_gap_on_a_grid_that_does_not_divide() {
    let folder = Folder::new();
    folder.frames(numbered(25));
    let packed = folder.pack_with(
        "frames",
        &flags(&[("filter", "linear")]),
        fitted(Fit::Sheet(Size::new(64, 64)), 0),
    );
    assert!(packed.sheet().image().pixels().iter().all(|texel| texel[3] == 255));
}

#[test]
fn data_and_premultiplied_texels_are_never_bled() {
    let (folder, frame) = (Folder::new(), checker(RED, [9, 8, 7, 0]));
    folder.frames([frame.clone()]);
    assert_eq!(
        folder.pack("frames", Pack { data: true, ..fitted(Fit::Native, 2) }).sheet().cell(0),
        frame
    );
    let packed =
        folder.pack_with("frames", &flags(&[("alpha", "premultiplied")]), fitted(Fit::Native, 2));
    assert_eq!((packed.sheet().alpha(), packed.sheet().cell(0)), (Alpha::Premultiplied, frame));
    assert_eq!(packed.sheet().image().pixel(0, 0), [0; 4]);
}

#[test]
fn trimming_takes_one_rectangle_and_keeps_the_pivot_on_its_point() {
    let folder = Folder::new();
    folder.frames([square([2, 4], RED), plain(16, [0; 4]), square([6, 6], [0, 0, 255, 1])]);
    let packed = folder.try_pack("frames", &flags(&[("pivot", "0.5,0")]), trimmed()).unwrap();
    assert_eq!((packed.window.origin, packed.window.size), ([2, 4], Size::new(8, 6)));
    assert_eq!(packed.window.area_saved(packed.source_size), 1.0 - 48.0 / 256.0);
    // The point (8, 16) is 6 texels right of the window's left, and 6 below its bottom.
    assert_eq!(packed.spec.look.pivot, Some([0.75, -1.0]));
}

#[test]
fn black_is_trimmed_only_where_it_adds_nothing() {
    let (folder, mut frame) = (Folder::new(), plain(16, [1, 2, 1, 255]));
    frame.row_mut(5)[3..9].fill(RED);
    folder.frames([frame]);
    let size = |keys| folder.pack_with("frames", &flags(keys), trimmed()).sheet().cell_size();
    assert_eq!(size(&[]), Size::new(16, 16));
    assert_eq!(size(&[("blend", "additive")]), Size::new(6, 1));
}

#[test]
fn footage_with_nothing_to_see_is_not_trimmed_away() {
    let folder = Folder::new();
    folder.frames([plain(16, [0; 4]), plain(16, [0; 4])]);
    assert_eq!(folder.pack("frames", trimmed()).sheet().cell_size(), Size::new(16, 16));
}

#[test]
fn every_format_keeps_every_texel() {
    // Tall enough for a PNG of several bands. One is opaque, and so stored as RGB.
    let soft = noise(Size::new(301, 1000));
    let opaque = Image::from_fn(soft.size(), |x, y| [x as u8, (x * y) as u8, y as u8, 255]);
    for frame in [soft, opaque] {
        let folder = Folder::new();
        folder.frames([frame.clone()]);
        for name in ["a.png", "b.TGA", "c.webp"] {
            folder.pack("frames", Pack { output: name.into(), data: true, ..Pack::default() });
            assert!(read_image(&folder.path(name)).unwrap() == frame, "{name}");
        }
    }
}
