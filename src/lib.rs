//! The tools a coding agent needs, behind one binary.
//!
//! A request flows one way: front end, tool, engine, workspace, and back as data. Each module
//! imports only from those listed after it in `docs/architecture.md`.

mod change;
mod content;
mod error;
mod frontend;
mod glob;
mod name;
mod output;
mod phrase;
mod process;
mod search;
mod tools;
mod units;
mod web;
mod workspace;

#[doc(hidden)]
pub mod internals;

pub use frontend::main;
