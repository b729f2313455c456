//! OLD as a regular expression, and NEW as its template.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};

use crate::change::matching::Replacer;
use crate::change::text::{Splice, lines};
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;

#[derive(Clone, Debug)]
pub struct Pattern {
    regex: Regex,
    template: Vec<u8>,
}

impl Pattern {
    pub fn new(old: &[u8], new: &[u8], word: bool) -> Result<Self> {
        let build = |pattern: &str| {
            RegexBuilder::new(pattern)
                .multi_line(true)
                .build()
                .map_err(|error| {
                    Code::InvalidPattern.error(error.to_string()).hint(phrase![
                        "without ",
                        flag("regex"),
                        " the old text is literal"
                    ])
                })
        };
        let old = old
            .to_str()
            .map_err(|_| Code::InvalidPattern.error("the pattern is not valid UTF-8"))?;
        let mut regex = build(old)?;
        if word {
            regex = build(&format!(r"\b{{start-half}}(?:{old})\b{{end-half}}"))?;
        }
        check_groups(&regex, new)?;
        Ok(Self {
            regex,
            template: new.to_vec(),
        })
    }

    /// Whether it would match differently if the bytes of `text` that are not UTF-8 were letters.
    pub fn stumbles_in(&self, text: &[u8]) -> bool {
        const LETTER: &str = "\u{1fd}";
        if text.is_utf8() || self.regex.as_str().contains("(?-u") {
            return false;
        }
        let (mut readable, mut letters) = (Vec::with_capacity(text.len()), Vec::new());
        for chunk in text.utf8_chunks() {
            readable.extend_from_slice(chunk.valid().as_bytes());
            for _ in chunk.invalid() {
                letters.push(readable.len());
                readable.extend_from_slice(LETTER.as_bytes());
            }
        }
        let real = |offset: usize| {
            offset - letters.partition_point(|&letter| letter < offset) * (LETTER.len() - 1)
        };
        let places = |text: &[u8]| {
            self.splices(text, &|_| true)
                .into_iter()
                .map(|splice| splice.range)
        };
        places(&readable)
            .map(|place| real(place.start)..real(place.end))
            .ne(places(text))
    }

    /// The splices for the matches that `accept` allows. The pattern sees every CRLF as LF.
    pub fn splices(
        &self,
        text: &[u8],
        accept: &dyn Fn(&Range<usize>) -> bool,
    ) -> Vec<Splice<'static>> {
        let wants_returns = self.regex.as_str().contains(r"\r");
        // Where, in the text that the pattern sees, each line feed has lost its return.
        let feeds: Vec<usize> = text
            .find_iter("\r\n")
            .filter(|_| !wants_returns)
            .zip(0..)
            .map(|(at, earlier)| at - earlier)
            .collect();
        let seen = if feeds.is_empty() {
            Cow::Borrowed(text)
        } else {
            Cow::Owned(text.replace("\r\n", "\n"))
        };
        let real = |offset: usize| offset + feeds.partition_point(|&feed| feed < offset);
        let (mut splices, mut replacer) = (Vec::new(), Replacer::new(text));
        for captures in self.regex.captures_iter(&seen) {
            let found = captures.get_match();
            let place = real(found.start())..real(found.end());
            // Nothing is between the bytes of a character, nor on the line after the last.
            let nowhere = text
                .get(place.start)
                .map_or(lines::is_start(text, text.len()), |byte| {
                    byte & 0xc0 == 0x80
                });
            if !(place.is_empty() && nowhere) && accept(&place) {
                let mut new = Vec::new();
                captures.expand(&self.template, &mut new);
                splices.push(match wants_returns {
                    true => Splice {
                        range: place,
                        text: new.into(),
                    },
                    false => replacer.splice(place, found.as_bytes(), new.into()),
                });
            }
        }
        splices
    }
}

/// Refuses a group that the pattern does not have, which would silently become nothing.
fn check_groups(regex: &Regex, template: &[u8]) -> Result<()> {
    let unknown = std::cell::OnceCell::new();
    regex_automata::util::interpolate::bytes(
        template,
        |index, _| drop((index >= regex.captures_len()).then(|| unknown.set(index.to_string()))),
        |name| {
            regex
                .capture_names()
                .position(|known| known == Some(name))
                .or_else(|| unknown.set(name.to_owned()).ok().and(None))
        },
        &mut Vec::new(),
    );
    if let Some(name) = unknown.get() {
        let error = Code::InvalidPattern.error(format!(
            "the new text has `${name}`, but the pattern has no such group"
        ));
        return Err(
            error.hint("write `${1}x` for group 1 followed by x, and `$$` for a dollar sign")
        );
    }
    let like_sed =
        (1..regex.captures_len().min(10)).find(|group| template.contains_str(format!("\\{group}")));
    match like_sed.filter(|_| !template.contains(&b'$')) {
        Some(group) => Err(Code::InvalidPattern
            .error(format!(
                "the new text has `\\{group}`, which would be written as it stands"
            ))
            .hint(format!("write `${{{group}}}` for the group"))),
        None => Ok(()),
    }
}
