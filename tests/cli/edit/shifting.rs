//! New text moves to the indentation of its place.

use proptest::collection::vec;
use proptest::prelude::*;

use super::{Case, block};
use crate::sandbox::{Sandbox, seeded};

#[test]
fn new_text_is_shifted_as_the_old_text_was() {
    let cases = [
        Case {
            name: "too little",
            before: "    if a:\n        b\n",
            old: "if a:\n    b",
            new: "if a:\n    if c:\n        b",
            after: "    if a:\n        if c:\n            b\n",
        },
        Case {
            name: "too much",
            before: "a\nb\n",
            old: "    a\n    b",
            new: "    a\n        c",
            after: "a\n    c\n",
        },
        Case {
            name: "spaces for tabs",
            before: "{\n\ta\n\tb\n}\n",
            old: "    a\n    b",
            new: "    a\n        c\n    b",
            after: "{\n\ta\n\t\tc\n\tb\n}\n",
        },
        Case {
            name: "two spaces for a tab",
            before: "{\n\t\ta\n\t\tb\n}\n",
            old: "a\nb",
            new: "a\n  c\nb",
            after: "{\n\t\ta\n\t\t\tc\n\t\tb\n}\n",
        },
        Case {
            name: "tabs for spaces",
            before: "f:\n  a\n  b\n",
            old: "\ta\n\tb",
            new: "\ta\n\t\tc",
            after: "f:\n  a\n    c\n",
        },
        Case {
            name: "alignment after tabs",
            before: "\t\ta\n\t\tb\n",
            old: "\ta\n\tb",
            new: "\tf(a,\n\t      c)\n\tb",
            after: "\t\tf(a,\n\t\t      c)\n\t\tb\n",
        },
        Case {
            name: "from inside the indentation",
            before: "        a\n",
            old: "    a",
            new: "    a\n    b",
            after: "        a\n        b\n",
        },
        Case {
            name: "the start of a line",
            before: "        a(1) # c\n",
            old: "    a(1)",
            new: "    b\n    a(2)",
            after: "        b\n        a(2) # c\n",
        },
        Case {
            name: "the exact indentation wins",
            before: "    a\n        a\n",
            old: "    a",
            new: "    b",
            after: "    b\n        a\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox, "f", &[]);
    }
}

#[test]
fn replacing_all_shifts_each_place_by_itself() {
    let cases = [
        Case {
            name: "several lines",
            before: "  a\n  b\n    a\n    b\n",
            old: "  a\n  b",
            new: "  a\n  c\n  b",
            after: "  a\n  c\n  b\n    a\n    c\n    b\n",
        },
        Case {
            name: "one line at the margin",
            before: "  a\n    a\n",
            old: "a",
            new: "if c:\n  a",
            after: "  if c:\n    a\n    if c:\n      a\n",
        },
        Case {
            name: "one indented line",
            before: "a\n    a\n",
            old: "  a",
            new: "  a\n  b",
            after: "a\nb\n    a\n    b\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox, "f", &["--all"]);
    }
}

#[test]
fn only_the_strings_that_the_new_text_opens_are_spared() {
    let cases = [
        (
            "a.py",
            Case {
                name: "a string",
                before: "def f():\n    a\n    b\n",
                old: "a\nb",
                new: "a\nx = \"\"\"\none\n\"\"\"\nb",
                after: "def f():\n    a\n    x = \"\"\"\none\n\"\"\"\n    b\n",
            },
        ),
        (
            "a.py",
            Case {
                name: "an argument",
                before: "def f():\n    a\n    b\n",
                old: "a\nb",
                new: "a\ng(\n    \"\"\"\none\"\"\")\nb",
                after: "def f():\n    a\n    g(\n        \"\"\"\none\"\"\")\n    b\n",
            },
        ),
        (
            "a.py",
            Case {
                name: "a docstring",
                before: "def f():\n    a\n    b\n",
                old: "a\nb",
                new: "a\ndef g():\n    \"\"\"One.\n\n    Two.\n    \"\"\"\nb",
                after: "def f():\n    a\n    def g():\n        \"\"\"One.\n\n        Two.\n        \"\"\"\n    b\n",
            },
        ),
        (
            "a.py",
            Case {
                name: "quotes in a comment",
                before: "def f():\n    a\n    b\n",
                old: "a\nb",
                new: "a\n# \"\"\"\nc\nb",
                after: "def f():\n    a\n    # \"\"\"\n    c\n    b\n",
            },
        ),
        (
            "a.py",
            Case {
                name: "a string in the old text",
                before: "    x = \"\"\"\n        one\n    \"\"\"\n",
                old: "x = \"\"\"\n    one\n\"\"\"",
                new: "x = \"\"\"\n    two\n\"\"\"",
                after: "    x = \"\"\"\n        two\n    \"\"\"\n",
            },
        ),
        (
            "a.py",
            Case {
                name: "inside a string",
                before: "    x = \"\"\"\n    a\n    b\n    \"\"\"\n    c\n",
                old: "b\n\"\"\"\nc",
                new: "b\nd\n\"\"\"\nc\ne",
                after: "    x = \"\"\"\n    a\n    b\n    d\n    \"\"\"\n    c\n    e\n",
            },
        ),
        (
            "a.py",
            Case {
                name: "a string that runs on",
                before: "    a\n    x = \"\"\"\n    b\n    \"\"\"\n",
                old: "a\nx = \"\"\"",
                new: "a\nx = \"\"\"\nc",
                after: "    a\n    x = \"\"\"\n    c\n    b\n    \"\"\"\n",
            },
        ),
        (
            "a.sh",
            Case {
                name: "a here-document",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\ncat <<END\nit's\nEND\nb",
                after: "f() {\n    a\n    cat <<END\nit's\nEND\n    b\n}\n",
            },
        ),
        (
            "a.sh",
            Case {
                name: "arithmetic",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\nx=$((1 << N))\ny=$#\nb",
                after: "f() {\n    a\n    x=$((1 << N))\n    y=$#\n    b\n}\n",
            },
        ),
        (
            "a.js",
            Case {
                name: "a template",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\nx = `${y.map(z => `\n${z}`)}\nend`\nb",
                after: "f() {\n    a\n    x = `${y.map(z => `\n${z}`)}\nend`\n    b\n}\n",
            },
        ),
        (
            "a.js",
            Case {
                name: "a regex",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\nx = /`/\ny\nb",
                after: "f() {\n    a\n    x = /`/\n    y\n    b\n}\n",
            },
        ),
        (
            "a.go",
            Case {
                name: "a raw string",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\nx := `\none`\nb",
                after: "f() {\n    a\n    x := `\none`\n    b\n}\n",
            },
        ),
        (
            "a.rs",
            Case {
                name: "a raw string",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\ng::<'a>('\"', r#\"\n\"one\"#);\nb",
                after: "f() {\n    a\n    g::<'a>('\"', r#\"\n\"one\"#);\n    b\n}\n",
            },
        ),
        (
            "a.rb",
            Case {
                name: "a here-document",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\nx = <<END\none\nEND\ny <<z\nw\nb",
                after: "f() {\n    a\n    x = <<END\none\nEND\n    y <<z\n    w\n    b\n}\n",
            },
        ),
        (
            "a.c",
            Case {
                name: "a comment",
                before: "f() {\n    a\n    b\n}\n",
                old: "a\nb",
                new: "a\n/*\n * it's\n */\nb",
                after: "f() {\n    a\n    /*\n     * it's\n     */\n    b\n}\n",
            },
        ),
        (
            "a.yml",
            Case {
                name: "a script in YAML",
                before: "run: |\n    a\n    b\n",
                old: "a\nb",
                new: "a\ncat <<END\none\nEND\nb",
                after: "run: |\n    a\n    cat <<END\n    one\n    END\n    b\n",
            },
        ),
        (
            "Makefile",
            Case {
                name: "a new rule",
                before: "all:\n\ta\n\tb\n",
                old: "a\nb",
                new: "a\nb\necho done: ok\n\nclean:\n\trm x",
                after: "all:\n\ta\n\tb\n\techo done: ok\n\nclean:\n\trm x\n",
            },
        ),
    ];
    let sandbox = Sandbox::new();
    for (file, case) in cases {
        case.check(&sandbox, file, &[]);
    }
}

#[test]
fn a_string_with_no_clear_end_is_not_shifted() {
    let sandbox = Sandbox::with(&[("a.sh", "f() {\n    a\n    b\n}\n")]);
    sandbox.fails(
        "invalid_input",
        &["edit", "a.sh", "a\nb", "a\ncat <<END\none\nb"],
    );
}

#[test]
fn new_lines_that_fit_every_place_are_taken_as_written() {
    let sandbox = Sandbox::with(&[("a", "    x\n    y\n    x\n"), ("b", "        x\n")]);
    sandbox.fails("ambiguous", &["edit", ".", "x", "x\n    z", "--all"]);
    sandbox.ok(&["edit", "a", "x", "x\n    z", "--all"]);
    assert_eq!(sandbox.get("a"), "    x\n    z\n    y\n    x\n    z\n");
}

/// A line of an edit: its sign in a hunk, and its depth.
type EditLine = (char, usize);

/// The lines that do not have the sign `other`, indented by `depth` more of `level`.
fn side(lines: &[EditLine], other: char, level: &str, depth: usize) -> String {
    let numbered = lines.iter().enumerate();
    let kept = numbered.filter(|(_, (sign, _))| *sign != other);
    let written = kept.map(|(n, (_, own))| format!("{}step({n})", level.repeat(own + depth)));
    written.collect::<Vec<_>>().join("\n")
}

/// The lines as a hunk, under a `header`.
fn hunk(header: &str, lines: &[EditLine], level: &str, depth: usize) -> String {
    let mut patch = format!("{header}\n@@\n");
    for (n, (sign, own)) in lines.iter().enumerate() {
        patch += &format!("{sign}{}step({n})\n", level.repeat(own + depth));
    }
    patch
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_shifted_edit_gives_the_same_bytes_as_flags_a_block_or_a_hunk(
        rest in vec((prop::sample::select(vec![' ', '-', '+']), 0..3_usize), 0..5),
        file_depth in 0..4_usize,
        given_depth in 0..4_usize,
        level in prop::sample::select(vec!["    ", "  ", " ", "\t"]),
        ending in prop::sample::select(vec!["\n", "\r\n"]),
    ) {
        let lines = [&[('-', 0), ('+', 0)], &rest[..]].concat();
        // One unindented line is a part of a line too, and its new text is then taken as written.
        let old_count = lines.iter().filter(|(sign, _)| *sign != '+').count();
        prop_assume!(given_depth > 0 || old_count > 1);
        let file = |other| {
            let middle = side(&lines, other, level, file_depth);
            format!("top\n{middle}\nend\n").replace('\n', ending)
        };
        let old = side(&lines, '+', level, given_depth);
        let new = side(&lines, '-', level, given_depth);
        let envelope = hunk("*** Begin Patch\n*** Update File: f.py", &lines, level, given_depth);
        let calls = [
            (vec!["edit", "f.py", &old, &new], String::new()),
            (vec!["edit", "f.py", &old, &new, "--all"], String::new()),
            (vec!["edit", "f.py"], block(&old, &new)),
            (vec!["patch"], hunk("--- f.py\n+++ f.py", &lines, level, given_depth)),
            (vec!["patch"], envelope + "*** End Patch\n"),
        ];
        let sandbox = Sandbox::new();
        for (args, stdin) in calls {
            sandbox.put("f.py", file('+'));
            sandbox.ok_with(&args, stdin);
            prop_assert_eq!(sandbox.get("f.py"), file('-'), "{:?}", args);
        }
    }
}
