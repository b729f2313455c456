//! The places where code mentions a name. No types are known, so a name is all that is compared.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::language::Language;
use super::names::{is_whole_word, is_word_char};
use super::outline::Outline;
use super::prose::CodeMap;
use super::signature::one_line;
use super::symbol::SymbolKind;
use super::tree::{field, text_of};
use crate::content::lines::count_newlines;

/// How far a receiver or a list of type arguments is followed.
const REACH: usize = 160;

/// One mention of a name in code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameUse {
    pub bytes: Range<usize>,
    pub line: usize,
    pub kind: UseKind,
    /// What the name is a member of, as written: `cart` in `cart.total()`.
    pub receiver: Option<String>,
}

/// What code does with a name where it mentions it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseKind {
    /// The name that a definition gives.
    Definition,
    Call,
    Import,
    Other,
}

/// A parsed source file, with all that is needed to tell how it uses a name.
pub(super) struct UseScanner<'a> {
    pub language: &'a Language,
    pub tree: &'a Tree,
    pub source: &'a str,
    pub code: &'a CodeMap,
    pub outline: &'a Outline,
}

impl<'a> UseScanner<'a> {
    pub fn uses(&self, name: &str) -> Vec<NameUse> {
        let mut defined_at: Vec<_> = self
            .outline
            .all()
            .iter()
            .filter(|symbol| without_prefix(&symbol.name) == name)
            .map(|symbol| (symbol.name_bytes.clone(), symbol.kind))
            .collect();
        defined_at.sort_by_key(|(bytes, _)| bytes.start);

        let mut uses = Vec::new();
        let mut line = 1;
        let mut counted_to = 0;
        for (start, _) in self.source.match_indices(name) {
            let bytes = start..start + name.len();
            if !is_whole_word(self.source, start, bytes.end) || !self.code.is_code(bytes.clone()) {
                continue;
            }
            let nodes = self.nodes_holding(start);
            if nodes
                .last()
                .is_some_and(|leaf| self.is_longer_name(*leaf, name))
            {
                continue;
            }
            line += count_newlines(&self.source.as_bytes()[counted_to..start]) as usize;
            counted_to = start;

            let next = defined_at.partition_point(|(name, _)| name.end <= start);
            let defined = defined_at.get(next).filter(|(name, _)| name.start <= start);
            let kind = self.kind_of(&bytes, &nodes, defined.map(|(_, kind)| *kind));
            let receiver = match kind {
                UseKind::Definition | UseKind::Import => None,
                UseKind::Call | UseKind::Other => self.receiver_before(start),
            };
            uses.push(NameUse {
                bytes,
                line,
                kind,
                receiver,
            });
        }
        uses
    }

    /// The nodes that hold the byte at `offset`, from the root down.
    fn nodes_holding(&self, offset: usize) -> Vec<Node<'a>> {
        let mut nodes = Vec::new();
        let mut cursor = self.tree.walk();
        while cursor.goto_first_child_for_byte(offset).is_some()
            && cursor.node().start_byte() <= offset
        {
            nodes.push(cursor.node());
        }
        nodes
    }

    /// Whether `leaf` has `name` as a mere part, as `$total`, `total?` and `sub-total` do in some languages.
    fn is_longer_name(&self, leaf: Node, name: &str) -> bool {
        let is_name = leaf.kind().ends_with("identifier") || leaf.kind() == "word";
        let text = text_of(leaf, self.source).trim_matches(['`', '#']);
        is_name && leaf.child_count() == 0 && without_prefix(text) != name
    }

    /// `defined` is the kind of the symbol that has its name at these `bytes`, if one has.
    fn kind_of(
        &self,
        bytes: &Range<usize>,
        nodes: &[Node],
        defined: Option<SymbolKind>,
    ) -> UseKind {
        let is_import = |node: &Node| (self.language.is_import)(*node, self.source);
        if nodes.iter().any(is_import) {
            return UseKind::Import;
        }
        match defined {
            Some(SymbolKind::Prototype | SymbolKind::Impl | SymbolKind::Test) => UseKind::Other,
            Some(_) => UseKind::Definition,
            None if self.is_call(bytes, nodes) => UseKind::Call,
            None => UseKind::Other,
        }
    }

    /// The text is asked first, since the tree does not cover macros, templates or C's bodies.
    fn is_call(&self, bytes: &Range<usize>, nodes: &[Node]) -> bool {
        let after = &self.source[bytes.end..];
        if starts_with_arguments(after) {
            return true;
        }
        // Swift's grammar takes a subscript for a call.
        if after.starts_with('[') {
            return false;
        }
        let is_callee_of = |call: &Node| {
            let callee = field(*call, &["method", "name", "constructor", "type"]);
            let callee = callee.or_else(|| call.named_child(0));
            callee.is_some_and(|callee| callee.end_byte() == bytes.end)
        };
        let may_be_bare = |node: &&Node| self.language.bare_calls.contains(&node.kind());
        nodes.iter().rfind(may_be_bare).is_some_and(is_callee_of)
    }

    /// The expression whose member starts at `start`.
    fn receiver_before(&self, start: usize) -> Option<String> {
        let end = self.accessor_before(start)?;
        let limit = end.saturating_sub(REACH);
        let mut first = operand_start(self.source, end, limit);
        while first > limit
            && let Some(earlier_end) = self.accessor_before(first)
        {
            first = operand_start(self.source, earlier_end, limit);
        }
        match one_line(&self.source[first..end]) {
            // A literal, or something too long to show.
            receiver if receiver.is_empty() => Some("…".to_owned()),
            receiver => Some(receiver.replace(" .", ".")),
        }
    }

    /// Where the text ends that a dot or the like joins to the name at `start`.
    fn accessor_before(&self, start: usize) -> Option<usize> {
        let before = self.source[..start].trim_end();
        let mut accessors = self.language.accessors.iter();
        let operand = accessors.find_map(|accessor| before.strip_suffix(accessor))?;
        let is_range_or_spread = operand.ends_with('.');
        if is_range_or_spread || !self.code.is_code(operand.len()..before.len()) {
            return None;
        }
        Some(operand.trim_end().len())
    }
}

/// A name without the `r#` of Rust's `r#type`, or the `log::` of a shell's `log::info`.
fn without_prefix(name: &str) -> &str {
    let last = name.rsplit_once("::").map_or(name, |(_, last)| last);
    last.trim_start_matches("r#")
}

/// Whether the text after a name is `(`, maybe behind type arguments or `?.`, or is a macro's `!(`.
fn starts_with_arguments(after: &str) -> bool {
    if let Some(rest) = after.strip_prefix('!') {
        return rest.trim_start_matches(' ').starts_with(['(', '[', '{']);
    }
    let mut rest = after.strip_prefix("?.").unwrap_or(after);
    if let Some(generic) = rest.strip_prefix("::<").or_else(|| rest.strip_prefix('<')) {
        rest = after_type_arguments(generic).unwrap_or_default();
    }
    rest.trim_start_matches(' ').starts_with('(')
}

/// The text after the `>` that closes an open list of type arguments.
fn after_type_arguments(text: &str) -> Option<&str> {
    let mut depth = 1;
    for (index, byte) in text.bytes().enumerate().take(REACH) {
        match byte {
            b'<' => depth += 1,
            b'>' if depth == 1 => return Some(&text[index + 1..]),
            b'>' => depth -= 1,
            b'\n' | b';' | b'=' => return None,
            _ => {}
        }
    }
    None
}

/// Where the name starts that, with any brackets after it, ends at `end`. It is not sought before `limit`.
fn operand_start(source: &str, end: usize, limit: usize) -> usize {
    let mut start = end;
    let mut depth = 0_usize;
    let mut is_in_name = false;
    for (index, c) in source[..end].char_indices().rev() {
        if index < limit {
            break;
        }
        match c {
            ')' | ']' | '>' if !is_in_name => depth += 1,
            '(' | '[' | '<' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            '?' if !is_in_name => {}
            _ if is_word_char(c) || c == '$' || c == '@' => is_in_name = true,
            _ => break,
        }
        if depth == 0 {
            start = index;
        }
    }
    start
}
