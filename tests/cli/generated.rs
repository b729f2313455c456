//! The committed files that are made from the tools' definitions, and the snapshots, are current.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

const RENEW: &str = "AT_RENEW=1 cargo test generated";

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| {
            (
                path.file_name().unwrap().into(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

fn assert_folder_holds(name: &str, wanted: &BTreeMap<PathBuf, String>) {
    let folder = project().join(name);
    if std::env::var_os("AT_RENEW").is_some() {
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        for (name, content) in wanted {
            fs::write(folder.join(name), content).unwrap();
        }
    }
    assert!(
        files_in(&folder) == *wanted,
        "{name}/ is stale; run {RENEW}"
    );
}

fn stdout(ws: &Sandbox, args: &[&str]) -> String {
    String::from_utf8(ws.run(args).stdout).unwrap()
}

#[test]
fn man_pages() {
    let ws = Sandbox::new();
    ws.ok(&["man", "pages"]);
    assert_folder_holds("man", &files_in(&ws.root.join("pages")));
}

#[test]
fn completions() {
    let ws = Sandbox::new();
    let shells = [
        ("bash", "at.bash"),
        ("zsh", "_at"),
        ("fish", "at.fish"),
        ("powershell", "_at.ps1"),
    ];
    assert_folder_holds(
        "completions",
        &shells
            .map(|(shell, file)| (file.into(), stdout(&ws, &["completions", shell])))
            .into(),
    );
}

#[test]
fn tool_reference() {
    let mut ws = Sandbox::new();
    ws.env.insert("COLUMNS", "110".into());
    let overview = stdout(&ws, &["--help"]);
    let mut page = format!(
        "# Tools\n\nThe help of each tool. To renew this page, run `{RENEW}`.\n\n```text\n{overview}```\n"
    );
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Tools:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for name in listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !["", "help"].contains(name))
    {
        let help = stdout(&ws, &[name, "--help"]);
        let own: Vec<_> = help
            .trim_end()
            .split("\n\n")
            .filter(|section| !section.starts_with("Global options:"))
            .collect();
        page += &format!("\n## {name}\n\n```text\n{}\n```\n", own.join("\n\n"));
    }
    let path = project().join("docs/tools.md");
    if std::env::var_os("AT_RENEW").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/tools.md is stale; run {RENEW}"
    );
}

#[test]
fn every_snapshot_has_its_test() {
    for name in files_in(&project().join("snapshots")).keys() {
        let stem = name
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        let (module, test) = stem
            .strip_prefix("cli__")
            .unwrap()
            .rsplit_once("__")
            .unwrap();
        let source = project().join("tests/cli").join(module.replace("__", "/"));
        let source = fs::read_to_string(source.with_extension("rs"))
            .or_else(|_| fs::read_to_string(source.join("mod.rs")));
        assert!(
            source.is_ok_and(|source| source.contains(&format!("fn {test}"))),
            "{name:?} is an orphan"
        );
    }
}
