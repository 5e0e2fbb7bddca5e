//! Tests of materials and shaders that are written into scratch projects.

mod assets;
mod fixture;
mod shaderlab;
mod words;
