//! Narrows one folder of a walk to the entries that can matter.

use std::io;
use std::time::SystemTime;

use super::catalog::{EntryRecord, EntryState, FolderNumber};
use super::grams::FileBlocks;
use super::view::{ContentInterest, IndexView, Interest};
use crate::search::ignore::Ignores;
use crate::search::stamp::Stamp;
use crate::search::walk::{
    EntryList, Excerpt, FilterRules, Hint, PathBuffers, UnlistedFolder, WalkedFolder,
};
use crate::workspace::{Dir, Kind, Meta};

/// Lists the folder that is `id` in the catalog, without the entries that the index rules out.
pub fn list_narrowed(
    view: &IndexView,
    id: FolderNumber,
    unlisted: UnlistedFolder,
    filter: &FilterRules,
) -> io::Result<WalkedFolder> {
    let (Some(summary), Some(records)) = (view.catalog.summary(id), view.records(id)) else {
        return unlisted.list();
    };
    let is_vouched_for = view.is_vouched_for(id);
    let mut folder = if is_vouched_for || summary.stamp.is_of(&Meta::of(&unlisted.dir)?) {
        let mut list = EntryList::new();
        for record in &records {
            list.add(&record.name, record.kind);
        }
        unlisted.with_entries(list)
    } else {
        view.staleness.add_listing(records.len());
        unlisted.list()?
    };

    let ignores = folder.ignores.as_ref();
    // The call named an ignored folder. The index will never cover that, so it is not behind either.
    if ignores.is_some_and(Ignores::is_lifted) {
        return Ok(folder);
    }
    let has_same_rules = ignores.is_none_or(|ignores| ignores.fingerprint() == summary.rules);
    if !has_same_rules {
        view.staleness.add_listing(folder.len());
    }
    let dir = folder.dir()?;
    let mut narrower = FolderNarrower {
        view,
        folder: &folder,
        dir: &dir,
        filter,
        is_vouched_for,
        has_same_rules,
        paths: PathBuffers::default(),
    };
    let hints = narrower.judge_all(&records);
    folder.keep(hints);
    Ok(folder)
}

/// Judges the entries of one folder. Its verdict is `None` for an entry that the walker can do without.
struct FolderNarrower<'a> {
    view: &'a IndexView<'a>,
    folder: &'a WalkedFolder,
    dir: &'a Dir,
    filter: &'a FilterRules<'a>,
    /// The watcher has seen no change in the folder.
    is_vouched_for: bool,
    /// The ignore rules, and what git tracks, are as they were when the catalog was written.
    has_same_rules: bool,
    paths: PathBuffers,
}

impl FolderNarrower<'_> {
    /// Pairs each entry with its record, if it has one. Both are in order of name.
    fn judge_all(&mut self, mut records: &[EntryRecord]) -> Vec<Option<Hint>> {
        let folder = self.folder;
        let mut verdicts = Vec::with_capacity(folder.len());
        for position in 0..folder.len() {
            let (name, kind) = folder.entry(position);
            while records.first().is_some_and(|record| *record.name < *name) {
                records = &records[1..];
            }
            let state = match records.first() {
                Some(record) if *record.name == *name && record.kind == kind => Some(&record.state),
                _ => None,
            };
            verdicts.push(self.judge(name, kind, state));
        }
        verdicts
    }

    fn judge(&mut self, name: &[u8], kind: Kind, state: Option<&EntryState>) -> Option<Hint> {
        // The walker needs the ignored entries for its notice.
        if self.is_ignored(name, kind, state) || state == Some(&EntryState::Unknown) {
            return Some(Hint::None);
        }
        let view = self.view;
        let takes_ignored = self.folder.ignores.is_none();
        let is_result = matches!(view.interest, Interest::Names(test) if test(name, kind));
        if let Some(inner) = state.and_then(EntryState::folder) {
            if is_result || !self.has_same_rules || view.subtree_matters(inner, takes_ignored) {
                return Some(Hint::Folder(inner));
            }
            return None;
        }
        if kind == Kind::Dir && !takes_ignored {
            view.staleness.add_new_folder();
        }
        if kind != Kind::File || is_result {
            return Some(Hint::None);
        }
        match &view.interest {
            Interest::Content(content) => self.judge_file(name, state, content),
            Interest::Names(_) => None,
        }
    }

    fn is_ignored(&mut self, name: &[u8], kind: Kind, state: Option<&EntryState>) -> bool {
        if let Some(state) = state
            && self.has_same_rules
        {
            return state.is_ignored();
        }
        let paths = self.folder.route.paths_of(name, &mut self.paths);
        self.folder.judge(paths, kind == Kind::Dir).is_ignored()
    }

    fn judge_file(
        &mut self,
        name: &[u8],
        state: Option<&EntryState>,
        content: &ContentInterest,
    ) -> Option<Hint> {
        // Asking the filter first spares a `stat` of each file that the walker would leave out anyway.
        if !self.filter.is_empty() {
            let paths = self.folder.route.paths_of(name, &mut self.paths);
            if !self.filter.admits(paths, false) {
                return None;
            }
        }
        match state {
            Some(EntryState::Binary(_)) => Some(Hint::None),
            Some(EntryState::Text { stamp, attachment }) => match FileBlocks::decode(attachment) {
                Some(blocks) => self.judge_text(name, *stamp, &blocks, content),
                None => Some(self.unindexed(name)),
            },
            _ => Some(self.unindexed(name)),
        }
    }

    fn judge_text(
        &self,
        name: &[u8],
        stamp: Stamp,
        blocks: &FileBlocks,
        content: &ContentInterest,
    ) -> Option<Hint> {
        let store = self.view.store.dir();
        let may_match = content.candidates.any_among(store, &blocks.columns);
        // What is scanned whole need not be shown to be unchanged.
        if may_match && !(content.takes_excerpts && blocks.is_divided()) {
            return Some(Hint::None);
        }
        if !self.is_vouched_for && !self.dir.stat(name).is_ok_and(|meta| stamp.is_of(&meta)) {
            return Some(self.unindexed(name));
        }
        if !may_match {
            return None;
        }
        let wanted = content.candidates.among(store, &blocks.columns);
        Some(Hint::Excerpt(excerpt(stamp, blocks, wanted).into()))
    }

    /// The hint for a file that the index is behind on, which is counted towards an update.
    ///
    /// Only a file that the update would take in counts, or else each search would start another.
    fn unindexed(&self, name: &[u8]) -> Hint {
        if self.folder.ignores.is_some()
            && let Ok(meta) = self.dir.stat(name)
            && Stamp::settled(&meta, SystemTime::now()).is_some()
        {
            self.view.staleness.add_file(meta.size);
        }
        Hint::None
    }
}

/// The blocks of a file that are `wanted`, and the first in any case: what a file is, such as a
/// private key, is told by its start.
fn excerpt(stamp: Stamp, blocks: &FileBlocks, mut wanted: impl Iterator<Item = bool>) -> Excerpt {
    let mut excerpt = Excerpt::new(stamp);
    for (number, size) in blocks.sizes().enumerate() {
        if wanted.next() != Some(false) || number == 0 {
            excerpt.keep(size.bytes.into());
        } else {
            excerpt.skip(size.bytes.into(), size.lines.into());
        }
    }
    // The last block is all the rest.
    if wanted.next() != Some(false) {
        excerpt.keep(u64::MAX);
    }
    excerpt
}
