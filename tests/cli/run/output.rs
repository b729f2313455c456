//! What a reply and a log keep of a command's output.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use super::calls::{output_of, transcripts};
use crate::sandbox::{AT, Sandbox, snapshot};

/// The reply for a command that prints `printed`, and its log.
fn reply_and_log(printed: &str) -> (Value, String) {
    let sandbox = Sandbox::with(&[("printed", printed)]);
    let reply = sandbox.ok(&["run", "cat printed"]);
    let log = fs::read_to_string(reply["log"].as_str().unwrap()).unwrap();
    (reply, log)
}

/// The output shown for a command that prints `middle` far from its start and its end.
fn output_with_buried(middle: &str) -> String {
    let sandbox = Sandbox::with(&[("middle", middle)]);
    output_of(&sandbox, "seq 9000; cat middle; seq 9000")
}

/// A word without digits that is different for each number.
fn name_of(number: usize) -> String {
    let digits = number.to_string();
    digits
        .bytes()
        .map(|digit| char::from(digit - b'0' + b'a'))
        .collect()
}

#[test]
fn output_is_cleaned() {
    let calls: &[&[&str]] = &[
        &["run", r"printf '1%%\r\033[32m100%%\033[0m\r\n'"],
        &["run", r"printf 'a\0\377b\n'"],
    ];
    snapshot!(transcripts(&Sandbox::new(), calls));
}

#[test]
fn rows_that_end_in_a_carriage_return_are_lines() {
    let cases = [
        ("numbered rows", "row1\rrow2\rrow3\r", "row1\nrow2\nrow3"),
        (
            "percentages",
            "a,10%\rb,20%\rc,70%\r",
            "a,10%\nb,20%\nc,70%",
        ),
        (
            "dates",
            "due 1/2/2030\rdue 3/4/2030\r",
            "due 1/2/2030\ndue 3/4/2030",
        ),
        (
            "more output after them",
            "one\rtwo\rdone\n",
            "one\ntwo\ndone\n",
        ),
    ];
    for (name, printed, lines) in cases {
        let (reply, log) = reply_and_log(printed);
        assert_eq!(reply["output"], lines, "{name}");
        assert_eq!(log, lines, "{name}");
    }
}

#[test]
fn rows_of_numbers_are_no_counter() {
    let rows: Vec<String> = (1..=50).map(|id| format!("{id},{}", id * 7)).collect();
    let (reply, _) = reply_and_log(&rows.join("\r"));
    assert_eq!(reply["output"], rows.join("\n"));
}

#[test]
fn frames_are_only_in_the_log() {
    // The name, a frame with N for its number, and whether the frames could have been data.
    let cases = [
        ("a percentage", "Receiving objects: N%\r", false),
        ("a count", "[N/5000] building\r", false),
        ("a leading return", "\rstep N", true),
        ("a bare counter", "step N\r", true),
    ];
    for (name, frame, is_doubtful) in cases {
        let frame_of = |number: usize| frame.replace('N', &number.to_string());
        let (reply, log) = reply_and_log(&(1..=5000).map(frame_of).collect::<String>());
        assert_eq!(reply["output"], frame_of(5000).trim(), "{name}");
        assert_eq!(log.lines().count(), 5000, "{name}");
        let names_the_log = reply["notes"].to_string().contains("written over");
        assert_eq!(names_the_log, is_doubtful, "{name}");
    }
}

#[test]
fn the_cause_of_a_failure_survives_in_the_middle() {
    let calls = "  File \"a.py\", line 3, in pay\n    pay()\n".repeat(30);
    let traceback = format!("Traceback (most recent call last):\n{calls}NoSuchOrder: the cause\n");
    let in_a_container: String = traceback
        .lines()
        .map(|line| format!("web-1 | {line}\n"))
        .collect();
    #[rustfmt::skip]
    let cases = [
        ("Python", traceback.as_str()),
        ("Python behind a prefix", in_a_container.as_str()),
        ("Node", "NoSuchOrder: the cause\n    at pay (/app/a.js:3:9)\n"),
        ("Java", "shop.NoSuchOrder: the cause\n\tat shop.Cart.pay(Cart.java:3)\n"),
        ("Ruby", "a.rb:3:in 'Object#pay': the cause (NoSuchOrder)\n"),
        ("Kotlin", "e: file:///app/Main.kt:3:5 the cause\n"),
        ("mocha", "  1 failing\n\n  1) Cart\n       adds up:\n     the cause\n"),
    ];
    for (tool, report) in cases {
        assert!(output_with_buried(report).contains("the cause"), "{tool}");
    }
}

#[test]
fn like_errors_are_shown_once_with_their_count() {
    let mut printed = String::new();
    for number in 0..6000 {
        let user = name_of(number);
        let host = name_of(number % 120);
        printed +=
            &format!("INFO ok {number}\nERROR db timeout for {user} on {host} after {number} ms\n");
        if number == 3000 {
            printed += &format!("ERROR db corrupt for {user} on {host} after {number} ms\n");
        }
    }
    let (reply, log) = reply_and_log(&printed);
    let output = reply["output"].as_str().unwrap();
    assert_eq!(output.matches("db timeout").count(), 1, "{output}");
    assert!(
        output.contains("after 0 ms [one of 6000 like it"),
        "{output}"
    );
    assert!(output.contains("db corrupt") && output.contains("INFO ok 5999"));
    assert_eq!(log, printed);
}

#[test]
fn an_error_that_differs_only_in_a_steady_number_is_shown() {
    let failure =
        |status: u16, number: usize| format!("ERROR request {number} returned {status}\n");
    let usual: String = (0..1500).map(|number| failure(503, number)).collect();
    let (reply, _) = reply_and_log(&format!("{usual}{}{usual}", failure(401, 7)));
    let output = reply["output"].as_str().unwrap();
    assert_eq!(output.matches("returned 503").count(), 1, "{output}");
    assert!(output.contains(&failure(401, 7)), "{output}");
}

#[test]
fn a_like_diagnostic_is_folded_with_its_source_lines() {
    let diagnostic = |line: usize| {
        format!(
            "error[E0412]: cannot find type Foo\n --> a.rs:{line}:3\n{line} | let x: Foo;\n  | ^^^ not found here\n\n"
        )
    };
    let (reply, _) = reply_and_log(&((1..900).map(diagnostic).collect::<String>() + "done\n"));
    let output = reply["output"].as_str().unwrap();
    assert_eq!(output.matches("let x: Foo").count(), 1, "{output}");
    assert!(output.ends_with("…\ndone\n"), "{output}");
}

#[test]
fn a_like_traceback_is_folded_whole() {
    let traceback = |call: &str, exception: &str| {
        format!(
            "Traceback (most recent call last):\n  File \"a.py\", line 3, in {call}\n{exception}\n"
        )
    };
    let timeouts = traceback("connect", "Timeout: no answer").repeat(500);
    let (reply, _) = reply_and_log(&(timeouts + &traceback("pay", "NoSuchOrder: gone")));
    let output = reply["output"].as_str().unwrap();
    assert_eq!(output.matches("in connect").count(), 1, "{output}");
    assert!(
        output.ends_with(&traceback("pay", "NoSuchOrder: gone")),
        "{output}"
    );
}

#[test]
fn a_program_gets_all_of_the_output() {
    let script = "\"$0\" run 'seq 100000' | wc -l";
    let done = Sandbox::new()
        .program("sh", &["-c", script, AT])
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(done.stdout).unwrap().trim(), "100000");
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
