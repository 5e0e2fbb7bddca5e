//! Which frames go on the sheet, in what order, and the keys that play them there.

use std::collections::{HashMap, HashSet};
use std::iter;
use std::path::Path;

use kineo_core::file::{Cells, ClipSpec, FlipbookSpec};
use kineo_core::{Clip, ClipSettings, Error, Grid, Material, Pace, Result, Size, Wrap};

use super::Pack;
use crate::read::{Content, Options};
use crate::tools::{self, Layout, LayoutRequest, Rect};

pub(super) struct Plan {
    /// The input's frame for each cell of the sheet.
    pub sources: Vec<u32>,
    /// How many different frames the input plays.
    pub source_frames: u32,
    /// The keys that play the sheet.
    pub spec: FlipbookSpec,
    pub layout: LayoutRequest,
}

impl Plan {
    /// `spec` plays the frames of `content`. An error's key is a flag.
    pub(super) fn new(
        pack: &Pack,
        content: &Content,
        mut spec: FlipbookSpec,
        options: &Options,
    ) -> Result<Self> {
        if options.part.is_some() {
            spec.clips.clear();
        }
        let clips: Vec<Clip> = clips_of(content).take(1 + spec.clips.len()).cloned().collect();
        let played: Vec<ClipSettings> = clips.iter().map(|clip| clip.settings().clone()).collect();
        let source_frames = in_order(&played).len() as u32;
        let every = pack.every.filter(|every| every.get() > 1);
        let kept = match every {
            Some(every) => {
                tools::thin(&clips, every).map_err(|it| Error::at("every", it.message))?
            }
            None => played,
        };

        let fixed_grid = fixed_grid(pack, content, &spec)?;
        let sources =
            fixed_grid.map_or_else(|| in_order(&kept), |grid| (0..grid.cells()).collect());
        let cell_of: HashMap<u32, u32> = sources.iter().copied().zip(0..).collect();
        for (keys, mut settings) in clip_keys(&mut spec).zip(kept) {
            settings.cells.iter_mut().for_each(|cell| *cell = cell_of[cell]);
            match every {
                Some(_) => restate(keys, settings),
                None => keys.cells = Some(Cells(settings.cells)),
            }
        }
        state_choices(&mut spec);
        let layout = LayoutRequest { grid: fixed_grid.or(pack.layout.grid), ..pack.layout };
        Ok(Self { sources, source_frames, spec, layout })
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
fn clips_of(content: &Content) -> impl Iterator<Item = &Clip> {
    let named: Vec<_> = match content {
        Content::Flipbook(opened) => opened.flipbook.named_clips().collect(),
        Content::Sequence(opened) => opened.named_clips().collect(),
        Content::Scene(_) => Vec::new(),
    };
    content.main_clip().into_iter().chain(named.into_iter().map(|(_, clip)| clip))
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
    if pack.layout.grid.is_some_and(|asked| asked != grid) {
        let cause = "this flipbook shows its cells' neighbours, so they must stay on";
        return Err(Error::at("layout", format!("{cause} a {grid} grid; or add --wrap cell")));
    }
    Ok(Some(grid))
}

/// Sets the keys that [`tools::respace`] changes.
pub(super) fn restate(keys: &mut ClipSpec, settings: ClipSettings) {
    let narrow = |frames: Vec<usize>| frames.into_iter().map(|frame| frame as u32).collect();
    let markers = settings.markers.into_iter().map(|(name, frames)| (name, narrow(frames)));
    keys.markers = keys.markers.is_some().then(|| markers.collect());
    keys.start = settings.start.map(|frame| frame as u32);
    keys.cells = Some(Cells(settings.cells));
    if let Pace::Fps(rate) = settings.pace {
        (keys.fps, keys.durations) = (Some(rate), None);
    }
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
