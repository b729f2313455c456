//! What a caller asks of a walk.

use std::sync::atomic::AtomicBool;

use super::filter::Filter;
use super::walk_filter::WalkFilter;
use crate::workspace::Workspace;

/// Which entries a walk visits.
#[derive(Debug, Default)]
pub struct WalkOptions {
    /// Dotfiles are left out.
    pub no_hidden: bool,
    pub no_ignore: bool,
    /// Ignored entries are visited, though not entered.
    pub show_ignored: bool,
    /// A named folder is itself visited, as an entry of depth 0.
    pub show_starts: bool,
    /// Links that stay inside a root are followed.
    pub follow: bool,
    /// The entries of a named folder are at depth 1.
    pub max_depth: Option<usize>,
    pub filter: Filter,
}

impl WalkOptions {
    /// Whether entries at `depth` are wanted.
    pub(super) fn reaches(&self, depth: usize) -> bool {
        self.max_depth.is_none_or(|deepest| depth <= deepest)
    }
}

/// A walk, ready to [`run`](Self::run).
#[derive(Clone, Copy)]
pub struct Walk<'a> {
    pub workspace: &'a Workspace,
    pub options: &'a WalkOptions,
    pub(super) cancelled: &'a AtomicBool,
    pub(super) narrowing: Option<&'a dyn WalkFilter>,
}

impl<'a> Walk<'a> {
    /// A walk that ends early once `cancelled` is set.
    pub fn new(
        workspace: &'a Workspace,
        options: &'a WalkOptions,
        cancelled: &'a AtomicBool,
    ) -> Self {
        Self {
            workspace,
            options,
            cancelled,
            narrowing: None,
        }
    }

    /// This walk, passing over what `filter` rules out.
    #[must_use]
    pub fn narrowed(mut self, filter: Option<&'a impl WalkFilter>) -> Self {
        // A filter knows folders by their place in the tree, and nothing of where links lead.
        if let Some(filter) = filter
            && !self.options.follow
        {
            self.narrowing = Some(filter);
        }
        self
    }
}
