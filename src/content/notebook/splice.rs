//! Changes to a notebook. Each gives the file's new text, the same as the old outside the cells named.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::cells::{Cell, CellType, Notebook};
use super::json;
use super::layout::JsonLayout;

/// How deep in the file's JSON a cell, its members and its source lines are.
const CELL_DEPTH: usize = 2;
const MEMBER_DEPTH: usize = 3;
const LINE_DEPTH: usize = 4;

/// What a code cell holds before it has run.
const NOT_RUN: [(&str, &str); 2] = [("execution_count", "null"), ("outputs", "[]")];

/// A range of the file, and what takes its place.
type JsonSplice = (Range<usize>, String);

impl Notebook<'_> {
    /// Gives each cell a new source. A code cell whose source differs loses its outputs.
    pub fn with_sources<'c>(
        &self,
        sources: impl IntoIterator<Item = (&'c Cell<'c>, &'c str)>,
    ) -> String {
        let layout = JsonLayout::of(self.text);
        let mut splices = Vec::new();
        for (cell, source) in sources {
            if cell.source == source {
                continue;
            }
            let json = source_json(&layout, source, Some(cell));
            splices.push((self.span(cell.source_json), json));
            for (key, value) in NOT_RUN {
                if let Some(old) = cell.members.json(key) {
                    splices.push((self.span(old), value.to_owned()));
                }
            }
        }
        self.spliced(splices)
    }

    /// Gives `cell` a new source and type. It keeps its id and metadata.
    pub fn replacing(&self, cell: &Cell, kind: CellType, source: &str) -> String {
        if kind == cell.kind {
            return self.with_sources([(cell, source)]);
        }
        let layout = JsonLayout::of(self.text);
        let old_members = cell.members.0.iter();
        let mut members: BTreeMap<_, _> = old_members.map(|(key, json)| (&**key, *json)).collect();
        members.retain(|key, _| match kind {
            CellType::Code => *key != "attachments",
            _ => NOT_RUN.iter().all(|(code_only, _)| key != code_only),
        });
        let json = cell_json(
            &layout,
            members,
            kind,
            &source_json(&layout, source, Some(cell)),
        );
        self.spliced(vec![(self.span(cell.json), json)])
    }

    /// Adds a cell, with `index` cells before it.
    pub fn inserting(&self, index: usize, kind: CellType, source: &str) -> String {
        let layout = JsonLayout::of(self.text);
        let id = layout.string(&self.fresh_id(source));
        let mut members = BTreeMap::from([("metadata", "{}")]);
        if self.has_ids {
            members.insert("id", &id);
        }
        let json = cell_json(&layout, members, kind, &source_json(&layout, source, None));
        let comma = layout.comma(CELL_DEPTH);
        let splice = if let Some(next) = self.cells.get(index) {
            let start = self.span(next.json).start;
            (start..start, json + &comma)
        } else if let Some(last) = self.cells.last() {
            let end = self.span(last.json).end;
            (end..end, comma + &json)
        } else {
            (self.span(self.cells_json), layout.list(&[json], CELL_DEPTH))
        };
        self.spliced(vec![splice])
    }

    /// Removes `cell`, with the comma that parts it from a neighbour.
    pub fn deleting(&self, cell: &Cell) -> String {
        let own = self.span(cell.json);
        let index = cell.number - 1;
        let splice = if let Some(next) = self.cells.get(index + 1) {
            (own.start..self.span(next.json).start, String::new())
        } else if let Some(previous) = self.cells[..index].last() {
            (self.span(previous.json).end..own.end, String::new())
        } else {
            (self.span(self.cells_json), "[]".to_owned())
        };
        self.spliced(vec![splice])
    }

    /// An id that no cell has. It starts with a letter, so that it cannot be taken for a number.
    fn fresh_id(&self, source: &str) -> String {
        let mut seed = self.text.len() as u64;
        loop {
            let id = format!("c{:07x}", xxh3_64_with_seed(source.as_bytes(), seed) >> 36);
            if self.cells.iter().all(|cell| cell.id.as_ref() != Some(&id)) {
                return id;
            }
            seed += 1;
        }
    }

    fn spliced(&self, mut splices: Vec<JsonSplice>) -> String {
        splices.sort_by_key(|(span, _)| span.start);
        splices.dedup_by_key(|(span, _)| span.start);
        let mut text = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (span, new) in splices {
            text.extend([&self.text[copied..span.start], &new]);
            copied = span.end;
        }
        text + &self.text[copied..]
    }
}

/// A cell with these `members`, beside those that its type and its source give it.
fn cell_json(
    layout: &JsonLayout,
    members: BTreeMap<&str, &str>,
    kind: CellType,
    source: &str,
) -> String {
    let cell_type = layout.string(&kind.to_string());
    let mut members = members;
    members.extend([("cell_type", cell_type.as_str()), ("source", source)]);
    if kind == CellType::Code {
        members.extend(NOT_RUN);
    }
    layout.object(members.into_iter(), MEMBER_DEPTH)
}

/// `source` in the form that the `old` cell used, where lines that it already had keep their own escapes.
fn source_json(layout: &JsonLayout, source: &str, old: Option<&Cell>) -> String {
    let Some(old_lines) = json::items(old.map_or("[]", |cell| cell.source_json)) else {
        return layout.string(source);
    };
    let mut spellings: HashMap<String, &str> = HashMap::new();
    for json in old_lines {
        if let Ok(line) = serde_json::from_str(json) {
            spellings.insert(line, json);
        }
    }
    let mut lines = Vec::new();
    for line in source.split_inclusive('\n') {
        lines.push(match spellings.get(line) {
            Some(json) => (*json).to_owned(),
            None => layout.string(line),
        });
    }
    layout.list(&lines, LINE_DEPTH)
}
