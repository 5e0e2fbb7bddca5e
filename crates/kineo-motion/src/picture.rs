//! A frame in premultiplied floats, and how it is sampled between texels.

use glam::{Vec2, Vec4};
use kineo_core::{Alpha, Image, Size};

/// A frame to measure motion in. Its stored values are kept, as a shader in gamma space sees them.
#[derive(Clone, Debug)]
pub struct Picture {
    size: Size,
    /// With a last column and row that repeat the edge, so that a sample's four texels always exist.
    texels: Vec<Vec4>,
}

/// A bilinear sample, with its change for a texel to the right and for a texel down.
pub(crate) struct Sloped {
    pub color: Vec4,
    pub across: Vec4,
    pub down: Vec4,
}

impl Picture {
    /// `image`, which is stored as `alpha` says.
    pub fn new(image: &Image, alpha: Alpha) -> Self {
        Self::from_fn(image.size(), |x, y| {
            let color = Vec4::from(image.pixel(x as u32, y as u32).map(f32::from)) / 255.0;
            match alpha {
                Alpha::Straight => (color * color.w).with_w(color.w),
                Alpha::Premultiplied => color,
            }
        })
    }

    /// As an image that is stored as `alpha` says.
    pub fn to_image(&self, alpha: Alpha) -> Image {
        Image::from_fn(self.size, |x, y| {
            let color = self.at(x as usize, y as usize);
            let stored = match alpha {
                Alpha::Straight => (color / color.w.max(1e-6)).with_w(color.w),
                Alpha::Premultiplied => color,
            };
            (stored * 255.0 + 0.5).to_array().map(|channel| channel as u8)
        })
    }

    #[inline(always)]
    pub(crate) fn from_fn(size: Size, mut texel: impl FnMut(usize, usize) -> Vec4) -> Self {
        let (width, height) = (size.width as usize, size.height as usize);
        let mut texels = Vec::with_capacity((width + 1) * (height + 1));
        for y in 0..height {
            texels.extend((0..width).map(|x| texel(x, y)));
            texels.extend_from_within(texels.len() - 1..);
        }
        texels.extend_from_within(texels.len() - width - 1..);
        Self { size, texels }
    }

    /// Its size in texels.
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    pub(crate) fn at(&self, x: usize, y: usize) -> Vec4 {
        self.texels[y * (self.size.width as usize + 1) + x]
    }

    /// Positions count from the centre of the first texel, and clamp to the edge.
    #[inline(always)]
    pub(crate) fn sloped(&self, position: Vec2) -> Sloped {
        let (stride, last) = (self.size.width as usize + 1, self.last());
        let inside = position.max(Vec2::ZERO).min(last);
        let corner = inside.as_ivec2();
        let part = inside - corner.as_vec2();
        let texels = &self.texels[corner.y as usize * stride + corner.x as usize..][..stride + 2];
        let (upper, lower) = (texels[1] - texels[0], texels[stride + 1] - texels[stride]);
        let top = texels[0] + upper * part.x;
        let down = texels[stride] + lower * part.x - top;
        Sloped {
            color: top + down * part.y,
            across: (upper + (lower - upper) * part.y) * f32::from(position.x >= 0.0),
            down: down * f32::from(position.y >= 0.0),
        }
    }

    #[inline(always)]
    pub(crate) fn bilinear(&self, position: Vec2) -> Vec4 {
        self.sloped(position).color
    }

    /// Catmull-Rom, which keeps the detail that bilinear sampling blurs.
    #[inline(always)]
    pub(crate) fn cubic(&self, position: Vec2) -> Vec4 {
        let inside = position.max(Vec2::ZERO).min(self.last());
        let corner = inside.as_ivec2();
        let [across, down] = (inside - corner.as_vec2()).to_array().map(catmull_rom);
        let near = |first: i32, count: u32| {
            [-1, 0, 1, 2].map(|by| (first + by).clamp(0, count as i32) as usize)
        };
        let (xs, ys) = (near(corner.x, self.size.width), near(corner.y, self.size.height));
        let row = |y| (0..4).map(|tap| self.at(xs[tap], y) * across[tap]).sum::<Vec4>();
        (0..4).map(|tap| row(ys[tap]) * down[tap]).sum()
    }

    #[inline(always)]
    fn last(&self) -> Vec2 {
        Vec2::new(self.size.width as f32, self.size.height as f32) - 1.0
    }

    /// At half the size, through a tent that is four texels wide.
    pub(crate) fn halved(&self) -> Self {
        let size = Size::new(self.size.width.div_ceil(2), self.size.height.div_ceil(2));
        let scale = (self.last() + 1.0) / Vec2::new(size.width as f32, size.height as f32);
        Self::from_fn(size, |x, y| {
            let center = (Vec2::new(x as f32, y as f32) + 0.5) * scale - 0.5;
            let taps = [[-0.75, -0.75], [0.75, -0.75], [-0.75, 0.75], [0.75, 0.75]];
            taps.iter().map(|&tap| self.bilinear(center + Vec2::from(tap))).sum::<Vec4>() * 0.25
        })
    }

    /// Gives each texel of this picture when it is stretched to `size`.
    pub(crate) fn enlarged(&self, size: Size) -> impl Fn(usize, usize) -> Vec4 {
        let scale = (self.last() + 1.0) / Vec2::new(size.width as f32, size.height as f32);
        move |x, y| self.bilinear((Vec2::new(x as f32, y as f32) + 0.5) * scale - 0.5)
    }

    /// The mean square of its difference from `other`, over all four channels.
    pub fn error_from(&self, other: &Self) -> f32 {
        let rows = (0..self.size.height as usize).map(|y| {
            let texels = 0..self.size.width as usize;
            texels.map(|x| (self.at(x, y) - other.at(x, y)).length_squared()).sum::<f32>()
        });
        rows.sum::<f32>() / (4 * self.size.width * self.size.height) as f32
    }
}

/// The weights of four evenly spaced values, for a point `part` of the way between the middle two.
#[inline(always)]
fn catmull_rom(part: f32) -> [f32; 4] {
    let (rest, bow) = (1.0 - part, 0.5 * part * (1.0 - part));
    [-bow * rest, rest + bow * (3.0 * rest - 1.0), part + bow * (3.0 * part - 1.0), -bow * part]
}
