//! A threaded SIMD renderer.
