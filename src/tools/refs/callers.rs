//! Following calls upward. With no types to go by, a function's callers are the calls of its name.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::reference::{Reference, ReferenceKind};
use super::uses::UseSearch;
use crate::error::Result;
use crate::output::Output;
use crate::tools::searching::first_of;

/// How many calls of one name are listed, and in how many files they are looked for.
const MOST_CALLS: usize = 8;
const MOST_FILES: usize = 20;

/// How many names are followed on one level.
const MOST_NAMES: usize = 100;

/// The calls of the functions that hold some references, and so on upward.
#[derive(Default)]
pub struct CallerTree {
    /// The levels above the references. With none, there is no tree.
    pub levels: usize,
    branches: BTreeMap<Arc<str>, CallerBranch>,
    /// The names whose calls are not all listed.
    unfinished: BTreeSet<Arc<str>>,
}

/// The calls of one name. They are listed once, under the first function of that name that was met.
#[derive(Default)]
struct CallerBranch {
    /// `None` for the name that was asked about, whose calls are the references themselves.
    home: Option<CallingFunction>,
    calls: Vec<Reference>,
}

/// A function, and the level of the tree on which it was met.
#[derive(PartialEq, Eq)]
struct CallingFunction {
    name: Arc<str>,
    path: Arc<[u8]>,
    first_line: usize,
    level: usize,
}

impl CallingFunction {
    /// The function that holds `reference`, if one does.
    fn holding(reference: &Reference, level: usize) -> Option<Self> {
        let holder = reference.holder.as_ref()?;
        Some(Self {
            name: holder.called_as.clone()?,
            path: reference.path.clone(),
            first_line: *holder.lines.start(),
            level,
        })
    }
}

/// What is known of the callers of the function that holds a reference.
#[derive(Clone, Copy)]
pub enum Callers<'a> {
    /// It is in no function, or the tree ends here.
    NotFollowed,
    /// They are listed under another function of the same name, or on a lower level.
    Elsewhere,
    Listed(&'a [Reference]),
}

impl CallerTree {
    /// Follows the `references` to `name` for so many `levels`.
    pub fn grow<'a>(
        search: &UseSearch,
        name: &str,
        references: impl Iterator<Item = &'a Reference>,
        levels: usize,
    ) -> Result<Self> {
        let mut tree = Self {
            levels,
            ..Self::default()
        };
        if levels == 0 {
            return Ok(tree);
        }
        tree.branches.insert(name.into(), CallerBranch::default());
        let mut frontier: Vec<Reference> = references.cloned().collect();
        for level in 0..levels {
            let names = tree.add_branches(&frontier, level);
            if names.is_empty() {
                break;
            }
            let (uses, unfinished) = search.some_uses_of(&names, MOST_FILES)?;
            tree.unfinished.extend(unfinished);
            for call in uses {
                if call.kind != ReferenceKind::Call {
                    continue;
                }
                match tree.branches.get_mut(&call.name) {
                    Some(branch) if branch.calls.len() < MOST_CALLS => branch.calls.push(call),
                    _ => _ = tree.unfinished.insert(call.name),
                }
            }
            frontier = names
                .iter()
                .flat_map(|name| tree.branches[name].calls.clone())
                .collect();
        }
        Ok(tree)
    }

    /// Starts a branch for each function that holds one of `references` and has none, and returns their names.
    fn add_branches(&mut self, references: &[Reference], level: usize) -> Vec<Arc<str>> {
        let mut names = Vec::new();
        for reference in references {
            let Some(caller) = CallingFunction::holding(reference, level) else {
                continue;
            };
            let name = caller.name.clone();
            if self.branches.contains_key(&name) {
                continue;
            }
            if names.len() == MOST_NAMES {
                self.unfinished.insert(name);
                continue;
            }
            names.push(name.clone());
            self.branches.entry(name).or_default().home = Some(caller);
        }
        names
    }

    /// The callers of the function that holds `reference`, which is on `level`.
    pub fn callers_of(&self, reference: &Reference, level: usize) -> Callers<'_> {
        if level == self.levels {
            return Callers::NotFollowed;
        }
        let Some(caller) = CallingFunction::holding(reference, level) else {
            return Callers::NotFollowed;
        };
        match self.branches.get(&caller.name) {
            Some(branch) if branch.home == Some(caller) => Callers::Listed(&branch.calls),
            Some(_) => Callers::Elsewhere,
            None => Callers::NotFollowed,
        }
    }

    /// Says what the tree cannot tell, and what it leaves out.
    pub fn note_the_rest(&self, out: &mut Output) {
        if self.levels > 0 {
            out.note("callers go by name alone, and only calls count");
        }
        if !self.unfinished.is_empty() {
            let names = first_of(&self.unfinished);
            out.omit(format!(
                "not all callers are listed of {names}; refs NAME lists them"
            ));
        }
    }
}
