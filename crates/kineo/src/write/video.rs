//! MP4 and WebM, by piping raw frames to an installed `ffmpeg`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use kineo_core::{Image, Size};
use num_integer::Integer;

use super::error::Fault;
use super::matte::{is_opaque, over_matte};
use super::queue::{Job, Queue};
use super::schedule::{Clock, Schedule};
use super::{Format, Report, Timing};

/// Uneven frames are repeated at a steady rate, which editors and players all take, up to this one.
const MAX_STEADY_RATE: u128 = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    Mp4,
    WebM,
}

pub(super) fn write(
    queue: &mut Queue,
    draft: &Path,
    container: Container,
) -> Result<Report, Fault> {
    let (clock, schedule) = steady_schedule(queue.timing())?;
    let size = match container {
        Container::Mp4 => Format::Mp4.stored_size(queue.size()),
        Container::WebM => queue.size(),
    };
    let keeps_alpha = container == Container::WebM && !queue.is_opaque();

    // A file, because an unread pipe would fill up and stall ffmpeg.
    let mut log = tempfile::tempfile_in(draft.parent().unwrap_or(draft))?;
    let mut ffmpeg =
        spawn(command(draft, container, size, clock, keeps_alpha).stderr(log.try_clone()?))?;
    let mut pipe = ffmpeg.stdin.take().expect("standard input is piped");

    let prepare = |job: Job<Image>| match container {
        Container::Mp4 => (matted_and_padded(&job.frame, size), !is_opaque(&job.frame), job.delay),
        Container::WebM => (with_edges_bled(&job.frame), false, job.delay),
    };
    let (mut frames, mut matted) = (0, false);
    let piped = queue.encode(&schedule, prepare, |(bytes, had_alpha, repeats)| {
        matted |= had_alpha;
        frames += repeats;
        Ok((0..repeats).try_for_each(|_| pipe.write_all(&bytes))?)
    });
    drop(pipe);

    // A failed write means that ffmpeg has quit, and its words say more than a broken pipe does.
    if let Err(fault @ (Fault::Source(_) | Fault::Refused(_) | Fault::Cancelled)) = piped {
        _ = ffmpeg.kill();
        _ = ffmpeg.wait();
        return Err(fault);
    }
    let status = ffmpeg.wait()?;
    if !status.success() {
        return Err(Fault::Refused(format!("ffmpeg failed ({status}): {}", complaint(&mut log)?)));
    }
    piped?;
    Ok(Report { frames, matted, ..schedule.report(draft.metadata()?.len()) })
}

/// A clock whose unit is one frame of the video, and how many of those each shot fills.
fn steady_schedule(timing: &Timing) -> Result<(Clock, Schedule), Fault> {
    let second = timing.quanta_per_second();
    let even = timing.even_length();
    let length = even.unwrap_or_else(|| timing.common_length().max(second / MAX_STEADY_RATE));
    let common = second.gcd(&length);
    let clock =
        Clock { units: second / common, seconds: length / common, shortest: 1, longest: u64::MAX };
    let play = match even {
        Some(_) => Schedule::every_frame(timing),
        None => Schedule::fitted(timing, clock),
    };
    // A video can't ask to be repeated, so counted plays are written out. A loop is left to the player.
    let plays = timing.plays().count(timing.most_plays_in_full())?.max(1);
    Ok((clock, play.repeated(plays, clock)))
}

fn command(draft: &Path, container: Container, size: Size, clock: Clock, alpha: bool) -> Command {
    let encoder = match container {
        Container::Mp4 => "-c:v libx264 -preset fast -crf 18 -movflags +faststart -f mp4",
        Container::WebM => "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm",
    };
    let pixels = if alpha { "yuva420p" } else { "yuv420p" };
    let Clock { units, seconds, .. } = clock;
    // Left alone, ffmpeg converts by the bt601 matrix whatever the tags say.
    let options = format!(
        "-nostdin -v error -f rawvideo -pix_fmt rgba -s {size} -framerate {units}/{seconds} -i pipe:0 \
         -vf scale=out_color_matrix=bt709:out_range=tv:flags=area+accurate_rnd+full_chroma_inp,\
         format={pixels},setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv \
         -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv {encoder}"
    );
    // With this prefix no name is taken for an option or a protocol.
    let mut output = OsString::from("file:");
    output.push(draft);
    let mut command = Command::new("ffmpeg");
    command.args(options.split(' ')).arg(output).stdin(Stdio::piped()).stdout(Stdio::null());
    command
}

fn spawn(command: &mut Command) -> Result<Child, Fault> {
    command.spawn().map_err(|cause| Fault::Refused(cannot_start_ffmpeg(&cause)))
}

/// Why `ffmpeg`, or the `ffprobe` that comes with it, didn't start, and what to do.
pub(crate) fn cannot_start_ffmpeg(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "video needs ffmpeg on the PATH; install it with \
            `apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`"
            .to_owned(),
        _ => format!("can't start ffmpeg: {cause}"),
    }
}

/// The first few lines of ffmpeg's errors, which hold the cause, as one line.
fn complaint(log: &mut File) -> io::Result<String> {
    let mut text = Vec::new();
    log.rewind()?;
    log.take(4096).read_to_end(&mut text)?;
    Ok(String::from_utf8_lossy(&text).lines().map(str::trim).take(3).collect::<Vec<_>>().join("; "))
}

/// `image` over the matte, with its last column and row repeated to fill `size`.
fn matted_and_padded(image: &Image, size: Size) -> Vec<u8> {
    let mut pixels = Vec::with_capacity(size.area());
    for y in 0..size.height {
        let row = image.row(y.min(image.size().height - 1));
        pixels.extend(row.iter().map(|&pixel| {
            let [r, g, b] = over_matte(pixel);
            [r, g, b, 255]
        }));
        if row.len() < size.width as usize {
            pixels.extend_from_within(pixels.len() - 1..);
        }
    }
    pixels.into_flattened()
}

/// `image`, with hidden pixels given the colour of the most visible one in their 2×2 block.
/// A block shares its chroma, so hidden colour would otherwise stain the edges.
fn with_edges_bled(image: &Image) -> Vec<u8> {
    let Size { width, height } = image.size();
    let mut bled = image.clone();
    for y in 0..height {
        let other_y = (y ^ 1).min(height - 1);
        for (x, pixel) in (0u32..).zip(bled.row_mut(y)).filter(|(_, pixel)| pixel[3] == 0) {
            let other_x = (x ^ 1).min(width - 1);
            let block =
                [(other_x, y), (x, other_y), (other_x, other_y)].map(|(x, y)| image.pixel(x, y));
            let [r, g, b, _] =
                block.into_iter().fold(*pixel, |a, b| if b[3] > a[3] { b } else { a });
            *pixel = [r, g, b, 0];
        }
    }
    bled.into_bytes()
}
