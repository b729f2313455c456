//! Strings in YAML, which has five ways to write one and reads many bare words as something else.

use super::data_file::{DataFile, value_of};
use super::strings::{double_quoted, needs_escape};
use crate::change::edit::by_name::named_edit::NamedChange;
use crate::content::lines;
use crate::content::syntax::Symbol;

/// The words that YAML 1.1 or 1.2 reads as no string, in lower case.
const RESERVED: [&str; 14] = [
    "null", "~", "true", "false", "yes", "no", "on", "off", "y", "n", ".inf", ".nan", "<<", "=",
];

/// Whether every reader takes the scalar `written` for a string. To YAML 1.1, `yes` is a boolean.
pub(super) fn is_string(written: &str) -> bool {
    !reads_as_other_type(written) || matches!(written, "y" | "n" | "Y" | "N")
}

/// Whether `new` is a map or a list that needs lines of its own.
pub(super) fn is_block(new: &str) -> bool {
    let mut lines = new.lines().map(str::trim);
    let Some(first) = lines.find(|line| !line.is_empty() && !line.starts_with('#')) else {
        return false;
    };
    if first == "-" || first.starts_with("- ") || first.starts_with("? ") {
        return true;
    }
    if first.starts_with(['[', '{', '|', '>', '"', '\'']) {
        return quoted_length(first).is_some_and(|length| first[length..].starts_with(':'));
    }
    let code = first.split(" #").next().unwrap_or(first).trim_end();
    code.contains(": ") || code.ends_with(':')
}

/// A key, with quotes if it needs them.
pub(super) fn key(name: &str) -> String {
    plain_or_quoted(name, true)
}

/// Gives `key`, whose value is a string, the string `new`, in the same style where that can hold it.
pub(super) fn set(file: DataFile, key: &Symbol, new: &str) -> NamedChange {
    let place = value_of(key).bytes;
    let written = &file.source[place.clone()];
    let new = &new.replace("\r\n", "\n");
    if written.starts_with(['|', '>']) {
        return set_block_scalar(file, key, new);
    }
    if decode_inline(written).as_ref() == Some(new) {
        return NamedChange::default();
    }
    let is_in_flow = file.is_in_flow(key);
    let ends_line = file.layout.rest_of_line(place.end).trim_ascii().is_empty();
    let is_plain = !written.starts_with(['"', '\'']);
    let wants_block = has_block_header(new) || is_plain && new.contains('\n') && fits_block(new);
    let literal = if is_quoted(new.trim()) {
        new.trim().to_owned()
    } else if wants_block && ends_line && !is_in_flow {
        let header = if new.ends_with('\n') { "|" } else { "|-" };
        return write_block_scalar(file, key, header, new);
    } else if is_plain {
        plain_or_quoted(new, is_in_flow)
    } else if written.starts_with('\'') && !new.contains(needs_escape) {
        format!("'{}'", new.replace('\'', "''"))
    } else {
        double_quoted(new)
    };
    vec![file.layout.put(place, literal)].into()
}

/// The header stays, so it is the header that decides whether the string ends in a newline.
fn set_block_scalar(file: DataFile, key: &Symbol, new: &str) -> NamedChange {
    let place = value_of(key).bytes;
    let (header, body) = split_header(&file.source[place.clone()]);
    let old_lines = dedented(body);
    let is_folded = header.starts_with('>');
    let wanted = new.trim_end();
    let is_as_written = old_lines.iter().copied().eq(dedented(wanted));
    if is_as_written || is_folded && fold(&old_lines) == wanted {
        return NamedChange::default();
    }
    if is_quoted(new.trim()) && !new.trim().contains('\n') {
        return vec![file.layout.put(place, new.trim())].into();
    }
    if !has_block_header(new) && !fits_block(new) {
        return vec![file.layout.put(place, double_quoted(new))].into();
    }
    // The indentation of the new lines tells itself, so a digit in the header would only mislead.
    let (indicators, comment) = header.split_at(header.find(' ').unwrap_or(header.len()));
    let mut header = indicators.replace(|c: char| c.is_ascii_digit(), "") + comment;
    if !(is_folded && wanted.contains('\n')) || has_block_header(new) {
        return write_block_scalar(file, key, &header, new);
    }
    header.replace_range(..1, "|");
    let mut change = write_block_scalar(file, key, &header, new);
    change.note("`>` became `|`, which keeps the new text's line breaks");
    change
}

/// Writes `new` under `header`, or under its own if it has one.
fn write_block_scalar(file: DataFile, key: &Symbol, header: &str, new: &str) -> NamedChange {
    let place = value_of(key).bytes;
    let written = &file.source[place.clone()];
    let (header, body) = if has_block_header(new) {
        split_header(new.trim_start())
    } else {
        (header, new)
    };
    let (_, old_body) = split_header(written);
    let first_old = lines::split(old_body.as_bytes()).find(|line| !line.is_blank());
    let indent = match first_old {
        Some(line) if written.starts_with(['|', '>']) => line.indent().to_vec(),
        _ => file.nested_indent(key),
    };
    let mut text = header.as_bytes().to_vec();
    for line in dedented(body.trim_end()) {
        text.push(b'\n');
        if !line.is_empty() {
            text.extend_from_slice(&indent);
            text.extend_from_slice(line.as_bytes());
        }
    }
    vec![file.layout.put(place, text)].into()
}

/// The first line of a block scalar, and the others.
fn split_header(scalar: &str) -> (&str, &str) {
    let (header, body) = scalar.split_once('\n').unwrap_or((scalar, ""));
    (header.trim_end(), body)
}

fn has_block_header(new: &str) -> bool {
    let (header, body) = split_header(new.trim_start());
    let indicators = header
        .split(" #")
        .next()
        .and_then(|code| code.trim_end().strip_prefix(['|', '>']));
    indicators.is_some_and(|signs| matches!(signs, "" | "-" | "+")) && !body.trim().is_empty()
}

/// Whether a block scalar can hold `new`: it has nothing to escape, and no line is left of the first.
fn fits_block(new: &str) -> bool {
    let first = dedented(new)
        .into_iter()
        .find(|line| !line.trim().is_empty());
    let has_escapes = new.contains(|c| needs_escape(c) && c != '\n' && c != '\t');
    !has_escapes && first.is_some_and(|line| !line.starts_with([' ', '\t']))
}

/// The lines of `text`, less the spaces that all start with.
fn dedented(text: &str) -> Vec<&str> {
    let with_text = text.lines().filter(|line| !line.trim().is_empty());
    let margin = with_text
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min();
    let margin = margin.unwrap_or(0);
    text.lines()
        .map(|line| line.get(margin..).unwrap_or(""))
        .collect()
}

/// Joins lines as YAML folds them: with a space, unless one is empty or indented.
fn fold(lines: &[&str]) -> String {
    let is_text = |line: &str| !line.is_empty() && !line.starts_with([' ', '\t']);
    let mut folded = String::new();
    for (index, line) in lines.iter().enumerate() {
        folded += line;
        let mut later = lines[index + 1..].iter();
        let Some(next) = later.clone().next() else {
            break;
        };
        if !is_text(line)
            || !later
                .find(|line| !line.is_empty())
                .is_some_and(|line| is_text(line))
        {
            folded.push('\n');
        } else if !next.is_empty() {
            folded.push(' ');
        }
    }
    folded
}

/// The string that a plain or quoted scalar stands for. `None` for the escapes that JSON lacks.
fn decode_inline(written: &str) -> Option<String> {
    let folded = fold(&written.lines().map(str::trim).collect::<Vec<_>>());
    if folded.starts_with('"') {
        return serde_json::from_str(&folded.replace('\n', "\\n").replace('\t', "\\t")).ok();
    }
    match folded.strip_prefix('\'') {
        Some(rest) => Some(rest.strip_suffix('\'')?.replace("''", "'")),
        None => Some(folded),
    }
}

/// Whether all of `text` is one quoted scalar.
fn is_quoted(text: &str) -> bool {
    quoted_length(text) == Some(text.len())
}

/// The length of the quoted scalar that `text` starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = *bytes
        .first()
        .filter(|first| matches!(first, b'"' | b'\''))?;
    let mut length = 1;
    loop {
        match (quote, bytes.get(length..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => length += 2,
            (_, [next, ..]) if *next == quote => return Some(length + 1),
            _ => length += 1,
        }
    }
}

fn plain_or_quoted(text: &str, is_in_flow: bool) -> String {
    let starts_with_sign = match text.as_bytes() {
        [] | [b'-' | b'?' | b':'] | [b'-' | b'?' | b':', b' ', ..] => true,
        [first, ..] => b",[]{}#&*!|>'\"%@`".contains(first),
    };
    let needs_quotes = starts_with_sign
        || text != text.trim()
        || text.contains(needs_escape)
        || text.contains(": ")
        || text.contains(" #")
        || text.ends_with(':')
        || is_in_flow && text.contains([',', '[', ']', '{', '}', ':', '?'])
        || reads_as_other_type(text);
    if needs_quotes {
        return double_quoted(text);
    }
    text.to_owned()
}

/// Whether some reader takes `plain` for null, a boolean, a number or a date.
fn reads_as_other_type(plain: &str) -> bool {
    let lower = plain.to_ascii_lowercase();
    let unsigned = lower.strip_prefix(['+', '-']).unwrap_or(&lower);
    if RESERVED.contains(&lower.as_str()) || unsigned == ".inf" {
        return true;
    }
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return false;
    }
    let digits = unsigned.replace('_', "");
    let is_in_radix = [("0x", 16), ("0o", 8), ("0b", 2)]
        .iter()
        .any(|(prefix, radix)| {
            digits
                .strip_prefix(prefix)
                .is_some_and(|rest| rest.chars().all(|c| c.is_digit(*radix)))
        });
    // `22:22` is a number in base 60.
    let is_number = digits.replace(':', "").parse::<f64>().is_ok();
    let mut date = digits
        .split(['t', ' '])
        .next()
        .unwrap_or_default()
        .split('-');
    let is_date = date.clone().count() == 3 && date.all(|part| part.parse::<u16>().is_ok());
    is_in_radix || is_number || is_date
}
