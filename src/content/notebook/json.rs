//! JSON as Python writes it, taken apart into slices of the file.
//!
//! Python writes `NaN` and `Infinity`, which are not JSON. They are parsed as numbers of the same
//! length in a copy, and the slices are then taken from the file itself.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

const NUMBERS_OF_PYTHON: [(&str, &str); 2] = [("NaN", "1e0"), ("Infinity", "10000000")];

/// An object, with the JSON of each value.
#[derive(Debug, Default)]
pub(super) struct Members<'a>(pub BTreeMap<String, &'a str>);

impl<'a> Members<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        let parse = |json: &str| {
            let members: BTreeMap<String, &RawValue> = serde_json::from_str(json)?;
            let slice =
                |(key, value): (String, &RawValue)| (key, &text[range_in(json, value.get())]);
            Ok(Self(members.into_iter().map(slice).collect()))
        };
        parse(text).or_else(|_: serde_json::Error| parse(&with_plain_numbers(text)))
    }

    pub fn json(&self, key: &str) -> Option<&'a str> {
        self.0.get(key).copied()
    }

    /// The value of `key`, if it is of this type.
    pub fn value<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.json(key)?).ok()
    }

    /// The items of the list under `key`; none if there is no such list.
    pub fn items(&self, key: &str) -> Vec<&'a str> {
        self.json(key).and_then(items).unwrap_or_default()
    }
}

/// The JSON of each item, if `text` is a list.
pub(super) fn items(text: &str) -> Option<Vec<&str>> {
    let parse = |json: &str| {
        let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
        let slices = items.iter().map(|item| &text[range_in(json, item.get())]);
        Some(slices.collect())
    };
    parse(text).or_else(|| parse(&with_plain_numbers(text)))
}

/// Notebooks store text either as one string or as a list of lines.
pub(super) fn multiline(json: &str) -> Option<String> {
    if json.starts_with('[') {
        let lines: Vec<String> = serde_json::from_str(json).ok()?;
        return Some(lines.concat());
    }
    serde_json::from_str(json).ok()
}

/// Where `part`, a slice of `whole`, stands in it.
pub(super) fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

fn with_plain_numbers(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut is_in_string = false;
    for piece in text.split_inclusive('"') {
        let mut replaced = piece.to_owned();
        if !is_in_string {
            for (word, number) in NUMBERS_OF_PYTHON {
                replaced = replaced.replace(word, number);
            }
        }
        plain += &replaced;
        let before_quote = piece.trim_end_matches('"');
        let backslashes = before_quote.len() - before_quote.trim_end_matches('\\').len();
        is_in_string ^= backslashes % 2 == 0;
    }
    plain
}
