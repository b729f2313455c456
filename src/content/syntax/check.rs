//! Whether a change broke a file's syntax.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::de::IgnoredAny;
use tree_sitter::Node;

use super::languages::Language;

/// The lines that one syntax error spans, from 1.
type Fault = RangeInclusive<usize>;

/// The line of a syntax error that `new` has and `old` did not, in a source, JSON or TOML file.
///
/// `old` is empty for a new file. A file that is fine now is parsed only once.
pub fn new_error_line(path: &Path, old: &str, new: &str) -> Option<usize> {
    let after = faults(path, new).filter(|faults| !faults.is_empty())?;
    let before = faults(path, old)?;
    // Grammars stumble over macros and new syntax, so errors that were there before prove nothing.
    if after.len() <= before.len() {
        return None;
    }
    let (old_lines, new_lines): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let known: HashSet<_> = before
        .iter()
        .map(|fault| old_lines.get(fault.start() - 1))
        .collect();
    let fault = after
        .iter()
        .find(|fault| !known.contains(&new_lines.get(fault.start() - 1)))
        .or(after.last())?;
    // A parser may give up on a long stretch; the change within it is the better lead.
    let first_change = 1 + old_lines
        .iter()
        .zip(&new_lines)
        .take_while(|(old, new)| old == new)
        .count();
    let line = if fault.contains(&first_change) {
        first_change
    } else {
        *fault.start()
    };
    Some(line.min(new_lines.len()))
}

/// `None` if the file's language is unknown.
fn faults(path: &Path, text: &str) -> Option<Vec<Fault>> {
    let line = match path.extension().and_then(|extension| extension.to_str()) {
        _ if text.trim().is_empty() => None,
        Some("json") if allows_comments(path, text) => return None,
        Some("json" | "ipynb") => serde_json::from_str::<IgnoredAny>(text)
            .err()
            .map(|error| error.line().max(1)),
        Some("toml") => text.parse::<toml::Table>().err().map(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count()
        }),
        _ => return source_faults(Language::of(path, text)?, text),
    };
    Some(line.map(|line| line..=line).into_iter().collect())
}

/// Whether this is commented JSON for one of the programs that read such.
fn allows_comments(path: &Path, text: &str) -> bool {
    let path = path.to_string_lossy();
    [
        "tsconfig",
        "jsconfig",
        ".vscode",
        "devcontainer",
        ".eslintrc",
    ]
    .iter()
    .any(|name| path.contains(name))
        && (text.contains("// ") || text.contains("/* "))
}

fn source_faults(language: &Language, source: &str) -> Option<Vec<Fault>> {
    let tree = language.parse(&language.code(source, true))?;
    let lines = |node: Node| node.start_position().row + 1..=node.end_position().row + 1;
    let mut faults = Vec::new();
    let mut pending = vec![tree.root_node()];
    let mut cursor = tree.walk();
    while let Some(node) = pending.pop() {
        if node.has_error() && !node.children(&mut cursor).any(|child| child.has_error()) {
            faults.push(lines(node));
            continue;
        }
        faults.extend(language.misplaced.and_then(|find| find(node)).map(lines));
        pending.extend(
            node.children(&mut cursor)
                .filter(|child| child.has_error() || language.misplaced.is_some()),
        );
    }
    faults.sort_by_key(|fault| *fault.start());
    Some(faults)
}

/// A Python statement that is out of line with the others of its block, or a block with none.
pub fn misindented(node: Node) -> Option<Node> {
    if !matches!(node.kind(), "module" | "block") {
        return None;
    }
    let statements: Vec<_> = node
        .named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect();
    let column = match (node.kind(), statements.first()) {
        ("module", Some(first)) if first.start_position().column > 0 => return Some(*first),
        (_, Some(first)) => first.start_position().column,
        (kind, None) => return (kind == "block").then_some(node),
    };
    let begins_line = |pair: &&[Node]| pair[1].start_position().row > pair[0].end_position().row;
    statements
        .windows(2)
        .filter(begins_line)
        .map(|pair| pair[1])
        .find(|next| next.start_position().column != column)
}
