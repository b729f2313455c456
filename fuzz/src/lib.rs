//! A small workspace for changes to be planned in. Nothing is ever committed to it.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use at::internals::{ChangeRequest, Transaction, Workspace, WorkspaceOptions};

const FILES: [(&str, &str); 3] = [
    ("f", "def a():\n    x = 1\n\ndef b():\n\tx = 1"),
    ("g", "\u{feff}é\r\nb\r\n\r\n"),
    ("e", ""),
];

pub static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| {
    let root = tempfile::tempdir().unwrap().keep();
    for (name, text) in FILES {
        std::fs::write(root.join(name), text).unwrap();
    }
    Workspace::open(&WorkspaceOptions {
        workspace: Some(root),
        ..WorkspaceOptions::default()
    })
    .unwrap()
});

pub fn plan() -> Transaction<'static> {
    static CANCELLED: AtomicBool = AtomicBool::new(false);
    let request = ChangeRequest {
        tool: "fuzz",
        agent: "",
        cancelled: &CANCELLED,
        dry_run: true,
        quiet: false,
        is_json: false,
        no_limit: false,
        tags: &[],
        room: 4096,
    };
    Transaction::begin(&WORKSPACE, request).unwrap()
}
