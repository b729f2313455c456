//! `at patch`, also known as `apply_patch`.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use clap::Args;
use encoding_rs::Encoding;

use super::{Changing, Context, Effects, RARE, Tool};
use crate::change::Options;
use crate::change::{LARGEST_FILE, patch};
use crate::content::text::{encoding_for, narrowed};
use crate::error::{Code, Error, Result};
use crate::output::Output;
use crate::tools::JsonArg;

/// Apply a patch to any number of files, all or nothing
///
/// Line numbers and counts need not be right. A hunk that could go to several places is refused.
#[derive(Args, Debug)]
pub struct Patch {
    /// A unified diff, `*** Begin Patch` text, or SEARCH/REPLACE blocks under file names
    ///
    /// Or the file that holds it. Without it, stdin.
    #[arg(value_hint = clap::ValueHint::FilePath, add = JsonArg::aliases(&["input"]))]
    patch: Option<OsString>,
    /// Let an added or moved file overwrite another
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    /// The files' encoding, such as latin1
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    #[arg(short = 'p', long, hide = true, value_parser = clap::value_parser!(u8).range(..=1))]
    strip: Option<u8>,
    #[command(flatten)]
    changing: Changing,
}

impl Tool for Patch {
    const NAME: &'static str = "patch";
    const EXAMPLES: &'static str = "git diff main | at patch --dry-run\nat patch fix.diff\nat patch <<'AT_END'\n\
        *** Begin Patch\n*** Update File: app.py\n@@ def total():\n-    return 0\n+    return 1\n*** End Patch\nAT_END";
    const EFFECTS: Effects = Effects::WRITES;
    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        ("--check --stat", "use --dry-run"),
        ("-R --reverse", "`at undo` takes back a patch"),
        ("-i --input", "give the patch's file as the one argument"),
    ];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let (mut sections, input) = match self
            .patch
            .filter(|word| word != "-" && word != "/dev/stdin")
        {
            Some(text)
                if text.is_empty()
                    || text.as_bytes().contains(&b'\n')
                    || patch::is_patch(text.as_bytes()) =>
            {
                (patch::parse(text.as_bytes())?, text.into_vec())
            }
            Some(file) => {
                let (place, _) = cx
                    .workspace
                    .existing(file)
                    .map_err(|error| error.hint("a patch can also come on stdin"))?;
                let input = narrowed(place.read(LARGEST_FILE)?.0);
                let own_file = |error: Error| match patch::is_patch(&input) {
                    true => error,
                    false => error.hint(format!(
                        "{place} was read as the patch; for hunks on stdin, use `at edit {place}`"
                    )),
                };
                (patch::parse_stream(&input).map_err(own_file)?, input)
            }
            None => {
                let ways = "give its text, or the file that holds it, or pipe it in as in `git diff | at patch`";
                let input = cx
                    .read_stdin()?
                    .ok_or_else(|| Code::Usage.error("no patch was given").hint(ways))?;
                let input = narrowed(input);
                (patch::parse_stream(&input)?, input)
            }
        };
        let options = Options {
            force: self.force,
            encoding: self.encoding,
        };
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            patch::omissions(&input)
                .into_iter()
                .for_each(|notice| plan.note(notice));
            plan.set_forced(options.force);
            patch::apply(plan, &mut sections, options)
        })
    }
}
