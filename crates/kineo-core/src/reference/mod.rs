//! The rules of drawing, as a short and slow program. The fast renderers are tested against it.

mod texture;

use glam::{DMat3, DVec2, DVec3, UVec2, Vec2, Vec3, Vec4};

use crate::draw::{self, Instance, Quad, Viewpoint};
use crate::{Blend, Color, ColorSpace, Image, Renderer, Result, Scene, Time, View};
use texture::Texture;

/// A scalar renderer that casts a ray for every pixel of every sprite.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReferenceRenderer;

impl Renderer for ReferenceRenderer {
    fn render(&mut self, scene: &Scene, time: Time) -> Result<Image> {
        let (view, viewpoint) = (scene.view(), Viewpoint::new(scene.view()));
        let background = Vec4::from(view.background.premultiplied(view.color_space));
        let mut pixels = vec![Pixel { color: background, depth: f32::INFINITY }; view.size.area()];
        for index in draw::back_to_front(scene.instances(), &viewpoint) {
            let instance = &scene.instances()[index as usize];
            let table = instance.clip_in(scene.flipbooks()).table();
            if let Some(frame) = table.frame(&instance.playhead, time) {
                let flipbook = &scene.flipbooks()[instance.flipbook as usize];
                let mut texture = Texture::new(flipbook, frame, view.color_space);
                draw_sprite(&mut pixels, view, instance, &mut texture);
            }
        }
        let bytes = pixels.iter().flat_map(|pixel| resolve(pixel.color, view.color_space));
        Image::new(view.size, bytes.collect())
    }
}

#[derive(Clone, Copy)]
struct Pixel {
    /// Premultiplied, and not clamped until the end.
    color: Vec4,
    depth: f32,
}

fn draw_sprite(pixels: &mut [Pixel], view: &View, instance: &Instance, texture: &mut Texture) {
    let (viewpoint, material) = (Viewpoint::new(view), *texture.material());
    let quad = viewpoint.quad(instance, material.pivot);
    for (index, pixel) in (0..).zip(pixels) {
        let center = UVec2::new(index % view.size.width, index / view.size.width).as_dvec2() + 0.5;
        let hit_at = |offset: DVec2| cast(&viewpoint, &quad, center + offset);
        let inside = hit_at(Vec2::from(draw::COVERAGE_NUDGE).as_dvec2()).place;
        if !(0.0..1.0).contains(&inside.x) || !(0.0..1.0).contains(&inside.y) {
            continue;
        }
        let hit = hit_at(DVec2::ZERO);
        let culled = !material.two_sided && hit.facing * instance.facing < 0.0;
        if culled || !(viewpoint.near..=viewpoint.far.min(pixel.depth)).contains(&hit.depth) {
            continue;
        }
        if material.depth_write {
            pixel.depth = hit.depth + hit.depth.abs() * draw::DEPTH_TOLERANCE;
        }
        let slopes = DVec2::AXES.map(|axis| (hit_at(axis * 1e-4).place - hit.place) / 1e-4);
        let texel = texture.sample(hit.place.as_vec2(), slopes.map(|slope| slope.as_vec2()));
        let color = shade(texel, instance.tint.into(), material.blend, hit.depth, view);
        pixel.color = color + pixel.color * (1.0 - color.w);
    }
}

/// Where a pixel's ray meets a quad's plane.
struct Hit {
    /// In quad coordinates.
    place: DVec2,
    depth: f32,
    /// Positive if the ray meets the side from which `across` to `down` turns clockwise.
    facing: f32,
}

fn cast(viewpoint: &Viewpoint, quad: &Quad, pixel: DVec2) -> Hit {
    let aim =
        (pixel - Vec2::from(viewpoint.center).as_dvec2()) / f64::from(viewpoint.pixels_per_unit);
    let (origin, direction) = if viewpoint.perspective {
        (DVec3::ZERO, aim.extend(1.0))
    } else {
        (aim.extend(0.0), DVec3::Z)
    };
    let [corner, across, down] =
        [quad.corner, quad.across, quad.down].map(|v| Vec3::from(v).as_dvec3());
    // Solves corner + s · across + t · down = origin + depth · direction.
    let system = DMat3::from_cols(across, down, -direction);
    let solution = system.try_inverse().map_or(DVec3::NAN, |inverse| inverse * (origin - corner));
    Hit {
        place: solution.truncate(),
        depth: solution.z as f32,
        facing: -system.determinant() as f32,
    }
}

/// Tints and fogs a premultiplied texel. An additive one comes out with no alpha.
fn shade(texel: Vec4, tint: Vec4, blend: Blend, depth: f32, view: &View) -> Vec4 {
    // A tint may raise alpha, but not past 1.
    let opacity = tint.w.min(1.0 / texel.w);
    let alpha = if blend == Blend::Additive { 0.0 } else { texel.w * opacity };
    let color = (texel * tint).truncate() * opacity;
    let Some(fog) = view.fog else { return color.extend(alpha) };
    let fog_color = Vec4::from(fog.color.decoded(view.color_space)).truncate();
    (fog_color * alpha).lerp(color, fog.kept(depth)).extend(alpha)
}

/// A drawn pixel as 8-bit sRGB with straight alpha.
fn resolve(color: Vec4, space: ColorSpace) -> [u8; 4] {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    // Light that was added over nothing needs alpha to carry it.
    let alpha = color.max_element();
    let straight = |channel: f32| space.encode(channel / alpha.max(1e-6));
    Color([straight(color.x), straight(color.y), straight(color.z), alpha]).to_bytes()
}
