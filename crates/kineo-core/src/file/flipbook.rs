//! The keys of a flipbook: read, built into a [`Flipbook`], and written back.

use std::cell::LazyCell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use toml::de::DeValue;
use toml_writer::ToTomlKey;

use super::table::{self, Keys, Table, keys, required};
use super::{ClipSpec, Spec, VERSION};
use crate::error::ensure;
use crate::{
    Alpha, Blend, Color, ColorSpace, Error, Filter, Flipbook, Grid, Image, Interpolation, Material,
    Motion, Result, Sheet, Wrap,
};

keys! {
    /// The keys that name a sheet and cut it.
    pub CutSpec {
        /// The image, relative to the file.
        sheet: PathBuf,
        /// Columns and rows. Its own margin and spacing are unused: they have keys.
        grid: Grid,
        /// Texels at each side of the sheet.
        margin: [u32; 2],
        /// Texels between cells.
        spacing: [u32; 2],
        /// How many cells play; by default all but the trailing empty ones.
        frames: u32,
        /// How the image stores colour.
        alpha: Alpha,
    }
}

keys! {
    /// The keys of a [`Material`].
    pub LookSpec {
        /// Multiplies colour and alpha.
        tint: Color,
        /// How many cells the quad spans.
        tiling: [f32; 2],
        /// The coordinate at the quad's bottom left.
        offset: [f32; 2],
        /// What lies past the cell.
        wrap: Wrap,
        /// The point of the quad that is at a sprite's position.
        pivot: [f32; 2],
        /// How it meets what is behind it.
        blend: Blend,
        /// The colour space when it is played alone.
        color_space: ColorSpace,
        /// How texels are read.
        filter: Filter,
        /// What shows between frames; by default motion if there are vectors.
        interpolation: Interpolation,
        /// Whether the whole quad writes depth.
        depth_write: bool,
        /// Whether the back shows.
        two_sided: bool,
    }
}

keys! {
    /// The keys of the `motion` table. A flipbook with vectors has both.
    pub MotionSpec {
        /// The image of vectors, relative to the file.
        sheet: PathBuf,
        /// How many cells a channel of 0 or 255 stands for.
        strength: f32,
    }
}

impl MotionSpec {
    /// The image of vectors that the caller is to decode, if there is to be one.
    pub fn sheet_path(&self) -> Result<Option<&Path>> {
        if *self == Self::default() {
            return Ok(None);
        }
        let path = required(self.sheet.as_deref(), "sheet", "\"fire_motion.png\"");
        path.map(Some).map_err(|error| error.within("motion"))
    }

    /// The motion of `colors`, given the image that `sheet` names.
    pub fn build(&self, vectors: Image, colors: &Sheet) -> Result<Motion> {
        required(self.strength, "strength", "0.08")
            .and_then(|strength| Motion::new(vectors, colors, strength))
            .map_err(|error| error.within("motion"))
    }

    fn entry(&self) -> Option<(&'static str, String)> {
        let keys: Vec<_> =
            self.entries().iter().map(|(key, value)| format!("{key} = {value}")).collect();
        (!keys.is_empty()).then(|| ("motion", format!("{{ {} }}", keys.join(", "))))
    }
}

/// A flipbook as a file or flags state it: a key that isn't given is `None`.
///
/// It parses from the text of a flipbook file, and displays as one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FlipbookSpec {
    /// The sheet and its grid.
    pub cut: CutSpec,
    /// What plays when no clip is named.
    pub clip: ClipSpec,
    /// The material.
    pub look: LookSpec,
    /// The motion vectors.
    pub motion: MotionSpec,
    /// The named clips, in the file's order.
    pub clips: Vec<(String, ClipSpec)>,
}

impl FlipbookSpec {
    /// Sets `key` from text as it is typed after a flag: `8x8`, `0,4-9`, `#ff8000`, `step=[2,6]`.
    ///
    /// The keys of the `motion` table are also known as `motion_sheet` and `motion_strength`.
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        if let Some(key) = key.strip_prefix("motion_") {
            let read = self.motion.read_known_key(key, &DeValue::String(text.into()));
            return read.map_err(|error| error.within("motion"));
        }
        let braced = format!("{{{}}}", text.trim_matches([' ', '{', '}']));
        let table = DeValue::parse(&braced).ok().filter(|_| text.contains('='));
        let value = table.map_or(DeValue::String(text.into()), |table| table.into_inner());
        self.read_known_key(key, &value)
    }

    /// Whether `key` is given at the top level.
    pub fn has(&self, key: &str) -> bool {
        key == "clips" && !self.clips.is_empty() || self.entries().any(|(given, _)| given == key)
    }

    /// The top-level keys that are given, each with its value as TOML.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, String)> {
        let plain = [self.cut.entries(), self.clip.entries(), self.look.entries()];
        plain.into_iter().flatten().chain(self.motion.entry())
    }

    /// The image that the caller is to decode.
    pub fn sheet_path(&self) -> Result<&Path> {
        required(self.cut.sheet.as_deref(), "sheet", "\"fire.png\"")
    }

    /// The grid, with its margin and spacing.
    pub fn grid(&self) -> Result<Grid> {
        let CutSpec { grid, margin, spacing, .. } = self.cut;
        let (margin, spacing) = (margin.unwrap_or_default(), spacing.unwrap_or_default());
        Ok(Grid { margin, spacing, ..required(grid, "grid", "\"8x8\"")? })
    }

    /// Cuts `image` as these keys say. Flipbooks with one image, grid and `alpha` can share it.
    pub fn sheet(&self, image: Image) -> Result<Sheet> {
        Ok(Sheet::new(image, self.grid()?)?.with_alpha(self.cut.alpha.unwrap_or_default()))
    }

    /// The flipbook that plays `sheet`. [`locate`](super::locate) gives an error its line.
    ///
    /// It has no vectors: for those, see [`FlipbookSpec::build_with`].
    pub fn build(&self, sheet: impl Into<Arc<Sheet>>) -> Result<Flipbook> {
        self.build_with(sheet, None)
    }

    /// As [`FlipbookSpec::build`], with the vectors that [`MotionSpec::build`] gave.
    pub fn build_with(
        &self,
        sheet: impl Into<Arc<Sheet>>,
        motion: Option<Motion>,
    ) -> Result<Flipbook> {
        let sheet: Arc<Sheet> = sheet.into();
        let used_cells = LazyCell::new(|| sheet.used_cells());
        self.check_frames(sheet.grid())?;
        let mut named = Vec::new();
        for (name, clip) in &self.clips {
            let clip = clip.inheriting(&self.clip).build(|| *used_cells);
            named.push((name, clip.map_err(|error| error.within(name).within("clips"))?));
        }
        let main = self.clip.build(|| self.cut.frames.unwrap_or_else(|| *used_cells))?;
        let flipbook = Flipbook::new(Arc::clone(&sheet), self.look.material(), main)?;
        let flipbook = motion.into_iter().try_fold(flipbook, Flipbook::with_motion)?;
        let flipbook =
            self.look.interpolation.into_iter().try_fold(flipbook, Flipbook::with_interpolation)?;
        named
            .into_iter()
            .try_fold(flipbook, |flipbook, (name, clip)| flipbook.with_clip(name, clip))
    }

    fn check_frames(&self, grid: Grid) -> Result<()> {
        let (Some(frames), cells) = (self.cut.frames, grid.cells()) else { return Ok(()) };
        ensure!(self.clip.cells.is_none(), "frames", "`cells` is given too; keep one of them");
        ensure!(
            (1..=cells).contains(&frames),
            "frames",
            "{frames} can't be played on a {grid} grid; give 1 to {cells}"
        );
        Ok(())
    }
}

impl LookSpec {
    fn material(&self) -> Material {
        let default = Material::default();
        Material {
            tint: self.tint.unwrap_or(default.tint),
            tiling: self.tiling.unwrap_or(default.tiling),
            offset: self.offset.unwrap_or(default.offset),
            wrap: self.wrap.unwrap_or(default.wrap),
            pivot: self.pivot.unwrap_or(default.pivot),
            blend: self.blend.unwrap_or(default.blend),
            color_space: self.color_space.unwrap_or(default.color_space),
            filter: self.filter.unwrap_or(default.filter),
            depth_write: self.depth_write.unwrap_or(default.depth_write),
            two_sided: self.two_sided.unwrap_or(default.two_sided),
        }
    }
}

impl Keys for FlipbookSpec {
    fn names() -> Vec<&'static str> {
        let others = vec!["version", "clips", "motion"];
        [CutSpec::names(), ClipSpec::names(), LookSpec::names(), others].concat()
    }

    fn read_key(&mut self, key: &str, value: &DeValue) -> Result<bool> {
        match key {
            "clips" => self.clips = table::read_named(value)?,
            "version" => return Err(Error::new("it belongs at the top of a file; move it there")),
            "motion" => self.motion.cover_with(&table::read_table(value)?),
            _ => {
                return Ok(self.cut.read_key(key, value)?
                    || self.clip.read_key(key, value)?
                    || self.look.read_key(key, value)?);
            }
        }
        Ok(true)
    }
}

impl FromStr for FlipbookSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match super::parse(text)? {
            Spec::Flipbook(spec) => Ok(*spec),
            Spec::Scene(_) => Err(Error::new("this is a scene; give a sheet or a flipbook file")),
        }
    }
}

impl fmt::Display for FlipbookSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "version = {VERSION}")?;
        self.entries().try_for_each(|(key, value)| writeln!(f, "{key} = {value}"))?;
        for (name, clip) in &self.clips {
            writeln!(f, "\n[clips.{}]", name.to_toml_key())?;
            clip.entries().iter().try_for_each(|(key, value)| writeln!(f, "{key} = {value}"))?;
        }
        Ok(())
    }
}
