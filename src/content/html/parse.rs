//! Builds the tree with html5ever, which repairs markup as browsers do.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::time::Instant;

use encoding_rs::Encoding;
use html5ever::interface::{ElemName, ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::TokenSinkResult;
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{Attribute, LocalName, Namespace, QualName, local_name, ns};

use super::tokens::Tokens;
use super::tree::{Data, Id, Tree, Vocabulary};
use crate::error::{Code, Error, Result};

/// The parser's time grows with the square of the depth. Browsers stop nesting at about half this.
pub const MAX_DEPTH: u32 = 1_000;
/// Nodes and attributes. Misnested tags are copied, so a small page can ask for any number.
const MAX_PARTS: usize = 8_000_000;
/// How many tokens are taken between two checks of the limits.
const STEP: usize = 256;
/// How far into a page a `<meta>` may declare the encoding.
const DECLARATION_REACH: usize = 64 << 10;

pub fn parse(html: &str, deadline: Instant) -> Result<Tree> {
    let (mut tokens, builder) = (Tokens::of(html), builder());
    while std::iter::from_fn(|| tokens.feed(&builder))
        .take(STEP)
        .count()
        == STEP
    {
        builder.sink.check_limits()?;
        if Instant::now() > deadline {
            return Err(Code::Timeout.error("the page took too long to convert"));
        }
    }
    builder.sink.check_limits().map(|()| builder.sink.finish())
}

/// The encoding that a page names in a `<meta>`.
pub fn declared_encoding(page: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&page[..page.len().min(DECLARATION_REACH)]);
    let (mut tokens, builder) = (Tokens::of(&start), builder());
    let mut answers = std::iter::from_fn(|| {
        builder
            .sink
            .check_limits()
            .ok()
            .and_then(|()| tokens.feed(&builder))
    });
    answers.find_map(|answer| match answer {
        // A label that could be read as ASCII cannot truly mean UTF-16.
        TokenSinkResult::EncodingIndicator(label) => {
            Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
        }
        _ => None,
    })
}

pub fn too_deep() -> Error {
    Code::TooLarge.error(format!(
        "the page nests its tags more than {MAX_DEPTH} deep"
    ))
}

fn builder() -> TreeBuilder<Id, Builder> {
    let mut tree = Tree::default();
    tree.add(Data::Other);
    // With scripting off, what a page offers in `<noscript>` is parsed as content.
    let options = TreeBuilderOpts {
        scripting_enabled: false,
        ..TreeBuilderOpts::default()
    };
    TreeBuilder::new(
        Builder {
            tree: RefCell::new(tree),
            deepest: Cell::new(0),
        },
        options,
    )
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
            Err(Code::TooLarge.error(format!(
                "the page has more than {MAX_PARTS} tags, attributes and texts"
            )))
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
        self.deepest
            .update(|deepest| deepest.max(tree[child].depth));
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
            Data::Element {
                name, vocabulary, ..
            } => Name(vocabulary.namespace(), name.clone()),
            _ => Name(ns!(), local_name!("")),
        }
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> Id {
        let mut tree = self.tree.borrow_mut();
        let attributes = tree.add_attributes(
            attributes
                .into_iter()
                .map(|pair| (pair.name.local, pair.value)),
        );
        tree.add(Data::Element {
            vocabulary: Vocabulary::of(&name.ns),
            name: name.local,
            attributes,
        })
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
