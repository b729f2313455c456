//! One pass over a syntax tree that gathers its definitions.

use std::ops::Range;

use tree_sitter::Node;

use super::c::HiddenMacros;
use super::language::{COMMENTS, Language};
use super::naming::{qualify, refine, unquoted};
use super::parse::Program;
use super::rule::{DefinitionHead, NodeRule};
use super::signature::{self, one_line};
use super::symbol::{Extent, MAX_DEPTH, Symbol, SymbolKind};
use super::tree::{self, KindTable, NodeVisitor};
use crate::content::lines;

/// What a kind of node means to the collector.
#[derive(Clone, Copy)]
enum NodeRole {
    Comment,
    Decorator,
    Closure,
    HereDocument,
    Defines(&'static NodeRule),
}

/// A node on the way from the root to the current one.
#[derive(Clone, Copy)]
struct Ancestor<'t> {
    node: Node<'t>,
    /// The last comments and decorators before the node, however far above it.
    preamble: Option<Preamble>,
    /// The innermost symbol at or above this node.
    symbol: Option<usize>,
    /// Whether variables declared below this node are local.
    is_local: bool,
}

/// A run of comments and decorators, which belongs to a definition that follows at once.
#[derive(Clone, Copy)]
struct Preamble {
    start: usize,
    first_decorator: Option<usize>,
    end: usize,
}

/// Makes a symbol of each node that a rule of the language takes for a definition.
struct SymbolCollector<'t> {
    language: &'static Language,
    roles: KindTable<'t, NodeRole>,
    source: &'t str,
    /// What was parsed: the source, with blanks for whatever was in the grammar's way.
    parsed: &'t str,
    hidden_macros: &'t HiddenMacros,
    ancestors: Vec<Ancestor<'t>>,
    preamble: Option<Preamble>,
    /// The function that the last symbol names, which must not be listed again under a name of its own.
    bound_value: Option<Node<'t>>,
    symbols: Vec<Symbol>,
}

/// The definitions in `program`.
pub(super) fn definitions(program: &Program) -> Vec<Symbol> {
    let (language, tree) = (program.language, &program.tree);
    let mut roles = KindTable::new(tree);
    roles.set(COMMENTS, NodeRole::Comment);
    roles.set(language.decorators, NodeRole::Decorator);
    roles.set(language.closures, NodeRole::Closure);
    roles.set(&["heredoc_body"], NodeRole::HereDocument);
    for rule in language.rules.iter().copied().flatten() {
        roles.set(&[rule.node], NodeRole::Defines(rule));
    }
    let mut collector = SymbolCollector {
        language,
        roles,
        source: program.source,
        parsed: &program.parsed,
        hidden_macros: &program.hidden_macros,
        ancestors: Vec::new(),
        preamble: None,
        bound_value: None,
        symbols: Vec::new(),
    };
    tree::walk(tree, &mut collector);
    collector.symbols
}

impl<'t> NodeVisitor<'t> for SymbolCollector<'t> {
    fn enter(&mut self, node: Node<'t>) -> bool {
        let parent = self.ancestors.last();
        let mut entered = Ancestor {
            node,
            preamble: self.preamble,
            symbol: parent.and_then(|parent| parent.symbol),
            is_local: parent.is_some_and(|parent| parent.is_local),
        };
        let role = if (self.language.is_decorating_call)(node, self.source) {
            Some(NodeRole::Decorator)
        } else {
            self.roles.get(node)
        };
        match role {
            Some(NodeRole::Comment) => self.add_to_preamble(node, None),
            Some(NodeRole::Decorator) => self.add_to_preamble(node, Some(node.start_byte())),
            Some(NodeRole::Closure) => entered.is_local = true,
            Some(NodeRole::HereDocument) => self.add_to_its_definitions(node),
            Some(NodeRole::Defines(rule)) => self.try_rule(rule, &mut entered),
            None => {}
        }
        self.ancestors.push(entered);
        !matches!(role, Some(NodeRole::Comment | NodeRole::Decorator))
    }

    fn leave(&mut self) {
        self.ancestors.pop();
    }
}

impl<'t> SymbolCollector<'t> {
    fn text(&self, bytes: Range<usize>) -> &'t str {
        self.source.get(bytes).unwrap_or_default()
    }

    /// Takes in a comment, or a decorator that starts at `decorator`.
    fn add_to_preamble(&mut self, node: Node, decorator: Option<usize>) {
        let start = node.start_byte();
        let text = self.text(node.byte_range());
        let end = start + text.trim_end().len();
        let mut file_marks = self.language.file_comments.iter();
        let is_about_file =
            start == 0 && text.starts_with("#!") || file_marks.any(|mark| text.starts_with(mark));
        let before = self.text(0..start).trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');

        self.preamble = if is_about_file {
            None
        } else if let Some(earlier) = self.leading_to(self.preamble, start) {
            Some(Preamble {
                first_decorator: earlier.first_decorator.or(decorator),
                end,
                ..earlier
            })
        } else if starts_line || decorator.is_some() {
            Some(Preamble {
                start,
                first_decorator: decorator,
                end,
            })
        } else {
            None
        };
    }

    /// `preamble`, if it leads straight to the byte at `start`. A blank line or an `#if` parts a
    /// comment from what follows, but not a decorator.
    fn leading_to(&self, preamble: Option<Preamble>, start: usize) -> Option<Preamble> {
        let preamble = preamble?;
        let gap = preamble.end..start;
        if !self.parsed.get(gap.clone())?.trim_start().is_empty() {
            return None;
        }
        let mut later_lines = self.text(gap).split_inclusive('\n').skip(1);
        let is_break = |line: &str| matches!(line.trim_start().chars().next(), None | Some('#'));
        let has_break = later_lines.any(|line| line.ends_with('\n') && is_break(line));
        if has_break && preamble.first_decorator.is_none() {
            return None;
        }
        Some(preamble)
    }

    /// Ruby's grammar puts the text of `SQL = <<~END` after the statement, from the end of its line on.
    fn add_to_its_definitions(&mut self, here_document: Node) {
        let end = self.end_of(here_document);
        let end_line = self.last_row(here_document, end) + 1;
        let mut next = self.symbols.len().checked_sub(1);
        while let Some(symbol) = next.and_then(|index| self.symbols.get_mut(index)) {
            if symbol.end_line == here_document.start_position().row + 1 && symbol.extent.end < end
            {
                symbol.end_line = end_line;
                symbol.extent.end = end;
            }
            next = symbol.parent;
        }
    }

    fn try_rule(&mut self, rule: &NodeRule, entered: &mut Ancestor<'t>) {
        use SymbolKind::{Function, Method, Property, Test};
        let Some((symbol, head)) = self.define(rule, *entered) else {
            entered.is_local |= self.language.closures.contains(&rule.node);
            return;
        };
        // The first name is added last, since what the statement encloses follows its symbol.
        for name in &head.further_names {
            self.symbols.push(self.declared_with(&symbol, *name));
        }
        entered.is_local = matches!(symbol.kind, Function | Method | Property | Test);
        entered.symbol = Some(self.symbols.len());
        self.symbols.push(symbol);
        self.preamble = None;
        self.bound_value = head.value;
    }

    /// The symbol that the node `at` defines by `rule`, if any.
    fn define(&self, rule: &NodeRule, at: Ancestor<'t>) -> Option<(Symbol, DefinitionHead<'t>)> {
        let outer = self.ancestors.last()?.node.kind();
        // The first assignment of a chain has defined all its names.
        let is_chained = rule.kind == SymbolKind::Variable && outer == rule.node;
        if is_chained || rule.parent.is_some_and(|wanted| wanted != outer) {
            return None;
        }
        let parent = self.owner(rule, at);
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if depth >= MAX_DEPTH || self.bound_value == Some(at.node) {
            return None;
        }
        let head = (rule.read)(at.node, self.source)?;
        let name_bytes = head.name.start_byte()..head.name_end;
        let name = one_line(&unquoted(self.text(name_bytes.clone())));
        let kind = refine(head.kind.unwrap_or(rule.kind), &name, parent, &head);
        if name.is_empty() || at.is_local && !self.counts_when_local(kind) {
            return None;
        }

        let whole = self.with_wrappers(at);
        let preamble = self.leading_to(whole.preamble, whole.node.start_byte());
        let end = head.end.unwrap_or_else(|| self.end_of(whole.node));
        let extent = self.extent(whole.node, preamble, end);
        let rows_above = self.line_breaks(extent.comment_start..whole.node.start_byte());
        let name_position = head.name.start_position();
        let owner = self.text(head.owner.clone().unwrap_or_default());
        let symbol = Symbol {
            qualified_name: qualify(&name, kind, owner, parent, self.language.separator),
            signature: signature::of(self.source, at.node, whole.node, &head),
            start_line: whole.node.start_position().row.saturating_sub(rows_above) + 1,
            end_line: self.last_row(whole.node, end) + 1,
            line: name_position.row + 1,
            name_columns: name_position.column..name_position.column + name_bytes.len(),
            parent: at.symbol,
            key: None,
            is_further_name: false,
            extent,
            name_bytes,
            name,
            kind,
            depth,
        };
        Some((symbol, head))
    }

    /// The symbol for a further name in the statement that declares `first`.
    fn declared_with(&self, first: &Symbol, name_node: Node) -> Symbol {
        let name_bytes = name_node.byte_range();
        let name = one_line(self.text(name_bytes.clone()));
        let owners = first.qualified_name.strip_suffix(&first.name);
        let position = name_node.start_position();
        Symbol {
            qualified_name: [owners.unwrap_or_default(), &name].concat(),
            line: position.row + 1,
            name_columns: position.column..position.column + name_bytes.len(),
            is_further_name: true,
            name_bytes,
            name,
            ..first.clone()
        }
    }

    /// The symbol whose member the node `at` would be. In C's `struct point {…} origin;` the variable
    /// encloses the type, and yet does not own it.
    fn owner(&self, rule: &NodeRule, at: Ancestor<'t>) -> Option<&Symbol> {
        use SymbolKind::{Class, Constant, Enum, Prototype, Struct, Union, Variable};
        let enclosing = &self.symbols[at.symbol?];
        if self.language.has_preprocessor
            && matches!(rule.kind, Class | Enum | Struct | Union)
            && matches!(enclosing.kind, Constant | Prototype | Variable)
        {
            return self.symbols.get(enclosing.parent?);
        }
        Some(enclosing)
    }

    fn counts_when_local(&self, kind: SymbolKind) -> bool {
        match kind {
            SymbolKind::Variable | SymbolKind::Constant | SymbolKind::Prototype => false,
            // C has no nested functions: what parses as one is a loop macro.
            SymbolKind::Function => !self.language.has_preprocessor,
            _ => true,
        }
    }

    /// The outermost node that holds this definition and no other, as `const a = …, b = …` would.
    fn with_wrappers(&self, mut whole: Ancestor<'t>) -> Ancestor<'t> {
        for outer in self.ancestors.iter().rev() {
            let is_wrapper = self.language.wrappers.contains(&outer.node.kind());
            if !is_wrapper || tree::child(outer.node, &[",", "("]).is_some() {
                break;
            }
            whole = *outer;
        }
        whole
    }

    /// Where the last thing ends that the parser saw of `node`.
    fn end_of(&self, node: Node) -> usize {
        let end = node.start_byte() + tree::text_of(node, self.parsed).trim_end().len();
        // The parser may have seen one byte in place of a wider character.
        self.source.ceil_char_boundary(end)
    }

    /// The row of `end`, which lies a little before or after the end of `node`.
    fn last_row(&self, node: Node, end: usize) -> usize {
        let row = node.end_position().row + self.line_breaks(node.end_byte()..end);
        row.saturating_sub(self.line_breaks(end..node.end_byte()))
    }

    fn line_breaks(&self, bytes: Range<usize>) -> usize {
        lines::newlines(self.parsed.as_bytes().get(bytes).unwrap_or_default())
    }

    fn extent(&self, whole: Node, preamble: Option<Preamble>, mut end: usize) -> Extent {
        let first = whole.start_byte();
        let start = self.after_decorators(whole).unwrap_or(first);
        let outer_decorator = preamble.and_then(|above| above.first_decorator);
        let decorators_start = outer_decorator.unwrap_or(first);
        let comment_start = preamble.map_or(first, |above| above.start);

        let after = self.parsed.get(end..).unwrap_or_default();
        if let Some(rest) = after.trim_start_matches([' ', '\t']).strip_prefix(';') {
            end = self.parsed.len() - rest.len();
        }
        let mut extent = Extent {
            comment_start,
            decorators_start,
            start,
            end,
            has_doubtful_decorators: false,
        };
        self.hidden_macros.widen(&mut extent, self.source);
        extent
    }

    /// Where the first part of `node` starts that is neither a decorator nor a comment.
    fn after_decorators(&self, node: Node) -> Option<usize> {
        for child in node.children(&mut node.walk()) {
            let start = match self.roles.get(child) {
                Some(NodeRole::Comment | NodeRole::Decorator) => None,
                _ if child.kind() == "modifiers" => self.after_decorators(child),
                _ => Some(child.start_byte()),
            };
            if start.is_some() {
                return start;
            }
        }
        None
    }
}
