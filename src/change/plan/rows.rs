//! What a plan will do, file by file, for its report.

use std::collections::BTreeSet;

use super::syntax::{self, Revision};
use super::{Plan, Slot, key};
use crate::change::commit::{Entry, Node, Snapshot, Source, Step, place_of};
use crate::change::report::{Action, Report, Row};
use crate::change::text::{Diff, Document};
use crate::error::Result;
use crate::workspace::{Kind, Place, is_private_key, is_secret};

/// Whole files are compared up to this size. Edits need no comparing, and have no such limit.
const LARGEST_COMPARED: u64 = 32 << 20;
/// A file that comes or goes whole is known to the caller, so its diff is only a reminder.
const WHOLE_FILE_DIFF: usize = 2000;
/// No row takes fewer bytes, so this bounds how many are worth making.
const SHORTEST_ROW: usize = 12;

/// One file of a slot: what it is and what it will be.
struct Pair<'a> {
    slot: &'a Slot,
    before: Option<(&'a Entry, &'a Place)>,
    after: Option<&'a Entry>,
}

impl Plan<'_> {
    pub(super) fn report(&self) -> Result<Report> {
        let most = (self.request.room / SHORTEST_ROW).max(3);
        let mut report = Report::new(self.request.quiet);
        let moved: BTreeSet<_> = self
            .slots
            .values()
            .filter_map(|slot| Some(slot.moved_from.as_ref()?.path()))
            .collect();
        let mut room = self.diff_limit();
        for slot in self.slots.values() {
            if slot.after.is_absent() && moved.contains(slot.place.path()) {
                continue;
            }
            for pair in self.pairs(slot) {
                report.total += 1;
                if report.rows.len() < most {
                    let row = self.row(&pair, room, &mut report);
                    room = room.saturating_sub(if slot.diff.is_some() {
                        0
                    } else {
                        row.diff.hunks.len()
                    });
                    report.rows.push(row);
                }
            }
        }
        for task in self.others.values() {
            report.rows.push(match &task.step {
                Step::Move { to, digest, .. } => {
                    let to = self
                        .arrivals
                        .get(to.as_path().as_os_str())
                        .cloned()
                        .map_or_else(|| place_of(self.workspace, to), Ok)?;
                    let folder = task.seen.is_some_and(|meta| meta.kind == Kind::Dir);
                    Row {
                        from: Some(task.place.clone()),
                        tag: digest.map(|digest| digest.tag()),
                        folder,
                        ..Row::new(to, Action::Move)
                    }
                }
                Step::MakeFolder { asked: true, .. } => Row {
                    folder: true,
                    ..Row::new(task.place.clone(), Action::Create)
                },
                Step::RemoveFolder { asked: true, .. } => Row {
                    folder: true,
                    ..Row::new(task.place.clone(), Action::Delete)
                },
                _ => continue,
            });
            report.total += 1;
        }
        report.rows.sort_by(|a, b| a.path.path().cmp(b.path.path()));
        Ok(report)
    }

    /// A lone file is one pair. Folders give their files, links and empty folders.
    fn pairs<'s>(&'s self, slot: &'s Slot) -> Vec<Pair<'s>> {
        let origin = slot
            .moved_from
            .as_ref()
            .and_then(|from| self.slots.get(key(from)))
            .unwrap_or(slot);
        if slot.moved_from.is_some() || !slot.before.is_folder() && !slot.after.is_folder() {
            return vec![Pair {
                slot,
                before: origin.before.0.first().map(|top| (top, &origin.place)),
                after: slot.after.0.first(),
            }];
        }
        let going = leaves(&slot.before).map(|entry| Pair {
            slot,
            before: Some((entry, &slot.place)),
            after: None,
        });
        going
            .chain(leaves(&slot.after).map(|entry| Pair {
                slot,
                before: None,
                after: Some(entry),
            }))
            .collect()
    }

    fn row(&self, pair: &Pair, room: usize, report: &mut Report) -> Row {
        let Pair {
            slot,
            before,
            after,
        } = *pair;
        let entry = after.or(before.map(|(entry, _)| entry));
        let place = entry.map_or_else(|| slot.place.clone(), |entry| entry.place(&slot.place));
        let action = match (before, after) {
            (_, None) => Action::Delete,
            _ if slot.moved_from.is_some() => Action::Move,
            (None, _) => Action::Create,
            _ => Action::Update,
        };
        let brief = matches!(action, Action::Create | Action::Delete)
            && self.request.room < usize::MAX
            && !self.is_preview();
        let limit = if brief {
            room.min(WHOLE_FILE_DIFF)
        } else {
            room
        };
        let mut diff = slot
            .diff
            .clone()
            .or_else(|| pair.compare(limit))
            .unwrap_or_default();
        let may_show = slot.named && place == slot.place || self.approved;
        let copied_secret = matches!((&slot.source, after), (Source::Place(top), Some(entry)) if is_secret(entry.place(top).path()));
        let shared_secret = self
            .header
            .secrets
            .iter()
            .any(|path| path.as_path() == place.path());
        let is_key = || !diff.hunks.is_empty() && pair.holds_key();
        if !may_show
            && !self.request.quiet
            && (is_secret(place.path()) || copied_secret || shared_secret || is_key())
        {
            report
                .notes
                .push(format!("{place} holds secrets, so its diff is not shown").into());
            diff = Diff {
                hunks: String::new(),
                cut: false,
                ..diff
            };
        }
        let modes = before
            .zip(after)
            .map(|((before, _), after)| (before.mode, after.mode));
        Row {
            from: slot.moved_from.clone(),
            tag: after.and_then(Entry::digest).map(|digest| digest.tag()),
            folder: entry.is_some_and(|entry| entry.node == Node::Folder),
            mode: modes
                .filter(|(before, after)| before != after)
                .map(|(_, after)| after),
            diff,
            ..Row::new(place, action)
        }
    }

    /// The first few changed files whose syntax can be checked, each with its old and new text.
    pub(super) fn sources(&self) -> Vec<Revision> {
        let written = self
            .slots
            .values()
            .filter(|slot| slot.after.file().is_some() && syntax::is_checked(slot.place.path()));
        let revision = |pair: Pair| {
            let (old, new) = pair.texts(syntax::LARGEST)?;
            Some(Revision {
                place: pair.slot.place.clone(),
                old,
                new,
            })
        };
        written
            .flat_map(|slot| self.pairs(slot))
            .filter_map(revision)
            .take(syntax::MOST)
            .collect()
    }

    pub(super) fn is_preview(&self) -> bool {
        self.request.dry_run || self.workspace.policy().approve()
    }
}

/// The entries that hold no others.
fn leaves(snapshot: &Snapshot) -> impl Iterator<Item = &Entry> {
    let next = snapshot.0.iter().skip(1).map(Some).chain([None]);
    let is_leaf = |(entry, next): &(&Entry, Option<&Entry>)| {
        next.is_none_or(|next| !next.path.as_path().starts_with(entry.path.as_path()))
    };
    snapshot
        .0
        .iter()
        .zip(next)
        .filter(is_leaf)
        .map(|(entry, _)| entry)
}

impl Pair<'_> {
    fn holds_key(&self) -> bool {
        const LARGEST_KEY: u64 = 16 << 10;
        self.texts(LARGEST_KEY)
            .is_some_and(|(old, new)| is_private_key(&old) || is_private_key(&new))
    }

    /// `None` if a side is binary, very large or unreadable.
    fn compare(&self, limit: usize) -> Option<Diff> {
        let (old, new) = self.texts(LARGEST_COMPARED)?;
        Some(Diff::between(&old, &new, limit))
    }

    /// Both sides as text, if neither is larger than `largest`. A side that is absent is empty.
    fn texts(&self, largest: u64) -> Option<(Vec<u8>, Vec<u8>)> {
        let text = |entry: &Entry, source: &Source| match &entry.node {
            Node::File(digest) if digest.size <= largest => {
                let place = entry.place(&self.slot.place);
                Some(
                    Document::decode(place.path(), source.read(entry, &place).ok()?, None)?
                        .draft
                        .into_text(),
                )
            }
            Node::Link(target) => Some([&target.0[..], b"\n"].concat()),
            _ => None,
        };
        let old = match self.before {
            Some(_) if self.slot.permanent => return None,
            Some((entry, top)) => text(entry, &Source::Place(top.clone()))?,
            None => Vec::new(),
        };
        Some((
            old,
            self.after
                .map_or(Some(Vec::new()), |entry| text(entry, &self.slot.source))?,
        ))
    }
}
