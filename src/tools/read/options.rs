//! What a call to `read` asks for, apart from its paths.

use encoding_rs::Encoding;

use super::select::LineSelection;
use super::structure::Structure;
use super::view::View;

/// The flags of a call, checked. What follows a path's colon comes before them.
#[derive(Debug)]
pub struct ReadOptions {
    /// The lines wanted of a path that has no range of its own.
    pub selection: LineSelection,
    /// `--head`, which also narrows a path's own range.
    pub head: Option<u64>,
    /// `--tail`, likewise.
    pub tail: Option<u64>,
    pub symbol: Option<String>,
    /// For an outline, how many levels it has at most.
    pub outline_depth: Option<usize>,
    pub structure: Structure,
    pub encoding: Option<&'static Encoding>,
    pub view: View,
}
