//! Writes a cycle of holds as a clip, in the plainest terms that play it.

use kineo_core::{ClipSettings, Pace, Rate, Repeat, Result, Time};

use super::timeline::Cycle;

/// The clip, and the seconds by which the shader's steps come before its own.
pub(super) fn clip_of(
    cycle: &Cycle,
    cell_at: impl Fn([f64; 2]) -> u32,
) -> Result<(ClipSettings, f64)> {
    let cells: Vec<u32> = cycle.holds.iter().map(|hold| cell_at(hold.uv)).collect();
    let mut lengths: Vec<f64> = cycle.holds.iter().map(|hold| hold.seconds).collect();
    let first = lengths[0];
    lengths[0] = cycle.first_in_full.unwrap_or(first);
    let whole = &lengths[usize::from(cycle.first_in_full.is_none() && lengths.len() > 2)..];
    let frame = whole.iter().copied().fold(f64::INFINITY, f64::min);
    // The last frame of a clip that stops has its share, and then holds.
    lengths.iter_mut().filter(|length| length.is_infinite()).for_each(|length| *length = frame);
    let first_frames = (first / frame - 0.02).ceil().max(1.0);
    let repeat = if cycle.first_in_full.is_some() { Repeat::Loop } else { Repeat::Once };

    let mut counts: Vec<f64> = lengths.iter().map(|length| length / frame).collect();
    if repeat == Repeat::Once {
        counts[0] = first_frames;
    }
    let is_even = counts.iter().all(|count| (count - count.round()).abs() < 1e-3)
        && counts.iter().sum::<f64>() <= 1.5 * counts.len() as f64 + 1.1;
    if !is_even {
        return Ok((uneven(cells, lengths, first, repeat)?, 0.0));
    }
    let repeated =
        cells.iter().zip(&counts).map(|(&cell, count)| vec![cell; count.round() as usize]);
    let mut cells: Vec<u32> = repeated.flatten().collect();
    cells.rotate_left((counts[0].round() - first_frames).max(0.0) as usize);
    let settings = ClipSettings {
        pace: Pace::Fps(rate_of(frame.recip())?),
        repeat,
        ..ClipSettings::of(cells)
    };
    Ok((plainest(settings), first_frames * frame - first))
}

/// A loop's first hold is cut in two where time 0 falls in it.
fn uneven(
    mut cells: Vec<u32>,
    mut lengths: Vec<f64>,
    first: f64,
    repeat: Repeat,
) -> Result<ClipSettings> {
    let before_zero = std::mem::replace(&mut lengths[0], first) - first;
    if before_zero > 1e-4 {
        cells.push(cells[0]);
        lengths.push(before_zero);
    }
    let durations = lengths.into_iter().map(Time::from_seconds).collect::<Result<_>>()?;
    Ok(ClipSettings { pace: Pace::Durations(durations), repeat, ..ClipSettings::of(cells) })
}

/// The simplest fraction that a material's 32-bit numbers may have stood for.
fn rate_of(measured: f64) -> Result<Rate> {
    let top = |bottom: u32| measured * f64::from(bottom);
    let is_exact = |&bottom: &u32| (top(bottom).round() / top(bottom) - 1.0).abs() < 1.5e-7;
    let bottom = (1..=1000).find(is_exact).unwrap_or(100_000);
    Rate::new(top(bottom).round() as u64, bottom.into())
}

/// Says with `start`, `reverse` and ping-pong what a list of cells would say at length.
fn plainest(listed: ClipSettings) -> ClipSettings {
    let count = listed.cells.len();
    let is_falling = |cells: &[u32]| cells.is_sorted_by(|a, b| a > b);
    if listed.repeat == Repeat::Once {
        let reverse = is_falling(&listed.cells);
        let cells =
            if reverse { listed.cells.iter().rev().copied().collect() } else { listed.cells };
        return ClipSettings { cells, reverse, ..listed };
    }
    let lowest = (0..count).min_by_key(|&at| listed.cells[at]).unwrap_or(0);
    let mut cells = listed.cells.clone();
    cells.rotate_left(lowest);
    let (start, turn) = ((count - lowest) % count, count / 2);
    let is_mirrored = count.is_multiple_of(2) && (1..turn).all(|at| cells[at] == cells[count - at]);
    let (start, repeat, reverse) =
        if count > 2 && is_falling(&cells[1..]) && cells[count - 1] > cells[0] {
            cells[1..].reverse();
            (Some(lowest).filter(|&at| at != count - 1), Repeat::Loop, true)
        } else if count > 2 && is_mirrored && start <= turn {
            cells.truncate(turn + 1);
            (Some(start).filter(|&at| at > 0), Repeat::PingPong, false)
        } else {
            (Some(start).filter(|&at| at > 0), Repeat::Loop, false)
        };
    ClipSettings { cells, start, repeat, reverse, ..listed }
}
