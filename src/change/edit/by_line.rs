//! Edits by line number. All numbers refer to the file as it was, so these go first, together.

use std::ops::Range;

use super::{Options, decode};
use crate::change::matching::explain;
use crate::change::text::lines::{self, Numbering};
use crate::change::text::{Draft, LineSplice};
use crate::content::text::Tag;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{arg, counted};
use crate::workspace::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// From a line to another, or to the end.
    Lines(usize, Option<usize>),
    After(usize),
    End,
}

#[derive(Clone, Debug)]
pub struct LineEdit {
    pub target: Target,
    pub new: Vec<u8>,
}

impl Target {
    /// Reads `5`, `5-10` or `5-`.
    pub fn lines(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let (first, last) = text.split_once(['-', ',', ':']).unwrap_or((text, text));
        match (number(first), number(last)) {
            (Some(first), Some(last)) if first <= last => Ok(Self::Lines(first, Some(last))),
            (Some(first), None) if last.is_empty() => Ok(Self::Lines(first, None)),
            _ => Err("lines are written as 5, 5-10 or 5-, the lower number first".to_owned()),
        }
    }

    fn range(self, text: &[u8], numbering: &mut Numbering) -> Result<Range<usize>> {
        let range = match self {
            Self::Lines(first, Some(last)) => numbering.range(first, last),
            Self::Lines(first, None) => numbering
                .range(first, first)
                .map(|line| line.start..text.len()),
            Self::After(line) => numbering.offset(line.saturating_add(1)).map(|at| at..at),
            Self::End => Some(text.len()..text.len()),
        };
        range.ok_or_else(|| {
            let line = match self {
                Self::Lines(first @ 0, _) | Self::Lines(first, None) | Self::After(first) => first,
                Self::Lines(_, Some(last)) => last,
                Self::End => 0,
            };
            Code::OutOfRange.error(format!(
                "there is no line {line}: it has {}, from 1",
                counted(lines::count(text), "line")
            ))
        })
    }
}

/// Fails if an edit has line numbers, showing those lines and the tag that vouches for them.
pub fn require_tag(
    place: &Place,
    bytes: &[u8],
    edits: &[LineEdit],
    options: Options,
) -> Result<()> {
    let mut targets = edits
        .iter()
        .map(|edit| edit.target)
        .filter(|&target| target != Target::End)
        .peekable();
    if targets.peek().is_none() {
        return Ok(());
    }
    let (tag, document) = (
        Tag::of(bytes),
        decode(place, bytes.to_vec(), options.encoding)?,
    );
    let text = document.draft.text();
    let mut numbering = Numbering::new(text);
    let mut message =
        format!("{place}: line numbers need the file's tag, which is now {tag}. The lines meant:");
    for target in targets {
        let mut range = target
            .range(text, &mut numbering)
            .map_err(|error| explain::about(place, error))?;
        if range.is_empty() {
            range = lines::start(text, range.start.saturating_sub(1))..lines::end(text, range.end);
        }
        message += &explain::quote(text, range.clone(), numbering.number(range.start));
    }
    let hint = phrase![
        "if these are the right lines, repeat with ",
        arg("tag", tag)
    ];
    Err(Code::TagRequired
        .error(message)
        .hint(hint)
        .detail("tag", tag.to_string()))
}

pub fn apply(draft: &mut Draft, edits: &[LineEdit]) -> Result<()> {
    if edits.is_empty() {
        return Ok(());
    }
    let text = draft.text();
    let mut numbering = Numbering::new(text);
    let splice = |edit: &LineEdit| {
        Ok(LineSplice {
            range: edit.target.range(text, &mut numbering)?,
            text: edit.new.clone(),
        })
    };
    let mut splices: Vec<LineSplice> = edits.iter().map(splice).collect::<Result<_>>()?;
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    if let Some([_, later]) = splices
        .array_windows()
        .find(|[earlier, later]| later.range.start < earlier.range.end)
    {
        return Err(Code::InvalidInput.error(format!(
            "two edits overlap at line {}",
            numbering.number(later.range.start)
        )));
    }
    let splices: Vec<_> = splices
        .iter()
        .flat_map(|splice| splice.narrowed(text))
        .collect();
    draft.splice_lines(&splices);
    Ok(())
}
