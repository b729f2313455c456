//! `at patch`: reading the three formats, placing hunks, and the files that come and go.

mod files;
mod placing;
mod properties;
mod reading;

use crate::sandbox::Sandbox;

/// Two functions with the same body.
const TWINS: &str = "def a():\n    x = 1\n\ndef ab():\n    x = 1\n";
const CHANGE: &str = "-    x = 1\n+    x = 2\n";
const FIRST_CHANGED: &str = "def a():\n    x = 2\n\ndef ab():\n    x = 1\n";
const SECOND_CHANGED: &str = "def a():\n    x = 1\n\ndef ab():\n    x = 2\n";

/// A Begin Patch update of the file `f`.
fn update(body: &str) -> String {
    format!("*** Begin Patch\n*** Update File: f\n{body}*** End Patch\n")
}

/// A unified diff of the file `f`.
fn diff(body: &str) -> String {
    format!("--- a/f\n+++ b/f\n{body}")
}

fn block(old: &str, new: &str) -> String {
    format!("<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n")
}

/// What `patch` makes of a file `f` that holds `before`, or the code with which it is refused.
fn outcome(before: &str, patch: &str) -> String {
    let sandbox = Sandbox::with(&[("f", before)]);
    let reply = sandbox.json_with(&["patch"], patch);
    match reply["error"]["code"].as_str() {
        Some(code) => {
            assert_eq!(sandbox.get("f"), before);
            code.to_owned()
        }
        None => sandbox.get("f"),
    }
}

/// Checks cases of a name, a patch and its [`outcome`].
#[track_caller]
fn check(before: &str, cases: &[(&str, String, &str)]) {
    for (name, patch, expected) in cases {
        assert_eq!(outcome(before, patch), *expected, "{name}:\n{patch}");
    }
}
