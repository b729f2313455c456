//! Names, links, help and usage errors.

use std::fs;

use crate::sandbox::{Sandbox, snapshot};

#[test]
fn a_slip_gets_the_right_spelling() {
    let mut ws = Sandbox::new();
    ws.env.insert("PATH", "/nonexistent".into());
    snapshot!(ws.session(&[
        "gerp x",
        "cat f",
        "grep --ignore-cas x",
        "read",
        "head -c 4 f",
        "--json read f --limit many",
        "now + 1 hour",
        "-f job noon"
    ]));
}

#[test]
fn every_tools_help_opens_with_examples_of_that_tool() {
    let ws = Sandbox::new();
    for tool in at::internals::TOOLS {
        let help = String::from_utf8(ws.run(&[tool.name, "--help"]).stdout).unwrap();
        let examples = help
            .strip_prefix("Examples:\n")
            .unwrap()
            .split("\n\n")
            .next()
            .unwrap();
        assert!(examples.contains(&format!("at {}", tool.name)), "{help}");
    }
}

#[test]
fn global_flags_go_on_either_side_and_the_last_value_counts() {
    let ws = Sandbox::with(&[("a/f", "- item\n"), ("b/f", "other\n")]);
    assert_eq!(
        ws.ok(&["--cwd", "b", "read", "f", "--cwd", "a"])["files"][0]["content"],
        "- item\n"
    );
    assert_eq!(
        ws.ok(&["grep", "- item", "--limit", "0", "--limit", "5"])["matches"][0]["path"],
        "a/f"
    );
}

#[test]
fn colour_is_only_used_when_asked_for_or_on_a_terminal() {
    let ws = Sandbox::with(&[("f", "a hit\n")]);
    assert_eq!(ws.run(&["grep", "hit"]).stdout, b"f\n1:a hit\n");
    let colored = ws.run(&["grep", "hit", "--color", "always"]).stdout;
    assert_eq!(
        colored,
        b"\x1b[35mf\x1b[0m\n\x1b[32m1\x1b[0m:a \x1b[31;1mhit\x1b[0m\n"
    );
}

#[test]
fn links_run_their_tool_and_replace_nothing() {
    let ws = Sandbox::with(&[("a", "x\n"), ("../bin/at-ls", "mine")]);
    let bin = ws.base.join("bin");
    assert_eq!(ws.json(&["links", "../bin"])["error"]["code"], "exists");
    assert_eq!(
        ws.program(bin.join("at-grep"), &["-l", "x"])
            .output()
            .unwrap()
            .stdout,
        b"a\n"
    );

    assert!(
        ws.ok(&["links", "../bin", "--bare"])["notes"][0]
            .as_str()
            .unwrap()
            .contains("grep")
    );
    assert!(bin.join("apply_patch").exists() && !bin.join("grep").exists());

    ws.ok(&["links", "../bin", "--remove"]);
    assert_eq!(fs::read_dir(&bin).unwrap().count(), 1);
    assert_eq!(ws.get("../bin/at-ls"), "mine");
}
