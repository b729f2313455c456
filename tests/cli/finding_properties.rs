//! What holds for any tree: pages add up within the budget, and the walker agrees with git.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::ignoring::git;
use crate::sandbox::{Sandbox, seeded};

const FOLDERS: &[&str] = &["a", "b", "ab", ".h", "x y", "{c}"];
const FILES: &[&str] = &["f.c", "f.o", "g.o", "a.txt", "B", "#n", "!k", "1.c", "é"];
const RULE_PARTS: &[&str] = &[
    "a",
    "b",
    "ab",
    ".h",
    "x y",
    "{c}",
    "{a,b}",
    "f.c",
    "*.o",
    "*",
    "**",
    "f.*",
    "?.c",
    "a*",
    "[ab]",
    "[!f].o",
    "\\#n",
    "\\!k",
    "B",
    "[[:digit:]].c",
    "é",
];

fn folder() -> impl Strategy<Value = String> {
    vec(select(FOLDERS), 0..3)
        .prop_map(|parts| parts.iter().map(|part| format!("{part}/")).collect())
}

fn file() -> impl Strategy<Value = String> {
    (folder(), select(FILES)).prop_map(|(folder, name)| folder + name)
}

fn rule() -> impl Strategy<Value = String> {
    let start = select(&["", "", "", "!", "/", "!/", "#"]);
    let end = select(&["", "", "", "/", "  ", "\r"]);
    (start, vec(select(RULE_PARTS), 1..3), end)
        .prop_map(|(start, parts, end)| format!("{start}{}{end}\n", parts.join("/")))
}

/// Follows `next` to the end, and returns the items of all pages.
fn pages(ws: &Sandbox, call: &[&str], list: &str, budget: usize) -> Vec<Value> {
    let mut items = Vec::new();
    let mut paging = vec![format!("--max-bytes={budget}")];
    loop {
        let call = [call, &paging.iter().map(String::as_str).collect::<Vec<_>>()].concat();
        let text = ws.run(&call);
        let json = ws.run(&[&call[..], &["--json"]].concat());
        for output in [&text, &json] {
            assert!(
                output.stdout.len() + output.stderr.len() <= budget,
                "{call:?} gave {output:?}"
            );
        }
        let reply: Value = serde_json::from_slice(&json.stdout).unwrap();
        items.extend(reply[list].as_array().unwrap().iter().cloned());
        assert_eq!(reply["truncated"], !reply["next"].is_null(), "{reply}");
        let Some(offset) = reply["next"]["offset"].as_u64() else {
            return items;
        };
        paging.splice(1.., [format!("--offset={offset}")]);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn the_walker_lists_what_git_lists(
        files in vec(file(), 1..25),
        ignore_files in vec((folder(), vec(rule(), 1..5)), 1..4),
        excludes in vec(rule(), 0..2),
        tracked in 0..4_usize,
    ) {
        let ws = Sandbox::new();
        git(&ws, &["init", "-q"]);
        for file in &files {
            ws.put(file, "");
        }
        for (folder, rules) in &ignore_files {
            ws.put(format!("{folder}.gitignore"), rules.concat());
        }
        for file in files.iter().take(tracked) {
            git(&ws, &["--literal-pathspecs", "add", "-f", file]);
        }
        ws.put(".git/info/exclude", excludes.concat());
        let sorted = |stdout: Vec<u8>| {
            let mut paths: Vec<_> = String::from_utf8(stdout).unwrap().split_terminator('\0').map(str::to_owned).collect();
            paths.sort();
            paths
        };
        let git = ws.program("git", &["ls-files", "-coz", "--exclude-standard"]).output().unwrap();
        prop_assert_eq!(sorted(ws.run(&["find", "--type", "f", "-0", "--no-limit"]).stdout), sorted(git.stdout));
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn pages_add_up_to_the_whole_within_the_budget(
        files in vec((file(), vec("[ab\"é世\t\u{1}]{0,20}", 1..12)), 1..30),
        budget in 1000..3000_usize,
    ) {
        let files: BTreeMap<_, _> = files.into_iter().map(|(path, lines)| (path, lines.join("\n") + "\n")).collect();
        let ws = Sandbox::new();
        for (path, content) in &files {
            ws.put(path, content);
        }
        for (call, list) in [(&["grep", "a", "-C1"][..], "matches"), (&["glob", "**"], "files"), (&["find"], "entries")] {
            let whole = ws.ok(&[call, &["--no-limit"]].concat());
            prop_assert_eq!(&pages(&ws, call, list, budget), whole[list].as_array().unwrap());
        }
        let paths = |entries: &[Value]| entries.iter().map(|entry| entry["path"].to_string()).collect::<Vec<_>>();
        let mut tree = paths(&pages(&ws, &["tree"], "entries", budget));
        let mut found = paths(&pages(&ws, &["find"], "entries", 50_000));
        tree.sort();
        found.sort();
        prop_assert_eq!(tree, found);

        let all: String = files.into_values().collect();
        ws.put("all", &all);
        let excerpts = pages(&ws, &["read", "all"], "files", budget);
        prop_assert_eq!(excerpts.iter().map(|file| file["content"].as_str().unwrap()).collect::<String>(), all);
    }
}
