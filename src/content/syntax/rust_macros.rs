//! Items inside a macro call, as in `cfg_rt! { pub fn spawn() {} }`, which to the grammar are mere tokens.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::languages::Language;

/// `source` with blanks for the name and braces of each call that holds nothing but items; `None` if none does.
pub fn unwrapped(rust: &Language, tree: &Tree, source: &str) -> Option<String> {
    let (mut pending, mut cursor, mut wrapping) = (vec![tree.root_node()], tree.walk(), Vec::new());
    while let Some(node) = pending.pop() {
        match node.kind() {
            "source_file" | "mod_item" | "impl_item" | "trait_item" | "declaration_list" => {
                pending.extend(node.named_children(&mut cursor));
            }
            "macro_invocation" if let Some(inside) = items_in(rust, node, source) => {
                wrapping.extend([node.start_byte()..inside.start, inside.end..node.end_byte()]);
            }
            _ => {}
        }
    }
    (!wrapping.is_empty()).then(|| super::macros::blanked(source, wrapping))
}

fn items_in(rust: &Language, call: Node, source: &str) -> Option<Range<usize>> {
    let tokens = call.named_children(&mut call.walk()).last()?.byte_range();
    let inside = source
        .get(tokens.clone())?
        .strip_prefix('{')?
        .strip_suffix('}')?;
    (!rust.parse(inside)?.root_node().has_error()).then(|| tokens.start + 1..tokens.end - 1)
}
