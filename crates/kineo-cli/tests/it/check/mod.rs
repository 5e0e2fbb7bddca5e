//! `kineo check`, on generated sheets.

mod files;
mod meant;
mod mended;
mod planted;

use std::f32::consts::TAU;

use kineo::write::encode_png;
use kineo::{Image, Size};
use serde_json::Value;

use crate::desk::Desk;

/// A soft disc in a cell. Lengths are in cells.
#[derive(Clone, Copy)]
struct Disc {
    centre: [f32; 2],
    radius: f32,
    /// The colour under its transparent texels, if that isn't its own.
    hidden: Option<[u8; 3]>,
}

impl Disc {
    const NONE: Self = Self { centre: [0.5; 2], radius: 0.0, hidden: None };

    /// Frame `frame` of a clean loop of 16.
    fn orbiting(frame: u32) -> Self {
        let (sine, cosine) = (frame as f32 / 16.0 * TAU).sin_cos();
        Self { centre: [0.5 + 0.1 * cosine, 0.5 + 0.1 * sine], radius: 0.25, hidden: None }
    }

    fn texel(self, place: [f32; 2]) -> [u8; 4] {
        let distance = (place[0] - self.centre[0]).hypot(place[1] - self.centre[1]);
        let alpha = ((self.radius - distance) * 40.0 * 255.0) as u8;
        let own = [255, 200 - (distance.min(self.radius) * 200.0) as u8, 90];
        let [red, green, blue] = self.hidden.filter(|_| alpha == 0).unwrap_or(own);
        [red, green, blue, alpha]
    }
}

/// A 4x4 sheet with `side` texels a side, of each frame's texel at each place in its cell.
fn sheet_of(side: u32, texel: impl Fn(u32, [f32; 2]) -> [u8; 4]) -> Image {
    Image::from_fn(Size::new(side, side), |x, y| {
        let [x, y] = [x, y].map(|it| (it as f32 + 0.5) * 4.0 / side as f32);
        texel(y as u32 * 4 + x as u32, [x.fract(), y.fract()])
    })
}

/// A 4x4 sheet of 128-texel cells.
fn discs(disc: impl Fn(u32) -> Disc) -> Image {
    let discs: Vec<Disc> = (0..16).map(disc).collect();
    sheet_of(512, |frame, place| discs[frame as usize].texel(place))
}

/// The clean loop, with `disc` as frame 5.
fn with_frame_5(disc: Disc) -> Image {
    discs(|frame| if frame == 5 { disc } else { Disc::orbiting(frame) })
}

/// What `kineo check --json` said of one sheet.
struct Verdict {
    passed: bool,
    findings: Vec<Value>,
}

impl Verdict {
    /// Checks `image` as a bare 4x4 sheet, with more `flags`.
    fn on(image: &Image, flags: &str) -> Self {
        let desk = Desk::new();
        desk.write("a.png", encode_png(image));
        desk.check(format!("a.png --grid 4x4 {flags}").trim())
    }

    fn kinds(&self) -> Vec<&str> {
        self.findings.iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn finding(&self, kind: &str) -> &Value {
        let found = self.findings.iter().find(|finding| finding["kind"] == kind);
        found.unwrap_or_else(|| panic!("no {kind} in {:?}", self.findings))
    }

    #[track_caller]
    fn assert_quiet(&self) {
        assert!(self.passed && self.findings.is_empty(), "{:?}", self.findings);
    }
}

impl Desk {
    fn check(&self, arguments: &str) -> Verdict {
        let output = self.run(&format!("check {arguments} --json"));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let passed = report["ok"].as_bool().unwrap();
        assert_eq!((report.get("error"), output.status.code()), (None, Some((!passed).into())));
        Verdict { passed, findings: report["findings"].as_array().unwrap().clone() }
    }
}
