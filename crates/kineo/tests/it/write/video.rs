//! MP4 and WebM. These need `ffmpeg` and `ffprobe`, and fail without them.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use kineo::write::{self, Animation, Report, Timing};
use kineo::{Image, Rate, Size};

use super::{animation, counter, even, gap, listing, matted, millis, plain, times};

const VIDEO: [&str; 2] = ["mp4", "webm"];
const COLOURS: [[u8; 4]; 3] = [[220, 30, 30, 255], [30, 200, 60, 255], [40, 60, 230, 255]];
/// What lossy coding may do to a channel of a flat colour. The wrong matrix does over 10.
const TOLERANCE: u8 = 4;

struct Video {
    images: Vec<Image>,
    /// ffprobe's `key=value` lines.
    facts: String,
    report: Report,
}

impl Video {
    fn of(mut frames: Animation, extension: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out").with_extension(extension);
        let report = write::save(&mut frames, &path).unwrap();
        let entries = "stream=width,height,pix_fmt,r_frame_rate,color_range,color_space,\
            color_transfer,color_primaries:format=duration";
        let facts = run("ffprobe", &format!("-show_entries {entries} -of default=nw=1"), &path, "");
        let mut video =
            Self { images: Vec::new(), facts: String::from_utf8(facts).unwrap(), report };

        // ffmpeg's own VP9 decoder ignores alpha.
        let decoder = if extension == "webm" { "-c:v libvpx-vp9" } else { "" };
        let output = "-sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -";
        let bytes = run("ffmpeg", decoder, &path, output);
        let [width, height] = ["width", "height"].map(|key| video.fact(key).parse().unwrap());
        let size = Size::new(width, height);
        let image = |bytes: &[u8]| Image::new(size, bytes.to_vec()).unwrap();
        video.images = bytes.chunks(size.area() * 4).map(image).collect();
        assert_eq!(video.images.len() as u64, report.frames);
        let seconds: f64 = video.fact("duration").parse().unwrap();
        assert!((seconds - report.length.seconds()).abs() < 0.002, "{seconds} s, {report:?}");
        video
    }

    fn fact(&self, key: &str) -> &str {
        self.facts.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')).unwrap()
    }

    /// Which of [`COLOURS`] each frame shows.
    fn colours(&self) -> Vec<usize> {
        let which = |image: &Image| {
            let shown = image.pixel(image.size().width - 1, image.size().height - 1);
            let found = COLOURS.iter().position(|&colour| gap(colour, shown) <= TOLERANCE);
            found.unwrap_or_else(|| panic!("{shown:?} was never written"))
        };
        self.images.iter().map(which).collect()
    }
}

fn run(program: &str, before: &str, input: &Path, after: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).args(before.split_whitespace()).arg("-i").arg(input);
    let output = command.args(after.split_whitespace()).output().expect("ffmpeg is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn three_colours(timing: Timing) -> Animation {
    Animation::new(COLOURS.map(plain).to_vec(), timing).unwrap()
}

#[test]
fn odd_cells_become_an_even_yuv420p_mp4_tagged_bt709() {
    let images = COLOURS.map(|colour| Image::from_fn(Size::new(205, 205), |_, _| colour));
    for (extension, side) in [("mp4", "206"), ("webm", "205")] {
        let video = Video::of(animation(&images), extension);
        let facts = ["width", "height", "pix_fmt", "color_range"].map(|key| video.fact(key));
        assert_eq!(facts, [side, side, "yuv420p", "tv"]);
        let tags = ["color_space", "color_transfer", "color_primaries"].map(|key| video.fact(key));
        assert_eq!(tags, ["bt709"; 3]);
        assert_eq!(video.colours(), [0, 1, 2]);
        assert!(!video.report.matted);
    }
}

#[test]
fn mp4_lays_alpha_over_the_matte_and_webm_keeps_it() {
    let colours = [[0, 255, 0, 0], [255, 128, 0, 100], [255, 128, 0, 255]];
    let [mp4, webm] = VIDEO.map(|extension| Video::of(animation(&colours.map(plain)), extension));
    assert!(mp4.report.matted && !webm.report.matted);
    for (index, colour) in colours.into_iter().enumerate() {
        assert!(gap(mp4.images[index].pixel(8, 8), matted(colour)) <= TOLERANCE);
        assert!(gap(webm.images[index].pixel(8, 8), colour) <= TOLERANCE);
    }
}

#[test]
fn video_has_the_exact_rate() {
    for extension in VIDEO {
        let steady = Video::of(counter(even(30, 64)), extension);
        assert_eq!((steady.images.len(), steady.fact("r_frame_rate")), (64, "30/1"));
        let timing = Timing::even(Rate::new(30_000, 1001).unwrap(), 30).unwrap();
        assert_eq!(Video::of(counter(timing), extension).fact("r_frame_rate"), "30000/1001");
    }
}

#[test]
fn uneven_frames_are_repeated_at_a_steady_rate() {
    for extension in VIDEO {
        let video = Video::of(three_colours(millis(&[100, 50, 150])), extension);
        assert_eq!((video.colours(), video.fact("r_frame_rate")), (vec![0, 0, 1, 2, 2, 2], "20/1"));
    }
}

#[test]
fn counted_plays_are_written_out() {
    for extension in VIDEO {
        let video = Video::of(three_colours(even(10, 3).with_plays(times(2))), extension);
        assert_eq!(video.colours(), [0, 1, 2, 0, 1, 2]);
    }
}

#[test]
fn a_failure_is_told_in_ffmpegs_own_words() {
    let folder = tempfile::tempdir().unwrap();
    let mut too_wide = animation(&vec![Image::transparent(Size::new(40_000, 2)); 8]);
    let error = write::save(&mut too_wide, folder.path().join("a.mp4")).unwrap_err().to_string();
    assert!(error.contains("a.mp4: ffmpeg failed") && error.contains("40000x2"), "{error}");
    assert!(!error.contains('\n') && listing(folder.path()).is_empty());
}

/// Runs `body` in a process of its own that `prepare` has set up, since tests share this one.
fn isolated(prepare: impl FnOnce(&mut Command) -> &mut Command, body: impl FnOnce()) {
    const MARK: &str = "KINEO_TEST_IS_ISOLATED";
    if env::var_os(MARK).is_some() {
        return body();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]);
    let output = prepare(command.env(MARK, "1").current_dir(&folder)).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("1 passed"), "{text}");
}

#[test]
fn without_ffmpeg_the_error_says_how_to_get_it() {
    isolated(
        |command| command.env("PATH", "nowhere"),
        || {
            let error = write::save(&mut counter(even(10, 2)), "a.mp4").unwrap_err().to_string();
            assert!(
                error.starts_with("a.mp4: ") && error.contains("apt install ffmpeg"),
                "{error}"
            );
            assert!(listing(Path::new(".")).is_empty());
        },
    );
}

#[cfg(unix)]
#[test]
fn a_name_is_never_taken_as_an_option_or_a_protocol() {
    isolated(
        |command| command,
        || {
            for name in ["-y.mp4", "pipe:1.mp4", "take:2/a b %03d.mp4"] {
                write::save(&mut counter(even(10, 2)), name).unwrap();
                assert_eq!(&fs::read(name).unwrap()[4..8], b"ftyp");
            }
        },
    );
}
