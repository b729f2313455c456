//! What a walk leaves out as ignored: what a rule matches, unless git tracks it.

mod ignores;
mod repository;
mod tracked;

#[cfg(target_os = "linux")]
pub use ignores::is_version_control;
pub use ignores::{
    IgnoreState, Ignores, RULE_FILES, RuleFiles, is_in_ignored_folder, with_final_slash,
};
pub use repository::Repositories;
