//! A mutation for text files that keeps their syntax, and so reaches what lies behind the parser.

use fanlight::Rng;

const EXTREMES: &str = "0 1 -1 2 3 7 255 256 16384 32767 -32768 65535 65536 1048576 -1048576 16777216 2147483647 -2147483648 \
    2147483648 4294967295 9223372036854775807 18446744073709551615 0.0 -0.0 1e-45 1e-30 1e-6 1e9 1e19 3e38 -3e38 1e300 inf -inf NaN";

/// Puts an extreme in place of one of the numbers in `text`, if it has any.
pub(crate) fn replace_one(text: &str, rng: &mut Rng) -> Option<String> {
    let is_part = |character: char| character.is_ascii_digit() || "-.".contains(character);
    let digits = text.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at);
    let starts = Vec::from_iter(
        digits.filter(|&at| !text[..at].ends_with(|it: char| it.is_alphanumeric() || it == '.')),
    );
    let (before, rest) = text.split_at(*starts.get(rng.index(starts.len().max(1)))?);
    let extremes = Vec::from_iter(EXTREMES.split_whitespace());
    Some(
        [before.trim_end_matches('-'), extremes[rng.index(extremes.len())], rest.trim_start_matches(is_part)]
            .concat(),
    )
}
