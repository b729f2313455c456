//! The keys of TOML.

use std::collections::HashMap;

use tree_sitter::Node;

use super::builder::{KeyBuilder, absent, unquoted};
use crate::content::syntax::outline::Outline;
use crate::content::syntax::symbol::{KeyStep, KeyValue, MAX_DEPTH, ValueKind};
use crate::content::syntax::tree::{self, child, parts, text_of};

/// Reports the keys in a tree of TOML to a builder.
struct TomlReader<'s> {
    source: &'s str,
    keys: KeyBuilder<'s>,
    /// How many tables each `[[array]]` has so far.
    array_lengths: HashMap<Vec<KeyStep>, usize>,
}

/// `None` if the file cannot be parsed, or has too many keys.
pub fn outline(source: &str) -> Option<Outline> {
    let tree = tree::parse(&tree_sitter_toml_ng::LANGUAGE.into(), source)?;
    let mut reader = TomlReader {
        source,
        keys: KeyBuilder::new(source),
        array_lengths: HashMap::new(),
    };
    let root = reader.pairs(tree.root_node(), 0);
    reader.keys.add_root(root);
    for node in parts(tree.root_node()) {
        if matches!(node.kind(), "table" | "table_array_element") && !reader.keys.is_full() {
            reader.table(node);
        }
    }
    reader.keys.finish()
}

impl TomlReader<'_> {
    fn table(&mut self, table: Node) {
        let Some(key) = table.named_child(0) else {
            return;
        };
        let names = self.names(key);
        let mut steps = Vec::new();
        for (number, name) in (1..).zip(&names) {
            steps.push(name.clone());
            if number == names.len() && table.kind() == "table_array_element" {
                *self.array_lengths.entry(steps.clone()).or_default() += 1;
            }
            // A header that leads through an array means its last table so far.
            if let Some(length) = self.array_lengths.get(&steps) {
                steps.push(KeyStep::Index(length - 1));
            }
        }
        let header_end = child(table, &["]", "]]"]).unwrap_or(key).end_byte();
        self.keys.open(steps, table.start_byte()..header_end);
        let value = self.pairs(table, header_end);
        self.keys.close(value);
    }

    /// Reports the keys directly in `node`, and gives the bytes that they span. With none, that is `start`.
    fn pairs(&mut self, node: Node, start: usize) -> KeyValue {
        let mut bytes = start..start;
        for pair in parts(node) {
            if pair.kind() != "pair" || !self.keys.takes_members() {
                continue;
            }
            let parts = parts(pair);
            let Some(key) = parts.first() else {
                continue;
            };
            self.keys.open(self.names(*key), key.byte_range());
            let value = match parts.get(1) {
                Some(value) => self.value(*value),
                None => absent(key.end_byte()),
            };
            if bytes.is_empty() {
                bytes.start = pair.start_byte();
            }
            bytes.end = value.bytes.end;
            self.keys.close(value);
        }
        KeyValue {
            bytes,
            kind: ValueKind::Table,
        }
    }

    fn value(&mut self, node: Node) -> KeyValue {
        let kind = match node.kind() {
            "string" => ValueKind::String,
            "inline_table" => {
                self.pairs(node, node.start_byte());
                ValueKind::FlowMap
            }
            "array" => {
                self.items(node);
                ValueKind::FlowList
            }
            _ => ValueKind::Scalar,
        };
        KeyValue {
            bytes: node.byte_range(),
            kind,
        }
    }

    fn items(&mut self, array: Node) {
        for (index, item) in parts(array).into_iter().enumerate() {
            if !self.keys.takes_members() {
                break;
            }
            let start = item.start_byte();
            self.keys.open(vec![KeyStep::Index(index)], start..start);
            let value = self.value(item);
            self.keys.close(value);
        }
    }

    /// The parts of a key such as `a.b."c"`, which the grammar nests to the left.
    fn names(&self, mut key: Node) -> Vec<KeyStep> {
        let step = |node: Node| KeyStep::Name(unquoted(text_of(node, self.source)));
        let mut names = Vec::new();
        while key.kind() == "dotted_key"
            && names.len() < MAX_DEPTH
            && let [left, right] = parts(key)[..]
        {
            names.push(step(right));
            key = left;
        }
        names.push(step(key));
        names.reverse();
        names
    }
}
