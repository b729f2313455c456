//! One replacement in a text: of any bytes, or of whole lines.

use std::borrow::Cow;
use std::ops::Range;

use super::endings;
use crate::content::lines::{self, Line};

/// Puts `text` in the place of `range`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice<'a> {
    pub range: Range<usize>,
    pub text: Cow<'a, [u8]>,
}

/// Puts lines in the place of the whole lines in `range`. They take their neighbours' ending.
#[derive(Clone, Debug)]
pub struct LineSplice {
    pub range: Range<usize>,
    pub text: Vec<u8>,
}

impl LineSplice {
    /// The new lines as they will stand in `text`, each with an ending.
    fn lines_in(&self, text: &[u8]) -> Vec<u8> {
        let above = lines::ending_near(text, self.range.start.saturating_sub(1));
        let mut new = endings::adopt(&text[self.range.clone()], &self.text, above);
        if !lines::is_start(&new, new.len()) {
            let last = lines::ending_near(&new, new.len())
                .or(lines::ending_near(text, self.range.end.saturating_sub(1)));
            new.extend_from_slice(last.unwrap_or(b"\n"));
        }
        new
    }
}

/// The byte splices for line splices that are in order. A missing final newline stays missing.
pub fn splices_for_lines(text: &[u8], line_splices: &[LineSplice]) -> Vec<Splice<'static>> {
    let mut splices: Vec<Splice> = Vec::with_capacity(line_splices.len());
    for line_splice in line_splices {
        let range = line_splice.range.clone();
        let new = line_splice.lines_in(text);
        match splices.last_mut() {
            Some(last) if last.range.end == range.start => {
                last.range.end = range.end;
                last.text.to_mut().extend(new);
            }
            _ => splices.push(Splice {
                range,
                text: new.into(),
            }),
        }
    }
    if let Some(last) = splices.last_mut()
        && last.range.end == text.len()
        && !lines::is_start(text, text.len())
    {
        leave_last_line_open(text, last);
    }
    splices
}

/// Adjusts a splice at the end of a text that has no final newline, so that it still has none.
fn leave_last_line_open(text: &[u8], splice: &mut Splice) {
    if splice.text.is_empty() {
        splice.range.start = Line::new(&text[..splice.range.start]).body.len();
        return;
    }
    let open = Line::new(&splice.text).body;
    let separator = if splice.range.is_empty() {
        endings::for_last_line(text)
    } else {
        b""
    };
    splice.text = [separator, open].concat().into();
}
