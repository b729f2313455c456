//! A glob over whole paths, taken apart so that only the folders that can match are walked.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Glob;
use crate::error::{Code, Result};

const MOST_ALTERNATIVES: usize = 4096;

/// The patterns that apply below one folder.
pub struct PathPattern<'a> {
    /// The leading parts that name a path outright.
    pub base: PathBuf,
    alternatives: Vec<Vec<Part>>,
    exists: Exists<'a>,
}

/// Says whether a path is there under that very name.
pub type Exists<'a> = &'a (dyn Fn(&Path) -> bool + Sync);

#[derive(Debug)]
enum Part {
    /// `**`
    AnyDepth,
    /// In a folder that holds the part's very text, such as `[id]` in a web project, it means only that.
    Name(String, Glob),
}

impl<'a> PathPattern<'a> {
    /// Splits `pattern` by the bases that it starts at.
    pub fn parse(
        pattern: &str,
        ignore_case: bool,
        from: &Path,
        exists: Exists<'a>,
    ) -> Result<Vec<Self>> {
        let mut patterns: Vec<Self> = Vec::new();
        // Braces in the parts that exist as they are, such as `{{cookiecutter.name}}`, are no choice.
        let ends = pattern
            .match_indices('/')
            .map(|(slash, _)| slash + 1)
            .chain([pattern.len()]);
        let (existing, rest) = pattern.split_at(
            ends.take_while(|&end| exists(&from.join(&pattern[..end])))
                .last()
                .unwrap_or(0),
        );
        for alternative in expand_braces(rest)?
            .iter()
            .map(|rest| format!("{existing}{rest}"))
        {
            let mut base = from.join(if alternative.starts_with('/') {
                "/"
            } else {
                ""
            });
            let mut texts = alternative
                .split('/')
                .filter(|text| !text.is_empty())
                .peekable();
            let is_literal = |base: &Path, text: &str| {
                !(Glob::is_wild(text) || text.contains('\\')) || exists(&base.join(text))
            };
            while let Some(text) = texts.next_if(|text| is_literal(&base, text)) {
                base.push(text);
            }
            let mut parts = texts
                .filter(|text| *text != ".")
                .map(|text| Part::parse(text, ignore_case))
                .collect::<Result<Vec<_>>>()?;
            if alternative.ends_with('/') || matches!(parts.last(), Some(Part::AnyDepth)) {
                parts.push(Part::parse("*", false)?);
            }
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

    /// Whether the file at `below`, from the base, matches. `name` is its last part.
    pub fn matches(&self, below: &[u8], name: &[u8]) -> bool {
        self.alternatives
            .iter()
            .any(|parts| match parts.as_slice() {
                [.., last] if !last.matches(name) => false,
                [Part::AnyDepth, last] if !last.has_class() => true,
                parts => self.reached(parts, below)[parts.len()],
            })
    }

    /// Whether a file called `name` could match, in whatever folder.
    pub fn may_match(&self, name: &[u8]) -> bool {
        self.alternatives
            .iter()
            .any(|parts| parts.last().is_some_and(|last| last.matches(name)))
    }

    /// Like [`matches`](Self::matches), for a path from the current folder.
    pub fn matches_shown(&self, shown: &[u8], name: &[u8]) -> bool {
        let base = self.base.strip_prefix(".").unwrap_or(&self.base);
        let below = Path::new(OsStr::from_bytes(shown))
            .strip_prefix(base)
            .map(|below| below.as_os_str().as_bytes());
        below.is_ok_and(|below| {
            if below.is_empty() {
                self.names_base()
            } else {
                self.matches(below, name)
            }
        })
    }

    /// Whether something inside the folder at `below` could match.
    pub fn leads_through(&self, below: &[u8]) -> bool {
        self.alternatives.iter().any(|parts| {
            matches!(parts.first(), Some(Part::AnyDepth))
                || self.reached(parts, below)[..parts.len()].contains(&true)
        })
    }

    /// For each count of leading parts, whether just those can account for `path`.
    fn reached(&self, parts: &[Part], path: &[u8]) -> Vec<bool> {
        let skip_any_depth = |states: &mut [bool]| {
            for (index, part) in parts.iter().enumerate() {
                states[index + 1] |= states[index] && matches!(part, Part::AnyDepth);
            }
        };
        let mut states = vec![false; parts.len() + 1];
        states[0] = true;
        skip_any_depth(&mut states);
        let mut folder_end = 0;
        for name in path.split_str("/") {
            let folder = || self.base.join(OsStr::from_bytes(&path[..folder_end]));
            let means_other = |part: &Part| matches!(part, Part::Name(text, _) if part.has_class() && text.as_bytes() != name && (self.exists)(&folder().join(text)));
            states[parts.len()] = false;
            for (index, part) in parts.iter().enumerate().rev() {
                states[index + 1] |= states[index] && part.matches(name) && !means_other(part);
                states[index] &= matches!(part, Part::AnyDepth);
            }
            skip_any_depth(&mut states);
            folder_end += name.len() + 1;
        }
        states
    }
}

impl Part {
    fn has_class(&self) -> bool {
        matches!(self, Self::Name(text, _) if text.contains('['))
    }

    fn parse(text: &str, ignore_case: bool) -> Result<Self> {
        Ok(if text == "**" {
            Self::AnyDepth
        } else {
            Self::Name(text.to_owned(), Glob::with(text, ignore_case, true)?)
        })
    }

    fn matches(&self, name: &[u8]) -> bool {
        match self {
            Self::AnyDepth => true,
            Self::Name(text, glob) => text.as_bytes() == name || glob.is_match(name),
        }
    }
}

/// `{a,b}/c` as `a/c` and `b/c`, since an alternative may hold a slash or name a folder outright.
fn expand_braces(pattern: &str) -> Result<Vec<String>> {
    let (mut pending, mut expanded) = (vec![pattern.to_owned()], Vec::new());
    while let Some(pattern) = pending.pop() {
        match first_group(&pattern) {
            Some(marks) => {
                let (before, after) =
                    (&pattern[..marks[0]], &pattern[marks[marks.len() - 1] + 1..]);
                pending.extend(
                    marks
                        .windows(2)
                        .rev()
                        .map(|pair| [before, &pattern[pair[0] + 1..pair[1]], after].concat()),
                );
            }
            None => expanded.push(pattern),
        }
        if pending.len() + expanded.len() > MOST_ALTERNATIVES {
            return Err(Code::InvalidPattern.error(format!(
                "the braces make more than {MOST_ALTERNATIVES} patterns"
            )));
        }
    }
    Ok(expanded)
}

/// The positions of the first outer `{`, of its commas and of its `}`.
fn first_group(pattern: &str) -> Option<Vec<usize>> {
    let (mut marks, mut depth, mut bytes) = (Vec::new(), 0, pattern.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, depth) {
            (b'\\', _) => _ = bytes.next(),
            (b'[', _) => _ = bytes.find(|(_, byte)| *byte == b']'),
            (b'{', 0) | (b',', 1) => {
                marks.push(at);
                depth = 1;
            }
            (b'}', 1) => return Some([marks, vec![at]].concat()),
            (b'{', _) => depth += 1,
            (b'}', 2..) => depth -= 1,
            _ => {}
        }
    }
    None
}
