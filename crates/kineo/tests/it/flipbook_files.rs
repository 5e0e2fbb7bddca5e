//! Flipbook files: their keys and defaults, the ways people type them, and their errors.

use kineo::file::FlipbookSpec;
use kineo::read::{GridSource, OpenedFlipbook, Options};
use kineo::{
    Alpha, Blend, Color, ColorSpace, Filter, Grid, Material, Pace, Rate, Repeat, Size, Time, Wrap,
};

use crate::folder::{Folder, cells, flipbook, noise};

const EVERY_KEY: &str = r##"margin = 1
spacing = [2, 0]
alpha = "premultiplied"
cells = [0, "2-4", 7]
start = 1
durations = [10, 20, 30, 40, 12.5]
repeat = "ping-pong"
reverse = true
plays = 1.5
markers = { "left foot" = [1], step = [0, 3] }
tint = [2.0, 0.1, 0.0, 1.0]
tiling = [2.0, -1.0]
offset = [0.25, 0.5]
wrap = "sheet"
pivot = [0.5, 0.0]
blend = "additive"
color_space = "linear"
filter = "trilinear"
interpolation = "none"
depth_write = true
two_sided = false

[clips."run \"fast\""]
cells = ["4-7"]
fps = "30000/1001"
"##;

fn opened(keys: &str) -> OpenedFlipbook {
    flipbook(Folder::new().flipbook_file(keys), &Options::default())
}

fn refusal(keys: &str) -> String {
    let folder = Folder::new();
    folder.flipbook_file(keys);
    folder.refusal("a.toml", &Options::default())
}

#[test]
fn a_file_of_only_sheet_and_grid_loops_every_cell_at_30() {
    let OpenedFlipbook { flipbook, grid, .. } = opened("");
    let clip = flipbook.main_clip();
    assert_eq!(cells(clip), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!((clip.mean_fps(), clip.end()), (30.0, None));
    assert_eq!(*flipbook.material(), Material::default());
    assert_eq!((grid.source, grid.confident), (GridSource::File, true));
}

#[test]
fn every_key_reaches_the_flipbook() {
    let flipbook = opened(EVERY_KEY).flipbook;
    assert_eq!(
        flipbook.sheet().grid(),
        Grid { margin: [1, 1], spacing: [2, 0], ..Grid::new(4, 2) }
    );
    assert_eq!(flipbook.sheet().alpha(), Alpha::Premultiplied);
    let material = Material {
        tint: Color([2.0, 0.1, 0.0, 1.0]),
        tiling: [2.0, -1.0],
        offset: [0.25, 0.5],
        wrap: Wrap::Sheet,
        pivot: [0.5, 0.0],
        blend: Blend::Additive,
        color_space: ColorSpace::Linear,
        filter: Filter::Trilinear,
        depth_write: true,
        two_sided: false,
    };
    assert_eq!(*flipbook.material(), material);
    let clip = flipbook.main_clip();
    assert_eq!(cells(clip), [2, 0, 2, 3, 4, 7, 4, 3]);
    assert_eq!(clip.cycle(), Time::from_seconds(0.2025).unwrap());
    assert_eq!(clip.settings().plays, Some(1.5));
    assert_eq!(clip.settings().markers["step"], [0, 3]);
}

#[test]
fn keys_that_are_written_read_back_the_same() {
    let spec: FlipbookSpec =
        format!("sheet = \"it's 火.png\"\ngrid = '4x2'\n{EVERY_KEY}").parse().unwrap();
    assert_eq!(spec.to_string().parse(), Ok(spec));
    let plain =
        "version = 1\nsheet = \"a.png\"\ngrid = \"8x8\"\ncells = [0, \"4-9\"]\nfps = 21.7\n";
    assert_eq!(plain.parse::<FlipbookSpec>().unwrap().to_string(), plain);
}

#[test]
fn a_clip_inherits_only_fps_and_repeat() {
    let top = "fps = 12\nrepeat = 'once'\nreverse = true\nframes = 3\nstart = 1\n";
    let flipbook =
        opened(&format!("{top}[clips.walk]\n[clips.idle]\ncells = [5]\ndurations = [80]")).flipbook;
    let [(walk_name, walk), (_, idle)] = flipbook.named_clips().collect::<Vec<_>>()[..] else {
        panic!("there are two clips")
    };
    assert_eq!((walk_name, cells(walk)), ("walk", (0..8).collect()));
    assert_eq!(walk.settings().pace, Pace::Fps(Rate::whole(12)));
    assert_eq!((idle.settings().repeat, idle.cycle()), (Repeat::Once, Time::from_millis(80)));
}

#[test]
fn a_file_as_people_type_it_reads_like_a_clean_one() {
    let clean =
        "sheet = 'art/fire.png'\ngrid = '8x8'\ncells = [3, 2, 1]\nfps = 12.0\npivot = [1.0, 0.0]";
    for sheet in
        [r#""art\fire.png""#, r#""art\\fire.png""#, r"'art\fire.png'", r#""art/\u0066ire.png""#]
    {
        let typed = format!(
            "\u{feff}version = 1\r\nsheet = {sheet}\r\ngrid = \"8 X 8\"\r\ncells = \"3 - 1\"\r\n\
             fps = \"12\"\r\npivot = [1, 0]\r\n"
        );
        assert_eq!(typed.parse::<FlipbookSpec>(), clean.parse(), "{sheet}");
    }
}

#[test]
fn an_error_gives_the_line_and_the_key() {
    for (keys, expected) in [
        ("\nfsp = 12", "line 5: fsp: unknown key; the nearest known key is `fps`"),
        (
            "colour_space = 'linear'",
            "line 4: colour_space: unknown key; the nearest known key is `color_space`",
        ),
        (
            "[clips.run]\ncell = [1]",
            "line 5: clips.run.cell: unknown key; the nearest known key is `cells`",
        ),
        ("[clips.run]\nfps = 8\ncells = [8]", "line 6: clips.run.cells: a 4x2 grid has no cell 8"),
        ("fps = nan", "line 4: fps: nan doesn't fit here"),
        ("fps = 0", "line 4: fps: 0 is not a usable rate"),
        ("frames = 9", "line 4: frames: 9 can't be played on a 4x2 grid"),
        ("frames = 2\ncells = [1]", "line 4: frames: `cells` is given too"),
        ("fps = 1\ndurations = [1]", "line 5: durations: `fps` is given too"),
        ("durations = [10, 20]", "line 4: durations: there are 2 for 8 frames"),
        ("cells = ['0-4000000000']", "line 4: cells: there are 4000000001"),
        ("[markers]\nhit = [8]", "line 5: markers.hit: the clip has no frame 8"),
        ("margin = 20", "line 4: margin: it leaves no texels"),
        ("repeat = 'bounce'", "line 4: repeat: \"bounce\" is not a choice here; use one of loop, "),
        ("interpolation = 'motion'", "line 4: interpolation: \"motion\" needs motion vectors"),
        ("motion = { strength = 0.1 }", "line 4: motion.sheet: it is missing"),
        ("motion = { sheet = 'm.png' }", "line 4: motion.sheet: m.png: "),
        ("\n\nrepeat = once", "line 6: not valid TOML"),
    ] {
        let message = refusal(keys);
        assert!(message.starts_with(&format!("a.toml: {expected}")), "{message}");
    }
}

#[test]
fn a_space_or_quote_that_only_looks_right_is_named() {
    assert!(refusal("fps =\u{a0}12").ends_with("in place of '\\u{a0}'"));
    assert!(refusal("repeat = “once”").ends_with("in place of '“'"));
}

#[test]
fn a_newer_version_is_reported_before_anything_else() {
    for rest in ["hologram = true", "grid = 8 by 8"] {
        let error = format!("aaa = 1\nversion = 2\n{rest}").parse::<FlipbookSpec>().unwrap_err();
        assert!(
            error.to_string().starts_with("line 2: version: this is a version 2 file"),
            "{error}"
        );
    }
}

#[test]
fn a_stored_file_never_rests_on_a_guess() {
    let folder = Folder::new();
    folder.png("fire_4x2.png", &noise(Size::new(32, 16)));
    folder.write("a.toml", "version = 1\nsheet = 'fire_4x2.png'");
    let message = folder.refusal("a.toml", &Options::default());
    assert_eq!(message, "a.toml: grid: it is missing; add it, as in `grid = \"8x8\"`");
}

#[test]
fn the_file_beside_an_image_is_used_for_it() {
    let folder = Folder::new();
    let image = folder.png("art/fire.v2_8x8.png", &noise(Size::new(32, 16)));
    folder.write("art/fire.v2_8x8.kineo.toml", "sheet = 'fire.v2_8x8.png'\ngrid = '2x1'");
    let opened = flipbook(image, &Options::default());
    assert_eq!(
        (opened.flipbook.sheet().grid(), opened.grid.source),
        (Grid::new(2, 1), GridSource::File)
    );
}

#[test]
fn the_file_beside_an_image_is_not_used_for_its_namesake() {
    let folder = Folder::new();
    folder.write("sheet.kineo.toml", "sheet = 'sheet.png'\ngrid = '2x1'");
    let namesake = folder.png("sheet.webp", &noise(Size::new(8, 8)));
    assert_eq!(flipbook(namesake, &Options::default()).grid.source, GridSource::Pixels);
}

#[test]
fn a_copied_file_beside_an_image_plays_that_image() {
    let folder = Folder::new();
    folder.write("smoke.kineo.toml", "sheet = 'sheet.png'\ngrid = '2x1'");
    let smoke = flipbook(folder.png("smoke.png", &noise(Size::new(8, 8))), &Options::default());
    assert_eq!(smoke.flipbook.sheet().cell_size(), Size::new(4, 8));
}
