//! Cross-fades a sequence, with only the two frames that show in memory.

use kineo_core::{
    Clip, ClipSettings, Flipbook, Frame, Grid, Image, Material, Pace, Rate, Renderer, Scene, Sheet,
    Size, Time, Wrap,
};

use super::alone;
use super::framing::Framing;
use crate::read::{FrameReader, OpenedSequence};
use crate::write::SourceError;

/// Two frames of a sequence, and a scene that fades from one to the other in a second.
pub(super) struct Pair {
    cells: [u32; 2],
    scene: Scene,
}

impl Pair {
    /// The pair that shows at `frame`. What `earlier` holds isn't decoded again.
    pub(super) fn at(
        frame: Frame,
        earlier: Option<Self>,
        (sequence, reader): (&OpenedSequence, &mut FrameReader),
        framing: &Framing,
    ) -> Result<Self, SourceError> {
        let cells = [frame.cell, frame.next];
        let earlier = match earlier {
            Some(pair) if pair.cells == cells => return Ok(pair),
            other => other,
        };
        let mut image_of = |cell| match earlier.as_ref().and_then(|pair| pair.image_of(cell)) {
            Some(image) => Ok(image),
            None => reader.frame(cell),
        };
        let first = image_of(frame.cell)?;
        let second = if frame.next == frame.cell { first.clone() } else { image_of(frame.next)? };

        let Size { width, height } = first.size();
        let both =
            Image::new(Size::new(width, 2 * height), [first.bytes(), second.bytes()].concat())?;
        let sheet = Sheet::new(both, Grid::new(1, 2))?
            .with_alpha(sequence.spec.cut.alpha.unwrap_or_default());
        let clip =
            Clip::new(ClipSettings { pace: Pace::Fps(Rate::whole(1)), ..ClipSettings::of(0..2) })?;
        // A sequence's frames have no neighbours.
        let material = Material { wrap: Wrap::Cell, ..*sequence.material() };
        let flipbook =
            Flipbook::new(sheet, material, clip)?.with_interpolation(sequence.interpolation())?;
        Ok(Self { cells, scene: alone::scene(&flipbook, framing)? })
    }

    fn image_of(&self, cell: u32) -> Option<Image> {
        let index = self.cells.iter().position(|&own| own == cell)?;
        Some(self.scene.flipbooks()[0].sheet().cell(index as u32))
    }

    /// The picture `blend` of the way from the first frame to the second.
    pub(super) fn draw(
        &self,
        blend: f32,
        renderer: &mut dyn Renderer,
    ) -> kineo_core::Result<Image> {
        renderer.render(&self.scene, Time::from_seconds(blend.into())?)
    }
}
