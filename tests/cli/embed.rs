//! JSON arguments, as `call` and `mcp` take them.

use at::internals::{Reach, TOOLS};
use serde_json::{Value, json};

use crate::client::{Mcp, calls, replies_to};
use crate::sandbox::{AT, Sandbox, snapshot};

fn project() -> Sandbox {
    let app = "retries = 3\n\ndef fetch_user():\n    pass\n\ndef main():\n    print(\"start\")\n";
    Sandbox::with(&[("src/app.py", app), ("a.txt", "one\n- two\nthree\n")])
}

/// Without what differs between two equal workspaces: their paths and times.
fn comparable(sandbox: &Sandbox, text: &str) -> String {
    let varying =
        regex::Regex::new(r#"state/[0-9a-f]+|"(mtime|time)_ms":\d+|"duration_ms":\d+|\d+s ago"#)
            .unwrap();
    varying
        .replace_all(&text.replace(sandbox.base.to_str().unwrap(), ""), "")
        .into_owned()
}

#[test]
fn every_way_in_gives_the_same_result() {
    let patch = "*** Begin Patch\n*** Add File: b.txt\n+new\n*** End Patch\n";
    let cases: &[(&str, &[&str], Value)] = &[
        (
            "several paths",
            &["read", "a.txt", "src/app.py"],
            json!({"paths": ["a.txt", "src/app.py"]}),
        ),
        (
            "start and end line",
            &["read", "a.txt", "--lines", "2-3"],
            json!({"file_path": "a.txt", "start_line": 2, "end_line": "3"}),
        ),
        (
            "a list in a string",
            &["read", "a.txt", "--lines", "2-"],
            json!({"paths": "[\"a.txt\"]", "start_line": 2, "limit": null}),
        ),
        (
            "a missing file",
            &["read", "a.text"],
            json!({"path": "a.text"}),
        ),
        (
            "camel case",
            &["read", "../out"],
            json!({"filePath": "../out"}),
        ),
        (
            "one value for a list",
            &["stat", "a.txt"],
            json!({"paths": "a.txt"}),
        ),
        ("no arguments", &["pwd"], json!({})),
        (
            "a short flag",
            &["grep", "-i", "-C1", "DEF", "src"],
            json!({"pattern": "DEF", "path": "src", "ignore_case": true, "-C": 1}),
        ),
        (
            "a dashed pattern",
            &["grep", "-e", "- t", "."],
            json!({"pattern": "- t", "path": ".", "ignore_case": false, "max_results": "9"}),
        ),
        (
            "glob",
            &["glob", "*.py", "src"],
            json!({"pattern": "*.py", "path": "src"}),
        ),
        (
            "find",
            &["find", "app", "--type", "f"],
            json!({"name": "app", "type": "f"}),
        ),
        ("ls", &["ls"], json!({})),
        (
            "an empty new text",
            &["edit", "a.txt", "--old", "- two", "--new", ""],
            json!({"file_path": "a.txt", "old_string": "- two", "new_string": ""}),
        ),
        (
            "replace_all",
            &["edit", "a.txt", "e", "E", "--all"],
            json!({"paths": ["a.txt"], "old": "e", "new": "E", "replace_all": true}),
        ),
        (
            "a list of edits",
            &["edit", "a.txt", "one", "1"],
            json!({"path": "a.txt", "edits": [{"old": "one", "new": "1"}]}),
        ),
        ("patch", &["patch", patch], json!({"patch": patch})),
        (
            "write",
            &["write", "d/n", "--content", "=x\n"],
            json!({"path": "d/n", "content": "=x\n"}),
        ),
        ("mkdir", &["mkdir", "d"], json!({"paths": ["d"]})),
        (
            "mv",
            &["mv", "a.txt", "src"],
            json!({"source": "a.txt", "destination": "src"}),
        ),
        (
            "a switch as a string",
            &["cp", "-r", "src", "lib"],
            json!({"source": ["src"], "destination": "lib", "recursive": "true"}),
        ),
        ("rm", &["rm", "a.txt"], json!({"path": "a.txt"})),
        (
            "a todo by content",
            &["todo", "add", "a"],
            json!({"action": "add", "content": "a"}),
        ),
        (
            "todos in a string",
            &["todo", "add", "a", "b"],
            json!({"todos": "[{\"content\":\"a\"},\"b\"]"}),
        ),
        (
            "id for ids",
            &["todo", "done", "1"],
            json!({"action": "done", "id": 1}),
        ),
        (
            "timeout_ms",
            &["run", "ls; exit 3", "--timeout", "9s"],
            json!({"command": "ls; exit 3", "timeout_ms": 9000}),
        ),
        (
            "cwd",
            &["run", "ls; false", "--cwd", "src"],
            json!({"command": "ls; false", "cwd": "src"}),
        ),
        (
            "blank arguments",
            &["job"],
            json!({"timeout": "", "ids": []}),
        ),
        (
            "a command as a list",
            &["run", "test", "a b", "=", "a"],
            json!({"command": ["test", "a b", "=", "a"]}),
        ),
        (
            "output_mode",
            &["grep", "-il", "DEF"],
            json!({"query": "DEF", "path": "", "case_sensitive": false, "output_mode": "files_with_matches"}),
        ),
        (
            "view_range",
            &["read", "a.txt:2-"],
            json!({"path": "a.txt", "view_range": [2, -1]}),
        ),
    ];
    for (case, words, arguments) in cases {
        let tool = words[0];
        let json_words = [words, &["--json"][..]].concat();
        let outcome = |way: &dyn Fn(&Sandbox) -> String| {
            let sandbox = project();
            (comparable(&sandbox, &way(&sandbox)), sandbox.tree())
        };
        let direct = outcome(&|sandbox| sandbox.json(&json_words).to_string());
        let linked = outcome(&|sandbox| {
            let link = sandbox.base.join(format!("at-{tool}"));
            sandbox.link(&link, AT);
            String::from_utf8(
                sandbox
                    .program(link, &json_words[1..])
                    .output()
                    .unwrap()
                    .stdout,
            )
            .unwrap()
            .trim_end()
            .into()
        });
        let called = outcome(&|sandbox| {
            calls(sandbox, &["--shell"], &[(tool, arguments.clone())])[0].to_string()
        });
        assert_eq!((&linked, &called), (&direct, &direct), "{case}");

        let typed = outcome(&|sandbox| {
            let done = sandbox.run(words);
            String::from_utf8([done.stdout, done.stderr].concat()).unwrap()
        });
        let served = outcome(&|sandbox| {
            let (text, failed) = Mcp::start(sandbox, &["--shell"]).call(tool, arguments.clone());
            assert_eq!(failed, direct.0.starts_with(r#"{"ok":false"#), "{case}");
            text
        });
        assert_eq!(served, typed, "{case}");
    }
}

#[test]
fn bad_requests_get_a_reply_each() {
    let requests = [
        "{oops",
        r#"["pwd"]"#,
        r#"{"tool":"stat","path":"a.txt"}"#,
        r#"{"tool":"approve"}"#,
        r#"{"tool":"run","args":{"command":"true"}}"#,
        r#"{"tool":"write"}"#,
        r#"{"tool":"write","args":{"path":"f","contents":"x"}}"#,
        r#"{"tool":"write","args":{"path":"f","file_path":"g","content":"x"}}"#,
        r#"{"tool":"write","args":{"path":"f","content":{}}}"#,
        r#"{"tool":"write","args":{"path":"f"}}"#,
        r#"{"tool":"write","args":{"path":"","content":"x"}}"#,
        r#"{"tool":"write","args":{"path":"f","content":"x","append":"maybe"}}"#,
        r#"{"tool":"stat","args":{"paths":["-"]}}"#,
        r#"{"tool":"stat","args":{"paths":[1]}}"#,
        r#"{"tool":"stat","args":{"path":"a.txt","limit":-1}}"#,
        r#"{"tool":"stat","args":{"path":"a.txt","allow":".."}}"#,
        r#"{"tool":"stat","args":{"path":"a.txt","cwd":".."}}"#,
        r#"{"tool":"todo","args":{"action":"finish"}}"#,
        r#"{"tool":"todo","args":{"list":"a","file":"b"}}"#,
        r#"{"tool":"edit","args":{"path":"a.txt","start_line":1,"new":"x"}}"#,
    ];
    let sandbox = project();
    let replies = replies_to(&sandbox, &[], requests.join("\r\n\n"));
    let pairs = requests
        .iter()
        .zip(&replies)
        .map(|(request, reply)| format!("{request}\n  {}\n", reply["error"]));
    assert_eq!(replies.len(), requests.len());
    snapshot!(comparable(&sandbox, &pairs.collect::<String>()));
}

#[test]
fn every_tool_refuses_an_unknown_argument() {
    let served = TOOLS.iter().filter(|tool| tool.reach != Reach::CommandLine);
    let requests: Vec<_> = served
        .map(|tool| (tool.name, json!({"workspace": "/"})))
        .collect();
    for reply in calls(&project(), &["--shell"], &requests) {
        assert!(
            reply["error"]["message"]
                .as_str()
                .unwrap()
                .ends_with("has no argument workspace"),
            "{reply}"
        );
    }
}

#[test]
fn a_request_above_the_limit_does_not_end_the_session() {
    let (sandbox, huge) = (project(), "x".repeat(64 << 20));
    let replies = replies_to(&sandbox, &[], format!("{huge}x\n{{\"tool\":\"pwd\"}}"));
    assert_eq!(
        (&replies[0]["error"]["code"], &replies[1]["ok"]),
        (&json!("too_large"), &json!(true))
    );

    let mut client = Mcp::start(&sandbox, &[]);
    let lines = [
        (
            format!(r#"{{"method":"tools/call","params":{{"id":1,"x":"{huge}"}},"id":7}}"#),
            json!(7),
            -32600,
        ),
        (
            r#"{"jsonrpc":"2.0","id":"a","params":{"#.to_owned(),
            json!("a"),
            -32700,
        ),
        ("{oops".to_owned(), Value::Null, -32700),
        (r#"{"id":8}"#.to_owned(), json!(8), -32600),
    ];
    for (line, id, code) in lines {
        client.send(line);
        let reply = client.receive();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)));
    }
    assert!(client.call("nothing", json!({})).1 && !client.call("pwd", json!({})).1);
}

#[test]
fn a_call_chooses_its_budget_below_the_owners() {
    let sandbox = Sandbox::new();
    let size = |flags, mut arguments: Value| {
        arguments["command"] = "seq 20000".into();
        calls(&sandbox, flags, &[("run", arguments)])[0]
            .to_string()
            .len()
    };
    assert!(size(&["--shell"], json!({"max_bytes": 3000})) <= 3000);
    assert!(size(&["--shell"], json!({"no_limit": true})) > 100_000);
    assert!(
        size(
            &["--shell", "--max-bytes=3000"],
            json!({"no_limit": true, "max_bytes": 9000})
        ) <= 3000
    );
}

#[test]
fn home_is_served_only_by_name() {
    let mut sandbox = Sandbox::new();
    sandbox.cwd = sandbox.base.join("home");
    for server in ["call", "mcp"] {
        sandbox.fails("denied", &[server]);
        assert!(sandbox.run(&[server, "--workspace", "."]).status.success());
    }
}

/// Every argument of the schema of `tool`: those in `used`, and a blank of its type for the others.
fn with_blanks(tool: &str, used: &Value) -> Value {
    let schema = Sandbox::new().json(&["schema", tool, "--shell"]);
    let mut arguments = used.clone();
    for (name, property) in schema[0]["inputSchema"]["properties"].as_object().unwrap() {
        if used.get(name).is_none() {
            arguments[name] = match property["type"].as_str().unwrap() {
                "string" => json!(""),
                "integer" => json!(0),
                "boolean" => json!(false),
                _ => json!([]),
            };
        }
    }
    arguments
}

#[test]
fn unused_arguments_may_be_filled_with_blanks() {
    let tag = project().ok(&["read", "a.txt"])["files"][0]["tag"].clone();
    let cases = [
        ("a file", "read", json!({"paths": ["a.txt"]})),
        ("a pattern", "grep", json!({"pattern": "e"})),
        ("a glob", "glob", json!({"pattern": "*.txt"})),
        ("a name", "find", json!({"name": ["app"]})),
        ("a listing", "ls", json!({})),
        (
            "a replacement",
            "edit",
            json!({"paths": ["a.txt"], "old": "one", "new": "1"}),
        ),
        (
            "a deletion",
            "edit",
            json!({"paths": ["a.txt"], "old": "one\n", "new": ""}),
        ),
        (
            "a list of edits",
            "edit",
            json!({"paths": ["a.txt"], "edits": [{"old": "one", "new": "1"}]}),
        ),
        (
            "an insertion at the top",
            "edit",
            json!({"paths": ["a.txt"], "insert_after": 0, "new": "zero", "tag": [tag]}),
        ),
        (
            "an empty file",
            "write",
            json!({"path": "empty", "content": ""}),
        ),
        (
            "a move",
            "mv",
            json!({"source": ["a.txt"], "destination": "b.txt"}),
        ),
        (
            "a new todo",
            "todo",
            json!({"action": "add", "content": "x"}),
        ),
        ("the todo list", "todo", json!({})),
        ("a command", "run", json!({"command": "echo hi"})),
    ];
    for (case, tool, used) in cases {
        let outcome = |arguments: Value| {
            let sandbox = project();
            let reply = calls(&sandbox, &["--shell"], &[(tool, arguments)]).remove(0);
            (comparable(&sandbox, &reply.to_string()), sandbox.tree())
        };
        let filled = outcome(with_blanks(tool, &used));
        assert_eq!(filled, outcome(used), "{case}");
        assert!(
            filled.0.starts_with(r#"{"ok":true"#),
            "{case}: {}",
            filled.0
        );
    }
}

#[test]
fn a_pattern_that_looks_like_a_list_stays_a_pattern() {
    let sandbox = Sandbox::with(&[("a", "x[\"name\"]\nname = 1\n")]);
    let arguments = json!({"regexp": "[\"name\"]", "fixed_strings": true});
    assert_eq!(calls(&sandbox, &[], &[("grep", arguments)])[0]["total"], 1);
}
