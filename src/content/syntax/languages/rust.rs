//! Rust.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use crate::content::syntax::language::Language;
use crate::content::syntax::mask::blanked;
use crate::content::syntax::names::is_word_char;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{field, innermost, text_of};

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

/// To the grammar, the items in `cfg_rt! { pub fn spawn() {} }` are mere tokens. This blanks the name
/// and braces of each call that holds nothing but items; `None` if no call does.
fn unwrap_macro_calls(tree: &Tree, source: &str) -> Option<String> {
    let mut pending = vec![tree.root_node()];
    let mut cursor = tree.walk();
    let mut wrapping = Vec::new();
    while let Some(node) = pending.pop() {
        match node.kind() {
            "source_file" | "mod_item" | "impl_item" | "trait_item" | "declaration_list" => {
                pending.extend(node.named_children(&mut cursor));
            }
            "macro_invocation" if let Some(items) = items_in(node, source) => {
                wrapping.push(node.start_byte()..items.start);
                wrapping.push(items.end..node.end_byte());
            }
            _ => {}
        }
    }
    if wrapping.is_empty() {
        return None;
    }
    Some(blanked(source, wrapping))
}

/// The bytes between the braces of a macro call, if they parse as items.
fn items_in(call: Node, source: &str) -> Option<Range<usize>> {
    let tokens = call.named_children(&mut call.walk()).last()?;
    let inside = text_of(tokens, source).strip_prefix('{')?;
    if RUST
        .parse(inside.strip_suffix('}')?)?
        .root_node()
        .has_error()
    {
        return None;
    }
    Some(tokens.start_byte() + 1..tokens.end_byte() - 1)
}
