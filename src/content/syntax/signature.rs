//! The one line by which an outline shows a definition.

use std::ops::Range;

use tree_sitter::Node;

use super::rule::DefinitionHead;
use super::tree::field;

const MAX_SIGNATURE_BYTES: usize = 200;

/// The definition that `node` makes, from after its decorators up to its body.
/// `whole` is `node` with its wrappers.
pub fn of(source: &str, node: Node, whole: Node, head: &DefinitionHead) -> String {
    let text = |bytes: Range<usize>| clip(source.get(bytes).unwrap_or_default());
    let name_start = head.name.start_byte();
    let name_line = name_start.saturating_sub(head.name.start_position().column);
    let is_decorated = text(node.start_byte()..name_start).starts_with(['@', '[', '#']);
    let start = if is_decorated {
        name_line.max(node.start_byte())
    } else {
        name_line.max(whole.start_byte()).min(node.start_byte())
    };

    let holder = head.value.unwrap_or(node);
    let signature = if let Some(body) = head.body.or_else(|| field(holder, &["body", "accessors"]))
    {
        text(start..end_before(holder, body).max(head.name_end))
    } else if let Some((opening, _)) = text(start..name_start).split_once('{') {
        // The name comes last in `typedef struct {…} point`.
        let name = text(name_start..head.name_end);
        return one_line(&format!("{opening} {{…}} {name}"));
    } else {
        let parameters = field(holder, &["parameters"]);
        let needed_end = parameters.map_or(head.name_end, |list| list.end_byte());
        let rest = text(start..node.end_byte());
        let mut line_ends = rest.match_indices('\n').map(|(at, _)| at);
        let line_end = line_ends.find(|at| start + at >= needed_end);
        &rest[..line_end.unwrap_or(rest.len())]
    };
    one_line(signature)
        .trim_end_matches([' ', '{', ':', ';', ',', '\\', '='])
        .to_owned()
}

/// Where the last child of `holder` before `body` ends, comments aside.
fn end_before(holder: Node, body: Node) -> usize {
    let mut end = 0;
    for child in holder.children(&mut holder.walk()) {
        if child == body {
            break;
        }
        if !child.is_extra() {
            end = child.end_byte();
        }
    }
    end
}

/// Enough of `text` to fill a signature, however it is indented.
pub fn clip(text: &str) -> &str {
    &text[..text.floor_char_boundary(8 * MAX_SIGNATURE_BYTES)]
}

/// `text` with single spaces, and cut if it is long.
pub fn one_line(text: &str) -> String {
    let words: Vec<_> = clip(text).split_whitespace().collect();
    let mut line = words
        .join(" ")
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")");
    if line.len() > MAX_SIGNATURE_BYTES {
        line.truncate(line.floor_char_boundary(MAX_SIGNATURE_BYTES));
        line.push('…');
    }
    line
}
