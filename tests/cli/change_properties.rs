//! What must hold of changes for any text, line endings and encoding.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::edit::block;
use crate::sandbox::{Sandbox, seeded};

/// Few distinct lines, so that they repeat, among them some that look like a patch's own.
const LINES: [&str; 11] = [
    "a", "b", "", "  a", "\tb ", "é’", "-- a/f", "++ b/f", "@@ x", "\\ x", "1\ta",
];

fn text() -> impl Strategy<Value = String> {
    let line = (select(&LINES[..]), select(&["\n", "\n", "\r\n"][..]));
    let unfinished_line = select(&["", "", "end"][..]);
    (vec(line, 0..14), unfinished_line).prop_map(|(lines, unfinished_line)| {
        let mut text = String::new();
        for (body, ending) in lines {
            text += body;
            text += ending;
        }
        text + unfinished_line
    })
}

/// How a file stores its text.
#[derive(Clone, Copy, Debug)]
enum Stored {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
    Latin1,
}

impl Stored {
    const ALL: &[Self] = &[
        Self::Utf8,
        Self::Utf8WithBom,
        Self::Utf16Le,
        Self::Utf16Be,
        Self::Latin1,
    ];

    fn encode(self, text: &str) -> Vec<u8> {
        let with_bom = format!("\u{feff}{text}");
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithBom => with_bom.into(),
            Self::Utf16Le => with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Latin1 => encoding_rs::WINDOWS_1252.encode(text).0.into(),
        }
    }

    /// A byte order mark overrules this flag.
    fn flag(self) -> &'static str {
        match self {
            Self::Latin1 => "--encoding=latin1",
            _ => "--encoding=utf-8",
        }
    }
}

/// The ways to ask for one edit.
#[derive(Clone, Copy, Debug)]
enum Way {
    Flags,
    Block,
    Hunk,
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_printed_diff_applies_and_undo_takes_it_back(old in text(), new in text()) {
        prop_assume!(old != new);
        let sandbox = Sandbox::with(&[("f", &old)]);
        let reply = sandbox.ok_with(&["write", "f", "--raw", "--force", "--dry-run"], &new);
        sandbox.ok_with(&["patch"], reply["changes"][0]["diff"].as_str().unwrap());
        prop_assert_eq!(sandbox.get("f"), new);
        sandbox.ok(&["undo"]);
        prop_assert_eq!(sandbox.get("f"), old);
    }

    #[test]
    fn bytes_outside_an_edit_never_change(
        head in text(),
        tail in text(),
        ending in select(&["\n", "\r\n"][..]),
        stored in select(Stored::ALL),
        way in select(&[Way::Flags, Way::Block, Way::Hunk][..]),
    ) {
        let file = |middle: &str| {
            let middle = middle.replace('\n', ending);
            stored.encode(&format!("{head}\n{middle}{tail}"))
        };
        let old = file("  one’\n  two\n");
        let sandbox = Sandbox::new();
        sandbox.put("f", &old);
        let flag = stored.flag();
        let hunk = "--- f\n+++ f\n@@\n one’\n-two\n+é\n+three\n";
        match way {
            Way::Flags => sandbox.ok(&["edit", "f", "one'\ntwo", "one'\né\nthree", flag]),
            Way::Block => sandbox.ok_with(&["edit", "f", flag], block("two", "é\nthree")),
            Way::Hunk => sandbox.ok_with(&["patch", flag], hunk),
        };
        prop_assert_eq!(sandbox.bytes("f"), file("  one’\n  é\n  three\n"));
        sandbox.ok(&["undo"]);
        prop_assert_eq!(sandbox.bytes("f"), old);
    }
}
