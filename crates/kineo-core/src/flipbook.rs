//! A sheet with its look and its clips.

use std::sync::Arc;

use crate::error::ensure;
use crate::{Clip, Error, Interpolation, Material, Motion, Result, Sheet};

/// All that is needed to play one sheet. Clones share the sheet.
#[derive(Clone, Debug)]
pub struct Flipbook {
    sheet: Arc<Sheet>,
    material: Material,
    interpolation: Interpolation,
    motion: Option<Motion>,
    /// The main clip, and then one for each of `names`.
    clips: Vec<Clip>,
    names: Vec<String>,
}

impl Flipbook {
    /// A flipbook that plays `clip` unless another is named.
    pub fn new(sheet: impl Into<Arc<Sheet>>, material: Material, clip: Clip) -> Result<Self> {
        let sheet = sheet.into();
        material.check()?;
        check_cells(&clip, &sheet)?;
        let (interpolation, clips) = (Interpolation::None, vec![clip]);
        Ok(Self { sheet, material, interpolation, motion: None, clips, names: Vec::new() })
    }

    /// The same flipbook, played with [`Interpolation::Motion`] along these vectors.
    pub fn with_motion(self, motion: Motion) -> Result<Self> {
        let [own, other] = [&self.sheet, motion.sheet()].map(|sheet| sheet.grid());
        ensure!(
            (own.columns, own.rows) == (other.columns, other.rows),
            "motion",
            "its {other} grid doesn't fit the sheet's {own}; make it for this sheet"
        );
        Ok(Self { interpolation: Interpolation::Motion, motion: Some(motion), ..self })
    }

    /// The same flipbook, played with `interpolation`. It keeps its vectors, used or not.
    pub fn with_interpolation(self, interpolation: Interpolation) -> Result<Self> {
        ensure!(
            interpolation != Interpolation::Motion || self.motion.is_some(),
            "interpolation",
            "\"motion\" needs motion vectors, and there are none; \
             bake them with `kineo pack --motion`, or use \"crossfade\""
        );
        Ok(Self { interpolation, ..self })
    }

    /// The same flipbook with one more named clip.
    pub fn with_clip(mut self, name: &str, clip: Clip) -> Result<Self> {
        ensure!(
            self.clip_index(Some(name)).is_err(),
            "clips",
            "two are named {name:?}; rename one"
        );
        check_cells(&clip, &self.sheet).map_err(|error| error.within(name).within("clips"))?;
        self.clips.push(clip);
        self.names.push(name.to_owned());
        Ok(self)
    }

    /// The sheet.
    pub fn sheet(&self) -> &Arc<Sheet> {
        &self.sheet
    }

    /// The look.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// What shows between frames.
    pub fn interpolation(&self) -> Interpolation {
        self.interpolation
    }

    /// Its motion vectors, whether or not it plays along them.
    pub fn motion(&self) -> Option<&Motion> {
        self.motion.as_ref()
    }

    /// Its motion vectors, if it plays along them.
    pub fn motion_in_use(&self) -> Option<&Motion> {
        self.motion().filter(|_| self.interpolation == Interpolation::Motion)
    }

    /// The clip that plays when none is named.
    pub fn main_clip(&self) -> &Clip {
        &self.clips[0]
    }

    /// The named clips, in the order in which they were added.
    pub fn named_clips(&self) -> impl Iterator<Item = (&str, &Clip)> {
        self.names.iter().map(String::as_str).zip(&self.clips[1..])
    }

    /// The clip called `name`, or the main one for `None`.
    pub fn clip(&self, name: Option<&str>) -> Result<&Clip> {
        Ok(&self.clips[self.clip_index(name)?])
    }

    /// The main clip, and then the named ones.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The place in [`Flipbook::clips`] of the clip called `name`, or of the main one for `None`.
    pub fn clip_index(&self, name: Option<&str>) -> Result<usize> {
        let Some(name) = name else { return Ok(0) };
        let found = self.names.iter().position(|known| known == name);
        found.map(|index| index + 1).ok_or_else(|| no_such_clip(name, &self.names))
    }
}

pub(crate) fn no_such_clip(name: &str, names: &[String]) -> Error {
    let advice = match names {
        [] => "the flipbook has no named clips".to_owned(),
        names => format!("use one of {}", names.join(", ")),
    };
    Error::at("clip", format!("there is no clip {name:?}; {advice}"))
}

fn check_cells(clip: &Clip, sheet: &Sheet) -> Result<()> {
    let (grid, last) = (sheet.grid(), sheet.grid().cells() - 1);
    let highest = clip.settings().cells.iter().copied().max().unwrap_or(0);
    ensure!(highest <= last, "cells", "a {grid} grid has no cell {highest}; use 0 to {last}");
    Ok(())
}
