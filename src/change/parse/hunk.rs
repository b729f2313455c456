//! A hunk, as both diff formats write it.

use std::ops::Range;

use bstr::ByteSlice;

use super::reader::{Reader, malformed};
use crate::content::lines::{self, Line};
use crate::error::Error;

/// What a hunk does with one of its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Context,
    Removed,
    Added,
}

/// A number of lines on each side of a hunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub old: usize,
    pub new: usize,
}

impl Counts {
    /// By how much each count is above that of `other`; zero where it is not.
    pub(super) fn above(self, other: Self) -> Self {
        Self {
            old: self.old.saturating_sub(other.old),
            new: self.new.saturating_sub(other.new),
        }
    }

    pub(super) fn is_zero(self) -> bool {
        self == Self::default()
    }
}

/// One run of context and changed lines, with all that its header says about its place.
#[derive(Clone, Debug, Default)]
pub struct Hunk {
    /// The line of the input at which it starts.
    pub line: usize,
    /// The line of the file that it starts at, or that it follows if it only adds lines.
    pub start: Option<usize>,
    /// The counts in its header.
    pub announced: Option<Counts>,
    /// The text after the numbers in its header: as git writes it, the nearest such line above.
    pub heading: Option<Vec<u8>>,
    /// The texts of its `@@` lines that have no numbers: lines above it, outermost first.
    pub anchors: Vec<Vec<u8>>,
    /// It is in the Begin Patch format, where an anchor binds and a lack of context means nothing.
    pub in_envelope: bool,
    /// `*** End of File` follows it.
    pub at_end: bool,
    /// The old side, byte for byte. A side ends without a newline only where the patch says so.
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    /// The sign of each line.
    pub signs: Vec<Sign>,
    /// The announced lines that it lacks, if the input ends as though it was cut off there.
    pub missing: Option<Counts>,
    /// The input ends in one of its added lines, with no newline.
    pub open_ended: bool,
    /// The patch itself was saved with CRLF, so its line endings say nothing about the file's.
    pub saved_with_crlf: bool,
    /// How many of its lines are empty, and were taken for blank context.
    pub(super) empty_lines: usize,
}

impl Hunk {
    /// Starts a hunk, taking the `@@` lines that come next, if any.
    pub(super) fn open(reader: &mut Reader) -> Self {
        let mut hunk = Self {
            line: reader.number(),
            saved_with_crlf: reader.line().is_some_and(|line| line.ending == b"\r\n"),
            ..Self::default()
        };
        while let Some(header) = reader.take("@@") {
            let header = header.trim_ascii();
            if hunk.read_numbers(header) {
                break;
            }
            let anchor = header.strip_suffix(b"@@").unwrap_or(header).trim_ascii();
            // `@@ ... @@` names nothing.
            if anchor.find_not_byteset(". ").is_some() {
                hunk.anchors.push(anchor.to_vec());
            }
        }
        hunk
    }

    /// Reads `-12,3 +12,4 @@ heading`. Returns false if `header` is not of that form.
    fn read_numbers(&mut self, header: &[u8]) -> bool {
        let (ranges, heading) = header.split_once_str("@@").unwrap_or((header, b""));
        let mut fields = ranges.fields();
        let Some((start, old)) = fields.next().and_then(|field| line_range(field, '-')) else {
            return false;
        };
        self.start = Some(start);
        let new_range = fields.next().and_then(|field| line_range(field, '+'));
        if let (Some(old), Some((_, Some(new)))) = (old, new_range) {
            self.announced = Some(Counts { old, new });
        }
        let heading = heading.trim_ascii();
        if !heading.is_empty() {
            self.heading = Some(heading.to_vec());
        }
        true
    }

    /// Whether `line` can be part of a hunk. An empty one is context that has lost its space.
    pub(super) fn can_hold(line: &[u8]) -> bool {
        matches!(line, [] | [b' ' | b'-' | b'+', ..] | [b'\\', b' ', ..])
    }

    /// Takes lines until `ends` says so, or one cannot be part of a hunk.
    ///
    /// Empty lines at the end are padding, and stay unread.
    pub(super) fn read_until(&mut self, reader: &mut Reader, ends: impl Fn(&Reader) -> bool) {
        loop {
            let mut ahead = reader.clone();
            ahead.skip_empty_lines();
            if !ahead.peek().is_some_and(Self::can_hold) || ends(&ahead) {
                return;
            }
            while reader.number() <= ahead.number()
                && let Some(line) = reader.line()
            {
                self.push(line);
                reader.advance();
            }
        }
    }

    /// Adds a line that the hunk [can hold](Self::can_hold).
    pub(super) fn push(&mut self, line: Line) {
        let (sign, body) = match line.body {
            [b'\\', ..] => return self.drop_last_newline(),
            [b'+', body @ ..] => (Sign::Added, body),
            [b'-', body @ ..] => (Sign::Removed, body),
            [_, body @ ..] => (Sign::Context, body),
            [] => (Sign::Context, line.body),
        };
        self.empty_lines += usize::from(line.body.is_empty());
        self.open_ended = sign == Sign::Added && line.ending.is_empty();
        let ending = if self.saved_with_crlf || line.ending.is_empty() {
            b"\n"
        } else {
            line.ending
        };
        if sign != Sign::Added {
            push_line(&mut self.old, body, ending);
        }
        if sign != Sign::Removed {
            push_line(&mut self.new, body, ending);
        }
        self.signs.push(sign);
    }

    /// Obeys `\ No newline at end of file`, which is about the line before it.
    fn drop_last_newline(&mut self) {
        self.open_ended = false;
        let sign = self.signs.last().copied();
        if sign != Some(Sign::Added) {
            self.old.pop_if(|last| *last == b'\n');
        }
        if sign != Some(Sign::Removed) {
            self.new.pop_if(|last| *last == b'\n');
        }
    }

    /// How many lines it has.
    pub fn counts(&self) -> Counts {
        let without = |sign| self.signs.iter().filter(|&&other| other != sign).count();
        Counts {
            old: without(Sign::Added),
            new: without(Sign::Removed),
        }
    }

    /// Whether it has exactly the lines that its header announces.
    pub fn is_counted_right(&self) -> bool {
        self.announced == Some(self.counts())
    }

    /// Whether it has no old lines, so that nothing in the file confirms the line that it states.
    pub fn goes_by_number(&self) -> bool {
        self.old.is_empty() && self.start.is_some_and(|line| line > 0)
    }

    /// How many announced lines it lacks.
    pub fn lacking(&self) -> Counts {
        self.announced.unwrap_or_default().above(self.counts())
    }

    /// Whether it announces counts, and exceeds neither.
    pub(super) fn is_short(&self) -> bool {
        self.announced
            .is_some_and(|announced| self.counts().above(announced).is_zero())
    }

    /// Whether it ends in a changed line, and its counts call for more of them.
    pub(super) fn stops_in_change(&self) -> bool {
        let lacking = self.lacking();
        self.is_short() && lacking.old != lacking.new && self.trailing_context() == 0
    }

    /// How many of its context lines would have to be changed lines that have lost their sign, for
    /// its counts to be right. Zero if they are right, or are wrong in another way.
    pub fn signs_in_doubt(&self) -> usize {
        let Some(announced) = self.announced else {
            return 0;
        };
        let surplus = self.counts().above(announced);
        if !self.lacking().is_zero() || surplus.old > 0 && surplus.new > 0 {
            return 0;
        }
        surplus.old + surplus.new
    }

    /// How many context lines come before its first change.
    pub fn leading_context(&self) -> usize {
        let signs = self.signs.iter();
        signs.take_while(|&&sign| sign == Sign::Context).count()
    }

    /// How many context lines come after its last change.
    pub fn trailing_context(&self) -> usize {
        let signs = self.signs.iter().rev();
        signs.take_while(|&&sign| sign == Sign::Context).count()
    }

    /// Whether it says, or its form shows, that it belongs at the end of the file.
    pub fn points_at_end(&self) -> bool {
        // A diff gives as much context after a change as before it, unless the file ends there.
        let lacks_context = !self.in_envelope
            && self.leading_context() > 0
            && self.trailing_context() == 0
            && self.lacking().old == 0;
        self.at_end || lacks_context || !lines::is_start(&self.old, self.old.len())
    }

    /// Each run of changed lines, as its bytes on the old side and on the new.
    pub fn changes(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let mut changes = Vec::new();
        let mut old = 0..0;
        let mut new = 0..0;
        for &sign in &self.signs {
            let mut old_end = old.end;
            let mut new_end = new.end;
            if sign != Sign::Added {
                old_end = lines::end(&self.old, old.end);
            }
            if sign != Sign::Removed {
                new_end = lines::end(&self.new, new.end);
            }
            // Context is a change after all where only one side gives it a newline.
            if sign == Sign::Context && old_end - old.end == new_end - new.end {
                changes.push((old, new));
                old = old_end..old_end;
                new = new_end..new_end;
            } else {
                old.end = old_end;
                new.end = new_end;
            }
        }
        changes.push((old, new));
        changes.retain(|(old, new)| !old.is_empty() || !new.is_empty());
        changes
    }

    /// The error for a hunk that has [signs in doubt](Self::signs_in_doubt).
    pub fn lost_sign(&self) -> Error {
        let problem = "by the counts of this hunk, one of its changed lines has lost its sign";
        malformed(self.line, problem).hint(
            "start each line with a space, `-` or `+`, and correct the counts or leave them out",
        )
    }

    /// The error for an input that ends before this hunk does.
    pub fn cut_off(&self) -> Error {
        let problem = format!("the input stops inside the hunk from line {}", self.line);
        malformed(self.line + self.signs.len(), &problem).hint(
            "send the whole patch again; if it is whole, correct the counts in that `@@` line or leave them out",
        )
    }
}

fn push_line(side: &mut Vec<u8>, body: &[u8], ending: &[u8]) {
    // A `\ No newline` in the middle of a hunk does not join two lines.
    if side.last().is_some_and(|&last| last != b'\n') {
        side.push(b'\n');
    }
    side.extend_from_slice(body);
    side.extend_from_slice(ending);
}

/// Reads `-12,3` as a first line and a count. A count of one may be left out.
fn line_range(field: &[u8], sign: char) -> Option<(usize, Option<usize>)> {
    let field = field.to_str().ok()?.strip_prefix(sign)?;
    let field = field.trim_end_matches('@');
    let (start, count) = field.split_once(',').unwrap_or((field, "1"));
    let number = |digits: &str| digits.parse::<u32>().ok().map(|number| number as usize);
    Some((number(start)?, number(count)))
}
