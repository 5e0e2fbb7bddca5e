//! Footage gives the same frames however it is asked, and records as a sheet of them would.

use std::fs;
use std::sync::Mutex;

use kineo::record::{Recording, Resize, Settings};
use kineo::write::{Format, Frames};
use kineo::{CpuRenderer, Image, Input, Rate, Size};

use super::{numbered, sequence};
use crate::folder::{Folder, flags, noise};

/// The same eight frames as `sheet.png` cut 4x2, as the folder `loose`, and as `reel.apng`.
fn in_three_forms() -> Folder {
    let folder = Folder::new();
    let sheet = flags(&[("grid", "4x2")]).open(folder.path("sheet.png")).unwrap();
    sheet.save(folder.path("loose/")).unwrap();
    sheet.save(folder.path("reel.apng")).unwrap();
    folder
}

fn opened(folder: &Folder, keys: &[(&str, &str)]) -> [Input; 3] {
    let sheet = flags(&[keys, &[("grid", "4x2")]].concat()).open(folder.path("sheet.png"));
    let [loose, reel] = ["loose", "reel.apng"].map(|name| flags(keys).open(folder.path(name)));
    [sheet, loose, reel].map(Result::unwrap)
}

/// What shows of a frame. Writers needn't keep colour under no alpha.
fn visible(frame: &Image) -> Vec<[u8; 4]> {
    frame.pixels().iter().map(|&texel| if texel[3] == 0 { [0; 4] } else { texel }).collect()
}

#[test]
fn frames_come_right_in_any_order_and_in_parallel() {
    let (folder, whole) = (in_three_forms(), noise(Size::new(32, 16)));
    let cell =
        |number: u32| visible(&whole.crop([number % 4 * 8, number / 4 * 8], Size::new(8, 8)));
    let mut random = fastrand::Rng::with_seed(3);
    for input in opened(&folder, &[]) {
        let (footage, spec) = input.footage().unwrap();
        assert_eq!((footage.count(), spec.cut.frames, spec.cut.grid), (8, Some(8), None));

        let mut reader = footage.reader();
        for number in (0..8).chain((0..8).rev()).chain((0..60).map(|_| random.u32(..8))) {
            assert_eq!(visible(&reader.frame(number).unwrap()), cell(number));
        }
        let seen = Mutex::new(Vec::new());
        let visit = |number, frame: Image| {
            seen.lock().unwrap().push((number, visible(&frame)));
            Ok(())
        };
        footage.for_each(&[1, 2, 6], visit).unwrap();
        let mut seen = seen.into_inner().unwrap();
        seen.sort();
        assert_eq!(seen, [1, 2, 6].map(|number| (number, cell(number))));
    }
}

#[test]
fn a_sequence_records_as_the_sheet_of_its_frames_does() {
    let folder = in_three_forms();
    let slowed = Settings { rate: Some(Rate::whole(70)), ..Settings::default() };
    let resized = Settings { resize: Some(Resize::To(Size::new(21, 13))), ..slowed };
    let looks = [&[("repeat", "ping-pong")][..], &[("reverse", "true"), ("tint", "#ff8040")]];
    for (keys, settings) in looks.iter().flat_map(|keys| [(keys, slowed), (keys, resized)]) {
        let [sheet, loose, reel] = opened(&folder, keys).map(|input| {
            let mut renderer = CpuRenderer::new();
            let mut frames = Recording::new(&input, &settings, Format::Raw, &mut renderer).unwrap();
            let numbers = 0..frames.timing().frames();
            numbers.map(|number| visible(&frames.frame(number).unwrap())).collect::<Vec<_>>()
        });
        assert!(sheet.len() > 8 && loose == sheet && reel == sheet, "{keys:?}");
    }
}

#[test]
fn a_frame_is_decoded_only_when_it_is_asked_for() {
    let folder = Folder::new();
    (0..40).for_each(|number| _ = folder.png(&format!("in/{number}.png"), &numbered(number)));
    let mut spoiled = fs::read(folder.path("in/3.png")).unwrap();
    let in_pixels = spoiled.len() - 20;
    spoiled[in_pixels] ^= 0xff;
    folder.write("in/3.png", spoiled);

    let mut reader = sequence(folder.path("in")).footage.reader();
    assert!([0, 1, 2, 4].iter().all(|&number| reader.frame(number).is_ok()));
    let failure = kineo::open(folder.path("in")).unwrap().save(folder.path("a.gif")).unwrap_err();
    let expected = format!("{}: the image is truncated", folder.path("in/3.png").display());
    assert!(failure.to_string().starts_with(&expected), "{failure}");
    assert!(!folder.path("a.gif").exists());
}
