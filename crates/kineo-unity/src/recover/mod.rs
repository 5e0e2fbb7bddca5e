//! Recovers a flipbook from what a pass samples over time, and confirms it against the pass.

mod coloring;
mod confirm;
mod layout;
mod order;
#[cfg(test)]
mod tests;
mod timeline;
mod watcher;

use kineo_core::{Clip, ClipSettings, Error, Grid, Result, Wrap};

use crate::eval::{Pass, Uniforms};
use crate::hlsl::syntax::Program;
use coloring::Coloring;
use layout::Layout;
use timeline::Timeline;
use watcher::{POINT, Watcher};

/// The flipbook that a pass plays.
#[derive(Clone, Debug)]
pub(crate) struct Recovered {
    /// The property that holds the sheet.
    pub texture: String,
    /// The sampler that reads it, whose name may state a wrap and a filter.
    pub sampler: String,
    pub grid: Grid,
    pub clip: ClipSettings,
    pub tiling: [f32; 2],
    pub offset: [f32; 2],
    pub wrap: Wrap,
    /// In the shader's colour space. Its alpha is 1 where the shader gives none.
    pub tint: [f32; 4],
    /// Whether the shader multiplies its colour by its alpha.
    pub premultiplies: bool,
    /// Whether its alpha follows the sheet's.
    pub uses_alpha: bool,
    pub crossfades: bool,
    /// Along u and v.
    pub leaves_unit_square: [bool; 2],
    /// How many times the sheet's width and height the UVs move in a second, if they never return.
    pub growth: [f64; 2],
    /// Whether a number that grows on the UVs' path is held in a `half`.
    pub grows_in_half: bool,
    /// The share of a frame by which the shader steps early, as when it rounds: from 0 to 1.
    pub phase: f64,
    /// What it does that a flipbook doesn't, each as a phrase such as "discards pixels".
    pub not_drawn: Vec<String>,
}

pub(crate) fn recover(program: &Program, uniforms: &Uniforms) -> Result<Recovered> {
    let pass = Pass::new(program)?;
    let watchers = uniforms.textures.iter().map(|it| Watcher::new(&pass, uniforms, &it.name));
    let mut ranked = Vec::new();
    for watcher in watchers {
        ranked.extend(watcher.influence()?.map(|influence| (influence, watcher)));
    }
    // A colour sheet comes before its normal map, which moves alike.
    ranked.sort_by_key(|&(influence, _)| influence);
    let (mut refusal, mut stillness) = (None, None);
    for (_, watcher) in &ranked {
        match from_texture(watcher) {
            Ok(Some(recovered)) => return Ok(recovered),
            Ok(None) => stillness = stillness.or(Some(why_still(watcher)?)),
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    let unsampled = || Error::new("it samples no texture that the material has");
    Err(refusal.or(stillness).unwrap_or_else(unsampled))
}

/// Where `texture` is sampled at a few times, each twice the one before.
pub(crate) fn glimpses(
    program: &Program,
    uniforms: &Uniforms,
    texture: &str,
) -> Result<Vec<[f64; 2]>> {
    let pass = Pass::new(program)?;
    let watcher = Watcher::new(&pass, uniforms, texture);
    (0..16).map(|step| watcher.uv(0.0137 * 2f64.powi(step), POINT)).collect()
}

fn why_still(watcher: &Watcher) -> Result<Error> {
    let is_one_cell = watcher.slopes(0.0)?.iter().any(|slope| slope.abs() < 0.75);
    Ok(Error::new(match is_one_cell {
        true => {
            "it shows one part of its texture at all times, so a script, an animation or a particle system must drive the frame"
        }
        false => "the UVs of its main sample don't change with time, so it is no flipbook",
    }))
}

/// `None` if the texture stands still.
fn from_texture(watcher: &Watcher) -> Result<Option<Recovered>> {
    let mut timeline = Timeline::new(watcher)?;
    // A short pattern may be a part of a longer one, as when a row repeats before the next.
    while timeline.extend(watcher)? {
        let Some(cycle) = timeline.cycle() else { continue };
        if cycle.holds.len() == 1 {
            return Ok(None);
        }
        for layout in Layout::candidates(watcher, &cycle)? {
            let (settings, early) = order::clip_of(&cycle, |place| layout.cell_at(place))?;
            let clip = Clip::new(settings)?;
            if let Some(leaves_unit_square) = confirm::agrees(watcher, &layout, &clip, early)? {
                return described(watcher, &layout, &clip, early, leaves_unit_square).map(Some);
            }
        }
    }
    Err(Error::new(
        "its UVs change with time, but not as a flipbook's do: they don't step through equal cells in one order",
    ))
}

fn described(
    watcher: &Watcher,
    layout: &Layout,
    clip: &Clip,
    early: f64,
    leaves_unit_square: [bool; 2],
) -> Result<Recovered> {
    /// Long enough for whatever grows to show it.
    const LATER_SECONDS: f64 = 3600.0;
    let (frame, cycle) = (clip.mean_fps().recip(), clip.cycle().seconds());
    let start = (frame - early) / 2.0;
    let span = (LATER_SECONDS / cycle).ceil() * cycle;
    let (first, later) = (watcher.read(start, [0.5; 2])?, watcher.read(start + span, [0.5; 2])?);
    let moved = [0, 1].map(|axis| (later.uv[axis].value - first.uv[axis].value).abs());
    let crossfades = watcher.is_evenly_mixed(frame - early)?;
    let Coloring { tint, premultiplies, uses_alpha, not_drawn } =
        Coloring::of(watcher, start, frame, crossfades)?;
    Ok(Recovered {
        texture: first.texture.to_owned(),
        sampler: first.sampler.to_owned(),
        grid: layout.grid(),
        clip: clip.settings().clone(),
        tiling: layout.axes.map(|axis| axis.tiling as f32),
        offset: layout.axes.map(|axis| axis.offset as f32),
        wrap: layout.wrap,
        tint,
        premultiplies,
        uses_alpha,
        crossfades,
        leaves_unit_square,
        growth: moved.map(|moved| if moved > 4.0 { moved / span } else { 0.0 }),
        grows_in_half: later.uv.iter().any(|along| along.strains_half),
        // A cross-fade's frames trade places halfway through it.
        phase: (early / frame - if crossfades { 0.5 } else { 0.0 }).max(0.0),
        not_drawn,
    })
}
