//! Telling from one line whether it could define a name.
//!
//! A parse costs a thousand times more than a scan, and most mentions of a name are plainly uses.
//! [`Declaration::No`] must be right, since no parse follows it. The other answers are only guesses.

use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;

use crate::content::syntax::Family;

/// A longer line is minified, and may hold anything.
const LONGEST_JUDGED: usize = 1000;

/// Words that stand right before the name that they define.
const DEFINING_WORDS: &[&str] = &[
    "class",
    "const",
    "def",
    "define",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "macro_rules",
    "mod",
    "module",
    "namespace",
    "object",
    "protocol",
    "record",
    "static",
    "struct",
    "trait",
    "type",
    "typealias",
    "union",
];

/// Words that may lead a definition, further from its name.
const MODIFIERS: &[&str] = &[
    "async",
    "export",
    "private",
    "protected",
    "pub",
    "public",
    "typedef",
];

/// Words after which the rest of a statement is an expression.
const EXPRESSION_WORDS: &[&str] = &[
    "assert", "await", "defer", "switch", "match", "elif", "else", "if", "not", "raise", "return",
    "throw", "while", "yield",
];

/// The calls that define a test case, whose name is the string after them.
const TEST_WORDS: &[&str] = &[
    "context",
    "describe",
    "example",
    "feature",
    "fdescribe",
    "fit",
    "it",
    "scenario",
    "shared_context",
    "shared_examples",
    "specify",
    "suite",
    "test",
    "xdescribe",
    "xit",
    "xtest",
];

/// How much a line looks like a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declaration {
    No,
    Maybe,
    Likely,
}

/// How the definitions of a language look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationStyle {
    /// The file has no grammar.
    None,
    /// A type, then a name. Functions are not indented.
    C,
    /// The same, with methods.
    Cpp,
    /// A keyword or an assignment.
    Python,
    /// Any other code.
    Mixed,
    Keys,
    Headings,
}

impl DeclarationStyle {
    /// The style of the file called `name`, whose text begins with `start`.
    pub fn of(name: &Path, start: &[u8]) -> Self {
        let extension = name.extension().and_then(|extension| extension.to_str());
        match (family_of(name, start), extension) {
            (None, _) => Self::None,
            (Some(Family::Data), _) => Self::Keys,
            (Some(Family::Markdown), _) => Self::Headings,
            (_, Some("c")) => Self::C,
            (_, Some("h" | "hh" | "hpp" | "cc" | "cpp" | "cxx")) => Self::Cpp,
            (_, Some("py" | "pyi" | "pyw")) => Self::Python,
            _ => Self::Mixed,
        }
    }

    pub fn is_code(self) -> bool {
        !matches!(self, Self::None | Self::Keys | Self::Headings)
    }

    /// Whether `line` could define a name that one of its `matches` is about.
    pub fn judge(self, line: &[u8], matches: impl Iterator<Item = Range<usize>>) -> Declaration {
        if self == Self::None {
            return Declaration::No;
        }
        if line.len() > LONGEST_JUDGED {
            return Declaration::Maybe;
        }
        let judged = matches.map(|found| match self {
            Self::Keys => judge_key(line, found),
            Self::Headings => Declaration::Maybe,
            _ => self.judge_code(line, found),
        });
        // An empty match is about any name.
        judged.max().unwrap_or(Declaration::Maybe)
    }

    fn judge_code(self, line: &[u8], found: Range<usize>) -> Declaration {
        let mut best = None;
        for word in words(line) {
            if word.start >= found.end {
                break;
            }
            if word.end > found.start {
                best = best.max(Some(self.judge_name(line, word)));
            }
        }
        match best {
            Some(Declaration::No) if !starts_with_keyword(&line[found]) => Declaration::No,
            Some(Declaration::Likely) => Declaration::Likely,
            _ => Declaration::Maybe,
        }
    }

    fn judge_name(self, line: &[u8], name: Range<usize>) -> Declaration {
        let before = line[..name.start].trim_ascii();
        let after = line[name.end..].trim_ascii();
        let is_indented = line.first().is_some_and(u8::is_ascii_whitespace);
        let is_c = matches!(self, Self::C | Self::Cpp);
        if self.is_comment(before) || (is_import(before) && !before.ends_with(b";")) {
            return Declaration::No;
        }
        if is_c && is_declarator(after) && !before.ends_with(b"define") {
            return Declaration::No;
        }
        if is_among(
            DEFINING_WORDS,
            last_word(before.trim_end_with(|c| c == '!')),
        ) {
            return Declaration::Likely;
        }
        if self == Self::Mixed && (opens_test(before) || ends_with_receiver(before)) {
            return Declaration::Maybe;
        }
        // Macros such as `DEFINE_MUTEX(name)` and function pointers hold the name in parentheses.
        let lead = Lead::of(before);
        if lead.open_parentheses > 0 {
            let is_pointer = before.ends_with(b"*") && matches!(after, [b'(' | b')', ..]);
            return maybe_if(is_c && (is_pointer || (!is_indented && has_macro_call(before))));
        }
        let is_assigned = after.starts_with(b"=") && !after.starts_with(b"==");
        let could_define = match self {
            _ if is_assigned => !(is_c && ends_with_member_access(before)),
            Self::Python => {
                let is_in_targets = after.starts_with(b",") && after.contains_str(" = ");
                (after.starts_with(b":") || is_in_targets) && !lead.is_expression
            }
            _ if lead.is_expression => false,
            _ if before.is_empty() && is_indented && after.starts_with(b"(") => {
                self.could_be_method(&line[name], after)
            }
            _ => true,
        };
        let is_statement = after.ends_with(b";") || before.contains(&b'{');
        if could_define && !is_statement && (!is_indented || opens_method(before, after)) {
            return Declaration::Likely;
        }
        maybe_if(could_define)
    }

    /// Whether what stands `before` a name, without its indentation, puts it in a comment.
    pub fn is_comment(self, before: &[u8]) -> bool {
        if self == Self::Python {
            return before.starts_with(b"#");
        }
        // A lone star may start a pointer or a generator.
        let is_block = before.starts_with(b"* ") || before.starts_with(b"/*");
        before.starts_with(b"//") || (is_block && !before.contains_str("*/"))
    }

    /// Whether `name(…`, with nothing before it, could be a method, a constructor or an enum's variant.
    fn could_be_method(self, name: &[u8], after: &[u8]) -> bool {
        let is_call_statement = after.ends_with(b");")
            && !after.contains(&b':')
            && !name.first().is_some_and(u8::is_ascii_uppercase);
        self != Self::C && !is_call_statement
    }
}

/// The kind of structure that the file called `name` has, if its text begins with `start`.
pub(super) fn family_of(name: &Path, start: &[u8]) -> Option<Family> {
    const LONGEST_SHEBANG: usize = 128;
    Family::of(
        name,
        &start[..start.len().min(LONGEST_SHEBANG)].to_str_lossy(),
    )
}

/// Whether a match such as `class .*Error` is about the definition on its line, though it may miss the name.
pub(super) fn starts_with_keyword(matched: &[u8]) -> bool {
    words(matched).next().is_some_and(|first| {
        let first = &matched[first];
        is_among(DEFINING_WORDS, first) || is_among(MODIFIERS, first)
    })
}

/// What the start of a line says about the name that follows it.
#[derive(Default)]
struct Lead {
    open_parentheses: usize,
    /// The name is an operand, or in a string.
    is_expression: bool,
}

impl Lead {
    fn of(before: &[u8]) -> Self {
        let statement = match before.rfind_byteset("{;") {
            Some(boundary) => before[boundary + 1..].trim_ascii_start(),
            None => before,
        };
        let mut lead = Self::default();
        for byte in statement {
            match byte {
                b'(' => lead.open_parentheses += 1,
                b')' => lead.open_parentheses = lead.open_parentheses.saturating_sub(1),
                b'=' if lead.open_parentheses == 0 => lead.is_expression = true,
                b',' if lead.open_parentheses == 0 => lead.is_expression = false,
                _ => {}
            }
        }
        // A quote that opens the statement may be that of a method's name.
        let quotes = statement.iter().filter(|byte| **byte == b'"').count();
        let is_in_string = quotes % 2 == 1 && statement != b"\"";
        let follows_operator = statement.last().is_some_and(|last| b"!+%|<".contains(last))
            || statement.ends_with(b"&&");
        let first_word = words(statement).next().map(|word| &statement[word]);
        lead.is_expression |= is_in_string
            || follows_operator
            || ends_with_member_access(statement)
            || first_word.is_some_and(|word| is_among(EXPRESSION_WORDS, word));
        lead
    }
}

fn judge_key(line: &[u8], found: Range<usize>) -> Declaration {
    let is_table = line.trim_ascii_start().starts_with(b"[");
    maybe_if(is_table || line[found.start..].find_byteset(":=").is_some())
}

fn maybe_if(possible: bool) -> Declaration {
    if possible {
        Declaration::Maybe
    } else {
        Declaration::No
    }
}

/// Whether the text after a name in C shows that the name is the type of something else.
fn is_declarator(after: &[u8]) -> bool {
    let starts_name = after.first().is_some_and(u8::is_ascii_lowercase)
        && !after.starts_with(b"final")
        && !after.starts_with(b"asm");
    starts_name || after.starts_with(b"*") || after.starts_with(b"&")
}

/// Whether a line that begins with `start`, without its indentation, only brings in names from elsewhere.
pub fn is_import(start: &[u8]) -> bool {
    const OPENINGS: [&str; 5] = ["import ", "from ", "use ", "pub use ", "#include"];
    let has_second_statement = start
        .split_once_str(";")
        .is_some_and(|(_, rest)| !rest.trim_ascii().is_empty());
    OPENINGS.iter().any(|word| start.starts_with_str(word)) && !has_second_statement
}

/// Whether the name between `before` and `after` has a body, or a type and parameters.
fn opens_method(before: &[u8], after: &[u8]) -> bool {
    let has_type = before
        .last()
        .is_some_and(|last| is_word_byte(*last) || b">]?".contains(last));
    after.starts_with(b"(") && (after.ends_with(b"{") || (has_type && last_word(before) != b"new"))
}

/// `it("` or `describe.each(`
fn opens_test(before: &[u8]) -> bool {
    let first = words(before).next().map_or(&[][..], |word| &before[word]);
    is_among(TEST_WORDS, first) || first == b"RSpec"
}

/// Ruby's `def self.`, Kotlin's `fun List<T>.`, or C#'s `void IDisposable.`
fn ends_with_receiver(before: &[u8]) -> bool {
    let is_keyword = |word| is_among(&["def", "fun", "val", "var"], &before[word]);
    let is_interface = matches!(
        last_word(before.trim_end_with(|c| c == '.')),
        [b'I', b'A'..=b'Z', ..]
    );
    let is_definition = is_interface || before.ends_with(b">.") || words(before).any(is_keyword);
    before.ends_with(b".") && !before.contains(&b'=') && is_definition
}

fn has_macro_call(before: &[u8]) -> bool {
    let callee = last_word(before.split_str("(").next().unwrap_or_default());
    !callee.is_empty() && !callee.iter().any(u8::is_ascii_lowercase)
}

fn ends_with_member_access(before: &[u8]) -> bool {
    before.ends_with(b".") || before.ends_with(b"->")
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Where the names and keywords of `text` are.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|byte| is_word_byte(*byte))?;
        end = start
            + text[start..]
                .iter()
                .take_while(|byte| is_word_byte(**byte))
                .count();
        Some(start..end)
    })
}

/// The word that `text` ends with; empty if it ends otherwise.
fn last_word(text: &[u8]) -> &[u8] {
    let length = text
        .iter()
        .rev()
        .take_while(|byte| is_word_byte(**byte))
        .count();
    &text[text.len() - length..]
}

fn is_among(list: &[&str], word: &[u8]) -> bool {
    list.iter().any(|known| known.as_bytes() == word)
}
