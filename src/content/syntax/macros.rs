//! Hides the preprocessor from the C and C++ grammars, which lose whole files to one odd macro.
//!
//! Text is only ever overwritten with blanks, so every position in the tree holds for the source.

use std::ops::Range;

use super::c_tokens::{Token, tokens};

/// Words that may stand before a type.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "case", "class", "const", "constexpr", "enum", "explicit", "extern", "friend", "inline", "namespace", "new", "return",
    "static", "struct", "template", "typedef", "typename", "union", "using", "virtual", "volatile",
];
/// Words that may stand between a function's parameters and its body.
const TRAILERS: &[&str] = &["const", "noexcept", "override", "final"];

/// `source` without conditionals and decorating macros. Function bodies that define no type go too
/// unless `keep_bodies`: they hold most of the text and of the macros.
pub fn masked(source: &str, keep_bodies: bool) -> String {
    let mut branches = Branches::default();
    tokens(source).for_each(|token| branches.take(token));
    let macros = Code::new(branches.code).obstacles(keep_bodies);
    blanked(source, branches.hidden.into_iter().chain(macros))
}

/// `source` with blanks in the `ranges`, and every line where it was.
pub fn blanked(source: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut text = source.as_bytes().to_vec();
    for bytes in ranges {
        text[bytes]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    String::from_utf8(text).unwrap_or_default()
}

/// Keeps all branches of an `#if` that holds whole declarations, else only the first.
#[derive(Default)]
struct Branches<'a> {
    code: Vec<Token<'a>>,
    hidden: Vec<Range<usize>>,
    open: Vec<Branch>,
    brace_depth: isize,
}

/// How things stood when a branch began.
struct Branch {
    start: usize,
    code_before: usize,
    hidden_before: usize,
    brace_depth: isize,
    fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    /// `#if 0`
    Disabled,
    /// An earlier branch stands in for this one.
    Replaced,
}

impl<'a> Branches<'a> {
    fn take(&mut self, token: Token<'a>) {
        let Some(directive) = token.text.strip_prefix('#').map(str::trim_start) else {
            self.brace_depth += isize::from(token.text == "{") - isize::from(token.text == "}");
            return self.code.push(token);
        };
        let next = match directive {
            _ if directive.split_whitespace().take(2).eq(["if", "0"]) => Some(Fate::Disabled),
            _ if directive.starts_with("if") => Some(Fate::Kept),
            _ if directive.starts_with("el") => self.close(token.start),
            _ if directive.starts_with("endif") => self.close(token.start).and(None),
            _ => return,
        };
        self.hidden.push(token.start..token.end());
        let (code_before, hidden_before, brace_depth) =
            (self.code.len(), self.hidden.len(), self.brace_depth);
        self.open.extend(next.map(|fate| Branch {
            start: token.end(),
            code_before,
            hidden_before,
            brace_depth,
            fate,
        }));
    }

    /// Ends the innermost branch, and tells the fate of one that follows it.
    fn close(&mut self, end: usize) -> Option<Fate> {
        let branch = self.open.pop()?;
        if branch.fate != Fate::Kept {
            self.code.truncate(branch.code_before);
            self.hidden
                .splice(branch.hidden_before.., std::iter::once(branch.start..end));
            self.brace_depth = branch.brace_depth;
        }
        let is_whole = self.brace_depth == branch.brace_depth
            && self.code[branch.code_before..]
                .last()
                .is_none_or(|last| matches!(last.text, ";" | "}"));
        Some(if is_whole && branch.fate != Fate::Replaced {
            Fate::Kept
        } else {
            Fate::Replaced
        })
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn is_macro(text: &str) -> bool {
    text.starts_with("__")
        || (is_word(text) && text.len() > 3 && !text.contains(char::is_lowercase))
}

fn begins_statement(previous: &str) -> bool {
    matches!(previous, "" | ";" | "{" | "}")
}

/// `EXPORT int f(`
fn precedes_type(next: &str, second: &str) -> bool {
    is_word(next)
        && !matches!(next, "const" | "operator")
        && (is_word(second) || matches!(second, "*" | "&" | "<" | ":"))
}

/// `int __init f(`, `char __user *p`
fn follows_type(previous: &str, word: &str, next: &str) -> bool {
    let is_type = previous == "*" || (is_word(previous) && !QUALIFIERS.contains(&previous));
    is_type
        && ((is_word(next) && !is_macro(next))
            || (next == "*" && previous != "*" && word.starts_with("__")))
}

/// The tokens that the compiler would see, with their brackets paired.
struct Code<'a> {
    tokens: Vec<Token<'a>>,
    partners: Vec<usize>,
}

impl<'a> Code<'a> {
    fn new(tokens: Vec<Token<'a>>) -> Self {
        let mut partners: Vec<_> = (0..tokens.len()).collect();
        let (mut braces, mut parentheses) = (Vec::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let open = if matches!(token.text, "{" | "}") {
                &mut braces
            } else {
                &mut parentheses
            };
            match token.text {
                "{" | "(" => open.push(index),
                "}" | ")" => partners.swap(open.pop().unwrap_or(index), index),
                _ => {}
            }
        }
        Self { tokens, partners }
    }

    /// The bytes of the macros, and of the bodies, that are better left out.
    fn obstacles(&self, keep_bodies: bool) -> Vec<Range<usize>> {
        let types: Vec<_> = (0..self.tokens.len())
            .filter(|&index| self.defines_type(index))
            .collect();
        let types_before = |end| types.partition_point(|&index| index < end);
        let mut obstacles = Vec::new();
        let (mut index, mut previous, mut after_parameters) = (0, "", false);
        while let Some(token) = self.tokens.get(index) {
            let last = if self.text(index + 1) == "(" {
                self.partner(index + 1)
            } else {
                index
            };
            if self.is_decoration(index, last, previous, after_parameters) {
                obstacles.push(token.start..self.tokens[last].end());
                index = last + 1;
                continue;
            }
            let close = self.partner(index);
            if is_macro(token.text)
                && begins_statement(previous)
                && self.text(last + 1) == "{"
                && last > index + 3
            {
                // `SYSCALL_DEFINE1(close, int, fd) {` parses only with one argument.
                obstacles.push(self.tokens[index + 3].start..self.tokens[last].start);
                index = last;
            } else if token.text == "{"
                && after_parameters
                && !keep_bodies
                && close > index
                && types_before(index) == types_before(close)
            {
                obstacles.push(token.end()..self.tokens[close].start);
                index = close;
            }
            previous = self.text(index);
            after_parameters =
                previous == ")" || (after_parameters && TRAILERS.contains(&previous));
            index += 1;
        }
        obstacles
    }

    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The bracket that pairs with the one at `index`, or `index` itself if none does.
    fn partner(&self, index: usize) -> usize {
        self.partners[index]
    }

    /// Whether the word at `first`, with its arguments up to `last`, is a macro that the code parses better without.
    fn is_decoration(
        &self,
        first: usize,
        last: usize,
        previous: &str,
        after_parameters: bool,
    ) -> bool {
        let (word, next, second) = (self.text(first), self.text(last + 1), self.text(last + 2));
        let has_arguments = last > first;
        let is_call = has_arguments && begins_statement(previous);
        let is_at_margin = |index| {
            self.tokens
                .get(index)
                .is_some_and(|token: &Token| token.is_at_margin)
        };
        match previous {
            _ if is_call && (word.contains("for_each") || word.contains("foreach")) => {
                next == "{" || is_word(next)
            }
            // `module_init(start)` with no semicolon
            _ if is_call
                && is_at_margin(first)
                && is_at_margin(last + 1)
                && QUALIFIERS.contains(&next) =>
            {
                true
            }
            _ if is_call
                && is_at_margin(first)
                && is_at_margin(last + 1)
                && self.text(last + 3) == "(" =>
            {
                is_word(next)
            }
            _ if !is_macro(word) => false,
            // `void f() LOCKS(mutex) {`, but not the cast in `(int)MAX;`
            _ if after_parameters => {
                next == "{"
                    || is_macro(next)
                    || (matches!(next, ";" | ":" | "=") && !self.is_cast(first))
            }
            // `class EXPORT Widget {`
            "class" | "struct" => {
                is_word(next)
                    && next != "final"
                    && (has_arguments || matches!(second, "{" | ":" | "<" | "final"))
            }
            // `namespace std VISIBLE(default) {`
            _ if has_arguments && next == "{" => self.text(first.wrapping_sub(2)) == "namespace",
            // `DECLARE(x)` with no semicolon
            _ if has_arguments => {
                begins_statement(previous)
                    && (next == "}" || (is_word(next) && !TRAILERS.contains(&next)))
            }
            // `END_NAMESPACE }`
            ";" | "}" if next == "}" => true,
            _ => precedes_type(next, second) || follows_type(previous, word, next),
        }
    }

    /// Whether the token at `index` follows parentheses that hold a type, and not a function's parameters.
    fn is_cast(&self, index: usize) -> bool {
        let close = index.wrapping_sub(1);
        let before = || self.text(self.partner(close).wrapping_sub(1));
        self.text(close) == ")" && (before() == "return" || !is_word(before()))
    }

    fn defines_type(&self, index: usize) -> bool {
        match self.text(index) {
            "typedef" => true,
            "using" => self.text(index + 2) == "=",
            "struct" | "class" | "union" | "enum" => matches!(self.text(index + 2), "{" | ":"),
            _ => false,
        }
    }
}
