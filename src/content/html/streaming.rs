//! Puts the parts of a page that React streamed where its scripts would put them.
//!
//! React sends a placeholder at once, and the content later in a hidden element:
//!
//! ```html
//! <!--$?--><template id="B:0"></template>Loading...<!--/$-->
//! <div hidden id="S:0">The content</div><script>$RC("B:0","S:0")</script>
//! ```

use std::collections::HashMap;
use std::time::Instant;

use html5ever::local_name;

use super::dom::{Dom, DomId, DomNode};
use super::parse::{MAX_DEPTH, check_deadline};
use crate::error::Result;

/// One step of a streamed page: an element's content takes a placeholder's place. Both are named by id.
struct StreamedPart {
    placeholder: String,
    content: String,
    /// What follows the placeholder, up to the comment that closes it, was shown only meanwhile.
    has_fallback: bool,
}

/// Carries out the replacements that the page asks for.
pub fn place_streamed_parts(dom: &mut Dom, deadline: Instant) -> Result<()> {
    let replacements: Vec<_> = dom.root().subtree().flat_map(replacements_in).collect();
    if replacements.is_empty() {
        return Ok(());
    }
    let mut ids = HashMap::new();
    for node in dom.root().subtree() {
        if let Some(id) = node.attribute(local_name!("id")) {
            ids.entry(id.to_owned()).or_insert(node.id);
        }
    }
    for replacement in replacements {
        if let Some(placeholder) = ids.remove(&replacement.placeholder)
            && let Some(content) = ids.remove(&replacement.content)
        {
            replace(dom, placeholder, content, replacement.has_fallback);
        }
        check_deadline(deadline)?;
    }
    Ok(())
}

/// What a script asks for, or a `<template>` on a site that forbids inline scripts.
fn replacements_in(node: DomNode<'_>) -> Vec<StreamedPart> {
    match node.name() {
        "script" => node
            .texts()
            .flat_map(|script| script.split("$R").skip(1))
            .filter_map(parse_call)
            .collect(),
        "template" => from_attributes(node).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// Reads what follows `$R` in `$RC("B:0","S:0")`, `$RR("B:0","S:0",…)` or `$RS("S:1","P:1")`.
fn parse_call(call: &str) -> Option<StreamedPart> {
    let (function, arguments) = call.split_at_checked(1)?;
    let mut strings = arguments
        .strip_prefix('(')?
        .split(['"', '\''])
        .skip(1)
        .step_by(2);
    let first = strings.next()?.to_owned();
    let second = strings.next()?.to_owned();
    match function {
        "C" | "R" => Some(StreamedPart {
            placeholder: first,
            content: second,
            has_fallback: true,
        }),
        "S" => Some(StreamedPart {
            placeholder: second,
            content: first,
            has_fallback: false,
        }),
        _ => None,
    }
}

fn from_attributes(template: DomNode<'_>) -> Option<StreamedPart> {
    let boundary = template.custom_attribute("data-bid");
    let placeholder = boundary.or(template.custom_attribute("data-pid"))?;
    Some(StreamedPart {
        placeholder: placeholder.to_owned(),
        content: template.custom_attribute("data-sid")?.to_owned(),
        has_fallback: boundary.is_some(),
    })
}

fn replace(dom: &mut Dom, placeholder: DomId, content: DomId, has_fallback: bool) {
    // A placeholder may have gone with a fallback, and no element can move into itself.
    let is_in_the_page = dom
        .node(placeholder)
        .lineage()
        .take(MAX_DEPTH as usize)
        .take_while(|above| above.id != content)
        .any(|above| above.id == DomId::DOCUMENT);
    let Some(parent) = dom[placeholder].parent else {
        return;
    };
    if !is_in_the_page {
        return;
    }
    if has_fallback {
        for node in fallback_after(dom.node(placeholder)) {
            dom.detach(node);
        }
    }
    dom.move_children(content, parent, Some(placeholder));
    dom.detach(placeholder);
    dom.detach(content);
}

/// The siblings between a placeholder and the comment that closes it; none if no comment does.
fn fallback_after(placeholder: DomNode<'_>) -> Vec<DomId> {
    let mut fallback = Vec::new();
    let mut nested = 0;
    for node in placeholder.following() {
        match node.as_comment() {
            Some("/$") if nested == 0 => return fallback,
            Some("/$") => nested -= 1,
            Some(comment) if comment.starts_with('$') => nested += 1,
            _ => {}
        }
        fallback.push(node.id);
    }
    Vec::new()
}
