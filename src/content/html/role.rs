//! What an element is to a reader of its text, whatever its tag says.

use html5ever::local_name;

use super::controls::is_part_of_the_text;
use super::dom::DomNode;
use super::formula;
use super::listing::is_listing;
use super::metrics::PageMetrics;

/// How an element is written as Markdown.
pub enum ElementRole {
    Heading {
        level: usize,
    },
    /// The declaration of a documented item, in a list of terms. As a heading it can be listed and selected.
    Signature,
    /// rustdoc's box round a signature and its version.
    DocumentedItem,
    Link,
    Strong,
    Emphasis,
    /// Raised or lowered text, with the marks that go before and after it.
    Marked(&'static str, &'static str),
    CodeSpan,
    CodeBlock,
    LineBreak,
    Image,
    /// Its content is another page.
    Frame,
    /// A formula, a checkbox or the like, as these words.
    Words(String),
    List,
    Definitions,
    Quotation,
    Table,
    /// A cell of a table that is made of `<div>`s or `<span>`s.
    Cell,
    /// A button or a label, which only its style sets apart from the next.
    Label,
    Block,
    Inline,
}

impl ElementRole {
    pub fn of(node: DomNode<'_>, page: &PageMetrics<'_>) -> Self {
        if let Some(level) = node.heading_level()
            && !node.parent().is_some_and(is_admonition)
        {
            return Self::Heading { level };
        }
        match node.name() {
            "a" => Self::Link,
            "b" | "strong" => Self::Strong,
            "i" | "em" => Self::Emphasis,
            "sup" | "sub" => match formula::raised_or_lowered_marks(node) {
                Some((open, close)) => Self::Marked(open, close),
                None => Self::Inline,
            },
            "br" => Self::LineBreak,
            "img" => Self::Image,
            "frame" => Self::Frame,
            "math" => Self::Words(formula::of_mathml(node)),
            "input" => Self::Words(input_text(node, page).to_owned()),
            "ul" | "ol" | "menu" => Self::List,
            "dl" => Self::Definitions,
            "dt" if is_signature(node) => Self::Signature,
            "section" if node.children().any(is_signature) => Self::DocumentedItem,
            "textarea" => Self::CodeBlock,
            _ if node.is_pre() || is_listing(node, page) => Self::CodeBlock,
            "code" | "kbd" | "samp" | "tt" if !page.contents(node).has_pre => Self::CodeSpan,
            "blockquote" => Self::Quotation,
            "table" => Self::Table,
            "div" | "span" if is_cell(node, page) => Self::Cell,
            "button" | "label" => Self::Label,
            _ if node.is_block() => Self::Block,
            _ => Self::Inline,
        }
    }
}

/// Whether `node` is marked as rustdoc and Sphinx mark the declaration of what they document.
pub fn is_signature(node: DomNode<'_>) -> bool {
    node.has_class("code-header")
        || node.has_class("sig")
        || (node.name() == "dt" && node.children().any(|child| child.has_class("descname")))
}

/// The label of an icon that is all that its cell holds, such as a tick for "Yes".
pub fn icon_label<'t>(node: DomNode<'t>, page: &PageMetrics<'_>) -> Option<&'t str> {
    if !matches!(node.name(), "svg" | "i" | "span") || page.contents(node.parent()?).text > 0 {
        return None;
    }
    node.attribute(local_name!("aria-label"))
        .or(node.attribute(local_name!("title")))
}

/// A boxed note, whose title would otherwise head all the text after the box.
fn is_admonition(node: DomNode<'_>) -> bool {
    let is_box = node
        .classes()
        .any(|class| matches!(class, "note" | "tip" | "caution" | "important" | "warning"));
    is_box
        && node
            .children()
            .filter_map(DomNode::heading_level)
            .nth(1)
            .is_none()
}

fn is_cell(node: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    matches!(
        node.role(),
        "cell" | "gridcell" | "columnheader" | "rowheader"
    ) && !node.children().any(|child| page.contents(child).has_block)
}

/// The tick of a task, or the words on a button in a sentence.
fn input_text<'t>(input: DomNode<'t>, page: &PageMetrics<'_>) -> &'t str {
    let opens_an_item = input.parent().is_some_and(|parent| parent.name() == "li")
        && input.next().is_some_and(|next| next.as_text().is_some());
    let is_a_task = opens_an_item || input.has_attribute(local_name!("disabled"));
    match input.attribute(local_name!("type")) {
        Some("checkbox") if is_a_task && input.has_attribute(local_name!("checked")) => "[x] ",
        Some("checkbox") if is_a_task => "[ ] ",
        Some("button" | "submit") if is_part_of_the_text(input, page) => {
            input.attribute(local_name!("value")).unwrap_or_default()
        }
        _ => "",
    }
}
