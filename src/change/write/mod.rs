//! New content for a whole file or for its end, in the encoding and line endings that it has.

mod incoming;

use std::borrow::Cow;

use bstr::ByteSlice;
use encoding_rs::Encoding;

use self::incoming::Incoming;
use super::Plan;
use super::matching::explain;
use super::text::{Document, Splice, endings};
use crate::content::lines;
use crate::content::pdf::is_pdf;
use crate::content::text::{Form, without_bom};
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg_name, flag};
use crate::workspace::Place;

/// How content is taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    /// The bytes are written as they are given.
    pub raw: bool,
    pub encoding: Option<&'static Encoding>,
    /// Empty content is meant, and does not come from a pipe that broke.
    pub may_empty: bool,
}

/// Plans `content` as all of the file at `place`.
pub fn replace(
    plan: &mut Plan,
    place: &Place,
    content: Vec<u8>,
    options: WriteOptions,
) -> Result<()> {
    let old = plan.read(place)?.unwrap_or_default();
    if content.is_empty() && !old.is_empty() && !options.may_empty {
        return Err(Code::Suspicious
            .error(format!("stdin is empty, and would wipe out {place}"))
            .hint(phrase![flag("force"), " writes it all the same"]));
    }
    let Some(text) = as_text(place, &old, &content, options, Binary::Replaces)? else {
        return plan.write(place, content);
    };
    let (mut document, text) = open_for(place, old, &text, options)?;
    let text = endings::adopt(document.draft.text(), text, None);
    document.draft.replace(&text);
    plan.update(place, document)
}

/// Plans `content` as an addition to the end of the file at `place`.
pub fn append(
    plan: &mut Plan,
    place: &Place,
    content: Vec<u8>,
    options: WriteOptions,
) -> Result<()> {
    // The ends of the file tell its form, so a long log is not read.
    let sample = plan.read_ends(place)?.unwrap_or_default();
    let Some(text) = as_text(place, &sample, &content, options, Binary::IsRefused)? else {
        return plan.append(place, content);
    };
    let sample_size = sample.len();
    let (mut document, text) = open_for(place, sample, &text, options)?;
    let end = document.draft.text().len();
    let ending = lines::ending_near(document.draft.text(), end);
    document.draft.splice(&[Splice {
        range: end..end,
        text: endings::adopt(b"", text, ending).into(),
    }]);
    let mut stored = document
        .into_bytes()
        .map_err(|error| explain::about(place, error))?;
    plan.append(place, stored.split_off(sample_size.min(stored.len())))
}

/// What binary content does to a text file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binary {
    Replaces,
    IsRefused,
}

/// `content` as text for the file that holds `old`; `None` if it is to be written as it is given.
fn as_text<'c>(
    place: &Place,
    old: &[u8],
    content: &'c [u8],
    options: WriteOptions,
    binary: Binary,
) -> Result<Option<Cow<'c, [u8]>>> {
    let form = Form::of(old, options.encoding);
    if options.raw || form.is_binary(place.path(), old) || is_pdf(old) || is_pdf(content) {
        return Ok(None);
    }
    if old.is_empty() {
        // There is no form to keep, so only a named encoding calls for converting.
        if options.encoding.is_some() && content.is_utf8() && !content.contains(&0) {
            return Ok(Some(content.into()));
        }
        return Ok(None);
    }
    let problem = match Incoming::of(content, place.path(), options.encoding) {
        Incoming::Text(text) => return Ok(Some(text)),
        Incoming::EightBit if form.is_utf8() && !old.is_utf8() => return Ok(Some(content.into())),
        Incoming::Binary if binary == Binary::Replaces => return Ok(None),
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

/// The file that holds `old` as a document, and the part of `text` that goes into it.
fn open_for<'t>(
    place: &Place,
    old: Vec<u8>,
    text: &'t [u8],
    options: WriteOptions,
) -> Result<(Document, &'t [u8])> {
    // Whether a file has a byte order mark is part of the form that it keeps.
    let text = if old.is_empty() {
        text
    } else {
        without_bom(text)
    };
    let document = Document::open(place, old, options.encoding)?;
    document
        .require_encodable([text])
        .map_err(|error| explain::about(place, error).hint(raw_hint()))?;
    Ok((document, text))
}

fn raw_hint() -> Phrase {
    phrase![flag("raw"), " writes the bytes as they are given"]
}
