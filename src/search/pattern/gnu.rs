//! Translating GNU grep's regexes into ours.

/// The characters whose meaning a backslash turns on in a basic regex, and off in an extended one.
const OPERATORS: &str = "(){|+?";

/// How many of its closing brackets are tried as the end of a class in our own syntax.
const CLASS_ENDS_TRIED: usize = 8;

/// Which of GNU's syntaxes a pattern is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GnuSyntax {
    /// `grep -G`
    Basic,
    /// The same, but `\t`, `\d`, `[^\x00-\x7F]` and their like mean what they mean to us. To GNU
    /// they are plain letters, which nobody who typed them wants to find.
    BasicWithOurEscapes,
    /// `grep -E`
    Extended,
}

/// A regex that matches what a GNU one does.
#[derive(Debug, Default)]
pub struct Translation {
    /// In the syntax that the `regex` crate and PCRE2 have in common.
    pub regex: String,
    /// Only PCRE2 can compile it.
    pub has_back_references: bool,
}

/// Translates `pattern`. What GNU would refuse, such as an unclosed group, comes out invalid.
pub fn translate(pattern: &str, syntax: GnuSyntax) -> Translation {
    let mut translator = Translator {
        rest: pattern,
        syntax,
        can_repeat: false,
        at_start: true,
        open_groups: 0,
        done: Translation::default(),
    };
    while let Some(next) = translator.take() {
        translator.step(next);
    }
    translator.done
}

/// The state of one translation.
struct Translator<'a> {
    rest: &'a str,
    syntax: GnuSyntax,
    /// What came last is something that `*` could repeat.
    can_repeat: bool,
    /// Nothing has come yet in this group or alternative.
    at_start: bool,
    open_groups: usize,
    done: Translation,
}

impl Translator<'_> {
    fn take(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn is_extended(&self) -> bool {
        self.syntax == GnuSyntax::Extended
    }

    fn step(&mut self, next: char) {
        match next {
            '\\' => self.escape(),
            '[' => self.class(),
            '.' => self.atom("."),
            '*' => self.repeat('*'),
            '^' if self.at_start || self.is_extended() => self.anchor("^"),
            '$' if self.is_at_end() || self.is_extended() => self.anchor("$"),
            _ if self.is_extended() && OPERATORS.contains(next) => self.operator(next),
            _ => self.literal(next),
        }
    }

    fn is_at_end(&self) -> bool {
        self.rest.is_empty() || self.rest.starts_with(r"\|") || self.rest.starts_with(r"\)")
    }

    fn atom(&mut self, regex: &str) {
        self.done.regex.push_str(regex);
        self.can_repeat = true;
        self.at_start = false;
    }

    fn anchor(&mut self, regex: &str) {
        self.atom(regex);
        self.can_repeat = false;
    }

    fn literal(&mut self, character: char) {
        if r"\.+*?()|[{^$".contains(character) {
            self.done.regex.push('\\');
        }
        self.atom(character.encode_utf8(&mut [0; 4]));
    }

    /// With nothing before it to repeat, the operator is a character in a basic regex, and void in
    /// an extended one.
    fn repeat(&mut self, operator: char) {
        if self.can_repeat {
            self.done.regex.push(operator);
        } else if !self.is_extended() {
            self.literal(operator);
        }
    }

    fn operator(&mut self, operator: char) {
        match operator {
            '(' | '|' => {
                self.open_groups += usize::from(operator == '(');
                self.done.regex.push(operator);
                self.can_repeat = false;
                self.at_start = true;
            }
            ')' if self.open_groups == 0 && self.is_extended() => self.literal(')'),
            ')' => {
                self.open_groups = self.open_groups.saturating_sub(1);
                self.atom(")");
            }
            '{' => self.interval(),
            _ => self.repeat(operator),
        }
    }

    /// What follows the opening of `{2,3}`.
    fn interval(&mut self) {
        let close = if self.is_extended() { "}" } else { r"\}" };
        let is_bounds = |text: &str| {
            text.bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b',')
        };
        match self.rest.split_once(close) {
            Some((bounds, rest)) if self.can_repeat && !bounds.is_empty() && is_bounds(bounds) => {
                let least = if bounds.starts_with(',') { "0" } else { "" };
                self.atom(&format!("{{{least}{bounds}}}"));
                self.rest = rest;
            }
            _ => self.literal('{'),
        }
    }

    /// What follows a backslash.
    fn escape(&mut self) {
        let Some(escaped) = self.take() else {
            return self.atom(r"\");
        };
        let as_typed = format!(r"\{escaped}");
        match escaped {
            _ if !self.is_extended() && OPERATORS.contains(escaped) => self.operator(escaped),
            '1'..='9' => {
                self.done.has_back_references = true;
                self.atom(&format!("(?:{as_typed})"));
            }
            'w' | 'W' | 's' | 'S' | 'b' | 'B' | '<' | '>' => self.atom(&as_typed),
            _ if self.syntax == GnuSyntax::BasicWithOurEscapes => {
                self.atom(&as_typed);
                // The braces of `\p{Han}` and `\x{20}` are part of the escape.
                if escaped.is_ascii_alphabetic()
                    && self.rest.starts_with('{')
                    && let Some(close) = self.rest.find('}')
                {
                    self.copy(close + 1);
                }
            }
            '`' => self.anchor("^"),
            '\'' => self.anchor("$"),
            _ => self.literal(escaped),
        }
    }

    /// Passes on the next `length` bytes as they are.
    fn copy(&mut self, length: usize) {
        let (copied, rest) = self.rest.split_at(length);
        self.atom(copied);
        self.rest = rest;
    }

    /// What follows the opening bracket of a class. To GNU, a backslash in there is a character.
    fn class(&mut self) {
        self.atom("[");
        if self.syntax == GnuSyntax::BasicWithOurEscapes
            && let Some(length) = length_of_our_class(self.rest)
        {
            return self.copy(length);
        }
        if self.rest.starts_with('^') {
            self.copy(1);
        }
        let mut is_first = true;
        while let Some(next) = self.take() {
            match next {
                ']' if !is_first => return self.atom("]"),
                '[' if self.rest.starts_with(':') => self.named_class(),
                '-' if !is_first && !self.rest.starts_with(']') => self.atom("-"),
                '\\' | '[' | ']' | '&' | '~' | '-' | '^' => self.atom(&format!(r"\{next}")),
                _ => self.atom(next.encode_utf8(&mut [0; 4])),
            }
            is_first = false;
        }
    }

    /// What follows the opening bracket of `[:alpha:]`, which to GNU is not only ASCII.
    fn named_class(&mut self) {
        let Some((name, rest)) = self.rest[1..].split_once(":]") else {
            return self.atom(r"\[");
        };
        match name {
            "alpha" => self.atom(r"\p{L}"),
            "alnum" => self.atom(r"\p{L}0-9"),
            "lower" => self.atom(r"\p{Ll}"),
            "upper" => self.atom(r"\p{Lu}"),
            _ => self.atom(&format!("[:{name}:]")),
        }
        self.rest = rest;
    }
}

/// How much of `rest`, which follows an opening bracket, completes a class in our own syntax.
fn length_of_our_class(rest: &str) -> Option<usize> {
    for (close, _) in rest.match_indices(']').take(CLASS_ENDS_TRIED) {
        let class = format!("[{}", &rest[..=close]);
        if regex_syntax::ast::parse::Parser::new()
            .parse(&class)
            .is_ok()
        {
            return Some(close + 1);
        }
    }
    None
}
