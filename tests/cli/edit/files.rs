//! What an edit keeps of a file: its encoding, its attributes, and a notebook's JSON.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::json;

use super::block;
use crate::sandbox::Sandbox;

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
    sandbox.put("table", b"PAR1a\0\x01\x02");
    let error = sandbox.fails("unsupported", &["edit", "table", "a", "b"]);
    assert!(error.to_string().contains("a Parquet table"), "{error}");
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
fn later_edits_of_a_notebook_stay_in_their_cells() {
    let notebook = |first: &str, second: &str| {
        let cell = |source| json!({"cell_type": "markdown", "metadata": {}, "source": source});
        json!({"cells": [cell(first), cell(second)], "nbformat": 4, "nbformat_minor": 4})
            .to_string()
    };
    let sandbox = Sandbox::with(&[("n.ipynb", &notebook("one \u{fdd0}", "two"))]);
    let blocks = block("one", "first\n# %% cell 2\nmore") + &block("two", "second");
    sandbox.ok_with(&["edit", "n.ipynb"], blocks);
    assert_eq!(
        sandbox.get("n.ipynb"),
        notebook("first\n# %% cell 2\nmore \u{fdd0}", "second")
    );
}

#[test]
fn without_a_known_encoding_only_ascii_after_ascii_is_changed() {
    let sandbox = Sandbox::new();
    sandbox.put("sjis", b"\x95\x5c = \x92\x6c\n");
    sandbox.put("latin", b"caf\xe9 au lait \xabword\xbb \n");
    sandbox.fails("encoding", &["edit", "sjis", "\\", "/"]);
    sandbox.fails("encoding", &["edit", ".", "\\", "/", "--all"]);
    sandbox.fails("encoding", &["edit", "latin", "word", "mot"]);
    for pattern in ["caf.*", ".*lait", r"\w+", " +$"] {
        sandbox.fails(
            "encoding",
            &["edit", "latin", pattern, "tea", "--regex", "--all"],
        );
    }
    sandbox.ok(&["edit", "latin", "au lait", "noir"]);
    sandbox.ok(&["edit", "latin", "word", "mot", "--encoding", "latin1"]);
    assert_eq!(sandbox.bytes("latin"), b"caf\xe9 noir \xabmot\xbb \n");
}

#[test]
fn text_that_an_encoding_may_hide_is_spoken_of() {
    let sandbox = Sandbox::with(&[("plain", "café\n")]);
    sandbox.put("sjis", b"\x95\x5c = \x92\x6c\n");
    sandbox.put("latin", b"caf\xe9\n");
    let notes = sandbox.ok(&["edit", ".", "café", "tea", "--all"])["notes"].to_string();
    assert!(notes.contains("latin, sjis: not valid"), "{notes}");
    let input = b"<<<<<<< SEARCH\n\xe9\n=======\ne\n>>>>>>> REPLACE\n";
    let error = sandbox.fails_with("no_match", &["edit", "plain"], input);
    assert!(error.to_string().contains("not valid UTF-8"));
}
