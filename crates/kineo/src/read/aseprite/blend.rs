//! Aseprite's blend modes. All but the last three are those of W3C's "Compositing and Blending".

use std::array;

use aseprite_loader::binary::blend_mode::BlendMode;
use kineo_core::Color;

use crate::read::paint::over;

type Rgb = [f32; 3];

/// Lays a texel on another in `mode`, faded by both `opacities`.
pub(super) fn mixer(mode: BlendMode, opacities: [u8; 2]) -> impl Fn([u8; 4], [u8; 4]) -> [u8; 4] {
    let product = |one: u8, other: u8| ((u16::from(one) * u16::from(other) + 127) / 255) as u8;
    let opacity = product(opacities[0], opacities[1]);
    move |below, [red, green, blue, alpha]| {
        let above = [red, green, blue, product(alpha, opacity)];
        over(below, if mode == BlendMode::Normal { above } else { tinted(mode, below, above) })
    }
}

/// The colour of `above`, blended as far as there is something below it. Over a faint backdrop
/// Aseprite blends more than W3C does.
fn tinted(mode: BlendMode, below: [u8; 4], above: [u8; 4]) -> [u8; 4] {
    let [below, above] = [below, above].map(|texel| Color::from_bytes(texel).0);
    let rgb = |color: [f32; 4]| [color[0], color[1], color[2]];
    let share = below[3] + (1.0 - below[3]) * below[3] * above[3];
    let mixed = blended(mode, rgb(below), rgb(above));
    let [red, green, blue] = array::from_fn(|at| above[at] + (mixed[at] - above[at]) * share);
    Color([red, green, blue, above[3]]).to_bytes()
}

fn blended(mode: BlendMode, below: Rgb, above: Rgb) -> Rgb {
    match mode {
        BlendMode::Hue => with_luminosity(with_saturation(above, below), below),
        BlendMode::Saturation => with_luminosity(with_saturation(below, above), below),
        BlendMode::Color => with_luminosity(above, below),
        BlendMode::Luminosity => with_luminosity(below, above),
        _ => array::from_fn(|at| channel(mode, below[at], above[at]).clamp(0.0, 1.0)),
    }
}

fn channel(mode: BlendMode, below: f32, above: f32) -> f32 {
    let quotient = |top: f32, bottom: f32| if top == 0.0 { 0.0 } else { top / bottom };
    match mode {
        BlendMode::Multiply => below * above,
        BlendMode::Screen => below + above - below * above,
        BlendMode::Overlay => channel(BlendMode::HardLight, above, below),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge => quotient(below, 1.0 - above),
        BlendMode::ColorBurn => 1.0 - quotient(1.0 - below, above),
        BlendMode::HardLight if above <= 0.5 => below * 2.0 * above,
        BlendMode::HardLight => channel(BlendMode::Screen, below, 2.0 * above - 1.0),
        BlendMode::SoftLight if above <= 0.5 => below - (1.0 - 2.0 * above) * below * (1.0 - below),
        BlendMode::SoftLight => {
            let dark = ((16.0 * below - 12.0) * below + 4.0) * below;
            let lifted = if below <= 0.25 { dark } else { below.sqrt() };
            below + (2.0 * above - 1.0) * (lifted - below)
        }
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - 2.0 * below * above,
        BlendMode::Addition => below + above,
        BlendMode::Subtract => below - above,
        BlendMode::Divide => quotient(below, above),
        _ => above,
    }
}

fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn with_saturation(color: Rgb, model: Rgb) -> Rgb {
    let ((low, high), (model_low, model_high)) = (extremes(color), extremes(model));
    let scale = if high > low { (model_high - model_low) / (high - low) } else { 0.0 };
    color.map(|value| (value - low) * scale)
}

fn with_luminosity(color: Rgb, model: Rgb) -> Rgb {
    let luminosity = |[red, green, blue]: Rgb| 0.3 * red + 0.59 * green + 0.11 * blue;
    let wanted = luminosity(model);
    let shifted = color.map(|value| value + wanted - luminosity(color));
    let scale = match extremes(shifted) {
        (low, _) if low < 0.0 => wanted / (wanted - low),
        (_, high) if high > 1.0 => (1.0 - wanted) / (high - wanted),
        _ => 1.0,
    };
    shifted.map(|value| wanted + (value - wanted) * scale)
}
