//! Globs, for every use: ignore files, `deny` rules, filters and the patterns of the listing tools.
//!
//! All of them are matched by git's own algorithm, in `matcher`.

mod matcher;
mod path_pattern;
mod rules;
mod syntax;

pub use matcher::{Glob, GlobOptions};
pub use path_pattern::{Exists, PathPattern};
pub use rules::{GlobRule, Rules};
pub use syntax::{escape, has_wildcard, split_at_commas, split_literal_folders};
