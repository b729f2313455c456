//! Which columns meet a query, worked out slab by slab as a search comes to them.

use std::fs::File;
use std::sync::OnceLock;

use super::query::Query;
use super::record::Columns;
use super::segment::{Bits, SLAB, Segment};
use crate::workspace::Dir;

pub struct Candidates {
    query: Query,
    segments: Vec<Opened>,
}

struct Opened {
    segment: Segment,
    file: OnceLock<Option<File>>,
    /// `None` for one that is damaged.
    slabs: Vec<OnceLock<Option<Box<Bits>>>>,
}

impl Candidates {
    pub fn new(query: Query, segments: &[Segment]) -> Self {
        let open = |&segment: &Segment| Opened {
            segment,
            file: OnceLock::new(),
            slabs: (0..segment.slabs()).map(|_| OnceLock::new()).collect(),
        };
        Self {
            query,
            segments: segments.iter().map(open).collect(),
        }
    }

    /// Whether each of `columns` may hold a match. One that cannot be read may.
    pub fn among(&self, store: &Dir, columns: Columns) -> impl Iterator<Item = bool> {
        let opened = self.segments.get(columns.segment as usize);
        columns.range.map(move |column| {
            let bits = opened.and_then(|opened| opened.select(store, column / SLAB, &self.query));
            bits.is_none_or(|bits| bits[(column % SLAB / 8) as usize] >> (column % 8) & 1 == 1)
        })
    }

    pub fn met_damage(&self) -> bool {
        self.segments
            .iter()
            .flat_map(|opened| &opened.slabs)
            .any(|slab| matches!(slab.get(), Some(None)))
    }
}

impl Opened {
    fn select(&self, store: &Dir, slab: u32, query: &Query) -> Option<&Bits> {
        let select = || {
            let file = self
                .file
                .get_or_init(|| store.open_file(self.segment.file_name()).ok());
            self.segment
                .select(file.as_ref()?, slab, query)
                .map(Box::new)
        };
        self.slabs
            .get(slab as usize)?
            .get_or_init(select)
            .as_deref()
    }
}
