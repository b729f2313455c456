//! `at edit`.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use clap::{Args, ValueHint};
use encoding_rs::Encoding;

use super::slash::require_folder_if_slashed;
use super::{Changing, Context, Effects, RARE, Tool, Walking};
use crate::change::edit::{
    LineEdit, Options, Script, Selection, Target, TextEdit, edit_file, edit_many,
};
use crate::content::text::{encoding_for, narrowed};
use crate::error::{Code, Error, Result};
use crate::output::{Name, Output};
use crate::phrase;
use crate::phrase::{arg_name, flag};
use crate::search::Filter;
use crate::tools::JsonArg;
use crate::tools::JsonArgs;
use crate::workspace::{Kind, Links, Meta, Place};

/// Replace text that is in exactly one place, or lines by number
///
/// Differences in line endings, trailing blanks, indentation, look-alike quotes and pasted line numbers
/// are overlooked. A miss shows the closest passage. With no edit given, stdin holds SEARCH/REPLACE
/// blocks, diff hunks or a JSON list.
#[derive(Args, Debug)]
pub struct Edit {
    /// A file, or several files and folders
    ///
    /// `PATH OLD NEW` is short for `PATH --old OLD --new NEW`.
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<OsString>,
    /// Text to replace
    #[arg(long, value_name = "TEXT", group = "edit", add = JsonArg::aliases(&["old_string", "old_str", "old_text"]).keeps_blank())]
    old: Option<OsString>,
    /// Its replacement, taken literally
    #[arg(long, value_name = "TEXT", add = JsonArg::aliases(&["new_string", "new_str", "new_text"]).keeps_blank())]
    new: Option<OsString>,
    /// Replace every exact match
    #[arg(long, add = JsonArg::aliases(&["replace_all"]))]
    all: bool,
    /// Of several matches, take the one nearest this line
    #[arg(long, value_name = "LINE", conflicts_with_all = ["all", "count"])]
    near: Option<usize>,
    /// Replace these lines, such as 5-10; needs the tag
    #[arg(long, value_name = "A-B", group = "edit", value_parser = Target::lines)]
    lines: Option<Target>,
    /// Insert after this line; needs the tag
    #[arg(long, value_name = "LINE", group = "edit", add = JsonArg::PLAIN.keeps_blank())]
    insert_after: Option<usize>,
    /// Several edits: [{"old","new"},{"lines","new"}]
    #[arg(long, value_name = "JSON", group = "edit", conflicts_with_all = ["new", "delete"], add = JsonArg::PLAIN.records(&["old", "new", "lines"]))]
    edits: Option<OsString>,
    #[command(flatten)]
    changing: Changing,
    /// Add lines at the end
    #[arg(long, group = "edit", help_heading = RARE)]
    append: bool,
    /// Remove the lines or the old text
    #[arg(long, conflicts_with_all = ["new", "append", "insert_after"], help_heading = RARE)]
    delete: bool,
    /// Match only inside this definition
    #[arg(id = "in", long = "in", value_name = "SYMBOL", help_heading = RARE)]
    within: Option<String>,
    /// Replace every exact match, if there are this many
    #[arg(long, value_name = "N", help_heading = RARE)]
    count: Option<usize>,
    /// Match whole words only
    #[arg(short, long, alias = "word-regexp", help_heading = RARE)]
    word: bool,
    /// The old text is a regex, and $1 in the new text its first group
    #[arg(long, help_heading = RARE)]
    regex: bool,
    /// In folders, only files that match
    #[arg(short, long, value_name = "GLOB", help_heading = RARE, add = JsonArg::PLAIN.may_be_encoded())]
    glob: Vec<String>,
    /// Trust line numbers without a tag
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    /// The file's encoding, such as latin1
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    #[command(flatten, next_help_heading = RARE)]
    walking: Walking,
}

impl Tool for Edit {
    const NAME: &'static str = "edit";
    const EXAMPLES: &'static str = "at edit src/app.py 'retries = 3' 'retries = 5'\n\
        at edit src --old fetch_user --new load_user --all -w -g '*.py'\n\
        at edit src/app.py --lines 10-12 --new 'pass' --tag 3fa91c07\n\
        at edit src/app.py <<'AT_END'\n<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE\nAT_END";
    const EFFECTS: Effects = Effects::WRITES;

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        let start = arguments.take_number("start_line")?;
        let end = arguments.take_number("end_line")?;
        match (start, end) {
            (None, None) => {}
            (Some(start), Some(end)) => arguments.set("lines", format!("{start}-{end}"))?,
            // For a change, "all the rest" is too much to assume.
            _ => return Err(Code::Usage.error("give both start_line and end_line")),
        }
        // These blanks have a meaning, but only where they can be what the call is about.
        let other_kinds = ["old", "lines", "edits", "append"];
        if other_kinds.iter().any(|kind| arguments.has(kind)) {
            arguments.drop_if_blank("insert_after");
        }
        if other_kinds.iter().any(|kind| arguments.has(kind))
            || arguments.0.contains_key("insert_after")
        {
            arguments.drop_if_blank("old");
        }
        if arguments.has("delete") || !(arguments.has("old") || arguments.has("lines")) {
            arguments.drop_if_blank("new");
        }
        Ok(())
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        if let Some(piped) = cx.stdin_for_dash(self.new.as_deref())? {
            self.new = Some(OsString::from_vec(narrowed(piped)));
        }
        self.take_positional_text(cx)?;
        let script = self.script(cx)?;
        let options = Options {
            force: self.force,
            encoding: self.encoding,
        };
        let is_text = !out.is_json();
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            plan.set_forced(options.force);
            let starts: Vec<_> = self
                .paths
                .iter()
                .map(|path| start(cx, path.as_ref()))
                .collect::<Result<_>>()?;
            match (&starts[..], &script) {
                ([(file, meta)], _) if meta.kind != Kind::Dir => {
                    edit_file(plan, file, &script, options)
                }
                (_, Script::Edits(by_line, by_text))
                    if by_line.is_empty() && self.near.is_none() =>
                {
                    let mut filter = Filter::default();
                    self.glob
                        .iter()
                        .try_for_each(|glob| filter.glob(glob, false))?;
                    if is_text && by_text.iter().all(TextEdit::replaces_all) {
                        plan.omit_context();
                    }
                    edit_many(
                        plan,
                        cx.walk(&self.walking.options(filter)?),
                        &starts,
                        by_text,
                        options,
                    )
                }
                ([(folder, _)], _) => Err(Code::IsDirectory.error(format!(
                    "{folder} is a folder, but line numbers and hunks are about one file"
                ))),
                _ => Err(Code::Usage
                    .error("line numbers and hunks are about one file")
                    .hint("`at patch` takes hunks for several")),
            }
        })
    }
}

/// A file to edit, or a folder to walk.
fn start(cx: &Context, path: &Path) -> Result<(Place, Meta)> {
    let (place, meta) = cx.workspace.existing(path)?;
    require_folder_if_slashed(path, &place, meta)?;
    // A folder is not itself changed, so it may hold what must not be.
    let is_git = place.path().iter().any(|part| part == ".git");
    if meta.kind != Kind::Dir || is_git || cx.workspace.is_displaced() && path.is_relative() {
        cx.workspace.resolve_for_change(path, Links::Follow)?;
        place.require_file(meta)?;
    }
    Ok((place, meta))
}

impl Edit {
    /// Reads `PATH OLD NEW`, where no flag gives an edit.
    fn take_positional_text(&mut self, cx: &Context) -> Result<()> {
        let unspoken = self.old.is_none()
            && self.new.is_none()
            && self.edits.is_none()
            && self.target().is_none()
            && cx.is_command_line();
        if unspoken && self.paths.len() == 3 {
            let fed = || {
                cx.stdin().is_ok_and(|stdin| {
                    rustix::io::ioctl_fionread(stdin).is_ok_and(|bytes| bytes > 0)
                })
            };
            if self
                .paths
                .iter()
                .all(|path| cx.workspace.leads_to(path, Kind::File))
                && fed()
            {
                let hint = phrase![
                    "for text, use ",
                    arg_name("old"),
                    " and ",
                    arg_name("new"),
                    "; for blocks in several files, `at patch`"
                ];
                return Err(Code::Usage
                    .error("these could be three files with edits on stdin, or PATH OLD NEW")
                    .hint(hint));
            }
            (self.new, self.old) = (self.paths.pop(), self.paths.pop());
        } else if unspoken && self.paths.len() > 1 {
            // Before stdin is waited for, since these words are more likely text than paths.
            let hint = phrase![
                "give PATH OLD NEW as three words, or use ",
                arg_name("old"),
                " and ",
                arg_name("new")
            ];
            let stray = self.paths[1..]
                .iter()
                .find(|path| cx.workspace.probe(path).is_none());
            stray.map_or(Ok(()), |word| {
                Err(Code::Usage
                    .error(format!("'{}' is no path", Name::of(word)))
                    .hint(hint))
            })?;
        }
        Ok(())
    }

    fn target(&self) -> Option<Target> {
        self.lines
            .or(self.insert_after.map(Target::After))
            .or(self.append.then_some(Target::End))
    }

    fn script(&mut self, cx: &Context) -> Result<Script> {
        let Self {
            all,
            count,
            word,
            regex,
            near,
            ..
        } = *self;
        let selection = Selection {
            all,
            count,
            word,
            regex,
            near,
            within: self.within.clone(),
        };
        let new = self
            .new
            .take()
            .map(OsString::into_vec)
            .or(self.delete.then(Vec::new));
        let stdin = || Ok::<_, Error>(cx.read_stdin()?.filter(|input| !input.is_empty()));
        let no_new = || {
            Code::Usage.error(phrase![
                "give the new text as ",
                arg_name("new"),
                ", or remove with ",
                flag("delete")
            ])
        };
        if let Some(target) = self.target() {
            let new = if new.is_some() {
                new
            } else {
                stdin()?.map(narrowed)
            };
            return Ok(Script::Edits(
                vec![LineEdit {
                    target,
                    new: new.ok_or_else(no_new)?,
                }],
                Vec::new(),
            ));
        }
        if let Some(old) = self.old.take() {
            let edit = TextEdit::new(old.into_vec(), new.ok_or_else(no_new)?, selection)?;
            return Ok(Script::Edits(Vec::new(), vec![edit]));
        }
        let input = match self.edits.take().filter(|edits| edits != "-") {
            None if new.is_none() => stdin()?,
            edits => edits.map(OsString::into_vec),
        };
        let input = input.ok_or_else(|| {
            let ways = phrase![
                "give ",
                arg_name("old"),
                " and ",
                arg_name("new"),
                ", or ",
                arg_name("lines"),
                ", or ",
                arg_name("edits")
            ];
            Code::Usage.error("no edit was given").hint(ways)
        })?;
        let file = self.paths.first().filter(|_| self.paths.len() == 1);
        let file = file
            .map(|path| cx.workspace.existing(path))
            .transpose()?
            .map(|(place, _)| place);
        Script::parse(&narrowed(input), &selection, &|section| {
            section.names_other_than(file.as_ref(), cx.workspace)
        })
    }
}
