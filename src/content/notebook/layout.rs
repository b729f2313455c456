//! Writing JSON the way that a notebook's own writer did.

use std::fmt::Write;

pub struct Layout<'a> {
    /// Empty for a notebook on one line.
    newline: &'a str,
    indent: &'a str,
    colon: &'a str,
    escapes_unicode: bool,
}

impl<'a> Layout<'a> {
    pub fn of(text: &'a str) -> Self {
        let inside = text.split_once('{').map_or("", |(_, inside)| inside);
        let first_key = inside.trim_start();
        let blanks = &inside[..inside.len() - first_key.len()];
        let (newline, indent) = match blanks.rsplit_once('\n') {
            Some((before, indent)) => (if before.ends_with('\r') { "\r\n" } else { "\n" }, indent),
            None => ("", ""),
        };
        let is_spaced = first_key
            .split_once(':')
            .is_some_and(|(_, value)| value.starts_with(' '));
        // Control characters are escaped by every writer, so `\u001b` tells nothing.
        let escapes_unicode = text.is_ascii()
            && text
                .split("\\u")
                .skip(1)
                .filter_map(|rest| u16::from_str_radix(rest.get(..4)?, 16).ok())
                .any(|unit| unit > 0x7f);
        Self {
            newline,
            indent,
            colon: if is_spaced { ": " } else { ":" },
            escapes_unicode,
        }
    }

    pub fn string(&self, text: &str) -> String {
        let json = serde_json::Value::from(text).to_string();
        if !self.escapes_unicode {
            return json;
        }
        let mut escaped = String::new();
        for unit in json.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x80) => escaped.push(byte.into()),
                // Writing to a `String` cannot fail.
                _ => drop(write!(escaped, "\\u{unit:04x}")),
            }
        }
        escaped
    }

    /// What stands between two items that are nested `depth` deep.
    pub fn comma(&self, depth: usize) -> String {
        let space = if self.newline.is_empty() {
            &self.colon[1..]
        } else {
            ""
        };
        format!(",{space}{}", self.margin(depth))
    }

    /// A list whose items, already JSON, are nested `depth` deep.
    pub fn list(&self, items: &[String], depth: usize) -> String {
        format!("[{}]", self.items(items, depth))
    }

    pub fn object<'m>(
        &self,
        members: impl Iterator<Item = (&'m str, &'m str)>,
        depth: usize,
    ) -> String {
        let members: Vec<_> = members
            .map(|(key, value)| [&self.string(key), self.colon, value].concat())
            .collect();
        format!("{{{}}}", self.items(&members, depth))
    }

    fn items(&self, items: &[String], depth: usize) -> String {
        match items {
            [] => String::new(),
            _ => [
                self.margin(depth),
                items.join(&self.comma(depth)),
                self.margin(depth - 1),
            ]
            .concat(),
        }
    }

    fn margin(&self, depth: usize) -> String {
        [self.newline, &self.indent.repeat(depth)].concat()
    }
}
