//! All or nothing: under rivals, a full disk, and a failure or a kill at every step.

use std::fs;
use std::process::Stdio;

use crate::sandbox::{AT, Sandbox};

#[test]
fn simultaneous_edits_all_land_whatever_their_root_and_state() {
    let sandbox = Sandbox::with(&[(
        "inner/f",
        &(0..24).map(|n| format!("<{n}>\n")).collect::<String>(),
    )]);
    let start = |n: usize| {
        let (root, path) = if n.is_multiple_of(2) {
            (".", "inner/f")
        } else {
            ("inner", "f")
        };
        let mut command = sandbox.command(&[
            "--workspace",
            root,
            "edit",
            path,
            &format!("<{n}>"),
            &format!("[{n}]"),
        ]);
        command
            .env("AT_STATE_DIR", sandbox.base.join(format!("state{}", n % 3)))
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let rivals: Vec<_> = (0..24).map(start).collect();
    assert!(
        rivals
            .into_iter()
            .all(|mut rival| rival.wait().unwrap().success())
    );
    assert_eq!(
        sandbox.get("inner/f"),
        (0..24).map(|n| format!("[{n}]\n")).collect::<String>()
    );
}

#[test]
fn a_write_that_does_not_fit_changes_nothing() {
    let sandbox = Sandbox::with(&[("a", "old\n"), ("b", &"old\n".repeat(2000))]);
    let before = sandbox.tree();
    // The journal's copy fits under the limit, and the second new file does not.
    let script = format!(
        "trap '' XFSZ; ulimit -f 64; exec \"$0\" edit a b --old old --new {} --all",
        "x".repeat(99)
    );
    assert_eq!(
        sandbox
            .program("sh", &["-c", &script, AT])
            .output()
            .unwrap()
            .status
            .code(),
        Some(2)
    );
    assert_eq!(sandbox.tree(), before);
}

/// Faults can be injected only into a debug build.
#[cfg(debug_assertions)]
mod faults {
    use std::collections::BTreeMap;
    use std::path::PathBuf;

    use super::*;

    const PATCH: &str = "*** Begin Patch\n*** Update File: a\n-old\n+new\n*** Update File: linked\n-long and old\n+new\n\
        *** Add File: x/y/z\n+z\n*** Delete File: b\n*** Update File: d/c\n*** Move to: m/c\n*** End Patch\n";
    const CALLS: [&[&str]; 6] = [
        &["edit", "a", "old", "new"],
        &["patch", PATCH],
        &["rm", "-r", "d", "a"],
        &["cp", "-r", "d", "a", "empty"],
        &["mv", "-f", "a", "b"],
        &["mv", "-fT", "d", "empty"],
    ];

    fn workspace() -> Sandbox {
        let sandbox = Sandbox::with(&[
            ("a", "old\n"),
            ("b", "b\n"),
            ("d/c", "c\n"),
            ("d/e/f", "f\n"),
            ("linked", "long and old\n"),
        ]);
        fs::hard_link(sandbox.root.join("linked"), sandbox.root.join("twin")).unwrap();
        fs::create_dir(sandbox.root.join("empty")).unwrap();
        sandbox
    }

    /// Folders too, since they can be litter as well.
    fn state(sandbox: &Sandbox) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = ignore::WalkBuilder::new(&sandbox.root)
            .standard_filters(false)
            .build()
            .flatten();
        entries
            .map(|entry| {
                (
                    entry.path().strip_prefix(&sandbox.root).unwrap().into(),
                    fs::read(entry.path()).ok(),
                )
            })
            .collect()
    }

    /// The exit code; `None` after a kill.
    fn run(sandbox: &Sandbox, call: &[&str], fault: &str) -> Option<i32> {
        sandbox
            .command(call)
            .env("AT_FAULT", fault)
            .output()
            .unwrap()
            .status
            .code()
    }

    #[test]
    fn a_failure_or_a_kill_at_any_step_leaves_all_old_or_all_new() {
        for call in CALLS {
            let sandbox = workspace();
            let old = state(&sandbox);
            sandbox.ok(call);
            let new = state(&sandbox);
            for step in 1.. {
                let sandbox = workspace();
                let expected = if run(&sandbox, call, &format!("fail:{step}")) == Some(0) {
                    &new
                } else {
                    &old
                };
                assert_eq!(state(&sandbox), *expected, "{call:?} failing at {step}");

                let sandbox = workspace();
                if run(&sandbox, call, &format!("die:{step}")).is_some() {
                    assert!(step > 5, "faults are not being injected");
                    break;
                }
                // Recovery is killed too, ever later, until it gets through.
                (1..).find(|again| run(&sandbox, &["pwd"], &format!("die:{again}")).is_some());
                if state(&sandbox) == new {
                    sandbox.ok(&["undo"]);
                }
                assert_eq!(state(&sandbox), old, "{call:?} killed at {step}");
            }
        }
    }

    #[test]
    fn a_commit_on_several_threads_rolls_back_too() {
        let sandbox = Sandbox::new();
        (0..100).for_each(|n| sandbox.put(format!("d{}/f{n}", n % 3), format!("old {n}\n")));
        let old = state(&sandbox);
        for fault in ["fail:50", "fail:150", "die:50", "die:150"] {
            assert_ne!(
                run(&sandbox, &["edit", ".", "old", "new", "--all"], fault),
                Some(0)
            );
            sandbox.ok(&["pwd"]);
            assert_eq!(state(&sandbox), old, "{fault}");
        }
    }

    #[test]
    fn recovery_spares_what_was_written_since_and_waits_while_read_only() {
        for step in 1.. {
            let sandbox = workspace();
            if run(&sandbox, &["patch", PATCH], &format!("die:{step}")).is_some() {
                break;
            }
            ["a", "b", "linked"]
                .iter()
                .for_each(|name| sandbox.put(name, "mine\n"));
            let interrupted = state(&sandbox);
            assert!(
                sandbox.ok(&["--read-only", "pwd"])["notes"]
                    .to_string()
                    .contains("interrupted")
            );
            assert_eq!(state(&sandbox), interrupted);
            sandbox.ok(&["pwd"]);
            assert_eq!(
                ["a", "b", "linked"].map(|name| sandbox.get(name)),
                ["mine\n"; 3]
            );
            assert!(
                state(&sandbox)
                    .keys()
                    .all(|path| !path.to_string_lossy().contains(".at-"))
            );
        }
    }
}
