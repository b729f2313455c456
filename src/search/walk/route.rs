//! How a walk got to a folder, and what the paths of its entries are.

use std::path::PathBuf;

use super::filter::EntryPaths;
use crate::search::ignore::with_final_slash;
use crate::workspace::Place;

/// No folder deeper than this below a start is entered.
///
/// A walk holds few folders open, and opens the others again by their paths. Its time therefore
/// grows with the square of the depth.
pub const DEEPEST: usize = 500;

/// The way from the start of a walk to one folder.
#[derive(Debug)]
pub struct WalkRoute {
    pub place: Place,
    /// The index of the start.
    pub start: usize,
    /// 0 for the start itself.
    pub depth: usize,
    /// The absolute path as walked, through any links, with a final slash. Ignore rules match it.
    pub(super) walked: Vec<u8>,
    /// What the printed paths of the entries start with.
    shown: Vec<u8>,
    /// How much of `shown` is the path of the start.
    start_len: usize,
    /// The real folders in which a link was followed to get here.
    left_by_link: Vec<PathBuf>,
}

/// Room for the paths of one entry at a time.
#[derive(Default)]
pub struct PathBuffers {
    walked: Vec<u8>,
    shown: Vec<u8>,
}

impl WalkRoute {
    pub(super) fn to_start(place: &Place, start: usize) -> Self {
        let shown = with_final_slash(place.shown());
        Self {
            place: place.clone(),
            start,
            depth: 0,
            walked: with_final_slash(place.path()),
            start_len: shown.len(),
            shown,
            left_by_link: Vec::new(),
        }
    }

    /// The route on to the entry `name`, which is the folder `place`.
    pub(super) fn to_child(&self, name: &[u8], place: Place) -> Self {
        Self {
            place,
            start: self.start,
            depth: self.depth + 1,
            walked: [&self.walked, name, b"/"].concat(),
            shown: [&self.shown, name, b"/"].concat(),
            start_len: self.start_len,
            left_by_link: self.left_by_link.clone(),
        }
    }

    /// The route on through the link `name` to the folder `target`.
    pub(super) fn through_link(&self, name: &[u8], target: Place) -> Self {
        let mut route = self.to_child(name, target);
        route.left_by_link.push(self.place.path().to_owned());
        route
    }

    /// Whether entering `target` from here would come back here.
    pub(super) fn loops_through(&self, target: &Place) -> bool {
        let target = target.path();
        self.place.path().starts_with(target)
            || self
                .left_by_link
                .iter()
                .any(|left| left.starts_with(target))
    }

    /// The paths of the entry `name` of this folder.
    pub fn paths_of<'b>(&self, name: &'b [u8], buffers: &'b mut PathBuffers) -> EntryPaths<'b> {
        buffers.walked.clone_from(&self.walked);
        buffers.walked.extend_from_slice(name);
        buffers.shown.clone_from(&self.shown);
        buffers.shown.extend_from_slice(name);
        EntryPaths {
            walked: &buffers.walked,
            shown: &buffers.shown,
            below: &buffers.shown[self.start_len..],
            name,
        }
    }
}
