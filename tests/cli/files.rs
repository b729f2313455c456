//! `write`, `mkdir`, `rm`, `mv`, `cp`, and taking them back with `undo`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Sandbox, snapshot};

#[test]
fn a_session_and_its_way_back() {
    let sandbox = Sandbox::with(&[
        ("d/a", "a\n"),
        ("d/e/b", "\0\x01"),
        ("d/.env", "KEY=hunter2\n"),
        ("d/.git/HEAD", "h\n"),
        ("c", "c\n"),
    ]);
    sandbox.link("d/link", "a");
    fs::create_dir(sandbox.root.join("d/empty")).unwrap();
    fs::set_permissions(sandbox.root.join("d/a"), fs::Permissions::from_mode(0o500)).unwrap();
    let calls = [
        "write n/e/w text",
        "mkdir -p x/y x/z",
        "cp -r d/e x",
        "cp -f c x/e/b",
        "mv c d",
        "mv -f x/e/b n/e/w",
        "rm -r d d/c",
    ];
    let (mut states, mut transcript) = (Vec::new(), Vec::new());
    for call in calls {
        states.push(sandbox.tree());
        transcript.push(sandbox.session(&[call]));
    }
    for state in states.iter().rev() {
        sandbox.ok(&["undo"]);
        assert_eq!(sandbox.tree(), *state);
    }
    sandbox.fails("not_found", &["undo"]);
    assert_eq!(
        fs::read_dir(&sandbox.root).unwrap().count(),
        3,
        "only .git, c and d"
    );
    assert!(sandbox.root.join("d/link").is_symlink() && sandbox.root.join("d/empty").is_dir());
    assert_eq!(
        fs::metadata(sandbox.root.join("d/a"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o500
    );
    snapshot!(transcript.join("\n"));
}

#[test]
fn operations_refuse_to_destroy() {
    let sandbox = Sandbox::with(&[
        ("a", "a"),
        ("b", "b"),
        ("d/a", "d"),
        ("e/d/x", "x"),
        ("conf/.at.toml", ""),
        ("repo/.git/HEAD", ""),
    ]);
    let refusals = [
        ("exists", "mv a b"),
        ("exists", "cp a d"),
        ("exists", "mv -f d e"),
        ("exists", "cp -f a d/a e"),
        ("exists", "mkdir d"),
        ("not_found", "mkdir x/y"),
        ("not_found", "mv a x/"),
        ("not_found", "rm a missing"),
        ("is_directory", "rm d"),
        ("is_directory", "cp d x"),
        ("invalid_input", "mv d d"),
        ("invalid_input", "cp -f a a"),
        ("denied", "rm -r ."),
        ("denied", "rm -r .git"),
        ("denied", "rm -r conf"),
        ("denied", "cp -r repo copy"),
        ("denied", "mv a .at.toml"),
        ("outside_workspace", "mv a .."),
    ];
    for (code, call) in refusals {
        sandbox.fails(code, &call.split(' ').collect::<Vec<_>>());
    }
}

#[test]
fn rm_takes_a_link_and_not_its_target() {
    let sandbox = Sandbox::with(&[("d/f", "f")]);
    sandbox.link("link", "d");
    sandbox.link("out", &sandbox.base);
    sandbox.ok(&["rm", "-rf", "link", "out", "missing"]);
    assert!(
        sandbox.get("d/f") == "f"
            && !sandbox.root.join("link").is_symlink()
            && sandbox.base.exists()
    );
}

#[test]
fn a_removed_socket_does_not_block_undo() {
    let sandbox = Sandbox::with(&[("f", "f")]);
    std::os::unix::net::UnixListener::bind(sandbox.root.join("s")).unwrap();
    sandbox.ok(&["rm", "f", "s"]);
    assert!(
        sandbox.ok(&["undo"])["notes"]
            .to_string()
            .contains("not made again")
    );
    assert_eq!(sandbox.get("f"), "f");
}

#[test]
fn cp_merges_into_a_folder() {
    let sandbox = Sandbox::with(&[("a/x", "new"), ("a/d/y", "y"), ("b/x", "old"), ("b/z", "z")]);
    sandbox.fails("exists", &["cp", "-r", "a/.", "b"]);
    sandbox.ok(&["cp", "-rf", "a/.", "b"]);
    assert_eq!(
        ["b/x", "b/d/y", "b/z"].map(|name| sandbox.get(name)),
        ["new", "y", "z"]
    );
}

#[test]
fn what_the_journal_cannot_keep_needs_permanent() {
    let sandbox = Sandbox::new();
    fs::File::create(sandbox.root.join("huge"))
        .unwrap()
        .set_len(2 << 30)
        .unwrap();
    for call in [
        &["rm", "huge"][..],
        &["edit", "huge", "a", "b"],
        &["write", "huge", "x"],
    ] {
        assert_eq!(sandbox.json(call)["error"]["code"], "too_large");
    }
    sandbox.ok(&["rm", "huge", "--permanent"]);
    assert!(sandbox.tree().is_empty());
    sandbox.fails("unsupported", &["undo"]);
}

#[test]
fn undo_keeps_later_work_unless_forced_and_can_be_undone() {
    let sandbox = Sandbox::with(&[("f", "1\n")]);
    sandbox.ok(&["edit", "f", "1", "2"]);
    sandbox.put("f", "mine\n");
    sandbox.fails("stale", &["undo"]);
    let undo = sandbox.ok(&["undo", "--force"]);
    assert_eq!(sandbox.get("f"), "1\n");
    sandbox.fails("stale", &["undo", "1"]);
    sandbox.ok(&["undo", undo["id"].as_str().unwrap()]);
    assert_eq!(sandbox.get("f"), "mine\n");
    let history = sandbox.ok(&["history"]);
    let undone: Vec<_> = history["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|change| change["undone"] == true)
        .collect();
    assert_eq!(undone, [false, true, false]);
}

#[test]
fn undo_takes_only_the_callers_own_changes() {
    let mut sandbox = Sandbox::new();
    for agent in ["one", "two"] {
        sandbox.env.insert("AT_AGENT", agent.into());
        sandbox.ok(&["write", agent, "x"]);
    }
    sandbox.env.insert("AT_AGENT", "one".into());
    sandbox.ok(&["undo"]);
    sandbox.fails("not_found", &["undo"]);
    assert_eq!(
        sandbox.tree().into_keys().collect::<Vec<_>>(),
        ["two"].map(std::path::PathBuf::from)
    );
}

#[test]
fn old_records_are_pruned_and_later_versions_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["write", "a", "x"]);
    let journal = fs::read_dir(sandbox.base.join("state"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("journal");
    fs::File::open(journal.join("1"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    sandbox.ok(&["write", "b", "x"]);
    assert_eq!(sandbox.ok(&["history"])["total"], 1);
    fs::write(journal.join("2"), "at-change 2 D 0\n").unwrap();
    assert!(
        sandbox.fails("io", &["undo"])["message"]
            .to_string()
            .contains("later version")
    );
}

#[test]
fn a_way_back_from_a_missing_folder_leads_nowhere() {
    Sandbox::with(&[("build/a", "")]).fails("not_found", &["rm", "-rf", "typo/../build"]);
}

#[test]
fn a_folder_made_again_has_the_mode_that_was_asked_for() {
    let ws = Sandbox::new();
    for call in [
        &["mkdir", "-v", "-m", "777", "d"][..],
        &["undo"],
        &["undo", "2"],
    ] {
        ws.ok(call);
    }
    assert_eq!(ws.ok(&["stat", "d"])["entries"][0]["mode"], "777");
}

#[test]
fn a_byte_order_mark_on_stdin_is_no_text() {
    let ws = Sandbox::with(&[("f", "a\n")]);
    ws.ok_with(&["write", "f"], "\u{feff}b\n");
    ws.ok_with(&["edit", "f", "--append"], "\u{feff}c\n");
    assert_eq!(ws.get("f"), "b\nc\n");
}

#[test]
fn mv_can_change_how_accents_are_stored() {
    let ws = Sandbox::with(&[("e\u{301}/a", "1"), ("e\u{301}/b", "")]);
    ws.ok(&["rm", "é/b"]);
    ws.ok(&["mv", "e\u{301}", "é"]);
    assert_eq!(ws.get("é/a"), "1");
}

#[test]
fn a_name_is_found_however_its_accents_are_stored() {
    let ws = Sandbox::with(&[("cafe\u{301}/a", "1")]);
    ws.ok(&["write", "café/a", "2"]);
    assert_eq!(ws.tree().into_values().collect::<Vec<_>>(), [b"2"]);
}
