//! The text and the language of a piece of code, from under its highlighting.

use std::ops::Range;

use html5ever::local_name;

use super::controls::{holds_only_numbers, is_control};
use super::dom::DomNode;
use super::metrics::PageMetrics;

/// The text with its blanks as they are, and without line numbers.
pub fn code_text(node: DomNode<'_>, page: &PageMetrics<'_>) -> String {
    let mut collector = CodeCollector {
        page,
        in_pre: node.is_pre(),
        code: String::new(),
        leading_numbers: Vec::new(),
    };
    collector.add_children(node);
    collector.remove_line_numbers();
    collector.code.replace('\u{a0}', " ")
}

/// Gathers the text of code. Highlighters make its lines with `<br>`, blocks and styles too.
struct CodeCollector<'p> {
    page: &'p PageMetrics<'p>,
    /// Elsewhere, the blanks between blocks only lay out the HTML.
    in_pre: bool,
    code: String,
    /// Where in `code` an element of its own holds a number that starts a line, and that number.
    leading_numbers: Vec<(Range<usize>, u64)>,
}

impl CodeCollector<'_> {
    fn add_children(&mut self, node: DomNode<'_>) {
        let mut after_line = false;
        for child in node.children() {
            if self.is_left_out(child, after_line) {
                continue;
            }
            match child.as_text() {
                Some(text) if after_line => {
                    self.code.push_str(text.strip_prefix('\n').unwrap_or(text))
                }
                Some(text) => self.code.push_str(text),
                None if child.name() == "br" => self.code.push('\n'),
                None if is_line(child) => self.add_line(child, after_line),
                None => self.add_inline(child),
            }
            after_line = is_line(child);
        }
    }

    fn is_left_out(&self, node: DomNode<'_>, after_line: bool) -> bool {
        if node.as_text().is_some() {
            let is_beside_a_line = after_line || node.next().is_some_and(is_line);
            return !self.in_pre && is_beside_a_line && node.is_blank();
        }
        let is_only_for_the_eye = self.page.style(node).is_unselectable
            || node.attribute(local_name!("aria-hidden")) == Some("true");
        node.as_comment().is_some()
            || node.is_never_text()
            || is_control(node, self.page)
            || (is_only_for_the_eye
                && node.words().contains(char::is_numeric)
                && holds_only_numbers(node))
    }

    /// Adds a block, which starts and ends a line.
    fn add_line(&mut self, block: DomNode<'_>, after_line: bool) {
        self.end_line();
        // An empty block between others is a blank line.
        if after_line && block.children().next().is_none() {
            self.code.push('\n');
        }
        self.add_inline(block);
        self.end_line();
    }

    fn add_inline(&mut self, element: DomNode<'_>) {
        let start = self.code.len();
        let starts_line = self.is_at_line_start();
        let is_struck = self.page.style(element).is_struck && self.page.contents(element).text > 0;
        let strike_mark = if is_struck { "~~" } else { "" };
        self.code.push_str(strike_mark);
        self.add_children(element);
        let end_of_words = start + self.code[start..].trim_end().len();
        self.code.insert_str(end_of_words, strike_mark);

        let is_noted = self
            .leading_numbers
            .last()
            .is_some_and(|(range, _)| range.start >= start);
        if starts_line
            && !is_noted
            && let Ok(number) = self.code[start..].trim_matches(' ').parse()
        {
            self.leading_numbers.push((start..self.code.len(), number));
        }
        if is_styled_as_line(element) && !self.code[start..].ends_with('\n') {
            self.code.push('\n');
        }
    }

    fn is_at_line_start(&self) -> bool {
        self.code.is_empty() || self.code.ends_with('\n')
    }

    fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.code.push('\n');
        }
    }

    /// Removes line numbers that no class or style gives away.
    ///
    /// Data can count up from line to line too, but only a style can set a number off from the word
    /// that directly follows it.
    fn remove_line_numbers(&mut self) {
        let numbers = &self.leading_numbers;
        let counts_every_line = numbers.len() > 1
            && numbers.len() == without_blank_ends(&self.code).lines().count()
            && numbers
                .windows(2)
                .all(|pair| pair[0].1.checked_add(1) == Some(pair[1].1));
        let runs_into_a_word = |range: &Range<usize>| {
            let (number, rest) = self.code.split_at_checked(range.end).unwrap_or_default();
            !number.ends_with(' ') && rest.starts_with(char::is_alphabetic)
        };
        if !counts_every_line || !numbers.iter().any(|(range, _)| runs_into_a_word(range)) {
            return;
        }
        let mut code = String::new();
        let mut position = 0;
        for (range, _) in numbers {
            code.push_str(self.code.get(position..range.start).unwrap_or_default());
            position = range.end;
        }
        code.push_str(self.code.get(position..).unwrap_or_default());
        self.code = code;
    }
}

fn is_line(node: DomNode<'_>) -> bool {
    node.is_block() && !matches!(node.name(), "td" | "th")
}

/// Whether a `<span>` is a line that only its style parts from the next.
fn is_styled_as_line(node: DomNode<'_>) -> bool {
    let has_line_class = |node: DomNode<'_>| {
        node.classes()
            .any(|class| matches!(class, "line" | "code-line" | "token-line"))
    };
    !is_line(node) && has_line_class(node) && node.next().is_some_and(has_line_class)
}

/// Without the blank lines at either end. The first line keeps its indentation.
pub fn without_blank_ends(code: &str) -> &str {
    let code = code.trim_end();
    let blanks = &code[..code.len() - code.trim_start().len()];
    &code[blanks.rfind('\n').map_or(0, |newline| newline + 1)..]
}

/// The language that the block, its `<code>` or a wrapper names, or nothing.
pub fn language(block: DomNode<'_>) -> &str {
    let inner = block.children().filter(|child| child.name() == "code");
    let mut candidates = inner.chain(block.lineage().take(3));
    let named = candidates.find_map(language_named_by).unwrap_or_default();
    let is_a_name = named
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"+-#_".contains(&byte));
    if is_a_name && !matches!(named, "default" | "none") {
        named
    } else {
        ""
    }
}

/// The language that an element's own classes or attributes name.
pub fn language_named_by(node: DomNode<'_>) -> Option<&str> {
    const PREFIXES: [&str; 4] = ["language-", "lang-", "highlight-source-", "highlight-"];
    for class in node.classes() {
        // rustdoc names its own language bare.
        if class == "rust" {
            return Some(class);
        }
        if let Some(language) = PREFIXES
            .iter()
            .find_map(|prefix| class.strip_prefix(prefix))
        {
            return Some(language);
        }
    }
    let in_data = node
        .custom_attribute("data-lang")
        .or(node.custom_attribute("data-language"));
    if in_data.is_none() && node.is_pre() {
        return node.attribute(local_name!("lang"));
    }
    in_data
}
