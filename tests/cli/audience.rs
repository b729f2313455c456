//! A reader gets a bounded reply, and a program a whole one.

use crate::sandbox::{AT, Sandbox};

/// More than any tool's page.
const FILES: usize = 450;

/// The number of lines that `script` prints in a workspace of [`FILES`] files, to a host that
/// captures its output.
fn lines_printed(script: &str) -> usize {
    let sandbox = Sandbox::new();
    for number in 0..FILES {
        sandbox.put(format!("f{number:03}"), "hit\n");
    }
    let script = format!("at() {{ \"$0\" \"$@\"; }}; {script}");
    let done = sandbox
        .program("sh", &["-c", &script, AT])
        .output()
        .unwrap();
    String::from_utf8(done.stdout).unwrap().lines().count()
}

#[test]
fn a_program_gets_everything() {
    let cases = [
        ("a pipe", "at glob 'f*' | cat"),
        ("both streams", "at grep -l hit 2>&1 | cat"),
        ("a substitution", "for name in $(at find f); do echo; done"),
        (
            "a loop into a pipe",
            "for word in hit; do at grep -c $word; done | cat",
        ),
        ("JSON", "at --json glob 'f*' | grep -o '\"f[0-9]'"),
    ];
    for (case, script) in cases {
        assert_eq!(lines_printed(script), FILES, "{case}");
    }
}

#[test]
fn a_reader_gets_a_page() {
    let cases = [
        ("a host", "at glob 'f*'; true"),
        ("a file", "at glob 'f*' >../list; cat ../list"),
    ];
    for (case, script) in cases {
        assert_eq!(lines_printed(script), 100, "{case}");
    }
}

#[test]
fn a_bound_that_was_asked_for_holds_in_a_pipe() {
    assert_eq!(lines_printed("at glob 'f*' --limit 7 | cat"), 7);
    let cases = [
        ("the flag", "at glob 'f*' --max-bytes 1000 | cat"),
        (
            "the environment",
            "export AT_MAX_BYTES=1000; at glob 'f*' | cat",
        ),
    ];
    for (case, script) in cases {
        assert!((1..200).contains(&lines_printed(script)), "{case}");
    }
}
