//! Where links lead: to other pages, and to places in this one.

use std::ops::Range;

use html5ever::local_name;
use percent_encoding::percent_decode_str;
use url::Url;

use super::dom::DomNode;

/// An element that a `#fragment` can name, and the bytes of Markdown that it became.
#[derive(Debug)]
pub struct LinkTarget {
    pub name: String,
    pub range: Range<usize>,
}

/// The names under which a fragment leads to `element`.
pub fn target_names(element: DomNode<'_>) -> impl Iterator<Item = String> {
    let old_style = match element.name() {
        "a" => element.attribute(local_name!("name")),
        _ => None,
    };
    let names = element
        .attribute(local_name!("id"))
        .into_iter()
        .chain(old_style);
    // rustdoc escapes its ids as it would a URL.
    names.map(|name| percent_decode_str(name).decode_utf8_lossy().into_owned())
}

/// A reference as an absolute URL that Markdown can hold, unless it is a script or inline data.
pub fn absolute_url(base: &Url, reference: &str) -> Option<String> {
    let url = base.join(reference).ok()?;
    if matches!(url.scheme(), "javascript" | "data" | "blob") {
        return None;
    }
    let url = url.as_str().replace(' ', "%20");
    if url.matches('(').count() == url.matches(')').count() {
        return Some(url);
    }
    Some(url.replace('(', "%28").replace(')', "%29"))
}

/// Whether `text` is the sign that a heading or a definition has for a link to itself.
pub fn is_permalink_sign(text: &str) -> bool {
    matches!(text, "#" | "¶" | "§" | "🔗" | "\u{200b}" | "\u{f0c1}")
}
