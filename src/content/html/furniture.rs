//! Tells a page's content from the furniture round it: menus, banners, footers and the like.
//!
//! Nothing is dropped for looking unlike an article, which is how signatures and tables get lost.
//! A part goes only if its name or its place marks it as furniture, and what it holds bears that out.

use html5ever::local_name;

use super::dom::DomNode;
use super::metrics::{Contents, PageMetrics};
use super::style::is_not_displayed;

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

/// How much of a page to convert.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageScope {
    /// The content, without furniture.
    Main,
    Whole,
}

/// The elements that are the content, in order; `None` if leaving the furniture out would leave too little.
pub fn main_parts<'t>(page: &PageMetrics<'t>) -> Option<Vec<DomNode<'t>>> {
    let main = main_element(page);
    if is_too_little(main, page) {
        return None;
    }
    let belongs = |other: &DomNode<'t>| belongs_with(main, *other, page);
    let mut parts: Vec<_> = main
        .lineage()
        .flat_map(DomNode::preceding)
        .filter(belongs)
        .collect();
    parts.reverse();
    parts.push(main);
    parts.extend(main.lineage().flat_map(DomNode::following).filter(belongs));
    Some(parts)
}

/// The largest visible `<main>`, else a single article with most of the prose, else the whole page.
fn main_element<'t>(page: &PageMetrics<'t>) -> DomNode<'t> {
    let merit = |main: &DomNode<'t>| (!is_hidden(*main), page.contents(*main).text);
    if let Some(main) = page.mains.iter().copied().max_by_key(merit) {
        return main;
    }
    if let [article] = page.articles[..]
        && without_furniture(article, page).prose() * 4
            >= without_furniture(page.root, page).prose() * 3
    {
        return article;
    }
    page.root
}

/// Whether `main` holds so little beside the rest of the page that it cannot be the content.
fn is_too_little(main: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    let everything = page.contents(page.root);
    let kept = without_furniture(main, page).text;
    let is_empty = kept == 0 && everything.text > 0;
    let is_a_label = kept < SHORT / 2 && everything.prose() > kept * 4 + SHORT;
    let is_a_sliver = without_furniture(page.root, page).prose() > kept * 5 + SHORT / 2;
    is_empty || is_a_label || is_a_sliver
}

/// Whether a part outside the element `main` is content too: its title, a reply, the footnotes.
fn belongs_with(main: DomNode<'_>, other: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    let is_for_visitors =
        other.name() == "noscript" || name_words(other).any(|word| CONSENT_WORDS.contains(&&*word));
    if other.as_text().is_some() || is_for_visitors || is_furniture(other, page) || is_hidden(other)
    {
        return false;
    }
    let contents = page.contents(other);
    let kept = without_furniture(other, page);
    let is_title = contents.has_title && !page.contents(main).has_title && !kept.is_mostly_links();
    let is_passage = kept.prose() > SHORT && kept.prose() > kept.linked * 4;
    contents.has_pre || is_title || is_passage || other.has_class("footnotes")
}

/// What `node` holds apart from its furniture.
fn without_furniture(node: DomNode<'_>, page: &PageMetrics<'_>) -> Contents {
    if !page.contents(node).has_block {
        return page.contents(node);
    }
    let mut contents = Contents::default();
    for child in node.children() {
        if !is_furniture(child, page) {
            contents.add(without_furniture(child, page));
        }
    }
    contents
}

/// Whether `node` is left out of the main content.
pub fn is_furniture(node: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    let has_telling_tag = matches!(
        node.name(),
        "nav" | "header" | "footer" | "aside" | "noscript"
    );
    if !has_telling_tag && !node.has_attributes() {
        return false;
    }
    let contents = page.contents(node);
    let is_most_of_the_page =
        contents.prose() > SHORT && contents.prose() * 2 > page.contents(page.root).prose();
    // A folded tab may hold the same example in another language.
    if contents.has_pre || is_most_of_the_page {
        return false;
    }
    if is_hidden(node) {
        return !contents.has_table && !matches!(node.role(), "tabpanel" | "region");
    }
    match (node.name(), node.role()) {
        ("nav" | "dialog", _)
        | (_, "navigation" | "search" | "menu" | "menubar" | "dialog" | "alertdialog") => true,
        ("footer" | "aside", _) | (_, "contentinfo" | "complementary") => {
            contents.is_mostly_links() || !is_within_content(node)
        }
        ("header", _) | (_, "banner") if !is_within_content(node) => {
            !contents.has_title && (contents.is_mostly_links() || contents.text < SHORT)
        }
        ("noscript", _) => contents.text < SHORT && mentions_scripts(node),
        ("a", _) => node.classes().any(|class| class.starts_with("skip")),
        ("div" | "ul" | "ol" | "p" | "table" | "form" | "section", _) if !contents.has_title => {
            is_menu_above_the_title(node, page)
                || name_words(node).any(|word| is_furniture_by_name(node, &word, contents))
        }
        _ => false,
    }
}

/// On a page that does not mark its content, a block of links above the title is the site's menu.
fn is_menu_above_the_title(node: DomNode<'_>, page: &PageMetrics<'_>) -> bool {
    let contents = page.contents(node);
    page.mains.is_empty() && page.precedes_title(node) && contents.linked > contents.prose() * 4
}

/// Whether a `word` of the element's class or id names furniture, and its `contents` agree.
fn is_furniture_by_name(node: DomNode<'_>, word: &str, contents: Contents) -> bool {
    let is_links = contents.is_mostly_links();
    match word {
        "footer" => is_links || !is_within_content(node),
        // A table of other pages is what an index page is for.
        "toc" => is_links && leads_within_the_page(node),
        // An aside in a book is called a sidebar too.
        "sidebar" => is_links,
        _ if CONSENT_WORDS.contains(&word) => {
            !is_within_content(node) && node.subtree().any(|below| below.name() == "button")
        }
        _ if word.starts_with("nav") || word.ends_with("nav") => {
            is_links || (contents.prose() < SHORT && !contents.has_heading)
        }
        _ if FURNITURE_WORDS.contains(&word) => {
            !contents.has_table && (is_links || is_label(node, contents))
        }
        _ => false,
    }
}

/// A sentence among the content is no label, whatever its box is called: it may be a warning.
fn is_label(node: DomNode<'_>, contents: Contents) -> bool {
    if contents.text >= SHORT || contents.has_heading {
        return false;
    }
    let is_sentence = node.words().ends_with(['.', '。']);
    !(is_sentence && is_within_content(node))
}

/// Whether the page is only a shell for its scripts to fill.
pub fn needs_scripts(page: &PageMetrics<'_>) -> bool {
    let shown = without_furniture(page.root, page).text;
    if shown >= SHORT || !page.root.subtree().any(|node| node.name() == "script") {
        return false;
    }
    let is_empty_mount_point = |node: DomNode<'_>| {
        let id = node.attribute(local_name!("id")).unwrap_or_default();
        matches!(id, "root" | "app" | "__next" | "__nuxt") && page.contents(node).text < SHORT / 4
    };
    shown == 0 || mentions_scripts(page.root) || page.root.subtree().any(is_empty_mount_point)
}

fn is_hidden(node: DomNode<'_>) -> bool {
    if let Some(value) = node.attribute(local_name!("hidden")) {
        return value != "until-found";
    }
    // The hidden form of a formula is the one that can be read.
    is_not_displayed(node) && !node.children().any(|child| child.name() == "math")
}

fn is_within_content(node: DomNode<'_>) -> bool {
    node.lineage().any(|above| {
        let name = above.name();
        matches!(
            name,
            "main" | "article" | "section" | "blockquote" | "figure"
        ) || above.role() == "main"
    })
}

/// The words in an element's classes and id.
fn name_words(node: DomNode<'_>) -> impl Iterator<Item = String> {
    let names = node.classes().chain(node.attribute(local_name!("id")));
    names
        .flat_map(|name| name.split(['-', '_']))
        .map(str::to_ascii_lowercase)
}

fn leads_within_the_page(node: DomNode<'_>) -> bool {
    let first_link = node
        .subtree()
        .find_map(|below| below.attribute(local_name!("href")));
    first_link.is_none_or(|href| href.starts_with('#'))
}

/// Whether the visible text asks for JavaScript, or says that it is loading.
fn mentions_scripts(node: DomNode<'_>) -> bool {
    node.subtree()
        .filter(|below| !below.parent().is_some_and(DomNode::is_never_text))
        .filter_map(DomNode::as_text)
        .map(str::to_lowercase)
        .any(|text| text.contains("javascript") || text.trim_start().starts_with("loading"))
}
