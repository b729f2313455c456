//! The arguments of `grep`: ripgrep's flags, with ripgrep's meaning.

use std::io::Read;
use std::path::PathBuf;

use clap::{ArgAction, Args};
use encoding_rs::Encoding;

use crate::content::text::encoding_for;
use crate::error::{About, Code, Result};
use crate::output::Name;
use crate::search::{Case, Filter, PatternOptions, ScanOptions, WalkOptions};
use crate::tools::JsonArg;
use crate::tools::{Context, Paging, RARE, Walking};

const LARGEST_PATTERN_FILE: u64 = 16 << 20;
const CASES: [&str; 3] = ["ignore_case", "smart_case", "case_sensitive"];
const MODES: [&str; 4] = [
    "files_with_matches",
    "files_without_match",
    "count",
    "count_matches",
];

/// Search file contents by regex
#[derive(Args, Debug)]
#[command(disable_help_flag = true)]
pub struct Grep {
    /// Regex, as in ripgrep
    #[arg(required_unless_present_any = ["regexp", "file"], add = JsonArg::aliases(&["query", "regex"]).keeps_blank().required())]
    pattern: Option<std::ffi::OsString>,
    /// Files or folders
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Plain text, no regex
    #[arg(short = 'F', long)]
    fixed_strings: bool,
    /// Any case
    #[arg(short, long, overrides_with_all = CASES, add = JsonArg::aliases(&["case_insensitive"]))]
    ignore_case: bool,
    /// Whole words
    #[arg(short, long)]
    word_regexp: bool,
    /// Only matching files; !GLOB excludes
    #[arg(short, long, visible_alias = "include", value_name = "GLOB", add = JsonArg::PLAIN.may_be_encoded())]
    glob: Vec<String>,
    /// Lines round each match
    #[arg(short = 'C', long, value_name = "N")]
    context: Option<usize>,
    /// Only list files
    #[arg(short = 'l', long, overrides_with_all = MODES)]
    files_with_matches: bool,
    /// Only count per file
    #[arg(short, long, overrides_with_all = MODES)]
    count: bool,
    /// Name the definition round each match
    #[arg(short = 'p', long)]
    pub show_function: bool,
    /// Only definitions
    #[arg(long)]
    pub defs: bool,
    #[command(flatten)]
    pub paging: Paging,
    #[command(flatten)]
    walking: Walking,
    /// A pattern; all positionals are then paths
    #[arg(short = 'e', long, value_name = "PATTERN", help_heading = RARE)]
    regexp: Vec<String>,
    /// A file of patterns, one to a line
    #[arg(short, long, value_name = "PATH", help_heading = RARE)]
    file: Vec<PathBuf>,
    /// Any case, unless the pattern has a capital
    #[arg(short = 'S', long, overrides_with_all = CASES, help_heading = RARE)]
    smart_case: bool,
    /// Exact case, as by default
    #[arg(short = 's', long, overrides_with_all = CASES, help_heading = RARE, add = JsonArg::PLAIN.opposite_of("ignore_case"))]
    case_sensitive: bool,
    /// Whole lines
    #[arg(short = 'x', long, help_heading = RARE)]
    line_regexp: bool,
    /// The lines that do not match
    #[arg(short = 'v', long, help_heading = RARE)]
    invert_match: bool,
    /// Only the matching parts
    #[arg(short, long, help_heading = RARE)]
    pub only_matching: bool,
    /// Let a match span lines
    #[arg(short = 'U', long, help_heading = RARE)]
    multiline: bool,
    /// At most N matching lines per file
    #[arg(short, long, value_name = "N", help_heading = RARE)]
    max_count: Option<u64>,
    /// Lines after each match
    #[arg(short = 'A', long, value_name = "N", help_heading = RARE)]
    after_context: Option<usize>,
    /// Lines before each match
    #[arg(short = 'B', long, value_name = "N", help_heading = RARE)]
    before_context: Option<usize>,
    /// Only list the files with no match
    #[arg(long, overrides_with_all = MODES, help_heading = RARE)]
    files_without_match: bool,
    /// Count matches, not lines
    #[arg(long, overrides_with_all = MODES, help_heading = RARE)]
    count_matches: bool,
    /// Only set the exit status
    #[arg(short, long, help_heading = RARE)]
    quiet: bool,
    /// Only files of a type, such as rust or py
    #[arg(short, long, value_name = "TYPE", value_delimiter = ',', help_heading = RARE, add = JsonArg::PLAIN.may_be_encoded())]
    r#type: Vec<String>,
    /// No files of a type
    #[arg(short = 'T', long, value_name = "TYPE", value_delimiter = ',', help_heading = RARE)]
    type_not: Vec<String>,
    /// Like --glob, in any case
    #[arg(long, value_name = "GLOB", help_heading = RARE)]
    iglob: Vec<String>,
    /// Leave out folders that match a glob
    #[arg(long, value_name = "GLOB", help_heading = RARE)]
    exclude_dir: Vec<String>,
    /// A folder's own files are depth 1
    #[arg(short = 'd', long, value_name = "N", help_heading = RARE)]
    max_depth: Option<usize>,
    /// Do not enter subfolders
    #[arg(long, help_heading = RARE)]
    no_recursive: bool,
    /// Include ignored files; three times, binary ones too
    #[arg(short, long, action = ArgAction::Count, help_heading = RARE)]
    unrestricted: u8,
    /// Show matches in binary files as text
    #[arg(short = 'a', long, help_heading = RARE)]
    pub text: bool,
    /// For files that are not UTF-8 and have no BOM
    #[arg(long, value_name = "LABEL", value_parser = encoding_for, help_heading = RARE)]
    encoding: Option<&'static Encoding>,
    /// Use neither the index nor its watcher
    #[arg(long, help_heading = RARE)]
    pub no_index: bool,
    /// Put the path on each line: PATH:LINE:TEXT
    #[arg(long, help_heading = RARE)]
    pub no_heading: bool,
    /// Leave out paths and, without -n, line numbers
    #[arg(short = 'h', long, help_heading = RARE)]
    pub no_filename: bool,
    /// Leave out line numbers
    #[arg(short = 'N', long, help_heading = RARE)]
    no_line_number: bool,
    /// End each path with NUL
    #[arg(short = '0', short_alias = 'Z', long, help_heading = RARE)]
    pub null: bool,
    #[arg(long, hide = true)]
    multiline_dotall: bool,
    #[arg(short = 'n', long, hide = true, overrides_with = "no_line_number")]
    line_number: bool,
    #[arg(
        short,
        long,
        hide = true,
        short_alias = 'R',
        alias = "dereference-recursive"
    )]
    recursive: bool,
    /// To ripgrep `--follow`, and to grep, whose users also say `-r`, `--files-without-match`.
    #[arg(short = 'L', hide = true)]
    follow_or_without: bool,
    /// Habits that ask for what is so anyway.
    #[arg(short = 'E', long, hide = true, short_aliases = ['H', 'I', 'P'], aliases = ["with-filename", "heading", "crlf", "no-messages", "line-buffered"])]
    extended_regexp: bool,
    #[arg(long, hide = true, value_parser = ["without-match"])]
    binary_files: Option<String>,
    #[arg(long, hide = true, value_parser = ["path"])]
    sort: Option<String>,
    /// Print help
    #[arg(long, action = ArgAction::Help)]
    help: Option<bool>,
}

/// What is reported of the matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Lines,
    FilesWith,
    FilesWithout,
    CountLines,
    CountMatches,
}

impl Grep {
    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    pub fn reads_patterns_from_stdin(&self) -> bool {
        self.file.iter().any(|path| path.as_os_str() == "-")
    }

    pub fn mode(&self) -> Mode {
        match () {
            () if self.files_without_match || (self.follow_or_without && self.recursive) => {
                Mode::FilesWithout
            }
            () if self.files_with_matches || self.quiet => Mode::FilesWith,
            () if (self.count_matches || self.count && self.only_matching)
                && !self.invert_match =>
            {
                Mode::CountMatches
            }
            () if self.count || self.count_matches => Mode::CountLines,
            () => Mode::Lines,
        }
    }

    pub fn shows_line_numbers(&self) -> bool {
        !self.no_line_number && (self.line_number || !self.no_filename)
    }

    pub fn searches_binaries(&self) -> bool {
        self.text || self.unrestricted >= 3
    }

    /// Gathers the patterns. On the command line, a flag that gives one makes the first positional a path.
    pub fn take_patterns(&mut self, cx: &Context) -> Result<Vec<String>> {
        let mut patterns = std::mem::take(&mut self.regexp);
        match self.pattern.take() {
            Some(path)
                if cx.is_command_line() && !(patterns.is_empty() && self.file.is_empty()) =>
            {
                self.paths.insert(0, path.into())
            }
            Some(pattern) => patterns.push(pattern.into_string().map_err(|_| {
                Code::InvalidPattern
                    .error("the pattern is not valid UTF-8")
                    .hint(r"match other bytes as (?-u:\xE9)")
            })?),
            None => {}
        }
        for path in &self.file {
            let mut bytes = Vec::new();
            if path.as_os_str() == "-" {
                cx.stdin()?
                    .take(LARGEST_PATTERN_FILE)
                    .read_to_end(&mut bytes)
                    .about("stdin")?;
            } else {
                bytes = cx.workspace.existing(path)?.0.read(LARGEST_PATTERN_FILE)?.0;
            }
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            if is_malformed {
                return Err(Code::Encoding.error(format!(
                    "the patterns in {} are not valid UTF-8",
                    Name::of(path)
                )));
            }
            patterns.extend(text.lines().map(str::to_owned));
        }
        Ok(patterns)
    }

    pub fn pattern_options(&self) -> PatternOptions {
        let case = match (self.ignore_case, self.smart_case) {
            (true, _) => Case::Insensitive,
            (_, true) => Case::Smart,
            _ => Case::Sensitive,
        };
        let (fixed, word, whole_line) = (
            self.fixed_strings,
            self.word_regexp && !self.line_regexp,
            self.line_regexp,
        );
        PatternOptions {
            fixed,
            case,
            word,
            whole_line,
            multiline: self.multiline,
            dot_all: self.multiline_dotall,
        }
    }

    pub fn scan_options(&self) -> ScanOptions {
        let numbered = self.mode() == Mode::Lines;
        let context = |own: Option<usize>| own.or(self.context).filter(|_| numbered).unwrap_or(0);
        let (before, after) = (context(self.before_context), context(self.after_context));
        ScanOptions {
            invert: self.invert_match,
            before,
            after,
            max_count: self.max_count,
            numbered,
            checks_utf8: false,
            encoding: self.encoding,
        }
    }

    pub fn walk_options(&self) -> Result<WalkOptions> {
        let mut filter = Filter::default();
        self.glob
            .iter()
            .try_for_each(|glob| filter.glob(glob, false))?;
        self.iglob
            .iter()
            .try_for_each(|glob| filter.glob(glob, true))?;
        self.exclude_dir
            .iter()
            .try_for_each(|glob| filter.exclude(&format!("{}/", glob.trim_end_matches('/'))))?;
        filter.types(&self.r#type, &self.type_not)?;
        let options = self.walking.options(filter)?;
        let max_depth = if self.no_recursive {
            Some(1)
        } else {
            self.max_depth
        };
        let follow = options.follow || (self.follow_or_without && !self.recursive);
        Ok(WalkOptions {
            max_depth,
            follow,
            no_ignore: options.no_ignore || self.unrestricted > 0,
            ..options
        })
    }
}
