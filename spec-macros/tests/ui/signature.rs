use casewise_macros::spec_tests;

#[spec_tests("specs/party.json")]
fn misspelt(_adult: u8, _seat_class: &str) -> bool {
    true
}

#[spec_tests("specs/party.json")]
fn column_left_over(_adults: u8) -> bool {
    true
}

#[spec_tests("specs/party.json")]
fn never_fails(_adults: u8, _seat_class: &str) {}

#[spec_tests("specs/party.json")]
fn never_rejects(adults: u8, _seat_class: &str) -> u8 {
    adults
}

#[spec_tests("specs/double.json")]
fn too_narrow(x: u8) -> u8 {
    x * 2
}

#[spec_tests("specs/party.json")]
fn unnamed_types((_a, _b): (u8, u8), _seat_class: impl AsRef<str>) -> bool {
    true
}

fn main() {}
