//! Narrows one folder of a walk to the entries that can matter.
//!
//! The walker still applies its own rules, and the caller's policy, to all that is left.

use std::time::SystemTime;

use super::catalog::Summary;
use super::excerpt::Excerpt;
use super::guide::{Guide, Interest};
use super::record::{FolderId, Record, Standing};
use super::stamp::Stamp;
use crate::search::Filter;
use crate::search::folder::{Folder, Listing};
use crate::search::ignores::{Ignores, VERSION_CONTROL};
use crate::workspace::{Dir, Kind, Meta};

/// What the index has to say about an entry that it leaves in.
#[derive(Debug)]
pub enum Hint {
    None,
    Folder(FolderId),
    Excerpt(Box<Excerpt>),
}

impl Hint {
    pub fn excerpt(&self) -> Option<&Excerpt> {
        if let Self::Excerpt(excerpt) = self {
            Some(excerpt)
        } else {
            None
        }
    }
}

/// The catalog's account of one folder.
pub struct FolderGuide<'a> {
    pub(super) guide: &'a Guide<'a>,
    pub(super) summary: Summary<'a>,
    pub(super) records: Vec<Record<'a>>,
    /// The watcher has seen no change in it.
    pub(super) vouched_for: bool,
}

struct Judge<'a> {
    guide: &'a Guide<'a>,
    folder: &'a Folder,
    dir: &'a Dir,
    filter: &'a Filter,
    vouched_for: bool,
    /// No entry is ignored, here or below, that was not when the catalog was written.
    same_rules: bool,
}

impl FolderGuide<'_> {
    /// The entries of `dir`, if the catalog still has them right.
    pub fn listing(&self, dir: &Dir) -> Option<Listing> {
        if !self.vouched_for
            && !Meta::of(dir).is_ok_and(|meta| Stamp::of(&meta) == self.summary.stamp)
        {
            self.guide.arrears.add_listing(self.records.len());
            return None;
        }
        let mut listing = Listing::new();
        self.records
            .iter()
            .for_each(|record| listing.add(&record.name, record.kind));
        Some(listing)
    }

    pub fn narrow(&self, folder: &mut Folder, filter: &Filter) {
        // No update would take in what only this call's lifting of the rules brings to light.
        let Some(dir) = folder
            .dir()
            .ok()
            .filter(|_| !folder.ignores.as_ref().is_some_and(Ignores::is_lifted))
        else {
            return;
        };
        let same_rules = folder
            .ignores
            .as_ref()
            .is_none_or(|ignores| ignores.fingerprint() == self.summary.rules);
        if !same_rules {
            self.guide.arrears.add_listing(folder.len());
        }
        let judge = Judge {
            guide: self.guide,
            folder,
            dir: &dir,
            filter,
            vouched_for: self.vouched_for,
            same_rules,
        };
        let mut records = self.records.iter().peekable();
        let hints = (0..folder.len()).map(|position| {
            let (name, kind) = folder.entry(position);
            while records.next_if(|record| *record.name < *name).is_some() {}
            let record = records.next_if(|record| *record.name == *name && record.kind == kind);
            judge.entry(name, kind, record.map(|record| &record.standing))
        });
        let hints = hints.collect();
        folder.keep(hints);
    }
}

impl Judge<'_> {
    /// `None` for an entry that the walker can do without. It needs the ignored ones for its notice.
    fn entry(&self, name: &[u8], kind: Kind, standing: Option<&Standing>) -> Option<Hint> {
        let (takes_ignored, is_named) = (
            self.folder.ignores.is_none(),
            matches!(self.guide.interest, Interest::Names(test) if test(name, kind)),
        );
        let is_ignored =
            || VERSION_CONTROL.contains(&name) || self.folder.ignores_entry(name, kind);
        match standing {
            Some(standing) if standing.is_ignored() && self.same_rules => Some(Hint::None),
            _ if (standing.is_none() || !self.same_rules) && is_ignored() => Some(Hint::None),
            Some(&Standing::Folder(inner)) => {
                let matters = is_named
                    || !self.same_rules
                    || self.guide.subtree_matters(inner, takes_ignored);
                matters.then_some(Hint::Folder(inner))
            }
            Some(Standing::Unknown) => Some(Hint::None),
            _ if kind == Kind::File && !is_named => self.content(name, standing),
            _ => {
                if kind == Kind::Dir && !takes_ignored {
                    self.guide.arrears.add_new_folder();
                }
                Some(Hint::None)
            }
        }
    }

    fn content(&self, name: &[u8], standing: Option<&Standing>) -> Option<Hint> {
        let (candidates, takes_excerpts) = match &self.guide.interest {
            Interest::Content {
                candidates,
                takes_excerpts,
                ..
            } if self.passes_filter(name) => (candidates, *takes_excerpts),
            Interest::Growth => {
                return Some(standing.map_or_else(|| self.unindexed(name), |_| Hint::None));
            }
            _ => return None,
        };
        let hint = match standing {
            Some(Standing::Text(stamp, columns, cuts)) => {
                let wanted = || candidates.among(self.guide.store.dir(), columns.clone());
                match wanted().any(|wanted| wanted) {
                    // What is scanned whole need not be shown to be unchanged.
                    true if cuts.is_empty() || !takes_excerpts => return Some(Hint::None),
                    _ if !self.is_unchanged(name, *stamp) => None,
                    true => Some(Hint::Excerpt(Excerpt::new(*stamp, cuts, wanted()).into())),
                    false => return None,
                }
            }
            Some(Standing::Binary(_)) => Some(Hint::None),
            _ => None,
        };
        hint.or_else(|| Some(self.unindexed(name)))
    }

    /// Asking the filter first spares a `stat` of each file that the walker would leave out anyway.
    fn passes_filter(&self, name: &[u8]) -> bool {
        self.filter.is_empty() || {
            let shown = [&self.folder.route.shown, name].concat();
            self.filter
                .admits(&shown, &shown[self.folder.route.start_len..], name, false)
        }
    }

    fn is_unchanged(&self, name: &[u8], stamp: Stamp) -> bool {
        self.vouched_for
            || self
                .dir
                .stat(name)
                .is_ok_and(|meta| Stamp::of(&meta) == stamp)
    }

    /// Only a file that an update would take in counts as arrears, or each search would start another.
    fn unindexed(&self, name: &[u8]) -> Hint {
        let meta = self
            .folder
            .ignores
            .as_ref()
            .and_then(|_| self.dir.stat(name).ok());
        if let Some(meta) = meta.filter(|meta| Stamp::settled(meta, SystemTime::now()).is_some()) {
            self.guide.arrears.add_file(meta.size);
        }
        Hint::None
    }
}
