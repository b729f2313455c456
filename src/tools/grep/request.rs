//! What a call of `grep` asks for, once its flags are checked and agree.

use std::path::PathBuf;

use super::args::Grep;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg_name, flag};
use crate::search::{Documents, Search};
use crate::tools::searching::{Attempt, PatternRequest, SearchArea};
use crate::tools::{Context, Paging};

/// What is reported of the matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrepReport {
    Lines(LineOptions),
    FilesWith,
    FilesWithout,
    CountLines,
    CountMatches,
}

/// What is shown with each matching line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineOptions {
    pub before: usize,
    pub after: usize,
    pub only_matching: bool,
    pub names_symbols: bool,
    pub binaries_as_text: bool,
}

/// Where the text of a reply has its paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathPlacement {
    AsHeadings,
    OnEachLine,
    Never,
}

/// A checked call.
#[derive(Debug)]
pub struct GrepRequest {
    pub patterns: PatternRequest,
    pub area: SearchArea,
    /// Without `-`.
    pub paths: Vec<PathBuf>,
    pub stdin: StdinUse,
    pub report: GrepReport,
    /// Nothing of the report is shown but whether it is empty.
    pub is_quiet: bool,
    pub paging: Paging,
    /// `None` leaves it to who is reading.
    pub placement: Option<PathPlacement>,
    pub numbers_lines: bool,
    /// A path is ended by NUL.
    pub null: bool,
    /// Names a flag that the report has no use for.
    pub unused_flag_notice: Option<Phrase>,
    invert: bool,
    max_count: Option<u64>,
}

/// Whether stdin is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StdinUse {
    Named,
    /// In place of the current folder.
    IfPiped,
    Never,
}

impl GrepRequest {
    pub fn new(mut args: Grep, cx: &Context) -> Result<Self> {
        refuse_double_meanings(&args)?;
        let report = report_of(&args);
        args.patterns
            .sort_positionals(cx, &mut args.pattern, &mut args.paths);
        // Here "no match" is itself the result, so trying another reading would change the answer.
        let miss_is_answer = args.invert_match || args.quiet || report == GrepReport::FilesWithout;
        let patterns = args
            .patterns
            .validate(cx, args.pattern.take(), miss_is_answer)?;

        let mut area = args.area.validate()?;
        area.binaries |= args.text;
        if args.text && area.documents == Documents::Named {
            area.documents = Documents::Never;
        }
        let (dashes, paths): (Vec<_>, Vec<_>) = args
            .paths
            .iter()
            .cloned()
            .partition(|path| path.as_os_str() == "-");
        let stdin = if !dashes.is_empty() {
            StdinUse::Named
        } else if paths.is_empty() && !args.patterns.reads_stdin() {
            StdinUse::IfPiped
        } else {
            StdinUse::Never
        };
        Ok(Self {
            patterns,
            area,
            paths,
            stdin,
            report,
            is_quiet: args.quiet,
            paging: args.paging,
            placement: placement_of(&args),
            numbers_lines: !args.no_line_number && (args.line_number || !args.no_filename),
            null: args.null,
            unused_flag_notice: unused_flag_notice(&args, report),
            invert: args.invert_match,
            max_count: args.max_count,
        })
    }

    /// The search with one reading of the patterns.
    pub fn search<'a>(&self, attempt: &'a Attempt) -> Search<'a> {
        let mut search = attempt.search(&self.area);
        search.max_count = self.max_count;
        search.scan.invert = self.invert;
        if let GrepReport::Lines(options) = self.report {
            search.scan.numbered = true;
            search.scan.before = options.before;
            search.scan.after = options.after;
        }
        search
    }
}

/// Refuses the flags that mean one thing to ripgrep and another to GNU grep, where nothing tells which.
fn refuse_double_meanings(args: &Grep) -> Result<()> {
    if args.follow_or_without && !args.area.asks_for_recursion() {
        return Err(Code::Usage.error("-L has two meanings").hint(phrase![
            "say ",
            flag("files_without_match"),
            " for GNU grep's, or ",
            flag("follow"),
            " for ripgrep's"
        ]));
    }
    if args.area.search_zip && (args.patterns.perl_regexp || args.only_matching) {
        return Err(Code::Usage
            .error("-z searches archives and documents here, and does not go with -P or -o")
            .hint(phrase![
                "to match across lines, use ",
                flag("multiline"),
                " (-U)"
            ]));
    }
    Ok(())
}

fn report_of(args: &Grep) -> GrepReport {
    let counts_parts = args.count_matches || (args.count && args.only_matching);
    if args.files_without_match || args.follow_or_without {
        GrepReport::FilesWithout
    } else if args.files_with_matches || args.quiet {
        GrepReport::FilesWith
    } else if counts_parts && !args.invert_match {
        GrepReport::CountMatches
    } else if args.count || args.count_matches {
        GrepReport::CountLines
    } else {
        GrepReport::Lines(LineOptions {
            before: args.before_context.or(args.context).unwrap_or(0),
            after: args.after_context.or(args.context).unwrap_or(0),
            only_matching: args.only_matching && !args.invert_match,
            names_symbols: args.show_function,
            binaries_as_text: args.text,
        })
    }
}

fn placement_of(args: &Grep) -> Option<PathPlacement> {
    if args.no_filename {
        Some(PathPlacement::Never)
    } else if args.no_heading {
        Some(PathPlacement::OnEachLine)
    } else if args.heading {
        Some(PathPlacement::AsHeadings)
    } else {
        None
    }
}

/// The notice for a flag such as `-C2` beside `-l`. Both greps accept that, so it is not refused.
fn unused_flag_notice(args: &Grep, report: GrepReport) -> Option<Phrase> {
    if args.quiet || matches!(report, GrepReport::Lines(_)) {
        return None;
    }
    let flags = [
        ("context", args.context.is_some()),
        ("before_context", args.before_context.is_some()),
        ("after_context", args.after_context.is_some()),
        ("show_function", args.show_function),
    ];
    let (name, _) = flags.into_iter().find(|(_, is_given)| *is_given)?;
    Some(phrase![
        arg_name(name),
        " does nothing where no lines are shown"
    ])
}
