//! Ruby.

use tree_sitter::Node;

use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, by_target, custom, named};
use crate::content::syntax::symbol::SymbolKind::*;
use crate::content::syntax::tree::{field, text_of};

pub static RUBY: Language = Language {
    interpreters: &["ruby"],
    rules: &[RULES],
    is_decorating_call: is_type_signature,
    strings: &[
        "string",
        "string_array",
        "heredoc_body",
        "regex",
        "subshell",
        "character",
        "uninterpreted",
    ],
    interpolations: &["interpolation"],
    accessors: &["&.", "::", "."],
    bare_calls: &["call"],
    ..Language::new("Ruby", FILES, || tree_sitter_ruby::LANGUAGE.into())
};

const FILES: &[&str] = &["rb", "rake", "gemspec", "rakefile", "gemfile"];

const RULES: &[NodeRule] = &[
    named("method", Function),
    named("singleton_method", Method),
    named("alias", Method),
    named("class", Class),
    named("module", Module),
    custom("assignment", Variable, by_target),
    custom("call", Test, test_case),
];

/// The methods by which RSpec, Minitest and Rails declare tests.
const TEST_METHODS: &[&str] = &[
    "describe",
    "context",
    "it",
    "specify",
    "example",
    "test",
    "feature",
    "scenario",
    "shared_examples",
    "shared_examples_for",
    "shared_context",
    "fdescribe",
    "xdescribe",
    "fcontext",
    "xcontext",
    "fit",
    "xit",
];

/// Sorbet's `sig { returns(Integer) }` gives the types of the method below it.
fn is_type_signature(node: Node, source: &str) -> bool {
    node.kind() == "call"
        && field(node, &["block"]).is_some()
        && field(node, &["method"]).is_some_and(|method| text_of(method, source) == "sig")
}

/// `it "adds" do … end` goes by its title, and `describe Cart do … end` by the constant.
fn test_case<'t>(call: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let block = field(call, &["block"])?;
    let method = text_of(field(call, &["method"])?, source);
    let receiver = field(call, &["receiver"]).map(|receiver| text_of(receiver, source));
    if !TEST_METHODS.contains(&method) || !matches!(receiver, None | Some("RSpec")) {
        return None;
    }
    let title = field(call, &["arguments"])?.named_child(0)?;
    Some(DefinitionHead {
        body: Some(block),
        ..DefinitionHead::new(title)
    })
}
