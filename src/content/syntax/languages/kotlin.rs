//! Kotlin.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::content::syntax::language::Language;
use crate::content::syntax::mask::blanked;
use crate::content::syntax::names::is_word_char;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, custom};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{child, field, text_of};

pub static KOTLIN: Language = Language {
    interpreters: &["kotlin"],
    simplify: Some(simplify),
    rules: &[RULES],
    decorators: &["annotation"],
    closures: &["block", "function_body", "lambda_literal"],
    strings: &[
        "string_literal",
        "multiline_string_literal",
        "character_literal",
    ],
    interpolations: &["interpolation"],
    inline_names: Some(dollar_names),
    accessors: &["!!.", "?.", "::", "."],
    bare_calls: &["call_expression"],
    is_import: |node, _| node.kind() == "import",
    ..Language::new("Kotlin", &["kt", "kts"], || {
        tree_sitter_kotlin_ng::LANGUAGE.into()
    })
};

// A companion object is no symbol, since its members are called as those of its class.
const RULES: &[NodeRule] = &[
    custom("class_declaration", Class, class),
    custom("object_declaration", Class, class),
    custom("function_declaration", Function, function),
    custom("secondary_constructor", Method, constructor),
    custom("property_declaration", Variable, property),
    custom("class_parameter", Variable, constructor_property),
    custom("enum_entry", Variable, by_identifier),
    custom("type_alias", Type, by_identifier),
];

fn simplify(source: &str) -> String {
    let text = blanked(source, constructor_annotations(source));
    // Below an annotation, the grammar reads `annotation class A` as an expression.
    let mut text = text.replace("annotation class ", "abstract   class ");
    // The scanner loops for ever on an annotation that runs into the end of the text.
    if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// The annotations of each primary constructor that starts on a line below its class's name.
/// They make the grammar end the class there, and lose all its members.
fn constructor_annotations(source: &str) -> Vec<Range<usize>> {
    const PATTERN: &str = r"(?x-u)
        \bclass\ \w+ (?u: <.*> )? \s*\n
        ( (?: \s* @[\w.:]+ (?u: \(.*\) )? )+ )
        \s* (?: \w+\s+ )? constructor\b";
    static CLASS_HEAD: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(PATTERN).ok());
    let Some(class_head) = &*CLASS_HEAD else {
        return Vec::new();
    };
    let annotations = class_head
        .captures_iter(source)
        .filter_map(|head| head.get(1));
    annotations.map(|found| found.range()).collect()
}

fn by_identifier<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    child(node, &["identifier"]).map(DefinitionHead::new)
}

fn class<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let modifiers = child(node, &["modifiers"]).map_or("", |modifiers| text_of(modifiers, source));
    let kind = if child(node, &["interface"]).is_some() {
        Interface
    } else if modifiers.split_whitespace().any(|word| word == "enum") {
        Enum
    } else {
        Class
    };
    Some(DefinitionHead {
        body: child(node, &["class_body", "enum_class_body"]),
        ..DefinitionHead::new(field(node, &["name"])?).of_kind(kind)
    })
}

fn function<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let name = field(node, &["name"])?;
    Some(DefinitionHead {
        owner: extended_type(node, name),
        body: child(node, &["function_body"]),
        ..DefinitionHead::new(name)
    })
}

fn constructor<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    Some(DefinitionHead {
        body: child(node, &["block"]),
        ..DefinitionHead::new(child(node, &["constructor"])?)
    })
}

fn property<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let mut head = by_identifier(child(node, &["variable_declaration"])?, source)?;
    head.owner = extended_type(node, head.name);
    head.body = child(node, &["getter", "setter"]);
    if head.body.is_some() {
        head.kind = Some(Property);
    }
    Some(head)
}

/// `class Cart(val owner: String)` declares a property, where a plain parameter does not.
fn constructor_property<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    child(node, &["val", "var"])?;
    by_identifier(node, source)
}

/// The `String` of `fun String.shout()`.
fn extended_type(node: Node, name: Node) -> Option<Range<usize>> {
    let written = child(node, &["user_type", "nullable_type"])?;
    let bare = child(written, &["user_type"]).unwrap_or(written);
    Some(bare.byte_range()).filter(|bytes| bytes.end <= name.start_byte())
}

/// The names in `"$count items"`.
fn dollar_names(_parent: Node, string: &str) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    for (dollar, _) in string.match_indices('$') {
        let rest = &string[dollar + 1..];
        let is_name = rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
        if is_name && !string[..dollar].ends_with('\\') {
            let after = rest.trim_start_matches(is_word_char);
            names.push(dollar + 1..string.len() - after.len());
        }
    }
    names
}
