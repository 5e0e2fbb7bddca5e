//! Packs any footage into a sheet, its flipbook file and maybe a motion sheet. All appear, or none.
//!
//! `script` has the clips, which `looping` may cut, and `plan` picks their frames and says how they
//! play. `frames` makes those, `paint` streams them through the [`tools`](crate::tools) onto the
//! sheet, and `vectors` bakes the motion of `runs` of them. `earlier` finds what is already there,
//! and `edits` carries a person's keys over from it.

mod earlier;
mod edits;
mod frames;
mod jumps;
mod looping;
mod paint;
mod plan;
mod runs;
mod script;
mod stamp;
mod steps;
mod vectors;

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::path::PathBuf;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Alpha, Error, Filter, Interpolation, Repeat, Size, Time};

use crate::Failure;
use crate::read::{self, Footage, Input, Options};
use crate::tools::{self, Enlarge, Fit, Layout, LayoutRequest, Rect, Texels};
use crate::write::{Progress, SheetFormat, Staged};
use earlier::Earlier;
use frames::{Frames, Shape};
pub use looping::Seam;
use plan::Plan;
use script::Script;
use stamp::Stamp;
use steps::{Listener, Steps};
use vectors::Origin;
pub use vectors::PackedMotion;

/// What to pack an input into, and how. By default frames keep their pixels and their size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pack {
    /// The sheet: a `.png`, `.tga` or `.webp`. Its flipbook file goes beside it.
    pub output: PathBuf,
    /// The sheet's grid, size and padding.
    pub layout: LayoutRequest,
    /// Whether all frames are cropped to the one rectangle that holds what shows.
    pub trim: bool,
    /// Whether the main clip, and each named one that loops, is cut and blended into a seamless loop.
    pub close_loop: bool,
    /// Gives the main clip so many frames, and keeps the length. It follows `close_loop`.
    pub retime: Option<NonZeroU32>,
    /// Keeps one frame in so many, and the length. It follows `retime`.
    pub every: Option<NonZeroU32>,
    /// Whether to bake motion vectors. An input that has its own always gets a motion sheet.
    pub motion: bool,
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
    /// How many there were after `close_loop` and `retime`, before `every`.
    pub dense_frames: u32,
    /// What `close_loop` did to each clip.
    pub seams: Vec<Seam>,
    /// The motion sheet, if there is one.
    pub motion: Option<PackedMotion>,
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
        let (footage, mut spec) = input.footage()?;
        if options.part.is_some() {
            spec.clips.clear();
        }
        if self.motion && !options.keys.has("interpolation") {
            spec.look.interpolation.take_if(|&mut how| how != Interpolation::Motion);
        }
        let unsuited = |error| Failure::unsuited(&input.path, error);
        let script = self.script(input, &footage, &spec, &progress)?;
        let mut plan = Plan::new(self, &input.content, spec, script).map_err(unsuited)?;
        let motion_path = plan.vectors.as_ref().map(|_| vectors::motion_path(&self.output));
        let earlier = Earlier::find(self, &file, motion_path.as_deref(), input)?;
        let sheet = Staged::file(&self.output)?;
        let motion_sheet = motion_path.as_deref().map(Staged::file).transpose()?;

        let (count, source_size) = (plan.shots.len() as u32, footage.size());
        let steps = Steps::new(self.count_steps(&plan), &progress);
        let window = self.window(&footage, &plan, &steps)?;
        let enlarge = enlarge(&plan.spec);
        let layout = tools::lay_out(count, window.size, &plan.layout, enlarge).map_err(unsuited)?;
        format.check(&self.output, layout.sheet)?;
        plan.place(&self.output, source_size, window, &layout).map_err(unsuited)?;

        let update = |spec: &FlipbookSpec| {
            earlier.update(spec, &Stamp::new(spec, plan.stride, source_size, window), options)
        };
        let mut written = update(&plan.spec)?;
        let shape =
            Shape { window, size: layout.frame, texels: self.texels(&written.spec), enlarge };
        let frames = Frames::new(&footage, &plan.script, shape, &steps)?;
        let seams = plan.script.loops.iter().map(|looped| {
            let name = looped.clip.checked_sub(1).map(|named| plan.spec.clips[named].0.clone());
            looped.measure(name, &frames)
        });
        let seams = seams.collect::<Result<_, _>>()?;
        let bytes =
            format.write(&paint::paint(&frames, &plan.shots, &layout, self.layout.pad)?, &sheet)?;
        let mut motion = None;
        if let Some((origin, staged)) = plan.vectors.as_ref().zip(motion_sheet.as_ref()) {
            let painted = origin.paint(&frames, &plan.shots, &layout)?;
            plan.spec.motion.strength = Some(painted.strength);
            written = update(&plan.spec)?;
            motion = Some(PackedMotion {
                path: staged.path().to_owned(),
                bytes: format.write(&painted.sheet, staged)?,
                strength: painted.strength,
                is_baked: matches!(origin, Origin::Baked(_)),
                errors: painted.errors,
            });
        }
        let notes = Staged::bytes(&file, written.text)?;
        steps.finish()?;
        // The flipbook file is last, so that whoever watches it finds the new sheets.
        Staged::commit_all([sheet].into_iter().chain(motion_sheet).chain([notes]))?;

        Ok(Packed {
            file,
            spec: written.spec,
            kept: written.kept,
            layout,
            bytes,
            frames: count,
            source_frames: plan.source_frames,
            dense_frames: plan.dense_frames,
            seams,
            motion,
            source_size,
            window,
            length: written.length,
        })
    }

    /// The clips that `spec` names, made loops if that was asked for.
    fn script(
        &self,
        input: &Input,
        footage: &Footage,
        spec: &FlipbookSpec,
        listener: Listener,
    ) -> Result<Script, Failure> {
        let clips = || plan::clips_of(&input.content).take(1 + spec.clips.len());
        let mut script = Script::new(clips().cloned().collect(), footage.count());
        for (index, clip) in clips().enumerate() {
            if self.close_loop && (index == 0 || clip.settings().repeat == Repeat::Loop) {
                let cut = looping::find_cut(footage, clip, self.texels(spec), listener)?;
                script.close_loop(index, cut).map_err(|it| Failure::unsuited(&input.path, it))?;
            } else if self.retime.is_some() {
                script.jumps.extend(jumps::find(footage, clip, self.texels(spec), listener)?);
            }
        }
        Ok(script)
    }

    /// How many frames are read or made in all.
    fn count_steps(&self, Plan { script, shots, vectors, .. }: &Plan) -> usize {
        let trimmed = if self.trim { script.sources_of(shots).len() } else { 0 };
        let measured: usize = script.loops.iter().map(|it| it.measured_frames().len()).sum();
        let moved = vectors.as_ref().map_or(0, |origin| origin.steps(shots.len()));
        trimmed + script.blends.len() + measured + shots.len() + moved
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
        if let Some(count) = self.retime.filter(|count| count.get() > Footage::MAX_FRAMES) {
            let most = Footage::MAX_FRAMES;
            return Err(usage(format!("--retime {count} is past the limit of {most} frames")));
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
