//! GNU find's words give what GNU find gives, where that is installed, or are refused.

use std::fs::File;
use std::time::{Duration, SystemTime};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::sandbox::{Sandbox, seeded};

/// Tests, each as words apart by spaces.
const TESTS: &[&str] = &[
    "-name *.c",
    "-name a*",
    "-name [ab].?",
    "-name [[:upper:]]*",
    "-name *.{c,h}",
    "-name {x}",
    "-iname B.H",
    "-path */d/*",
    "-path top/d*",
    "-path ./top/*.c",
    "-ipath *E/A*",
    "-type f",
    "-type d",
    "-type l,d",
    "-size -2",
    "-size +1k",
    "-size 1025c",
    "-size -1M",
    "-mtime 0",
    "-mtime +1",
    "-mtime -2",
    "-mtime +0.5",
    "-mmin -90",
    "-mmin +1400",
];

/// Files of several sizes and ages, under the folder `top`.
fn tree() -> Sandbox {
    let ws = Sandbox::new();
    for (path, size, hours_old) in [
        ("a.c", 0, 1),
        ("b.h", 512, 25),
        ("{x}", 513, 49),
        ("d/a.h", 1024, 1),
        ("d/B.c", 1025, 73),
        ("d/e/ab", 3000, 30),
    ] {
        let path = ws.root.join("top").join(path);
        ws.put(&path, "x".repeat(size));
        let modified = SystemTime::now() - Duration::from_secs(hours_old * 3600);
        File::open(path).unwrap().set_modified(modified).unwrap();
    }
    ws.link("top/link.c", "a.c");
    ws
}

fn has_gnu_find(ws: &Sandbox) -> bool {
    let version = ws.program("find", &["--version"]).output();
    version.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains("GNU findutils"))
}

/// The paths of an output, in one order and one spelling.
fn paths(stdout: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(stdout);
    let plain = |line: &str| {
        line.trim_start_matches("./")
            .trim_end_matches('/')
            .to_owned()
    };
    let mut paths: Vec<_> = text.lines().map(plain).collect();
    paths.sort();
    paths
}

fn expressions() -> impl Strategy<Value = String> {
    select(TESTS)
        .prop_map(str::to_owned)
        .prop_recursive(2, 6, 3, |inner| {
            let joiner = select(&[" ", " -a ", " -o ", " -o "][..]);
            let wrapping = select(&[("", ""), ("( ", " )"), ("-not ", ""), ("! ( ", " )")][..]);
            (vec(inner, 2..4), joiner, wrapping).prop_map(|(parts, joiner, (before, after))| {
                format!("{before}{}{after}", parts.join(joiner))
            })
        })
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn an_expression_finds_what_gnu_find_finds(
        start in select(&["top", "./top", "top/", "top/d"][..]),
        depth in select(&["", "", "-maxdepth 1", "-mindepth 2"][..]),
        expression in expressions(),
    ) {
        let ws = tree();
        if !has_gnu_find(&ws) {
            return Ok(());
        }
        let line = format!("{start} {depth} {expression}");
        let words: Vec<_> = line.split_whitespace().collect();
        let theirs = ws.program("find", &words).output().unwrap();
        let ours = ws.run(&[&["find"], &words[..]].concat());
        prop_assert_eq!(paths(&ours.stdout), paths(&theirs.stdout));
    }
}

#[test]
fn what_would_be_read_differently_is_refused() {
    let ws = tree();
    for (case, words) in [
        ("our flags -u -i -d", "-uid 0"),
        ("our flags -g -i -d", "-gid 0"),
        ("our flags -u -s -e", "-used 1"),
        ("a form of -newer", "-newerBt 2020"),
        ("printing one alternative", "-name a.c -o -name b.h -print"),
        ("printing before a test", "-print -name a.c"),
        (
            "printing one alternative with NUL",
            "-name a.c -o -name b.h -print0",
        ),
        ("a negated -print", "-not -print"),
        ("pruning", "-name d -prune -o -type f"),
        ("a pattern that the shell expanded", "-name a.c top/b.h"),
    ] {
        let call: Vec<_> = ["find", "."].into_iter().chain(words.split(' ')).collect();
        let error = ws.fails("usage", &call);
        assert_ne!(error["hints"], serde_json::json!([]), "{case}");
    }
}

#[test]
fn what_gnu_find_refuses_is_refused() {
    let ws = tree();
    for (case, words) in [
        ("no test before -a", "-a -name a.c"),
        ("no test after -a", "-name a.c -a"),
        ("no test after -o", "-name a.c -o"),
        ("no test after -not", "-name a.c -not"),
        ("empty parentheses", "( )"),
        ("an unclosed parenthesis", "( -name a.c"),
        ("a fraction of a size", "-size +1.5k"),
    ] {
        let call: Vec<_> = ["find", "."].into_iter().chain(words.split(' ')).collect();
        assert_eq!(ws.json(&call)["error"]["code"], "usage", "{case}");
        if has_gnu_find(&ws) {
            let theirs = ws.program("find", &call[1..]).output().unwrap();
            assert!(!theirs.status.success(), "{case}");
        }
    }
}

#[test]
fn print0_ends_each_path_with_nul() {
    let found = tree().run(&["find", "top", "-name", "*.h", "-print0"]);
    assert_eq!(found.stdout, b"top/b.h\0top/d/a.h\0");
}

#[test]
fn a_depth_given_both_ways_holds_both_ways() {
    let found = tree().run(&[
        "find",
        "top",
        "-maxdepth",
        "1",
        "--max-depth",
        "2",
        "-name",
        "*.h",
    ]);
    assert_eq!(found.stdout, b"top/b.h\n");
}

#[test]
fn a_miss_gives_our_spelling_of_what_gnu_find_lacks() {
    let ws = tree();
    let note = |args: &[&str]| ws.ok(args)["notes"][0].to_string();
    assert!(note(&["find", ".", "-name", "*.{c,h}"]).contains("--name '*.{c,h}'"));
    assert!(note(&["find", ".", "-path", "top/*"]).contains("-path './top/*'"));
    assert!(note(&["find", ".", "-name", "d/a.h"]).contains("-path '*/d/a.h'"));
}
