//! The watcher's life, and its faults.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::{Indexed, eventually};
use crate::sandbox::AT;

fn watched(flags: &[&str]) -> (Indexed, Pid) {
    let ws = Indexed::tree();
    let pid = pid_in(&ws.ok(&[&["index", "--watch"], flags].concat())).unwrap();
    (ws, pid)
}

fn pid_in(report: &serde_json::Value) -> Option<Pid> {
    Pid::from_raw(report["watcher"]["pid"].as_i64()?.try_into().unwrap())
}

/// Where no process reaps orphans, one that has exited stays listed, but with no program.
fn has_exited(pid: Pid) -> bool {
    fs::read_link(format!("/proc/{pid}/exe")).is_err()
}

#[test]
fn glob_and_find_follow_every_change() {
    let (ws, _) = watched(&[]);
    assert_eq!(ws.same(&["find", "f7.c"]), "d2/e1/f7.c\n");
    ws.put("d3/e0/f7.c", "");
    fs::rename(ws.root.join("d2"), ws.root.join("moved")).unwrap();
    assert_eq!(
        ws.same(&["glob", "**/f7.c", "--sort", "path"]),
        "d3/e0/f7.c\nmoved/e1/f7.c\n"
    );
    assert_eq!(
        ws.same(&["find", ".", "-name", "e1", "-type", "d"])
            .lines()
            .count(),
        5
    );
}

/// The documented exception, which also shows that a search does not look at what was ruled out.
#[test]
fn an_unreported_write_is_seen_with_no_index_and_after_indexing() {
    let (ws, _) = watched(&[]);
    fs::hard_link(ws.root.join("d1/e1/f1.c"), ws.base.join("outside")).unwrap();
    fs::write(ws.base.join("outside"), "unreported\n").unwrap();
    eventually(|| ws.run(&["grep", "unreported"]).status.code() == Some(1));
    assert_eq!(ws.ok(&["grep", "unreported", "--no-index"])["total"], 1);
    ws.ok(&["index"]);
    assert_eq!(ws.matches(&["unreported"]), 1);
}

/// A watcher that had checked the tree again would have found the unreported write.
#[test]
fn a_build_in_new_folders_does_not_reset_it() {
    let ws = Indexed::tree();
    ws.put(".gitignore", "out*/\n");
    ws.ok(&["index", "--watch"]);
    fs::hard_link(ws.root.join("d1/e1/f1.c"), ws.base.join("outside")).unwrap();
    fs::write(ws.base.join("outside"), "unreported\n").unwrap();
    eventually(|| {
        for round in 0..5 {
            ws.put(format!("out{round}/deep/a.o"), "object");
            fs::remove_dir_all(ws.root.join(format!("out{round}"))).unwrap();
        }
        ws.run(&["grep", "unreported"]).status.code() == Some(1)
    });
}

#[test]
fn a_folder_that_takes_the_place_of_another() {
    let (ws, _) = watched(&[]);
    ws.put("staged/e1/f1.c", "usurper\n");
    assert_eq!(ws.matches(&["usurper"]), 1);
    fs::rename(ws.root.join("d1"), ws.base.join("former")).unwrap();
    fs::rename(ws.root.join("staged"), ws.root.join("d1")).unwrap();
    assert_eq!(ws.matches(&["usurper"]), 1);
}

#[test]
fn starts_once_under_a_race() {
    let ws = Indexed::tree();
    let start = |_| {
        ws.command(&["--json", "index", "--watch"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let pid = |start: Child| {
        pid_in(&serde_json::from_slice(&start.wait_with_output().unwrap().stdout).unwrap())
    };
    let pids: Vec<_> = (0..4)
        .map(start)
        .collect::<Vec<_>>()
        .into_iter()
        .map(pid)
        .collect();
    assert_eq!(pids, [Some(pid_in(&ws.status()).unwrap()); 4]);
}

#[test]
fn holds_no_pipe_of_its_caller_and_keeps_its_socket_private() {
    let ws = Indexed::tree();
    // This returns only once every copy of the pipe is closed.
    assert!(
        ws.program("sh", &["-c", "\"$0\" index --watch 7>&1", AT])
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(pid_in(&ws.status()).is_some());
    assert_eq!(
        ws.store()
            .join("watcher.socket")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );
}

#[test]
fn exits_when_stopped_dropped_idle_or_bereft_of_its_state() {
    for flag in ["--stop", "--drop"] {
        let (ws, pid) = watched(&[]);
        assert_eq!(pid_in(&ws.ok(&["index", flag])), None);
        eventually(|| has_exited(pid));
    }
    let (ws, pid) = watched(&[]);
    fs::remove_dir_all(ws.base.join("state")).unwrap();
    eventually(|| has_exited(pid));
    ws.ok(&["index", "--watch", "--idle", "200ms"]);
    eventually(|| pid_in(&ws.status()).is_none());
}

#[test]
fn takes_the_limits_of_the_latest_start() {
    let (ws, pid) = watched(&[]);
    ws.fails("usage", &["index", "--idle", "200ms"]);
    ws.ok(&["index", "--watch", "--idle", "200ms"]);
    eventually(|| has_exited(pid));
}

#[test]
fn a_killed_or_suspended_watcher_costs_only_time() {
    let (ws, pid) = watched(&[]);
    for (signal, text) in [
        (Signal::STOP, "while_suspended"),
        (Signal::KILL, "after_the_kill"),
    ] {
        kill_process(pid, signal).unwrap();
        ws.put("d1/e1/f1.c", text);
        assert_eq!(ws.matches(&[text]), 1);
    }
    assert_ne!(pid_in(&ws.ok(&["index", "--watch"])).unwrap(), pid);
}

#[test]
fn too_few_watches_leave_the_stored_index() {
    let ws = Indexed::tree();
    let report = ws.ok(&["index", "--watch", "--max-watches", "5"]);
    assert!(
        pid_in(&report).is_none()
            && report["notes"][0]
                .as_str()
                .unwrap()
                .contains("more folders than"),
        "{report}"
    );

    let pid = pid_in(&ws.ok(&["index", "--watch", "--max-watches", "16"])).unwrap();
    ws.put("one/more/file", "outgrown\n");
    assert_eq!(ws.matches(&["outgrown"]), 1);
    eventually(|| has_exited(pid));
    assert_eq!(ws.matches(&["outgrown"]), 1);
}

#[test]
fn gives_way_to_a_newer_binary() {
    let (ws, old) = watched(&[]);
    let newer = ws.base.join("at");
    // Were this process to write the copy, another test's child could hold it open, and so busy.
    assert!(
        ws.program("cp", &[AT, newer.to_str().unwrap()])
            .status()
            .unwrap()
            .success()
    );
    assert!(
        ws.program(&newer, &["grep", "-q", "value_7;"])
            .status()
            .unwrap()
            .success()
    );
    eventually(|| has_exited(old));
    let successor = pid_in(&ws.status()).unwrap();
    assert_eq!(ws.matches(&["value_7;"]), 1);
    assert_eq!(pid_in(&ws.status()), Some(successor));
}

#[test]
fn another_folder_at_the_path_of_the_root() {
    let (ws, _) = watched(&[]);
    fs::rename(&ws.root, ws.base.join("former")).unwrap();
    ws.put("d1/e1/f1.c", "replacement\n");
    assert_eq!(
        [ws.matches(&["replacement"]), ws.matches(&["value_"])],
        [1, 0]
    );
}
