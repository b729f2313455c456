//! What a walk leaves out: git's rules, what git tracks, worktrees, filters, links and `deny`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Runs git in the workspace.
#[track_caller]
pub fn git(ws: &Sandbox, args: &[&str]) {
    let identity = ["-c", "user.name=t", "-c", "user.email=t@example.org"];
    let output = ws.program("git", &[&identity, args].concat()).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// A repository in which each of `files` holds the word `needle`.
fn repository(ignore_rules: &str, files: &[&str]) -> Sandbox {
    let ws = Sandbox::with(&[(".gitignore", ignore_rules)]);
    for file in files {
        ws.put(file, "needle\n");
    }
    git(&ws, &["init", "-q"]);
    ws
}

/// The files that grep finds `needle` in.
#[track_caller]
fn found(ws: &Sandbox, args: &[&str]) -> Value {
    ws.ok(&[&["grep", "-l", "needle"], args].concat())["files"].clone()
}

fn notes(reply: &Value) -> String {
    reply["notes"].to_string()
}

#[test]
fn a_tracked_file_is_seen_from_when_it_is_added_until_it_is_removed() {
    let ws = repository(
        "lib/\n*.o\n",
        &["a.o", "b.o", "lib/deep/api.py", "lib/built.py"],
    );
    assert_eq!(found(&ws, &[]), json!([]));
    git(&ws, &["add", "-f", "a.o", "lib/deep/api.py"]);
    assert_eq!(found(&ws, &[]), json!(["a.o", "lib/deep/api.py"]));
    assert_eq!(
        ws.ok(&["glob", "**/*.py"])["files"],
        json!(["lib/deep/api.py"])
    );
    assert_eq!(
        ws.transcript(&["tree"]),
        "$ at tree\n.gitignore\na.o\nb.o (ignored)\nlib/\n  built.py (ignored)\n  deep/\n    api.py\n"
    );
    git(&ws, &["rm", "-q", "--cached", "lib/deep/api.py"]);
    assert_eq!(found(&ws, &[]), json!(["a.o"]));
}

#[test]
fn an_ignore_file_does_not_hide_a_tracked_file_either() {
    let ws = repository("", &["tracked.js", "other.js"]);
    ws.put(".ignore", "*.js\n");
    git(&ws, &["add", "tracked.js"]);
    assert_eq!(found(&ws, &[]), json!(["tracked.js"]));
}

#[test]
fn a_tracked_file_is_seen_in_the_folder_of_another_version_control_system() {
    let ws = repository(
        "",
        &[".hg/store", "fixture/.svn/entries", "fixture/.svn/tmp"],
    );
    git(&ws, &["add", "fixture/.svn/entries"]);
    assert_eq!(found(&ws, &[]), json!(["fixture/.svn/entries"]));
    assert_eq!(ws.run(&["ls"]).stdout, b".gitignore\nfixture/\n");
}

#[test]
fn every_form_of_gits_index_is_read() {
    for (form, init, convert) in [
        ("version 4", "-q", "--index-version=4"),
        ("split", "-q", "--split-index"),
        ("SHA-256", "--object-format=sha256", "--refresh"),
    ] {
        let ws = Sandbox::with(&[
            (".gitignore", "*.o\n"),
            ("d/a.o", "needle"),
            ("d/b.o", "needle"),
        ]);
        git(&ws, &["init", init]);
        git(&ws, &["add", "-f", ".gitignore", "d/a.o"]);
        git(&ws, &["update-index", convert]);
        assert_eq!(found(&ws, &[]), json!(["d/a.o"]), "{form}");
    }
}

#[test]
fn the_cache_of_a_large_index_never_changes_an_answer() {
    let ws = repository("*.o\n", &["a.o", "b.o"]);
    for n in 0..1200 {
        ws.put(format!("many/{n}"), "");
    }
    git(&ws, &["add", "-f", "many", "a.o"]);
    // Nothing is cached of an index that has only just been written.
    let cache = loop {
        assert_eq!(found(&ws, &[]), json!(["a.o"]));
        let state = ignore::WalkBuilder::new(ws.base.join("state")).build();
        let mut paths = state.flatten().map(ignore::DirEntry::into_path);
        if let Some(cache) = paths.find(|path| path.parent().unwrap().ends_with("tracked")) {
            break cache;
        }
    };
    assert_eq!(found(&ws, &[]), json!(["a.o"]), "from the cache");
    git(&ws, &["add", "-f", "b.o"]);
    assert_eq!(found(&ws, &[]), json!(["a.o", "b.o"]), "with a stale cache");
    let length = cache.metadata().unwrap().len() as usize;
    std::fs::write(&cache, vec![0; length]).unwrap();
    assert_eq!(
        found(&ws, &[]),
        json!(["a.o", "b.o"]),
        "with a damaged cache"
    );
}

#[test]
fn a_damaged_index_is_named() {
    let ws = repository("*.o\n", &["a.o", "a.c"]);
    ws.put(".git/index", "DIRC and no more");
    let reply = ws.ok(&["grep", "-l", "needle"]);
    assert_eq!(reply["files"], json!(["a.c"]));
    assert!(
        notes(&reply).contains("git's index cannot be read"),
        "{reply}"
    );
}

#[test]
fn the_excludes_file_is_found_wherever_git_finds_it() {
    let names_skips = "[core]\nexcludesFile = \"~/my skips\"\n";
    let included = |condition: &str| format!("[{condition}]\npath = ~/included\n");
    for (case, file, content) in [
        (
            "the user's file",
            "../home/.gitconfig",
            names_skips.to_owned(),
        ),
        (
            "XDG's file",
            "../home/.config/git/config",
            names_skips.to_owned(),
        ),
        (
            "the repository's file",
            ".git/config",
            names_skips.to_owned(),
        ),
        ("an include", "../home/.gitconfig", included("include")),
        (
            "by folder",
            "../home/.gitconfig",
            included("includeIf \"gitdir:ws/\""),
        ),
        (
            "by branch",
            ".git/config",
            included("includeIf \"onbranch:work\""),
        ),
        (
            "the default",
            "../home/.config/git/ignore",
            "*.sql\n".to_owned(),
        ),
    ] {
        let ws = repository("", &["a.sql", "b.txt"]);
        ws.put(".git/HEAD", "ref: refs/heads/work\n");
        ws.put("../home/my skips", "*.sql\n");
        ws.put("../home/included", names_skips);
        ws.put(file, content);
        assert_eq!(found(&ws, &[]), json!(["b.txt"]), "{case}");
    }
}

#[test]
fn rules_ignore_case_where_git_is_told_to() {
    let ws = repository("*.LOG\n", &["a.log"]);
    git(&ws, &["config", "core.ignoreCase", "false"]);
    assert_eq!(found(&ws, &[]), json!(["a.log"]));
    git(&ws, &["config", "core.ignoreCase", "true"]);
    assert_eq!(found(&ws, &[]), json!([]));
}

#[test]
fn a_linked_worktree_is_left_out_unless_named() {
    let ws = repository("*.o\n", &["a.py", "kept.o"]);
    git(&ws, &["add", "-f", "."]);
    git(&ws, &["commit", "-qm", "first"]);
    git(&ws, &["worktree", "add", "-q", "trees/b"]);
    let reply = ws.ok(&["grep", "-l", "needle"]);
    assert_eq!(reply["files"], json!(["a.py", "kept.o"]));
    assert!(notes(&reply).contains("trees/b/"), "{reply}");
    assert_eq!(
        found(&ws, &["trees/b"]),
        json!(["trees/b/a.py", "trees/b/kept.o"])
    );
    let both = ws.ok(&["grep", "-l", "needle", ".", "trees/b"]);
    assert_eq!((&both["total"], &both["notes"]), (&json!(4), &json!([])));

    let edit = ws.ok(&["edit", ".", "--old", "needle", "--new", "pin", "--all"]);
    assert!(notes(&edit).contains("trees/b/"), "{edit}");
    assert_eq!(ws.get("trees/b/a.py"), "needle\n");
}

#[test]
fn a_submodule_is_searched_under_its_own_rules() {
    let ws = repository("*.o\n", &["sub/a.o"]);
    git(
        &ws,
        &["init", "-q", "--separate-git-dir", ".git/sub", "sub"],
    );
    assert_eq!(found(&ws, &[]), json!(["sub/a.o"]));
}

#[test]
fn globs_as_people_write_them() {
    let ws = repository(
        "",
        &["a,b.md", "pkg/src/c.tsx", "src/a.ts", "src/a.test.ts"],
    );
    let absolute = format!("{}/src/*.test.ts", ws.root.display());
    for (case, glob, expected) in [
        ("a list", "*.md,*.tsx", json!(["a,b.md", "pkg/src/c.tsx"])),
        (
            "an exception in a list",
            "*.ts, !*.test.ts",
            json!(["src/a.ts"]),
        ),
        ("a negated list", "!*.ts,*.tsx", json!(["a,b.md"])),
        ("braces", "*.{md,tsx}", json!(["a,b.md", "pkg/src/c.tsx"])),
        ("a comma in a name", "a,b.md", json!(["a,b.md"])),
        (
            "a folder anywhere",
            "src/",
            json!(["pkg/src/c.tsx", "src/a.test.ts", "src/a.ts"]),
        ),
        (
            "a folder here",
            "./src/",
            json!(["src/a.test.ts", "src/a.ts"]),
        ),
        ("a folder by its path", "pkg/src/", json!(["pkg/src/c.tsx"])),
        ("ripgrep's leading slash", "/src/a.ts", json!(["src/a.ts"])),
        ("an absolute path", &absolute, json!(["src/a.test.ts"])),
    ] {
        assert_eq!(found(&ws, &["-g", glob]), expected, "{case}");
    }
}

#[test]
fn a_filter_that_admits_no_file_says_so() {
    let ws = repository("", &["src/a.ts"]);
    let says_so = |args: &[&str]| notes(&ws.ok(args)).contains("admit no file");
    assert!(says_so(&["grep", "needle", "-g", "*.rs"]));
    assert!(says_so(&["grep", "needle", "-t", "rust"]));
    assert!(!says_so(&["grep", "absent", "-g", "*.ts"]));
}

#[test]
fn a_miss_names_the_links_that_could_have_mattered() {
    let ws = repository("", &["store/q/index.js", "scope/README"]);
    ws.link("scope/q", "../store/q");
    ws.link("scope/out", &ws.base);
    ws.link("scope/notes.md", "README");
    assert_eq!(
        ws.ok(&["glob", "**/*.js", "scope"])["notes"],
        json!([
            "no files",
            "links not followed: scope/q; --follow follows them",
            "links not followed, as they lead outside, nowhere or back: scope/out"
        ])
    );
    assert_eq!(ws.ok(&["grep", "needle", "scope"])["notes"], json!([]));
}

#[test]
fn a_path_to_name_next_is_quoted_for_a_shell() {
    let ws = repository("my build/\n", &["my build/a.js", "my notes.md"]);
    assert!(notes(&ws.ok(&["find", "a.js"])).contains("'my build/'"));
    let error = ws.fails("not_found", &["ls", "my note.md"]);
    assert_eq!(error["hints"], json!(["did you mean 'my notes.md'?"]));
}

#[test]
fn a_deny_rule_holds_in_each_spelling_that_the_file_system_accepts() {
    let ws = Sandbox::with(&[
        (
            ".at.toml",
            "deny = ['secrets/**', 'caf\u{e9}', '*.{pem,key}']",
        ),
        ("secrets/k", "hidden"),
        ("cafe\u{301}/k", "hidden"),
        ("a.key", "hidden"),
    ]);
    for path in ["secrets/k", "cafe\u{301}/k", "a.key"] {
        ws.fails("denied", &["read", path]);
    }
    let ignores_case = ws.root.join("Secrets/k").exists();
    ws.fails(
        if ignores_case { "denied" } else { "not_found" },
        &["read", "Secrets/k"],
    );
}
