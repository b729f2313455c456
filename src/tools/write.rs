//! `at write`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use clap::Args;
use encoding_rs::Encoding;

use super::changing::Changing;
use super::context::Context;
use super::json::JsonArg;
use super::slash::names_folder;
use super::then::Then;
use super::tool::{Effects, RARE, Tool};
use crate::change::write::{self, WriteOptions};
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::Output;
use crate::phrase;
use crate::phrase::arg_name;
use crate::workspace::Links;

/// Create a file or replace all of it
///
/// Folders are made as needed. An existing text file keeps its encoding and line endings.
#[derive(Args, Debug)]
pub struct Write {
    /// The file
    path: PathBuf,
    #[arg(hide = true, conflicts_with = "content")]
    text: Option<OsString>,
    /// The whole text
    ///
    /// Without it, the second argument or else stdin.
    #[arg(long, value_name = "TEXT", add = JsonArg::aliases(&["file_text"]).keeps_blank())]
    content: Option<OsString>,
    /// Add to the end instead
    #[arg(short, long)]
    append: bool,
    /// Fail if the file exists
    #[arg(short, long, help_heading = RARE)]
    no_clobber: bool,
    /// Write the bytes as given
    #[arg(long, conflicts_with = "encoding", help_heading = RARE)]
    raw: bool,
    /// The file's encoding, such as latin1
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    /// Write even what looks like a mistake, such as an empty or abridged text
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    #[command(flatten)]
    changing: Changing,
    #[command(flatten)]
    then: Then,
}

impl Tool for Write {
    const NAME: &'static str = "write";
    const EXAMPLES: &'static str = "at write notes/todo.md --content '# To do'
at write src/new.rs <<'AT_END'
fn main() {}
AT_END
make 2>&1 | at write build.log --append";
    const EFFECTS: Effects = Effects::WRITES;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        if names_folder(&self.path) {
            let name = Name::of(&self.path);
            return Err(Code::IsDirectory.error(format!("{name} names a folder")));
        }
        let place = cx.workspace.resolve_for_change(&self.path, Links::Follow)?;
        let given = self.content.as_deref().or(self.text.as_deref());
        let content = match given {
            Some(given) => match cx.stdin_for_dash(Some(given))? {
                Some(piped) => piped,
                None => given.as_bytes().to_vec(),
            },
            None => cx.read_stdin()?.ok_or_else(|| {
                Code::Usage.error(phrase!["give the text as ", arg_name("content")])
            })?,
        };
        let options = WriteOptions {
            raw: self.raw,
            encoding: self.encoding,
            may_empty: given.is_some() || self.force,
        };
        self.then
            .carry_out(&self.changing, Self::NAME, cx, out, |plan| {
                plan.set_forced(self.force);
                if self.no_clobber && !plan.is_vacant(&place)? {
                    Err(Code::Exists.error(format!("{place} exists")))
                } else if self.append {
                    write::append(plan, &place, content, options)
                } else {
                    write::replace(plan, &place, content, options)
                }
            })
    }
}
