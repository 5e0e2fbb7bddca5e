//! Reads a Unity material and its shader, and works out the flipbook that they play.
//!
//! Names in a shader can't be trusted, so its arithmetic is evaluated. `assets` reads the project's
//! files and `shaderlab` the shader's passes. `hlsl` parses a pass, `eval` runs it with the values
//! from `bindings`, and `recover` finds the flipbook in where it samples; `playing` tries each pass.
//! `blend`, `explain`, `speed` and `drift` put that in Kineo's terms and in words. `exported` knows
//! Kineo's own shader. [`Request::open`] does it all.

mod arithmetic;
mod assets;
mod bindings;
mod blend;
mod drift;
mod eval;
mod explain;
mod exported;
mod hlsl;
mod open;
mod opened;
mod playing;
mod recover;
mod setting;
mod shaderlab;
mod speed;

pub use blend::SheetAlpha;
pub use drift::Drift;
pub use open::{ReadImage, Request, is_unity_file};
pub use opened::Opened;
pub use setting::{Setting, SettingKind};
pub use speed::Speed;
