//! Detection on drawn sheets of each kind. `bench/detect` scores it on real ones.

mod drawn;
mod grids;
mod names;
