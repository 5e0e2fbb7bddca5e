//! Turns the durations, loop counts and tags of other formats into flipbook keys.

use std::ops::RangeInclusive;

use kineo_core::file::{Cells, ClipSpec, FlipbookSpec};
use kineo_core::{Error, Rate, Repeat, Result};

/// The most times that a clip can be told to play. Programs write more to mean for ever.
const MOST_PLAYS: u32 = 65_534;

/// How long a frame lasts, as an exact fraction of a second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Delay {
    pub units: u64,
    pub per_second: u64,
}

impl Delay {
    pub(super) const fn millis(units: u64) -> Self {
        Self { units, per_second: 1000 }
    }

    fn as_millis(self) -> f64 {
        self.units as f64 * 1000.0 / self.per_second as f64
    }

    /// Browsers play 10 ms or less as 100 ms, and files are made to look right in them.
    pub(super) fn as_browsers_play(self) -> Self {
        if self.as_millis() <= 10.0 { Self::millis(100) } else { self }
    }
}

/// The keys that time frames by `delays`: `fps` if they are all equal, and `durations` if not.
pub(super) fn paced(delays: &[Delay]) -> ClipSpec {
    let durations: Vec<f64> = delays.iter().map(|delay| delay.as_millis()).collect();
    let is_even = durations.array_windows().all(|[one, next]| one == next);
    let even = delays.first().filter(|_| is_even);
    let fps = even.and_then(|delay| Rate::new(delay.per_second, delay.units).ok());
    ClipSpec { fps, durations: fps.is_none().then_some(durations), ..ClipSpec::default() }
}

/// `clip`, played so many times. 0 is for ever.
pub(super) fn looped(clip: ClipSpec, plays: u32) -> ClipSpec {
    match plays {
        1 => ClipSpec { repeat: Some(Repeat::Once), ..clip },
        2..=MOST_PLAYS => ClipSpec { plays: Some(plays.into()), ..clip },
        _ => clip,
    }
}

/// One of Aseprite's tags.
pub(super) struct Tag {
    pub name: String,
    pub frames: RangeInclusive<usize>,
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    /// One-way passes. 0 is for ever.
    pub passes: u32,
}

impl Tag {
    fn clip(&self, delays: &[Delay]) -> Result<ClipSpec> {
        let (first, last) = (*self.frames.start(), *self.frames.end());
        let own = delays.get(first..=last).filter(|own| !own.is_empty()).ok_or_else(|| {
            let (name, count) = (&self.name, delays.len());
            let cause = format!("the tag {name:?} is on frames {first} to {last} of {count}");
            Error::new(format!("{cause}; export it again with all its frames"))
        })?;
        let cells = Some(Cells((first as u32..=last as u32).collect()));
        let clip = ClipSpec { cells, reverse: self.is_reversed.then_some(true), ..paced(own) };
        if !self.is_ping_pong {
            // Stated, since a `once` from the top level wouldn't suit a count of plays.
            let repeat = (self.passes > 1).then_some(Repeat::Loop);
            return Ok(looped(ClipSpec { repeat, ..clip }, self.passes));
        }
        let plays = (1..=MOST_PLAYS).contains(&self.passes).then(|| f64::from(self.passes) / 2.0);
        Ok(ClipSpec { repeat: Some(Repeat::PingPong), plays, ..clip })
    }
}

/// The keys that play every frame in order, with a clip for each tag.
pub(super) fn tagged(delays: &[Delay], tags: &[Tag]) -> Result<FlipbookSpec> {
    let mut spec = FlipbookSpec { clip: paced(delays), ..FlipbookSpec::default() };
    for tag in tags {
        add_clip(&mut spec, &tag.name, tag.clip(delays)?);
    }
    Ok(spec)
}

/// Adds a clip. The second `walk` becomes `walk 2`, as tags may share a name and clips may not.
pub(super) fn add_clip(spec: &mut FlipbookSpec, name: &str, clip: ClipSpec) {
    let numbered = (2..).map(|nth| format!("{name} {nth}"));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    let free = names.find(|name| spec.clips.iter().all(|(taken, _)| taken != name));
    spec.clips.extend(free.map(|name| (name, clip)));
}
