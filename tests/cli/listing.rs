//! `glob`, `find`, `ls` and `tree`.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::sandbox::{AT, Sandbox, snapshot};

/// Each file is a day older than the one before.
fn project() -> Sandbox {
    let ws = Sandbox::with(&[(".gitignore", "dist/\n")]);
    let files = [
        "src/index.ts",
        "src/a.test.ts",
        "app/[id]/(x)/page.tsx",
        "src/deep/old.ts",
        "README.md",
        "dist/a.js",
        "docs/Café.md",
    ];
    for (age, path) in (0..).zip(files) {
        ws.put(path, "x".repeat(age as usize * 1000));
        let modified = SystemTime::now() - Duration::from_secs(age * 86_400 + 3600);
        File::open(ws.root.join(path))
            .unwrap()
            .set_modified(modified)
            .unwrap();
    }
    ws.link("current", "src");
    ws
}

#[test]
fn glob_lists_files_newest_first() {
    snapshot!(project().session(&[
        "glob **/*.ts",
        "glob **/*.ts --sort path",
        "glob **/*.ts --sort size",
        "glob *.{ts,tsx} src",
        "glob {src/**,src/deep,docs}/*[dx].??",
        "glob app/[id]/(x)/**",
        "glob **/[id]/**/*.tsx",
        "glob dist/*.js",
        "glob **/*.js",
        "glob *.tsx",
        "glob scr/*.ts",
        "glob **/* --exclude src --limit 2",
        "glob [",
    ]));
}

#[test]
fn glob_gives_our_spelling_of_a_pattern_from_elsewhere() {
    snapshot!(project().session(&[
        "glob src/*.js,src/*.ts",
        "glob **/*.ts **/*.tsx",
        "glob src/*.@(ts|js)",
        "glob !*.md",
        "glob src",
    ]));
}

#[test]
fn glob_starts_at_the_home_folder_after_a_tilde() {
    let mut ws = Sandbox::with(&[("../home/lib/a.rs", "")]);
    ws.configure("read_roots = ['~/lib']");
    assert_eq!(ws.ok(&["glob", "~/lib/*.rs"])["total"], 1);
}

#[test]
fn find_takes_or_respells_the_words_that_people_guess() {
    snapshot!(project().session(&[
        "find src *.test.ts",
        "find --ext tsx,md --maxdepth 1",
        "find *.tsx,*.md src",
        "find --max 3",
        "find --regex a.*",
        "find src/index.ts src/a.test.ts",
    ]));
}

#[test]
fn a_program_gets_bare_names_from_ls() {
    let script = "for name in $(\"$0\" ls); do echo $name; done";
    let names = project().program("sh", &["-c", script, AT]).output();
    assert_eq!(
        String::from_utf8(names.unwrap().stdout).unwrap(),
        ".gitignore\nREADME.md\napp/\ncurrent\ndist/\ndocs/\nsrc/\n"
    );
}

#[test]
fn ls_takes_the_ignore_list_of_other_agents_tools() {
    let call = json!({"tool": "ls", "args": {"path": "src", "ignore": ["*.ts"]}});
    let reply = project().run_with(&["call"], format!("{call}\n"));
    let reply: serde_json::Value = serde_json::from_slice(&reply.stdout).unwrap();
    assert_eq!(reply["total"], 1, "{reply}");
    assert_eq!(reply["entries"][0]["path"], "src/deep");
}

#[test]
fn the_h_among_the_flags_of_ls_is_no_call_for_help() {
    let ws = project();
    assert_eq!(
        ws.run(&["ls", "-ahp", "docs"]).stdout,
        "Café.md\n".as_bytes()
    );
}

#[test]
fn brackets_are_a_class_only_where_no_name_has_them() {
    let ws = Sandbox::with(&[("a/[id]/p", ""), ("a/i/p", ""), ("b/d/p", "")]);
    assert_eq!(
        ws.ok(&["glob", "**/[id]/p", "--sort", "path"])["files"],
        json!(["a/[id]/p", "b/d/p"])
    );
}

#[test]
fn find_takes_a_part_a_glob_or_a_regex() {
    snapshot!(project().session(&[
        "find readme",
        "find CAFE\u{301}",
        "find *.ts --mtime -2",
        "find re:^(a|old)\\. src",
        "find --size +3k",
        "find --type d --max-depth 1",
        "find old --follow",
        "find --path-glob src/*.ts",
        "find ^old",
        "--cwd docs find readme",
        "--cwd docs find readme --smart",
    ]));
}

#[test]
fn find_knows_gnus_words() {
    snapshot!(project().session(&[
        "find . -name *.ts -type f -maxdepth 2",
        "find src ( -name a.* -o -iname OLD.* )",
        "find src -type d",
        "find . -path ./src/*/*",
        "find . -type f -size -2k -mtime 1",
        "find . -name *.ts -exec rm {} ;",
        "find . -type d -o -name x",
    ]));
}

#[test]
fn ls_and_tree_mark_folders_links_and_ignored_entries() {
    snapshot!(project().session(&[
        "ls",
        "ls -lah docs",
        "ls docs src README.md",
        "tree",
        "ls --depth 1",
        "tree --pattern *.ts",
        "tree --limit 9",
        "tree --limit 4 --offset 9",
    ]));
}

#[test]
fn an_unreadable_folder_is_reported_and_the_rest_is_searched() {
    let ws = Sandbox::with(&[("closed/a", "x"), ("open/b", "x")]);
    let set_mode = |mode| {
        fs::set_permissions(ws.root.join("closed"), fs::Permissions::from_mode(mode)).unwrap()
    };
    set_mode(0);
    let is_closed = fs::read_dir(ws.root.join("closed")).is_err();
    let reply = ws.json(&["grep", "-l", "x"]);
    set_mode(0o755);
    // No mode stops root.
    let expected = if is_closed {
        (json!(false), json!(["open/b"]))
    } else {
        (json!(true), json!(["closed/a", "open/b"]))
    };
    assert_eq!((reply["ok"].clone(), reply["files"].clone()), expected);
}

#[test]
fn links_that_loop_are_followed_once() {
    let ws = Sandbox::with(&[("a/f", ""), ("b/g", "")]);
    ws.link("a/to_b", "../b");
    ws.link("b/to_a", "../a");
    snapshot!(ws.transcript(&["find", "--type", "f", "--follow"]));
}

#[test]
fn a_tree_deeper_than_the_limit_on_open_files_is_walked() {
    let ws = Sandbox::new();
    for depth in 1..=300 {
        ws.put(format!("{}z", "d/".repeat(depth)), "");
    }
    let output = ws
        .program(
            "sh",
            &[
                "-c",
                "ulimit -n 128 && exec \"$0\" find z --json --limit 1",
                AT,
            ],
        )
        .output()
        .unwrap();
    let reply: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&reply["ok"], &reply["total"]), (&json!(true), &json!(300)));
}

#[test]
fn listings_sort_by_age_or_size() {
    snapshot!(project().session(&[
        "find --type f --sort size --limit 2",
        "find *.ts --sort modified --reverse --offset 1",
        "glob **/*.ts --reverse",
        "ls -lhtr src/index.ts README.md docs/Café.md",
        "ls -S src docs --limit 3",
        "ls -r src",
        "ls -Rt",
    ]));
}

#[test]
fn folders_beyond_the_limit_on_depth_are_refused_and_the_rest_is_walked() {
    let ws = Sandbox::with(&[("z", "")]);
    // Relative steps, since the whole path may be longer than the system takes.
    let script = "i=0; while [ $i -lt 5 ]; do mkdir -p $0 && cd -P $0; i=$((i+1)); done; mkdir d";
    let made = ws
        .program("sh", &["-c", script, &"d/".repeat(100)])
        .status();
    assert!(made.unwrap().success());
    let reply = ws.json(&["find", "z"]);
    assert_eq!(reply["error"]["code"], "too_large");
    assert_eq!(reply["entries"][0]["path"], "z");
}

#[test]
fn find_takes_ages_as_fd_does() {
    let ws = project();
    let found = |flag, age| ws.run(&["find", "*.ts", flag, age]).stdout;
    assert_eq!(found("--changed-within", "90min"), b"src/index.ts\n");
    assert_eq!(found("--changed-before", "2days"), b"src/deep/old.ts\n");
    ws.fails("usage", &["find", "--changed-within", "2020-01-01"]);
}

/// A workspace with the archive `a.tar`, which names no folder of its own.
fn with_archive() -> Sandbox {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, content) in [
        ("README", "text"),
        ("pkg/.hidden", ""),
        ("pkg/big.py", "a longer text"),
        ("pkg/sub/a.py", "a"),
        ("pkg-info/key.pem", "denied"),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        archive
            .append_data(&mut header, path, content.as_bytes())
            .unwrap();
    }
    let ws = Sandbox::with(&[(".at.toml", "deny = ['*.pem']")]);
    ws.put("a.tar", archive.into_inner().unwrap());
    ws
}

#[test]
fn ls_and_tree_show_an_archive_as_a_folder() {
    snapshot!(with_archive().session(&[
        "ls",
        "ls a.tar",
        "ls -S a.tar/pkg --no-hidden",
        "ls a.tar/pkg/big.py",
        "ls a.tar/pgk",
        "tree a.tar",
        "tree a.tar --depth 1 --exclude pkg-info",
    ]));
}

#[test]
fn find_and_glob_look_into_an_archive_that_is_named() {
    snapshot!(with_archive().session(&[
        "find *.py",
        "find *.py a.tar",
        "find a.tar/pkg -type f -size +5c",
        "glob a.tar",
        "glob a.tar/pkg/*.py",
        "glob **/*.py a.tar --sort path",
    ]));
}
