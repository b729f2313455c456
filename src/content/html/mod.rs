//! HTML as Markdown, word for word: `parse` builds a `tree`, `survey` finds its main part, and
//! `render` walks that into the `writer`.

mod code;
mod formula;
mod parse;
mod render;
mod survey;
mod table;
mod tokens;
mod tree;
mod writer;

use std::ops::Range;
use std::time::Instant;

use html5ever::local_name;
use url::Url;

pub use self::parse::declared_encoding;
use self::render::Renderer;
use self::survey::Survey;
use self::tree::Node;
use crate::error::{Code, Result};

/// How much of a page to convert.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Main,
    Whole,
}

/// An element that a `#fragment` can name, and the bytes of Markdown that it became.
#[derive(Debug)]
pub struct Anchor {
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Debug)]
pub struct Converted {
    pub title: String,
    pub markdown: String,
    pub anchors: Vec<Anchor>,
    /// `Whole` also where the main part was asked for and proved too small.
    pub scope: Scope,
    pub needs_scripts: bool,
    /// Where a `<meta>` sends a browser on to.
    pub moved_to: Option<Url>,
}

impl Converted {
    pub fn has_anchor(&self, name: &str) -> bool {
        self.anchors.iter().any(|anchor| anchor.name == name)
    }
}

/// Converts the page at `address`. The deepest page allowed needs a few MiB of stack.
pub fn convert(html: &str, address: &Url, scope: Scope, deadline: Instant) -> Result<Converted> {
    let tree = parse::parse(html, deadline)?;
    let survey = Survey::of(&tree)?;
    let main = if scope == Scope::Main {
        survey.main_parts()
    } else {
        None
    };
    let scope = if main.is_some() {
        Scope::Main
    } else {
        Scope::Whole
    };

    let in_head = |name| {
        head(tree.root())
            .flat_map(Node::children)
            .find(|node| node.name() == name)
    };
    let base =
        in_head("base").and_then(|base| address.join(base.attribute(local_name!("href"))?).ok());
    let title = in_head("title").or_else(|| tree.root().subtree().find(|node| node.name() == "h1"));

    let mut renderer = Renderer::new(&survey, scope, base.as_ref().unwrap_or(address));
    for part in main.unwrap_or_else(|| vec![tree.root()]) {
        renderer.anchored(part, Renderer::element);
    }
    if renderer.out.is_full() {
        return Err(Code::TooLarge.error(format!(
            "the page makes over {} MiB of Markdown",
            writer::MAX_BYTES >> 20
        )));
    }
    Ok(Converted {
        title: title.map(Node::words).unwrap_or_default(),
        markdown: renderer.out.finish(),
        anchors: renderer.anchors,
        scope,
        needs_scripts: survey.needs_scripts(),
        moved_to: head(tree.root())
            .flat_map(Node::children)
            .find_map(refresh_target)
            .and_then(|to| address.join(to).ok()),
    })
}

/// The words of `text`, with entities such as `&amp;` decoded.
pub fn unescape(text: &str, deadline: Instant) -> Result<String> {
    Ok(parse::parse(&text.replace('<', "&lt;"), deadline)?
        .root()
        .words())
}

/// The URL in `<meta http-equiv="refresh" content="0; url=…">`.
fn refresh_target(meta: Node<'_>) -> Option<&str> {
    meta.attribute(local_name!("http-equiv"))
        .filter(|name| name.eq_ignore_ascii_case("refresh"))?;
    let (_, target) = meta.attribute(local_name!("content"))?.split_once('=')?;
    Some(target.trim().trim_matches(['\'', '"']))
}

fn head(document: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    document
        .children()
        .flat_map(Node::children)
        .filter(|node| node.name() == "head")
}
