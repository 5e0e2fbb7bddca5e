//! How a flipbook shader works: its UV formula built up a stage at a time, plotted and played.

use eframe::egui::{
    Align2, Color32, DragValue, FontId, Grid, Rect, RichText, ScrollArea, Sense, StrokeKind, Ui,
    pos2, vec2,
};
use kineo::Clock;

use crate::document::Document;
use crate::theme;

struct Stage {
    name: &'static str,
    code: &'static str,
    meaning: &'static str,
    /// How far u and v have moved, from the time, the columns, the rows and the speed.
    shift: fn(f64, f64, f64, f64) -> [f64; 2],
}

const STAGES: [Stage; 5] = [
    Stage {
        name: "Scroll",
        code: "u += t",
        meaning: "The UVs are shrunk to one cell, and time is added. The sheet slides past, since nothing holds it still.",
        shift: |t, _, _, _| [t, 0.0],
    },
    Stage {
        name: "Whole steps",
        code: "u += floor(t)",
        meaning: "floor turns the slide into jumps. Each is a whole sheet wide, and the sheet repeats, so the same cell shows.",
        shift: |t, _, _, _| [t.floor(), 0.0],
    },
    Stage {
        name: "Columns",
        code: "u += floor(t * columns) / columns",
        meaning: "Smaller jumps, and more of them: one cell each. The first row plays once a second.",
        shift: |t, columns, _, _| [(t * columns).floor() / columns, 0.0],
    },
    Stage {
        name: "Speed",
        code: "u += floor(t * columns * speed) / columns",
        meaning: "A speed scales time inside floor. It counts rows a second, so frames a second are columns times speed.",
        shift: |t, columns, _, speed| [(t * columns * speed).floor() / columns, 0.0],
    },
    Stage {
        name: "Rows",
        code: "u += floor(t * columns * speed) / columns\nv -= floor(t * speed) / rows",
        meaning: "Each time u has crossed the sheet, v drops a row. It is a minus because v points up. Every cell now plays.",
        shift: |t, columns, rows, speed| {
            [(t * columns * speed).floor() / columns, -(t * speed).floor() / rows]
        },
    },
];

/// The seconds that a plot spans.
const SPAN: f64 = 4.0;

pub(crate) struct Lesson {
    stage: usize,
    /// Rows a second.
    speed: f64,
}

impl Default for Lesson {
    fn default() -> Self {
        Self { stage: 0, speed: 2.0 }
    }
}

impl Lesson {
    pub(crate) fn show(&mut self, ui: &mut Ui, document: &Document, clock: &Clock) {
        let Some((built, texture)) = &document.built else { return };
        ui.horizontal(|ui| {
            for (index, stage) in STAGES.iter().enumerate() {
                ui.selectable_value(
                    &mut self.stage,
                    index,
                    format!("{}. {}", index + 1, stage.name),
                );
            }
            ui.add_enabled(
                self.stage >= 3,
                DragValue::new(&mut self.speed).range(0.1..=8.0).speed(0.02).prefix("speed = "),
            );
        });
        let (stage, grid, now) =
            (&STAGES[self.stage], built.seen.sheet().grid(), clock.now().seconds());
        let shift = |t| (stage.shift)(t, grid.columns.into(), grid.rows.into(), self.speed);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.label(RichText::new(stage.code).monospace().size(15.0).color(theme::ACCENT));
            ui.label(stage.meaning);
            let side = (ui.available_width() * 0.3).min(ui.available_height() - 130.0).max(100.0);
            ui.horizontal_top(|ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
                let cell = eframe::egui::Vec2::from(built.seen.sheet().exact_cell_size());
                let rect = Rect::from_center_size(rect.center(), cell * side / cell.max_elem());
                let [u, v] = shift(now);
                let window = Rect::from_min_size(
                    pos2(u.fract() as f32, -v.fract() as f32),
                    vec2(1.0 / grid.columns as f32, 1.0 / grid.rows as f32),
                );
                theme::checker(ui.painter(), rect);
                ui.painter().image(texture.id(), rect, window, Color32::WHITE);
                let size = vec2(ui.available_width() / 2.0 - 4.0, side);
                plot(ui, size, ("u(t)", theme::ACCENT), now, |t| shift(t)[0]);
                plot(ui, size, ("v(t)", theme::COOL), now, |t| shift(t)[1]);
            });
            ui.add_space(8.0);
            clock_vectors(ui, clock);
        });
    }
}

/// The span of time that holds `now`, with a cursor there.
fn plot(
    ui: &mut Ui,
    size: eframe::egui::Vec2,
    (name, color): (&str, Color32),
    now: f64,
    value: impl Fn(f64) -> f64,
) {
    let (outer, _) = ui.allocate_exact_size(size, Sense::hover());
    let (painter, rect, font) =
        (ui.painter_at(outer), outer.shrink2(vec2(14.0, 24.0)), FontId::monospace(11.0));
    painter.rect(outer, 3.0, theme::WELL, (1.0, Color32::from_gray(0x34)), StrokeKind::Inside);
    let start = (now / SPAN).floor() * SPAN;
    let ends = [value(start), value(start + SPAN)];
    let (low, range) = (ends[0].min(ends[1]), (ends[0] - ends[1]).abs());
    let at = |t: f64| {
        let height = if range > 0.0 { (value(t) - low) / range } else { 0.5 };
        rect.lerp_inside([((t - start) / SPAN) as f32, 1.0 - height as f32])
    };
    for second in (0..=SPAN as u32).map(|second| start + f64::from(second)) {
        painter.vline(at(second).x, rect.y_range(), (1.0, Color32::from_gray(0x2a)));
        painter.text(
            pos2(at(second).x, rect.bottom() + 6.0),
            Align2::CENTER_TOP,
            second,
            font.clone(),
            Color32::GRAY,
        );
    }
    let samples = (2.0 * rect.width()) as u32;
    painter.line(
        (0..samples).map(|it| at(start + SPAN * f64::from(it) / f64::from(samples))).collect(),
        (1.5, color),
    );
    painter.vline(at(now).x, rect.y_range(), (1.0, Color32::LIGHT_GRAY));
    painter.circle_filled(at(now), 4.0, Color32::WHITE);
    painter.text(
        outer.min + vec2(8.0, 5.0),
        Align2::LEFT_TOP,
        format!("{name} = {:.3}", value(now) + 0.0),
        font,
        color,
    );
}

fn clock_vectors(ui: &mut Ui, clock: &Clock) {
    let vectors = [
        ("_Time", clock.time(), "t/20, t, 2t, 3t"),
        ("_SinTime", clock.sin_time(), "sin of t/8, t/4, t/2, t"),
        ("_CosTime", clock.cos_time(), "cos of t/8, t/4, t/2, t"),
        ("unity_DeltaTime", clock.delta_time(), "dt, 1/dt, smoothed dt, 1/smoothed dt"),
    ];
    ui.strong("Unity's clock");
    Grid::new("clock").striped(true).show(ui, |ui| {
        for (name, values, meaning) in vectors {
            ui.monospace(name);
            ui.monospace(values.map(|value| format!("{value:9.3}")).concat());
            ui.weak(meaning);
            ui.end_row();
        }
    });
}
