//! Background jobs.

use std::fs::{self, File};
use std::time::SystemTime;

use serde_json::json;

use super::calls::transcripts;
use crate::sandbox::{Sandbox, snapshot};

#[test]
fn jobs_from_start_to_end() {
    let calls: &[&[&str]] = &[
        &["job"],
        &[
            "run",
            "--background",
            "printf ready; sleep 600",
            "--summary",
            "a server",
        ],
        &["run", "--background", "echo short; exit 4"],
        &["job", "wait", "1", "--until", "ready"],
        &["job", "wait", "1", "--timeout", "10ms"],
        &["job", "wait", "2"],
        &["job", "wait", "2", "--until", "never"],
        &["job", "log", "1", "2"],
        &["job", "list"],
        &["job", "kill", "1"],
        &["--json", "job", "wait", "2", "1"],
    ];
    snapshot!(transcripts(&Sandbox::new(), calls));
}

#[test]
fn a_wrong_argument_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["run", "true"]);
    let calls: &[&[&str]] = &[
        &["job", "wait", "9"],
        &["job", "wait", "1", "--until", "("],
        &["job", "log", "1", "--timeout", "1s"],
        &["job", "wait", "1", "--limit", "3"],
    ];
    snapshot!(transcripts(&sandbox, calls));
}

#[test]
fn several_jobs_share_the_budget() {
    let sandbox = Sandbox::new();
    for script in ["seq 90000", "echo short", "seq 80000"] {
        sandbox.ok(&["run", script]);
    }
    for format in ["--color=never", "--json"] {
        let done = sandbox.run(&["job", "log", "1", "2", "3", "--max-bytes", "4000", format]);
        let said = String::from_utf8(done.stdout).unwrap();
        assert!(said.len() + done.stderr.len() <= 4000);
        for part in ["89999", "short", "79999", "1.log", "3.log"] {
            assert!(said.contains(part), "{part} is not in {said}");
        }
    }
}

#[test]
fn a_child_that_keeps_the_pipe_becomes_a_job() {
    let sandbox = Sandbox::new();
    sandbox.program("mkfifo", &["gate"]).status().unwrap();
    let reply = sandbox.ok(&["run", "(cat gate; sleep 600) & echo ok"]);
    assert_eq!(
        (&reply["output"], &reply["exit_code"]),
        (&json!("ok\n"), &json!(0))
    );
    fs::write(sandbox.root.join("gate"), "later\n").unwrap();
    assert_eq!(
        sandbox.ok(&["job", "wait", "1", "--until", "^later$"])["output"],
        "ok\nlater\n"
    );
    sandbox.ok(&["job", "kill", "1"]);
    assert_eq!(sandbox.ok(&["job"])["jobs"], json!([]));
}

#[test]
fn a_job_whose_supervisor_died_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "run",
        "--background",
        "until [ -e go ]; do sleep 0.01; done; kill -9 $PPID",
    ]);
    sandbox.put("go", "");
    assert_eq!(
        sandbox.fails("io", &["job", "wait", "1"])["message"]
            .as_str()
            .unwrap()
            .split(',')
            .next(),
        Some("job 1 is lost")
    );
    assert_eq!(
        sandbox.ok(&["job", "kill", "1"])["jobs"][0]["status"],
        "lost"
    );
}

#[test]
fn old_logs_are_pruned_but_not_those_of_running_jobs() {
    let sandbox = Sandbox::new();
    let aged_log = |call: &[&str]| {
        let log = sandbox.ok(call)["log"].as_str().unwrap().to_owned();
        File::open(&log)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap();
        log
    };
    let running = aged_log(&["run", "--background", "sleep 600"]);
    let ended = aged_log(&["run", "true"]);
    sandbox.ok(&["run", "true"]);
    assert!(fs::exists(running).unwrap());
    assert!(!fs::exists(ended).unwrap());
    sandbox.ok(&["job", "kill", "1"]);
}

#[test]
fn the_line_that_was_waited_for_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.ok(&[
        "run",
        "--background",
        "seq 20000; echo up at port 47011; seq 20000",
    ]);
    sandbox.ok(&["job", "wait", "1"]);
    assert!(
        sandbox
            .transcript(&["job", "wait", "1", "--until", "up at"])
            .contains("[matched: up at port 47011]")
    );
}
