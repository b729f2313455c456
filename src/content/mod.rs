//! What bytes mean: text, source code, documents and images.

pub mod address;
mod archive;
pub mod buffer;
pub mod document;
pub mod html;
pub mod image;
pub mod lines;
pub mod notebook;
mod office;
pub mod pdf;
pub mod pipe;
pub mod ranking;
mod readers;
pub mod source;
pub mod span;
pub mod summary;
pub mod syntax;
pub mod text;
pub mod whole;
