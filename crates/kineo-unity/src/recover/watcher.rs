//! Asks a pass where it samples one texture.

use kineo_core::{Error, Result};

use crate::eval::{Doubt, Pass, Pixel, Probe, Read, Uniforms, Why};

/// The point of the quad that is watched over time. No usual tiling puts an edge on it.
pub(super) const POINT: [f64; 2] = [0.4317, 0.4139];
const GREY: [f64; 4] = [0.5; 4];
const LIGHTER: [f64; 4] = [0.75; 4];

/// How a texture bears on the pass's colour, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Influence {
    Color,
    Alpha,
    Unseen,
}

#[derive(Clone, Copy)]
pub(super) struct Watcher<'a> {
    pub pass: &'a Pass<'a>,
    pub uniforms: &'a Uniforms,
    pub texture: &'a str,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(pass: &'a Pass<'a>, uniforms: &'a Uniforms, texture: &'a str) -> Self {
        Self { pass, uniforms, texture }
    }

    /// The pixel, if the texture were all one `color`.
    pub(super) fn pixel(&self, seconds: f64, uv: [f64; 2], color: [f64; 4]) -> Result<Pixel<'a>> {
        let probe = Probe { texture: self.texture, color, exception: None };
        self.pass.pixel(self.uniforms, probe, seconds, uv)
    }

    /// `None` if the pass doesn't sample the texture.
    pub(super) fn influence(&self) -> Result<Option<Influence>> {
        let (grey, lighter) = (self.pixel(0.0, POINT, GREY)?, self.pixel(0.0, POINT, LIGHTER)?);
        let differs = |at: usize| (grey.color[at].value - lighter.color[at].value).abs() > 0.0;
        let influence = match [0, 1, 2, 3].map(differs) {
            [false, false, false, false] => Influence::Unseen,
            [false, false, false, true] => Influence::Alpha,
            _ => Influence::Color,
        };
        Ok(grey.reads.iter().any(|read| read.texture == self.texture).then_some(influence))
    }

    /// Each read of the texture, with how much it adds to the colour if there are several.
    fn weighed(&self, seconds: f64, uv: [f64; 2]) -> Result<Vec<(Read<'a>, f64)>> {
        let pixel = self.pixel(seconds, uv, GREY)?;
        let reads: Vec<Read> =
            pixel.reads.into_iter().filter(|it| it.texture == self.texture).collect();
        if let [only] = reads[..] {
            return Ok(vec![(only, 1.0)]);
        }
        let weigh = |(index, read)| {
            let probe =
                Probe { texture: self.texture, color: GREY, exception: Some((index, LIGHTER)) };
            let changed = self.pass.pixel(self.uniforms, probe, seconds, uv)?.color;
            let changes =
                changed.iter().zip(pixel.color).map(|(new, old)| (new.value - old.value).abs());
            Ok((read, changes.take(3).filter(|change| change.is_finite()).sum()))
        };
        reads.into_iter().enumerate().map(weigh).collect()
    }

    /// The read that shows most. It is refused unless it is exact.
    pub(super) fn read(&self, seconds: f64, uv: [f64; 2]) -> Result<Read<'a>> {
        let weighed = self.weighed(seconds, uv)?.into_iter();
        let heaviest =
            weighed.reduce(|best, next| if next.1 > best.1 + 1e-9 { next } else { best });
        let (read, _) = heaviest
            .ok_or_else(|| Error::new("it shows its texture only at some times or places"))?;
        if let Some(doubt) = read.uv.iter().find_map(|along| along.doubt) {
            return Err(self.refusal(doubt));
        }
        if read.uv.iter().any(|along| !along.value.is_finite()) {
            return Err(self
                .pass
                .program
                .error_at(read.place, "its UVs divide by zero with these values"));
        }
        Ok(read)
    }

    pub(super) fn uv(&self, seconds: f64, uv: [f64; 2]) -> Result<[f64; 2]> {
        Ok(self.read(seconds, uv)?.uv.map(|along| along.value))
    }

    /// How far the sample moves along each axis for a unit of the mesh's coordinate.
    pub(super) fn slopes(&self, seconds: f64) -> Result<[f64; 2]> {
        const STEP: f64 = 1e-4;
        let (here, beside) =
            (self.uv(seconds, POINT)?, self.uv(seconds, POINT.map(|it| it + STEP))?);
        Ok([0, 1].map(|axis| (beside[axis] - here[axis]) / STEP))
    }

    /// Whether two reads count alike at the moment of a step, as they do in a cross-fade.
    pub(super) fn is_evenly_mixed(&self, seconds: f64) -> Result<bool> {
        let shares = |seconds| -> Result<Vec<f64>> {
            let weights: Vec<f64> =
                self.weighed(seconds, POINT)?.iter().map(|&(_, it)| it).collect();
            Ok(weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect())
        };
        let halves =
            |shares: Vec<f64>| shares.iter().filter(|share| (*share - 0.5).abs() < 0.02).count();
        Ok(halves(shares(seconds)?) == 2 && halves(shares(seconds / 2.0)?) == 0)
    }

    fn refusal(&self, Doubt { why, name, place }: Doubt) -> Error {
        let source = match why {
            Why::Probe | Why::OtherTexture => format!("a sample of `{name}`, as in distortion"),
            Why::Script => format!("`{name}`, which is no property, so a script must set it"),
            Why::Input => {
                format!("{name}, which comes from the mesh, a particle system or the screen")
            }
            Why::Unsupported => format!("`{name}`, which Kineo can't evaluate"),
            Why::Unset => format!("`{name}`, which has no value there"),
            Why::Unread => "this statement, which Kineo can't read".to_owned(),
        };
        self.pass.program.error_at(place, &format!("its UVs depend on {source}"))
    }
}
