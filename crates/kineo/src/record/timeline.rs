//! When a recording's frames are, and how often they play.

use std::num::NonZeroU32;

use kineo_core::{Clip, Pace, Rate, Repeat, Result, Time};

use super::Settings;
use crate::read::Content;
use crate::write::{Format, Plays, Timing};

/// The rate of what has no frames of its own. In a GIF the shortest dependable delay is 20 ms.
const GIF_RATE: Rate = Rate::whole(50);
const SMOOTH_RATE: Rate = Rate::whole(60);
const TICK_RATE: Rate = Rate::whole(Time::TICKS_PER_SECOND as u32);

pub(super) fn of(content: &Content, settings: &Settings, format: Format) -> Result<Timing> {
    let usual = if format == Format::Gif { GIF_RATE } else { SMOOTH_RATE };
    let rate = settings.rate.or((!content.is_stepped()).then_some(usual));
    let settings = &Settings { rate, ..*settings };
    let timing = match content {
        _ if format == Format::Png => Ok(Timing::still()),
        Content::Flipbook(opened) => of_clip(opened.flipbook.main_clip(), settings, format),
        Content::Sequence(opened) => of_clip(opened.main_clip(), settings, format),
        Content::Scene(opened) => {
            let rate = settings.rate.unwrap_or(usual);
            // A scene in which nothing moves has no length of its own, but it has a picture.
            let own = if opened.duration > Time::ZERO { opened.duration } else { rate.time_of(1) };
            Timing::lasting(rate, settings.duration.unwrap_or(own))
        }
    };
    timing.map_err(|error| error.within("duration"))
}

/// The moment at which a clip has stopped, if the output's last frame is left standing to show it.
/// A rate lower than the clip's could otherwise step over its last frame.
pub(super) fn resting_time(content: &Content, settings: &Settings, format: Format) -> Option<Time> {
    let clip = match content {
        Content::Flipbook(opened) => opened.flipbook.main_clip(),
        Content::Sequence(opened) => opened.main_clip(),
        Content::Scene(_) => return None,
    };
    let is_played = !matches!(format, Format::Png | Format::Raw | Format::Numbered);
    clip.end().filter(|_| is_played && settings.duration.is_none())
}

fn of_clip(clip: &Clip, settings: &Settings, format: Format) -> Result<Timing> {
    let Some(duration) = settings.duration else { return one_play(clip, settings.rate, format) };
    let timing = match (settings.rate, &clip.settings().pace) {
        (Some(rate), _) | (None, &Pace::Fps(rate)) => Timing::lasting(rate, duration),
        (None, Pace::Durations(_)) => own_frames(clip, settings.time, duration),
    };
    Ok(timing?.with_plays(if clip.end().is_some() { Plays::ONCE } else { Plays::Forever }))
}

/// One cycle, for the file to repeat. A ping-pong that ends is unrolled, since its last frame
/// isn't its cycle's. So is a loop in a video at another rate, which would round up every cycle.
fn one_play(clip: &Clip, rate: Option<Rate>, format: Format) -> Result<Timing> {
    let can_repeat = rate.is_none() || !matches!(format, Format::Mp4 | Format::WebM);
    let keys = clip.keys().len() as u64;
    let (steps, length, plays) = match clip.steps().zip(clip.end()) {
        None => (keys, clip.cycle(), Plays::Forever),
        Some((steps, _)) if clip.settings().repeat == Repeat::Loop && can_repeat => {
            let plays = NonZeroU32::new((steps / keys) as u32).map_or(Plays::ONCE, Plays::Times);
            (keys, clip.cycle(), plays)
        }
        Some((steps, end)) => (steps, end, Plays::ONCE),
    };
    let timing = match (rate, &clip.settings().pace) {
        (Some(rate), _) => Timing::lasting(rate, length),
        (None, &Pace::Fps(fps)) => Timing::even(fps, steps),
        (None, Pace::Durations(_)) => own_frames(clip, Time::ZERO, length),
    };
    Ok(timing?.with_plays(plays))
}

/// The frames of a clip with durations, cut to `duration` from `start`. A held one lasts to the end.
fn own_frames(clip: &Clip, start: Time, duration: Time) -> Result<Timing> {
    let (cycle, start) = (clip.cycle().ticks(), start.ticks());
    let end = start + duration.ticks();
    let keys = clip.keys().iter().map(|key| clip.unit_rate().time_of(key.start.into()).ticks());
    let begins =
        (start.div_euclid(cycle)..).flat_map(|nth| keys.clone().map(move |at| nth * cycle + at));
    let last = clip.end().map_or(end, |over| end.min(over.ticks()));
    let changes = begins.skip_while(|&at| at <= start).take_while(|&at| at < last);
    let lengths = changes
        .chain((end > start).then_some(end))
        .scan(start, |since, at| Some((at - std::mem::replace(since, at)).unsigned_abs()));
    Timing::uneven(TICK_RATE, lengths)
}
