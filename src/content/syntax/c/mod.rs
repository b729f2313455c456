//! Hides the preprocessor from the C and C++ grammars, which lose whole files to one odd macro.
//!
//! Text is only ever overwritten byte for byte, so every position in the tree holds for the source.

mod conditionals;
mod macros;
mod tokens;

pub use macros::Bodies;
pub use tokens::{directive_length, prose};

use std::ops::Range;

use super::mask::blanked;

/// `source` without conditionals, the bodies of macros, and decorating macros.
pub fn masked(source: &str, bodies: Bodies) -> String {
    let mut branches = conditionals::Branches::default();
    let mut macro_bodies = Vec::new();
    for token in tokens::tokens(source) {
        macro_bodies.extend(token.macro_body());
        branches.take(token);
    }
    let macros = macros::PairedTokens::new(branches.code).obstacles(bodies);
    let text = without_bodies(source, &macro_bodies);
    blanked(&text, branches.hidden.into_iter().chain(macros))
}

/// `source` with one sign for each of the `macro_bodies`. After mere blanks, the grammar would take
/// the next line for the body.
fn without_bodies(source: &str, macro_bodies: &[Range<usize>]) -> String {
    let mut text = blanked(source, macro_bodies.iter().cloned());
    for &Range { start, .. } in macro_bodies {
        if text[start..].starts_with([' ', '\t']) {
            text.replace_range(start..=start, "+");
        }
    }
    text
}
