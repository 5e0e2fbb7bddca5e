//! `kineo pack`: any footage to a sheet and its flipbook file.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;
use kineo::tools::{Fit, LayoutRequest};
use kineo::{Failure, Grid, Pack, Packed, PackedMotion, Seam, Size};

use crate::flipbook_flags::FlipbookFlags;
use crate::print::{self, counted, rounded};
use crate::progress::Watch;
use crate::render::note_choices;

/// Turn frames, an animation, an atlas or another sheet into a sheet that is fit for an engine
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true, args_override_self = true)]
pub(crate) struct Arguments {
    /// A folder, pattern or list of frames, or any one file that plays but a scene
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The sheet: a .png, .tga or .webp. Its flipbook file goes beside it
    #[arg(short, long, value_name = "SHEET")]
    output: PathBuf,
    /// The sheet's columns and rows [default: near a square, with few empty cells]
    #[arg(long, value_name = "CxR")]
    layout: Option<Grid>,
    /// The exact size of the sheet; frames are resized to fit
    #[arg(long, value_name = "WxH", conflicts_with = "cell")]
    size: Option<Size>,
    /// The size of a frame with its padding; frames are resized to fit
    #[arg(long, value_name = "WxH")]
    cell: Option<Size>,
    /// Grow the sheet to a power of two each way
    #[arg(long, visible_alias = "power-of-two")]
    pot: bool,
    /// Texels on each side of every frame, inside --size or --cell
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = texels)]
    pad: u32,
    /// Crop all frames by one rectangle to what shows, and keep the pivot
    #[arg(long)]
    trim: bool,
    /// Keep frames 0, N, 2N and so on, and the length
    #[arg(long, value_name = "N", value_parser = step)]
    every: Option<NonZeroU32>,
    /// Bake motion vectors into NAME_motion beside the sheet, for smooth playback
    #[arg(long)]
    motion: bool,
    /// Make exactly N frames of the same total length, along the motion
    #[arg(long, value_name = "N", value_parser = frame_count)]
    retime: Option<NonZeroU32>,
    /// Cut and blend the clip into a seamless loop
    #[arg(long = "loop")]
    close_loop: bool,
    /// Treat channels as plain numbers, for normal maps and the like
    #[arg(long)]
    data: bool,
    /// Replace an image that pack didn't write, or a flipbook file that no longer fits
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flipbook: FlipbookFlags,
}

const EXAMPLES: &str = "Examples:
  kineo pack frames/ --fps 24 -o fire.png
  kineo pack frames/ --size 2048 --pad 8 --trim -o fire.png
  kineo pack fire.png --every 2 --cell 128 -o small.webp
  kineo pack fire.png --every 4 --motion -o small.png
  kineo pack smoke.mp4 --loop --retime 64 -o smoke.png
  kineo pack hero.aseprite --clip run --pot -o run.png
  kineo pack normals/ --data --size 1024 -o fire_normals.tga";

fn texels(text: &str) -> Result<u32, String> {
    text.parse()
        .map_err(|_| format!("{text:?} is not a number of texels; give a whole one, such as 8"))
}

fn step(text: &str) -> Result<NonZeroU32, String> {
    text.parse()
        .map_err(|_| format!("{text:?} is not a step; give a whole number from 1, such as 2"))
}

fn frame_count(text: &str) -> Result<NonZeroU32, String> {
    text.parse().map_err(|_| {
        format!("{text:?} is not a number of frames; give a whole one from 1, such as 64")
    })
}

impl Arguments {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let Self { inputs, output, size, cell, pad, trim, every, data, force, .. } = self;
        let fit = size.map(Fit::Sheet).or(cell.map(Fit::Cell)).unwrap_or_default();
        let layout = LayoutRequest { grid: self.layout, fit, pad, power_of_two: self.pot };
        let Self { close_loop, retime, motion, .. } = self;
        let pack = Pack { output, layout, trim, close_loop, retime, every, motion, data, force };
        pack.check()?;
        let options = &self.flipbook.0;
        let input = options.open_all(&inputs)?;

        let watch = Watch::new();
        watch.defer_interrupts();
        let packed = pack.run(&input, options, |progress| watch.step(&pack.output, progress));
        watch.end();

        let packed = packed?;
        note_choices(&input);
        summary(&pack, &packed).into_iter().for_each(print::note);
        Ok(())
    }
}

/// A line for the sheet, one for each change to its frames, and one for the flipbook file.
fn summary(pack: &Pack, packed: &Packed) -> Vec<String> {
    let Packed { layout, window, source_size, dense_frames, frames, .. } = packed;
    let (sheet, bytes) = (pack.output.display(), DecimalBytes(packed.bytes));
    let content =
        format!("{} of {} on a {} grid", counted(*frames, "frame"), layout.frame, layout.grid);
    let mut lines = vec![format!("{sheet}: {}, {content}, {bytes}", layout.sheet)];
    lines.extend(packed.seams.iter().flat_map(seam_lines));
    if pack.retime.is_some() {
        let count = counted(*dense_frames, "frame");
        lines.push(format!("  retimed to {count}, and kept the length"));
    }
    if frames < dense_frames {
        lines.push(format!("  kept {frames} of {dense_frames} frames, and the length"));
    }
    if window.size != *source_size {
        let saved = 100.0 * window.area_saved(*source_size);
        lines.push(format!(
            "  trimmed {source_size} to {}, which saves {saved:.1}% of the area",
            window.size
        ));
    } else if pack.trim {
        lines.push("  nothing to trim; black counts as empty only with --blend additive".into());
    }
    if layout.frame != window.size {
        let manner = if pack.data { " as plain numbers" } else { "" };
        lines.push(format!("  resampled {} to {}{manner}", window.size, layout.frame));
    }
    if let ([left, top], [across, down]) = (layout.grid.margin, layout.grid.spacing)
        && left + top + across + down > 0
    {
        lines.push(format!("  margin {left},{top} and spacing {across},{down}"));
    }
    lines.extend(packed.motion.iter().flat_map(|motion| motion_lines(pack, packed, motion)));
    lines.push(flipbook_line(packed));
    lines
}

fn seam_lines(Seam { clip, cut, before, after, typical }: &Seam) -> Vec<String> {
    let subject = clip.as_ref().map_or("loop".into(), |name| format!("loop {name:?}"));
    let [before, after, typical] = [before, after, typical].map(|step| step * 255.0);
    let against = format!("a typical step is {typical:.1}");
    let Some(cut) = cut else {
        return vec![format!("  {subject}: left uncut; its seam is {before:.1}, and {against}")];
    };
    let (last, length) =
        (cut.tail + cut.overlap - 1, counted((cut.tail - cut.head) as u64, "frame"));
    vec![
        format!(
            "  {subject}: {length} from frames {} to {last}, {} blended",
            cut.head, cut.overlap
        ),
        format!("  the seam's error was {before:.1} and is now {after:.1}; {against}"),
    ]
}

fn motion_lines(pack: &Pack, packed: &Packed, motion: &PackedMotion) -> Vec<String> {
    let (path, bytes) = (motion.path.display(), DecimalBytes(motion.bytes));
    let origin = match (motion.is_baked, pack.motion) {
        (true, true) => "motion vectors",
        (true, false) => "motion vectors baked again for these frames",
        (false, _) => "the input's motion vectors",
    };
    let mut lines = vec![format!("{path}: {origin}, strength {}, {bytes}", motion.strength)];
    if let Some(errors) = motion.errors {
        // Identical frames have no error, which would be infinitely many.
        let decibels = |error: f32| (-10.0 * error.log10()).min(99.0);
        let [own, plain] = [errors.motion, errors.crossfade].map(decibels);
        lines.push(format!(
            "  rebuilds dropped frames at {own:.1} dB; a cross-fade gives {plain:.1}"
        ));
    }
    if packed.frames < packed.dense_frames {
        let sheet = packed.layout.sheet.area() as u64 * 4;
        let all = sheet * u64::from(packed.dense_frames) / u64::from(packed.layout.grid.cells());
        let saving = match all.checked_sub(2 * sheet).filter(|&saved| saved > 0) {
            Some(saved) => format!("{:.0}%", 100.0 * saved as f64 / all as f64),
            None => "nothing".into(),
        };
        lines.push(format!(
            "  both sheets take {} of memory and all {} frames {}, which saves {saving}",
            DecimalBytes(2 * sheet),
            packed.dense_frames,
            DecimalBytes(all)
        ));
    }
    lines
}

fn flipbook_line(Packed { file, spec, kept, length, .. }: &Packed) -> String {
    let pace = spec.clip.fps.map_or("at its own durations".into(), |fps| {
        format!("at {} fps", rounded(fps.per_second()))
    });
    let mut parts = vec![format!("{}: {} s {pace}", file.display(), rounded(length.seconds()))];
    parts.push(format!("{} filter", spec.look.filter.unwrap_or_default()));
    if !spec.clips.is_empty() {
        parts.push(counted(spec.clips.len() as u64, "clip"));
    }
    if !kept.is_empty() {
        parts.push(format!("with your {}", kept.join(", ")));
    }
    parts.join(", ")
}
