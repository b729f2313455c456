//! Bash and the shells like it.

use tree_sitter::Node;

use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{DefinitionHead, NodeRule, by_name, custom, named};
use crate::content::syntax::symbol::SymbolKind::{Function, Variable};
use crate::content::syntax::tree::field;

pub static BASH: Language = Language {
    interpreters: &["bash", "sh", "dash", "ksh"],
    rules: &[RULES],
    wrappers: &["declaration_command", "redirected_statement"],
    strings: &[
        "string",
        "raw_string",
        "ansi_c_string",
        "heredoc_body",
        "heredoc_end",
    ],
    interpolations: &[
        "simple_expansion",
        "expansion",
        "command_substitution",
        "arithmetic_expansion",
    ],
    accessors: &["::"],
    bare_calls: &["command"],
    ..Language::new("Bash", FILES, || tree_sitter_bash::LANGUAGE.into())
};

const FILES: &[&str] = &["sh", "bash", ".bashrc", ".bash_profile", ".profile"];

const RULES: &[NodeRule] = &[
    named("function_definition", Function),
    custom("variable_assignment", Variable, variable),
];

/// An assignment that is a statement of the script, and not a setting for one command.
fn variable<'t>(node: Node<'t>, source: &str) -> Option<DefinitionHead<'t>> {
    let is_statement = matches!(node.parent()?.kind(), "program" | "declaration_command");
    if !is_statement || field(node, &["name"])?.kind() != "variable_name" {
        return None;
    }
    by_name(node, source)
}
