//! What new text has above its definition: a comment, decorators, both or neither.

use bstr::ByteSlice;

use crate::change::matching::splits_word;
use crate::content::lines::{self, Line};

/// The text of a definition, in two parts.
pub(super) struct NewDefinition<'a> {
    /// Whole lines; empty if there is none.
    pub comment: &'a [u8],
    /// The decorators, if any, and the definition itself.
    pub code: &'a [u8],
}

impl<'a> NewDefinition<'a> {
    /// `old_comment` is the comment that the definition has now.
    pub fn split(new: &'a [u8], old_comment: &[u8]) -> Self {
        let mut length = 0;
        let mut is_in_block = false;
        for line in lines::split(new) {
            let text = line.body.trim_ascii();
            if is_in_block || text.starts_with(b"/*") {
                is_in_block = !text.contains_str("*/");
                if !is_in_block && !text.ends_with(b"*/") {
                    break;
                }
            } else if !text.is_empty() && !is_line_comment(text, old_comment) {
                break;
            }
            length += line.size();
        }
        let (comment, code) = new.split_at(length);
        Self { comment, code }
    }

    /// Whether the code opens with a decorator, an attribute or an annotation.
    pub fn has_decorators(&self) -> bool {
        let code = self.code.trim_ascii_start();
        let is_annotation = code.starts_with(b"@") && !code.starts_with(b"@interface ");
        is_annotation || code.starts_with(b"#[") || code.starts_with(b"[")
    }

    /// Whether the code opens with the same word as `decorators`, which may be macros or calls.
    pub fn opens_like(&self, decorators: &[u8]) -> bool {
        let word = first_word(decorators);
        !word.is_empty() && word == first_word(self.code.trim_ascii_start())
    }

    /// Whether the code opens with something else, and defines `name` only further down.
    pub fn leads_with_other_than(&self, name: &str) -> bool {
        let indent = Line::new(self.code).indent();
        let names_it = |line: Line| line.indent() == indent && has_word(line.body, name);
        let mut lines = lines::split(self.code);
        let opens_with_it = lines
            .by_ref()
            .take_while(|line| !line.is_blank())
            .any(names_it);
        !opens_with_it && lines.any(names_it)
    }
}

/// A hash also opens a directive in C, an attribute in Rust and a private name in JavaScript.
fn is_line_comment(text: &[u8], old_comment: &[u8]) -> bool {
    match text {
        [b'/', b'/', ..] => true,
        [b'#', b'[', ..] => false,
        [b'#', next, ..] if next.is_ascii_alphabetic() => old_comment.starts_with(b"#"),
        [b'#', rest @ ..] => !rest.trim_ascii_start().starts_with(b"define "),
        _ => false,
    }
}

/// Empty if `code` starts with anything else.
pub(super) fn first_word(code: &[u8]) -> &[u8] {
    let mut words = code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    words.next().unwrap_or_default()
}

fn has_word(line: &[u8], word: &str) -> bool {
    let mut places = line.find_iter(word).map(|start| start..start + word.len());
    places.any(|place| !splits_word(line, &place))
}
