//! The keys of YAML.

use tree_sitter::{Node, Tree};

use super::builder::{KeyBuilder, absent, unquoted};
use crate::content::lines::count_newlines;
use crate::content::syntax::outline::Outline;
use crate::content::syntax::symbol::{KeyStep, KeyValue, ValueKind};
use crate::content::syntax::tree::{self, child, field, innermost, parts, text_of};

/// The grammar's scanner counts lines in 16 bits, and misreads whatever lies beyond.
pub const MAX_LINES: u64 = i16::MAX as u64;

/// Reports the keys in a tree of YAML to a builder.
struct YamlReader<'s> {
    source: &'s str,
    keys: KeyBuilder<'s>,
}

pub fn is_too_long(source: &str) -> bool {
    count_newlines(source.as_bytes()) > MAX_LINES
}

/// `None` where the parser would go wrong, or gives up.
pub fn parse(source: &str) -> Option<Tree> {
    // The scanner overruns its buffer at about 250 open blocks, and each column may open two.
    const MAX_LEVELS: usize = 120;
    if is_too_long(source) || deepest_level(source) > MAX_LEVELS {
        return None;
    }
    tree::parse(&tree_sitter_yaml::LANGUAGE.into(), source)
}

/// `None` if the file cannot be parsed, or has too many keys.
pub fn outline(source: &str) -> Option<Outline> {
    let tree = parse(source)?;
    let mut reader = YamlReader {
        source,
        keys: KeyBuilder::new(source),
    };
    for document in parts(tree.root_node()) {
        if let Some(root) = child(document, &["block_node", "flow_node"]) {
            let value = reader.value(root);
            reader.keys.add_root(value);
        }
    }
    let mut outline = reader.keys.finish()?;
    // One error, such as the `{{ if }}` of a template, makes this grammar give up a whole document.
    outline.is_incomplete = tree.root_node().has_error();
    Some(outline)
}

/// At how many columns blocks may be open at once, judged by indentation and leading marks.
fn deepest_level(source: &str) -> usize {
    let mut columns: Vec<usize> = Vec::new();
    let mut deepest = 0;
    for line in source.lines() {
        let text = line.trim_start();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let mut column = line.len() - text.len();
        columns.truncate(columns.partition_point(|open| *open < column));
        for word in text.split_inclusive([' ', '\t']) {
            columns.push(column);
            column += word.len();
            if !matches!(word.trim_end(), "-" | "?" | ":" | "") {
                break;
            }
        }
        deepest = deepest.max(columns.len());
    }
    deepest
}

impl YamlReader<'_> {
    /// Reports the keys in a `block_node` or a `flow_node`.
    fn value(&mut self, node: Node) -> KeyValue {
        let is_content = |part: &Node| !matches!(part.kind(), "anchor" | "tag");
        let Some(content) = parts(node).into_iter().find(is_content) else {
            return absent(self.end_of(node));
        };
        let kind = match content.kind() {
            "block_mapping" => ValueKind::BlockMap,
            "flow_mapping" => ValueKind::FlowMap,
            "block_sequence" => ValueKind::BlockList,
            "flow_sequence" => ValueKind::FlowList,
            "alias" => ValueKind::Alias,
            "plain_scalar" if child(content, &["string_scalar"]).is_none() => ValueKind::Scalar,
            _ => ValueKind::String,
        };
        if kind.is_map() || kind.is_list() {
            for (index, member) in parts(content).into_iter().enumerate() {
                if !self.keys.takes_members() {
                    break;
                }
                if kind.is_map() {
                    self.pair(member);
                } else {
                    self.item(index, member);
                }
            }
        }
        KeyValue {
            bytes: content.start_byte()..self.end_of(content),
            kind,
        }
    }

    fn pair(&mut self, pair: Node) {
        // In braces, a key may stand without a colon.
        let key = match pair.kind() {
            "flow_node" => Some(pair),
            _ => field(pair, &["key"]),
        };
        let Some(key) = key else {
            return;
        };
        let bare_key = parts(key).pop().unwrap_or(key);
        let step = KeyStep::Name(unquoted(text_of(bare_key, self.source)));
        let written = pair.start_byte()..self.end_of(key);
        self.keys.open(vec![step], written);
        let value = match field(pair, &["value"]) {
            Some(value) => self.value(value),
            None => absent(self.end_of(pair)),
        };
        self.keys.close(value);
    }

    fn item(&mut self, index: usize, item: Node) {
        let start = item.start_byte();
        let dash = child(item, &["-"]).map_or(start..start, |dash| dash.byte_range());
        self.keys.open(vec![KeyStep::Index(index)], dash);
        let value = match item.kind() {
            "flow_node" => self.value(item),
            "block_sequence_item" if let Some(value) = parts(item).pop() => self.value(value),
            "block_sequence_item" => absent(self.end_of(item)),
            // `[a: 1]` holds a map without braces. No second key can join it, so it counts as plain.
            _ => {
                if self.keys.takes_members() {
                    self.pair(item);
                }
                KeyValue {
                    bytes: start..self.end_of(item),
                    kind: ValueKind::Scalar,
                }
            }
        };
        self.keys.close(value);
    }

    /// Where `node` ends, without the comments and blank lines that the grammar gives to it.
    fn end_of(&self, node: Node) -> usize {
        let last = innermost(node, |node| match node.kind() {
            "block_scalar" => None,
            _ => node
                .children(&mut node.walk())
                .filter(|child| !child.is_extra())
                .last(),
        });
        last.start_byte() + text_of(last, self.source).trim_end().len()
    }
}
