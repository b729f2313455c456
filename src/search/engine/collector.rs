//! What a user of the engine makes of each file.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use super::file::SearchedFile;

/// Takes an item and about how many bytes of heap it owns, and says whether to go on.
pub type Emit<'a, T> = &'a mut dyn FnMut(T, usize) -> ControlFlow<()>;

/// How much a collector must know of a file that has a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Its matching lines, one at a time.
    Lines,
    /// Its whole text too, unless that has more bytes.
    Text { up_to: usize },
    /// Its text and the definitions round the matches, if it has a grammar.
    Outline,
}

/// Turns the matches in one file into items, on any thread.
pub trait Collector: Sync {
    type Item: Send;

    /// How much must be known of the file with this name, if it has a match.
    fn need(&self, _name: &Path) -> Need {
        Need::Lines
    }

    /// Whether a file with no match can be a result. If not, the engine may pass over such a file.
    fn wants_misses(&self) -> bool {
        false
    }

    /// Emits the file's items until `emit` says to stop.
    ///
    /// A worker that holds too many items drops those of this file, which is later collected again.
    /// So this must be safe to repeat.
    fn collect(&self, file: SearchedFile, emit: Emit<Self::Item>) -> io::Result<()>;
}
