//! Commits that compete with other processes, or for space and descriptors.

use std::process::Stdio;

use crate::sandbox::{AT, Sandbox};

#[test]
fn simultaneous_edits_all_land_whatever_their_root_and_state() {
    let old: String = (0..24).map(|n| format!("<{n}>\n")).collect();
    let sandbox = Sandbox::with(&[("inner/f", &old)]);
    let mut rivals = Vec::new();
    for n in 0..24 {
        let (root, path) = if n % 2 == 0 {
            (".", "inner/f")
        } else {
            ("inner", "f")
        };
        let old = format!("<{n}>");
        let new = format!("[{n}]");
        let mut command = sandbox.command(&["--workspace", root, "edit", path, &old, &new]);
        command.env("AT_STATE_DIR", sandbox.base.join(format!("state{}", n % 3)));
        rivals.push(command.stdout(Stdio::null()).spawn().unwrap());
    }
    for mut rival in rivals {
        assert!(rival.wait().unwrap().success());
    }
    let new: String = (0..24).map(|n| format!("[{n}]\n")).collect();
    assert_eq!(sandbox.get("inner/f"), new);
}

#[test]
fn a_write_that_does_not_fit_changes_nothing() {
    let long = "x".repeat(99);
    let cases = [
        (
            "the journal does not fit",
            format!("edit a b --old old --new {long} --all"),
        ),
        (
            "an append stops half way",
            format!("write c --append --content {}", long.repeat(10)),
        ),
    ];
    for (case, call) in cases {
        let nearly_full = "c".repeat(64 * 512 - 100);
        let sandbox = Sandbox::with(&[
            ("a", "old\n"),
            ("b", &"old\n".repeat(2000)),
            ("c", &nearly_full),
        ]);
        let before = sandbox.tree();
        // POSIX has this limit in blocks of 512 bytes.
        let script = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {call}");
        let output = sandbox
            .program("sh", &["-c", &script, AT])
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2), "{case}");
        assert!(sandbox.tree() == before, "{case}");
    }
}

#[test]
fn a_change_may_have_more_files_than_a_process_may_hold_open() {
    let sandbox = Sandbox::new();
    for number in 0..100 {
        sandbox.put(format!("d{}/f{number}", number % 20), "old\n");
    }
    let script = "ulimit -n 48; exec \"$0\" edit . --old old --new new --all";
    let output = sandbox.program("sh", &["-c", script, AT]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let contents: Vec<_> = sandbox.tree().into_values().collect();
    assert_eq!(contents, [b"new\n"; 100]);
}
