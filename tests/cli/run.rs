//! `run`, `job` and `task`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::sandbox::{AT, Sandbox, snapshot};

/// A FIFO that a command's processes hold open, so that a test can tell when the last has gone.
pub struct Pulse(std::path::PathBuf);

impl Pulse {
    /// Starts a process that has left its session and its parent and ignores SIGTERM, and then waits.
    pub const STUBBORN: &str = "exec 3>pulse; (setsid sh -c 'trap \"\" TERM; echo >&3; sleep 600' &); echo began; sleep 600";

    pub fn new(sandbox: &Sandbox) -> Self {
        assert!(
            sandbox
                .program("mkfifo", &["pulse"])
                .status()
                .unwrap()
                .success()
        );
        Self(sandbox.root.join("pulse"))
    }

    /// Waits until the stubborn process is there.
    pub fn begun(&self) -> File {
        let mut pulse = File::open(&self.0).unwrap();
        pulse.read_exact(&mut [0]).unwrap();
        pulse
    }

    #[track_caller]
    pub fn assert_stops(pulse: &File) {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let mut sources = [PollFd::new(pulse, PollFlags::empty())];
        assert_eq!(
            poll(
                &mut sources,
                Some(&Timespec {
                    tv_sec: 60,
                    tv_nsec: 0
                })
            ),
            Ok(1),
            "a process survived"
        );
    }
}

fn output_of(sandbox: &Sandbox, script: &str) -> String {
    sandbox.ok(&["run", script])["output"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// A transcript without the part of a log's path that differs from run to run.
fn transcripts(sandbox: &Sandbox, calls: &[&[&str]]) -> String {
    let text: Vec<_> = calls.iter().map(|call| sandbox.transcript(call)).collect();
    regex::Regex::new("state/[0-9a-f]+")
        .unwrap()
        .replace_all(&text.join("\n"), "state/KEY")
        .into_owned()
}

#[test]
fn output_and_status() {
    snapshot!(transcripts(
        &Sandbox::new(),
        &[
            &["run", "echo a; echo b >&2; cat; echo c; exit 7"],
            &["run", "echo a; kill -9 $$"],
            &["run", "--", "printf", "%s\\n", "$HOME; x"],
            &["run", "echo", "one", "-2"],
            &["run", "echo", "one", "--", "--two"],
            &["run", r"printf '1%%\r\033[32m100%%\033[0m\r\n'"],
            &["run", r"printf 'a\0\377b\n'"],
            &["run", "echo $PAGER $GIT_EDITOR $GIT_TERMINAL_PROMPT"],
            &["run", "--", "no-such-program"],
            &["run", " "],
            &["run", "true", "--timeout", "120000"],
            &["run", "true", "--read-only"],
            &["--json", "run", "echo hi; exit 3", "--summary", "greet"],
        ]
    ));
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
fn long_output_keeps_its_ends_and_errors_within_any_budget() {
    let sandbox = Sandbox::new();
    let script = "seq 50000; echo 'src/x.c:3: error: \"boom\"' >&2; seq 50001 100000";
    for budget in ["1500", "24000"] {
        for format in ["--color=never", "--json"] {
            let done = sandbox.run(&["run", script, "--max-bytes", budget, format]);
            let said = String::from_utf8(done.stdout).unwrap();
            assert!(said.len() + done.stderr.len() <= budget.parse().unwrap());
            assert!(
                ["boom", "100000", "left out", ".log"]
                    .iter()
                    .all(|part| said.contains(part)),
                "{said}"
            );
            assert!(!said.contains("cut to fit"), "{said}");
        }
    }
    let reply = sandbox.ok(&["run", script]);
    assert_eq!(reply["truncated"], true);
    let log = fs::read(reply["log"].as_str().unwrap()).unwrap();
    assert_eq!(log, sandbox.run(&["run", script, "--no-limit"]).stdout);
    assert_eq!(
        log,
        sandbox
            .program("sh", &["-c", &format!("exec 2>&1; {script}")])
            .output()
            .unwrap()
            .stdout
    );
}

#[test]
fn a_capped_log_keeps_its_ends_and_errors() {
    let sandbox = Sandbox::new();
    let lines = |millions| format!("yes {} | head -n {millions}000000", "x".repeat(49));
    let reply = sandbox.ok(&[
        "run",
        &format!(
            "echo first; {}; echo 'error: boom'; {}; echo last",
            lines(1),
            lines(1)
        ),
    ]);
    let log = fs::read_to_string(reply["log"].as_str().unwrap()).unwrap();
    assert!(log.len() <= 64 << 20);
    for text in [&log, reply["output"].as_str().unwrap()] {
        assert!(
            text.starts_with("first\n")
                && text.contains("\nerror: boom\n")
                && text.ends_with("x\nlast\n")
        );
    }
    assert!(log.contains("[log capped: ") && reply["notes"].to_string().contains("capped"));
}

#[test]
fn a_log_that_cannot_grow_is_reported_with_the_end_of_the_output() {
    let sandbox = Sandbox::new();
    let limited = "ulimit -f 64; exec \"$0\" --json run 'seq 100000; exit 5'";
    let done = sandbox
        .program("sh", &["-c", limited, AT])
        .output()
        .unwrap();
    let reply: Value = serde_json::from_slice(&done.stdout).unwrap();
    assert_eq!(
        (done.status.code(), &reply["truncated"]),
        (Some(5), &json!(true))
    );
    assert!(reply["output"].as_str().unwrap().ends_with("\n100000\n"));
    assert!(reply["notes"].to_string().contains("could not be written"));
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

#[test]
fn jobs_from_start_to_end() {
    let sandbox = Sandbox::new();
    let text = transcripts(
        &sandbox,
        &[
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
            &["job", "wait", "9"],
            &["job", "wait", "1", "--until", "("],
        ],
    );
    snapshot!(
        regex::Regex::new(r" +\d+s ago")
            .unwrap()
            .replace_all(&text, "  AGE")
    );
}

#[test]
fn a_job_whose_keeper_died_is_lost() {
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
    let logs = [&["run", "--background", "sleep 600"][..], &["run", "true"]].map(|call| {
        let log = sandbox.ok(call)["log"].as_str().unwrap().to_owned();
        assert!(
            Command::new("touch")
                .args(["-t", "200001010000", &log])
                .status()
                .unwrap()
                .success()
        );
        log
    });
    sandbox.ok(&["run", "true"]);
    assert_eq!(logs.map(|log| fs::exists(log).unwrap()), [true, false]);
    sandbox.ok(&["job", "kill", "1"]);
}

#[test]
fn a_task_gets_its_prompt_as_data() {
    let mut sandbox = Sandbox::new();
    sandbox.fails("not_configured", &["task", "verifier", "check"]);
    sandbox.configure(
        r#"agents.default.command = ["sh", "-c", "cat; echo \"|$AT_READ_ONLY|$AT_AGENT\""]"#,
    );
    let answer = |kind, prompt| {
        sandbox.ok(&["task", kind, prompt])["output"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(answer("default", "`a` $(b)").starts_with("`a` $(b)||task-"));
    assert!(answer("verifier", "the parser").contains("check:\nthe parser\n|1|task-"));
    assert_ne!(
        answer("default", "x"),
        answer("default", "x"),
        "each task has its own label"
    );
    assert!(answer("default", &"long\n".repeat(20_000)).len() < 24_000);
    assert!(
        sandbox.fails("not_configured", &["task", "other", "x"])["hints"][0]
            .to_string()
            .contains("default")
    );
}

#[test]
fn tasks_nest_only_so_deep() {
    let mut sandbox = Sandbox::new();
    sandbox.configure(&format!(
        "agents.default.command = {}",
        json!([AT, "task", "default", "again"])
    ));
    let reply = sandbox.ok(&["task", "default", "go"]);
    assert!(
        reply["exit_code"] == 3 && reply["output"].as_str().unwrap().contains("nested 3 deep"),
        "{reply}"
    );
}

#[test]
fn without_a_budget_whole_lines_come_as_they_are_printed() {
    let sandbox = Sandbox::new();
    let script = r"printf '10%%'; sleep 0.1; printf '\rdone\n'; until test -e seen; do sleep 0.05; done; printf end";
    let mut child = sandbox
        .command(&["run", script, "--no-limit"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "done");
    sandbox.put("seen", "");
    assert_eq!(lines.collect::<Vec<_>>(), ["end"]);
    assert!(child.wait().unwrap().success());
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
