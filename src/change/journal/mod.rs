//! The stored form of changes: each is a record of its steps, and of the bytes needed to take them back.

mod header;
mod history;
mod prune;
mod record;
mod recorder;
mod root_id;
mod source;
mod step;
mod store;

pub use header::{ChangeHeader, ErasedChange};
pub use history::PastChange;
pub use prune::{CAPACITY, LIFETIME};
pub use record::{ChangeRecord, Phase, read_header};
pub use recorder::Recorder;
pub use root_id::{RootId, time_of_birth};
pub use source::{ByteSource, changed_meanwhile};
pub use step::{FolderStep, MoveStep, Step, SwapMethod, SwapStep, TailStep, place_of};
pub use store::Journal;
