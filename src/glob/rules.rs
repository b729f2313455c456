//! Rules in the syntax of `.gitignore`, and lists of them in which the last that matches decides.

use std::borrow::Cow;

use encoding_rs::Encoding;
use gix_glob::pattern::Mode;

use super::matcher::{GlobOptions, Wildmatch};
use super::syntax::{check, expand_braces};
use crate::error::Result;

/// One line of a `.gitignore` file.
#[derive(Debug)]
pub struct GlobRule {
    glob: Wildmatch,
    /// It starts with `!`.
    negated: bool,
    /// It ends with `/`.
    folders_only: bool,
    /// It has another slash, so the glob is for the whole path and not for the name.
    anchored: bool,
}

impl GlobRule {
    /// The rules that a typed line stands for: one for each choice in its braces.
    pub fn parse(line: &str, ignore_case: bool) -> Result<Vec<Self>> {
        let mut rules = Vec::new();
        for text in expand_braces(line)? {
            check(&text)?;
            if let Some(pattern) = gix_glob::parse(&text) {
                let glob = Wildmatch::by_character(&pattern.text, options(ignore_case));
                rules.push(Self::new(glob, pattern.mode));
            }
        }
        Ok(rules)
    }

    fn new(glob: Wildmatch, mode: Mode) -> Self {
        Self {
            glob,
            negated: mode.contains(Mode::NEGATIVE),
            folders_only: mode.contains(Mode::MUST_BE_DIR),
            anchored: mode.contains(Mode::ABSOLUTE) || !mode.contains(Mode::NO_SUB_DIR),
        }
    }

    pub fn is_negated(&self) -> bool {
        self.negated
    }

    /// Whether the rule is about the entry at the relative path `path`, which ends in `name`.
    pub fn matches(&self, path: &[u8], name: &[u8], is_dir: bool) -> bool {
        let subject = if self.anchored { path } else { name };
        (is_dir || !self.folders_only) && self.glob.is_match(subject)
    }
}

fn options(ignore_case: bool) -> GlobOptions {
    GlobOptions {
        ignore_case,
        ..GlobOptions::default()
    }
}

/// A list of rules, arranged so that a name is tried only on those that end as it does.
#[derive(Debug, Default)]
pub struct Rules {
    groups: Vec<RuleGroup>,
}

/// Up to 64 rules.
#[derive(Debug)]
struct RuleGroup {
    rules: Vec<GlobRule>,
    /// For each byte, a bit for each rule that a name ending in that byte might match.
    by_last_byte: Box<[u64; 256]>,
}

impl Rules {
    /// The rules of an ignore file. As in git, a line that makes no sense matches nothing.
    pub fn from_ignore_file(bytes: &[u8], ignore_case: bool) -> Self {
        // A file with no byte order mark is left as bytes, since names need not be UTF-8.
        let bytes = match Encoding::for_bom(bytes) {
            Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
            None => Cow::Borrowed(bytes),
        };
        let mut rules = Self::default();
        for (pattern, _, _) in gix_ignore::parse(&bytes, false) {
            let glob = Wildmatch::by_byte(&pattern.text, options(ignore_case));
            rules.push(GlobRule::new(glob, pattern.mode));
        }
        rules
    }

    /// Adds a typed line, as [`GlobRule::parse`] reads it.
    pub fn add(&mut self, line: &str, ignore_case: bool) -> Result<()> {
        for rule in GlobRule::parse(line, ignore_case)? {
            self.push(rule);
        }
        Ok(())
    }

    fn push(&mut self, rule: GlobRule) {
        let has_room = |group: &mut RuleGroup| group.rules.len() < u64::BITS as usize;
        let mut group = self.groups.pop_if(has_room).unwrap_or_else(|| RuleGroup {
            rules: Vec::new(),
            by_last_byte: Box::new([0; 256]),
        });
        let bit = 1 << group.rules.len();
        if let Some(byte) = rule.glob.last_byte() {
            group.by_last_byte[usize::from(byte)] |= bit;
        } else {
            for candidates in group.by_last_byte.iter_mut() {
                *candidates |= bit;
            }
        }
        group.rules.push(rule);
        self.groups.push(group);
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// The last rule that [matches](GlobRule::matches) an entry.
    pub fn last_match(&self, path: &[u8], name: &[u8], is_dir: bool) -> Option<&GlobRule> {
        let last_byte = usize::from(*name.last()?);
        for group in self.groups.iter().rev() {
            let mut candidates = group.by_last_byte[last_byte];
            while let Some(index) = candidates.checked_ilog2() {
                let rule = &group.rules[index as usize];
                if rule.matches(path, name, is_dir) {
                    return Some(rule);
                }
                candidates ^= 1 << index;
            }
        }
        None
    }
}
