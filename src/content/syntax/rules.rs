//! How a syntax node gives its name, for the nodes that have no plain `name` field.

use std::iter::successors;
use std::ops::Range;

use tree_sitter::Node;

use super::Kind;

/// Says that nodes of one kind may be definitions.
pub struct Rule {
    pub node: &'static str,
    pub kind: Kind,
    pub read: Reader,
}

type Reader = for<'t> fn(Node<'t>) -> Option<Definition<'t>>;

/// The parts of a node that is a definition.
pub struct Definition<'t> {
    /// Begins the name.
    pub name: Node<'t>,
    pub name_end: usize,
    /// The type that a method is defined for, outside that type's body.
    pub owner: Option<Range<usize>>,
    /// The node whose body ends the signature, where that is not the defining node.
    pub value: Option<Node<'t>>,
    /// Overrides the rule's kind.
    pub kind: Option<Kind>,
}

impl<'t> Definition<'t> {
    fn new(name: Node<'t>) -> Self {
        Self {
            name,
            name_end: name.end_byte(),
            owner: None,
            value: None,
            kind: None,
        }
    }
}

pub const fn named(node: &'static str, kind: Kind) -> Rule {
    custom(node, kind, by_name)
}

pub const fn custom(node: &'static str, kind: Kind, read: Reader) -> Rule {
    Rule { node, kind, read }
}

fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// Follows `step` for as long as it leads somewhere.
fn innermost<'t>(node: Node<'t>, step: impl Fn(Node<'t>) -> Option<Node<'t>>) -> Node<'t> {
    successors(Some(node), |&node| step(node))
        .last()
        .unwrap_or(node)
}

fn by_name(node: Node) -> Option<Definition> {
    field(node, &["name"]).map(qualified)
}

/// Splits `Owner::name<T>` into its owner and its bare name.
fn qualified(whole: Node) -> Definition {
    let name = innermost(whole, |node| match node.kind() {
        "qualified_identifier"
        | "scope_resolution"
        | "template_type"
        | "template_function"
        | "template_method" => field(node, &["name"]),
        "member_expression" => field(node, &["property"]),
        _ => None,
    });
    // A conversion operator's node takes in its parameters.
    let parameters = field(name, &["declarator"]).filter(|_| name.kind() == "operator_cast");
    let parameters = parameters.map(|node| innermost(node, inner_declarator));
    Definition {
        owner: Some(whole.start_byte()..name.start_byte()).filter(|owner| !owner.is_empty()),
        name_end: parameters.map_or(name.end_byte(), |node| node.start_byte()),
        ..Definition::new(name)
    }
}

pub fn first_child(node: Node) -> Option<Definition> {
    node.named_child(0).map(Definition::new)
}

/// `struct point { … }` defines, where `struct point` only refers.
pub fn with_body(node: Node) -> Option<Definition> {
    field(node, &["body"]).and_then(|_| by_name(node))
}

pub fn assigned(node: Node) -> Option<Definition> {
    field(node, &["left"])
        .filter(|left| matches!(left.kind(), "identifier" | "constant"))
        .map(Definition::new)
}

pub fn python_alias(node: Node) -> Option<Definition> {
    Some(Definition::new(innermost(
        field(node, &["left"])?,
        |node| node.named_child(0),
    )))
}

pub fn rust_impl(node: Node) -> Option<Definition> {
    Some(Definition::new(innermost(
        field(node, &["type"])?,
        |node| field(node, &["type", "name", "trait"]),
    )))
}

pub fn go_method(node: Node) -> Option<Definition> {
    let receiver = field(field(node, &["receiver"])?.named_child(0)?, &["type"])?;
    let owner = innermost(receiver, |node| node.named_child(0));
    Some(Definition {
        owner: Some(owner.byte_range()),
        ..by_name(node)?
    })
}

pub fn go_type(node: Node) -> Option<Definition> {
    let kind = match field(node, &["type"])?.kind() {
        "struct_type" => Kind::Struct,
        "interface_type" => Kind::Interface,
        _ => Kind::Type,
    };
    Some(Definition {
        kind: Some(kind),
        ..by_name(node)?
    })
}

/// A member that is named by a keyword: `operator +`, `this[…]`, `new (…)`.
pub fn keyword_member(node: Node) -> Option<Definition> {
    let keyword = node
        .children(&mut node.walk())
        .find(|child| matches!(child.kind(), "operator" | "this" | "new"))?;
    Some(Definition {
        name_end: field(node, &["type_parameters", "parameters"])?.start_byte(),
        ..Definition::new(keyword)
    })
}

/// A variable, field or key, which is a function or class if its value is one.
pub fn script_binding(node: Node) -> Option<Definition> {
    let name = field(node, &["name", "property", "key", "left"])
        .filter(|name| !name.kind().ends_with("pattern"))?;
    Some(bound_to(qualified(name), field(node, &["value", "right"])))
}

/// Keys and assignments are too common to count unless they hold a function or class.
pub fn script_function(node: Node) -> Option<Definition> {
    let found = script_binding(node).filter(|found| found.name.kind() != "subscript_expression")?;
    let target = field(node, &["left"]).and_then(|left| field(left, &["object"]));
    match field(found.value?, &["name"]) {
        // `module.exports = class Cart {}` defines `Cart`.
        Some(own) if target.is_some_and(|object| object.kind() == "identifier") => {
            Some(Definition {
                kind: found.kind,
                value: found.value,
                ..Definition::new(own)
            })
        }
        _ => Some(found),
    }
}

/// `export default function () {}` goes by the name `default`.
pub fn script_default(node: Node) -> Option<Definition> {
    let value = field(node, &["value"]).filter(|value| field(*value, &["name"]).is_none())?;
    let keyword = node
        .children(&mut node.walk())
        .find(|child| child.kind() == "default")?;
    Some(bound_to(Definition::new(keyword), Some(value))).filter(|found| found.value.is_some())
}

fn bound_to<'t>(binding: Definition<'t>, value: Option<Node<'t>>) -> Definition<'t> {
    let unwrap = |node: Node<'t>| match node.kind() {
        "parenthesized_expression" | "as_expression" | "satisfies_expression" => {
            node.named_child(0)
        }
        _ => None,
    };
    let value = value.map(|value| innermost(value, unwrap));
    let kind = match value.map(|value| value.kind()) {
        Some("arrow_function" | "function_expression" | "generator_function") => Kind::Function,
        Some("class") => Kind::Class,
        _ => return binding,
    };
    Definition {
        kind: Some(kind),
        value,
        ..binding
    }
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

/// The name that a C declaration declares, and whether that is a function's: in `int *f()` but not in `int (*f)()`.
fn declared(node: Node) -> Option<(Definition, bool)> {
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
    let found = qualified(name);
    let is_function = is_function || found.name.kind() == "operator_cast";
    Some((found, is_function))
}

/// A function that a macro defines, as in `SYSCALL_DEFINE0(sync) {…}`, goes by the macro's name.
pub fn c_function(node: Node) -> Option<Definition> {
    match declared(node)? {
        (found, true) => Some(found),
        _ => field(node, &["type"])
            .filter(|name| name.kind() == "type_identifier")
            .map(Definition::new),
    }
}

pub fn c_typedef(node: Node) -> Option<Definition> {
    declared(node).map(|(found, _)| found)
}

pub fn c_declaration(node: Node) -> Option<Definition> {
    let (found, is_function) = declared(node)?;
    Some(Definition {
        kind: is_function.then_some(Kind::Prototype),
        ..found
    })
}
