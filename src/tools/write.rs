//! `at write`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use clap::Args;
use encoding_rs::Encoding;

use super::slash::names_folder;
use super::{Changing, Context, Effects, RARE, Tool};
use crate::change::write::{Options, write};
use crate::content::text::encoding_for;
use crate::error::{Code, Result};
use crate::output::{Name, Output};
use crate::phrase;
use crate::phrase::arg_name;
use crate::tools::JsonArg;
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
    /// Write even an empty or abridged text over a full one
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    #[command(flatten)]
    changing: Changing,
}

impl Tool for Write {
    const NAME: &'static str = "write";
    const EXAMPLES: &'static str = "at write notes/todo.md --content '# To do'\nat write src/new.rs <<'AT_END'\nfn main() {}\nAT_END\nmake 2>&1 | at write build.log --append";
    const EFFECTS: Effects = Effects::WRITES;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        if names_folder(&self.path) {
            return Err(Code::IsDirectory.error(format!("{} names a folder", Name::of(&self.path))));
        }
        let place = cx.workspace.resolve_for_change(&self.path, Links::Follow)?;
        let given = self.content.or(self.text);
        let given = cx
            .stdin_for_dash(given.as_deref())?
            .or(given.map(OsString::into_vec));
        let Self {
            raw,
            append,
            force,
            encoding,
            ..
        } = self;
        let options = Options {
            raw,
            append,
            force,
            encoding,
            meant_empty: given.is_some(),
        };
        let content = match given {
            Some(content) => content,
            None => cx.read_stdin()?.ok_or_else(|| {
                Code::Usage.error(phrase!["give the text as ", arg_name("content")])
            })?,
        };
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            match self.no_clobber && !plan.is_vacant(&place)? {
                true => Err(Code::Exists.error(format!("{place} exists"))),
                false => write(plan, &place, content, options),
            }
        })
    }
}
