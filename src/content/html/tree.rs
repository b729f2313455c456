//! A compact, read-only tree of a page.
//!
//! General-purpose trees spend over 150 bytes on a node, and a page that is one large table has a
//! node for every five of its bytes. These take 48.

use std::iter::successors;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

use html5ever::tendril::StrTendril;
use html5ever::{LocalName, Namespace, local_name, ns};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id(NonZeroU32);

impl Id {
    pub const DOCUMENT: Self = Self(NonZeroU32::MIN);

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Copy)]
pub enum Vocabulary {
    Html,
    Svg,
    MathMl,
}

impl Vocabulary {
    pub fn of(namespace: &Namespace) -> Self {
        match *namespace {
            ns!(svg) => Self::Svg,
            ns!(mathml) => Self::MathMl,
            _ => Self::Html,
        }
    }

    pub fn namespace(self) -> Namespace {
        match self {
            Self::Html => ns!(html),
            Self::Svg => ns!(svg),
            Self::MathMl => ns!(mathml),
        }
    }
}

pub enum Data {
    Element {
        name: LocalName,
        vocabulary: Vocabulary,
        attributes: Range<u32>,
    },
    Text(StrTendril),
    Other,
}

pub struct Slot {
    pub data: Data,
    pub parent: Option<Id>,
    pub first_child: Option<Id>,
    pub last_child: Option<Id>,
    pub previous: Option<Id>,
    pub next: Option<Id>,
    /// As of the moment when the node was attached.
    pub depth: u32,
}

#[derive(Default)]
pub struct Tree {
    slots: Vec<Slot>,
    attributes: Vec<(LocalName, StrTendril)>,
}

impl Tree {
    pub fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            id: Id::DOCUMENT,
        }
    }

    pub fn node_count(&self) -> usize {
        self.slots.len()
    }

    pub fn attribute_count(&self) -> usize {
        self.attributes.len()
    }

    /// Adds a node that has no parent yet.
    pub fn add(&mut self, data: Data) -> Id {
        let id = Id(NonZeroU32::MIN.saturating_add(self.slots.len() as u32));
        let slot = Slot {
            data,
            parent: None,
            first_child: None,
            last_child: None,
            previous: None,
            next: None,
            depth: 0,
        };
        self.slots.push(slot);
        id
    }

    pub fn add_attributes(
        &mut self,
        attributes: impl Iterator<Item = (LocalName, StrTendril)>,
    ) -> Range<u32> {
        let start = self.attributes.len() as u32;
        self.attributes.extend(attributes);
        start..self.attributes.len() as u32
    }

    /// The child of `parent` that comes just ahead of `before`, or else its last.
    pub fn child_before(&self, parent: Id, before: Option<Id>) -> Option<Id> {
        before.map_or(self[parent].last_child, |before| self[before].previous)
    }

    /// Moves `child` into `parent`, ahead of `before` or else to the end.
    pub fn attach(&mut self, child: Id, parent: Id, before: Option<Id>) {
        self.detach(child);
        let previous = self.child_before(parent, before);
        self.join(parent, previous, Some(child));
        self.join(parent, Some(child), before);
        self[child].parent = Some(parent);
        self[child].depth = self[parent].depth + 1;
    }

    pub fn detach(&mut self, child: Id) {
        if let Some(parent) = self[child].parent.take() {
            self.join(parent, self[child].previous, self[child].next);
        }
    }

    /// Makes two children of `parent` neighbours. `None` stands for that end of the row.
    fn join(&mut self, parent: Id, left: Option<Id>, right: Option<Id>) {
        match left {
            Some(left) => self[left].next = right,
            None => self[parent].first_child = right,
        }
        match right {
            Some(right) => self[right].previous = left,
            None => self[parent].last_child = left,
        }
    }
}

impl Index<Id> for Tree {
    type Output = Slot;

    fn index(&self, id: Id) -> &Slot {
        &self.slots[id.index()]
    }
}

impl IndexMut<Id> for Tree {
    fn index_mut(&mut self, id: Id) -> &mut Slot {
        &mut self.slots[id.index()]
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree,
    pub id: Id,
}

impl<'t> Node<'t> {
    fn slot(self) -> &'t Slot {
        &self.tree[self.id]
    }

    fn at(self, id: Option<Id>) -> Option<Self> {
        id.map(|id| Self { id, ..self })
    }

    pub fn parent(self) -> Option<Self> {
        self.at(self.slot().parent)
    }

    fn first_child(self) -> Option<Self> {
        self.at(self.slot().first_child)
    }

    pub fn next(self) -> Option<Self> {
        self.at(self.slot().next)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        successors(self.first_child(), |child| child.next())
    }

    /// This node, then its ancestors.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| node.parent())
    }

    /// This node and all below it, in document order.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        successors(Some(self), move |node| {
            node.first_child().or_else(|| {
                node.lineage()
                    .take_while(|above| above.id != self.id)
                    .find_map(Self::next)
            })
        })
    }

    /// An element's name; empty for any other node.
    pub fn name(self) -> &'t str {
        match &self.slot().data {
            Data::Element { name, .. } => name,
            _ => "",
        }
    }

    pub fn as_text(self) -> Option<&'t str> {
        match &self.slot().data {
            Data::Text(text) => Some(text),
            _ => None,
        }
    }

    /// All the text below, with each run of blanks made one space.
    pub fn words(self) -> String {
        let text: String = self.subtree().filter_map(Self::as_text).collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn attributes(self) -> &'t [(LocalName, StrTendril)] {
        match &self.slot().data {
            Data::Element { attributes, .. } => {
                &self.tree.attributes[attributes.start as usize..attributes.end as usize]
            }
            _ => &[],
        }
    }

    pub fn attribute(self, name: LocalName) -> Option<&'t str> {
        self.attributes()
            .iter()
            .find(|(key, _)| *key == name)
            .map(|(_, value)| &**value)
    }

    pub fn classes(self) -> impl Iterator<Item = &'t str> {
        self.attribute(local_name!("class"))
            .unwrap_or_default()
            .split_ascii_whitespace()
    }

    pub fn has_class(self, name: &str) -> bool {
        self.classes().any(|class| class == name)
    }

    /// The first word of a property's value in the `style` attribute.
    pub fn style(self, property: &str) -> Option<&'t str> {
        let mut rules = self
            .attribute(local_name!("style"))?
            .split(';')
            .filter_map(|rule| rule.split_once(':'));
        rules
            .find(|(name, _)| name.trim() == property)?
            .1
            .trim_start()
            .split([' ', '!'])
            .next()
    }

    pub fn role(self) -> &'t str {
        self.attribute(local_name!("role")).unwrap_or_default()
    }

    pub fn heading_level(self) -> Option<usize> {
        match self.name().as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'0')),
            _ => None,
        }
    }

    pub fn is_code_block(self) -> bool {
        matches!(self.name(), "pre" | "xmp" | "listing" | "plaintext")
    }

    /// Whether a browser gives this element lines of its own.
    pub fn is_block(self) -> bool {
        #[rustfmt::skip]
        let listed = matches!(
            self.name(),
            "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd" | "details" | "dialog"
                | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "header" | "hgroup"
                | "hr" | "legend" | "li" | "main" | "menu" | "nav" | "ol" | "p" | "section" | "summary" | "table"
                | "td" | "th" | "tr" | "ul"
        );
        listed || self.is_code_block() || self.heading_level().is_some()
    }
}
