//! Edits of files: by their text, by line numbers or by name, however the caller wrote them down.
//!
//! Flags and the items of a JSON list both become [`Fields`], and those become one kind of [`Edit`].

mod by_line;
mod by_name;
mod fields;
mod file;
mod kinds;
mod list;
mod many;
mod script;

pub use by_line::parse_lines;
pub use fields::{Fields, Selectors};
pub use file::edit_file;
pub use kinds::Edit;
pub use many::edit_many;
pub use script::Script;
