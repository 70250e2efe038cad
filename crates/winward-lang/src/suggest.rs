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

/// The three candidates that share most with `word`, however little that is.
pub(crate) fn most_alike<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let likeness = |candidate| strsim::sorensen_dice(&word, candidate) + strsim::jaro_winkler(&word, candidate);
    let mut scored: Vec<(f64, &str)> = candidates.map(|candidate| (likeness(candidate), candidate)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, candidate)| candidate)
}
