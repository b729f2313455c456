//! The table of languages. Adding one takes its grammar crate and an entry in [`LANGUAGES`].

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Kind::*;
use super::rules::{self, Rule, custom, named};

pub struct Language {
    pub name: &'static str,
    /// Extensions, and whole names of files that have none.
    files: &'static [&'static str],
    /// Programs that a `#!` line may name.
    interpreters: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    /// What stands between an owner's name and its member's.
    pub separator: &'static str,
    /// The nodes that define something.
    pub rules: &'static [&'static [Rule]],
    /// Nodes that belong to the one definition inside them, such as `export …`.
    pub wrappers: &'static [&'static str],
    pub has_preprocessor: bool,
    /// Finds a child that the grammar accepts and the language does not.
    pub misplaced: Option<for<'t> fn(Node<'t>) -> Option<Node<'t>>>,
    pub reveal: Option<Reveal>,
}

/// Gives text in which the grammar sees the definitions that it has passed over in a tree.
type Reveal = fn(&Language, &Tree, &str) -> Option<String>;

/// Nodes that belong to the definition below them, in any language.
pub const PREAMBLES: &[&str] = &[
    "comment",
    "line_comment",
    "block_comment",
    "documentation_comment",
    "attribute_item",
    "decorator",
];

/// Nodes that make what is declared in them local, though they define nothing themselves.
pub const CLOSURES: &[&str] = &[
    "anonymous_function",
    "arrow_function",
    "compound_statement",
    "for_statement",
    "func_literal",
    "function_expression",
    "generator_function",
    "lambda_expression",
];

const fn language(
    name: &'static str,
    files: &'static [&'static str],
    grammar: fn() -> tree_sitter::Language,
    rules: &'static [&'static [Rule]],
) -> Language {
    Language {
        name,
        files,
        interpreters: &[],
        grammar,
        separator: ".",
        rules,
        wrappers: &[],
        has_preprocessor: false,
        misplaced: None,
        reveal: None,
    }
}

static LANGUAGES: &[Language] = &[
    Language {
        separator: "::",
        reveal: Some(super::rust_macros::unwrapped),
        ..language(
            "Rust",
            &["rs"],
            || tree_sitter_rust::LANGUAGE.into(),
            &[RUST],
        )
    },
    Language {
        interpreters: &["python", "pypy"],
        wrappers: &["decorated_definition"],
        misplaced: Some(super::check::misindented),
        ..language(
            "Python",
            &["py", "pyi", "pyw"],
            || tree_sitter_python::LANGUAGE.into(),
            &[PYTHON],
        )
    },
    Language {
        interpreters: &["node"],
        wrappers: SCRIPT_WRAPPERS,
        ..language(
            "JavaScript",
            &["js", "jsx", "mjs", "cjs"],
            || tree_sitter_javascript::LANGUAGE.into(),
            &[JS],
        )
    },
    Language {
        interpreters: &["deno", "bun", "tsx", "ts-node"],
        wrappers: SCRIPT_WRAPPERS,
        ..language(
            "TypeScript",
            &["ts", "mts", "cts"],
            || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            &[JS, TS],
        )
    },
    Language {
        wrappers: SCRIPT_WRAPPERS,
        ..language(
            "TSX",
            &["tsx"],
            || tree_sitter_typescript::LANGUAGE_TSX.into(),
            &[JS, TS],
        )
    },
    Language {
        wrappers: &["type_declaration", "const_declaration", "var_declaration"],
        ..language("Go", &["go"], || tree_sitter_go::LANGUAGE.into(), &[GO])
    },
    Language {
        wrappers: &["field_declaration", "constant_declaration"],
        ..language(
            "Java",
            &["java"],
            || tree_sitter_java::LANGUAGE.into(),
            &[CLASSES, JAVA],
        )
    },
    Language {
        has_preprocessor: true,
        ..language("C", &["c", "h"], || tree_sitter_c::LANGUAGE.into(), &[C])
    },
    Language {
        separator: "::",
        wrappers: &["template_declaration"],
        has_preprocessor: true,
        ..language(
            "C++",
            CPP_FILES,
            || tree_sitter_cpp::LANGUAGE.into(),
            &[C, CPP],
        )
    },
    Language {
        wrappers: &[
            "field_declaration",
            "event_field_declaration",
            "variable_declaration",
        ],
        ..language(
            "C#",
            &["cs", "csx"],
            || tree_sitter_c_sharp::LANGUAGE.into(),
            &[CLASSES, C_SHARP],
        )
    },
    Language {
        interpreters: &["ruby"],
        ..language(
            "Ruby",
            RUBY_FILES,
            || tree_sitter_ruby::LANGUAGE.into(),
            &[RUBY],
        )
    },
    Language {
        interpreters: &["php"],
        separator: "::",
        wrappers: &["const_declaration"],
        ..language(
            "PHP",
            &["php", "phtml"],
            || tree_sitter_php::LANGUAGE_PHP.into(),
            &[CLASSES, PHP],
        )
    },
    Language {
        interpreters: &["bash", "sh", "dash", "ksh"],
        ..language(
            "Bash",
            BASH_FILES,
            || tree_sitter_bash::LANGUAGE.into(),
            &[BASH],
        )
    },
];

const CPP_FILES: &[&str] = &[
    "cpp", "cc", "cxx", "c++", "hpp", "hh", "hxx", "h++", "ipp", "tcc", "inl", "cppm",
];
const RUBY_FILES: &[&str] = &["rb", "rake", "gemspec", "rakefile", "gemfile"];
const BASH_FILES: &[&str] = &["sh", "bash", ".bashrc", ".bash_profile", ".profile"];
const SCRIPT_WRAPPERS: &[&str] = &[
    "export_statement",
    "lexical_declaration",
    "variable_declaration",
    "ambient_declaration",
];

const RUST: &[Rule] = &[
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
    custom("impl_item", Impl, rules::rust_impl),
];

const PYTHON: &[Rule] = &[
    named("function_definition", Function),
    named("class_definition", Class),
    custom("type_alias_statement", Type, rules::python_alias),
    custom("assignment", Variable, rules::assigned),
];

const JS: &[Rule] = &[
    named("function_declaration", Function),
    named("generator_function_declaration", Function),
    named("function_expression", Function),
    named("method_definition", Method),
    named("class_declaration", Class),
    named("class", Class),
    custom("variable_declarator", Variable, rules::script_binding),
    custom("field_definition", Variable, rules::script_binding),
    custom("pair", Method, rules::script_function),
    custom("assignment_expression", Function, rules::script_function),
    custom("export_statement", Function, rules::script_default),
];

const TS: &[Rule] = &[
    named("function_signature", Function),
    named("method_signature", Method),
    named("abstract_method_signature", Method),
    named("abstract_class_declaration", Class),
    named("interface_declaration", Interface),
    named("enum_declaration", Enum),
    named("type_alias_declaration", Type),
    named("internal_module", Module),
    named("module", Module),
    custom("construct_signature", Method, rules::keyword_member),
    custom("public_field_definition", Variable, rules::script_binding),
];

const GO: &[Rule] = &[
    named("function_declaration", Function),
    named("method_elem", Method),
    named("type_alias", Type),
    named("const_spec", Constant),
    named("var_spec", Variable),
    named("field_declaration", Variable),
    custom("method_declaration", Method, rules::go_method),
    custom("type_spec", Type, rules::go_type),
];

/// What Java, C# and PHP have in common.
const CLASSES: &[Rule] = &[
    named("class_declaration", Class),
    named("record_declaration", Class),
    named("interface_declaration", Interface),
    named("enum_declaration", Enum),
    named("method_declaration", Method),
    named("constructor_declaration", Method),
    named("variable_declarator", Variable),
];

const JAVA: &[Rule] = &[
    named("annotation_type_declaration", Interface),
    named("annotation_type_element_declaration", Method),
    named("compact_constructor_declaration", Method),
    named("enum_constant", Variable),
];

const C_SHARP: &[Rule] = &[
    named("namespace_declaration", Module),
    named("struct_declaration", Struct),
    named("delegate_declaration", Type),
    named("destructor_declaration", Method),
    named("local_function_statement", Function),
    named("property_declaration", Property),
    named("event_declaration", Property),
    named("enum_member_declaration", Variable),
    custom("operator_declaration", Method, rules::keyword_member),
    custom(
        "conversion_operator_declaration",
        Method,
        rules::keyword_member,
    ),
    custom("indexer_declaration", Property, rules::keyword_member),
];

const PHP: &[Rule] = &[
    named("function_definition", Function),
    named("trait_declaration", Trait),
    named("namespace_definition", Module),
    named("enum_case", Variable),
    custom("const_element", Constant, rules::first_child),
];

const C: &[Rule] = &[
    named("preproc_def", Macro),
    named("preproc_function_def", Macro),
    named("enumerator", Variable),
    custom("struct_specifier", Struct, rules::with_body),
    custom("union_specifier", Union, rules::with_body),
    custom("enum_specifier", Enum, rules::with_body),
    custom("function_definition", Function, rules::c_function),
    custom("type_definition", Type, rules::c_typedef),
    custom("declaration", Variable, rules::c_declaration),
    custom("field_declaration", Variable, rules::c_declaration),
];

const CPP: &[Rule] = &[
    named("namespace_definition", Module),
    named("alias_declaration", Type),
    named("concept_definition", Type),
    custom("class_specifier", Class, rules::with_body),
];

const RUBY: &[Rule] = &[
    named("method", Function),
    named("singleton_method", Method),
    named("alias", Method),
    named("class", Class),
    named("module", Module),
    custom("assignment", Variable, rules::assigned),
];

const BASH: &[Rule] = &[named("function_definition", Function)];

impl Language {
    pub fn names() -> Vec<&'static str> {
        LANGUAGES.iter().map(|language| language.name).collect()
    }

    /// The language of a file, by its name or else by its `#!` line.
    pub fn of(path: &Path, source: &str) -> Option<&'static Self> {
        let ending = path
            .extension()
            .or(path.file_name())
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let ending = if ending == "h" && has_cpp_keywords(source) {
            "hpp"
        } else {
            &ending
        };
        // A file called `go` or `c` is not in that language.
        let is_telling =
            path.extension().is_some() || ending.starts_with('.') || ending.ends_with("file");
        LANGUAGES
            .iter()
            .find(|language| is_telling && language.files.contains(&ending))
            .or_else(|| {
                let program = interpreter(source)?;
                LANGUAGES
                    .iter()
                    .find(|language| language.interpreters.contains(&program))
            })
    }

    /// Whether the grammar gives `word` a meaning of its own.
    pub fn knows(&self, word: &str) -> bool {
        [false, true]
            .into_iter()
            .any(|named| (self.grammar)().id_for_node_kind(word, named) != 0)
    }

    /// The text to parse for `source`, with every byte in the same place.
    pub fn code<'s>(&self, source: &'s str, keep_bodies: bool) -> Cow<'s, str> {
        if self.has_preprocessor {
            super::macros::masked(source, keep_bodies).into()
        } else {
            source.into()
        }
    }

    /// The syntax tree, unless the nesting is absurd or parsing takes far longer than real code needs.
    pub fn parse(&self, source: &str) -> Option<Tree> {
        if is_too_deep(source) {
            return None;
        }
        let deadline = Instant::now()
            + Duration::from_secs(2)
            + Duration::from_micros(2 * source.len() as u64);
        let mut progress = |_: &ParseState| {
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let mut parser = Parser::new();
        parser.set_language(&(self.grammar)()).ok()?;
        parser.parse_with_options(
            &mut |offset, _| source.as_bytes().get(offset..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut progress)),
        )
    }
}

/// Each open bracket costs the parser kilobytes. Those in strings and comments cannot add up to this many.
fn is_too_deep(source: &str) -> bool {
    const MAX_NESTING: usize = 20_000;
    // `<` is no bracket in a comparison, so it counts only within one statement.
    let (mut depth, mut angles) = (0_usize, 0);
    source.bytes().any(|byte| {
        depth += usize::from(matches!(byte, b'(' | b'[' | b'{'));
        depth = depth.saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
        angles = if matches!(byte, b'>' | b';' | b'\n') {
            0
        } else {
            angles + usize::from(byte == b'<')
        };
        depth + angles > MAX_NESTING
    })
}

/// C and C++ share the `.h` extension.
fn has_cpp_keywords(header: &str) -> bool {
    const OPENINGS: [&str; 7] = [
        "class ",
        "namespace ",
        "template <",
        "template<",
        "public:",
        "using ",
        "virtual ",
    ];
    header.lines().any(|line| {
        OPENINGS
            .iter()
            .any(|opening| line.trim_start().starts_with(opening))
    }) || header.contains("std::")
}

/// The program that a `#!` line runs, less its version: `python` for `#!/usr/bin/env python3.12`.
fn interpreter(source: &str) -> Option<&str> {
    let words = source
        .strip_prefix("#!")?
        .lines()
        .next()?
        .split_whitespace();
    let program = words
        .filter_map(|word| word.rsplit('/').next())
        .find(|word| *word != "env" && !word.starts_with('-'));
    Some(program?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
