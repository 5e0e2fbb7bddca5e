//! Which frames go on the sheet, in what order, and the keys that play them there.

use std::collections::{HashMap, HashSet};
use std::iter;
use std::num::NonZeroU32;
use std::path::Path;

use kineo_core::file::{Cells, ClipSpec, FlipbookSpec};
use kineo_core::{
    Clip, ClipSettings, Error, Grid, Material, Motion, Pace, Result, Size, Time, Wrap,
};

use super::Pack;
use super::runs::runs;
use super::script::Script;
use super::stamp::Stride;
use super::vectors::{Origin, motion_path};
use crate::read::Content;
use crate::tools::{self, Layout, LayoutRequest, Rect};

pub(super) struct Plan {
    pub script: Script,
    /// The script's shot for each cell of the sheet.
    pub shots: Vec<u32>,
    /// How many different frames the input plays.
    pub source_frames: u32,
    /// How many the script has.
    pub dense_frames: u32,
    pub stride: Stride,
    /// `None` if there is to be no motion sheet.
    pub vectors: Option<Origin>,
    /// The keys that play the sheet.
    pub spec: FlipbookSpec,
    pub layout: LayoutRequest,
}

impl Plan {
    /// `spec` plays the frames of `content`, and `script` has its clips. An error's key is a flag.
    pub(super) fn new(
        pack: &Pack,
        content: &Content,
        mut spec: FlipbookSpec,
        mut script: Script,
    ) -> Result<Self> {
        let source_frames = count_cells_of(clips_of(content).take(script.clips.len()));
        let main_frames = script.clips[0].settings().cells.len() as u64;
        script.shoot(pack.retime)?;
        let (clips, every) = (&script.clips, pack.every.unwrap_or(NonZeroU32::MIN));
        let kept_frames =
            tools::kept_frames(clips, every).map_err(|it| Error::at("every", it.message))?;
        let thinned = |(clip, kept): (&Clip, &Vec<usize>)| match every.get() {
            1 => Ok(clip.settings().clone()),
            _ => tools::thin(clip, kept),
        };
        let kept: Vec<_> = clips.iter().zip(&kept_frames).map(thinned).collect::<Result<_>>()?;

        let fixed_grid = fixed_grid(pack, content, &spec)?;
        let shots = fixed_grid.map_or_else(|| in_order(&kept), |grid| (0..grid.cells()).collect());
        let cell_of: HashMap<u32, u32> = shots.iter().copied().zip(0..).collect();
        let is_reworked = every.get() > 1 || pack.retime.is_some() || pack.close_loop;
        let has_all_frames = every.get() == 1 && script.shots.is_none();
        let vectors = match own_motion(content) {
            Some(own) if !pack.motion && has_all_frames && keeps_neighbors(&kept, &cell_of) => {
                Some(Origin::Carried(own.clone()))
            }
            own => (pack.motion || own.is_some())
                .then(|| Origin::Baked(runs(clips, &kept_frames, &cell_of))),
        };

        for (keys, mut settings) in clip_keys(&mut spec).zip(kept) {
            settings.cells.iter_mut().for_each(|cell| *cell = cell_of[cell]);
            if pack.close_loop {
                (keys.repeat, keys.plays) = (Some(settings.repeat), settings.plays);
            }
            if is_reworked {
                restate(keys, settings);
            } else {
                keys.cells = Some(Cells(settings.cells));
            }
        }
        state_choices(&mut spec);
        if vectors.is_some() {
            spec.motion.sheet = motion_path(&pack.output).file_name().map(Into::into);
            // The true strength is known only when the vectors are.
            spec.motion.strength = Some(0.0);
        }
        let shot_frames = clips[0].settings().cells.len() as u64;
        Ok(Self {
            dense_frames: count_cells_of(clips.iter()),
            stride: Stride::new(main_frames * u64::from(every.get()), shot_frames),
            layout: LayoutRequest { grid: fixed_grid.or(pack.layout.grid), ..pack.layout },
            script,
            shots,
            source_frames,
            vectors,
            spec,
        })
    }

    /// States the sheet, on which the `window` of frames of `size` lies as in `layout`.
    pub(super) fn place(
        &mut self,
        sheet: &Path,
        size: Size,
        window: Rect,
        layout: &Layout,
    ) -> Result<()> {
        let (Grid { columns, rows, margin, spacing }, cut) = (layout.grid, &mut self.spec.cut);
        (cut.sheet, cut.grid) = (sheet.file_name().map(Into::into), Some(Grid::new(columns, rows)));
        [cut.margin, cut.spacing] = [margin, spacing].map(|gap| (gap != [0; 2]).then_some(gap));
        for (frame, part) in [(size, window), (layout.frame, Rect::whole(layout.cell))] {
            if part != Rect::whole(frame) {
                let pivot = self.spec.look.pivot.unwrap_or(Material::default().pivot);
                self.spec.look.pivot = Some(part.pivot_within(frame, pivot));
            }
        }
        super::edits::rehearse(&self.spec).map(drop)
    }
}

/// The main clip, and then the named ones.
pub(super) fn clips_of(content: &Content) -> impl Iterator<Item = &Clip> {
    let named: Vec<_> = match content {
        Content::Flipbook(opened) => opened.flipbook.named_clips().collect(),
        Content::Sequence(opened) => opened.named_clips().collect(),
        Content::Scene(_) => Vec::new(),
    };
    content.main_clip().into_iter().chain(named.into_iter().map(|(_, clip)| clip))
}

fn count_cells_of<'a>(clips: impl Iterator<Item = &'a Clip>) -> u32 {
    clips.flat_map(|clip| &clip.settings().cells).collect::<HashSet<_>>().len() as u32
}

fn own_motion(content: &Content) -> Option<&Motion> {
    let Content::Flipbook(opened) = content else { return None };
    opened.flipbook.motion()
}

/// Whether frames that play in turn and are neighbours on the sheet were so in the input, the same
/// way round. If not, the input's vectors lead to other frames.
fn keeps_neighbors(clips: &[ClipSettings], cell_of: &HashMap<u32, u32>) -> bool {
    clips.iter().flat_map(|clip| clip.cells.array_windows()).all(|[one, next]| {
        let step = cell_of[next].wrapping_sub(cell_of[one]);
        cell_of[next].abs_diff(cell_of[one]) != 1 || step == next.wrapping_sub(*one)
    })
}

/// The keys of the main clip, and then of the named ones.
pub(super) fn clip_keys(spec: &mut FlipbookSpec) -> impl Iterator<Item = &mut ClipSpec> {
    iter::once(&mut spec.clip).chain(spec.clips.iter_mut().map(|(_, keys)| keys))
}

/// Each cell that plays, once. A lone clip's are in its order, which then needs no list.
fn in_order(clips: &[ClipSettings]) -> Vec<u32> {
    let mut seen = HashSet::new();
    let all = clips.iter().flat_map(|clip| clip.cells.iter().copied());
    let mut cells: Vec<u32> = all.filter(|&cell| seen.insert(cell)).collect();
    if clips.len() > 1 {
        cells.sort_unstable();
    }
    cells
}

/// The input's grid, if the flipbook shows a cell's neighbours and so needs every cell where it is.
fn fixed_grid(pack: &Pack, content: &Content, spec: &FlipbookSpec) -> Result<Option<Grid>> {
    let (look, plain) = (&spec.look, Material::default());
    let is_shifted = look.tiling.is_some_and(|tiling| tiling != plain.tiling)
        || look.offset.is_some_and(|offset| offset != plain.offset);
    if is_shifted && pack.trim {
        let cause = "this flipbook's `tiling` or `offset` counts in whole frames";
        return Err(Error::at("trim", format!("{cause}; leave --trim out")));
    }
    let (Content::Flipbook(opened), true) = (content, is_shifted && look.wrap == Some(Wrap::Sheet))
    else {
        return Ok(None);
    };
    let Grid { columns, rows, .. } = opened.flipbook.sheet().grid();
    let grid = Grid::new(columns, rows);
    if pack.retime.is_some() || pack.close_loop {
        let flag = if pack.close_loop { "loop" } else { "retime" };
        let cause = "this flipbook shows its cells' neighbours, so it can have no new frames";
        return Err(Error::at(flag, format!("{cause}; or add --wrap cell")));
    }
    if pack.layout.grid.is_some_and(|asked| asked != grid) {
        let cause = "this flipbook shows its cells' neighbours, so they must stay on";
        return Err(Error::at("layout", format!("{cause} a {grid} grid; or add --wrap cell")));
    }
    Ok(Some(grid))
}

/// Sets the keys that change with the number of frames.
pub(super) fn restate(keys: &mut ClipSpec, settings: ClipSettings) {
    let narrow = |frames: Vec<usize>| frames.into_iter().map(|frame| frame as u32).collect();
    let markers = settings.markers.into_iter().map(|(name, frames)| (name, narrow(frames)));
    keys.markers = keys.markers.is_some().then(|| markers.collect());
    keys.start = settings.start.map(|frame| frame as u32);
    keys.cells = Some(Cells(settings.cells));
    let millis = |time: &Time| (time.ticks() * 1000) as f64 / Time::TICKS_PER_SECOND as f64;
    (keys.fps, keys.durations) = match settings.pace {
        Pace::Fps(rate) => (Some(rate), None),
        Pace::Durations(times) => (None, Some(times.iter().map(millis).collect())),
    };
}

/// Leaves nothing to a guess or a default that a reader might not share.
fn state_choices(spec: &mut FlipbookSpec) {
    count_cells(spec);
    if spec.clip.durations.is_none() {
        spec.clip.fps.get_or_insert(Pace::DEFAULT_FPS);
    }
    spec.look.filter.get_or_insert_default();
}

/// Writes a main list of cells that runs 0, 1, 2 and so on as `frames`.
pub(super) fn count_cells(spec: &mut FlipbookSpec) {
    let counted =
        spec.clip.cells.take_if(|cells| cells.0.iter().copied().eq(0..cells.0.len() as u32));
    spec.cut.frames = counted.map(|cells| cells.0.len() as u32);
}
