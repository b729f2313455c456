//! Replacing a text by another: the engine under `edit` and under the SEARCH/REPLACE blocks of `patch`.
//!
//! A [`TextEdit`] says what to find. A search finds its places in one text, and `choose` picks those
//! that it means. An [`Editor`] does that for one edit after another in one file.
//!
//! In this module "a place" in prose is where the old text occurs. The type `Place` is still a file.

mod choose;
mod editor;
mod notebook;
mod pattern;
mod scope;
mod search;
mod text_edit;

pub use editor::{Editor, Hits, apply_blocks};
pub use text_edit::{MatchOptions, TextEdit, WantedPlaces, Within};
