//! Deleting a key with its value. The comments above it stay.

use std::ops::Range;

use super::data_file::{DataFile, is_table, span_of, steps_of};
use crate::change::edit::by_name::named_edit::NamedChange;
use crate::change::text::Splice;
use crate::content::lines;
use crate::content::syntax::{KeyValue, Symbol, ValueKind};
use crate::error::{Error, Result};

pub(super) fn remove(file: DataFile, key: &Symbol) -> Result<NamedChange> {
    file.require_no_lost_anchor(&span_of(key), "")?;
    let splices = match file.container_of(key) {
        _ if is_table(key) => remove_table(file, key),
        Some(container) if file.is_in_flow(key) => remove_in_flow(file, key, &container),
        Some(container) if container.kind != ValueKind::Table => {
            remove_in_block(file, key, &container)
        }
        _ => file
            .layout
            .remove_lines(&lines::covering(file.layout.text, &span_of(key))),
    };
    Ok(splices.into())
}

/// Removes a TOML table that only `a.b = 1` or `[a.b]` implies. `missing` is the error if `path` is none.
pub(super) fn remove_implied(file: DataFile, path: &str, missing: Error) -> Result<NamedChange> {
    let bare = |path: &str| path.trim_start_matches('.').replace(['"', '\''], "");
    let is_inside = |key: &Symbol| {
        let own_path = bare(&key.qualified_name);
        let rest = own_path.strip_prefix(&bare(path));
        rest.is_some_and(|rest| rest.starts_with(['.', '['])) && !file.is_in_flow(key)
    };
    match file.outline.find_loosely(path, "") {
        Ok(keys) if keys.iter().all(|key| is_inside(key)) => Ok(remove_lines_of(file, keys).into()),
        _ => Err(missing),
    }
}

/// A TOML table goes with its subtables, which have headers of their own.
fn remove_table(file: DataFile, table: &Symbol) -> Vec<Splice<'static>> {
    let is_part = |key: &&Symbol| is_table(key) && steps_of(key).starts_with(steps_of(table));
    remove_lines_of(file, file.outline.all().iter().filter(is_part).collect())
}

/// `keys` are in order, and each has lines of its own.
fn remove_lines_of(file: DataFile, keys: Vec<&Symbol>) -> Vec<Splice<'static>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for key in keys {
        let own = lines::covering(file.layout.text, &span_of(key));
        match runs.last_mut() {
            Some(last) if file.source[last.end..own.start].trim().is_empty() => last.end = own.end,
            _ => runs.push(own),
        }
    }
    runs.iter()
        .flat_map(|run| file.layout.remove_lines(run))
        .collect()
}

/// Between braces or brackets, one comma goes too.
fn remove_in_flow(file: DataFile, key: &Symbol, container: &KeyValue) -> Vec<Splice<'static>> {
    let layout = file.layout;
    let span = span_of(key);
    let members = file.members(container);
    let inside = container.bytes.start + 1..(container.bytes.end - 1).max(span.end);
    let is_filler = |text: &str| matches!(text.trim(), "" | ",");
    if is_filler(&file.source[inside.start..span.start])
        && is_filler(&file.source[span.end..inside.end])
    {
        return vec![layout.put(inside, "")];
    }
    let mut splices = match layout.own_lines(&span) {
        Some(own) => layout.remove_lines(&own),
        None => vec![layout.remove_in_line(&span)],
    };
    // The comma that goes is the one after it, or for the last member the one before.
    let previous = members.iter().rfind(|other| other.extent.end <= span.start);
    let comma = comma_after(file, span.end).or_else(|| comma_after(file, previous?.extent.end));
    if let Some(comma) = comma
        && !splices.iter().any(|splice| splice.range.contains(&comma))
    {
        splices.push(layout.put(comma..comma + 1, ""));
    }
    splices
}

/// The offset of the comma that is the next thing after `offset`.
fn comma_after(file: DataFile, offset: usize) -> Option<usize> {
    let rest = file.source[offset..].trim_start().strip_prefix(',')?;
    Some(file.source.len() - rest.len() - 1)
}

/// In a YAML block. One that is left with no member becomes `{}` or `[]`, since nothing at all would be null.
fn remove_in_block(file: DataFile, key: &Symbol, container: &KeyValue) -> Vec<Splice<'static>> {
    let layout = file.layout;
    let span = span_of(key);
    let members = file.members(container);
    let empty = if container.kind.is_map() { "{}" } else { "[]" };
    if lines::start_before_blanks(layout.text, span.start).is_none() {
        // It follows the dash of a list item, and whatever comes next moves up there.
        let below = layout
            .blank_lines_below(lines::end(layout.text, span.end))
            .end;
        return vec![match members.len() {
            1 => layout.put(span, empty),
            _ => layout.put(span.start..below + layout.indent_at(below).len(), ""),
        }];
    }
    let mut splices = layout.remove_lines(&lines::covering(layout.text, &span));
    if let (1, Some(parent)) = (members.len(), file.outline.parent_of(key)) {
        let head_end = file.end_of_head(parent);
        splices.push(layout.put(head_end..head_end, format!(" {empty}")));
    }
    splices
}
