//! Says in words how a passage differs from the old text.

use bstr::ByteSlice;

use super::closest::best_part;
use crate::change::matching::quote::{QUOTED_WIDTH, excerpt};
use crate::content::lines::Line;
use crate::phrase::counted;

/// The indices of a line of the old text and of the passage's line that stands for it.
#[derive(Clone, Copy)]
pub(super) struct Counterpart {
    pub old: usize,
    pub found: usize,
}

/// What is to be said of one line of the passage.
pub(super) struct Difference {
    pub index: usize,
    /// They follow "line 12".
    pub words: String,
}

/// The differences in text, or if there are none, those in indentation.
pub(super) fn list(old: &[Line], found: &[Line], pairs: &[Counterpart]) -> Vec<Difference> {
    let mut differences = Vec::new();
    let mut compare = |index: usize, wanted: Option<&Line>, there: Option<&Line>| {
        let wanted = wanted.map(|line| line.body.trim_ascii());
        let there = there.map(|line| line.body.trim_ascii());
        if wanted != there {
            let words = describe(wanted, there, old.len() == 1);
            differences.push(Difference { index, words });
        }
    };
    let past_the_end = Counterpart {
        old: old.len(),
        found: found.len(),
    };
    let mut next = Counterpart { old: 0, found: 0 };
    for pair in pairs.iter().chain([&past_the_end]) {
        let old_gap = &old[next.old..pair.old];
        let found_gap = &found[next.found..pair.found];
        for step in 0..old_gap.len().max(found_gap.len()) {
            let index = (next.found + step).min(pair.found);
            compare(index, old_gap.get(step), found_gap.get(step));
        }
        compare(pair.found, old.get(pair.old), found.get(pair.found));
        next = Counterpart {
            old: pair.old + 1,
            found: pair.found + 1,
        };
    }
    if differences.is_empty() {
        return in_indentation(old, found);
    }
    differences
}

/// `may_be_part` says that `wanted` is all of the old text, and so need not be a whole line.
fn describe(wanted: Option<&[u8]>, there: Option<&[u8]>, may_be_part: bool) -> String {
    let Some(wanted) = wanted else {
        return "is missing from the old text".to_owned();
    };
    let Some(there) = there else {
        return format!("lacks, above it, the old text's line {}", shown(wanted));
    };
    if may_be_part && there.len() <= QUOTED_WIDTH {
        let part = best_part(there, wanted);
        if part != wanted {
            return contrast(part, wanted);
        }
    }
    contrast(there, wanted)
}

fn in_indentation(old: &[Line], found: &[Line]) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (index, (line, wanted)) in found.iter().zip(old).enumerate() {
        if line.indent() != wanted.indent() {
            let (there, asked) = (blanks(line.indent()), blanks(wanted.indent()));
            let words = format!("is indented by {there}, and in the old text by {asked}");
            differences.push(Difference { index, words });
        }
    }
    differences
}

fn blanks(indent: &[u8]) -> String {
    let tabs = indent.iter().filter(|&&byte| byte == b'\t').count();
    match (tabs, indent.len() - tabs) {
        (0, spaces) => counted(spaces, "space"),
        (tabs, 0) => counted(tabs, "tab"),
        (tabs, spaces) => format!("{} and {}", counted(tabs, "tab"), counted(spaces, "space")),
    }
}

/// Names the words in which two lines differ.
fn contrast(found: &[u8], wanted: &[u8]) -> String {
    if found.len() > QUOTED_WIDTH && wanted.len() < found.len() / 2 {
        let focus = wanted.chunks(8).find_map(|piece| found.find(piece));
        let part = excerpt(found, focus.unwrap_or(0));
        return format!("is long; the closest part is `{part}`");
    }
    let same_start = shared_length(found.iter(), wanted.iter());
    let same_end = shared_length(
        found[same_start..].iter().rev(),
        wanted[same_start..].iter().rev(),
    );
    let head = same_start - word_length(found[..same_start].iter().rev());
    let tail = same_end - word_length(found[found.len() - same_end..].iter());
    let there = shown(&found[head..found.len() - tail]);
    let asked = shown(&wanted[head..wanted.len() - tail]);
    format!("has {there} where the old text has {asked}")
}

fn shared_length<'a>(a: impl Iterator<Item = &'a u8>, b: impl Iterator<Item = &'a u8>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}

/// How many of `bytes` come before a blank or a bracket.
fn word_length<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    const LONGEST_WORD: usize = 40;
    let is_in_word = |byte: &&u8| !byte.is_ascii_whitespace() && !b"()[]{},;".contains(byte);
    bytes.take(LONGEST_WORD).take_while(is_in_word).count()
}

/// A piece of a line in backticks, with what cannot be seen spelled out.
fn shown(piece: &[u8]) -> String {
    let mut spelled = String::new();
    for c in excerpt(piece, 0).chars() {
        match c {
            '\\' | '\'' | '"' => spelled.push(c),
            _ => spelled.extend(c.escape_debug()),
        }
    }
    format!("`{spelled}`")
}
