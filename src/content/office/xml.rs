//! One XML part as a tree. Names are compared without their prefixes, and no entity is defined.

use std::borrow::Cow;
use std::fmt::Display;
use std::io;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};

use crate::content::archive::{damaged, too_large};

/// The converters recurse once for each level.
const MAX_DEPTH: usize = 200;
/// A book of two thousand pages has about a third of this.
const MAX_ELEMENTS: usize = 4_000_000;

/// A parsed part.
pub(super) struct Xml {
    text: String,
    /// In the order of their start tags; the first is the root.
    nodes: Vec<Node>,
}

/// An element, as ranges of the part's text.
struct Node {
    local_name: Range<u32>,
    /// The attributes follow the name, up to here.
    attributes_end: u32,
    content: Range<u32>,
    /// The index of the first node that is not inside this one.
    next: u32,
}

impl Xml {
    /// `text` is shorter than 4 GiB.
    pub fn parse(text: String, part: &str) -> io::Result<Self> {
        let mut reader = Reader::from_str(&text);
        let mut nodes: Vec<Node> = Vec::new();
        let mut open = Vec::new();
        loop {
            let before = reader.buffer_position() as u32;
            let event = reader.read_event().map_err(|why| damaged_part(part, why))?;
            let after = reader.buffer_position() as u32;
            let next = nodes.len() as u32;
            match event {
                Event::Start(tag) => {
                    open.push(nodes.len());
                    nodes.push(Node::new(&tag, before..after, next + 1));
                }
                Event::Empty(tag) => nodes.push(Node::new(&tag, before..after, next + 1)),
                Event::End(_) => {
                    if let Some(index) = open.pop() {
                        nodes[index].content.end = before;
                        nodes[index].next = next;
                    }
                }
                Event::Eof if open.is_empty() && !nodes.is_empty() => break,
                Event::Eof => return Err(damaged_part(part, "its end is missing")),
                _ => {}
            }
            if open.len() > MAX_DEPTH || nodes.len() > MAX_ELEMENTS {
                return Err(too_large(format!(
                    "{part} is above the limit of {MAX_ELEMENTS} elements, nested {MAX_DEPTH} deep"
                )));
            }
        }
        Ok(Self { text, nodes })
    }

    pub fn element_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn root(&self) -> Element<'_> {
        Element {
            xml: self,
            index: 0,
        }
    }

    fn slice(&self, range: Range<u32>) -> &str {
        let range = range.start as usize..range.end as usize;
        self.text.get(range).unwrap_or_default()
    }
}

pub(super) fn damaged_part(part: &str, why: impl Display) -> io::Error {
    damaged("office file", io::Error::other(format!("{part}: {why}")))
}

impl Node {
    /// `span` is that of the start tag, with its angle brackets.
    fn new(tag: &BytesStart, span: Range<u32>, next: u32) -> Self {
        let name_end = span.start + 1 + tag.name().0.len() as u32;
        let local_name: &str = tag.local_name().into_inner();
        Self {
            local_name: name_end - local_name.len() as u32..name_end,
            attributes_end: span.start + 1 + tag.len() as u32,
            content: span.end..span.end,
            next,
        }
    }
}

/// A view of one element.
#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    xml: &'a Xml,
    index: usize,
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.xml.nodes[self.index]
    }

    pub fn name(self) -> &'a str {
        self.xml.slice(self.node().local_name.clone())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut index = self.index + 1;
        let end = self.node().next as usize;
        std::iter::from_fn(move || {
            if index >= end {
                return None;
            }
            let child = Self { index, ..self };
            index = child.node().next as usize;
            Some(child)
        })
    }

    pub fn children_named(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children_named(name).next()
    }

    /// The elements of this name at any depth, in the order of the text.
    pub fn descendants(self, name: &str) -> impl Iterator<Item = Self> {
        (self.index + 1..self.node().next as usize)
            .map(move |index| Self { index, ..self })
            .filter(move |element| element.name() == name)
    }

    pub fn descendant(self, name: &str) -> Option<Self> {
        self.descendants(name).next()
    }

    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.find_attribute(name, false)
    }

    /// An attribute such as `r:id`, which may stand beside a plain `id`.
    pub fn prefixed_attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.find_attribute(name, true)
    }

    fn find_attribute(self, name: &str, needs_prefix: bool) -> Option<Cow<'a, str>> {
        let node = self.node();
        let text = self.xml.slice(node.local_name.end..node.attributes_end);
        attribute_in(text, name, needs_prefix)
    }

    /// An attribute that holds a count or an index.
    pub fn number(self, name: &str) -> Option<usize> {
        self.attribute(name)?.parse().ok()
    }

    /// Whether an attribute says "true" in one of the ways to spell that.
    pub fn is_set(self, name: &str) -> bool {
        matches!(self.attribute(name).as_deref(), Some("1" | "true" | "on"))
    }

    /// The `val` of a child, which is how most properties are given.
    pub fn value_of(self, child: &str) -> Option<Cow<'a, str>> {
        self.child(child)?.attribute("val")
    }

    pub fn number_of(self, child: &str) -> Option<usize> {
        self.child(child)?.number("val")
    }

    /// Whether a child switches a property on, which it does unless its `val` says otherwise.
    pub fn has_switch(self, child: &str) -> bool {
        self.child(child)
            .is_some_and(|switch| switch.attribute("val").is_none() || switch.is_set("val"))
    }

    /// The text of an element that has no children.
    pub fn text(self) -> Cow<'a, str> {
        if self.children().next().is_some() {
            return Cow::Borrowed("");
        }
        let raw = self.xml.slice(self.node().content.clone());
        let verbatim = raw.strip_prefix("<![CDATA[");
        match verbatim.and_then(|rest| rest.strip_suffix("]]>")) {
            Some(verbatim) => verbatim.into(),
            None => unescaped(raw),
        }
    }

    /// The text of all descendants of this name, joined.
    pub fn text_of_all(self, name: &str) -> String {
        self.descendants(name).map(Self::text).collect()
    }
}

/// The value of the attribute `name` in `text`, which is a start tag without its name.
pub(super) fn attribute_in<'a>(
    text: &'a str,
    name: &str,
    needs_prefix: bool,
) -> Option<Cow<'a, str>> {
    let mut attributes = Attributes::new(text, 0);
    for attribute in attributes.with_checks(false).map_while(Result::ok) {
        let key = attribute.key;
        if key.local_name().into_inner() == name && (!needs_prefix || key.prefix().is_some()) {
            return Some(match attribute.value {
                Cow::Borrowed(value) => unescaped(value),
                owned => owned,
            });
        }
    }
    None
}

fn unescaped(raw: &str) -> Cow<'_, str> {
    unescape(raw).unwrap_or(Cow::Borrowed(raw))
}
