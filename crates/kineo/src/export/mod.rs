//! Ships a flipbook to an engine, as a folder to drop in.
//!
//! `textures` lays the sheets out and `playing` turns each clip into uniforms. Each engine's module
//! wraps the one kernel of `template` around those, and `folder` writes the files.

mod folder;
mod godot;
mod names;
mod playing;
mod template;
mod textures;
mod unity;
mod web;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use kineo_core::{Alpha, Error, Filter, Flipbook, Interpolation};

use crate::Failure;
use crate::read::{Content, Input, Options, Part};
use names::Stems;
use playing::Playing;
pub use textures::Slots;
use textures::Textures;
use unity::Pipeline;

/// Where a flipbook is to play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Unity's Built-in render pipeline.
    UnityBuiltin,
    /// Unity's Universal Render Pipeline.
    UnityUrp,
    /// Godot 4, in 2D and 3D.
    Godot,
    /// A page with WebGL2.
    Web,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 4] = [Self::UnityBuiltin, Self::UnityUrp, Self::Godot, Self::Web];
    const WORDS: [&str; 4] = ["unity-builtin", "unity-urp", "godot", "web"];
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::WORDS[*self as usize])
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word = text.trim().to_lowercase().replace(['_', ' '], "-");
        Self::ALL.into_iter().find(|target| target.to_string() == word).ok_or_else(|| {
            Error::new(format!("{text:?} is not a target; use one of {}", Self::WORDS.join(", ")))
        })
    }
}

/// What to export an input for, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// The engine.
    pub target: Target,
    /// The folder, which is made if need be. Several flipbooks may share one.
    pub output: PathBuf,
    /// What the files are named after; by default the input.
    pub name: Option<String>,
    /// Whether to replace files that a person has changed.
    pub force: bool,
}

/// What was exported.
#[derive(Clone, Debug, PartialEq)]
pub struct Exported {
    /// The names of all its files in the folder.
    pub files: Vec<String>,
    /// The one to open first.
    pub entry: String,
    /// Those that were left as a person had edited them.
    pub kept: Vec<String>,
    /// How the texture is laid out.
    pub slots: Slots,
    /// How many clips there are, the main one among them.
    pub clips: usize,
    /// What the engine lacks, each as a phrase.
    pub left_out: Vec<&'static str>,
}

/// A flipbook as every engine needs it.
struct Shipment<'a> {
    name: &'a str,
    flipbook: &'a Flipbook,
    textures: Textures,
    /// What the motion sheet's file is named after.
    motion_stem: String,
    /// The main clip first, whose stem is the sheet's too.
    clips: Vec<Playing<'a>>,
}

/// One engine's part of an export.
struct Bundle {
    files: Vec<folder::File>,
    entry: String,
    left_out: Vec<&'static str>,
}

impl Export {
    /// Exports `input`, which was opened with `options`.
    pub fn run(&self, input: &Input, options: &Options) -> Result<Exported, Failure> {
        let refuse = |error| Failure::in_file(&input.path, error);
        let opened = match &input.content {
            Content::Flipbook(opened) => (**opened).clone(),
            Content::Sequence(sequence) => sequence.to_flipbook(&input.path)?,
            Content::Scene(_) => {
                return Err(refuse(Error::new("this is a scene; export each of its flipbooks")));
            }
        };
        opened.grid.require_confident(|grid| format!("--grid {grid}")).map_err(refuse)?;
        if opened.spec.look.blend.is_none() && textures::is_framed_in_black(&opened.flipbook) {
            let cause =
                "the sheet is opaque with black borders, so it would show as a black square";
            let advice = "give --blend additive if it is light on black, or else --blend alpha";
            return Err(refuse(Error::new(format!("{cause}; {advice}"))));
        }

        let name = self.name.clone().unwrap_or_else(|| name_of(input, options));
        let shipment = Shipment::new(&name, &opened.flipbook, options.part.is_none());
        let shipment = shipment.map_err(refuse)?;
        let Bundle { files, entry, mut left_out } = match self.target {
            Target::UnityBuiltin => unity::bundle(&shipment, Pipeline::BUILT_IN, &self.output)?,
            Target::UnityUrp => unity::bundle(&shipment, Pipeline::UNIVERSAL, &self.output)?,
            Target::Godot => godot::bundle(&shipment),
            Target::Web => web::bundle(&shipment),
        };
        if shipment.clips.iter().any(|playing| !playing.clip.settings().markers.is_empty()) {
            left_out.push("markers, which a shader can't send");
        }
        Ok(Exported {
            kept: folder::write(&self.output, &files, &input.files, self.force)?,
            files: files.into_iter().map(|file| file.name).collect(),
            entry,
            slots: shipment.textures.slots,
            clips: shipment.clips.len(),
            left_out,
        })
    }
}

/// `fire` for `fire.png` and `fire.kineo.toml`, and `hero_run` for a clip that was picked.
fn name_of(input: &Input, options: &Options) -> String {
    let path = std::path::absolute(&input.path).unwrap_or(input.path.clone());
    let stem = if path.is_dir() { path.file_name() } else { path.file_stem() };
    let stem = stem.map_or("flipbook".into(), |stem| stem.to_string_lossy());
    let stem = stem.strip_suffix(".kineo").unwrap_or(&stem);
    match &options.part {
        None => stem.to_owned(),
        Some(Part::Clip(clip)) => format!("{stem}_{clip}"),
        Some(Part::Row(row)) => format!("{stem}_row{row}"),
    }
}

impl<'a> Shipment<'a> {
    fn new(name: &'a str, flipbook: &'a Flipbook, with_named: bool) -> Result<Self, Error> {
        let mut stems = Stems::default();
        let stem = stems.claim(&names::file_stem(name));
        let motion_stem = stems.claim(&format!("{stem}_motion"));
        let mut clips = vec![Playing::new(None, stem.clone(), flipbook.main_clip())?];
        for (name, clip) in flipbook.named_clips().filter(|_| with_named) {
            let stem = stems.claim(&format!("{stem}_{}", names::file_stem(name)));
            clips.push(Playing::new(Some(name), stem, clip)?);
        }
        Ok(Self { name, flipbook, textures: Textures::of(flipbook)?, motion_stem, clips })
    }

    fn stem(&self) -> &str {
        &self.clips[0].stem
    }

    /// The macros that turn on the parts of the kernel that `playing` needs.
    fn features(&self, playing: &Playing) -> Vec<&'static str> {
        let interpolation = self.flipbook.interpolation();
        those(&[
            (interpolation == Interpolation::Crossfade, "KINEO_CROSSFADE"),
            (interpolation == Interpolation::Motion, "KINEO_MOTION"),
            (self.flipbook.material().filter == Filter::Trilinear, "KINEO_TRILINEAR"),
            (playing.list.is_some(), "KINEO_LIST"),
        ])
    }

    fn is_premultiplied(&self) -> bool {
        self.flipbook.sheet().alpha() == Alpha::Premultiplied
    }

    /// Whether colour may exceed its alpha. An 8-bit target would clamp that unless it is blended
    /// premultiplied.
    fn outshines_alpha(&self) -> bool {
        self.is_premultiplied() || self.flipbook.material().tint.0.iter().any(|&it| it > 1.0)
    }

    fn motion_strength(&self) -> f32 {
        self.flipbook.motion().map_or(0.0, |motion| motion.strength())
    }
}

/// The words whose conditions hold.
fn those(words: &[(bool, &'static str)]) -> Vec<&'static str> {
    words.iter().filter(|(holds, _)| *holds).map(|&(_, word)| word).collect()
}
