//! The same edit across files and folders.

use crate::sandbox::{Sandbox, snapshot};

fn project() -> Sandbox {
    Sandbox::with(&[
        ("a.py", "foo(foobar)\n"),
        ("d/b.py", "foo\r\n"),
        ("c.txt", "foo\n"),
        (".env", "foo\n"),
        (".gitignore", "out\n"),
        ("out/e.py", "foo\n"),
        ("data", "foo\0"),
        ("report.pdf", "%PDF-1.4\n(foo) Tj\n"),
    ])
}

#[test]
fn places_are_counted_over_all_files() {
    let sandbox = project();
    sandbox.fails("ambiguous", &["edit", ".", "foo", "baz", "-w"]);
    sandbox.fails("ambiguous", &["edit", ".", "foo", "baz", "--count", "2"]);
    sandbox.fails("no_match", &["edit", ".", "foo", "baz", "--count", "9"]);
    sandbox.ok(&["edit", ".", "foo", "baz", "-w", "--count", "3"]);
}

#[test]
fn a_glob_picks_the_files_and_each_is_edited_once() {
    snapshot!(project().session(&["edit . d --old foo --new baz --all -w -g *.py"]));
}

#[test]
fn only_text_that_is_neither_ignored_nor_secret_is_touched() {
    let sandbox = project();
    let before = sandbox.tree();
    snapshot!(sandbox.session(&["edit . --old foo --new baz --all -w -q"]));
    for name in [".env", "out/e.py", "data", "report.pdf"] {
        assert_eq!(
            sandbox.bytes(name),
            before[std::path::Path::new(name)],
            "{name}"
        );
    }
}

#[test]
fn files_are_found_in_any_form_that_an_edit_reads() {
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let notebook = |source: &str| {
        let cell = serde_json::json!({"cell_type": "raw", "metadata": {}, "source": source});
        serde_json::json!({"cells": [cell], "nbformat": 4}).to_string()
    };
    let sandbox = Sandbox::with(&[("n.ipynb", &notebook("say(\"a\")\nend"))]);
    sandbox.put("wide", utf16("\u{feff}  say(\"a\")\r\n  end\r\n"));
    sandbox.ok(&["edit", ".", "say(\"a\")\nend", "done", "--count", "2"]);
    assert_eq!(sandbox.get("n.ipynb"), notebook("done"));
    assert_eq!(sandbox.bytes("wide"), utf16("\u{feff}  done\r\n"));
}
