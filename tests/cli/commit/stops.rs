//! Commits that are stopped at each of their steps: by a failure, a signal, a kill or a power cut.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;

use rustix::process::Signal;

use super::disk::{Disk, Loss};
use super::watched::{WatchedCall, kill_at};
use crate::sandbox::Sandbox;

/// Has a step of each kind: a file replaced, written in place, made in new folders, removed and moved.
const PATCH: &[&str] = &[
    "patch",
    "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+new\n\
     diff --git a/linked b/linked\n--- a/linked\n+++ b/linked\n@@ -1 +1 @@\n-long and old\n+new\n\
     diff --git a/x/y/z b/x/y/z\nnew file mode 100644\n--- /dev/null\n+++ b/x/y/z\n@@ -0,0 +1 @@\n+z\n\
     diff --git a/d/e/f b/d/e/f\ndeleted file mode 100644\n--- a/d/e/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-f\n\
     diff --git a/d/c b/m/c\nrename from d/c\nrename to m/c\n",
];
const APPEND: &[&str] = &["write", "a", "--append", "--content", "more\n"];
const REMOVE: &[&str] = &["rm", "-r", "d", "a"];
const EDIT_IN_PLACE: &[&str] = &[
    "edit", "linked", "other", "--old", "old", "--new", "renewed", "--all",
];
const CALLS: [(&str, &[&str]); 8] = [
    ("edit one file", &["edit", "a", "old", "new"]),
    ("append", APPEND),
    ("edit two files in place", EDIT_IN_PLACE),
    ("patch", PATCH),
    ("remove a file and a folder", REMOVE),
    ("copy a file and a folder", &["cp", "-r", "d", "a", "empty"]),
    ("move over a file", &["mv", "-f", "a", "b"]),
    ("move over a folder", &["mv", "-fT", "d", "empty"]),
];

/// Every file with its content, and every folder, since those can be litter too.
type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;

fn workspace() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("a", "old\n"),
        ("b", "b\n"),
        ("d/c", "c\n"),
        ("d/e/f", "f\n"),
        ("linked", "long and old\n"),
        ("other", "old too\n"),
    ]);
    for name in ["linked", "other"] {
        fs::hard_link(
            sandbox.root.join(name),
            sandbox.root.join(format!("{name}-twin")),
        )
        .unwrap();
    }
    fs::create_dir(sandbox.root.join("empty")).unwrap();
    sandbox
}

fn tree(sandbox: &Sandbox) -> Tree {
    let mut tree = Tree::new();
    for entry in ignore::WalkBuilder::new(&sandbox.root)
        .standard_filters(false)
        .build()
    {
        let path = entry.unwrap().into_path();
        tree.insert(
            path.strip_prefix(&sandbox.root).unwrap().into(),
            fs::read(&path).ok(),
        );
    }
    tree
}

/// The tree before and after `call`.
fn old_and_new(call: &[&str]) -> (Tree, Tree) {
    let sandbox = workspace();
    let old = tree(&sandbox);
    sandbox.ok(call);
    (old, tree(&sandbox))
}

/// Asserts that the tree is all old, or all new and can be undone.
#[track_caller]
fn assert_whole(sandbox: &Sandbox, old: &Tree, new: &Tree, case: &str) {
    if tree(sandbox) == *new {
        sandbox.ok(&["undo"]);
    }
    assert_eq!(tree(sandbox), *old, "{case}");
}

#[test]
fn a_failure_at_any_step_changes_nothing() {
    for (name, call) in CALLS {
        let (old, new) = old_and_new(call);
        for point in 1.. {
            let sandbox = workspace();
            let output = sandbox
                .command(call)
                .env("AT_FAULT", point.to_string())
                .output()
                .unwrap();
            if output.status.success() {
                assert!(point > 2, "faults are not being injected");
                sandbox.ok(&["pwd"]);
                assert_eq!(tree(&sandbox), new, "{name}, failing to tidy up");
                break;
            }
            assert_eq!(tree(&sandbox), old, "{name}, failing at {point}");
        }
    }
}

#[test]
fn a_signal_at_any_step_ends_the_call_with_all_old_or_all_new() {
    let (old, new) = old_and_new(PATCH);
    let signals = [Signal::INT, Signal::TERM, Signal::HUP].into_iter().cycle();
    for (pause, signal) in (1..).zip(signals) {
        let sandbox = workspace();
        let mut call = WatchedCall::start(&sandbox, PATCH);
        if !call.run_to_pause(pause, |_| {}) {
            assert!(call.finish().success() && pause > 20);
            break;
        }
        call.signal(signal);
        let status = call.finish();
        // A test that runs in the background, or under `nohup`, passes some signals on as ignored.
        assert!(
            status.signal() == Some(signal.as_raw())
                || (signal != Signal::TERM && status.success())
        );
        assert_whole(&sandbox, &old, &new, &format!("{signal:?} at {pause}"));
    }
}

#[test]
fn a_kill_at_any_step_is_settled_even_if_recovery_is_killed_too() {
    for (name, call) in CALLS {
        let (old, new) = old_and_new(call);
        for pause in 1.. {
            let sandbox = workspace();
            if !kill_at(&sandbox, call, pause) {
                assert!(pause > 4, "the call is not being stopped");
                break;
            }
            let mut later = 2;
            while kill_at(&sandbox, &["pwd"], later) {
                later += 2;
            }
            assert_whole(&sandbox, &old, &new, &format!("{name}, killed at {pause}"));
        }
    }
}

/// Runs `call` up to its pause with this number, and cuts the power. False if the call ended before.
fn cut_power_at(
    sandbox: &Sandbox,
    mut disk: Disk,
    call: &[&str],
    pause: usize,
    loss: Loss,
) -> bool {
    let mut watched = WatchedCall::start(sandbox, call);
    let was_running = watched.run_to_pause(pause, |inode| disk.sync(inode));
    watched.kill();
    disk.cut_power(loss);
    was_running
}

fn survives_power_cuts(loss: Loss) {
    for (name, call) in CALLS {
        let (old, new) = old_and_new(call);
        for pause in 1.. {
            let sandbox = workspace();
            // The journal's folder is made by the first change, even one that fails.
            sandbox
                .command(&["mkdir", "first"])
                .env("AT_FAULT", "1")
                .output()
                .unwrap();
            let was_running = cut_power_at(&sandbox, Disk::new(&sandbox), call, pause, loss);
            sandbox.ok(&["pwd"]);
            if !was_running {
                assert_eq!(
                    tree(&sandbox),
                    new,
                    "{name}: a change that was reported is kept"
                );
            }
            assert_whole(
                &sandbox,
                &old,
                &new,
                &format!("{name}, losing {loss:?} at {pause}"),
            );
            if !was_running {
                break;
            }
        }
    }
}

#[test]
fn a_power_cut_that_loses_all_unsynced_writes_leaves_all_old_or_all_new() {
    survives_power_cuts(Loss::Everything);
}

#[test]
fn a_power_cut_that_loses_those_of_the_journal_leaves_all_old_or_all_new() {
    survives_power_cuts(Loss::State);
}

#[test]
fn a_power_cut_that_loses_those_of_the_workspace_leaves_all_old_or_all_new() {
    survives_power_cuts(Loss::Workspace);
}

#[test]
fn a_power_cut_that_keeps_names_and_loses_bytes_leaves_all_old_or_all_new() {
    survives_power_cuts(Loss::Bytes);
}

#[test]
fn a_commit_syncs_every_file_and_folder_that_it_changes() {
    for (name, call) in CALLS {
        let sandbox = workspace();
        fs::create_dir(sandbox.base.join("state")).unwrap();
        let mut disk = Disk::new(&sandbox);
        let mut watched = WatchedCall::start(&sandbox, call);
        watched.run_to_pause(usize::MAX, |inode| disk.sync(inode));
        assert!(watched.finish().success());
        assert_eq!(disk.unsynced(), [] as [PathBuf; 0], "{name}");
    }
}

/// Removes all that the workspace holds, as `git clean` and a fresh checkout would, and makes `wanted`.
fn rebuild(sandbox: &Sandbox, wanted: &Tree) {
    for (path, content) in tree(sandbox).iter().skip(1).rev() {
        match content {
            Some(_) => fs::remove_file(sandbox.root.join(path)).unwrap(),
            None => fs::remove_dir(sandbox.root.join(path)).unwrap(),
        }
    }
    for (path, content) in wanted {
        match content {
            Some(content) => sandbox.put(path, content),
            None => fs::create_dir_all(sandbox.root.join(path)).unwrap(),
        }
    }
}

#[test]
fn recovery_spares_a_tree_that_was_put_right_by_hand() {
    for call in [PATCH, REMOVE, APPEND] {
        let (old, new) = old_and_new(call);
        let empty = Tree::from([("".into(), None), (".git".into(), None)]);
        for (case, by_hand) in [("old", &old), ("new", &new), ("empty", &empty)] {
            for pause in 1.. {
                let sandbox = workspace();
                if !kill_at(&sandbox, call, pause) {
                    break;
                }
                rebuild(&sandbox, by_hand);
                sandbox.ok(&["write", "later", "--content", "x"]);
                fs::remove_file(sandbox.root.join("later")).unwrap();
                assert_eq!(
                    tree(&sandbox),
                    *by_hand,
                    "{} killed at {pause}, then made {case}",
                    call[0]
                );
            }
        }
    }
}

#[test]
fn recovery_spares_files_that_were_written_since_even_with_the_same_content() {
    for content in ["mine\n", "new\n"] {
        for pause in 1.. {
            let sandbox = workspace();
            if !kill_at(&sandbox, PATCH, pause) {
                break;
            }
            let names = ["a", "linked", "d/e/f"];
            for name in names {
                sandbox.put(name, content);
                // The clock of a file system may not have moved since the commit wrote the file.
                let later = std::time::SystemTime::now() + std::time::Duration::from_secs(1);
                fs::File::open(sandbox.root.join(name))
                    .unwrap()
                    .set_modified(later)
                    .unwrap();
            }
            sandbox.ok(&["pwd"]);
            assert_eq!(
                names.map(|name| sandbox.get(name)),
                [content; 3],
                "killed at {pause}"
            );
            let is_temporary = |path: &PathBuf| path.to_string_lossy().contains(".at-");
            assert!(
                !tree(&sandbox).keys().any(is_temporary),
                "killed at {pause}"
            );
        }
    }
}

#[test]
fn a_change_that_was_finished_by_hand_stays_whole() {
    const EDIT: &[&str] = &["edit", "a", "b", "--old", "old", "--new", "new", "--all"];
    for pause in 1.. {
        let sandbox = Sandbox::with(&[("a", "old\n"), ("b", "old\n")]);
        if !kill_at(&sandbox, EDIT, pause) {
            break;
        }
        // As `grep -l old | xargs sed -i` does, which leaves the temporary files where they are.
        for name in ["a", "b"] {
            if sandbox.get(name) == "old\n" {
                sandbox.put(name, "new\n");
            }
        }
        sandbox.ok(&["pwd"]);
        let expected = Sandbox::with(&[("a", "new\n"), ("b", "new\n")]);
        assert_eq!(sandbox.tree(), expected.tree(), "killed at {pause}");
    }
}

/// A workspace in which `rm a b` was killed after it had put `a` aside.
fn half_removed() -> Sandbox {
    let sandbox = workspace();
    let mut call = WatchedCall::start(&sandbox, &["rm", "a", "b"]);
    while sandbox.root.join("a").exists() {
        assert!(call.run_to_pause(1, |_| {}));
    }
    call.kill();
    sandbox
}

#[test]
fn what_cannot_be_settled_is_set_aside_once_and_can_still_be_undone() {
    let sandbox = half_removed();
    sandbox.put("a", "mine\n");
    assert!(
        sandbox.ok(&["pwd"])["notes"]
            .to_string()
            .contains("set aside")
    );
    assert!(!sandbox.ok(&["pwd"]).to_string().contains("interrupted"));
    sandbox.fails("not_found", &["undo"]);
    sandbox.ok(&["mv", "a", "mine"]);
    sandbox.ok(&["undo", "1"]);
    assert_eq!(
        ["a", "b", "mine"].map(|name| sandbox.get(name)),
        ["old\n", "b\n", "mine\n"]
    );
}

#[test]
fn recovery_waits_while_read_only() {
    let sandbox = half_removed();
    let interrupted = tree(&sandbox);
    assert!(
        sandbox.ok(&["--read-only", "pwd"])["notes"]
            .to_string()
            .contains("interrupted")
    );
    assert_eq!(tree(&sandbox), interrupted);
    sandbox.ok(&["pwd"]);
    assert_eq!(sandbox.get("a"), "old\n");
}

#[test]
fn nothing_is_recovered_in_another_folder_at_the_same_path() {
    let sandbox = half_removed();
    let moved = sandbox.base.join("moved");
    fs::rename(&sandbox.root, &moved).unwrap();
    fs::create_dir(&sandbox.root).unwrap();
    for entry in fs::read_dir(&moved).unwrap() {
        let name = entry.unwrap().file_name();
        fs::rename(moved.join(&name), sandbox.root.join(&name)).unwrap();
    }
    let before = tree(&sandbox);
    assert!(
        sandbox.ok(&["pwd"])["notes"]
            .to_string()
            .contains("earlier folder")
    );
    assert_eq!(tree(&sandbox), before);
}

#[test]
fn a_target_that_another_program_writes_meanwhile_stops_the_commit() {
    let sandbox = workspace();
    let mut call = WatchedCall::start(&sandbox, PATCH);
    assert!(call.run_to_pause(6, |_| {}));
    sandbox.put("a", "somebody else's\n");
    assert_eq!(call.finish().code(), Some(2));
    assert_eq!(sandbox.get("a"), "somebody else's\n");
    sandbox.put("a", "old\n");
    assert_eq!(tree(&sandbox), tree(&workspace()));
}

#[test]
fn an_append_lands_after_what_another_program_adds_meanwhile() {
    let sandbox = workspace();
    let mut call = WatchedCall::start(&sandbox, APPEND);
    assert!(call.run_to_pause(2, |_| {}));
    sandbox.put("a", "old\nlogged\n");
    assert!(call.finish().success());
    assert_eq!(sandbox.get("a"), "old\nlogged\nmore\n");
}
