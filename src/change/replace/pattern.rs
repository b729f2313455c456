//! The old text as a regular expression, and the new text as its template.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};

use crate::content::lines;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;

/// A regex, and what its matches become.
#[derive(Clone, Debug)]
pub(super) struct RegexEdit {
    regex: Regex,
    template: Template,
    /// It asks for `\r`. Any other pattern sees each CRLF as LF.
    pub sees_returns: bool,
}

/// New text in which `$1` stands for a group.
#[derive(Clone, Debug, Default)]
struct Template {
    /// With its escapes replaced.
    text: Vec<u8>,
    has_escapes: bool,
    /// The groups that it names as sed does, such as `\1`.
    sed_groups: Vec<usize>,
}

impl RegexEdit {
    pub fn new(old: &[u8], new: &[u8], word: bool) -> Result<Self> {
        let Ok(old) = old.to_str() else {
            return Err(Code::InvalidPattern.error("the pattern is not valid UTF-8"));
        };
        // As it was written first, so that an error quotes the caller's own pattern.
        let mut regex = compile(old)?;
        if word {
            regex = compile(&format!(r"\b{{start-half}}(?:{old})\b{{end-half}}"))?;
        }
        let template = Template::parse(new);
        template.check_groups(&regex)?;
        Ok(Self {
            regex,
            template,
            sees_returns: escaped_bytes(old.as_bytes()).contains(&b'r'),
        })
    }

    pub fn notice(&self) -> Option<String> {
        if !self.template.has_escapes {
            return None;
        }
        let notice =
            r"in the new text, \n, \t and \\ were written as a newline, a tab and one backslash";
        Some(notice.to_owned())
    }

    pub fn search<'a>(&'a self, text: &'a [u8]) -> RegexSearch<'a> {
        let seen = if self.sees_returns || !text.contains_str("\r\n") {
            Cow::Borrowed(text)
        } else {
            Cow::Owned(text.replace("\r\n", "\n"))
        };
        RegexSearch {
            pattern: self,
            text,
            seen,
        }
    }
}

/// A pattern at work on one text.
pub(super) struct RegexSearch<'a> {
    pattern: &'a RegexEdit,
    text: &'a [u8],
    /// The text as the pattern sees it.
    seen: Cow<'a, [u8]>,
}

impl RegexSearch<'_> {
    /// Each match: its place in the text, and the offset by which [`expand`](Self::expand) knows it.
    pub fn matches(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let lost = self.text.len() - self.seen.len();
        let mut returns = self.text.find_iter("\r\n").take(lost).peekable();
        let mut passed = 0;
        // Offsets come in order, so the lost returns before each are counted on the way.
        let mut in_text = move |offset: usize| {
            while returns.next_if(|&at| at < offset + passed).is_some() {
                passed += 1;
            }
            offset + passed
        };
        let matches = self.pattern.regex.find_iter(&self.seen);
        matches
            .map(move |found| (in_text(found.start())..in_text(found.end()), found.start()))
            .filter(|(place, _)| !place.is_empty() || self.is_a_position(place.start))
    }

    /// The new text for the match that starts at `offset`.
    pub fn expand(&self, offset: usize) -> Vec<u8> {
        let template = &self.pattern.template.text;
        if !template.contains(&b'$') {
            return template.clone();
        }
        let mut new = Vec::new();
        if let Some(captures) = self.pattern.regex.captures_at(&self.seen, offset) {
            captures.expand(template, &mut new);
        }
        new
    }

    /// Nothing is between the bytes of a character, nor on the line after the last.
    fn is_a_position(&self, offset: usize) -> bool {
        match self.text.get(offset) {
            Some(byte) => byte & 0xc0 != 0x80,
            None => !lines::is_start(self.text, offset),
        }
    }
}

impl Template {
    /// `\n`, `\t` and `\\` mean what they mean in the pattern. Any other backslash stays.
    fn parse(mut new: &[u8]) -> Self {
        let mut template = Self::default();
        while let [first, rest @ ..] = new {
            let escaped = match new {
                [b'\\', b'n', ..] => Some(b'\n'),
                [b'\\', b't', ..] => Some(b'\t'),
                [b'\\', b'\\', ..] => Some(b'\\'),
                _ => None,
            };
            if let Some(byte) = escaped {
                template.text.push(byte);
                template.has_escapes = true;
                new = &new[2..];
                continue;
            }
            if let [b'\\', digit @ b'1'..=b'9', ..] = new {
                template.sed_groups.push(usize::from(digit - b'0'));
            }
            template.text.push(*first);
            new = rest;
        }
        template
    }

    /// Refuses a group that would silently become nothing, or be written as it stands.
    fn check_groups(&self, regex: &Regex) -> Result<()> {
        if let Some(name) = self.first_unknown_group(regex) {
            let problem = format!("the new text has `${name}`, but the pattern has no such group");
            return Err(Code::InvalidPattern
                .error(problem)
                .hint("write `${1}x` for group 1 followed by x, and `$$` for a dollar sign"));
        }
        let exists = |group: &&usize| **group < regex.captures_len();
        if let Some(group) = self.sed_groups.iter().find(exists) {
            let problem =
                format!("the new text has `\\{group}`, which would be written as it stands");
            return Err(Code::InvalidPattern.error(problem).hint(format!(
                "write `${{{group}}}` for the group, or `\\\\{group}` for that text"
            )));
        }
        Ok(())
    }

    fn first_unknown_group(&self, regex: &Regex) -> Option<String> {
        let unknown = OnceCell::new();
        let by_number = |number: usize, _: &mut Vec<u8>| {
            if number >= regex.captures_len() {
                unknown.get_or_init(|| number.to_string());
            }
        };
        let by_name = |name: &str| {
            let number = regex.capture_names().position(|known| known == Some(name));
            if number.is_none() {
                unknown.get_or_init(|| name.to_owned());
            }
            number
        };
        regex_automata::util::interpolate::bytes(&self.text, by_number, by_name, &mut Vec::new());
        unknown.into_inner()
    }
}

fn compile(pattern: &str) -> Result<Regex> {
    let regex = RegexBuilder::new(pattern).multi_line(true).build();
    regex.map_err(|error| {
        let hint = phrase!["without ", flag("regex"), " the old text is literal"];
        Code::InvalidPattern.error(error.to_string()).hint(hint)
    })
}

/// The byte after each backslash that is not itself escaped.
fn escaped_bytes(pattern: &[u8]) -> Vec<u8> {
    let mut escaped = Vec::new();
    let mut bytes = pattern.iter();
    while let Some(&byte) = bytes.next() {
        if byte == b'\\' {
            escaped.extend(bytes.next());
        }
    }
    escaped
}
