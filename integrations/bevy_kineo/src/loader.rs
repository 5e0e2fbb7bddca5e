//! Loads a `.kineo.toml` with its images. A change to any of them loads it again.

use std::path::Path;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use kineo_core::Error;
use kineo_core::file::{self, FlipbookSpec};

use crate::asset::{Flipbook, texels_of};

#[derive(TypePath)]
pub(crate) struct Loader;

impl AssetLoader for Loader {
    type Asset = Flipbook;
    type Settings = ();
    /// Bevy adds the file's name.
    type Error = Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Flipbook, Error> {
        let mut bytes = Vec::new();
        reader
            .read_to_end(&mut bytes)
            .await
            .map_err(|cause| Error::new(format!("it can't be read: {cause}")))?;
        let text = String::from_utf8(bytes)
            .map_err(|_| Error::new("it isn't UTF-8 text; save it as UTF-8"))?;
        build(&text.parse()?, context).await.map_err(|error| file::locate(&text, error))
    }

    fn extensions(&self) -> &[&str] {
        &["kineo.toml"]
    }
}

async fn build(spec: &FlipbookSpec, context: &mut LoadContext<'_>) -> Result<Flipbook, Error> {
    let sheet = spec.sheet(image(spec.sheet_path()?, context).await?)?;
    let motion = match spec.motion.sheet_path()? {
        Some(path) => {
            let vectors = image(path, context).await.map_err(|error| error.within("motion"))?;
            Some(spec.motion.build(vectors, &sheet)?)
        }
        None => None,
    };
    spec.build_with(sheet, motion)?.try_into()
}

async fn image(named: &Path, context: &mut LoadContext<'_>) -> Result<kineo_core::Image, Error> {
    // From a path, so that a `#` in a name isn't taken for a label.
    let path = context.path().resolve_embed(&AssetPath::from_path(named));
    let loaded = context.load_builder().load_value::<Image>(path).await;
    let texels =
        loaded.map_err(|cause| Error::new(cause.to_string())).and_then(|it| texels_of(it.get()));
    texels.map_err(|error| Error::at("sheet", format!("{}: {error}", named.display())))
}
