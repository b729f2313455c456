//! `at fetch` and `at search`, against servers that these tests start on loopback.

mod cache;
mod html;
mod network;
mod search;
mod selection;
mod server;

use serde_json::Value;

use self::server::{Response, Server};
use crate::sandbox::Sandbox;

/// The reply to fetching `response` with `flags`. The server's address, which varies, reads `site`.
fn fetch(response: Response, fragment: &str, flags: &[&str]) -> Value {
    let site = Server::always(response);
    let reply = Sandbox::new().json(
        &[
            &["fetch", &site.url(&format!("/docs/page{fragment}"))],
            flags,
        ]
        .concat(),
    );
    serde_json::from_str(&reply.to_string().replace(&site.address.to_string(), "site")).unwrap()
}

#[track_caller]
fn content(reply: &Value) -> &str {
    reply["content"]
        .as_str()
        .unwrap_or_else(|| panic!("{reply}"))
}

/// Whether the reply's notices, or an error's message and hints, hold `words`.
fn says(reply: &Value, words: &str) -> bool {
    ["notes", "error", "message", "hints"]
        .iter()
        .any(|field| reply[field].to_string().contains(words))
}
