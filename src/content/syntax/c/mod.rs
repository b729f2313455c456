//! Hides the preprocessor from the C and C++ grammars, which lose whole files to one odd macro.
//!
//! Text is only ever overwritten byte for byte, so every position in the tree holds for the source.

mod conditionals;
mod hidden;
mod macros;
mod tokens;

pub use hidden::HiddenMacros;
pub use macros::Bodies;
pub use tokens::{directive_length, prose};

use std::ops::Range;

use super::mask::blanked;

/// `source` without conditionals, the bodies of macros, and decorating macros; and where those were.
pub fn masked(source: &str, bodies: Bodies) -> (String, HiddenMacros) {
    let mut branches = conditionals::Branches::default();
    let mut macro_bodies = Vec::new();
    for token in tokens::tokens(source) {
        macro_bodies.extend(token.macro_body());
        branches.take(token);
    }
    let obstacles = macros::PairedTokens::new(branches.code).obstacles(bodies);
    let text = without_bodies(source, &macro_bodies);
    let hidden = [&branches.hidden, &obstacles.macros, &obstacles.others];
    let text = blanked(&text, hidden.into_iter().flatten().cloned());
    (text, HiddenMacros(obstacles.macros))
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
