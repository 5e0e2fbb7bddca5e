//! Records one input to any number of outputs, which all appear or else none does.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use kineo_core::{Error, Rate, Renderer, Size, Time};
use kineo_cpu::CpuRenderer;

use crate::Failure;
use crate::read::{self, Input};
use crate::record::{Recording, Settings};
use crate::write::{self, Format, Frames, Progress, Report, SourceError, Staged};

/// What to write, and how.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Render {
    /// Each name gives its format, as [`Format::from_path`] has it. `-` is standard output.
    pub outputs: Vec<PathBuf>,
    /// The moment of a `.png`. With none of those it is where a duration starts, or one raw frame.
    pub time: Option<Time>,
    /// The rest of how it is recorded. Its own `time` is unused.
    pub settings: Settings,
    /// Whether to replace a sheet that has a flipbook file.
    pub force: bool,
}

/// One output that was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// As it was named.
    pub path: PathBuf,
    /// Its format.
    pub format: Format,
    /// The size of its frames.
    pub size: Size,
    /// What its writer did.
    pub report: Report,
}

/// One output to write.
struct Target<'a> {
    path: &'a Path,
    format: Format,
    settings: Settings,
}

impl Render {
    /// Fails if the outputs and settings are wrong whatever the input. [`Render::run`] checks too.
    pub fn check(&self) -> Result<(), Failure> {
        self.targets().map(drop)
    }

    /// Writes every output. `progress` hears which is being written, and may cancel them all.
    ///
    /// Raw frames end early, with no error and no [`Written`], if their reader goes away.
    pub fn run(
        &self,
        input: &Input,
        renderer: &mut dyn Renderer,
        mut progress: impl FnMut(&Path, Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Written>, Failure> {
        let targets = self.targets()?;
        targets.iter().try_for_each(|target| self.protect(input, target))?;
        let (mut staged, mut written) = (Vec::new(), Vec::new());
        for Target { path, format, settings } in targets {
            let mut frames = Recording::new(input, &settings, format, renderer)?;
            let progress = |step| progress(path, step);
            let outcome = match format {
                Format::Raw => write::raw(&mut frames, io::stdout().lock(), progress),
                _ => write::stage(&mut frames, path, format, progress).map(|(file, report)| {
                    staged.push(file);
                    report
                }),
            };
            let report = match outcome {
                Err(write::Error::Closed) => continue,
                Err(write::Error::Source(cause)) => {
                    let unnamed = |cause: SourceError| {
                        Failure::in_file(&input.path, Error::new(cause.to_string()))
                    };
                    return Err(cause.downcast().map_or_else(unnamed, |failure| *failure));
                }
                outcome => outcome?,
            };
            let size = format.stored_size(frames.size());
            written.push(Written { path: path.to_owned(), format, size, report });
        }
        Staged::commit_all(staged)?;
        Ok(written)
    }

    fn targets(&self) -> Result<Vec<Target<'_>>, Failure> {
        let usage = |key, message: String| Failure::Usage(Error::at(key, message));
        let formats = self.outputs.iter().map(|path| Format::from_path(path));
        let formats = formats.collect::<Result<Vec<_>, _>>();
        let formats = formats.map_err(|error| Failure::Usage(Error::new(error.to_string())))?;
        if self.settings.duration.is_some_and(|duration| duration <= Time::ZERO) {
            return Err(usage("duration", "it must be more than 0 seconds".into()));
        }
        let has_still = formats.contains(&Format::Png);
        let targets = self.outputs.iter().zip(formats).map(|(path, format)| {
            let settings = match (format, self.time) {
                (Format::Png, None) => {
                    let (name, animated) = (path.display(), path.with_extension("apng"));
                    let advice =
                        format!("give --time, or write {} to animate it", animated.display());
                    return Err(Failure::Usage(Error::new(format!("{name} is a still; {advice}"))));
                }
                (Format::Png, Some(time)) => Settings { time, ..self.settings },
                (_, Some(time)) if !has_still => {
                    self.starting_at(time, format).ok_or_else(|| {
                        let advice = "write a .png, or add --duration to record from then on";
                        usage("time", format!("it picks the moment of a still; {advice}"))
                    })?
                }
                _ => Settings { time: Time::ZERO, ..self.settings },
            };
            Ok(Target { path, format, settings })
        });
        targets.collect()
    }

    fn starting_at(&self, time: Time, format: Format) -> Option<Settings> {
        let settings = Settings { time, ..self.settings };
        if settings.duration.is_some() {
            return Some(settings);
        }
        let rate = Rate::whole(1);
        let one_frame = Settings { rate: Some(rate), duration: Some(rate.time_of(1)), ..settings };
        (format == Format::Raw).then_some(one_frame)
    }

    /// Refuses to write over an input, or unforced over someone's sheet.
    fn protect(&self, input: &Input, target: &Target) -> Result<(), Failure> {
        let refuse = |reason: String| Err(Failure::in_file(target.path, Error::new(reason)));
        let Ok(output) = target.path.canonicalize() else { return Ok(()) };
        let is_replaced = |file: PathBuf| match target.format {
            Format::Raw => false,
            Format::Numbered => {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                file.parent() == Some(&output) && name.starts_with("frame_")
            }
            _ => file == output,
        };
        if input.files.iter().filter_map(|file| file.canonicalize().ok()).any(is_replaced) {
            return refuse("this would replace an input; choose another name".into());
        }
        match read::flipbook_file_of(target.path) {
            Some(file) if !self.force && matches!(target.format, Format::Png | Format::WebP) => {
                let advice = "choose another name, or replace it with --force";
                refuse(format!("this is the sheet of {}; {advice}", file.display()))
            }
            _ => Ok(()),
        }
    }
}

impl Input {
    /// Records one cycle on the processor, in the format that `path` names.
    /// A [`Render`] has more choices.
    pub fn save(&self, path: impl Into<PathBuf>) -> Result<Report, Failure> {
        let render = Render { outputs: vec![path.into()], ..Render::default() };
        let written =
            render.run(self, &mut CpuRenderer::new(), |_, _| ControlFlow::Continue(()))?;
        written.first().map(|output| output.report).ok_or(write::Error::Closed.into())
    }
}
