//! Lists, definitions and quotations.

use html5ever::local_name;

use super::PageRenderer;
use crate::content::html::dom::DomNode;
use crate::content::html::writer::{LineFlow, Spacing};

impl<'t> PageRenderer<'_, 't> {
    pub(super) fn list(&mut self, list: DomNode<'t>) {
        let number_in = |node: DomNode<'t>, name| node.attribute(name)?.trim().parse::<u32>().ok();
        let is_nested = list.parent().is_some_and(|parent| parent.name() == "li");
        self.out.space(if is_nested {
            Spacing::Line
        } else {
            Spacing::Paragraph
        });
        let mut number = number_in(list, local_name!("start")).unwrap_or(1);
        let mut is_first = true;
        for child in list.children() {
            if child.name() != "li" || self.is_left_out(child) {
                self.node(child);
                continue;
            }
            number = number_in(child, local_name!("value")).unwrap_or(number);
            let marker = match list.name() {
                "ol" => format!("{number}. "),
                _ => "- ".to_owned(),
            };
            self.out.space(Spacing::Line);
            if !is_first {
                self.out.tighten();
            }
            self.enter(child, |this, item| {
                this.indented(item, &marker, &" ".repeat(marker.len()))
            });
            number = number.saturating_add(1);
            is_first = false;
        }
        self.out.space(Spacing::Paragraph);
    }

    pub(super) fn quotation(&mut self, node: DomNode<'t>) {
        self.out.space(Spacing::Paragraph);
        self.indented(node, "> ", "> ");
        self.out.space(Spacing::Paragraph);
    }

    /// The children, with `first` ahead of their first line and `rest` ahead of the others.
    fn indented(&mut self, node: DomNode<'t>, first: &str, rest: &str) {
        if self.out.flow() != LineFlow::Lines {
            self.children(node);
            return;
        }
        self.out.indent(first.to_owned(), rest.to_owned());
        self.children(node);
        self.out.outdent();
    }

    /// Definitions are not indented, which keeps their code as the page has it.
    pub(super) fn definitions(&mut self, list: DomNode<'t>) {
        let outer_level = self.heading_level;
        let mut first_of_terms = self.targets.len();
        self.out.space(Spacing::Paragraph);
        for child in list.children() {
            if child.name() != "dd" || self.is_left_out(child) {
                self.node(child);
                continue;
            }
            let of_terms = first_of_terms..self.targets.len();
            self.heading_level = outer_level + 1;
            self.enter(child, Self::block);
            self.heading_level = outer_level;
            // A link to a term is meant for its definition too.
            for target in &mut self.targets[of_terms] {
                target.range.end = self.out.position();
            }
            first_of_terms = self.targets.len();
        }
        self.out.space(Spacing::Paragraph);
    }
}
