//! Writing JSON the way that a notebook's own writer did.

/// The habits of whatever wrote a notebook.
pub(super) struct JsonLayout<'a> {
    /// Empty for a notebook on one line.
    newline: &'a str,
    indent: &'a str,
    colon: &'a str,
    escapes_unicode: bool,
}

impl<'a> JsonLayout<'a> {
    pub fn of(text: &'a str) -> Self {
        let inside = text.split_once('{').map_or("", |(_, inside)| inside);
        let first_key = inside.trim_start();
        let blanks = &inside[..inside.len() - first_key.len()];
        let (newline, indent) = match blanks.rsplit_once('\n') {
            Some((before, indent)) if before.ends_with('\r') => ("\r\n", indent),
            Some((_, indent)) => ("\n", indent),
            None => ("", ""),
        };
        let is_spaced = first_key
            .split_once(':')
            .is_some_and(|(_, value)| value.starts_with(' '));
        Self {
            newline,
            indent,
            colon: if is_spaced { ": " } else { ":" },
            escapes_unicode: text.is_ascii() && has_escaped_letter(text),
        }
    }

    /// `text` as a JSON string.
    pub fn string(&self, text: &str) -> String {
        let json = serde_json::Value::from(text).to_string();
        if !self.escapes_unicode {
            return json;
        }
        let mut escaped = String::new();
        for unit in json.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..0x80) => escaped.push(byte.into()),
                _ => escaped += &format!("\\u{unit:04x}"),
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

    /// An object whose values, already JSON, are nested `depth` deep.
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
        if items.is_empty() {
            return String::new();
        }
        self.margin(depth) + &items.join(&self.comma(depth)) + &self.margin(depth - 1)
    }

    /// What starts a line that is nested `depth` deep.
    fn margin(&self, depth: usize) -> String {
        [self.newline, &self.indent.repeat(depth)].concat()
    }
}

/// Control characters are escaped by every writer, so `\u001b` tells nothing.
fn has_escaped_letter(json: &str) -> bool {
    let escapes = json.split("\\u").skip(1);
    let mut units = escapes.filter_map(|rest| u16::from_str_radix(rest.get(..4)?, 16).ok());
    units.any(|unit| unit > 0x7f)
}
