//! `at ls` and `at tree`, and the listing that `read` gives for a folder.

mod folder_item;
mod lister;
mod row;
mod tool;
mod tree;

pub use folder_item::show_listing;
pub use tool::{Ls, TreeTool};
