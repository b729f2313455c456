//! Recognises the lines of a command's output that report an error.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};
use regex_automata::MatchKind;
use regex_automata::util::prefilter::Prefilter;

use super::blocks::character_start;
use super::forms::shape_of;
use super::screen::VirtualScreen;

/// How many bytes of a long line are judged and shown, on either side of its clue.
const WINDOW: usize = 250;

/// Only lines with a clue are judged. A few fixed strings can be searched for at gigabytes a second,
/// which the patterns below cannot.
#[rustfmt::skip]
const COMMON_CLUES: &[&str] = &[
    "rror", "RROR", "FAIL", "failed", "panic", "atal", "FATAL", "xception", "  File \"",
];
#[rustfmt::skip]
const OTHER_CLUES: &[&str] = &[
    "ERR!", "Fail", "fail", "CRITICAL", "*** ", "** (", "E   ", "not ok", "undefined", "E: Un", "Killed",
    "Segmentation", "borted", "denied", "not found", "No such", "annot ", "● ", "✗ ", "✕ ", "✖ ", " × ",
    "e: file:", ".kt:", ".kts:", ".go:", ".rb:", "went wrong", "Caused by", "Uncaught", "  at ", "\tat ",
    "0) ", "1) ", "2) ", "3) ", "4) ", "5) ", "6) ", "7) ", "8) ", "9) ",
];

/// The ways in which compilers, test runners and runtimes report errors.
const REPORTS: &[&str] = &[
    // Most compilers and command-line programs
    r"(?i:(?:^|[\s:\[(])(?:error|fatal|panic)(?:\[\w+\]| [a-z]+\d+)?:(?:\s|$))",
    r"\b(?:ERROR|FAIL|FAILED|FAILURE|FATAL|CRITICAL)\b|ERR!",
    // Kotlin, apt, Go, linkers, make and Gradle
    r"^[eE]: |\.go:\d+:\d+: |undefined(?::| reference| symbol| name)|: \*\*\* |^\* What went wrong",
    // Exceptions and panics, then those of Ruby and Elixir
    r"\w(?:Error|Exception)(?::\s|$)|^Caused by:|\bUncaught |panicked at|[Aa]ssertion.* failed",
    r"\.rb:\d+:in .* \([A-Z][\w:]*\)$|^\*\* \(",
    // pytest, TAP, Jest and .NET
    r"^E   |^\s*(?:not ok|✗|✕|✖|×)|^\s*● .* › |^\s+Failed \S",
    // The numbered failures of mocha, RSpec, JUnit and PHPUnit, and mocha's count
    r"^\s*\d+\) |^\s*\d+ failing$",
    // The shell
    r"^Killed$|Segmentation fault|command not found",
];

static COMMON: LazyLock<Option<Prefilter>> = LazyLock::new(|| any_of(COMMON_CLUES));
static ALL: LazyLock<Option<Prefilter>> =
    LazyLock::new(|| any_of(&[COMMON_CLUES, OTHER_CLUES].concat()));
static REPORT: LazyLock<Regex> = LazyLock::new(|| pattern(&REPORTS.join("|")));

/// Words of failure that stand alone, and so are no part of a name, path or flag.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?i)(?:^|[\s\[("=])(?:errors?|fail|failed|failures?|fatal|panic|exception|aborted|denied|cannot"#,
        r#"|not found|no such file)(?:[\s\])":,!]|\.?$)"#,
    ))
});

/// A test that passed, whatever its name says.
static SUCCESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\.\.\. ok$|\bPASSED\b|^\s*(?:ok |--- PASS|✓|✔)"));

/// A call in one of Python's tracebacks.
static PYTHON_CALL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"  File ".*", line \d+(?:, in |$)"#));

fn any_of(clues: &[&str]) -> Option<Prefilter> {
    Prefilter::new(MatchKind::LeftmostFirst, clues)
}

#[expect(clippy::expect_used, reason = "the patterns are constants, and tested")]
fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source)
        .unicode(false)
        .build()
        .expect("a valid pattern")
}

/// Why a line is taken for an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorSign {
    /// It has a marker such as `FAILED` or `error:`, of which this is the hash.
    Marker(u64),
    /// It ends a traceback of this many lines, whatever its words.
    AfterTraceback(u64),
    /// A stack trace follows it, whatever its words.
    BeforeStackTrace,
    /// It only has a word such as "failed".
    Mention,
}

/// A line that seems to report an error.
pub struct ErrorLine {
    /// The line, or of a long one the part that tells.
    pub text: String,
    /// Where that starts in what was scanned.
    pub start: usize,
    pub sign: ErrorSign,
}

/// A Python traceback whose last line has yet to come.
struct Traceback {
    /// The width of what leads each of its lines, such as a container's name.
    prefix_width: usize,
    lines: u64,
}

/// Finds the error lines in the blocks of a log, which may still hold escape codes.
pub struct ErrorScanner {
    clues: Option<&'static Prefilter>,
    traceback: Option<Traceback>,
    lines_judged: usize,
}

impl ErrorScanner {
    /// A scanner for every kind of error line.
    pub fn thorough() -> Self {
        Self::with(ALL.as_ref())
    }

    /// A scanner for the commonest kinds, which keeps up with a flood.
    pub fn quick() -> Self {
        Self::with(COMMON.as_ref())
    }

    fn with(clues: Option<&'static Prefilter>) -> Self {
        Self {
            clues,
            traceback: None,
            lines_judged: 0,
        }
    }

    /// How many lines had a clue. Each costs far more than a line without one.
    pub fn lines_judged(&self) -> usize {
        self.lines_judged
    }

    /// The error lines of the next block, in order.
    pub fn scan(&mut self, block: &[u8]) -> Vec<ErrorLine> {
        let mut found = Vec::new();
        let mut position = self.follow_traceback(block, 0, &mut found);
        let mut line_start = position;
        while let Some(clue) = self.next_clue(block, position) {
            if let Some(newline) = block[position..clue].rfind_byte(b'\n') {
                line_start = position + newline + 1;
            }
            let window = ClueWindow::round(block, line_start, clue);
            position = window.range.end.max(clue + 1);
            self.lines_judged += 1;

            if let Some(call) = PYTHON_CALL.find(&window.text) {
                self.traceback = Some(Traceback {
                    prefix_width: call.start(),
                    // This line, and the one that says "Traceback".
                    lines: 2,
                });
                position = self.follow_traceback(block, next_line(block, position), &mut found);
                line_start = position;
            } else if is_stack_frame(&window.text) {
                report_line_above(block, line_start, &mut found);
            } else if let Some(sign) = sign_in(&window.text) {
                found.push(window.into_error(sign));
            }
        }
        found
    }

    fn next_clue(&self, block: &[u8], position: usize) -> Option<usize> {
        let clue = self.clues?.find(block, (position..block.len()).into())?;
        Some(clue.start)
    }

    /// Reads the rest of an open traceback from the line at `position`, and returns the position after it.
    ///
    /// Its first line that is not indented names the exception.
    fn follow_traceback(
        &mut self,
        block: &[u8],
        mut position: usize,
        found: &mut Vec<ErrorLine>,
    ) -> usize {
        while position < block.len()
            && let Some(traceback) = &mut self.traceback
        {
            let window = ClueWindow::round(block, position, position);
            position = next_line(block, position);
            let first_byte = window.text.get(traceback.prefix_width);
            if first_byte.is_none_or(u8::is_ascii_whitespace) {
                traceback.lines += 1;
            } else {
                found.push(window.into_error(ErrorSign::AfterTraceback(traceback.lines)));
                self.traceback = None;
            }
        }
        position
    }
}

/// A line, or of a long one the part round its clue.
struct ClueWindow {
    range: Range<usize>,
    /// Without escape codes.
    text: Vec<u8>,
    starts_line: bool,
    ends_line: bool,
}

impl ClueWindow {
    fn round(block: &[u8], line_start: usize, clue: usize) -> Self {
        let start = character_start(block, clue.saturating_sub(WINDOW)).max(line_start);
        let limit = character_start(block, block.len().min(clue + WINDOW));
        let newline = block[clue..limit].find_byte(b'\n');
        let end = newline.map_or(limit, |newline| clue + newline);
        Self {
            range: start..end,
            text: VirtualScreen::clean(&block[start..end]),
            starts_line: start == line_start,
            ends_line: block.get(end).is_none_or(|&byte| byte == b'\n'),
        }
    }

    fn into_error(self, sign: ErrorSign) -> ErrorLine {
        let before = if self.starts_line { "" } else { "…" };
        let after = if self.ends_line { "" } else { "…" };
        ErrorLine {
            text: format!("{before}{}{after}", self.text.as_bstr()),
            start: self.range.start,
            sign,
        }
    }
}

/// The start of the line after the one that holds `position`.
fn next_line(block: &[u8], position: usize) -> usize {
    match block[position..].find_byte(b'\n') {
        Some(newline) => position + newline + 1,
        None => block.len(),
    }
}

fn sign_in(line: &[u8]) -> Option<ErrorSign> {
    let sign = match REPORT.find(line) {
        Some(marker) => ErrorSign::Marker(shape_of(marker.as_bytes().trim_ascii())),
        None if MENTION.is_match(line) => ErrorSign::Mention,
        None => return None,
    };
    if SUCCESS.is_match(line) {
        return None;
    }
    Some(sign)
}

/// Whether `line` is a call in a stack trace of Java, JavaScript or .NET.
fn is_stack_frame(line: &[u8]) -> bool {
    !line.starts_with(b"at ") && line.trim_ascii_start().starts_with(b"at ")
}

/// Reports the line above a stack frame as the exception, unless it is a frame too or was reported.
fn report_line_above(block: &[u8], frame_start: usize, found: &mut Vec<ErrorLine>) {
    let Some(above) = block[..frame_start].lines_with_terminator().next_back() else {
        return;
    };
    let start = frame_start - above.len();
    let is_reported = found.last().is_some_and(|last| last.start >= start);
    let window = ClueWindow::round(block, start, start);
    if !is_reported && !is_stack_frame(&window.text) && !window.text.trim_ascii().is_empty() {
        found.push(window.into_error(ErrorSign::BeforeStackTrace));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sign_of(line: &str) -> Option<ErrorSign> {
        let found = ErrorScanner::thorough().scan(line.as_bytes());
        found.first().map(|error| error.sign)
    }

    #[test]
    fn the_reports_of_common_tools_have_markers() {
        #[rustfmt::skip]
        let cases = [
            ("gcc", "src/x.c:3:1: error: boom"),
            ("rustc in colour", "\x1b[1m\x1b[31merror[E0308]\x1b[0m: mismatched types"),
            ("tsc", "a.ts(1,5): error TS2322: no"),
            ("a panic", "thread 'x' panicked at src/lib.rs:2:5:"),
            ("cargo test", "test parse::nested ... FAILED"),
            ("pytest", "E       assert 1 == 2"),
            ("Python", "ValueError: bad"),
            ("make", "make[1]: *** [Makefile:2: all] Error 1"),
            ("go test", "--- FAIL: TestSum (0.00s)"),
            ("go build", "./main.go:5:2: declared and not used: x"),
            ("Jest", "  ● Suite › adds"),
            ("apt", "E: Unable to locate package x"),
            ("Kotlin", "e: file:///app/Main.kt:3:5 Unresolved reference 'total'."),
            ("older Kotlin", "e: /app/Main.kt: (3, 5): Unresolved reference: total"),
            ("mocha", "  12) Cart adds up:"),
            ("mocha's count", "  2 failing"),
            ("Ruby", "a.rb:3:in 'Object#pay': order gone (NoSuchOrder)"),
        ];
        for (tool, line) in cases {
            assert!(
                matches!(sign_of(line), Some(ErrorSign::Marker(_))),
                "{tool}"
            );
        }
    }

    #[test]
    fn a_word_of_failure_is_only_a_mention() {
        assert_eq!(
            sign_of("upload failed, trying again"),
            Some(ErrorSign::Mention)
        );
    }

    #[test]
    fn a_name_is_no_error() {
        let cases = [
            ("a flag and a file", "cc -Werror -c error.c"),
            ("a Rust test", "test error::tests::fails ... ok"),
            ("a pytest parameter", "t.py::test[ERROR] PASSED [ 1%]"),
        ];
        for (name, line) in cases {
            assert_eq!(sign_of(line), None, "{name}");
        }
    }

    #[test]
    fn a_traceback_may_span_blocks() {
        let mut scanner = ErrorScanner::thorough();
        assert!(
            scanner
                .scan(b"  File \"a.py\", line 3, in pay\n")
                .is_empty()
        );
        assert_eq!(
            scanner.scan(b"    pay()\nGone: 7\nnext\n")[0].text,
            "Gone: 7"
        );
    }

    #[test]
    fn a_long_line_shows_the_part_that_tells() {
        let line = format!("first\n{0} error: boom {0}\n", "é".repeat(5000));
        let found = ErrorScanner::thorough().scan(line.as_bytes());
        assert_eq!(found.len(), 1);
        let text = &found[0].text;
        assert!(text.starts_with("…é") && text.contains("boom") && text.ends_with("é…"));
    }
}
