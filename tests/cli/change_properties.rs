//! What must hold of changes for any text, line endings and encoding.

use at::change::parse::{ParseOptions, parse};
use at::change::text::{Diff, DiffForm, Draft, Splice};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::sandbox::{Sandbox, seeded};

/// Few distinct lines, so that they repeat, among them some that look like a patch's own.
fn text() -> impl Strategy<Value = String> {
    let line = (
        select(
            &[
                "a", "b", "", "  a", "\tb ", "é’", "-- a/f", "++ b/f", "@@ x", "\\ x", "1\ta",
            ][..],
        ),
        select(&["\n", "\n", "\r\n"][..]),
    );
    (vec(line, 0..14), select(&["", "", "end"][..])).prop_map(|(lines, last)| {
        lines
            .iter()
            .flat_map(|(a, b)| [*a, *b])
            .chain([last])
            .collect()
    })
}

fn encode(text: &str, form: usize) -> Vec<u8> {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    match form {
        0 => text.into(),
        1 => format!("\u{feff}{text}").into(),
        2 => utf16(u16::to_le_bytes),
        3 => utf16(u16::to_be_bytes),
        _ => encoding_rs::WINDOWS_1252.encode(text).0.into(),
    }
}

/// Applies hunks by their line numbers alone, checking every line.
fn apply_strictly(old: &str, hunks: &str) -> String {
    let (mut old, mut new, mut next) = (old.split_inclusive('\n'), String::new(), 1);
    for line in hunks
        .replace("\n\\ No newline at end of file\n", "\0")
        .split_inclusive(['\n', '\0'])
        .map(|line| line.trim_end_matches('\0'))
    {
        match line.split_at(1) {
            ("@", header) => {
                let side = header.split(' ').nth(1).unwrap();
                let start = side[1..]
                    .split(',')
                    .next()
                    .unwrap()
                    .parse::<usize>()
                    .unwrap()
                    + usize::from(side.ends_with(",0"));
                new.extend(
                    old.by_ref()
                        .take(start - std::mem::replace(&mut next, start)),
                );
            }
            ("+", added) => new += added,
            (sign, known) => {
                assert_eq!(old.next(), Some(known));
                next += 1;
                new += if sign == " " { known } else { "" };
            }
        }
    }
    new + &old.collect::<String>()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_drafts_diff_leads_from_its_first_text_to_its_last(old in "[ab\n]{0,40}", rounds in vec(vec((any::<[Index; 2]>(), "[bc\n]{0,4}"), 0..4), 0..4)) {
        let (mut draft, mut model) = (Draft::new(old.clone().into()), old.clone());
        for round in rounds {
            let mut ends: Vec<usize> = round.iter().flat_map(|(ends, _)| ends.map(|end| end.index(model.len() + 1))).collect();
            ends.sort_unstable();
            let splices: Vec<_> = ends.chunks(2).zip(&round).map(|(ends, (_, new))| Splice { range: ends[0]..ends[1], text: new.as_bytes().into() }).collect();
            splices.iter().zip(&round).rev().for_each(|(splice, (_, new))| model.replace_range(splice.range.clone(), new));
            draft.splice(&splices);
        }
        prop_assert_eq!(draft.text(), model.as_bytes());
        prop_assert_eq!(apply_strictly(&old, &Diff::of(&draft, DiffForm::WHOLE).hunks), model);
    }

    #[test]
    fn parsers_never_panic(lines in vec(select(&PATCH_LINES[..]), 0..12), cut in any::<Index>(), noise in vec(any::<u8>(), 0..4)) {
        let input = lines.join("\n").into_bytes();
        let input = [&input[..cut.index(input.len() + 1)], &noise].concat();
        prop_assert!(parse(&input, &ParseOptions::default()).map_or(true, |sections| !sections.is_empty()));
    }
}

const PATCH_LINES: [&str; 26] = [
    "diff --git a/f b/f",
    "diff --git \"a/\\303\" \"b/\\",
    "new file mode 100644",
    "rename to g",
    "index 1..2 120000",
    "--- a/f",
    "+++ b/f",
    "--- /dev/null",
    "@@ -1,2 +1,2 @@",
    "@@ -0,0 +4294967295 @@",
    "@@ a",
    " a",
    "-a",
    "+b",
    "",
    "\\ No newline",
    "```",
    "*** Begin Patch",
    "*** Update File: f",
    "*** Add File: g",
    "*** Move to: h",
    "*** End Patch",
    "<<<<<<< SEARCH",
    "=======",
    ">>>>>>> REPLACE",
    "f",
];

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
    fn bytes_outside_an_edit_never_change(head in text(), tail in text(), ending in select(&["\n", "\r\n"][..]), form in 0..5_usize, door in 0..3) {
        let file = |middle: &str| encode(&format!("{head}\n{}{tail}", middle.replace('\n', ending)), form);
        let (old, new) = (file("  one’\n  two\n"), file("  one’\n  é\n  three\n"));
        let sandbox = Sandbox::new();
        sandbox.put("f", &old);
        let label = ["--encoding", if form == 4 { "latin1" } else { "utf-8" }];
        match door {
            0 => sandbox.ok(&[&["edit", "f", "one'\ntwo", "one'\né\nthree"], &label[..]].concat()),
            1 => sandbox.ok_with(&[&["edit", "f"], &label[..]].concat(), crate::edit::block("two", "é\nthree")),
            _ => sandbox.ok_with(&[&["patch"], &label[..]].concat(), "--- f\n+++ f\n@@\n one’\n-two\n+é\n+three\n"),
        };
        prop_assert_eq!(sandbox.bytes("f"), new);
        sandbox.ok(&["undo"]);
        prop_assert_eq!(sandbox.bytes("f"), old);
    }
}
