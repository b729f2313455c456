//! What a caller does with each entry of a walk.

use std::io;
use std::ops::ControlFlow;

use super::entry::Entry;
use super::gaps::WalkGap;
use crate::search::ordered::Items;

/// Turns entries into items, on any thread.
pub trait Visitor: Sync {
    type Item: Send;
    /// What one thread reuses from entry to entry.
    type Scratch;
    /// The entries that make one job: few where each is costly, so that the threads share them.
    const BATCH: usize = 256;

    fn scratch(&self) -> Self::Scratch;

    /// Emits the entry's items until `sink` says to stop.
    ///
    /// A worker that holds too many items drops those of this entry, which is later visited again.
    /// So this must be safe to repeat.
    fn visit(
        &self,
        scratch: &mut Self::Scratch,
        entry: &Entry,
        sink: &mut Sink<Self::Item>,
    ) -> io::Result<()>;

    /// Whether a folder could hold a result, or a file that was left out could have been one.
    fn cares_for(&self, _entry: &Entry) -> bool {
        true
    }
}

/// Takes a visitor's items.
pub struct Sink<'s, 'a, T>(pub(super) &'s mut Items<'a, WalkEvent<T>>);

impl<T> Sink<'_, '_, T> {
    /// Takes an item that owns about `weight` bytes of heap, and says whether to go on.
    pub fn emit(&mut self, item: T, weight: usize) -> ControlFlow<()> {
        self.0.emit(WalkEvent::Item(item), weight)
    }
}

/// What the threads of a walk pass to the calling one, in path order.
pub(super) enum WalkEvent<T> {
    Item(T),
    Gap(WalkGap),
}
