//! A file's bytes as a draft, and the way back that leaves untouched lines as they were stored.

use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

use super::draft::Draft;
use super::splice::Splice;
use crate::content::document::binary_kind;
use crate::content::lines::{self, Numbering};
use crate::content::text::{Form, SNIFF_LENGTH};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg_name};
use crate::workspace::Place;

/// A text file under change.
#[derive(Debug)]
pub struct Document {
    /// The text, in UTF-8 if the file's encoding is known.
    pub draft: Draft,
    form: Form,
    bom: Vec<u8>,
    /// `None` if the draft began as the file's own bytes.
    stored: Option<StoredText>,
}

/// The bytes that a draft was decoded from.
#[derive(Debug)]
struct StoredText {
    bytes: Vec<u8>,
    is_valid: bool,
}

impl Document {
    /// The text of the file at `place`, which holds `bytes`. Binary data is an error.
    pub fn open(
        place: &Place,
        bytes: Vec<u8>,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        let kind = binary_kind(&bytes[..bytes.len().min(SNIFF_LENGTH)]);
        Self::decode(place.path(), bytes, encoding).ok_or_else(|| not_text(place, kind))
    }

    /// Like [`open`](Self::open), with `None` for binary data.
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
        let (text, is_malformed) = form.encoding.decode_without_bom_handling(&bytes);
        Some(Self {
            draft: Draft::new(text.into_owned().into_bytes()),
            form,
            bom,
            stored: Some(StoredText {
                bytes,
                is_valid: !is_malformed,
            }),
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

    /// The hint for a file whose encoding is not known.
    pub fn encoding_hint() -> Phrase {
        phrase![
            "name its encoding, such as latin1 or shift_jis, with ",
            arg_name("encoding")
        ]
    }

    /// Refuses new text that would leave the file in two encodings. Ask before editing the draft.
    pub fn require_encodable<'t>(
        &self,
        new_texts: impl IntoIterator<Item = &'t [u8]>,
    ) -> Result<()> {
        let beyond_ascii: Vec<_> = new_texts
            .into_iter()
            .filter(|new| !new.is_ascii())
            .collect();
        if beyond_ascii.is_empty() {
            return Ok(());
        }
        let is_valid = match &self.stored {
            Some(stored) => stored.is_valid,
            None => self.draft.text().is_utf8(),
        };
        // A file of unknown encoding takes bytes like its own, as a diff of it has them.
        let takes_any_bytes = !is_valid && self.stored.is_none();
        for new in beyond_ascii {
            if !new.is_utf8() {
                if !takes_any_bytes {
                    return Err(Code::Encoding.error("the new text is not valid UTF-8"));
                }
            } else if !is_valid {
                let name = self.form.encoding.name();
                let message =
                    format!("the file is not valid {name}, so only ASCII can be added to it");
                return Err(Code::Encoding.error(message).hint(Self::encoding_hint()));
            }
        }
        Ok(())
    }

    /// The file's new bytes. Only changed lines are encoded, since decoding does not always reverse.
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let mut file = match &self.stored {
            None => self.draft,
            Some(stored) => {
                let mut file = Draft::new(stored.bytes.clone());
                file.splice(&self.encoded_changes(&stored.bytes)?);
                file
            }
        };
        file.splice(&[Splice {
            range: 0..0,
            text: self.bom.into(),
        }]);
        Ok(file.into_text())
    }

    /// The draft's changed lines as splices of `stored`.
    fn encoded_changes(&self, stored: &[u8]) -> Result<Vec<Splice<'static>>> {
        let starts = self.line_starts(stored);
        let start_of = |index: usize| starts.get(index).copied().unwrap_or(stored.len());
        let text = self.draft.text();
        let mut numbering = Numbering::new(text);
        // In lines, by the changes so far.
        let mut added = 0;
        let mut removed = 0;
        let mut splices = Vec::new();
        for changed in self.draft.changed_lines() {
            let first = numbering.number(changed.now.start) - 1 + removed - added;
            let count = lines::count(&changed.was);
            let range = start_of(first)..start_of(first + count);
            if self.encode(&changed.was).as_deref() != Some(&stored[range.clone()]) {
                return Err(Code::Encoding.error(format!(
                    "line {} has bytes that would not survive as {}",
                    first + 1,
                    self.form.encoding.name()
                )));
            }
            let new = &text[changed.now];
            let encoded = self.encode(new).ok_or_else(|| self.cannot_hold(new))?;
            splices.push(Splice {
                range,
                text: encoded.into(),
            });
            added += lines::count(new);
            removed += count;
        }
        Ok(splices)
    }

    /// Where the lines of `stored` start. In UTF-16 a newline is two bytes.
    fn line_starts(&self, stored: &[u8]) -> Vec<usize> {
        let newline = self.encode(b"\n").unwrap_or_default();
        let mut starts = vec![0];
        for (index, unit) in stored.chunks(newline.len().max(1)).enumerate() {
            if unit == newline {
                starts.push((index + 1) * unit.len());
            }
        }
        starts
    }

    /// `None` unless the bytes read back as the same text.
    fn encode(&self, text: &[u8]) -> Option<Vec<u8>> {
        let text = text.to_str().ok()?;
        if self.form.is_utf16() {
            return Some(self.form.to_utf16(text));
        }
        let (bytes, ..) = self.form.encoding.encode(text);
        let (read_back, _) = self.form.encoding.decode_without_bom_handling(&bytes);
        if read_back != text {
            return None;
        }
        Some(bytes.into_owned())
    }

    fn cannot_hold(&self, text: &[u8]) -> Error {
        let is_foreign =
            |c: &char| !c.is_ascii() && self.encode(c.to_string().as_bytes()).is_none();
        let what = match text.chars().find(is_foreign) {
            Some(c) => format!("`{c}` (U+{:04X})", u32::from(c)),
            None => "the new text".to_owned(),
        };
        Code::Encoding.error(format!("{} cannot hold {what}", self.form.encoding.name()))
    }
}

/// `unsupported`, for a binary file whose `kind` may be known.
fn not_text(place: &Place, kind: Option<&str>) -> Error {
    if let Some(kind) = kind {
        return Code::Unsupported.error(format!("{place} is {kind}, and only text can be edited"));
    }
    let hint = phrase![
        "if it is UTF-16 without a byte order mark, name that with ",
        arg_name("encoding")
    ];
    Code::Unsupported
        .error(format!("{place} is a binary file"))
        .hint(hint)
}
