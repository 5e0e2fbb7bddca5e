//! Measures an image once, and lists the candidates that the models choose among.

use kineo_core::{Grid, Image};

use crate::ground::Ground;
use crate::model::{Model, normalize};
use crate::profile::Profile;
use crate::split::Split;
use crate::thumbnail::Thumbnail;
use crate::{axis_evidence, gaps, grid_evidence};

/// How many splits of each axis go on to be tried as grids.
const SHORTLIST: usize = 5;

/// The evidence in one image.
pub struct Survey {
    /// For each axis, every split with its evidence.
    splits: [Vec<(Split, Vec<f32>)>; 2],
    profiles: [Profile; 2],
    thumbnail: Thumbnail,
    ground: Ground,
    named: [Vec<u32>; 2],
}

impl Survey {
    /// Measures `image`. The `named` grids are tried however unlikely they look.
    pub fn new(image: &Image, named: &[Grid]) -> Self {
        let ground = Ground::of(image);
        let named: [Vec<u32>; 2] =
            [0, 1].map(|axis| named.iter().map(|grid| [grid.columns, grid.rows][axis]).collect());
        let along = |axis: usize| {
            let profile = Profile::new(image, &ground, axis);
            let weighed = |split| {
                (split, axis_evidence::gather(&profile, split, &ground, image.size(), axis))
            };
            (Split::all(&profile, &named[axis]).into_iter().map(weighed).collect(), profile)
        };
        let ((across, thumbnail), down) =
            rayon::join(|| (along(0), Thumbnail::new(image, &ground)), || along(1));
        Self { splits: [across.0, down.0], profiles: [across.1, down.1], thumbnail, ground, named }
    }

    /// Whether the image is all ground, so that its pixels say nothing.
    pub(crate) fn is_blank(&self) -> bool {
        self.profiles.iter().all(|profile| profile.drawn_length == 0)
    }

    /// `grid` with the margin and spacing that the pixels bear out.
    pub(crate) fn with_gaps(&self, grid: Grid) -> Grid {
        gaps::with_gaps(&self.profiles, grid, self.ground.is_clear())
    }

    /// Each count of cells along `axis`, with the evidence that the axis model weighs.
    pub fn counts(&self, axis: usize) -> impl Iterator<Item = (u32, &[f32])> {
        self.splits[axis].iter().map(|(split, evidence)| (split.count, evidence.as_slice()))
    }

    /// The grids that `axis_model` finds likely, with the evidence that the grid model weighs.
    /// It starts with the logarithm of the probability that the axis model gives.
    pub fn grids(&self, axis_model: &Model) -> Vec<(Grid, Vec<f32>)> {
        let [across, down] = [0, 1].map(|axis| self.shortlist(axis, axis_model));
        let pairs = across.iter().flat_map(|across| down.iter().map(move |down| (across, down)));
        pairs
            .filter(|((across, _), (down, _))| across.count * down.count <= Grid::MAX_CELLS)
            .map(|(&(across, odds_across), &(down, odds_down))| {
                let mut evidence = vec![odds_across + odds_down];
                evidence.extend(grid_evidence::gather(&self.thumbnail, [across, down]));
                (Grid::new(across.count, down.count), evidence)
            })
            .collect()
    }

    fn shortlist(&self, axis: usize, model: &Model) -> Vec<(Split, f32)> {
        let mut scores: Vec<f32> =
            self.counts(axis).map(|(_, evidence)| model.score(evidence)).collect();
        normalize(&mut scores);
        let mut ranked: Vec<_> =
            self.splits[axis].iter().map(|&(split, _)| split).zip(scores).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_kept = |rank: usize, count: u32| {
            rank < SHORTLIST || count == 1 || self.named[axis].contains(&count)
        };
        ranked
            .into_iter()
            .enumerate()
            .filter(|&(rank, (split, _))| is_kept(rank, split.count))
            .map(|(_, entry)| entry)
            .collect()
    }
}
