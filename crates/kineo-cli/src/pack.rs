//! `kineo pack`: any footage to a sheet and its flipbook file.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;
use kineo::tools::{Fit, LayoutRequest};
use kineo::{Failure, Grid, Pack, Packed, Size};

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

impl Arguments {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let Self { inputs, output, size, cell, pad, trim, every, data, force, .. } = self;
        let fit = size.map(Fit::Sheet).or(cell.map(Fit::Cell)).unwrap_or_default();
        let layout = LayoutRequest { grid: self.layout, fit, pad, power_of_two: self.pot };
        let pack = Pack { output, layout, trim, every, data, force };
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
    let Packed { layout, window, source_size, source_frames, frames, .. } = packed;
    let (sheet, bytes) = (pack.output.display(), DecimalBytes(packed.bytes));
    let content =
        format!("{} of {} on a {} grid", counted(*frames, "frame"), layout.frame, layout.grid);
    let mut lines = vec![format!("{sheet}: {}, {content}, {bytes}", layout.sheet)];
    if frames < source_frames {
        lines.push(format!("  kept {frames} of {source_frames} frames, and the length"));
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
    lines.push(flipbook_line(packed));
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
