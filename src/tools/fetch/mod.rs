//! `at fetch`: downloads a document, selects a part of it, and shows one page of that.

mod command;
mod download;
mod page;
mod select;

pub use self::command::Fetch;
