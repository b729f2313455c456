//! Line numbers pasted from `at read` or `cat -n`.

use bstr::ByteSlice;

use crate::content::lines::Line;

/// The lines of `old` without their numbers, if each has one and they rise.
pub(super) fn strip_old<'a>(old: &[Line<'a>]) -> Option<Vec<Line<'a>>> {
    let mut bare = Vec::new();
    let mut previous = None;
    for line in old {
        let (number, rest) = split_number(*line)?;
        if previous >= Some(number) {
            return None;
        }
        previous = Some(number);
        bare.push(rest);
    }
    if bare.iter().all(|line| line.is_blank()) {
        return None;
    }
    Some(bare)
}

/// The lines of `new` without the numbers that go with those of `old`. Any of them may have none.
pub(super) fn strip_new<'a>(old: &[Line], new: &[Line<'a>]) -> Vec<Line<'a>> {
    let numbered: Vec<_> = old.iter().filter_map(|line| split_number(*line)).collect();
    let (Some((first, _)), Some((last, _))) = (numbered.first(), numbered.last()) else {
        return new.to_vec();
    };
    let plausible = *first..=last.saturating_add(new.len());
    let has_number = |line: Line| split_number(line).is_some();
    // Where the file's own lines start with a number, a pasted one is the first of two.
    let is_numeric_data = numbered.iter().any(|(_, rest)| has_number(*rest));
    let strip = |line: &Line<'a>| match split_number(*line) {
        Some((number, rest))
            if plausible.contains(&number) && (!is_numeric_data || has_number(rest)) =>
        {
            rest
        }
        _ => *line,
    };
    new.iter().map(strip).collect()
}

/// A line's number and the rest of it.
fn split_number(line: Line) -> Option<(usize, Line)> {
    let unpadded = line.body.trim_start_with(|c| c == ' ');
    let length = unpadded.iter().take_while(|byte| byte.is_ascii_digit());
    let (digits, rest) = unpadded.split_at(length.count());
    let number = digits.to_str().ok()?.parse().ok()?;
    let body = match rest {
        // A blank line may have lost its tab on the way.
        [] => rest,
        [b'\t', body @ ..] => body,
        _ => rest.strip_prefix("→".as_bytes())?,
    };
    Some((number, Line { body, ..line }))
}
