//! The window's layout, its top bar, and the questions before work is lost.

use std::path::PathBuf;

use eframe::egui::{
    self, Align, Button, CentralPanel, Context, Frame, Key, Layout, Modal, Modifiers, Panel, Ui,
    ViewportCommand,
};
use kineo::Time;
use kineo::read::{Content, Options};

use crate::canvas::{Canvas, Gpu};
use crate::document::Document;
use crate::inspector::Inspector;
use crate::jobs::{Jobs, Kind};
use crate::lesson::Lesson;
use crate::picker::Picker;
use crate::stage::{Flat, Space};
use crate::transport::Transport;
use crate::{sheet_view, theme};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Flat,
    Space,
    Lesson,
}

/// What would lose unsaved changes.
enum Leaving {
    Close,
    Open(Vec<PathBuf>),
}

/// All that starts afresh with each input.
#[derive(Default)]
struct Views {
    transport: Transport,
    flat: Flat,
    space: Space,
    lesson: Lesson,
    inspector: Inspector,
}

/// The whole interface.
pub struct Viewer {
    document: Document,
    /// An input that takes the place of that one as soon as it has a picture.
    opening: Option<Document>,
    views: Views,
    mode: Mode,
    canvas: Canvas,
    jobs: Jobs,
    picker: Picker,
    asking: Option<Leaving>,
    may_close: bool,
    /// Why the last save or open failed.
    refusal: Option<String>,
    title: String,
}

impl Viewer {
    /// A viewer of `document`. It gives `context` its own style.
    pub fn new(context: &Context, gpu: &Gpu, document: Document) -> Self {
        theme::apply(context);
        Self {
            document,
            opening: None,
            views: Views::default(),
            mode: Mode::default(),
            canvas: Canvas::new(gpu),
            jobs: Jobs::default(),
            picker: Picker::default(),
            asking: None,
            may_close: false,
            refusal: None,
            title: String::new(),
        }
    }

    /// What is open.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The moment that shows.
    pub fn time(&self) -> Time {
        self.views.transport.clock.now()
    }

    /// Whether another thread is loading, uploading or doing a job.
    pub fn is_busy(&self) -> bool {
        self.document.is_busy()
            || self.opening.is_some()
            || self.canvas.is_busy()
            || self.jobs.is_running()
    }

    /// Opens another input, once the person has said what becomes of unsaved changes.
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        match self.document.is_changed() {
            true => self.asking = Some(Leaving::Open(paths)),
            false => self.opening = Some(Document::open(paths, Options::default())),
        }
    }

    /// Draws one frame in `ui`.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.listen(&context);
        self.views
            .transport
            .tick(&context, self.document.playing().filter(|_| self.mode != Mode::Lesson));
        let scene_length =
            self.document.loaded.as_ref().and_then(|loaded| match &loaded.input.content {
                Content::Scene(scene) => Some(scene.duration),
                _ => None,
            });
        let mode = if scene_length.is_some() { Mode::Space } else { self.mode };

        Panel::top("bar").show(ui, |ui| self.bar(ui, mode, scene_length.is_some()));
        self.banner(ui);
        let (document, canvas) = (&mut self.document, &mut self.canvas);
        let Views { transport, flat, space, lesson, inspector } = &mut self.views;
        if document.built.is_some() {
            Panel::right("inspector")
                .default_size(300.0)
                .size_range(250.0..=460.0)
                .show(ui, |ui| inspector.show(ui, document, transport));
        }
        Panel::bottom("transport").show(ui, |ui| transport.show(ui, document, scene_length));
        if document.built.is_some() && mode == Mode::Flat {
            Panel::right("sheet")
                .default_size(370.0)
                .size_range(200.0..=900.0)
                .show(ui, |ui| sheet_view::show(ui, document, transport));
        }
        CentralPanel::default().show(ui, |ui| match mode {
            _ if document.built.is_none() && scene_length.is_none() => {
                let text = if document.is_busy() {
                    "Opening…"
                } else {
                    "Drop a sheet, frames, an animation or a material here"
                };
                ui.centered_and_justified(|ui| ui.weak(text));
            }
            Mode::Flat => flat.show(ui, document, canvas, transport.clock.now()),
            Mode::Space => space.show(ui, document, canvas, transport),
            Mode::Lesson => lesson.show(ui, document, &transport.clock),
        });
        self.jobs
            .show(&context, &self.document)
            .into_iter()
            .for_each(|sheet| self.open(vec![sheet]));
        self.question(&context);
        self.document.send(&context);
        self.retitle(&context);
    }

    fn listen(&mut self, context: &Context) {
        self.document.receive(context);
        if let Some(opening) = &mut self.opening {
            opening.receive(context);
        }
        if let Some(opened) = self.opening.take_if(|it| it.built.is_some() || !it.is_busy()) {
            self.refusal = opened.fault.clone().filter(|_| opened.loaded.is_none());
            if self.refusal.is_none() {
                (self.document, self.views) = (opened, Views::default());
            }
        }
        let dropped: Vec<_> = context
            .input(|it| it.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if let Some(paths) =
            self.picker.picked(context).or((!dropped.is_empty()).then_some(dropped))
        {
            self.open(paths);
        }
        if context.input(|input| input.viewport().close_requested())
            && self.document.is_changed()
            && !self.may_close
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.asking = Some(Leaving::Close);
        }
    }

    fn bar(&mut self, ui: &mut Ui, mode: Mode, is_scene: bool) {
        let command =
            |ui: &mut Ui, name: &str, is_enabled: bool, modifiers: Modifiers, key: Key| {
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
            };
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

    fn banner(&mut self, ui: &mut Ui) {
        let Some(fault) = self.refusal.clone().or(self.document.fault.clone()) else { return };
        let frame = Frame::new().fill(egui::Color32::from_rgb(0x4a, 0x1f, 0x1c)).inner_margin(8);
        Panel::top("fault").frame(frame).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(egui::Color32::WHITE, fault);
                self.refusal.take_if(|_| ui.button("Dismiss").clicked());
            });
        });
    }

    fn question(&mut self, context: &Context) {
        let Some(leaving) = self.asking.take() else { return };
        let modal = Modal::new(egui::Id::NULL.with("unsaved")).show(context, |ui| {
            ui.heading("Unsaved changes");
            let advice = if self.document.file().is_some() { "" } else { " Pack it to keep them." };
            ui.label(format!("{} has been edited.{advice}", self.document.name()));
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                if self.document.file().is_some() && ui.button("Save changes").clicked() {
                    self.refusal = self.document.save().err();
                    return Some(self.refusal.is_none());
                }
                ui.button("Discard")
                    .clicked()
                    .then_some(true)
                    .or(ui.button("Keep editing").clicked().then_some(false))
            })
            .inner
        });
        match (modal.inner.or(modal.should_close().then_some(false)), leaving) {
            (None, leaving) => self.asking = Some(leaving),
            (Some(false), _) => {}
            (Some(true), Leaving::Open(paths)) => {
                self.opening = Some(Document::open(paths, Options::default()))
            }
            (Some(true), Leaving::Close) => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn retitle(&mut self, context: &Context) {
        let title = format!(
            "{}{} - Kineo",
            self.document.name(),
            if self.document.is_changed() { "*" } else { "" }
        );
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}
