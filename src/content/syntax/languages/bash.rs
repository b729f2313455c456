//! Bash and the shells like it.

use crate::content::syntax::language::Language;
use crate::content::syntax::rule::{NodeRule, named};
use crate::content::syntax::symbol::SymbolKind::Function;

pub static BASH: Language = Language {
    interpreters: &["bash", "sh", "dash", "ksh"],
    rules: &[RULES],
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
    accessors: &[],
    bare_calls: &["command"],
    ..Language::new("Bash", FILES, || tree_sitter_bash::LANGUAGE.into())
};

const FILES: &[&str] = &["sh", "bash", ".bashrc", ".bash_profile", ".profile"];

const RULES: &[NodeRule] = &[named("function_definition", Function)];
