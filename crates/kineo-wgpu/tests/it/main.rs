//! Tests that run the real shaders. They fail if there is no adapter.

mod reference;
