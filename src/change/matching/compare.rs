//! Comparing text apart from line endings and look-alike characters, and finding where to try.

use std::ops::Range;

use bstr::ByteSlice;
use memchr::memmem;

use crate::change::text::lines::{self, Line};

/// Which characters count as the same. LF and CRLF always do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Characters {
    Exact,
    LookAlike,
}

/// One character, or one run of bytes that is none.
#[derive(PartialEq, Eq)]
enum Unit<'a> {
    Ascii(u8),
    Other(&'a [u8]),
}

/// The ASCII character that `c` is typed as, for quotes, dashes and spaces.
fn look_alike(c: char) -> Option<u8> {
    match c {
        '\'' | '\u{2018}'..='\u{201b}' | '\u{2032}' | '\u{2bc}' => Some(b'\''),
        '"' | '\u{201c}'..='\u{201f}' | '\u{2033}' => Some(b'"'),
        '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' => Some(b'-'),
        ' ' | '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => {
            Some(b' ')
        }
        _ => None,
    }
}

impl Characters {
    /// The first character of `text` as it is compared, and its length in `text`.
    fn first(self, text: &[u8]) -> (Unit<'_>, usize) {
        match text {
            [b'\r', b'\n', ..] => (Unit::Ascii(b'\n'), 2),
            [byte @ ..0x80, ..] => (Unit::Ascii(*byte), 1),
            _ => {
                let (c, size) = bstr::decode_utf8(text);
                (self.unit(c, &text[..size]), size)
            }
        }
    }

    fn last(self, text: &[u8]) -> (Unit<'_>, usize) {
        match text {
            [.., b'\r', b'\n'] => (Unit::Ascii(b'\n'), 2),
            [.., byte @ ..0x80] => (Unit::Ascii(*byte), 1),
            _ => {
                let (c, size) = bstr::decode_last_utf8(text);
                (self.unit(c, &text[text.len() - size..]), size)
            }
        }
    }

    fn unit(self, c: Option<char>, bytes: &[u8]) -> Unit<'_> {
        c.filter(|_| self == Self::LookAlike)
            .and_then(look_alike)
            .map_or(Unit::Other(bytes), Unit::Ascii)
    }

    /// The length of the start of `text` that equals `wanted`.
    fn prefix(self, text: &[u8], mut wanted: &[u8]) -> Option<usize> {
        let mut matched = 0;
        while !wanted.is_empty() {
            let ((found, size), (expected, expected_size)) =
                (self.first(&text[matched..]), self.first(wanted));
            (found == expected).then_some(())?;
            matched += size;
            wanted = &wanted[expected_size..];
        }
        Some(matched)
    }

    /// The length of the end of `text` that equals `wanted`.
    fn suffix(self, text: &[u8], mut wanted: &[u8]) -> Option<usize> {
        let mut rest = text;
        while !wanted.is_empty() {
            let ((found, size), (expected, expected_size)) = (self.last(rest), self.last(wanted));
            (found == expected).then_some(())?;
            rest = &rest[..rest.len() - size];
            wanted = &wanted[..wanted.len() - expected_size];
        }
        Some(text.len() - rest.len())
    }

    /// `line` with each look-alike in its ASCII form.
    pub fn plain(self, mut line: &[u8]) -> Vec<u8> {
        let mut plain = Vec::with_capacity(line.len());
        while !line.is_empty() {
            let (character, size) = self.first(line);
            match character {
                Unit::Ascii(byte) => plain.push(byte),
                Unit::Other(bytes) => plain.extend_from_slice(bytes),
            }
            line = &line[size..];
        }
        plain
    }

    /// The runs of `line` that any text equal to it must hold byte for byte.
    fn literal_runs(self, line: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let varies = move |c: char| {
            self == Self::LookAlike && (c.is_ascii_whitespace() || look_alike(c).is_some())
        };
        let breaks = line.char_indices().filter(move |&(_, _, c)| varies(c));
        let mut start = 0;
        let runs = breaks
            .map(|(from, to, _)| (from, to))
            .chain([(line.len(), line.len())]);
        runs.map(move |(from, to)| std::mem::replace(&mut start, to)..from)
            .filter(|run| !run.is_empty())
    }

    /// The line of `old` and the run in it that is rarest in `text`: only there can a match be.
    fn anchor(self, text: &[u8], old: &[Line]) -> Option<(usize, Range<usize>)> {
        const RARE_ENOUGH: usize = 32;
        let runs_of = |index: usize| {
            self.literal_runs(old[index].body)
                .map(move |run| (index, run))
        };
        let mut runs: Vec<_> = (0..old.len()).flat_map(runs_of).collect();
        runs.sort_by_key(|(index, run)| {
            (std::cmp::Reverse(run.len()), &old[*index].body[run.clone()])
        });
        runs.dedup_by_key(|(index, run)| &old[*index].body[run.clone()]);
        if runs.len() < 2 {
            return runs.pop();
        }
        let (mut best, mut fewest) = (None, usize::MAX);
        for (index, run) in runs.into_iter().take(32) {
            let hits = memmem::find_iter(text, &old[index].body[run.clone()])
                .take(fewest)
                .count();
            if hits < fewest {
                (best, fewest) = (Some((index, run)), hits);
            }
            if fewest <= RARE_ENOUGH {
                break;
            }
        }
        best
    }

    /// Every place where `old` occurs in `text`, overlapping ones included.
    pub fn occurrences<'a>(
        self,
        text: &'a [u8],
        old: &'a [u8],
    ) -> impl Iterator<Item = Range<usize>> {
        let pieces = lines::pieces(old);
        let anchor = self.anchor(text, &pieces).map_or(0..0, |(index, run)| {
            let offset: usize = pieces[..index].iter().map(|line| line.size()).sum();
            offset + run.start..offset + run.end
        });
        let finder = memmem::Finder::new(&old[anchor.clone()]);
        let mut from = 0;
        let hits = std::iter::from_fn(move || {
            let hit = from + finder.find(text.get(from..)?)?;
            from = hit + 1;
            Some(hit)
        });
        hits.filter_map(move |hit| {
            let after = hit + anchor.len();
            let start = hit - self.suffix(&text[..hit], &old[..anchor.start])?;
            let end = after + self.prefix(&text[after..], &old[anchor.end..])?;
            let inside_crlf = text[..start].ends_with(b"\r") && text[start..].starts_with(b"\n");
            (!inside_crlf).then_some(start..end)
        })
    }
}

/// The starts of the runs of lines that could be `old` on some rung.
pub fn candidate_lines<'a>(
    text: &'a [u8],
    old: &[Line<'a>],
) -> impl Iterator<Item = usize> + use<'a> {
    let anchor = Characters::LookAlike.anchor(text, old);
    let (index, run) = anchor.map_or((0, &b""[..]), |(index, run)| (index, &old[index].body[run]));
    let finder = memmem::Finder::new(run);
    let mut from = 0;
    std::iter::from_fn(move || {
        let hit = from + finder.find(text.get(from..).filter(|rest| !rest.is_empty())?)?;
        from = lines::end(text, hit);
        Some(lines::start(text, hit))
    })
    .filter_map(move |start| lines::above(text, start, index))
}

/// Whether `range` starts or ends in the middle of a word.
pub fn splits_word(text: &[u8], range: &Range<usize>) -> bool {
    let is_word = |(c, _): (Option<char>, usize)| c.is_some_and(regex_syntax::is_word_character);
    let splits = |at: usize| {
        is_word(bstr::decode_last_utf8(&text[..at])) && is_word(bstr::decode_utf8(&text[at..]))
    };
    splits(range.start) || splits(range.end)
}
