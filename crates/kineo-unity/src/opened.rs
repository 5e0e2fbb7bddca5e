//! A material that plays: its flipbook's keys, and what there is to say about it.

use std::path::PathBuf;
use std::sync::Arc;

use kineo_core::file::{Cells, ClipSpec, CutSpec, FlipbookSpec, LookSpec};
use kineo_core::{Clip, ClipSettings, Color, ColorSpace, Error, Interpolation, Pace, Result, Size};

use crate::assets::{Import, Project, WrapMode};
use crate::blend::Blending;
use crate::exported::{self, Exported};
use crate::playing::{Playing, program_of};
use crate::recover::Recovered;
use crate::shaderlab::Property;
use crate::{Drift, Setting, SheetAlpha, Speed, explain};

/// What it takes to evaluate the pass again.
#[derive(Clone, Debug)]
pub(crate) struct Sources {
    pub project: Arc<Project>,
    pub properties: Vec<Property>,
    pub keywords: Vec<String>,
    pub playing: Playing,
}

/// The flipbook that a Unity material plays.
#[derive(Clone, Debug)]
pub struct Opened {
    /// Its keys, with the sheet's path ready to open.
    pub spec: FlipbookSpec,
    /// The alpha that the sheet is to be given.
    pub alpha: SheetAlpha,
    /// Whether Unity spreads colour under the sheet's clear texels, which removes halos.
    pub spreads_color: bool,
    /// The shader's file.
    pub shader: PathBuf,
    /// The name that the shader gives itself.
    pub shader_name: String,
    /// The property that holds the sheet.
    pub texture: String,
    /// The material, its parents and its shader.
    pub files: Vec<PathBuf>,
    /// What one wouldn't expect, such as "starts on the bottom row".
    pub surprises: Vec<String>,
    /// What the shader does and Kineo doesn't, such as "discards some pixels".
    pub not_drawn: Vec<String>,
    /// The shader's properties, with the material's values.
    pub settings: Vec<Setting>,
    /// The shares of the width and height that are to be cut from the right and the bottom of its
    /// images, since the padding there is more than a margin describes.
    pub spare: [f64; 2],
    /// `None` if the shader wasn't evaluated.
    sources: Option<Sources>,
}

impl Opened {
    /// `space` is `None` if the project doesn't state one.
    pub(crate) fn new(
        sources: Sources,
        (shader_name, shader): (String, PathBuf),
        sheet: PathBuf,
        files: Vec<PathBuf>,
        space: Option<ColorSpace>,
    ) -> Result<Self> {
        let Playing { pass, uniforms, recovered, surface, other_passes } = &sources.playing;
        let mut import = Import::of(&sheet);
        // `sampler_MainTex` has the texture's settings, whatever words are in its name.
        if !recovered.sampler.ends_with(&recovered.texture) {
            import = import.sampled_by(&recovered.sampler);
        }
        require_repeat(recovered, &import)?;
        let blending = Blending::of(&pass.state, surface.as_deref(), &uniforms.numbers, recovered);
        let (cut, clip) = clip_keys(&recovered.clip);
        let alpha = Some(blending.alpha).filter(|&alpha| alpha != Default::default());
        let cut = CutSpec { sheet: Some(sheet), grid: Some(recovered.grid), alpha, ..cut };
        let look = look_keys(recovered, &blending, &import, space.unwrap_or_default());

        let mut surprises = explain::surprises(recovered, &Clip::new(recovered.clip.clone())?);
        if space.is_none() {
            surprises.push("no project settings give a colour space, so it is gamma".to_owned());
        }
        let is_raw = space == Some(ColorSpace::Linear) && !import.is_srgb;
        let differences = [
            (*other_passes > 0, "draws other passes too"),
            (is_raw, "reads its texture as linear data, which is brighter than here"),
        ];
        let differences = differences.iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let not_drawn = differences.chain(recovered.not_drawn.clone()).chain(blending.not_drawn);
        Ok(Self {
            spec: FlipbookSpec { cut, clip, look, ..FlipbookSpec::default() },
            alpha: if blending.ignores_sheet_alpha { SheetAlpha::Opaque } else { import.alpha },
            spreads_color: import.spreads_color,
            shader,
            shader_name,
            texture: recovered.texture.clone(),
            files,
            surprises,
            not_drawn: not_drawn.collect(),
            settings: Vec::new(),
            spare: [0.0; 2],
            sources: Some(sources),
        })
    }

    /// A material of Kineo's own shader, as its properties state it.
    pub(crate) fn stated(
        exported: &Exported,
        spec: FlipbookSpec,
        (shader_name, shader): (String, PathBuf),
        files: Vec<PathBuf>,
    ) -> Self {
        let import = Import::of(spec.cut.sheet.as_deref().unwrap_or(&shader));
        Self {
            spec,
            alpha: import.alpha,
            spreads_color: import.spreads_color,
            shader,
            shader_name,
            texture: exported::SHEET.to_owned(),
            files,
            surprises: Vec::new(),
            not_drawn: exported.not_drawn(),
            settings: Vec::new(),
            spare: exported.spare(),
            sources: None,
        }
    }

    pub(crate) fn with_settings(self, settings: Vec<Setting>) -> Self {
        Self { settings, ..self }
    }

    /// This, with the keys of `stated` that leave no trace in where a plain loop samples.
    pub(crate) fn with_unseen_keys(mut self, stated: &FlipbookSpec) -> Self {
        let (look, LookSpec { pivot, filter, wrap, interpolation, .. }) =
            (&mut self.spec.look, stated.look.clone());
        *look = LookSpec { pivot, filter, wrap: look.wrap.or(wrap), interpolation, ..*look };
        // Evaluation times frames to a few digits, and 30000/1001 needs more.
        if let (Some(found), Some(exact)) = (&mut self.spec.clip.fps, stated.clip.fps)
            && (found.per_second() / exact.per_second() - 1.0).abs() < 1e-4
        {
            *found = exact;
        }
        self.spec.motion.clone_from(&stated.motion);
        self
    }

    /// The property that sets the pace, if one does. This evaluates the shader for each property.
    pub fn speed(&self) -> Option<Speed> {
        let Sources { project, properties, keywords, playing } = self.sources.as_ref()?;
        let program = program_of(&playing.pass, keywords, project).ok()?;
        Speed::find(&program, &playing.uniforms, properties, &playing.recovered)
    }

    /// When its UVs become too coarse for a sheet of this size, if they grow without bound.
    pub fn drift(&self, sheet: Size) -> Option<Drift> {
        let recovered = &self.sources.as_ref()?.playing.recovered;
        Drift::of(recovered.growth, recovered.grows_in_half, sheet)
    }
}

fn require_repeat(recovered: &Recovered, import: &Import) -> Result<()> {
    let mut modes = import.wrap.iter().zip(recovered.leaves_unit_square);
    let fault = match modes.find(|&(&mode, leaves)| leaves && mode != WrapMode::Repeat) {
        None => return Ok(()),
        Some((WrapMode::Clamp, _)) => "clamped",
        Some(_) => "mirrored",
    };
    let (name, grid) = (&recovered.texture, recovered.grid);
    Err(Error::new(format!(
        "its texture {name} is {fault}, but its UVs leave 0..1 on their way through a {grid} grid, \
         which is broken in Unity too; set the texture's Wrap Mode to Repeat"
    )))
}

pub(crate) fn clip_keys(settings: &ClipSettings) -> (CutSpec, ClipSpec) {
    let count = settings.cells.len() as u32;
    let is_counted = settings.cells.iter().copied().eq(0..count);
    let mut keys = ClipSpec {
        cells: (!is_counted).then(|| Cells(settings.cells.clone())),
        start: settings.start.map(|frame| frame as u32),
        repeat: Some(settings.repeat),
        reverse: settings.reverse.then_some(true),
        plays: settings.plays,
        ..ClipSpec::default()
    };
    match &settings.pace {
        Pace::Fps(rate) => keys.fps = Some(*rate),
        Pace::Durations(times) => {
            keys.durations =
                Some(times.iter().map(|it| (it.seconds() * 1e6).round() / 1e3).collect());
        }
    }
    (CutSpec { frames: is_counted.then_some(count), ..CutSpec::default() }, keys)
}

fn look_keys(
    recovered: &Recovered,
    blending: &Blending,
    import: &Import,
    space: ColorSpace,
) -> LookSpec {
    let mut tint = blending.tint;
    tint[..3].iter_mut().for_each(|channel| *channel = space.encode(*channel));
    // Decoding and encoding leave noise, and a white tint must stay one to copy texels.
    let tint = Color(tint.map(|it| ((it * 1e5).round() / 1e5).clamp(0.0, Color::MAX_TINT)));
    let is_shifted = (recovered.tiling, recovered.offset) != ([1.0; 2], [0.0; 2]);
    LookSpec {
        tint: (tint != Color::WHITE).then_some(tint),
        tiling: is_shifted.then_some(recovered.tiling),
        offset: is_shifted.then_some(recovered.offset),
        wrap: is_shifted.then_some(recovered.wrap),
        pivot: None,
        blend: Some(blending.blend),
        color_space: Some(space),
        filter: Some(import.filter),
        interpolation: recovered.crossfades.then_some(Interpolation::Crossfade),
        depth_write: Some(blending.depth_write),
        two_sided: Some(blending.two_sided),
    }
}
