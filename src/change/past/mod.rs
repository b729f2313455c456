//! What is done with the journal's records: taking them back, carrying them out, and showing them.

mod chosen_path;
mod describe;
mod later;
mod links;
mod merge;
mod move_trail;
mod net_effect;
mod replay;
mod review;
mod selection;
mod tracked_file;
mod undo;

pub use chosen_path::ChosenPath;
pub use describe::{ChangeSize, changes_of};
pub use replay::resume;
pub use review::{ReviewRequest, review};
pub use undo::{UndoRequest, undo};
