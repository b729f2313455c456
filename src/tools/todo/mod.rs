//! `at todo`: makes a `change` of its arguments, applies that to the `list` in a `store`, and shows a `view`.

mod change;
mod command;
mod item;
mod list;
mod store;
mod view;

pub use self::command::Todo;
