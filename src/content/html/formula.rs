//! Mathematics on one line. Without marks, ten cubed would read as 103.

use html5ever::local_name;

use super::dom::DomNode;

/// The TeX that MathJax keeps in a `<script>`.
pub fn in_script(node: DomNode<'_>) -> Option<String> {
    if node.name() != "script" || !node.attribute(local_name!("type"))?.starts_with("math/tex") {
        return None;
    }
    Some(format!("${}$", node.words()))
}

/// The TeX that a `<math>` carries, or else its MathML spelled out.
pub fn of_mathml(math: DomNode<'_>) -> String {
    if let Some(tex) = math.attribute(local_name!("alttext")) {
        return format!("${tex}$");
    }
    match math.subtree().find(|below| below.name() == "annotation") {
        Some(annotation) => format!("${}$", annotation.words()),
        None => spelled_out(math),
    }
}

/// What goes before and after a `<sup>` or `<sub>` of plain text.
///
/// Brackets show where it ends if that would be unclear. Without such a need, a subscript gets no mark.
pub fn raised_or_lowered_marks(node: DomNode<'_>) -> Option<(&'static str, &'static str)> {
    let children = node.children().filter(|child| child.as_comment().is_none());
    let text: String = children.map(DomNode::as_text).collect::<Option<_>>()?;
    let after = node.next().and_then(DomNode::as_text).unwrap_or_default();
    let precedes_digit = after.starts_with(|c: char| c.is_ascii_digit());
    let unsigned = text.trim().trim_start_matches(['-', '−']);
    let needs_brackets = precedes_digit || unsigned.contains(['+', '-', '−', '/', '*']);
    match node.name() {
        "sup" if needs_brackets => Some(("^(", ")")),
        "sup" => Some(("^", "")),
        _ if needs_brackets => Some(("_(", ")")),
        _ => None,
    }
}

fn spelled_out(node: DomNode<'_>) -> String {
    if let Some(text) = node.as_text() {
        return text.trim().to_owned();
    }
    let parts: Vec<_> = node
        .children()
        .map(spelled_out)
        .filter(|part| !part.is_empty())
        .collect();
    match node.name() {
        "mfrac" => format!("({})", join_operands(&parts, &["/"])),
        "msup" | "mover" => join_operands(&parts, &["^"]),
        "msub" | "munder" => join_operands(&parts, &["_"]),
        "msubsup" | "munderover" => join_operands(&parts, &["_", "^"]),
        "msqrt" => format!("sqrt({})", parts.join(" ")),
        "mroot" => format!("root({})", parts.join(", ")),
        "mtable" => format!("[{}]", parts.join("; ")),
        "mtr" => parts.join(", "),
        _ => parts.join(" "),
    }
}

/// The operands with the `signs` between them in turn, and then spaces. One of several terms gets brackets.
fn join_operands(operands: &[String], signs: &[&str]) -> String {
    let mut text = String::new();
    for (index, operand) in operands.iter().enumerate() {
        if index > 0 {
            text.push_str(signs.get(index - 1).unwrap_or(&" "));
        }
        if operand.contains([' ', '^', '_']) {
            text.push_str(&format!("({operand})"));
        } else {
            text.push_str(operand);
        }
    }
    text
}
