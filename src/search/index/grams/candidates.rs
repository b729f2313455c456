//! Which columns meet a query, worked out slab by slab as a search comes to them.

use std::fs::File;
use std::sync::OnceLock;

use super::blocks::ColumnRange;
use super::query::GramQuery;
use super::segment::{SLAB, Segment, SlabBits};
use crate::workspace::Dir;

/// The columns that may hold a match of one query. Its methods take the folder of the segments.
pub struct Candidates {
    query: GramQuery,
    segments: Vec<SegmentAnswers>,
}

/// What has been read of one segment.
struct SegmentAnswers {
    segment: Segment,
    file: OnceLock<Option<File>>,
    /// For each slab, the columns that meet the query; `None` inside if it is damaged.
    slabs: Vec<OnceLock<Option<Box<SlabBits>>>>,
}

impl Candidates {
    pub fn new(query: GramQuery, segments: &[Segment]) -> Self {
        let unread = |&segment: &Segment| SegmentAnswers {
            segment,
            file: OnceLock::new(),
            slabs: (0..segment.slabs()).map(|_| OnceLock::new()).collect(),
        };
        Self {
            query,
            segments: segments.iter().map(unread).collect(),
        }
    }

    /// Whether any of `columns` may hold a match.
    pub fn any_among(&self, store: &Dir, columns: &ColumnRange) -> bool {
        self.among(store, columns).any(|may_match| may_match)
    }

    /// Whether each of `columns` may hold a match. One that cannot be read may.
    pub fn among(&self, store: &Dir, columns: &ColumnRange) -> impl Iterator<Item = bool> {
        let mut segments = self.segments.iter();
        let answers = segments.find(|answers| answers.segment.id == columns.segment);
        columns.range.clone().map(move |column| {
            let slab = answers.and_then(|answers| answers.slab(store, column / SLAB, &self.query));
            let Some(bits) = slab else {
                return true;
            };
            let byte = bits[(column % SLAB / 8) as usize];
            byte & (1 << (column % 8)) != 0
        })
    }

    /// Whether some slab that was needed could not be read.
    pub fn met_damage(&self) -> bool {
        let mut slabs = self.segments.iter().flat_map(|answers| &answers.slabs);
        slabs.any(|slab| matches!(slab.get(), Some(None)))
    }
}

impl SegmentAnswers {
    fn slab(&self, store: &Dir, slab: u32, query: &GramQuery) -> Option<&SlabBits> {
        let open = || store.open_file(self.segment.file_name()).ok();
        let select = || {
            let file = self.file.get_or_init(open).as_ref()?;
            self.segment.select(file, slab, query).map(Box::new)
        };
        self.slabs
            .get(slab as usize)?
            .get_or_init(select)
            .as_deref()
    }
}
