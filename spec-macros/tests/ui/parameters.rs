#![deny(warnings)]

use casewise_macros::spec_tests;

const LIMIT: u8 = 9;

#[spec_tests]
fn no_values(month: u8, name: &str) {
    assert!(name.len() > usize::from(month));
}

#[spec_tests]
fn limits(#[range(1..=300)] a: u8, #[range(1..=LIMIT)] b: u8, #[text(max_lenght = 3)] c: &str) {
    assert!(a + b < LIMIT, "{c}");
}

#[spec_tests(where = ["a > 1", "a < mont"])]
fn expressions(#[range(9..=3)] a: u8, #[values(1, 2)] month: u8, case: Case) {
    assert!(a > month, "{}", case.id);
}

#[spec_tests(where = "a < 5")]
fn unseen(#[values(1, LIMIT)] a: u8) {
    assert!(a < 5);
}

#[spec_tests(where = |a| a < 5)]
fn closure(#[values(1, 7)] a: u8) {
    assert!(a < 5);
}

#[spec_tests]
fn wrong_type(#[values(1, "two")] a: u8) {
    assert!(a < 5);
}

#[spec_tests("specs/party.json")]
fn twice(#[range(1..=8)] adults: u8, seat_class: &str) -> bool {
    adults > 0 && seat_class != "roof"
}

// This is a warning, even here.
#[spec_tests(where = "a < 5")]
fn no_room(#[values(1, 7)] a: u8) {
    assert!(a < 5);
}

#[spec_tests]
fn idle(#[values(1)] #[invalid(2)] a: u8) {
    assert_eq!(a, 1);
}

fn main() {}
