//! An atlas: an image with Aseprite's or TexturePacker's JSON, which says where its frames are.

mod clips;
mod json;
mod pieces;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Error, Filter, Image, Size};

use super::aseprite::sole_pivot;
use super::footage::Store;
use super::sequence::{Sequence, SequenceFormat};
use super::source::Document;
use super::timing::{self, Delay};
use super::{Footage, read_image};
use crate::Failure;
use json::{Entries, Extent, Meta, Texture};
use pieces::{Atlas, Piece};

/// Aseprite's own duration for a new frame.
const USUAL_MILLIS: f64 = 100.0;

/// What the JSON of all an atlas's pages says.
#[derive(Default)]
struct Contents {
    files: Vec<PathBuf>,
    pages: Vec<Image>,
    pieces: Vec<Piece>,
    animations: Vec<(String, Vec<String>)>,
}

pub(super) fn open(path: &Path) -> Result<Sequence, Failure> {
    let mut contents = Contents::default();
    let (document, mut meta) = contents.add(path)?;
    for other in meta.related_multi_packs.take().into_iter().flatten() {
        contents.add(&document.beside(file_name(&other)))?;
    }
    contents.into_sequence(meta).map_err(|error| Failure::in_file(path, error))
}

impl Contents {
    fn add(&mut self, path: &Path) -> Result<(Document, Meta), Failure> {
        let document = Document::read(path)?;
        let refuse = |error| Failure::in_file(path, error);
        let json = json::parse(&document.text).map_err(refuse)?;
        let mut meta = json.meta.unwrap_or_default();
        let textures = match (json.textures, json.frames) {
            (_, Some(frames)) => {
                vec![Texture { image: meta.image.take(), size: meta.size, frames }]
            }
            (Some(textures), None) => textures,
            (None, None) => {
                let cause =
                    "it has no `frames`; give the JSON that Aseprite or TexturePacker exports";
                return Err(refuse(Error::new(cause)));
            }
        };
        self.files.push(path.to_owned());
        self.animations.extend(json.animations.into_iter().flat_map(|entries| entries.0));
        for Texture { image, size, frames: Entries(frames) } in textures {
            let (file, image) = page(&document, image.as_deref(), size)?;
            for (key, frame) in frames {
                let piece = Piece::new(key, &frame, self.pages.len(), image.size());
                self.pieces.push(piece.map_err(refuse)?);
            }
            self.files.push(file);
            self.pages.push(image);
        }
        Ok((document, meta))
    }

    fn into_sequence(self, meta: Meta) -> Result<Sequence, Error> {
        let Self { files, pages, mut pieces, animations } = self;
        let is_timed = pieces.iter().any(|piece| piece.millis.is_some());
        let mut spec = FlipbookSpec::default();
        if is_timed || meta.tags.is_some() {
            let tags = clips::of_tags(meta.tags.unwrap_or_default(), &pieces)?;
            spec = timing::tagged(&pieces.iter().map(delay).collect::<Vec<_>>(), &tags)?;
            spec.look.filter = Some(Filter::Nearest);
        } else {
            clips::put_in_order(&mut pieces);
            clips::add_animations(&mut spec, animations, &pieces)?;
        }

        let count = pieces.len();
        let atlas = Atlas::new(pages, pieces);
        let slices = meta.slices.into_iter().flatten().filter_map(|slice| {
            let key = slice.keys.first()?;
            key.pivot.map(|pivot| [key.bounds.x + pivot.x, key.bounds.y + pivot.y])
        });
        spec.look.pivot = atlas.pivot.or(sole_pivot(slices.collect(), atlas.size));
        let footage = Footage::new(atlas.size, count, Store::Separate(Arc::new(atlas)))?;
        Ok(Sequence { format: SequenceFormat::Atlas, footage, spec, files, left_out: Vec::new() })
    }
}

fn delay(piece: &Piece) -> Delay {
    let micros = piece.millis.unwrap_or(USUAL_MILLIS).max(1.0) * 1000.0;
    Delay { units: micros.round() as u64, per_second: 1_000_000 }
}

/// The last part of a path from any system.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Finds and reads a page's image. The JSON often has the path that it had on another machine, and
/// people rename the two files together.
fn page(
    document: &Document,
    named: Option<&str>,
    stated: Option<Extent>,
) -> Result<(PathBuf, Image), Failure> {
    let namesake = document.path.with_extension("png");
    let named = named.filter(|named| !named.is_empty());
    let beside = named.map_or(namesake.clone(), |named| document.beside(file_name(named)));
    let relative = named.map(|named| named.replace('\\', "/")).filter(|it| !it.starts_with('/'));
    let places = [relative.map(|it| document.beside(it)), Some(beside.clone())];
    let found = places.into_iter().flatten().find(|path| path.is_file());

    let stated = stated.map(|size| Size::new(size.w as u32, size.h as u32));
    let fits = |path: &PathBuf| super::image::header(path).is_ok_and(|it| Some(it.size) == stated);
    let absolute = named.map(PathBuf::from).filter(|path| path.has_root() && !is_share(path));
    let found = found.or_else(|| [namesake].into_iter().chain(absolute).find(fits));
    let path = found.ok_or_else(|| {
        let message = format!("its image {} is missing; put it there", beside.display());
        Failure::in_file(&document.path, Error::new(message))
    })?;

    let image = read_image(&path).map_err(|error| Failure::in_file(&path, error))?;
    if let Some(stated) = stated.filter(|&stated| is_rescaled(image.size(), stated)) {
        let (json, size) = (document.path.display(), image.size());
        let message = format!("it is {size}, and {json} was made for {stated}; export both again");
        return Err(Failure::in_file(&path, Error::new(message)));
    }
    Ok((path, image))
}

/// Windows would sign in to `\\host\share` just to see whether a file is there.
fn is_share(path: &Path) -> bool {
    matches!(path.as_os_str().as_encoded_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
}

/// An image that was only padded still has its frames where the JSON says.
fn is_rescaled(size: Size, stated: Size) -> bool {
    let across = u64::from(size.width) * u64::from(stated.height);
    size != stated
        && stated.area() > 0
        && across == u64::from(size.height) * u64::from(stated.width)
}
