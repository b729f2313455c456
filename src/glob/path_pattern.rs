//! A glob over whole paths, taken apart so that only the folders that can match are walked.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::matcher::{Glob, GlobOptions};
use super::syntax::{expand_braces, has_wildcard};
use crate::error::Result;

/// Says whether a path is there under that very name.
pub type Exists<'a> = &'a (dyn Fn(&Path) -> bool + Sync);

/// The patterns that apply below one folder.
pub struct PathPattern<'a> {
    /// The leading parts, which name a path outright.
    pub base: PathBuf,
    /// For each choice in the braces, the parts that follow the base.
    alternatives: Vec<Vec<PathPart>>,
    exists: Exists<'a>,
}

/// What a pattern has between two slashes.
#[derive(Debug)]
enum PathPart {
    /// `**`
    AnyDepth,
    Name {
        text: String,
        glob: Glob,
    },
}

impl<'a> PathPattern<'a> {
    /// Splits `pattern`, which starts at the folder `from`, by the bases of its alternatives.
    pub fn parse(
        pattern: &str,
        ignore_case: bool,
        from: &Path,
        exists: Exists<'a>,
    ) -> Result<Vec<Self>> {
        // Like an absolute path, one from the home folder has its own start.
        let from = if pattern.starts_with("~/") {
            Path::new("")
        } else {
            from
        };
        // Braces in a name that exists, such as `{{cookiecutter.name}}`, are no choice.
        let (existing, rest) = split_existing(pattern, from, exists);
        let mut patterns: Vec<Self> = Vec::new();
        for rest in expand_braces(rest)? {
            let alternative = format!("{existing}{rest}");
            let (base, parts) = parse_alternative(&alternative, ignore_case, from, exists)?;
            match patterns.iter_mut().find(|pattern| pattern.base == base) {
                Some(pattern) => pattern.alternatives.push(parts),
                None => patterns.push(Self {
                    base,
                    alternatives: vec![parts],
                    exists,
                }),
            }
        }
        Ok(patterns)
    }

    /// Whether the base itself is what the pattern names.
    pub fn names_base(&self) -> bool {
        self.alternatives.iter().any(Vec::is_empty)
    }

    /// Whether the file at `below`, a path from the base, matches. `name` is its last part.
    pub fn matches(&self, below: &[u8], name: &[u8]) -> bool {
        self.alternatives
            .iter()
            .any(|parts| match parts.as_slice() {
                [.., last] if !last.matches(name) => false,
                [PathPart::AnyDepth, last] if last.text_with_class().is_none() => true,
                parts => self.reached(parts, below)[parts.len()],
            })
    }

    /// Whether a file called `name` could match, in whatever folder.
    pub fn may_match(&self, name: &[u8]) -> bool {
        let mut last_parts = self.alternatives.iter().filter_map(|parts| parts.last());
        last_parts.any(|last| last.matches(name))
    }

    /// Like [`matches`](Self::matches), for a path from the current folder.
    pub fn matches_shown(&self, shown: &[u8], name: &[u8]) -> bool {
        let base = self.base.strip_prefix(".").unwrap_or(&self.base);
        let Ok(below) = Path::new(OsStr::from_bytes(shown)).strip_prefix(base) else {
            return false;
        };
        match below.as_os_str().as_bytes() {
            b"" => self.names_base(),
            below => self.matches(below, name),
        }
    }

    /// Whether something inside the folder at `below` could match.
    pub fn leads_through(&self, below: &[u8]) -> bool {
        self.alternatives.iter().any(|parts| {
            matches!(parts.first(), Some(PathPart::AnyDepth))
                || self.reached(parts, below)[..parts.len()].contains(&true)
        })
    }

    /// For each count of leading parts, whether just those can account for `path`.
    fn reached(&self, parts: &[PathPart], path: &[u8]) -> Vec<bool> {
        let mut reached = vec![false; parts.len() + 1];
        reached[0] = true;
        let mut name_start = 0;
        for name in path.split_str("/") {
            pass_any_depth(parts, &mut reached);
            let folder = &path[..name_start];
            reached[parts.len()] = false;
            for (index, part) in parts.iter().enumerate().rev() {
                if reached[index] && self.matches_in(folder, part, name) {
                    reached[index + 1] = true;
                }
                // Only `**` can go on to take the next name as well.
                reached[index] &= matches!(part, PathPart::AnyDepth);
            }
            name_start += name.len() + 1;
        }
        pass_any_depth(parts, &mut reached);
        reached
    }

    /// In a folder that holds a part's very text, such as `[id]` in a web project, it means only that.
    fn matches_in(&self, folder: &[u8], part: &PathPart, name: &[u8]) -> bool {
        if !part.matches(name) {
            return false;
        }
        match part.text_with_class() {
            Some(text) if text.as_bytes() != name => {
                !(self.exists)(&self.base.join(OsStr::from_bytes(folder)).join(text))
            }
            _ => true,
        }
    }
}

/// Lets each `**` that was reached match no name at all.
fn pass_any_depth(parts: &[PathPart], reached: &mut [bool]) {
    for (index, part) in parts.iter().enumerate() {
        if reached[index] && matches!(part, PathPart::AnyDepth) {
            reached[index + 1] = true;
        }
    }
}

/// Splits a pattern after its leading parts that exist as they are written.
fn split_existing<'p>(pattern: &'p str, from: &Path, exists: Exists) -> (&'p str, &'p str) {
    let mut end = 0;
    for part in pattern.split_inclusive('/') {
        if !exists(&from.join(&pattern[..end + part.len()])) {
            break;
        }
        end += part.len();
    }
    pattern.split_at(end)
}

/// The base and the remaining parts of a pattern whose braces are expanded.
fn parse_alternative(
    pattern: &str,
    ignore_case: bool,
    from: &Path,
    exists: Exists,
) -> Result<(PathBuf, Vec<PathPart>)> {
    let mut base = from.join(if pattern.starts_with('/') { "/" } else { "" });
    let mut parts = Vec::new();
    for text in pattern.split('/').filter(|text| !text.is_empty()) {
        let is_plain = !has_wildcard(text) && !text.contains('\\');
        if parts.is_empty() && (is_plain || exists(&base.join(text))) {
            base.push(text);
        } else if text != "." {
            parts.push(PathPart::parse(text, ignore_case)?);
        }
    }
    if pattern.ends_with('/') || matches!(parts.last(), Some(PathPart::AnyDepth)) {
        parts.push(PathPart::parse("*", false)?);
    }
    Ok((base, parts))
}

impl PathPart {
    fn parse(text: &str, ignore_case: bool) -> Result<Self> {
        if text == "**" {
            return Ok(Self::AnyDepth);
        }
        let options = GlobOptions {
            ignore_case,
            ..GlobOptions::default()
        };
        Ok(Self::Name {
            text: text.to_owned(),
            glob: Glob::with(text, options)?,
        })
    }

    /// The part's text, if that has a class such as `[id]`.
    fn text_with_class(&self) -> Option<&str> {
        match self {
            Self::Name { text, .. } if text.contains('[') => Some(text),
            _ => None,
        }
    }

    fn matches(&self, name: &[u8]) -> bool {
        match self {
            Self::AnyDepth => true,
            Self::Name { text, glob } => text.as_bytes() == name || glob.is_match(name),
        }
    }
}
