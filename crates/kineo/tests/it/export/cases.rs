//! The flipbooks that every engine must play, and what they should look like.

use std::path::PathBuf;

use kineo::read::Options;
use kineo::{Color, ColorSpace, CpuRenderer, Flipbook, Image, Renderer, Scene, Size, Time, View};

use crate::folder::{Folder, flipbook};

pub(super) const BACKGROUND: [u8; 4] = [0x20, 0x20, 0x20, 255];
/// Among them are exact frame boundaries, the second cycle, and the end of every clip that has one.
pub(super) const TIMES: [f64; 6] = [0.0, 0.1, 0.37, 0.75, 1.234, 9.87];

const MOTION: &str = "motion = { sheet = 'vectors.png', strength = 0.2 }";

/// A name, the picture's size, the sheet, and the other keys.
const CASES: &[(&str, [u32; 2], &str, &[&str])] = &[
    ("numbered", [48, 32], "7x7", &[]),
    ("enlarged", [120, 80], "7x7", &["frames = 45", "fps = '30000/1001'"]),
    ("shrunk", [12, 8], "7x7", &["fps = 12"]),
    ("trilinear", [18, 12], "7x7", &["filter = 'trilinear'"]),
    ("pixel_art", [144, 96], "7x7", &["filter = 'nearest'", "pivot = [0.5, 0.0]"]),
    ("padded", [51, 41], "5x3", &["fps = 10", "cells = ['2-11']", "start = 3"]),
    ("spaced", [40, 24], "7x7", &["margin = 4", "spacing = 8", "reverse = true", "start = 7"]),
    ("once", [48, 32], "7x7", &["repeat = 'once'", "start = 20", "tint = [1.6, 1.0, 0.5, 0.7]"]),
    (
        "ping_pong",
        [48, 32],
        "7x7",
        &["frames = 4", "fps = 9", "repeat = 'ping-pong'", "plays = 2.5"],
    ),
    (
        "listed",
        [48, 32],
        "7x7",
        &["cells = [5, 40, 2, 2, 17]", "durations = [100, 33, 250, 67, 20]"],
    ),
    (
        "listed_back",
        [48, 32],
        "7x7",
        &[
            "cells = [5, 6, 7, 30]",
            "durations = [120, 40, 250, 70]",
            "repeat = 'ping-pong'\nreverse = true\nstart = 1\ninterpolation = 'crossfade'",
        ],
    ),
    ("tiled", [192, 96], "7x7", &["tiling = [2, -1.5]", "offset = [0.25, 0.5]"]),
    (
        "article1",
        [96, 96],
        "balls",
        &["start = 12", "tint = [1.0, 0.8, 0.6, 1.0]", "two_sided = false"],
    ),
    (
        "article1_tiled",
        [192, 144],
        "balls",
        &["start = 12\ntiling = [2, 1.5]\noffset = [0.25, -0.5]\nwrap = 'sheet'"],
    ),
    (
        "article2",
        [96, 96],
        "balls",
        &["fps = 8", "tint = [1.0, 0.9, 0.8, 0.9]", "depth_write = true"],
    ),
    ("additive", [96, 96], "balls", &["blend = 'additive'", "plays = 2"]),
    ("premultiplied", [48, 48], "balls", &["alpha = 'premultiplied'"]),
    ("motion", [96, 96], "balls", &["fps = 7", MOTION]),
    ("motion_back", [96, 96], "balls", &["fps = 7", "frames = 3", "repeat = 'ping-pong'", MOTION]),
    ("motion_tiled", [192, 96], "balls", &["fps = 7", "tiling = [2, 1]", MOTION]),
];

pub(super) struct Case {
    pub name: &'static str,
    pub size: Size,
    pub file: PathBuf,
    pub flipbook: Flipbook,
}

/// Cells that show their number in binary, each on a colour of its own.
fn numbered(size: Size, [columns, rows]: [u32; 2]) -> Image {
    Image::from_fn(size, |x, y| {
        let [(column, across), (row, down)] = [(x * columns, size.width), (y * rows, size.height)]
            .map(|(scaled, side)| (scaled / side, scaled % side * 8 / side));
        let cell = row * columns + column;
        let is_set = (2..4).contains(&down) && (cell + 64) >> across & 1 == 1;
        if is_set { [240; 4] } else { [37, 91, 53, 0].map(|step| (cell * step % 160 + 60) as u8) }
    })
}

pub(super) fn cases(folder: &Folder) -> Vec<Case> {
    let opaque = |mut image: Image| {
        image.pixels_mut().iter_mut().for_each(|texel| texel[3] = 255);
        image
    };
    folder.png("7x7.png", &opaque(numbered(Size::new(7 * 48, 7 * 32), [7, 7])));
    // Its cells are fractional, and their cut-outs odd.
    folder.png("5x3.png", &opaque(numbered(Size::new(256, 125), [5, 3])));
    folder.write("balls.png", include_bytes!("../../conformance/sheet_4x4.png"));
    let swirl = |x: u32, y: u32| [40 + y % 24 * 7, 30 + x % 24 * 6 + x / 24 * 12, 0, 255];
    folder.png(
        "vectors.png",
        &Image::from_fn(Size::new(96, 96), |x, y| swirl(x, y).map(|it| it as u8)),
    );
    let case = |&(name, [width, height], sheet, keys): &(_, [u32; 2], &str, &[&str])| {
        let grid = if sheet == "balls" { "4x4" } else { sheet };
        let text =
            format!("version = 1\nsheet = '{sheet}.png'\ngrid = '{grid}'\n{}", keys.join("\n"));
        let file = folder.write(&format!("{name}.kineo.toml"), text);
        let flipbook = flipbook(file.clone(), &Options::default()).flipbook;
        Case { name, size: Size::new(width, height), file, flipbook }
    };
    CASES.iter().map(case).collect()
}

impl Case {
    /// The scene in which the flipbook fills the picture. Its cells are cut out whole, as an export's are.
    pub(super) fn scene(&self, color_space: ColorSpace) -> Scene {
        let mut flipbook = self.flipbook.clone();
        let (sheet, cell) = (flipbook.sheet(), flipbook.sheet().cell_size());
        if sheet.exact_cell_size() != [cell.width as f32, cell.height as f32] {
            let cells = sheet.grid().cells();
            let column = (0..cells).flat_map(|cell| sheet.cell(cell).into_bytes());
            let column = Image::new(Size::new(cell.width, cell.height * cells), column.collect());
            let sheet = kineo::Sheet::new(column.unwrap(), kineo::Grid::new(1, cells)).unwrap();
            flipbook =
                Flipbook::new(sheet, *flipbook.material(), flipbook.main_clip().clone()).unwrap();
        }
        let (pivot, size) =
            (flipbook.material().pivot, [self.size.width, self.size.height].map(|it| it as f32));
        let background = Color::from_bytes(BACKGROUND);
        let mut scene =
            Scene::new(View { background, color_space, ..View::flat(self.size) }).unwrap();
        let id = scene.add_flipbook(flipbook);
        let position = [(pivot[0] - 0.5) * size[0], (pivot[1] - 0.5) * size[1], 0.0];
        scene.add(kineo::Sprite::new(id, position, size)).unwrap();
        scene
    }

    /// What is wrong with `drawn` as the picture at `seconds`, if anything.
    pub(super) fn fault(&self, drawn: &Image, seconds: f64, space: ColorSpace) -> Option<String> {
        fault(&format!("{} at {seconds}", self.name), drawn, &self.scene(space), seconds)
    }
}

/// 99% of pixels must be within 4/255.
pub(super) fn fault(label: &str, drawn: &Image, scene: &Scene, seconds: f64) -> Option<String> {
    let expected = CpuRenderer::new().render(scene, Time::from_seconds(seconds).unwrap()).unwrap();
    assert_eq!(drawn.size(), expected.size(), "{label}");
    let pairs = drawn.pixels().iter().zip(expected.pixels());
    let wrong: Vec<_> = pairs.filter(|(a, b)| (0..3).any(|at| a[at].abs_diff(b[at]) > 4)).collect();
    let all = drawn.size().area();
    (wrong.len() * 100 > all).then(|| {
        format!("{label}: {} of {all} differ, such as {:?}", wrong.len(), wrong[wrong.len() / 2])
    })
}

#[track_caller]
pub(super) fn assert_faultless(faults: impl IntoIterator<Item = Option<String>>) {
    let checked: Vec<_> = faults.into_iter().collect();
    let faults: Vec<&str> = checked.iter().flatten().map(String::as_str).collect();
    assert!(!checked.is_empty() && faults.is_empty(), "{}", faults.join("\n"));
}
