//! A path by which a caller picks a part of past changes.

use std::path::Path;

use crate::change::snapshot::RawBytes;
use crate::error::Result;
use crate::workspace::{Links, Place, Spellings, Workspace};

/// A file or folder that need no longer exist.
pub struct ChosenPath {
    pub place: Place,
    /// The real paths that it may mean. A change can have been to a link itself, or through it.
    pub readings: Vec<RawBytes>,
}

impl ChosenPath {
    pub fn resolve_all(workspace: &Workspace, paths: &[impl AsRef<Path>]) -> Result<Vec<Self>> {
        let mut chosen = Vec::new();
        let mut spellings = Spellings::default();
        for path in paths {
            let place = workspace.resolve_with(path.as_ref(), Links::Keep)?;
            let place = spellings.as_listed(workspace, &place);
            let mut readings = vec![place.path().into()];
            if let Ok(target) = workspace.resolve(path)
                && target != place
            {
                readings.push(spellings.as_listed(workspace, &target).path().into());
            }
            chosen.push(Self { place, readings });
        }
        Ok(chosen)
    }
}
