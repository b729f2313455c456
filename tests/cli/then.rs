//! `--then`: the command after a change.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, snapshot};

fn has_run(sandbox: &Sandbox) -> bool {
    sandbox.root.join("ran").exists()
}

#[test]
fn the_command_sees_the_change_and_gives_the_status() {
    let calls: [&[&str]; 3] = [
        &["write", "f", "b\n"],
        &["edit", "f", "a", "b"],
        &[
            "patch",
            "*** Begin Patch\n*** Update File: f\n-a\n+b\n*** End Patch\n",
        ],
    ];
    for call in calls {
        let sandbox = Sandbox::with(&[("f", "a\n")]);
        let output = sandbox.run(&[call, &["--json", "--then", "cat f; exit 7"]].concat());
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(7), "{reply}");
        assert_eq!(reply["then"]["output"], "b\n");
        assert_eq!(reply["then"]["exit_code"], 7);
        assert_eq!(reply["changes"][0]["path"], "f");
    }
}

#[test]
fn the_reply_has_the_change_and_then_the_output() {
    let sandbox = Sandbox::with(&[("f", "a\n")]);
    snapshot!(sandbox.transcript(&["write", "f", "b\n", "--then", "cat f"]));
}

#[test]
fn both_share_one_budget() {
    let sandbox = Sandbox::with(&[("f", &"old line\n".repeat(9000))]);
    let call = ["write", "f", "--then", "seq 90000", "--max-bytes", "4000"];
    let output = sandbox.run_with(&call, "new line\n".repeat(9000));
    assert!(output.stdout.len() + output.stderr.len() <= 4000);
    assert!(String::from_utf8_lossy(&output.stdout).contains("90000\n"));
}

#[test]
fn the_lock_is_free_while_the_command_runs() {
    let sandbox = Sandbox::new();
    let command = format!(
        "{} write g second",
        at::internals::shell_word(crate::sandbox::AT)
    );
    sandbox.ok(&["write", "f", "first", "--then", &command]);
    assert_eq!(sandbox.get("g"), "second");
}

#[test]
fn nothing_runs_unless_the_change_lands() {
    let sandbox = Sandbox::with(&[("f", "a")]);
    sandbox.fails("exists", &["write", "f", "b", "-n", "--then", "touch ran"]);
    for call in [["write", "f", "b", "--dry-run"], ["write", "f", "a", "-q"]] {
        let reply = sandbox.ok(&[&call[..], &["--then", "touch ran"]].concat());
        assert!(reply["notes"].to_string().contains("did not run"));
    }
    assert!(!has_run(&sandbox));
}

#[test]
fn nothing_runs_that_at_run_would_not() {
    let call = ["write", "f", "b", "--then", "touch ran"];
    for (setting, code) in [
        ("approve = true", "approval_required"),
        ("read_only = true", "denied"),
        ("tools = ['write']", "denied"),
    ] {
        let mut sandbox = Sandbox::new();
        sandbox.configure(setting);
        sandbox.fails(code, &call);
    }
}

#[test]
fn a_json_caller_needs_a_shell() {
    let sandbox = Sandbox::new();
    let args = json!({ "path": "f", "content": "x", "then": "touch ran" });
    let request = json!({ "tool": "write", "args": args }).to_string();
    sandbox.run_with(&["call"], &request);
    assert!(sandbox.tree().is_empty());
    sandbox.run_with(&["call", "--shell"], &request);
    assert!(has_run(&sandbox));
}
