//! Vue and Svelte files: scripts, with markup round them.

use std::ops::Range;

use super::language::Language;
use super::languages::{JAVASCRIPT, TSX, TYPESCRIPT};
use super::mask::blanked;
use super::prose::{Prose, ProseKind};

/// How a component's markup holds code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    /// In `{{ … }}`, and in the values of directives such as `:title` and `@click`.
    Vue,
    /// In `{ … }`, wherever that stands.
    Svelte,
}

/// A component taken apart.
pub struct Component {
    /// That of its scripts.
    pub language: &'static Language,
    /// The source with blanks for all but the scripts.
    pub scripts: String,
    /// What is not code outside the scripts: comments, styles, text and plain attribute values.
    pub prose: Vec<Prose>,
}

/// Goes through a component once, and notes where its scripts and its prose are.
struct MarkupScanner<'s> {
    source: &'s str,
    framework: Framework,
    position: usize,
    language: &'static Language,
    scripts: Vec<Range<usize>>,
    prose: Vec<Prose>,
}

impl Component {
    pub fn of(source: &str, framework: Framework) -> Self {
        let mut scanner = MarkupScanner {
            source,
            framework,
            position: 0,
            language: &JAVASCRIPT,
            scripts: Vec::new(),
            prose: Vec::new(),
        };
        scanner.scan();
        let mut markup = Vec::new();
        let mut start = 0;
        for script in scanner.scripts {
            markup.push(start..script.start);
            start = script.end;
        }
        markup.push(start..source.len());
        Self {
            language: scanner.language,
            scripts: blanked(source, markup),
            prose: scanner.prose,
        }
    }
}

impl<'s> MarkupScanner<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.position..]
    }

    fn scan(&mut self) {
        while let Some(first) = self.rest().chars().next() {
            let rest = self.rest();
            let after = &rest[first.len_utf8()..];
            if rest.starts_with("<!--") {
                let length = rest.find("-->").map_or(rest.len(), |at| at + "-->".len());
                self.take_prose(length, ProseKind::Comment);
            } else if first == '<' && after.starts_with(|c: char| c.is_alphabetic() || c == '/') {
                self.element();
            } else if first == '{'
                && (self.framework == Framework::Svelte || after.starts_with('{'))
            {
                self.expression();
            } else {
                let length = first.len_utf8() + after.find(['<', '{']).unwrap_or(after.len());
                self.take_prose(length, ProseKind::String);
            }
        }
    }

    fn take_prose(&mut self, length: usize, kind: ProseKind) {
        let bytes = self.position..self.position + length;
        self.position = bytes.end;
        self.prose.push(Prose { bytes, kind });
    }

    /// Passes over a tag, and the content too if it opens a script or a style.
    fn element(&mut self) {
        let start = self.position;
        self.tag();
        let tag = &self.source[start..self.position];
        if tag.ends_with("/>") {
            return;
        }
        let rest = self.rest();
        match tag.split(|c: char| c.is_whitespace() || c == '>').next() {
            Some("<script") => {
                let end = self.position + rest.find("</script").unwrap_or(rest.len());
                self.scripts.push(self.position..end);
                self.position = end;
                self.language = script_language(tag).unwrap_or(self.language);
            }
            Some("<style") => {
                let length = rest.find("</style").unwrap_or(rest.len());
                self.take_prose(length, ProseKind::String);
            }
            _ => {}
        }
    }

    fn tag(&mut self) {
        while let Some(next) = self.rest().chars().next() {
            match next {
                '"' | '\'' => self.attribute_value(next),
                '{' => self.expression(),
                _ => self.position += next.len_utf8(),
            }
            if next == '>' {
                return;
            }
        }
    }

    fn attribute_value(&mut self, quote: char) {
        let before = self.source[..self.position].trim_end_matches('=');
        let name = before
            .rsplit([' ', '\t', '\n', '"', '\''])
            .next()
            .unwrap_or_default();
        let is_directive = name.starts_with([':', '@', '#']) || name.starts_with("v-");
        if self.framework == Framework::Vue && (is_directive || name == "ref") {
            let value = &self.rest()[1..];
            self.position += 1 + value.find(quote).map_or(value.len(), |at| at + 1);
            return;
        }
        self.take_prose(1, ProseKind::String);
        let has_expressions = self.framework == Framework::Svelte;
        loop {
            let rest = self.rest();
            match rest.find(|c| c == quote || c == '{' && has_expressions) {
                Some(at) if rest[at..].starts_with('{') => {
                    self.take_prose(at, ProseKind::String);
                    self.expression();
                }
                Some(at) => return self.take_prose(at + 1, ProseKind::String),
                None => return self.take_prose(rest.len(), ProseKind::String),
            }
        }
    }

    /// Passes over code from an opening brace to the one that closes it.
    fn expression(&mut self) {
        let mut depth = 0;
        while let Some(next) = self.rest().chars().next() {
            if let Some(length) = string_length(self.rest()) {
                self.take_prose(length, ProseKind::String);
                continue;
            }
            self.position += next.len_utf8();
            match next {
                '{' => depth += 1,
                '}' if depth <= 1 => return,
                '}' => depth -= 1,
                _ => {}
            }
        }
    }
}

/// The length of the plain string that `code` starts with, if it ends on its line.
fn string_length(code: &str) -> Option<usize> {
    let quote = code.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let end = 1 + code[1..].find([quote, '\n'])?;
    code[end..].strip_prefix(quote)?;
    Some(end + 1)
}

/// The language that the `lang` attribute of a script's tag names.
fn script_language(tag: &str) -> Option<&'static Language> {
    let (_, value) = tag.split_once("lang=")?;
    let mut words = value.split(|c: char| !c.is_alphabetic());
    match words.find(|word| !word.is_empty())? {
        "ts" | "typescript" => Some(&TYPESCRIPT),
        "tsx" => Some(&TSX),
        _ => None,
    }
}
