//! `kineo check`: what will look wrong in an engine, for a person or as JSON.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use kineo::Failure;
use kineo::check::{Check, Checked, Finding, Severity};
use serde_json::{Value, json};

use crate::flipbook_flags::FlipbookFlags;
use crate::print::{self, counted, rounded};

/// Find what will look wrong in an engine; exits 1 if there is a fault
#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub(crate) struct Arguments {
    /// Sheets, flipbook or scene files, Unity materials, or folders to search
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object a line, for each sheet
    #[arg(long)]
    json: bool,
    /// Draw one sheet's grid and findings in this PNG
    #[arg(short, long, value_name = "PNG")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flipbook: FlipbookFlags,
}

const EXAMPLES: &str = "Examples:
  kineo check textures/
  kineo check smoke.png --grid 8x8 -o report.png
  kineo check Assets/ --json > findings.jsonl";

/// How many files had each outcome.
#[derive(Default)]
struct Tally {
    faulty: u32,
    advised: u32,
    fine: u32,
    failed: u32,
}

impl Arguments {
    /// Goes on past a file that fails.
    pub(crate) fn run(self) -> ExitCode {
        let check = Check { options: self.flipbook.0, picture: self.output };
        let outcomes = match check.run(&self.paths) {
            Ok(outcomes) => outcomes,
            Err(failure) => return print::failure(&failure),
        };
        let mut tally = Tally::default();
        for outcome in outcomes {
            tally.count(&outcome);
            let text = match &outcome {
                Ok(checked) if self.json => format!("{}\n", checked_json(checked)),
                Ok(checked) => checked_text(checked),
                Err(failure) => {
                    _ = print::failure(failure);
                    if self.json { format!("{}\n", failure_json(failure)) } else { String::new() }
                }
            };
            // With its reader gone, the exit code still has to speak for every file.
            if let Err(code) = print::output(text) {
                return code;
            }
        }
        tally.summary().into_iter().for_each(print::note);
        if tally.faulty + tally.failed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}

impl Tally {
    fn count(&mut self, outcome: &Result<Checked, Failure>) {
        *match outcome.as_ref().map(Checked::severity) {
            Ok(Some(Severity::Fault)) => &mut self.faulty,
            Ok(Some(Severity::Advice)) => &mut self.advised,
            Ok(None) => &mut self.fine,
            Err(_) => &mut self.failed,
        } += 1;
    }

    /// A lone failure has had its line already.
    fn summary(&self) -> Option<String> {
        let outcomes = [
            (self.faulty, "with faults"),
            (self.advised, "with advice"),
            (self.fine, "fine"),
            (self.failed, "unreadable"),
        ];
        let total: u32 = outcomes.iter().map(|(count, _)| count).sum();
        let parts = outcomes.iter().filter(|(count, _)| *count > 0);
        let parts: Vec<String> = parts.map(|(count, words)| format!("{count} {words}")).collect();
        match (total, self.failed) {
            (0, _) => Some("found no sheets to check".to_owned()),
            (1, 1) => None,
            _ => Some(format!("checked {}: {}", counted(total, "sheet"), parts.join(", "))),
        }
    }
}

fn checked_text(checked: &Checked) -> String {
    if checked.findings.is_empty() {
        return String::new();
    }
    let name = checked.name.as_ref().map(|name| format!(", flipbook {name:?}"));
    let mut lines = vec![format!("{}{}", checked.path.display(), name.unwrap_or_default())];
    // A command comes once, under the findings that it mends.
    for alike in checked.findings.chunk_by(|(_, one), (_, next)| one == next) {
        for (Finding { severity, kind, message, .. }, _) in alike {
            lines.push(format!("  {severity:<6}  {kind}: {message}"));
        }
        // A control character can't be shown, and the command would be another without it.
        let command = alike[0].1.as_ref().filter(|command| !command.contains(char::is_control));
        lines.extend(command.map(|command| format!("          mend: {command}")));
    }
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
}

fn checked_json(checked: &Checked) -> Value {
    let findings = checked.findings.iter().map(|(finding, command)| {
        json!({
            "kind": finding.kind.to_string(),
            "severity": finding.severity.to_string(),
            "frames": finding.frames(),
            "figure": rounded(finding.figure.into()),
            "unit": finding.kind.unit(),
            "message": finding.message,
            "mend": command,
        })
    });
    let mut object = json!({
        "file": checked.path.to_string_lossy(),
        "ok": checked.severity() != Some(Severity::Fault),
        "columns": checked.grid.columns,
        "rows": checked.grid.rows,
        "findings": findings.collect::<Value>(),
    });
    if let Some(name) = &checked.name {
        object["flipbook"] = json!(name);
    }
    object
}

fn failure_json(failure: &Failure) -> Value {
    let file = match failure {
        Failure::File { path, .. } | Failure::Unsuited { path, .. } => Some(path.to_string_lossy()),
        _ => None,
    };
    json!({ "file": file, "ok": false, "error": failure.to_string(), "findings": [] })
}
