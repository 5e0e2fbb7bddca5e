//! The fringe that an engine draws when it filters straight alpha.
//!
//! A sample mixes colours without regard to their alpha, so the colour of transparent texels shows
//! wherever they lie beside visible ones. It does no harm if the visible ones have that colour too.

use kineo_core::Alpha;
use rayon::prelude::*;

use super::finding::frames_text;
use super::survey::Survey;
use super::{Finding, Kind, Mark, Mend, Severity};

/// The faintest fringe that is reported, in 8-bit steps.
const VISIBLE: f32 = 3.0;
/// It takes this much to report a fringe that most frames are free of.
const CLEAR: f32 = 8.0;
/// Deeper mips would blame sheets whose colour is spread by the 16 texels that most tools give.
const DEEPEST_MIP: u32 = 3;

pub(super) fn find(survey: &Survey) -> Option<Finding> {
    let is_straight = survey.sheet.alpha() == Alpha::Straight && survey.backdrop[3] == 0;
    if !survey.is_filtered || !is_straight {
        return None;
    }
    let cells: Vec<u32> = survey.drawn().collect();
    let twice_multiplied: Option<Vec<f32>> =
        cells.par_iter().map(|&cell| darkening(survey, cell)).collect();
    let mut mend = Mend::default();
    if let Some(errors) = twice_multiplied {
        mend.keys.cut.alpha = Some(Alpha::Premultiplied);
        let cause = "colour is already multiplied by alpha, which leaves a dark halo";
        if let Some(finding) = report(&cells, &errors, cause, mend) {
            return Some(finding);
        }
    }
    let errors: Vec<f32> = cells.par_iter().map(|&cell| fringe(survey, cell)).collect();
    report(&cells, &errors, "the colour under transparent texels makes a halo", Mend::default())
}

fn report(cells: &[u32], errors: &[f32], cause: &str, mend: Mend) -> Option<Finding> {
    let visible = || cells.iter().zip(errors).filter(|&(_, &error)| error >= VISIBLE);
    let figure = visible().map(|(_, &error)| error).max_by(f32::total_cmp)?;
    let marks: Vec<Mark> = visible().map(|(&cell, _)| Mark::whole(cell)).collect();
    if figure < CLEAR && marks.len() * 2 <= cells.len() {
        return None;
    }
    let message = format!("{cause} in {}: up to {figure:.0}/255", frames_text(&marks));
    let mend = Some(mend);
    Some(Finding { kind: Kind::Halo, severity: Severity::Fault, marks, figure, message, mend })
}

/// If no colour exceeds its alpha, as in a premultiplied image: the mean light that partly clear
/// texels lose when an engine multiplies them again.
fn darkening(survey: &Survey, cell: u32) -> Option<f32> {
    /// Rounding and resizing leave colour this far above alpha.
    const SLACK: u8 = 2;
    let (mut lost, mut partial) = (0_u64, 0_u64);
    let (mut has_core, mut has_faint_color) = (false, false);
    for &[red, green, blue, alpha] in survey.sheet.cell_rows(cell).flatten() {
        let brightest = red.max(green).max(blue);
        if brightest > alpha.saturating_add(SLACK) {
            return None;
        }
        has_core |= alpha >= 192;
        has_faint_color |= alpha < 128 && brightest > SLACK;
        if !matches!(alpha, 0 | 255) {
            lost += u64::from(brightest) * u64::from(255 - alpha);
            partial += 1;
        }
    }
    // Unless colour follows alpha down from a solid core, it may just be thin smoke or a shadow.
    Some(if has_core && has_faint_color {
        lost as f32 / (255 * partial.max(1)) as f32
    } else {
        0.0
    })
}

/// The texels that make up a texel of a mip level, or a sample between four of those.
#[derive(Clone, Copy)]
struct Patch {
    texels: u32,
    alpha: u32,
    /// How many are transparent, and the sum of their colours.
    clear: u32,
    hidden: [u32; 3],
    /// The range of the colours of the others.
    darkest: [u8; 3],
    brightest: [u8; 3],
}

impl Patch {
    const NONE: Self = Self {
        texels: 0,
        alpha: 0,
        clear: 0,
        hidden: [0; 3],
        darkest: [255; 3],
        brightest: [0; 3],
    };

    #[inline]
    fn of([red, green, blue, alpha]: [u8; 4]) -> Self {
        let (color, one) = ([red, green, blue], Self { texels: 1, ..Self::NONE });
        match alpha {
            0 => Self { clear: 1, hidden: [red.into(), green.into(), blue.into()], ..one },
            _ => Self { alpha: alpha.into(), darkest: color, brightest: color, ..one },
        }
    }

    #[inline]
    fn joined(mut self, other: Self) -> Self {
        self.texels += other.texels;
        self.alpha += other.alpha;
        self.clear += other.clear;
        for channel in 0..3 {
            self.hidden[channel] += other.hidden[channel];
            self.darkest[channel] = self.darkest[channel].min(other.darkest[channel]);
            self.brightest[channel] = self.brightest[channel].max(other.brightest[channel]);
        }
        self
    }

    /// The share of the screen's colour that comes from the transparent texels.
    fn exposure(self) -> f32 {
        let texels = self.texels as f32;
        self.alpha as f32 / (255.0 * texels) * self.clear as f32 / texels
    }

    /// How far their colour lies outside the range of the visible ones.
    fn strangeness(self) -> f32 {
        let outside = |channel: usize| {
            let hidden = self.hidden[channel] as f32 / self.clear as f32;
            (f32::from(self.darkest[channel]) - hidden)
                .max(hidden - f32::from(self.brightest[channel]))
        };
        (0..3).map(outside).fold(0.0, f32::max)
    }
}

/// The mean error along a cell's silhouette, where samples fall between the texels of a mip.
fn fringe(survey: &Survey, cell: u32) -> f32 {
    let texel = 1 << survey.deepest_mip().min(DEEPEST_MIP);
    let columns = (survey.sheet.cell_size().width as usize).div_ceil(texel);
    let mut rows = survey.sheet.cell_rows(cell).peekable();
    let (mut above, mut errors, mut weights) = (Vec::new(), 0.0, 0.0);
    while rows.peek().is_some() {
        let mut patches = vec![Patch::NONE; columns];
        for row in rows.by_ref().take(texel) {
            for (patch, part) in patches.iter_mut().zip(row.chunks(texel)) {
                *patch = part.iter().fold(*patch, |patch, &texel| patch.joined(Patch::of(texel)));
            }
        }
        for (&[a, b], &[c, d]) in above.array_windows().zip(patches.array_windows()) {
            let sample = Patch::joined(a, b).joined(c).joined(d);
            // Weighing by exposure keeps the mean to the samples that lie on the silhouette.
            let exposure = sample.exposure();
            if exposure > 0.0 {
                errors += exposure * exposure * sample.strangeness();
                weights += exposure;
            }
        }
        above = patches;
    }
    if weights > 0.0 { errors / weights } else { 0.0 }
}
