//! `casewise server check`, and the tool set `servers`.

mod check;
pub mod real;
