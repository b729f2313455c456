//! Line numbers, source links, copy buttons and the like: noise even in the whole page.

use html5ever::local_name;

use super::dom::DomNode;
use super::metrics::PageMetrics;

/// Classes that documentation generators give to controls set among the text.
const CONTROL_CLASSES: &[&str] = &["hideme", "katex-html", "mw-editsection", "viewcode-link"];

/// Classes of line numbers, and what such a class holds once its dashes and capitals are gone.
const LINE_NUMBER_CLASSES: &[&str] = &["ln", "lnt", "blob-num", "hljs-ln-n", "hljs-ln-numbers"];
const LINE_NUMBER_WORDS: &[&str] = &["gutter", "lineno", "linenum", "linenr"];

/// A button with more bytes of text than this is a card, or was never closed.
const LONGEST_LABEL: u32 = 60;

/// Whether `node` is for a visitor's mouse or eye, and no part of the text.
pub fn is_control(node: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    match node.name() {
        "button" => !is_part_of_the_text(node, page),
        // rustdoc's links to the source, and the line numbers there.
        "a" if node.has_class("src") || node.custom_attribute("data-nosnippet").is_some() => true,
        // Doxygen's tooltips.
        "div" if node.has_class("ttc") => {
            node.parent().is_some_and(|code| code.has_class("fragment"))
        }
        _ => node.classes().any(|class| CONTROL_CLASSES.contains(&class)) || is_line_number(node),
    }
}

/// Whether an element's class calls it a line number, and it holds nothing else.
///
/// Highlighters give such classes to whole lines and blocks too, to have them numbered.
pub fn is_line_number(node: DomNode<'_>) -> bool {
    let is_whole_line = node.has_class("code-line") || node.has_class("line") || node.is_pre();
    node.classes().any(names_line_numbers) && !is_whole_line && holds_only_numbers(node)
}

fn names_line_numbers(class: &str) -> bool {
    if LINE_NUMBER_CLASSES.contains(&class) {
        return true;
    }
    // Most classes are ruled out without a copy.
    if !class.contains("ine") && !class.contains("utter") {
        return false;
    }
    let letters = class.to_ascii_lowercase().replace(['-', '_'], "");
    LINE_NUMBER_WORDS.iter().any(|word| letters.contains(word))
}

/// Whether the text of `node` is only digits, blanks, and the marks that set a line number off.
pub fn holds_only_numbers(node: DomNode<'_>) -> bool {
    let fits =
        |c: char| c.is_ascii_digit() || c.is_whitespace() || matches!(c, '.' | ':' | '|' | '│');
    node.texts().flat_map(str::chars).all(fits)
}

/// Whether a button's words belong to a sentence, a heading or a cell, or are a question that it unfolds.
pub fn is_part_of_the_text(button: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    if button.role() == "tab" || page.contents(button).text > LONGEST_LABEL {
        return true;
    }
    let label = button.words();
    let unfolds = button.has_attribute(local_name!("aria-expanded"))
        || button.has_attribute(local_name!("aria-controls"));
    if unfolds && label.contains(' ') {
        return true;
    }
    let Some(block) = button.lineage().find(|above| above.is_block()) else {
        return false;
    };
    if block.name() == "p" {
        return true;
    }
    let is_beside_code = button.parent().is_some_and(DomNode::is_pre);
    let is_followed = button
        .next()
        .and_then(DomNode::as_text)
        .is_some_and(|text| !text.trim().is_empty());
    let says_copy = matches!(label.split(' ').next(), Some("Copy" | "copy" | "Copied!"));
    let copies = says_copy && (!is_followed || block.is_pre());
    let names_its_block =
        block.heading_level().is_some() || matches!(block.name(), "th" | "td" | "dt" | "summary");
    !is_beside_code && !copies && (names_its_block || page.has_running_text(block))
}
