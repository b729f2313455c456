//! Finds the blocks of code that are no `<pre>`, and the columns of line numbers beside code.

use super::code::{code_text, language_named_by, without_blank_ends};
use super::controls::{holds_only_numbers, is_line_number};
use super::dom::DomNode;
use super::metrics::PageMetrics;
use super::style::WhiteSpace;

/// Classes that highlighters and editors give to a block of code, without dashes and capitals.
#[rustfmt::skip]
const CODE_CLASSES: &[&str] = &[
    "cmcontent", "code", "codeblock", "codebox", "codehilite", "codemirrorcode", "codesample", "codesnippet",
    "hljs", "prettyprint", "programlisting", "shiki", "snippet", "sourcecode", "terminal", "viewlines",
];

/// The two-letter names of programming languages. Any other is taken for a spoken language's.
const SHORT_LANGUAGES: &[&str] = &[
    "cs", "go", "hs", "js", "kt", "md", "py", "rb", "rs", "sh", "ts",
];

/// Whether an element that is no `<pre>` holds lines of code, and nothing else.
pub fn is_listing(node: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    let contents = page.contents(node);
    if contents.has_pre || contents.has_heading {
        return false;
    }
    if node.name() == "table" {
        return has_a_row_for_each_line(node);
    }
    // Doxygen links every name in its code.
    if node.has_class("fragment") && node.children().any(|child| child.has_class("line")) {
        return true;
    }
    let style = page.style(node);
    let is_code_element = matches!(node.name(), "code" | "kbd" | "samp" | "tt");
    if !is_code_element
        && !is_marked_as_code(node, page)
        && style.white_space != WhiteSpace::Wrapped
    {
        return false;
    }
    let holds_more_than_code = !is_code_element
        && node.subtree().skip(1).any(|below| {
            matches!(below.name(), "a" | "p" | "ul" | "dl" | "table" | "img")
                // A wrapper also holds a file's name or a toolbar, so the innermost block is the code.
                || (below.is_block() && !is_line_like(below) && is_marked_as_code(below, page))
        });
    if holds_more_than_code {
        return false;
    }
    let code = code_text(node, page);
    let code = without_blank_ends(&code);
    if !code.contains('\n') {
        let is_aligned = style.white_space == WhiteSpace::Preformatted && code.contains("  ");
        return is_aligned && node.is_block();
    }
    if is_code_element {
        return style.white_space != WhiteSpace::Inherited
            || breaks_its_lines(node, page)
            || language_named_by(node).is_some()
            || stands_alone(node);
    }
    // Where blanks show, indentation is meant.
    is_marked_as_code(node, page) || code.contains("\n ") || code.contains("\n\t")
}

/// Whether the element's style, class or language says that it is code.
fn is_marked_as_code(node: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    let style = page.style(node);
    if style.white_space == WhiteSpace::Preformatted {
        return true;
    }
    if !node.is_block() {
        return false;
    }
    let first_child = node.children().find(|child| !child.is_blank());
    let has_preformatted_lines = first_child.is_some_and(|line| {
        line.is_block()
            && page.style(line).white_space == WhiteSpace::Preformatted
            && is_line_like(line)
    });
    let has_tokens = || node.children().any(|child| child.name() == "span");
    let is_code_class = |class: &str| {
        let letters = class.to_ascii_lowercase().replace(['-', '_'], "");
        CODE_CLASSES.contains(&&*letters) || (class == "highlight" && has_tokens())
    };
    let by_class = node
        .classes()
        .find_map(|class| class.strip_prefix("language-"));
    let language = by_class
        .or(node.custom_attribute("data-lang"))
        .or(node.custom_attribute("data-language"));
    let is_programming_language = |name: &str| {
        let first_part = name.split(['-', '_']).next().unwrap_or_default();
        first_part.len() != 2 || SHORT_LANGUAGES.contains(&name)
    };
    has_preformatted_lines
        || (style.is_monospace && node.name() == "div")
        || language.is_some_and(is_programming_language)
        || node.classes().any(is_code_class)
}

/// Whether a block is one of a series, as the lines of a listing are.
fn is_line_like(block: DomNode<'_>) -> bool {
    let is_alike =
        |other: DomNode<'_>| other.name() == block.name() && other.classes().eq(block.classes());
    let next = block.following().find(|other| !other.is_blank());
    let previous = block.preceding().find(|other| !other.is_blank());
    next.is_some_and(is_alike) || previous.is_some_and(is_alike)
}

/// Whether a table is laid out as GitHub's files are: a row for each line, with its number first.
fn has_a_row_for_each_line(table: DomNode<'_>) -> bool {
    let mut rows = table.children().flat_map(DomNode::children);
    let Some(row) = rows.find(|row| row.name() == "tr") else {
        return false;
    };
    let is_code = |cell: DomNode<'_>| cell.classes().any(|class| class.contains("code"));
    row.children().any(|cell| cell.has_class("blob-code"))
        || (row.children().any(is_line_number) && row.children().any(is_code))
}

fn breaks_its_lines(code: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    page.contents(code).has_block || code.children().any(|child| child.name() == "br")
}

/// Whether a `<code>` has only blocks beside it. Where a sentence could stand, a line break is the HTML's own.
fn stands_alone(code: DomNode<'_>) -> bool {
    let in_a_container = code.parent().is_some_and(|parent| {
        parent.is_block()
            && parent.heading_level().is_none()
            && !matches!(parent.name(), "p" | "td" | "th" | "li" | "dt" | "summary")
    });
    let next = code.following().find(|other| !other.is_blank());
    let previous = code.preceding().find(|other| !other.is_blank());
    in_a_container && next.is_none_or(DomNode::is_block) && previous.is_none_or(DomNode::is_block)
}

/// Whether `node` only counts the lines of the code that stands next to it in the same box.
pub fn is_gutter(node: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    if page.contents(node).text == 0 || node.preceding().any(|other| !other.is_blank()) {
        return false;
    }
    let mut others = node.following().filter(|other| !other.is_blank());
    let (Some(neighbour), None) = (others.next(), others.next()) else {
        return false;
    };
    // Two bare `<pre>` in a row are more likely a program's output and its next example.
    if !page.contents(neighbour).has_pre || node.is_pre() || !holds_only_numbers(node) {
        return false;
    }
    let line_count = without_blank_ends(&code_text(neighbour, page))
        .lines()
        .count();
    let numbers = code_text(node, page);
    let counted = (1..=line_count).map(|number| number.to_string());
    line_count > 1 && numbers.split_whitespace().eq(counted)
}
