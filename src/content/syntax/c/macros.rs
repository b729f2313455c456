//! Finding the macros that C and C++ parse better without. None is expanded: they are told by their
//! capitals and by where they stand.

use std::ops::Range;

use super::tokens::Token;

/// Words that may stand before a type.
const QUALIFIERS: &[&str] = &[
    "case",
    "class",
    "const",
    "constexpr",
    "enum",
    "explicit",
    "extern",
    "friend",
    "inline",
    "namespace",
    "new",
    "return",
    "static",
    "struct",
    "template",
    "typedef",
    "typename",
    "union",
    "using",
    "virtual",
    "volatile",
];
/// Words that may stand between a function's parameters and its body.
const TRAILERS: &[&str] = &["const", "noexcept", "override", "final"];

/// What becomes of function bodies that define no type. They hold most of the text and of the macros.
#[derive(Clone, Copy, PartialEq)]
pub enum Bodies {
    Kept,
    Hidden,
}

/// The tokens that the compiler would see, with their brackets paired.
pub struct PairedTokens<'a> {
    tokens: Vec<Token<'a>>,
    /// For each token, the index of the bracket that pairs with it, or its own if none does.
    partners: Vec<usize>,
}

/// The bytes that are better left out.
#[derive(Default)]
pub struct Obstacles {
    /// Macros with their arguments, which may adorn the declaration after them.
    pub macros: Vec<Range<usize>>,
    /// Labels, the heads of loops, arguments and bodies.
    pub others: Vec<Range<usize>>,
}

/// A word with any arguments, which may be a macro.
struct MacroCandidate<'a> {
    first: usize,
    /// The index of the closing parenthesis, or `first`.
    last: usize,
    /// The last token before it that is kept.
    previous: &'a str,
    /// Only trailers stand between a closing parenthesis and the word.
    is_after_parameters: bool,
}

impl<'a> PairedTokens<'a> {
    pub fn new(tokens: Vec<Token<'a>>) -> Self {
        let mut partners: Vec<_> = (0..tokens.len()).collect();
        let mut braces = Vec::new();
        let mut parentheses = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            match token.text {
                "{" => braces.push(index),
                "(" => parentheses.push(index),
                "}" => partners.swap(braces.pop().unwrap_or(index), index),
                ")" => partners.swap(parentheses.pop().unwrap_or(index), index),
                _ => {}
            }
        }
        Self { tokens, partners }
    }

    pub fn obstacles(&self, bodies: Bodies) -> Obstacles {
        let types: Vec<_> = (0..self.tokens.len())
            .filter(|&index| self.defines_type(index))
            .collect();
        let types_before = |end| types.partition_point(|&index| index < end);
        let mut obstacles = Obstacles::default();
        let mut index = 0;
        let mut previous = "";
        let mut is_after_parameters = false;
        while let Some(token) = self.tokens.get(index) {
            if begins_statement(previous) && self.is_access_label(index) {
                obstacles
                    .others
                    .push(token.start..self.tokens[index + 1].end());
                index += 2;
                continue;
            }
            let last = match self.text(index + 1) {
                "(" => self.partners[index + 1],
                _ => index,
            };
            let candidate = MacroCandidate {
                first: index,
                last,
                previous,
                is_after_parameters,
            };
            if self.is_macro_statement(&candidate) || self.is_decoration(&candidate) {
                let bytes = token.start..self.tokens[last].end();
                if is_macro(token.text) {
                    obstacles.macros.push(bytes);
                } else {
                    obstacles.others.push(bytes);
                }
                index = last + 1;
                continue;
            }
            let close = self.partners[index];
            let opens_body = token.text == "{" && is_after_parameters && close > index;
            if self.heads_function(&candidate) {
                // `SYSCALL_DEFINE1(close, int, fd) {` parses only with one argument.
                obstacles
                    .others
                    .push(self.tokens[index + 3].start..self.tokens[last].start);
                index = last;
            } else if opens_body
                && bodies == Bodies::Hidden
                && types_before(index) == types_before(close)
            {
                obstacles.others.push(token.end()..self.tokens[close].start);
                index = close;
            }
            previous = self.text(index);
            is_after_parameters =
                previous == ")" || (is_after_parameters && TRAILERS.contains(&previous));
            index += 1;
        }
        obstacles
    }

    /// Empty beyond either end.
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn is_at_margin(&self, index: usize) -> bool {
        self.tokens
            .get(index)
            .is_some_and(|token| token.is_at_margin)
    }

    /// Whether the token at `index` stands for `private` or the like, as in `Q_SIGNALS: void moved();`.
    fn is_access_label(&self, index: usize) -> bool {
        let word = self.text(index);
        (is_macro(word) || word == "signals")
            && self.text(index + 1) == ":"
            && (is_word(self.text(index + 2)) || self.text(index + 2) == "}")
    }

    /// Whether this is a macro with several tokens as arguments that stands for a function's head.
    fn heads_function(&self, candidate: &MacroCandidate) -> bool {
        is_macro(self.text(candidate.first))
            && begins_statement(candidate.previous)
            && self.text(candidate.last + 1) == "{"
            && candidate.last > candidate.first + 3
    }

    /// Whether this is a call in any letter case that only a macro could be: the head of a loop, or
    /// `module_init(start)` with no semicolon.
    fn is_macro_statement(&self, candidate: &MacroCandidate) -> bool {
        let &MacroCandidate { first, last, .. } = candidate;
        if last == first || !begins_statement(candidate.previous) {
            return false;
        }
        let word = self.text(first);
        let next = self.text(last + 1);
        if word.contains("for_each") || word.contains("foreach") {
            return next == "{" || is_word(next);
        }
        let precedes_call = is_word(next) && self.text(last + 3) == "(";
        self.is_at_margin(first)
            && self.is_at_margin(last + 1)
            && (QUALIFIERS.contains(&next) || precedes_call)
    }

    /// Whether this is a macro that only adorns a declaration, or stands between two.
    fn is_decoration(&self, candidate: &MacroCandidate) -> bool {
        let &MacroCandidate {
            first,
            last,
            previous,
            is_after_parameters,
        } = candidate;
        let word = self.text(first);
        if !is_macro(word) {
            return false;
        }
        let next = self.text(last + 1);
        let second = self.text(last + 2);
        let has_arguments = last > first;
        // `void f() LOCKS(mutex) {`, but not the cast in `(int)MAX;`
        if is_after_parameters {
            let ends_head = matches!(next, ";" | ":" | "=") && !self.follows_cast(first);
            return next == "{" || is_macro(next) || ends_head;
        }
        // `class EXPORT Widget {`
        if matches!(previous, "class" | "struct") {
            let is_defined = has_arguments || matches!(second, "{" | ":" | "<" | "final");
            return is_word(next) && next != "final" && is_defined;
        }
        // `namespace std VISIBLE(default) {`
        if has_arguments && next == "{" {
            return self.text(first.wrapping_sub(2)) == "namespace";
        }
        // `DECLARE(x)` with no semicolon
        if has_arguments {
            let starts_another = is_word(next) && !TRAILERS.contains(&next);
            return begins_statement(previous) && (next == "}" || starts_another);
        }
        // `END_NAMESPACE }`
        if matches!(previous, ";" | "}") && next == "}" {
            return true;
        }
        precedes_type(next, second)
            || follows_type(previous, word, next)
            || self.is_constructor(last + 1)
    }

    /// Whether the token at `index` is the name in `Cart(int size) : size(size)`.
    fn is_constructor(&self, index: usize) -> bool {
        if !is_word(self.text(index)) || self.text(index + 1) != "(" {
            return false;
        }
        let mut after = self.partners[index + 1] + 1;
        if self.text(after) == "noexcept" {
            after += 1;
        }
        self.text(after) == ":"
    }

    /// Whether the token at `index` follows parentheses that hold a type, and not a function's parameters.
    fn follows_cast(&self, index: usize) -> bool {
        let close = index.wrapping_sub(1);
        if self.text(close) != ")" {
            return false;
        }
        let before = self.text(self.partners[close].wrapping_sub(1));
        before == "return" || !is_word(before)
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
    let is_after_type = previous == "*" || (is_word(previous) && !QUALIFIERS.contains(&previous));
    let is_before_name = is_word(next) && !is_macro(next);
    let is_before_pointer = next == "*" && previous != "*" && word.starts_with("__");
    is_after_type && (is_before_name || is_before_pointer)
}
