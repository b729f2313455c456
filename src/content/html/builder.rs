//! Puts the nodes that html5ever's parser makes into a [`Dom`].

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::{Attribute, LocalName, Namespace, QualName, local_name, ns};

use super::dom::{Dom, DomData, DomId, ElementSpace};

/// A tree in the making. The parser has only a shared reference to it, hence the cells.
pub struct DomBuilder {
    pub dom: RefCell<Dom>,
    /// The greatest depth of any node so far.
    pub deepest: Cell<u32>,
    /// The node that was inserted last.
    pub latest: Cell<DomId>,
}

impl DomBuilder {
    pub fn new() -> Self {
        Self {
            dom: RefCell::new(Dom::new()),
            deepest: Cell::new(0),
            latest: Cell::new(DomId::DOCUMENT),
        }
    }

    fn insert(&self, child: NodeOrText<DomId>, parent: DomId, before: Option<DomId>) {
        let mut dom = self.dom.borrow_mut();
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => {
                if let Some(previous) = dom.child_before(parent, before)
                    && let DomData::Text(earlier) = &mut dom[previous].data
                {
                    earlier.push_tendril(&text);
                    return;
                }
                dom.add(DomData::Text(text))
            }
        };
        dom.attach(child, parent, before);
        self.deepest.set(self.deepest.get().max(dom[child].depth));
        self.latest.set(child);
    }
}

/// An element's name, as the parser asks for it.
#[derive(Debug)]
pub struct ElementName(Namespace, LocalName);

impl ElemName for ElementName {
    fn ns(&self) -> &Namespace {
        &self.0
    }

    fn local_name(&self) -> &LocalName {
        &self.1
    }
}

impl TreeSink for DomBuilder {
    type Handle = DomId;
    type Output = Dom;
    type ElemName<'a> = ElementName;

    fn finish(self) -> Dom {
        self.dom.into_inner()
    }

    fn get_document(&self) -> DomId {
        DomId::DOCUMENT
    }

    fn elem_name(&self, target: &DomId) -> ElementName {
        match &self.dom.borrow()[*target].data {
            DomData::Element { name, space, .. } => ElementName(space.namespace(), name.clone()),
            _ => ElementName(ns!(), local_name!("")),
        }
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> DomId {
        let mut dom = self.dom.borrow_mut();
        let attributes = dom.add_attributes(
            attributes
                .into_iter()
                .map(|pair| (pair.name.local, pair.value)),
        );
        dom.add(DomData::Element {
            space: ElementSpace::of(&name.ns),
            name: name.local,
            attributes,
        })
    }

    fn create_comment(&self, text: StrTendril) -> DomId {
        self.dom.borrow_mut().add(DomData::Comment(text))
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> DomId {
        self.create_comment(data)
    }

    fn append(&self, parent: &DomId, child: NodeOrText<DomId>) {
        self.insert(child, *parent, None);
    }

    fn append_before_sibling(&self, sibling: &DomId, child: NodeOrText<DomId>) {
        let parent = self.dom.borrow()[*sibling].parent;
        if let Some(parent) = parent {
            self.insert(child, parent, Some(*sibling));
        }
    }

    fn append_based_on_parent_node(
        &self,
        element: &DomId,
        otherwise: &DomId,
        child: NodeOrText<DomId>,
    ) {
        if self.dom.borrow()[*element].parent.is_some() {
            self.append_before_sibling(element, child);
        } else {
            self.append(otherwise, child);
        }
    }

    fn get_template_contents(&self, template: &DomId) -> DomId {
        *template
    }

    fn same_node(&self, left: &DomId, right: &DomId) -> bool {
        left == right
    }

    fn remove_from_parent(&self, target: &DomId) {
        self.dom.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, node: &DomId, new_parent: &DomId) {
        self.dom
            .borrow_mut()
            .move_children(*node, *new_parent, None);
    }

    fn allow_declarative_shadow_roots(&self, _: &DomId) -> bool {
        false
    }

    // None of these bears on a page's text.
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &DomId, _: Vec<Attribute>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
}
