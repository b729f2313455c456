//! The examples in the README and the docs are true.

use std::fs;
use std::path::{Path, PathBuf};

use regex::{Captures, Regex};

use crate::sandbox::{AT, Sandbox};

const CART: &str = "\
class Cart:
    def __init__(self):
        self.items = []

    def add(self, item):
        \"\"\"Put one thing in.\"\"\"
        self.items.append(item)

    def total(self):
        return sum(item.price for item in self.items)
";
const REPORT: &str =
    "from .cart import Cart\n\n\ndef report(cart: Cart):\n    print(cart.total())\n";

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(project.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .chain([project.join("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

/// The project that every transcript is about, with `at` on the path.
fn shop() -> Sandbox {
    let mut ws = Sandbox::with(&[
        ("README.md", "# Shop\n"),
        ("shop/cart.py", CART),
        ("shop/report.py", REPORT),
    ]);
    let others = std::env::split_paths(&ws.env["PATH"]).collect::<Vec<_>>();
    let path = std::env::join_paths(
        [Path::new(AT).parent().unwrap().to_owned()]
            .into_iter()
            .chain(others),
    );
    ws.env.insert("PATH", path.unwrap());
    ws
}

/// A `console` block as it is when its commands really run.
fn replayed(ws: &Sandbox, transcript: &str) -> String {
    let commands = transcript
        .lines()
        .filter_map(|line| line.strip_prefix("$ "));
    let run = |command| {
        ws.program("sh", &["-c", &format!("exec 2>&1; {command}")])
            .output()
            .unwrap()
            .stdout
    };
    commands
        .map(|command| format!("$ {command}\n{}", String::from_utf8(run(command)).unwrap()))
        .collect()
}

#[test]
fn transcripts_are_what_really_happens() {
    let blocks = Regex::new(r"(?ms)^```console\n(.*?)^```$").unwrap();
    for (path, page) in pages() {
        let ws = shop();
        let real = blocks.replace_all(&page, |block: &Captures| {
            format!("```console\n{}```", replayed(&ws, &block[1]))
        });
        if std::env::var_os("AT_RENEW").is_some() {
            fs::write(&path, real.as_bytes()).unwrap();
        } else {
            let diff = similar::TextDiff::from_lines(page.as_str(), &*real);
            assert!(
                real == page,
                "{}; run AT_RENEW=1 cargo test\n{}",
                path.display(),
                diff.unified_diff()
            );
        }
    }
}

/// Other examples need a network, an agent or a project of their own, so they are only parsed.
#[test]
fn other_examples_use_flags_that_exist() {
    let blocks = Regex::new(r"(?ms)^```sh\n(.*?)^```$").unwrap();
    let mut examples: Vec<_> = at::internals::TOOLS
        .iter()
        .map(|tool| tool.examples.to_owned())
        .collect();
    for (_, page) in pages() {
        examples.extend(blocks.captures_iter(&page).map(|block| block[1].to_owned()));
    }
    let calls = Regex::new(r#"(?m)(?:^|\| )at ((?:'[^'\n]*'|"[^"\n]*"|[^'"|<>#;&$\n])+)"#).unwrap();
    let mut ws = shop();
    // With no such file, a call ends just after its words are parsed.
    ws.env
        .insert("AT_CONFIG", ws.base.join("missing.toml").into());
    ws.env.insert("job", "1".into());
    for call in examples.iter().flat_map(|text| calls.captures_iter(text)) {
        let name = call[1].split(' ').next().unwrap();
        if at::internals::TOOLS.iter().any(|tool| tool.name == name) {
            let output = ws
                .program("sh", &["-c", &format!("at {}", &call[1])])
                .output()
                .unwrap();
            let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                said.contains("missing.toml") || said.starts_with("Examples:"),
                "at {}: {said}",
                &call[1]
            );
        }
    }
}

#[test]
fn the_example_of_a_tool_is_the_one_that_compiles() {
    let source = include_str!("../../src/tools/example.rs");
    let (tool, _tests) = source.split_once("\n#[cfg(test)]").unwrap();
    assert!(include_str!("../../docs/architecture.md").contains(tool));
}
