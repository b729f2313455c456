//! Moving new text to the indentation of its place, but for the lines whose indentation has a meaning.

mod dialects;
mod indent;
mod literals;
mod makefile;
mod shifter;

pub(super) use indent::{IndentPairs, indent_pairs, is_one_shift};
pub(super) use shifter::Shifter;
