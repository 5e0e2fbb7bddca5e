//! Streams frames onto the sheet. Only the sheet and a frame for each core are in memory.

use std::sync::Mutex;

use kineo_core::{Blend, Image};

use super::frames::Frames;
use super::plan::Plan;
use super::steps::Steps;
use crate::Failure;
use crate::read::Footage;
use crate::tools::{self, Layout, Rect, Slot, Texels};

/// Added light with no channel above this is the noise that compression leaves on black.
const BLACK_NOISE: u8 = 2;
pub(super) const UNPOISONED: &str = "no worker panicked";

/// The rectangle that holds all that shows in the planned frames, if anything does.
pub(super) fn shown_part(
    footage: &Footage,
    plan: &Plan,
    texels: Texels,
    steps: &Steps,
) -> Result<Option<Rect>, Failure> {
    let is_additive = plan.spec.look.blend == Some(Blend::Additive);
    let is_lit = |[red, green, blue, _]: [u8; 4]| red.max(green).max(blue) > BLACK_NOISE;
    let parts = Mutex::new(Vec::new());
    footage.for_each(&plan.script.sources_of(&plan.shots), |_, frame| {
        let part = match texels {
            // Premultiplied colour with no alpha is a glow.
            Texels::Premultiplied(_) if is_additive => tools::bounds(&frame, is_lit),
            Texels::Premultiplied(_) => tools::bounds(&frame, |texel| texel != [0; 4]),
            Texels::Straight if is_additive => {
                tools::bounds(&frame, |texel| texel[3] > 0 && is_lit(texel))
            }
            Texels::Straight | Texels::Data => tools::bounds(&frame, |texel| texel[3] > 0),
        };
        parts.lock().expect(UNPOISONED).extend(part);
        steps.take()
    })?;
    Ok(parts.into_inner().expect(UNPOISONED).into_iter().reduce(Rect::union))
}

/// The sheet whose cells hold `shots`, each with `pad` texels around it.
pub(super) fn paint(
    frames: &Frames,
    shots: &[u32],
    layout: &Layout,
    pad: u32,
) -> Result<Image, Failure> {
    let texels = frames.shape.texels;
    // Nothing showed past a trimmed side. One more texel covers a grid that doesn't divide.
    let reach = |is_untrimmed: bool| if is_untrimmed { pad + 1 } else { 0 };
    let reach = frames.shape.window.touches(frames.footage.size()).map(|sides| sides.map(reach));
    let sheet = Mutex::new(Image::transparent(layout.sheet));
    let blanks = Mutex::new(Vec::from_iter(shots.len() as u32..layout.grid.cells()));
    frames.for_each(shots, |cell, mut frame| {
        if texels == Texels::Straight && !tools::bleed(&mut frame) {
            return blanks.lock().expect(UNPOISONED).push(cell as u32);
        }
        let slot = layout.slot(cell as u32);
        fill(&sheet, &slot, &tools::pad(frame, &slot, reach, texels));
    })?;

    let (mut sheet, blanks) =
        (sheet.into_inner().expect(UNPOISONED), blanks.into_inner().expect(UNPOISONED));
    if texels == Texels::Straight && !blanks.is_empty() {
        let color = tools::mean_color(&sheet);
        for cell in blanks {
            rows_mut(&mut sheet, &layout.slot(cell)).for_each(|row| row.fill(color));
        }
    }
    Ok(sheet)
}

/// Copies `picture`, which is the size of `slot`, into it.
pub(super) fn fill(sheet: &Mutex<Image>, slot: &Slot, picture: &Image) {
    let (mut sheet, rows) = (sheet.lock().expect(UNPOISONED), picture.rows_of([0, 0], slot.size));
    rows_mut(&mut sheet, slot).zip(rows).for_each(|(to, from)| to.copy_from_slice(from));
}

fn rows_mut<'a>(sheet: &'a mut Image, slot: &Slot) -> impl Iterator<Item = &'a mut [[u8; 4]]> {
    let ([left, top], size, width) = (slot.origin, slot.size, sheet.size().width);
    let rows = sheet.pixels_mut().chunks_mut(width as usize).skip(top as usize);
    rows.take(size.height as usize).map(move |row| &mut row[left as usize..][..size.width as usize])
}
