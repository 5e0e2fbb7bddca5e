//! `kineo play`: the viewer.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::flipbook_flags::FlipbookFlags;
use crate::print;

/// Open a window to see, tune and save a flipbook
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true, args_override_self = true)]
pub(crate) struct Arguments {
    /// Anything that plays [default: the sample]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    flipbook: FlipbookFlags,
}

const EXAMPLES: &str = "Examples:
  kineo play
  kineo play fire.png
  kineo play hero.aseprite --clip run
  kineo play Assets/Materials/Fire.mat";

impl Arguments {
    pub(crate) fn run(self) -> ExitCode {
        match open(self.inputs, self.flipbook.0) {
            Ok(()) => ExitCode::SUCCESS,
            Err(cause) => {
                print::note(format_args!(
                    "error: {cause}; `kineo render` writes files, and needs no window"
                ));
                ExitCode::FAILURE
            }
        }
    }
}

#[cfg(feature = "viewer")]
use kineo_viewer::run as open;

#[cfg(not(feature = "viewer"))]
fn open(_: Vec<PathBuf>, _: kineo::read::Options) -> kineo::Result<()> {
    Err(kineo::Error::new("this build lacks the `viewer` feature"))
}
