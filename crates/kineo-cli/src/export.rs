//! `kineo export`: a flipbook to a folder that an engine plays.

use std::path::PathBuf;

use clap::Args;
use kineo::{Export, Exported, Failure, Target};

use crate::flipbook_flags::FlipbookFlags;
use crate::interrupt::Interrupt;
use crate::print::{self, counted};
use crate::render::note_choices;

/// Write a folder to drop into Unity, Godot or a web page
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true, args_override_self = true)]
pub(crate) struct Arguments {
    /// A folder, pattern or list of frames, or any one file that plays but a scene
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// unity-builtin, unity-urp, godot or web
    #[arg(long, value_name = "TARGET")]
    to: Target,
    /// The folder to write into
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// What the files are named after [default: the input]
    #[arg(long)]
    name: Option<String>,
    /// Replace files that have been edited
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flipbook: FlipbookFlags,
}

const EXAMPLES: &str = "Examples:
  kineo export fire.png --to unity-urp -o Assets/Fire/
  kineo export hero.aseprite --to godot -o game/hero/
  kineo export sparks.jpg --grid 8x8 --blend additive --to web -o site/";

impl Arguments {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let Self { inputs, to: target, output, name, force, flipbook } = self;
        let (export, options) = (Export { target, output, name, force }, flipbook.0);
        let input = options.open_all(&inputs)?;

        // It is brief, and so runs to its end, which leaves no drafts.
        let interrupt = Interrupt::default();
        interrupt.defer();
        let exported = export.run(&input, &options);
        interrupt.obey();

        let exported = exported?;
        note_choices(&input);
        summary(&export, &exported).into_iter().for_each(print::note);
        Ok(())
    }
}

fn summary(export: &Export, exported: &Exported) -> Vec<String> {
    let Exported { files, entry, kept, slots, clips, left_out } = exported;
    let (files, clips) = (counted(files.len() as u64, "file"), counted(*clips as u64, "clip"));
    let ([columns, rows], [width, height]) = (slots.counts, slots.frame);
    let mut sheet =
        format!("  {} texture, {columns}x{rows} cells of {width}x{height}", slots.size());
    if slots.stride != slots.frame {
        sheet += &format!(" padded to {}x{}", slots.stride[0], slots.stride[1]);
    }
    if slots.mip_limit > 0 {
        sheet += &format!(", apart down to mip level {}", slots.mip_limit);
    }
    let (folder, target) = (export.output.display(), export.target);
    let mut lines =
        vec![format!("{folder}: {files} for {target}, {clips}; start with {entry}"), sheet];
    if !left_out.is_empty() {
        lines.push(format!("  left out: {}", left_out.join("; ")));
    }
    if !kept.is_empty() {
        lines.push(format!("  kept your edits to {}; --force replaces them", kept.join(", ")));
    }
    lines
}
