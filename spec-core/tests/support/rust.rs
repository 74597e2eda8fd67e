//! Rust's support code, called as emitted tests call it.

#![expect(dead_code, reason = "the fields are only printed")]

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::net::Ipv4Addr;
use std::panic::catch_unwind;

use serde::Deserialize;

use crate::checks::Value::*;
use crate::checks::{Outcome, Printed, Refusal, Value, argument, assert_matches, deserialize};

#[derive(Debug)]
enum Payment {
    Taken(u32),
    Repaid(u32),
    Owed { sum: u32 },
    Split(u32, u32),
}

#[derive(Debug)]
struct Pence(u32);

#[derive(Debug)]
struct Till<T> {
    last_sale: Box<dyn Debug>,
    other: T,
}

#[derive(Debug)]
enum Unit {
    Kb,
    KB,
    FluidOunce,
}

fn passes<T: Debug>(result: T, expected: Value<'static>) -> bool {
    let answer = Ok(Printed(format!("{result:#?}"), std::any::type_name::<T>(), ""));
    let outcome = Outcome { answer, details: String::new() };
    catch_unwind(|| assert_matches(outcome, expected, "a case")).is_ok()
}

#[test]
fn a_variant_passes_only_by_its_name() {
    assert!(!passes(Payment::Repaid(5), Number("5")));
    assert!(!passes(Some(Payment::Owed { sum: 5 }), Object(&[("sum", Number("5"))])));
    assert!(!passes(Payment::Owed { sum: 5 }, Containing(&[("sum", Number("5"))])));
    assert!(!passes(Payment::Split(1, 2), List(&[Number("1"), Number("2")])));
    assert!(!passes(Payment::Repaid(5), Object(&[("taken", Number("5"))])));
    assert!(!passes(std::ops::Bound::Excluded(5), Number("5")));
    assert!(passes(Payment::Taken(5), Object(&[("taken", Number("5"))])));
    assert!(passes(Some(Pence(5)), Number("5")));
    assert!(passes(std::cmp::Reverse(5), Number("5")));
}

#[test]
fn a_variant_is_told_from_a_newtype_inside_another_type() {
    let till = |sale: Box<dyn Debug>| Till { last_sale: sale, other: () };
    let five = Containing(&[("lastSale", Number("5"))]);
    assert!(passes(till(Box::new(Pence(5))), five));
    assert!(passes(till(Box::new(serde_json::json!(5))), five));
    assert!(!passes(till(Box::new(Payment::Repaid(5))), five));
    assert!(!passes(till(Box::new(std::ops::Bound::Excluded(5))), five));
}

#[test]
fn letter_case_counts_where_it_tells_two_variants_apart() {
    assert!(passes(Unit::Kb, Text("Kb")) && passes(Unit::KB, Text("KB")));
    assert!(!passes(Unit::KB, Text("Kb")) && !passes(Unit::Kb, Text("KB")));
    assert!(!passes(Unit::Kb, Text("kb")));
    for spelling in ["fluid_ounce", "FLUID-OUNCE", "fluidOunce", "Fluid ounce"] {
        assert!(passes(Unit::FluidOunce, Text(spelling)), "{spelling}");
    }
}

#[test]
fn extreme_results_are_compared_exactly() {
    assert!(passes(f64::NAN, Text("NaN")) && passes(f32::NEG_INFINITY, Text("-Infinity")));
    assert!(!passes(f64::INFINITY, Text("NaN")) && !passes(f64::NAN, Near("1", 1e300, 1e300)));
    assert!(passes(-0.0, Number("-0.0")) && !passes(0.0, Number("-0.0")));
    assert!(passes(f64::MAX, Number("1.7976931348623157e308")));
    assert!(passes(2_f64.powi(60), Number("1152921504606846976")));
    assert!(!passes(2_f64.powi(60), Number("1152921504606846977")));
}

#[test]
fn an_f32_may_be_off_by_its_own_rounding_and_no_more() {
    assert!(passes(0.1_f32 * 3.0 + 3.9, Near("4.2", 4.2e-12, 2e-6)));
    assert!(!passes(4.2001_f32, Near("4.2", 4.2e-12, 2e-6)));
    assert!(!passes((0.5_f32, 20_000_009), List(&[Number("0.5"), Near("20000000", 0.5, 9.6)])));
    assert!(!passes(4.200_001_f64, Near("4.2", 4.2e-12, 2e-6)));
}

#[test]
fn only_a_types_own_parser_rejects() {
    assert!(matches!(argument::<u8, _>(Number("-1")), Err(Refusal::Type(_))));
    assert!(matches!(argument::<Ipv4Addr, _>(Null), Err(Refusal::Type(_))));
    assert!(matches!(argument::<Ipv4Addr, _>(Text("home")), Err(Refusal::Parser(_))));
    assert!(matches!(argument::<f64, _>(Text("NaN")), Ok(float) if float.is_nan()));
    assert!(matches!(argument::<f64, _>(Text("1")), Err(Refusal::Type(_))));
}

#[test]
fn serde_gets_what_json_could_not_carry() {
    #[derive(Debug, Deserialize)]
    enum Mode {
        Off,
        On { level: u8 },
    }
    #[derive(Debug, Deserialize)]
    struct Probe<'a> {
        low: f64,
        high: f32,
        serial: u128,
        name: &'a str,
        modes: BTreeMap<u8, Mode>,
    }
    let probe = Object(&[
        ("low", Text("-Infinity")),
        ("high", Rounded("16777217", 16_777_218.0, 16_777_217.0)),
        ("serial", Number("340282366920938463463374607431768211455")),
        ("name", Text("a\nb")),
        (
            "modes",
            Object(&[
                ("1", Text("Off")),
                ("2", Object(&[("On", Object(&[("level", Number("3"))]))])),
            ]),
        ),
    ]);
    let Ok(probe) = deserialize::<Probe, _>(probe) else { panic!("refused") };
    assert_eq!((probe.low, probe.high, probe.serial), (f64::NEG_INFINITY, 16_777_218.0, u128::MAX));
    assert_eq!(
        (probe.name, &*format!("{:?}", probe.modes)),
        ("a\nb", "{1: Off, 2: On { level: 3 }}")
    );
    assert!(matches!(deserialize::<Mode, _>(Number("0")), Err(Refusal::Parser(_))));
}

#[test]
fn only_maps_and_sets_are_put_in_order() {
    let ordered = |value: &dyn Debug| crate::checks::in_fixed_order(&format!("{value:#?}"));
    let till = Till { last_sale: Box::new("0x00007f0000000000 {"), other: [2, 1] };
    assert_eq!(ordered(&till), format!("{till:#?}"));
    let pairs = (0..9).map(|n| ((n, "a"), BTreeMap::from([(n, n)])));
    let hashed: std::collections::HashMap<_, _> = pairs.clone().collect();
    assert_eq!(ordered(&Some(hashed)), format!("{:#?}", Some(pairs.collect::<BTreeMap<_, _>>())));
}
