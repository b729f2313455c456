//! A small workspace for changes to be planned in. Nothing is ever committed to it.

use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use at::change::{ChangeRequest, Transaction};
use at::workspace::{Options, Workspace};

const FILES: [(&str, &str); 3] = [
    ("f", "def a():\n    x = 1\n\ndef b():\n\tx = 1"),
    ("g", "\u{feff}é\r\nb\r\n\r\n"),
    ("e", ""),
];

pub static WORKSPACE: LazyLock<Workspace> = LazyLock::new(|| {
    let root = tempfile::tempdir().unwrap().keep();
    FILES
        .iter()
        .for_each(|(name, text)| std::fs::write(root.join(name), text).unwrap());
    Workspace::open(&Options {
        workspace: Some(root),
        ..Options::default()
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
