//! Scene files: their keys, the flipbooks that they name, and their errors.

use std::sync::Arc;

use kineo::read::Options;
use kineo::{Billboard, Color, FlipbookId, Size, Sprite, Time};

use crate::folder::{Folder, cells, noise, scene};

const FLIPBOOK: &str = "[flipbooks.fire]\nsheet = 'sheet.png'\ngrid = '4x2'\nfps = 8\n";
const SPRITE: &str = "[[sprites]]\nflipbook = 'fire'\nposition = [0, 0, 0]\nsize = [1, 1]\n";

#[test]
fn every_key_of_a_sprite_is_read() {
    let folder = Folder::new();
    let keys = "rotation = [1, 2, 3]\nclip = 'end'\ntint = '#ff000080'\ndelay = 0.5\nspeed = 2\n\
                billboard = 'upright'";
    let text = format!("{FLIPBOOK}clips.end.cells = [6, 7]\n{SPRITE}{keys}");
    let expected = Sprite {
        rotation: [1.0, 2.0, 3.0],
        clip: Some("end".into()),
        tint: Color::from_bytes([255, 0, 0, 128]),
        delay: Time::from_millis(500),
        speed: 2.0,
        billboard: Billboard::Upright,
        ..Sprite::new(FlipbookId(0), [0.0; 3], [1.0; 2])
    };
    assert_eq!(scene(folder.write("s.toml", text)).scene.sprites(), [expected]);
}

#[test]
fn a_scene_lasts_its_longest_delay_and_a_cycle_unless_it_says() {
    let folder = Folder::new();
    let text = format!("{FLIPBOOK}{SPRITE}{SPRITE}delay = 0.25");
    assert_eq!(scene(folder.write("s.toml", &text)).duration, Time::from_millis(1250));
    let stated = scene(folder.write("s.toml", format!("duration = 3\n{text}")));
    assert_eq!(stated.duration, Time::from_millis(3000));
}

#[test]
fn keys_beside_file_overlay_it_and_paths_follow_their_own_files() {
    let folder = Folder::new();
    folder.png("art/fire.png", &noise(Size::new(8, 8)));
    folder.write("art/fire.kineo.toml", "sheet = 'fire.png'\ngrid = '2x1'\ndurations = [5, 6]");
    let text = format!("[flipbooks.fire]\nfile = '../art/fire.png'\nfps = 4\n{SPRITE}");
    let path = folder.write("levels/s.toml", text);
    let scene = scene(path.clone()).scene;
    let clip = scene.flipbooks()[0].main_clip();
    assert_eq!((cells(clip), clip.mean_fps()), (vec![0, 1], 4.0));
    assert_eq!(kineo::open(path).unwrap().files.len(), 3);
}

#[test]
fn flipbooks_that_name_one_sheet_share_it() {
    let folder = Folder::new();
    folder.flipbook_file("");
    let text =
        format!("{FLIPBOOK}[flipbooks.glow]\nfile = './a.toml'\nblend = 'additive'\n{SPRITE}");
    let scene = scene(folder.write("s.toml", text)).scene;
    assert!(Arc::ptr_eq(scene.flipbooks()[0].sheet(), scene.flipbooks()[1].sheet()));
}

#[test]
fn a_crowd_is_the_same_wherever_the_other_tables_stand() {
    let crowd: String = (0..3000).map(|index| format!("{SPRITE}delay = {index} # 火\n")).collect();
    let parsed = |text: String| kineo::file::parse(&text).unwrap();
    let usual = parsed(format!("{FLIPBOOK}[camera]\nfov = 9\n{crowd}{crowd}"));
    assert!(parsed(format!("{FLIPBOOK}{crowd}[camera]\nfov = 9\n{crowd}")) == usual);
    assert!(parsed(format!("{crowd}{crowd}[camera]\nfov = 9\n{FLIPBOOK}")) == usual);
}

#[test]
fn the_last_of_many_sprites_gets_its_own_line() {
    let folder = Folder::new();
    folder.write("s.toml", format!("{FLIPBOOK}{}speed = -1", SPRITE.repeat(20_000)));
    let message = folder.refusal("s.toml", &Options::default());
    assert!(message.starts_with("s.toml: line 80005: sprites.19999.speed:"), "{message}");
}

#[test]
fn an_error_gives_the_line_and_the_key() {
    let folder = Folder::new();
    folder.write("broken.toml", "sheet = 'sheet.png'\ngrid = '4x2'\nframes = 9");
    for (text, expected) in [
        (
            "[camera]\nlookat = [0, 0, 0]",
            "line 2: camera.lookat: unknown key; the nearest known key is `look_at`",
        ),
        ("[camera]\nfov = 40\nheight = 2", "line 3: camera.height: `fov` is given too"),
        ("[camera]\nfov = 200", "line 2: camera.fov: 200 must be between 0 and 180"),
        ("\n[fog]\nmode = 'exp'\ncolor = '#fff'", "line 2: fog.density: it is missing"),
        ("background = [255, 0, 0]", "line 1: background: [255.0, 0.0, 0.0, 1.0] is out of range"),
        (
            "[[sprites]]\nflipbook = 'fier'",
            "line 2: sprites.0.flipbook: there is no [flipbooks.fier]; the nearest name is \"fire\"",
        ),
        ("[flipbooks.b]\nsheet = 'sheet.png'", "line 1: flipbooks.b.grid: it is missing"),
        (
            "[flipbooks.b]\nsheet = 'no.png'",
            "line 2: flipbooks.b.sheet: no.png: there is no such file",
        ),
        (
            "[flipbooks.b]\nfile = 's.toml'",
            "line 2: flipbooks.b.file: s.toml is a scene, not a flipbook",
        ),
        (
            "[flipbooks.b]\nfile = 'sheet.png'",
            "line 2: flipbooks.b.file: sheet.png: the grid isn't certain",
        ),
        (
            "[flipbooks.b]\nfile = 'broken.toml'",
            "line 2: flipbooks.b.file: broken.toml: line 3: frames:",
        ),
        (
            "[flipbooks.b]\nfile = 'broken.toml'\nframes = 10",
            "line 3: flipbooks.b.frames: 10 can't",
        ),
    ] {
        folder.write("s.toml", format!("{text}\n{FLIPBOOK}{SPRITE}"));
        let message = folder.refusal("s.toml", &Options::default());
        assert!(message.starts_with(&format!("s.toml: {expected}")), "{message}");
    }
}

#[test]
fn the_sample_scenes_open() {
    for name in ["article1", "article2", "torches"] {
        let path = format!("{}/../../samples/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        assert!(!scene(path.into()).scene.sprites().is_empty());
    }
}
