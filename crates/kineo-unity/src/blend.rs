//! A pass's blend, depth write and cull in Kineo's terms.

use std::collections::HashMap;

use kineo_core::{Alpha, Blend, Image};

use crate::recover::Recovered;
use crate::shaderlab::State;

/// Where the alpha that shows comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SheetAlpha {
    /// The image's own.
    #[default]
    Stored,
    /// Nowhere: the importer drops it, or the pass doesn't blend by it.
    Opaque,
    /// The mean of red, green and blue, as the importer's From Gray Scale.
    FromGray,
}

impl SheetAlpha {
    /// `image` with this alpha.
    pub fn applied_to(self, mut image: Image) -> Image {
        for [red, green, blue, alpha] in image.pixels_mut() {
            *alpha = match self {
                Self::Stored => break,
                Self::Opaque => u8::MAX,
                Self::FromGray => {
                    ((u16::from(*red) + u16::from(*green) + u16::from(*blue)) / 3) as u8
                }
            };
        }
        image
    }
}

/// How a pass meets what is behind it.
pub(crate) struct Blending {
    pub blend: Blend,
    /// Premultiplied if the sheet's colour reaches the screen whatever its alpha.
    pub alpha: Alpha,
    pub ignores_sheet_alpha: bool,
    /// In the shader's colour space.
    pub tint: [f32; 4],
    pub depth_write: bool,
    pub two_sided: bool,
    /// What Kineo can't match, as phrases about the shader.
    pub not_drawn: Vec<String>,
}

impl Blending {
    /// `surface` has the options of a surface shader.
    pub(crate) fn of(
        state: &State,
        surface: Option<&[String]>,
        numbers: &HashMap<String, [f64; 4]>,
        recovered: &Recovered,
    ) -> Self {
        let first = |command| state.arguments(command, numbers).into_iter().next();
        let generated = surface.and_then(surface_factors);
        let cull = first("cull");
        let mut blending = Self {
            blend: Blend::Alpha,
            alpha: Alpha::Straight,
            // With nothing left unexplained, an alpha that isn't the sheet's is a constant.
            ignores_sheet_alpha: !recovered.uses_alpha && recovered.not_drawn.is_empty(),
            tint: recovered.tint,
            depth_write: generated.is_none() && first("zwrite").is_none_or(|it| it != "Off"),
            two_sided: matches!(cull.as_deref(), Some("Off" | "Front")),
            not_drawn: Vec::new(),
        };
        let tests_alpha = first("alphatest").is_some_and(|it| it != "Off")
            || surface.is_some_and(|options| options.iter().any(|it| it == "alphatest"));
        let discards = recovered.not_drawn.iter().any(|phrase| phrase.starts_with("discards"));
        let stated = state.arguments("blend", numbers);
        let factors = generated.unwrap_or(match &stated[..] {
            [source, destination] => [source.as_str(), destination.as_str()],
            _ => ["One", "Zero"],
        });
        blending.take_factors(factors, recovered.premultiplies, tests_alpha || discards);

        let operation = first("blendop").filter(|it| it != "Add");
        let differences = [
            operation.map(|it| format!("blends with BlendOp {it}, where Kineo adds")),
            (tests_alpha && !discards).then(|| "cuts alpha off at a threshold".to_owned()),
            (cull.as_deref() == Some("Front")).then(|| "shows only the quad's back".to_owned()),
        ];
        blending.not_drawn.extend(differences.into_iter().flatten());
        blending
    }

    fn take_factors(&mut self, factors: [&str; 2], premultiplies: bool, is_cut_out: bool) {
        let [source, destination] = factors;
        if destination == "One" || factors == ["One", "OneMinusSrcColor"] {
            self.blend = Blend::Additive;
        }
        let is_weighted = source == "SrcAlpha" || premultiplies;
        let opacity = self.tint[3];
        match factors {
            // Blending by alpha is the nearest that Kineo has to a cut-out.
            ["One", "Zero"] => (self.ignores_sheet_alpha, self.tint[3]) = (!is_cut_out, 1.0),
            _ if is_weighted => {}
            _ if self.blend == Blend::Additive => {
                (self.alpha, self.tint[3]) = (Alpha::Premultiplied, 1.0)
            }
            // Kineo multiplies colour by the tint's alpha, and this pass doesn't.
            ["One", "OneMinusSrcAlpha"] => {
                self.alpha = Alpha::Premultiplied;
                self.tint[..3].iter_mut().for_each(|channel| *channel /= opacity);
            }
            _ => {}
        }
        match factors {
            ["SrcAlpha", _] | [_, "Zero"] if premultiplies => {
                self.not_drawn.push("darkens its colour by its alpha once more".to_owned());
            }
            ["One", "Zero"] | ["SrcAlpha" | "One", "OneMinusSrcAlpha" | "One"] => {}
            _ => {
                let instead =
                    if self.blend == Blend::Additive { "adds" } else { "blends by alpha" };
                self.not_drawn
                    .push(format!("has Blend {source} {destination}, where Kineo {instead}"));
            }
        }
    }
}

/// The blend that Unity writes for a surface shader. Its lighting does any premultiplying.
fn surface_factors(options: &[String]) -> Option<[&'static str; 2]> {
    let at = options.iter().skip(2).position(|option| option == "alpha" || option == "decal")? + 2;
    let adds = options.get(at + 2).is_some_and(|mode| mode == "add");
    Some(if adds { ["One", "One"] } else { ["SrcAlpha", "OneMinusSrcAlpha"] })
}
