//! A list of rules in the syntax of `.gitignore`, of which the last that matches decides.

use super::Glob;
use super::glob::from_posix_syntax;
use crate::error::Result;

#[derive(Debug, Default)]
pub struct Rules {
    groups: Vec<Group>,
}

/// Up to 64 rules, and for each byte the set of those that a name ending in it might match.
#[derive(Debug)]
struct Group {
    rules: Vec<Rule>,
    by_last_byte: Box<[u64; 256]>,
}

#[derive(Debug)]
struct Rule {
    glob: Glob,
    negated: bool,
    folders_only: bool,
    /// The glob is for the whole path, not the name.
    anchored: bool,
}

impl Rules {
    /// The rules of an ignore file. Like git, this passes over a line that makes no sense.
    pub fn from_file(bytes: &[u8]) -> Self {
        let mut rules = Self::default();
        for line in encoding_rs::UTF_8
            .decode(bytes)
            .0
            .lines()
            .filter(|line| !line.starts_with('#'))
        {
            let trimmed = line.trim_end_matches(' ');
            let keeps_space = trimmed.ends_with('\\') && trimmed.len() < line.len();
            let _ = rules.add(
                &from_posix_syntax(&line[..trimmed.len() + usize::from(keeps_space)]),
                false,
            );
        }
        rules
    }

    pub fn add(&mut self, line: &str, ignore_case: bool) -> Result<()> {
        let (negated, line) = line
            .strip_prefix('!')
            .map_or((false, line), |rest| (true, rest));
        let (folders_only, line) = line
            .strip_suffix('/')
            .map_or((false, line), |rest| (true, rest));
        let line = line
            .strip_prefix("**/")
            .filter(|name| !name.contains('/'))
            .unwrap_or(line);
        let anchored = line.contains('/');
        let line = line.strip_prefix('/').unwrap_or(line);
        // `folder/**` is what the folder holds, not the folder.
        let glob = if line.ends_with("/**") {
            format!("{line}/*")
        } else {
            line.to_owned()
        };
        if !glob.is_empty() {
            self.push(Rule {
                glob: Glob::with(&glob, ignore_case, true)?.by_byte(),
                negated,
                folders_only,
                anchored,
            });
        }
        Ok(())
    }

    fn push(&mut self, rule: Rule) {
        let roomy = self
            .groups
            .pop_if(|group| group.rules.len() < u64::BITS as usize);
        let mut group = roomy.unwrap_or_else(|| Group {
            rules: Vec::new(),
            by_last_byte: Box::new([0; 256]),
        });
        let bit = 1 << group.rules.len();
        match rule.glob.last_byte() {
            Some(byte) => group.by_last_byte[usize::from(byte)] |= bit,
            None => group.by_last_byte.iter_mut().for_each(|set| *set |= bit),
        }
        group.rules.push(rule);
        self.groups.push(group);
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    pub fn has_plain_rule(&self) -> bool {
        self.groups
            .iter()
            .flat_map(|group| &group.rules)
            .any(|rule| !rule.negated)
    }

    /// True if the last rule that matches is a plain one, false if it is negated. `path` ends in `name`.
    pub fn verdict(&self, path: &[u8], name: &[u8], is_dir: bool) -> Option<bool> {
        for group in self.groups.iter().rev() {
            let mut candidates = group.by_last_byte[usize::from(*name.last()?)];
            while let Some(index) = candidates.checked_ilog2() {
                candidates ^= 1 << index;
                let rule = &group.rules[index as usize];
                if (is_dir || !rule.folders_only)
                    && rule.glob.is_match(if rule.anchored { path } else { name })
                {
                    return Some(!rule.negated);
                }
            }
        }
        None
    }
}
