//! The checks that hold for every tool that changes files: unmeant text, syntax and secrets.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, snapshot};

fn steps() -> String {
    (0..12).map(|n| format!("step_{n}()\n")).collect()
}

/// The replies of `write`, `edit` and `patch` when each is to put `new` in the place of `old`.
fn through_each_tool(old: &str, new: &str, flags: &[&str]) -> [Value; 3] {
    let sandbox = Sandbox::with(&[("f", old)]);
    let signed = |sign: char, text: &str| -> String {
        text.lines().map(|line| format!("{sign}{line}\n")).collect()
    };
    let diff = format!("--- f\n+++ f\n@@\n{}{}", signed('-', old), signed('+', new));
    let calls = [
        ["write", "f", "--content", new].to_vec(),
        ["edit", "f", "--old", old, "--new", new].to_vec(),
        ["patch", "--", &diff].to_vec(),
    ];
    calls.map(|call| sandbox.json(&[&call[..1], &["--dry-run"], flags, &call[1..]].concat()))
}

#[track_caller]
fn assert_suspicious(old: &str, new: &str) {
    for reply in through_each_tool(old, new, &[]) {
        assert_eq!(reply["error"]["code"], "suspicious", "{new}: {reply}");
    }
    for reply in through_each_tool(old, new, &["--force"]) {
        assert_eq!(reply["ok"], true, "{new}: {reply}");
    }
}

#[track_caller]
fn assert_ordinary(old: &str, new: &str) {
    for reply in through_each_tool(old, new, &[]) {
        assert_eq!(reply["ok"], true, "{new}: {reply}");
    }
}

#[test]
fn a_placeholder_in_the_place_of_code_is_suspicious() {
    for placeholder in [
        "// ... rest of the code unchanged ...",
        "    # ... existing code ...",
        "// ...existing code...",
        "{/* … other fields … */}",
        "/* rest of file */",
        "<!-- rest unchanged -->",
        "# (other methods remain the same)",
        "// same as before",
        "// implementation omitted for brevity",
        "# (42 lines omitted)",
        "// ... more code ...",
        "# Other methods...",
        " * ... existing code ...",
        "...existing code...",
        r#"""" ... existing code ... """"#,
        "// ...",
        "# ... snip ...",
    ] {
        assert_suspicious(&steps(), &format!("step_0()\n{placeholder}\n"));
    }
    assert_suspicious("a()\nb()\n", "x()\ny()\n# ... existing code ...\nz()\n");
}

#[test]
fn a_placeholder_in_a_notebooks_cell_is_suspicious() {
    let source: Vec<String> = steps().split_inclusive('\n').map(str::to_owned).collect();
    let cell = json!({ "cell_type": "code", "metadata": {}, "outputs": [], "source": source });
    let notebook = json!({ "cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4 });
    let sandbox = Sandbox::with(&[("a.ipynb", &format!("{notebook:#}"))]);
    let call = [
        "edit",
        "a.ipynb",
        "step_3()\nstep_4()",
        "# ... existing code ...",
    ];
    sandbox.fails("suspicious", &call);
}

#[test]
fn ordinary_comments_and_code_are_no_placeholders() {
    for line in [
        "...rest,",
        "...",
        "[...other, x]",
        "# Loading...",
        "# REST API",
        "# Other methods",
        "// the same lock guards both",
        "/* ... and the same for transmit */",
        "/* everything else is probably fine ... */",
    ] {
        assert_ordinary(&steps(), &format!("step_0()\n{line}\n"));
    }
}

#[test]
fn a_placeholder_is_harmless_where_nothing_is_lost() {
    let placeholder = "# ... existing code ...\n";
    assert_ordinary(&steps(), &(steps() + placeholder));
    assert_ordinary(&(steps() + placeholder), placeholder);
    assert_ordinary(
        "/* Other propreties are omitted */\na {\n",
        "/* Other properties are omitted */\nb {\n",
    );
}

#[test]
fn an_ellipsis_alone_may_stand_for_a_few_lines() {
    assert_ordinary(
        "def f():\n    a()\n    b()\n",
        "def f():\n    # ...\n    pass\n",
    );
}

#[test]
fn a_reply_that_was_cut_is_not_written_back() {
    let rows: String = (0..9000).map(|n| format!("row {n}\n")).collect();
    let long_line = "x".repeat(5000) + "\n";
    for content in [rows, long_line] {
        let sandbox = Sandbox::with(&[("f", &content)]);
        let printed = String::from_utf8(sandbox.run(&["read", "f"]).stdout).unwrap();
        let without_numbers: String = printed
            .split_inclusive('\n')
            .skip(1)
            .map(|line| line.split_once('\t').map_or(line, |(_, text)| text))
            .collect();
        sandbox.fails_with("suspicious", &["write", "f"], without_numbers);
    }
    assert_ordinary("usage\n", "usage\n[--no-limit]\n[\"--no-limit\"]\n");
}

#[test]
fn every_tools_notice_of_a_cut_is_known() {
    let rows: String = (0..9000).map(|n| format!("row {n}\n")).collect();
    let sandbox = Sandbox::with(&[("f", &rows)]);
    let calls: [&[&str]; 4] = [
        &["read", "f"],
        &["grep", "row", "f"],
        &["run", "cat f f f"],
        &["edit", "f", "row", "line", "--all", "--dry-run"],
    ];
    for call in calls {
        let output = sandbox.run(call);
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let error = sandbox.fails_with("suspicious", &["write", "copy"], printed);
        assert!(error.to_string().contains("was cut"), "{call:?}: {error}");
    }
}

#[test]
fn line_numbers_are_suspicious_only_in_front_of_the_files_own_lines() {
    assert_suspicious("a: 1\nb: 2\nc: 3\n", "1\ta: 1\n2\tb: 5\n3\tc: 3\n");
    assert_suspicious("a: 1\nb: 2\n", "1\tnew\n2\ta: 1\n3\tb: 2\n");
    assert_ordinary("1\tone\n2\ttwo\n", "1\tone\n2\tzwei\n3\tthree\n");
}

#[test]
fn escaped_newlines_are_suspicious_only_between_the_lines_that_they_replace() {
    assert_suspicious("a: 1\nb: 2\nc: 3\n", r"a: 1\nb: 5\nc: 3\n");
    let sandbox = Sandbox::with(&[("f", "top\n# don't\na\nb\nend\n")]);
    sandbox.fails(
        "suspicious",
        &["edit", "f", "# don't\na\nb", r"# don't\na\nc"],
    );
    assert_ordinary("a: 1\nb: 2\n", r#"print("x\ny\n")"#);
    assert_ordinary("go()\ns = '''\nb\nc\n'''\n", "go()\ns = '\\nb\\nc\\n'\n");
}

#[test]
fn text_does_not_replace_a_file_that_is_none() {
    let pdf = "%PDF-1.4\n(acme) Tj\n";
    let sandbox = Sandbox::with(&[("a.pdf", pdf), ("a.zip", "PK\x03\x04\0\0\0\0")]);
    sandbox.fails("suspicious", &["write", "a.pdf", "text"]);
    sandbox.fails("suspicious", &["write", "a.zip", "text", "--raw"]);
    assert_eq!(
        sandbox.json(&["edit", "a.pdf", "acme", "globex"])["ok"],
        false
    );
    sandbox.ok_with(&["write", "a.pdf"], pdf.replace("acme", "globex"));
    sandbox.ok_with(&["write", "a.zip"], "PK\x03\x04\0\0\0\x01");
}

#[test]
fn a_new_file_is_not_named_by_an_address_a_url_or_a_text() {
    let sandbox = Sandbox::with(&[("a.py", "x = 1\n")]);
    for name in ["a.py:1-2", "a.py:main", "file:///tmp/b.py", "x = 1\ny = 2"] {
        sandbox.fails("suspicious", &["write", name, "x"]);
    }
    let add = "*** Begin Patch\n*** Add File: a.py:3\n+x\n*** End Patch\n";
    sandbox.fails_with("suspicious", &["patch"], add);
    sandbox.ok(&["write", "logs/10:30", "x"]);
    sandbox.ok(&["write", "a.py:1", "x", "--force"]);
    sandbox.ok(&["write", "a.py:1", "y"]);
}

#[test]
fn what_unmeant_text_is_told() {
    let sandbox = Sandbox::with(&[("f", &steps())]);
    snapshot!(sandbox.transcript_with(&["write", "f"], "step_0()\n# ... existing code ...\n"));
}

#[test]
fn every_file_is_checked_for_syntax_or_counted() {
    let sandbox = Sandbox::new();
    let added = |name: &str, text: &str| format!("*** Add File: {name}\n+{text}\n");
    let sound: String = (0..30)
        .map(|n| added(&format!("m{n}.py"), "x = f(1)"))
        .collect();
    let large = format!("x = '{}'", "x".repeat(600_000));
    let files = [sound, added("z.py", "x = f(1"), added("large.py", &large)].concat();
    let patch = format!("*** Begin Patch\n{files}*** End Patch\n");
    let notes = sandbox.ok_with(&["patch", "-q"], patch)["notes"].to_string();
    assert!(
        notes.contains("z.py: new syntax error at line 1"),
        "{notes}"
    );
    assert!(
        notes.contains("1 file was not checked") && notes.contains("large.py"),
        "{notes}"
    );
}

#[test]
fn no_change_shows_a_secret() {
    let rename =
        "*** Begin Patch\n*** Update File: .env\n*** Move to: z\n@@\n-A=1\n+A=2\n*** End Patch\n";
    let calls: [&[&str]; 7] = [
        &["rm", ".env"],
        &["cp", ".env", "z"],
        &["cp", "-f", ".env", "f"],
        &["cp", ".git/config", "z"],
        &["edit", ".env", "A=1", "A=2"],
        &["write", ".env", "A=2"],
        &["patch", rename],
    ];
    for call in calls {
        let secret = "A=1\nKEY=hunter2\n";
        let sandbox = Sandbox::with(&[(".env", secret), (".git/config", secret), ("f", "f\n")]);
        let previewed = sandbox.ok(&[call, &["--dry-run"]].concat());
        let done = sandbox.ok(call);
        let undone = sandbox.ok(&["undo"]);
        let redone = sandbox.ok(&["undo", undone["id"].as_str().unwrap()]);
        let all = format!("{previewed}{done}{undone}{redone}");
        assert!(!all.contains("hunter2"), "{call:?}: {all}");
    }
}

#[test]
fn a_private_key_is_secret_under_any_name() {
    let key = "-----BEGIN OPENSSH PRIVATE KEY-----\nold hunter2\n";
    let sandbox = Sandbox::with(&[("d/deploy", key), ("d/a", "old\n")]);
    sandbox.ok(&["edit", "d", "--old", "old", "--new", "new", "--all"]);
    assert_eq!(sandbox.get("d/deploy"), key);
    assert_eq!(sandbox.get("d/a"), "new\n");
    let removed = sandbox.ok(&["rm", "-r", "d"]);
    assert!(!removed.to_string().contains("hunter2"));
}
