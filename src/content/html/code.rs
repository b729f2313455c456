//! The text and the language of a piece of code, from under its highlighting.

use html5ever::local_name;

use super::survey::{is_control, is_never_text};
use super::tree::Node;

/// The text with its blanks as they are. Highlighters make lines with `<br>` and blocks too.
pub fn text(node: Node<'_>) -> String {
    let mut code = String::new();
    collect(node, &mut code);
    if code.contains('\u{a0}') {
        code.replace('\u{a0}', " ")
    } else {
        code
    }
}

fn collect(node: Node<'_>, code: &mut String) {
    let end_line = |code: &mut String| {
        if !code.is_empty() && !code.ends_with('\n') {
            code.push('\n');
        }
    };
    let mut after_block = false;
    for child in node
        .children()
        .filter(|child| !is_never_text(*child) && !is_control(*child))
    {
        let is_line = child.is_block() && !matches!(child.name(), "td" | "th");
        match child.as_text() {
            Some(text) => code.push_str(
                text.strip_prefix('\n')
                    .filter(|_| after_block)
                    .unwrap_or(text),
            ),
            None if child.name() == "br" => code.push('\n'),
            None if is_line => {
                end_line(code);
                let start = code.len();
                collect(child, code);
                // An empty block between others is a blank line.
                let is_blank_line =
                    code.len() == start && after_block && child.children().next().is_none();
                code.extend(
                    (is_blank_line || (code.len() > start && !code.ends_with('\n')))
                        .then_some('\n'),
                );
            }
            None if is_styled_as_line(child) => {
                let start = code.len();
                collect(child, code);
                code.extend((!code[start..].ends_with('\n')).then_some('\n'));
            }
            None => collect(child, code),
        }
        after_block = is_line;
    }
}

/// Whether a `<span>` is a line that only its style parts from the next.
fn is_styled_as_line(node: Node<'_>) -> bool {
    let is_line = |node: Node<'_>| {
        node.classes()
            .any(|class| matches!(class, "line" | "code-line" | "token-line"))
    };
    is_line(node) && node.next().is_some_and(is_line)
}

/// Whether an element that is no `<pre>` holds code: by its style, or as GitHub's and Doxygen's markup has it.
pub fn is_listing(node: Node<'_>) -> bool {
    let first_row = || {
        node.children()
            .flat_map(Node::children)
            .find(|row| row.name() == "tr")
    };
    match node.name() {
        "table" => {
            first_row().is_some_and(|row| row.children().any(|cell| cell.has_class("blob-code")))
        }
        _ if node.style("white-space") == Some("pre") => !node
            .subtree()
            .any(|below| below.name() == "a" || below.heading_level().is_some()),
        _ => is_fragment(node),
    }
}

/// Doxygen's code blocks, which have no `<pre>`.
pub fn is_fragment(node: Node<'_>) -> bool {
    node.has_class("fragment") && node.children().any(|child| child.has_class("line"))
}

/// Without the blank lines at either end. The first line keeps its indentation.
pub fn without_blank_ends(code: &str) -> &str {
    let code = code.trim_end();
    let blanks = &code[..code.len() - code.trim_start().len()];
    &code[blanks.rfind('\n').map_or(0, |newline| newline + 1)..]
}

/// Whether a `<code>` of several lines breaks them itself, or stands alone in its parent.
pub fn is_styled_as_block(node: Node<'_>, code: &str) -> bool {
    let is_beside = |other: Node<'_>| {
        other.id != node.id && other.as_text().is_none_or(|text| !text.trim().is_empty())
    };
    let stands_alone = |parent: Node<'_>| {
        matches!(parent.name(), "div" | "figure") && !parent.children().any(is_beside)
    };
    let has_breaks = || node.children().any(|child| child.name() == "br");
    code.trim().contains('\n') && (has_breaks() || node.parent().is_some_and(stands_alone))
}

/// The language that the block, its `<code>` or a wrapper names, or nothing.
pub fn language(block: Node<'_>) -> &str {
    let inner = block.children().filter(|child| child.name() == "code");
    let named = inner
        .chain(block.lineage().take(3))
        .find_map(language_of)
        .unwrap_or_default();
    let is_a_name = named
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"+-#_".contains(&byte));
    if is_a_name && !matches!(named, "default" | "none") {
        named
    } else {
        ""
    }
}

fn language_of(node: Node<'_>) -> Option<&str> {
    let prefixes = ["language-", "lang-", "highlight-source-", "highlight-"];
    let by_class = node.classes().find_map(|class| {
        // rustdoc names its own language bare.
        prefixes
            .iter()
            .find_map(|prefix| class.strip_prefix(prefix))
            .or((class == "rust").then_some(class))
    });
    let by_data = || {
        node.attributes()
            .iter()
            .find(|(name, _)| matches!(&**name, "data-lang" | "data-language"))
    };
    let on_the_block = || {
        node.attribute(local_name!("lang"))
            .filter(|_| node.is_code_block())
    };
    by_class
        .or_else(|| by_data().map(|(_, value)| &**value))
        .or_else(on_the_block)
}
