//! Changes to a notebook. Each gives the file's new text, the same as the old outside the cells named.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::layout::Layout;
use super::{Cell, CellType, Notebook};

/// How deep in the file's JSON a cell, its members and its source lines are.
const CELL_DEPTH: usize = 2;
const MEMBER_DEPTH: usize = 3;
const LINE_DEPTH: usize = 4;

/// What a code cell holds before it has run.
const NOT_RUN: [(&str, &str); 2] = [("execution_count", "null"), ("outputs", "[]")];

type Splice = (Range<usize>, String);

impl Notebook<'_> {
    /// Gives each cell a new source. A code cell whose source differs loses its outputs.
    pub fn with_sources<'c>(
        &self,
        sources: impl IntoIterator<Item = (&'c Cell<'c>, &'c str)>,
    ) -> String {
        let layout = Layout::of(self.text);
        let mut splices = Vec::new();
        for (cell, source) in sources
            .into_iter()
            .filter(|(cell, source)| cell.source != *source)
        {
            splices.push((
                self.span(cell.raw_source),
                source_json(&layout, source, Some(cell)),
            ));
            let stale = NOT_RUN
                .iter()
                .filter_map(|(key, value)| Some((*cell.members.get(*key)?, *value)));
            splices.extend(stale.map(|(old, value)| (self.span(old), value.to_owned())));
        }
        self.spliced(splices)
    }

    /// Gives `cell` a new source and type. It keeps its id and metadata.
    pub fn replacing(&self, cell: &Cell, kind: CellType, source: &str) -> String {
        if kind == cell.kind {
            return self.with_sources([(cell, source)]);
        }
        let layout = Layout::of(self.text);
        let mut members: BTreeMap<_, _> = cell
            .members
            .iter()
            .map(|(key, value)| (key.as_str(), value.get()))
            .collect();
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
        self.spliced(vec![(self.span(cell.raw), json)])
    }

    /// Adds a cell, with `index` cells before it.
    pub fn inserting(&self, index: usize, kind: CellType, source: &str) -> String {
        let layout = Layout::of(self.text);
        let id = self.has_ids.then(|| layout.string(&self.fresh_id(source)));
        let members = [("metadata", "{}")]
            .into_iter()
            .chain(id.as_deref().map(|id| ("id", id)))
            .collect();
        let json = cell_json(&layout, members, kind, &source_json(&layout, source, None));
        let comma = layout.comma(CELL_DEPTH);
        let at = |offset| offset..offset;
        self.spliced(vec![match (self.cells.get(index), self.cells.last()) {
            (Some(next), _) => (at(self.span(next.raw).start), json + &comma),
            (None, Some(last)) => (at(self.span(last.raw).end), comma + &json),
            (None, None) => (self.span(self.raw_cells), layout.list(&[json], CELL_DEPTH)),
        }])
    }

    pub fn deleting(&self, cell: &Cell) -> String {
        let span_of = |number: usize| Some(self.span(self.cells.get(number.checked_sub(1)?)?.raw));
        let own = self.span(cell.raw);
        self.spliced(vec![
            match (span_of(cell.number - 1), span_of(cell.number + 1)) {
                (_, Some(next)) => (own.start..next.start, String::new()),
                (Some(previous), None) => (previous.end..own.end, String::new()),
                (None, None) => (self.span(self.raw_cells), "[]".to_owned()),
            },
        ])
    }

    /// An id that no cell has. It starts with a letter, so that it cannot be taken for a number.
    fn fresh_id(&self, source: &str) -> String {
        let candidates =
            (self.text.len() as u64..).map(|seed| xxh3_64_with_seed(source.as_bytes(), seed));
        (candidates.map(|hash| format!("c{:07x}", hash >> 36)))
            .find(|id| self.cells.iter().all(|cell| cell.id.as_ref() != Some(id)))
            .unwrap_or_default()
    }

    fn spliced(&self, mut splices: Vec<Splice>) -> String {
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

fn cell_json(
    layout: &Layout,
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
fn source_json(layout: &Layout, source: &str, old: Option<&Cell>) -> String {
    let Ok(old_lines) =
        serde_json::from_str::<Vec<&RawValue>>(old.map_or("[]", |cell| cell.raw_source.get()))
    else {
        return layout.string(source);
    };
    let spelled: HashMap<String, &str> = old_lines
        .iter()
        .filter_map(|line| Some((serde_json::from_str(line.get()).ok()?, line.get())))
        .collect();
    let line_json = |line| {
        spelled
            .get(line)
            .map_or_else(|| layout.string(line), |&json| json.to_owned())
    };
    layout.list(
        &source
            .split_inclusive('\n')
            .map(line_json)
            .collect::<Vec<_>>(),
        LINE_DEPTH,
    )
}
