//! Calls that several of these tests make.

use regex::Regex;

use crate::sandbox::Sandbox;

/// The `output` of a script's reply.
pub fn output_of(sandbox: &Sandbox, script: &str) -> String {
    let reply = sandbox.ok(&["run", script]);
    reply["output"].as_str().unwrap().to_owned()
}

/// A transcript without what differs from run to run: a part of each log's path, and ages.
pub fn transcripts(sandbox: &Sandbox, calls: &[&[&str]]) -> String {
    let texts: Vec<_> = calls.iter().map(|call| sandbox.transcript(call)).collect();
    let text = texts.join("\n");
    let text = Regex::new("state/[0-9a-f]+")
        .unwrap()
        .replace_all(&text, "state/KEY");
    let text = Regex::new(r" +\d+s ago")
        .unwrap()
        .replace_all(&text, "  AGE");
    text.into_owned()
}
