//! A window for seeing and tuning a flipbook. [`run`] opens one, and a [`Viewer`] fits in any egui app.
//!
//! A `document` holds what is open and the person's edits to it. Its `loader` does all that is slow
//! on another thread. The panels only read the one and write the other.

mod app;
mod canvas;
mod document;
mod inspector;
mod jobs;
mod lens;
mod lesson;
mod loader;
mod picker;
mod sheet_view;
mod stage;
mod theme;
mod transport;
mod window;

pub use app::Viewer;
pub use canvas::Gpu;
pub use document::Document;
pub use window::run;
