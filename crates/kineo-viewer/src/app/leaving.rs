//! The question before unsaved changes are lost.

use std::path::PathBuf;

use eframe::egui::{self, Context, Modal, ViewportCommand};
use kineo::read::Options;

use super::Viewer;
use crate::document::Document;

/// What would lose unsaved changes.
pub(super) enum Leaving {
    Close,
    Open(Vec<PathBuf>),
}

impl Viewer {
    pub(super) fn question(&mut self, context: &Context) {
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
}
