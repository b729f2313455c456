//! What an edit says, above all when it cannot land.

use super::block;
use crate::sandbox::{Sandbox, snapshot};

const TWINS: &str = "class Cart:\n    def add(self):\n        self.dirty = True\n\n    def drop(self):\n        self.dirty = True\n";
const SUM: &str = "def total(items):\n    # money\n    return sum(i.price for i in items)\n";

fn shop() -> Sandbox {
    Sandbox::with(&[("cart.py", TWINS), ("sum.py", SUM)])
}

#[test]
fn a_miss_names_what_differs() {
    let old = "def total(items):\n    return sum(i.cost for i in items)";
    snapshot!(shop().transcript(&["edit", "sum.py", old, "x"]));
}

#[test]
fn a_miss_names_the_indentation() {
    let old = "def add(self):\nself.dirty = True";
    snapshot!(shop().transcript(&["edit", "cart.py", old, "x"]));
}

#[test]
fn a_miss_finds_the_new_text() {
    snapshot!(shop().transcript(&["edit", "sum.py", "def totals(things):", "def total(items):"]));
}

#[test]
fn all_failures_come_together_in_the_lines_of_the_file() {
    let blocks = block("class Cart:", "# a\n# b\nclass Cart:")
        + &block("self.dirty = True", "pass")
        + &block("def dorp(self):", "");
    snapshot!(shop().transcript_with(&["edit", "cart.py"], blocks));
}

#[test]
fn a_missing_tag_comes_with_the_lines_meant() {
    snapshot!(shop().session(&["edit cart.py --lines 2-3 --delete"]));
}

#[test]
fn a_wrong_count_shows_the_places() {
    snapshot!(shop().session(&["edit cart.py dirty stale --count 3"]));
}

#[test]
fn a_landed_edit_shows_its_diff_and_its_syntax_error() {
    snapshot!(shop().session(&["edit cart.py True (True --in Cart.drop"]));
}

#[test]
fn five_places_are_shown_and_the_rest_counted() {
    let sandbox = Sandbox::with(&[("d/f", &"x\n".repeat(3000))]);
    for path in ["d/f", "d"] {
        let error = sandbox.fails("ambiguous", &["edit", path, "x", "y"]);
        let message = error["message"].as_str().unwrap();
        let shown = message.matches("at line").count() + message.matches("\nd/f:").count();
        assert_eq!((shown, &error["count"]), (5, &3000.into()), "{message}");
        assert!(message.contains("and 2995 more"), "{message}");
    }
}

#[test]
fn no_failure_quotes_a_secret() {
    let sandbox = Sandbox::with(&[(".env", "A=1\nKEY=hunter2\nB=1\n")]);
    for call in ["=1 =2", "KEY=hunter3 x", "--lines 2 --delete"] {
        let said = sandbox.session(&[&format!("edit .env {call}")]);
        assert!(
            said.contains("error") && !said.contains("hunter2"),
            "{said}"
        );
    }
}

#[test]
fn a_new_syntax_error_is_noticed_anywhere_in_a_long_file() {
    let method = |n| format!("    def m{n}(self):\n        return {n}\n\n");
    let python = format!("class A:\n{}", (100..200).map(method).collect::<String>());
    let cases = [
        ("a.py", &python[..], "return 150", "return (150", Some(153)),
        ("a.py", &python, "    return 150", "return 150", Some(153)),
        ("a.py", &python, "return 150", "return -150", None),
        ("a.py", &python, "m150", "renamed", None),
        ("a.rs", "fn a() {\n    b();\n}\n", "b()", "fn()", Some(2)),
        ("a.json", "{\n  \"a\": 1\n}\n", "1", "1,", Some(3)),
        ("a.toml", "a = 1\n\nb = 2\n", "b =", "a =", Some(3)),
    ];
    let sandbox = Sandbox::new();
    for (name, before, old, new, line) in cases {
        sandbox.put(name, before);
        let notes = sandbox.ok(&["edit", name, old, new])["notes"].to_string();
        assert_eq!(notes.contains("new syntax error"), line.is_some(), "{new}");
        assert!(
            line.is_none_or(|line| notes.contains(&format!("at line {line}"))),
            "{notes}"
        );
    }
}

#[test]
fn a_reply_stays_in_its_budget() {
    let sandbox = Sandbox::new();
    for n in 0..400 {
        sandbox.put(format!("folder/file{n}"), "old line\n".repeat(40));
    }
    for format in ["--json", "--color=always", "--color=never"] {
        for budget in [700, 24_000] {
            let output = sandbox.run(&[
                "edit",
                ".",
                "old",
                "new",
                "--all",
                "--dry-run",
                format,
                "--max-bytes",
                &budget.to_string(),
            ]);
            assert!(
                output.status.success() && output.stdout.len() + output.stderr.len() <= budget,
                "{format} {budget}"
            );
            assert!(String::from_utf8_lossy(&output.stdout).contains("no-limit"));
        }
    }
}
