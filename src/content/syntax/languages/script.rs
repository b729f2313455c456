//! JavaScript and TypeScript.

use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{
    DefinitionHead, NodeRule, by_itself, by_keyword, custom, named,
};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{child, field, innermost, parts, text_of};

pub static JAVASCRIPT: Language = Language {
    interpreters: &["node"],
    simplify: Some(without_reserved_attributes),
    rules: &[SCRIPT_RULES],
    ..dialect("JavaScript", &["js", "jsx", "mjs", "cjs"], || {
        tree_sitter_javascript::LANGUAGE.into()
    })
};

pub static TYPESCRIPT: Language = Language {
    interpreters: &["deno", "bun", "tsx", "ts-node"],
    ..dialect("TypeScript", &["ts", "mts", "cts"], || {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()
    })
};

pub static TSX: Language = dialect("TSX", &["tsx"], || {
    tree_sitter_typescript::LANGUAGE_TSX.into()
});

/// What the three have in common.
const fn dialect(
    name: &'static str,
    files: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
) -> Language {
    Language {
        simplify: Some(without_imported_generics),
        rules: &[SCRIPT_RULES, TYPE_RULES],
        wrappers: &[
            "export_statement",
            "lexical_declaration",
            "variable_declaration",
            "ambient_declaration",
        ],
        decorators: &["decorator"],
        closures: &[
            "arrow_function",
            "for_statement",
            "function_expression",
            "generator_function",
        ],
        strings: &[
            "string",
            "template_string",
            "template_literal_type",
            "regex",
            "jsx_text",
        ],
        interpolations: &["template_substitution", "template_type"],
        accessors: &["?.#", "?.", "!.", ".#", "."],
        bare_calls: &[
            "call_expression",
            "new_expression",
            "decorator",
            "jsx_opening_element",
            "jsx_self_closing_element",
        ],
        is_import,
        ..Language::new(name, files, grammar)
    }
}

const SCRIPT_RULES: &[NodeRule] = &[
    named("function_declaration", Function),
    named("generator_function_declaration", Function),
    named("function_expression", Function),
    named("method_definition", Method),
    named("class_declaration", Class),
    named("class", Class),
    custom("variable_declarator", Variable, binding),
    custom("field_definition", Variable, binding),
    custom("pair", Method, member),
    custom("assignment_expression", Function, bound_function),
    custom("export_statement", Function, default_export),
    custom("call_expression", Test, test_case),
];

const TYPE_RULES: &[NodeRule] = &[
    named("function_signature", Function),
    named("method_signature", Method),
    named("abstract_method_signature", Method),
    named("abstract_class_declaration", Class),
    named("interface_declaration", Interface),
    named("enum_declaration", Enum),
    named("type_alias_declaration", Type),
    named("internal_module", Module),
    named("module", Module),
    named("property_signature", Variable),
    named("enum_assignment", Variable),
    NodeRule {
        parent: Some("enum_body"),
        ..custom("property_identifier", Variable, by_itself)
    },
    custom("construct_signature", Method, by_keyword),
    custom("public_field_definition", Variable, binding),
];

const FUNCTIONS: &[&str] = &[
    "arrow_function",
    "function_expression",
    "generator_function",
];

/// The functions by which Jest, Mocha, Vitest, Playwright and their kin declare tests.
const TEST_FUNCTIONS: &[&str] = &[
    "describe",
    "it",
    "test",
    "suite",
    "context",
    "specify",
    "fdescribe",
    "xdescribe",
    "fit",
    "xit",
    "xtest",
];

/// What may follow one of those after a dot.
const TEST_MODIFIERS: &[&str] = &[
    "only",
    "skip",
    "todo",
    "each",
    "for",
    "describe",
    "concurrent",
    "parallel",
    "serial",
    "sequential",
    "failing",
    "fails",
    "fixme",
    "skipIf",
    "runIf",
];

/// JavaScript's grammar refuses a reserved word as an attribute of JSX, as in `<p class="a">`, and then
/// loses the end of the function round it. In capitals, the word is a plain name.
fn without_reserved_attributes(source: &str) -> String {
    const RESERVED: [&str; 5] = ["class", "default", "for", "if", "in"];
    let mut text = source.to_owned();
    for (equals, _) in source.match_indices('=') {
        let before = &source[..equals];
        if let Some(word) = RESERVED.iter().find(|word| before.ends_with(**word)) {
            text[equals - word.len()..equals].make_ascii_uppercase();
        }
    }
    text
}

/// TypeScript's grammar ends a type at the `<` of `import("x").List<T>`. This makes a name and a comment
/// of the import.
fn without_imported_generics(source: &str) -> String {
    static IMPORT: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"\bimport\(["']([^"'*\n]+)["']\)((?:\.[A-Z][0-9A-Za-z_]*)+<)"#).ok()
    });
    if source.contains("import(")
        && let Some(import) = &*IMPORT
    {
        return import.replace_all(source, "Import/*$1*/$2").into_owned();
    }
    source.to_owned()
}

/// A variable, field or key, which is a function or class if its value is one.
fn binding<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let name = field(node, &["name", "property", "key", "left"])?;
    if name.kind().ends_with("pattern") {
        return None;
    }
    let value = field(node, &["value", "right"]);
    Some(bound_to(DefinitionHead::qualified(name), value))
}

/// A key is too common to count, unless it holds a function or class, or an object, which may hold them.
fn member<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    if field(node, &["value"])?.kind() == "object" {
        return Some(binding(node, source)?.of_kind(Variable));
    }
    bound_function(node, source)
}

/// An assignment or key that holds a function or class.
fn bound_function<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let head = binding(node, source)?;
    let value = head.value?;
    if head.name.kind() == "subscript_expression" {
        return None;
    }
    let object = field(node, &["left"]).and_then(|left| field(left, &["object"]));
    // `module.exports = class Cart {}` defines `Cart`.
    if let Some(own_name) = field(value, &["name"])
        && object.is_some_and(|object| object.kind() == "identifier")
    {
        return Some(DefinitionHead {
            kind: head.kind,
            value: head.value,
            ..DefinitionHead::new(own_name)
        });
    }
    Some(head)
}

/// `export default function () {}` goes by the name `default`.
fn default_export<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let value = field(node, &["value"]).filter(|value| field(*value, &["name"]).is_none())?;
    let keyword = child(node, &["default"])?;
    let head = bound_to(DefinitionHead::new(keyword), Some(value));
    head.value?;
    Some(head)
}

/// `head` as the name of a function or class, if `value` is one.
fn bound_to<'t>(head: DefinitionHead<'t>, value: Option<Node<'t>>) -> DefinitionHead<'t> {
    let Some(value) = value else {
        return head;
    };
    let value = innermost(value, |node| match node.kind() {
        "parenthesized_expression" | "as_expression" | "satisfies_expression" => {
            node.named_child(0)
        }
        _ => None,
    });
    let kind = match value.kind() {
        "class" => Class,
        kind if FUNCTIONS.contains(&kind) => Function,
        _ => return head,
    };
    DefinitionHead {
        value: Some(value),
        ..head.of_kind(kind)
    }
}

/// `it("adds", () => {…})`, also with `.only`, `.each(…)` and the like, goes by its title.
fn test_case<'t>(call: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    // Only the start is looked at, since a long chain of calls is nested as deep as it is long.
    let text = text_of(call, source).trim_start_matches("Deno.");
    let mut words = text.split(['(', '`', ' ']).next()?.split('.');
    let callee = words.next()?;
    if !TEST_FUNCTIONS.contains(&callee) || !words.all(|word| TEST_MODIFIERS.contains(&word)) {
        return None;
    }
    let arguments = parts(field(call, &["arguments"])?);
    let (title, rest) = arguments.split_first()?;
    let body = rest.iter().find_map(|argument| function_in(*argument))?;
    // Only a group is commonly named by an expression, such as the class that it is about.
    let is_text = matches!(
        title.kind(),
        "string" | "template_string" | "binary_expression"
    );
    if !is_text && callee != "describe" {
        return None;
    }
    Some(DefinitionHead {
        value: Some(body),
        ..DefinitionHead::new(*title)
    })
}

/// The function that `argument` is, or wraps as Angular's `fakeAsync(() => {…})` does.
fn function_in(argument: Node) -> Option<Node> {
    let inner = innermost(argument, |call| parts(field(call, &["arguments"])?).pop());
    Some(inner).filter(|inner| FUNCTIONS.contains(&inner.kind()))
}

fn is_import(node: Node, source: &str) -> bool {
    match node.kind() {
        "import_statement" | "import_alias" => true,
        "export_statement" => field(node, &["source"]).is_some(),
        "variable_declarator" => field(node, &["value"]).is_some_and(|value| {
            let value = text_of(value, source);
            value.starts_with("require(") || value.starts_with("await import(")
        }),
        _ => false,
    }
}
