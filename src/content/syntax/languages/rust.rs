//! Rust.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::content::syntax::language::Language;
use crate::content::syntax::mask::blanked;
use crate::content::syntax::names::is_word_char;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{field, innermost, parts, text_of};

pub static RUST: Language = Language {
    reveal: Some(unwrap_macro_calls),
    rules: &[RULES],
    separator: "::",
    decorators: &["attribute_item"],
    file_comments: &["//!", "/*!"],
    strings: &["string_literal", "raw_string_literal", "char_literal"],
    inline_names: Some(format_arguments),
    accessors: &["::", "."],
    is_import: |node, _| matches!(node.kind(), "use_declaration" | "extern_crate_declaration"),
    ..Language::new("Rust", &["rs"], || tree_sitter_rust::LANGUAGE.into())
};

const RULES: &[NodeRule] = &[
    named("function_item", Function),
    named("function_signature_item", Function),
    named("struct_item", Struct),
    named("union_item", Union),
    named("enum_item", Enum),
    named("trait_item", Trait),
    named("type_item", Type),
    named("associated_type", Type),
    named("mod_item", Module),
    named("macro_definition", Macro),
    named("const_item", Constant),
    named("static_item", Constant),
    named("field_declaration", Variable),
    named("enum_variant", Variable),
    custom("impl_item", Impl, implemented_type),
];

fn implemented_type<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let whole = field(node, &["type"])?;
    let name = innermost(whole, |node| field(node, &["type", "name", "trait"]));
    Some(DefinitionHead::new(name))
}

/// The names in `"{total} {count:>4}"`, where the string is an argument of a macro.
fn format_arguments(parent: Node, string: &str) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    if parent.kind() != "token_tree" {
        return names;
    }
    let mut position = 0;
    while let Some(brace) = string[position..].find('{') {
        position += brace + 1;
        let rest = &string[position..];
        if rest.starts_with('{') {
            position += 1;
            continue;
        }
        let after = rest.trim_start_matches(is_word_char);
        let is_escape = string[..position].ends_with("\\u{");
        if after.len() < rest.len() && after.starts_with(['}', ':']) && !is_escape {
            names.push(position..string.len() - after.len());
        }
    }
    names
}

/// To the grammar, the items in `cfg_rt! { pub fn spawn() {} }` are mere tokens. This blanks all but
/// the items of each call that has some; `None` if no call does.
fn unwrap_macro_calls(tree: &Tree, source: &str) -> Option<String> {
    let mut pending = vec![tree.root_node()];
    let mut cursor = tree.walk();
    let mut wrapping = Vec::new();
    while let Some(node) = pending.pop() {
        match node.kind() {
            "source_file"
            | "mod_item"
            | "impl_item"
            | "trait_item"
            | "declaration_list"
            | "expression_statement" => {
                pending.extend(node.named_children(&mut cursor));
            }
            "macro_invocation" => wrapping.extend(wrapping_of(node, source).unwrap_or_default()),
            _ => {}
        }
    }
    if wrapping.is_empty() {
        return None;
    }
    Some(blanked(source, wrapping))
}

/// The bytes without which a macro call parses as items, if it does.
fn wrapping_of(call: Node, source: &str) -> Option<Vec<Range<usize>>> {
    let group = parts(call).pop()?;
    let tokens: Vec<Node> = group.children(&mut group.walk()).collect();
    let inside = tokens.first()?.end_byte()..tokens.last()?.start_byte();
    let name = text_of(field(call, &["macro"])?, source);
    let mut wrapping = vec![call.start_byte()..inside.start, inside.end..call.end_byte()];
    if name.ends_with("cfg_if") {
        wrapping.extend(between_branches(inside, &tokens, source));
    } else if name.ends_with("bitflags") {
        wrapping.extend(types_and_flags(&tokens, source));
    } else if inside_braces(group, source).is_none() {
        return None;
    }

    let start = call.start_byte();
    let in_call = |bytes: &Range<usize>| bytes.start - start..bytes.end - start;
    let items = blanked(text_of(call, source), wrapping.iter().map(in_call));
    if RUST.parse(&items)?.root_node().has_error() {
        return None;
    }
    Some(wrapping)
}

/// All of `if #[cfg(unix)] {…} else {…}` but what is in the braces.
fn between_branches(whole: Range<usize>, tokens: &[Node], source: &str) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut start = whole.start;
    for token in tokens {
        if let Some(branch) = inside_braces(*token, source) {
            gaps.push(start..branch.start);
            start = branch.end;
        }
    }
    gaps.push(start..whole.end);
    gaps
}

/// The `: u8` and the flags of each `struct Flags: u8 {…}`.
fn types_and_flags(tokens: &[Node], source: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut colon = None;
    for token in tokens {
        if text_of(*token, source) == ":" {
            colon = Some(token.start_byte());
        } else if let Some(flags) = inside_braces(*token, source)
            && let Some(start) = colon.take()
        {
            found.extend([start..token.start_byte(), flags]);
        }
    }
    found
}

/// The bytes between the braces, if `token` is a group in braces.
fn inside_braces(token: Node, source: &str) -> Option<Range<usize>> {
    let inside = text_of(token, source)
        .strip_prefix('{')?
        .strip_suffix('}')?;
    let start = token.start_byte() + 1;
    Some(start..start + inside.len())
}
