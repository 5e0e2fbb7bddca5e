//! What a person sees and can do while a command works: a progress bar, and Ctrl-C.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kineo::write::Progress;

use crate::interrupt::Interrupt;

/// Watches over one command's work.
pub(crate) struct Watch {
    bar: ProgressBar,
    interrupt: Interrupt,
}

impl Watch {
    pub(crate) fn new() -> Self {
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self { bar, interrupt: Interrupt::default() }
    }

    /// From now on Ctrl-C waits for the next step, so that drafts are cleared away.
    pub(crate) fn defer_interrupts(&self) {
        self.interrupt.defer();
    }

    /// Shows how far `output` has come, and says whether to go on.
    pub(crate) fn step(&self, output: &Path, progress: Progress) -> ControlFlow<()> {
        show(&self.bar, output, progress);
        if self.interrupt.has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Clears the bar, and dies of the signal that came, if one did.
    pub(crate) fn end(self) {
        drop(self.bar);
        self.interrupt.obey();
    }
}

/// Draws the bar, once the work has turned out to be long. Off a terminal it is hidden.
fn show(bar: &ProgressBar, output: &Path, Progress { done, total }: Progress) {
    const PATIENCE: Duration = Duration::from_millis(250);
    if bar.is_hidden() || bar.elapsed() < PATIENCE {
        return;
    }
    if bar.length() != Some(total) || done == 1 {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        bar.set_style(style.expect("the template is valid"));
        bar.set_message(output.display().to_string());
        bar.set_length(total);
        bar.reset_eta();
    }
    bar.set_position(done);
}
