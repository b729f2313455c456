//! Matching names the way people look for them: by a part, a glob or a regex.

use bstr::ByteSlice;
use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::{Entry, Glob};
use crate::error::{Code, Result};

#[derive(Debug)]
pub struct NamePattern {
    form: Form,
    ignore_case: bool,
    /// The pattern has a slash, so it is about the path.
    whole_path: bool,
}

#[derive(Debug)]
enum Form {
    /// A part of the name, or else a glob: `[id].tsx` may be meant either way.
    Text(Box<Finder<'static>>, Option<Glob>),
    Regex(Regex),
}

impl NamePattern {
    pub fn new(pattern: &str, ignore_case: bool) -> Result<Self> {
        let pattern = pattern.strip_prefix("./").unwrap_or(pattern);
        let whole_path = pattern.trim_end_matches('/').contains('/');
        let form = if let Some(regex) = pattern.strip_prefix("re:") {
            let regex = RegexBuilder::new(regex)
                .case_insensitive(ignore_case)
                .build();
            Form::Regex(regex.map_err(|error| Code::InvalidPattern.error(error.to_string()))?)
        } else {
            let mut folded = Vec::new();
            let text = fold(
                pattern.trim_end_matches('/').as_bytes(),
                ignore_case,
                &mut folded,
            )
            .to_str_lossy();
            let glob = Glob::is_wild(&text).then(|| {
                Glob::new(&if whole_path {
                    format!("**/{text}")
                } else {
                    text.to_string()
                })
            });
            // An unclosed bracket is no glob, but may well be in a name.
            Form::Text(
                Finder::new(text.as_bytes()).into_owned().into(),
                glob.and_then(Result::ok),
            )
        };
        Ok(Self {
            form,
            ignore_case,
            whole_path,
        })
    }

    /// `buffer` is reused from call to call.
    pub fn matches(&self, entry: &Entry, buffer: &mut Vec<u8>) -> bool {
        self.is_match(
            if self.whole_path {
                entry.shown
            } else {
                entry.name
            },
            buffer,
        )
    }

    /// Whether an entry called `name` could match, in whatever folder.
    pub fn may_match(&self, name: &[u8], buffer: &mut Vec<u8>) -> bool {
        self.whole_path || self.is_match(name, buffer)
    }

    fn is_match(&self, name: &[u8], buffer: &mut Vec<u8>) -> bool {
        match &self.form {
            Form::Regex(regex) => regex.is_match(name),
            Form::Text(part, glob) => {
                let name = fold(name, self.ignore_case, buffer);
                glob.as_ref().is_some_and(|glob| glob.is_match(name)) || part.find(name).is_some()
            }
        }
    }
}

/// One spelling for accents, which macOS stores apart from their letters, and maybe for case.
fn fold<'a>(name: &'a [u8], ignore_case: bool, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    buffer.clear();
    match (name.is_ascii(), ignore_case) {
        (true, false) => return name,
        (true, true) => buffer.extend(name.iter().map(u8::to_ascii_lowercase)),
        (false, false) => name
            .chars()
            .nfc()
            .for_each(|c| buffer.extend(c.encode_utf8(&mut [0; 4]).bytes())),
        (false, true) => buffer.extend(
            name.chars()
                .nfc()
                .flat_map(char::to_lowercase)
                .collect::<String>()
                .bytes(),
        ),
    }
    buffer
}
