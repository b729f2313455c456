//! Parsing with tree-sitter within limits, and walking the result.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree, TreeCursor};

/// Each open bracket costs the parser kilobytes. Those in strings and comments cannot add up to this many.
const MAX_NESTING: usize = 20_000;

/// The syntax tree, unless the nesting is absurd or parsing takes far longer than real code needs.
pub fn parse(grammar: &tree_sitter::Language, text: &str) -> Option<Tree> {
    if is_too_deep(text) {
        return None;
    }
    let patience = Duration::from_secs(2) + Duration::from_micros(2 * text.len() as u64);
    let deadline = Instant::now() + patience;
    let mut progress = |_: &ParseState| {
        if Instant::now() < deadline {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut progress)),
    )
}

fn is_too_deep(text: &str) -> bool {
    let mut brackets = 0_usize;
    // `<` is no bracket in a comparison, so it counts only within one statement.
    let mut angles = 0;
    for byte in text.bytes() {
        match byte {
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            b'<' => angles += 1,
            b'>' | b';' | b'\n' => angles = 0,
            _ => continue,
        }
        if brackets + angles > MAX_NESTING {
            return true;
        }
    }
    false
}

/// Something that is shown every node of a tree.
pub trait NodeVisitor<'t> {
    /// Called before a node's children. Returns whether to visit them.
    fn enter(&mut self, node: Node<'t>) -> bool;

    /// Called for every node that was entered, after its children.
    fn leave(&mut self);
}

/// Visits a tree in the order of its text, without recursion.
pub fn walk<'t>(tree: &'t Tree, visitor: &mut impl NodeVisitor<'t>) {
    let mut cursor: TreeCursor<'t> = tree.walk();
    loop {
        if visitor.enter(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        visitor.leave();
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            visitor.leave();
        }
    }
}

/// A value for each kind of node, looked up by number, which is far quicker than by name.
pub struct KindTable<'t, T> {
    tree: &'t Tree,
    values: Vec<Option<T>>,
}

impl<'t, T: Copy> KindTable<'t, T> {
    pub fn new(tree: &'t Tree) -> Self {
        let values = vec![None; tree.language().node_kind_count()];
        Self { tree, values }
    }

    pub fn set(&mut self, kinds: &[&str], value: T) {
        for kind in kinds {
            // 0 stands for a kind that this grammar lacks.
            let id = usize::from(self.tree.language().id_for_node_kind(kind, true));
            if id != 0 {
                self.values[id] = Some(value);
            }
        }
    }

    pub fn get(&self, node: Node) -> Option<T> {
        *self.values.get(usize::from(node.kind_id()))?
    }
}

/// The child in the first of these fields that `node` has.
pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// All the named children in the field called `name`.
pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}

/// The first child that is of one of these kinds.
pub fn child<'t>(node: Node<'t>, kinds: &[&str]) -> Option<Node<'t>> {
    node.children(&mut node.walk())
        .find(|child| kinds.contains(&child.kind()))
}

/// The named children, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.is_extra())
        .collect()
}

/// Follows `step` for as long as it leads somewhere.
pub fn innermost<'t>(mut node: Node<'t>, step: impl Fn(Node<'t>) -> Option<Node<'t>>) -> Node<'t> {
    while let Some(inner) = step(node) {
        node = inner;
    }
    node
}

/// The text of `node`, in the `source` that was parsed.
pub fn text_of<'s>(node: Node, source: &'s str) -> &'s str {
    source.get(node.byte_range()).unwrap_or_default()
}
