//! `at edit`: its arguments, and where its edits come from.
//!
//! The arguments become an [`EditWork`], which fills a [`Plan`]. `Changing` commits and reports that.

mod addresses;
mod work;

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use clap::{Args, ValueHint};
use encoding_rs::Encoding;
use serde_json::Value;

use self::work::{EditInput, EditWork};
use super::{Changing, Context, Effects, JsonArg, JsonArgs, RARE, Tool, Walking};
use crate::change::edit::{Fields, Script, Selectors, parse_lines};
use crate::change::replace::Within;
use crate::change::{ChangeOptions, Plan};
use crate::content::address::{Address, Part};
use crate::content::lines::without_ending;
use crate::content::span::Span;
use crate::content::text::{encoding_for, narrowed};
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::Output;
use crate::phrase;
use crate::phrase::arg_name;
use crate::search::{Filter, WalkOptions};
use crate::tools::then::Then;
use crate::workspace::Kind;

/// The JSON arguments that each give one kind of edit.
const KINDS: [&str; 7] = [
    "old",
    "lines",
    "insert_after",
    "edits",
    "append",
    "before",
    "after",
];

/// Replace text that is in exactly one place, a definition or key by name, or lines by number
///
/// Differences in line endings, trailing blanks, indentation, look-alike quotes and pasted line numbers
/// are overlooked. A miss shows the closest passage. With no edit given, stdin holds SEARCH/REPLACE
/// blocks, diff hunks or a JSON list.
#[derive(Args, Debug)]
pub struct EditTool {
    /// Files or folders; PATH:NAME for a definition or key
    ///
    /// `PATH OLD NEW` is short for `PATH --old OLD --new NEW`. With an old text, `PATH:10,25` confines
    /// the edit to those lines, each of which must hold it.
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<OsString>,
    /// Text to replace
    #[arg(long, value_name = "TEXT")]
    #[arg(add = JsonArg::aliases(&["old_string", "old_str", "old_text"]).keeps_blank())]
    old: Option<OsString>,
    /// The new text, taken literally
    #[arg(long, value_name = "TEXT")]
    #[arg(add = JsonArg::aliases(&["new_string", "new_str", "new_text"]).keeps_blank())]
    new: Option<OsString>,
    /// Replace every match
    #[arg(long, alias = "replace-all")]
    all: bool,
    /// Match whole words
    #[arg(short, long, alias = "word-regexp")]
    word: bool,
    /// Skip comments and strings
    #[arg(long)]
    code: bool,
    /// Take the match nearest this line
    #[arg(long, value_name = "LINE")]
    near: Option<usize>,
    /// Match only in this definition
    #[arg(id = "in", long = "in", value_name = "NAME")]
    within: Option<String>,
    /// Replace these lines, such as 5-10; needs the tag
    #[arg(long, value_name = "A-B", value_parser = parse_lines)]
    lines: Option<Span>,
    /// Insert after this line; needs the tag
    #[arg(long, value_name = "LINE", add = JsonArg::PLAIN.keeps_blank())]
    insert_after: Option<usize>,
    /// Insert after this definition
    #[arg(long, value_name = "NAME")]
    after: Option<String>,
    /// Insert before this definition
    #[arg(long, value_name = "NAME")]
    before: Option<String>,
    /// Remove, instead of replacing
    #[arg(long)]
    delete: bool,
    /// Several edits: [{"old","new"},{"lines","new"}]
    #[arg(long, value_name = "JSON", add = JsonArg::PLAIN.records(&["old", "new", "lines"]))]
    #[arg(conflicts_with_all = ["old", "new", "delete", "lines", "insert_after", "append", "before", "after"])]
    edits: Option<OsString>,
    #[command(flatten)]
    changing: Changing,
    #[command(flatten)]
    then: Then,
    /// Add lines at the end
    #[arg(long, help_heading = RARE)]
    append: bool,
    /// Replace every match, if there are this many
    #[arg(long, value_name = "N", help_heading = RARE)]
    count: Option<usize>,
    /// The old text is a regex, with $1 for the new
    ///
    /// In the new text, \n, \t and \\ then mean a newline, a tab and a backslash.
    #[arg(long)]
    regex: bool,
    /// In folders, only files that match
    #[arg(short, long, value_name = "GLOB", help_heading = RARE)]
    #[arg(add = JsonArg::PLAIN.may_be_encoded())]
    glob: Vec<String>,
    /// Trust line numbers without a tag, and lift the other guards
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    /// The file's encoding, such as latin1
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    #[command(flatten, next_help_heading = RARE)]
    walking: Walking,
}

impl Tool for EditTool {
    const NAME: &'static str = "edit";
    const EXAMPLES: &'static str = "at edit src/app.py 'retries = 3' 'retries = 5'\n\
        at edit src --old fetch_user --new load_user --all -w -g '*.py'\n\
        at edit src/cart.py:Cart.total --new 'def total(self): return 0'\n\
        at edit package.json:scripts.test --new 'vitest run'\n\
        at edit src/app.py --lines 10-12 --new 'pass' --tag 3fa91c07\n\
        at edit src/app.py <<'AT_END'\n<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE\nAT_END";
    const EFFECTS: Effects = Effects::WRITES;

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        let start = arguments.take_number("start_line")?;
        let end = arguments.take_number("end_line")?;
        match (start, end) {
            (None, None) => {}
            (Some(start), Some(end)) => arguments.set("lines", format!("{start}-{end}"))?,
            // For a change, "all the rest" is too much to assume.
            _ => return Err(Code::Usage.error("give both start_line and end_line")),
        }
        if has_address(arguments) && !arguments.has("delete") {
            write_out_value(arguments);
        }
        drop_unused_blanks(arguments);
        Ok(())
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        self.take_positional_text(cx)?;
        let mut addresses = Vec::new();
        for path in &self.paths {
            addresses.push(addresses::resolve(cx, Path::new(path))?);
        }
        let walk_options = self.walk_options(&addresses)?;
        let input = self.input(cx, &addresses)?;
        let neighbour = self.before.as_deref().or(self.after.as_deref());
        let mut found = Vec::new();
        for address in addresses {
            found.push(addresses::find_definition(
                cx,
                address,
                neighbour,
                &walk_options,
            )?);
        }
        let work = EditWork::new(cx, found, input)?;
        let options = ChangeOptions {
            force: self.force,
            encoding: self.encoding,
        };
        // As text, a replacement all over a tree is shown by its changed lines alone.
        let omits_context = !out.is_json() && work.replaces_all_in_many_files();
        let fill_plan = |plan: &mut Plan| {
            plan.set_forced(options.force);
            if omits_context {
                plan.omit_context();
            }
            work.add_to(plan, cx.walk(&walk_options), options)
        };
        self.then
            .carry_out(&self.changing, Self::NAME, cx, out, fill_plan)
    }
}

impl EditTool {
    /// Reads `PATH OLD NEW`, where no flag gives an edit.
    fn take_positional_text(&mut self, cx: &Context) -> Result<()> {
        let flags_give_edit = self.fields().has_locator()
            || self.new.is_some()
            || self.delete
            || self.edits.is_some();
        if flags_give_edit || !cx.is_command_line() {
            return Ok(());
        }
        let with_flags = phrase!["use ", arg_name("old"), " and ", arg_name("new")];
        if self.paths.len() == 3 {
            let is_file = |path: &OsString| cx.workspace.leads_to(path, Kind::File);
            if self.paths.iter().all(is_file) && has_waiting_stdin(cx) {
                let hint = phrase![
                    "for text, ",
                    with_flags,
                    "; for blocks in several files, `at patch`"
                ];
                return Err(Code::Usage
                    .error("these could be three files with edits on stdin, or PATH OLD NEW")
                    .hint(hint));
            }
            self.new = self.paths.pop();
            self.old = self.paths.pop();
            return Ok(());
        }
        // Before stdin is waited for, since these words are more likely text than paths.
        let is_no_path =
            |word: &&OsString| Address::resolve(cx.workspace, Path::new(word)).is_err();
        if let Some(word) = self.paths[1..].iter().find(is_no_path) {
            return Err(Code::Usage
                .error(format!("'{}' is no path", Name::of(word)))
                .hint(phrase!["give PATH OLD NEW as three words, or ", with_flags]));
        }
        Ok(())
    }

    /// The one edit that the flags describe, not yet checked.
    fn fields(&self) -> Fields {
        Fields {
            old: self.old.clone().map(OsString::into_vec),
            lines: self.lines,
            insert_after: self.insert_after,
            append: self.append,
            name: None,
            before: self.before.clone(),
            after: self.after.clone(),
            new: self.new.clone().map(OsString::into_vec),
            delete: self.delete,
            selectors: Selectors {
                all: self.all,
                count: self.count,
                near: self.near,
                word: self.word,
                regex: self.regex,
                code: self.code,
                within: self.within.clone().map_or(Within::File, Within::Definition),
            },
        }
    }

    /// The edits as they were given. Stdin holds whatever the flags leave open.
    fn input(&self, cx: &Context, addresses: &[Address]) -> Result<EditInput> {
        let mut fields = self.fields();
        if let Some(piped) = cx.stdin_for_dash(self.new.as_deref())? {
            let piped = narrowed(piped);
            fields.new = Some(match fields.old {
                Some(_) => piped,
                None => piped_text(piped, addresses),
            });
        }
        if let Some(list) = &self.edits
            && list != "-"
        {
            let list = narrowed(list.clone().into_vec());
            return Ok(EditInput::Script(list, fields.selectors));
        }
        if fields.new.is_some() || fields.delete || fields.old.is_some() {
            return Ok(EditInput::Fields(fields));
        }
        let Some(stdin) = cx.read_stdin()?.filter(|stdin| !stdin.is_empty()) else {
            return Ok(EditInput::Fields(fields));
        };
        let stdin = narrowed(stdin);
        let is_for_part = addresses.iter().any(|address| address.part.is_some())
            && self.edits.is_none()
            && !Script::opens_with_block(&stdin);
        if fields.has_locator() || is_for_part {
            fields.new = Some(piped_text(stdin, addresses));
            return Ok(EditInput::Fields(fields));
        }
        Ok(EditInput::Script(stdin, fields.selectors))
    }

    /// Fails if there are flags for a walk, but no folder.
    fn walk_options(&self, addresses: &[Address]) -> Result<WalkOptions> {
        let given = [
            ("glob", !self.glob.is_empty()),
            ("exclude", !self.walking.exclude.is_empty()),
            ("no_ignore", self.walking.no_ignore),
            ("no_hidden", self.walking.no_hidden),
            ("follow", self.walking.follow),
        ];
        if let Some((name, _)) = given.into_iter().find(|(_, is_given)| *is_given)
            && addresses
                .iter()
                .all(|address| address.meta.kind != Kind::Dir)
        {
            let problem = phrase![
                arg_name(name),
                " picks files in a folder, but none is named"
            ];
            return Err(Code::Usage.error(problem));
        }
        let mut filter = Filter::default();
        for glob in &self.glob {
            filter.glob(glob, false)?;
        }
        self.walking.options(filter)
    }
}

/// Turns a `new` that is a JSON value, such as `true` or a list, into its text. A fraction is left
/// to be refused, since `3.10` has become `3.1` by now.
fn write_out_value(arguments: &mut JsonArgs) {
    if let Some(new) = arguments.0.get_mut("new")
        && !(new.is_string() || new.is_null() || new.is_f64())
    {
        *new = new.to_string().into();
    }
}

/// Drops `insert_after:0`, `old:""` and `new:""` where the call makes another kind of edit. A model
/// in strict mode sends them for arguments that it does not use.
fn drop_unused_blanks(arguments: &mut JsonArgs) {
    let has_kind = KINDS.iter().any(|kind| arguments.has(kind));
    let is_by_address = !has_kind && has_address(arguments);
    if has_kind || is_by_address {
        arguments.drop_if_blank("insert_after");
    }
    if has_kind || is_by_address || arguments.0.contains_key("insert_after") {
        arguments.drop_if_blank("old");
    }
    let replaces = arguments.has("old") || arguments.has("lines") || is_by_address;
    if arguments.has("delete") || !replaces {
        arguments.drop_if_blank("new");
    }
}

/// Whether a path of a JSON call seems to name a part of its file, which is a kind of edit too.
fn has_address(arguments: &JsonArgs) -> bool {
    let paths = match arguments.0.get("paths") {
        Some(Value::Array(paths)) => &paths[..],
        Some(path) => std::slice::from_ref(path),
        None => &[],
    };
    paths
        .iter()
        .filter_map(Value::as_str)
        .any(|path| path.contains(':'))
}

/// The newline that ends a pipe's text is no part of a key's value.
fn piped_text(mut text: Vec<u8>, addresses: &[Address]) -> Vec<u8> {
    if addresses
        .iter()
        .all(|address| matches!(address.part, Some(Part::Names(_))))
    {
        text.truncate(without_ending(&text).len());
    }
    text
}

/// Whether stdin has bytes that can be read at once.
fn has_waiting_stdin(cx: &Context) -> bool {
    let waiting = cx.stdin().map(rustix::io::ioctl_fionread);
    matches!(waiting, Ok(Ok(1..)))
}
