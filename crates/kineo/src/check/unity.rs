//! What is wrong with a Unity material: a grid that its texture hasn't, and UVs that never return.

use kineo_core::{Grid, Sheet};

use super::{Finding, Kind, Severity};
use crate::read::{Drift, UnityMaterial, detect};

/// Adds the material's findings to its sheet's, and drops those that its import settings mend.
pub(super) fn amend(findings: &mut Vec<Finding>, material: &UnityMaterial, sheet: &Sheet) {
    findings.retain(|finding| finding.kind != Kind::Halo || !material.spreads_color);
    if let Some(wrong) = wrong_grid(sheet) {
        // The rest was measured on the wrong cells.
        findings.retain(|finding| finding.kind == Kind::Halo);
        findings.iter_mut().for_each(|finding| finding.mend = None);
        findings.insert(0, wrong);
    }
    findings.extend(material.drift(sheet.image().size()).map(unbounded));
}

fn wrong_grid(sheet: &Sheet) -> Option<Finding> {
    let (detection, stated) = (detect(sheet.image(), ""), sheet.grid());
    let found = Grid::new(detection.best.grid.columns, detection.best.grid.rows);
    let differs = (found.columns, found.rows) != (stated.columns, stated.rows);
    // Frames that fill their cells look like one picture.
    (differs && found.cells() > 1 && detection.is_confident()).then(|| Finding {
        kind: Kind::WrongGrid,
        severity: Severity::Fault,
        marks: Vec::new(),
        figure: found.cells() as f32,
        message: format!("the material cuts its texture as {stated}, but the pixels show {found}"),
        mend: None,
    })
}

fn unbounded(drift: Drift) -> Finding {
    Finding {
        kind: Kind::UnboundedUv,
        severity: Severity::Advice,
        marks: Vec::new(),
        figure: drift.half_seconds.unwrap_or(drift.seconds) as f32,
        message: format!("{drift}; wrap the frame's number with fmod in the shader"),
        mend: None,
    }
}
