//! The `kineo` command: it parses its arguments, calls the library, and prints.

mod check;
mod export;
mod flipbook_flags;
mod info;
mod interrupt;
mod pack;
mod play;
mod print;
mod progress;
mod render;
mod unity;

use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

/// Make, check, play and ship flipbook (sprite-sheet) animations
#[derive(Parser)]
#[command(name = "kineo", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Arguments),
    Render(render::Arguments),
    Pack(pack::Arguments),
    Export(export::Arguments),
    Info(info::Arguments),
    Check(check::Arguments),
    /// Print completions for a shell
    #[command(after_help = "Examples:\n  kineo completions bash > kineo.bash")]
    Completions {
        shell: clap_complete::Shell,
    },
}

const EXAMPLES: &str = "Examples:
  kineo play fire.png
  kineo render fire.png --grid 8x8 -o fire.gif
  kineo pack frames/ -o fire.png
  kineo export fire.png --to godot -o game/fire/
  kineo info fire.png --json
  kineo check textures/";

/// The exit code for wrong usage.
const USAGE: u8 = 2;

fn main() -> ExitCode {
    quiet_mesa();
    match Cli::try_parse().map(|cli| cli.command) {
        Ok(Command::Play(arguments)) => arguments.run(),
        Ok(Command::Render(arguments)) => exit_code(arguments.run()),
        Ok(Command::Pack(arguments)) => exit_code(arguments.run()),
        Ok(Command::Export(arguments)) => exit_code(arguments.run()),
        Ok(Command::Info(arguments)) => arguments.run(),
        Ok(Command::Check(arguments)) => arguments.run(),
        Ok(Command::Completions { shell }) => {
            // Into memory first, since the generator panics on a pipe that has closed.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kineo", &mut script);
            print::output(script).err().unwrap_or(ExitCode::SUCCESS)
        }
        // A bad value is one line, like any other bad input. Other slips get clap's usage and tips.
        Err(error) if error.kind() == ErrorKind::ValueValidation => {
            let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string);
            let flag = flag.as_deref().and_then(|flag| flag.split(' ').next()).unwrap_or_default();
            let cause = std::error::Error::source(&error).map(ToString::to_string);
            print::note(format_args!("error: {flag}: {}", cause.unwrap_or_default()));
            ExitCode::from(USAGE)
        }
        Err(error) => error.exit(),
    }
}

fn exit_code(outcome: Result<(), kineo::Failure>) -> ExitCode {
    outcome.map_or_else(|failure| print::failure(&failure), |()| ExitCode::SUCCESS)
}

/// With no desktop session, Mesa's search for Wayland prints errors though all is well.
/// Given a folder that isn't there, it gives up in silence.
#[expect(unsafe_code, reason = "a driver takes its settings from the environment alone")]
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: `main` calls this first, while there is no other thread to read the environment.
        unsafe { std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent") };
    }
}
