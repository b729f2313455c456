//! Writing strings and keys in JSON and TOML.

use crate::content::syntax::DataFormat;

/// The literal for the string `new`, in the place of the literal `written`.
///
/// `new` may have quotes of its own. If not, it gets those of `written` where they can hold it.
pub(super) fn literal(format: DataFormat, written: &str, new: &str) -> String {
    if decode(format, written).as_deref() == Some(new) {
        return written.to_owned();
    }
    if decode(format, new).is_some() {
        return new.trim().to_owned();
    }
    let is_printable = |c: char| !c.is_control() || c == '\n' || c == '\t';
    for quote in ["'''", "\"\"\"", "'"] {
        if !written.starts_with(quote) || !new.chars().all(is_printable) {
            continue;
        }
        // A newline straight after three quotes is no part of the string.
        let opens_line = quote.len() > 1 && new.contains('\n');
        let literal = format!("{quote}{}{new}{quote}", if opens_line { "\n" } else { "" });
        if decode(format, &literal).as_deref() == Some(new) {
            return literal;
        }
    }
    double_quoted(new)
}

/// `text` in double quotes, which all three formats read alike.
pub(super) fn double_quoted(text: &str) -> String {
    let mut quoted = String::new();
    for c in serde_json::Value::from(text).to_string().chars() {
        if needs_escape(c) {
            quoted += &format!("\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted
}

/// Whether any of the three formats would not take `c` as it is, inside quotes.
pub(super) fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// A key of TOML, with quotes if it needs them.
pub(super) fn toml_key(name: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if name.chars().all(is_bare) {
        return name.to_owned();
    }
    double_quoted(name)
}

/// The string that `literal` stands for; `None` if it is anything else.
fn decode(format: DataFormat, literal: &str) -> Option<String> {
    if format != DataFormat::Toml {
        return serde_json::from_str(literal).ok();
    }
    let mut table: toml::Table = format!("value = {}", literal.trim()).parse().ok()?;
    // A comment after the quotes would be lost, so such text is not a literal.
    let is_whole = table.len() == 1 && literal.trim_end().ends_with(['"', '\'']);
    match table.remove("value")? {
        toml::Value::String(text) if is_whole => Some(text.replace("\r\n", "\n")),
        _ => None,
    }
}
