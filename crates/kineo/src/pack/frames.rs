//! Makes the script's frames at the size that they have on the sheet, a few at a time.

use std::collections::BTreeMap;

use kineo_core::{Alpha, Image, Size};
use kineo_motion::{Picture, Tween};
use rayon::prelude::*;

use super::script::Script;
use super::steps::Steps;
use crate::Failure;
use crate::read::Footage;
use crate::tools::{self, Enlarge, Moment, Rect, Texels};

/// What is done to every frame of the input.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The part of it that is kept.
    pub window: Rect,
    /// The size that this part is given.
    pub size: Size,
    pub texels: Texels,
    pub enlarge: Enlarge,
}

impl Shape {
    pub(super) fn apply(&self, mut frame: Image) -> Image {
        if self.window.size != frame.size() {
            frame = frame.crop(self.window.origin, self.window.size);
        }
        if self.size != frame.size() {
            frame = tools::resample(&frame, self.size, self.texels, self.enlarge);
        }
        frame
    }

    /// `frame`, to measure motion in.
    pub(super) fn picture(&self, frame: &Image) -> Picture {
        Picture::new(frame, self.alpha())
    }

    /// Data is never multiplied by its fourth channel.
    fn alpha(&self) -> Alpha {
        if self.texels == Texels::Straight { Alpha::Straight } else { Alpha::Premultiplied }
    }
}

pub(super) struct Frames<'a> {
    pub footage: &'a Footage,
    pub script: &'a Script,
    pub shape: Shape,
    pub steps: &'a Steps<'a>,
    /// The script's blends, which are few, and are asked for more than once.
    blends: Vec<Image>,
}

impl<'a> Frames<'a> {
    /// Takes a step for each of the script's blends.
    pub(super) fn new(
        footage: &'a Footage,
        script: &'a Script,
        shape: Shape,
        steps: &'a Steps<'a>,
    ) -> Result<Self, Failure> {
        let (mut frames, mut blends) =
            (Self { footage, script, shape, steps, blends: Vec::new() }, Vec::new());
        frames.stream(&script.blends, |_, frame| frame, |frame| blends.push(frame))?;
        frames.blends = blends;
        Ok(frames)
    }

    /// Calls `visit` on all cores with each place in `shots` and its frame, and takes a step for each.
    pub(super) fn for_each(
        &self,
        shots: &[u32],
        visit: impl Fn(usize, Image) + Sync,
    ) -> Result<(), Failure> {
        if self.script.shots.is_some() {
            let moments: Vec<Moment> = shots.iter().map(|&shot| self.script.shot(shot)).collect();
            return self.stream(&moments, visit, drop);
        }
        let places: BTreeMap<u32, usize> = shots.iter().copied().zip(0..).collect();
        self.footage.for_each(&Vec::from_iter(places.keys().copied()), |number, frame| {
            visit(places[&number], self.shape.apply(frame));
            self.steps.take()
        })
    }

    /// Makes `moments` between stills. `prepare` gets each one's place and frame on all cores, and
    /// `sink` gets the results in order. It takes a step for each.
    pub(super) fn stream<Prepared: Send>(
        &self,
        moments: &[Moment],
        prepare: impl Fn(usize, Image) -> Prepared + Sync,
        mut sink: impl FnMut(Prepared),
    ) -> Result<(), Failure> {
        let placed: Vec<(usize, Moment)> = moments.iter().copied().enumerate().collect();
        // The flow between two stills is measured once for all the moments there.
        let intervals: Vec<&[(usize, Moment)]> = placed
            .chunk_by(|(_, one), (_, next)| (one.from, one.to) == (next.from, next.to))
            .collect();
        // A loop's blends read at both ends of the clip, and a video is slow to go back in.
        let mut readers = [self.footage.reader(), self.footage.reader()];
        let mut stills = BTreeMap::new();
        for batch in intervals.chunks(2 * rayon::current_num_threads()) {
            let ends = batch.iter().map(|interval| interval[0].1);
            let wanted =
                ends.flat_map(|Moment { from, to, .. }| [(from, 0), (to, usize::from(to < from))]);
            let wanted: Vec<(u32, usize)> =
                wanted.filter(|&(still, _)| still < self.script.sources).collect();
            stills.retain(|still, _| wanted.iter().any(|(wanted, _)| wanted == still));
            let mut read: BTreeMap<u32, Image> = BTreeMap::new();
            for (still, reader) in wanted {
                if !stills.contains_key(&still) && !read.contains_key(&still) {
                    read.insert(still, readers[reader].frame(still)?);
                }
            }
            stills.par_extend(read.into_par_iter().map(|(at, it)| (at, self.shape.apply(it))));

            let made = batch.par_iter().map(|interval| self.make(interval, &stills, &prepare));
            for prepared in made.collect::<Vec<_>>().into_iter().flatten() {
                sink(prepared);
                self.steps.take()?;
            }
        }
        Ok(())
    }

    /// Makes moments that lie between the same two stills.
    fn make<Prepared: Send>(
        &self,
        interval: &[(usize, Moment)],
        sources: &BTreeMap<u32, Image>,
        prepare: &(impl Fn(usize, Image) -> Prepared + Sync),
    ) -> Vec<Prepared> {
        let still = |number: u32| match number.checked_sub(self.script.sources) {
            Some(blend) => &self.blends[blend as usize],
            None => &sources[&number],
        };
        let (Moment { from, to, .. }, shape) = (interval[0].1, &self.shape);
        let tween =
            (from != to).then(|| Tween::new(shape.picture(still(from)), shape.picture(still(to))));
        let frame = |share| match &tween {
            Some(tween) => tween.at(share).to_image(shape.alpha()),
            None => still(from).clone(),
        };
        interval.par_iter().map(|&(place, moment)| prepare(place, frame(moment.share))).collect()
    }
}
