//! `at grep`.

mod advice;
mod args;
mod hit;
mod results;
mod search;
mod structure;

use std::ffi::OsString;
use std::fs::File;
use std::ops::ControlFlow::{self, Break};
use std::path::Path;
use std::time::Duration;

pub use self::args::Grep;
use self::args::Mode;
use self::hit::{Layout, Paths};
use self::results::Results;
use self::search::{Found, Search, Subject};
use self::structure::{Definitions, Scopes};
use super::words::bare_number;
use super::{Context, Tool, report_gaps};
use crate::content::lines::stays_silent;
use crate::error::{About, Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::flag;
use crate::search::{Guide, Origin, Pattern, Start, Visitor};
use crate::tools::JsonArgs;
use crate::workspace::Kind;

impl Tool for Grep {
    const NAME: &'static str = "grep";
    const EXAMPLES: &'static str = "\
at grep 'fn \\w+_test' src
at grep -i todo -g '*.py' -C 2
at grep -lF 'parse(' | head
cargo test 2>&1 | at grep FAILED";

    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        (
            "--column --vimgrep -b --byte-offset",
            "--no-heading gives PATH:LINE:TEXT, and -o the matching parts",
        ),
        (
            "-M --max-columns --trim",
            "a long line is already cut to a window round the match",
        ),
        (
            "--max-filesize",
            "choose the files with `at find --size`, or leave some out with --exclude",
        ),
        (
            "--replace",
            "use `at edit PATH --old OLD --new NEW --all`, with --dry-run to look first",
        ),
        (
            "--pcre2",
            "patterns are Rust regexes, which have no look-around",
        ),
        ("--stats", "-c counts exactly"),
    ];

    fn habits(words: Vec<OsString>) -> Result<Vec<OsString>> {
        if words.first().is_some_and(|word| word == "--files") {
            return Err(Code::Usage
                .error("grep does not list files")
                .hint("use at glob '**/*', or at find --type f"));
        }
        // To grep `-h` means "no file names", and to ripgrep "help"; alone it can only be the second.
        Ok(if words == ["-h"] {
            vec!["--help".into()]
        } else {
            bare_number::<Self>(words, "context")
        })
    }

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        let Some(mode) = arguments.take("output_mode") else {
            return Ok(());
        };
        match mode.as_str() {
            Some("content") => Ok(()),
            Some(switch @ ("files_with_matches" | "count")) => arguments.set(switch, true),
            _ => Err(Code::Usage.error("output_mode is content, files_with_matches or count")),
        }
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        let patterns = self.take_patterns(cx)?;
        let (pattern, options) = (
            Pattern::new(&patterns, self.pattern_options())?,
            self.walk_options()?,
        );
        let (stdin, starts) = self.subjects(cx, out)?;
        let search = self.search(&pattern, out);
        if stdin.as_ref().is_some_and(|stdin| {
            self.paths.is_empty() && stays_silent(stdin, Duration::from_secs(1))
        }) {
            out.note_now("waiting for stdin; to search the files instead, give . as the path");
        }
        let scopes = Scopes::new(cx.workspace, search.scan.encoding, self.show_function);
        let layout = self.layout(&search, starts.is_empty(), out);
        let mut results = Results::open(search.mode, layout, scopes, self.paging, out);
        let mut found_quietly = false;
        let mut deliver = |found| {
            found_quietly = self.is_quiet();
            if found_quietly {
                Break(())
            } else {
                results.add(found, out)
            }
        };
        let stdin_was_empty = stdin
            .map(|stdin| search_stdin(&search, stdin, &mut deliver))
            .transpose()?;
        let guide = self.guide(cx, &search, &starts);
        let gaps = cx
            .walk(&options)
            .guided(guide.as_ref())
            .run(&starts, &search, deliver);

        let found_nothing = results.is_empty() && !found_quietly;
        let explains = found_nothing && !self.is_quiet() && search.mode != Mode::FilesWithout;
        results.close(out);
        if self.is_quiet() {
            out.field("matched", found_quietly);
        }
        out.set_status(found_nothing.into());
        if explains && !starts.is_empty() {
            out.note("no matches");
        }
        report_gaps(gaps, explains, out);
        let is_explained = search
            .definitions
            .as_ref()
            .is_some_and(|definitions| definitions.report(explains, out));
        if stdin_was_empty == Some(true) && self.paths.is_empty() {
            out.note(
                "stdin was searched, and it was empty; to search the files, give . as the path",
            );
        } else if explains && !is_explained && !starts.is_empty() {
            let advice = advice::from_retry(cx.walk(&options), &starts, &pattern, search.scan);
            let slip = advice::about_pattern(&patterns, pattern.options)
                .filter(|_| pattern.fault.is_none());
            let binaries = search.skipped_binaries.into_inner().then(|| {
                phrase![
                    "binary files were skipped; ",
                    flag("text"),
                    " searches them"
                ]
            });
            [slip, advice, binaries]
                .into_iter()
                .flatten()
                .for_each(|notice| out.note(notice));
        }
        if let Some(fault) = pattern.fault {
            if found_nothing {
                return Err(Code::InvalidPattern
                    .error(format!("{fault}, and as plain text it matches nothing")));
            }
            out.note(format!("{fault}, so it was searched as plain text"));
        }
        Ok(())
    }
}

impl Grep {
    /// Stdin, if it is to be searched, and the files and folders.
    fn subjects(&self, cx: &Context, out: &mut Output) -> Result<(Option<File>, Vec<Start>)> {
        let (dashes, paths): (Vec<_>, Vec<_>) = self
            .paths
            .iter()
            .cloned()
            .partition(|path| path.as_os_str() == "-");
        let stdin = match dashes.first() {
            Some(_) => Some(cx.stdin()?),
            None => cx
                .piped_stdin()
                .filter(|_| paths.is_empty() && !self.reads_patterns_from_stdin()),
        };
        let mut starts = if stdin.is_some() && paths.is_empty() {
            Vec::new()
        } else {
            cx.starts(&paths, out)
        };
        starts.retain(|(place, meta)| {
            meta.kind == Kind::Dir
                || place
                    .require_file(*meta)
                    .map_err(|error| out.fail(error))
                    .is_ok()
        });
        Ok((stdin, starts))
    }

    fn search<'a>(&self, pattern: &'a Pattern, out: &Output) -> Search<'a> {
        let mut scan = self.scan_options();
        Search {
            pattern,
            definitions: self.defs.then(|| Definitions::new(pattern, &mut scan)),
            scan,
            mode: self.mode(),
            only_matching: self.only_matching,
            whole_lines: out.settings().no_limit,
            searches_binaries: self.searches_binaries(),
            binaries_as_text: self.text,
            skipped_binaries: false.into(),
        }
    }

    /// The index can help only where a file with no match is no result.
    fn guide<'a>(&self, cx: &Context<'a>, search: &Search, starts: &[Start]) -> Option<Guide<'a>> {
        let walks = starts.iter().any(|(_, meta)| meta.kind == Kind::Dir);
        let helps = walks && !self.no_index && search.mode != Mode::FilesWithout;
        helps.then(|| {
            Guide::for_content(
                cx.workspace,
                search.pattern,
                &search.scan,
                search.searches_binaries,
            )
        })?
    }

    fn layout<'a>(&self, search: &Search<'a>, only_stdin: bool, out: &mut Output) -> Layout<'a> {
        let paths = match (self.no_filename || only_stdin, self.no_heading) {
            (true, _) => Paths::Never,
            (_, true) => Paths::OnEachLine,
            _ => Paths::AsHeadings,
        };
        if search.mode == Mode::Lines && !self.no_heading && !self.no_filename {
            out.for_reading();
        }
        let with_context = search.scan.before > 0 || search.scan.after > 0;
        Layout {
            paths,
            numbers: self.shows_line_numbers(),
            null: self.null,
            with_context,
            matcher: &search.pattern.matcher,
        }
    }
}

/// Says whether stdin was empty.
fn search_stdin(
    search: &Search,
    stdin: File,
    deliver: &mut dyn FnMut(Found) -> ControlFlow<()>,
) -> Result<bool> {
    let subject = Subject {
        shown: b"-",
        name: Path::new(""),
        origin: Origin::Stream,
        is_secret: &|_| false,
        place: &|| None,
    };
    let mut counted = std::io::Read::take(stdin, u64::MAX);
    search
        .search(&mut search.scratch(), &mut counted, &subject, deliver)
        .about("stdin")?;
    Ok(counted.limit() == u64::MAX)
}
