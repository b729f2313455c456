//! A change that only adds lines leaves its old text in place, so it could land again and again.

use std::ops::Range;

use bstr::ByteSlice;

use crate::change::text::Splice;
use crate::content::lines::{self, Line};

/// Whether `new` is the lines of `old` with more among them, and those have a letter or digit.
pub fn only_adds_lines(old: &[u8], new: &[u8]) -> bool {
    let mut old_lines = bodies(old).into_iter().peekable();
    let mut adds_words = false;
    for line in bodies(new) {
        if old_lines.next_if_eq(&line).is_none() {
            adds_words |= has_word(line);
        }
    }
    adds_words && old_lines.peek().is_none()
}

/// Whether `splices`, which are for `place`, only add lines round it that are there already.
pub fn adds_lines_again(text: &[u8], place: &Range<usize>, splices: &[Splice]) -> bool {
    // Checked first, since one very long line may hold very many places.
    let is_at_edge = lines::start_before_blanks(text, place.start).is_some()
        || lines::is_end(text, place.end)
        || lines::is_start(text, place.end);
    let adds_a_line = splices.iter().any(|splice| splice.text.contains(&b'\n'));
    if !is_at_edge || !adds_a_line {
        return false;
    }
    let is_between_lines = place.is_empty() && lines::is_start(text, place.start);
    let whole = if is_between_lines {
        place.clone()
    } else {
        lines::covering(text, place)
    };
    let Some(result) = spliced(text, &whole, splices) else {
        return false;
    };
    let was = &text[whole.clone()];
    if !only_adds_lines(was, &result) {
        return false;
    }
    let was = bodies(was);
    let becomes = bodies(&result);
    // Lines that go between two others are sought only below that point.
    let most_above = if was.is_empty() {
        0
    } else {
        becomes.len() - was.len()
    };
    let mut start = Some(whole.start);
    for above in 0..=most_above {
        let Some(offset) = start else {
            break;
        };
        if becomes[above..].starts_with(&was) && has_lines_at(text, offset, &becomes) {
            return true;
        }
        start = lines::above(text, offset, 1);
    }
    false
}

/// What `range` of `text` holds after `splices`; `None` if they reach beyond it.
fn spliced(text: &[u8], range: &Range<usize>, splices: &[Splice]) -> Option<Vec<u8>> {
    let mut result = Vec::new();
    let mut next = range.start;
    for splice in splices {
        result.extend_from_slice(text.get(next..splice.range.start)?);
        result.extend_from_slice(&splice.text);
        next = splice.range.end;
    }
    result.extend_from_slice(text.get(next..range.end)?);
    Some(result)
}

fn has_lines_at(text: &[u8], offset: usize, wanted: &[&[u8]]) -> bool {
    let found = lines::split(&text[offset..]).take(wanted.len()).map(body);
    found.eq(wanted.iter().copied())
}

fn bodies(text: &[u8]) -> Vec<&[u8]> {
    lines::split(text).map(body).collect()
}

fn body(line: Line<'_>) -> &[u8] {
    line.body.trim_ascii_end()
}

fn has_word(line: &[u8]) -> bool {
    line.chars().any(char::is_alphanumeric)
}
