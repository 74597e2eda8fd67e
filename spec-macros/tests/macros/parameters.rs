//! Values on the parameters. Each function is right, but for those that are ignored.

use std::collections::{BTreeSet, VecDeque};
use std::io::ErrorKind;
use std::net::IpAddr;
use std::num::NonZeroU8;
use std::time::Duration;

use casewise_macros::spec_tests;

use crate::{output_of, tests_of};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mode {
    Strict,
    Lax,
    Legacy,
}

#[spec_tests(
    where = "mode != 'Mode::Lax' or not trailing",
    rules = ["mode != 'Strict' or hour != 10"],
    boundaries = "hour >= 16",
    include(mode = Mode::Lax, hour = 15),
)]
fn on_parameters(
    #[values(Mode::Strict, Mode::Lax)]
    #[invalid(Mode::Legacy)]
    mode: Mode,
    #[range(9..=12, 14..19)] hour: u8,
    #[range(0.25..=4.0)] ratio: Option<f64>,
    #[text(1..=4)] code: &str,
    #[list(..=3)]
    #[values(1, 2)]
    sizes: Vec<u8>,
    trailing: bool,
) -> bool {
    assert!(mode != Mode::Lax || !trailing);
    matches!((mode, hour), (Mode::Strict | Mode::Lax, 9 | 11 | 12 | 14..=18) | (Mode::Lax, 10))
        && ratio.is_none_or(|ratio| (0.25..=4.0).contains(&ratio))
        && (1..=4).contains(&code.chars().count())
        && sizes.len() <= 3
}

#[spec_tests(where = "all(modes, it != 'Lax')", rules = "sum(sizes) <= 9")]
fn over_lists(
    #[list(1..=3)]
    #[values(Mode::Strict, Mode::Lax, Mode::Legacy)]
    modes: Vec<Mode>,
    #[list(..=3)]
    #[range(1..=6)]
    sizes: Vec<u8>,
) -> bool {
    assert!(!modes.contains(&Mode::Lax));
    (1..=3).contains(&modes.len())
        && sizes.len() <= 3
        && sizes.iter().all(|size| (1..=6).contains(size))
        && sizes.iter().sum::<u8>() <= 9
}

#[spec_tests("tests/specs/parity.json")]
fn from_a_spec(
    #[variant] mode: &Mode,
    hour: u8,
    ratio: Option<f64>,
    code: &[u8],
    sizes: Vec<u8>,
    trailing: bool,
) -> bool {
    on_parameters(*mode, hour, ratio, str::from_utf8(code).unwrap(), sizes, trailing)
}

#[test]
fn the_same_columns_give_the_cases_of_a_spec() {
    let ids = tests_of("parameters::on_parameters");
    assert!(ids.iter().any(|id| id.starts_with("invalid::mode_legacy")), "{ids:?}");
    assert_eq!(ids, tests_of("parameters::from_a_spec"));
}

#[spec_tests]
fn any_expressions(
    #[values(ErrorKind::NotFound, self::ErrorKind::TimedOut)] kind: ErrorKind,
    #[values(Duration::from_secs(1), None, Some(Duration::MAX))] wait: Option<Duration>,
    #[values(double = |n| n * 2, "same value" = std::convert::identity)] map: fn(u8) -> u8,
    #[values("", "é")] name: String,
    #[values(&[], &[1, 2])] bytes: &[u8],
    #[values(0.5, f64::NAN, -f64::INFINITY)] float: f64,
    case: Case,
) {
    assert!(matches!(kind, ErrorKind::NotFound | ErrorKind::TimedOut) && map(1) <= 2);
    assert!(name.len() <= 2 && bytes.len() != 1 && (float == 0.5 || !float.is_finite()));
    assert_eq!(wait.is_none(), case.inputs.contains("wait: None"));
    assert!(case.valid && case.id.starts_with("kind_") && case.reason.starts_with("kind is"));
}

#[spec_tests]
fn whole_types(
    #[range(..)] small: i8,
    #[range(1..)] wide: u128,
    #[range(..=9)] count: NonZeroU8,
    #[range(0.5..)] single: f32,
    valid: bool,
) {
    assert_eq!(wide >= 1 && count.get() <= 9 && single >= 0.5, valid, "{small}");
}

#[test]
fn a_range_stays_within_its_type() {
    let ids = tests_of("parameters::whole_types");
    let has = |part| ids.iter().any(|id| id.contains(part));
    assert!(has("small_minus_128") && has("small_127") && has("wide_0_below_min"), "{ids:?}");
    assert!(!has("small_128") && !has("count_0"), "{ids:?}");
    assert!(output_of(&["parameters::whole_types::"]).contains(" 0 ignored"));
}

#[spec_tests(strength = 1, seed = 3)]
fn lists_and_parsed_types(
    #[range(1..=9)] plain: &[u8],
    #[list(1..=2, unique)]
    #[values(Mode::Strict, Mode::Lax)]
    queue: Option<VecDeque<Mode>>,
    #[list(2)] flags: Vec<Option<bool>>,
    #[text(format = "ipv4")] address: IpAddr,
    #[range("2024-02-28"..="2024-03-01")] day: &str,
) {
    assert!(plain.iter().all(|n| (1..=9).contains(n)) && flags.len() == 2 && address.is_ipv4());
    assert!(queue.is_none_or(|queue| queue.len() == 1 || queue[0] != queue[1]));
    assert!(["2024-02-28", "2024-02-29", "2024-03-01"].contains(&day));
}

#[spec_tests]
fn sets(
    #[list(2..=3)]
    #[values(1, 2, 3, 4)]
    set: BTreeSet<u8>,
) {
    assert!((2..=3).contains(&set.len()));
}

#[spec_tests]
#[tokio::test]
async fn awaiting(#[values(1 << 2, u8::MAX - 1)] even: u8, case: &Case) {
    tokio::time::sleep(Duration::ZERO).await;
    assert!(even.is_multiple_of(2), "{case:?}");
}

#[spec_tests("tests/specs/party.json")]
fn only_valid_cases(adults: u8, seat_class: &str) {
    assert!((1..=8).contains(&adults) && seat_class != "roof");
}

#[spec_tests]
#[ignore = "it is wrong on purpose"]
fn wrong(#[values(Mode::Strict, Mode::Lax)] mode: Mode, #[range(1..=12)] month: u8, last: bool) {
    assert!(mode == Mode::Strict || month < 12, "{last}");
}

#[test]
fn a_failure_shows_every_input_and_the_reason_and_leaves_its_suite_for_explain() {
    let output = output_of(&["parameters::wrong::", "--ignored"]);
    assert!(output.contains(r#"inputs: { mode: "Lax", month: 12, last: "#), "{output}");
    assert!(output.contains("reason: mode is \"Lax\"; month 12 is the maximum"), "{output}");
    assert!(output.contains("9 passed; 1 failed"), "{output}");

    let target = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("casewise");
    let texts = std::fs::read_dir(target).unwrap().map(|it| std::fs::read_to_string(it?.path()));
    let ids: BTreeSet<String> = tests_of("parameters::wrong");
    let has_all = |text: String| ids.iter().all(|id| text.contains(&id["valid::".len()..]));
    assert!(texts.flatten().any(has_all));
}

#[spec_tests(strength = 1, negatives = "single", telling = "none", effort = "fast", seed = 7)]
fn with_named_limits(
    #[range(5..=50, multiple_of = 5)] minutes: u8,
    #[text(min_length = 2, max_length = 3)] code: &str,
    #[list(min_size = 1, max_size = 2)]
    #[values(1, 2)]
    sizes: Vec<u8>,
) -> bool {
    (5..=50).contains(&minutes)
        && minutes.is_multiple_of(5)
        && (2..=3).contains(&code.chars().count())
        && (1..=2).contains(&sizes.len())
}
