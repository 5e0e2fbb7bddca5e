//! Streams frames from the source, through encoders on other threads, and back in order.
//!
//! Only a few frames are in flight, so memory doesn't grow with the length. The encoders are plain
//! threads: the caller blocks on them, which could starve a rayon pool that it is part of.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, mpsc};

use kineo_core::{Image, Size};

use super::error::Fault;
use super::schedule::{Schedule, Shot};
use super::{Frames, Progress, Timing};

/// Very large frames get fewer threads, so that those in flight stay near this many bytes.
const MOST_BYTES: usize = 256 << 20;
/// Small frames queue up to this many bytes, so that threads seldom wait to be woken.
const SLACK_BYTES: usize = 2 << 20;

/// One shot to encode. `T` is the frame's image, or what a format has wrapped it in.
pub(super) struct Job<T> {
    /// The shot's place in the output, from 0.
    pub number: u64,
    pub delay: u64,
    pub frame: Arc<T>,
    /// The shot before, if there is one.
    pub previous: Option<Arc<T>>,
}

/// Memory for what an encoder makes of a frame, set aside on the thread that pulls the frames.
///
/// Allocators keep a heap for each thread. If encoders allocated what outlives their job, each of
/// their heaps would in time grow to hold the whole queue.
pub(super) struct Room(Mutex<Vec<u8>>);

impl Room {
    pub(super) fn new(bytes: usize) -> Self {
        Self(Mutex::new(Vec::with_capacity(bytes)))
    }

    /// An empty vector, which has the memory the first time.
    pub(super) fn take(&self) -> Vec<u8> {
        std::mem::take(&mut self.0.lock().expect("nothing panics with the lock"))
    }
}

/// A source of frames, and the caller who hears of progress.
pub(super) struct Queue<'a> {
    frames: &'a mut dyn Frames,
    progress: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    /// How often the format goes through its schedule.
    pub passes: u64,
    done: u64,
}

impl<'a> Queue<'a> {
    pub(super) fn new(
        frames: &'a mut dyn Frames,
        progress: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Self {
        Self { frames, progress, passes: 1, done: 0 }
    }

    pub(super) fn size(&self) -> Size {
        self.frames.size()
    }

    pub(super) fn timing(&self) -> &Timing {
        self.frames.timing()
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.frames.is_opaque()
    }

    /// Hands each shot's image to `write`, all on this thread.
    pub(super) fn each(
        &mut self,
        schedule: &Schedule,
        mut write: impl FnMut(&Image) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        for shot in &schedule.shots {
            let frame = self.pull(shot.frame)?;
            write(&frame)?;
            self.frames.recycle(frame);
            self.step(schedule)?;
        }
        Ok(())
    }

    /// Runs `encode` on the shots in parallel, and hands its results to `write` in order.
    ///
    /// Each thread has its own clone of `encode`, which can keep buffers from one shot to the next.
    pub(super) fn encode<T: From<Image> + Into<Image> + Send + Sync, R: Send>(
        &mut self,
        schedule: &Schedule,
        encode: impl FnMut(Job<T>) -> R + Clone + Send,
        mut write: impl FnMut(R) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let frame_bytes = (self.size().area() * 4).max(1);
        let threads = rayon::current_num_threads().min(MOST_BYTES / frame_bytes);
        let threads = threads.clamp(1, schedule.shots.len());
        let window = (SLACK_BYTES / frame_bytes).clamp(threads + 1, 16 * threads);

        let (jobs, inbox) = mpsc::channel::<(Job<T>, mpsc::SyncSender<R>)>();
        let inbox = Mutex::new(inbox);
        let next_job = || inbox.lock().ok()?.recv().ok();
        std::thread::scope(|scope| {
            // Owned here so that any return hangs up, which ends the threads.
            let jobs = jobs;
            for _ in 0..threads {
                let mut encode = encode.clone();
                std::thread::Builder::new().spawn_scoped(scope, move || {
                    while let Some((job, reply)) = next_job() {
                        // No one is listening after a fault.
                        _ = reply.send(encode(job));
                    }
                })?;
            }

            let mut shots = (0..).zip(&schedule.shots);
            let mut in_flight = VecDeque::with_capacity(window);
            let mut previous = None;
            loop {
                for (number, &Shot { frame, delay }) in
                    shots.by_ref().take(window - in_flight.len())
                {
                    let frame = Arc::new(T::from(self.pull(frame)?));
                    let previous = previous.replace(Arc::clone(&frame));
                    let (reply, result) = mpsc::sync_channel(1);
                    // The window holds on to its frames, so that it is always full and they are freed
                    // in order. Peak memory would otherwise creep up with each unlucky interleaving.
                    in_flight.push_back((result, previous.clone()));
                    let job = Job { number, delay, frame, previous };
                    jobs.send((job, reply)).expect("the inbox outlives this scope");
                }
                let Some((result, spent)) = in_flight.pop_front() else { return Ok(()) };
                write(result.recv().expect("an encoder panicked"))?;
                if let Some(frame) = spent.and_then(Arc::into_inner) {
                    self.frames.recycle(frame.into());
                }
                self.step(schedule)?;
            }
        })
    }

    fn pull(&mut self, index: u64) -> Result<Image, Fault> {
        let image = self.frames.frame(index).map_err(Fault::Source)?;
        let (size, promised) = (image.size(), self.size());
        if size != promised {
            return Err(Fault::Refused(format!("frame {index} is {size}, not {promised}")));
        }
        Ok(image)
    }

    fn step(&mut self, schedule: &Schedule) -> Result<(), Fault> {
        self.done += 1;
        let progress = Progress { done: self.done, total: self.passes * schedule.len() };
        (self.progress)(progress).continue_value().ok_or(Fault::Cancelled)
    }
}
