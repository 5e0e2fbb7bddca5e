//! Draws Kineo's scenes with wgpu. Each renderer is built on the one before.
//!
//! | | Draws | Into |
//! |---|---|---|
//! | [`SpriteRenderer`] | The sprites, among a game's own geometry | The caller's pass |
//! | [`PictureRenderer`] | The whole picture, as in a panel of egui | The caller's pass, of any format |
//! | [`HeadlessRenderer`] | The whole picture | An [`Image`](kineo_core::Image) |
//!
//! ```
//! use kineo_core::{Color, Renderer, Scene, Size, Time, View};
//!
//! let scene = Scene::new(View { background: Color::WHITE, ..View::flat(Size::new(64, 48)) })?;
//! let image = kineo_wgpu::HeadlessRenderer::new()?.render(&scene, Time::ZERO)?;
//! assert_eq!(image.pixel(0, 0), [255; 4]);
//! # Ok::<(), kineo_core::Error>(())
//! ```

mod batches;
mod bins;
mod device;
mod headless;
mod picture;
mod pipelines;
mod resident;
mod sprites;
mod target;
mod variant;

pub use headless::{HeadlessRenderer, request_adapter};
pub use kineo_core::gpu::DepthDirection;
pub use picture::PictureRenderer;
pub use sprites::{Prepared, SpriteRenderer};
pub use target::Target;
/// The version of wgpu whose device the renderers take.
pub use wgpu;
