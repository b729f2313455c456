//! `diff` and `history`.

use crate::sandbox::{AT, Sandbox, snapshot};

const CART: &str =
    "class Cart:\n    def add(self):\n        return 1\n\n    def total(self):\n        return 2\n";

/// Runs calls that must succeed, each given as words separated by spaces.
fn run_all(sandbox: &Sandbox, calls: &[&str]) {
    for call in calls {
        sandbox.ok(&call.split(' ').collect::<Vec<_>>());
    }
}

#[test]
fn diff_shows_the_net_effect() {
    let sandbox = Sandbox::with(&[
        ("f", "a\nb\nc\n"),
        ("gone", "g\n"),
        ("same", "s\n"),
        ("log", "1\n"),
    ]);
    run_all(
        &sandbox,
        &[
            "edit f b draft",
            "edit f draft B",
            "write new/file fresh\n",
            "edit new/file fresh fresher",
            "write brief x",
            "rm brief gone",
            "edit same s t",
            "edit same t s",
            "write log --append 2\n",
            "edit f c undone",
            "undo",
        ],
    );
    snapshot!(sandbox.session(&["diff", "diff --stat new log"]));
}

#[test]
fn diff_follows_files_through_moves() {
    let sandbox = Sandbox::with(&[
        ("d/a", "a\n"),
        ("d/b", "b\n"),
        ("f", "f\n"),
        ("g", "g\n"),
        ("h", "h\n"),
    ]);
    run_all(
        &sandbox,
        &[
            "edit d/a a A",
            "mv d e",
            "mv e lib",
            "edit f f F",
            "mv f f2",
            "mv -f f2 g",
            "mv h i",
            "mv i h",
            "write f new\n",
        ],
    );
    snapshot!(sandbox.session(&["diff"]));
}

#[test]
fn diff_leaves_out_the_work_of_others_unless_it_overlaps() {
    let mut sandbox = Sandbox::with(&[("f", "a\nb\nc\nd\ne\n"), ("g", "g\n")]);
    run_all(&sandbox, &["edit f a mine", "edit g g mine"]);
    sandbox.env.insert("AT_AGENT", "other".into());
    run_all(&sandbox, &["edit f c theirs", "edit g mine ours"]);
    sandbox.env.remove("AT_AGENT");
    run_all(&sandbox, &["edit f --old e\n --new last\n --near 5"]);
    snapshot!(sandbox.session(&["diff"]));
}

#[test]
fn diff_of_one_change_is_as_it_was_made() {
    let sandbox = Sandbox::with(&[("f", "a\n")]);
    sandbox.fails("not_found", &["diff", "--change", "1"]);
    let made = sandbox.ok(&["edit", "f", "a", "b"]);
    sandbox.put("f", "by hand\n");
    assert_eq!(
        sandbox.ok(&["diff", "--change", "1"])["changes"],
        made["changes"]
    );
}

#[test]
fn diff_leaves_out_a_file_that_was_undone_by_path() {
    let sandbox = Sandbox::with(&[("f", "a\n"), ("g", "a\n")]);
    run_all(&sandbox, &["edit . a b --all", "undo --path f"]);
    let reply = sandbox.ok(&["diff"]);
    assert_eq!(
        (&reply["total"], &reply["changes"][0]["path"]),
        (&1.into(), &"g".into())
    );
}

#[test]
fn diff_reads_more_changes_than_it_may_hold_files_open() {
    let sandbox = Sandbox::new();
    for number in 0..40 {
        let name = format!("f{number}");
        sandbox.put(&name, "old\n");
        sandbox.ok(&["edit", &name, "old", "new"]);
    }
    let script = "ulimit -n 32; exec \"$0\" diff";
    let output = sandbox.program("sh", &["-c", script, AT]).output().unwrap();
    let shown = String::from_utf8(output.stdout).unwrap();
    assert_eq!(shown.matches("-old\n+new\n").count(), 40);
}

#[test]
fn a_path_for_an_id_and_an_id_for_a_path_get_the_right_call() {
    let sandbox = Sandbox::with(&[("f", "a\n"), ("g", "g\n"), ("h", "h\n")]);
    run_all(&sandbox, &["edit f a b"]);
    snapshot!(sandbox.session(&["undo f", "undo --path g", "diff 1", "diff g h"]));
}

#[test]
fn diff_and_history_show_no_secret_and_nothing_denied() {
    let mut sandbox = Sandbox::with(&[(".env", "A=1\nKEY=hunter2\n"), ("vault/k", "1 hunter2\n")]);
    run_all(
        &sandbox,
        &[
            "edit .env 1 2",
            "mv .env plain",
            "edit vault/k 1 2",
            "undo 2",
            "cp .env copy",
        ],
    );
    sandbox.configure(r#"deny = ["vault/**"]"#);
    let shown = sandbox.session(&[
        "diff",
        "diff --change 1",
        "diff --change 3",
        "diff --change 5",
        "history --json",
    ]);
    assert!(
        !shown.contains("hunter2") && shown.contains("holds secrets"),
        "{shown}"
    );
}

#[test]
fn history_tells_changes_to_one_file_apart() {
    let mut sandbox = Sandbox::with(&[
        ("cart.py", CART),
        ("logo", "\0\0\0"),
        ("old/a", "a\n"),
        ("old/b", "b\n"),
    ]);
    run_all(
        &sandbox,
        &[
            "edit cart.py 1 10",
            "edit cart.py 2 20",
            "rm logo",
            "undo 1",
            "mv cart.py basket.py",
            "rm -r old",
        ],
    );
    sandbox.env.insert("AT_AGENT", "reviewer".into());
    run_all(&sandbox, &["write notes.md one\ntwo\n"]);
    sandbox.env.remove("AT_AGENT");
    let age = regex::Regex::new(r"\w+ ago").unwrap();
    snapshot!(age.replace_all(&sandbox.session(&["history"]), "AGE"));
    let row = &sandbox.ok(&["history"])["changes"][5];
    assert_eq!(
        (&row["added"], &row["symbols"][0]),
        (&1.into(), &"Cart.total".into())
    );
}
