//! The spec_tests attribute: one Rust test for each case of a Casewise spec.
