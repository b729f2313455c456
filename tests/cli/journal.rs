//! What the journal keeps, for how long, and in which versions of its format.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The journal of a sandbox in which a change has been made.
pub fn folder(sandbox: &Sandbox) -> PathBuf {
    let mut homes = fs::read_dir(sandbox.base.join("state")).unwrap();
    homes.next().unwrap().unwrap().path().join("journal")
}

#[test]
fn old_records_are_dropped_without_a_word() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["write", "a", "x"]);
    let record = fs::File::open(folder(&sandbox).join("1")).unwrap();
    record.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(
        !sandbox
            .ok(&["write", "b", "x"])
            .to_string()
            .contains("journal")
    );
    assert_eq!(sandbox.ok(&["history"])["total"], 1);
}

#[test]
fn large_content_goes_before_small_records_and_the_change_says_so() {
    let sandbox = Sandbox::with(&[
        ("small", "s"),
        ("large", "l"),
        ("later", &"x".repeat(2 << 20)),
    ]);
    sandbox.ok(&["rm", "small"]);
    sandbox.ok(&["rm", "large"]);
    // A sparse end makes the record as large as the journal, at no cost.
    let record = fs::File::options()
        .write(true)
        .open(folder(&sandbox).join("2"));
    record.unwrap().set_len(1 << 30).unwrap();

    let notes = sandbox.ok(&["rm", "later"])["notes"].to_string();
    assert!(notes.contains("change 2, made in the last day"), "{notes}");
    sandbox.ok(&["undo"]);
    sandbox.fails("unsupported", &["undo"]);
    sandbox.ok(&["undo", "1"]);
    assert_eq!(sandbox.get("small"), "s");
}

#[test]
fn a_later_version_is_refused_and_blocks_no_change() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["write", "a", "x"]);
    fs::write(folder(&sandbox).join("1"), "at-change 3 D 0\n").unwrap();
    assert!(
        sandbox.fails("io", &["undo"])["message"]
            .to_string()
            .contains("later version")
    );
    fs::write(folder(&sandbox).join("pending"), "at-change 3 A 0\n").unwrap();
    assert!(
        sandbox.ok(&["write", "b", "x"])["notes"]
            .to_string()
            .contains("set aside")
    );
}

/// A record as release 0.2.0 wrote it, of a patch that changed `f` from `old` to `new` and moved `a` to `d/b`.
fn record_of_version_1(sandbox: &Sandbox, phase: char) -> String {
    let path = |name: &str| sandbox.root.join(name).to_str().unwrap().to_owned();
    let digest = |text: &str| json!({"size": text.len(), "hash": xxhash_rust::xxh3::xxh3_64(text.as_bytes())});
    let file = |text: &str| -> Value {
        json!([{"path": "", "node": {"file": digest(text)}, "mode": 0o644, "owner": [0, 0], "mtime_ns": null}])
    };
    let header = json!({
        "id": "1", "time_ms": 1_700_000_000_000_u64, "agent": "", "tool": "patch", "summary": "d/b, f",
        "files": 2, "undoes": null, "permanent": false, "nonce": "0badcafe",
    });
    let index = json!({
        "steps": [
            {"step": "make_folder", "path": path("d"), "mode": 0o777, "exact": false, "asked": false},
            {"step": "move", "path": path("a"), "to": path("d/b"), "inode": 7, "digest": digest("a\n")},
            {
                "step": "swap", "path": path("f"), "before": file("old\n"), "after": file("new\n"),
                "method": "rename", "missing_folders": 0,
            },
        ],
        "kept": [digest("old\n")],
    });
    format!("at-change 1 {phase}\n{header}\n{index}\nold\n")
}

/// A sandbox with these files, and an empty journal.
fn with_journal(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    sandbox.ok(&["mkdir", "first"]);
    fs::remove_dir(sandbox.root.join("first")).unwrap();
    fs::remove_file(folder(&sandbox).join("1")).unwrap();
    sandbox
}

#[test]
fn a_record_of_version_1_is_listed_shown_and_undone() {
    let sandbox = with_journal(&[("f", "new\n"), ("d/b", "a\n")]);
    fs::write(
        folder(&sandbox).join("1"),
        record_of_version_1(&sandbox, 'D'),
    )
    .unwrap();
    assert_eq!(sandbox.ok(&["history"])["changes"][0]["added"], 1);
    assert!(sandbox.session(&["diff"]).contains("-old\n+new\n"));
    sandbox.ok(&["undo"]);
    assert_eq!(
        sandbox.tree(),
        Sandbox::with(&[("f", "old\n"), ("a", "a\n")]).tree()
    );
}

#[test]
fn an_interrupted_change_of_version_1_is_tidied_and_can_be_undone() {
    let sandbox = with_journal(&[
        ("f", "old\n"),
        (".at-0badcafe-2.new", "new\n"),
        ("d/b", "a\n"),
    ]);
    fs::write(
        folder(&sandbox).join("pending"),
        record_of_version_1(&sandbox, 'A'),
    )
    .unwrap();
    sandbox.ok(&["undo", "1"]);
    assert_eq!(
        sandbox.tree(),
        Sandbox::with(&[("f", "old\n"), ("a", "a\n")]).tree()
    );
}
