//! Swift.

use tree_sitter::Node;

use crate::content::syntax::language::Language;
use crate::content::syntax::mask::blanked;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, by_itself, by_name, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{child, field, fields};

pub static SWIFT: Language = Language {
    interpreters: &["swift"],
    simplify: Some(simplify),
    rules: &[RULES],
    wrappers: &["enum_entry"],
    decorators: &["attribute"],
    closures: &["lambda_literal", "statements"],
    strings: &[
        "line_string_literal",
        "multi_line_string_literal",
        "raw_string_literal",
        "regex_literal",
    ],
    interpolations: &["interpolated_expression"],
    accessors: &["?.", "!.", "."],
    bare_calls: &["call_expression"],
    is_import: |node, _| node.kind() == "import_declaration",
    ..Language::new("Swift", &["swift"], || tree_sitter_swift::LANGUAGE.into())
};

const RULES: &[NodeRule] = &[
    named("protocol_declaration", Interface),
    named("function_declaration", Function),
    named("protocol_function_declaration", Method),
    named("init_declaration", Method),
    named("typealias_declaration", Type),
    named("associatedtype_declaration", Type),
    custom("class_declaration", Class, type_declaration),
    custom("deinit_declaration", Method, keyword_member),
    custom("subscript_declaration", Method, keyword_member),
    custom("property_declaration", Variable, property),
    custom("protocol_property_declaration", Property, property),
    custom("macro_declaration", Macro, macro_declaration),
    // One `case` may declare several.
    NodeRule {
        parent: Some("enum_entry"),
        ..custom("simple_identifier", Variable, by_itself)
    },
];

fn simplify(source: &str) -> String {
    // The grammar takes the block of `if let a = try? b.c {` for a closure that is passed to `c`.
    without_conditionals(source).replace("= try? ", "=      ")
}

/// Blanks the lines of `#if` and its kin, up to any comment. Between the cases of a `switch` they
/// make the grammar lose the whole type, and each branch holds whole statements anyway.
fn without_conditionals(source: &str) -> String {
    let mut directives = Vec::new();
    let mut start = 0;
    for line in source.split_inclusive('\n') {
        let word = line
            .split([' ', '\t', '\r', '\n', '('])
            .find(|word| !word.is_empty());
        if matches!(word, Some("#if" | "#elseif" | "#else" | "#endif")) {
            directives.push(start..start + line.find('/').unwrap_or(line.len()));
        }
        start += line.len();
    }
    blanked(source, directives)
}

fn type_declaration<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let kind = match field(node, &["declaration_kind"])?.kind() {
        "extension" => return extension(node),
        "struct" => Struct,
        "enum" => Enum,
        _ => Class,
    };
    Some(by_name(node, source)?.of_kind(kind))
}

/// `extension Outer.Inner` goes by `Inner`, which `Outer` owns.
fn extension(node: Node) -> Option<DefinitionHead> {
    let whole = field(node, &["name"])?;
    let name = whole
        .named_children(&mut whole.walk())
        .filter(|part| part.kind() == "type_identifier")
        .last()
        .unwrap_or(whole);
    Some(DefinitionHead {
        owner: Some(whole.start_byte()..name.start_byte()),
        ..DefinitionHead::new(name).of_kind(Impl)
    })
}

fn keyword_member<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    Some(DefinitionHead {
        body: child(node, &["computed_property"]),
        ..DefinitionHead::new(child(node, &["deinit", "subscript"])?)
    })
}

fn property<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let patterns = fields(node, "name").into_iter();
    let names = patterns.filter_map(|pattern| field(pattern, &["bound_identifier"]));
    let mut head = DefinitionHead::of_names(names.collect())?;
    head.body = child(node, &["computed_property", "willset_didset_block"]);
    if head.body.is_some() {
        head.kind = Some(Property);
    }
    Some(head)
}

fn macro_declaration<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    child(node, &["simple_identifier"]).map(DefinitionHead::new)
}
