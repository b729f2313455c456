//! What a change does to one file. This is all that the checks on text and the report see of a plan.

use std::borrow::Cow;

use serde::Serialize;

use super::commit::{Entry, Node, Source};
use super::text::{Diff, DiffForm, Document};
use crate::content::text::{Form, SNIFF_LENGTH, Tag};
use crate::workspace::Place;

/// Whole files are compared up to this size. Edits need no comparing, and have no such limit.
const LARGEST_COMPARED: u64 = 32 << 20;

/// What happens to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Create,
    Update,
    Delete,
    Move,
}

/// One file, link or empty folder that changes, or one folder that moves whole.
#[derive(Debug)]
pub struct FileChange {
    pub place: Place,
    pub action: Action,
    /// Where a moved file was.
    pub from: Option<Place>,
    pub is_folder: bool,
    /// The tag that the file will have.
    pub tag: Option<Tag>,
    /// The new mode, if it changes.
    pub mode: Option<u32>,
    /// The new content holds text that the caller gave, unlike that of a copy, a move or an undo.
    pub is_authored: bool,
    /// The new content is that of another file in the workspace.
    pub is_copy: bool,
    /// The content passes, or once passed, between this file and one that holds secrets.
    pub shares_secret: bool,
    pub old: Content,
    pub new: Content,
    /// The diff as the edits tell it, which spares comparing the two contents.
    pub(super) known_diff: Option<Diff>,
}

/// One side of a [`FileChange`]. A file's bytes are read only when they are asked for.
#[derive(Clone, Debug)]
pub enum Content {
    Absent,
    /// A folder, or a file that the change does not read.
    Unread,
    Link(Vec<u8>),
    File {
        entry: Entry,
        source: Source,
    },
}

impl Content {
    pub(super) fn of(entry: &Entry, source: &Source) -> Self {
        match &entry.node {
            Node::File(_) => Self::File {
                entry: entry.clone(),
                source: source.clone(),
            },
            Node::Link(target) => Self::Link(target.0.clone()),
            Node::Folder | Node::Special => Self::Unread,
        }
    }

    /// The bytes as they are stored, if there are at most `largest`. What is absent is empty, and a
    /// link is one line that holds its target.
    pub fn bytes(&self, largest: u64) -> Option<Vec<u8>> {
        match self {
            Self::Absent => Some(Vec::new()),
            Self::Unread => None,
            Self::Link(target) => Some([target, &b"\n"[..]].concat()),
            Self::File { entry, source } => {
                if entry.digest()?.size > largest {
                    return None;
                }
                let mut bytes = Vec::new();
                source.copy(entry, &mut bytes, &"").ok()?;
                Some(bytes)
            }
        }
    }

    /// The size of a file; 0 for anything else.
    pub fn size(&self) -> u64 {
        match self {
            Self::File { entry, .. } => entry.digest().map_or(0, |digest| digest.size),
            Self::Absent | Self::Unread | Self::Link(_) => 0,
        }
    }

    /// As much of a file's start as tells its kind.
    pub fn start(&self) -> Vec<u8> {
        let Self::File { entry, source } = self else {
            return Vec::new();
        };
        let mut start = vec![0; SNIFF_LENGTH];
        let mut unfilled = &mut start[..];
        // The copy fails once the buffer is full, which is what stops it.
        let _ = source.copy(entry, &mut unfilled, &"");
        let length = SNIFF_LENGTH - unfilled.len();
        start.truncate(length);
        start
    }

    /// The text, decoded, of the file at `place`; `None` if it is binary, unread or above `largest`.
    pub fn text(&self, place: &Place, largest: u64) -> Option<Cow<'_, [u8]>> {
        if let Self::File {
            source: Source::Bytes(bytes),
            ..
        } = self
            && self.size() <= largest
        {
            let form = Form::of(bytes, None);
            if form.is_utf8() && !form.is_binary(place.path(), bytes) {
                return Some(Cow::Borrowed(&bytes[form.bom..]));
            }
        }
        let document = Document::decode(place.path(), self.bytes(largest)?, None)?;
        Some(Cow::Owned(document.draft.into_text()))
    }

    /// The [`text`](Self::text), or where that cannot be had, the [`start`](Self::start).
    pub fn text_or_start(&self, place: &Place, largest: u64) -> Cow<'_, [u8]> {
        self.text(place, largest)
            .unwrap_or_else(|| Cow::Owned(self.start()))
    }
}

impl FileChange {
    /// A change that involves no content.
    pub(super) fn new(place: Place, action: Action) -> Self {
        Self {
            place,
            action,
            from: None,
            is_folder: false,
            tag: None,
            mode: None,
            is_authored: false,
            is_copy: false,
            shares_secret: false,
            old: Content::Unread,
            new: Content::Unread,
            known_diff: None,
        }
    }

    /// Whether the new content came from editing the old as text.
    pub fn is_edit(&self) -> bool {
        self.known_diff.is_some()
    }

    /// Whether the file is created, copied or deleted, so that its diff is all of it.
    pub fn is_whole_file(&self) -> bool {
        self.is_copy || matches!(self.action, Action::Create | Action::Delete)
    }

    /// Whether the file's text is one that no change shows.
    pub fn holds_secrets(&self) -> bool {
        self.shares_secret
            || self.place.holds_secrets(&self.new.start())
            || self.place.holds_secrets(&self.old.start())
    }

    /// The diff, which is empty where there are no texts to compare. `form` is for one that is
    /// worked out now; that of an edit was made when the edit was planned.
    pub fn diff(&self, form: DiffForm) -> Diff {
        if let Some(diff) = &self.known_diff {
            return diff.clone();
        }
        if let Some(old) = self.old.text(&self.place, LARGEST_COMPARED)
            && let Some(new) = self.new.text(&self.place, LARGEST_COMPARED)
        {
            return Diff::between(&old, &new, form);
        }
        Diff::default()
    }
}
