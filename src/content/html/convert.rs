//! From a page's HTML to its Markdown, its title, and what a reader must be told about it.

use std::time::Instant;

use html5ever::local_name;
use url::Url;

use super::dom::DomNode;
use super::furniture::{self, PageScope};
use super::links::LinkTarget;
use super::metrics::PageMetrics;
use super::parse::parse;
use super::render::render;
use super::streaming::place_streamed_parts;
use crate::error::Result;

/// A page as Markdown.
#[derive(Debug)]
pub struct ConvertedPage {
    pub title: String,
    pub markdown: String,
    pub targets: Vec<LinkTarget>,
    /// `Whole` also where the main content was asked for and proved too small.
    pub scope: PageScope,
    /// The page is only a shell for its scripts to fill.
    pub needs_scripts: bool,
    /// Where a `<meta>` sends a browser on to.
    pub moved_to: Option<Url>,
}

impl ConvertedPage {
    /// Whether the fragment `#name` leads to something in the Markdown.
    pub fn has_target(&self, name: &str) -> bool {
        self.targets.iter().any(|target| target.name == name)
    }
}

/// Converts the page at `address`. The deepest page allowed needs a few MiB of stack.
pub fn convert(
    html: &str,
    address: &Url,
    wanted: PageScope,
    deadline: Instant,
) -> Result<ConvertedPage> {
    let mut dom = parse(html, deadline)?;
    place_streamed_parts(&mut dom, deadline)?;
    let root = dom.root();
    let page = PageMetrics::measure(&dom)?;
    let (scope, parts) = if wanted == PageScope::Main
        && let Some(parts) = furniture::main_parts(&page)
    {
        (PageScope::Main, parts)
    } else {
        (PageScope::Whole, vec![root])
    };

    let base = in_head(root, "base")
        .find_map(|base| address.join(base.attribute(local_name!("href"))?).ok());
    let (markdown, targets) = render(&parts, &page, scope, base.as_ref().unwrap_or(address))?;
    let title = in_head(root, "title").next().or(page.title);
    let moved_to = in_head(root, "meta").find_map(|meta| address.join(refresh_target(meta)?).ok());
    Ok(ConvertedPage {
        title: title.map(DomNode::words).unwrap_or_default(),
        markdown,
        targets,
        scope,
        needs_scripts: furniture::needs_scripts(&page),
        moved_to,
    })
}

/// The words of `text`, with entities such as `&amp;` decoded.
pub fn unescape(text: &str, deadline: Instant) -> Result<String> {
    let dom = parse(&text.replace('<', "&lt;"), deadline)?;
    Ok(dom.root().words())
}

/// The elements called `name` in the page's `<head>`.
fn in_head<'t>(root: DomNode<'t>, name: &'static str) -> impl Iterator<Item = DomNode<'t>> {
    root.children()
        .flat_map(DomNode::children)
        .filter(|node| node.name() == "head")
        .flat_map(DomNode::children)
        .filter(move |node| node.name() == name)
}

/// The URL in `<meta http-equiv="refresh" content="0; url=…">`.
fn refresh_target(meta: DomNode<'_>) -> Option<&str> {
    let header = meta.attribute(local_name!("http-equiv"))?;
    if !header.eq_ignore_ascii_case("refresh") {
        return None;
    }
    let (_, target) = meta.attribute(local_name!("content"))?.split_once('=')?;
    Some(target.trim().trim_matches(['\'', '"']))
}
