//! `kineo render`: an input to animations, videos, stills or raw frames.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::DecimalBytes;
use kineo::read::{Content, OpenedFlipbook};
use kineo::record::{Resize, Settings};
use kineo::write::{Format, MATTE, Report};
use kineo::{
    Color, CpuRenderer, Error, Failure, Input, Rate, Render, Renderer, Size, Time, Written,
};

use crate::flipbook_flags::FlipbookFlags;
use crate::info::left_out;
use crate::print::{self, counted, rounded};
use crate::progress::Watch;

/// Turn any input into an animation, a video or frames
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true, args_override_self = true)]
pub(crate) struct Arguments {
    /// A sheet, a flipbook or scene file, a folder, pattern or list of frames, an animation, a
    /// video, an Aseprite file, an atlas's JSON, or a Unity material or shader
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// A .gif, .apng, .webp, .mp4, .webm or .png, a folder/ for numbered PNGs, or - for raw RGBA;
    /// may repeat
    #[arg(short, long = "output", value_name = "OUTPUT", required = true)]
    outputs: Vec<PathBuf>,
    /// The moment of a .png still
    #[arg(long, value_name = "SECONDS")]
    time: Option<Time>,
    /// How long to record [default: one cycle]
    #[arg(long, value_name = "SECONDS")]
    duration: Option<Time>,
    /// The output's frames a second [default: a flipbook's own frames; for a scene 50 in a GIF, else
    /// 60]
    #[arg(long)]
    rate: Option<Rate>,
    /// The exact size, with the picture fitted and centred
    #[arg(long, value_name = "WxH", conflicts_with = "scale")]
    size: Option<Size>,
    /// Enlarge or shrink by this factor
    #[arg(long, value_name = "FACTOR", value_parser = factor)]
    scale: Option<f64>,
    /// The colour behind the picture, such as '#202020'
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// What draws the frames
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    backend: Backend,
    /// Replace a sheet that has a flipbook file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    flipbook: FlipbookFlags,
}

const EXAMPLES: &str = "Examples:
  kineo render fire.png --grid 8x8 --fps 24 -o fire.gif -o fire.webm
  kineo render fire.png -o frames/
  kineo render frames/ --fps 24 -o fire.webp
  kineo render hero.aseprite --clip run -o run.gif
  kineo render Assets/Materials/Fire.mat --set _Speed=12 -o fire.gif
  kineo render hero.png --row 2 --scale 4 --background '#202020' -o run.gif
  kineo render scene.toml --time 0.42 -o still.png --backend gpu
  kineo render scene.toml --duration 2 --rate 60 -o - > frames.rgba";

#[derive(Clone, Copy, Default, ValueEnum)]
enum Backend {
    #[default]
    Cpu,
    Gpu,
}

impl Backend {
    fn renderer(self) -> Result<Box<dyn Renderer>, Error> {
        match self {
            Self::Cpu => Ok(Box::new(CpuRenderer::new())),
            #[cfg(feature = "gpu")]
            Self::Gpu => Ok(Box::new(kineo_wgpu::HeadlessRenderer::new()?)),
            #[cfg(not(feature = "gpu"))]
            Self::Gpu => Err(Error::new("this build lacks the `gpu` feature; use --backend cpu")),
        }
    }
}

fn factor(text: &str) -> Result<f64, String> {
    let factor = text.trim_end_matches(['x', 'X']).parse().ok().filter(|&factor| factor > 0.0);
    factor
        .ok_or_else(|| format!("{text:?} is not a factor; give a number over 0, such as 4 or 0.5"))
}

impl Arguments {
    pub(crate) fn run(self) -> Result<(), Failure> {
        let render = self.render()?;
        let input = self.flipbook.0.open_all(&self.inputs)?;
        let unsuited = |error: Error| Failure::Unsuited {
            path: input.path.clone(),
            cause: error.within("backend"),
        };
        let mut renderer = self.backend.renderer().map_err(unsuited)?;

        let watch = Watch::new();
        // Raw frames leave nothing to clear away, and may be stuck behind a reader that has paused.
        if !render.outputs.iter().all(|output| is_raw(output)) {
            watch.defer_interrupts();
        }
        let written = render.run(&input, &mut *renderer, |output, step| watch.step(output, step));
        watch.end();

        let written = written?;
        if !written.is_empty() {
            note_choices(&input);
        }
        written.iter().map(summary).for_each(print::note);
        Ok(())
    }

    fn render(&self) -> Result<Render, Failure> {
        if self.outputs.iter().any(|output| is_raw(output)) && io::stdout().is_terminal() {
            let advice = "raw frames would garble the terminal; pipe or redirect them";
            return Err(Failure::Usage(Error::at("output", advice)));
        }
        let &Self { duration, rate, background, time, force, .. } = self;
        let resize = self.size.map(Resize::To).or(self.scale.map(Resize::By));
        let settings = Settings { duration, rate, resize, background, ..Settings::default() };
        let render = Render { outputs: self.outputs.clone(), time, settings, force };
        render.check().map(|()| render)
    }
}

fn is_raw(output: &Path) -> bool {
    matches!(Format::from_path(output), Ok(Format::Raw))
}

/// Tells what was decided about an input that its owner didn't say.
pub(crate) fn note_choices(input: &Input) {
    match &input.content {
        Content::Flipbook(opened) => note_guesses(&input.path, opened),
        Content::Sequence(opened) if !opened.left_out.is_empty() => {
            let (path, names) = (input.path.display(), left_out(opened));
            print::note(format_args!("{path}: left out {names}"));
        }
        _ => {}
    }
}

fn note_guesses(path: &Path, opened: &OpenedFlipbook) {
    let (path, grid) = (path.display(), opened.flipbook.sheet().grid());
    if !opened.grid.likely.is_empty() {
        print::note(format_args!("{path}: grid {grid}, {}", opened.grid));
    }
    if let Some(material) = opened.unity.as_ref().filter(|it| !it.not_drawn.is_empty()) {
        print::note(format_args!(
            "{path}: not drawn: the shader {}",
            material.not_drawn.join("; ")
        ));
    }
    if opened.empty_cells > 0 {
        let cells = counted(opened.empty_cells, "empty cell");
        print::note(format_args!("{path}: dropped {cells} at the end; --frames keeps them"));
    }
}

fn summary(written: &Written) -> String {
    let Report { frames, dropped, length, bytes, matted } = written.report;
    let mut parts = vec![format!("{}: {}", written.path.display(), written.size)];
    if written.format != Format::Png {
        parts.extend([counted(frames, "frame"), format!("{} s", rounded(length.seconds()))]);
    }
    parts.push(DecimalBytes(bytes).to_string());
    if dropped > 0 {
        let dropped = counted(dropped, "frame");
        parts.push(format!("without {dropped} too brief for {}", written.format));
    }
    if matted {
        let matte = Color::from_bytes([MATTE[0], MATTE[1], MATTE[2], 255]);
        parts.push(format!("soft alpha laid over {matte} (--background changes it)"));
    }
    parts.join(", ")
}
