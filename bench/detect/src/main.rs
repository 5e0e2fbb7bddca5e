//! Scores Kineo's grid detection on folders of sheets, and fits its models.

mod corpus;
mod doodle;
mod fit;
mod remix;
mod score;
mod train;

use std::path::PathBuf;

use clap::Parser;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Each folder has a truth.tsv with the columns file, cols, rows and kind.
#[derive(Parser)]
enum Command {
    /// Count how often detection is right and sure, with the files' names left out
    Score {
        folders: Vec<PathBuf>,
        /// List each sheet that it gets wrong or is unsure of
        #[arg(long)]
        misses: bool,
    },
    /// Fit the models to the sheets and to remixes of their frames
    Fit {
        folders: Vec<PathBuf>,
        /// Remixes of each sheet
        #[arg(long, default_value_t = 30)]
        remixes: usize,
        /// Where the models go: crates/kineo-detect/models
        #[arg(long)]
        out: PathBuf,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Score { folders, misses } => score::run(&corpus::entries(&folders)?, misses),
        Command::Fit { folders, remixes, out } => {
            fit::run(&corpus::entries(&folders)?, remixes, &out)
        }
    }
}
