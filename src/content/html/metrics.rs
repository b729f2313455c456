//! Measures every part of a page once, so that later questions about a part take no walk.

use html5ever::local_name;

use super::dom::{Dom, DomNode};
use super::parse::{MAX_DEPTH, too_deep};
use super::style::{StyleSheet, TextStyle};
use crate::error::Result;

/// What a node holds, itself included.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// Bytes of text, blanks aside.
    pub text: u32,
    /// The part of `text` that is in links.
    pub linked: u32,
    pub has_block: bool,
    pub has_pre: bool,
    pub has_table: bool,
    pub has_heading: bool,
    /// It has an `<h1>`.
    pub has_title: bool,
}

impl Contents {
    /// The bytes of text outside links.
    pub fn prose(self) -> u32 {
        self.text - self.linked
    }

    pub fn is_mostly_links(self) -> bool {
        self.linked >= self.prose()
    }

    pub fn add(&mut self, part: Self) {
        self.text += part.text;
        self.linked += part.linked;
        self.has_block |= part.has_block;
        self.has_pre |= part.has_pre;
        self.has_table |= part.has_table;
        self.has_heading |= part.has_heading;
        self.has_title |= part.has_title;
    }
}

/// All that is known of one node.
#[derive(Clone, Copy, Default)]
struct NodeMetrics {
    contents: Contents,
    style: TextStyle,
    /// It has text of its own lines: text that is in no button and no inner block.
    has_running_text: bool,
    ends_before_title: bool,
}

/// The measurements of a page, and its landmarks.
pub struct PageMetrics<'t> {
    pub root: DomNode<'t>,
    /// The elements that claim to be the content.
    pub mains: Vec<DomNode<'t>>,
    pub articles: Vec<DomNode<'t>>,
    /// The first `<h1>`.
    pub title: Option<DomNode<'t>>,
    /// By the index of the node.
    nodes: Vec<NodeMetrics>,
}

impl<'t> PageMetrics<'t> {
    pub fn measure(dom: &'t Dom) -> Result<Self> {
        let mut page = Self {
            root: dom.root(),
            mains: Vec::new(),
            articles: Vec::new(),
            title: None,
            nodes: vec![NodeMetrics::default(); dom.node_count()],
        };
        page.measure_node(dom.root(), 0, &StyleSheet::of_page(dom.root()))?;
        Ok(page)
    }

    pub fn contents(&self, node: DomNode<'_>) -> Contents {
        self.nodes[node.id.index()].contents
    }

    pub fn style(&self, node: DomNode<'_>) -> TextStyle {
        self.nodes[node.id.index()].style
    }

    /// Whether `node` has text that is in no button and no inner block.
    pub fn has_running_text(&self, node: DomNode<'_>) -> bool {
        self.nodes[node.id.index()].has_running_text
    }

    /// Whether the page has a title, and all of `node` comes before it.
    pub fn precedes_title(&self, node: DomNode<'_>) -> bool {
        self.title.is_some() && self.nodes[node.id.index()].ends_before_title
    }

    fn measure_node(&mut self, node: DomNode<'t>, depth: u32, sheet: &StyleSheet) -> Result<()> {
        // Repairs move subtrees, so only now is the depth exact. Every later recursion relies on it.
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut metrics = NodeMetrics::default();
        if let Some(text) = node.as_text() {
            let visible = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
            metrics.contents.text = visible.count() as u32;
            metrics.has_running_text = metrics.contents.text > 0;
        } else if !node.is_never_text() {
            for child in node.children() {
                self.measure_node(child, depth + 1, sheet)?;
                metrics.contents.add(self.contents(child));
                metrics.has_running_text |=
                    self.has_running_text(child) && child.name() != "button" && !child.is_block();
            }
            self.add_element(node, &mut metrics.contents);
            metrics.style = sheet.style_of(node);
        }
        metrics.ends_before_title = self.title.is_none();
        self.nodes[node.id.index()] = metrics;
        Ok(())
    }

    /// Adds what `element` itself is to the `contents` of its children, and notes it if it is a landmark.
    fn add_element(&mut self, element: DomNode<'t>, contents: &mut Contents) {
        contents.has_block |= element.is_block();
        contents.has_pre |= element.is_pre();
        contents.has_heading |= element.heading_level().is_some();
        match element.name() {
            "a" if element.has_attribute(local_name!("href")) => contents.linked = contents.text,
            "h1" => {
                contents.has_title = true;
                self.title.get_or_insert(element);
            }
            "table" => contents.has_table = true,
            "article" => self.articles.push(element),
            name if name == "main" || element.role() == "main" => self.mains.push(element),
            _ => {}
        }
    }
}
