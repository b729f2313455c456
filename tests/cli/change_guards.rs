//! Calls that could be read as a change nobody meant: other files' names, odd bytes, dashes, slashes and cut input.

use crate::edit::block;
use crate::sandbox::Sandbox;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn diff(name: &str) -> String {
    format!("--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-a\n+b\n")
}

#[test]
fn edit_takes_no_input_that_names_another_file() {
    let sandbox = Sandbox::with(&[("d/f", "a\n"), ("f", "a\n"), ("Makefile", "a\n")]);
    for name in ["g", "f", "e/f", "e/d/f", "Makefile"] {
        for input in [diff(name), format!("{name}\n{}", block("a", "b"))] {
            assert!(
                sandbox
                    .fails_with("invalid_input", &["edit", "d/f"], input)
                    .to_string()
                    .contains("at patch")
            );
        }
    }
    sandbox.fails_with(
        "invalid_input",
        &["edit", "d/f", "f", "--all"],
        format!("g\n{}", block("a", "b")),
    );
    let under = |line: &str| format!("{line}\n{}", block("a", "b"));
    for input in [
        diff("d/f"),
        under("./d/f"),
        under("Try this:"),
        under("Then:"),
    ] {
        sandbox.ok_with(&["edit", "d/f", "--dry-run"], input);
    }
}

#[test]
fn a_dash_means_what_is_piped_in() {
    let sandbox = Sandbox::new();
    for call in [
        "write f -",
        "write f --content -",
        "edit f --lines 1 --new - --force",
    ] {
        let call: Vec<_> = call.split(' ').collect();
        sandbox.put("f", "a\n");
        sandbox.ok_with(&call, "text\n");
        assert_eq!(sandbox.get("f"), "text\n");
        sandbox.ok(&call);
        assert_eq!(sandbox.get("f").trim(), "-");
    }
}

#[test]
fn input_saved_as_utf16_is_read() {
    let sandbox = Sandbox::new();
    let list = r#"[{"old":"a","new":"b"}]"#.to_owned();
    for (call, input) in [
        (&["patch"][..], diff("f")),
        (&["edit", "f"], block("a", "b")),
        (&["edit", "f"], list),
    ] {
        sandbox.put("f", "a\n");
        sandbox.ok_with(call, utf16(&input));
        assert_eq!(sandbox.get("f"), "b\n");
    }
}

#[test]
fn failures_point_at_the_right_place() {
    let json = "{\n  \"description\": \"Reactive Extensions for modern JavaScript, and more\",\n  \"ReactiveExtensions\",\n}\n";
    let sandbox = Sandbox::with(&[("f", json), ("d/many", &"x\n".repeat(1900))]);
    assert_eq!(
        sandbox.fails("no_match", &["edit", "f", "Reactive Extension for", "x"])["closest_line"],
        2
    );
    for path in ["d/many", "d"] {
        let reply = sandbox.json(&["edit", path, "x", "y"]);
        assert_eq!(
            reply["truncated"],
            reply["error"]["lines"].as_array().unwrap().len() < 1900
        );
    }
    sandbox.ok(&["mv", "f", "h"]);
    sandbox.put("f", "new");
    assert!(
        sandbox.fails("stale", &["undo"])["message"]
            .as_str()
            .unwrap()
            .ends_with(": f")
    );
}

#[test]
fn replacing_across_files_prints_the_changed_lines_alone() {
    let sandbox = Sandbox::with(&[("f", "1\nold\n2\nold\n"), ("g", "old\n3\n")]);
    assert!(
        sandbox
            .session(&["edit . old new --all --dry-run"])
            .contains("\n 1\n")
    );
    let printed = sandbox.session(&["edit . old new --all"]);
    assert!(
        printed
            .contains("+++ b/f\n@@ -2 +2 @@\n-old\n+new\n[the change at line 2 repeats at 4 g:1]"),
        "{printed}"
    );
    assert!(
        sandbox
            .ok(&["edit", ".", "new", "old", "--all"])
            .to_string()
            .contains(r"\n 1\n")
    );
}
