//! A scratch folder of sheets and files, and what they open as.

use std::fs;
use std::path::PathBuf;

use kineo::read::{Content, OpenedFlipbook, OpenedScene, Options};
use kineo::write::encode_png;
use kineo::{Clip, Image, Size};
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

impl Folder {
    /// It starts with `sheet.png`, 32x16, in which every cell of any grid has something.
    pub(crate) fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.png("sheet.png", &noise(Size::new(32, 16)));
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    pub(crate) fn png(&self, name: &str, image: &Image) -> PathBuf {
        self.write(name, encode_png(image))
    }

    /// Writes a flipbook file that cuts `sheet.png` 4x2. `keys` begin on line 4.
    pub(crate) fn flipbook_file(&self, keys: &str) -> PathBuf {
        self.write("a.toml", format!("version = 1\nsheet = \"sheet.png\"\ngrid = \"4x2\"\n{keys}"))
    }

    /// The message with which opening `name` fails, less this folder's path.
    pub(crate) fn refusal(&self, name: &str, options: &Options) -> String {
        let message = options.open(self.path(name)).unwrap_err().to_string();
        message.replace(&*self.path("").to_string_lossy(), "")
    }
}

/// Texels of every colour and alpha.
pub(crate) fn noise(size: Size) -> Image {
    let mut random = fastrand::Rng::with_seed(1);
    Image::from_fn(size, |_, _| random.u32(..).to_le_bytes())
}

pub(crate) fn flags(keys: &[(&str, &str)]) -> Options {
    let mut options = Options::default();
    keys.iter().for_each(|(key, text)| options.keys.set(key, text).unwrap());
    options
}

pub(crate) fn flipbook(path: PathBuf, options: &Options) -> OpenedFlipbook {
    let Content::Flipbook(opened) = options.open(path).unwrap().content else { panic!("a scene") };
    *opened
}

pub(crate) fn scene(path: PathBuf) -> OpenedScene {
    let Content::Scene(opened) = kineo::open(path).unwrap().content else { panic!("a flipbook") };
    *opened
}

/// One cycle, in playing order.
pub(crate) fn cells(clip: &Clip) -> Vec<u32> {
    clip.keys().iter().map(|key| key.cell).collect()
}
