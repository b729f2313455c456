//! Where to try a match. A tolerant comparison is slow, so it is made only where a rare run of the
//! old text's bytes, its anchor, is found.

use std::cmp::Reverse;
use std::ops::Range;

use memchr::memmem;

use super::characters::{Characters, splits_accent};
use crate::content::lines::{self, Line};

/// How many runs are counted in the text before the rarest so far is taken.
const MOST_TRIED: usize = 32;
/// A run with no more hits than this ends the search for a better one.
const RARE_ENOUGH: usize = 32;

/// Bytes of the old text that every match must hold as they are. Empty if there are none.
#[derive(Clone, Copy, Default)]
struct Anchor<'a> {
    bytes: &'a [u8],
    /// The index of their line in the old text.
    line: usize,
    /// Their offset in the old text.
    offset: usize,
}

impl<'a> Anchor<'a> {
    /// The one that is rarest in `text`, or rare enough.
    fn rarest(text: &[u8], old: &[Line<'a>], characters: Characters) -> Self {
        let mut anchors = Self::all(old, characters);
        anchors.sort_by_key(|anchor| (Reverse(anchor.bytes.len()), anchor.bytes));
        anchors.dedup_by_key(|anchor| anchor.bytes);
        if let [only] = anchors[..] {
            return only;
        }
        let mut best = Self::default();
        let mut fewest = usize::MAX;
        for anchor in anchors.into_iter().take(MOST_TRIED) {
            let hits = memmem::find_iter(text, anchor.bytes).take(fewest).count();
            if hits < fewest {
                best = anchor;
                fewest = hits;
            }
            if fewest <= RARE_ENOUGH {
                break;
            }
        }
        best
    }

    /// The longest runs of characters that have only one spelling.
    fn all(old: &[Line<'a>], characters: Characters) -> Vec<Self> {
        let mut anchors = Vec::new();
        let mut line_offset = 0;
        for (index, line) in old.iter().enumerate() {
            let mut add = |run: Range<usize>| {
                if !run.is_empty() {
                    anchors.push(Self {
                        offset: line_offset + run.start,
                        bytes: &line.body[run],
                        line: index,
                    });
                }
            };
            let mut start = 0;
            let mut end = 0;
            for unit in characters.units(line.body) {
                if !characters.has_one_spelling(unit) {
                    add(start..end);
                    start = end + unit.len();
                }
                end += unit.len();
            }
            add(start..end);
            line_offset += line.size();
        }
        anchors
    }
}

/// Every place where `old` occurs in `text`, overlapping ones included.
pub(super) fn occurrences<'a>(
    text: &'a [u8],
    old: &'a [u8],
    characters: Characters,
) -> impl Iterator<Item = Range<usize>> {
    let anchor = Anchor::rarest(text, &lines::pieces(old), characters);
    let before = &old[..anchor.offset];
    let after = &old[anchor.offset + anchor.bytes.len()..];
    let finder = memmem::Finder::new(anchor.bytes);
    let mut from = 0;
    let hits = std::iter::from_fn(move || {
        let hit = from + finder.find(text.get(from..)?)?;
        from = hit + 1;
        Some(hit)
    });
    hits.filter_map(move |hit| {
        let hit_end = hit + anchor.bytes.len();
        let start = hit - characters.suffix(&text[..hit], before)?;
        let end = hit_end + characters.prefix(&text[hit_end..], after)?;
        let splits_crlf = text[..start].ends_with(b"\r") && text[start..].starts_with(b"\n");
        if start == end || splits_crlf || splits_accent(text, end) {
            return None;
        }
        Some(start..end)
    })
}

/// The starts of the runs of lines that could be `old` on some rung.
pub(super) fn candidate_lines<'a>(
    text: &'a [u8],
    old: &[Line<'a>],
) -> impl Iterator<Item = usize> + use<'a> {
    let anchor = Anchor::rarest(text, old, Characters::LookAlike);
    let finder = memmem::Finder::new(anchor.bytes);
    let mut from = 0;
    let anchor_lines = std::iter::from_fn(move || {
        if from == text.len() {
            return None;
        }
        let hit = from + finder.find(&text[from..])?;
        from = lines::end(text, hit);
        Some(lines::start(text, hit))
    });
    anchor_lines.filter_map(move |start| lines::above(text, start, anchor.line))
}

/// Whether `range` starts or ends in the middle of a word.
pub fn splits_word(text: &[u8], range: &Range<usize>) -> bool {
    let is_inside_word = |offset: usize| {
        let (before, _) = bstr::decode_last_utf8(&text[..offset]);
        let (after, _) = bstr::decode_utf8(&text[offset..]);
        before.is_some_and(regex_syntax::is_word_character)
            && after.is_some_and(regex_syntax::is_word_character)
    };
    is_inside_word(range.start) || is_inside_word(range.end)
}
