//! Strings on both sides of each length limit.

use super::query::Query;
use super::regex::UNBOUNDED;
use super::{Found, MAX_TESTED_LENGTH, Sample, Shape, TextFormat};

/// The reason for a length that lies on a limit or next to one, on either side.
pub(super) fn reason(shape: &Shape, length: usize) -> Option<String> {
    let characters = |count| match count {
        1 => "one character".to_owned(),
        _ => format!("{count} characters"),
    };
    Some(match (shape.min_length, shape.max_length) {
        (Some(min), _) if length < min => {
            let gap = characters(min - length);
            format!("is {gap} shorter than the minimum {min}")
        }
        (_, Some(max)) if length > max => {
            let gap = characters(length - max);
            format!("is {gap} longer than the maximum {max}")
        }
        (Some(min), _) if length == min => {
            format!("is at the minimum length {min}")
        }
        (_, Some(max)) if length == max => {
            format!("is at the maximum length {max}")
        }
        (Some(min), _) if length - 1 == min => {
            format!("is one character longer than the minimum {min}")
        }
        (_, Some(max)) if length + 1 == max => {
            format!("is one character shorter than the maximum {max}")
        }
        _ => return None,
    })
}

/// Valid strings on each limit and one step inside it, or as near as the rest of the shape allows.
pub(super) fn valid(shape: &Shape) -> Vec<Sample> {
    let query = Query::valid(shape);
    let mut samples = Vec::new();
    let exactly = |length| {
        // One step inside a limit is not worth a string that is odd for its format.
        let mut query = query.within(length, length);
        query.demands.extend(shape.format.and_then(TextFormat::usual_pattern).map(|p| (p, true)));
        labelled(shape, query.shortest().text()?)
    };
    let nearest = |found: Found, reason| {
        let text = found.text()?;
        labelled(shape, text.clone()).or(Some(Sample::new(text, reason)))
    };
    if let Some(min) = shape.min_length {
        samples.extend(nearest(query.shortest(), "is the shortest that could be made"));
        samples.extend(min.checked_add(1).and_then(exactly));
    } else if query.admits("") {
        samples.push(Sample::new("", "is empty"));
    }
    if let Some(max @ ..=MAX_TESTED_LENGTH) = shape.max_length {
        samples.extend(nearest(query.longest(), "is the longest that could be made"));
        samples.extend(max.checked_sub(1).and_then(exactly));
    }
    samples
}

/// The nearest strings beyond each limit that has strings beyond it.
pub(super) fn invalid(shape: &Shape, ordinary: &str) -> Vec<Sample> {
    let query = Query::any_length(shape);
    let below = shape.min_length.and_then(|min| min.checked_sub(1));
    let above = shape.max_length.filter(|&max| max <= MAX_TESTED_LENGTH).map(|max| max + 1);
    let too_short = below.map(|length| (length, query.within(0, length).longest()));
    let too_long = above.map(|length| (length, query.within(length, UNBOUNDED).shortest()));
    let texts = too_short.into_iter().chain(too_long).filter_map(|(length, found)| match found {
        Found::Text(text) => Some(text),
        Found::Impossible => None,
        // Beyond the limit, it is enough that the RFC allows the string.
        Found::Unknown => resized(ordinary, length)
            .chain(shape.format.and_then(|format| format.of_length(length)))
            .min_by_key(|text| shape.faults(text).len()),
    });
    texts.filter_map(|text| labelled(shape, text)).collect()
}

pub(super) fn labelled(shape: &Shape, text: String) -> Option<Sample> {
    reason(shape, text.chars().count()).map(|reason| Sample { text, reason })
}

/// Ways to bring a text to a length, by cutting a piece out or by repeating one character.
pub(super) fn resized(text: &str, length: usize) -> impl Iterator<Item = String> {
    let chars: Vec<char> = if text.is_empty() { vec!['a'] } else { text.chars().collect() };
    let kept = chars.len().min(length);
    let places = if length > 4096 { 4 } else { 32 };
    (0..=kept).rev().step_by(kept / places + 1).map(move |at| {
        let head: String = chars[..at].iter().collect();
        let filler = chars[at.saturating_sub(1)].to_string().repeat(length - kept);
        let tail: String = chars[chars.len() - (kept - at)..].iter().collect();
        head + &filler + &tail
    })
}
