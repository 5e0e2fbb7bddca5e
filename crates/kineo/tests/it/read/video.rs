//! Video. These need `ffmpeg` and `ffprobe`, and fail without them.

use std::fs;
use std::process::Command;

use kineo::read::OpenedSequence;
use kineo::{Image, Rate, Size};

use super::{assert_refused, frames, millis, sequence};
use crate::folder::Folder;

/// A folder of ten frames, each lighter than the last. Their right halves are half transparent.
fn with_frames() -> Folder {
    let folder = Folder::new();
    for number in 0..10 {
        let grey = 20 + number * 20;
        let texel = |x, _| [grey, grey, grey, if x < 16 { 255 } else { 128 }];
        folder.png(&format!("{number}.png"), &Image::from_fn(Size::new(32, 16), texel));
    }
    folder
}

fn ffmpeg(folder: &Folder, arguments: &str) {
    let mut command = Command::new("ffmpeg");
    command.current_dir(folder.path("")).args(["-nostdin", "-v", "error"]);
    assert!(command.args(arguments.split(' ')).status().expect("ffmpeg is installed").success());
}

fn encoded(folder: &Folder, rate: &str, output: &str) -> OpenedSequence {
    ffmpeg(folder, &format!("-framerate {rate} -i %d.png {output}"));
    sequence(folder.path(output.rsplit(' ').next().unwrap()))
}

fn number(frame: &Image) -> u8 {
    (frame.pixel(2, 2)[1] - 10) / 20
}

fn numbers(opened: &OpenedSequence) -> Vec<u8> {
    frames(opened).iter().map(number).collect()
}

#[test]
fn a_video_has_its_own_frames_at_its_exact_rate() {
    let folder = with_frames();
    for name in ["a.mp4", "a.mkv", "a.avi"] {
        let opened = encoded(&folder, "30000/1001", name);
        assert_eq!(opened.spec.clip.fps, Rate::new(30_000, 1001).ok(), "{name}");
        assert_eq!(numbers(&opened), Vec::from_iter(0..10), "{name}");
        let jumps = opened.footage.frames([7, 3, 2, 9]).map(|frame| number(&frame.unwrap()));
        assert_eq!(jumps.collect::<Vec<_>>(), [7, 3, 2, 9], "{name}");
    }
}

#[test]
fn uneven_frames_keep_their_durations() {
    let folder = with_frames();
    let opened = encoded(&folder, "10", r"-vf select=lt(n\,2)+gt(n\,7) -c:v ffv1 a.mkv");
    assert_eq!(numbers(&opened), [0, 1, 8, 9]);
    assert_eq!(millis(opened.main_clip()), [100, 700, 100, 100]);
}

#[test]
fn alpha_is_kept_in_webm_and_mov() {
    let folder = with_frames();
    for output in ["-c:v libvpx-vp9 -pix_fmt yuva420p a.webm", "-c:v qtrle a.mov"] {
        let opened = encoded(&folder, "24", output);
        let alphas = [2, 29].map(|x| frames(&opened)[5].pixel(x, 8)[3]);
        assert!(alphas[0] > 250 && alphas[1].abs_diff(128) < 5, "{output}: {alphas:?}");
        assert!(!opened.footage.is_opaque());
    }
}

#[test]
fn a_video_is_shown_upright_and_from_where_it_was_cut() {
    let folder = with_frames();
    encoded(&folder, "10", "a.mp4");
    // A quarter turn, as a phone writes it in the track's matrix.
    let matrix =
        |[a, b, c, d]: [i32; 4]| [a, b, 0, c, d].map(|it| (it << 16).to_be_bytes()).concat();
    let mut bytes = fs::read(folder.path("a.mp4")).unwrap();
    let at = bytes.windows(20).rposition(|window| window == matrix([1, 0, 0, 1])).unwrap();
    bytes[at..at + 20].copy_from_slice(&matrix([0, 1, -1, 0]));
    assert_eq!(frames(&sequence(folder.write("turned.mp4", bytes)))[0].size(), Size::new(16, 32));

    ffmpeg(&folder, "-ss 0.6 -i a.mp4 -c copy cut.mp4");
    assert_eq!(numbers(&sequence(folder.path("cut.mp4"))), [6, 7, 8, 9]);
}

#[test]
fn a_cut_off_video_and_a_playlist_are_refused() {
    let folder = with_frames();
    for (name, options) in [("a.mov", "-c:v png -movflags faststart"), ("a.mkv", "-c:v png")] {
        encoded(&folder, "10", &format!("{options} {name}"));
        let whole = fs::read(folder.path(name)).unwrap();
        folder.write("cut.mp4", &whole[..whole.len() * 3 / 4]);
        assert_refused(&folder, "cut.mp4", "cut.mp4: the video is truncated");
    }
    folder.write("list.mp4", "ffconcat version 1.0\nfile a.mov\n");
    assert_refused(&folder, "list.mp4", "list.mp4: the video is truncated or damaged");
}
