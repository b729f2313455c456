//! `read`, `head`, `tail` and `stat` on text.

use std::io::{Seek, SeekFrom, Write};
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, snapshot};

fn numbered(count: usize) -> String {
    (1..=count).map(|n| format!("line {n}\n")).collect()
}

#[test]
fn ranges_select_lines() {
    let ws = Sandbox::with(&[
        ("f", &numbered(100)),
        ("odd:3", "a file of that very name\n"),
        ("dir/a", ""),
    ]);
    snapshot!(ws.session(&[
        "read f:10-11,90-91",
        "read f:99-",
        "read f --offset 0 --limit 2",
        "read f --lines 99-500",
        "read f --offset -2",
        "head -2 f",
        "tail -n 2 f",
        "tail -n +100 f",
        "read odd:3 dir dir/a",
        "read f:101-",
        "read f:9-3",
        "read missing:3 f:1-1",
    ]));
    let file = &ws.ok(&["read", "f:50:7"])["files"][0];
    assert_eq!(
        (&file["start_line"], &file["end_line"]),
        (&json!(30), &json!(70))
    );
}

#[test]
fn places_are_read_as_other_programs_print_them() {
    let ws = Sandbox::with(&[("f", &numbered(100))]);
    let cases = [
        ("grep's line", "f:50:", 30, 70),
        ("a line with columns", "f:50:7-9", 30, 70),
        ("a range with columns", "f:50:7-52:1", 50, 52),
        ("GitHub's line", "f#L50", 50, 50),
        ("GitHub's range", "f#L50-L52", 50, 52),
    ];
    for (case, address, first, last) in cases {
        let file = &ws.ok(&["read", address])["files"][0];
        assert_eq!(file["start_line"], first, "{case}");
        assert_eq!(file["end_line"], last, "{case}");
    }
}

#[test]
fn an_argument_that_does_not_apply_is_not_dropped_in_silence() {
    let ws = Sandbox::with(&[("a.py", "a = 1\n"), ("dir/b", "")]);
    snapshot!(ws.session(&[
        "read a.py --skip 3",
        "read a.py a.py --skip 3",
        "read a.py --resume 2",
        "read a.py --outline --pages 1",
        "read dir --columns 1-2",
    ]));
}

#[test]
fn the_header_names_what_cannot_be_seen() {
    let ws = Sandbox::with(&[
        ("crlf", "a\r\nb\r\n"),
        ("mixed", "a\r\nb\n"),
        ("bom", "\u{feff}a\nb"),
    ]);
    ws.put(
        "wide",
        "\u{feff}café\r\n"
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect::<Vec<_>>(),
    );
    ws.put("legacy", b"caf\xe9\n");
    snapshot!(ws.session(&[
        "read crlf mixed bom wide",
        "read legacy",
        "read legacy --encoding latin1",
        "read wide --json"
    ]));
}

#[test]
fn raw_output_is_the_bytes_exactly() {
    let ws = Sandbox::with(&[("f", "\u{feff}a\r\nb\r\nc")]);
    ws.put("wide", b"\xff\xfea\0\n\0b\0\n\0");
    ws.put("binary", [0, 1, 2, 255].repeat(50_000));
    assert_eq!(ws.run(&["read", "f:2-", "--raw"]).stdout, b"b\r\nc");
    assert_eq!(
        ws.run(&["read", "f:1-1", "--raw"]).stdout,
        "\u{feff}a\r\n".as_bytes()
    );
    assert_eq!(ws.run(&["read", "wide:2-2", "--raw"]).stdout, b"b\0\n\0");
    assert_eq!(
        ws.run(&["read", "binary", "--raw"]).stdout,
        ws.bytes("binary")
    );
}

#[test]
fn what_is_not_text_is_named() {
    let ws = Sandbox::with(&[("program", "\x7fELF\0\0\0\0\0\0"), ("stray.py", "a\0b\n")]);
    assert!(ws.program("mkfifo", &["pipe"]).status().unwrap().success());
    ws.link("loop", "loop");
    snapshot!(ws.session(&[
        "read program",
        "read pipe",
        "grep x pipe",
        "read loop",
        "read stray.py --json"
    ]));
}

#[test]
fn a_long_line_is_cut_and_the_rest_can_be_had() {
    let ws = Sandbox::with(&[(
        "min.js",
        &format!("{0}needle{0}\nnext\n", "é".repeat(1_000_000)),
    )]);
    let reply = ws.ok(&["read", "min.js"]);
    assert_eq!(
        reply["files"][0]["content"],
        format!("{}…[+1998006 chars]\nnext\n", "é".repeat(2000))
    );
    assert_eq!(
        reply["notes"],
        json!(["long line cut at min.js:1; --columns 2001-22000 for more, or --no-limit"])
    );
    assert_eq!(
        ws.ok(&["read", "min.js:1-1", "--columns", "1000000-1000007"])["files"][0]["content"],
        "éneedleé\n"
    );
}

#[test]
fn several_files_share_the_budget_and_go_on_where_they_stopped() {
    let ws = Sandbox::with(&[
        ("a", &numbered(900)),
        ("small", "tiny\n"),
        ("b", &numbered(900)),
    ]);
    let (mut paths, mut seen) = (
        json!(["a", "small", "b"]),
        std::collections::BTreeMap::<String, String>::new(),
    );
    while let Some(wanted) = paths.as_array() {
        let words: Vec<_> = wanted.iter().map(|path| path.as_str().unwrap()).collect();
        let reply = ws.ok(&[&["read", "--max-bytes", "4000"], words.as_slice()].concat());
        assert_eq!(
            reply["files"].as_array().unwrap().len(),
            words.len(),
            "every file gets a share"
        );
        for file in reply["files"].as_array().unwrap() {
            *seen
                .entry(file["path"].as_str().unwrap().into())
                .or_default() += file["content"].as_str().unwrap();
        }
        paths = reply["next"]["paths"].clone();
    }
    assert!(
        ["a", "small", "b"]
            .iter()
            .all(|name| seen[*name] == ws.get(name))
    );
}

#[test]
fn more_paths_than_the_budget_can_name_are_read_in_turn() {
    let ws = Sandbox::new();
    let names: Vec<_> = (0..60).map(|n| format!("file{n}")).collect();
    for name in &names {
        ws.put(name, numbered(30));
    }
    let (mut seen, mut resume) = (String::new(), Some("--json".to_owned()));
    while let Some(flag) = resume {
        let paths = names.iter().map(String::as_str);
        let reply = ws.ok(&["read", "--max-bytes=2000", &flag]
            .into_iter()
            .chain(paths)
            .collect::<Vec<_>>());
        seen.extend(
            reply["files"]
                .as_array()
                .unwrap()
                .iter()
                .map(|file| file["content"].as_str().unwrap()),
        );
        resume = reply["next"]["resume"]
            .as_str()
            .map(|at| format!("--resume={at}"));
    }
    assert_eq!(seen, numbered(30).repeat(60));
}

#[test]
fn no_limit_streams_one_whole_item() {
    let ws = Sandbox::with(&[("f", &numbered(30_000))]);
    let reply = ws.ok(&["read", "f", "--no-limit"]);
    assert_eq!(
        (
            &reply["files"][0]["content"],
            &reply["files"][0]["end_line"]
        ),
        (&json!(ws.get("f")), &json!(30_000))
    );
}

#[test]
fn the_tail_of_a_huge_file_is_numbered_from_its_end() {
    let ws = Sandbox::with(&[("huge", &numbered(2000))]);
    let mut file = std::fs::OpenOptions::new()
        .write(true)
        .open(ws.root.join("huge"))
        .unwrap();
    file.seek(SeekFrom::Start(65 << 20)).unwrap();
    file.write_all(b"\nalmost\nlast\n").unwrap();
    snapshot!(ws.session(&["tail -2 huge", "tail -2 huge --limit 1", "read huge:2-3"]));
}

#[test]
fn stdin_reads_like_a_file() {
    let ws = Sandbox::new();
    assert_eq!(
        ws.ok_with(&["read", "-", "--lines", "2-2"], numbered(3))["files"][0]["content"],
        "line 2\n"
    );
    let last = ws.ok_with(&["tail", "-1"], numbered(800_000));
    assert_eq!(
        (&last["files"][0]["content"], &last["files"][0]["end_line"]),
        (&json!("line 800000\n"), &json!(800_000))
    );
}

#[test]
fn stat_gives_the_tag_that_read_gives() {
    let ws = Sandbox::with(&[("f", "a\nb")]);
    ws.link("link", "f");
    let entries = &ws.ok(&["stat", "f", "link"])["entries"];
    assert_eq!(
        (&entries[0]["lines"], &entries[0]["tag"]),
        (&json!(2), &ws.ok(&["read", "f"])["files"][0]["tag"])
    );
    assert_eq!(
        (&entries[1]["type"], &entries[1]["target"]),
        (&json!("symlink"), &json!("f"))
    );
}

#[test]
fn head_does_not_wait_for_a_pipe_that_stays_open() {
    let ws = Sandbox::new();
    let mut child = ws
        .command(&["head", "-1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut open = child.stdin.take().unwrap();
    open.write_all(b"a\n").unwrap();
    assert!(
        child
            .wait_with_output()
            .unwrap()
            .stdout
            .ends_with(b"1\ta\n")
    );
}

#[test]
fn a_line_longer_than_a_piece_keeps_its_characters_and_its_ending() {
    for length in [65_533, 65_534, 65_535, 65_536] {
        let text = format!("{0}\r\n{0}😀{0}\r\nend", "a".repeat(length));
        let ws = Sandbox::with(&[("f", &text)]);
        let reply = ws.ok(&["read", "f", "--no-limit"]);
        assert_eq!(reply["files"][0]["content"], text, "{length}");
        assert_eq!(reply["files"][0]["end_line"], 3, "{length}");
        assert_eq!(reply["notes"], json!([]), "{length}");
    }
}

#[test]
fn the_columns_of_a_long_line_add_up() {
    let line: String = (0..3000).map(|n| format!("é{n}\"")).collect();
    let ws = Sandbox::with(&[("f", &line)]);
    let mut seen = String::new();
    while seen.len() < line.len() {
        let columns = format!("{}-", seen.chars().count() + 1);
        let reply = ws.ok(&["read", "f", "--max-bytes", "3000", "--columns", &columns]);
        let content = reply["files"][0]["content"].as_str().unwrap();
        seen += content.split('…').next().unwrap();
        if seen.len() < line.len() {
            let next = format!("--columns {}-", seen.chars().count() + 1);
            assert!(reply["notes"].to_string().contains(&next), "{reply}");
        }
    }
    assert_eq!(seen, line);
}

/// Only Linux counts all allocations against this limit.
#[cfg(target_os = "linux")]
#[test]
fn a_line_is_never_held_whole() {
    const LENGTH: usize = 40 << 20;
    let ws = Sandbox::with(&[("f", &format!("first\n{}\n", "a".repeat(LENGTH)))]);
    let bytes_from = |command: &str| -> usize {
        let script = format!("ulimit -d 32000; {command} | wc -c");
        let at = env!("CARGO_BIN_EXE_at");
        let output = ws.program("sh", &["-c", &script, at]).output().unwrap();
        let count = String::from_utf8(output.stdout).unwrap();
        count.trim().parse().unwrap()
    };
    assert!((2000..3000).contains(&bytes_from("{ \"$0\" read f > out; cat out; }")));
    assert!(bytes_from("\"$0\" head -2 f --no-limit") > LENGTH);
    assert_eq!(bytes_from("cat f | \"$0\" tail -1 --raw"), LENGTH + 1);
}

#[test]
fn lines_that_end_in_cr_alone_are_lines() {
    let ws = Sandbox::with(&[("mac.py", "def a():\r    pass\rdef b():\r    pass\r")]);
    snapshot!(ws.session(&["read mac.py", "read mac.py:b", "tail -1 mac.py"]));
    assert_eq!(ws.ok(&["stat", "mac.py"])["entries"][0]["lines"], 4);
    assert_eq!(
        ws.run(&["read", "mac.py:2-2", "--raw"]).stdout,
        b"    pass\r"
    );
}

#[test]
fn a_table_that_does_not_fit_shows_twenty_rows_and_the_count() {
    let ws = Sandbox::with(&[
        ("plain.jsonl", &"{\"a\": \"b\"}\n".repeat(9000)),
        ("quoted.csv", &"5\" nail,\"two \"\"\nlines\"\n".repeat(9000)),
        (
            "wide.jsonl",
            &format!("\"{}\"\n", "a".repeat(5000)).repeat(99),
        ),
        ("small.tsv", &"a\tb\n".repeat(100)),
    ]);
    let last_line = |args: &[&str]| ws.ok(args)["files"][0]["end_line"].as_u64().unwrap();
    assert_eq!(last_line(&["read", "plain.jsonl"]), 20);
    assert_eq!(last_line(&["read", "quoted.csv"]), 40);
    assert_eq!(last_line(&["read", "wide.jsonl"]), 20);
    assert_eq!(last_line(&["read", "small.tsv"]), 100);
    assert!(last_line(&["read", "plain.jsonl", "--offset", "21"]) > 1000);
    assert_eq!(
        ws.ok(&["read", "quoted.csv"])["notes"][0],
        "quoted.csv has 9000 rows"
    );
}

#[test]
fn colour_marks_source_and_changes_no_text() {
    let ws = Sandbox::with(&[("a.py", "def é(n):  # c\n    return f'''{n}\nx''', 1\n")]);
    let coloured =
        String::from_utf8(ws.run(&["read", "a.py", "--color", "always"]).stdout).unwrap();
    let escapes = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    assert_eq!(
        escapes.replace_all(&coloured, "").as_bytes(),
        ws.run(&["read", "a.py"]).stdout
    );
    snapshot!(coloured.replace('\x1b', "^"));
}
