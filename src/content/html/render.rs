//! Walks the tree and writes each element as Markdown.

use std::mem;

use html5ever::local_name;
use percent_encoding::percent_decode_str;
use url::Url;

use super::survey::{Survey, is_control, is_never_text};
use super::tree::Node;
use super::writer::{Flow, Gap, Writer};
use super::{Anchor, Scope, code, formula};

pub struct Renderer<'s, 't> {
    pub survey: &'s Survey<'t>,
    pub out: Writer,
    pub anchors: Vec<Anchor>,
    scope: Scope,
    base: &'s Url,
    /// The level of the heading above, under which a signature becomes the next.
    level: usize,
    inside: Inside,
}

#[derive(Clone, Copy, Default)]
struct Inside {
    heading: bool,
    /// A signature is to be copied whole, so it gets no marks.
    signature: bool,
    link: bool,
    strong: bool,
    emphasis: bool,
}

impl<'s, 't> Renderer<'s, 't> {
    pub fn new(survey: &'s Survey<'t>, scope: Scope, base: &'s Url) -> Self {
        Self {
            survey,
            out: Writer::default(),
            anchors: Vec::new(),
            scope,
            base,
            level: 1,
            inside: Inside::default(),
        }
    }

    pub fn is_left_out(&self, node: Node<'_>) -> bool {
        is_never_text(node)
            || is_control(node)
            || (self.scope == Scope::Main && self.survey.is_furniture(node))
    }

    pub fn children(&mut self, node: Node<'t>) {
        self.nodes(node.children(), "", |_, _| {});
    }

    /// Writes `nodes`, and those of them that are called `name` with `write`.
    fn nodes(
        &mut self,
        nodes: impl Iterator<Item = Node<'t>>,
        name: &str,
        mut write: impl FnMut(&mut Self, Node<'t>),
    ) {
        for child in nodes {
            match child.as_text() {
                _ if self.out.is_full() => break,
                Some(" · ") if child.next().is_some_and(is_control) => {}
                Some(text) => self.out.prose(text),
                None if let Some(tex) = formula::in_script(child) => self.out.prose(&tex),
                None if let Some(label) = self.icon_label(child) => self.out.prose(label),
                None if self.is_left_out(child) => {}
                None if child.name() == name => self.anchored(child, &mut write),
                None => self.anchored(child, Self::element),
            }
        }
    }

    /// Writes `node` with `write`, and notes where a `#fragment` that names it leads.
    pub fn anchored(&mut self, node: Node<'t>, write: impl FnOnce(&mut Self, Node<'t>)) {
        let start = self.out.position();
        write(self, node);
        self.note_anchor(node, start);
    }

    fn note_anchor(&mut self, node: Node<'t>, start: usize) {
        let name = node
            .attribute(local_name!("name"))
            .filter(|_| node.name() == "a");
        for name in node.attribute(local_name!("id")).into_iter().chain(name) {
            // rustdoc escapes its ids as it would a URL.
            let name = percent_decode_str(name).decode_utf8_lossy().into_owned();
            self.anchors.push(Anchor {
                name,
                range: start..self.out.position(),
            });
        }
    }

    pub fn element(&mut self, node: Node<'t>) {
        if let Some(level) = node
            .heading_level()
            .filter(|_| !node.parent().is_some_and(is_admonition))
        {
            self.level = level;
            return self.heading(node, level);
        }
        match node.name() {
            "a" => self.link(node),
            "b" | "strong" => self.marked(node, "**", |inside| &mut inside.strong),
            "i" | "em" => self.marked(node, "*", |inside| &mut inside.emphasis),
            "s" | "del" | "strike" => self.span(node, "~~", "~~"),
            "sup" | "sub" if let Some((open, close)) = formula::marks_of_script(node) => {
                self.span(node, open, close)
            }
            "code" | "kbd" | "samp" | "tt" if !self.survey.weight(node).has_code_block => {
                self.code_span(node)
            }
            "br" => self.out.gap(Gap::Line),
            "img" => self.image(node),
            "math" => self.out.prose(&formula::of_mathml(node)),
            "input" => self.checkbox(node),
            "ul" | "ol" | "menu" => self.list(node),
            "blockquote" => self.quotation(node),
            "div" | "table" if code::is_listing(node) => self.code_block(node),
            "table" => self.table(node),
            "dl" => self.definitions(node),
            // As a heading, a documented function can be listed and selected.
            "dt" if is_signature(node) => self.heading(node, self.level + 1),
            "textarea" => self.code_block(node),
            "frame" => self.frame(node),
            "section" if node.children().any(is_signature) => self.documented_item(node),
            _ if node.is_code_block() => self.code_block(node),
            "div" | "span"
                if is_cell_by_role(node)
                    && !node
                        .children()
                        .any(|child| self.survey.weight(child).has_block) =>
            {
                self.on_one_line(|this| this.children(node));
                self.out
                    .prose(if node.next().is_some() { " | " } else { "" });
            }
            _ if node.is_block() => self.block(node),
            // Buttons in a row are set apart by their style alone.
            "button" | "label" => {
                self.children(node);
                self.out.gap(Gap::Space);
            }
            _ => self.children(node),
        }
    }

    pub fn block(&mut self, node: Node<'t>) {
        self.out.gap(Gap::Paragraph);
        self.children(node);
        self.out.gap(Gap::Paragraph);
    }

    fn heading(&mut self, node: Node<'t>, level: usize) {
        if self.out.flow() != Flow::Lines {
            return self.block(node);
        }
        let (outer, signature) = (self.inside, is_signature(node));
        let quote = if signature { "`" } else { "" };
        self.inside = Inside {
            heading: true,
            signature,
            ..outer
        };
        self.out.gap(Gap::Paragraph);
        self.on_one_line(|this| {
            this.span(
                node,
                &format!("{} {quote}", "#".repeat(level.min(6))),
                quote,
            )
        });
        self.out.gap(Gap::Paragraph);
        self.inside = outer;
    }

    /// rustdoc puts an item's version ahead of its signature, where it would end the item before.
    fn documented_item(&mut self, node: Node<'t>) {
        let (signatures, rest): (Vec<_>, Vec<_>) =
            node.children().partition(|child| is_signature(*child));
        self.nodes(signatures.into_iter().chain(rest), "", |_, _| {});
        self.out.gap(Gap::Paragraph);
    }

    fn on_one_line(&mut self, write: impl FnOnce(&mut Self)) {
        let flow = self.out.set_flow(Flow::OneLine);
        write(self);
        self.out.set_flow(flow);
    }

    fn span(&mut self, node: Node<'t>, open: &str, close: &str) {
        // A mark cannot reach across blocks.
        if !node.is_block() && self.holds_blocks(node) {
            return self.children(node);
        }
        let span = self.out.open(open);
        self.children(node);
        self.out.close(span, close);
    }

    fn holds_blocks(&self, node: Node<'t>) -> bool {
        self.out.flow() != Flow::OneLine && self.survey.weight(node).has_block
    }

    fn marked(&mut self, node: Node<'t>, mark: &str, state: fn(&mut Inside) -> &mut bool) {
        if self.inside.heading || mem::replace(state(&mut self.inside), true) {
            return self.children(node);
        }
        self.span(node, mark, mark);
        *state(&mut self.inside) = false;
    }

    fn link(&mut self, node: Node<'t>) {
        let Some(href) = node.attribute(local_name!("href")) else {
            return self.children(node);
        };
        let weight = self.survey.weight(node);
        if weight.text <= 4 && href.contains('#') && is_permalink_sign(&node.words()) {
            return node
                .subtree()
                .skip(1)
                .for_each(|below| self.note_anchor(below, self.out.position()));
        }
        let is_plain = self.inside.link
            || self.inside.signature
            || (self.inside.heading && href.starts_with('#'));
        let Some(target) = Some(href)
            .filter(|_| !is_plain)
            .and_then(|href| self.absolute(href))
        else {
            return self.children(node);
        };
        self.inside.link = true;
        if weight.has_code_block || weight.has_table || weight.has_heading {
            self.block(node);
            self.out.markup(&format!("<{target}>"));
            self.out.gap(Gap::Paragraph);
        } else {
            let gap = if weight.has_block {
                Gap::Line
            } else {
                Gap::None
            };
            self.out.gap(gap);
            self.on_one_line(|this| this.span(node, "[", &format!("]({target})")));
            self.out.gap(gap);
        }
        self.inside.link = false;
    }

    /// A link's target as Markdown can hold it, unless it is a script or inline data.
    fn absolute(&self, reference: &str) -> Option<String> {
        let url = self
            .base
            .join(reference)
            .ok()
            .filter(|url| !matches!(url.scheme(), "javascript" | "data" | "blob"))?;
        let url = url.as_str().replace(' ', "%20");
        let is_balanced = url.matches('(').count() == url.matches(')').count();
        Some(if is_balanced {
            url
        } else {
            url.replace('(', "%28").replace(')', "%29")
        })
    }

    /// An image with no description is decoration, or of no use to a reader of text.
    fn image(&mut self, node: Node<'t>) {
        let description = node.attribute(local_name!("alt")).unwrap_or_default();
        if description.trim().is_empty() {
            return;
        }
        match node
            .attribute(local_name!("src"))
            .and_then(|source| self.absolute(source))
        {
            Some(source) if !self.inside.link => {
                let span = self.out.open("![");
                self.out.prose(description.trim());
                self.out.close(span, &format!("]({source})"));
            }
            _ => self.out.prose(description),
        }
    }

    /// A frame's content is another page.
    fn frame(&mut self, node: Node<'t>) {
        if let Some(source) = node
            .attribute(local_name!("src"))
            .and_then(|source| self.absolute(source))
        {
            self.out.gap(Gap::Paragraph);
            self.out.markup(&format!("Frame: <{source}>"));
        }
    }

    /// In a table, a cell may say yes or no by an icon alone.
    fn icon_label(&self, node: Node<'t>) -> Option<&'t str> {
        let is_icon = self.out.flow() == Flow::Cell && matches!(node.name(), "svg" | "i" | "span");
        node.parent()
            .filter(|cell| is_icon && self.survey.weight(*cell).text == 0)?;
        node.attribute(local_name!("aria-label"))
            .or_else(|| node.attribute(local_name!("title")))
    }

    fn checkbox(&mut self, node: Node<'t>) {
        let opens_an_item = node.parent().is_some_and(|parent| parent.name() == "li")
            && node.next().is_some_and(|next| next.as_text().is_some());
        let is_a_task = opens_an_item || node.attribute(local_name!("disabled")).is_some();
        if is_a_task && node.attribute(local_name!("type")) == Some("checkbox") {
            self.out
                .prose(if node.attribute(local_name!("checked")).is_some() {
                    "[x] "
                } else {
                    "[ ] "
                });
        }
    }

    fn code_span(&mut self, node: Node<'t>) {
        if self.inside.signature {
            return self.children(node);
        }
        let code = code::text(node);
        // Some sites make a block of `<code>` by style alone.
        if !self.inside.heading && code::is_styled_as_block(node, &code) {
            return self.code_block(node);
        }
        self.anchors_below(node, |this| {
            this.out
                .prose(&code[..code.len() - code.trim_start().len()]);
            let words: Vec<_> = code.split_whitespace().collect();
            if !words.is_empty() {
                this.out.code_span(&words.join(" "));
            }
            this.out.prose(&code[code.trim_end().len()..]);
        });
    }

    fn code_block(&mut self, node: Node<'t>) {
        let code = code::text(node);
        let code = code::without_blank_ends(&code);
        self.anchors_below(node, |this| {
            if this.out.flow() == Flow::Lines && !code.is_empty() {
                return this.out.code_block(code::language(node), code);
            }
            for line in code.lines().filter(|line| !line.trim().is_empty()) {
                this.out.gap(Gap::Line);
                this.out.code_span(line);
                this.out.gap(Gap::Line);
            }
        });
    }

    /// For content that is written in one piece: every anchor within leads to its start.
    fn anchors_below(&mut self, node: Node<'t>, write: impl FnOnce(&mut Self)) {
        let start = self.out.position();
        write(self);
        node.subtree()
            .skip(1)
            .for_each(|below| self.note_anchor(below, start));
    }

    fn list(&mut self, node: Node<'t>) {
        let is_nested = node.parent().is_some_and(|parent| parent.name() == "li");
        let number_in = |node: Node<'_>, name| {
            node.attribute(name)
                .and_then(|value| value.trim().parse::<u32>().ok())
        };
        let mut number = number_in(node, local_name!("start")).unwrap_or(1);
        self.out
            .gap(if is_nested { Gap::Line } else { Gap::Paragraph });
        let mut is_first = true;
        self.nodes(node.children(), "li", |this, item| {
            number = number_in(item, local_name!("value")).unwrap_or(number);
            let marker = if node.name() == "ol" {
                format!("{number}. ")
            } else {
                "- ".to_owned()
            };
            number = number.saturating_add(1);
            this.out.gap(Gap::Line);
            if !mem::take(&mut is_first) {
                this.out.tighten();
            }
            this.indented(item, " ".repeat(marker.len()), marker);
        });
        self.out.gap(Gap::Paragraph);
    }

    fn quotation(&mut self, node: Node<'t>) {
        self.out.gap(Gap::Paragraph);
        self.indented(node, "> ".to_owned(), "> ".to_owned());
        self.out.gap(Gap::Paragraph);
    }

    fn indented(&mut self, node: Node<'t>, rest: String, first: String) {
        if self.out.flow() == Flow::Lines {
            self.out.indent(first, rest);
            self.children(node);
            self.out.outdent();
        } else {
            self.children(node);
        }
    }

    /// Definitions are not indented, which keeps their code as the page has it.
    fn definitions(&mut self, node: Node<'t>) {
        let (level, mut of_terms) = (self.level, self.anchors.len());
        self.out.gap(Gap::Paragraph);
        self.nodes(node.children(), "dd", |this, definition| {
            let terms = of_terms..this.anchors.len();
            this.level = level + 1;
            this.block(definition);
            this.level = level;
            // A link to a term is meant for its definition too.
            this.anchors[terms]
                .iter_mut()
                .for_each(|anchor| anchor.range.end = this.out.position());
            of_terms = this.anchors.len();
        });
        self.out.gap(Gap::Paragraph);
    }
}

/// As rustdoc and Sphinx mark the declaration of what they document.
fn is_signature(node: Node<'_>) -> bool {
    let names_an_object = || node.children().any(|child| child.has_class("descname"));
    node.classes()
        .any(|class| matches!(class, "code-header" | "sig"))
        || (node.name() == "dt" && names_an_object())
}

/// A boxed note, whose title would otherwise head all the text after the box.
fn is_admonition(node: Node<'_>) -> bool {
    let is_box = node
        .classes()
        .any(|class| matches!(class, "note" | "tip" | "caution" | "important" | "warning"));
    is_box
        && node
            .children()
            .filter_map(Node::heading_level)
            .nth(1)
            .is_none()
}

fn is_permalink_sign(text: &str) -> bool {
    matches!(text, "#" | "¶" | "§" | "🔗" | "\u{200b}" | "\u{f0c1}")
}

fn is_cell_by_role(node: Node<'_>) -> bool {
    matches!(
        node.role(),
        "cell" | "gridcell" | "columnheader" | "rowheader"
    )
}
