//! Packs any footage into a sheet and its flipbook file, which both appear or else neither does.
//!
//! `plan` picks the frames and says how they play, and `paint` streams them through the
//! [`tools`](crate::tools) onto the sheet. `earlier` finds what is already there, `edits` carries a
//! person's keys over from it, and `document` writes them back among their comments.

mod document;
mod earlier;
mod edits;
mod paint;
mod plan;
mod stamp;

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::path::PathBuf;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Alpha, Error, Filter, Size, Time};

use crate::Failure;
use crate::read::{self, Footage, Input, Options};
use crate::tools::{self, Enlarge, Fit, Layout, LayoutRequest, Rect, Texels};
use crate::write::{Progress, SheetFormat, Staged};
use earlier::Earlier;
use paint::{Painter, Steps};
use plan::Plan;
use stamp::Stamp;

/// What to pack an input into, and how. By default frames keep their pixels and their size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pack {
    /// The sheet: a `.png`, `.tga` or `.webp`. Its flipbook file goes beside it.
    pub output: PathBuf,
    /// The sheet's grid, size and padding.
    pub layout: LayoutRequest,
    /// Whether all frames are cropped to the one rectangle that holds what shows.
    pub trim: bool,
    /// Keeps one frame in so many, and the length.
    pub every: Option<NonZeroU32>,
    /// Whether channels are plain numbers, never premultiplied, bled or taken as sRGB.
    pub data: bool,
    /// Whether to replace an image that `pack` didn't write, or a flipbook file that can't be kept.
    pub force: bool,
}

/// What was packed.
#[derive(Clone, Debug, PartialEq)]
pub struct Packed {
    /// The flipbook file.
    pub file: PathBuf,
    /// What it states.
    pub spec: FlipbookSpec,
    /// The keys in it that a person had added or changed, such as `tint` or `clips.run`.
    pub kept: Vec<String>,
    /// The sheet's size and grid.
    pub layout: Layout,
    /// The size of the sheet's file.
    pub bytes: u64,
    /// How many frames are on the sheet.
    pub frames: u32,
    /// How many the input played.
    pub source_frames: u32,
    /// The size of the input's frames.
    pub source_size: Size,
    /// The part of each that was kept.
    pub window: Rect,
    /// How long one cycle lasts.
    pub length: Time,
}

impl Pack {
    /// Fails if the settings are wrong whatever the input. [`Pack::run`] checks too.
    pub fn check(&self) -> Result<(), Failure> {
        self.format().map(drop)
    }

    /// Packs `input`, which was opened with `options`.
    ///
    /// `progress` is called from several threads, and cancels by returning `Break`.
    pub fn run(
        &self,
        input: &Input,
        options: &Options,
        progress: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Packed, Failure> {
        let (format, file) = (self.format()?, read::sidecar_path(&self.output));
        let (footage, spec) = input.footage()?;
        let unsuited = |error| Failure::unsuited(&input.path, error);
        let mut plan = Plan::new(self, &input.content, spec, options).map_err(unsuited)?;
        let earlier = Earlier::find(self, &file, input)?;
        let sheet = Staged::file(&self.output)?;

        let frames = plan.sources.len() as u32;
        let steps = Steps::new(u64::from(frames) * (1 + u64::from(self.trim)), &progress);
        let window = self.window(&footage, &plan, &steps)?;
        let enlarge = enlarge(&plan.spec);
        let layout =
            tools::lay_out(frames, window.size, &plan.layout, enlarge).map_err(unsuited)?;
        format.check(&self.output, layout.sheet)?;
        plan.place(&self.output, footage.size(), window, &layout).map_err(unsuited)?;

        let stamp = Stamp::new(&plan.spec, self.every, footage.size(), window);
        let written = earlier.update(&plan.spec, &stamp, options)?;
        let notes = Staged::bytes(&file, written.text)?;
        let texels = self.texels(&written.spec);
        let painter = Painter { window, layout: &layout, pad: self.layout.pad, texels, enlarge };
        let bytes = format.write(&painter.paint(&footage, &plan.sources, &steps)?, &sheet)?;
        steps.finish()?;
        // The flipbook file is last, so that whoever watches it finds the new sheet.
        Staged::commit_all([sheet, notes])?;

        let (source_frames, source_size) = (plan.source_frames, footage.size());
        let (spec, kept, length) = (written.spec, written.kept, written.length);
        Ok(Packed {
            file,
            spec,
            kept,
            layout,
            bytes,
            frames,
            source_frames,
            source_size,
            window,
            length,
        })
    }

    fn format(&self) -> Result<SheetFormat, Failure> {
        let usage = |message: String| Failure::Usage(Error::new(message));
        if let (Fit::Sheet(size), true) = (self.layout.fit, self.layout.power_of_two)
            && !(size.width.is_power_of_two() && size.height.is_power_of_two())
        {
            return Err(usage(format!(
                "--size {size} isn't a power of two; change it, or drop --pot"
            )));
        }
        let name = self.output.file_name().unwrap_or_default().to_str();
        if name.is_none_or(|name| name.contains('\\')) {
            let advice = "a flipbook file can't hold this name; choose another";
            return Err(usage(format!("{}: {advice}", self.output.display())));
        }
        SheetFormat::from_path(&self.output).map_err(|error| usage(error.to_string()))
    }

    fn window(&self, footage: &Footage, plan: &Plan, steps: &Steps) -> Result<Rect, Failure> {
        let trimmed =
            self.trim.then(|| paint::shown_part(footage, plan, self.texels(&plan.spec), steps));
        Ok(trimmed.transpose()?.flatten().unwrap_or(Rect::whole(footage.size())))
    }

    fn texels(&self, spec: &FlipbookSpec) -> Texels {
        match spec.cut.alpha.unwrap_or_default() {
            _ if self.data => Texels::Data,
            Alpha::Straight => Texels::Straight,
            Alpha::Premultiplied => {
                Texels::Premultiplied(spec.look.color_space.unwrap_or_default())
            }
        }
    }
}

fn enlarge(spec: &FlipbookSpec) -> Enlarge {
    if spec.look.filter == Some(Filter::Nearest) { Enlarge::Crisp } else { Enlarge::Smooth }
}
