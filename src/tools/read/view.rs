//! How the caller wants a file shown, and what was left of it when the reply was full.

use crate::content::span::{Span, Spans};

/// The flags that hold for every path of a call.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// The first line wanted of the selection; negative from the end.
    pub offset: Option<i64>,
    pub limit: Option<u64>,
    pub columns: Option<Span>,
    pub raw: bool,
    /// The characters to pass over in the first page or cell.
    pub skip: usize,
    /// Whether a page or cell that does not fit may be shown in part.
    pub may_split: bool,
}

impl View {
    /// The offset, for what cannot be counted from its end and starts at `first`.
    pub fn offset_or(self, first: u64) -> u64 {
        let offset = self.offset.and_then(|offset| offset.try_into().ok());
        offset.unwrap_or(first)
    }

    /// The most files, symbols, pages or cells to show.
    pub fn most_items(self) -> usize {
        self.limit.map_or(usize::MAX, |limit| limit as usize)
    }
}

/// What did not fit.
#[derive(Debug)]
pub struct Unshown {
    /// The number of the first line, page or cell left out.
    pub offset: i64,
    pub spans: Spans,
    pub total: Option<u64>,
    pub unit: PagingUnit,
    /// The characters that were shown of that page or cell.
    pub skip: usize,
}

/// What a file is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PagingUnit {
    Line,
    Page,
    Cell,
}

impl PagingUnit {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Page => "page",
            Self::Cell => "cell",
        }
    }
}
