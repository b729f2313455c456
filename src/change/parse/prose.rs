//! The lines between and round the changes of a patch.
//!
//! They are passed over unless they start with `+` or `-`. Such a line may be a change that has
//! come loose from its hunk, so it refuses the patch. It is harmless only
//!
//! - before the first header, or outside a closed code fence round the patch;
//! - in the headers, message, statistics or signature of a commit.

use super::markers::{self, Fence};
use super::reader::Reader;
use crate::error::{Error, Result};

/// Passes over the lines that no hunk took.
#[derive(Default)]
pub(super) struct ProseSkipper<'a> {
    /// The code fence that is open.
    fence: Option<Fence<'a>>,
    /// That fence holds a part of the patch.
    fence_holds_patch: bool,
    /// Where the last change ended, as long as a signed line could still be a part of it.
    after_change: Option<Reader<'a>>,
    /// That change was a hunk with fewer lines than it announced.
    counts_unmet: bool,
    /// A change has been read.
    started: bool,
    /// The error if the fences do not pair up, so that one of them was really a line of a hunk.
    if_unpaired: Option<Error>,
    /// The changes are those of a commit.
    in_commit: bool,
}

impl<'a> ProseSkipper<'a> {
    /// Notes that a header or a hunk has been read, up to `reader`.
    pub fn change_ended(&mut self, reader: &Reader<'a>, counts_unmet: bool) {
        self.after_change = Some(reader.clone());
        self.counts_unmet = counts_unmet;
        self.fence_holds_patch = self.fence.is_some();
        self.started = true;
    }

    pub fn is_fenced(&self) -> bool {
        self.fence.is_some()
    }

    /// Whether `line` closes the fence that is open.
    pub fn is_closing_fence(&self, line: &[u8]) -> bool {
        match (Fence::of(line), self.fence) {
            (Some(fence), Some(opening)) => fence.closes(opening),
            _ => false,
        }
    }

    /// Whether the next line is the `-- ` above a signature, and not the removal of a line `- `.
    pub fn at_signature(&self, reader: &Reader) -> bool {
        if reader.peek() != Some(b"-- ") {
            return false;
        }
        let Some(next) = reader.peek_at(1) else {
            return false;
        };
        let is_git_version = next.first().is_some_and(u8::is_ascii_digit) && next.contains(&b'.');
        let is_more_diff = matches!(next, [] | [b' ' | b'+' | b'-' | b'\\' | b'@', ..])
            || next.starts_with(b"diff ")
            || Fence::of(next).is_some();
        is_git_version || self.in_commit && !is_more_diff
    }

    /// Passes over the next line, or over the whole message of a commit.
    pub fn skip(&mut self, reader: &mut Reader<'a>) -> Result<()> {
        let line = reader.peek().unwrap_or_default();
        if markers::opens_commit(reader) {
            self.in_commit = true;
            self.leave_patch();
            skip_message(reader);
            return Ok(());
        }
        markers::require_one_format(reader)?;
        if is_gap_in_reply(line) {
            return Err(reader
                .error("this diff is from a reply that left changes out")
                .hint("--no-limit makes a reply show all"));
        }
        if self.at_signature(reader) {
            self.leave_patch();
        } else if let Some(fence) = Fence::of(line) {
            self.pass_fence(fence, reader);
        } else if is_signed(line) {
            self.pass_signed_line(reader)?;
        }
        reader.advance();
        Ok(())
    }

    /// Fails if something was passed over on the word of a fence that turned out to close nothing.
    pub fn finish(self) -> Result<()> {
        match self.if_unpaired {
            Some(error) if self.fence.is_some() => Err(error),
            _ => Ok(()),
        }
    }

    /// From here on, a signed line is no part of the last change.
    fn leave_patch(&mut self) {
        self.after_change = None;
    }

    /// Opens or closes a fence. One that closes round the patch ends it.
    fn pass_fence(&mut self, fence: Fence<'a>, reader: &Reader) {
        let Some(opening) = self.fence else {
            self.fence = Some(fence);
            self.fence_holds_patch = false;
            return;
        };
        if !fence.closes(opening) {
            return;
        }
        self.fence = None;
        if !self.fence_holds_patch {
            return;
        }
        if self.counts_unmet {
            // With lines still owed, the fence may be one of them that has lost its sign.
            self.if_unpaired
                .get_or_insert_with(|| unsigned_line(reader));
        } else {
            self.leave_patch();
        }
    }

    /// Fails if the next line, which has a sign, may be a change.
    fn pass_signed_line(&mut self, reader: &Reader<'a>) -> Result<()> {
        if let Some(after_change) = &self.after_change {
            return Err(loose_change(after_change, reader));
        }
        if !self.started || self.in_commit {
            return Ok(());
        }
        if self.fence.is_some_and(Fence::announces_patch) {
            return Err(outside_any_hunk(reader));
        }
        self.if_unpaired
            .get_or_insert_with(|| outside_any_hunk(reader));
        Ok(())
    }
}

/// Whether `line` is what `at` itself prints in a diff in the place of further changes.
fn is_gap_in_reply(line: &[u8]) -> bool {
    line.starts_with(b"[the change at line ") || line.starts_with(b"[the diff is cut")
}

fn is_signed(line: &[u8]) -> bool {
    line.starts_with(b"+") || line.starts_with(b"-") || line.starts_with(b"\\ No newline")
}

/// Passes over a commit's headers and message, which may quote a diff.
///
/// They end at the `---` above the statistics or at git's first header. In a commit with neither,
/// nothing tells a quoted diff from the real one, so only the first line is passed over.
fn skip_message(reader: &mut Reader) {
    reader.advance();
    let mut ahead = reader.clone();
    while ahead.peek().is_some() && !markers::opens_commit(&ahead) {
        if ahead.peek() == Some(b"---")
            || ahead.is_at("diff --git ")
            || markers::opens_combined_diff(&ahead)
        {
            *reader = ahead;
            return;
        }
        ahead.advance();
    }
}

/// The error for the `signed` line, which other lines part from the change before it.
fn loose_change(after_change: &Reader, signed: &Reader) -> Error {
    let mut first = after_change.clone();
    first.skip_empty_lines();
    if first.number() == signed.number() {
        return outside_any_hunk(signed);
    }
    unsigned_line(&first).hint(format!(
        "line {} has a sign, and would be lost; if it is prose, leave it out",
        signed.number()
    ))
}

fn outside_any_hunk(reader: &Reader) -> Error {
    reader
        .error("a line with a sign is outside every hunk")
        .hint("if it is a change, put it in a hunk whose counts cover it; if it is prose, leave it out")
}

/// The error for a line that belongs to a hunk and has no sign.
pub(super) fn unsigned_line(reader: &Reader) -> Error {
    reader.error("a line in a hunk starts with neither a space, `-` nor `+`")
}
