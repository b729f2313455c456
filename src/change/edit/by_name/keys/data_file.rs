//! A JSON, YAML or TOML file, and what its outline tells of the surroundings of a key.

use std::ops::Range;

use bstr::ByteSlice;

use crate::change::edit::by_name::layout::TextLayout;
use crate::content::lines;
use crate::content::syntax::{
    self, DataFormat, KeyStep, KeyValue, Outline, Symbol, ValueKind, Verdict,
};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;

/// A data file under an edit.
#[derive(Clone, Copy)]
pub(super) struct DataFile<'a> {
    pub layout: TextLayout<'a>,
    /// The same bytes as the layout's text.
    pub source: &'a str,
    pub format: DataFormat,
    pub outline: &'a Outline,
}

/// The value of `key`. Every symbol of a data file has one.
pub(super) fn value_of(key: &Symbol) -> KeyValue {
    match &key.key {
        Some(key) => key.value.clone(),
        None => KeyValue {
            bytes: key.extent.end..key.extent.end,
            kind: ValueKind::Scalar,
        },
    }
}

/// The steps from the parent of `key` to it.
pub(super) fn steps_of(key: &Symbol) -> &[KeyStep] {
    key.key.as_ref().map_or(&[], |key| &key.steps)
}

pub(super) fn is_list_item(key: &Symbol) -> bool {
    matches!(steps_of(key), [KeyStep::Index(_)])
}

/// Whether `key` is the header of a TOML table.
pub(super) fn is_table(key: &Symbol) -> bool {
    value_of(key).kind == ValueKind::Table
}

/// The bytes of `key` and its value.
pub(super) fn span_of(key: &Symbol) -> Range<usize> {
    key.extent.start..key.extent.end
}

impl<'a> DataFile<'a> {
    /// The keys or items directly in `map`. TOML's tables are not among those of its root.
    pub fn members(self, map: &KeyValue) -> Vec<&'a Symbol> {
        let all = self.outline.all().iter();
        let mut inside = all
            .filter(|key| map.bytes.contains(&key.extent.start))
            .peekable();
        // An item in brackets starts where its value does.
        inside.next_if(|key| value_of(key).bytes == map.bytes);
        let depth = inside.peek().map(|first| first.depth);
        inside.filter(|key| Some(key.depth) == depth).collect()
    }

    /// The map or list that holds `key`.
    pub fn container_of(self, key: &Symbol) -> Option<KeyValue> {
        match self.outline.parent_of(key) {
            Some(parent) => Some(value_of(parent)),
            None => {
                let mut roots = self.outline.roots().iter();
                roots
                    .find(|root| root.bytes.contains(&key.extent.start))
                    .cloned()
            }
        }
    }

    /// The whole lines of `key`, its value and the comment above it.
    pub fn lines_with_comment(self, key: &Symbol) -> Range<usize> {
        lines::covering(
            self.layout.text,
            &(key.extent.comment_start..key.extent.end),
        )
    }

    /// Whether `key` stands between braces or brackets.
    pub fn is_in_flow(self, key: &Symbol) -> bool {
        let container = self.container_of(key);
        container.is_some_and(|it| matches!(it.kind, ValueKind::FlowMap | ValueKind::FlowList))
    }

    /// Blanks as wide as what precedes `offset` on its line. In YAML that may be the dash of a list item.
    pub fn column_of(self, offset: usize) -> Vec<u8> {
        let before = &self.layout.text[lines::start(self.layout.text, offset)..offset];
        if before.trim_ascii().is_empty() {
            return before.to_vec();
        }
        vec![b' '; before.chars().count()]
    }

    /// The indentation for what is nested under `key`.
    pub fn nested_indent(self, key: &Symbol) -> Vec<u8> {
        [&self.column_of(key.extent.start), self.one_level()].concat()
    }

    /// What the file indents each level by.
    pub fn one_level(self) -> &'a [u8] {
        let indented = self.outline.all().iter().filter_map(|key| {
            let start = lines::start_before_blanks(self.layout.text, key.extent.start)?;
            Some(&self.layout.text[start..key.extent.start])
        });
        let mut indents = indented.filter(|indent| !indent.is_empty());
        indents.next().unwrap_or(b"  ")
    }

    /// Where the code on the line of a YAML `key` ends, if its value is a block below: after its colon and anchor.
    pub fn end_of_head(self, key: &Symbol) -> usize {
        let rest = self.layout.rest_of_line(key.name_bytes.end);
        let code = rest.split_once_str(" #").map_or(rest, |(code, _)| code);
        let end = key.name_bytes.end + code.trim_ascii_end().len();
        let head = &self.source[..end.min(value_of(key).bytes.start)];
        head.trim_end().len()
    }

    /// Fails unless `new` is exactly one value in the file's syntax.
    pub fn require_value(self, new: &str, is_in_flow: bool) -> Result<()> {
        let is_value = match self.format {
            DataFormat::Json => {
                let verdict = syntax::check(self.layout.path, self.source, new);
                !matches!(verdict, Verdict::NewError { .. })
            }
            DataFormat::Toml => {
                let table = format!("value = {}", new.trim()).parse::<toml::Table>();
                table.is_ok_and(|table| table.len() == 1)
            }
            DataFormat::Yaml if is_in_flow => self.has_one_member(&format!("[{}]", new.trim())),
            DataFormat::Yaml => self.has_one_member(&format!("value: {}", new.trim())),
        };
        if is_value || self.layout.force {
            return Ok(());
        }
        let problem = format!("the new text is not one value of {}", self.format.name());
        Err(Code::InvalidInput.error(problem).hint(
            "if it is a string, put it in double quotes: only over a string can they be left out",
        ))
    }

    /// Whether `text`, read as this file is, has no second key, item or document.
    fn has_one_member(self, text: &str) -> bool {
        Outline::of(self.layout.path, text).is_ok_and(|outline| {
            let members = outline.all().iter().filter(|key| key.parent.is_none());
            members.count() <= 1 && outline.roots().len() <= 1
        })
    }

    /// Fails if `removed` defines a YAML anchor that the rest of the file uses, and `new` does not define it again.
    pub fn require_no_lost_anchor(self, removed: &Range<usize>, new: &str) -> Result<()> {
        if self.layout.force {
            return Ok(());
        }
        for key in self.outline.all() {
            let value = value_of(key);
            if value.kind != ValueKind::Alias || value.bytes.start < removed.end {
                continue;
            }
            let anchor = self.source[value.bytes].replacen('*', "&", 1);
            let defines = |text: &str| {
                text.split([' ', '\t', '\r', '\n', '[', ','])
                    .any(|word| word == anchor)
            };
            if defines(&self.source[removed.clone()]) && !defines(new) {
                let (name, line) = (&key.qualified_name, key.line);
                return Err(Code::InvalidInput
                    .error(format!(
                        "this would remove an anchor that {name} uses, at line {line}"
                    ))
                    .hint(phrase![
                        "change that alias first; ",
                        flag("force"),
                        " removes it all the same"
                    ]));
            }
        }
        Ok(())
    }

    /// `error`, or if the key at `path` is missing behind a YAML alias or merge key, an error that says so.
    pub fn explain_indirection(self, path: &str, error: Error) -> Error {
        if error.code != Code::NotFound || self.format != DataFormat::Yaml {
            return error;
        }
        let Some(key) = self.indirection_on(path) else {
            return error;
        };
        let (name, line) = (&key.qualified_name, key.line);
        Code::Unsupported
            .error(format!(
                "`{path}` is not written out: {name}, at line {line}, takes its keys from elsewhere"
            ))
            .hint(phrase![
                "change the key where its anchor is; beside a merge key, ",
                flag("force"),
                " adds one that overrides it"
            ])
    }

    /// The alias that `path` leads through, or the merge key of the map where it stops.
    fn indirection_on(self, path: &str) -> Option<&'a Symbol> {
        let leads_through = |key: &&Symbol| {
            let rest = path.strip_prefix(&key.qualified_name);
            value_of(key).kind == ValueKind::Alias
                && rest.is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        if let Some(alias) = self.outline.all().iter().find(leads_through) {
            return Some(alias);
        }
        if self.layout.force {
            return None;
        }
        let map = match self.outline.home_of_new_key(path)?.parent {
            Some(parent) => value_of(parent),
            None => self.outline.roots().first()?.clone(),
        };
        self.members(&map).into_iter().find(|key| key.name == "<<")
    }
}
