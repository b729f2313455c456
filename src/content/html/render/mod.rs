//! Walks the tree, and writes each element as Markdown according to its role.

mod lists;
mod tables;

use html5ever::local_name;
use url::Url;

use super::code::{code_text, language, without_blank_ends};
use super::controls::is_control;
use super::dom::DomNode;
use super::formula;
use super::furniture::{PageScope, is_furniture};
use super::links::{LinkTarget, absolute_url, is_permalink_sign, target_names};
use super::listing::is_gutter;
use super::metrics::PageMetrics;
use super::role::{ElementRole, icon_label, is_signature};
use super::style::WhiteSpace;
use super::writer::{LineFlow, MarkdownWriter, Spacing};
use crate::error::Result;

const STRIKE_MARK: &str = "~~";

/// The Markdown of `parts`, and the places in it that fragments lead to. Links are resolved against `base`.
pub fn render<'t>(
    parts: &[DomNode<'t>],
    page: &PageMetrics<'t>,
    scope: PageScope,
    base: &Url,
) -> Result<(String, Vec<LinkTarget>)> {
    let mut renderer = PageRenderer {
        page,
        scope,
        base,
        out: MarkdownWriter::default(),
        targets: Vec::new(),
        heading_level: 1,
        inside: Surroundings::default(),
    };
    for &part in parts {
        renderer.enter(part, PageRenderer::element);
    }
    Ok((renderer.out.finish()?, renderer.targets))
}

/// One walk over a page.
struct PageRenderer<'p, 't> {
    page: &'p PageMetrics<'t>,
    scope: PageScope,
    base: &'p Url,
    out: MarkdownWriter,
    targets: Vec<LinkTarget>,
    /// The level of the heading above, under which a signature becomes the next.
    heading_level: usize,
    inside: Surroundings,
}

/// What the elements round the current one are. Each element's changes end with it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    heading: bool,
    /// A signature is to be copied whole, so it gets no marks.
    signature: bool,
    link: bool,
    strong: bool,
    emphasis: bool,
    /// A style makes the line breaks of the text show.
    kept_lines: bool,
    /// The text is struck out. A mark cannot reach across blocks, so each run of text gets its own.
    struck: bool,
    /// Such a mark is open.
    strike_mark: bool,
}

impl<'t> PageRenderer<'_, 't> {
    /// Writes an element with `write`, in its style, and notes where a fragment that names it leads.
    fn enter(&mut self, node: DomNode<'t>, write: impl FnOnce(&mut Self, DomNode<'t>)) {
        let outer = self.inside;
        let style = self.page.style(node);
        self.inside.struck |= style.is_struck;
        self.inside.kept_lines |= style.white_space != WhiteSpace::Inherited;
        let start = self.out.position();
        write(self, node);
        self.note_targets(node, start);
        self.inside = outer;
    }

    fn note_targets(&mut self, node: DomNode<'t>, start: usize) {
        for name in target_names(node) {
            let range = start..self.out.position();
            self.targets.push(LinkTarget { name, range });
        }
    }

    /// For content that is written in one piece: every target within leads to its start.
    fn note_targets_below(&mut self, node: DomNode<'t>, start: usize) {
        for below in node.subtree().skip(1) {
            self.note_targets(below, start);
        }
    }

    fn is_left_out(&self, node: DomNode<'t>) -> bool {
        node.is_never_text()
            || is_control(node, self.page)
            || is_gutter(node, self.page)
            || (self.scope == PageScope::Main && is_furniture(node, self.page))
    }

    /// Writes the children, with one pair of marks round each run of struck ones.
    fn children(&mut self, parent: DomNode<'t>) {
        let mut strike = None;
        let may_mark = !self.inside.strike_mark;
        for child in parent.children() {
            let is_struck = self.inside.struck || self.page.style(child).is_struck;
            let needs_mark = may_mark && is_struck && !self.page.contents(child).has_block;
            if needs_mark && strike.is_none() {
                strike = Some(self.out.open(STRIKE_MARK));
            } else if !needs_mark && let Some(opened) = strike.take() {
                self.out.close(opened, STRIKE_MARK);
            }
            self.inside.strike_mark = needs_mark || !may_mark;
            self.node(child);
        }
        if let Some(opened) = strike {
            self.out.close(opened, STRIKE_MARK);
        }
        self.inside.strike_mark = !may_mark;
    }

    fn node(&mut self, node: DomNode<'t>) {
        if self.out.is_full() {
            return;
        }
        if let Some(text) = node.as_text() {
            self.text(node, text);
        } else if let Some(tex) = formula::in_script(node) {
            self.out.prose(&tex);
        } else if self.out.flow() == LineFlow::Cell
            && let Some(label) = icon_label(node, self.page)
        {
            self.out.prose(label);
        } else if !self.is_left_out(node) {
            self.enter(node, Self::element);
        }
    }

    fn text(&mut self, node: DomNode<'t>, text: &str) {
        // rustdoc puts a dot before its link to the source.
        if text == " · " && node.next().is_some_and(|next| is_control(next, self.page)) {
            return;
        }
        if self.inside.kept_lines {
            self.out.lines(text);
        } else {
            self.out.prose(text);
        }
    }

    fn element(&mut self, node: DomNode<'t>) {
        match ElementRole::of(node, self.page) {
            ElementRole::Heading { level } => {
                self.heading_level = level;
                self.heading(node, level);
            }
            ElementRole::Signature => self.heading(node, self.heading_level + 1),
            ElementRole::DocumentedItem => self.documented_item(node),
            ElementRole::Link => self.link(node),
            ElementRole::Strong if !self.inside.strong && !self.inside.heading => {
                self.inside.strong = true;
                self.marked(node, "**", "**");
            }
            ElementRole::Emphasis if !self.inside.emphasis && !self.inside.heading => {
                self.inside.emphasis = true;
                self.marked(node, "*", "*");
            }
            ElementRole::Marked(open, close) => self.marked(node, open, close),
            ElementRole::CodeSpan | ElementRole::CodeBlock if self.inside.signature => {
                self.children(node)
            }
            ElementRole::CodeBlock if !self.inside.heading => self.code_block(node),
            ElementRole::CodeSpan | ElementRole::CodeBlock => self.code_span(node),
            ElementRole::LineBreak => self.out.space(Spacing::Line),
            ElementRole::Image => self.image(node),
            ElementRole::Frame => self.frame(node),
            ElementRole::Words(words) => self.out.prose(&words),
            ElementRole::List => self.list(node),
            ElementRole::Definitions => self.definitions(node),
            ElementRole::Quotation => self.quotation(node),
            ElementRole::Table => self.table(node),
            ElementRole::Cell => {
                self.on_one_line(node, "", "");
                if node.next().is_some() {
                    self.out.prose(" | ");
                }
            }
            ElementRole::Label => self.label(node),
            ElementRole::Block => self.block(node),
            ElementRole::Inline | ElementRole::Strong | ElementRole::Emphasis => {
                self.children(node)
            }
        }
    }

    /// A button or a label, set off from the next word as its style would.
    fn label(&mut self, node: DomNode<'t>) {
        self.children(node);
        let next = node.lineage().find_map(DomNode::next);
        let next_text = next.and_then(DomNode::as_text).unwrap_or_default();
        if !next_text.starts_with(|c: char| c.is_ascii_punctuation()) {
            self.out.space(Spacing::Space);
        }
    }

    fn block(&mut self, node: DomNode<'t>) {
        self.out.space(Spacing::Paragraph);
        self.children(node);
        self.out.space(Spacing::Paragraph);
    }

    /// The children between two marks, unless they are blocks, which no mark can reach across.
    fn marked(&mut self, node: DomNode<'t>, open: &str, close: &str) {
        if self.page.contents(node).has_block && self.out.flow() != LineFlow::OneLine {
            self.children(node);
            return;
        }
        let opened = self.out.open(open);
        self.children(node);
        self.out.close(opened, close);
    }

    fn on_one_line(&mut self, node: DomNode<'t>, open: &str, close: &str) {
        let flow = self.out.set_flow(LineFlow::OneLine);
        self.marked(node, open, close);
        self.out.set_flow(flow);
    }

    fn heading(&mut self, node: DomNode<'t>, level: usize) {
        if self.out.flow() != LineFlow::Lines {
            self.block(node);
            return;
        }
        self.inside.heading = true;
        self.inside.signature = is_signature(node);
        let quote = if self.inside.signature { "`" } else { "" };
        self.out.space(Spacing::Paragraph);
        self.on_one_line(
            node,
            &format!("{} {quote}", "#".repeat(level.min(6))),
            quote,
        );
        self.out.space(Spacing::Paragraph);
    }

    /// rustdoc puts an item's version ahead of its signature, where it would end the item before.
    fn documented_item(&mut self, node: DomNode<'t>) {
        let mut children: Vec<_> = node.children().collect();
        children.sort_by_key(|&child| !is_signature(child));
        for child in children {
            self.node(child);
        }
        self.out.space(Spacing::Paragraph);
    }

    fn link(&mut self, node: DomNode<'t>) {
        let Some(href) = node.attribute(local_name!("href")) else {
            self.children(node);
            return;
        };
        let contents = self.page.contents(node);
        if contents.text <= 4 && href.contains('#') && is_permalink_sign(&node.words()) {
            self.note_targets_below(node, self.out.position());
            return;
        }
        let is_plain = self.inside.link
            || self.inside.signature
            || (self.inside.heading && href.starts_with('#'));
        let url = match absolute_url(self.base, href) {
            Some(url) if !is_plain => url,
            _ => return self.children(node),
        };
        self.inside.link = true;
        if contents.has_pre || contents.has_table || contents.has_heading {
            self.block(node);
            self.out.markup(&format!("<{url}>"));
            self.out.space(Spacing::Paragraph);
            return;
        }
        let spacing = if contents.has_block {
            Spacing::Line
        } else {
            Spacing::None
        };
        self.out.space(spacing);
        self.on_one_line(node, "[", &format!("]({url})"));
        self.out.space(spacing);
    }

    fn source_of(&self, node: DomNode<'t>) -> Option<String> {
        absolute_url(self.base, node.attribute(local_name!("src"))?)
    }

    /// An image with no description is decoration, or of no use to a reader of text.
    fn image(&mut self, node: DomNode<'t>) {
        let description = node.attribute(local_name!("alt")).unwrap_or_default();
        if description.trim().is_empty() {
            return;
        }
        match self.source_of(node) {
            Some(source) if !self.inside.link => {
                let opened = self.out.open("![");
                self.out.prose(description.trim());
                self.out.close(opened, &format!("]({source})"));
            }
            _ => self.out.prose(description),
        }
    }

    fn frame(&mut self, node: DomNode<'t>) {
        if let Some(source) = self.source_of(node) {
            self.out.space(Spacing::Paragraph);
            self.out.markup(&format!("Frame: <{source}>"));
        }
    }

    fn code_span(&mut self, node: DomNode<'t>) {
        let start = self.out.position();
        let code = code_text(node, self.page);
        if code.starts_with(char::is_whitespace) {
            self.out.space(Spacing::Space);
        }
        let words: Vec<_> = code.split_whitespace().collect();
        if !words.is_empty() {
            self.out.code_span(&words.join(" "));
        }
        if code.ends_with(char::is_whitespace) {
            self.out.space(Spacing::Space);
        }
        self.note_targets_below(node, start);
    }

    fn code_block(&mut self, node: DomNode<'t>) {
        let start = self.out.position();
        let code = code_text(node, self.page);
        let code = without_blank_ends(&code);
        if self.inside.struck && !code.is_empty() {
            self.out.space(Spacing::Paragraph);
            self.out.markup("Struck out:");
        }
        if self.out.flow() == LineFlow::Lines && !code.is_empty() {
            self.out.code_block(language(node), code);
        } else {
            for line in code.lines().filter(|line| !line.trim().is_empty()) {
                self.out.space(Spacing::Line);
                self.out.code_span(line);
                self.out.space(Spacing::Line);
            }
        }
        self.note_targets_below(node, start);
    }
}
