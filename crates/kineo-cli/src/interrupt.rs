//! Turns Ctrl-C into a request to stop, so that half-written outputs are cleared away first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// The signal that asked to stop, or 0.
#[derive(Default)]
pub(crate) struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on a signal is only noted. A second Ctrl-C ends the program at once.
    pub(crate) fn defer(&self) {
        // If a handler is refused, its signal just keeps its usual effect.
        let is_second = Arc::new(AtomicBool::new(false));
        _ = flag::register_conditional_default(SIGINT, Arc::clone(&is_second));
        _ = flag::register(SIGINT, is_second);
        for signal in [SIGINT, SIGTERM] {
            _ = flag::register_usize(signal, Arc::clone(&self.0), signal as usize);
        }
    }

    pub(crate) fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed) != 0
    }

    /// Dies of the signal that was noted, if one was, so that a calling script stops too.
    pub(crate) fn obey(&self) {
        if self.has_come() {
            _ = low_level::emulate_default_handler(self.0.load(Ordering::Relaxed) as i32);
        }
    }
}
