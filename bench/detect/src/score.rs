//! How often detection is right, and how often it is sure, with the files' names left out.

use std::collections::BTreeMap;
use std::time::Instant;

use crate::Result;
use crate::corpus::{self, Entry};

#[derive(Default)]
struct Tally {
    sheets: u32,
    right: u32,
    confident: u32,
    confidently_wrong: u32,
}

pub fn run(entries: &[Entry], lists_misses: bool) -> Result<()> {
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    let mut slowest = (0.0, String::new());
    for entry in entries {
        let image = corpus::to_kineo(corpus::open(&entry.path)?)?;
        let start = Instant::now();
        let found = kineo_detect::detect(&image, "");
        let millis = start.elapsed().as_secs_f64() * 1000.0;
        if millis > slowest.0 {
            slowest = (millis, image.size().to_string());
        }
        let (grid, truth, is_confident) = (found.best.grid, entry.grid, found.is_confident());
        let is_right = (grid.columns, grid.rows) == (truth.columns, truth.rows);
        for kind in [entry.kind.as_str(), "(all)"] {
            let tally = tallies.entry(kind).or_default();
            tally.sheets += 1;
            tally.right += u32::from(is_right);
            tally.confident += u32::from(is_confident);
            tally.confidently_wrong += u32::from(is_confident && !is_right);
        }
        let gaps = (grid.margin, grid.spacing);
        if lists_misses && !(is_right && is_confident && gaps == (truth.margin, truth.spacing)) {
            let verdict = if is_right { "right" } else { "WRONG" };
            let (path, size, sureness) =
                (entry.path.display(), image.size(), found.best.probability);
            println!(
                "{verdict} {sureness:.3} {grid} {gaps:?}, truly {truth} {:?}: {path}, {size}",
                (truth.margin[0], truth.spacing[0])
            );
        }
    }
    println!("| Kind | Images | Right | Confident | Confidently wrong |\n|---|---|---|---|---|");
    for (kind, Tally { sheets, right, confident, confidently_wrong }) in tallies {
        println!("| {kind} | {sheets} | {right} | {confident} | {confidently_wrong} |");
    }
    println!("\nSlowest: {:.0} ms, at {}", slowest.0, slowest.1);
    Ok(())
}
