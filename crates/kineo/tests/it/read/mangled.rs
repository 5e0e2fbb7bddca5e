//! No damaged file makes a reader panic.

use fastrand::Rng;
use image::RgbaImage;
use kineo::Failure;

use super::{animations, aseprite, atlases, deep_stills};
use crate::folder::{Folder, flags};

/// Damage can claim any size, and decoding gigabytes of nothing would only be slow.
const MOST_TEXELS: usize = 1 << 16;

/// Opens a file and decodes its frames.
fn play(folder: &Folder, name: &str, bytes: &[u8]) -> Result<(), Failure> {
    let options = flags(&[("filter", "linear")]);
    let input = options.open(folder.write(name, bytes))?;
    let kineo::read::Content::Sequence(opened) = input.content else { return Ok(()) };
    let footage = opened.footage;
    let count = if footage.size().area() <= MOST_TEXELS { footage.count() } else { 0 };
    for frame in footage.frames(0..count) {
        assert_eq!(frame?.size(), footage.size());
    }
    Ok(())
}

/// Both outcomes must be common, or the damage isn't reaching the readers.
fn assert_survives(folder: &Folder, name: &str, mut mangled: impl FnMut(&mut Rng) -> Vec<u8>) {
    const ROUNDS: usize = 400;
    let mut random = Rng::with_seed(11);
    let played = (0..ROUNDS).filter(|_| play(folder, name, &mangled(&mut random)).is_ok()).count();
    assert!((1..ROUNDS).contains(&played), "{name}: {played}");
}

#[test]
fn binary_files_with_bytes_changed_play_or_are_refused() {
    let folder = Folder::new();
    let files = [
        ("a.gif", animations::gif(&animations::PATCHES, None)),
        ("a.png", animations::apng()),
        ("a.webp", animations::moving_dot(&folder, "dot.webp").0),
        ("a.ase", aseprite::tagged()),
        ("b.ase", aseprite::tiled()),
        ("a.exr", deep_stills::exr(1, &[("R", &[0.5; 3]), ("A", &[0.5; 3])])),
        ("a.tif", deep_stills::tiff(RgbaImage::new(3, 2))),
    ];
    for (name, whole) in files {
        assert_survives(&folder, name, |random| {
            let mut bytes = whole.clone();
            for _ in 0..random.usize(1..4) {
                let any = random.u8(..);
                bytes[random.usize(..whole.len())] = random.choice([0, 1, 2, 255, any]).unwrap();
            }
            bytes
        });
    }
}

#[test]
fn json_with_numbers_changed_plays_or_is_refused() {
    const NUMBERS: [&str; 10] =
        ["0", "1", "3", "-1", "0.5", "70000", "4294967296", "1e300", "-1e300", "null"];
    let folder = atlases::with_page();
    let tagged = atlases::exported("a:0,a:1,b:0", &["a 0 1", "b 0 0"]);
    for whole in [atlases::TURNED, &tagged] {
        assert_survives(&folder, "a.json", |random| {
            let runs = whole.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
            let changed =
                runs.flat_map(|run| match run[0].is_ascii_digit() && random.u8(..8) == 0 {
                    true => random.choice(NUMBERS).unwrap().as_bytes(),
                    false => run,
                });
            changed.copied().collect()
        });
    }
}
