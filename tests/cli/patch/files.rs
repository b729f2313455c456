//! The files that a patch names, makes, moves and deletes.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::update;
use crate::sandbox::{Sandbox, snapshot};

#[test]
fn files_come_go_and_move() {
    let sandbox = Sandbox::with(&[("f", "1\n2\n"), ("old", "x\n"), ("same", "s\n")]);
    let patch = update(
        "*** Move to: d/e/f\n@@\n-2\n+3\n*** Delete File: old\n*** Add File: f\n+new\n*** Update File: same\n*** Move to: moved\n",
    );
    let before = sandbox.tree();
    snapshot!(sandbox.transcript_with(&["patch"], patch));
    assert_eq!(
        ["d/e/f", "f", "moved"].map(|name| sandbox.get(name)),
        ["1\n3\n", "new\n", "s\n"]
    );
    sandbox.ok(&["undo"]);
    assert!(sandbox.tree() == before && !sandbox.root.join("d").exists());
}

#[test]
fn what_git_writes_applies_and_is_undone() {
    let sandbox = Sandbox::new();
    let git = |args: &str| {
        let args: Vec<_> = "-c user.name=t -c user.email=t@example.org"
            .split(' ')
            .chain(args.split(' '))
            .collect();
        let output = sandbox.program("git", &args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    let state = || {
        git("add -A");
        git("write-tree")
    };
    let path = |name: &str| sandbox.root.join(name);
    let long = |word: &str| {
        (0..90)
            .map(|n| format!("{word} number {n}\n"))
            .collect::<String>()
    };
    git("init -q");
    for (name, text) in [
        ("left", long("l")),
        ("right", long("r")),
        ("source", long("s")),
        ("to move", long("m")),
    ] {
        sandbox.put(name, text);
    }
    for name in ["file", "folder/inner", "gone/deep/x", "run", "was-file"] {
        sandbox.put(name, format!("{name}\n"));
    }
    sandbox.put("latin", b"caf\xe9\r\n");
    sandbox.link("link", "left");
    let old = state();
    git("commit -qm old");

    git("rm -rq file folder gone link was-file");
    for (name, text) in [
        ("left", long("r")),
        ("right", long("l")),
        ("copy", long("s") + "c\n"),
        ("source", long("s") + "s\n"),
    ] {
        sandbox.put(name, text);
    }
    fs::rename(path("to move"), path("é \"q\"\t")).unwrap();
    for (name, text) in [
        ("file/inner", "1"),
        ("folder", "2\n"),
        ("empty", ""),
        ("dashes", "-- a/x\n++ b/x\n"),
    ] {
        sandbox.put(name, text);
    }
    sandbox.put("latin", b"th\xe9\n");
    sandbox.link("link", "right");
    sandbox.link("was-file", "run");
    fs::set_permissions(path("run"), fs::Permissions::from_mode(0o755)).unwrap();
    let new = state();
    let diffs = ["-M", "-B -M", "-C -C", "--no-renames -U0", "--no-prefix"]
        .map(|flags| git(&format!("diff --cached {flags}")));
    git("reset -q --hard");

    for diff in diffs {
        sandbox.ok_with(&["patch"], diff);
        assert!(state() == new && !path("gone").exists());
        sandbox.ok(&["undo"]);
        assert_eq!(state(), old);
    }
}

#[test]
fn a_diff_of_two_folders_adds_files_beside_those_that_it_changes() {
    let sandbox = Sandbox::with(&[("f", "1\n")]);
    let diff = "--- old/f\n+++ new/f\n@@ -1 +1 @@\n-1\n+2\nOnly in old: gone\n\
                --- old/n\t1970-01-01 00:00:00.000000000 +0000\n+++ new/n\t2024\n@@ -0,0 +1 @@\n+n\n";
    let reply = sandbox.ok_with(&["patch"], diff);
    assert_eq!(
        (sandbox.get("f"), sandbox.get("n")),
        ("2\n".into(), "n\n".into())
    );
    assert!(reply["notes"].to_string().contains("old/gone"));
}

#[test]
fn in_a_subfolder_git_names_files_from_the_top() {
    let mut sandbox = Sandbox::with(&[("s/f", "1\n"), ("other/f", "")]);
    sandbox.cwd = sandbox.root.join("s");
    let add = |name| {
        format!(
            "diff --git a/{name} b/{name}\nnew file mode 100644\n--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+x\n"
        )
    };
    sandbox.ok_with(
        &["patch"],
        "diff --git a/s/f b/s/f\n--- a/s/f\n+++ b/s/f\n@@ -1 +1 @@\n-1\n+2\n",
    );
    sandbox.ok_with(&["patch"], add("s/n"));
    sandbox.ok_with(&["patch"], add("here"));
    sandbox.ok_with(&["patch"], add("other/n"));
    assert_eq!(
        ["s/f", "s/n", "s/here", "other/n"].map(|path| sandbox.get(path)),
        ["2\n", "x\n", "x\n", "x\n"]
    );
}

#[test]
fn a_relative_git_diff_stays_in_its_subfolder() {
    let mut sandbox = Sandbox::with(&[("f", "1\n"), ("s/f", "1\n")]);
    sandbox.cwd = sandbox.root.join("s");
    sandbox.ok_with(
        &["patch"],
        "diff --git a/f b/f\nindex d00491f..0cfbf08 100644\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-1\n+2\n",
    );
    sandbox.ok_with(
        &["patch"],
        "diff --git a/n b/n\nnew file mode 100644\nindex 0000000..e69de29\n",
    );
    assert_eq!(
        ["f", "s/f", "s/n"].map(|path| sandbox.get(path)),
        ["1\n", "2\n", ""]
    );
}

fn x_to_y(old: &str, new: &str) -> String {
    format!("--- {old}\n+++ {new}\n@@ -1 +1 @@\n-x\n+y\n")
}

#[test]
fn the_names_and_p_choose_the_file() {
    let git = format!("diff --git a/a/f b/a/f\n{}", x_to_y("a/a/f", "b/a/f"));
    let cases = [
        ("prefixes are guessed", None, x_to_y("a/f", "b/f"), "f"),
        ("-p0 keeps them", Some("-p0"), x_to_y("a/f", "b/f"), "a/f"),
        ("-p1 takes any", Some("-p1"), x_to_y("a/f", "a/f"), "f"),
        (
            "-p2",
            Some("-p2"),
            x_to_y("v1//src/a/f", "v2/src/a/f"),
            "a/f",
        ),
        ("-p2 under git's header", Some("-p2"), git, "f"),
        ("a new copy", None, x_to_y("a/f", "b/f.new"), "f"),
        ("a backup", None, x_to_y("f.orig", "f"), "f"),
        ("two plain names", None, x_to_y("a/f", "b/g"), "f"),
    ];
    for (name, flag, diff, changed) in cases {
        let sandbox = Sandbox::with(&[("f", "x\n"), ("a/f", "x\n")]);
        let mut expected = sandbox.tree();
        expected.insert(changed.into(), b"y\n".to_vec());
        let call: Vec<_> = ["patch"].into_iter().chain(flag).collect();
        sandbox.ok_with(&call, diff);
        assert_eq!(sandbox.tree(), expected, "{name}");
    }
}

#[test]
fn p_is_refused_where_it_cannot_be_used() {
    let sandbox = Sandbox::with(&[("f", "x\n")]);
    sandbox.fails_with("invalid_input", &["patch", "-p2"], x_to_y("a/f", "b/f"));
    sandbox.fails_with("usage", &["patch", "-p1"], update("-x\n+y\n"));
}

#[test]
fn other_programs_delete_in_their_own_way() {
    for stamp in [
        "(nonexistent)",
        "1970-01-01 00:00:00.000000000 +0000",
        "1969-12-31 19:00:00",
        "Thu Jan  1 01:00:00 1970",
    ] {
        let sandbox = Sandbox::with(&[("f", "x\n")]);
        let diff =
            format!("Index: f\n====\n--- f\t(revision 1)\n+++ f\t{stamp}\n@@ -1 +0,0 @@\n-x\n");
        sandbox.ok_with(&["patch"], diff);
        assert!(sandbox.tree().is_empty(), "{stamp}");
    }
}

#[test]
fn a_file_that_is_dated_at_the_epoch_is_still_a_file() {
    let sandbox = Sandbox::with(&[("f", "x\n")]);
    let epoch = "f\t1970-01-01 00:00:00.000000000 +0000";
    sandbox.ok_with(&["patch"], x_to_y(epoch, "f\t2024-05-01"));
    assert_eq!(sandbox.get("f"), "y\n");
}

#[test]
fn the_deletion_of_an_empty_file_spares_a_full_one() {
    let patch = "diff --git a/f b/f\ndeleted file mode 100644\nindex e69de29..0000000\n";
    let sandbox = Sandbox::with(&[("f", "\n")]);
    sandbox.fails_with("no_match", &["patch"], patch);
    sandbox.put("f", "");
    sandbox.ok_with(&["patch"], patch);
    assert!(sandbox.tree().is_empty());
}

#[test]
fn a_deletion_shows_the_lines_that_it_does_not_know() {
    let sandbox = Sandbox::with(&[("g", "1\n2\n")]);
    snapshot!(sandbox.transcript_with(&["patch"], "--- a/g\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n"));
}

#[test]
fn a_file_is_added_once() {
    let sandbox = Sandbox::new();
    let add = |text| format!("*** Begin Patch\n*** Add File: f\n+{text}\n*** End Patch\n");
    sandbox.ok_with(&["patch"], add("one"));
    sandbox.fails_with("no_match", &["patch"], add("one"));
    sandbox.fails_with("exists", &["patch"], add("two"));
    sandbox.ok_with(&["patch", "--force"], add("two"));
    assert_eq!(sandbox.get("f"), "two\n");
}

#[test]
fn a_name_that_p_would_find_is_told_the_number() {
    let sandbox = Sandbox::with(&[("src/f", "x\n")]);
    let diff = x_to_y("a/v1/src/f", "b/v1/src/f");
    let error = sandbox.fails_with("not_found", &["patch"], &diff);
    assert_eq!(error["hints"][0], "--strip 2 makes the diff's name src/f");
    sandbox.ok_with(&["patch", "--strip", "2"], diff);
    assert_eq!(sandbox.get("src/f"), "y\n");
}

#[test]
fn a_header_that_names_two_files_changes_neither() {
    let sandbox = Sandbox::with(&[("f", "x\n"), ("g", "x\n")]);
    let mode_only = "diff --git a/f b/f\nold mode 100644\nnew mode 100755\n";
    let diff = format!("{mode_only}{}", x_to_y("a/g", "b/g"));
    sandbox.fails_with("invalid_input", &["patch"], diff);
}

#[test]
fn a_time_after_spaces_is_no_part_of_a_name() {
    let sandbox = Sandbox::new();
    let time = "2024-05-01 10:00:00.000000000 +0200";
    let diff = format!("--- /dev/null\n+++ b/my file   {time}\n@@ -0,0 +1 @@\n+x\n");
    sandbox.ok_with(&["patch"], diff);
    assert_eq!(sandbox.get("my file"), "x\n");
}

#[test]
fn a_binary_file_is_not_passed_over_whichever_program_names_it() {
    let sandbox = Sandbox::with(&[("f", "x\n")]);
    for line in [
        "Binary files a/p.png and b/p.png differ",
        "Binary file p.png has changed",
        "Cannot display: file marked as a binary type.",
    ] {
        let diff = format!("{line}\n{}", x_to_y("a/f", "b/f"));
        sandbox.fails_with("unsupported", &["patch"], diff);
    }
}

#[test]
fn a_deletion_adds_no_line() {
    let sandbox = Sandbox::with(&[("f", "x\n")]);
    let diff = "--- a/f\n+++ /dev/null\n@@ -1 +1 @@\n-x\n+\n";
    sandbox.fails_with("invalid_input", &["patch"], diff);
}

#[test]
fn a_patch_for_another_tree_is_refused_after_fifty_files() {
    let diff: String = (0..80)
        .map(|n| x_to_y(&format!("a/f{n}"), &format!("b/f{n}")))
        .collect();
    let error = Sandbox::new().fails_with("not_found", &["patch"], diff);
    let message = error["message"].as_str().unwrap();
    assert!(message.starts_with("50 or more failures"), "{message}");
}
