//! Rules that tell which syntax nodes are definitions, and how they give their names.
//!
//! Compiling a tree-sitter query takes longer than parsing most files, hence rules by node kind.

use std::ops::Range;

use tree_sitter::Node;

use super::symbol::SymbolKind;
use super::tree::{child, field, innermost, parts};

/// Says that nodes of one kind may be definitions.
pub struct NodeRule {
    pub node: &'static str,
    /// The kind that the node's parent must be of, if that matters.
    pub parent: Option<&'static str>,
    pub kind: SymbolKind,
    pub read: HeadReader,
}

/// Given a node and the source, finds the head of the definition that the node is, if it is one.
type HeadReader = for<'t> fn(Node<'t>, &str) -> Option<DefinitionHead<'t>>;

/// The parts of a defining node that make its name and its signature.
pub struct DefinitionHead<'t> {
    /// Begins the name.
    pub name: Node<'t>,
    pub name_end: usize,
    /// The names that the same statement declares after the first, as `int a, b;` does.
    pub further_names: Vec<Node<'t>>,
    /// The type that a method is defined for, outside that type's body.
    pub owner: Option<Range<usize>>,
    /// The function or class that the name is bound to, where that is not the defining node.
    pub value: Option<Node<'t>>,
    /// Ends the signature, in a grammar that has no field for it.
    pub body: Option<Node<'t>>,
    /// Where the definition ends, if the grammar does not see all of it.
    pub end: Option<usize>,
    /// Overrides the rule's kind.
    pub kind: Option<SymbolKind>,
}

impl<'t> DefinitionHead<'t> {
    pub fn new(name: Node<'t>) -> Self {
        Self {
            name,
            name_end: name.end_byte(),
            further_names: Vec::new(),
            owner: None,
            value: None,
            body: None,
            end: None,
            kind: None,
        }
    }

    /// The head of a statement that declares all these `names`.
    pub fn of_names(names: Vec<Node<'t>>) -> Option<Self> {
        let (first, further) = names.split_first()?;
        Some(Self {
            further_names: further.to_vec(),
            ..Self::new(*first)
        })
    }

    /// Splits `Owner::name<T>` into its owner and its bare name.
    pub fn qualified(whole: Node<'t>) -> Self {
        let name = innermost(whole, |node| match node.kind() {
            "qualified_identifier"
            | "scope_resolution"
            | "template_type"
            | "template_function"
            | "template_method" => field(node, &["name"]),
            "member_expression" => field(node, &["property"]),
            _ => None,
        });
        let owner = whole.start_byte()..name.start_byte();
        Self {
            owner: Some(owner).filter(|owner| !owner.is_empty()),
            ..Self::new(name)
        }
    }

    #[must_use]
    pub fn of_kind(self, kind: SymbolKind) -> Self {
        Self {
            kind: Some(kind),
            ..self
        }
    }
}

/// A rule for nodes that have a `name` field.
pub const fn named(node: &'static str, kind: SymbolKind) -> NodeRule {
    custom(node, kind, by_name)
}

pub const fn custom(node: &'static str, kind: SymbolKind, read: HeadReader) -> NodeRule {
    NodeRule {
        node,
        parent: None,
        kind,
        read,
    }
}

pub fn by_name<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    field(node, &["name"]).map(DefinitionHead::qualified)
}

pub fn by_itself<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    Some(DefinitionHead::new(node))
}

pub fn by_first_child<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    node.named_child(0).map(DefinitionHead::new)
}

/// An assignment to a plain name, to a list of them, or to a chain such as `a = b = 1`.
pub fn by_target<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let mut targets = Vec::new();
    let mut next = Some(node);
    while let Some(assignment) = next {
        let left = field(assignment, &["left"])?;
        match left.kind() {
            "pattern_list" | "tuple_pattern" | "list_pattern" | "left_assignment_list" => {
                targets.extend(parts(left));
            }
            _ => targets.push(left),
        }
        next = field(assignment, &["right"]).filter(|right| right.kind() == node.kind());
    }
    targets.retain(|target| matches!(target.kind(), "identifier" | "constant"));
    DefinitionHead::of_names(targets)
}

/// A member that is named by a keyword: `operator +`, `this[…]`, `new (…)`.
pub fn by_keyword<'t>(node: Node<'t>, _source: &str) -> Option<DefinitionHead<'t>> {
    let keyword = child(node, &["operator", "this", "new"])?;
    Some(DefinitionHead {
        name_end: field(node, &["type_parameters", "parameters"])?.start_byte(),
        ..DefinitionHead::new(keyword)
    })
}
