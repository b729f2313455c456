//! Files that are not plain text.

mod format;

pub use self::format::Format;
