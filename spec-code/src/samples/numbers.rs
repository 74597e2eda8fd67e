//! Made-up numbers.

use casewise::Value;
use casewise::random::Random;

use super::theme::{Spread, Theme, Vocabulary};
use crate::module::tidy;
use crate::shape::{Form, Shape};

pub fn draw(shape: &Shape, theme: Theme, vocabulary: &Vocabulary, random: &mut Random) -> Value {
    let compared: Vec<f64> = shape.facts.compared.iter().filter_map(Value::as_f64).collect();
    let own = if compared.is_empty() || random.one_in(3) { &vocabulary.numbers } else { &compared };
    let is_own = if theme.spread == Spread::Own {
        !random.one_in(4)
    } else {
        !compared.is_empty() && random.one_in(4)
    };
    let mut between = |low: i64, high: i64| (low + random.below_wide(high - low + 1)) as f64;
    let whole = match theme.spread {
        _ if is_own && !own.is_empty() => {
            own[between(0, own.len() as i64 - 1) as usize] + (between(-2, 2) / 2.0).trunc()
        }
        Spread::Small => between(1, 9),
        Spread::Tiny => between(0, 2),
        Spread::Near => between(-3, 3),
        Spread::Signed => between(-9, 9),
        Spread::Own => between(1, 30),
        Spread::Wide => {
            let high = if between(0, 2) == 0.0 { 999 } else { 99 };
            between(10, high)
        }
        Spread::WideSigned => between(-120, 120),
    };
    let fraction = *random.pick(&[0.0, 0.5, 0.25, 0.1, 0.75]);
    fitted(shape, if theme.has_fractions { whole + fraction } else { whole })
}

/// The number, or another that is within the shape's limits.
pub fn fitted(shape: &Shape, number: f64) -> Value {
    let is_whole = matches!(shape.form, Form::Number(own) if own.is_whole());
    let mut number = if is_whole { number.floor() } else { number };
    let (min, max) = shape.limits();
    if let Some(min) = min.map(|it| it as f64).filter(|&min| number < min) {
        number = min + number.abs();
    }
    if let Some(max) = max.map(|it| it as f64).filter(|&max| number > max) {
        let low = min.unwrap_or(0).max(0) as f64;
        number = low + (number - low) % (max - low).max(1.0);
    }
    if is_whole {
        (number.clamp(i32::MIN.into(), i32::MAX.into()) as i64).into()
    } else {
        tidy(number)
    }
}
