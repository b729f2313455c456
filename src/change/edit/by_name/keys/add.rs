//! Adding a key that is missing, and inserting an entry beside another.

use std::ops::Range;

use bstr::ByteSlice;

use super::data_file::{DataFile, is_list_item, is_table, span_of, steps_of, value_of};
use super::{strings, yaml_strings};
use crate::change::edit::by_name::layout::without_blank_ends;
use crate::change::edit::by_name::named_edit::{InsertSide, NamedChange};
use crate::change::text::Splice;
use crate::content::lines;
use crate::content::syntax::{DataFormat, KeyStep, KeyValue, NewKey, Symbol, ValueKind};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::arg_name;

/// Adds the key at `path`, with the value `new`, after the others of its map.
///
/// Only the last key of a path is added. `missing` is the error for any other case.
pub(super) fn add(file: DataFile, path: &str, new: &str, missing: Error) -> Result<NamedChange> {
    let Some(NewKey { parent, steps }) = file.outline.home_of_new_key(path) else {
        if path.ends_with(']') {
            let hint = phrase!["to add an item, give the last one as ", arg_name("after")];
            return Err(missing.hint(hint));
        }
        return Err(missing);
    };
    let root = file.outline.roots().first().cloned();
    let Some(map) = parent.map(value_of).or(root) else {
        return Err(missing);
    };
    if path.contains(',') && !path.contains(['"', '\'']) {
        return Err(missing.hint("one key is set at a time; a key that holds a comma needs quotes"));
    }
    let splices = if steps.len() == 1 || continues_dotted_key(file, parent, &steps) {
        add_to_map(file, parent, &map, &steps, new)?
    } else if let Some(subtable) = first_subtable(file, parent, &steps) {
        add_with_header(file, subtable, parent, &steps, new)?
    } else {
        return Err(missing.hint(
            "only the last key of a path is added; a key that holds a dot needs quotes, as in a.\"b.c\"",
        ));
    };
    let mut change = NamedChange::from(splices);
    change.note(format!("added the key {path}"));
    Ok(change)
}

/// Adds the key `steps` to `map`. `parent` is the map's key, unless it is the root.
fn add_to_map(
    file: DataFile,
    parent: Option<&Symbol>,
    map: &KeyValue,
    steps: &[String],
    new: &str,
) -> Result<Vec<Splice<'static>>> {
    let is_in_flow = map.kind == ValueKind::FlowMap;
    if file.format != DataFormat::Yaml || is_in_flow || !yaml_strings::is_block(new) {
        file.require_value(new, is_in_flow)?;
    }
    let last = file.members(map).last().copied();
    let entry = entry(file, steps, new, map, last);
    match last {
        Some(last) if is_in_flow => insert_in_flow(file, last, InsertSide::After, &entry),
        Some(last) => {
            let below = lines::end(file.layout.text, last.extent.end);
            let indent = file.column_of(last.extent.start);
            let text = file.layout.shifted(&(below..below), &indent, &entry)?;
            Ok(file.layout.put_lines(below..below, text))
        }
        None => add_first(file, parent, map, &entry),
    }
}

/// Adds a key to a TOML table that only its subtables imply. Its header goes before `subtable`.
fn add_with_header(
    file: DataFile,
    subtable: &Symbol,
    parent: Option<&Symbol>,
    steps: &[String],
    new: &str,
) -> Result<Vec<Splice<'static>>> {
    file.require_value(new, false)?;
    let mut names = Vec::new();
    for step in path_of_owner(file, parent, steps) {
        if let KeyStep::Name(name) = step {
            names.push(strings::toml_key(&name));
        }
    }
    let header = format!("[{}]\n", names.join("."));
    let last_step = &steps[steps.len() - 1..];
    let entry = entry(file, last_step, new, &value_of(subtable), None);
    let table = [header.as_bytes(), &entry, b"\n"].concat();
    file.layout.insert(
        &file.lines_with_comment(subtable),
        InsertSide::Before,
        1,
        &table,
    )
}

/// Puts `new`, which is a whole entry with its key, or a list item, beside `key`.
pub(super) fn insert(
    file: DataFile,
    key: &Symbol,
    side: InsertSide,
    new: &str,
) -> Result<NamedChange> {
    let layout = file.layout;
    let new = without_blank_ends(new.as_bytes());
    if file.is_in_flow(key) {
        let entry = new.strip_suffix(b",").unwrap_or(new);
        return Ok(insert_in_flow(file, key, side, entry)?.into());
    }
    let own = file.lines_with_comment(key);
    if side == InsertSide::Before
        && lines::start_before_blanks(layout.text, key.extent.start).is_none()
    {
        return Err(Code::Unsupported
            .error(format!(
                "{} shares its line with the dash of its list item",
                key.name
            ))
            .hint("insert after it, or set the whole item"));
    }
    let lacks_dash =
        is_list_item(key) && !new.trim_ascii_start().starts_with(b"-") && !new.starts_with(b"#");
    let entry = if file.format == DataFormat::Yaml && lacks_dash {
        [b"- ", &new.replace("\n", "\n  ")[..]].concat()
    } else {
        new.to_vec()
    };
    let text = layout.shifted(
        &(own.start..own.start),
        &file.column_of(key.extent.start),
        &entry,
    )?;
    let usual_gap = usize::from(is_table(key));
    let gap = layout.gap_to_sibling(file.outline, key, &own, side);
    Ok(layout
        .insert(&own, side, gap.unwrap_or(usual_gap), &text)?
        .into())
}

/// The steps from the root to the map that is to hold the last of `steps`.
fn path_of_owner(file: DataFile, parent: Option<&Symbol>, steps: &[String]) -> Vec<KeyStep> {
    let mut path = Vec::new();
    if let Some(parent) = parent {
        path.extend(file.outline.key_path(parent).into_iter().cloned());
    }
    path.extend(steps[..steps.len() - 1].iter().cloned().map(KeyStep::Name));
    path
}

/// Whether the new key belongs to a map that TOML's `a.b = 1` implies.
fn continues_dotted_key(file: DataFile, parent: Option<&Symbol>, steps: &[String]) -> bool {
    let owner = path_of_owner(file, None, steps);
    let parent_start = parent.map(|parent| parent.extent.start);
    file.outline.all().iter().any(|key| {
        let start = file
            .outline
            .parent_of(key)
            .map(|parent| parent.extent.start);
        start == parent_start && !is_table(key) && steps_of(key).starts_with(&owner)
    })
}

/// The first TOML table, such as `[a.b]`, that implies the map which the new key belongs to.
fn first_subtable<'a>(
    file: DataFile<'a>,
    parent: Option<&Symbol>,
    steps: &[String],
) -> Option<&'a Symbol> {
    let owner = path_of_owner(file, parent, steps);
    let mut keys = file.outline.all().iter();
    keys.find(|key| is_table(key) && steps_of(key).starts_with(&owner))
}

/// The text of a key with the value `new`. The key is parted from it as in `neighbour`.
fn entry(
    file: DataFile,
    steps: &[String],
    new: &str,
    map: &KeyValue,
    neighbour: Option<&Symbol>,
) -> Vec<u8> {
    let quote = match file.format {
        DataFormat::Json => strings::double_quoted,
        DataFormat::Yaml => yaml_strings::key,
        DataFormat::Toml => strings::toml_key,
    };
    let key = steps
        .iter()
        .map(|step| quote(step))
        .collect::<Vec<_>>()
        .join(".");
    let value = without_blank_ends(new.as_bytes());
    if file.format == DataFormat::Yaml
        && map.kind != ValueKind::FlowMap
        && yaml_strings::is_block(new)
    {
        let margin = lines::Line::new(value).indent();
        let mut entry = format!("{key}:").into_bytes();
        for line in lines::split(value) {
            entry.extend(
                [
                    b"\n",
                    file.one_level(),
                    line.body.strip_prefix(margin).unwrap_or(line.body),
                ]
                .concat(),
            );
        }
        return entry;
    }
    let between = neighbour.map(|key| &file.source[key.name_bytes.end..value_of(key).bytes.start]);
    let separator = match (file.format, between) {
        (DataFormat::Json, Some(":")) => ":",
        (DataFormat::Toml, Some("=")) => "=",
        (DataFormat::Toml, _) => " = ",
        _ => ": ",
    };
    let margin = lines::Line::new(value).indent();
    [
        margin,
        key.as_bytes(),
        separator.as_bytes(),
        &value[margin.len()..],
    ]
    .concat()
}

/// Puts `entry` beside `neighbour`, between braces or brackets, with the comma that this takes.
fn insert_in_flow(
    file: DataFile,
    neighbour: &Symbol,
    side: InsertSide,
    entry: &[u8],
) -> Result<Vec<Splice<'static>>> {
    let layout = file.layout;
    let span = span_of(neighbour);
    let Some(own) = layout.own_lines(&(neighbour.extent.comment_start..span.end)) else {
        let is_compact = file.format == DataFormat::Json
            && !file.source.contains(", ")
            && !file.source.contains(": ");
        let comma: &[u8] = if is_compact { b"," } else { b", " };
        return Ok(vec![match side {
            InsertSide::Before => {
                layout.put(span.start..span.start, [entry.trim_ascii(), comma].concat())
            }
            InsertSide::After => {
                layout.put(span.end..span.end, [comma, entry.trim_ascii()].concat())
            }
        }]);
    };
    let has_comma = layout.rest_of_line(span.end).trim_ascii().starts_with(b",");
    let mut splices = Vec::new();
    let mut entry = entry.to_vec();
    if has_comma || side == InsertSide::Before {
        entry.push(b',');
    } else {
        splices.push(layout.put(span.end..span.end, ","));
    }
    let text = layout.shifted(
        &(own.start..own.start),
        layout.indent_at(span.start),
        &entry,
    )?;
    splices.extend(layout.insert(&own, side, 0, &text)?);
    Ok(splices)
}

/// Puts `entry` in a `map` that has none. `parent` is its key, unless it is the root.
fn add_first(
    file: DataFile,
    parent: Option<&Symbol>,
    map: &KeyValue,
    entry: &[u8],
) -> Result<Vec<Splice<'static>>> {
    let layout = file.layout;
    if map.kind == ValueKind::FlowMap {
        let inside = map.bytes.start + 1..map.bytes.end.max(map.bytes.start + 2) - 1;
        return add_between_braces(file, inside, entry);
    }
    let (offset, indent) = match (parent, file.format) {
        (Some(parent), DataFormat::Yaml) => (
            lines::end(layout.text, map.bytes.end),
            file.nested_indent(parent),
        ),
        (Some(parent), _) => (
            lines::end(layout.text, map.bytes.end),
            file.column_of(parent.extent.start),
        ),
        // The keys of TOML's root must come before its first table.
        (None, _) => match file.outline.all().first() {
            Some(table) => {
                let own = file.lines_with_comment(table);
                return layout.insert(&own, InsertSide::Before, 1, &[entry, b"\n"].concat());
            }
            None => (layout.text.len(), Vec::new()),
        },
    };
    let text = layout.shifted(&(offset..offset), &indent, entry)?;
    Ok(layout.put_lines(offset..offset, text))
}

/// JSON that is laid out over lines gets a line for the entry. Anything else stays on its line.
fn add_between_braces(
    file: DataFile,
    inside: Range<usize>,
    entry: &[u8],
) -> Result<Vec<Splice<'static>>> {
    let layout = file.layout;
    let is_on_one_line = lines::count(layout.text) == 1 && !file.outline.all().is_empty();
    if file.format != DataFormat::Json || is_on_one_line {
        return Ok(vec![
            layout.put(inside.start..inside.start, entry.trim_ascii()),
        ]);
    }
    let outer = layout.indent_at(inside.start);
    let line = lines::start(layout.text, inside.start);
    let text = layout.shifted(&(line..line), &[outer, file.one_level()].concat(), entry)?;
    // Only blanks are replaced, so that a comment between the braces stays.
    let kept = file
        .source
        .get(inside.clone())
        .unwrap_or_default()
        .trim_end()
        .len();
    let blanks = inside.start + kept..inside.end.min(layout.text.len());
    Ok(vec![layout.put(blanks, [b"\n", &text[..], outer].concat())])
}
