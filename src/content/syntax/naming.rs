//! The name and the kind that a definition gets from its head and its place.

use super::rule::DefinitionHead;
use super::signature;
use super::symbol::{Symbol, SymbolKind, TITLE_SEPARATOR};

/// `name` behind the name of its `parent`, and the `owner` that its head gives, as in `Cart::total`.
pub fn qualify(
    name: &str,
    kind: SymbolKind,
    owner: &str,
    parent: Option<&Symbol>,
    separator: &str,
) -> String {
    let owner = without_type_arguments(owner);
    let owner = owner
        .trim_end_matches([':', '.'])
        .trim_end_matches(".prototype");
    let mut parts = Vec::new();
    // `typedef struct point {…} point` names one thing.
    if let Some(parent) = parent
        && (parent.kind != SymbolKind::Type || parent.name != name)
    {
        parts.push(parent.qualified_name.as_str());
    }
    if !matches!(owner, "" | "this") {
        parts.push(owner);
    }
    parts.push(name);
    match kind {
        SymbolKind::Test => parts.join(TITLE_SEPARATOR),
        _ => parts.join(separator),
    }
}

/// Tells methods from functions by where they stand, and constants from variables by their capitals.
pub fn refine(
    kind: SymbolKind,
    name: &str,
    parent: Option<&Symbol>,
    head: &DefinitionHead,
) -> SymbolKind {
    use SymbolKind::*;
    let is_type = |parent: &Symbol| {
        matches!(
            parent.kind,
            Class | Struct | Enum | Interface | Trait | Impl
        )
    };
    let is_in_capitals = name.len() > 1 && !name.contains(char::is_lowercase);
    match kind {
        Function if parent.is_some_and(is_type) || head.owner.is_some() => Method,
        Variable if parent.is_none() && is_in_capitals => Constant,
        _ => kind,
    }
}

/// A name without the quotes of a string or the colon of a Ruby symbol.
pub fn unquoted(name: &str) -> String {
    let name = name.trim_matches(':');
    for quote in ["\"", "'", "`"] {
        if let Some(inside) = name.strip_prefix(quote) {
            let inside = inside.strip_suffix(quote).unwrap_or(inside);
            return inside.replace(&format!("\\{quote}"), quote);
        }
    }
    name.to_owned()
}

/// `Map::` for `Map<K, V>::`.
fn without_type_arguments(path: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0_usize;
    for c in signature::clip(path).chars() {
        match c {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 && !c.is_whitespace() => kept.push(c),
            _ => {}
        }
    }
    kept
}
