//! Suggestions for misspelt names.

/// The candidate that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    if length > 100 {
        return None;
    }
    // A one-letter name is a slip for every other one-letter name, so only its case may differ.
    let allowed = if length == 1 { 0 } else { (length / 3).max(1) };
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&word, &candidate);
        if edits <= allowed {
            Some(edits)
        } else {
            (length >= 4 && candidate.starts_with(&word)).then_some(allowed + 1)
        }
    };
    let scored = candidates.into_iter().filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored.min().map(|(_, candidate)| candidate)
}
