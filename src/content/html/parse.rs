//! Builds the tree with html5ever, which repairs markup as browsers do.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::time::Instant;

use encoding_rs::Encoding;
use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::TreeBuilderOpts;
use html5ever::{Attribute, LocalName, Namespace, ParseOpts, Parser, QualName, TokenizerResult, local_name, ns};

use super::tree::{Data, Id, Tree, Vocabulary};
use crate::error::{Code, Error, Result};

/// The parser's time grows with the square of the depth. Browsers stop nesting at about half this.
pub const MAX_DEPTH: u32 = 1_000;
/// Nodes and attributes. Misnested tags are copied, so a small page can ask for any number.
const MAX_PARTS: usize = 8_000_000;
/// How much is parsed between two checks of the limits.
const STEP: usize = 4096;
/// How far into a page a `<meta>` may declare the encoding.
const DECLARATION_REACH: usize = 16 * STEP;

pub fn parse(html: &str, deadline: Instant) -> Result<Tree> {
    let mut parser = parser();
    let mut rest = html;
    while !rest.is_empty() {
        let step;
        (step, rest) = rest.split_at(rest.floor_char_boundary(STEP));
        parser.process(step.into());
        builder(&parser).check_limits()?;
        if Instant::now() > deadline {
            return Err(Code::Timeout.error("the page took too long to convert"));
        }
    }
    Ok(parser.finish())
}

/// The encoding that a page names in a `<meta>`.
pub fn declared_encoding(page: &[u8]) -> Option<&'static Encoding> {
    let parser = parser();
    for step in page.chunks(STEP).take(DECLARATION_REACH / STEP) {
        parser.input_buffer.push_back(String::from_utf8_lossy(step).as_ref().into());
        loop {
            match parser.tokenizer.feed(&parser.input_buffer) {
                TokenizerResult::Done => break,
                TokenizerResult::Script(_) => {}
                // A label that could be read as ASCII cannot truly mean UTF-16.
                TokenizerResult::EncodingIndicator(label) => match Encoding::for_label(label.as_bytes()) {
                    Some(encoding) => return Some(encoding.output_encoding()),
                    None => continue,
                },
            }
        }
        builder(&parser).check_limits().ok()?;
    }
    None
}

pub fn too_deep() -> Error {
    Code::TooLarge.error(format!("the page nests its tags more than {MAX_DEPTH} deep"))
}

fn parser() -> Parser<Builder> {
    let mut tree = Tree::default();
    tree.add(Data::Other);
    // With scripting off, what a page offers in `<noscript>` is parsed as content.
    let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let builder = Builder { tree: RefCell::new(tree), deepest: Cell::new(0) };
    html5ever::parse_document(builder, ParseOpts { tree_builder, ..ParseOpts::default() })
}

fn builder(parser: &Parser<Builder>) -> &Builder {
    &parser.tokenizer.sink.sink
}

struct Builder {
    tree: RefCell<Tree>,
    deepest: Cell<u32>,
}

impl Builder {
    fn check_limits(&self) -> Result<()> {
        let tree = self.tree.borrow();
        if self.deepest.get() > MAX_DEPTH {
            Err(too_deep())
        } else if tree.node_count() + tree.attribute_count() > MAX_PARTS {
            Err(Code::TooLarge.error(format!("the page has more than {MAX_PARTS} tags, attributes and texts")))
        } else {
            Ok(())
        }
    }

    fn insert(&self, child: NodeOrText<Id>, parent: Id, before: Option<Id>) {
        let mut tree = self.tree.borrow_mut();
        let child = match child {
            NodeOrText::AppendNode(node) => node,
            NodeOrText::AppendText(text) => {
                if let Some(previous) = tree.child_before(parent, before)
                    && let Data::Text(earlier) = &mut tree[previous].data
                {
                    return earlier.push_tendril(&text);
                }
                tree.add(Data::Text(text))
            }
        };
        tree.attach(child, parent, before);
        self.deepest.update(|deepest| deepest.max(tree[child].depth));
    }
}

#[derive(Debug)]
struct Name(Namespace, LocalName);

impl ElemName for Name {
    fn ns(&self) -> &Namespace {
        &self.0
    }

    fn local_name(&self) -> &LocalName {
        &self.1
    }
}

impl TreeSink for Builder {
    type Handle = Id;
    type Output = Tree;
    type ElemName<'a> = Name;

    fn finish(self) -> Tree {
        self.tree.into_inner()
    }

    fn get_document(&self) -> Id {
        Id::DOCUMENT
    }

    fn elem_name(&self, target: &Id) -> Name {
        match &self.tree.borrow()[*target].data {
            Data::Element { name, vocabulary, .. } => Name(vocabulary.namespace(), name.clone()),
            _ => Name(ns!(), local_name!("")),
        }
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> Id {
        let mut tree = self.tree.borrow_mut();
        let attributes = tree.add_attributes(attributes.into_iter().map(|pair| (pair.name.local, pair.value)));
        tree.add(Data::Element { vocabulary: Vocabulary::of(&name.ns), name: name.local, attributes })
    }

    fn create_comment(&self, _: StrTendril) -> Id {
        self.tree.borrow_mut().add(Data::Other)
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Id {
        self.create_comment(data)
    }

    fn append(&self, parent: &Id, child: NodeOrText<Id>) {
        self.insert(child, *parent, None);
    }

    fn append_before_sibling(&self, sibling: &Id, child: NodeOrText<Id>) {
        let parent = self.tree.borrow()[*sibling].parent;
        if let Some(parent) = parent {
            self.insert(child, parent, Some(*sibling));
        }
    }

    fn append_based_on_parent_node(&self, element: &Id, otherwise: &Id, child: NodeOrText<Id>) {
        if self.tree.borrow()[*element].parent.is_some() {
            self.append_before_sibling(element, child);
        } else {
            self.append(otherwise, child);
        }
    }

    fn get_template_contents(&self, template: &Id) -> Id {
        *template
    }

    fn same_node(&self, left: &Id, right: &Id) -> bool {
        left == right
    }

    fn remove_from_parent(&self, target: &Id) {
        self.tree.borrow_mut().detach(*target);
    }

    fn reparent_children(&self, node: &Id, new_parent: &Id) {
        let mut tree = self.tree.borrow_mut();
        while let Some(child) = tree[*node].first_child {
            tree.attach(child, *new_parent, None);
        }
    }

    fn allow_declarative_shadow_roots(&self, _: &Id) -> bool {
        false
    }

    // None of these bears on a page's text.
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &Id, _: Vec<Attribute>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
}
