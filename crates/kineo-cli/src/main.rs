//! The `kineo` command.

fn main() {}
