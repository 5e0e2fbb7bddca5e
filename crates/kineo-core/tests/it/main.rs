//! The core's rules that need no renderer.

mod clip;
mod clock;
mod scene;
mod sheet;
mod values;

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same cases on every run.
fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
