//! One pass over a syntax tree that gathers its definitions.
//!
//! Compiling a tree-sitter query takes longer than parsing most files, hence a table of node kinds.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::languages::{CLOSURES, Language, PREAMBLES};
use super::rules::{Definition, Rule};
use super::{Kind, Symbol};

/// Deeper definitions are part of the one round them: qualified names would grow without bound.
const MAX_DEPTH: usize = 32;
const MAX_SIGNATURE_BYTES: usize = 200;

#[derive(Clone, Copy)]
enum Role {
    Other,
    Preamble,
    Closure,
    Defines(&'static Rule),
}

/// A node on the way from the root to the current one.
#[derive(Clone, Copy)]
struct Ancestor<'t> {
    node: Node<'t>,
    /// The innermost symbol at or above this node.
    symbol: Option<usize>,
    /// Whether variables declared below this node are local.
    is_local: bool,
}

/// Comments and attributes with no blank line between them.
struct Preamble {
    start_row: usize,
    end_byte: usize,
}

struct Collector<'t> {
    language: &'t Language,
    source: &'t str,
    /// What was parsed: the source, less any macros that were in the way.
    code: &'t str,
    ancestors: Vec<Ancestor<'t>>,
    preamble: Option<Preamble>,
    /// The function that the last symbol names, which must not be listed again under a name of its own.
    bound_value: Option<Node<'t>>,
    symbols: Vec<Symbol>,
}

pub fn definitions(language: &Language, tree: &Tree, source: &str, code: &str) -> Vec<Symbol> {
    let roles = roles(language, tree);
    let mut collector = Collector {
        language,
        source,
        code,
        ancestors: Vec::new(),
        preamble: None,
        bound_value: None,
        symbols: Vec::new(),
    };
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        let role = roles
            .get(usize::from(node.kind_id()))
            .copied()
            .unwrap_or(Role::Other);
        let visited = collector.visit(node, role);
        if !matches!(role, Role::Preamble) && cursor.goto_first_child() {
            collector.ancestors.push(visited);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return collector.symbols;
            }
            collector.ancestors.pop();
        }
    }
}

/// The role of each kind of node, by its id.
fn roles(language: &Language, tree: &Tree) -> Vec<Role> {
    let grammar = tree.language();
    let mut roles = vec![Role::Other; grammar.node_kind_count()];
    let preambles = PREAMBLES.iter().map(|kind| (*kind, Role::Preamble));
    let closures = CLOSURES.iter().map(|kind| (*kind, Role::Closure));
    let rules = language
        .rules
        .iter()
        .copied()
        .flatten()
        .map(|rule| (rule.node, Role::Defines(rule)));
    for (kind, role) in preambles.chain(closures).chain(rules) {
        // Id 0 stands for a kind that this grammar lacks.
        if let id @ 1.. = usize::from(grammar.id_for_node_kind(kind, true)) {
            roles[id] = role;
        }
    }
    roles
}

impl<'t> Collector<'t> {
    fn visit(&mut self, node: Node<'t>, role: Role) -> Ancestor<'t> {
        let top = Ancestor {
            node,
            symbol: None,
            is_local: false,
        };
        let mut visited = self
            .ancestors
            .last()
            .map_or(top, |parent| Ancestor { node, ..*parent });
        match role {
            Role::Other => {}
            Role::Preamble => self.extend_preamble(node),
            Role::Closure => visited.is_local = true,
            Role::Defines(rule) => match self.define(rule, visited) {
                Some(symbol) => {
                    visited.is_local =
                        matches!(symbol.kind, Kind::Function | Kind::Method | Kind::Property);
                    visited.symbol = Some(self.symbols.len());
                    self.symbols.push(symbol);
                }
                None => visited.is_local |= CLOSURES.contains(&rule.node),
            },
        }
        visited
    }

    fn text(&self, bytes: Range<usize>) -> &'t str {
        self.source.get(bytes).unwrap_or_default()
    }

    fn extend_preamble(&mut self, node: Node) {
        let (start, text) = (node.start_byte(), self.text(node.byte_range()));
        let end_byte = start + text.trim_end().len();
        let before = self.text(0..start).trim_end_matches([' ', '\t']);
        let describes_file = ["#!", "//!", "/*!"]
            .iter()
            .any(|mark| text.starts_with(mark))
            && (start == 0 || self.language.name == "Rust");
        let start_row = match self.preamble_row(start) {
            _ if describes_file => None,
            None if before.is_empty() || before.ends_with('\n') => Some(node.start_position().row),
            continued => continued,
        };
        self.preamble = start_row.map(|start_row| Preamble {
            start_row,
            end_byte,
        });
    }

    /// The first row of the preamble that leads straight to `byte`.
    fn preamble_row(&self, byte: usize) -> Option<usize> {
        let preamble = self.preamble.as_ref()?;
        let gap = preamble.end_byte..byte;
        let has_blank_line = || {
            self.text(gap.clone())
                .split_inclusive('\n')
                .skip(1)
                .any(|line| line.ends_with('\n') && line.trim().is_empty())
        };
        let has_code = !self
            .code
            .get(gap.clone())
            .unwrap_or_default()
            .trim_start()
            .is_empty();
        (!has_code && !has_blank_line()).then_some(preamble.start_row)
    }

    fn define(&mut self, rule: &Rule, at: Ancestor<'t>) -> Option<Symbol> {
        let parent = at.symbol.map(|index| &self.symbols[index]);
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if depth >= MAX_DEPTH || self.bound_value == Some(at.node) {
            return None;
        }
        let found = (rule.read)(at.node)?;
        let name = one_line(
            self.text(found.name.start_byte()..found.name_end)
                .trim_matches(['"', '\'', ':']),
        );
        let kind = refine(
            found.kind.unwrap_or(rule.kind),
            &name,
            parent,
            found.owner.is_some(),
        );
        // C has no nested functions: what parses as one is a loop macro.
        let is_unlisted_locally = matches!(kind, Kind::Variable | Kind::Constant | Kind::Prototype)
            || (self.language.has_preprocessor && kind == Kind::Function);
        if name.is_empty() || (at.is_local && is_unlisted_locally) {
            return None;
        }
        let whole = self.with_wrappers(at.node);
        let start_row = whole
            .start_position()
            .row
            .min(self.preamble_row(whole.start_byte()).unwrap_or(usize::MAX));
        let position = found.name.start_position();
        let symbol = Symbol {
            qualified_name: self.qualify(&name, &found, parent),
            signature: self.signature(at.node, whole, &found),
            name_columns: position.column
                ..position.column + found.name_end.saturating_sub(found.name.start_byte()),
            start_line: start_row + 1,
            end_line: self.last_row(whole) + 1,
            line: position.row + 1,
            name,
            kind,
            depth,
        };
        self.bound_value = found.value;
        self.preamble = None;
        Some(symbol)
    }

    /// A macro's node takes in the line break that ends it, which does not count.
    fn last_row(&self, node: Node) -> usize {
        let text = self.text(node.byte_range());
        node.end_position()
            .row
            .saturating_sub(text[text.trim_end().len()..].matches('\n').count())
    }

    /// The outermost node that holds this definition and no other, as `const a = …, b = …` would.
    fn with_wrappers(&self, node: Node<'t>) -> Node<'t> {
        let is_list = |outer: &Node| {
            outer
                .children(&mut outer.walk())
                .any(|child| matches!(child.kind(), "," | "("))
        };
        let outers = self.ancestors.iter().rev().map(|ancestor| ancestor.node);
        outers
            .take_while(|outer| self.language.wrappers.contains(&outer.kind()) && !is_list(outer))
            .last()
            .unwrap_or(node)
    }

    fn qualify(&self, name: &str, found: &Definition, parent: Option<&Symbol>) -> String {
        let owner = found
            .owner
            .clone()
            .map(|owner| without_type_arguments(self.text(owner)))
            .unwrap_or_default();
        let owner = owner
            .trim_end_matches([':', '.'])
            .trim_end_matches(".prototype");
        // `typedef struct point {…} point` names one thing.
        let parent = parent.filter(|parent| parent.kind != Kind::Type || parent.name != name);
        let parts = [
            parent.map_or("", |parent| &parent.qualified_name),
            if owner == "this" { "" } else { owner },
            name,
        ];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(self.language.separator)
    }

    /// The definition from after its decorators up to its body, on one line.
    fn signature(&self, node: Node, whole: Node, found: &Definition) -> String {
        let name_start = found.name.start_byte();
        let name_line = name_start.saturating_sub(found.name.start_position().column);
        let start = match self
            .text(node.start_byte()..name_start)
            .starts_with(['@', '[', '#'])
        {
            true => name_line.max(node.start_byte()),
            false => name_line.max(whole.start_byte()).min(node.start_byte()),
        };
        let holder = found.value.unwrap_or(node);
        let head = match ["body", "accessors"]
            .iter()
            .find_map(|field| holder.child_by_field_name(field))
        {
            Some(body) => {
                let mut cursor = holder.walk();
                let before_body = holder
                    .children(&mut cursor)
                    .take_while(|child| *child != body);
                let end = before_body
                    .filter(|child| !child.is_extra())
                    .last()
                    .map_or(0, |child| child.end_byte());
                self.text(start..end.max(found.name_end))
            }
            None if let Some((opening, _)) = self.text(start..name_start).split_once('{') => {
                return one_line(&format!(
                    "{opening} {{…}} {}",
                    self.text(name_start..found.name_end)
                ));
            }
            None => {
                let rest = clip(self.text(start..node.end_byte()));
                let end = holder
                    .child_by_field_name("parameters")
                    .map_or(found.name_end, |list| list.end_byte());
                let line_end = rest
                    .match_indices('\n')
                    .map(|(at, _)| at)
                    .find(|at| start + at >= end);
                &rest[..line_end.unwrap_or(rest.len())]
            }
        };
        one_line(head)
            .trim_end_matches([' ', '{', ':', ';', ',', '\\', '='])
            .to_owned()
    }
}

/// Tells methods from functions by where they stand, and constants from variables by their capitals.
fn refine(kind: Kind, name: &str, parent: Option<&Symbol>, has_owner: bool) -> Kind {
    use Kind::*;
    let in_type = parent
        .is_some_and(|parent| matches!(parent.kind, Class | Struct | Interface | Trait | Impl));
    match kind {
        Function if in_type || has_owner => Method,
        Variable if parent.is_none() && name.len() > 1 && !name.contains(char::is_lowercase) => {
            Constant
        }
        _ => kind,
    }
}

/// Enough of `text` to fill a signature, however it is indented.
fn clip(text: &str) -> &str {
    &text[..text.floor_char_boundary(8 * MAX_SIGNATURE_BYTES)]
}

/// `text` with single spaces, and cut if it is long.
pub fn one_line(text: &str) -> String {
    let words: Vec<_> = clip(text).split_whitespace().collect();
    let mut line = words
        .join(" ")
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")");
    if line.len() > MAX_SIGNATURE_BYTES {
        line.truncate(line.floor_char_boundary(MAX_SIGNATURE_BYTES));
        line.push('…');
    }
    line
}

/// `Map::` for `Map<K, V>::`.
fn without_type_arguments(path: &str) -> String {
    let mut depth = 0_usize;
    let outside = |c: &char| {
        depth += usize::from(*c == '<');
        let is_outside = depth == 0 && !c.is_whitespace();
        depth = depth.saturating_sub(usize::from(*c == '>'));
        is_outside
    };
    clip(path).chars().filter(outside).collect()
}
