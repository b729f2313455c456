//! Byte counts for tools that do not use `fit` yet.

use serde::Serialize;

use super::reply::{Output, render};
use super::settings::Format;
use super::text::{Render, escaped_width};

impl Output<'_> {
    pub fn cost(&self, content: &str) -> usize {
        let json_width = |byte| match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0c => 2,
            ..0x20 => 6,
            _ => 1,
        };
        match self.settings.format {
            Format::Json => content.bytes().map(json_width).sum(),
            Format::Text if self.settings.terminal => content.chars().map(escaped_width).sum(),
            Format::Text => content.len(),
        }
    }

    pub fn fit<'s>(&self, content: &'s str, room: usize) -> &'s str {
        if room / 6 >= content.len() {
            return content;
        }
        let (mut spent, mut end) = (0, 0);
        for c in content.chars() {
            spent += self.cost(c.encode_utf8(&mut [0; 4]));
            if spent > room {
                break;
            }
            end += c.len_utf8();
        }
        match content[..end].rfind('\n') {
            _ if end == content.len() => content,
            Some(newline) => &content[..=newline],
            None => &content[..content.ceil_char_boundary(end.max(1))],
        }
    }

    pub fn size_of(&self, item: &(impl Serialize + Render)) -> usize {
        let mut bytes = Vec::new();
        render(item, self.settings, &mut bytes);
        bytes.len()
    }

    pub fn margin(&self, number: i64) -> usize {
        let color = if self.settings.color { 9 } else { 0 };
        if self.is_json() {
            0
        } else {
            itoa::Buffer::new().format(number).len() + color + 1
        }
    }

    pub fn rehearse<T>(&self, emit: impl FnOnce(&mut Output) -> T) -> (T, usize) {
        let mut nowhere = std::io::sink();
        let mut copy = Output::new(self.settings, &mut nowhere);
        (copy.spent, copy.promised, copy.list_length) =
            (self.spent, self.promised, self.list_length);
        let result = emit(&mut copy);
        (result, copy.spent - self.spent)
    }

    pub fn within<T>(&mut self, share: usize, emit: impl FnOnce(&mut Self) -> T) -> T {
        self.in_at_most(share, emit)
    }
}
