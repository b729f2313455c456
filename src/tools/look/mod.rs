//! `at look`: a search that answers with the code.
//!
//! [`by_pattern`] or [`by_words`] ranks the files, and the passages of the best few. [`choices`] makes
//! an [`excerpt`] of each passage that is worth its room, [`select`] takes those that fit, and [`reply`] shows them.

mod args;
mod by_pattern;
mod by_words;
mod choices;
mod definitions;
mod doc_comments;
mod evidence;
mod excerpt;
mod file;
mod groups;
mod json;
mod open;
mod ranking;
mod reply;
mod run;
mod select;
mod shown;
mod word_counts;

pub use self::args::Look;
use super::{Context, Tool};
use crate::error::Result;
use crate::output::Output;

impl Tool for Look {
    const NAME: &'static str = "look";
    const EXAMPLES: &'static str = "\
at look add_tax
at look 'def total|class Cart' shop
at look --about 'the total is rounded twice'
at look --about - -l < report.txt";

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        (
            "-A -B -C -p --context --after-context --before-context --show-function",
            "look shows the definition round each match; for so many lines, use `at grep`",
        ),
        (
            "-c -o -v -q -m --count --only-matching --invert-match --quiet --max-count",
            "that is a flag of `at grep`",
        ),
        ("--query --words --question", "--about takes plain words"),
    ];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        run::run(self, cx, out)
    }
}
