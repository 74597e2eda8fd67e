//! Each function here is right, so each of its tests must pass.

use std::net::IpAddr;

use casewise_macros::spec_tests;
use serde::Deserialize;
use serde_json::Value;

type Result<T> = std::result::Result<T, std::fmt::Error>;
type Count = u8;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SeatClass {
    Economy,
    Business,
}

#[derive(Deserialize)]
struct Home {
    zip: u8,
}

fn fits(adults: u8, seat_class: &str) -> bool {
    (1..=8).contains(&adults) && seat_class != "roof"
}

/// Parameters may come in any order.
#[spec_tests("tests/specs/party.json")]
#[inline]
fn result(seat_class: String, adults: u8) -> Result<()> {
    if fits(adults, &seat_class) { Ok(()) } else { Err(std::fmt::Error) }
}

#[spec_tests("tests/specs/party.json")]
fn through_serde(adults: Count, seat_class: &SeatClass) -> Option<SeatClass> {
    assert!(matches!(seat_class, SeatClass::Economy | SeatClass::Business));
    fits(adults, "").then_some(SeatClass::Economy)
}

#[spec_tests("tests/specs/party.json")]
fn asserts_itself(adults: u8, seat_class: &str, valid: bool) {
    assert_eq!(fits(adults, seat_class), valid);
}

#[spec_tests("tests/specs/party.json")]
#[tokio::test]
async fn on_a_runtime(adults: u8, seat_class: &str) -> bool {
    tokio::time::sleep(std::time::Duration::ZERO).await;
    fits(adults, seat_class)
}

#[spec_tests("tests/specs/party.json")]
async fn without_a_runtime(adults: u8, seat_class: &str) -> bool {
    fits(adults, seat_class)
}

#[spec_tests("tests/specs/party.json")]
#[should_panic = "passed through"]
fn attributes(_adults: u8, _seat_class: &str) -> bool {
    panic!("passed through")
}

#[spec_tests("tests/specs/double.json")]
fn plain_result(x: i16) -> i32 {
    i32::from(x) * 2
}

#[spec_tests("tests/specs/types.json")]
fn types(
    _2fa: u8,
    r#type: Option<Option<&str>>,
    名前: &str,
    ip_address: IpAddr,
    sizes: &[f32],
    self_: Value,
    home_zip: i8,
) -> bool {
    assert_eq!((名前, sizes), ("\"山田\"\n", &[0.5, 2.0][..]));
    assert!(ip_address.is_loopback() && (self_ == "x" || self_ == 1 || self_.is_object()));
    r#type != Some(None) && (1..=9).contains(&home_zip)
}

#[spec_tests("tests/specs/types.json")]
fn whole_object(
    _2fa: u8,
    r#type: Option<Option<String>>,
    _名前: String,
    _ip_address: IpAddr,
    _sizes: Vec<f64>,
    _self: &Value,
    home: Home,
) -> bool {
    r#type != Some(None) && (1..=9).contains(&home.zip)
}

#[spec_tests("tests/specs/seats.yaml", operation = "book_seats")]
fn one_operation(count: i64) -> bool {
    (1..=4).contains(&count)
}
