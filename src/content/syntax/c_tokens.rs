//! Just enough of a C and C++ lexer to tell code from comments, literals and directives.

/// A word, a number, a literal, one punctuation mark, or a whole preprocessor directive.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub start: usize,
    pub text: &'a str,
    pub is_at_margin: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = source;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let start = source.len() - rest.len();
            let (text, after) = rest.split_at_checked(length(rest)?)?;
            rest = after;
            if !text.starts_with("//") && !text.starts_with("/*") {
                return Some(Token {
                    start,
                    text,
                    is_at_margin: source[..start].ends_with('\n'),
                });
            }
        }
    })
}

/// The length of the token or comment that `rest` begins with.
fn length(rest: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        rest[from..]
            .find(end)
            .map_or(rest.len(), |at| from + at + end.len())
    };
    let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
    Some(match rest.chars().next()? {
        '/' if rest.starts_with("//") => through(2, "\n"),
        '/' if rest.starts_with("/*") => through(2, "*/"),
        '#' => directive_length(rest),
        'R' if rest.starts_with("R\"") => {
            let opening = through(2, "(");
            through(
                opening,
                &format!("){}\"", rest[2..opening].trim_end_matches('(')),
            )
        }
        '"' | '\'' => literal_length(rest.as_bytes()),
        // A number may hold `'` between its digits.
        '0'..='9' => until(|c| !c.is_alphanumeric() && c != '\''),
        first if first.is_alphabetic() || first == '_' => {
            until(|c| !c.is_alphanumeric() && c != '_')
        }
        mark => mark.len_utf8(),
    })
}

/// A directive runs to the end of its line, unless a backslash or an open comment carries it on.
fn directive_length(rest: &str) -> usize {
    let mut length = 0;
    let mut in_comment = false;
    for line in rest.split_inclusive('\n') {
        length += line.len();
        let opened = line.rfind("/*").filter(|&at| !line[..at].contains('"'));
        in_comment = opened > line.rfind("*/") || (in_comment && !line.contains("*/"));
        if !in_comment && !line.trim_end().ends_with('\\') {
            break;
        }
    }
    length
}

/// An unclosed literal ends with its line.
fn literal_length(rest: &[u8]) -> usize {
    let mut is_escaped = false;
    let ends = |&byte: &u8| {
        let ends = !is_escaped && (byte == rest[0] || byte == b'\n');
        is_escaped = (byte == b'\\' && !is_escaped) || (byte == b'\r' && is_escaped);
        ends
    };
    rest[1..]
        .iter()
        .position(ends)
        .map_or(rest.len(), |at| at + 2)
}
