//! `todo`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, snapshot};

fn ids(reply: &Value) -> Vec<u64> {
    reply["todos"]
        .as_array()
        .unwrap()
        .iter()
        .map(|todo| todo["id"].as_u64().unwrap())
        .collect()
}

#[test]
fn a_list_from_start_to_end() {
    snapshot!(Sandbox::new().session(&[
        "todo",
        "todo add parse check ship",
        "todo done 1",
        "todo start 2",
        "todo rm 3",
        "todo add two\nlines",
        "todo done 2 3",
        "todo update 2 --content recheck --status pending",
        "todo update 2",
        "todo done first",
        "todo clear 1",
        "todo --list other/list",
        "todo clear --status completed",
        "todo clear",
        "todo add anew --json",
    ]));
}

#[test]
fn the_json_for_set_may_come_in_a_code_fence() {
    let cases = [
        ("with a language", "```json\n[\"a `b`\"]\n```\n"),
        ("bare, with CRLF", "```\r\n[\"a `b`\"]\r\n```\r\n"),
        ("of tildes", "\n~~~JSON\n{\"todos\": [\"a `b`\"]}\n~~~"),
    ];
    for (case, json) in cases {
        let reply = Sandbox::new().ok_with(&["todo", "set"], json);
        assert_eq!(reply["todos"][0]["content"], "a `b`", "{case}");
    }
    let as_a_word = Sandbox::new().ok(&["todo", "set", cases[0].1]);
    assert_eq!(as_a_word["todos"][0]["content"], "a `b`");
}

#[test]
fn set_keeps_the_ids_of_todos_that_stay() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["todo", "add", "a", "b", "c"]);
    let list = json!([{"content": "new", "id": 99}, {"content": "c", "priority": "high"}, {"content": "A", "id": "1"}]);
    assert_eq!(
        ids(&sandbox.ok_with(&["todo", "set"], list.to_string())),
        [4, 3, 1]
    );
    let nothing = "";
    let no_list = "{}";
    let unknown_status = r#"[{"content":"x","status":"maybe"}]"#;
    let no_text = r#"[{"content":" "}]"#;
    for bad in [nothing, no_list, unknown_status, no_text] {
        sandbox.fails_with("invalid_input", &["todo", "set"], bad);
    }
    let reply = sandbox.ok(&["todo"]);
    assert_eq!(sandbox.ok_with(&["todo", "set"], reply.to_string()), reply);
}

#[test]
fn simultaneous_writers_all_land() {
    for store in ["--list=shared", "--file=docs/todo.json"] {
        let sandbox = Sandbox::new();
        let start = |_| {
            sandbox
                .command(&["todo", "add", "x", store])
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        };
        let writers: Vec<_> = (0..16).map(start).collect();
        assert!(
            writers
                .into_iter()
                .all(|mut writer| writer.wait().unwrap().success())
        );
        assert_eq!(ids(&sandbox.ok(&["todo", store])), Vec::from_iter(1..=16));
    }
}

#[test]
fn a_list_in_the_workspace_is_a_change_like_any_other() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["todo", "add", "a", "--file", "t.json"]);
    let stored = "{\"version\":1,\"last_id\":1,\"todos\":[\n{\"id\":1,\"content\":\"a\",\"status\":\"pending\"}\n]}\n";
    assert_eq!(sandbox.get("t.json"), stored);
    sandbox.fails(
        "denied",
        &["todo", "done", "1", "--file", "t.json", "--read-only"],
    );
    sandbox.ok(&["todo", "done", "1", "--file", "t.json"]);
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.get("t.json"), stored);
}

#[test]
fn a_damaged_list_is_reported_and_left_alone() {
    let sandbox = Sandbox::with(&[
        ("notes.md", "# Notes\n"),
        ("later.json", r#"{"version":2,"items":{}}"#),
    ]);
    sandbox.fails("invalid_input", &["todo", "clear", "--file", "notes.md"]);
    sandbox.fails("unsupported", &["todo", "add", "x", "--file", "later.json"]);
    sandbox.ok(&["todo", "add", "x"]);
    let state = std::fs::read_dir(sandbox.base.join("state"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let stored = state.join("todos/default.json");
    sandbox.put(&stored, r#"{"version":1,"last_id":1,"todos":[{"id""#);
    for action in ["list", "clear"] {
        assert!(
            sandbox.fails("invalid_input", &["todo", action])["message"]
                .as_str()
                .unwrap()
                .contains("default.json")
        );
    }
    assert!(sandbox.get(&stored).ends_with(r#"{"id""#));
}

#[test]
fn the_pages_of_a_long_list_add_up() {
    let sandbox = Sandbox::new();
    let reply = sandbox.ok_with(
        &["todo", "set"],
        json!(vec!["something to do"; 1000]).to_string(),
    );
    assert_eq!(reply["next"]["action"], "list");
    let mut seen = ids(&reply);
    while seen.len() < 1000 {
        seen.extend(ids(&sandbox.ok(&[
            "todo",
            "--offset",
            &seen.len().to_string(),
        ])));
    }
    assert_eq!(seen, Vec::from_iter(1..=1000));
    assert_eq!(
        sandbox.run(&["todo", "done", "900"]).stdout,
        b"1/1000 done\n 900 [x] something to do\n"
    );
}

#[test]
fn a_call_that_names_one_todo_never_empties_the_list() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["todo", "set", r#"["a","b"]"#]);
    sandbox.fails("usage", &["todo", "clear", "--content", "a"]);
    sandbox.fails("usage", &["todo", "--content", "c", "--todos", "[]"]);
    assert_eq!(ids(&sandbox.ok(&["todo"])), [1, 2]);
}

#[test]
fn an_argument_is_used_or_refused() {
    let sandbox = Sandbox::new();
    let todos = r#"["a", {"content": "b", "status": "pending"}]"#;
    let reply = sandbox.ok(&["todo", "set", todos, "--status", "in_progress"]);
    assert_eq!(reply["todos"][0]["status"], "in_progress");
    assert_eq!(reply["todos"][1]["status"], "pending");
    let cases: [(&str, &[&str]); 4] = [
        ("an id to list", &["todo", "list", "1"]),
        (
            "another status",
            &["todo", "done", "1", "--status", "pending"],
        ),
        ("a text to remove", &["todo", "rm", "1", "--content", "b"]),
        ("a list to start", &["todo", "start", "2", "--todos", todos]),
    ];
    for (case, args) in cases {
        assert_eq!(sandbox.json(args)["error"]["code"], "usage", "{case}");
    }
    assert_eq!(sandbox.ok(&["todo"]), reply);
    sandbox.ok(&["todo", "done", "1", "--status", "completed"]);
}

#[test]
fn a_list_in_the_workspace_keeps_what_was_added_by_hand() {
    let list = "{\"version\":1,\"last_id\":1,\"todos\":[\r\n{\"id\":1,\"content\":\"a\",\"status\":\"pending\",\"note\":7}\r\n]}\r\n";
    let sandbox = Sandbox::with(&[("t.json", list), (".at.toml", "require_read = true")]);
    sandbox.ok(&["todo", "done", "1", "--file", "t.json"]);
    assert_eq!(sandbox.get("t.json"), list.replace("pending", "completed"));
}

#[test]
fn a_blank_status_is_no_status() {
    let list = r#"[{"content":"Write it","status":""}]"#;
    let reply = Sandbox::new().ok(&["todo", "set", "--todos", list]);
    assert_eq!(reply["todos"][0]["status"], "pending");
}
