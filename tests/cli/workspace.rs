//! Roots, confinement and configuration.

use crate::sandbox::{Sandbox, snapshot};

#[test]
fn a_missing_path_suggests_the_closest_real_ones() {
    let ws = Sandbox::with(&[("src/parser.rs", ""), ("src/deep/lexer.rs", ""), ("web/app.tsx", "")]);
    snapshot!(ws.session(&[
        "stat src/praser.rs",
        "stat scr/parser.rs",
        "stat lexer.rs",
        "stat web/app.js",
        "stat zzz"
    ]));
}
