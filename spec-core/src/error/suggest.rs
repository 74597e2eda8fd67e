//! Hints for misspelt words.

use itertools::Itertools;

const MOST_LISTED: usize = 16;

/// The candidate that `word` most likely stands for.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let word = plain(word);
    let length = word.chars().count();
    if length > 200 {
        return None;
    }
    let distance = |candidate: &str| {
        let candidate = plain(candidate);
        let shorter = length.min(candidate.chars().count());
        if shorter >= 3 && (word.starts_with(&candidate) || candidate.starts_with(&word)) {
            return usize::from(word != candidate);
        }
        strsim::osa_distance(&word, &candidate)
    };
    let scored = candidates.into_iter().map(|each| (distance(each), each));
    let (distance, best) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= (length / 3).max(1) && distance < length.max(1)).then_some(best)
}

/// A hint that names the nearest candidate, or else lists them.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(best) = nearest(word, candidates.iter().copied()) {
        return format!("did you mean `{best}`?");
    }
    let mut listed = candidates.iter().take(MOST_LISTED).map(|c| format!("`{c}`"));
    let more = if candidates.len() > MOST_LISTED { ", …" } else { "" };
    format!("use one of {}{more}", listed.join(", "))
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn a_slip_is_corrected_and_another_word_is_not() {
        let known = ["f_opt", "values", "max"];
        for (word, meant) in [("vlaues", "values"), ("mx", "max"), ("maximum", "max")] {
            assert_eq!(nearest(word, known), Some(meant));
        }
        assert_eq!(nearest("nope", known), None);
    }
}
