//! The project round a file: its assets by GUID, its includes and its colour space.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use kineo_core::{ColorSpace, Error, Result};
use rayon::prelude::*;

use super::read_text;
use super::yaml::setting;
use crate::hlsl::Block;

/// A `.meta` file has its GUID on the second line.
const HEAD_BYTES: usize = 256;
/// The folders of a project that hold its assets.
const ASSET_FOLDERS: [&str; 2] = ["Assets", "Packages"];

#[derive(Debug)]
pub(crate) struct Project {
    /// With no links in it. Nothing outside it is read.
    root: PathBuf,
    /// Each asset that has a `.meta` file, in no order.
    assets: OnceLock<Vec<PathBuf>>,
}

impl Project {
    /// The project that holds `file`, which has no links in its path.
    ///
    /// With no `ProjectSettings` or `Assets` above it, the file's own folder stands for one.
    pub(crate) fn around(file: &Path) -> Self {
        let above = || file.ancestors().skip(1);
        let root = above()
            .find(|it| it.join("ProjectSettings").is_dir() && it.join("Assets").is_dir())
            .or_else(|| above().filter(|it| it.ends_with("Assets")).find_map(Path::parent))
            .or(file.parent());
        Self { root: root.unwrap_or(file).to_owned(), assets: OnceLock::new() }
    }

    /// The same project, without the list of its assets.
    pub(crate) fn unlisted(&self) -> Self {
        Self { root: self.root.clone(), assets: OnceLock::new() }
    }

    /// `None` if the project's settings aren't there, or aren't text.
    pub(crate) fn color_space(&self) -> Option<ColorSpace> {
        let path = self.within(&self.root.join("ProjectSettings/ProjectSettings.asset"))?;
        let space = setting(&read_text(&path).ok()?, "m_ActiveColorSpace")?;
        Some(if space == 1 { ColorSpace::Linear } else { ColorSpace::Gamma })
    }

    /// The assets that have `guids`. Those with the `likely` extensions are looked at first.
    pub(crate) fn find(&self, guids: &[&str], likely: &[&str]) -> HashMap<String, PathBuf> {
        let is_likely = |asset: &Path| {
            asset
                .extension()
                .is_some_and(|own| likely.iter().any(|it| own.eq_ignore_ascii_case(it)))
        };
        let mut found = HashMap::new();
        for wanted in [true, false] {
            if guids.iter().all(|&guid| found.contains_key(guid)) {
                break;
            }
            let assets = self.assets.get_or_init(|| self.list()).par_iter();
            let mut matches: Vec<_> = assets
                .filter(|asset| is_likely(asset) == wanted)
                .filter_map(|asset| Some((guid_of(asset, guids)?, asset)))
                .collect();
            // A copied folder repeats GUIDs, and the choice mustn't hang on the threads.
            matches.sort();
            for (guid, asset) in matches {
                if let Some(asset) = self.within(asset) {
                    found.entry(guid.to_owned()).or_insert(asset);
                }
            }
        }
        found
    }

    /// The asset that has `guid`. `role` is what it is to the material.
    pub(crate) fn find_one(&self, role: &str, guid: &str, likely: &[&str]) -> Result<PathBuf> {
        self.find(&[guid], likely).remove(guid).ok_or_else(|| self.missing(role, guid))
    }

    pub(crate) fn missing(&self, role: &str, guid: &str) -> Error {
        let place = format!("no asset in {} has it", self.root.display());
        let reason = "it was deleted, or is in a package under Library, which isn't searched";
        Error::new(format!("its {role} has the GUID {guid}, and {place}: {reason}"))
    }

    /// What the file `from` includes as `name`, or `None` if it is Unity's own.
    pub(crate) fn include(&self, from: &Path, name: &str) -> Result<Option<Block>> {
        let name = name.replace('\\', "/");
        if name.contains("Packages/com.unity.") {
            return Ok(None);
        }
        let folders = [from.parent().unwrap_or(from), &self.root, &self.root.join("Assets")];
        let mut found = folders.into_iter().filter_map(|folder| self.spelled(folder, &name));
        match found.find_map(|path| self.within(&path)) {
            Some(file) => {
                let text = read_text(&file).map_err(|it| Error::new(format!("{name}: {it}")))?;
                Ok(Some(Block { file, line: 1, text }))
            }
            None if is_built_in(&name) => Ok(None),
            None => Err(Error::new(format!("it includes {name}, which isn't in the project"))),
        }
    }

    /// The path `name` from `folder` in any case, as Windows and macOS find it, if it stays inside.
    fn spelled(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        Path::new(name).components().try_fold(folder.to_owned(), |path, part| match part {
            Component::CurDir | Component::RootDir => Some(path),
            Component::ParentDir => self.within(path.parent()?),
            Component::Normal(part) if path.join(part).exists() => self.within(&path.join(part)),
            Component::Normal(part) => {
                let mut entries = fs::read_dir(path).ok()?.flatten();
                self.within(&entries.find(|it| it.file_name().eq_ignore_ascii_case(part))?.path())
            }
            Component::Prefix(_) => None,
        })
    }

    /// `path` without links, if it exists and is in the project.
    fn within(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|path| path.starts_with(&self.root))
    }

    fn list(&self) -> Vec<PathBuf> {
        if !self.root.join("Assets").is_dir() {
            return assets_under(&self.root);
        }
        let folders = ASSET_FOLDERS.iter().filter_map(|name| self.within(&self.root.join(name)));
        folders.flat_map(|folder| assets_under(&folder)).collect()
    }
}

/// Links aren't followed, and Unity itself passes over names that start with `.` or end with `~`.
fn assets_under(folder: &Path) -> Vec<PathBuf> {
    let (mut assets, mut folders) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
        match name.as_encoded_bytes() {
            [b'.', ..] | [.., b'~'] => {}
            // A folder that an artist named Library has a `.meta` file, and Unity's cache has none.
            b"Library" if !folder.join("Library.meta").exists() => {}
            _ if kind.is_dir() => folders.push(entry.path()),
            name if kind.is_file() && name.ends_with(b".meta") => {
                assets.push(entry.path().with_extension(""));
            }
            _ => {}
        }
    }
    assets.par_extend(folders.par_iter().flat_map_iter(|folder| assets_under(folder)));
    assets
}

/// Which of `guids` an asset has.
fn guid_of<'a>(asset: &Path, guids: &[&'a str]) -> Option<&'a str> {
    let mut head = [0; HEAD_BYTES];
    let length = File::open(asset.with_added_extension("meta")).ok()?.read(&mut head).ok()?;
    let head = String::from_utf8_lossy(&head[..length]);
    let own = head.split_once("guid:")?.1.split_whitespace().next()?;
    guids.iter().copied().find(|guid| guid.eq_ignore_ascii_case(own))
}

/// Whether `name` is in the editor's `CGIncludes` folder.
fn is_built_in(name: &str) -> bool {
    const STARTS: [&str; 8] = [
        "unity",
        "autolight.",
        "lighting.",
        "hlslsupport.",
        "terrain",
        "tessellation.",
        "speedtree",
        "glslsupport.",
    ];
    let name = name.to_lowercase();
    !name.contains('/') && STARTS.iter().any(|start| name.starts_with(start))
}

/// `path` from the current folder, if it is under it.
pub(crate) fn shortened(path: &Path) -> PathBuf {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).to_owned()
}
