use casewise_macros::spec_tests;

struct Seat;

#[spec_tests("specs/party.json")]
fn no_verdict(_adults: u8, _seat_class: &str) -> Seat {
    Seat
}

fn main() {}
