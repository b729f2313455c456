//! Giving a key that exists a new value.

use super::data_file::{DataFile, is_list_item, span_of, steps_of, value_of};
use super::{strings, yaml_strings};
use crate::change::edit::by_name::named_edit::NamedChange;
use crate::change::text::Splice;
use crate::content::lines;
use crate::content::syntax::{DataFormat, Symbol, ValueKind};
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::flag;

/// Over a string, `new` is a string, with or without quotes. Otherwise it is in the file's own syntax.
pub(super) fn set(file: DataFile, key: &Symbol, new: &str) -> Result<NamedChange> {
    let value = value_of(key);
    let written = &file.source[value.bytes.clone()];
    // In YAML, a key with no value is null.
    let stays_null = written.is_empty() && new.trim() == "null";
    if stays_null || written.lines().eq(new.trim_end().lines()) {
        return Ok(NamedChange::default());
    }
    require_value_alone(file, key, new)?;
    file.require_no_lost_anchor(&value.bytes, new)?;
    let mut change: NamedChange = match (file.format, value.kind) {
        (DataFormat::Yaml, ValueKind::String) if yaml_strings::is_string(written) => {
            yaml_strings::set(file, key, new)
        }
        (DataFormat::Yaml, _) if !file.is_in_flow(key) => set_in_block(file, key, new)?.into(),
        (DataFormat::Json | DataFormat::Toml, ValueKind::String) => {
            let literal = strings::literal(file.format, written, new);
            vec![file.layout.put(value.bytes, literal)].into()
        }
        (_, ValueKind::Table) => set_table(file, key, new)?.into(),
        _ => {
            file.require_value(new, file.is_in_flow(key))?;
            set_in_line(file, key, new)?.into()
        }
    };
    if change.splices.is_empty() {
        return Ok(change);
    }
    if has_anchor(file, key) {
        change.note("the value has an anchor, so its aliases change with it");
    }
    if value_of(key).kind == ValueKind::String && looks_like_collection(new) {
        change.note("the old value was a string, so the new one is too; for another type, delete the key and add it");
    }
    Ok(change)
}

fn has_anchor(file: DataFile, key: &Symbol) -> bool {
    let head = &file.source[key.name_bytes.end..value_of(key).bytes.start];
    let code = head.split_once('#').map_or(head, |(code, _)| code);
    code.contains('&')
}

fn looks_like_collection(new: &str) -> bool {
    matches!(
        new.trim().as_bytes(),
        [b'[', .., b']'] | [b'{', .., b'}'] | [b'-', b' ', ..]
    )
}

/// Fails if `new` is the key again with its value, as `read` shows it, which would nest one in the other.
fn require_value_alone(file: DataFile, key: &Symbol, new: &str) -> Result<()> {
    let value = value_of(key);
    let name = &file.source[key.name_bytes.clone()];
    let sign = if file.format == DataFormat::Toml {
        '='
    } else {
        ':'
    };
    let opens_with_key = |text: &str| {
        let rest = text.trim_start().strip_prefix(name);
        let rest = rest.and_then(|rest| rest.trim_start().strip_prefix(sign));
        rest.is_some_and(|rest| rest.starts_with(char::is_whitespace))
    };
    if file.layout.force || is_list_item(key) || !opens_with_key(new) {
        return Ok(());
    }
    // The value may well hold a key of the same name, or text that looks like one.
    let is_namesake = |member: &&Symbol| steps_of(member) == steps_of(key);
    if opens_with_key(file.source[value.bytes.clone()].trim_start_matches(['"', '\'']))
        || file.members(&value).iter().any(is_namesake)
    {
        return Ok(());
    }
    Err(Code::InvalidInput
        .error(format!("the new text repeats the key {}", key.name))
        .hint(phrase![
            "give the value alone; ",
            flag("force"),
            " takes the text as the value"
        ]))
}

/// Puts `new` where the value is, or after the colon that has none.
fn set_in_line(file: DataFile, key: &Symbol, new: &str) -> Result<Vec<Splice<'static>>> {
    let place = value_of(key).bytes;
    if place.is_empty() {
        return Ok(vec![file.layout.put(place, format!(" {}", new.trim()))]);
    }
    if !new.trim().contains('\n') {
        return Ok(vec![file.layout.put(place, new.trim())]);
    }
    let indent = match file.format {
        DataFormat::Yaml => file.column_of(key.extent.start),
        DataFormat::Json | DataFormat::Toml => file.layout.indent_at(place.start).to_vec(),
    };
    file.layout.replace(&place, &indent, new.as_bytes())
}

/// In YAML, a value stands on its key's line or as a block below it, and may go from one to the other.
fn set_in_block(file: DataFile, key: &Symbol, new: &str) -> Result<Vec<Splice<'static>>> {
    let layout = file.layout;
    let value = value_of(key);
    let was_block = matches!(value.kind, ValueKind::BlockMap | ValueKind::BlockList);
    let head_line_end = lines::end(layout.text, key.name_bytes.end);
    let is_below = value.bytes.start >= head_line_end && was_block;
    if !yaml_strings::is_block(new) {
        file.require_value(new, false)?;
        if !is_below {
            return set_in_line(file, key, new);
        }
        let head_end = file.end_of_head(key);
        let value = layout.shifted(
            &(head_line_end..head_line_end),
            &file.column_of(key.extent.start),
            new.as_bytes(),
        )?;
        let mut splices = vec![layout.put(head_end..head_end, [b" ", value.trim_ascii()].concat())];
        splices.extend(layout.put_lines(
            head_line_end..lines::end(layout.text, key.extent.end),
            Vec::new(),
        ));
        return Ok(splices);
    }
    if !is_below && is_list_item(key) && !value.bytes.is_empty() {
        return layout.replace(
            &value.bytes,
            &file.column_of(value.bytes.start),
            new.as_bytes(),
        );
    }
    if !is_below {
        return move_below(file, key, new);
    }
    replace_block(file, key, new)
}

/// Puts the block `new` in the place of the block below `key`.
fn replace_block(file: DataFile, key: &Symbol, new: &str) -> Result<Vec<Splice<'static>>> {
    let layout = file.layout;
    let mut span = value_of(key).bytes;
    let mut indent = file.column_of(span.start);
    // Only a list may stand as far left as its key.
    let mut code = new
        .lines()
        .map(str::trim_start)
        .filter(|line| !line.starts_with('#'));
    let is_list = code.next().is_some_and(|line| line.starts_with('-'));
    if !is_list && indent.len() <= file.column_of(key.extent.start).len() {
        indent = file.nested_indent(key);
    }
    span.start = first_line_replaced(file, key, new);
    layout.replace(&span, &indent, new.as_bytes())
}

/// Where the lines under `key` that `new` replaces start. Comments that open them stay, unless it has its own.
fn first_line_replaced(file: DataFile, key: &Symbol, new: &str) -> usize {
    let text = file.layout.text;
    if new.trim_start().starts_with('#') {
        return file
            .layout
            .blank_lines_below(lines::end(text, key.name_bytes.end))
            .end;
    }
    lines::start(text, value_of(key).bytes.start)
}

/// Takes the value off its key's line, and puts the block `new` below that line.
fn move_below(file: DataFile, key: &Symbol, new: &str) -> Result<Vec<Splice<'static>>> {
    let layout = file.layout;
    let old = value_of(key).bytes;
    let start = file.source[..old.start].trim_end().len();
    let below = lines::end(layout.text, old.end);
    let block = layout.shifted(&(below..below), &file.nested_indent(key), new.as_bytes())?;
    let mut splices = vec![layout.put(start..old.end, "")];
    splices.extend(layout.put_lines(below..below, block));
    Ok(splices)
}

/// The value of a TOML table is the keys under its header. `new` may bring a header of its own.
fn set_table(file: DataFile, key: &Symbol, new: &str) -> Result<Vec<Splice<'static>>> {
    let layout = file.layout;
    let mut span = value_of(key).bytes;
    let below_header = lines::end(layout.text, key.name_bytes.end);
    if new.trim_start().starts_with('[') {
        span = span_of(key);
    } else if span.is_empty() {
        return Ok(layout.put_lines(below_header..below_header, new.trim().into()));
    } else {
        span.start = first_line_replaced(file, key, new);
    }
    layout.replace(&span, layout.indent_at(span.start), new.as_bytes())
}
