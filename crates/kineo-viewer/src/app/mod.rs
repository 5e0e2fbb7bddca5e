//! The window's state and layout.

mod bar;
mod leaving;

use std::path::PathBuf;

use eframe::egui::{CentralPanel, Context, Panel, Ui, ViewportCommand};
use kineo::Time;
use kineo::read::{Content, Options};

use crate::canvas::{Canvas, Gpu};
use crate::document::Document;
use crate::inspector::Inspector;
use crate::jobs::Jobs;
use crate::lesson::Lesson;
use crate::picker::Picker;
use crate::stage::{Flat, Space};
use crate::transport::Transport;
use crate::{sheet_view, theme};
use leaving::Leaving;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Flat,
    Space,
    Lesson,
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
