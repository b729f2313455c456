//! C and C++. Their comments and strings are found by a lexer, since not all of the text is parsed.

use tree_sitter::Node;

use crate::content::syntax::c::directive_length;
use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, by_name, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{field, fields, innermost};

pub static C: Language = Language {
    has_preprocessor: true,
    rules: &[C_RULES],
    closures: &["compound_statement", "for_statement"],
    accessors: &["->", "."],
    is_import: |node, _| node.kind() == "preproc_include",
    ..Language::new("C", &["c", "h"], || tree_sitter_c::LANGUAGE.into())
};

pub static CPP: Language = Language {
    has_preprocessor: true,
    rules: &[C_RULES, CPP_RULES],
    separator: "::",
    wrappers: &[
        "template_declaration",
        "linkage_specification",
        "friend_declaration",
    ],
    decorators: &["attribute_declaration"],
    closures: &["compound_statement", "for_statement", "lambda_expression"],
    accessors: &["->", "::", "."],
    is_import: |node, _| matches!(node.kind(), "preproc_include" | "using_declaration"),
    ..Language::new("C++", CPP_FILES, || tree_sitter_cpp::LANGUAGE.into())
};

const CPP_FILES: &[&str] = &[
    "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tcc", "inl", "cppm",
];

const C_RULES: &[NodeRule] = &[
    custom("preproc_def", Macro, define),
    custom("preproc_function_def", Macro, define),
    named("enumerator", Variable),
    custom("struct_specifier", Struct, type_with_body),
    custom("union_specifier", Union, type_with_body),
    custom("enum_specifier", Enum, type_with_body),
    custom("function_definition", Function, function),
    custom("type_definition", Type, typedef),
    custom("declaration", Variable, declaration),
    custom("field_declaration", Variable, declaration),
];

const CPP_RULES: &[NodeRule] = &[
    named("namespace_definition", Module),
    named("alias_declaration", Type),
    named("concept_definition", Type),
    custom("class_specifier", Class, type_with_body),
];

/// What a declaration declares.
struct Declared<'t> {
    head: DefinitionHead<'t>,
    /// True of `int *f()`, but not of `int (*f)()`.
    is_function: bool,
}

/// The body of a macro is hidden from the grammar, which would end it at its first comment.
fn define<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let start = node.start_byte();
    Some(DefinitionHead {
        end: Some(start + directive_length(source.get(start..)?)),
        ..by_name(node, source)?
    })
}

/// `struct point { … }` defines, where `struct point` only refers.
fn type_with_body<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    field(node, &["body"])?;
    by_name(node, source)
}

fn function<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let declared = declared(node)?;
    if declared.is_function {
        return Some(declared.head);
    }
    // A function that a macro defines, as in `SYSCALL_DEFINE0(sync) {…}`, goes by the macro's name.
    field(node, &["type"])
        .filter(|name| name.kind() == "type_identifier")
        .map(DefinitionHead::new)
}

fn typedef<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    Some(declared(node)?.head)
}

fn declaration<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let declared = declared(node)?;
    if declared.is_function {
        return Some(declared.head.of_kind(Prototype));
    }
    Some(declared.head)
}

fn declared(node: Node) -> Option<Declared> {
    let mut is_function = false;
    let mut name = field(node, &["declarator"])?;
    while let Some(inner) = inner_declarator(name) {
        if !matches!(
            name.kind(),
            "parenthesized_declarator" | "attributed_declarator"
        ) {
            is_function = name.kind() == "function_declarator";
        }
        name = inner;
    }
    let mut head = DefinitionHead::qualified(name);
    for further in fields(node, "declarator").into_iter().skip(1) {
        head.further_names
            .push(innermost(further, inner_declarator));
    }
    if head.name.kind() == "operator_cast" {
        is_function = true;
        // The node of a conversion operator takes in its parameters.
        if let Some(declarator) = field(head.name, &["declarator"]) {
            head.name_end = innermost(declarator, inner_declarator).start_byte();
        }
    }
    Some(Declared { head, is_function })
}

fn inner_declarator(node: Node) -> Option<Node> {
    match node.kind() {
        "reference_declarator" | "abstract_reference_declarator" | "attributed_declarator" => {
            node.named_child(0)
        }
        "parenthesized_declarator" => node.named_children(&mut node.walk()).last(),
        "operator_cast" => None,
        _ => field(node, &["declarator"]),
    }
}
