//! The clips after `--loop` and `--retime`, and what each of their frames is made from.
//!
//! Three kinds of number meet here. A *source* is a frame of the input. A *still* is a source or,
//! past those, a frame that a loop blends from two. A *shot* is a still or lies between two, and is
//! what the clips' cells count.

use std::num::NonZeroU32;

use kineo_core::{Clip, ClipSettings, Result};

use crate::tools::{self, Cut, Moment};

pub(super) struct Script {
    /// The main clip first.
    pub clips: Vec<Clip>,
    /// How many sources there are.
    pub sources: u32,
    /// The stills past the sources.
    pub blends: Vec<Moment>,
    /// `None` if each shot is the source of its number.
    pub shots: Option<Vec<Moment>>,
    /// The clips that were to be made loops.
    pub loops: Vec<Looped>,
    /// Pairs of sources with a hard cut between them.
    pub jumps: Vec<[u32; 2]>,
}

/// One clip that was to be made a loop.
pub(super) struct Looped {
    /// Its place among the clips.
    pub clip: usize,
    pub cut: Option<Cut>,
    /// The sources that it had.
    pub before: Vec<u32>,
    /// The stills that it has.
    pub after: Vec<u32>,
}

impl Script {
    /// Plays `clips` of footage with so many `sources` as they are.
    pub(super) fn new(clips: Vec<Clip>, sources: u32) -> Self {
        Self {
            clips,
            sources,
            blends: Vec::new(),
            shots: None,
            loops: Vec::new(),
            jumps: Vec::new(),
        }
    }

    /// Makes a loop of the clip at `index`, at `cut` if it needs one.
    pub(super) fn close_loop(&mut self, index: usize, cut: Option<Cut>) -> Result<()> {
        let mut settings = tools::looping(self.clips[index].settings());
        let before = settings.cells.clone();
        if let Some(cut) = cut {
            let (moments, looped) = cut.apply(&settings);
            let cells = moments.into_iter().map(|moment| self.still_of(moment)).collect();
            settings = ClipSettings { cells, ..looped };
        }
        self.loops.push(Looped { clip: index, cut, before, after: settings.cells.clone() });
        self.clips[index] = Clip::new(settings)?;
        Ok(())
    }

    fn still_of(&mut self, moment: Moment) -> u32 {
        if moment == Moment::at(moment.from) {
            return moment.from;
        }
        self.sources + place(&mut self.blends, &[moment])
    }

    /// Turns the clips' stills into shots. The main clip gets `count`, and the rest as many for
    /// their frames.
    pub(super) fn shoot(&mut self, count: Option<NonZeroU32>) -> Result<()> {
        if count.is_none() && self.blends.is_empty() {
            return Ok(());
        }
        let frames_of = |clip: &Clip| clip.settings().cells.len() as u64;
        let (mut shots, main_frames) = (Vec::new(), frames_of(&self.clips[0]));
        for clip in &mut self.clips {
            let (mut moments, settings) = match count {
                Some(count) => {
                    let own =
                        (frames_of(clip) * u64::from(count.get()) + main_frames / 2) / main_frames;
                    let own = NonZeroU32::new(own.min(Clip::MAX_FRAMES as u64) as u32);
                    tools::retime(clip, own.unwrap_or(NonZeroU32::MIN))?
                }
                None => {
                    let settings = clip.settings().clone();
                    (settings.cells.iter().copied().map(Moment::at).collect(), settings)
                }
            };
            for moment in &mut moments {
                let Moment { from, to, .. } = *moment;
                if self.jumps.contains(&[from, to]) || self.jumps.contains(&[to, from]) {
                    *moment = Moment::at(from);
                }
            }
            let cells = (place(&mut shots, &moments)..).take(moments.len()).collect();
            *clip = Clip::new(ClipSettings { cells, ..settings })?;
        }
        self.shots = Some(shots);
        Ok(())
    }

    /// The stills of the shot with this `number`.
    pub(super) fn shot(&self, number: u32) -> Moment {
        self.shots.as_ref().map_or(Moment::at(number), |shots| shots[number as usize])
    }

    /// The sources that `shots` are made from, each once and in ascending order.
    pub(super) fn sources_of(&self, shots: &[u32]) -> Vec<u32> {
        let ends = |moment: Moment| [moment.from, moment.to];
        let of_still = |still: u32| match still.checked_sub(self.sources) {
            Some(blend) => ends(self.blends[blend as usize]),
            None => [still; 2],
        };
        let stills = shots.iter().flat_map(|&shot| ends(self.shot(shot)));
        let mut sources: Vec<u32> = stills.flat_map(of_still).collect();
        sources.sort_unstable();
        sources.dedup();
        sources
    }
}

/// Where `run` starts in `all`, to which it is added unless it is there whole. Motion vectors play
/// only between neighbours, so clips don't share lone frames.
fn place(all: &mut Vec<Moment>, run: &[Moment]) -> u32 {
    let found = all.windows(run.len()).position(|window| window == run);
    found.unwrap_or_else(|| {
        all.extend(run);
        all.len() - run.len()
    }) as u32
}
