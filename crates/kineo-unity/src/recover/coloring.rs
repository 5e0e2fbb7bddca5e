//! Finds what a pass does to the colour that it samples, by handing it known colours.

use kineo_core::Result;

use super::watcher::{POINT, Watcher};
use crate::eval::{Pixel, Why};

const WHITE: [f64; 4] = [1.0; 4];
const TRIAL: [f64; 4] = [0.3, 0.55, 0.8, 0.6];

pub(super) struct Coloring {
    pub tint: [f32; 4],
    pub premultiplies: bool,
    pub uses_alpha: bool,
    pub not_drawn: Vec<String>,
}

fn color_of(pixel: &Pixel) -> [f64; 4] {
    pixel.color.map(|channel| channel.value)
}

fn is_near(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 2e-3 * a.abs().max(1.0))
}

impl Coloring {
    /// As it is at `seconds`, in a clip whose frames last `frame` seconds.
    pub(super) fn of(
        watcher: &Watcher,
        seconds: f64,
        frame: f64,
        crossfades: bool,
    ) -> Result<Self> {
        let pixel = watcher.pixel(seconds, [0.5; 2], TRIAL)?;
        let (tried, white) =
            (color_of(&pixel), color_of(&watcher.pixel(seconds, [0.5; 2], WHITE)?));
        let tinted: [f64; 4] = std::array::from_fn(|at| white[at] * TRIAL[at]);
        let is_known =
            white[..3].iter().all(|it| it.is_finite() && *it >= 0.0) && white[..3] != [0.0; 3];
        let has_alpha = white[3].is_finite() && white[3] > 0.0;
        let uses_alpha = has_alpha && is_near(&tried[3..], &tinted[3..]);
        let premultiplies =
            uses_alpha && is_known && is_near(&tried[..3], &tinted.map(|it| it * TRIAL[3]));

        let alpha = if has_alpha { white[3] } else { 1.0 };
        let straight = |at: usize| if premultiplies { white[at] / alpha } else { white[at] };
        let [red, green, blue] = [0, 1, 2].map(|at| if is_known { straight(at) } else { 1.0 });

        let varies = |seconds, uv| -> Result<bool> {
            Ok(is_known
                && !is_near(
                    &white[..3 + usize::from(has_alpha)],
                    &color_of(&watcher.pixel(seconds, uv, WHITE)?),
                ))
        };
        let own_reads = pixel.reads.iter().filter(|read| read.texture == watcher.texture).count();
        let is_lit = watcher.pass.program.pragma("surface").is_some() || {
            let doubts = pixel.color.iter().filter_map(|channel| channel.doubt);
            doubts.into_iter().any(|doubt| !matches!(doubt.why, Why::Probe | Why::OtherTexture))
        };
        let findings = [
            (is_lit, "shades it by light, the view or values from a script"),
            (
                is_known && !premultiplies && !is_near(&tried[..3], &tinted),
                "changes the sheet's colours by more than a tint",
            ),
            (
                has_alpha && !uses_alpha && !is_near(&tried[3..], &white[3..]),
                "works out an alpha of its own",
            ),
            (
                varies(seconds + 2.3 * frame, [0.5; 2])? || varies(seconds + 1.7, [0.5; 2])?,
                "changes its colour with time",
            ),
            (
                varies(seconds, POINT)? || varies(seconds, [0.03, 0.96])?,
                "changes its colour across the quad",
            ),
            (pixel.clips, "discards some pixels"),
            (own_reads > 1 + usize::from(crossfades), "mixes in other samples of the sheet"),
        ];
        let mut not_drawn: Vec<String> = findings
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, phrase)| phrase.to_string())
            .collect();
        let others = watcher.uniforms.textures.iter().map(|texture| texture.name.as_str());
        let others = others.filter(|&name| {
            name != watcher.texture && pixel.reads.iter().any(|it| it.texture == name)
        });
        not_drawn.extend(others.map(|name| format!("samples {name} too")));
        Ok(Self {
            tint: [red, green, blue, alpha].map(|it| it as f32),
            premultiplies,
            uses_alpha,
            not_drawn,
        })
    }
}
