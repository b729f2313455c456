//! Matching names the way people look for them: by a part, a glob or a regex.

use bstr::ByteSlice;
use memchr::memmem::Finder;
use regex::bytes::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Code, Result};
use crate::glob::{Glob, has_wildcard};

/// The NAME of `find`, or the `--pattern` of `ls`.
///
/// Its methods take a buffer that the caller reuses from name to name.
#[derive(Debug)]
pub struct NamePattern {
    form: NameForm,
    ignore_case: bool,
    /// The pattern has a slash, so it is about the path.
    whole_path: bool,
}

/// The ways to write a [`NamePattern`].
#[derive(Debug)]
enum NameForm {
    /// A part of the name, or else a glob: `[id].tsx` may be meant either way.
    Text {
        part: Box<Finder<'static>>,
        glob: Option<Glob>,
    },
    Regex(Regex),
}

impl NamePattern {
    pub fn new(pattern: &str, ignore_case: bool) -> Result<Self> {
        let pattern = pattern.strip_prefix("./").unwrap_or(pattern);
        let whole_path = pattern.trim_end_matches('/').contains('/');
        let form = match pattern.strip_prefix("re:") {
            Some(regex) => NameForm::regex(regex, ignore_case)?,
            None => NameForm::text(pattern.trim_end_matches('/'), ignore_case, whole_path),
        };
        Ok(Self {
            form,
            ignore_case,
            whole_path,
        })
    }

    /// Whether the entry at `path`, which ends in `name`, matches.
    pub fn matches(&self, path: &[u8], name: &[u8], buffer: &mut Vec<u8>) -> bool {
        self.is_match(if self.whole_path { path } else { name }, buffer)
    }

    /// Whether an entry called `name` could match, in whatever folder.
    pub fn may_match(&self, name: &[u8], buffer: &mut Vec<u8>) -> bool {
        self.whole_path || self.is_match(name, buffer)
    }

    fn is_match(&self, subject: &[u8], buffer: &mut Vec<u8>) -> bool {
        match &self.form {
            NameForm::Regex(regex) => regex.is_match(subject),
            NameForm::Text { part, glob } => {
                let subject = fold(subject, self.ignore_case, buffer);
                glob.as_ref().is_some_and(|glob| glob.is_match(subject))
                    || part.find(subject).is_some()
            }
        }
    }
}

impl NameForm {
    fn regex(regex: &str, ignore_case: bool) -> Result<Self> {
        match RegexBuilder::new(regex)
            .case_insensitive(ignore_case)
            .build()
        {
            Ok(regex) => Ok(Self::Regex(regex)),
            Err(error) => Err(Code::InvalidPattern.error(error.to_string())),
        }
    }

    fn text(text: &str, ignore_case: bool, whole_path: bool) -> Self {
        let mut buffer = Vec::new();
        let text = fold(text.as_bytes(), ignore_case, &mut buffer).to_str_lossy();
        // An unclosed bracket makes no glob, but may well be in a name.
        let glob = if !has_wildcard(&text) {
            None
        } else if whole_path {
            Glob::new(&format!("**/{text}")).ok()
        } else {
            Glob::new(&text).ok()
        };
        Self::Text {
            part: Box::new(Finder::new(text.as_bytes()).into_owned()),
            glob,
        }
    }
}

/// One spelling for accents, which macOS stores apart from their letters, and optionally for case.
pub(super) fn fold<'a>(name: &'a [u8], ignore_case: bool, buffer: &'a mut Vec<u8>) -> &'a [u8] {
    buffer.clear();
    if name.is_ascii() {
        if !ignore_case {
            return name;
        }
        buffer.extend(name.iter().map(u8::to_ascii_lowercase));
    } else {
        let composed = name.chars().nfc();
        let folded: String = if ignore_case {
            composed.flat_map(char::to_lowercase).collect()
        } else {
            composed.collect()
        };
        buffer.extend_from_slice(folded.as_bytes());
    }
    buffer
}
