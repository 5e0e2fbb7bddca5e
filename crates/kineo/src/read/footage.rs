//! Frames of one size that are decoded when they are asked for, so that only a few are in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, mpsc};

use kineo_core::{Error, Image, Sheet, Size};
use rayon::prelude::*;

use crate::Failure;

/// The most bytes of frames that a [`FrameReader`] keeps for a caller who is going backward.
const KEPT_BYTES: usize = 128 << 20;

/// Frames that can each be had alone: loose files, or the cells of a sheet.
pub(super) trait Separate: Send + Sync {
    fn frame(&self, index: u32) -> Result<Image, Failure>;
}

/// Frames that each build on those before: an animation or a video.
pub(super) trait Reel: Send + Sync {
    /// The file that holds them.
    fn path(&self) -> &Path;

    /// Hands `show` the frames from `first` on, until it breaks or they end.
    fn play(&self, first: u32, show: &mut Show) -> Result<(), Error>;
}

pub(super) type Show<'a> = dyn FnMut(Image) -> ControlFlow<()> + 'a;

impl Separate for Sheet {
    fn frame(&self, index: u32) -> Result<Image, Failure> {
        Ok(self.cell(index))
    }
}

#[derive(Clone)]
pub(super) enum Store {
    Separate(Arc<dyn Separate>),
    Reel(Arc<dyn Reel>),
}

/// The frames of any input but a scene, numbered from 0. Clones are cheap.
///
/// Its methods panic on a number that isn't below [`Footage::count`].
#[derive(Clone)]
pub struct Footage {
    pub(super) size: Size,
    pub(super) count: u32,
    pub(super) is_opaque: bool,
    pub(super) store: Store,
}

impl Footage {
    /// The most frames: 18 minutes at 60 a second.
    pub const MAX_FRAMES: u32 = 65_535;

    /// Footage that may have transparency.
    pub(super) fn new(size: Size, count: usize, store: Store) -> Result<Self, Error> {
        let most = Self::MAX_FRAMES;
        match u32::try_from(count) {
            Ok(0) => Err(Error::new("it has no frames; save or export it again")),
            Ok(count) if count <= most => {
                Ok(Self { size: size.checked()?, count, is_opaque: false, store })
            }
            _ => Err(Error::new(format!("{count} frames are past the limit of {most}; cut it"))),
        }
    }

    /// The size of every frame.
    pub fn size(&self) -> Size {
        self.size
    }

    /// How many frames there are; at least 1.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Whether the frames are known, without decoding them, to have full alpha throughout.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// Reads frames in any order. Ascending is fastest.
    pub fn reader(&self) -> FrameReader {
        FrameReader { footage: self.clone(), last: None, ready: BTreeMap::new(), playing: None }
    }

    /// The frames with these `numbers`, in that order.
    pub fn frames<Numbers: IntoIterator<Item = u32>>(
        &self,
        numbers: Numbers,
    ) -> impl Iterator<Item = Result<Image, Failure>> + use<Numbers> {
        let mut reader = self.reader();
        numbers.into_iter().map(move |number| reader.frame(number))
    }

    /// Calls `visit` on rayon's workers with each of the ascending `numbers` and its frame, in no
    /// fixed order. Loose files are decoded there too. Each worker holds one frame at a time.
    pub fn for_each(
        &self,
        numbers: &[u32],
        visit: impl Fn(u32, Image) -> Result<(), Failure> + Sync,
    ) -> Result<(), Failure> {
        assert!(numbers.iter().all(|&number| number < self.count));
        match &self.store {
            Store::Separate(frames) => {
                let numbers = numbers.iter().par_bridge();
                numbers.try_for_each(|&number| visit(number, frames.frame(number)?))
            }
            Store::Reel(_) => {
                let frames = numbers.iter().zip(self.frames(numbers.iter().copied()));
                frames.par_bridge().try_for_each(|(&number, frame)| visit(number, frame?))
            }
        }
    }

    fn most_kept(&self) -> u32 {
        (KEPT_BYTES / (self.size.area() * 4)).max(1) as u32
    }
}

impl fmt::Debug for Footage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Footage({} of {})", self.count, self.size)
    }
}

/// Decodes the frames of a [`Footage`], a little ahead of a caller who goes through them in order.
pub struct FrameReader {
    footage: Footage,
    last: Option<u32>,
    /// Frames that the caller is expected to ask for next.
    ready: BTreeMap<u32, Image>,
    playing: Option<Playing>,
}

impl FrameReader {
    /// The frame with this `number`.
    pub fn frame(&mut self, number: u32) -> Result<Image, Failure> {
        assert!(number < self.footage.count, "{:?} has no frame {number}", self.footage);
        let last = self.last.replace(number);
        if let Some(image) = self.ready.remove(&number) {
            return Ok(image);
        }
        self.ready.clear();
        match self.footage.store.clone() {
            Store::Separate(frames) => self.decode_ahead(&*frames, number, last),
            Store::Reel(reel) => self.play_to(reel, number, last),
        }
    }

    fn decode_ahead(
        &mut self,
        frames: &dyn Separate,
        number: u32,
        last: Option<u32>,
    ) -> Result<Image, Failure> {
        let is_next = last.is_some_and(|last| last + 1 == number);
        let workers = (rayon::current_num_threads() as u32).min(self.footage.most_kept());
        let end = if is_next { (number + workers).min(self.footage.count) } else { number + 1 };
        let ahead = (number + 1..end).into_par_iter();
        // A frame that fails is reported if it is asked for.
        let ahead = ahead.filter_map(|number| Some((number, frames.frame(number).ok()?)));
        let (frame, ready) = rayon::join(|| frames.frame(number), || ahead.collect());
        self.ready = ready;
        frame
    }

    /// A step back starts the reel again, so the frames before are kept for the steps to come.
    fn play_to(
        &mut self,
        reel: Arc<dyn Reel>,
        number: u32,
        last: Option<u32>,
    ) -> Result<Image, Failure> {
        let is_backward = last.is_some_and(|last| last > number);
        let first = number.saturating_sub(if is_backward { self.footage.most_kept() } else { 0 });
        let mut playing = match self.playing.take().filter(|playing| playing.next <= number) {
            Some(playing) => playing,
            None => Playing::start(reel, first),
        };
        while playing.next < number {
            let (passed, image) = (playing.next, playing.frame()?);
            self.ready.extend(is_backward.then_some((passed, image)));
        }
        self.playing.insert(playing).frame()
    }
}

/// A reel that is being decoded on its own thread, which ends when this is dropped.
struct Playing {
    reel: Arc<dyn Reel>,
    frames: mpsc::Receiver<Result<Image, Error>>,
    next: u32,
}

impl Playing {
    fn start(reel: Arc<dyn Reel>, first: u32) -> Self {
        let (sender, frames) = mpsc::sync_channel(1);
        let played = Arc::clone(&reel);
        std::thread::spawn(move || {
            let mut show = |image| match sender.send(Ok(image)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            };
            if let Err(error) = played.play(first, &mut show) {
                _ = sender.send(Err(error));
            }
        });
        Self { reel, frames, next: first }
    }

    fn frame(&mut self) -> Result<Image, Failure> {
        let number = self.next;
        self.next += 1;
        let ended = |_| {
            let cause = format!("it is truncated or damaged at frame {number}");
            Err(Error::new(format!("{cause}; save or copy it again")))
        };
        let frame = self.frames.recv().unwrap_or_else(ended);
        frame.map_err(|error| Failure::in_file(self.reel.path(), error))
    }
}
