//! One past change, file by file, and in a few figures.

use std::sync::Arc;

use bstr::ByteSlice;
use similar::DiffTag;

use crate::change::file_change::{Action, FileChange};
use crate::change::file_content::FileContent;
use crate::change::journal::{ByteSource, ChangeRecord, Journal, Step, SwapMethod, SwapStep};
use crate::change::snapshot::{Detail, Snapshot};
use crate::change::text::DiffForm;
use crate::content::lines;
use crate::content::syntax::Outline;
use crate::workspace::Place;

/// Lines are counted only in a change whose files together are smaller than this.
const LARGEST_COUNTED: u64 = 16 << 20;
/// Parsing is slow, so only this many files of a change, up to this size, give their definitions.
const MOST_PARSED: usize = 3;
const LARGEST_PARSED: u64 = 512 << 10;

const COUNTS_ONLY: DiffForm = DiffForm {
    limit: 0,
    ..DiffForm::WHOLE
};

/// What the change in `record` did to each file that the caller may see, in order of path.
pub fn changes_of(journal: &Journal, record: &Arc<ChangeRecord>) -> Vec<FileChange> {
    let workspace = journal.workspace();
    let kept = ByteSource::Record(record.clone());
    let mut changes = Vec::new();
    for step in &record.steps {
        let Some(place) = workspace.place_at(step.path()) else {
            continue;
        };
        match step {
            Step::Swap(swap) => {
                let old = if swap.method == SwapMethod::Permanent {
                    &ByteSource::None
                } else {
                    &kept
                };
                let new = source_of_new_content(journal, record, swap, &place);
                changes.extend(FileChange::of_snapshots(
                    &place,
                    (&swap.before, old),
                    (&swap.after, &new),
                ));
            }
            Step::Move(step) => {
                if let Some(to) = workspace.place_at(step.to.as_path()) {
                    changes.push(FileChange::moved(&place, &to, step));
                }
            }
            Step::MakeFolder(folder) if folder.asked => {
                changes.push(FileChange::folder(place, Action::Create))
            }
            Step::RemoveFolder(folder) if folder.asked => {
                changes.push(FileChange::folder(place, Action::Delete))
            }
            Step::MakeFolder(_) | Step::RemoveFolder(_) => {}
            Step::Append(tail) => changes.push(FileChange::of_tail(place, tail, &kept, true)),
            Step::Truncate(tail) => changes.push(FileChange::of_tail(place, tail, &kept, false)),
        }
    }
    changes.retain(|change| !workspace.hides(change.place.path(), change.is_folder));
    FileChange::put_in_order(&mut changes, &record.header.secrets);
    changes
}

/// The journal has the new content of most files. That of others may still be in the workspace.
pub(super) fn source_of_new_content(
    journal: &Journal,
    record: &Arc<ChangeRecord>,
    swap: &SwapStep,
    place: &Place,
) -> ByteSource {
    let kept = swap
        .after
        .digest()
        .and_then(|digest| journal.find_content(digest, record));
    if let Some(kept) = kept {
        return kept;
    }
    let is_still_there = |live: Snapshot| live.same_content(&swap.after);
    if swap.after.file().is_none()
        || Snapshot::take(place, Detail::Content).is_ok_and(is_still_there)
    {
        ByteSource::Workspace(place.clone())
    } else {
        ByteSource::None
    }
}

/// What tells a change from others to the same files.
#[derive(Debug, Default)]
pub struct ChangeSize {
    /// Lines added and removed; `None` if the change is too large to count them.
    pub lines: Option<(usize, usize)>,
    /// The bytes of the changed files, before or after, whichever is more.
    pub bytes: u64,
    /// The definitions that hold changed lines.
    pub symbols: Vec<String>,
}

impl ChangeSize {
    pub fn of(changes: &[FileChange]) -> Self {
        let mut size = Self::default();
        for change in changes {
            size.bytes += change.old.size().max(change.new.size());
        }
        if size.bytes > LARGEST_COUNTED {
            return size;
        }
        let diffs: Vec<_> = changes
            .iter()
            .map(|change| change.diff(COUNTS_ONLY))
            .collect();
        let added = diffs.iter().map(|diff| diff.added).sum();
        let removed = diffs.iter().map(|diff| diff.removed).sum();
        size.lines = Some((added, removed));

        let is_edited =
            |change: &&FileChange| change.action == Action::Update && !change.holds_secrets();
        for change in changes.iter().filter(is_edited).take(MOST_PARSED) {
            for name in symbols_touched(change).unwrap_or_default() {
                if !size.symbols.contains(&name) {
                    size.symbols.push(name);
                }
            }
        }
        size
    }
}

/// The definitions that hold the lines that `change` writes, or held those that it only removes.
fn symbols_touched(change: &FileChange) -> Option<Vec<String>> {
    let text =
        |content: &FileContent| Some(content.text(&change.place, LARGEST_PARSED)?.into_owned());
    let old = text(&change.old)?;
    let new = text(&change.new)?;
    let old_lines: Vec<&[u8]> = old.lines_with_terminator().collect();
    let new_lines: Vec<&[u8]> = new.lines_with_terminator().collect();
    let mut written = Vec::new();
    let mut removed = Vec::new();
    for op in lines::differences(&old_lines, &new_lines) {
        match op.tag() {
            DiffTag::Equal => {}
            DiffTag::Delete => removed.extend(op.old_range()),
            DiffTag::Insert | DiffTag::Replace => written.extend(op.new_range()),
        }
    }
    let mut names = Vec::new();
    for (text, indices) in [(&new, written), (&old, removed)] {
        if indices.is_empty() {
            continue;
        }
        let outline = Outline::of(change.place.path(), &text.to_str_lossy()).ok()?;
        for index in indices {
            if let Some(symbol) = outline.enclosing(index + 1) {
                names.push(symbol.qualified_name.clone());
            }
        }
    }
    names.dedup();
    Some(names)
}
