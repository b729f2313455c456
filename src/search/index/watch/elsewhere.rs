//! Only Linux has a watcher.

use super::status::{WatcherLimits, WatcherStatus};
use crate::search::index::catalog::FolderNumber;
use crate::search::index::store::IndexStore;
use crate::workspace::Workspace;

const UNSUPPORTED: &str = "only Linux has one";

pub fn may_be_running(_: &IndexStore) -> bool {
    false
}

pub fn changed_folders(_: &Workspace, _: &IndexStore, _catalog: u64) -> Option<Vec<FolderNumber>> {
    None
}

pub fn announce_update(_: &Workspace, _: &IndexStore) {}

pub fn status(_: &Workspace, _: &IndexStore) -> Option<WatcherStatus> {
    None
}

pub fn start(_: &Workspace, _: &IndexStore, _: WatcherLimits) -> Result<WatcherStatus, String> {
    Err(UNSUPPORTED.to_owned())
}

pub fn stop(_: &Workspace, _: &IndexStore) -> std::io::Result<bool> {
    Ok(false)
}

pub fn serve(_: &Workspace, _: &IndexStore, _: WatcherLimits) -> std::io::Result<()> {
    Err(std::io::Error::other(UNSUPPORTED))
}
