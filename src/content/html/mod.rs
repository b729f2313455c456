//! HTML as Markdown, word for word.
//!
//! `parse` builds a `dom`, `metrics` measures each of its parts, `furniture` tells the content from
//! what stands round it, and `render` walks the content into the `writer`.

mod builder;
mod code;
mod controls;
mod convert;
mod dom;
mod formula;
mod furniture;
mod links;
mod listing;
mod metrics;
mod parse;
mod render;
mod role;
mod streaming;
mod style;
mod table;
mod writer;

pub use self::convert::{ConvertedPage, convert, unescape};
pub use self::furniture::PageScope;
pub use self::links::LinkTarget;
pub use self::parse::declared_encoding;
