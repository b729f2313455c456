//! The policy on changes: read-only, `deny`, `require_read` and `approve`.

use std::fs::File;
use std::io::Write;
use std::os::fd::FromRawFd;
use std::process::Output;
use std::ptr::null_mut;

use crate::edit::tag;
use crate::sandbox::Sandbox;

#[expect(unsafe_code)]
fn pseudoterminal() -> (File, File) {
    let (mut keyboard, mut terminal) = (0, 0);
    // SAFETY: both pointers are valid, the others may be null, and on success the two new handles are ours alone.
    unsafe {
        assert_eq!(
            libc::openpty(
                &mut keyboard,
                &mut terminal,
                null_mut(),
                null_mut(),
                null_mut()
            ),
            0
        );
        (File::from_raw_fd(keyboard), File::from_raw_fd(terminal))
    }
}

/// Runs `at approve` with a terminal on which `answer` has been typed.
fn approve(sandbox: &Sandbox, error: &serde_json::Value, answer: &str) -> Output {
    let (mut keyboard, terminal) = pseudoterminal();
    writeln!(keyboard, "{answer}").unwrap();
    sandbox
        .command(&["approve", error["id"].as_str().unwrap()])
        .stdin(terminal)
        .output()
        .unwrap()
}

#[test]
fn a_change_waits_until_a_person_says_yes() {
    let mut sandbox = Sandbox::with(&[("f", "a\n"), ("d/g", "g\n")]);
    sandbox.configure("approve = true");
    let edit = sandbox.fails("approval_required", &["edit", "f", "a", "b"]);
    assert!(edit["message"].as_str().unwrap().contains("-a\n+b\n"));
    assert_eq!(approve(&sandbox, &edit, "no").status.code(), Some(3));
    assert_eq!(sandbox.get("f"), "a\n");
    assert!(approve(&sandbox, &edit, "y").status.success());
    assert_eq!(sandbox.get("f"), "b\n");
    assert!(!approve(&sandbox, &edit, "y").status.success());

    for call in [
        &["undo"][..],
        &["cp", "-r", "d", "e"],
        &["mv", "e", "h"],
        &["rm", "-r", "--permanent", "d"],
        &["mkdir", "m"],
    ] {
        assert!(
            approve(&sandbox, &sandbox.fails("approval_required", call), "yes")
                .status
                .success(),
            "{call:?}"
        );
    }
    assert_eq!(
        sandbox.tree(),
        Sandbox::with(&[("f", "a\n"), ("h/g", "g\n")]).tree()
    );
    assert!(sandbox.root.join("m").is_dir());
}

#[test]
fn a_command_waits_too_and_runs_once() {
    let mut sandbox = Sandbox::new();
    sandbox.configure("approve = true\n[agents.default]\ncommand = ['tee', 'asked']");
    let run = sandbox.fails("approval_required", &["run", "echo ran >> log; exit 7"]);
    assert_eq!(approve(&sandbox, &run, "y").status.code(), Some(7));
    assert_eq!(approve(&sandbox, &run, "y").status.code(), Some(2));
    assert_eq!(sandbox.get("log"), "ran\n");
    let task = sandbox.fails("approval_required", &["task", "default", "count the files"]);
    assert!(task["message"].to_string().contains("count the files"));
    assert!(
        approve(&sandbox, &task, "y").status.success()
            && sandbox.get("asked").contains("count the files")
    );
}

#[test]
fn approval_is_stale_after_a_change_and_gone_after_a_rejection() {
    let mut sandbox = Sandbox::with(&[("f", "a\n")]);
    sandbox.configure("approve = true");
    let edit = sandbox.fails("approval_required", &["edit", "f", "a", "b"]);
    let id = edit["id"].as_str().unwrap();
    sandbox.put("f", "a\nmine\n");
    sandbox.fails("stale", &["approve", id]);
    assert_eq!(sandbox.ok(&["approve"])["waiting"][0]["id"], id);
    sandbox.ok(&["reject", id]);
    sandbox.fails("not_found", &["approve", id]);
}

#[test]
fn require_read_wants_the_tag_of_each_existing_file() {
    let mut sandbox = Sandbox::with(&[("a", "1"), ("d/b", "1"), ("c", "c")]);
    sandbox.configure("require_read = true");
    for call in [
        "write a x --force",
        "edit a --lines 1 --delete --force",
        "rm -r d",
        "mv a e",
        "cp -f c d/b",
        "edit . 1 2 --all",
    ] {
        sandbox.fails("tag_required", &call.split(' ').collect::<Vec<_>>());
    }
    sandbox.ok(&["write", "new", "x"]);
    sandbox.ok(&[
        "edit",
        ".",
        "1",
        "2",
        "--all",
        "--tag",
        &format!("a={}", tag("1")),
        "--tag",
        &format!("d/b={}", tag("1")),
    ]);
    sandbox.ok(&["undo"]);
    sandbox.ok(&["mv", "a", "e", "--tag", &tag("1")]);
}

#[test]
fn a_folder_gives_no_way_round_deny() {
    let mut sandbox = Sandbox::with(&[("app/vault/key", "k"), ("plain/vault/key", "mine")]);
    sandbox.configure(r#"deny = ["app/vault/**", "later/vault/**"]"#);
    for call in [
        "cp -r app x",
        "mv app x",
        "rm -r app",
        "cp -r plain later",
        "mv plain later",
        "cp -rf plain/. app",
    ] {
        sandbox.fails("denied", &call.split(' ').collect::<Vec<_>>());
    }
    sandbox.fails("no_match", &["edit", "app", "k", "x", "--all"]);
}

#[test]
fn read_only_allows_a_dry_run_and_no_more() {
    let sandbox = Sandbox::with(&[("f", "a")]);
    for call in [
        "edit f a b",
        "write g x",
        "rm f",
        "mkdir d",
        "mv f g",
        "cp f g",
        "undo",
    ] {
        sandbox.fails(
            "denied",
            &call.split(' ').chain(["--read-only"]).collect::<Vec<_>>(),
        );
    }
    assert_eq!(
        sandbox.ok(&["--read-only", "rm", "f", "--dry-run"])["changes"][0]["action"],
        "delete"
    );
    assert_eq!(sandbox.get("f"), "a");
}
