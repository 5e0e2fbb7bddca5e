//! Tests that run the real shaders. They fail if there is no adapter.

mod callers_pass;
mod crowds;
mod device;
mod limits;
mod playback;
mod reference;
mod scenes;
mod sheets;
mod uploads;

mod rules {
    kineo_testing::rule_tests!(crate::device::headless());
}
