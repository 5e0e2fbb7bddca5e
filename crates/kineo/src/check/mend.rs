//! The `kineo pack` command that mends a finding.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use kineo_core::Grid;
use kineo_core::file::{Cells, FlipbookSpec};
use regex_lite::Regex;

use crate::edit::{argument, flags};
use crate::read::{Options, Part};

/// A repack. Even a plain one makes cells whole, spreads colour under transparent texels and
/// writes the grid down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mend {
    /// Flipbook keys to change.
    pub keys: Box<FlipbookSpec>,
    /// Texels of padding round each frame.
    pub pad: Option<u32>,
    /// Whether to trim the frames.
    pub trim: bool,
    /// Whether to blend the clip into a seamless loop.
    pub close_loop: bool,
    /// Whether frames may move to other cells. Otherwise the engine's settings still hold.
    pub rearranges: bool,
}

impl Mend {
    /// The one repack that does this and `other`.
    #[must_use]
    pub fn with(self, other: &Self) -> Self {
        let mut keys = self.keys.clone().overlaid(&other.keys);
        if let (Some(own), Some(Cells(kept))) = (&self.keys.clip.cells, &mut keys.clip.cells) {
            kept.retain(|cell| own.0.contains(cell));
        }
        Self {
            keys: keys.into(),
            pad: self.pad.max(other.pad),
            trim: self.trim || other.trim,
            close_loop: self.close_loop || other.close_loop,
            rearranges: self.rearranges || other.rearranges,
        }
    }

    /// The command for a POSIX shell that repacks `input`, opened with `options` and cut by
    /// `grid`, under a free name beside it. A path that isn't Unicode has none.
    pub fn command(&self, input: &Path, options: &Options, grid: Grid) -> Option<String> {
        let mut mended =
            Options { keys: options.keys.clone().overlaid(&self.keys), ..options.clone() };
        mended.part.take_if(|part| matches!(part, Part::Row(_)) && self.keys.has("cells"));
        let mut words = vec!["kineo".to_owned(), "pack".to_owned(), argument(input)?];
        words.extend(flags(&mended)?);
        let mut flag = |name: &str, value: Option<String>| {
            words.push(format!("--{name}"));
            words.extend(value);
        };
        let layout = (!self.rearranges && options.part.is_none()).then_some(grid);
        if let Some(layout) = layout.filter(|layout| layout.cells() > 1) {
            flag("layout", Some(layout.to_string()));
        }
        if self.trim {
            flag("trim", None);
        }
        if self.close_loop {
            flag("loop", None);
        }
        // A repack keeps no gutters unless it is asked to.
        let gutter = grid.spacing[0].max(grid.spacing[1]).div_ceil(2);
        if let Some(pad) = self.pad.or((gutter > 0).then_some(gutter)) {
            flag("pad", Some(pad.to_string()));
        }
        words.extend(["-o".to_owned(), argument(&output_for(input, layout))?]);
        shlex::try_join(words.iter().map(String::as_str)).ok()
    }
}

/// A free name beside `input` for its mended sheet. An `AxB` in it may no longer be true, so that
/// becomes the `layout`, or goes if `pack` will pick one.
fn output_for(input: &Path, layout: Option<Grid>) -> PathBuf {
    static PAIR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"([-_ ]?)\d+[xX×]\d+").expect("the pattern is valid"));
    let stem = input.file_stem().unwrap_or_default().to_string_lossy();
    let restated = layout.map(|layout| format!("${{1}}{layout}")).unwrap_or_default();
    let stem = PAIR.replace_all(stem.trim_end_matches(".kineo"), restated);
    let named = |suffix: String| input.with_file_name(format!("{stem}_mended{suffix}.png"));
    let mut names = [String::new()].into_iter().chain((2..).map(|n: u64| n.to_string())).map(named);
    names.find(|name| !name.exists()).expect("there is no end to the names")
}
