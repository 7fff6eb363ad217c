//! Error messages that suggest a correction for a misspelled name.

/// If no known name is similar, all are listed, provided that there are no more than this many.
const MOST_LISTED: usize = 32;

/// Returns the error message for a `name` that is not among the `known` names of its `kind`.
pub(crate) fn unknown(kind: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known = Vec::from_iter(known.into_iter().map(|it| it.as_ref().to_owned()));
    let lower: String = name.to_lowercase().chars().take(64).collect();
    let likeness = |other: &&String| strsim::normalized_damerau_levenshtein(&lower, &other.to_lowercase());

    // `max_by` returns the last of equal matches, so the list is reversed to prefer the first.
    let nearest = known
        .iter()
        .rev()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|it| likeness(it) >= 0.5);

    let advice = match nearest {
        Some(nearest) => format!(". Did you mean `{nearest}`?"),
        None if (1..=MOST_LISTED).contains(&known.len()) => format!(". There are: {}", known.join(", ")),
        None => String::new(),
    };
    format!("there is no {kind} `{name}`{advice}")
}
