//! The size of a recording's frames, and the place of the picture in them.

use kineo_core::{Color, Error, Image, Result, Size};

use super::Resize;

/// A picture, fitted and centred on whole pixels of a canvas.
#[derive(Clone, Copy, Debug)]
pub(super) struct Framing {
    pub canvas: Size,
    pub picture: Size,
    /// Behind the picture and around it.
    pub background: Color,
}

impl Framing {
    /// Frames a picture whose own size is `natural`.
    pub(super) fn new(natural: Size, resize: Option<Resize>, background: Color) -> Result<Self> {
        let sides = [natural.width, natural.height].map(f64::from);
        let scaled = |scale: f64| {
            let [width, height] = sides.map(|side| (side * scale).round().max(1.0) as u32);
            Size::new(width, height)
        };
        let (canvas, picture) = match resize {
            None => (natural, natural),
            Some(Resize::To(size)) => {
                let size = size.checked().map_err(|error| error.within("size"))?;
                let fit = (f64::from(size.width) / sides[0]).min(f64::from(size.height) / sides[1]);
                (size, scaled(fit))
            }
            Some(Resize::By(scale)) if scale > 0.0 => {
                let size = scaled(scale).checked().map_err(|error| error.within("scale"))?;
                (size, size)
            }
            Some(Resize::By(scale)) => {
                return Err(Error::at("scale", format!("{scale} is not usable; give more than 0")));
            }
        };
        Ok(Self { canvas, picture, background })
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.background.0[3] == 1.0
    }

    /// A canvas with nothing on it.
    pub(super) fn blank(&self) -> Image {
        let mut canvas = Image::transparent(self.canvas);
        canvas.pixels_mut().fill(self.background.to_bytes());
        canvas
    }

    /// Copies `picture` to its place on `canvas`.
    pub(super) fn centre(&self, picture: &Image, canvas: &mut Image) {
        let left = (self.canvas.width - self.picture.width) as usize / 2;
        let top = (self.canvas.height - self.picture.height) / 2;
        for y in 0..self.picture.height {
            let row = picture.row(y);
            canvas.row_mut(top + y)[left..][..row.len()].copy_from_slice(row);
        }
    }
}
