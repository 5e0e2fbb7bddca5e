//! No text and no damaged image makes a reader panic.

use std::io::Cursor;

use fastrand::Rng;
use image::{DynamicImage, ImageFormat, RgbImage};
use kineo::Size;
use kineo::file::{self, FlipbookSpec, Spec};
use kineo::read::read_image;

use crate::folder::{Folder, noise};

const FLIPBOOK_KEYS: &str = "margin spacing frames cells start fps durations repeat reverse plays \
    markers tint tiling offset wrap pivot alpha grid sheet version clips.a.cells clips.a.start \
    clips.a.durations clips.a.plays clips.a.markers";
const SCENE_KEYS: &str = "size background duration camera camera.fov camera.height camera.near \
    camera.up camera.look_at fog fog.mode flipbooks flipbooks.b flipbooks.a.fps flipbooks.a.cells";
const SPRITE_KEYS: &str = "rotation clip tint delay speed billboard";
const VALUES: &str = "0 1 2 3 -1 0.5 1e-30 1e30 nan inf 4294967295 99999999999999999999 true '' \
    'once' 'ping-pong' '4x2' '0x0' '1/0' '7-2' '火-火' '#fff' \"\\x\" [] [0] [1,2] [0,0,0] [1e38,1e38,1e38] \
    [[1]] ['0-7',3] {} {a=[0]} {a=9} 1979-05-27 [ \" =";

fn pick<'a>(random: &mut Rng, words: &'a str) -> &'a str {
    random.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}

fn lines(random: &mut Rng, keys: &str) -> String {
    let count = random.usize(..3);
    (0..count).map(|_| format!("{} = {}\n", pick(random, keys), pick(random, VALUES))).collect()
}

fn build(spec: &FlipbookSpec) -> kineo::Result<kineo::Flipbook> {
    spec.build(spec.sheet(noise(Size::new(8, 4)))?)
}

#[test]
fn random_flipbook_keys_build_or_fail_and_are_written_back_the_same() {
    let (mut random, mut built) = (Rng::with_seed(7), 0);
    for _ in 0..20_000 {
        let text = format!("grid = '4x2'\n{}", lines(&mut random, FLIPBOOK_KEYS));
        let Ok(spec) = text.parse::<FlipbookSpec>() else { continue };
        let mut flags = FlipbookSpec::default();
        _ = flags.set(pick(&mut random, FLIPBOOK_KEYS), pick(&mut random, VALUES));
        match build(&spec.clone().overlaid(&flags)) {
            Ok(_) => built += 1,
            Err(error) => assert!(!file::locate(&text, error).key.is_empty(), "{text}"),
        }
        assert_eq!(spec.to_string().parse(), Ok(spec), "{text}");
    }
    assert!(built > 5000);
}

#[test]
fn random_scene_keys_build_or_fail_with_a_line() {
    let (mut random, mut built) = (Rng::with_seed(8), 0);
    for _ in 0..20_000 {
        let (top, sprite) = (lines(&mut random, SCENE_KEYS), lines(&mut random, SPRITE_KEYS));
        let text = format!(
            "flipbooks.a.grid = '4x2'\n{top}[[sprites]]\nflipbook = 'a'\nposition = [0, 0, 0]\nsize = 1\n{sprite}"
        );
        let scene = file::parse(&text).and_then(|spec| {
            let Spec::Scene(spec) = spec else { panic!("{text} is a scene") };
            let flipbooks = spec.flipbooks.iter().map(|(name, entry)| {
                build(&entry.keys).map_err(|error| error.within(name).within("flipbooks"))
            });
            let scene = flipbooks.collect::<Result<Vec<_>, _>>().and_then(|all| spec.build(all));
            scene.map_err(|error| file::locate(&text, error))
        });
        match scene {
            Ok(scene) => built += usize::from(scene.duration() >= kineo::Time::ZERO),
            Err(error) => assert!(error.line.is_some(), "{text}\n{error}"),
        }
    }
    assert!(built > 1000);
}

#[test]
fn damaged_images_are_read_or_refused() {
    let (mut random, folder, mut refused) = (Rng::with_seed(9), Folder::new(), 0);
    let picture = DynamicImage::from(RgbImage::from_fn(9, 7, |x, y| [x as u8, y as u8, 7].into()));
    for extension in ["png", "jpg", "tga", "webp", "bmp"] {
        let mut whole = Cursor::new(Vec::new());
        picture.write_to(&mut whole, ImageFormat::from_extension(extension).unwrap()).unwrap();
        for _ in 0..200 {
            let mut bytes = whole.get_ref().clone();
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            refused += usize::from(read_image(&folder.write("damaged", bytes)).is_err());
        }
    }
    assert!(refused > 200);
}
