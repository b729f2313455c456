//! Calls that several of these tests make, and ways to read their replies.

use serde_json::Value;

use super::server::{Response, Server};
use crate::sandbox::Sandbox;

/// The reply to fetching `response` with `flags`. The server's address, which varies, reads `site`.
pub fn fetch(response: Response, fragment: &str, flags: &[&str]) -> Value {
    let site = Server::always(response);
    let url = site.url(&format!("/docs/page{fragment}"));
    let reply = Sandbox::new().json(&[&["fetch", &url], flags].concat());
    serde_json::from_str(&reply.to_string().replace(&site.address.to_string(), "site")).unwrap()
}

/// What a page becomes.
#[track_caller]
pub fn markdown(html: &str) -> String {
    content(&fetch(Response::html(html), "", &[])).to_owned()
}

/// Checks named cases of a page and its Markdown, less the final newline.
#[track_caller]
pub fn assert_converts(cases: &[(&str, &str, &str)]) {
    for (name, html, expected) in cases {
        assert_eq!(markdown(html).trim_end(), *expected, "{name}");
    }
}

#[track_caller]
pub fn content(reply: &Value) -> &str {
    reply["content"]
        .as_str()
        .unwrap_or_else(|| panic!("{reply}"))
}

/// Whether the reply's notices, or an error's message and hints, hold `words`.
pub fn says(reply: &Value, words: &str) -> bool {
    ["notes", "error", "message", "hints"]
        .iter()
        .any(|field| reply[field].to_string().contains(words))
}
