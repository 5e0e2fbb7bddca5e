//! Carries what a person changed in a flipbook file over to the next run's keys.
//!
//! It is a three-way merge, whose base is the earlier run's [`Stamp`].

use std::collections::HashSet;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Clip, ClipSettings, Flipbook, Grid, Image, Result, Sheet, Size};

use super::plan::{clip_keys, count_cells, restate};
use super::stamp::Stamp;
use crate::edit::document::{Entry, entries};
use crate::tools;

/// The keys that describe the image itself, which no edit can change.
const CUT: [&str; 4] = ["sheet", "grid", "margin", "spacing"];

/// One run's keys and its stamp.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub spec: &'a FlipbookSpec,
    pub stamp: &'a Stamp,
}

/// A choice in a clip or at the top level. Keys that displace each other are one choice.
type Choice = (Option<String>, &'static str);

fn choice(entry: &Entry) -> Choice {
    let key = match entry.key {
        "durations" => "fps",
        "frames" => "cells",
        key => key,
    };
    (entry.clip.clone(), key)
}

/// The entries of the `new` run with the edits in `old` over them, and the names of those edits.
///
/// `old.spec` is the file as it now is. A key that `flags` gives wins over an edit.
pub(super) fn merge(old: Run, new: Run, flags: &FlipbookSpec) -> Result<(Vec<Entry>, Vec<String>)> {
    let (found, stated) = (entries(old.spec), entries(new.spec));
    let flagged: HashSet<Choice> = entries(flags).iter().map(choice).collect();
    let is_recounted = stated.iter().any(|entry| entry.key == "frames" && !old.stamp.has(entry));
    let is_open = |entry: &&Entry| {
        let is_stale = entry.key == "frames" && is_recounted && old.stamp.every == new.stamp.every;
        let is_baked = entry.key == "motion" && (old.stamp.has_motion || new.stamp.has_motion);
        !CUT.contains(&entry.key) && !is_stale && !is_baked && !flagged.contains(&choice(entry))
    };
    let has_clip =
        |entries: &[Entry], entry: &Entry| entries.iter().any(|it| it.clip == entry.clip);

    let changed: Vec<&Entry> =
        found.iter().filter(is_open).filter(|it| !old.stamp.has(it)).collect();
    // A clip that the input no longer has stays whole if a person worked on it.
    let is_adopted = |entry: &&Entry| {
        !has_clip(&stated, entry) && changed.iter().any(|it| it.clip == entry.clip)
    };
    let mut edited: HashSet<Choice> =
        changed.iter().copied().chain(found.iter().filter(is_adopted)).map(choice).collect();
    let mut names: Vec<String> = changed
        .iter()
        .map(|it| it.clip.as_ref().map_or(it.key.into(), |name| format!("clips.{name}")))
        .collect();
    names.dedup();

    // What a person deleted stays away, but the main clip's frames are always stated.
    let is_missing = |entry: &&Entry| found.iter().all(|it| choice(it) != choice(entry));
    let is_wanted = |entry: &&Entry| choice(entry) == (None, "cells");
    for deleted in stated
        .iter()
        .filter(is_open)
        .filter(is_missing)
        .filter(|it| old.stamp.has(it) && !is_wanted(it))
    {
        let goes_too = |entry: &&Entry| {
            *entry == deleted || entry.clip == deleted.clip && !has_clip(&found, entry)
        };
        edited.extend(stated.iter().filter(goes_too).map(choice));
    }

    let mut followed = old.spec.clone();
    follow_window(&mut followed, old.stamp, new.stamp);
    if old.stamp.every != new.stamp.every {
        follow_every(&mut followed, old.stamp, new, &mut edited)?;
    }
    let kept = entries(&followed).into_iter().filter(|entry| edited.contains(&choice(entry)));
    let fresh = stated.iter().filter(|entry| !edited.contains(&choice(entry))).cloned();
    Ok((fresh.chain(kept).collect(), names))
}

/// Keeps the pivot on its point of the picture when the trim changes.
fn follow_window(spec: &mut FlipbookSpec, old: &Stamp, new: &Stamp) {
    if (old.frame, old.window) != (new.frame, new.window) {
        let moved =
            |pivot| new.window.pivot_within(new.frame, old.window.pivot_without(old.frame, pivot));
        spec.look.pivot = spec.look.pivot.map(moved);
    }
}

/// Renumbers and retimes each clip of `spec` for a sheet that keeps another share of the frames.
fn follow_every(
    spec: &mut FlipbookSpec,
    old: &Stamp,
    new: Run,
    edited: &mut HashSet<Choice>,
) -> Result<()> {
    let (before, after) = (rehearse(spec)?, rehearse(new.spec)?);
    let scaled = |number: usize| old.every.convert(number, new.stamp.every);
    let names = [None].into_iter().chain(before.named_clips().map(|(name, _)| Some(name)));
    for ((name, clip), keys) in names.zip(before.clips()).zip(clip_keys(spec)) {
        let choice = |key| (name.map(str::to_owned), key);
        let settings = if edited.contains(&choice("cells")) {
            edited.insert(choice("fps"));
            renumbered(clip, |cell| scaled(cell as usize) as u32)?
        } else if let Ok(stated) = after.clip(name) {
            let cells = &stated.settings().cells;
            tools::respace(clip, cells.clone(), |frame| scaled(frame).min(cells.len() - 1))?
        } else {
            continue;
        };
        restate(keys, settings);
    }
    count_cells(spec);
    Ok(())
}

/// `clip` on the cells that `moved` gives for its own. Frames that fall on one cell become one.
fn renumbered(clip: &Clip, moved: impl Fn(u32) -> u32) -> Result<ClipSettings> {
    let (mut cells, mut frames, mut last) = (Vec::new(), Vec::new(), None);
    for &cell in &clip.settings().cells {
        let is_held = last.replace(cell) == Some(cell);
        if is_held || cells.last() != Some(&moved(cell)) {
            cells.push(moved(cell));
        }
        frames.push(cells.len() - 1);
    }
    tools::respace(clip, cells, |frame| frames[frame])
}

/// Builds `spec` on a sheet of one texel for each cell, which checks it and resolves its clips.
pub(super) fn rehearse(spec: &FlipbookSpec) -> Result<Flipbook> {
    let Grid { columns, rows, .. } = spec.grid()?;
    let is_used = |cell| spec.cut.frames.is_none_or(|frames| cell < frames);
    let texel = |x, y| if is_used(y * columns + x) { [255; 4] } else { [0; 4] };
    let image = Image::from_fn(Size::new(columns, rows).checked()?, texel);
    let sheet = Sheet::new(image.clone(), Grid::new(columns, rows))?;
    let motion = spec.motion.sheet_path()?.map(|_| spec.motion.build(image, &sheet));
    spec.build_with(sheet, motion.transpose()?)
}
