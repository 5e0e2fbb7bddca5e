//! The system's file dialog, which is waited for off the interface's thread.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use eframe::egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

/// One dialog at a time.
#[derive(Default)]
pub(crate) struct Picker(Option<JoinHandle<Vec<PathBuf>>>);

impl Picker {
    pub(crate) fn files(&mut self) {
        self.ask(|| AsyncFileDialog::new().pick_files());
    }

    pub(crate) fn folder(&mut self) {
        self.ask(|| AsyncFileDialog::new().pick_folder());
    }

    pub(crate) fn new_file(&mut self, name: &str) {
        self.ask(|| AsyncFileDialog::new().set_file_name(name).save_file());
    }

    fn ask<Dialog, Choice>(&mut self, open: impl FnOnce() -> Dialog)
    where
        Dialog: Future<Output = Option<Choice>> + Send + 'static,
        Choice: Paths,
    {
        self.0.get_or_insert_with(|| {
            // macOS needs a dialog to be opened on the main thread.
            let dialog = open();
            thread::spawn(|| pollster::block_on(dialog).map_or_default(Paths::paths))
        });
    }

    /// What was picked, once.
    pub(crate) fn picked(&mut self, context: &Context) -> Option<Vec<PathBuf>> {
        self.0.iter().for_each(|_| context.request_repaint_after_secs(0.1));
        self.0.take_if(|dialog| dialog.is_finished())?.join().ok().filter(|paths| !paths.is_empty())
    }
}

trait Paths {
    fn paths(self) -> Vec<PathBuf>;
}

impl Paths for FileHandle {
    fn paths(self) -> Vec<PathBuf> {
        vec![self.into()]
    }
}

impl Paths for Vec<FileHandle> {
    fn paths(self) -> Vec<PathBuf> {
        self.into_iter().map(PathBuf::from).collect()
    }
}
