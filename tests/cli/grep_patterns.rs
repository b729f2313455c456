//! How `grep` reads a pattern, and how its flags compare with GNU grep's.

use proptest::prelude::*;

use crate::grep::lines_of;
use crate::sandbox::{Sandbox, seeded, snapshot};

const TEXT: &str = r"def add(value, arg):
foo
bar
x || y
FOO
foobar food
a+b aab
fn main() {
$HOME/x[0]
abab é
back\slash

*star ^hat
";

fn project() -> Sandbox {
    Sandbox::with(&[("a", TEXT), ("b", "other\nbar\n"), ("c", "none\n")])
}

#[test]
fn each_reading_is_tried_in_turn() {
    let ws = project();
    let cases: [(&str, &str, &[u64]); 16] = [
        ("our own reading wins", "a+b", &[7, 10]),
        ("GNU's or", r"^foo$\|^bar", &[2, 3]),
        ("parentheses as text", "def add(value, arg):", &[1]),
        ("an invalid regex with a wildcard", "def .*(", &[1]),
        ("an invalid regex with GNU's or", r"add(\|main(", &[1, 8]),
        ("a dollar inside", "$HOME", &[9]),
        ("plain text last", "x[0", &[9]),
        ("a backslash at the end", r"back\", &[11]),
        ("our escapes beside GNU's or", r"x\[\d\|zzz", &[9]),
        ("bars that exist", r"\|\|", &[4]),
        ("not where GNU's matches every line", r"^\|", &[]),
        ("not with escaped parentheses", r"foo\(\)", &[]),
        ("not with a bare bar", "x (||) z|q", &[]),
        ("a class keeps its escapes", r"[\t\r]", &[]),
        ("a tab is no t", r"\t", &[]),
        ("a digit is no d", r"foo\d", &[]),
    ];
    for (case, pattern, expected) in cases {
        assert_eq!(
            lines_of(&ws.ok(&["grep", pattern, "a"])),
            expected,
            "{case}"
        );
    }
}

#[test]
fn a_later_reading_is_announced() {
    snapshot!(project().session(&[
        r"grep ^foo$\|^bar a",
        "grep main( a",
        "grep f.*( a",
        r"grep -e foo\|bar -e FOO a",
        "grep foo(?=bar) a",
    ]));
}

#[test]
fn where_a_miss_is_the_answer_a_doubtful_pattern_is_refused() {
    let ws = project();
    for flag in ["-v", "-q", "--files-without-match"] {
        for pattern in [r"foo\|bar", "main("] {
            ws.fails("invalid_pattern", &["grep", flag, pattern]);
        }
    }
    assert_eq!(ws.ok(&["grep", "-q", "add(value, arg)"])["matched"], false);
    assert_eq!(ws.ok(&["grep", "-v", r"none\\|x", "c"])["total"], 1);
}

#[test]
fn a_pipe_gets_the_readings_too() {
    let ws = project();
    let long = format!("{}foo\n", "some padding\n".repeat(1_000_000));
    let cases = [
        ("GNU's reading", "foo\nx\nbar", &[1_u64, 3][..]),
        ("ours, found after GNU's", "foo\nfoo|bar\n", &[2]),
        ("more than is held", &long, &[1_000_001]),
    ];
    for (case, input, expected) in cases {
        assert_eq!(
            lines_of(&ws.ok_with(&["grep", r"foo\|bar"], input)),
            expected,
            "{case}"
        );
    }
}

/// Calls that must print what GNU grep prints.
const AS_IN_GNU_GREP: &[&[&str]] = &[
    &[r"foo\|bar"],
    &["-is", "foo"],
    &["-w", "foo"],
    &["-x", "bar"],
    &["-c", "bar"],
    &["-l", "bar"],
    &["-rL", "bar"],
    &["-m1", "-A1", "^foo"],
    &["-B1", "-A2", "bar"],
    &["-o", "fo*d*"],
    &["-Gv", r"foo\|bar"],
    &["-G", "a+b"],
    &["-G", r"\(ab\)\{2\}"],
    &["-G", r"\<\(ab\)\1\>"],
    &["-G", r"^*star\| ^hat"],
    &["-G", r"[\]s"],
    &["-G", "[][]0"],
    &["-G", "[[:space:]][[:alpha:]]$"],
    &["-E", "(ab){2}|a{,1}\\+"],
    &["-E", r"main\(\) {"],
    &["-E", r"x \|\| y"],
    &["-F", "-e", "[0]", "-e", "a+b"],
    &["-P", "foo(?!bar|$)"],
    &["-Po", r"add\(\K\w+"],
    &["-P", r"(ab)\1"],
];

/// GNU grep's output, if it is installed and takes these words.
fn gnu_grep(ws: &Sandbox, words: &[&str]) -> Option<String> {
    let version = ws.program("grep", &["--version"]).output().ok()?;
    if !version.stdout.starts_with(b"grep (GNU grep)") {
        return None;
    }
    let mut grep = ws.program("grep", &[&["-nH"], words].concat());
    let output = grep.env("LC_ALL", "C.UTF-8").output().unwrap();
    if output.status.code() == Some(2) {
        return None;
    }
    Some(String::from_utf8(output.stdout).unwrap())
}

fn our_grep(ws: &Sandbox, words: &[&str]) -> String {
    String::from_utf8(ws.run(&[&["grep", "--no-heading"], words].concat()).stdout).unwrap()
}

#[test]
fn borrowed_flags_do_what_they_do_in_gnu_grep() {
    let ws = project();
    for words in AS_IN_GNU_GREP {
        let words = [words, &["a", "b", "c"][..]].concat();
        if let Some(expected) = gnu_grep(&ws, &words) {
            // Like ripgrep, we list no file with a count of 0.
            assert_eq!(
                our_grep(&ws, &words),
                expected.replace("c:0\n", ""),
                "{words:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_basic_regex_matches_the_lines_that_it_matches_in_gnu_grep(
        pieces in prop::collection::vec(
            prop::sample::select(&[
                "a", "b", "o", ".", "a*", r"o\+", r"b\?", "+", "(", ")", "{", "|", r"\|", "^", "$",
                "[a-f]", "[^o]", r"\(ab\)", r"o\{2\}", r"\.", r"\w", " ",
            ][..]),
            1..5,
        )
    ) {
        let ws = project();
        let pattern = pieces.concat();
        let words = ["-G", "-e", &pattern, "a"];
        if let Some(expected) = gnu_grep(&ws, &words) {
            prop_assert_eq!(our_grep(&ws, &words), expected);
        }
    }
}
