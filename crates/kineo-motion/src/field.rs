//! A vector for each texel.

use glam::Vec2;
use kineo_core::Size;

/// Motion in texels, with y down.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub size: Size,
    pub vectors: Vec<Vec2>,
}

impl Field {
    pub(crate) fn still(size: Size) -> Self {
        Self::from_fn(size, |_| Vec2::ZERO)
    }

    #[inline(always)]
    pub(crate) fn from_fn(size: Size, mut vector: impl FnMut(Vec2) -> Vec2) -> Self {
        let mut vectors = Vec::with_capacity(size.width as usize * size.height as usize);
        for y in 0..size.height {
            vectors.extend((0..size.width).map(|x| vector(Vec2::new(x as f32, y as f32))));
        }
        Self { size, vectors }
    }

    pub(crate) fn sides(&self) -> Vec2 {
        Vec2::new(self.size.width as f32, self.size.height as f32)
    }

    #[inline(always)]
    pub(crate) fn at(&self, x: usize, y: usize) -> Vec2 {
        self.vectors[y * self.size.width as usize + x]
    }

    #[inline(always)]
    pub(crate) fn bilinear(&self, position: Vec2) -> Vec2 {
        let inside = position.max(Vec2::ZERO).min(self.sides() - 1.0);
        let first = inside.as_ivec2();
        let part = inside - first.as_vec2();
        let second = (first + 1).min(self.sides().as_ivec2() - 1);
        let row = |y: i32| {
            self.at(first.x as usize, y as usize)
                .lerp(self.at(second.x as usize, y as usize), part.x)
        };
        row(first.y).lerp(row(second.y), part.y)
    }

    /// Moves `share` of the way to `other`, which is the same size.
    pub(crate) fn mix_in(&mut self, other: &Self, share: f32) {
        self.vectors
            .iter_mut()
            .zip(&other.vectors)
            .for_each(|(own, &other)| *own = own.lerp(other, share));
    }

    /// The same motion, in the texels of a picture of `size`.
    pub(crate) fn resized(&self, size: Size) -> Self {
        if size == self.size {
            return self.clone();
        }
        let scale = Vec2::new(size.width as f32, size.height as f32) / self.sides();
        let shrink = scale.recip();
        Self::from_fn(size, |position| self.bilinear((position + 0.5) * shrink - 0.5) * scale)
    }
}
