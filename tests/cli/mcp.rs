//! What is particular to `at mcp`: order, progress, cancellation and the end of a session.

use serde_json::json;

use crate::client::Mcp;
use crate::run::Pulse;
use crate::sandbox::Sandbox;

#[test]
fn cd_holds_and_hints_are_spelled_as_json() {
    let sandbox = Sandbox::with(&[("src/app.py", "pass\n"), ("a.txt", "one\n")]);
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
fn the_instructions_speak_of_changes_only_where_they_are_served() {
    let sandbox = Sandbox::new();
    assert!(Mcp::start(&sandbox, &[]).instructions.contains("`edit`"));
    let read_only = &Mcp::start(&sandbox, &["--read-only"]).instructions;
    assert!(read_only.contains("`look`") && !read_only.contains("`edit`"));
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

#[test]
fn calls_that_are_sent_together_take_effect_in_order() {
    let sandbox = Sandbox::with(&[("f", "<0>")]);
    let mut client = Mcp::start(&sandbox, &[]);
    let mut wanted = std::collections::BTreeMap::new();
    for step in 0..30 {
        let new = format!("<{}>", step + 1);
        let edit = client.begin(
            "edit",
            json!({"path": "f", "old": format!("<{step}>"), "new": new}),
        );
        let read = client.begin("read", json!({"path": "f"}));
        wanted.insert(edit, format!("+{new}"));
        wanted.insert(read, format!("1\t{new}"));
    }
    while !wanted.is_empty() {
        let reply = client.receive();
        let part = wanted.remove(&reply["id"].as_u64().unwrap()).unwrap();
        let text = reply["result"]["content"][0]["text"].as_str().unwrap();
        assert!(text.contains(&part), "{part} is not in {text}");
    }
}

#[test]
fn a_call_with_a_progress_token_gets_progress() {
    let sandbox = Sandbox::new();
    let mut client = Mcp::start(&sandbox, &["--shell"]);
    let arguments = json!({"command": "sleep 600"});
    let call = json!({"name": "run", "arguments": arguments, "_meta": {"progressToken": "mine"}});
    client.ask("tools/call", call);
    let notification = client.receive();
    assert_eq!(notification["method"], "notifications/progress");
    assert_eq!(notification["params"]["progressToken"], "mine");
}

#[test]
fn a_ping_is_answered_while_more_calls_are_open_than_may_run() {
    let sandbox = Sandbox::new();
    let mut client = Mcp::start(&sandbox, &["--shell"]);
    client.call("run", json!({"command": "sleep 600", "background": true}));
    for _ in 0..140 {
        client.begin("job", json!({"action": "wait", "ids": [1]}));
    }
    let ping = client.ask("ping", json!({}));
    assert_eq!(client.receive()["id"], ping);
    client.server.kill().unwrap();
}
