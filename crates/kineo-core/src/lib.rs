//! Flipbook animation as plain data. No I/O.

mod error;
mod image;
mod time;

pub use error::{Error, Result};
pub use image::{Image, Size};
pub use time::{Rate, Time};
