//! Mathematics on one line. Without marks, ten cubed would read as 103.

use html5ever::local_name;

use super::tree::Node;

/// The TeX that MathJax keeps in a `<script>`.
pub fn in_script(node: Node<'_>) -> Option<String> {
    let is_tex = |kind: &str| kind.starts_with("math/tex");
    (node.name() == "script" && node.attribute(local_name!("type")).is_some_and(is_tex))
        .then(|| format!("${}$", node.words()))
}

/// The TeX that a `<math>` carries, or else its MathML spelled out.
pub fn of_mathml(math: Node<'_>) -> String {
    let annotation = || {
        math.subtree()
            .find(|below| below.name() == "annotation")
            .map(Node::words)
    };
    let tex = math
        .attribute(local_name!("alttext"))
        .map(str::to_owned)
        .or_else(annotation);
    tex.map_or_else(|| spelled(math), |tex| format!("${tex}$"))
}

/// What goes round a `<sup>` or `<sub>` of plain text. A subscript needs it only beside a digit.
pub fn marks_of_script(node: Node<'_>) -> Option<(&'static str, &'static str)> {
    let text = node
        .children()
        .map(Node::as_text)
        .collect::<Option<String>>()?;
    let has_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let precedes_digit = node.next().and_then(Node::as_text).is_some_and(has_digit);
    let is_expression = text
        .trim()
        .trim_start_matches(['-', '−'])
        .contains(['+', '-', '−', '/', '*']);
    match (node.name(), precedes_digit || is_expression) {
        ("sup", false) => Some(("^", "")),
        ("sup", true) => Some(("^(", ")")),
        (_, needs_marks) => needs_marks.then_some(("_(", ")")),
    }
}

fn spelled(node: Node<'_>) -> String {
    if let Some(text) = node.as_text() {
        return text.trim().to_owned();
    }
    let parts: Vec<_> = node
        .children()
        .map(spelled)
        .filter(|part| !part.is_empty())
        .collect();
    let joined = |signs: &[&str]| -> String {
        let signs = [""].iter().chain(signs).chain(std::iter::repeat(&" "));
        signs
            .zip(&parts)
            .map(|(sign, part)| format!("{sign}{}", operand(part)))
            .collect()
    };
    match node.name() {
        "mfrac" => format!("({})", joined(&["/"])),
        "msup" | "mover" => joined(&["^"]),
        "msub" | "munder" => joined(&["_"]),
        "msubsup" | "munderover" => joined(&["_", "^"]),
        "msqrt" => format!("sqrt({})", parts.join(" ")),
        "mroot" => format!("root({})", parts.join(", ")),
        "mtable" => format!("[{}]", parts.join("; ")),
        "mtr" => parts.join(", "),
        _ => parts.join(" "),
    }
}

fn operand(part: &str) -> String {
    if part.contains([' ', '^', '_']) {
        format!("({part})")
    } else {
        part.to_owned()
    }
}
