//! The part of one file that a call asks for.

use super::options::ReadOptions;
use super::select::LineSelection;
use super::structure::Structure;
use crate::content::address::Part;
use crate::content::span::Spans;

/// The call's flags, overridden by what follows the path's colon.
pub struct WantedPart {
    pub selection: LineSelection,
    pub names: Option<String>,
    pub structure: Structure,
    pub is_from_address: bool,
    /// The lines are those of definitions, and were not written by the caller.
    pub is_by_name: bool,
}

impl WantedPart {
    pub fn new(part: Option<&Part>, options: &ReadOptions) -> Self {
        let mut wanted = Self {
            selection: options.selection.clone(),
            names: options.symbol.clone(),
            structure: options.structure.clone(),
            is_from_address: part.is_some(),
            is_by_name: false,
        };
        match part {
            Some(Part::Line(line)) => wanted.choose_lines(LineSelection::Around(*line)),
            Some(Part::Lines(spans)) => {
                wanted.choose_lines(LineSelection::Lines(Spans::new(spans.clone())))
            }
            Some(Part::Last(count)) => wanted.choose_lines(LineSelection::Last(*count)),
            Some(Part::Cells(cells)) => wanted.structure.cells = Some(cells.clone()),
            Some(Part::Names(names)) => wanted.names = Some(names.clone()),
            None => {}
        }
        wanted
    }

    fn choose_lines(&mut self, selection: LineSelection) {
        self.selection = selection;
        self.names = None;
        self.structure.pages = None;
        self.structure.cells = None;
    }

    /// The selection, with `--head` and `--tail` applied to a range that the address gave.
    pub fn narrowed(&self, options: &ReadOptions, total: Option<u64>) -> LineSelection {
        match (options.head, options.tail) {
            (Some(count), _) if self.is_from_address => self.selection.head(count),
            (_, Some(count)) if self.is_from_address => self.selection.tail(count, total),
            _ => self.selection.clone(),
        }
    }
}
