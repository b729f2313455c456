//! The tools a coding agent needs, behind one binary.
//!
//! A request flows one way: front end, tool, engine, workspace, and back as data. Each module
//! imports only from those listed after it in `docs/architecture.md`.

pub mod change;
pub mod content;
pub mod error;
pub mod frontend;
pub mod glob;
pub mod name;
pub mod output;
pub mod phrase;
pub mod process;
pub mod search;
pub mod tools;
pub mod units;
pub mod web;
pub mod workspace;

/// The example of a new tool must compile.
#[cfg(doctest)]
#[doc = include_str!("../docs/architecture.md")]
struct Architecture;
