//! Gzip files, and zip and tar files as folders.

use proptest::prelude::*;
use serde_json::json;

use super::samples::{gzip, line, paragraph, pdf, tar, word, zip};
use crate::sandbox::{Sandbox, seeded, snapshot};

const MEMBERS: [(&str, &str); 3] = [
    ("README", "the needle\n"),
    ("pkg/deep/y.txt", "hay\n"),
    ("pkg/x.py", "A = 1\ndef main():\n    needle()\n"),
];

fn with_file(name: &str, content: impl AsRef<[u8]>) -> Sandbox {
    let ws = Sandbox::new();
    ws.put(name, content);
    ws
}

fn content(ws: &Sandbox, args: &[&str]) -> String {
    let reply = ws.ok(args);
    reply["files"][0]["content"].as_str().unwrap().to_owned()
}

#[test]
fn a_gzip_file_reads_as_its_content() {
    let cases = [
        ("one stream", gzip("one\ntwo\n")),
        ("two streams", [gzip("one\n"), gzip("two\n")].concat()),
        (
            "padded with zeros",
            [gzip("one\ntwo\n"), vec![0; 512]].concat(),
        ),
        ("packed twice", gzip(gzip("one\ntwo\n"))),
    ];
    for (case, file) in cases {
        let ws = with_file("a.log.gz", &file);
        assert_eq!(content(&ws, &["read", "a.log.gz"]), "one\ntwo\n", "{case}");
        assert_eq!(
            content(&ws, &["read", "a.log.gz", "--tail", "1"]),
            "two\n",
            "{case}"
        );
        assert_eq!(
            ws.run(&["read", "a.log.gz", "--raw"]).stdout,
            file,
            "{case}"
        );
    }
}

#[test]
fn a_long_gzip_file_is_read_from_any_line() {
    let text: String = (1..=1_300_000)
        .map(|number| format!("{number}\n"))
        .collect();
    let ws = with_file("n.gz", gzip(text));
    assert_eq!(
        content(&ws, &["read", "n.gz:1299998-1299999"]),
        "1299998\n1299999\n"
    );
    assert_eq!(content(&ws, &["read", "n.gz", "--tail", "1"]), "1300000\n");
}

#[test]
fn every_kind_of_archive_is_a_folder() {
    let cases = [
        ("a.whl", zip(&MEMBERS)),
        ("a.tar", tar(&MEMBERS)),
        ("a.tgz", gzip(tar(&MEMBERS))),
    ];
    for (name, file) in cases {
        let ws = with_file(name, file);
        let listing = ws.ok(&["ls", &format!("{name}/pkg")]);
        assert_eq!(listing["entries"][0]["path"], format!("{name}/pkg/deep"));
        assert_eq!(listing["entries"][0]["type"], "dir", "{name}");
        let main = content(&ws, &["read", &format!("{name}/pkg/x.py:main")]);
        assert_eq!(main, "def main():\n    needle()\n", "{name}");
        assert_eq!(
            ws.ok(&["grep", "-l", "needle", name])["files"],
            json!([format!("{name}/README"), format!("{name}/pkg/x.py")])
        );
        assert_eq!(ws.ok(&["stat", name])["entries"][0]["members"], 3, "{name}");
        let member = ws.ok(&["stat", &format!("{name}/pkg/x.py")]);
        assert_eq!(member["entries"][0]["lines"], 3, "{name}");
    }
}

#[test]
fn the_tools_see_into_an_archive() {
    snapshot!(with_file("a.whl", zip(&MEMBERS)).session(&[
        "ls a.whl",
        "tree a.whl",
        "read a.whl/pkg",
        "read a.whl/pkg/x.py --outline",
        "grep -p needle a.whl/pkg",
        "grep needle a.whl -g *.py",
    ]));
}

#[test]
fn a_missing_member_gets_the_likely_ones() {
    let ws = with_file("a.whl", zip(&MEMBERS));
    snapshot!(ws.session(&[
        "read a.whl/x.py",
        "read a.whl/pkg/z.py",
        "read a.whl/README/x"
    ]));
}

#[test]
fn nothing_in_an_archive_can_be_changed() {
    let ws = with_file("a.whl", zip(&MEMBERS));
    let before = ws.tree();
    let calls: [&[&str]; 4] = [
        &["edit", "a.whl/pkg/x.py", "needle", "pin"],
        &["write", "a.whl/new.py", "--content", "x"],
        &["rm", "a.whl/README"],
        &["mv", "a.whl/README", "out"],
    ];
    for call in calls {
        assert_eq!(ws.json(call)["ok"], false, "{call:?}");
        assert_eq!(ws.tree(), before, "{call:?}");
    }
}

#[test]
fn a_members_name_never_leads_out() {
    let ws = with_file(
        "a.zip",
        zip(&[
            ("../../escape", "x\n"),
            ("/etc/top", "x\n"),
            ("win\\dows", "x\n"),
        ]),
    );
    assert_eq!(
        ws.ok(&["grep", "-l", "x", "a.zip"])["files"],
        json!(["a.zip/__/__/escape", "a.zip/etc/top", "a.zip/win/dows"])
    );
    assert_eq!(content(&ws, &["read", "a.zip/__/__/escape"]), "x\n");
}

#[test]
fn a_link_in_an_archive_is_not_followed() {
    let mut builder = ::tar::Builder::new(Vec::new());
    let mut header = ::tar::Header::new_gnu();
    header.set_entry_type(::tar::EntryType::Symlink);
    header.set_size(0);
    builder
        .append_link(&mut header, "link", "../beside")
        .unwrap();
    let ws = with_file("a.tar", builder.into_inner().unwrap());
    ws.put("beside", "x\n");
    ws.fails("unsupported", &["read", "a.tar/link"]);
    assert_eq!(
        ws.ok(&["stat", "a.tar/link"])["entries"][0]["target"],
        "../beside"
    );
}

#[test]
fn a_secret_member_is_shown_only_by_name() {
    let ws = with_file("a.zip", zip(&[("app/.env", "TOKEN=hunter2\n")]));
    assert!(
        !ws.transcript(&["grep", "TOKEN", "a.zip"])
            .contains("hunter2")
    );
    assert!(
        ws.transcript(&["grep", "TOKEN", "a.zip/app/.env"])
            .contains("hunter2")
    );
}

#[test]
fn documents_are_found_within_each_other() {
    let inner = zip(&[
        ("a.docx", word(&paragraph("", "the needle"), &[])),
        ("b.gz", gzip("a needle\n")),
    ]);
    let ws = with_file("a.tgz", gzip(tar(&[("lib/in.jar", inner)])));
    assert_eq!(
        content(&ws, &["read", "a.tgz/lib/in.jar/a.docx"]),
        "the needle\n"
    );
    assert_eq!(
        ws.ok(&["grep", "-l", "needle", "a.tgz"])["files"],
        json!(["a.tgz/lib/in.jar/a.docx", "a.tgz/lib/in.jar/b.gz"])
    );
}

#[test]
fn a_folder_is_searched_inside_its_documents_only_when_asked() {
    let ws = with_file("a.docx", word(&paragraph("", "the needle"), &[]));
    ws.put("b.log.gz", gzip("one\nthe needle\n"));
    ws.put("c.pdf", pdf(&[line("hay"), line("the needle")], ""));
    snapshot!(ws.session(&["grep needle", "grep -z needle", "grep needle c.pdf"]));
}

#[test]
fn a_bad_file_is_refused_by_read_and_by_grep() {
    let text = "some text\n".repeat(300);
    let cut = |file: Vec<u8>| file[..file.len() * 2 / 3].to_vec();
    let mut flipped = zip(&[("a", &text)]);
    let directory = memchr::memmem::find(&flipped, b"PK\x01\x02").unwrap();
    let mut encrypted = flipped.clone();
    encrypted[directory + 8] |= 1;
    flipped[directory + 16] ^= 1;
    let onion = (0..20).fold(text.clone().into_bytes(), |inner, _| gzip(inner));
    let cases = [
        ("a cut gzip file", cut(gzip(&text)), "f", "invalid_input"),
        (
            "a cut zip file",
            cut(zip(&[("a", &text)])),
            "f",
            "invalid_input",
        ),
        (
            "a cut tar file",
            cut(tar(&[("a", &text)])),
            "f",
            "invalid_input",
        ),
        (
            "a cut tar file in gzip",
            gzip(cut(tar(&[("a", &text)]))),
            "f",
            "invalid_input",
        ),
        ("a wrong checksum", flipped, "f/a", "invalid_input"),
        ("an encrypted member", encrypted, "f/a", "invalid_input"),
        ("packed without end", onion, "f", "too_large"),
    ];
    for (case, file, path, code) in cases {
        let ws = with_file("f", file);
        assert_eq!(
            ws.json(&["read", path])["error"]["code"],
            code,
            "read: {case}"
        );
        assert_eq!(
            ws.json(&["grep", "absent", path])["error"]["code"],
            code,
            "grep: {case}"
        );
    }
}

#[test]
fn an_endless_line_is_too_large_to_search() {
    let ws = with_file("f.gz", gzip(vec![b'a'; 1 << 20]).repeat(70));
    ws.fails("too_large", &["grep", "absent", "f.gz"]);
}

#[test]
fn unpacking_stops_at_its_limit() {
    let mut content = vec![b' '; 4 << 20];
    content.push(b'\n');
    let ws = with_file("f.gz", gzip(content).repeat(300));
    ws.fails("too_large", &["grep", "absent", "f.gz"]);
}

#[test]
fn empty_streams_count_against_the_limit_too() {
    let ws = with_file("f.gz", gzip(gzip("").repeat(300_000)));
    ws.fails("too_large", &["read", "f.gz"]);
}

#[test]
fn other_binary_files_are_called_by_their_kind() {
    let cases: [(&[u8], &str); 3] = [
        (b"SQLite format 3\0", "SQLite"),
        (b"\x7fELF", "ELF"),
        (b"\xfd7zXZ\0", "xz"),
    ];
    for (start, kind) in cases {
        let ws = with_file("f", [start, &[0; 200]].concat());
        let error = ws.fails("unsupported", &["read", "f"]);
        assert!(error.to_string().contains(kind), "{error}");
        assert!(ws.transcript(&["stat", "f"]).contains(kind));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Sizes round that of the window in which a gzipped tar file is unpacked.
    #[test]
    fn every_member_comes_out_as_it_went_in(sizes in prop::collection::vec(1..140_000_usize, 1..4)) {
        let names = ["c", "a", "b"];
        let texts = sizes.iter().map(|size| (0..size / 6).map(|line| format!("{line:05}\n")).collect::<String>() + "end\n");
        let members: Vec<(&str, String)> = names.into_iter().zip(texts).collect();
        let ws = with_file("a.tgz", gzip(tar(&members)));
        for (name, text) in &members {
            prop_assert_eq!(&ws.run(&["read", &format!("a.tgz/{name}"), "--raw"]).stdout, text.as_bytes());
        }
        let found = ws.ok(&["grep", "-l", "^end", "a.tgz"]);
        prop_assert_eq!(found["files"].as_array().unwrap().len(), members.len());
    }

    #[test]
    fn a_damaged_document_gets_a_reply(position in 0..900_usize, byte: u8) {
        for mut file in [word(&paragraph("", "alpha"), &[]), tar(&MEMBERS), gzip(tar(&MEMBERS))] {
            let position = position % file.len();
            file[position] = byte;
            let status = with_file("f", file).run(&["read", "f"]).status;
            prop_assert!(matches!(status.code(), Some(0 | 2)));
        }
    }
}
