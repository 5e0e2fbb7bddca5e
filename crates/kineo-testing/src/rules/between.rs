//! What shows between frames.

use super::*;
use crate::assert_matches;
use crate::random::random_motion;

const GRID: Grid = Grid::new(3, 2);
const CELL: Size = Size::new(32, 16);

/// A frame a second.
fn slowly(cells: impl IntoIterator<Item = u32>) -> ClipSettings {
    ClipSettings { pace: Pace::Fps(Rate::whole(1)), ..ClipSettings::of(cells) }
}

fn sheet_of(texel: impl Fn(u32, [u32; 2]) -> [u8; 4]) -> Sheet {
    let image = Image::from_fn(Size::new(3 * CELL.width, 2 * CELL.height), |x, y| {
        texel(y / CELL.height * 3 + x / CELL.width, [x % CELL.width, y % CELL.height])
    });
    Sheet::new(image, GRID).unwrap()
}

/// Vectors that all lead an eighth of a cell right and up, at half size and with no alpha.
fn up_and_right(colors: &Sheet) -> Motion {
    let vectors = Image::from_fn(Size::new(48, 16), |_, _| [191, 191, 0, 0]);
    Motion::new(vectors, colors, 0.125 * 255.0 / 127.0).unwrap()
}

/// A dot that goes 4 texels right and 2 up in each frame, from (4, 12).
fn dot(clip: ClipSettings, color_space: ColorSpace) -> Flipbook {
    let sheet =
        sheet_of(|cell, at| if at == [4 + 4 * cell, 12 - 2 * cell] { WHITE } else { CLEAR });
    let (motion, material) =
        (up_and_right(&sheet), Material { color_space, ..Material::default() });
    Flipbook::new(sheet, material, Clip::new(clip).unwrap()).unwrap().with_motion(motion).unwrap()
}

fn picture_at(renderer: &mut dyn Renderer, flipbook: &Flipbook, millis: i64) -> Image {
    let scene = Scene::alone(flipbook.clone(), None, CELL).unwrap();
    renderer.render(&scene, Time::from_millis(millis)).unwrap()
}

/// Each pixel that shows, as x, y and its alpha in quarters.
fn dots_at(renderer: &mut dyn Renderer, flipbook: &Flipbook, millis: i64) -> Vec<[u32; 3]> {
    let picture = picture_at(renderer, flipbook, millis);
    let pixels = (0..).zip(picture.pixels()).filter(|(_, pixel)| pixel[3] > 8);
    pixels
        .map(|(at, pixel)| [at % CELL.width, at / CELL.width, (u32::from(pixel[3]) + 8) / 64])
        .collect()
}

/// A clear frame lends no colour, a loop fades into its start, and a clip that stops holds.
pub fn a_cross_fade_mixes_premultiplied_frames(renderer: &mut dyn Renderer) {
    let sheet = sheet_of(|cell, _| [RED, [0, 255, 0, 0], BLUE][cell as usize % 3]);
    for (repeat, millis, expected) in [
        (Repeat::Loop, 0, RED),
        (Repeat::Loop, 250, [255, 0, 0, 191]),
        (Repeat::Loop, 2750, [191, 0, 64, 255]),
        (Repeat::Once, 2750, BLUE),
        (Repeat::PingPong, 2750, [0, 0, 255, 64]),
    ] {
        let clip = Clip::new(ClipSettings { repeat, ..slowly(0..3) }).unwrap();
        let book = Flipbook::new(sheet.clone(), Material::default(), clip).unwrap();
        let book = book.with_interpolation(Interpolation::Crossfade).unwrap();
        assert_near(picture_at(renderer, &book, millis).pixel(9, 9), expected);
    }
}

/// Red leads right and green up, in a cell's own width and height, across a row's end too.
pub fn motion_carries_a_dot_to_its_next_place(renderer: &mut dyn Renderer) {
    for &space in ColorSpace::ALL {
        let book = dot(ClipSettings { repeat: Repeat::Once, ..slowly(0..6) }, space);
        for half_frames in 0..12 {
            let gone = half_frames.min(10);
            let dots = dots_at(renderer, &book, 500 * i64::from(half_frames));
            assert_eq!(dots, [[4 + 2 * gone, 12 - gone, 4]], "{half_frames} in {space}");
        }
    }
}

/// The dot's vectors don't lead back to its start, so each frame's half of it can be told apart.
pub fn motion_crosses_the_seam_and_no_other_jump(renderer: &mut dyn Renderer) {
    let mut halfway =
        |clip, step: i64| dots_at(renderer, &dot(clip, ColorSpace::Gamma), 1000 * step + 500);
    assert_eq!(halfway(slowly(0..6), 5), [[26, 1, 2], [2, 13, 2]]);
    assert_eq!(halfway(slowly(0..2), 1), [[10, 9, 2], [2, 13, 2]]);
    assert_eq!(halfway(slowly([0, 2, 3]), 0), [[12, 8, 2], [4, 12, 2]]);
    assert_eq!(halfway(slowly([0, 1, 2, 1]), 3), [[6, 11, 4]]);
    assert_eq!(halfway(slowly([1, 1, 2]), 0), [[8, 10, 4]]);
}

/// Whether by `reverse`, by the list of cells or by ping-pong, and over the seam.
pub fn backward_motion_retraces_forward_motion(renderer: &mut dyn Renderer) {
    let sheet = sheet_of(|cell, [x, y]| [(x * 8) as u8, (y * 16) as u8, (cell * 40) as u8, 255]);
    let motion = random_motion(&mut fastrand::Rng::with_seed(1), &sheet);
    let mut picture = |clip, millis| {
        let book = Flipbook::new(sheet.clone(), Material::default(), Clip::new(clip).unwrap());
        picture_at(renderer, &book.unwrap().with_motion(motion.clone()).unwrap(), millis)
    };
    for millis in [250, 2750, 4125, 5250] {
        let forward = picture(slowly(0..6), millis);
        let reversed = picture(ClipSettings { reverse: true, ..slowly(0..6) }, 11_000 - millis);
        assert_matches("reversed", &reversed, &forward);
        assert_matches("listed", &picture(slowly((0..6).rev()), 11_000 - millis), &forward);
        if millis < 5000 {
            let there_and_back = ClipSettings { repeat: Repeat::PingPong, ..slowly(0..6) };
            assert_matches("ping-pong", &picture(there_and_back, 10_000 - millis), &forward);
        }
    }
}

/// However long the vectors, and whether or not the cell is tiled.
pub fn moved_texels_come_from_their_own_cell(renderer: &mut dyn Renderer) {
    let sheet = sheet_of(|cell, _| if cell == 1 || cell == 2 { RED } else { GREEN });
    for (tiling, stored) in [(1.0, [0, 0]), (1.0, [255, 255]), (3.0, [0, 255]), (-2.5, [255, 0])] {
        let vectors = Image::from_fn(sheet.image().size(), |_, _| [stored[0], stored[1], 0, 255]);
        let material = Material { tiling: [tiling; 2], ..Material::default() };
        let book =
            Flipbook::new(sheet.clone(), material, Clip::new(slowly(1..3)).unwrap()).unwrap();
        let book = book.with_motion(Motion::new(vectors, &sheet, 2.7).unwrap()).unwrap();
        picture_at(renderer, &book, 300).pixels().iter().for_each(|&pixel| assert_near(pixel, RED));
    }
}
