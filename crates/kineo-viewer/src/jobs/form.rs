//! The settings of a job, as fields, as a call to the library, and as flags.

use std::num::NonZeroU32;
use std::path::PathBuf;

use eframe::egui::{TextEdit, Ui};
use kineo::record::{Resize, Settings};
use kineo::tools::{Fit, LayoutRequest};
use kineo::{Color, Export, Pack, Rate, Render, Size, Target};

use crate::inspector::Rows;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Render,
    Pack,
    Export,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Render, Self::Pack, Self::Export];

    pub(crate) fn name(self) -> &'static str {
        ["Render", "Pack", "Export"][self as usize]
    }
}

pub(super) enum Job {
    Render(Render),
    Pack(Pack),
    Export(Export),
}

/// Texts that are empty, and numbers that are 0, are left to their defaults.
pub(super) struct Form {
    pub kind: Kind,
    pub output: String,
    force: bool,
    size: String,
    rate: String,
    background: String,
    pad: u32,
    every: u32,
    retime: u32,
    /// Trim, power of two, loop and motion.
    switches: [bool; 4],
    target: Target,
}

const SWITCHES: [(&str, &str); 4] = [
    ("Trim", "trim"),
    ("Power of two", "pot"),
    ("Seamless loop", "loop"),
    ("Motion vectors", "motion"),
];

impl Form {
    /// `stem` is the input's path with no extension.
    pub(super) fn new(kind: Kind, stem: &str) -> Self {
        let suffix = ["_preview.gif", "_packed.png", "_export"][kind as usize];
        Self {
            kind,
            output: format!("{stem}{suffix}"),
            force: false,
            size: String::new(),
            rate: String::new(),
            background: String::new(),
            pad: 0,
            every: 1,
            retime: 0,
            switches: [false; 4],
            target: Target::UnityUrp,
        }
    }

    pub(super) fn fields(&mut self, rows: &mut Rows) {
        match self.kind {
            Kind::Render => {
                rows.row("", |ui| ui.weak(".gif, .apng, .webp, .mp4, .webm, or a folder/ of PNGs"));
                text(rows, "Size", &mut self.size, "its own");
                text(rows, "Output rate", &mut self.rate, "its own frames");
                text(rows, "Behind it", &mut self.background, "transparent");
            }
            Kind::Pack => {
                text(rows, "Size", &mut self.size, "frames keep theirs");
                let counts = [
                    ("Padding", &mut self.pad, 0),
                    ("Keep one in", &mut self.every, 1),
                    ("Retime to", &mut self.retime, 0),
                ];
                for (name, count, least) in counts {
                    *count = rows.number(name, *count, (least..=4096, 0.1)).unwrap_or(*count);
                }
                for ((name, _), switch) in SWITCHES.iter().zip(&mut self.switches) {
                    *switch = rows.switch(name, *switch).unwrap_or(*switch);
                }
            }
            Kind::Export => {
                self.target =
                    rows.choice("Engine", self.target, &Target::ALL).unwrap_or(self.target)
            }
        }
        self.force = rows.switch("Replace edits", self.force).unwrap_or(self.force);
    }

    pub(super) fn job(&self) -> kineo::Result<Job> {
        let (output, force, size) =
            (PathBuf::from(self.output.trim()), self.force, typed::<Size>(&self.size)?);
        let [trim, power_of_two, close_loop, motion] = self.switches;
        Ok(match self.kind {
            Kind::Render => {
                let (rate, background) =
                    (typed::<Rate>(&self.rate)?, typed::<Color>(&self.background)?);
                let settings = Settings {
                    rate,
                    background,
                    resize: size.map(Resize::To),
                    ..Settings::default()
                };
                Job::Render(Render { outputs: vec![output], time: None, settings, force })
            }
            Kind::Pack => {
                let layout = LayoutRequest {
                    grid: None,
                    fit: size.map_or_default(Fit::Sheet),
                    pad: self.pad,
                    power_of_two,
                };
                let (retime, every) = (
                    NonZeroU32::new(self.retime),
                    NonZeroU32::new(self.every).filter(|it| it.get() > 1),
                );
                Job::Pack(Pack {
                    output,
                    layout,
                    trim,
                    close_loop,
                    retime,
                    every,
                    motion,
                    data: false,
                    force,
                })
            }
            Kind::Export => Job::Export(Export { target: self.target, output, name: None, force }),
        })
    }

    pub(super) fn flags(&self) -> Vec<String> {
        let counted =
            |count: u32, default| if count == default { String::new() } else { count.to_string() };
        let valued = match self.kind {
            Kind::Render => vec![
                ("size", self.size.clone()),
                ("rate", self.rate.clone()),
                ("background", self.background.clone()),
            ],
            Kind::Pack => vec![
                ("size", self.size.clone()),
                ("pad", counted(self.pad, 0)),
                ("every", counted(self.every, 1)),
                ("retime", counted(self.retime, 0)),
            ],
            Kind::Export => vec![("to", self.target.to_string())],
        };
        let valued = valued.into_iter().filter(|(_, value)| !value.trim().is_empty());
        let mut words: Vec<String> =
            valued.flat_map(|(name, value)| [format!("--{name}"), value]).collect();
        let switches =
            SWITCHES.iter().map(|it| it.1).zip(self.switches).chain([("force", self.force)]);
        words.extend(switches.filter(|it| it.1).map(|(name, _)| format!("--{name}")));
        words.extend([
            "-o".to_owned(),
            kineo::edit::argument(self.output.trim().as_ref()).unwrap_or_default(),
        ]);
        words
    }
}

pub(super) fn text(rows: &mut Rows, name: &str, text: &mut String, hint: &str) {
    rows.row(name, |ui| field(ui, name, text, hint));
}

pub(super) fn field(ui: &mut Ui, name: &str, text: &mut String, hint: &str) {
    let field = ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(260.0));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(name));
}

fn typed<T: std::str::FromStr>(text: &str) -> Result<Option<T>, T::Err> {
    (!text.trim().is_empty()).then(|| text.parse()).transpose()
}
