//! Frames that are a file each. Opening them reads only their headers.

use std::path::PathBuf;
use std::sync::Arc;

use kineo_core::file::FlipbookSpec;
use kineo_core::{Error, Image, Size};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::footage::{Separate, Store};
use super::listing::Listing;
use super::sequence::{Sequence, SequenceFormat};
use super::{Footage, image, read_image};
use crate::Failure;

struct LooseFrames {
    paths: Vec<PathBuf>,
    size: Size,
}

impl Separate for LooseFrames {
    fn frame(&self, index: u32) -> Result<Image, Failure> {
        let path = &self.paths[index as usize];
        let checked = |image: Image| check_size(image.size(), self.size).map(|()| image);
        read_image(path).and_then(checked).map_err(|error| Failure::in_file(path, error))
    }
}

pub(super) fn open(Listing { frames: paths, left_out }: Listing) -> Result<Sequence, Failure> {
    let header = |path: &PathBuf| image::header(path).map_err(|it| Failure::in_file(path, it));
    // Collected whole, so that the fault that is named is always the first.
    let headers: Vec<_> = paths.par_iter().map(header).collect();
    let headers = headers.into_iter().collect::<Result<Vec<_>, _>>()?;

    let mut counts = FxHashMap::<Size, usize>::default();
    headers.iter().for_each(|header| *counts.entry(header.size).or_default() += 1);
    let sizes = headers.iter().map(|header| header.size);
    let size = sizes.rev().max_by_key(|size| counts[size]).expect("a listing has frames");
    for (path, header) in paths.iter().zip(&headers) {
        check_size(header.size, size).map_err(|error| Failure::in_file(path, error))?;
    }

    let store = Store::Separate(Arc::new(LooseFrames { paths: paths.clone(), size }));
    let footage = Footage::new(size, paths.len(), store);
    let mut footage = footage.map_err(|error| Failure::in_file(&paths[0], error))?;
    footage.is_opaque = headers.iter().all(|header| header.is_opaque);
    let (format, spec) = (SequenceFormat::Frames, FlipbookSpec::default());
    Ok(Sequence { format, footage, spec, files: paths, left_out })
}

fn check_size(size: Size, usual: Size) -> Result<(), Error> {
    let message = || format!("this frame is {size}, and others are {usual}; give them one size");
    if size == usual { Ok(()) } else { Err(Error::new(message())) }
}
