//! Clients of `at call` and `at mcp`.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// The replies of one `at call` to these tools and arguments.
pub fn calls(sandbox: &Sandbox, flags: &[&str], requests: &[(&str, Value)]) -> Vec<Value> {
    let input: String = requests
        .iter()
        .map(|(tool, args)| format!("{}\n", json!({"tool": tool, "args": args})))
        .collect();
    let replies = replies_to(sandbox, flags, input);
    assert_eq!(replies.len(), requests.len(), "{replies:?}");
    replies
}

pub fn replies_to(sandbox: &Sandbox, flags: &[&str], input: impl AsRef<[u8]>) -> Vec<Value> {
    let stdout = sandbox.run_with(&[&["call"], flags].concat(), input).stdout;
    stdout
        .lines()
        .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
        .collect()
}

/// A running `at mcp`, past its handshake.
pub struct Mcp {
    pub server: Child,
    pub instructions: String,
    replies: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

impl Mcp {
    pub fn start(sandbox: &Sandbox, flags: &[&str]) -> Self {
        let mut command = sandbox.command(&[&["mcp"], flags].concat());
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self {
            server,
            instructions: String::new(),
            replies,
            last_id: 0,
        };
        let who = json!({"name": "test", "version": "1"});
        client.ask(
            "initialize",
            json!({"protocolVersion": "2024-10-07", "capabilities": {}, "clientInfo": who}),
        );
        let greeting = client.receive();
        assert_eq!(greeting["result"]["protocolVersion"], "2024-10-07");
        client.instructions = greeting["result"]["instructions"].as_str().unwrap().into();
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    pub fn send(&mut self, line: impl ToString) {
        self.server
            .stdin
            .as_ref()
            .unwrap()
            .write_all((line.to_string() + "\n").as_bytes())
            .unwrap();
    }

    /// Sends a request, and gives its id.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        self.last_id
    }

    pub fn receive(&mut self) -> Value {
        serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap()
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    /// The text of a call's result, and whether it is an error.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> (String, bool) {
        let id = self.begin(tool, arguments);
        let reply = self.receive();
        assert_eq!(reply["id"], id, "{reply}");
        (
            reply["result"]["content"][0]["text"]
                .as_str()
                .unwrap()
                .to_owned(),
            reply["result"]["isError"] == true,
        )
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        // Waiting closes its stdin.
        let _ = self.server.wait();
    }
}
