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
    /// The characters to pass over in the first page or cell; `None` where that cannot be shown in parts.
    pub skip: Option<usize>,
}

/// What did not fit.
#[derive(Debug)]
pub struct Unshown {
    /// The number of the first line, page or cell left out.
    pub offset: i64,
    pub spans: Spans,
    pub total: Option<u64>,
    pub unit: Unit,
    /// The characters that were shown of that page or cell.
    pub skip: usize,
}

/// What a file is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Line,
    Page,
    Cell,
}

impl Unit {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Page => "page",
            Self::Cell => "cell",
        }
    }
}
