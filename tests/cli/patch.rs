//! `at patch`: the three formats, where hunks go, and input that is cut off or malformed.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::edit::block;
use crate::sandbox::{Sandbox, snapshot};

const TWINS: &str = "def a():\n    x = 1\n\ndef ab():\n    x = 1\n";

fn update(body: &str) -> String {
    format!("*** Begin Patch\n*** Update File: f\n{body}*** End Patch\n")
}

fn diff(body: &str) -> String {
    format!("--- a/f\n+++ b/f\n{body}")
}

#[test]
fn hunks_go_where_they_say_or_where_alone_they_fit() {
    let (first, second) = (
        "def a():\n    x = 2\n\ndef ab():\n    x = 1\n",
        "def a():\n    x = 1\n\ndef ab():\n    x = 2\n",
    );
    let change = "-    x = 1\n+    x = 2\n";
    let cases = [
        (update(&format!("@@ def a\n{change}")), first),
        (update(&format!("@@ ab()\n{change}")), second),
        (update("@@ def ab():\n-x = 1\n+x = 2\n"), second),
        (update(&format!("@@\n{change}*** End of File\n")), second),
        (
            update(&format!("@@ def gone():\n def ab():\n{change}")),
            second,
        ),
        (
            update(&format!("@@\n{change}@@\n-    x = 1\n+    x = 1\n")),
            first,
        ),
        (update(&format!("@@\n def ab():\n@@\n{change}")), second),
        (
            update(&format!(
                "@@\n def ab():\n{change}@@\n-def a():\n+def c():\n"
            )),
            "def c():\n    x = 1\n\ndef ab():\n    x = 2\n",
        ),
        (
            update("@@\n+end\n"),
            "def a():\n    x = 1\n\ndef ab():\n    x = 1\nend\n",
        ),
        (diff(&format!("@@ -5 +5 @@\n{change}")), second),
        (diff(&format!("@@ -2,9 +2,9 @@\n{change}")), first),
        (
            diff(&format!(
                "@@ -1,1 +1,1 @@\n def a():\n{change}\n def ab():\n"
            )),
            first,
        ),
        (diff(&format!("@@ ... @@\n def ab():\n{change}")), second),
        (
            diff(&format!("@@ -5 +5 @@\n{change}")).replace('\n', "\r\n"),
            second,
        ),
        (
            format!(
                "Try this:\n```diff\n{}```\n- it is tested\n",
                diff(&format!("@@ -5,2 +5,2 @@\n{change}"))
            ),
            second,
        ),
        (
            format!(
                "--- f.orig\t2020-01-01\n+++ f\t2020-01-02\n@@ -2 +2 @@\n{change}-- \n2.43.0\n"
            ),
            first,
        ),
        (
            format!(
                "**f**\n```py\n{}```\n",
                block("def ab():\n    x = 1", "def ab():\n    x = 2")
            ),
            second,
        ),
    ];
    let sandbox = Sandbox::new();
    for (patch, after) in &cases {
        sandbox.put("f", TWINS);
        sandbox.ok_with(&["patch"], patch);
        assert_eq!(sandbox.get("f"), *after, "{patch}");
    }
}

#[test]
fn many_hunks_with_wrong_line_numbers_find_their_places() {
    let text = |word: &str| {
        (0..40)
            .map(|n| format!("head {n}\r\n{word}\r\n"))
            .collect::<String>()
    };
    let hunks: String = (0..40)
        .map(|n| format!("@@ -{0},2 +{0},2 @@\n head {n}\n-old\n+new\n", n + 500))
        .collect();
    let sandbox = Sandbox::with(&[("f", &(text("old") + "head 39\nold\n"))]);
    sandbox.fails_with("ambiguous", &["patch"], diff(&hunks));
    sandbox.put("f", text("old"));
    sandbox.ok_with(&["patch"], diff(&hunks));
    assert_eq!(sandbox.get("f"), text("new"));
}

#[test]
fn stacked_anchors_narrow_each_other() {
    let class = |name: &str, value: u8| {
        format!("class {name}:\n    def run(self):\n        return {value}\n")
    };
    let sandbox = Sandbox::with(&[("f", &(class("A", 1) + &class("B", 1)))]);
    let change = "@@     def run(self):\n-        return 1\n+        return 2\n";
    sandbox.fails_with("ambiguous", &["patch"], update(change));
    sandbox.ok_with(&["patch"], update(&format!("@@ class A\n{change}")));
    assert_eq!(sandbox.get("f"), class("A", 2) + &class("B", 1));
}

#[test]
fn a_final_newline_changes_only_where_the_diff_says_so() {
    let cases = [
        ("a\nb", "@@\n-b\n+c\n", "a\nc"),
        ("a\nb", "@@ -2,0 +3 @@\n+c\n", "a\nb\nc"),
        (
            "a\nb",
            "@@ -7 +7 @@\n-b\n\\ No newline at end of file\n+b\n",
            "a\nb\n",
        ),
        (
            "a\r\nb\r\n",
            "@@ -2 +2 @@\n-b\n+c\n\\ No newline at end of file\n",
            "a\r\nc",
        ),
        ("a\r\nb\r\n", "@@ -1,0 +2 @@\n+c\n", "a\r\nc\r\nb\r\n"),
    ];
    let sandbox = Sandbox::new();
    for (before, hunk, after) in cases {
        sandbox.put("f", before);
        sandbox.ok_with(&["patch"], diff(hunk));
        assert_eq!(sandbox.get("f"), after, "{hunk}");
    }
}

#[test]
fn a_diff_cut_off_inside_its_hunk_is_refused_and_a_trimmed_one_is_not() {
    let sandbox = Sandbox::with(&[("f", "1\n2\n3\n4\n5\n6\n\nend\n")]);
    let whole = diff("@@ -1,7 +1,7 @@\n 1\n 2\n 3\n-4\n+four\n 5\n 6\n \n");
    let trimmed = whole.trim_end();
    for end in 1..trimmed.len() - 1 {
        sandbox.fails_with("invalid_input", &["patch"], &whole[..end]);
    }
    sandbox.ok_with(&["patch"], trimmed);
    assert_eq!(sandbox.get("f"), "1\n2\n3\nfour\n5\n6\n\nend\n");
}

#[test]
fn refusals() {
    let sandbox = Sandbox::with(&[("f", TWINS), ("g", "1\n2\n")]);
    let patches = [
        "*** Begin Patch\n*** Update File: f\n@@\n-def a():\n+def c():\n".to_owned(),
        update("@@\n-def a():\noops\n"),
        diff("@@ -1,2 +1,2 @@\n def a():\n-    x = 1\n"),
        diff("@@ -1,2 +1,2 @@\ndef a():\n-    x = 1\n"),
        diff("@@\n-def a():\n+def c():\nx = 1\n+more\n"),
        diff(""),
        diff("@@\n-def a():\n+def b():\n@@\n-def a():\n+def c():\n"),
        update(
            "@@\n-    x = 1\n+    x = 2\n*** Update File: g\n@@\n-3\n+4\n*** Add File: g\n+new\n",
        ),
        "--- a/g\n+++ /dev/null\n@@ -1 +0,0 @@\n-1\n".to_owned(),
        "diff --git a/p.png b/p.png\nindex 1..2 100644\nBinary files a/p.png and b/p.png differ\n"
            .to_owned(),
        "@@\n-1\n+2\n".to_owned(),
        "nothing here".to_owned(),
    ];
    let before = sandbox.tree();
    snapshot!(
        patches
            .map(|patch| format!("{patch}\n{}", sandbox.transcript_with(&["patch"], &patch)))
            .join("\n")
    );
    assert_eq!(sandbox.tree(), before);
}

#[test]
fn files_come_go_and_move() {
    let sandbox = Sandbox::with(&[("f", "1\n2\n"), ("old", "x\n"), ("same", "s\n")]);
    let patch = update(
        "*** Move to: d/e/f\n@@\n-2\n+3\n*** Delete File: old\n*** Add File: f\n+new\n*** Update File: same\n*** Move to: moved\n",
    );
    let before = sandbox.tree();
    snapshot!(sandbox.transcript_with(&["patch"], patch));
    assert_eq!(
        ["d/e/f", "f", "moved"].map(|name| sandbox.get(name)),
        ["1\n3\n", "new\n", "s\n"]
    );
    sandbox.ok(&["undo"]);
    assert!(sandbox.tree() == before && !sandbox.root.join("d").exists());
}

#[test]
fn what_git_writes_applies_and_is_undone() {
    let sandbox = Sandbox::new();
    let git = |args: &str| {
        let args: Vec<_> = "-c user.name=t -c user.email=t@example.org"
            .split(' ')
            .chain(args.split(' '))
            .collect();
        let output = sandbox.program("git", &args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    let state = || (git("add -A"), git("write-tree")).1;
    let path = |name: &str| sandbox.root.join(name);
    let long = |word: &str| {
        (0..90)
            .map(|n| format!("{word} number {n}\n"))
            .collect::<String>()
    };
    git("init -q");
    for (name, text) in [
        ("left", long("l")),
        ("right", long("r")),
        ("source", long("s")),
        ("to move", long("m")),
    ] {
        sandbox.put(name, text);
    }
    ["file", "folder/inner", "gone/deep/x", "run", "was-file"]
        .iter()
        .for_each(|name| sandbox.put(name, format!("{name}\n")));
    sandbox.put("latin", b"caf\xe9\r\n");
    sandbox.link("link", "left");
    let old = state();
    git("commit -qm old");

    git("rm -rq file folder gone link was-file");
    for (name, text) in [
        ("left", long("r")),
        ("right", long("l")),
        ("copy", long("s") + "c\n"),
        ("source", long("s") + "s\n"),
    ] {
        sandbox.put(name, text);
    }
    fs::rename(path("to move"), path("é \"q\"\t")).unwrap();
    [
        ("file/inner", "1"),
        ("folder", "2\n"),
        ("empty", ""),
        ("dashes", "-- a/x\n++ b/x\n"),
    ]
    .iter()
    .for_each(|(name, text)| sandbox.put(name, text));
    sandbox.put("latin", b"th\xe9\n");
    sandbox.link("link", "right");
    sandbox.link("was-file", "run");
    fs::set_permissions(path("run"), fs::Permissions::from_mode(0o755)).unwrap();
    let new = state();
    let diffs = ["-M", "-B -M", "-C -C", "--no-renames -U0", "--no-prefix"]
        .map(|flags| git(&format!("diff --cached {flags}")));
    git("reset -q --hard");

    for diff in diffs {
        sandbox.ok_with(&["patch"], diff);
        assert!(state() == new && !path("gone").exists());
        sandbox.ok(&["undo"]);
        assert_eq!(state(), old);
    }
}

#[test]
fn no_part_of_a_patch_is_passed_over_as_prose() {
    let ws = Sandbox::with(&[("f", "a\nb\n")]);
    let (diff, block) = (
        "--- a/f\n+++ b/f\n@@\n-b\n+B\n",
        format!("f\n{}", block("a\n", "A\n")),
    );
    for input in [
        "--- /dev/null\n+++ b/n\n@@ -0,0 +1,3 @@\n+a\nb\nc\n".to_owned(),
        "--- /dev/null\n+++ b/n\n@@ -0,0 +1,3 @@\n+a\n\nc\n".to_owned(),
        format!("```diff\n{diff}\nB2\n```\n"),
        format!("{block}{diff}"),
        format!("{diff}\n{block}"),
        format!("*** Begin Patch\n*** Add File: n\n+n\n*** End Patch\n{diff}"),
        "Create the file\n<<<<<<< SEARCH\n=======\nb\n>>>>>>> REPLACE\n".to_owned(),
    ] {
        ws.fails_with("invalid_input", &["patch"], input);
    }
    ws.ok_with(
        &["patch"],
        format!("Here it is.\n{diff}\nThis should do.\n"),
    );
    ws.ok_with(&["patch"], format!("File: {block}"));
    ws.ok_with(&["patch"], "--- a/f\n+++ b/f\n@@\n+0\n A\nThat fixes it.\n");
    ws.ok_with(
        &["patch"],
        "./My Notes.md\n<<<<<<< SEARCH\n=======\nhi\n>>>>>>> REPLACE\n@@count is reset.\n",
    );
    assert_eq!(
        (ws.get("f"), ws.get("My Notes.md")),
        ("0\nA\nB\n".into(), "hi\n".into())
    );
}

#[test]
fn a_diff_of_two_folders_adds_files_beside_those_that_it_changes() {
    let ws = Sandbox::with(&[("f", "1\n")]);
    let diff = "--- old/f\n+++ new/f\n@@ -1 +1 @@\n-1\n+2\nOnly in old: gone\n\
                --- old/n\t1970-01-01 00:00:00.000000000 +0000\n+++ new/n\t2024\n@@ -0,0 +1 @@\n+n\n";
    let reply = ws.ok_with(&["patch"], diff);
    assert_eq!((ws.get("f"), ws.get("n")), ("2\n".into(), "n\n".into()));
    assert!(reply["notes"].to_string().contains("old/gone"));
}

#[test]
fn in_a_subfolder_git_names_files_from_the_top() {
    let mut ws = Sandbox::with(&[("s/f", "1\n"), ("other/f", "")]);
    ws.cwd = ws.root.join("s");
    let add = |name| {
        format!(
            "diff --git a/{name} b/{name}\nnew file mode 100644\n--- /dev/null\n+++ b/{name}\n@@ -0,0 +1 @@\n+x\n"
        )
    };
    ws.ok_with(
        &["patch"],
        "diff --git a/s/f b/s/f\n--- a/s/f\n+++ b/s/f\n@@ -1 +1 @@\n-1\n+2\n",
    );
    ws.ok_with(&["patch"], add("s/n"));
    ws.ok_with(&["patch"], add("here"));
    ws.ok_with(&["patch"], add("other/n"));
    assert_eq!(
        ["s/f", "s/n", "s/here", "other/n"].map(|path| ws.get(path)),
        ["2\n", "x\n", "x\n", "x\n"]
    );
}

#[test]
fn a_relative_git_diff_stays_in_its_subfolder() {
    let mut ws = Sandbox::with(&[("f", "1\n"), ("s/f", "1\n")]);
    ws.cwd = ws.root.join("s");
    ws.ok_with(
        &["patch"],
        "diff --git a/f b/f\nindex d00491f..0cfbf08 100644\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-1\n+2\n",
    );
    ws.ok_with(
        &["patch"],
        "diff --git a/n b/n\nnew file mode 100644\nindex 0000000..e69de29\n",
    );
    assert_eq!(
        ["f", "s/f", "s/n"].map(|path| ws.get(path)),
        ["1\n", "2\n", ""]
    );
}

#[test]
fn context_without_its_sign_does_not_shift_the_new_lines() {
    let ws = Sandbox::with(&[("f", "def f():\n    a\n    b\n")]);
    ws.ok_with(
        &["patch"],
        "*** Begin Patch\n*** Update File: f\n@@\n    a\n+    new\n    b\n*** End Patch\n",
    );
    ws.ok_with(&["patch"], update("@@\n    new\n+   short\n    b\n"));
    assert_eq!(ws.get("f"), "def f():\n    a\n    new\n    short\n    b\n");
}

#[test]
fn mailed_commits_apply_whatever_their_signature() {
    let mail = |from: u8, signature: &str| {
        let head = "From 0a1b Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Count\n\n- up\n---\n f | 2 +-\n\ndiff --git a/f b/f\n";
        format!(
            "{head}{}{signature}\n",
            diff(&format!("@@ -1 +1 @@\n-{from}\n+{}\n", from + 1))
        )
    };
    let ws = Sandbox::with(&[("f", "1\n")]);
    ws.ok_with(
        &["patch"],
        [
            mail(1, ""),
            mail(2, "-- \nRegards\n"),
            mail(3, "-- \n2.39.5\n"),
        ]
        .concat(),
    );
    assert_eq!(ws.get("f"), "4\n");
}
