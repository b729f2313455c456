//! A compact tree of a page.
//!
//! General-purpose trees spend over 150 bytes on a node, and a page that is one large table has a
//! node for every five of its bytes. These take 48.

use std::iter::successors;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

use html5ever::tendril::StrTendril;
use html5ever::{LocalName, Namespace, local_name, ns};

/// The number of a node in its [`Dom`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DomId(NonZeroU32);

impl DomId {
    pub const DOCUMENT: Self = Self(NonZeroU32::MIN);

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An element's namespace, in one byte.
#[derive(Clone, Copy)]
pub enum ElementSpace {
    Html,
    Svg,
    MathMl,
}

impl ElementSpace {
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

/// What a node is.
pub enum DomData {
    Element {
        name: LocalName,
        space: ElementSpace,
        /// Its part of the page's one list of attributes.
        attributes: Range<u32>,
    },
    Text(StrTendril),
    Comment(StrTendril),
    Document,
}

/// A node with its links to its neighbours.
pub struct DomSlot {
    pub data: DomData,
    pub parent: Option<DomId>,
    pub first_child: Option<DomId>,
    pub last_child: Option<DomId>,
    pub previous: Option<DomId>,
    pub next: Option<DomId>,
    /// As of the moment when the node was attached.
    pub depth: u32,
}

/// All the nodes of a page.
pub struct Dom {
    slots: Vec<DomSlot>,
    attributes: Vec<(LocalName, StrTendril)>,
}

impl Dom {
    /// A tree that has only its root.
    pub fn new() -> Self {
        let mut dom = Self {
            slots: Vec::new(),
            attributes: Vec::new(),
        };
        dom.add(DomData::Document);
        dom
    }

    pub fn root(&self) -> DomNode<'_> {
        self.node(DomId::DOCUMENT)
    }

    pub fn node(&self, id: DomId) -> DomNode<'_> {
        DomNode { dom: self, id }
    }

    pub fn node_count(&self) -> usize {
        self.slots.len()
    }

    pub fn attribute_count(&self) -> usize {
        self.attributes.len()
    }

    /// Adds a node that has no parent yet.
    pub fn add(&mut self, data: DomData) -> DomId {
        let id = DomId(NonZeroU32::MIN.saturating_add(self.slots.len() as u32));
        let slot = DomSlot {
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

    /// Stores an element's attributes, and returns where they are.
    pub fn add_attributes(
        &mut self,
        attributes: impl Iterator<Item = (LocalName, StrTendril)>,
    ) -> Range<u32> {
        let start = self.attributes.len() as u32;
        self.attributes.extend(attributes);
        start..self.attributes.len() as u32
    }

    /// The child of `parent` that comes just ahead of `before`, or else its last.
    pub fn child_before(&self, parent: DomId, before: Option<DomId>) -> Option<DomId> {
        before.map_or(self[parent].last_child, |before| self[before].previous)
    }

    /// Moves `child` into `parent`, ahead of `before` or else to the end.
    pub fn attach(&mut self, child: DomId, parent: DomId, before: Option<DomId>) {
        self.detach(child);
        let previous = self.child_before(parent, before);
        self.join(parent, previous, Some(child));
        self.join(parent, Some(child), before);
        self[child].parent = Some(parent);
        self[child].depth = self[parent].depth + 1;
    }

    /// Moves all children of `from` into `parent`, ahead of `before` or else to the end.
    pub fn move_children(&mut self, from: DomId, parent: DomId, before: Option<DomId>) {
        while let Some(child) = self[from].first_child {
            self.attach(child, parent, before);
        }
    }

    /// Takes `child` out of its parent, with all that is below it.
    pub fn detach(&mut self, child: DomId) {
        if let Some(parent) = self[child].parent.take() {
            self.join(parent, self[child].previous, self[child].next);
        }
    }

    /// Makes two children of `parent` neighbours. `None` stands for that end of the row.
    fn join(&mut self, parent: DomId, left: Option<DomId>, right: Option<DomId>) {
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

impl Index<DomId> for Dom {
    type Output = DomSlot;

    fn index(&self, id: DomId) -> &DomSlot {
        &self.slots[id.index()]
    }
}

impl IndexMut<DomId> for Dom {
    fn index_mut(&mut self, id: DomId) -> &mut DomSlot {
        &mut self.slots[id.index()]
    }
}

/// A node, from which the whole tree can be read.
#[derive(Clone, Copy)]
pub struct DomNode<'t> {
    dom: &'t Dom,
    pub id: DomId,
}

impl<'t> DomNode<'t> {
    fn slot(self) -> &'t DomSlot {
        &self.dom[self.id]
    }

    fn at(self, id: Option<DomId>) -> Option<Self> {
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

    pub fn previous(self) -> Option<Self> {
        self.at(self.slot().previous)
    }

    /// The siblings after this node.
    pub fn following(self) -> impl Iterator<Item = Self> {
        successors(self.next(), |node| node.next())
    }

    /// The siblings before this node, nearest first.
    pub fn preceding(self) -> impl Iterator<Item = Self> {
        successors(self.previous(), |node| node.previous())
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
            DomData::Element { name, .. } => name,
            _ => "",
        }
    }

    pub fn as_text(self) -> Option<&'t str> {
        match &self.slot().data {
            DomData::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_comment(self) -> Option<&'t str> {
        match &self.slot().data {
            DomData::Comment(text) => Some(text),
            _ => None,
        }
    }

    /// Whether a reader sees nothing of this node: it is a comment, or only blanks.
    pub fn is_blank(self) -> bool {
        self.as_comment().is_some() || self.as_text().is_some_and(|text| text.trim().is_empty())
    }

    /// The pieces of text below, in order.
    pub fn texts(self) -> impl Iterator<Item = &'t str> {
        self.subtree().filter_map(Self::as_text)
    }

    /// All the text below, with each run of blanks made one space.
    pub fn words(self) -> String {
        let text: String = self.texts().collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn attributes(self) -> &'t [(LocalName, StrTendril)] {
        match &self.slot().data {
            DomData::Element { attributes, .. } => {
                &self.dom.attributes[attributes.start as usize..attributes.end as usize]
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

    pub fn has_attribute(self, name: LocalName) -> bool {
        self.attribute(name).is_some()
    }

    pub fn has_attributes(self) -> bool {
        !self.attributes().is_empty()
    }

    /// An attribute whose name is no part of HTML, such as `data-lang`.
    pub fn custom_attribute(self, name: &str) -> Option<&'t str> {
        let (_, value) = self.attributes().iter().find(|(key, _)| &**key == name)?;
        Some(value)
    }

    pub fn classes(self) -> impl Iterator<Item = &'t str> {
        self.attribute(local_name!("class"))
            .unwrap_or_default()
            .split_ascii_whitespace()
    }

    pub fn has_class(self, name: &str) -> bool {
        self.classes().any(|class| class == name)
    }

    pub fn role(self) -> &'t str {
        self.attribute(local_name!("role")).unwrap_or_default()
    }

    /// 1 for `<h1>`, and so on.
    pub fn heading_level(self) -> Option<usize> {
        match self.name().as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'0')),
            _ => None,
        }
    }

    /// Whether this is a `<pre>`, or one of its older forms.
    pub fn is_pre(self) -> bool {
        matches!(self.name(), "pre" | "xmp" | "listing" | "plaintext")
    }

    /// Whether this is an element whose content no reader sees as the page's text.
    pub fn is_never_text(self) -> bool {
        #[rustfmt::skip]
        let listed = matches!(
            self.name(),
            "audio" | "canvas" | "datalist" | "head" | "iframe" | "noembed" | "noframes" | "rp" | "script" | "select"
                | "style" | "svg" | "title" | "video"
        );
        listed || (self.name() == "template" && !self.has_attribute(local_name!("shadowrootmode")))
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
        listed || self.is_pre() || self.heading_level().is_some()
    }
}
