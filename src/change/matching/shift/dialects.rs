//! How each language writes the literals that may span lines.

use std::path::Path;

use bstr::ByteSlice;

use super::literals::{Literal, LiteralDialect, Quote, QuoteRole, end_of_body};
use crate::content::lines;

/// The dialect of the file at `path`, which holds `text`. `None` for prose, YAML and the like, where
/// everything moves with its indentation.
pub(super) fn for_file(path: &Path, text: &[u8]) -> Option<&'static LiteralDialect> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let ending = name.rsplit('.').next()?;
    let dialect = match ending {
        "py" | "pyi" | "pyw" | "pyx" | "bzl" => &PYTHON,
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte" => &SCRIPT,
        "go" => &GO,
        "rs" => &RUST,
        "c" | "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "m" | "mm" => &C,
        "java" | "kt" | "kts" | "swift" | "scala" | "cs" | "dart" | "groovy" | "gradle" => &JAVA,
        "sh" | "bash" | "zsh" | "ksh" | "bats" | "bashrc" | "zshrc" | "dockerfile" => &SHELL,
        "rb" | "rake" | "gemspec" | "rakefile" | "gemfile" | "pl" | "pm" | "tf" | "hcl" => &RUBY,
        "php" => &PHP,
        "toml" | "jl" | "ex" | "exs" => &TOML,
        "lua" => &LUA,
        _ => return by_interpreter(text),
    };
    Some(dialect)
}

fn by_interpreter(text: &[u8]) -> Option<&'static LiteralDialect> {
    let line = lines::at(text.strip_prefix(b"#!")?, 0).body;
    let programs = [
        ("python", &PYTHON),
        ("node", &SCRIPT),
        ("ruby", &RUBY),
        ("perl", &RUBY),
        ("php", &PHP),
        ("sh", &SHELL),
    ];
    let (_, dialect) = programs.iter().find(|(name, _)| line.contains_str(name))?;
    Some(dialect)
}

/// A string that ends on its line, unless a backslash continues it.
const fn one_line(delimiter: &'static str) -> Quote {
    Quote {
        spans_lines: false,
        ..escaped(delimiter)
    }
}

const fn escaped(delimiter: &'static str) -> Quote {
    Quote {
        escapes: true,
        ..raw(delimiter, delimiter)
    }
}

const fn raw(open: &'static str, close: &'static str) -> Quote {
    Quote {
        open,
        close,
        escapes: false,
        spans_lines: true,
        interpolation: None,
        role: QuoteRole::Value,
    }
}

const fn interpolated(delimiter: &'static str, interpolation: &'static str) -> Quote {
    Quote {
        interpolation: Some(interpolation),
        ..escaped(delimiter)
    }
}

const fn with_role(role: QuoteRole, quote: Quote) -> Quote {
    Quote { role, ..quote }
}

const DOUBLE: Quote = one_line("\"");
const SINGLE: Quote = one_line("'");
const TRIPLE_DOUBLE: Quote = escaped("\"\"\"");
const TRIPLE_SINGLE: Quote = escaped("'''");
const BLOCK_COMMENT: Quote = with_role(QuoteRole::Comment, raw("/*", "*/"));

static PYTHON: LiteralDialect = LiteralDialect {
    line_comments: &["#"],
    quotes: &[
        with_role(QuoteRole::ValueOrDocstring, TRIPLE_DOUBLE),
        with_role(QuoteRole::ValueOrDocstring, TRIPLE_SINGLE),
        DOUBLE,
        SINGLE,
    ],
    scanners: &[],
};

static SCRIPT: LiteralDialect = LiteralDialect {
    line_comments: &["//"],
    quotes: &[interpolated("`", "${"), BLOCK_COMMENT, DOUBLE, SINGLE],
    scanners: &[regex],
};

static GO: LiteralDialect = LiteralDialect {
    line_comments: &["//"],
    quotes: &[raw("`", "`"), BLOCK_COMMENT, DOUBLE, SINGLE],
    scanners: &[],
};

static RUST: LiteralDialect = LiteralDialect {
    line_comments: &["//"],
    quotes: &[
        with_role(QuoteRole::ValueWithJoins, escaped("\"")),
        BLOCK_COMMENT,
    ],
    scanners: &[rust_raw_string, rust_quote_character],
};

static C: LiteralDialect = LiteralDialect {
    line_comments: &["//"],
    quotes: &[BLOCK_COMMENT, DOUBLE, SINGLE],
    scanners: &[cpp_raw_string],
};

static JAVA: LiteralDialect = LiteralDialect {
    line_comments: &["//"],
    quotes: &[
        raw("\"\"\"", "\"\"\""),
        TRIPLE_SINGLE,
        BLOCK_COMMENT,
        DOUBLE,
        SINGLE,
    ],
    scanners: &[c_sharp_verbatim_string],
};

static SHELL: LiteralDialect = LiteralDialect {
    line_comments: &["#"],
    quotes: &[interpolated("\"", "$("), raw("'", "'")],
    scanners: &[shell_escape, shell_arithmetic, shell_here_document],
};

static RUBY: LiteralDialect = LiteralDialect {
    line_comments: &["#"],
    quotes: &[interpolated("\"", "#{"), escaped("'")],
    scanners: &[regex, ruby_here_document],
};

static PHP: LiteralDialect = LiteralDialect {
    line_comments: &["//", "#"],
    quotes: &[BLOCK_COMMENT, escaped("\""), escaped("'")],
    scanners: &[php_here_document],
};

static TOML: LiteralDialect = LiteralDialect {
    line_comments: &["#"],
    quotes: &[TRIPLE_DOUBLE, raw("'''", "'''"), DOUBLE, SINGLE],
    scanners: &[],
};

static LUA: LiteralDialect = LiteralDialect {
    line_comments: &["--"],
    quotes: &[
        with_role(QuoteRole::Comment, raw("--[[", "]]")),
        raw("[[", "]]"),
        raw("[=[", "]=]"),
        DOUBLE,
        SINGLE,
    ],
    scanners: &[],
};

/// `/a"b/`, where no operand comes before the slash.
fn regex(text: &[u8], start: usize) -> Option<Literal> {
    if text[start] != b'/' || matches!(text.get(start + 1), Some(b'/' | b'*')) {
        return None;
    }
    let before = text[..start].trim_ascii_end();
    let follows_operator = before
        .last()
        .is_none_or(|last| b"(,=:[!&|?~".contains(last));
    if !follows_operator && !before.ends_with(b"return") {
        return None;
    }
    let mut offset = start + 1;
    loop {
        match text.get(offset)? {
            b'\n' => return None,
            b'/' => return Some(Literal::skipped(start..offset + 1)),
            b'\\' => offset += 2,
            _ => offset += 1,
        }
    }
}

/// `r#"…"#`, with any number of hashes.
fn rust_raw_string(text: &[u8], start: usize) -> Option<Literal> {
    let rest = text[start..].strip_prefix(b"r")?;
    let hashes = &rest[..rest.iter().take_while(|&&byte| byte == b'#').count()];
    let body = rest[hashes.len()..].strip_prefix(b"\"")?;
    Some(up_to(text, start, body, &[b"\"", hashes].concat()))
}

/// `'"'`. Other apostrophes, as in lifetimes, need no care.
fn rust_quote_character(text: &[u8], start: usize) -> Option<Literal> {
    let forms = ["'\"'", "'\\\"'"];
    let form = forms
        .iter()
        .find(|form| text[start..].starts_with_str(form))?;
    Some(Literal::skipped(start..start + form.len()))
}

/// `R"name(…)name"`
fn cpp_raw_string(text: &[u8], start: usize) -> Option<Literal> {
    const LONGEST_NAME: usize = 16;
    let rest = text[start..].strip_prefix(b"R\"")?;
    let length = rest
        .iter()
        .take(LONGEST_NAME + 1)
        .position(|&byte| byte == b'(')?;
    let closing = [b")", &rest[..length], b"\""].concat();
    Some(up_to(text, start, &rest[length + 1..], &closing))
}

/// `@"…"`, in which a quote is written twice.
fn c_sharp_verbatim_string(text: &[u8], start: usize) -> Option<Literal> {
    let rest = &text[start..];
    let mut rest = rest.strip_prefix(b"@\"").or(rest.strip_prefix(b"@$\""))?;
    while let Some((_, after)) = rest.split_once_str("\"") {
        match after.strip_prefix(b"\"") {
            Some(after_pair) => rest = after_pair,
            None => return Some(Literal::value(text, start, Some(text.len() - after.len()))),
        }
    }
    Some(Literal::value(text, start, None))
}

/// The literal from `start` to the first `closing` in `body`, which is a tail of `text`.
fn up_to(text: &[u8], start: usize, body: &[u8], closing: &[u8]) -> Literal {
    let after = body.split_once_str(closing).map(|(_, after)| after);
    Literal::value(text, start, after.map(|after| text.len() - after.len()))
}

fn shell_escape(text: &[u8], start: usize) -> Option<Literal> {
    match text[start..] {
        [b'\\', b'"' | b'\'' | b'\\', ..] => Some(Literal::skipped(start..start + 2)),
        // A here-string opens no here-document.
        [b'<', b'<', b'<', ..] => Some(Literal::skipped(start..start + 3)),
        _ => None,
    }
}

/// `((1 << n))`
fn shell_arithmetic(text: &[u8], start: usize) -> Option<Literal> {
    if !text[start..].starts_with(b"((") {
        return None;
    }
    let line_end = end_of_body(text, start);
    let end = text[start..line_end]
        .find("))")
        .map_or(line_end, |length| start + length);
    Some(Literal::skipped(start..end))
}

fn shell_here_document(text: &[u8], start: usize) -> Option<Literal> {
    let rest = text[start..].strip_prefix(b"<<")?;
    let (may_indent, rest) = split_sign(rest);
    let word = closing_word(rest.trim_start_with(|c| c == ' '))?;
    Some(here_document(text, start, |line| {
        line.body == word || may_indent && line.unindented() == word
    }))
}

/// As Ruby, Perl and HCL write one. The word is in capitals, which tells it from `list <<item`.
fn ruby_here_document(text: &[u8], start: usize) -> Option<Literal> {
    let (may_indent, rest) = split_sign(text[start..].strip_prefix(b"<<")?);
    let word = closing_word(rest)?;
    if !may_indent && rest[0].is_ascii_lowercase() {
        return None;
    }
    Some(here_document(text, start, |line| {
        line.body.trim_ascii() == word
    }))
}

fn php_here_document(text: &[u8], start: usize) -> Option<Literal> {
    let rest = text[start..].strip_prefix(b"<<<")?;
    let word = closing_word(rest.trim_start_with(|c| c == ' '))?;
    Some(here_document(text, start, |line| {
        let after = line.unindented().strip_prefix(word);
        after.is_some_and(|after| !after.first().is_some_and(u8::is_ascii_alphanumeric))
    }))
}

/// Whether `rest` starts with the `-` or `~` that lets the closing word be indented, and what follows.
fn split_sign(rest: &[u8]) -> (bool, &[u8]) {
    match rest {
        [b'-' | b'~', after @ ..] => (true, after),
        _ => (false, rest),
    }
}

/// The word, bare or quoted, that `rest` starts with.
fn closing_word(rest: &[u8]) -> Option<&[u8]> {
    let word = match rest {
        [quote @ (b'"' | b'\''), after @ ..] => &after[..after.find_byte(*quote)?],
        [b'\\', after @ ..] | after => {
            let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
            &after[..after.iter().take_while(is_part).count()]
        }
    };
    if word.first()?.is_ascii_digit() {
        return None;
    }
    Some(word)
}

/// The here-document that opens at `start`, up to the end of the first later line that `closes` it.
fn here_document(text: &[u8], start: usize, closes: impl Fn(lines::Line) -> bool) -> Literal {
    let mut body = lines::located(text, lines::end(text, start));
    let closing = body.find(|(_, line)| closes(*line));
    Literal::value(
        text,
        start,
        closing.map(|(offset, line)| offset + line.body.len()),
    )
}
