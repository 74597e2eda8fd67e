//! Both ways to test Rust: the macro, and a file that `casewise generate` wrote.

mod is_open;
mod loan;
mod parameters;
mod shipping;

use casewise_example::{User, register};
use casewise_macros::spec_tests;

#[spec_tests("../user-registration.json")]
fn registration(age: u8, user_type: &str) -> Result<User, String> {
    register(age, user_type)
}
