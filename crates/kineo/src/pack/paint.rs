//! Streams frames onto the sheet. Only the sheet and a frame for each core are in memory.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use kineo_core::{Blend, Image};

use super::plan::Plan;
use crate::Failure;
use crate::read::Footage;
use crate::tools::{self, Enlarge, Layout, Rect, Slot, Texels};
use crate::write::{self, Progress};

/// Added light with no channel above this is the noise that compression leaves on black.
const BLACK_NOISE: u8 = 2;
const UNPOISONED: &str = "no worker panicked";

/// Counts the frames that are done, and one last step for the file.
pub(super) struct Steps<'a> {
    done: AtomicU64,
    total: u64,
    listener: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
}

impl<'a> Steps<'a> {
    pub(super) fn new(
        frames: u64,
        listener: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Self {
        Self { done: AtomicU64::new(0), total: frames + 1, listener }
    }

    fn take(&self) -> Result<(), Failure> {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let reply = (self.listener)(Progress { done, total: self.total });
        reply.continue_value().ok_or(write::Error::Cancelled.into())
    }

    /// The last chance to cancel.
    pub(super) fn finish(self) -> Result<(), Failure> {
        self.take()
    }
}

/// Calls `visit` on all cores with each cell and its frame, which `sources` numbers.
fn for_each_cell(
    footage: &Footage,
    sources: &[u32],
    steps: &Steps,
    visit: impl Fn(u32, Image) + Sync,
) -> Result<(), Failure> {
    let cells: BTreeMap<u32, u32> = sources.iter().copied().zip(0..).collect();
    let ascending: Vec<u32> = cells.keys().copied().collect();
    footage.for_each(&ascending, |number, frame| {
        visit(cells[&number], frame);
        steps.take()
    })
}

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
    for_each_cell(footage, &plan.sources, steps, |_, frame| {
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
    })?;
    Ok(parts.into_inner().expect(UNPOISONED).into_iter().reduce(Rect::union))
}

/// What is done to every frame.
pub(super) struct Painter<'a> {
    /// The part of it that is kept.
    pub window: Rect,
    pub layout: &'a Layout,
    pub pad: u32,
    pub texels: Texels,
    pub enlarge: Enlarge,
}

impl Painter<'_> {
    /// The sheet whose cells hold the frames that `sources` numbers.
    pub(super) fn paint(
        &self,
        footage: &Footage,
        sources: &[u32],
        steps: &Steps,
    ) -> Result<Image, Failure> {
        let sheet = Mutex::new(Image::transparent(self.layout.sheet));
        let blanks = Mutex::new(Vec::from_iter(sources.len() as u32..self.layout.grid.cells()));
        for_each_cell(footage, sources, steps, |cell, frame| {
            let slot = self.layout.slot(cell);
            let Some(picture) = self.picture(frame, &slot) else {
                return blanks.lock().expect(UNPOISONED).push(cell);
            };
            let mut sheet = sheet.lock().expect(UNPOISONED);
            let rows = picture.rows_of([0, 0], slot.size);
            rows_mut(&mut sheet, &slot).zip(rows).for_each(|(to, from)| to.copy_from_slice(from));
        })?;

        let (mut sheet, blanks) =
            (sheet.into_inner().expect(UNPOISONED), blanks.into_inner().expect(UNPOISONED));
        if self.texels == Texels::Straight && !blanks.is_empty() {
            let color = tools::mean_color(&sheet);
            for cell in blanks {
                rows_mut(&mut sheet, &self.layout.slot(cell)).for_each(|row| row.fill(color));
            }
        }
        Ok(sheet)
    }

    /// What fills `slot`, or `None` for a frame that has no colour of its own to bleed.
    fn picture(&self, mut frame: Image, slot: &Slot) -> Option<Image> {
        // Nothing showed past a trimmed side. One more texel covers a grid that doesn't divide.
        let reach = |is_untrimmed: bool| if is_untrimmed { self.pad + 1 } else { 0 };
        let reach = self.window.touches(frame.size()).map(|sides| sides.map(reach));
        if self.window.size != frame.size() {
            frame = frame.crop(self.window.origin, self.window.size);
        }
        if self.layout.frame != frame.size() {
            frame = tools::resample(&frame, self.layout.frame, self.texels, self.enlarge);
        }
        let has_color = self.texels != Texels::Straight || tools::bleed(&mut frame);
        has_color.then(|| tools::pad(frame, slot, reach, self.texels))
    }
}

fn rows_mut<'a>(sheet: &'a mut Image, slot: &Slot) -> impl Iterator<Item = &'a mut [[u8; 4]]> {
    let ([left, top], size, width) = (slot.origin, slot.size, sheet.size().width);
    let rows = sheet.pixels_mut().chunks_mut(width as usize).skip(top as usize);
    rows.take(size.height as usize).map(move |row| &mut row[left as usize..][..size.width as usize])
}
