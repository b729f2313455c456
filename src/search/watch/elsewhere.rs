//! Only Linux has a watcher.

use super::{Limits, Running};
use crate::search::index::{FolderId, Store};
use crate::workspace::Workspace;

const UNSUPPORTED: &str = "only Linux has one";

pub fn may_be_running(_: &Store) -> bool {
    false
}

pub fn changed_folders(_: &Workspace, _: &Store, _catalog: u64) -> Option<Vec<FolderId>> {
    None
}

pub fn announce_update(_: &Workspace, _: &Store) {}

pub fn running(_: &Workspace, _: &Store) -> Option<Running> {
    None
}

pub fn start(_: &Workspace, _: &Store, _: Limits) -> Result<Running, String> {
    Err(UNSUPPORTED.to_owned())
}

pub fn stop(_: &Workspace, _: &Store) -> std::io::Result<bool> {
    Ok(false)
}

pub fn serve(_: &Workspace, _: &Store, _: Limits) -> std::io::Result<()> {
    Err(std::io::Error::other(UNSUPPORTED))
}
