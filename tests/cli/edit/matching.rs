//! Which place an old text means.

use super::{Case, block};
use crate::sandbox::Sandbox;

#[test]
fn each_rung_lands_and_rewrites_only_what_differs() {
    let cases = [
        Case {
            name: "CRLF",
            before: "a\r\nb\r\nc\r\n",
            old: "a\nb",
            new: "a\nx\nb",
            after: "a\r\nx\r\nb\r\nc\r\n",
        },
        Case {
            name: "mixed endings",
            before: "a\nb\r\nc\n",
            old: "a\nb\nc",
            new: "a\nB\nc",
            after: "a\nB\r\nc\n",
        },
        Case {
            name: "no final newline",
            before: "a\nb",
            old: "b",
            new: "b\nc",
            after: "a\nb\nc",
        },
        Case {
            name: "trailing blanks",
            before: "a  \nb\t\nc\n",
            old: "a\nb\nc",
            new: "a\nb\nC",
            after: "a  \nb\t\nC\n",
        },
        Case {
            name: "trailing blanks of a changed line",
            before: "one  \ntwo\n",
            old: "one\ntwo",
            new: "ones\ntwo",
            after: "ones  \ntwo\n",
        },
        Case {
            name: "look-alikes in lines that stay",
            before: "it\u{2019}s\nx \u{2013} y\nz\n",
            old: "it's\nx - y\nz",
            new: "it's\nx - y\nZ",
            after: "it\u{2019}s\nx \u{2013} y\nZ\n",
        },
        Case {
            name: "look-alikes in a part",
            before: "say(\u{201c}hi\u{201d}, 1)\n",
            old: "\"hi\"",
            new: "\"ho\"",
            after: "say(\u{201c}ho\u{201d}, 1)\n",
        },
        Case {
            name: "look-alikes in a shifted line",
            before: "  it\u{2019}s day\n  b\n",
            old: "it's day\nb",
            new: "it's night\nb",
            after: "  it\u{2019}s night\n  b\n",
        },
        Case {
            name: "accents stored apart",
            before: "Le re\u{301}sume\u{301} du jour\n",
            old: "r\u{e9}sum\u{e9} du jour",
            new: "r\u{e9}sum\u{e9} du soir",
            after: "Le re\u{301}sume\u{301} du soir\n",
        },
        Case {
            name: "accents typed apart",
            before: "caf\u{e9} 1\n",
            old: "cafe\u{301} 1",
            new: "cafe\u{301} 2",
            after: "caf\u{e9} 2\n",
        },
        Case {
            name: "Hangul stored apart",
            before: "\u{1112}\u{1161}\u{11ab} a\n",
            old: "\u{d55c} a",
            new: "\u{d55c} b",
            after: "\u{1112}\u{1161}\u{11ab} b\n",
        },
        Case {
            name: "pasted line numbers",
            before: "a\n\nb\n",
            old: "1\ta\n2\n3\tb",
            new: "1\ta\n2\nnew\n3\tB",
            after: "a\n\nnew\nB\n",
        },
        Case {
            name: "numbers before numeric data",
            before: "1\tx\n2\ty\n",
            old: "2\t2\ty",
            new: "2\tz",
            after: "1\tx\n2\tz\n",
        },
        Case {
            name: "a byte order mark, and dollars",
            before: "\u{feff}a\nb\n",
            old: "a\nb",
            new: "$1 \\1\nb",
            after: "\u{feff}$1 \\1\nb\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox, "f", &[]);
    }
}

#[test]
fn what_could_mean_another_place_is_refused() {
    let cases = [
        ("overlapping parts", "ambiguous", "aaa\n", "aa", "b"),
        ("overlapping lines", "ambiguous", "a\na\na\n", "a\na", "b"),
        (
            "two indentations",
            "ambiguous",
            "  a\n  b\n    a\n    b\n",
            "a\nb",
            "c",
        ),
        (
            "no one shift",
            "no_match",
            "if a:\n    b\nc\n",
            "if a:\nb\nc",
            "x",
        ),
        (
            "another first column",
            "no_match",
            "7\tfoo\n",
            "8\tfoo",
            "8\tbar",
        ),
        (
            "no room to shift",
            "no_match",
            "a\nb\n",
            "    a\n    b",
            "  c",
        ),
        ("blanks alone", "no_match", "a\n\nb\n", "  ", "x"),
        (
            "a letter without its accent",
            "no_match",
            "cafe\u{301}\n",
            "cafe",
            "tea",
        ),
        (
            "only the first line is shifted",
            "no_match",
            "        a\n    b\n",
            "    a\n    b",
            "    a\n    x\n    b",
        ),
    ];
    let sandbox = Sandbox::new();
    for (name, code, before, old, new) in cases {
        sandbox.put(name, before);
        sandbox.fails(code, &["edit", name, old, new]);
    }
}

#[test]
fn added_lines_do_not_land_twice() {
    let cases = [
        (
            "after a line",
            "import os\n",
            "import os\n",
            "import os\nimport sys\n",
        ),
        ("before a line", "b\n", "b", "a\nb"),
        ("after a part", "    go()\n", "go()", "go()\n    stop()"),
        (
            "shifted",
            "        go()\n",
            "    go()",
            "    go()\n    stop()",
        ),
        ("at an open end", "a", "a", "a\nb"),
        (
            "amid lines with a twin",
            "a\nb\n  a\n  b\n",
            "a\nb",
            "a\nx\nb",
        ),
    ];
    let sandbox = Sandbox::new();
    for (name, before, old, new) in cases {
        sandbox.put(name, before);
        sandbox.ok(&["edit", name, old, new]);
        let error = sandbox.fails("no_match", &["edit", name, old, new]);
        assert_eq!(error["already_applied"], true, "{name}");
        sandbox.ok(&["edit", name, old, new, "--force"]);
    }
}

#[test]
fn no_kind_of_edit_but_an_append_adds_its_lines_twice() {
    let text = "a\nb\n";
    let sandbox = Sandbox::with(&[("f", text)]);
    let tag = super::tag(text);
    sandbox.fails_with("no_match", &["edit", "f"], block("a", "a\nb"));
    sandbox.fails("no_match", &["edit", "f", "^a$", r"$0\nb", "--regex"]);
    sandbox.fails("no_match", &["edit", "f", "a", "a\nb", "--all"]);
    sandbox.fails(
        "no_match",
        &[
            "edit",
            "f",
            "--insert-after",
            "1",
            "--new",
            "b",
            "--tag",
            &tag,
        ],
    );
    sandbox.ok(&["edit", "f", "--append", "--new", "b"]);
    assert_eq!(sandbox.get("f"), "a\nb\nb\n");
}

#[test]
fn lines_that_only_resemble_their_neighbours_are_added() {
    let sandbox = Sandbox::with(&[("f", "import os\nimport sysconfig\ngo\n}\n")]);
    sandbox.ok(&["edit", "f", "import os", "import os\nimport sys"]);
    sandbox.ok(&["edit", "f", "go", "go\n}"]);
    assert_eq!(
        sandbox.get("f"),
        "import os\nimport sys\nimport sysconfig\ngo\n}\n}\n"
    );
}

#[test]
fn replacing_all_tells_of_the_places_that_it_leaves() {
    let sandbox = Sandbox::with(&[("f", "it's\nnew\nit's\nit\u{2019}s\n")]);
    let notes = sandbox.ok(&["edit", "f", "it's", "it's\nnew", "--all"])["notes"].to_string();
    assert_eq!(sandbox.get("f"), "it's\nnew\nit's\nnew\nit\u{2019}s\n");
    assert!(
        notes.contains("there already") && notes.contains("look-alike"),
        "{notes}"
    );
}

#[test]
fn a_block_prefers_whole_lines_and_splits_no_word() {
    let sandbox = Sandbox::with(&[("f", "max = 10\n  go()\nundo(go())\n")]);
    sandbox.fails_with("no_match", &["edit", "f"], block("x = 1", "x = 2"));
    let blocks = block("go()", "go()\nstop()") + &block("10", "11");
    sandbox.ok_with(&["edit", "f"], blocks);
    assert_eq!(sandbox.get("f"), "max = 11\n  go()\n  stop()\nundo(go())\n");
}

#[test]
fn longer_markers_hold_shorter_ones() {
    let sandbox = Sandbox::with(&[("f", "Title\n=======\n")]);
    sandbox.fails_with(
        "invalid_input",
        &["edit", "f"],
        block("Title\n=======", "Name"),
    );
    let longer = "<<<<<<<<< SEARCH\nTitle\n=======\n=========\nName\n>>>>>>>>> REPLACE\n";
    sandbox.ok_with(&["edit", "f"], longer);
    assert_eq!(sandbox.get("f"), "Name\n");
}

#[test]
fn regexes_see_crlf_as_lf_and_name_only_real_groups() {
    let sandbox = Sandbox::with(&[("f", "a1\r\nb2\r\n")]);
    sandbox.fails("invalid_pattern", &["edit", "f", "--regex", "(a)1", "$1x"]);
    sandbox.fails("invalid_pattern", &["edit", "f", "--regex", "(a)1", r"\1"]);
    sandbox.fails("ambiguous", &["edit", "f", "--regex", r"\d$", "n"]);
    sandbox.ok(&["edit", "f", "--regex", r"(.+)\n(.+)$", "$2\n$1"]);
    sandbox.ok(&["edit", "f", "--regex", "--all", "^", "# "]);
    assert_eq!(sandbox.get("f"), "# b2\r\n# a1\r\n");
}

#[test]
fn escapes_in_a_template_mean_what_they_mean_in_the_pattern() {
    let sandbox = Sandbox::with(&[("f", "a\r\n")]);
    let reply = sandbox.ok(&["edit", "f", "--regex", "(a)", r"$1\n\t\\n\\1\d"]);
    assert_eq!(sandbox.get("f"), "a\r\n\t\\n\\1\\d\r\n");
    assert!(reply["notes"].to_string().contains("newline"));
}
