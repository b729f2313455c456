//! Tells a page's content from the furniture round it.
//!
//! Nothing is dropped for looking unlike an article, which is how signatures and tables get lost.
//! A part goes only if its name or its place marks it as navigation, and what it holds bears that out.

use std::collections::VecDeque;
use std::iter::successors;

use html5ever::local_name;

use super::code;
use super::parse::{MAX_DEPTH, too_deep};
use super::tree::{Node, Tree};
use crate::error::Result;

/// Fewer bytes of text than this make a label, not a passage.
const SHORT: u32 = 200;

/// Words in a class or id that name furniture.
#[rustfmt::skip]
const FURNITURE_WORDS: &[&str] = &[
    "ad", "ads", "advert", "advertisement", "banner", "breadcrumb", "breadcrumbs", "dropdown", "mainmenu",
    "masthead", "menu", "menubar", "newsletter", "pager", "pagination", "related", "share", "sharing",
    "skip", "social", "submenu", "subscribe", "toolbar", "topbar",
];

const CONSENT_WORDS: &[&str] = &["consent", "cookie", "cookies"];

/// Classes that documentation generators give to controls set among the text.
#[rustfmt::skip]
const CONTROL_CLASSES: &[&str] = &[
    "gutter", "hideme", "katex-html", "line-number", "line-numbers-rows", "lineno", "linenos", "linenumber",
    "lnt", "mw-editsection", "rouge-gutter", "viewcode-link",
];

/// What a subtree holds.
#[derive(Clone, Copy, Default)]
pub struct Weight {
    /// Bytes of text, blanks aside.
    pub text: u32,
    /// The part of `text` that is in links.
    linked: u32,
    pub has_block: bool,
    pub has_code_block: bool,
    pub has_table: bool,
    pub has_heading: bool,
    has_title: bool,
}

impl Weight {
    fn prose(self) -> u32 {
        self.text - self.linked
    }

    fn is_mostly_links(self) -> bool {
        self.linked >= self.prose()
    }

    fn add(&mut self, part: Self) {
        self.text += part.text;
        self.linked += part.linked;
        self.has_block |= part.has_block;
        self.has_code_block |= part.has_code_block;
        self.has_table |= part.has_table;
        self.has_heading |= part.has_heading;
        self.has_title |= part.has_title;
    }
}

pub struct Survey<'t> {
    root: Node<'t>,
    weights: Vec<Weight>,
    /// Elements that claim to be the content.
    mains: Vec<Node<'t>>,
    articles: Vec<Node<'t>>,
    /// The first `<h1>`.
    title: Option<Node<'t>>,
}

impl<'t> Survey<'t> {
    pub fn of(tree: &'t Tree) -> Result<Self> {
        let weights = vec![Weight::default(); tree.node_count()];
        let mut survey = Self {
            root: tree.root(),
            weights,
            mains: Vec::new(),
            articles: Vec::new(),
            title: None,
        };
        survey.weigh(tree.root(), 0)?;
        Ok(survey)
    }

    pub fn weight(&self, node: Node<'_>) -> Weight {
        self.weights[node.id.index()]
    }

    fn weigh(&mut self, node: Node<'t>, depth: u32) -> Result<Weight> {
        // Repairs move subtrees, so only now is the depth exact. Every later recursion relies on it.
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut weight = Weight::default();
        if let Some(text) = node.as_text() {
            weight.text = text
                .bytes()
                .filter(|byte| !byte.is_ascii_whitespace())
                .count() as u32;
        } else if !is_never_text(node) {
            for child in node.children() {
                weight.add(self.weigh(child, depth + 1)?);
            }
            weight.has_block |= node.is_block();
            weight.has_code_block |= node.is_code_block();
            weight.has_heading |= node.heading_level().is_some();
            match node.name() {
                "a" if node.attribute(local_name!("href")).is_some() => weight.linked = weight.text,
                "h1" => {
                    weight.has_title = true;
                    self.title.get_or_insert(node);
                }
                "table" => weight.has_table = true,
                "article" => self.articles.push(node),
                name if name == "main" || node.role() == "main" => self.mains.push(node),
                _ => {}
            }
        }
        self.weights[node.id.index()] = weight;
        Ok(weight)
    }

    /// The elements to convert, or `None` if leaving the furniture out would leave too little.
    pub fn main_parts(&self) -> Option<Vec<Node<'t>>> {
        let main = self.main_part()?;
        let mut parts = VecDeque::from([main]);
        for inner in main.lineage() {
            let belongs = |other: &Node<'t>| self.belongs_with(main, *other);
            let siblings = inner.parent().into_iter().flat_map(Node::children);
            let before: Vec<_> = siblings
                .take_while(|other| other.id != inner.id)
                .filter(belongs)
                .collect();
            before
                .into_iter()
                .rev()
                .for_each(|other| parts.push_front(other));
            parts.extend(successors(inner.next(), |other| other.next()).filter(belongs));
        }
        Some(parts.into())
    }

    /// Whether a part outside the element `main` is content too: its title, a reply, the footnotes.
    fn belongs_with(&self, main: Node<'t>, other: Node<'t>) -> bool {
        let is_for_visitors = other.name() == "noscript"
            || name_words(other).any(|word| CONSENT_WORDS.contains(&&*word));
        if other.as_text().is_some()
            || is_for_visitors
            || self.is_furniture(other)
            || is_hidden(other)
        {
            return false;
        }
        let (weight, kept) = (self.weight(other), self.kept(other));
        let is_title = weight.has_title && !self.weight(main).has_title && !kept.is_mostly_links();
        let is_passage = kept.prose() > SHORT && kept.prose() > kept.linked * 4;
        weight.has_code_block || is_title || is_passage || other.has_class("footnotes")
    }

    fn main_part(&self) -> Option<Node<'t>> {
        let everything = self.weight(self.root);
        let unfurnished = self.kept(self.root);
        let part = match (
            self.mains
                .iter()
                .max_by_key(|main| (!is_hidden(**main), self.weight(**main).text)),
            &self.articles[..],
        ) {
            (Some(&main), _) => main,
            (None, &[article]) if self.kept(article).prose() * 4 >= unfurnished.prose() * 3 => {
                article
            }
            _ => self.root,
        };
        let kept = self.kept(part);
        let is_empty = kept.text == 0 && everything.text > 0;
        let is_a_label = kept.text < SHORT / 2 && everything.prose() > kept.text * 4 + SHORT;
        let is_a_sliver = unfurnished.prose() > kept.text * 5 + SHORT / 2;
        (!is_empty && !is_a_label && !is_a_sliver).then_some(part)
    }

    /// The weight of `node` without its furniture.
    fn kept(&self, node: Node<'t>) -> Weight {
        if !self.weight(node).has_block {
            return self.weight(node);
        }
        let mut weight = Weight::default();
        for child in node.children().filter(|child| !self.is_furniture(*child)) {
            weight.add(self.kept(child));
        }
        weight
    }

    pub fn is_furniture(&self, node: Node<'_>) -> bool {
        let weight = self.weight(node);
        if node.attributes().is_empty()
            && !matches!(
                node.name(),
                "nav" | "header" | "footer" | "aside" | "noscript"
            )
        {
            return false;
        }
        let is_most_of_the_page =
            weight.prose() > SHORT && weight.prose() * 2 > self.weight(self.root).prose();
        // A folded tab may hold the same example in another language.
        if weight.has_code_block || is_most_of_the_page {
            return false;
        }
        if is_hidden(node) {
            return !weight.has_table && !matches!(node.role(), "tabpanel" | "region");
        }
        let is_slight = weight.is_mostly_links() || weight.text < SHORT;
        match (node.name(), node.role()) {
            ("nav" | "dialog", _)
            | (_, "navigation" | "search" | "menu" | "menubar" | "dialog" | "alertdialog") => true,
            ("footer" | "aside", _) | (_, "contentinfo" | "complementary") => {
                weight.is_mostly_links() || !is_within_content(node)
            }
            ("header", _) | (_, "banner") if !is_within_content(node) => {
                is_slight && !weight.has_title
            }
            ("noscript", _) => weight.text < SHORT && mentions_scripts(node),
            ("a", _) => node.classes().any(|class| class.starts_with("skip")),
            ("div" | "ul" | "ol" | "p" | "table" | "form" | "section", _) => {
                !weight.has_title
                    && (self.is_ahead_of_the_title(node, weight)
                        || is_named_furniture(node, weight))
            }
            _ => false,
        }
    }

    /// On a page that does not mark its content, a block of links above the title is the site's menu.
    fn is_ahead_of_the_title(&self, node: Node<'_>, weight: Weight) -> bool {
        let is_ahead = self
            .title
            .is_some_and(|title| node.id.index() < title.id.index());
        is_ahead && self.mains.is_empty() && weight.linked > weight.prose() * 4
    }

    /// Whether the page is only a shell for its scripts to fill.
    pub fn needs_scripts(&self) -> bool {
        let shown = self.kept(self.root).text;
        let is_mount_point = |node: Node<'_>| {
            let id = node.attribute(local_name!("id")).unwrap_or_default();
            matches!(id, "root" | "app" | "__next" | "__nuxt") && self.weight(node).text < SHORT / 4
        };
        let asks = || mentions_scripts(self.root) || self.root.subtree().any(is_mount_point);
        shown < SHORT
            && self.root.subtree().any(|node| node.name() == "script")
            && (shown == 0 || asks())
    }
}

/// Elements whose content no reader sees as the page's text.
pub fn is_never_text(node: Node<'_>) -> bool {
    #[rustfmt::skip]
    let listed = matches!(
        node.name(),
        "audio" | "canvas" | "datalist" | "head" | "iframe" | "noembed" | "noframes" | "rp" | "script" | "select"
            | "style" | "svg" | "title" | "video"
    );
    listed || (node.name() == "template" && node.attribute(local_name!("shadowrootmode")).is_none())
}

/// Line numbers, source links, copy buttons and the like: noise even in the whole page.
pub fn is_control(node: Node<'_>) -> bool {
    match node.name() {
        // One in a sentence is part of it, and one that unfolds an answer is the question.
        "button" => {
            let in_sentence = node.parent().is_some_and(|parent| parent.name() == "p");
            let controls = [local_name!("aria-expanded"), local_name!("aria-controls")];
            let unfolds = controls
                .into_iter()
                .any(|name| node.attribute(name).is_some())
                && node.words().contains(' ');
            !in_sentence && !unfolds && node.role() != "tab"
        }
        "a" if node.has_class("src") => true,
        "a" if node
            .attributes()
            .iter()
            .any(|(name, _)| &**name == "data-nosnippet") =>
        {
            true
        }
        // Doxygen's tooltips. A `div` with one of the usual classes may be a column of the page.
        "div" => node.has_class("ttc") && node.parent().is_some_and(code::is_fragment),
        _ if node.has_class("ln") => node.words().bytes().all(|byte| byte.is_ascii_digit()),
        _ => node.classes().any(|class| CONTROL_CLASSES.contains(&class)),
    }
}

fn is_hidden(node: Node<'_>) -> bool {
    let by_style = node.style("display") == Some("none");
    // The hidden form of a formula is the one that can be read.
    let is_formula = || node.children().any(|child| child.name() == "math");
    (by_style && !is_formula())
        || node
            .attribute(local_name!("hidden"))
            .is_some_and(|value| value != "until-found")
}

fn is_within_content(node: Node<'_>) -> bool {
    node.lineage().any(|above| {
        matches!(
            above.name(),
            "main" | "article" | "section" | "blockquote" | "figure"
        ) || above.role() == "main"
    })
}

/// The words in an element's classes and id.
fn name_words(node: Node<'_>) -> impl Iterator<Item = String> {
    let names = node.classes().chain(node.attribute(local_name!("id")));
    names
        .flat_map(|name| name.split(['-', '_']))
        .map(str::to_ascii_lowercase)
}

fn is_named_furniture(node: Node<'_>, weight: Weight) -> bool {
    // A sentence among the content is no label, whatever its box is called: it may be a warning.
    let is_sentence = || is_within_content(node) && node.words().ends_with(['.', '。']);
    let is_slight = || weight.text < SHORT && !weight.has_heading && !is_sentence();
    name_words(node).any(|word| {
        let is_navigation = word.starts_with("nav") || word.ends_with("nav");
        match &*word {
            word if CONSENT_WORDS.contains(&word) => !is_within_content(node) && has_button(node),
            "footer" => !is_within_content(node) || weight.is_mostly_links(),
            _ if is_navigation => {
                weight.is_mostly_links() || (weight.prose() < SHORT && !weight.has_heading)
            }
            // A table of other pages is what an index page is for.
            "toc" => weight.is_mostly_links() && leads_within_the_page(node),
            // An aside in a book is called a sidebar too.
            "sidebar" => weight.is_mostly_links(),
            word => {
                FURNITURE_WORDS.contains(&word)
                    && !weight.has_table
                    && (weight.is_mostly_links() || is_slight())
            }
        }
    })
}

fn leads_within_the_page(node: Node<'_>) -> bool {
    node.subtree()
        .find_map(|below| below.attribute(local_name!("href")))
        .is_none_or(|href| href.starts_with('#'))
}

fn has_button(node: Node<'_>) -> bool {
    node.subtree().any(|below| below.name() == "button")
}

fn mentions_scripts(node: Node<'_>) -> bool {
    let visible = node
        .subtree()
        .filter(|text| !text.parent().is_some_and(is_never_text));
    visible
        .filter_map(Node::as_text)
        .map(str::to_lowercase)
        .any(|text| text.contains("javascript") || text.trim_start().starts_with("loading"))
}
