//! Line numbers pasted from `at read` or `cat -n`.

use bstr::ByteSlice;

use crate::change::text::lines;

/// A line's number and the rest of it. A blank line may have lost its tab on the way.
fn split_number(line: &[u8]) -> Option<(usize, &[u8])> {
    let line = &line[line.find_not_byteset(b" ")?..];
    let (digits, rest) =
        line.split_at(line.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let blank = lines::Line::new(rest).body.is_empty().then_some(rest);
    let rest = rest
        .strip_prefix(b"\t")
        .or(rest.strip_prefix("→".as_bytes()))
        .or(blank)?;
    Some((digits.to_str().ok()?.parse().ok()?, rest))
}

/// `old` and `new` without their numbers, if every line of `old` has one and they rise.
pub fn strip(old: &[u8], new: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let numbered: Vec<_> = old
        .lines_with_terminator()
        .map(split_number)
        .collect::<Option<_>>()?;
    let bare_old = bstr::concat(numbered.iter().map(|(_, rest)| rest));
    if !numbered.is_sorted_by(|a, b| a.0 < b.0) || bare_old.trim_ascii().is_empty() {
        return None;
    }
    // New lines may come with or without numbers, and the file's own lines may start with one.
    let plausible = numbered.first()?.0..=numbered.last()?.0.saturating_add(lines::count(new));
    let numeric_data = numbered
        .iter()
        .any(|(_, rest)| split_number(rest).is_some());
    let bare_new = new
        .lines_with_terminator()
        .map(|line| match split_number(line) {
            Some((number, rest))
                if plausible.contains(&number)
                    && (!numeric_data || split_number(rest).is_some()) =>
            {
                rest
            }
            _ => line,
        });
    Some((bare_old, bstr::concat(bare_new)))
}
