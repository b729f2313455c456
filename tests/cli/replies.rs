//! What the reply to a change shows, and what it spares its reader.

use crate::sandbox::{Sandbox, snapshot};

#[test]
fn a_file_that_comes_or_goes_whole_gets_one_line() {
    let sandbox = Sandbox::with(&[("taken", "other\n")]);
    snapshot!(sandbox.session(&["write a text", "cp a b", "cp -f a taken", "rm a"]));
}

#[test]
fn a_dry_run_and_json_show_a_whole_file() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .session(&["write a text --dry-run"])
            .contains("+text")
    );
    let reply = sandbox.ok(&["write", "a", "text"]);
    assert!(reply["changes"][0]["diff"].to_string().contains("+text"));
}

fn functions(count: usize) -> String {
    (0..count)
        .map(|n| format!("def f{n}():\n    check(old)\n\n"))
        .collect()
}

#[test]
fn a_change_that_repeats_is_shown_once() {
    let sandbox = Sandbox::with(&[("a.py", &(functions(3) + "x = old\n"))]);
    snapshot!(sandbox.session(&["edit a.py old new --all"]));
}

#[test]
fn a_change_that_repeats_in_other_files_is_shown_once() {
    let sandbox = Sandbox::with(&[
        ("a.py", &functions(2)),
        ("b.py", "check(old)\nx = old\n"),
        ("c.py", &functions(2)),
    ]);
    snapshot!(sandbox.session(&["edit . old new --all"]));
}

#[test]
fn repeats_leave_room_for_the_change_after_them() {
    let sandbox = Sandbox::with(&[("a.py", &(functions(2000) + "x = old\n"))]);
    let printed = sandbox.session(&["edit a.py old new --all"]);
    assert!(
        printed.contains("+x = new\n") && printed.len() < 2500,
        "{printed}"
    );
}

#[test]
fn json_and_no_limit_fold_nothing() {
    let sandbox = Sandbox::with(&[("a.py", &functions(3))]);
    for flag in ["--json", "--no-limit"] {
        let printed = sandbox.session(&[&format!("edit a.py old new --all --dry-run {flag}")]);
        assert_eq!(printed.matches("+    check(new)").count(), 3, "{flag}");
    }
}

#[test]
fn a_large_change_lists_its_files_and_shares_the_rest_of_the_room() {
    let sandbox = Sandbox::new();
    for file in 0..12 {
        let lines: String = (0..300).map(|n| format!("old {file} {n}\n")).collect();
        sandbox.put(format!("f{file:02}"), lines);
    }
    for format in ["--color=never", "--json"] {
        let call = [
            "edit",
            ".",
            "old",
            "new",
            "--all",
            "--dry-run",
            "--max-bytes=8000",
            format,
        ];
        let output = sandbox.run(&call);
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(
            (6000..=8000).contains(&(printed.len() + output.stderr.len())),
            "{printed}"
        );
        for part in ["f11", "-old 0 9", "-old 1 9", "the diff is cut"] {
            assert!(printed.contains(part), "{part}: {printed}");
        }
    }
}
