//! Edits as a JSON list.

use serde::Deserialize;
use serde_json::Value;

use super::by_line::parse_lines;
use super::fields::{Fields, Selectors};
use super::kinds::Edit;
use crate::change::matching::explain;
use crate::change::replace::Within;
use crate::content::span::Span;
use crate::error::{Code, Error, Result};

const EXAMPLE: &str = r#"a list looks like [{"old":"a","new":"b"},{"lines":"5-10","new":"c"}]"#;

/// One edit of a list. A model in strict mode sends unused fields as `null`, `0`, `""` or `false`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ListItem {
    #[serde(alias = "old_string", alias = "oldText", alias = "old_str")]
    old: Option<String>,
    #[serde(alias = "new_string", alias = "newText", alias = "new_str")]
    new: Option<String>,
    lines: Option<Value>,
    insert_after: Option<usize>,
    append: Option<bool>,
    name: Option<String>,
    before: Option<String>,
    after: Option<String>,
    delete: Option<bool>,
    #[serde(alias = "replace_all")]
    all: Option<bool>,
    count: Option<usize>,
    near: Option<usize>,
    word: Option<bool>,
    regex: Option<bool>,
    code: Option<bool>,
    #[serde(rename = "in")]
    within: Option<String>,
}

/// The JSON in `input`, if that is what it holds, bare or in a code fence.
pub(super) fn json_in(input: &[u8]) -> Option<&[u8]> {
    let mut json = input.trim_ascii();
    if let Some(fenced) = json.strip_prefix(b"```") {
        let fenced = fenced.strip_prefix(b"json").unwrap_or(fenced);
        json = fenced.strip_suffix(b"```")?.trim_ascii();
    }
    match json.first()? {
        b'[' | b'{' => Some(json),
        _ => None,
    }
}

/// Reads a list, or one item alone. `defaults` hold for each text edit that does not say otherwise.
pub(super) fn parse(json: &[u8], defaults: &Selectors) -> Result<Vec<Edit>> {
    let items = if json.starts_with(b"[") {
        serde_json::from_slice::<Vec<ListItem>>(json)
    } else {
        serde_json::from_slice::<ListItem>(json).map(|item| vec![item])
    };
    let items =
        items.map_err(|error| invalid(format!("the list of edits is not valid: {error}")))?;
    if items.is_empty() {
        return Err(invalid("the list of edits is empty".to_owned()));
    }
    let mut edits = Vec::new();
    for (item, number) in items.into_iter().zip(1..) {
        let edit = item
            .into_fields(defaults)
            .and_then(|fields| fields.into_edit(Code::InvalidInput));
        edits.push(edit.map_err(|error| explain::about(format!("edit {number}"), error))?);
    }
    if edits.iter().all(|edit| edit.as_text().is_none()) {
        defaults.require_none("this list")?;
    }
    Ok(edits)
}

impl ListItem {
    fn into_fields(self, defaults: &Selectors) -> Result<Fields> {
        let is_text_edit = self.old.as_ref().is_some_and(|old| !old.is_empty());
        let none = Selectors::default();
        let mut fields = Fields {
            selectors: self.selectors(if is_text_edit { defaults } else { &none }),
            lines: self.lines()?,
            append: self.append.unwrap_or(false),
            name: unless_blank(&self.name),
            before: unless_blank(&self.before),
            after: unless_blank(&self.after),
            delete: self.delete.unwrap_or(false),
            ..Fields::default()
        };
        // These blanks have a meaning, but only where they can be what the edit is about.
        if self.insert_after != Some(0) || !(is_text_edit || fields.has_locator()) {
            fields.insert_after = self.insert_after;
        }
        if is_text_edit || !fields.has_locator() {
            fields.old = self.old.map(String::into_bytes);
        }
        if !(fields.delete && self.new.as_deref() == Some("")) {
            fields.new = self.new.map(String::into_bytes);
        }
        Ok(fields)
    }

    fn selectors(&self, defaults: &Selectors) -> Selectors {
        let mut selectors = Selectors {
            all: self.all.unwrap_or(defaults.all),
            word: self.word.unwrap_or(defaults.word),
            regex: self.regex.unwrap_or(defaults.regex),
            code: self.code.unwrap_or(defaults.code),
            ..defaults.clone()
        };
        let count = self.count.filter(|&count| count > 0);
        let near = self.near.filter(|&line| line > 0);
        // These three answer one question, so an item that has any of them takes none from the call.
        if count.is_some() || near.is_some() || self.all == Some(true) {
            selectors.all = self.all == Some(true);
            selectors.count = count;
            selectors.near = near;
        }
        if let Some(name) = unless_blank(&self.within) {
            selectors.within = Within::Definition(name);
        }
        selectors
    }

    /// `"5-10"`, `5` or `[5, 10]`.
    fn lines(&self) -> Result<Option<Span>> {
        let text = match &self.lines {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Array(ends)) => {
                let ends: Vec<String> = ends.iter().map(Value::to_string).collect();
                ends.join("-")
            }
            Some(other) if *other != 0 => other.to_string(),
            _ => String::new(),
        };
        if text.is_empty() {
            return Ok(None);
        }
        let span = parse_lines(&text).map_err(|problem| Code::Usage.error(problem))?;
        Ok(Some(span))
    }
}

fn unless_blank(name: &Option<String>) -> Option<String> {
    name.clone().filter(|name| !name.is_empty())
}

fn invalid(message: String) -> Error {
    Code::InvalidInput.error(message).hint(EXAMPLE)
}
