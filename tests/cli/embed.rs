//! `call`, `mcp`, `schema` and `guide`.

use at::tools::{Reach, TOOLS};
use serde_json::{Value, json};

use crate::client::{Mcp, calls, replies_to};
use crate::run::Pulse;
use crate::sandbox::{AT, Sandbox, snapshot};

fn project() -> Sandbox {
    let app = "retries = 3\n\ndef fetch_user():\n    pass\n\ndef main():\n    print(\"start\")\n";
    Sandbox::with(&[("src/app.py", app), ("a.txt", "one\n- two\nthree\n")])
}

/// Without what differs between two equal workspaces: their paths and times.
fn comparable(sandbox: &Sandbox, text: &str) -> String {
    let varying = regex::Regex::new(r#"state/[0-9a-f]+|"(mtime|time)_ms":\d+|\d+s ago"#).unwrap();
    varying
        .replace_all(&text.replace(sandbox.base.to_str().unwrap(), ""), "")
        .into_owned()
}

#[test]
fn every_way_in_gives_the_same_result() {
    let patch = "*** Begin Patch\n*** Add File: b.txt\n+new\n*** End Patch\n";
    let cases: &[(&[&str], Value)] = &[
        (
            &["read", "a.txt", "src/app.py"],
            json!({"paths": ["a.txt", "src/app.py"]}),
        ),
        (
            &["read", "a.txt", "--lines", "2-3"],
            json!({"file_path": "a.txt", "start_line": 2, "end_line": "3"}),
        ),
        (
            &["read", "a.txt", "--lines", "2-"],
            json!({"paths": "[\"a.txt\"]", "start_line": 2, "limit": null}),
        ),
        (&["read", "a.text"], json!({"path": "a.text"})),
        (&["read", "../out"], json!({"filePath": "../out"})),
        (&["stat", "a.txt"], json!({"paths": "a.txt"})),
        (&["pwd"], json!({})),
        (
            &["grep", "-i", "-C1", "DEF", "src"],
            json!({"pattern": "DEF", "path": "src", "ignore_case": true, "-C": 1}),
        ),
        (
            &["grep", "-e", "- t", "."],
            json!({"pattern": "- t", "path": ".", "ignore_case": false, "max_results": "9"}),
        ),
        (
            &["glob", "*.py", "src"],
            json!({"pattern": "*.py", "path": "src"}),
        ),
        (
            &["find", "app", "--type", "f"],
            json!({"name": "app", "type": "f"}),
        ),
        (&["ls"], json!({})),
        (
            &["edit", "a.txt", "--old", "- two", "--new", ""],
            json!({"file_path": "a.txt", "old_string": "- two", "new_string": ""}),
        ),
        (
            &["edit", "a.txt", "e", "E", "--all"],
            json!({"paths": ["a.txt"], "old": "e", "new": "E", "replace_all": true}),
        ),
        (
            &["edit", "a.txt", "one", "1"],
            json!({"path": "a.txt", "edits": [{"old": "one", "new": "1"}]}),
        ),
        (&["patch", patch], json!({"patch": patch})),
        (
            &["write", "d/n", "--content", "=x\n"],
            json!({"path": "d/n", "content": "=x\n"}),
        ),
        (&["mkdir", "d"], json!({"paths": ["d"]})),
        (
            &["mv", "a.txt", "src"],
            json!({"source": "a.txt", "destination": "src"}),
        ),
        (
            &["cp", "-r", "src", "lib"],
            json!({"source": ["src"], "destination": "lib", "recursive": "true"}),
        ),
        (&["rm", "a.txt"], json!({"path": "a.txt"})),
        (
            &["todo", "add", "a"],
            json!({"action": "add", "content": "a"}),
        ),
        (
            &["todo", "add", "a", "b"],
            json!({"todos": "[{\"content\":\"a\"},\"b\"]"}),
        ),
        (&["todo", "done", "1"], json!({"action": "done", "id": 1})),
        (
            &["run", "ls; exit 3", "--timeout", "9s"],
            json!({"command": "ls; exit 3", "timeout_ms": 9000}),
        ),
        (
            &["run", "ls; false", "--cwd", "src"],
            json!({"command": "ls; false", "cwd": "src"}),
        ),
        (&["job"], json!({"timeout": "", "ids": []})),
        (
            &["run", "test", "a b", "=", "a"],
            json!({"command": ["test", "a b", "=", "a"]}),
        ),
        (
            &["grep", "-il", "DEF"],
            json!({"query": "DEF", "path": "", "case_sensitive": false, "output_mode": "files_with_matches"}),
        ),
        (
            &["read", "a.txt:2-"],
            json!({"path": "a.txt", "view_range": [2, -1]}),
        ),
    ];
    for (words, arguments) in cases {
        let (tool, json_words) = (words[0], [words, &["--json"][..]].concat());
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
        assert_eq!((&linked, &called), (&direct, &direct), "{words:?}");

        let typed = outcome(&|sandbox| {
            let done = sandbox.run(words);
            String::from_utf8([done.stdout, done.stderr].concat()).unwrap()
        });
        let served = outcome(&|sandbox| {
            let (text, failed) = Mcp::start(sandbox, &["--shell"]).call(tool, arguments.clone());
            assert_eq!(failed, direct.0.starts_with(r#"{"ok":false"#), "{words:?}");
            text
        });
        assert_eq!(served, typed, "{words:?}");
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
fn cd_holds_and_hints_are_spelled_as_json() {
    let sandbox = project();
    let mut client = Mcp::start(&sandbox, &[]);
    assert!(client.call("cd", json!({"path": ".."})).1);
    client.call("cd", json!({"path": "src"}));
    let (text, _) = client.call("stat", json!({"paths": ["app.py", "../a.txt"], "limit": 1}));
    assert!(
        text.starts_with("app.py file") && text.contains("offset=1"),
        "{text}"
    );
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

#[test]
fn a_slow_call_blocks_no_other_and_can_be_cancelled() {
    let sandbox = Sandbox::new();
    let pulse = Pulse::new(&sandbox);
    let mut client = Mcp::start(&sandbox, &["--shell"]);
    client.call("run", json!({"command": "sleep 600", "background": true}));
    let slow = client.begin("run", json!({"command": Pulse::STUBBORN}));
    let pulse = pulse.begun();
    assert_eq!(
        client.call("run", json!({"command": "echo quick"})).0,
        "quick\n[exit 0]\n"
    );
    client.send(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": slow}}));
    Pulse::assert_stops(&pulse);
    assert!(
        client
            .call("job", json!({"ids": [1]}))
            .0
            .contains("running"),
        "only the cancelled command ends"
    );
}

#[test]
fn a_client_that_goes_away_leaves_nothing_running() {
    for (background, killed) in [(false, false), (true, false), (false, true), (true, true)] {
        let sandbox = Sandbox::new();
        let pulse = Pulse::new(&sandbox);
        let mut client = Mcp::start(&sandbox, &["--shell"]);
        client.begin(
            "run",
            json!({"command": Pulse::STUBBORN, "background": background}),
        );
        let pulse = pulse.begun();
        if killed {
            client.server.kill().unwrap();
        }
        assert_eq!(client.server.wait().unwrap().success(), !killed);
        Pulse::assert_stops(&pulse);
    }
}

#[test]
fn each_server_undoes_only_its_own_changes() {
    let sandbox = Sandbox::new();
    let [mut first, mut second] = [(); 2].map(|()| Mcp::start(&sandbox, &[]));
    first.call("write", json!({"path": "first", "content": "1"}));
    second.call("write", json!({"path": "second", "content": "2"}));
    first.call("undo", json!({}));
    assert_eq!(
        sandbox.tree().into_keys().collect::<Vec<_>>(),
        [std::path::Path::new("second")]
    );
}

fn schemas(flags: &[&str]) -> Vec<Value> {
    serde_json::from_slice(&Sandbox::new().run(&[&["schema"], flags].concat()).stdout).unwrap()
}

#[test]
fn the_tool_list_follows_the_policy() {
    let names = |flags| {
        schemas(flags)
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(names(&["--tools", "pwd,stat,run"]), ["stat", "pwd"]);
    assert_eq!(
        names(&["--tools", "stat,write,todo,run", "--shell", "--read-only"]),
        ["stat", "todo"]
    );
    assert_eq!(names(&["run"]), ["run"]);
    let sandbox = Sandbox::new();
    let mut client = Mcp::start(&sandbox, &["--shell"]);
    client.ask("tools/list", json!({}));
    assert_eq!(
        client.receive()["result"]["tools"],
        json!(schemas(&["--shell"]))
    );
}

#[test]
fn a_schema_in_each_format() {
    let formats = ["mcp", "anthropic", "openai"]
        .map(|format| schemas(&["todo", "--format", format])[0].to_string());
    snapshot!(formats.join("\n"));
}

#[test]
fn schemas_are_described_in_json_terms() {
    for tool in schemas(&["--shell"]) {
        let properties = tool["inputSchema"]["properties"].as_object().unwrap();
        for part in properties.values().chain([&tool]) {
            let description = part["description"].as_str().unwrap();
            assert!(
                !description.is_empty()
                    && !description.contains("--")
                    && !description.contains("stdin"),
                "{tool}"
            );
        }
        assert!(
            properties
                .values()
                .all(|property| property["type"].is_string()),
            "{tool}"
        );
    }
}

#[test]
fn the_tool_list_and_the_guide_are_cheap() {
    let tokenizer = tiktoken_rs::o200k_base().unwrap();
    let tokens = |args: &[&str]| {
        tokenizer
            .encode_ordinary(str::from_utf8(&Sandbox::new().run(args).stdout).unwrap())
            .len()
    };
    let budgets: [(&[&str], usize); 3] = [
        (&["schema"], 4000),
        (
            &["schema", "--tools=read,edit,grep,find,glob,ls,todo,fetch"],
            2200,
        ),
        (&["guide"], 700),
    ];
    for (args, budget) in budgets {
        assert!(
            (100..=budget).contains(&tokens(args)),
            "{args:?} takes {} tokens",
            tokens(args)
        );
    }
}

#[test]
fn the_examples_of_the_guide_run() {
    let sandbox = project();
    sandbox.put("test.sh", "true");
    sandbox.put("serve.sh", "echo listening; sleep 600");
    let guide = String::from_utf8(sandbox.run(&["guide"]).stdout).unwrap();
    let examples: String = guide
        .split("```")
        .filter_map(|block| block.strip_prefix("sh\n"))
        .collect();
    let script = format!("at() {{ \"$0\" \"$@\"; }}\n{examples}");
    let done = sandbox
        .program("sh", &["-ec", &script, AT])
        .output()
        .unwrap();
    assert!(done.status.success(), "{done:?}");
    assert_eq!(
        sandbox.get("src/app.py"),
        "retries = 5\n\ndef load_user():\n    pass\n\ndef main():\n    print(\"ready\")\n"
    );
    assert_eq!(sandbox.get("docs/notes.md"), "# Notes\n");
}
