//! `grep`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Sandbox, snapshot};

fn project() -> Sandbox {
    Sandbox::with(&[
        (".gitignore", "dist/\n"),
        ("dist/app.js", "built\n"),
        (
            "src/a.py",
            "import os\n\ndef call(x):\n    return Call(x)\n\n\n\n# call -> done\n",
        ),
        ("src/b.js", "call(x); recall(y)\r\n"),
    ])
}

#[test]
fn ripgreps_flags_have_ripgreps_meaning() {
    snapshot!(project().session(&[
        "grep -rn call",
        "grep -i call -C 1 -t py",
        "grep -w call --no-heading -g !*.py",
        "grep -oh [a-z]*call",
        "grep -c call",
        "grep --count-matches call src/b.js",
        "grep -l -e -> -e recall",
        "grep --files-without-match import src",
        "grep -vm2 . src/a.py",
        "grep -x import.os",
        "grep -U :\\n\\s+return",
        "grep -S Call",
        "grep -q call",
        "grep y\\)$ --json",
        "grep ->",
    ]));
}

#[test]
fn an_empty_result_says_why() {
    snapshot!(project().session(&[
        "grep built",
        "grep built dist",
        "grep IMPORT src",
        "grep -E import\\|zzz src",
        "grep re:import src",
        "grep nothing( src",
        "grep a\\nb src",
        "grep call -t pyton",
    ]));
}

#[test]
fn secrets_and_binaries_are_reported_without_their_text() {
    let ws = Sandbox::with(&[
        (".env", "A=1\nKEY=hunter2\n"),
        (".env.example", "KEY=\n"),
        ("stray.c", "KEY\0\n"),
    ]);
    ws.put("blob", b"\0\x01\x02KEY");
    snapshot!(ws.session(&[
        "grep -B1 -l KEY",
        "grep -B1 KEY= --no-heading",
        "grep KEY .env",
        "grep KEY blob"
    ]));
    ws.put(".env~", "KEY=hunter2\n");
    ws.put("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n");
    assert!(
        !ws.transcript(&["grep", "-o", "hunter.", "--json"])
            .contains("hunter2")
    );
}

#[test]
fn context_gives_way_before_the_match_does() {
    let ws = Sandbox::with(&[(
        "f",
        &format!("{0}needle\n{0}", "context line\n".repeat(300)),
    )]);
    let output = ws.run(&["grep", "needle", "-300", "--max-bytes", "1500"]);
    assert!(
        output.stdout.len() <= 1500
            && String::from_utf8(output.stdout)
                .unwrap()
                .contains("\n301:needle\n302-")
    );
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_matches() {
    let ws = Sandbox::with(&[
        ("lf", "café\nend\n"),
        ("crlf", "café\r\nend\r\n"),
        ("bom", "\u{feff}café\nend"),
    ]);
    ws.put(
        "wide",
        "\u{feff}café\r\nend"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    for pattern in [&["^café$"][..], &["-U", r"é\nend$"]] {
        assert_eq!(
            ws.ok(&[&["grep", "-l"], pattern].concat())["files"],
            json!(["bom", "crlf", "lf", "wide"])
        );
    }
    ws.put("legacy", b"caf\xe9\n");
    for pattern in ["café", "caf"] {
        assert!(
            ws.ok(&["grep", pattern, "legacy"])["notes"]
                .to_string()
                .contains("--encoding")
        );
    }
    assert_eq!(
        ws.ok(&["grep", "café", "legacy", "--encoding", "latin1"])["matches"][0]["text"],
        "café"
    );
}

#[test]
fn a_long_line_shows_a_window_round_the_match() {
    let ws = Sandbox::with(&[("min.js", &format!("{0}needle{0}", "é".repeat(500_000)))]);
    let hit = &ws.ok(&["grep", "needle"])["matches"][0];
    assert_eq!(
        hit["text"],
        format!("…{}needle{}…", "é".repeat(100), "é".repeat(194))
    );
    assert_eq!(hit["column"], 499_901);
}

#[test]
fn counting_stops_past_the_page_and_says_where_the_rest_is() {
    let ws = Sandbox::new();
    for n in 0..130 {
        ws.put(format!("d{}/f{n:03}", n / 100), "hit\n".repeat(10));
    }
    snapshot!(ws.session(&[
        "grep hit --limit 1",
        "grep hit --limit 1 --offset 1290",
        "grep -c hit --limit 1",
        "grep hit --offset 5000"
    ]));
}

#[test]
fn files_with_more_matches_than_a_thread_may_hold_arrive_whole_and_in_order() {
    let ws = Sandbox::new();
    let files: Vec<_> = (0..6).map(|n| format!("d{n}/f")).collect();
    for file in &files {
        ws.put(file, "hit\n".repeat(12_000));
    }
    let expected: String = files
        .iter()
        .flat_map(|file| (1..=12_000).map(move |line| format!("{file}:{line}:hit\n")))
        .collect();
    assert!(
        ws.run(&["grep", "hit", "--no-limit", "--no-heading"])
            .stdout
            == expected.as_bytes()
    );
}

#[test]
fn a_huge_named_file_gives_what_it_gives_in_a_folder() {
    let ws = Sandbox::with(&[(
        "huge",
        &format!("{}needle\n", "some padding here\n".repeat(9_999)).repeat(100),
    )]);
    let named = ws.ok(&["grep", "needle", "huge"]);
    assert_eq!(
        (&named["total"], &named["matches"][99]["line"]),
        (&json!(100), &json!(1_000_000))
    );
    assert_eq!(named, ws.ok(&["grep", "needle"]));
    assert_eq!(ws.ok(&["grep", "-m1", "needle", "huge"])["total"], 1);
}

#[test]
fn stdin_is_searched_when_it_is_a_pipe() {
    let ws = project();
    snapshot!(
        [
            ws.transcript_with(&["grep", "b"], "a\nb\n"),
            ws.transcript_with(&["grep", "call"], "")
        ]
        .join("\n")
    );
}

#[test]
fn a_silent_pipe_gets_a_notice_and_is_still_searched() {
    let ws = project();
    let mut grep = ws
        .command(&["grep", "late"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let notice = BufReader::new(grep.stderr.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    assert!(notice.contains("give . as the path"), "{notice}");
    grep.stdin.take().unwrap().write_all(b"late\n").unwrap();
    assert_eq!(grep.wait_with_output().unwrap().stdout, b"1:late\n");
}

#[test]
fn a_closed_pipe_ends_the_search_quietly() {
    let ws = Sandbox::with(&[("f", &"line\n".repeat(200_000))]);
    let mut grep = ws
        .command(&["grep", "line", "--no-limit"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    grep.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = grep.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn a_flag_with_two_meanings_is_refused() {
    snapshot!(project().session(&[
        "grep -L call",
        "grep -Pz call",
        "grep -zo call",
        "grep -EF call",
    ]));
}

#[test]
fn a_guessed_flag_works_or_gets_its_one_spelling() {
    snapshot!(project().session(&[
        "grep --literal (x) src/b.js",
        "grep --max 1 call",
        "grep -l -C2 import",
    ]));
}

#[test]
fn s_cancels_smart_case_but_never_i() {
    let ws = Sandbox::with(&[("f", "Foo\nfoo\n")]);
    assert_eq!(ws.ok(&["grep", "-ris", "foo"])["total"], 2);
    assert_eq!(ws.ok(&["grep", "-Ss", "foo"])["total"], 1);
    assert_eq!(
        ws.ok(&["grep", "-i", "--case-sensitive", "foo"])["total"],
        1
    );
}

#[test]
fn capital_r_follows_links() {
    let ws = Sandbox::with(&[("store/a", "hit\n"), ("scope/b", "\n")]);
    ws.link("scope/link", "../store");
    assert_eq!(ws.ok(&["grep", "-rl", "hit", "scope"])["files"], json!([]));
    assert_eq!(
        ws.ok(&["grep", "-Rl", "hit", "scope"])["files"],
        json!(["scope/link/a"])
    );
}

#[test]
fn nul_separated_output_is_for_a_program() {
    let ws = Sandbox::with(&[("f", &format!("{}\n", "x".repeat(400)).repeat(150))]);
    let expected: String = (1..=150)
        .map(|line| format!("f\0{line}:{}\n", "x".repeat(400)))
        .collect();
    assert!(ws.run(&["grep", "-0", "x"]).stdout == expected.as_bytes());
}

const CART: &str = "\
class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self):
        return sum(self.items)

class Order:
    def total(self):
        return len(self.items)
";

#[test]
fn an_address_confines_the_search() {
    let ws = Sandbox::with(&[("shop/cart.py", CART), ("odd:3", "items\n")]);
    let cases: [(&str, &[&str], &[u64]); 8] = [
        ("a range", &["shop/cart.py:1-5"], &[3]),
        ("a lone line", &["shop/cart.py:6"], &[6]),
        ("a definition", &["shop/cart.py:Cart.total"], &[6]),
        ("two definitions", &["shop/cart.py:add,Order"], &[3, 10]),
        (
            "one file twice",
            &["shop/cart.py:10", "shop/cart.py:3"],
            &[3, 10],
        ),
        ("under a folder", &["shop:total"], &[6, 10]),
        ("anywhere", &[":Order.total"], &[10]),
        ("a real name", &["odd:3"], &[1]),
    ];
    for (case, addresses, expected) in cases {
        let reply = ws.ok(&[&["grep", "items"], addresses].concat());
        assert_eq!(lines_of(&reply), expected, "{case}");
    }
    let error = ws.fails("not_found", &["grep", "items", ":totl"]);
    assert_eq!(error["hints"], json!(["closest: total"]));
}

#[test]
fn defs_takes_a_qualified_name() {
    let ws = Sandbox::with(&[("cart.py", CART)]);
    let cases: [(&str, &[&str], &[u64]); 7] = [
        ("with a dot", &["Cart.total"], &[5]),
        ("two", &["-e", "Cart.total", "-e", "Order.total"], &[5, 9]),
        ("beside a bare name", &["Order.total|Cart"], &[1, 9]),
        ("with an escaped dot", &[r"Order\.total"], &[9]),
        ("with colons", &["Order::total"], &[9]),
        ("in any case", &["-i", "cart.TOTAL"], &[5]),
        ("a regex after all", &["def.total"], &[5, 9]),
    ];
    for (case, words, expected) in cases {
        let reply = ws.ok(&[&["grep", "--defs"], words].concat());
        assert_eq!(lines_of(&reply), expected, "{case}");
    }
}

#[test]
fn a_dropped_match_is_only_context() {
    let ws = Sandbox::with(&[(
        "a.py",
        "f()\n\n\nf()\ndef f():\n    f()\n    f()\ndef f(): pass\n",
    )]);
    let reply = ws.ok(&["grep", "--defs", "-w", "f", "-C1", "-m1"]);
    assert_eq!(
        reply["matches"],
        json!([{"path": "a.py", "line": 5, "text": "def f():", "before": ["f()"], "after": ["    f()"]}])
    );
}

pub fn lines_of(reply: &serde_json::Value) -> Vec<u64> {
    let matches = reply["matches"].as_array().unwrap();
    matches
        .iter()
        .map(|found| found["line"].as_u64().unwrap())
        .collect()
}

#[test]
fn code_passes_over_comments_and_strings() {
    let source = "total = 1  # total\n# total\nprint('total')\nprint(f'{total} total')\n";
    let ws = Sandbox::with(&[("a.py", source), ("notes.txt", "total\n")]);
    let reply = ws.ok(&["grep", "--code", "total"]);
    assert_eq!(lines_of(&reply), [1, 4]);
    assert_eq!(
        reply["notes"],
        json!(["--code left out matches in 1 file with no grammar: notes.txt"])
    );
    assert_eq!(
        ws.ok(&["grep", "--code", "--count-matches", "total"])["total_matches"],
        2
    );
}

#[test]
fn defs_finds_names_in_odd_places() {
    let cases = [
        (
            "a returned function pointer",
            "a.c",
            "int (*pick(int n))(int) { return 0; }\n",
        ),
        ("after an import", "a.py", "import os; pick = 1\n"),
        (
            "behind a receiver",
            "a.kt",
            "fun <T> List<T>.pick(): T = this[1]\n",
        ),
    ];
    for (case, path, text) in cases {
        let reply = Sandbox::with(&[(path, text)]).ok(&["grep", "--defs", "pick"]);
        assert_eq!(lines_of(&reply), [1], "{case}");
    }
}

/// `--defs` and `-p` judge lines by their look, and parse a file without most of its bodies.
#[test]
fn the_shortcuts_of_defs_lose_no_definition() {
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let ws = Sandbox::new();
    for sample in std::fs::read_dir(samples).unwrap().flatten() {
        let (Ok(text), Ok(name)) = (
            std::fs::read_to_string(sample.path()),
            sample.file_name().into_string(),
        ) else {
            continue;
        };
        // Blank lines make the file large enough to be abridged.
        ws.put(&name, text + &"\n".repeat(3000));
        let outline = ws.json(&["read", "--outline", &name]);
        for symbol in outline["files"][0]["symbols"]
            .as_array()
            .into_iter()
            .flatten()
        {
            let word = symbol["name"].as_str().unwrap();
            let is_definition =
                !["prototype", "impl", "heading"].contains(&symbol["kind"].as_str().unwrap());
            if is_definition && word.chars().all(|c| c.is_alphanumeric() || c == '_') {
                let found = lines_of(&ws.ok(&["grep", "--defs", "-wF", word, &name]));
                assert!(
                    found.contains(&symbol["line"].as_u64().unwrap()),
                    "{word} in {name}"
                );
            }
        }
    }
}

#[test]
fn lines_that_end_in_cr_alone_are_named_as_the_cause() {
    let ws = Sandbox::with(&[("mac", "one\rtwo\r"), ("bar", "1%\r2% two\n")]);
    let notes = ws.ok(&["grep", "two"])["notes"].to_string();
    assert!(notes.contains("mac: its lines end in CR alone"), "{notes}");
    assert!(!notes.contains("bar"), "{notes}");
}
