//! Picks the frames, and their order, from a folder, a pattern or a list of paths.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use kineo_core::Error;
use rayon::prelude::*;

use super::image::{self, EXTENSIONS};
use super::numbering::{self, Name};
use super::pattern::Pattern;
use super::source::flipbook_file_of;
use crate::{Failure, write};

/// The frames in playing order, and the files that might have been taken for frames.
pub(super) struct Listing {
    pub frames: Vec<PathBuf>,
    pub left_out: Vec<PathBuf>,
}

#[derive(Clone)]
struct File {
    path: PathBuf,
    name: Name,
}

/// Files that one of their names' numbers counts.
struct Run {
    files: Vec<File>,
    counter: usize,
}

/// The one numbered sequence in a folder, or all its still images if it has none.
pub(super) fn of_folder(folder: &Path) -> Result<Listing, Failure> {
    let refuse = |message: String| Failure::in_file(folder, Error::new(message));
    let files = stills(images_in(folder)?);
    if files.is_empty() {
        let advice = "give a folder of numbered images, or name a sheet or an animation itself";
        return Err(refuse(format!("this folder has no frames; {advice}")));
    }
    if let [only] = &files[..]
        && let atlas = only.path.with_extension("json")
        && atlas.is_file()
    {
        return Err(refuse(format!(
            "this folder has an atlas, not frames; give {}",
            atlas.display()
        )));
    }
    let runs = runs(&files);
    let frames = match &labelled(&files, &runs).map_or(runs, |run| vec![run])[..] {
        [] => files.clone(),
        [run] => run.unnumbered_first(&files).into_iter().chain(run.checked()?).cloned().collect(),
        several => return Err(refuse(several_sequences(several))),
    };
    let mut left_out = paths(files);
    let frames = paths(frames);
    let taken: rustc_hash::FxHashSet<&PathBuf> = frames.iter().collect();
    left_out.retain(|path| !taken.contains(path));
    Ok(Listing { frames, left_out })
}

/// The still images that match a pattern in its last component, in natural order.
pub(super) fn of_pattern(path: &Path, pattern: &Pattern) -> Result<Listing, Failure> {
    let mut matches = images_in(path.parent().unwrap_or(path))?;
    matches.retain(|path| pattern.matches(&file_name(path)));
    let files = stills(matches);
    if files.is_empty() {
        let cause = "no still image matches this pattern; check the path";
        return Err(Failure::in_file(path, Error::new(cause)));
    }
    Ok(Listing { frames: checked(files, path)?, left_out: Vec::new() })
}

/// The paths as they were given, but for numbered ones that a shell has sorted as text.
pub(super) fn of_list(list: &[PathBuf]) -> Result<Listing, Failure> {
    // What `*` drags in is dropped, but a mistyped name is not.
    let is_stray = |path: &Path| path.is_file() && (!is_image_name(path) || is_finished(path));
    let (left_out, frames): (Vec<_>, Vec<_>) =
        list.par_iter().cloned().partition(|path| is_stray(path));
    if frames.len() < 2 {
        let cause = "several inputs must be the frames of one animation; give one of these alone";
        return Err(Failure::in_file(&list[0], Error::new(cause)));
    }
    let mut files = without_rendered(frames.into_iter().map(File::new).collect());
    for family in files.chunk_by_mut(File::is_kin) {
        if is_sorted_as_text(family) {
            family.sort_by_cached_key(|file| file.name.natural_key());
        }
    }
    Ok(Listing { frames: checked(files, &list[0])?, left_out })
}

fn is_sorted_as_text(family: &[File]) -> bool {
    family.array_windows().all(|[one, next]| one.name.sorts_as_text_before(&next.name))
}

/// Sequences may follow one another, but not interleave. One in an order that someone chose
/// has no gaps.
fn checked(files: Vec<File>, input: &Path) -> Result<Vec<PathBuf>, Failure> {
    let is_ascending = |run: &Run| run.files.is_sorted_by_key(|file| file.name.natural_key());
    let ascending: Vec<Run> = runs(&files).into_iter().filter(is_ascending).collect();
    let changes = files.array_windows().filter(|[one, next]| !one.is_kin(next)).count();
    let outside = files.len() - ascending.iter().map(|run| run.files.len()).sum::<usize>();
    let has_twins = |run: &Run| run.twins().is_some_and(|[one, twin]| one.path != twin.path);
    if ascending.len() > 1 && changes >= ascending.len() + 2 * outside {
        return Err(Failure::in_file(input, Error::new(several_sequences(&ascending))));
    }
    for run in ascending.iter().filter(|run| run.twins().is_none() || has_twins(run)) {
        run.checked()?;
    }
    Ok(paths(files))
}

fn several_sequences(runs: &[Run]) -> String {
    const MOST_NAMED: usize = 6;
    let named = runs.iter().take(MOST_NAMED).map(Run::pattern).collect::<Vec<_>>();
    let more = if runs.len() > MOST_NAMED { " and more" } else { "" };
    let example = runs[0].files[0].path.with_file_name(&named[0]);
    format!(
        "there are {} sequences, {}{more}; pick one with a pattern, as in '{}'",
        runs.len(),
        named.join(" and "),
        example.display()
    )
}

/// The sequences of two files or more, each in the order of `files`.
fn runs(files: &[File]) -> Vec<Run> {
    let numbered = files.iter().filter(|file| file.name.is_numbered()).cloned();
    let family = |file: &File| (file.path.parent().map(Path::to_owned), file.name.family.clone());
    let mut runs = Vec::new();
    for family in grouped(numbered, family) {
        if family.iter().all(|file| file.name.ends_in_time_of_day()) {
            continue;
        }
        let (counter, is_unique) = numbering::counter(&names(&family));
        let others = |file: &File| (!is_unique).then(|| file.name.without(counter));
        runs.extend(grouped(family, others).map(|files| Run { files, counter }));
    }
    runs.retain(|run| run.files.len() > 1);
    runs
}

/// A sequence whose frames have their own words after the number, as exported layers do:
/// `01_crouch`, `02_leap`, `03_leap`. It must hold all of `runs`, which see only parts of it.
fn labelled(files: &[File], runs: &[Run]) -> Option<Run> {
    let counted = files.iter().filter(|file| file.name.lead().is_some()).cloned();
    let files =
        grouped(counted, |file| file.name.lead().map(str::to_owned)).max_by_key(Vec::len)?;
    let (lead, in_runs) = (files[0].name.lead(), || runs.iter().flat_map(|run| &run.files));
    if files.len() < 2 || !in_runs().all(|file| file.name.lead() == lead) {
        return None;
    }
    let whole = Run { files, counter: 0 };
    // A far-off number beside a plain sequence is a stray, and no sign of missing frames.
    let is_mostly_plain = runs.iter().any(|run| 2 * run.files.len() > whole.files.len());
    let is_dated = whole.files.iter().all(|file| file.name.ends_in_time_of_day());
    let is_sound = whole.twins().is_none() && !is_dated;
    (is_sound && (!is_mostly_plain || whole.checked().is_ok())).then_some(whole)
}

fn grouped<Key: Ord>(
    files: impl IntoIterator<Item = File>,
    key: impl Fn(&File) -> Key,
) -> impl Iterator<Item = Vec<File>> {
    let mut groups = BTreeMap::<Key, Vec<File>>::new();
    files.into_iter().for_each(|file| groups.entry(key(&file)).or_default().push(file));
    groups.into_values()
}

impl Run {
    fn pattern(&self) -> String {
        self.files[0].name.with(self.counter, "#")
    }

    fn was_rendered(&self) -> bool {
        write::is_sealed(&self.files[0].path, &file_name(&self.files[0].path))
    }

    /// Two neighbours with one number: `f1.png` and `f1.jpg`, or `f1.png` and `f01.png`.
    fn twins(&self) -> Option<&[File; 2]> {
        let number = |file: &File| file.name.number(self.counter);
        self.files.array_windows().find(|[one, next]| number(one) == number(next))
    }

    /// Its files, if each number is there once.
    fn checked(&self) -> Result<&[File], Failure> {
        if let Some([one, twin]) = self.twins() {
            let (twin, advice) = (file_name(&twin.path), "move one away, or give a pattern");
            let message = format!("{twin} has the same number, so there are two sequences");
            return Err(Failure::in_file(&one.path, Error::new(format!("{message}; {advice}"))));
        }
        let Some((name, missing)) = numbering::gap(&names(&self.files), self.counter) else {
            return Ok(&self.files);
        };
        let others = if missing > 1 { format!(", with {} more", missing - 1) } else { "".into() };
        let message = format!("this frame is missing{others}; restore it, or renumber the rest");
        Err(Failure::in_file(&self.files[0].path.with_file_name(name), Error::new(message)))
    }

    /// File managers number copies from 2: `walk.png`, `walk 2.png`, `walk 3.png`.
    fn unnumbered_first<'a>(&self, files: &'a [File]) -> Option<&'a File> {
        let words = |file: &File| file.name.family.replace(|c: char| !c.is_alphabetic(), "");
        let second = Some(&self.files[0]).filter(|file| file.name.number(self.counter) == 2)?;
        files.iter().find(|file| !file.name.is_numbered() && words(file) == words(second))
    }
}

impl File {
    fn new(path: PathBuf) -> Self {
        Self { name: Name::new(&file_name(&path)), path }
    }

    fn is_kin(&self, other: &Self) -> bool {
        self.name.family == other.name.family && self.path.parent() == other.path.parent()
    }
}

fn images_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let unreadable = |cause| Failure::in_file(listed, image::unreadable(cause));
    let entries = fs::read_dir(listed).map_err(unreadable)?;
    let paths = entries.map(|entry| Ok(folder.join(entry?.file_name())));
    let mut paths = paths.collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
    paths.retain(|path| is_image_name(path) && !path.is_dir());
    Ok(paths)
}

/// macOS leaves a hidden `._f1.png` beside `f1.png` on other systems' disks.
fn is_image_name(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let is_known = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    is_known && !file_name(path).starts_with('.')
}

/// Whether it is a sheet with a flipbook file, or an animation: what frames are made into.
fn is_finished(image: &Path) -> bool {
    flipbook_file_of(image).is_some() || matches!(image::animation(image), Ok(Some(_)))
}

/// Those of `images` that may be frames, in natural order.
fn stills(images: Vec<PathBuf>) -> Vec<File> {
    let stills = images.into_par_iter().filter(|path| !is_finished(path));
    let mut files: Vec<File> = stills.map(File::new).collect();
    files.sort_by_cached_key(|file| file.name.natural_key());
    without_rendered(files)
}

/// Drops the frames that Kineo rendered into a folder, if those it rendered them from are there too.
fn without_rendered(mut files: Vec<File>) -> Vec<File> {
    let (rendered, others): (Vec<Run>, _) = runs(&files).into_iter().partition(Run::was_rendered);
    if !others.is_empty() {
        files.retain(|file| !rendered.iter().any(|run| run.files[0].is_kin(file)));
    }
    files
}

fn names(files: &[File]) -> Vec<&Name> {
    files.iter().map(|file| &file.name).collect()
}

fn paths(files: Vec<File>) -> Vec<PathBuf> {
    files.into_iter().map(|file| file.path).collect()
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
