//! The one search engine, below `grep`, `look`, `refs`, `edit --all` and `read :NAME`.
//!
//! A [`Search`] says what counts as a match. Run on some [`Targets`], it opens each file on a worker
//! thread and hands it to a [`Collector`], which turns its matches into items of its own. The items
//! are delivered in path order. Nothing here knows how they are shown.
//!
//! Most files are only scanned. One that has a match is held whole and parsed, once, if the search
//! or its collector needs to know its structure.

mod collector;
mod declaration;
mod definitions;
mod file;
mod hold;
mod matched;
mod outcome;
mod role;
mod run;
mod search;
mod skeleton;
mod stream;
mod subject;
mod targets;
mod visitor;

pub use collector::{Collector, Emit, Need};
pub use declaration::{Declaration, DeclarationStyle, is_import, is_word_byte};
pub use definitions::{
    DefiningFile, FoundDefinitions, closest_names, find_definitions, no_such_definition,
};
pub use file::{FileFacts, SearchedFile, SearchedLine};
pub use matched::{MatchedText, is_about_a_name};
pub use outcome::SearchOutcome;
pub use role::FileRole;
pub use search::{Documents, Only, Search};
pub use skeleton::{outline_of_members, outline_round};
pub use stream::{StreamStart, choose_reading};
pub use subject::Subject;
pub use targets::{FilePart, Target, Targets};
