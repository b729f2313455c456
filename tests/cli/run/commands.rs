//! How a command is given, started and ended.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::calls::{output_of, transcripts};
use super::pulse::Pulse;
use crate::sandbox::{Sandbox, snapshot};

#[test]
fn the_status_is_the_commands() {
    let calls: &[&[&str]] = &[
        &["run", "echo a; echo b >&2; cat; echo c; exit 7"],
        &["run", "echo a; kill -9 $$"],
        &["--json", "run", "echo hi; exit 3", "--summary", "greet"],
    ];
    snapshot!(transcripts(&Sandbox::new(), calls));
}

#[test]
fn several_words_run_without_a_shell() {
    let calls: &[&[&str]] = &[
        &["run", "--", "printf", "%s\\n", "$HOME; x"],
        &["run", "echo", "one", "-2"],
        &["run", "echo", "one", "--", "--two"],
    ];
    snapshot!(transcripts(&Sandbox::new(), calls));
}

#[test]
fn a_command_that_cannot_start_says_why() {
    let calls: &[&[&str]] = &[
        &["run", "--", "no-such-program"],
        &["run", " "],
        &["run", "true", "--timeout", "120000"],
        &["run", "true", "--read-only"],
    ];
    snapshot!(transcripts(&Sandbox::new(), calls));
}

#[test]
fn a_command_too_long_for_the_system_is_too_large() {
    let request = json!({"tool": "run", "args": {"command": "x".repeat(3 << 20)}});
    let done = Sandbox::new().run_with(&["call", "--shell"], request.to_string());
    let reply: Value = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!(reply["error"]["code"], "too_large");
}

#[test]
fn nothing_waits_for_a_person() {
    let script = "echo $PAGER $GIT_EDITOR $GIT_TERMINAL_PROMPT";
    assert_eq!(output_of(&Sandbox::new(), script), "cat true 0\n");
}

#[test]
fn a_timeout_ends_the_tree() {
    let sandbox = Sandbox::new();
    let pulse = Pulse::new(&sandbox);
    let at = sandbox
        .command(&["--json", "run", Pulse::STUBBORN, "--timeout", "2s"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let pulse = pulse.begun();
    let done = at.wait_with_output().unwrap();
    let reply: Value = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!(
        (done.status.code(), &reply["timed_out"], &reply["output"]),
        (Some(124), &json!(true), &json!("began\n"))
    );
    Pulse::assert_stops(&pulse);
}

#[test]
fn any_signal_to_at_ends_the_tree() {
    for (signal, status) in [(Signal::TERM, 143), (Signal::INT, 130), (Signal::KILL, 137)] {
        let sandbox = Sandbox::new();
        let pulse = Pulse::new(&sandbox);
        let mut at = sandbox
            .command(&["run", Pulse::STUBBORN])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let pulse = pulse.begun();
        kill_process(Pid::from_child(&at), signal).unwrap();
        // As a shell reports it: a signal that comes before `at` catches signals ends it outright.
        let ended = at.wait().unwrap();
        assert_eq!(
            ended.code().or(ended.signal().map(|signal| 128 + signal)),
            Some(status)
        );
        Pulse::assert_stops(&pulse);
    }
}

#[test]
fn without_bash_it_uses_sh() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("PATH", "/nonexistent".into());
    assert_eq!(output_of(&sandbox, "echo $0"), "/bin/sh\n");
}

#[test]
fn the_sandbox_holds_or_nothing_runs() {
    let mut sandbox = Sandbox::new();
    fs::create_dir(sandbox.base.join("tmp")).unwrap();
    fs::write(sandbox.base.join("kept"), "kept").unwrap();
    sandbox
        .env
        .insert("TMPDIR", sandbox.base.join("tmp").into());
    let script = "echo a >in; mkdir d; ln in d/; echo b >$TMPDIR/t; : >/dev/null && echo c; exec 2>&-; echo >../out; rm ../kept";
    let reply = sandbox.json(&["run", "--sandbox", script]);
    if reply["ok"] == true {
        assert_eq!(
            (
                sandbox.get("d/in") + &sandbox.get("../tmp/t"),
                &reply["output"]
            ),
            ("a\nb\n".into(), &json!("c\n"))
        );
    } else {
        assert_eq!(
            (&reply["error"]["code"], sandbox.tree().len()),
            (&json!("unsupported"), 0)
        );
    }
    assert!(!sandbox.base.join("out").exists() && sandbox.base.join("kept").exists());
}
