//! Frames are pulled a few at a time, and stopping midway leaves nothing changed.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::{fs, io};

use kineo::write::{self, Error, Format, Frames, Progress, SourceError, Timing};
use kineo::{Image, Size};

use super::{OUTPUTS, carry_on, counter, even, listing, plain};

/// 200 frames of 16×16 from a function.
struct Source<F>(Timing, F);

fn source(frame: impl FnMut(u64) -> Result<Image, SourceError>) -> impl Frames {
    Source(even(25, 200), frame)
}

impl<F: FnMut(u64) -> Result<Image, SourceError>> Frames for Source<F> {
    fn size(&self) -> Size {
        Size::new(16, 16)
    }

    fn timing(&self) -> &Timing {
        &self.0
    }

    fn frame(&mut self, index: u64) -> Result<Image, SourceError> {
        self.1(index)
    }
}

#[test]
fn the_source_stays_a_bounded_way_ahead_and_progress_reaches_its_total() {
    let folder = tempfile::tempdir().unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let write = |name| {
        let (pulled, mut last) = (Cell::new(0), None);
        let mut frames = source(|_| {
            pulled.update(|count| count + 1);
            Ok(plain([9; 4]))
        });
        let path = folder.path().join(name);
        let watch = |progress: Progress| {
            assert!(pulled.get() - progress.done <= 32, "{name}");
            last = Some(progress);
            ControlFlow::Continue(())
        };
        drop(write::stage(&mut frames, &path, Format::from_path(&path).unwrap(), watch).unwrap());
        assert_eq!(last, Some(Progress { done: pulled.get(), total: pulled.get() }), "{name}");
    };
    pool.install(|| OUTPUTS.map(write));
    assert!(listing(folder.path()).is_empty());
}

#[test]
fn a_source_that_fails_leaves_the_earlier_output() {
    for name in OUTPUTS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        write::save(&mut counter(even(10, 2)), &path).unwrap();
        let snapshot = || match path.is_dir() {
            true => (listing(&path), fs::read(path.join("frame_0000.png")).unwrap()),
            false => (listing(folder.path()), fs::read(&path).unwrap()),
        };
        let before = snapshot();

        let mut frames = source(|at| if at < 150 { Ok(plain([9; 4])) } else { Err("lost".into()) });
        assert_eq!(write::save(&mut frames, &path).unwrap_err().to_string(), "lost");
        assert_eq!(snapshot(), before, "{name}");
    }
}

#[test]
fn cancelling_leaves_no_trace() {
    let folder = tempfile::tempdir().unwrap();
    for name in OUTPUTS {
        let path = folder.path().join("new").join(name);
        let format = Format::from_path(&path).unwrap();
        let stop = |_| ControlFlow::Break(());
        let result = write::stage(&mut counter(even(10, 99)), &path, format, stop);
        assert!(matches!(result, Err(Error::Cancelled)), "{name}");
        assert!(listing(folder.path()).is_empty(), "{name}");
    }
}

#[test]
fn a_frame_of_the_wrong_size_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let mut frames = source(|_| Ok(Image::transparent(Size::new(3, 2))));
    let error = write::save(&mut frames, folder.path().join("a.apng")).unwrap_err().to_string();
    assert!(error.ends_with("frame 0 is 3x2, not 16x16"), "{error}");
}

#[test]
fn a_reader_that_goes_away_is_told_apart_from_a_failure() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    assert!(matches!(
        write::raw(&mut counter(even(10, 999)), writer, carry_on),
        Err(Error::Closed)
    ));
}
