//! An instanced wgpu renderer.
