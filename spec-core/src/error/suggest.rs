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
    (distance <= length.div_ceil(3) && distance < length.max(1)).then_some(best)
}

/// A hint that names the nearest candidate, or else lists them.
pub(crate) fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(best) = nearest(word, candidates.iter().copied()) {
        return format!("did you mean `{best}`?");
    }
    let mut listed = candidates.iter().take(MOST_LISTED).map(|c| format!("`{c}`"));
    let more = if candidates.len() > MOST_LISTED { ", …" } else { "" };
    format!("use one of {}{more}", listed.join(", "))
}
