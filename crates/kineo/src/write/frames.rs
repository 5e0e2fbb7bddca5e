//! Where the writers get their frames.

use kineo_core::{Error, Image, Result, Size};

use super::{SourceError, Timing, matte};

/// Frames that are made on demand.
///
/// Writers ask on the calling thread, so a source may use a thread pool or a GPU. They may skip a
/// frame or ask for it again, and must then get the same pixels: a GIF reads every frame twice.
pub trait Frames {
    /// The size of every frame.
    fn size(&self) -> Size;

    /// How many frames there are, and when each is shown.
    fn timing(&self) -> &Timing;

    /// Whether every pixel is sure to have full alpha, so that a file can leave the channel out.
    fn is_opaque(&self) -> bool {
        false
    }

    /// Frame `index`, with straight alpha.
    fn frame(&mut self, index: u64) -> Result<Image, SourceError>;

    /// Takes back a frame that has been written. Drawing the next one over it saves time, and keeps
    /// frame-sized holes out of the heap.
    fn recycle(&mut self, _frame: Image) {}
}

/// Frames that are all in memory.
#[derive(Clone, Debug)]
pub struct Animation {
    images: Vec<Image>,
    timing: Timing,
}

impl Animation {
    /// Pairs `images`, which have one size, with the frames of `timing`.
    pub fn new(images: Vec<Image>, timing: Timing) -> Result<Self> {
        if images.len() as u64 != timing.frames() {
            let (given, timed) = (images.len(), timing.frames());
            return Err(Error::new(format!("{given} images were given for {timed} frames")));
        }
        if let Some(index) = images.iter().position(|image| image.size() != images[0].size()) {
            let (size, first) = (images[index].size(), images[0].size());
            return Err(Error::new(format!("frame {index} is {size}, but the first is {first}")));
        }
        Ok(Self { images, timing })
    }
}

impl Frames for Animation {
    fn size(&self) -> Size {
        self.images[0].size()
    }

    fn timing(&self) -> &Timing {
        &self.timing
    }

    fn is_opaque(&self) -> bool {
        self.images.iter().all(matte::is_opaque)
    }

    fn frame(&mut self, index: u64) -> Result<Image, SourceError> {
        let image = self.images.get(index as usize).cloned();
        image.ok_or_else(|| format!("there is no frame {index}").into())
    }
}
