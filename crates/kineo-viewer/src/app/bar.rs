//! The commands along the window's top, and the banner of a fault below them.

use eframe::egui::{self, Align, Button, Frame, Key, Layout, Modifiers, Panel, Ui};

use super::{Mode, Viewer};
use crate::jobs::Kind;
use crate::theme;

impl Viewer {
    pub(super) fn bar(&mut self, ui: &mut Ui, mode: Mode, is_scene: bool) {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            let document = &mut self.document;
            if command(ui, "Open…", true, Modifiers::NONE, Key::O) {
                self.picker.files();
            }
            if command(ui, "Open folder…", true, Modifiers::SHIFT, Key::O) {
                self.picker.folder();
            }
            if command(ui, "Save", document.file().is_some(), Modifiers::NONE, Key::S) {
                self.refusal = document.save().err();
            }
            ui.separator();
            if command(
                ui,
                "Undo",
                document.history.has_undo(&document.edits),
                Modifiers::NONE,
                Key::Z,
            ) {
                document.undo();
            }
            if command(
                ui,
                "Redo",
                document.history.has_redo(&document.edits),
                Modifiers::SHIFT,
                Key::Z,
            ) {
                document.redo();
            }
            ui.separator();
            for kind in Kind::ALL {
                let is_possible = document.built.is_some() || is_scene && kind == Kind::Render;
                if ui
                    .add_enabled(
                        is_possible && !self.jobs.is_running(),
                        Button::new(format!("{}…", kind.name())),
                    )
                    .clicked()
                {
                    self.jobs.open(kind, document);
                }
            }
            ui.separator();
            ui.strong(document.name());
            if document.is_changed() {
                ui.colored_label(theme::ACCENT, "edited");
            }
            if self.opening.is_some() {
                ui.spinner();
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (choice, name) in
                    [(Mode::Lesson, "How it works"), (Mode::Space, "3D"), (Mode::Flat, "Flipbook")]
                {
                    if ui
                        .add_enabled(
                            !is_scene || choice == mode,
                            Button::selectable(choice == mode, name),
                        )
                        .clicked()
                    {
                        self.mode = choice;
                    }
                }
            });
        });
        ui.add_space(2.0);
    }

    pub(super) fn banner(&mut self, ui: &mut Ui) {
        let Some(fault) = self.refusal.clone().or(self.document.fault.clone()) else { return };
        let frame = Frame::new().fill(egui::Color32::from_rgb(0x4a, 0x1f, 0x1c)).inner_margin(8);
        Panel::top("fault").frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(egui::Color32::WHITE, fault);
                self.refusal.take_if(|_| ui.button("Dismiss").clicked());
            });
        });
    }
}

/// A button with a shortcut. Returns whether either was used.
fn command(ui: &mut Ui, name: &str, is_enabled: bool, modifiers: Modifiers, key: Key) -> bool {
    let shortcut = egui::KeyboardShortcut::new(Modifiers::COMMAND | modifiers, key);
    let button = ui
        .add_enabled(is_enabled, Button::new(name))
        .on_hover_text(ui.ctx().format_shortcut(&shortcut));
    // A text field has an undo of its own.
    let is_free = key != Key::Z || !ui.ctx().egui_wants_keyboard_input();
    let is_typed = ui.input(|it| it.modifiers.shift == modifiers.shift)
        && is_free
        && ui.input_mut(|it| it.consume_shortcut(&shortcut));
    button.clicked() || is_enabled && is_typed
}
