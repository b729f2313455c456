//! Random changes and random searches, each compared with the same search without the index.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;

use super::{Indexed, filler};
use crate::ignoring::git;
use crate::sandbox::seeded;

const WORDS: &[&str] = &[
    "alpha",
    "ALPHA",
    "Beta_",
    "\u{212a}elvin",
    "kelvin",
    "straße",
    "ПРИВЕТ",
    "привет",
    " ",
    "\n",
    "\r\n",
];
const PIECES: &[&str] = &[
    "alpha",
    "LPHA",
    "[Bb]eta_",
    "kelvin",
    "stra(ß|ss)e",
    "привет",
    "(alpha|Beta_)",
    "(pha){1,2}",
];
const JOINTS: &[&str] = &["", "", "|", ".*", r"\s*", r"\b", "?", "+"];
const FLAGS: &[&str] = &[
    "-n",
    "-n",
    "-i",
    "-S",
    "-w",
    "-l",
    "-c",
    "-C1",
    "-U",
    "-a",
    "-m1",
    "--no-ignore",
    "-g*.c",
    "--json",
];
const RULES: &[&str] = &[
    "",
    "*.c",
    "a/",
    "/b",
    "x*",
    "!x.c",
    "*\n!*/\n!y",
    ".gitignore",
];

/// A change to the tree or to the index, or a search.
#[derive(Clone, Debug)]
enum Step {
    Write(String, String),
    Rename(String, String),
    Link(String, String),
    Delete(String),
    Track(String),
    Untrack(String),
    Index,
    Grep(&'static str, String, String),
    Find(&'static str),
}

fn folders() -> impl Strategy<Value = String> {
    "([ab]/){0,2}"
}

fn files() -> impl Strategy<Value = String> {
    "([ab]/){0,2}(x\\.c|y|z\\.c)"
}

fn paths() -> impl Strategy<Value = String> {
    prop_oneof![files(), "([ab]/)?[ab]"]
}

/// The filler puts the words in different blocks.
fn contents() -> impl Strategy<Value = String> {
    let words = prop::collection::vec(select(WORDS), 0..4).prop_map(|words| words.concat());
    let part = (words, 0..99u64, select(&[0, 0, 250][..]))
        .prop_map(|(words, seed, lines)| filler(seed, lines) + &words);
    let start = select(&["", "", "", "", "\u{feff}", "\0\0\0\0"][..]);
    (start, prop::collection::vec(part, 0..4))
        .prop_map(|(start, parts)| start.to_owned() + &parts.concat())
}

fn writes() -> impl Strategy<Value = Step> {
    let rules = (
        folders(),
        select(&[".gitignore", ".ignore", ".git/info/exclude"][..]),
        select(RULES),
    );
    prop_oneof![
        4 => (files(), contents()).prop_map(|(path, content)| Step::Write(path, content)),
        1 => rules.prop_map(|(folder, name, rules)| Step::Write(folder + name, rules.to_owned())),
    ]
}

fn steps() -> impl Strategy<Value = Step> {
    let more = prop::option::of((select(JOINTS), select(PIECES)));
    let regex = (select(PIECES), more).prop_map(|(first, more)| {
        more.map_or(first.to_owned(), |(joint, next)| {
            [first, joint, next].concat()
        })
    });
    prop_oneof![
        5 => writes(),
        2 => (paths(), paths()).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => (files(), files()).prop_map(|(from, to)| Step::Link(from, to)),
        1 => paths().prop_map(Step::Delete),
        2 => paths().prop_map(Step::Track),
        1 => paths().prop_map(Step::Untrack),
        1 => Just(Step::Index),
        7 => (select(FLAGS), regex, "(a/)?").prop_map(|(flag, regex, folder)| Step::Grep(flag, regex, folder)),
        1 => select(&["x.c", "y", "b", "missing"][..]).prop_map(Step::Find),
    ]
}

/// A change that the tree does not allow, such as a rename of what is not there, does nothing.
fn take(ws: &Indexed, step: &Step) {
    let at = |path: &str| ws.root.join(path);
    match step {
        Step::Write(path, content) => {
            _ = fs::create_dir_all(at(path).parent().unwrap())
                .and_then(|()| fs::write(at(path), content));
        }
        Step::Rename(from, to) => _ = fs::rename(at(from), at(to)),
        Step::Link(from, to) => _ = fs::hard_link(at(from), at(to)),
        Step::Delete(path) => {
            _ = fs::remove_file(at(path)).or_else(|_| fs::remove_dir_all(at(path)))
        }
        Step::Track(path) => _ = ws.program("git", &["add", "-f", path]).output(),
        Step::Untrack(path) => _ = ws.program("git", &["rm", "-rf", "--cached", path]).output(),
        Step::Index => _ = ws.ok(&["index"]),
        Step::Grep(flag, regex, folder) => {
            _ = ws.same(&["grep", flag, "-e", regex, &format!("./{folder}")])
        }
        Step::Find(name) => {
            ws.same(&["find", name]);
            ws.same(&["glob", &format!("**/{name}")]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn no_answer_differs(
        first in prop::collection::vec(writes(), 8..20),
        later in prop::collection::vec(steps(), 20..40),
        watch in any::<bool>(),
    ) {
        let ws = Indexed::tree();
        git(&ws, &["init", "-q"]);
        for step in &first {
            take(&ws, step);
        }
        ws.ok(if watch { &["index", "--watch"] } else { &["index"] });
        for step in &later {
            take(&ws, step);
        }
    }
}
