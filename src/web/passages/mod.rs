//! The passages of a document that best answer a question, word for word under their headings.

mod answer;
mod collection;
mod divide;
mod scoring;

pub use self::answer::{ANSWER_LENGTH, RankedPassages};
pub use self::collection::PassageList;
