//! The watcher: a process that knows which of the catalog's folders may have changed.
//!
//! That is all it tells. The caller reads the index itself, under its own rules and policy, and
//! checks those folders as it would with no watcher. With no answer, it checks them all.

#[cfg(target_os = "linux")]
mod client;
#[cfg(not(target_os = "linux"))]
#[path = "elsewhere.rs"]
mod client;
#[cfg(target_os = "linux")]
mod events;
#[cfg(target_os = "linux")]
mod protocol;
#[cfg(target_os = "linux")]
mod server;
mod status;
#[cfg(target_os = "linux")]
mod tracker;
#[cfg(target_os = "linux")]
mod watches;

#[cfg(not(target_os = "linux"))]
pub use client::serve;
pub use client::{announce_update, start, status, stop};
pub(super) use client::{changed_folders, may_be_running};
#[cfg(target_os = "linux")]
pub use server::serve;
pub use status::{WatcherLimits, WatcherStatus};
