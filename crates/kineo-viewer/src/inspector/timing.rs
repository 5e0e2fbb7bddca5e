//! The list of clips, and the keys of the one that plays.

use eframe::egui::Ui;
use kineo::file::{Cells, ClipSpec, FlipbookSpec};
use kineo::{Clip, Error, Pace, Rate, Repeat, Result};

use super::fields::{Rows, section};

/// Returns whether another clip was picked.
pub(super) fn clips(
    ui: &mut Ui,
    spec: &mut FlipbookSpec,
    chosen: &mut Option<String>,
    playing: &Clip,
) -> bool {
    let before = chosen.clone();
    ui.horizontal_wrapped(|ui| {
        ui.strong("Clips");
        ui.selectable_value(chosen, None, "Main");
        spec.clips
            .iter()
            .for_each(|(name, _)| _ = ui.selectable_value(chosen, Some(name.clone()), name));
        if ui.button("Add").on_hover_text("A named clip of the cells that play now").clicked() {
            let mut names = (1..).map(|number| format!("clip{number}"));
            *chosen = names.find(|name| spec.clips.iter().all(|(known, _)| known != name));
            let clip = ClipSpec {
                cells: Some(Cells(playing.settings().cells.clone())),
                ..ClipSpec::default()
            };
            spec.clips.extend(chosen.clone().map(|name| (name, clip)));
        }
        if chosen.is_some() && ui.button("Remove").clicked() {
            let removed = chosen.take();
            spec.clips.retain(|(name, _)| Some(name) != removed.as_ref());
        }
    });
    *chosen != before
}

/// The keys of one clip.
struct Keys<'a> {
    spec: &'a mut FlipbookSpec,
    /// Its place among the named ones.
    named: Option<usize>,
}

impl Keys<'_> {
    fn own(&mut self) -> &mut ClipSpec {
        match self.named {
            Some(index) => &mut self.spec.clips[index].1,
            None => &mut self.spec.clip,
        }
    }

    /// Sets a key as a flag would, so that those that contradict it give way.
    fn set(&mut self, key: &str, value: impl ToString) -> Result<()> {
        let mut top = FlipbookSpec::default();
        top.set(key, &value.to_string())?;
        if let Some(index) = self.named {
            top.clips = vec![(self.spec.clips[index].0.clone(), std::mem::take(&mut top.clip))];
        }
        *self.spec = self.spec.clone().overlaid(&top);
        Ok(())
    }
}

pub(super) fn show(
    ui: &mut Ui,
    spec: &mut FlipbookSpec,
    chosen: &mut Option<String>,
    playing: &Clip,
) {
    let named = spec.clips.iter().position(|(name, _)| Some(name) == chosen.as_ref());
    let mut keys = Keys { spec, named };
    section(ui, "Timing", |rows| {
        if let Some(index) = named {
            rows.text("Name", &keys.spec.clips[index].0.clone(), "", |name| {
                if keys.spec.clips.iter().any(|(known, _)| known == name) {
                    return Err(Error::new("another clip has this name"));
                }
                (keys.spec.clips[index].0, *chosen) = (name.to_owned(), Some(name.to_owned()));
                Ok(())
            });
        }
        cells(rows, &mut keys, playing);
        pace(rows, &mut keys, playing);
        repetition(rows, &mut keys, playing);
    });
}

fn cells(rows: &mut Rows, keys: &mut Keys, playing: &Clip) {
    let (cells, most) =
        (&playing.settings().cells, keys.spec.cut.grid.map_or(1, |grid| grid.cells()));
    let count = cells.len() as u32;
    if keys.named.is_none()
        && let Some(frames) =
            rows.number("Frames", keys.spec.cut.frames.unwrap_or(count), (1..=most, 0.1))
    {
        _ = keys.set("frames", frames);
    }
    let listed = keys.own().cells.clone().unwrap_or(Cells(cells.clone())).to_string();
    rows.text("Cells", &listed, "0,4-9", |text| keys.set("cells", text));
    let first = if playing.settings().reverse { count - 1 } else { 0 };
    if let Some(start) =
        rows.number("Start", keys.own().start.unwrap_or(first), (0..=count - 1, 0.1))
    {
        keys.own().start = Some(start);
    }
    let markers =
        keys.own().markers.iter().flatten().map(|(name, frames)| format!("{name:?} = {frames:?}"));
    let markers = markers.collect::<Vec<_>>().join(", ");
    rows.text("Markers", &markers, "step = [2, 6]", |text| match text {
        "" => Ok(_ = keys.own().markers.take()),
        _ => keys.set("markers", text),
    });
}

fn pace(rows: &mut Rows, keys: &mut Keys, playing: &Clip) {
    let fps = keys.own().fps.map_or(playing.mean_fps(), Rate::per_second);
    if let Some(fps) = rows.number("Frames a second", fps, (0.01..=1000.0, 0.1)) {
        _ = keys.set("fps", fps);
    }
    let durations = keys.own().durations.iter().flatten().map(f64::to_string).collect::<Vec<_>>();
    rows.text("Durations", &durations.join(","), "milliseconds", |text| match text {
        "" => keys.set("fps", Rate::from_f64(playing.mean_fps()).unwrap_or(Pace::DEFAULT_FPS)),
        _ => keys.set("durations", text),
    });
}

fn repetition(rows: &mut Rows, keys: &mut Keys, playing: &Clip) {
    let repeat = keys.own().repeat.unwrap_or(playing.settings().repeat);
    if let Some(repeat) = rows.choice("Repeat", repeat, Repeat::ALL) {
        _ = keys.set("repeat", repeat);
    }
    if repeat != Repeat::Once {
        let plays = keys.own().plays.map_or_default(|plays| plays.to_string());
        rows.text("Plays", &plays, "for ever", |text| match text {
            "" => Ok(_ = keys.own().plays.take()),
            _ => keys.set("plays", text),
        });
    }
    if let Some(reverse) = rows.switch("Reverse", keys.own().reverse.unwrap_or_default()) {
        keys.own().reverse = Some(reverse);
    }
}
