//! Video, through an installed `ffprobe` for its timing and `ffmpeg` for its frames.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{Read, Seek};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use kineo_core::file::{ClipSpec, FlipbookSpec};
use kineo_core::{Error, Image, Rate, Result, Size};
use serde::Deserialize;

use super::Footage;
use super::footage::{Reel, Show, Store};
use super::image::unreadable;
use super::sequence::{Sequence, SequenceFormat};
use super::timing::{self, Delay};
use crate::write::cannot_start_ffmpeg;

const EXTENSIONS: [&str; 18] = [
    "mp4", "m4v", "mov", "webm", "mkv", "avi", "ogv", "mpg", "mpeg", "ts", "mts", "m2ts", "wmv",
    "flv", "mxf", "y4m", "3gp", "bik",
];

/// Playlists are left out, since they would have `ffmpeg` open other files and addresses.
const DEMUXERS: &str = "mov,matroska,avi,ogg,mpeg,mpegts,mpegvideo,asf,flv,mxf,yuv4mpegpipe,bink";

/// Whether a file that is no image, and starts with `head`, is meant as a video.
pub(super) fn is_video(path: &Path, head: &[u8]) -> bool {
    let extension = path.extension().unwrap_or_default();
    matches!(head, [0x1a, 0x45, 0xdf, 0xa3, ..] | [_, _, _, _, b'f', b't', b'y', b'p', ..])
        || EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// What `ffprobe` is asked for.
#[derive(Deserialize)]
struct Probe {
    #[serde(default)]
    streams: Vec<Stream>,
    #[serde(default)]
    packets: Vec<Packet>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stream {
    codec_name: String,
    pix_fmt: String,
    width: u32,
    height: u32,
    sample_aspect_ratio: String,
    r_frame_rate: String,
    avg_frame_rate: String,
    time_base: String,
    tags: BTreeMap<String, String>,
    side_data_list: Vec<SideData>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SideData {
    rotation: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Packet {
    pts: Option<i64>,
    duration: Option<i64>,
    flags: String,
}

struct Video {
    path: PathBuf,
    size: Size,
    count: u32,
    /// A decoder to use in place of `ffmpeg`'s choice.
    decoder: Option<&'static str>,
}

pub(super) fn open(path: &Path) -> Result<Sequence> {
    let Probe { streams, mut packets } = probe(path)?;
    let unseen = || Error::new("it has no picture, or is truncated; give a whole video");
    let stream = streams.first().ok_or_else(unseen)?;
    // A clip that was cut without encoding keeps earlier packets, marked to be discarded.
    packets.retain(|packet| !packet.flags.contains('D'));
    packets.sort_by_key(|packet| packet.pts);

    let (size, decoder) = (stream.shown_size(), stream.alpha_decoder());
    let video = Video { path: path.to_owned(), size, count: packets.len() as u32, decoder };
    let mut footage = Footage::new(size, packets.len(), Store::Reel(Arc::new(video)))?;
    footage.is_opaque = decoder.is_none() && stream.is_yuv_alone();
    let spec = FlipbookSpec { clip: stream.pace(&packets), ..FlipbookSpec::default() };
    Ok(Sequence::in_file(path, SequenceFormat::Video, footage, spec))
}

/// `program` with `options` for its input. `file:` keeps a name from being an option or a protocol.
fn reading(program: &str, options: &[&str], path: &Path) -> Command {
    let mut input = OsString::from("file:");
    input.push(path);
    let mut command = Command::new(program);
    command.args(["-v", "error", "-protocol_whitelist", "file", "-format_whitelist", DEMUXERS]);
    command.args(options).arg("-i").arg(input).stdin(Stdio::null());
    command
}

/// Lists the packets, which takes no decoding.
fn probe(path: &Path) -> Result<Probe> {
    const ENTRIES: &str = "packet=pts,duration,flags:stream_tags:stream_side_data=rotation:\
        stream=codec_name,pix_fmt,width,height,sample_aspect_ratio,r_frame_rate,avg_frame_rate,time_base";
    let options = ["-select_streams", "V:0", "-show_entries", ENTRIES, "-of", "json=compact=1"];
    let output = reading("ffprobe", &options, path).output();
    let output = output.map_err(|cause| Error::new(cannot_start_ffmpeg(&cause)))?;
    // It lists what there is of a file that was cut off, and succeeds.
    let log = String::from_utf8_lossy(&output.stderr);
    let is_cut = ["partial file", "ended prematurely"].iter().any(|words| log.contains(words));
    let probe = serde_json::from_slice(&output.stdout).ok();
    probe.filter(|_| output.status.success() && !is_cut).ok_or_else(|| damaged(&log))
}

fn damaged(log: &str) -> Error {
    let line = log.lines().next().unwrap_or_default();
    let cause = line.split_once("] ").map_or(line, |(_, words)| words);
    Error::new(format!(
        "the video is truncated or damaged (ffmpeg: {cause}); save or copy it again"
    ))
}

/// Reads `30000/1001` or `4:3`. `ffprobe` writes a zero where it doesn't know.
fn fraction(text: &str) -> Option<(u64, u64)> {
    let (top, bottom) = text.split_once(['/', ':'])?;
    let [top, bottom] = [top, bottom].map(|term| term.parse::<u32>().ok().filter(|&term| term > 0));
    Some((top?.into(), bottom?.into()))
}

impl Stream {
    /// With square pixels, and upright.
    fn shown_size(&self) -> Size {
        let stretch = fraction(&self.sample_aspect_ratio).map(|(x, y)| x as f64 / y as f64);
        let width = (f64::from(self.width) * stretch.unwrap_or(1.0)).round() as u32;
        let is_turned = self.side_data_list.iter().any(|it| it.rotation.abs() % 180.0 == 90.0);
        if is_turned { Size::new(self.height, width) } else { Size::new(width, self.height) }
    }

    /// WebM keeps alpha beside the picture, where only libvpx looks for it.
    fn alpha_decoder(&self) -> Option<&'static str> {
        let mut tags = self.tags.iter();
        tags.find(|(key, value)| key.eq_ignore_ascii_case("alpha_mode") && *value == "1")?;
        match &*self.codec_name {
            "vp8" => Some("libvpx"),
            "vp9" => Some("libvpx-vp9"),
            _ => None,
        }
    }

    fn is_yuv_alone(&self) -> bool {
        self.pix_fmt.starts_with("yuv") && !self.pix_fmt.starts_with("yuva")
    }

    /// The stream's rate if the frames keep to it, and else each frame's own duration.
    fn pace(&self, packets: &[Packet]) -> ClipSpec {
        let at_rate = |fps| ClipSpec { fps, ..ClipSpec::default() };
        let mut rates = [&self.r_frame_rate, &self.avg_frame_rate].into_iter().filter_map(|rate| {
            fraction(rate).and_then(|(top, bottom)| Rate::new(top, bottom).ok())
        });
        let Some(((units, per_second), lengths)) = fraction(&self.time_base).zip(lengths(packets))
        else {
            return at_rate(rates.next_back());
        };
        let tick = units as f64 / per_second as f64;
        if let Some(rate) = rates.find(|&rate| keeps_to(rate, &lengths, tick)) {
            return at_rate(Some(rate));
        }
        let delay = |ticks: u64| Delay { units: ticks.saturating_mul(units), per_second };
        timing::paced(&lengths.into_iter().map(delay).collect::<Vec<_>>())
    }
}

/// How many ticks each frame lasts, if the container says when each one is.
fn lengths(packets: &[Packet]) -> Option<Vec<u64>> {
    let steps =
        packets.array_windows().map(|[one, next]| Some(next.pts?.abs_diff(one.pts?).max(1)));
    let mut lengths: Vec<u64> = steps.collect::<Option<_>>()?;
    let stated = packets.last()?.duration.filter(|&ticks| ticks > 0).map(i64::unsigned_abs);
    lengths.push(stated.or(lengths.last().copied())?);
    Some(lengths)
}

/// Whether every frame ends when `rate` has it end, but for rounding to ticks of so many seconds.
fn keeps_to(rate: Rate, lengths: &[u64], tick: f64) -> bool {
    const JITTER_SECONDS: f64 = 0.002;
    let period = 1.0 / rate.per_second();
    let slack = (2.0 * tick).max(JITTER_SECONDS).min(period / 2.0);
    let mut drifts = lengths.iter().scan(0.0, |drift, &ticks| {
        *drift += ticks as f64 * tick - period;
        Some(*drift)
    });
    drifts.all(|drift: f64| drift.abs() < slack)
}

impl Video {
    fn decoding(&self, first: u32) -> Command {
        let Size { width, height } = self.size;
        // Retimed to one a second, frames are neither dropped nor doubled by any version of ffmpeg.
        let filters = format!(
            "trim=start_frame={first},settb=1,setpts=N,\
             scale={width}:{height}:flags=bicubic+accurate_rnd+full_chroma_int"
        );
        let mut options = vec!["-nostdin", "-xerror", "-reinit_filter", "0"];
        options.extend(self.decoder.into_iter().flat_map(|decoder| ["-c:v", decoder]));
        let mut command = reading("ffmpeg", &options, &self.path);
        command.args(["-map", "0:V:0", "-vf", &filters, "-r", "1"]);
        command.args(["-f", "rawvideo", "-pix_fmt", "rgba", "pipe:1"]).stdout(Stdio::piped());
        command
    }
}

impl Reel for Video {
    fn path(&self) -> &Path {
        &self.path
    }

    fn play(&self, first: u32, show: &mut Show) -> Result<()> {
        // A file, because an unread pipe would fill up and stall ffmpeg.
        let mut log = tempfile::tempfile().map_err(unreadable)?;
        let ffmpeg = self.decoding(first).stderr(log.try_clone().map_err(unreadable)?).spawn();
        let mut ffmpeg = ffmpeg.map_err(|cause| Error::new(cannot_start_ffmpeg(&cause)))?;
        let mut pipe = ffmpeg.stdout.take().expect("standard output is piped");
        let mut read = || {
            let mut frame = Image::transparent(self.size);
            pipe.read_exact(frame.pixels_mut().as_flattened_mut()).ok().map(|()| frame)
        };

        // One frame is held back, to stand in for packets that turn out to hold no picture.
        let (mut held, mut number) = (read(), first);
        while let Some(next) = read() {
            number += 1;
            if held.replace(next).is_some_and(|frame| show(frame).is_break()) {
                _ = ffmpeg.kill();
                _ = ffmpeg.wait();
                return Ok(());
            }
        }
        if !ffmpeg.wait().map_err(unreadable)?.success() {
            let mut text = Vec::new();
            log.rewind().and_then(|()| log.read_to_end(&mut text)).map_err(unreadable)?;
            return Err(damaged(&String::from_utf8_lossy(&text)));
        }
        let _: ControlFlow<()> =
            (number..self.count).filter_map(|_| held.clone()).try_for_each(show);
        Ok(())
    }
}
