//! Covering arrays over integers.

mod problem;

pub(crate) use problem::*;
