//! The CPU renderer, held to the reference and to the rules of drawing.

mod random;
