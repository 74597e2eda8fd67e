//! Judges a call whose result no spec states: by insta's snapshot, or by a reference.

use std::future::Future;

use super::{Outcome, names};

/// What a call did, in words that are the same in every run.
#[derive(Default)]
pub struct Observation {
    /// `returned`, `failed with` or `panicked:`.
    ending: &'static str,
    result: String,
    result_type: &'static str,
    /// A line or more for each argument that the call changed.
    changes: String,
    function: &'static str,
}

impl Observation {
    /// An error comes as its `Debug` output and its message.
    pub fn of(result: Result<String, (String, String)>, result_type: &'static str) -> Observation {
        let (ending, result) = match result {
            Ok(dump) => ("returned", in_fixed_order(&dump)),
            Err((dump, text)) => {
                let (dump, is_repeated) = (in_fixed_order(&dump), is_same_text(&dump, &text));
                ("failed with", if is_repeated { dump } else { format!("{dump}\nmessage: {text}") })
            }
        };
        Observation { ending, result, result_type, ..Observation::default() }
    }

    /// Takes the `Debug` output of a `&mut` argument from before and after the call.
    pub fn watching(mut self, name: &str, before: &str, after: &str) -> Observation {
        if before != after {
            self.changes += &format!("\nchanged {name} to {}", in_fixed_order(after));
        }
        self
    }

    fn deed(&self) -> String {
        format!("{} {}{}", self.ending, self.result, self.changes)
    }
}

fn is_same_text(dump: &str, text: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    letters(dump) == letters(text)
}

/// The `Observation` of a result, which must be `Debug`.
macro_rules! observation {
    ($result:expr) => {{
        let result = $result;
        let result_type = ::core::any::type_name_of_val(&result);
        let result = Plain(result).result().map(|value| format!("{:#?}", value));
        let result = result.map_err(|error| (Shown(&error).dump(), Shown(&error).text()));
        Observation::of(result, result_type)
    }};
}
pub(crate) use observation;

/// Makes the call of `function`. A panic is one more way for it to end.
pub fn observed(
    function: &'static str,
    call: impl FnOnce() -> Result<Observation, String>,
) -> Result<Observation, String> {
    let seen = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call))
        .unwrap_or_else(|cause| Ok(after_panic(cause)));
    seen.map(|seen| Observation { function, ..seen })
}

/// The same under a runtime.
pub async fn observed_later(
    function: &'static str,
    call: impl Future<Output = Result<Observation, String>>,
) -> Result<Observation, String> {
    let mut call = std::pin::pin!(call);
    let seen = std::future::poll_fn(|context| {
        let polled =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| call.as_mut().poll(context)));
        polled.unwrap_or_else(|cause| Ok(after_panic(cause)).into())
    });
    seen.await.map(|seen| Observation { function, ..seen })
}

/// A panic without a message is not the subject's own, such as that for an argument that cannot be made.
pub fn after_panic(cause: Box<dyn std::any::Any + Send>) -> Observation {
    let fixed = cause.downcast_ref::<&str>().map(|text| text.to_string());
    match fixed.or_else(|| cause.downcast_ref::<String>().cloned()) {
        Some(result) => Observation { ending: "panicked:", result, ..Observation::default() },
        None => std::panic::resume_unwind(cause),
    }
}

/// Fails where a parameter's type refused a valid value, so that nothing was called.
#[track_caller]
pub fn really_called<'a>(outcome: &'a Outcome<Observation>, reason: &str) -> &'a Observation {
    match &outcome.answer {
        Ok(seen) => seen,
        Err(error) => {
            panic!("{}: must be accepted, but got: {}\n{}", reason, error, outcome.details)
        }
    }
}

/// Fails unless the call did what insta has recorded under this name.
#[track_caller]
pub fn assert_recorded(outcome: Outcome<Observation>, id: &str, reason: &str) {
    let (deed, details) = (really_called(&outcome, reason).deed(), outcome.details);
    let inputs = details.lines().last().unwrap_or_default();
    let holds = std::panic::catch_unwind(|| ::insta::assert_snapshot!(id, deed, inputs)).is_ok();
    assert!(
        holds,
        "{reason}: differs from its snapshot, or has none yet. It {deed}\n{details}\n\
         To record that, run `INSTA_UPDATE=always cargo test` or `cargo insta review`.",
        reason = reason,
    );
}

/// How far apart two numbers may be.
#[derive(Clone, Copy)]
pub enum Tolerance {
    /// The rounding errors of `f64`, or of `f32` if the result has one.
    Rounding,
    RoundingOfSingles,
    /// An absolute and a relative part.
    Given(f64, f64),
}

impl Tolerance {
    /// Takes two numbers as they are printed. Without a tolerance, whole ones must be equal.
    fn allows(self, own: &str, other: &str) -> bool {
        let (Ok(first), Ok(second)) = (own.parse::<f64>(), other.parse::<f64>()) else {
            return false;
        };
        let (distance, size) = ((first - second).abs(), first.abs().max(second.abs()));
        let floor = if first == 0.0 || second == 0.0 { 1e-12 } else { 0.0 };
        let are_whole = first.fract() == 0.0 && second.fract() == 0.0;
        let margin = match self {
            _ if !size.is_finite() => return false,
            Tolerance::Given(absolute, relative) => absolute + relative * size,
            _ if !own.contains(['.', 'e']) && !other.contains(['.', 'e']) => return false,
            Tolerance::RoundingOfSingles => (size * 5e-7).max(floor * 1e6),
            Tolerance::Rounding if are_whole && size < 2_f64.powi(53) => 0.0,
            Tolerance::Rounding => (size / 1e9).min(1e-6).max(size / 1e14).max(floor),
        };
        distance <= margin
    }

    /// Compares `{:#?}` output, in which a number ends its line.
    fn is_same(self, own: &str, other: &str) -> bool {
        let is_alike = |(own, other): (&str, &str)| {
            let (first, second) = (last_word(own), last_word(other));
            own == other || (first.0 == second.0 && self.allows(first.1, second.1))
        };
        own.lines().count() == other.lines().count() && own.lines().zip(other.lines()).all(is_alike)
    }
}

/// A line of `{:#?}` output without its last word, and that word.
pub fn last_word(line: &str) -> (&str, &str) {
    let line = line.trim_end_matches(',');
    line.rsplit_once(' ').unwrap_or(("", line))
}

/// Fails unless the subject did what the reference did. Any two errors agree, and any two panics.
#[track_caller]
pub fn assert_agrees(
    (own, other): (Outcome<Observation>, Outcome<Observation>),
    tolerance: Tolerance,
    reason: &str,
) {
    let (seen, wanted) = (really_called(&own, reason), really_called(&other, reason));
    assert!(seen.function != wanted.function, "the reference is the subject itself");
    let has_singles = names(seen.result_type).any(|name| name == "f32");
    let tolerance = match tolerance {
        Tolerance::Rounding if has_singles => Tolerance::RoundingOfSingles,
        _ => tolerance,
    };
    let holds = seen.ending == wanted.ending
        && (seen.ending != "returned" || tolerance.is_same(&seen.result, &wanted.result))
        && tolerance.is_same(&seen.changes, &wanted.changes);
    let (wanted, seen, details) = (wanted.deed(), seen.deed(), &own.details);
    assert!(
        holds,
        "{}: must agree with the reference, which {wanted}, but {seen}\n{details}",
        reason
    );
}

/// The runs of the subject and the reference, unless one of them could not be called.
pub fn both_runs<T>(own: Result<T, String>, other: Result<T, String>) -> Result<(T, T), String> {
    Ok((own?, other?))
}

/// `{:#?}` output with the members of each map and set sorted, and with no address.
pub fn in_fixed_order(dump: &str) -> String {
    members_of(&mut dump.lines().peekable(), 0).join("\n")
}

/// The members at one depth, each with the lines inside it.
fn members_of(lines: &mut std::iter::Peekable<std::str::Lines<'_>>, depth: usize) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut members: Vec<String> = Vec::new();
    while let Some(line) = lines.next_if(|line| indent(line) >= depth) {
        let word = last_word(line).1;
        let is_address = word.len() == 18 && word.starts_with("0x");
        let mut text = if is_address { line.replace(word, "<address>") } else { line.to_owned() };
        let mut inner = members_of(lines, indent(line) + 1);
        // A struct has its name before the brace.
        if line.trim_start() == "{" || line.ends_with(": {") {
            inner.sort();
        }
        for member in inner {
            text += &format!("\n{member}");
        }
        match members.last_mut().filter(|_| line.trim_start().starts_with([')', ']', '}'])) {
            Some(unfinished) => *unfinished += &format!("\n{text}"),
            None => members.push(text),
        }
    }
    members
}
