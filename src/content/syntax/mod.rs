//! The structure of source code, Markdown and data files: what is defined where, which bytes are
//! code, how a name is used, and what does not parse.
//!
//! [`Syntax::parse`] parses a file once, and all of those are read from the result.

mod c;
mod check;
mod collect;
mod component;
mod file_type;
mod highlight;
mod key_path;
mod keys;
mod language;
mod languages;
mod lookup;
mod markdown;
mod mask;
mod names;
mod naming;
mod outline;
mod parse;
mod prose;
mod rule;
mod signature;
mod symbol;
mod tree;
mod uses;

pub use check::{Verdict, check, is_checked};
pub use file_type::{DataFormat, Family, is_python};
pub use highlight::{Highlight, TextClass, highlights};
pub use lookup::NewKey;
pub use names::{has_words, last_name};
pub use outline::Outline;
pub use parse::{MAX_SOURCE_BYTES, Syntax, parsable};
pub use prose::CodeMap;
pub use symbol::{Extent, KeyStep, KeyValue, Symbol, SymbolKind, ValueKind};
pub use uses::{NameUse, UseKind};
