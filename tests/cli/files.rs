//! `mkdir`, `rm`, `mv` and `cp`, and what a changed file keeps.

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
        ("not_found", "mv a b x"),
        ("not_found", "mv d/a b/"),
        ("exists", "mv a b/c"),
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
fn a_way_back_from_a_missing_folder_leads_nowhere() {
    Sandbox::with(&[("build/a", "")]).fails("not_found", &["rm", "-rf", "typo/../build"]);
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

#[test]
fn a_slash_or_a_link_does_not_cost_a_file() {
    let sandbox = Sandbox::with(&[("f", "f"), ("d/g", "g")]);
    sandbox.link("l", "f");
    sandbox.link("link", "d");
    for call in [
        "rm f/",
        "mv f/ h",
        "cp f/ h",
        "rm -rf link/",
        "mv link/ h",
        "edit f/ f g",
    ] {
        sandbox.fails("not_found", &call.split(' ').collect::<Vec<_>>());
    }
    sandbox.fails("invalid_input", &["mv", "-f", "l", "f"]);
    sandbox.fails("invalid_input", &["cp", "-rf", "l", "f"]);
    sandbox.ok(&["rm", "-f", "f/"]);
    assert_eq!(sandbox.get("f"), "f");
}

#[test]
fn a_mode_for_mkdir_and_a_target_folder_for_mv_and_cp() {
    let sandbox = Sandbox::with(&[("a", "a"), ("b", "b")]);
    for (name, mode) in [("d", 0o700), ("e", 0o777)] {
        sandbox.ok(&["mkdir", "-m", &format!("{mode:o}"), name]);
        assert_eq!(
            fs::metadata(sandbox.root.join(name))
                .unwrap()
                .permissions()
                .mode()
                & 0o777,
            mode
        );
    }
    sandbox.fails("usage", &["mv", "a"]);
    sandbox.ok(&["cp", "-t", "d", "a"]);
    sandbox.ok(&["mv", "a", "b", "-ft", "e"]);
    assert_eq!(
        ["d/a", "e/a", "e/b"].map(|path| sandbox.get(path)),
        ["a", "a", "b"]
    );
}

#[test]
fn mv_and_cp_make_missing_folders_and_undo_removes_them() {
    let cases: [(&str, &[&str]); 6] = [
        ("mv a x/y/z", &["x/y/z"]),
        ("mv a x/y/", &["x/y/a"]),
        ("mv a d x/", &["x/a", "x/d/b"]),
        ("mv d x/y/", &["x/y/b"]),
        ("cp -t x/y a", &["x/y/a"]),
        ("cp -r d x/y", &["x/y/b"]),
    ];
    let sandbox = Sandbox::with(&[("a", "text"), ("d/b", "text")]);
    let before = sandbox.tree();
    for (call, made) in cases {
        sandbox.ok(&call.split(' ').collect::<Vec<_>>());
        for path in made {
            assert_eq!(sandbox.get(path), "text", "{call}");
        }
        sandbox.ok(&["undo"]);
        assert!(
            sandbox.tree() == before && !sandbox.root.join("x").exists(),
            "{call}"
        );
    }
}

#[test]
fn a_file_from_a_package_store_gets_a_copy_of_its_own() {
    let calls: [&[&str]; 2] = [
        &["edit", "node_modules/p/index.js", "1", "2"],
        &[
            "write",
            "node_modules/p/index.js",
            "--append",
            "--content",
            "2\n",
        ],
    ];
    for call in calls {
        let sandbox = Sandbox::with(&[
            (".gitignore", "node_modules/\n"),
            ("node_modules/p/index.js", "1\n"),
        ]);
        let stored = sandbox.base.join("stored");
        fs::hard_link(sandbox.root.join("node_modules/p/index.js"), &stored).unwrap();
        sandbox.ok(call);
        assert!(sandbox.get("node_modules/p/index.js").ends_with("2\n"));
        assert_eq!(fs::read_to_string(&stored).unwrap(), "1\n", "{call:?}");
        sandbox.ok(&["undo"]);
        assert_eq!(sandbox.get("node_modules/p/index.js"), "1\n");
    }
}

#[test]
fn a_tree_that_is_too_deep_is_refused_whole() {
    let sandbox = Sandbox::new();
    let file = format!("{}f", "d/".repeat(502));
    sandbox.put(&file, "kept");
    sandbox.fails("too_large", &["rm", "-r", "d"]);
    sandbox.fails("too_large", &["cp", "-r", "d", "e"]);
    assert_eq!(sandbox.get(&file), "kept");
}
