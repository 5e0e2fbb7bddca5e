//! One job on its own thread.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use kineo::read::Options;
use kineo::write::Progress;
use kineo::{CpuRenderer, Failure, Input};

use super::form::Job;

/// What a job made.
pub(super) struct Made {
    pub summary: String,
    /// A sheet that can be opened next.
    pub sheet: Option<PathBuf>,
}

#[derive(Default)]
struct Shared {
    thousandths: AtomicU32,
    is_cancelled: AtomicBool,
}

/// Dropping it cancels the job, and waits until its drafts are cleared away.
pub(super) struct Running {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<Result<Made, Failure>>>,
}

impl Running {
    pub(super) fn start(job: Job, input: Input, options: Options) -> Self {
        let shared = Arc::<Shared>::default();
        let theirs = Arc::clone(&shared);
        let step = move |Progress { done, total }| {
            theirs.thousandths.store((done * 1000 / total.max(1)) as u32, Relaxed);
            if theirs.is_cancelled.load(Relaxed) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        Self { shared, thread: Some(thread::spawn(move || run(&job, &input, &options, step))) }
    }

    /// From 0 to 1.
    pub(super) fn progress(&self) -> f32 {
        self.shared.thousandths.load(Relaxed) as f32 / 1000.0
    }

    pub(super) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }

    /// How it ended, once.
    pub(super) fn outcome(&mut self) -> Option<Result<Made, String>> {
        Some(match self.thread.take_if(|thread| thread.is_finished())?.join() {
            Ok(Ok(made)) => Ok(made),
            _ if self.shared.is_cancelled.load(Relaxed) => {
                Err("Cancelled. Nothing was written.".to_owned())
            }
            Ok(Err(failure)) => Err(failure.to_string()),
            Err(_) => Err("It stopped on a fault in Kineo.".to_owned()),
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn run(
    job: &Job,
    input: &Input,
    options: &Options,
    step: impl Fn(Progress) -> ControlFlow<()> + Sync,
) -> Result<Made, Failure> {
    let (summary, sheet) = match job {
        Job::Render(render) => {
            let written =
                render.run(input, &mut CpuRenderer::new(), |_, progress| step(progress))?;
            let lines = written.iter().map(|it| {
                format!(
                    "Wrote {} frames of {}, {} kB.",
                    it.report.frames,
                    it.size,
                    it.report.bytes.div_ceil(1000)
                )
            });
            (lines.collect(), None)
        }
        Job::Pack(pack) => {
            let packed = pack.run(input, options, step)?;
            let (frames, layout) = (packed.frames, packed.layout);
            (
                format!("Wrote {frames} frames of {} on a {} sheet.", layout.frame, layout.sheet),
                Some(pack.output.clone()),
            )
        }
        Job::Export(export) => {
            let exported = export.run(input, options)?;
            let mut summary =
                format!("Wrote {} files. Start with {}.", exported.files.len(), exported.entry);
            for (lead, list) in [
                ("Left out", exported.left_out.join("; ")),
                ("Kept your edits to", exported.kept.join(", ")),
            ] {
                summary.extend((!list.is_empty()).then(|| format!("\n{lead}: {list}.")));
            }
            (summary, None)
        }
    };
    Ok(Made { summary, sheet })
}
