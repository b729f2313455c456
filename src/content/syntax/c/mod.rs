//! Hides the preprocessor from the C and C++ grammars, which lose whole files to one odd macro.
//!
//! Text is only ever overwritten with blanks, so every position in the tree holds for the source.

mod conditionals;
mod macros;
mod tokens;

pub use macros::Bodies;
pub use tokens::prose;

use super::mask::blanked;

/// `source` without conditionals and decorating macros.
pub fn masked(source: &str, bodies: Bodies) -> String {
    let mut branches = conditionals::Branches::default();
    for token in tokens::tokens(source) {
        branches.take(token);
    }
    let macros = macros::PairedTokens::new(branches.code).obstacles(bodies);
    blanked(source, branches.hidden.into_iter().chain(macros))
}
