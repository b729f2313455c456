//! The keys of JSON, which may have comments and trailing commas.
//!
//! This scans the text and builds no tree, so that one key of a huge file costs no memory.

use std::borrow::Cow;
use std::ops::Range;

use super::builder::{KeyBuilder, unquoted};
use crate::content::address;
use crate::content::syntax::key_path::strip_name;
use crate::content::syntax::mask::blanked;
use crate::content::syntax::outline::Outline;
use crate::content::syntax::symbol::{KeyStep, KeyValue, ValueKind};

/// How many keys beside the wanted one are kept of each object on its way, to be suggested.
const KEPT_SIBLINGS: usize = 200;

/// What is left of each wanted path at the current value; `None` if every key is wanted.
type WantedPaths<'p> = Option<Vec<&'p str>>;

/// A position in JSON text, which only moves forward.
struct JsonScanner<'s> {
    source: &'s str,
    position: usize,
}

/// All keys, or with `names` little but those on the way to them. `None` if there are too many.
///
/// Broken JSON gives what can be made out.
pub fn outline(source: &str, names: Option<&str>) -> Option<Outline> {
    let wanted = names.map(|names| [vec![names], address::names(names)].concat());
    let mut keys = KeyBuilder::new(source);
    let mut scanner = JsonScanner::new(source);
    // Logs put several documents in one file.
    while matches!(scanner.next_byte(), Some(b'{' | b'[')) && !keys.is_full() {
        let root = scanner.value(&wanted, &mut keys);
        keys.add_root(root);
    }
    keys.finish()
}

/// `source` with blanks for its comments and trailing commas.
pub fn strict(source: &str) -> String {
    let mut scanner = JsonScanner::new(source);
    let mut hidden = Vec::new();
    let mut last_comma = None;
    loop {
        let token_end = scanner.position;
        let next = scanner.next_byte();
        hidden.push(token_end..scanner.position);
        let start = scanner.position;
        match next {
            None => return blanked(source, hidden),
            Some(b'}' | b']') => hidden.extend(last_comma),
            Some(_) => {}
        }
        last_comma = None;
        if next == Some(b',') {
            last_comma = Some(start..start + 1);
        }
        scanner.skip_token();
    }
}

impl<'s> JsonScanner<'s> {
    fn new(source: &'s str) -> Self {
        let text = source.trim_start_matches('\u{feff}');
        let position = source.len() - text.len();
        Self { source, position }
    }

    fn rest(&self) -> &'s [u8] {
        &self.source.as_bytes()[self.position..]
    }

    /// Passes over blanks and comments, and gives the byte that follows them.
    fn next_byte(&mut self) -> Option<u8> {
        loop {
            let rest = self.rest();
            self.position += match rest {
                [b' ' | b'\t' | b'\n' | b'\r', ..] => 1,
                [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', comment @ ..] => match memchr::memmem::find(comment, b"*/") {
                    Some(length) => length + "/**/".len(),
                    None => return Some(b'/'),
                },
                _ => return rest.first().copied(),
            };
        }
    }

    /// Passes over a string, a number, a word or one punctuation mark.
    fn skip_token(&mut self) {
        let rest = self.rest();
        let is_delimiter = |byte: &u8| {
            matches!(byte, b',' | b':' | b'{' | b'}' | b'[' | b']' | b'"' | b'/') || *byte <= b' '
        };
        self.position += match rest.first() {
            None => 0,
            Some(b'"') => string_length(rest),
            // A comment that never ends.
            Some(b'/') if rest.starts_with(b"/*") => rest.len(),
            Some(first) if is_delimiter(first) => 1,
            Some(_) => rest.iter().position(is_delimiter).unwrap_or(rest.len()),
        };
    }

    /// Passes over a whole value, if there is one.
    fn skip_value(&mut self) {
        match self.next_byte() {
            Some(b'{' | b'[') => self.skip_brackets(),
            None | Some(b'}' | b']' | b',') => {}
            Some(_) => self.skip_token(),
        }
    }

    /// Passes from an opening bracket to the end of the one that closes it.
    fn skip_brackets(&mut self) {
        // Only brackets count, and the strings and comments that may hold some.
        let matters = |byte: &u8| matches!(byte, b'{' | b'[' | b'}' | b']' | b'"' | b'/');
        let mut depth = 0;
        while let Some(distance) = self.rest().iter().position(matters) {
            self.position += distance;
            match self.next_byte() {
                Some(b'{' | b'[') => depth += 1,
                Some(b'}' | b']') => depth -= 1,
                _ => {}
            }
            self.skip_token();
            if depth == 0 {
                return;
            }
        }
        self.position = self.source.len();
    }

    /// Passes over a value, and reports the wanted keys in it.
    fn value(&mut self, wanted: &WantedPaths, keys: &mut KeyBuilder) -> KeyValue {
        let kind = match self.next_byte() {
            Some(b'{') => ValueKind::FlowMap,
            Some(b'[') => ValueKind::FlowList,
            Some(b'"') => ValueKind::String,
            _ => ValueKind::Scalar,
        };
        let start = self.position;
        let is_wanted = wanted.as_ref().is_none_or(|paths| !paths.is_empty());
        if (kind.is_map() || kind.is_list()) && is_wanted && keys.takes_members() {
            self.members(kind, wanted, keys);
        } else {
            self.skip_value();
        }
        KeyValue {
            bytes: start..self.position,
            kind,
        }
    }

    /// Passes over an object or an array, from its opening bracket on.
    fn members(&mut self, kind: ValueKind, wanted: &WantedPaths, keys: &mut KeyBuilder) {
        self.skip_token();
        keys.advance(self.position);
        let mut index = 0;
        let mut digits = itoa::Buffer::new();
        while let Some(next) = self.next_byte()
            && !keys.is_full()
        {
            match next {
                b'}' | b']' => return self.skip_token(),
                b',' => {
                    self.skip_token();
                    continue;
                }
                _ => {}
            }
            let written = if kind.is_map() {
                self.key()
            } else {
                self.position..self.position
            };
            let name = match &self.source[written.clone()] {
                "" => Cow::Borrowed(digits.format(index)),
                escaped if escaped.contains('\\') => Cow::Owned(unquoted(escaped)),
                plain => Cow::Borrowed(plain.trim_matches('"')),
            };
            let below = wanted.as_ref().map(|paths| follow(paths, &name));
            if index < KEPT_SIBLINGS || below.as_ref().is_none_or(|paths| !paths.is_empty()) {
                let step = match kind {
                    ValueKind::FlowMap => KeyStep::Name(name.into_owned()),
                    _ => KeyStep::Index(index),
                };
                keys.open(vec![step], written);
                let value = self.value(&below, keys);
                keys.close(value);
            } else {
                self.skip_value();
                keys.advance(self.position);
            }
            index += 1;
        }
    }

    /// Passes over a key and its colon, and gives the key's bytes.
    fn key(&mut self) -> Range<usize> {
        let start = self.position;
        self.skip_token();
        let key = start..self.position;
        if self.next_byte() == Some(b':') {
            self.skip_token();
        }
        key
    }
}

/// What is left of those `paths` that lead through the key `name`.
fn follow<'p>(paths: &[&'p str], name: &str) -> Vec<&'p str> {
    let rests = paths.iter().filter_map(|path| strip_name(path, name));
    rests.collect()
}

/// The length of the string that `text` starts with, with its quotes.
fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(at) = text
        .get(length..)
        .and_then(|rest| memchr::memchr2(b'"', b'\\', rest))
    {
        if text[length + at] == b'"' {
            return length + at + 1;
        }
        length += at + 2;
    }
    text.len()
}
