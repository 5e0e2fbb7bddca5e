//! Records a sequence a frame at a time, since all of it may not fit a sheet.

use kineo_core::{
    Alpha, Clip, ClipSettings, Flipbook, Grid, Image, Interpolation, Renderer, Sheet, Time,
};

use super::alone;
use super::cutout::Copying;
use super::fading::Pair;
use super::framing::Framing;
use crate::read::{FrameReader, OpenedSequence};
use crate::write::SourceError;

pub(super) struct Streamed {
    sequence: OpenedSequence,
    reader: FrameReader,
    framing: Framing,
    /// How frames are copied, if they need no renderer.
    copying: Option<Copying>,
    /// The last picture and its cell, for an output that shows it more than once.
    shown: Option<(u32, Image)>,
    /// The last two frames that were cross-faded.
    pair: Option<Pair>,
}

impl Streamed {
    pub(super) fn new(sequence: &OpenedSequence, framing: Framing) -> Self {
        let (footage, material) = (&sequence.footage, sequence.material());
        let copying = Copying::new(footage.size(), alpha(sequence), material, &framing);
        Self {
            sequence: sequence.clone(),
            reader: footage.reader(),
            framing,
            copying,
            shown: None,
            pair: None,
        }
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.copying.is_some() && self.sequence.footage.is_opaque()
    }

    /// The picture at `time`. `next` is the time that will be asked for after it.
    pub(super) fn at(
        &mut self,
        [time, next]: [Time; 2],
        renderer: &mut dyn Renderer,
    ) -> Result<Image, SourceError> {
        let fades = self.sequence.interpolation() != Interpolation::None;
        if let Some(frame) = self.sequence.main_clip().frame_at(time).filter(|_| fades) {
            let source = (&self.sequence, &mut self.reader);
            let pair = Pair::at(frame, self.pair.take(), source, &self.framing)?;
            return Ok(self.pair.insert(pair).draw(frame.blend, renderer)?);
        }
        let cell_at = |time| self.sequence.main_clip().frame_at(time).map(|frame| frame.cell);
        let (cell, next) = (cell_at(time), cell_at(next));
        let picture = match (cell, self.shown.take()) {
            (Some(cell), Some((shown, picture))) if cell == shown => picture,
            (Some(cell), _) => {
                let frame = self.reader.frame(cell)?;
                self.picture(frame, renderer)?
            }
            (None, _) => {
                self.picture(Image::transparent(self.sequence.footage.size()), renderer)?
            }
        };
        self.shown = cell.filter(|_| cell == next).map(|cell| (cell, picture.clone()));
        Ok(picture)
    }

    fn picture(&self, frame: Image, renderer: &mut dyn Renderer) -> kineo_core::Result<Image> {
        if let Some(copying) = &self.copying {
            return Ok(copying.apply(frame));
        }
        let sheet = Sheet::new(frame, Grid::new(1, 1))?.with_alpha(alpha(&self.sequence));
        let clip = Clip::new(ClipSettings::of([0]))?;
        let still = Flipbook::new(sheet, *self.sequence.material(), clip)?;
        renderer.render(&alone::scene(&still, &self.framing)?, Time::ZERO)
    }
}

fn alpha(sequence: &OpenedSequence) -> Alpha {
    sequence.spec.cut.alpha.unwrap_or_default()
}
