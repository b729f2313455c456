//! New content for a whole file, in the encoding and line endings of the old, and the guards on it.

mod incoming;

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::Encoding;
use similar::DiffOp;

use self::incoming::Incoming;
use super::Plan;
use super::matching::explain;
use super::text::{Document, Draft, Splice, lines};
use crate::content::text::{Form, without_bom};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg_name, flag};
use crate::workspace::Place;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub raw: bool,
    pub append: bool,
    /// Lifts the guards.
    pub force: bool,
    /// Empty content was spelled out, and is no pipe that broke.
    pub meant_empty: bool,
    pub encoding: Option<&'static Encoding>,
}

pub fn write(plan: &mut Plan, place: &Place, content: Vec<u8>, options: Options) -> Result<()> {
    plan.set_forced(options.force);
    let old = plan.read(place)?.unwrap_or_default();
    let guarded = !options.force && !options.append && !old.is_empty();
    if guarded && content.is_empty() && !options.meant_empty {
        return Err(suspicious(format!(
            "stdin is empty, and would wipe out {place}"
        )));
    }
    let Some(text) = as_text(place, &old, &content, options)? else {
        return plan.write(
            place,
            if options.append {
                [old, content].concat()
            } else {
                content
            },
        );
    };
    // Whether the file has a byte order mark is part of the encoding that it keeps.
    let is_new = old.is_empty();
    let mut document = Document::open(place, old, options.encoding)?;
    let content = if is_new { &text } else { without_bom(&text) };
    document
        .admit([content])
        .map_err(|error| explain::about(place, error).hint(raw_hint()))?;
    if options.append {
        append(&mut document.draft, content)
    } else {
        replace(&mut document.draft, content)
    }
    plan.update(place, document)
}

/// `content` as text for the file that holds `old`; `None` if it is to be written as it is given.
fn as_text<'c>(
    place: &Place,
    old: &[u8],
    content: &'c [u8],
    options: Options,
) -> Result<Option<Cow<'c, [u8]>>> {
    let form = Form::of(old, options.encoding);
    if options.raw || form.is_binary(place.path(), old) || crate::content::pdf::is_pdf(old) {
        return Ok(None);
    } else if old.is_empty() {
        let needs_encoding =
            options.encoding.is_some() && content.is_utf8() && !content.contains(&0);
        return Ok(needs_encoding.then_some(content.into()));
    }
    let problem = match Incoming::of(content, place.path(), options.encoding) {
        Incoming::Text(text) => return Ok(Some(text)),
        Incoming::EightBit if form.is_utf8() && !old.is_utf8() => return Ok(Some(content.into())),
        Incoming::Binary if !options.append => return Ok(None),
        Incoming::Binary => "is binary data",
        Incoming::EightBit => "is not valid UTF-8",
        Incoming::Wide => "looks like UTF-16, but is damaged or has no byte order mark",
    };
    Err(Code::Encoding
        .error(format!("{place} is text, and the new content {problem}"))
        .hint(phrase![
            "if both are in one encoding, name it with ",
            arg_name("encoding")
        ])
        .hint(raw_hint()))
}

fn raw_hint() -> Phrase {
    phrase![flag("raw"), " writes the bytes as they are given"]
}

fn suspicious(message: String) -> Error {
    Code::Suspicious
        .error(message)
        .hint(phrase![flag("force"), " writes it all the same"])
}

/// `text` with every line ending turned into `ending`, if there is one to go by.
fn with_ending(text: &[u8], ending: Option<&'static [u8]>) -> Vec<u8> {
    let parts = |line: lines::Line<'_>| {
        ending
            .filter(|_| !line.ending.is_empty())
            .unwrap_or(line.ending)
    };
    let mut converted = Vec::with_capacity(text.len());
    for line in lines::split(text) {
        converted.extend_from_slice(line.body);
        converted.extend_from_slice(parts(line));
    }
    converted
}

fn append(draft: &mut Draft, content: &[u8]) {
    let end = draft.text().len();
    let text = with_ending(content, lines::ending_near(draft.text(), end));
    draft.splice(&[Splice {
        range: end..end,
        text: text.into(),
    }]);
}

fn replace(draft: &mut Draft, content: &[u8]) {
    let old = draft.text();
    let ending = lines::ending_near(old, 0);
    if lines::split(old).all(|line| line.ending.is_empty() || Some(line.ending) == ending) {
        return draft.replace(&with_ending(content, ending));
    }
    // With mixed endings, each line that stays keeps its own, and a new one takes its neighbour's.
    let (old_lines, new_lines): (Vec<_>, Vec<_>) =
        (lines::split(old).collect(), lines::split(content).collect());
    let ops = lines::compare(&old_lines, &new_lines);
    let mut text = Vec::with_capacity(content.len());
    for (_, replaced, added) in ops.iter().map(DiffOp::as_tag_tuple) {
        for (step, line) in new_lines[added].iter().enumerate() {
            let neighbour = (replaced.start + step).min(replaced.end.saturating_sub(1));
            let local = old_lines[..=neighbour]
                .iter()
                .map(|line| line.ending)
                .rfind(|ending| !ending.is_empty());
            text.extend_from_slice(line.body);
            text.extend_from_slice(
                local
                    .filter(|_| !line.ending.is_empty())
                    .unwrap_or(line.ending),
            );
        }
    }
    draft.replace(&text);
}
