//! A file's bytes as a draft, and the way back that leaves untouched lines as they were stored.

use std::borrow::Cow;
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

use super::lines::{self, Numbering};
use super::{Draft, Splice};
use crate::content::text::Form;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::arg_name;

#[derive(Debug)]
pub struct Document {
    pub draft: Draft,
    form: Form,
    bom: Vec<u8>,
    /// What the draft was decoded from, unless that is UTF-8; and whether it is valid.
    stored: Option<(Vec<u8>, bool)>,
}

impl Document {
    /// `None` for binary data.
    pub fn decode(
        path: &Path,
        mut bytes: Vec<u8>,
        encoding: Option<&'static Encoding>,
    ) -> Option<Self> {
        let form = Form::of(&bytes, encoding);
        if form.is_binary(path, &bytes) {
            return None;
        }
        let bom = bytes.drain(..form.bom).collect();
        if form.is_utf8() {
            return Some(Self {
                bom,
                ..Self::verbatim(bytes)
            });
        }
        let (text, malformed) = form.encoding.decode_without_bom_handling(&bytes);
        Some(Self {
            draft: Draft::new(text.into_owned().into_bytes()),
            form,
            bom,
            stored: Some((bytes, !malformed)),
        })
    }

    /// The bytes themselves as the draft, byte order mark and all.
    pub fn verbatim(bytes: Vec<u8>) -> Self {
        Self {
            draft: Draft::new(bytes),
            form: Form {
                encoding: UTF_8,
                bom: 0,
            },
            bom: Vec::new(),
            stored: None,
        }
    }

    /// Refuses new text that would leave the file in two encodings. Ask before editing the draft.
    pub fn admit<'t>(&self, new_texts: impl IntoIterator<Item = &'t [u8]>) -> Result<()> {
        let mut beyond_ascii = new_texts
            .into_iter()
            .filter(|new| !new.is_ascii())
            .peekable();
        if beyond_ascii.peek().is_none() {
            return Ok(());
        }
        let valid = self
            .stored
            .as_ref()
            .map_or_else(|| self.draft.text().is_utf8(), |(_, valid)| *valid);
        beyond_ascii.try_for_each(|new| match (valid, new.is_utf8()) {
            (true, true) => Ok(()),
            // Bytes from a file like this one, as in a diff of it.
            (false, false) if self.stored.is_none() => Ok(()),
            (_, false) => Err(Code::Encoding.error("the new text is not valid UTF-8")),
            (false, true) => Err(Code::Encoding
                .error(format!(
                    "the file is not valid {}, so only ASCII can be added to it",
                    self.form.encoding.name()
                ))
                .hint(phrase![
                    "name its encoding, such as latin1 or shift_jis, with ",
                    arg_name("encoding")
                ])),
        })
    }

    /// The file's new bytes. Only changed lines are encoded, since decoding does not always reverse.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let mut file = match &self.stored {
            None => self.draft,
            Some((stored, _)) => {
                let mut file = Draft::new(stored.clone());
                file.splice(&self.encoded_changes(stored)?);
                file
            }
        };
        file.splice(&[Splice {
            range: 0..0,
            text: self.bom.into(),
        }]);
        Ok(file.into_text())
    }

    fn encoded_changes(&self, stored: &[u8]) -> Result<Vec<Splice<'static>>> {
        let newline = self.encode(b"\n").unwrap_or_default();
        let ends = stored
            .chunks(newline.len().max(1))
            .zip(1..)
            .filter(|(unit, _)| *unit == newline);
        let starts: Vec<usize> = [0]
            .into_iter()
            .chain(ends.map(|(unit, count)| count * unit.len()))
            .collect();
        let start_of = |index: usize| starts.get(index).copied().unwrap_or(stored.len());
        let text = self.draft.text();
        let (mut numbering, mut added, mut removed) = (Numbering::new(text), 0, 0);
        let mut splices = Vec::new();
        for region in self.draft.regions() {
            let first = numbering.number(region.now.start) - 1 + removed - added;
            let (new, count) = (&text[region.now], lines::count(&region.was));
            let range = start_of(first)..start_of(first + count);
            if self
                .encode(&region.was)
                .is_none_or(|was| was != stored[range.clone()])
            {
                let (line, name) = (first + 1, self.form.encoding.name());
                return Err(Code::Encoding.error(format!(
                    "line {line} has bytes that would not survive as {name}"
                )));
            }
            splices.push(Splice {
                range,
                text: Cow::Owned(self.encode(new).ok_or_else(|| self.cannot_hold(new))?),
            });
            (added, removed) = (added + lines::count(new), removed + count);
        }
        Ok(splices)
    }

    /// `None` unless the bytes read back as the same text.
    fn encode(&self, text: &[u8]) -> Option<Vec<u8>> {
        let (text, encoding) = (text.to_str().ok()?, self.form.encoding);
        if self.form.is_utf16() {
            return Some(self.form.to_utf16(text));
        }
        let bytes = encoding.encode(text).0;
        (encoding.decode_without_bom_handling(&bytes).0 == text).then(|| bytes.into_owned())
    }

    fn cannot_hold(&self, text: &[u8]) -> Error {
        let odd = text
            .chars()
            .find(|c| !c.is_ascii() && self.encode(c.to_string().as_bytes()).is_none());
        let what = odd.map_or_else(
            || "the new text".to_owned(),
            |c| format!("`{c}` (U+{:04X})", u32::from(c)),
        );
        Code::Encoding.error(format!("{} cannot hold {what}", self.form.encoding.name()))
    }
}
