//! How well a text answers a question: BM25 over word stems and pairs of neighbouring stems.
//!
//! It ranks the passages of a web page, and the files and definitions of a code base.

mod bm25;
mod question;
mod tally;
mod words;

pub use bm25::Bm25;
pub use question::Question;
pub use tally::Tally;
