//! `at edit`: where an edit lands, what it keeps, and what it says when it cannot land.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use at::content::text::Tag;
use serde_json::json;

use crate::sandbox::{Sandbox, snapshot};

pub fn block(old: &str, new: &str) -> String {
    format!("<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n")
}

pub fn tag(text: &str) -> String {
    Tag::of(text.as_bytes()).to_string()
}

const TWINS: &str = "class Cart:\n    def add(self):\n        self.dirty = True\n\n    def drop(self):\n        self.dirty = True\n";

#[test]
fn each_rung_lands_through_flags_and_blocks() {
    let cases = [
        ("a\r\nb\r\nc\r\n", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\nc\r\n"),
        ("a\nb\r\nc\n", "a\nb\nc", "a\nB\nc", "a\nB\r\nc\n"),
        ("a\nb", "b", "b\nc", "a\nb\nc"),
        ("a  \nb\t\nc\n", "a\nb\nc", "a\nb\nC", "a  \nb\t\nC\n"),
        (
            "    if a:\n        b\n",
            "if a:\n    b",
            "if a:\n    if c:\n        b",
            "    if a:\n        if c:\n            b\n",
        ),
        ("a\nb\n", "    a\n    b", "    a\n        c", "a\n    c\n"),
        (
            "{\n\ta\n\tb\n}\n",
            "    a\n    b",
            "    a\n        c\n    b",
            "{\n\ta\n\t\tc\n\tb\n}\n",
        ),
        (
            "{\n\t\ta\n\t\tb\n}\n",
            "a\nb",
            "a\n  c\nb",
            "{\n\t\ta\n\t\t\tc\n\t\tb\n}\n",
        ),
        (
            "f:\n  a\n  b\n",
            "\ta\n\tb",
            "\ta\n\t\tc",
            "f:\n  a\n    c\n",
        ),
        (
            "it\u{2019}s\nx \u{2013} y\nz\n",
            "it's\nx - y\nz",
            "it's\nx - y\nZ",
            "it\u{2019}s\nx \u{2013} y\nZ\n",
        ),
        (
            "say(\u{201c}hi\u{201d}, 1)\n",
            "\"hi\"",
            "\"ho\"",
            "say(\"ho\", 1)\n",
        ),
        (
            "a\n\nb\n",
            "1\ta\n2\n3\tb",
            "1\ta\n2\nnew\n3\tB",
            "a\n\nnew\nB\n",
        ),
        ("1\tx\n2\ty\n", "2\t2\ty", "2\tz", "1\tx\n2\tz\n"),
        ("\u{feff}a\nb\n", "a\nb", "$1 \\1\nb", "\u{feff}$1 \\1\nb\n"),
    ];
    let sandbox = Sandbox::new();
    for (before, old, new, after) in cases {
        sandbox.put("f", before);
        sandbox.ok(&["edit", "f", old, new]);
        assert_eq!(sandbox.get("f"), after, "flags");
        sandbox.put("f", before);
        sandbox.ok_with(&["edit", "f"], block(old, new));
        assert_eq!(sandbox.get("f"), after, "block");
    }
}

#[test]
fn what_could_mean_another_place_is_refused() {
    let cases = [
        ("ambiguous", "aaa\n", "aa", "b"),
        ("ambiguous", "a\na\na\n", "a\na", "b"),
        ("ambiguous", "  a\n  b\n    a\n    b\n", "a\nb", "c"),
        ("no_match", "if a:\n    b\nc\n", "if a:\nb\nc", "x"),
        ("no_match", "7\tfoo\n", "8\tfoo", "8\tbar"),
        ("no_match", "a\nb\n", "    a\n    b", "  c"),
        ("no_match", "a\n\nb\n", "  ", "x"),
    ];
    let sandbox = Sandbox::new();
    for (code, before, old, new) in cases {
        sandbox.put("f", before);
        sandbox.fails(code, &["edit", "f", old, new]);
    }
}

#[test]
fn a_block_prefers_whole_lines_and_splits_no_word() {
    let sandbox = Sandbox::with(&[("f", "max = 10\n  go()\nundo(go())\n")]);
    sandbox.fails_with("no_match", &["edit", "f"], block("x = 1", "x = 2"));
    sandbox.ok_with(
        &["edit", "f"],
        block("go()", "go()\nstop()") + &block("10", "11"),
    );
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
    sandbox.ok_with(
        &["edit", "f"],
        "<<<<<<<<< SEARCH\nTitle\n=======\n=========\nName\n>>>>>>>>> REPLACE\n",
    );
    assert_eq!(sandbox.get("f"), "Name\n");
}

#[test]
fn explanations() {
    let sandbox = Sandbox::with(&[
        ("cart.py", TWINS),
        (
            "sum.py",
            "def total(items):\n    # money\n    return sum(i.price for i in items)\n",
        ),
    ]);
    let several = block("class Cart:", "# a\n# b\nclass Cart:")
        + &block("self.dirty = True", "pass")
        + &block("def dorp(self):", "");
    let transcripts = [
        sandbox.transcript(&[
            "edit",
            "sum.py",
            "def total(items):\n    return sum(i.cost for i in items)",
            "x",
        ]),
        sandbox.transcript(&["edit", "sum.py", "def totals(things):", "def total(items):"]),
        sandbox.transcript(&["edit", "cart.py", "def add(self):\nself.dirty = True", "x"]),
        sandbox.transcript_with(&["edit", "cart.py"], several),
        sandbox.transcript(&["edit", "cart.py", "--lines", "2-3", "--delete"]),
        sandbox.transcript(&["edit", "cart.py", "dirty", "stale", "--count", "3"]),
        sandbox.transcript(&["edit", "cart.py", "True", "(True", "--in", "Cart.drop"]),
    ];
    snapshot!(transcripts.join("\n"));
}

#[test]
fn near_picks_one_place_by_the_lines_of_the_file_as_it_was() {
    let sandbox = Sandbox::with(&[("f", "x\n\nx\n")]);
    assert_eq!(
        sandbox.fails("ambiguous", &["edit", "f", "x", "y", "--near", "2"])["lines"],
        json!([1, 3])
    );
    let edits = json!([{"insert_after": 0, "new": "1\n2"}, {"old": "x", "new": "y", "near": 3}]);
    sandbox.ok_with(&["edit", "f", "--force"], edits.to_string());
    assert_eq!(sandbox.get("f"), "1\n2\nx\n\ny\n");
}

#[test]
fn line_edits() {
    let before = "1\r\n2\r\n3\r\n4";
    let cases: [(&[&str], &str); 6] = [
        (&["--lines", "2-3", "--new", "x"], "1\r\nx\r\n4"),
        (&["--lines", "3-", "--delete"], "1\r\n2"),
        (&["--lines", "1-4", "--delete"], ""),
        (
            &["--insert-after", "0", "--new", "x\ny\n"],
            "x\r\ny\r\n1\r\n2\r\n3\r\n4",
        ),
        (
            &["--insert-after", "4", "--new", "x"],
            "1\r\n2\r\n3\r\n4\r\nx",
        ),
        (&["--append", "--new", "x"], "1\r\n2\r\n3\r\n4\r\nx"),
    ];
    let (sandbox, tag) = (Sandbox::new(), tag(before));
    for (args, after) in cases {
        sandbox.put("f", before);
        sandbox.ok(&[&["edit", "f", "--tag", &tag], args].concat());
        assert_eq!(sandbox.get("f"), after);
    }
    sandbox.fails(
        "stale",
        &["edit", "f", "--lines", "1", "--delete", "--tag", &tag],
    );
    sandbox.put("f", before);
    for lines in ["0", "5", "4-5", "5-", "1-18446744073709551615"] {
        sandbox.fails(
            "out_of_range",
            &["edit", "f", "--lines", lines, "--delete", "--tag", &tag],
        );
    }
    sandbox.fails("usage", &["edit", "f", "--lines", "1", "--tag", &tag]);
    sandbox.fails_with(
        "invalid_input",
        &["edit", "f", "-f"],
        r#"[{"lines":"1-2","new":""},{"lines":2,"new":"x"}]"#,
    );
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
fn folders_are_walked_as_for_a_search() {
    let files = [
        ("a.py", "foo(foobar)\n"),
        ("d/b.py", "foo\r\n"),
        ("c.txt", "foo\n"),
        (".env", "foo\n"),
        ("out/e.py", "foo\n"),
    ];
    let sandbox = Sandbox::with(&files);
    sandbox.put(".gitignore", "out\n");
    sandbox.put("data", "foo\0");
    sandbox.fails("ambiguous", &["edit", ".", "foo", "baz", "-w"]);
    sandbox.fails("no_match", &["edit", ".", "foo", "baz", "--count", "9"]);
    snapshot!(sandbox.session(&[
        "edit . d --old foo --new baz --all -w -g *.py",
        "edit . --old foo --new baz --all -w -q"
    ]));
    assert_eq!(
        [".env", "out/e.py", "data"].map(|name| sandbox.get(name)),
        ["foo\n", "foo\n", "foo\0"]
    );
}

#[test]
fn encodings_are_kept_or_the_edit_is_refused() {
    let sandbox = Sandbox::new();
    // The first line's character has two spellings in Shift_JIS, and this is the one that no encoder writes.
    sandbox.put("sjis", b"\x87\x90\nx = a\n");
    sandbox.fails("encoding", &["edit", "sjis", "= a", "= 値"]);
    sandbox.fails(
        "encoding",
        &["edit", "sjis", "= a", "= é", "--encoding", "shift_jis"],
    );
    sandbox.ok(&["edit", "sjis", "= a", "= 値", "--encoding", "shift_jis"]);
    assert_eq!(sandbox.bytes("sjis"), b"\x87\x90\nx = \x92\x6c\n");
    sandbox.put("binary", b"a\0\x01\x02");
    sandbox.fails("unsupported", &["edit", "binary", "a", "b"]);
}

#[test]
fn a_file_keeps_all_that_is_not_its_text() {
    let sandbox = Sandbox::with(&[("real", "a\n"), ("twin", "a\n"), ("locked", "a\n")]);
    let path = |name: &str| sandbox.root.join(name);
    sandbox.link("link", "real");
    fs::hard_link(path("twin"), path("other")).unwrap();
    fs::set_permissions(path("real"), fs::Permissions::from_mode(0o751)).unwrap();
    fs::set_permissions(path("locked"), fs::Permissions::from_mode(0o444)).unwrap();
    // Not every user may give a file away, and not every file system has attributes.
    let _ = std::os::unix::fs::chown(path("real"), Some(12), Some(34));
    let _ = rustix::fs::setxattr(
        path("real"),
        "user.note",
        b"kept",
        rustix::fs::XattrFlags::empty(),
    );
    let facts = || {
        let (meta, mut note) = (fs::metadata(path("real")).unwrap(), [0; 4]);
        (
            meta.mode(),
            meta.uid(),
            meta.gid(),
            rustix::fs::getxattr(path("real"), "user.note", &mut note).map(|_| note),
        )
    };
    let before = facts();
    sandbox.ok(&["edit", "link", "twin", "--old", "a", "--new", "b", "--all"]);
    assert_eq!(
        (sandbox.get("real"), sandbox.get("other"), facts()),
        ("b\n".into(), "b\n".into(), before)
    );
    assert!(path("link").is_symlink());
    sandbox.fails("denied", &["edit", "locked", "a", "b"]);
}

#[test]
fn a_notebook_is_edited_by_its_cells() {
    let cell = |source: &str, ran: bool| {
        let (count, outputs) = if ran {
            (
                "1",
                r#"{"output_type": "stream", "name": "stdout", "text": "x"}"#,
            )
        } else {
            ("null", "")
        };
        format!(
            r#"{{"cell_type": "code", "execution_count": {count}, "metadata": {{}}, "outputs": [{outputs}], "source": "{source}"}}"#
        )
    };
    let notebook = |a: String, b: String| {
        format!(r#"{{"cells": [{a}, {b}], "metadata": {{}}, "nbformat": 4, "nbformat_minor": 4}}"#)
    };
    let sandbox = Sandbox::with(&[(
        "n.ipynb",
        &notebook(cell(r#"x = \"a\"\ny"#, true), cell("y", true)),
    )]);
    sandbox.fails("no_match", &["edit", "n.ipynb", "stdout", "z"]);
    sandbox.fails("no_match", &["edit", "n.ipynb", "cell 2", "z"]);
    assert!(
        sandbox.fails("ambiguous", &["edit", "n.ipynb", "y", "z"])["message"]
            .to_string()
            .contains("in cell 2")
    );
    let reply = sandbox.ok(&["edit", "n.ipynb", "\"a\"\ny", "1\nz"]);
    assert_eq!(
        reply["notes"],
        json!(["n.ipynb: cell 1 changed, so its outputs were cleared"])
    );
    assert_eq!(
        sandbox.get("n.ipynb"),
        notebook(cell(r"x = 1\nz", false), cell("y", true))
    );
}

#[test]
fn a_new_syntax_error_is_noticed_anywhere_in_a_long_file() {
    let method = |n| format!("    def m{n}(self):\n        return {n}\n\n");
    let python = format!("class A:\n{}", (100..200).map(method).collect::<String>());
    let cases = [
        ("a.py", &python[..], "return 150", "return (150", Some(153)),
        ("a.py", &python, "    return 150", "return 150", Some(153)),
        ("a.py", &python, "return 150", "return -150", None),
        ("a.py", &python, "m150", "renamed", None),
        ("a.rs", "fn a() {\n    b();\n}\n", "b()", "fn()", Some(2)),
        ("a.json", "{\n  \"a\": 1\n}\n", "1", "1,", Some(3)),
        ("a.toml", "a = 1\n\nb = 2\n", "b =", "a =", Some(3)),
    ];
    let sandbox = Sandbox::new();
    for (name, before, old, new, line) in cases {
        sandbox.put(name, before);
        let notes = sandbox.ok(&["edit", name, old, new])["notes"].to_string();
        assert_eq!(notes.contains("new syntax error"), line.is_some(), "{new}");
        assert!(
            line.is_none_or(|line| notes.contains(&format!("at line {line}"))),
            "{notes}"
        );
    }
}

#[test]
fn a_reply_stays_in_its_budget() {
    let sandbox = Sandbox::new();
    (0..400).for_each(|n| sandbox.put(format!("folder/file{n}"), "old line\n".repeat(40)));
    for format in ["--json", "--color=always", "--color=never"] {
        for budget in [700, 24_000] {
            let output = sandbox.run(&[
                "edit",
                ".",
                "old",
                "new",
                "--all",
                "--dry-run",
                format,
                "--max-bytes",
                &budget.to_string(),
            ]);
            assert!(
                output.status.success() && output.stdout.len() + output.stderr.len() <= budget,
                "{format} {budget}"
            );
            assert!(String::from_utf8_lossy(&output.stdout).contains("no-limit"));
        }
    }
}
