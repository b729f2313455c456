//! How something that knows the tree, such as the index, spares a walk some of its work.

use std::io;

use super::filter::FilterRules;
use super::folder::{FolderKey, UnlistedFolder, WalkedFolder};
use crate::workspace::Place;

/// Removes from each folder the entries that cannot matter to one search.
///
/// It only rules things out. The walker applies its own rules to all that is left.
pub trait WalkFilter: Sync {
    /// The key of a folder at which a walk starts, if the filter knows that folder.
    fn key_of(&self, start: &Place) -> Option<FolderKey>;

    /// Lists a folder that the filter knows. It need not look at the files that `rules` leave out.
    fn list(
        &self,
        key: FolderKey,
        folder: UnlistedFolder,
        rules: &FilterRules,
    ) -> io::Result<WalkedFolder>;

    /// From now on, also keeps the entries that only explain an empty result, such as ignored ones.
    /// Returns whether it has passed over any such entries so far.
    fn widen(&self) -> bool;
}
