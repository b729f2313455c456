//! Recognises the lines of a command's output that report an error.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Regex, RegexBuilder};
use regex_automata::MatchKind;
use regex_automata::util::prefilter::Prefilter;

use super::screen::{Screen, character_start};

/// How much of a long line is judged and shown, on either side of its telling word.
const WINDOW: usize = 250;

/// Every error line holds one of these. At four bytes or more each, they can be searched for at
/// gigabytes a second, which the patterns below cannot.
const COMMON_CLUES: &str = "rror|RROR|FAIL|failed|panic|atal|FATAL|xception";
const OTHER_CLUES: &str = "ERR!|Fail|fail|Traceback|CRITICAL|*** |E   |not ok|undefined|E: Un|Killed|● |Segmentation|borted|denied|not found|No such|annot |✗ |✕ |✖ | × ";

static COMMON: LazyLock<Option<Prefilter>> = LazyLock::new(|| any_of(&[COMMON_CLUES]));
static ALL: LazyLock<Option<Prefilter>> = LazyLock::new(|| any_of(&[COMMON_CLUES, OTHER_CLUES]));

/// The forms in which compilers, test runners and runtimes report errors.
static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i:(?:^|[\s:\[(])(?:error|fatal|panic)(?:\[\w+\]| [a-z]+\d+)?:(?:\s|$))",
        r"|\w(?:Error|Exception)(?::\s|$)|\b(?:ERROR|FAIL|FAILED|FAILURE|FATAL|CRITICAL)\b|ERR!",
        r"|panicked at|^Traceback|[Aa]ssertion.* failed|: \*\*\* |^E   |^\s*(?:not ok|✗|✕|✖|×)",
        r"|^E: |^Killed$|^\s*● .* › |undefined(?::| reference| symbol| name)|Segmentation fault|command not found",
    ))
});

/// Words of failure that stand alone, and so are no part of a name, path or flag.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?i)(?:^|[\s\[("=])(?:errors?|fail|failed|failures?|fatal|panic|exception|aborted|denied|cannot"#,
        r#"|not found|no such file)(?:[\s\])":,!]|\.?$)"#,
    ))
});

static SUCCESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\.\.\. ok$|\bPASSED\b|^\s*(?:ok |--- PASS|✓|✔)"));

fn any_of(clues: &[&str]) -> Option<Prefilter> {
    Prefilter::new(
        MatchKind::LeftmostFirst,
        &clues
            .iter()
            .flat_map(|words| words.split('|'))
            .collect::<Vec<_>>(),
    )
}

#[expect(clippy::expect_used, reason = "the patterns are constants, and tested")]
fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source)
        .unicode(false)
        .build()
        .expect("a valid pattern")
}

/// A line that seems to report an error.
pub struct Trouble {
    /// Where the line starts in the text that was searched.
    pub start: usize,
    /// The line, or of a long one the part that tells.
    pub text: String,
    /// Which form of error report it has, such as `FAILED` or `error:`; none if it only mentions one.
    pub form: Option<u64>,
}

impl Trouble {
    /// Equal for lines that differ only in their numbers.
    pub fn shape(&self) -> u64 {
        shape_of(self.text.as_bytes())
    }
}

fn shape_of(text: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(
        &text
            .iter()
            .copied()
            .filter(|byte| !byte.is_ascii_digit())
            .collect::<Vec<_>>(),
    )
}

/// The error lines of `text`, in order. It may still hold escape codes.
pub fn find(text: &[u8]) -> impl Iterator<Item = Trouble> {
    verdicts(ALL.as_ref(), text).flatten()
}

/// A verdict on each line with one of the commonest clues: quick enough to keep up with a flood.
pub fn skim(text: &[u8]) -> impl Iterator<Item = Option<Trouble>> {
    verdicts(COMMON.as_ref(), text)
}

fn verdicts(clues: Option<&Prefilter>, text: &[u8]) -> impl Iterator<Item = Option<Trouble>> {
    let (mut from, mut start) = (0, 0);
    std::iter::from_fn(move || {
        let clue = clues?.find(text, (from..text.len()).into())?.start;
        start = text[from..clue]
            .rfind_byte(b'\n')
            .map_or(start, |newline| from + newline + 1);
        let ahead = &text[clue..character_start(text, text.len().min(clue + WINDOW))];
        from = clue + ahead.find_byte(b'\n').unwrap_or(ahead.len()).max(1);
        let first = character_start(text, start.max(clue.saturating_sub(WINDOW)));
        Some(judge(text, start, first..from))
    })
}

fn judge(text: &[u8], start: usize, window: Range<usize>) -> Option<Trouble> {
    let line = Screen::clean(&text[window.clone()]);
    let form = REPORT
        .find(&line)
        .map(|words| shape_of(words.as_bytes().trim_ascii()));
    if (form.is_none() && !MENTION.is_match(&line)) || SUCCESS.is_match(&line) {
        return None;
    }
    let before = if window.start > start { "…" } else { "" };
    let after = if text.get(window.end).is_some_and(|&byte| byte != b'\n') {
        "…"
    } else {
        ""
    };
    Some(Trouble {
        start,
        text: format!("{before}{}{after}", line.as_bstr()),
        form,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(line: &str) -> Option<bool> {
        find(line.as_bytes())
            .next()
            .map(|trouble| trouble.form.is_some())
    }

    #[test]
    fn tells_reports_from_mentions_and_names() {
        for line in [
            "src/x.c:3:1: error: boom",
            "\x1b[1m\x1b[31merror[E0308]\x1b[0m: mismatched types",
            "a.ts(1,5): error TS2322: no",
            "thread 'x' panicked at src/lib.rs:2:5:",
            "test parse::nested ... FAILED",
            "E       assert 1 == 2",
            "ValueError: bad",
            "make[1]: *** [Makefile:2: all] Error 1",
            "--- FAIL: TestSum (0.00s)",
            "./main.go:5:2: undefined: foo",
            "  ● Suite › adds",
            "E: Unable to locate package x",
        ] {
            assert_eq!(verdict(line), Some(true), "{line}");
        }
        assert_eq!(verdict("upload failed, trying again"), Some(false));
        for line in [
            "cc -Werror -c error.c",
            "test error::tests::fails ... ok",
            "t.py::test[ERROR] PASSED [ 1%]",
        ] {
            assert_eq!(verdict(line), None, "{line}");
        }
    }

    #[test]
    fn a_long_line_shows_the_part_that_tells() {
        let line = format!("first\n{0} error: boom {0}\n", "é".repeat(5000));
        let found: Vec<_> = find(line.as_bytes()).collect();
        assert_eq!((found.len(), found[0].start), (1, 6));
        assert!(
            found[0].text.starts_with("…é")
                && found[0].text.contains("boom")
                && found[0].text.ends_with("é…")
        );
    }
}
