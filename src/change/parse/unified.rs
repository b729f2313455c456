//! Unified diffs, plain and git's. The counts in a hunk's header are believed where they add up.

use bstr::ByteSlice;

use super::header;
use super::hunk::{Counts, Hunk, Sign};
use super::markers;
use super::prose::{ProseSkipper, unsigned_line};
use super::reader::{Reader, malformed};
use super::section::{Operation, Section};
use crate::error::{Code, Error, Result};

pub(super) fn parse(reader: Reader, strip: Option<usize>) -> Result<Vec<Section>> {
    let mut parser = DiffParser {
        reader,
        strip,
        prose: ProseSkipper::default(),
        sections: Vec::new(),
        counting: Counting::Unknown,
    };
    while parser.reader.peek().is_some() {
        parser.step()?;
    }
    parser.prose.finish()?;
    Ok(parser.sections)
}

/// How well the writer of the diff has counted lines so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Counting {
    Unknown,
    Right,
    Wrong,
}

/// The state of reading one input.
struct DiffParser<'a> {
    reader: Reader<'a>,
    strip: Option<usize>,
    prose: ProseSkipper<'a>,
    sections: Vec<Section>,
    counting: Counting,
}

impl DiffParser<'_> {
    /// Reads the next header, hunk or line of prose.
    fn step(&mut self) -> Result<()> {
        if markers::opens_combined_diff(&self.reader) {
            Err(combined_diff(&self.reader))
        } else if self.reader.is_at("@@") {
            self.hunk()
        } else if markers::opens_file(&self.reader) {
            self.file()
        } else if markers::stands_for_binary(&self.reader) {
            Err(header::binary_file(&self.reader))
        } else {
            self.prose.skip(&mut self.reader)
        }
    }

    /// Reads a file's header, and its first hunk.
    fn file(&mut self) -> Result<()> {
        let first_line = self.reader.number();
        let header = header::read(&mut self.reader, self.strip)?;
        let needs_hunk = match header.section.operation {
            Operation::Delete => false,
            Operation::Update => header.has_file_names || header.section.mode.is_none(),
            Operation::Add | Operation::MoveTo(_) | Operation::CopyTo(_) => header.has_file_names,
        };
        if header.announces_content {
            self.note_right_counts();
        }
        self.sections.push(header.section);
        self.prose.change_ended(&self.reader, false);
        self.reader.skip_empty_lines();
        if markers::opens_combined_diff(&self.reader) {
            Err(combined_diff(&self.reader))
        } else if self.reader.is_at("@@") || self.is_hunk_line(&self.reader) {
            self.hunk()
        } else if needs_hunk {
            let problem = format!("no hunk follows the header from line {first_line}");
            Err(self.reader.error(&problem))
        } else {
            Ok(())
        }
    }

    /// Reads a hunk, and adds it to the last file.
    fn hunk(&mut self) -> Result<()> {
        let mut hunk = Hunk::open(&mut self.reader);
        if self.read_by_counts(&mut hunk) {
            self.note_right_counts();
        } else {
            self.read_by_signs(&mut hunk)?;
            self.counting = Counting::Wrong;
        }
        if hunk.signs.is_empty() {
            self.reader.skip_empty_lines();
            let problem = format!("the hunk from line {} has no lines", hunk.line);
            let hint = "each of its lines starts with a space, `-` or `+`";
            return Err(self.reader.error(&problem).hint(hint));
        }
        self.prose
            .change_ended(&self.reader, !hunk.lacking().is_zero());
        match self.sections.last_mut() {
            Some(section) => section.hunks.push(hunk),
            None => self.sections.push(Section {
                hunks: vec![hunk],
                ..Section::default()
            }),
        }
        Ok(())
    }

    fn note_right_counts(&mut self) {
        if self.counting == Counting::Unknown {
            self.counting = Counting::Right;
        }
    }

    /// Whether the next line has a sign, and is no header and no signature.
    fn is_hunk_line(&self, reader: &Reader) -> bool {
        let has_sign = reader
            .peek()
            .is_some_and(|line| !line.is_empty() && Hunk::can_hold(line));
        has_sign && !markers::at_file_names(reader) && !self.prose.at_signature(reader)
    }

    /// Reads the lines that the header announces, if they are there and the hunk ends after them.
    /// Otherwise it reads nothing, and returns false.
    fn read_by_counts(&mut self, hunk: &mut Hunk) -> bool {
        let Some(mut left) = hunk.announced else {
            return false;
        };
        let is_git = self.sections.last().is_some_and(|section| section.git);
        let mut reader = self.reader.clone();
        let mut counted = hunk.clone();
        while !left.is_zero() || reader.is_at("\\ ") {
            // Counts that are too high must not swallow the next file's header.
            let is_next_file = !is_git && markers::opens_first_hunk(&reader);
            let Some(line) = reader.line() else {
                return false;
            };
            let needed = match line.body {
                _ if is_next_file || !Hunk::can_hold(line.body) => return false,
                [b'\\', ..] => Counts { old: 0, new: 0 },
                [b'-', ..] => Counts { old: 1, new: 0 },
                [b'+', ..] => Counts { old: 0, new: 1 },
                _ => Counts { old: 1, new: 1 },
            };
            if !needed.above(left).is_zero() {
                return false;
            }
            left = left.above(needed);
            counted.push(line);
            reader.advance();
        }
        if self.is_hunk_line(&reader) {
            return false;
        }
        *hunk = counted;
        self.reader = reader;
        true
    }

    /// Reads a hunk whose counts are wrong or missing, up to the first line that has no sign.
    fn read_by_signs(&mut self, hunk: &mut Hunk) -> Result<()> {
        let mut reader = self.reader.clone();
        hunk.read_until(&mut reader, |ahead| !self.is_hunk_line(ahead));
        self.reader = reader;
        require_no_lost_sign(hunk)?;
        require_no_stray_empty_line(hunk)?;
        self.require_clear_end(hunk)?;
        self.reader.skip_empty_lines();
        let next = self.reader.peek().unwrap_or_default();
        if self.reader.only_blanks_remain() {
            self.weigh_end_of_input(hunk)?;
        } else if self.prose.is_closing_fence(next)
            && self.counting == Counting::Right
            && hunk.stops_in_change()
        {
            // A diff may have been cut off before it was put in its fence.
            hunk.missing = Some(hunk.lacking());
        }
        Ok(())
    }

    /// Fails if the line at which the hunk stops may be one of its changes, with the sign lost.
    fn require_clear_end(&self, hunk: &Hunk) -> Result<()> {
        // The counts call for a changed line, and there are lines enough to be those that it lacks.
        let lacking = hunk.lacking();
        let wanted = lacking.old.max(lacking.new);
        if lacking.old != lacking.new && self.unsigned_lines(&self.reader, wanted) == wanted {
            return Err(unsigned_line(&self.reader));
        }

        // Prose that stands right against a change, or shares its fence, may be more of it.
        let mut next = self.reader.clone();
        next.skip_empty_lines();
        let is_close = next.number() == self.reader.number() || self.prose.is_fenced();
        let is_prose = self.unsigned_lines(&next, 1) == 1 && !markers::opens_commit(&next);
        if is_prose && is_close && hunk.signs.last() != Some(&Sign::Context) {
            return Err(unsigned_line(&next));
        }
        Ok(())
    }

    /// How many of the next lines, up to `most`, are empty or prose, and no part of the structure.
    fn unsigned_lines(&self, reader: &Reader, most: usize) -> usize {
        const HEADERS: [&str; 5] = ["@@", "--", "diff -", "Index: ", "Only in "];
        let mut ahead = reader.clone();
        let mut count = 0;
        while count < most
            && let Some(line) = ahead.peek()
            && !self.prose.is_closing_fence(line)
            && !HEADERS.iter().any(|start| ahead.is_at(start))
        {
            count += 1;
            ahead.advance();
        }
        count
    }

    /// Tells a miscounted last hunk from one that was cut off, as far as the input alone can.
    fn weigh_end_of_input(&self, hunk: &mut Hunk) -> Result<()> {
        const USUAL_CONTEXT: usize = 3;
        let before = hunk.leading_context();
        let after = hunk.trailing_context();
        if self.prose.is_fenced() || before == hunk.signs.len() {
            return Err(hunk.cut_off());
        }
        let is_lopsided = before == USUAL_CONTEXT && after != USUAL_CONTEXT;
        let looks_cut = match self.counting {
            Counting::Right => true,
            Counting::Wrong => false,
            Counting::Unknown => {
                hunk.stops_in_change() || is_lopsided || self.reader.stopped_mid_line()
            }
        };
        if hunk.is_short() && looks_cut {
            hunk.missing = Some(hunk.lacking());
        }
        Ok(())
    }
}

/// Fails if the counts show that a line which was taken for context is a changed one.
///
/// An indented line that has lost its sign reads as context. If the file has no such context,
/// placing the hunk finds that out; these are the cases in which it would not.
fn require_no_lost_sign(hunk: &Hunk) -> Result<()> {
    let in_doubt = hunk.signs_in_doubt();
    let may_be_empty_lines = in_doubt <= hunk.empty_lines;
    let is_damaged = if hunk.start == Some(0) {
        // In a new file an empty line is added whatever its sign, and an indented one is damaged.
        !may_be_empty_lines
    } else {
        may_be_empty_lines || hunk.leading_context() == hunk.signs.len()
    };
    if in_doubt > 0 && is_damaged {
        return Err(hunk.lost_sign());
    }
    Ok(())
}

/// Fails if the counts leave out the hunk's empty lines, and the file could not show them wrong.
///
/// Between two other old lines, a stray one makes the hunk miss. At either end, it matches any
/// blank line nearby.
fn require_no_stray_empty_line(hunk: &Hunk) -> Result<()> {
    let empty = Counts {
        old: hunk.empty_lines,
        new: hunk.empty_lines,
    };
    let are_uncounted = !empty.is_zero() && hunk.announced == Some(hunk.counts().above(empty));
    let ends = [hunk.old.lines().next(), hunk.old.lines().next_back()];
    if are_uncounted && ends.into_iter().flatten().any(<[u8]>::is_empty) {
        let problem = "by the counts of this hunk, its empty lines are not part of it";
        return Err(malformed(hunk.line, problem).hint("take them out, or correct the counts"));
    }
    Ok(())
}

fn combined_diff(reader: &Reader) -> Error {
    let line = reader.number();
    Code::Unsupported
        .error(format!(
            "line {line} of the input: a combined diff, as git shows a merge, cannot be applied"
        ))
        .hint("make a diff against one parent, as with `git diff MERGE^ MERGE`")
}
