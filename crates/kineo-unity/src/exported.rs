//! A material of the shader that Kineo exports, read by what its properties are known to mean.
//!
//! A plain loop is evaluated all the same. This is for what evaluation can't see or name.

use std::path::Path;

use kineo_core::file::{CutSpec, FlipbookSpec, LookSpec, MotionSpec};
use kineo_core::{
    Alpha, Blend, ClipSettings, Color, ColorSpace, Error, Filter, Grid, Interpolation, Pace, Rate,
    Repeat, Result, Time, Wrap,
};

use crate::ReadImage;
use crate::assets::{Import, Saved};
use crate::bindings::Bindings;
use crate::opened::clip_keys;
use crate::playing::Images;
use crate::shaderlab::Property;

/// The property by which the shader is known, whatever it has been renamed to.
const MARK: &str = "_KineoLinear";
pub(crate) const SHEET: &str = "_MainTex";
const CROSSFADE: &str = "_INTERPOLATION_CROSSFADE";
const MOTION: &str = "_INTERPOLATION_MOTION";
/// Unity's `BlendMode.One`.
const ONE: f64 = 1.0;
/// Following this many stays well within the limit on steps.
const MOST_EVALUATED_FRAMES: f64 = 256.0;

/// The colour space that a material of Kineo's shader was exported in, or `None` for another shader.
pub(crate) fn color_space(properties: &[Property], saved: Option<&Saved>) -> Option<ColorSpace> {
    let is_linear = saved.and_then(|saved| saved.floats.get(MARK)).is_some_and(|&it| it != 0.0);
    let space = if is_linear { ColorSpace::Linear } else { ColorSpace::Gamma };
    properties.iter().any(|property| property.name == MARK).then_some(space)
}

/// The material's values, with its colours as they are written.
pub(crate) struct Exported<'a> {
    pub bindings: &'a Bindings,
    pub images: &'a Images,
    pub read_image: ReadImage<'a>,
}

impl Exported<'_> {
    fn vector(&self, name: &str) -> [f64; 4] {
        self.bindings.numbers.get(name).copied().unwrap_or_default()
    }

    fn number(&self, name: &str) -> f64 {
        self.vector(name)[0]
    }

    fn has(&self, keyword: &str) -> bool {
        self.bindings.keywords.iter().any(|known| known == keyword)
    }

    fn image(&self, name: &str) -> Result<&Path> {
        let path = self.images.get(name).and_then(Option::as_deref);
        path.ok_or_else(|| Error::new(format!("it plays with {name}, but has no image there")))
    }

    /// The grid, and frames a second.
    fn sequence(&self) -> (Grid, f64) {
        let (columns, rows, speed) = match self.bindings.numbers.get("_Sequence") {
            Some(&[rows, columns, speed, _]) => (columns, rows, speed * columns),
            None => (self.number("_CutX"), self.number("_CutY"), self.number("_Speed")),
        };
        (Grid::new(columns as u32, rows as u32), speed)
    }

    /// Whether it is a loop of the kind that any flipbook shader plays, at a pace that evaluation follows.
    pub(crate) fn is_plain_loop(&self) -> bool {
        let unused = ["_RepeatMode", "_Reverse", "_Plays", "_StartTime", "_Premultiplied"];
        let (grid, speed) = self.sequence();
        let available = f64::from(grid.cells()) - self.number("_FirstCell");
        let frames = Some(self.number("_Frames")).filter(|&it| it > 0.0).unwrap_or(available);
        unused.iter().all(|name| self.number(name) == 0.0)
            && !self.bindings.keywords.iter().any(|it| is_feature(it))
            && self.vector("_CellPadding") == [0.0; 4]
            && self.vector("_MainTex_ST") == [1.0, 1.0, 0.0, 0.0]
            && self.vector("_Color").iter().all(|channel| (0.01..=1.0).contains(channel))
            && self.number("_SourceBlend") != ONE
            && (0.5..=240.0).contains(&speed)
            && (2.0..=MOST_EVALUATED_FRAMES).contains(&frames.min(available))
    }

    /// What a flipbook alone can't follow.
    pub(crate) fn not_drawn(&self) -> Vec<String> {
        let differences = [
            (self.has("KINEO_PARTICLE_AGE"), "plays by particle age, and here by the clock"),
            (self.number("_StartTime") != 0.0, "begins at its _StartTime, and here at 0"),
        ];
        differences.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect()
    }

    /// The shares of an image's width and height, at its right and bottom, that no margin describes.
    pub(crate) fn spare(&self) -> [f64; 2] {
        let ([left, top, right, bottom], (grid, _)) =
            (self.vector("_CellPadding"), self.sequence());
        [(right - left) / f64::from(grid.columns), (bottom - top) / f64::from(grid.rows)]
    }

    pub(crate) fn spec(&self, sheet: &Path, space: ColorSpace) -> Result<FlipbookSpec> {
        let (grid, speed) = self.sequence();
        let (cut, clip) = clip_keys(&self.clip(grid.to_string().parse()?, speed)?);
        let [margin, spacing] = self.gaps(sheet, grid)?;
        let alpha = (self.number("_Premultiplied") != 0.0).then_some(Alpha::Premultiplied);
        let mut motion = MotionSpec::default();
        if self.has(MOTION) || self.image("_MotionTex").is_ok() {
            motion.sheet = Some(self.image("_MotionTex")?.to_owned());
            motion.strength = Some(self.number("_MotionStrength") as f32);
        }
        let look = self.look(Import::of(sheet).filter, space);
        let sheet = Some(sheet.to_owned());
        let cut = CutSpec { sheet, grid: Some(grid), margin, spacing, alpha, ..cut };
        Ok(FlipbookSpec { cut, clip, look, motion, clips: Vec::new() })
    }

    /// The margin and the spacing.
    fn gaps(&self, sheet: &Path, grid: Grid) -> Result<[Option<[u32; 2]>; 2]> {
        let [left, top, right, bottom] = self.vector("_CellPadding");
        if [left, top, right, bottom] == [0.0; 4] {
            return Ok([None; 2]);
        }
        if !(0.0..=right).contains(&left)
            || !(0.0..=bottom).contains(&top)
            || right.max(bottom) >= 1.0
        {
            let rule =
                "run from 0 to 1, with no more at the left and top than at the right and bottom";
            return Err(Error::new(format!("to be played here, its _CellPadding must {rule}")));
        }
        let size = (self.read_image)(sheet)?.size();
        let texels = |across: f64, down: f64| {
            let along = |share: f64, side: u32, count: u32| {
                (share * f64::from(side) / f64::from(count)).round() as u32
            };
            Some([along(across, size.width, grid.columns), along(down, size.height, grid.rows)])
        };
        Ok([texels(left, top), texels(left + right, top + bottom)])
    }

    fn clip(&self, grid: Grid, speed: f64) -> Result<ClipSettings> {
        let rate = simplest_rate(speed).map_err(|_| {
            Error::new(format!("it plays {speed} frames a second; give it a speed over 0"))
        })?;
        let (mut cells, mut pace) = match self.has("KINEO_LIST") {
            true => self.listed(rate)?,
            false => ((self.number("_FirstCell") as u32..grid.cells()).collect(), Pace::Fps(rate)),
        };
        if let frames @ 1.. = self.number("_Frames") as usize {
            cells.truncate(frames);
        }
        if let Pace::Durations(times) = &mut pace {
            times.truncate(cells.len());
        }
        let repeat = match self.number("_RepeatMode") {
            1.0 => Repeat::Once,
            2.0 => Repeat::PingPong,
            _ => Repeat::Loop,
        };
        let (reverse, count) = (self.number("_Reverse") > 0.0, cells.len().max(1));
        let skipped = self.number("_SkippedFrames").rem_euclid(count as f64) as usize;
        Ok(ClipSettings {
            start: (skipped > 0).then(|| if reverse { count - 1 - skipped } else { skipped }),
            plays: Some(self.number("_Plays")).filter(|&it| it > 0.0 && repeat != Repeat::Once),
            pace,
            repeat,
            reverse,
            ..ClipSettings::of(cells)
        })
    }

    /// The list's texels are 24-bit numbers: when a frame begins, its cell, when the next begins, …
    fn listed(&self, rate: Rate) -> Result<(Vec<u32>, Pace)> {
        let list = (self.read_image)(self.image("_ListTex")?)?;
        let numbers: Vec<u32> = list.row(0).iter().map(|&it| u32::from_be_bytes(it) >> 8).collect();
        let frames = numbers.array_windows().step_by(2);
        let (cells, lengths): (Vec<u32>, Vec<f64>) =
            frames.map(|&[begin, cell, end]| (cell, f64::from(end.saturating_sub(begin)))).unzip();
        if lengths.array_windows().all(|[one, next]| one == next) {
            return Ok((cells, Pace::Fps(rate)));
        }
        let unit = cells.len() as f64 / lengths.iter().sum::<f64>() / rate.per_second();
        let times = lengths.iter().map(|length| Time::from_seconds(length * unit));
        Ok((cells, Pace::Durations(times.collect::<Result<_>>()?)))
    }

    fn look(&self, filter: Filter, space: ColorSpace) -> LookSpec {
        let floats = |name| self.vector(name).map(|number| number as f32);
        let ([across, up, u, v], [x, y, ..]) = (floats("_MainTex_ST"), floats("_QuadPivot"));
        let is_on = |name| self.number(name) != 0.0;
        LookSpec {
            tint: Some(Color(floats("_Color").map(|it| it.clamp(0.0, Color::MAX_TINT)))),
            tiling: Some([across, up]),
            offset: Some([u, v]),
            wrap: Some(if is_on("_WrapSheet") { Wrap::Sheet } else { Wrap::Cell }),
            pivot: Some([x, y]),
            blend: Some(if self.number("_TargetBlend") == ONE {
                Blend::Additive
            } else {
                Blend::Alpha
            }),
            color_space: Some(space),
            filter: Some(match filter {
                Filter::Nearest => Filter::Nearest,
                _ if self.has("KINEO_TRILINEAR") => Filter::Trilinear,
                _ => Filter::Linear,
            }),
            interpolation: Some(match [MOTION, CROSSFADE].map(|it| self.has(it)) {
                [true, _] => Interpolation::Motion,
                [_, true] => Interpolation::Crossfade,
                _ => Interpolation::None,
            }),
            depth_write: Some(is_on("_DepthWrite")),
            two_sided: Some(!is_on("_Sides")),
        }
    }
}

fn is_feature(keyword: &str) -> bool {
    keyword.starts_with("KINEO_") || [CROSSFADE, MOTION].contains(&keyword)
}

/// The rate that was rounded to a float as `speed`, such as 30000/1001.
fn simplest_rate(speed: f64) -> Result<Rate> {
    // Some other fraction as long as 30000/1001 is as near, so that one is tried early.
    let simple = (1..=128u32).chain([1001]).chain(129..=1000).find_map(|bottom| {
        let top = speed * f64::from(bottom);
        ((top - top.round()).abs() < top * 1.3e-7)
            .then(|| Rate::new(top.round() as u64, bottom.into()))
    });
    simple.unwrap_or_else(|| Rate::from_f64(speed))
}
