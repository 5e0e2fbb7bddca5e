//! Which frames a recording has, how long they last, and how they are framed.

use kineo::record::{Recording, Resize, Settings};
use kineo::write::{Format, Frames, Plays, Timing};
use kineo::{Color, CpuRenderer, Image, Input, Rate, Size, Time};
use kineo_testing::assert_matches;

use crate::folder::{Folder, flags, noise};

fn flipbook(keys: &str) -> Input {
    kineo::open(Folder::new().flipbook_file(keys)).unwrap()
}

fn record(input: &Input, settings: Settings, format: Format) -> (Timing, Vec<Image>) {
    let renderer = &mut CpuRenderer::new();
    let mut recording = Recording::new(input, &settings, format, renderer).unwrap();
    let frames = (0..recording.timing().frames()).map(|index| recording.frame(index).unwrap());
    let frames = frames.collect();
    (recording.timing().clone(), frames)
}

/// Each frame's cell and milliseconds, and the plays.
fn timeline(keys: &str, settings: Settings) -> (Vec<(u32, i64)>, Plays) {
    let (timing, frames) = record(&flipbook(keys), settings, Format::Apng);
    let cell = |frame: &Image| (0..8).find(|&cell| cutout(cell) == *frame).unwrap();
    let millis = |index| (timing.start(index + 1) - timing.start(index)).ticks() / 360;
    (
        frames.iter().zip(0..).map(|(frame, index)| (cell(frame), millis(index))).collect(),
        timing.plays(),
    )
}

fn cutout(cell: u32) -> Image {
    noise(Size::new(32, 16)).crop([cell % 4 * 8, cell / 4 * 8], Size::new(8, 8))
}

fn first_frame(input: &Input, resize: Option<Resize>, background: Option<Color>) -> Image {
    record(input, Settings { resize, background, ..Settings::default() }, Format::Png).1.remove(0)
}

fn lasting(millis: i64) -> Settings {
    Settings { duration: Some(Time::from_millis(millis)), ..Settings::default() }
}

const UNEVEN: &str = "frames = 3\ndurations = [100, 20, 50]\n";

#[test]
fn a_flipbook_has_its_own_frames_and_durations() {
    let own = vec![(0, 100), (1, 20), (2, 50)];
    assert_eq!(timeline(UNEVEN, Settings::default()), (own, Plays::Forever));
}

#[test]
fn a_loop_that_ends_is_one_cycle_with_a_play_count() {
    let (frames, plays) = timeline("frames = 2\nfps = 10\nplays = 3", Settings::default());
    assert_eq!((frames, plays), (vec![(0, 100), (1, 100)], Plays::Times(3.try_into().unwrap())));
}

#[test]
fn a_ping_pong_that_ends_is_unrolled() {
    let keys = format!("{UNEVEN}repeat = 'ping-pong'\nplays = 1.5");
    let unrolled = vec![(0, 100), (1, 20), (2, 50), (1, 20), (0, 100), (1, 20), (2, 50)];
    assert_eq!(timeline(&keys, Settings::default()), (unrolled, Plays::ONCE));
}

#[test]
fn a_duration_cuts_the_last_frame_or_stretches_a_held_one() {
    assert_eq!(timeline(UNEVEN, lasting(200)).0, [(0, 100), (1, 20), (2, 50), (0, 30)]);
    let once = timeline(&format!("{UNEVEN}repeat = 'once'"), lasting(500));
    assert_eq!(once, (vec![(0, 100), (1, 20), (2, 380)], Plays::ONCE));
    let later = Settings { time: Time::from_millis(110), ..lasting(100) };
    assert_eq!(timeline(UNEVEN, later).0, [(1, 10), (2, 50), (0, 40)]);
}

#[test]
fn a_rate_samples_the_cycle_and_keeps_its_length() {
    let settings = Settings { rate: Some(Rate::whole(20)), ..Settings::default() };
    assert_eq!(timeline(UNEVEN, settings).0, [(0, 50), (0, 50), (1, 50), (2, 20)]);
}

#[test]
fn a_clip_that_stops_rests_on_its_last_frame_at_any_rate() {
    let settings = Settings { rate: Some(Rate::whole(4)), ..Settings::default() };
    let keys = "fps = 16\nrepeat = 'once'";
    assert_eq!(timeline(keys, settings).0, [(0, 250), (7, 250)]);
    assert_eq!(timeline("fps = 16\nplays = 2", settings).0, [(0, 250), (7, 250)]);
    assert_eq!(record(&flipbook(keys), settings, Format::Raw).1, [cutout(0), cutout(4)]);
}

#[test]
fn counted_plays_keep_their_length_in_a_video_at_another_rate() {
    let settings = Settings { rate: Some(Rate::whole(7)), ..Settings::default() };
    let (timing, frames) = record(&flipbook("fps = 16\nplays = 4"), settings, Format::Mp4);
    assert_eq!((frames.len(), timing.plays()), (14, Plays::ONCE));
}

#[test]
fn an_awkward_rate_shows_every_frame_once() {
    for fps in ["21.7", "'30000/1001'", "7", "0.3"] {
        let (frames, _) = timeline(&format!("fps = {fps}"), Settings::default());
        assert!(frames.iter().map(|&(cell, _)| cell).eq(0..8), "{fps}");
    }
}

fn scene(sprite_keys: &str) -> Input {
    let folder = Folder::new();
    let text = format!(
        "size = '8x4'\nbackground = '#102030'\ncamera.height = 1\n\
         flipbooks.a = {{ sheet = 'sheet.png', grid = '4x2', fps = 16 }}\n\
         [[sprites]]\nflipbook = 'a'\nposition = [0, 0, 0]\nsize = [9, 9]\n{sprite_keys}"
    );
    kineo::open(folder.write("s.toml", text)).unwrap()
}

#[test]
fn a_scene_gets_50_a_second_in_a_gif_and_60_elsewhere() {
    let frames = |input: &Input, format| record(input, Settings::default(), format).1.len();
    assert_eq!([Format::Gif, Format::WebP].map(|format| frames(&scene(""), format)), [25, 30]);
    assert_eq!(frames(&scene("speed = 0"), Format::WebP), 1);
}

#[test]
fn a_size_fits_and_centres_the_picture_on_the_background() {
    let framed = first_frame(&scene(""), Some(Resize::To(Size::new(8, 8))), None);
    assert_eq!(framed.crop([0, 2], Size::new(8, 4)), first_frame(&scene(""), None, None));
    assert_eq!([1, 6].map(|y| framed.pixel(3, y)), [[0x10, 0x20, 0x30, 255]; 2]);

    let framed = first_frame(&flipbook(""), Some(Resize::To(Size::new(13, 8))), None);
    assert_eq!(framed.crop([2, 0], Size::new(8, 8)), cutout(0));
    assert_eq!([1, 10].map(|x| framed.pixel(x, 3)), [[0; 4]; 2]);
}

#[test]
fn nearest_scaling_by_a_whole_number_repeats_the_texels() {
    let large = first_frame(&flipbook("filter = 'nearest'"), Some(Resize::By(3.0)), None);
    let cell = cutout(0);
    assert_eq!(large, Image::from_fn(Size::new(24, 24), |x, y| cell.pixel(x / 3, y / 3)));
}

/// Makes a renderer draw the frames, and changes nothing that shows.
const FAINT_TINT: (&str, &str) = ("tint", "0.9999,1,1");

#[test]
fn a_drawn_flipbook_shows_the_same_cut_outs_as_a_copied_one() {
    let folder = Folder::new();
    let path = folder.png("odd.png", &noise(Size::new(64, 32)));
    folder.write("odd.kineo.toml", "sheet = 'odd.png'\ngrid = '5x3'");
    for background in [None, Some("#4080c0".parse().unwrap())] {
        let [copied, drawn] = [flags(&[]), flags(&[FAINT_TINT, ("pivot", "0,1")])].map(|options| {
            let settings = Settings { background, ..Settings::default() };
            record(&options.open(&path).unwrap(), settings, Format::Apng).1
        });
        copied
            .iter()
            .zip(&drawn)
            .for_each(|(copied, drawn)| assert_matches("cut-out", drawn, copied));
    }
}

#[test]
fn a_scaled_flipbook_fills_its_frame() {
    let folder = Folder::new();
    let path = folder.png("long_1x1.png", &Image::from_fn(Size::new(101, 7), |_, _| [200; 4]));
    let frame = first_frame(&kineo::open(path).unwrap(), Some(Resize::By(0.33)), None);
    assert_eq!(frame.size(), Size::new(33, 2));
    assert!(frame.pixels().iter().all(|pixel| pixel[3] == 200));
}
