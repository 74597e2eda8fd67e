//! The casewise command line.
fn main() {}
