//! Render, pack and export what the window shows, in the background.

mod form;
mod running;

use std::path::{Path, PathBuf};

use eframe::egui::{
    Align2, Button, Context, Frame, Grid, Label, ProgressBar, RichText, Ui, Window,
};
use kineo::Input;
use kineo::edit;
use kineo::read::{Content, Options, Part};

use crate::document::Document;
use crate::inspector::Rows;
use crate::picker::Picker;
use crate::theme;
use form::Form;
pub(crate) use form::Kind;
use running::{Made, Running};

#[derive(Default)]
pub(crate) struct Jobs {
    form: Option<Form>,
    running: Option<Running>,
    outcome: Option<Result<Made, String>>,
    picker: Picker,
}

impl Jobs {
    pub(crate) fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub(crate) fn open(&mut self, kind: Kind, document: &Document) {
        let path = if document.is_sample() { Path::new("fire") } else { &document.paths[0] };
        let stem = path.with_extension("").to_string_lossy().into_owned();
        self.form =
            Some(Form::new(kind, stem.trim_end_matches(".kineo").trim_end_matches(['/', '\\'])));
        self.outcome = None;
    }

    /// Returns a sheet that the person wants opened.
    pub(crate) fn show(&mut self, context: &Context, document: &Document) -> Option<PathBuf> {
        if let Some(outcome) = self.running.as_mut().and_then(Running::outcome) {
            (self.running, self.outcome) = (None, Some(outcome));
        }
        let (mut form, mut is_open) = (self.form.take()?, true);
        let mut window =
            Window::new(form.kind.name()).collapsible(false).resizable(false).default_width(440.0);
        window = window
            .pivot(Align2::CENTER_TOP)
            .default_pos(context.content_rect().center_top() + [0.0, 70.0].into());
        if !self.is_running() {
            window = window.open(&mut is_open);
        }
        let wanted =
            window.show(context, |ui| self.contents(ui, &mut form, document))?.inner.flatten();
        self.form = (is_open && wanted.is_none()).then_some(form);
        wanted
    }

    fn contents(&mut self, ui: &mut Ui, form: &mut Form, document: &Document) -> Option<PathBuf> {
        if let Some(paths) = self.picker.picked(ui.ctx()) {
            form.output = paths[0].to_string_lossy().into_owned();
        }
        Grid::new("job").num_columns(2).show(ui, |ui| {
            let mut rows = Rows(ui);
            rows.row("Output", |ui| {
                form::field(ui, "Output", &mut form.output, "");
                match ui.button("Browse…").clicked().then_some(form.kind) {
                    Some(Kind::Export) => self.picker.folder(),
                    Some(_) => self.picker.new_file(
                        &Path::new(&form.output).file_name().unwrap_or_default().to_string_lossy(),
                    ),
                    None => {}
                }
            });
            form.fields(&mut rows);
        });
        ui.separator();
        let (options, is_whole) = options(document);
        let command = command(form, document, &options).filter(|_| is_whole);
        let shown = command
            .as_deref()
            .unwrap_or("No flag states these edits. Save them to see the command.");
        Frame::new().fill(theme::WELL).inner_margin(6).corner_radius(3).show(ui, |ui| {
            ui.set_width(428.0);
            ui.add(Label::new(RichText::new(shown).monospace()).wrap().selectable(true));
        });
        let wanted = ui.horizontal(|ui| self.buttons(ui, form, document, (options, command))).inner;
        match &self.outcome {
            Some(Ok(made)) => _ = ui.label(&made.summary),
            Some(Err(fault)) => _ = ui.label(theme::fault(fault)),
            None => {}
        }
        wanted
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        form: &Form,
        document: &Document,
        (options, command): (Options, Option<String>),
    ) -> Option<PathBuf> {
        if let Some(running) = &self.running {
            if ui.button("Cancel").clicked() {
                running.cancel();
            }
            ui.add(ProgressBar::new(running.progress()).show_percentage().desired_width(360.0));
            ui.ctx().request_repaint_after_secs(0.05);
            return None;
        }
        if ui.add_enabled(document.fault.is_none(), Button::new("Start").selected(true)).clicked() {
            match form.job().and_then(|job| Ok((job, input(document)?))) {
                Ok((job, input)) => {
                    (self.running, self.outcome) = (Some(Running::start(job, input, options)), None)
                }
                Err(error) => self.outcome = Some(Err(error.to_string())),
            }
            ui.ctx().request_repaint();
        }
        if ui.add_enabled(command.is_some(), Button::new("Copy command")).clicked() {
            ui.ctx().copy_text(command.unwrap_or_default());
        }
        let sheet = self.outcome.as_ref()?.as_ref().ok()?.sheet.as_ref()?;
        ui.button("Open result").clicked().then(|| sheet.clone())
    }
}

/// What the window shows, as a command would have opened it.
fn input(document: &Document) -> kineo::Result<Input> {
    let loaded = document.loaded.as_ref().ok_or_else(|| kineo::Error::new("nothing is open"))?;
    let (Some((built, _)), Some(spec)) = (&document.built, document.spec()) else {
        return Ok(loaded.input.clone());
    };
    let mut opened = built.opened.with_keys(document.as_played(spec)?)?;
    opened.grid.confident |= document.edits.has_chosen_grid;
    let Input { path, files, .. } = &loaded.input;
    let files = files.iter().chain(&opened.spec.motion.sheet).cloned().collect();
    Ok(Input { path: path.clone(), files, content: Content::Flipbook(opened.into()) })
}

/// The options that come nearest to the edits, and whether they give them all.
fn options(document: &Document) -> (Options, bool) {
    let mut options = document.options();
    let (Some(base), Some(spec)) = (document.base(), document.spec()) else {
        return (options, true);
    };
    let (Ok(mut base), Ok(mut wanted)) =
        (document.as_played(base.clone()), document.as_played(spec))
    else {
        return (options, false);
    };
    if let Some(name) = document.clip_name() {
        (base.clips, wanted.clips, options.part) =
            (Vec::new(), Vec::new(), Some(Part::Clip(name.to_owned())));
    }
    let mut keys = edit::Changes::between(&base, &wanted).keys().unwrap_or_default();
    if document.edits.has_chosen_grid {
        (keys.cut.grid, keys.cut.margin, keys.cut.spacing) =
            (wanted.cut.grid, wanted.cut.margin, wanted.cut.spacing);
    }
    keys.clips.clear();
    options.keys = options.keys.overlaid(&keys);
    (options, edit::Changes::between(&base.overlaid(&keys), &wanted).is_empty())
}

fn command(form: &Form, document: &Document, options: &Options) -> Option<String> {
    let inputs =
        document.paths.iter().map(|path| edit::argument(path)).collect::<Option<Vec<_>>>()?;
    let words = [
        vec!["kineo".to_owned(), form.kind.name().to_lowercase()],
        inputs,
        edit::flags(options)?,
        form.flags(),
    ];
    shlex::try_join(words.iter().flatten().map(String::as_str)).ok()
}
