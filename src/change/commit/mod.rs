//! All or nothing. One thread makes every write, under the workspace's lock, with SIGINT, SIGTERM and
//! SIGHUP held back. Each stage is on the disk before the next begins, so a power cut leaves what a
//! kill leaves.
//!
//! 1. **Record.** The steps and the old content go into the journal's pending record.
//!    Sync the record and the journal's folder.
//! 2. **Stage.** Each new file or folder is made beside its target under a temporary name. Sync them.
//! 3. **Mark.** The record gets the identity of what was staged, and the phase `Applying`. Sync it.
//! 4. **Rename.** If no target has changed, what goes is renamed aside and what comes is renamed into
//!    place. Sync the folders.
//! 5. **Write in place.** Appends, and files that must keep their inode. Sync them.
//! 6. **Finish.** The record gets the phase `Done`. Sync it. Remove what was put aside, and sync those
//!    folders. File the record under its id.
//!
//! A change of one step is whole or not begun, whatever the record says, so it starts in the phase
//! `Applying` and does not sync the record again in 3 and 6.
//!
//! The syncs of one stage have no order among themselves, so `waiting` lets a long list of them overlap.
//!
//! A failure and a kill lead to the same code, in `recovery`. It asks `progress` how far each step got,
//! and takes back only what is provably the commit's: a temporary name, or a staged file's identity.
//! A write in place leaves no such proof, so a commit that was killed after one is finished instead.
//!
//! The calls to `fault` are where tests make a commit fail or stop. A release build skips them.

mod apply;
mod attributes;
mod fault;
mod files;
mod in_place;
mod lock;
mod planned;
mod progress;
mod recovery;
mod roll_back;
mod run;
mod signals;
mod site;
mod stage;
mod sync;
mod waiting;

pub use lock::WorkspaceLock;
pub use planned::{PlannedChange, PlannedStep};
pub use recovery::{recover, recover_locked};
pub use run::commit;
pub use stage::HardLinks;
