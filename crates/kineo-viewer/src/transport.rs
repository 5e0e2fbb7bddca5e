//! The clock, its buttons and keys, and the filmstrip.

use eframe::egui::{
    Align2, Color32, Context, DragValue, FontId, Key, Modifiers, Rect, Role, Sense, Slider,
    StrokeKind, Ui, pos2, vec2,
};
use kineo::{Clip, Clock, Time};

use crate::document::Document;
use crate::sheet_view::cell_share;
use crate::theme::{self, icon};

/// How long a clip that ends is held before it plays again.
const REST_MILLIS: i64 = 700;
const STRIP_HEIGHT: f32 = 54.0;

#[derive(Default)]
pub(crate) struct Transport {
    pub clock: Clock,
    /// The interface's time at the last frame that played, in seconds.
    last_tick: Option<f64>,
    /// Seconds from one such frame to the next, smoothed.
    pub frame_time: f32,
}

impl Transport {
    /// Lets time pass, and asks for the next frame unless it is paused.
    pub(crate) fn tick(&mut self, context: &Context, clip: Option<&Clip>) {
        let now = context.input(|input| input.time);
        let elapsed = self.last_tick.map_or(0.0, |last| now - last);
        self.last_tick = (!self.clock.is_paused()).then_some(now);
        if self.clock.is_paused() {
            return;
        }
        self.frame_time += (elapsed as f32 - self.frame_time) * 0.1;
        self.clock.advance(Time::from_seconds(elapsed).unwrap_or_default());
        if clip
            .and_then(Clip::end)
            .is_some_and(|end| self.clock.now() > end + Time::from_millis(REST_MILLIS))
        {
            self.clock.set(Time::ZERO);
        }
        context.request_repaint();
    }

    fn go_to(&mut self, time: Time) {
        self.clock.set_paused(true);
        self.clock.set(time);
    }

    /// Pauses on the first showing of `cell`. Returns false if `clip` has none.
    pub(crate) fn go_to_cell(&mut self, clip: &Clip, cell: u32) -> bool {
        let step = clip.keys().iter().position(|key| key.cell == cell);
        step.inspect(|&step| self.go_to(clip.time_of_step(step as u64))).is_some()
    }

    fn step(&mut self, clip: Option<&Clip>, by: i64) {
        let now = self.clock.now();
        self.go_to(match clip {
            Some(clip) => {
                let steps = span(clip) as i64;
                clip.time_of_step((clip.step_at(now) as i64 + by).rem_euclid(steps) as u64)
            }
            None => (now + Time::from_ticks(by * Time::TICKS_PER_SECOND / 60)).max(Time::ZERO),
        });
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, document: &Document, scene_length: Option<Time>) {
        let clip = document.playing();
        let length = clip.map(|it| it.time_of_step(span(it))).or(scene_length).unwrap_or_default();
        let pressed = |ui: &Ui, key| {
            !ui.ctx().egui_wants_keyboard_input()
                && ui.input_mut(|it| it.consume_key(Modifiers::NONE, key))
        };
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            if icon(ui, "|<<", "First frame", "Home").clicked() || pressed(ui, Key::Home) {
                self.clock.set(Time::ZERO);
            }
            if icon(ui, "<|", "Previous frame", "Left").clicked() || pressed(ui, Key::ArrowLeft) {
                self.step(clip, -1);
            }
            let (symbol, name) =
                if self.clock.is_paused() { (">", "Play") } else { ("||", "Pause") };
            if icon(ui, symbol, name, "Space").clicked() || pressed(ui, Key::Space) {
                self.clock.set_paused(!self.clock.is_paused());
                ui.ctx().request_repaint();
            }
            if icon(ui, "|>", "Next frame", "Right").clicked() || pressed(ui, Key::ArrowRight) {
                self.step(clip, 1);
            }
            if icon(ui, ">>|", "Last frame", "End").clicked() || pressed(ui, Key::End) {
                self.go_to(clip.map_or(length, |clip| clip.time_of_step(span(clip) - 1)));
            }
            let (label, mut speed) = (ui.label("Speed"), self.clock.scale());
            ui.add(DragValue::new(&mut speed).range(0.01..=16.0).speed(0.01).suffix("×"))
                .labelled_by(label.id);
            _ = self.clock.set_scale(speed);
            self.scrubber(ui, clip, length);
        });
        if let Some(clip) = clip {
            self.filmstrip(ui, document, clip);
        }
        ui.add_space(4.0);
    }

    fn scrubber(&mut self, ui: &mut Ui, clip: Option<&Clip>, length: Time) {
        const READOUT: f32 = 250.0;
        let (now, ticks) = (self.clock.now(), length.ticks().max(1));
        let has_end = clip.is_some_and(|clip| clip.end().is_some());
        let within =
            Time::from_ticks(if has_end { now.ticks().min(ticks) } else { now.ticks() % ticks });
        let mut seconds = within.seconds();
        ui.spacing_mut().slider_width = (ui.available_width() - READOUT).max(40.0);
        let last = Time::from_ticks(ticks - 1).seconds().max(seconds);
        let slider =
            ui.add(Slider::new(&mut seconds, 0.0..=last).show_value(false).smart_aim(false));
        theme::named(&slider, Role::Slider, "Time");
        if slider.changed() {
            self.go_to(Time::from_seconds(seconds).unwrap_or_default());
        }
        let cell = clip
            .and_then(|clip| clip.frame_at(now))
            .map_or_default(|it| format!("  cell {}", it.cell));
        ui.monospace(format!("{:.3} / {:.3} s{cell}", within.seconds(), length.seconds()));
    }

    /// One cycle. If it is longer than the window, it scrolls to follow the frame that shows.
    fn filmstrip(&mut self, ui: &mut Ui, document: &Document, clip: &Clip) {
        let Some((built, texture)) = &document.built else { return };
        let (sheet, keys) = (built.seen.sheet(), clip.keys());
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), STRIP_HEIGHT), Sense::click());
        theme::named(&response, Role::Image, "Filmstrip");
        let aspect = sheet.cell_size().width as f32 / sheet.cell_size().height as f32;
        let stride = STRIP_HEIGHT * aspect.clamp(0.4, 2.5) + 2.0;
        let (current, fitting) = (
            clip.step_at(self.clock.now()) as usize % keys.len(),
            (rect.width() / stride) as usize,
        );
        let first = (current / fitting.max(1) * fitting).min(keys.len().saturating_sub(fitting));
        let painter = ui.painter_at(rect);
        for (place, (step, key)) in
            keys.iter().enumerate().skip(first).take(fitting + 1).enumerate()
        {
            let corner = pos2(rect.left() + place as f32 * stride, rect.top());
            let frame = Rect::from_min_size(corner, vec2(stride - 2.0, STRIP_HEIGHT));
            painter.rect_filled(frame, 2.0, Color32::from_gray(theme::CHECKER[0]));
            painter.image(texture.id(), frame, cell_share(sheet, key.cell), Color32::WHITE);
            let font = FontId::proportional(10.0);
            painter.text(
                frame.left_bottom() + vec2(3.0, -1.0),
                Align2::LEFT_BOTTOM,
                key.cell,
                font,
                Color32::WHITE,
            );
            let ages = clip.time_of_step(step as u64)..clip.time_of_step(step as u64 + 1);
            if clip.markers_in(ages.clone()).next().is_some() {
                painter.circle_filled(frame.right_top() + vec2(-7.0, 7.0), 3.5, theme::COOL);
            }
            if step == current {
                painter.rect_stroke(frame, 2.0, (2.0, theme::ACCENT), StrokeKind::Inside);
            }
            if response.clicked()
                && response.interact_pointer_pos().is_some_and(|it| frame.contains(it))
            {
                self.go_to(ages.start);
            }
        }
    }
}

/// The steps that the transport covers: all of a clip that ends, or else one cycle.
fn span(clip: &Clip) -> u64 {
    clip.steps().unwrap_or(clip.keys().len() as u64)
}
