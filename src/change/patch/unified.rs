//! Unified diffs, plain and git's. Counts in hunk headers are believed only where they add up.

use bstr::ByteSlice;

use super::hunk::Counts;
use super::names::{self, Side, path};
use super::reader::{Reader, is_fence, malformed};
use super::{Action, Hunk, Section};
use crate::error::{Code, Error, Result};

/// How far past a hunk its unsigned lines are counted.
const MOST_LOOSE: usize = 500;
/// How git's hash of an empty file starts, in SHA-1 and SHA-256.
const EMPTY_FILE_HASHES: [&str; 2] = ["e69de29", "473a0f4"];

pub fn opens(reader: &Reader) -> bool {
    at_file_header(reader)
        || reader
            .peek()
            .is_some_and(|line| line.starts_with(b"diff --git ") || line.starts_with(b"@@"))
}

fn at_file_header(reader: &Reader) -> bool {
    reader.peek().is_some_and(|line| line.starts_with(b"--- "))
        && reader
            .peek_at(1)
            .is_some_and(|line| line.starts_with(b"+++ "))
}

/// The `-- ` line that closes a mailed patch, above git's version or the sender's own words.
fn at_signature(reader: &Reader) -> bool {
    let is_words = |line: &[u8]| {
        !Hunk::can_hold(line)
            && !line.starts_with(b"@@")
            && !line.starts_with(b"diff ")
            && !is_fence(line)
    };
    reader.peek() == Some(b"-- ") && reader.peek_at(1).is_some_and(is_words)
}

/// The first line of a commit in the output of `git log` or `git format-patch`.
fn opens_commit(line: &[u8]) -> bool {
    line.starts_with(b"commit ") || line.starts_with(b"From ") && line.ends_with(b" 2001")
}

pub fn parse(reader: Reader) -> Result<Vec<Section>> {
    Parser {
        reader,
        sections: Vec::new(),
        fenced: false,
        stray: None,
        counted: Counted::Unknown,
    }
    .run()
}

/// Whether a program counted the lines of the hunks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Counted {
    Unknown,
    Rightly,
    Wrongly,
}

struct Parser<'a> {
    reader: Reader<'a>,
    sections: Vec<Section>,
    fenced: bool,
    /// About the line that ended the last hunk, for when more of that hunk follows it.
    stray: Option<Error>,
    counted: Counted,
}

impl Parser<'_> {
    fn run(mut self) -> Result<Vec<Section>> {
        while let Some(line) = self.reader.peek() {
            if line.starts_with(b"@@") {
                self.hunk()?;
            } else if opens(&self.reader) {
                self.file()?;
            } else {
                self.skip(line)?;
            }
        }
        Ok(self.sections)
    }

    /// Passes over prose, but never over a change.
    fn skip(&mut self, line: &[u8]) -> Result<()> {
        super::require_prose(&self.reader)?;
        if is_fence(line) || at_signature(&self.reader) || opens_commit(line) {
            self.fenced ^= is_fence(line);
            self.stray = None;
        } else if line.starts_with(b"Binary files ") {
            return Err(binary(&self.reader));
        } else if let (Some(b'+' | b'-'), Some(stray)) = (line.first(), &self.stray) {
            return Err(stray.clone());
        }
        self.reader.advance();
        Ok(())
    }

    fn file(&mut self) -> Result<()> {
        let first = self.reader.number();
        let mut section = match self.reader.take("diff --git ") {
            Some(both) => self.git_header(both)?,
            None => Section::default(),
        };
        let has_sides = at_file_header(&self.reader);
        if has_sides {
            section.generated |= self.reader.peek().is_some_and(|line| line.contains(&b'\t'));
            let [old, new] = ["--- ", "+++ "]
                .map(|sign| names::Side::of(self.reader.take(sign).unwrap_or_default()));
            name_from_sides(&mut section, &old, &new);
        }
        if section.names.is_empty() {
            return Err(malformed(first, "the header names no file"));
        }
        while self.reader.peek().is_some_and(<[u8]>::is_empty) {
            self.reader.advance();
        }
        let hunk_follows = self
            .reader
            .peek()
            .is_some_and(|line| line.starts_with(b"@@") || Hunk::can_hold(line))
            && !at_file_header(&self.reader)
            && !at_signature(&self.reader);
        let whole_without_hunks = match section.action {
            Action::Delete => true,
            Action::Update => !has_sides && section.mode.is_some(),
            _ => !has_sides,
        };
        self.sections.push(section);
        self.stray = None;
        match (hunk_follows, whole_without_hunks) {
            (true, _) => self.hunk(),
            (false, true) => Ok(()),
            (false, false) => Err(self
                .reader
                .error(&format!("no hunk follows the header from line {first}"))),
        }
    }

    fn git_header(&mut self, both: &[u8]) -> Result<Section> {
        let names = Vec::from_iter(names::in_git_header(both).map(|name| path(&name)));
        let mut section = Section {
            names,
            git: true,
            ..Section::default()
        };
        let reader = &mut self.reader;
        let named = |name| path(&names::unquoted(name));
        let mut has_content = false;
        loop {
            let number = reader.number();
            let mode = |digits: &[u8]| match u32::from_str_radix(digits.to_str_lossy().trim(), 8) {
                Ok(mode) if matches!(mode >> 12, 0o10 | 0o12) => Ok(Some(mode)),
                Ok(0o160_000) => Err(Code::Unsupported.error(format!(
                    "line {number} of the input: a submodule cannot be patched"
                ))),
                _ => Err(malformed(number, "the mode is not one of git's")),
            };
            if let Some(digits) = reader.take("new file mode ") {
                (section.action, section.mode) = (Action::Add, mode(digits)?);
            } else if let Some(digits) = reader.take("deleted file mode ") {
                (section.action, section.mode) = (Action::Delete, mode(digits)?);
            } else if let Some(digits) = reader.take("new mode ") {
                section.mode = mode(digits)?;
            } else if let Some(name) = reader
                .take("rename from ")
                .or_else(|| reader.take("copy from "))
            {
                section.names = vec![named(name)];
            } else if let Some(name) = reader.take("rename to ") {
                section.action = Action::MoveTo(named(name));
            } else if let Some(name) = reader.take("copy to ") {
                section.action = Action::CopyTo(named(name));
            } else if let Some(index) = reader.take("index ") {
                let stated = index
                    .split_once_str(" ")
                    .map(|(_, digits)| mode(digits))
                    .transpose()?
                    .flatten();
                section.mode = section.mode.or(stated.filter(|mode| mode >> 12 == 0o12));
                let (old, new) = index.split_once_str("..").unwrap_or_default();
                let is_empty = |hash: &[u8]| {
                    EMPTY_FILE_HASHES
                        .iter()
                        .any(|empty| hash.starts_with_str(empty))
                };
                (section.was_empty, section.generated, has_content) =
                    (is_empty(old), true, !is_empty(new));
            } else if section.action == Action::Delete && reader.take("Binary files ").is_some() {
                return Ok(section);
            } else if reader.peek().is_some_and(|line| {
                line.starts_with(b"Binary files ") || line == b"GIT binary patch"
            }) {
                return Err(binary(reader));
            } else if !["old mode ", "similarity index ", "dissimilarity index "]
                .iter()
                .any(|word| reader.take(word).is_some())
            {
                break;
            }
        }
        if has_content && section.action != Action::Delete && !opens(reader) {
            return Err(reader.error("the diff stops inside a header"));
        }
        if has_content && self.counted == Counted::Unknown {
            self.counted = Counted::Rightly;
        }
        Ok(section)
    }

    fn hunk(&mut self) -> Result<()> {
        let git = self.sections.last().is_some_and(|section| section.git);
        let (mut hunk, counts) = Hunk::open(&mut self.reader);
        if let Some((counted, after)) =
            counts.and_then(|counts| by_counts(&hunk, self.reader.clone(), counts, git))
        {
            (hunk, self.reader) = (counted, after);
            if self.counted == Counted::Unknown {
                self.counted = Counted::Rightly;
            }
        } else {
            let first = self.reader.number();
            hunk.read_until(&mut self.reader, |reader| {
                at_file_header(reader) || at_signature(reader)
            });
            if self.reader.only_blanks_remain() {
                self.check_end(&mut hunk, counts)?;
            } else if self.goes_on_unsigned(&hunk, first, counts) {
                return Err(self.unsigned_line());
            }
            self.counted = Counted::Wrongly;
        }
        if hunk.signs.is_empty() {
            let error = self
                .reader
                .error(&format!("the hunk from line {} has no lines", hunk.line));
            return Err(error.hint("each of its lines starts with a space, `-` or `+`"));
        }
        self.stray = Some(self.unsigned_line());
        if self.sections.is_empty() {
            self.sections.push(Section::default());
        }
        self.sections
            .last_mut()
            .into_iter()
            .for_each(|section| section.hunks.push(std::mem::take(&mut hunk)));
        Ok(())
    }

    fn unsigned_line(&self) -> Error {
        self.reader
            .error("a line in a hunk starts with neither a space, `-` nor `+`")
    }

    /// Whether what follows a hunk, whose lines start at `first`, is no prose but more of it.
    fn goes_on_unsigned(&self, hunk: &Hunk, first: usize, counts: Option<Counts>) -> bool {
        let is_structure = |line: &&[u8]| {
            is_fence(line)
                || opens_commit(line)
                || ["@@", "--", "***", "diff ", "Index: "]
                    .iter()
                    .any(|start| line.starts_with_str(start))
        };
        let loose = (0..)
            .map_while(|ahead| {
                self.reader
                    .peek_at(ahead)
                    .filter(|line| !is_structure(line))
            })
            .take(MOST_LOOSE)
            .count();
        // A `\ No newline` line counts as a gap too, after which nothing of a hunk can follow.
        let gap = self.reader.number() - first - hunk.signs.len();
        let (old, new) = hunk.counts();
        let lacking =
            counts.map(|counts| (counts.0.saturating_sub(old), counts.1.saturating_sub(new)));
        let is_announced = lacking.is_some_and(|(old, new)| new == gap + loose && new > old);
        let follows_change = hunk.signs.last() != Some(&b' ') && (gap == 0 || self.fenced);
        loose > 0 && (is_announced || follows_change && lacking.is_none_or(|(_, new)| new > 0))
    }

    /// Tells a miscounted last hunk from one that was cut off, as far as the input alone can.
    fn check_end(&self, hunk: &mut Hunk, counts: Option<Counts>) -> Result<()> {
        const USUAL_CONTEXT: usize = 3;
        let is_context = |sign: &&u8| **sign == b' ';
        let (before, after) = (
            hunk.signs.iter().take_while(is_context).count(),
            hunk.signs.iter().rev().take_while(is_context).count(),
        );
        if self.fenced || before == hunk.signs.len() {
            return Err(cut_off(hunk));
        }
        let (old, new) = hunk.counts();
        let Some(missing) = counts
            .and_then(|counts| Some((counts.0.checked_sub(old)?, counts.1.checked_sub(new)?)))
        else {
            return Ok(());
        };
        let mid_change = missing.0 != missing.1 && after == 0;
        let lopsided = before == USUAL_CONTEXT && after != USUAL_CONTEXT;
        let telling = self.counted == Counted::Rightly
            || mid_change
            || lopsided
            || self.reader.stopped_mid_line();
        hunk.missing = (telling && self.counted != Counted::Wrongly).then_some(missing);
        Ok(())
    }
}

pub fn cut_off(hunk: &Hunk) -> Error {
    malformed(hunk.line + hunk.signs.len(), &format!("the input stops inside the hunk from line {}", hunk.line))
        .hint("send the whole patch again; if it is whole, correct the counts in that `@@` line or leave them out")
}

fn binary(reader: &Reader) -> Error {
    let message = format!(
        "line {} of the input: a binary file cannot be patched",
        reader.number()
    );
    Code::Unsupported
        .error(message)
        .hint("leave it out of the diff and copy it with `at cp`")
}

/// Reads the lines that the header announces, if they are there and nothing of the hunk is left after them.
fn by_counts<'a>(
    hunk: &Hunk,
    mut reader: Reader<'a>,
    mut left: Counts,
    git: bool,
) -> Option<(Hunk, Reader<'a>)> {
    let mut hunk = hunk.clone();
    while left != (0, 0) || reader.peek().is_some_and(|line| line.starts_with(b"\\ ")) {
        // Counts that are too high must not swallow the next file's header.
        if !git
            && at_file_header(&reader)
            && reader
                .peek_at(2)
                .is_some_and(|line| line.starts_with(b"@@"))
        {
            return None;
        }
        let line = reader.line().filter(|line| Hunk::can_hold(line.body))?;
        let sign = line.body.first().unwrap_or(&b' ');
        let (old, new) = (
            usize::from(b" -".contains(sign)),
            usize::from(b" +".contains(sign)),
        );
        left = (left.0.checked_sub(old)?, left.1.checked_sub(new)?);
        hunk.push(line);
        reader.advance();
    }
    while reader.peek().is_some_and(<[u8]>::is_empty) {
        reader.advance();
    }
    let more = reader.peek().is_some_and(Hunk::can_hold)
        && !at_file_header(&reader)
        && !at_signature(&reader);
    (!more).then_some((hunk, reader))
}

/// Takes from the `---` and `+++` lines what git's header, if there was one, has not said.
fn name_from_sides(section: &mut Section, old: &Side, new: &Side) {
    let action = match (old.exists, new.exists) {
        (false, false) => return,
        (false, true) => Action::Add,
        (true, false) => Action::Delete,
        (true, true) => Action::Update,
    };
    let (old, new) = (&old.name[..], &new.name[..]);
    let bare = |name: &[u8], prefix: &str| name.strip_prefix(prefix.as_bytes()).map(path);
    let shared =
        names::unprefixed(old).filter(|&rest| old != new && Some(rest) == names::unprefixed(new));
    let (names, action) = match (bare(old, "a/"), bare(new, "b/"), action) {
        (_, Some(name), Action::Add) => (vec![name], Action::Add),
        (Some(name), _, Action::Delete) => (vec![name, path(old)], Action::Delete),
        (Some(from), Some(to), _) if from != to => (vec![from], Action::MoveTo(to)),
        (Some(name), Some(_), action) => (vec![name, path(old)], action),
        (_, _, Action::Add) if shared.is_none() => (vec![path(new)], Action::Add),
        (_, _, Action::Delete) if shared.is_none() => (vec![path(old)], Action::Delete),
        (_, _, action) => {
            // Of `f.orig` and `f`, or `f` and `f.new`, the shorter is the file.
            let pair = if new.len() < old.len() {
                [new, old]
            } else {
                [old, new]
            };
            (pair.into_iter().chain(shared).map(path).collect(), action)
        }
    };
    if section.names.is_empty() {
        section.names = names;
    }
    if section.action == Action::Update {
        section.action = action;
    }
}
