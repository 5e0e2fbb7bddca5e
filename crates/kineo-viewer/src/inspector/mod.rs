//! Every key of the flipbook, live, and a Unity material's own properties.

mod fields;
mod timing;

use eframe::egui::{Label, ScrollArea, Ui};
use kineo::file::{CutSpec, FlipbookSpec, LookSpec, MotionSpec};
use kineo::read::{SettingKind, UnityMaterial};
use kineo::{Alpha, Blend, Color, ColorSpace, Filter, Grid, Interpolation, Material, Time, Wrap};

use crate::document::Document;
use crate::picker::Picker;
use crate::transport::Transport;
pub(crate) use fields::Rows;
use fields::section;

#[derive(Default)]
pub(crate) struct Inspector {
    motion_picker: Picker,
}

impl Inspector {
    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut Document, transport: &mut Transport) {
        let (Some(loaded), Some(before), Some(playing)) =
            (document.loaded.clone(), document.spec(), document.playing().cloned())
        else {
            return;
        };
        let mut spec = before.clone();
        ui.add_space(6.0);
        if timing::clips(ui, &mut spec, &mut document.clip, &playing) {
            transport.clock.set(Time::ZERO);
        }
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(material) = loaded.flipbook().and_then(|opened| opened.unity.as_deref()) {
                properties(ui, material, &mut document.edits.properties);
            }
            section(ui, "Cut", |rows| cut(rows, &mut spec, loaded.is_sequence));
            timing::show(ui, &mut spec, &mut document.clip, &playing);
            section(ui, "Between frames", |rows| self.motion(rows, &mut spec, loaded.is_sequence));
            section(ui, "Look", |rows| look(rows, &mut spec.look));
        });
        if spec != before {
            document.set_spec(&spec);
        }
    }

    fn motion(&mut self, rows: &mut Rows, spec: &mut FlipbookSpec, is_sequence: bool) {
        let has_vectors = spec.motion.sheet.is_some();
        let (ways, default) = match has_vectors {
            true => (Interpolation::ALL, Interpolation::Motion),
            false => (&Interpolation::ALL[..2], Interpolation::None),
        };
        let way = &mut spec.look.interpolation;
        *way = rows.choice("Interpolation", way.unwrap_or(default), ways).or(*way);
        if is_sequence {
            return;
        }
        let name = spec
            .motion
            .sheet
            .as_ref()
            .and_then(|it| Some(it.file_name()?.to_string_lossy().into_owned()));
        rows.row("Motion sheet", |ui| {
            if has_vectors && ui.small_button("Clear").clicked() {
                spec.motion = MotionSpec::default();
                spec.look.interpolation.take_if(|way| *way == Interpolation::Motion);
            }
            if ui
                .add(eframe::egui::Button::new(name.as_deref().unwrap_or("Choose…")).truncate())
                .clicked()
            {
                self.motion_picker.files();
            }
            if let Some(mut paths) = self.motion_picker.picked(ui.ctx()) {
                spec.motion =
                    MotionSpec { sheet: paths.pop(), strength: spec.motion.strength.or(Some(0.1)) };
            }
        });
        if let Some(strength) = &mut spec.motion.strength {
            *strength =
                rows.number("Strength", *strength, (-16.0..=16.0, 0.001)).unwrap_or(*strength);
        }
    }
}

fn cut(rows: &mut Rows, spec: &mut FlipbookSpec, is_sequence: bool) {
    if !is_sequence {
        let Grid { columns, rows: down, .. } = spec.cut.grid.unwrap_or(Grid::new(1, 1));
        if let Some([columns, down]) = rows.numbers("Grid", [columns, down], (1..=4096, 0.05)) {
            let cut = CutSpec { grid: Some(Grid::new(columns, down)), ..CutSpec::default() };
            if columns * down <= Grid::MAX_CELLS {
                *spec = spec.clone().overlaid(&FlipbookSpec { cut, ..FlipbookSpec::default() });
            }
        }
        for (name, texels) in [("Margin", &mut spec.cut.margin), ("Spacing", &mut spec.cut.spacing)]
        {
            *texels = rows.numbers(name, texels.unwrap_or_default(), (0..=4096, 0.1)).or(*texels);
        }
    }
    spec.cut.alpha = rows
        .choice("Stored alpha", spec.cut.alpha.unwrap_or_default(), Alpha::ALL)
        .or(spec.cut.alpha);
}

fn look(rows: &mut Rows, keys: &mut LookSpec) {
    let plain = Material::default();
    keys.tint = rows.color("Tint", keys.tint.unwrap_or(plain.tint)).or(keys.tint);
    keys.blend = rows.choice("Blend", keys.blend.unwrap_or_default(), Blend::ALL).or(keys.blend);
    keys.filter =
        rows.choice("Filter", keys.filter.unwrap_or_default(), Filter::ALL).or(keys.filter);
    keys.color_space = rows
        .choice("Colour space", keys.color_space.unwrap_or_default(), ColorSpace::ALL)
        .or(keys.color_space);
    let pairs = [
        ("Tiling", &mut keys.tiling, plain.tiling),
        ("Offset", &mut keys.offset, plain.offset),
        ("Pivot", &mut keys.pivot, plain.pivot),
    ];
    for (name, pair, default) in pairs {
        *pair = rows.numbers(name, pair.unwrap_or(default), (-10_000.0..=10_000.0, 0.01)).or(*pair);
    }
    keys.wrap = rows.choice("Wrap", keys.wrap.unwrap_or_default(), Wrap::ALL).or(keys.wrap);
    for (name, switch, default) in [
        ("Depth write", &mut keys.depth_write, plain.depth_write),
        ("Two-sided", &mut keys.two_sided, plain.two_sided),
    ] {
        *switch = rows.switch(name, switch.unwrap_or(default)).or(*switch);
    }
}

/// Each change goes through the importer, as `--set` does.
fn properties(ui: &mut Ui, material: &UnityMaterial, changed: &mut Vec<(String, String)>) {
    section(ui, "Unity material", |rows| {
        for setting in &material.settings {
            // The material lags behind a drag, and keeps its last good values.
            let typed = changed.iter().rev().find(|(name, _)| *name == setting.name);
            let mut value = setting.value;
            let numbers =
                typed.iter().flat_map(|(_, text)| text.split(',')).filter_map(|it| it.parse().ok());
            value.iter_mut().zip(numbers).for_each(|(value, typed)| *value = typed);
            let (name, limits) = (setting.name.as_str(), (-1e6..=1e6, 0.05));
            let new = match setting.kind {
                SettingKind::Number => rows.number(name, value[0], limits).map(|it| vec![it]),
                SettingKind::Vector => rows.numbers(name, value, limits).map(Vec::from),
                SettingKind::Color => rows.color(name, Color(value)).map(|it| it.0.into()),
            };
            if let Some(new) = new {
                changed.retain(|(known, _)| known != name);
                changed.push((
                    name.to_owned(),
                    new.iter().map(f32::to_string).collect::<Vec<_>>().join(","),
                ));
            }
        }
    });
    let lacking = material.not_drawn.iter().map(|it| format!("Not drawn: the shader {it}"));
    for note in material.surprises.iter().map(|it| format!("Note: {it}")).chain(lacking) {
        ui.add(Label::new(eframe::egui::RichText::new(note).weak()).wrap());
    }
}
