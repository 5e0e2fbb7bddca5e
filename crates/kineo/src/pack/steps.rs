//! Tells the caller how far a run has come, and lets it cancel.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Failure;
use crate::write::{self, Progress};

pub(super) type Listener<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// Counts the frames that are done, and one last step for the file.
pub(super) struct Steps<'a> {
    done: AtomicU64,
    total: u64,
    listener: Listener<'a>,
}

impl<'a> Steps<'a> {
    pub(super) fn new(frames: usize, listener: Listener<'a>) -> Self {
        Self { done: AtomicU64::new(0), total: frames as u64 + 1, listener }
    }

    pub(super) fn take(&self) -> Result<(), Failure> {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        let reply = (self.listener)(Progress { done, total: self.total });
        reply.continue_value().ok_or(write::Error::Cancelled.into())
    }

    /// The last chance to cancel.
    pub(super) fn finish(&self) -> Result<(), Failure> {
        self.take()
    }
}
