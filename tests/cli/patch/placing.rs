//! Where hunks go.

use super::{CHANGE, FIRST_CHANGED, SECOND_CHANGED, TWINS, check, diff, outcome, update};
use crate::sandbox::{Sandbox, snapshot};

#[test]
fn anchors_and_order_place_a_hunk_without_numbers() {
    let appended = format!("{TWINS}end\n");
    check(
        TWINS,
        &[
            (
                "an anchor is whole words",
                update(&format!("@@ def a\n{CHANGE}")),
                FIRST_CHANGED,
            ),
            (
                "part of a line",
                update(&format!("@@ ab()\n{CHANGE}")),
                SECOND_CHANGED,
            ),
            (
                "flush left",
                update("@@ def ab():\n-x = 1\n+x = 2\n"),
                SECOND_CHANGED,
            ),
            (
                "End of File",
                update(&format!("@@\n{CHANGE}*** End of File\n")),
                SECOND_CHANGED,
            ),
            (
                "before the next hunk",
                update(&format!("@@\n{CHANGE}@@\n-    x = 1\n+    x = 1\n")),
                FIRST_CHANGED,
            ),
            (
                "after the last hunk",
                update(&format!("@@\n def ab():\n@@\n{CHANGE}")),
                SECOND_CHANGED,
            ),
            (
                "out of order",
                update(&format!(
                    "@@\n def ab():\n{CHANGE}@@\n-def a():\n+def c():\n"
                )),
                "def c():\n    x = 1\n\ndef ab():\n    x = 2\n",
            ),
            ("only added lines", update("@@\n+end\n"), &appended),
            ("no evidence", update(&format!("@@\n{CHANGE}")), "ambiguous"),
            (
                "dots name nothing",
                diff(&format!("@@ ... @@\n def ab():\n{CHANGE}")),
                SECOND_CHANGED,
            ),
        ],
    );
}

#[test]
fn an_anchor_binds_in_the_begin_patch_format_alone() {
    let lost = format!("@@ def gone():\n def ab():\n{CHANGE}");
    check(
        TWINS,
        &[
            ("not in the file", update(&lost), "no_match"),
            (
                "below the hunk",
                update("@@ def ab():\n-def a():\n+def c():\n"),
                "no_match",
            ),
            (
                "in its context",
                update(&format!("@@ def ab():\n def ab():\n{CHANGE}")),
                SECOND_CHANGED,
            ),
            ("in a diff", diff(&lost), SECOND_CHANGED),
        ],
    );
}

#[test]
fn numbers_and_headings_place_a_hunk_unless_they_disagree() {
    check(
        TWINS,
        &[
            (
                "the stated line",
                diff(&format!("@@ -5 +5 @@\n{CHANGE}")),
                SECOND_CHANGED,
            ),
            (
                "wrong counts",
                diff(&format!("@@ -2,9 +2,9 @@\n{CHANGE}")),
                FIRST_CHANGED,
            ),
            (
                "the heading",
                diff(&format!("@@ -40 +40 @@ def ab():\n{CHANGE}")),
                SECOND_CHANGED,
            ),
            (
                "an unknown heading",
                diff(&format!("@@ -2 +2 @@ def z():\n{CHANGE}")),
                FIRST_CHANGED,
            ),
            (
                "line against heading",
                diff(&format!("@@ -2 +2 @@ def ab():\n{CHANGE}")),
                "ambiguous",
            ),
            (
                "added lines against heading",
                diff("@@ -1,0 +2 @@ def ab():\n+    y\n"),
                "ambiguous",
            ),
            (
                "no evidence",
                diff(&format!("@@ -40 +40 @@\n{CHANGE}")),
                "ambiguous",
            ),
        ],
    );
}

#[test]
fn a_stated_line_moves_with_the_other_hunks() {
    check(
        "new\nnew\na\nx\nb\nx\nc\n",
        &[
            (
                "with the one above",
                diff("@@ -1 +1 @@\n-a\n+A\n@@ -4 +4 @@\n-x\n+X\n"),
                "new\nnew\nA\nx\nb\nX\nc\n",
            ),
            (
                "with the one below",
                diff("@@ -2 +2 @@\n-x\n+X\n@@ -5 +5 @@\n-c\n+C\n"),
                "new\nnew\na\nX\nb\nx\nC\n",
            ),
            (
                "added lines",
                diff("@@ -1 +1 @@\n-a\n+A\n@@ -3,0 +4 @@\n+y\n"),
                "new\nnew\nA\nx\nb\ny\nx\nc\n",
            ),
            (
                "added lines between two drifts",
                diff("@@ -1 +1 @@\n-a\n+A\n@@ -3,0 +4 @@\n+y\n@@ -6 +7 @@\n-c\n+C\n"),
                "ambiguous",
            ),
        ],
    );
}

#[test]
fn a_hunk_with_no_trailing_context_belongs_at_the_end() {
    let hunk = " a\n b\n+c\n";
    check(
        "a\nb\nx\na\nb\n",
        &[
            (
                "in a diff",
                diff(&format!("@@ -20,2 +20,3 @@\n{hunk}")),
                "a\nb\nx\na\nb\nc\n",
            ),
            (
                "against its line",
                diff(&format!("@@ -1,2 +1,3 @@\n{hunk}")),
                "ambiguous",
            ),
            (
                "not in an envelope",
                update(&format!("@@\n{hunk}")),
                "ambiguous",
            ),
        ],
    );
}

#[test]
fn a_loose_match_never_beats_an_exact_one() {
    let change = "-a\n+b\n";
    check(
        "if x:\n    a\na\n",
        &[
            (
                "with no line",
                diff(&format!("@@\n{change}")),
                "if x:\n    a\nb\n",
            ),
            (
                "at the stated line",
                diff(&format!("@@ -2 +2 @@\n{change}")),
                "ambiguous",
            ),
        ],
    );
}

#[test]
fn nothing_lands_twice() {
    let cases = [
        (
            "at the end",
            "a\nb\n",
            diff("@@ -1,2 +1,3 @@\n a\n b\n+c\n"),
        ),
        (
            "at the top",
            "a\nb\n",
            diff("@@ -1,2 +1,3 @@\n+c\n a\n b\n"),
        ),
        (
            "without context",
            "a\nb\n",
            diff("@@ -1,0 +2 @@\n+c\n@@ -2,0 +4 @@\n+d\n"),
        ),
        ("after an anchor", "a\nb\n", update("@@ a\n+c\n")),
        ("with no place", "a\nb\n", update("@@\n+c\n")),
        ("by indenting", "a\nb\n", update("@@\n-a\n+if x:\n+    a\n")),
        (
            "on a twin of its line",
            TWINS,
            diff(&format!("@@ -2 +2 @@\n{CHANGE}")),
        ),
        (
            "on a twin of its heading",
            TWINS,
            diff(&format!("@@ -9 +9 @@ def a():\n{CHANGE}")),
        ),
        (
            "on a twin of its anchor",
            TWINS,
            update(&format!("@@ def a():\n{CHANGE}")),
        ),
    ];
    for (name, before, patch) in cases {
        let sandbox = Sandbox::with(&[("f", before)]);
        sandbox.ok_with(&["patch"], &patch);
        let once = sandbox.get("f");
        let error = sandbox.fails_with("no_match", &["patch"], &patch);
        assert_eq!(error["already_applied"], true, "{name}");
        sandbox.ok_with(&["patch", "--force"], &patch);
        assert_ne!(sandbox.get("f"), once, "{name}");
    }
}

#[test]
fn lines_that_prove_nothing_may_be_added_again() {
    let by_git = format!(
        "diff --git a/f b/f\nindex 7e8a165..16f18f3 100644\n{}",
        diff("@@ -1,0 +2 @@\n+a\n")
    );
    assert_eq!(
        outcome("a\n}\n", &diff("@@ -1 +1,2 @@\n a\n+}\n")),
        "a\n}\n}\n"
    );
    assert_eq!(outcome("a\na\n", &by_git), "a\na\na\n");
    assert_eq!(outcome("a\na\na\n", &by_git), "no_match");
}

#[test]
fn added_lines_go_by_their_number_only_where_it_can_be_trusted() {
    let by_git = |hunks| {
        let made_from_a_a = "diff --git a/f b/f\nindex 7e8a165..16f18f3 100644\n";
        format!("{made_from_a_a}{}", diff(hunks))
    };
    let only_added = by_git("@@ -1,0 +2 @@\n+x\n");
    assert_eq!(outcome("a\r\na\r\n", &only_added), "a\r\nx\r\na\r\n");
    assert_eq!(outcome("new\na\na\n", &only_added), "ambiguous");
    assert_eq!(outcome("a\nb\n", &diff("@@ -2 +2,2 @@\n+x\n")), "ambiguous");

    let sandbox = Sandbox::with(&[("f", "new\nb\na\n")]);
    let after_another = by_git("@@ -1 +1 @@\n-b\n+B\n@@ -2,0 +3 @@\n+x\n");
    let reply = sandbox.ok_with(&["patch"], after_another);
    assert_eq!(sandbox.get("f"), "new\nB\na\nx\n");
    assert!(
        reply["notes"]
            .to_string()
            .contains("by their numbers alone")
    );
}

#[test]
fn a_final_newline_changes_only_where_the_diff_says_so() {
    check(
        "a\nb",
        &[
            ("a changed last line", diff("@@\n-b\n+c\n"), "a\nc"),
            ("an added line", diff("@@ -2,0 +3 @@\n+c\n"), "a\nb\nc"),
            (
                "it comes",
                diff("@@ -7 +7 @@\n-b\n\\ No newline at end of file\n+b\n"),
                "a\nb\n",
            ),
        ],
    );
    check(
        "a\r\nb\r\n",
        &[
            (
                "it goes",
                diff("@@ -2 +2 @@\n-b\n+c\n\\ No newline at end of file\n"),
                "a\r\nc",
            ),
            (
                "an added line",
                diff("@@ -1,0 +2 @@\n+c\n"),
                "a\r\nc\r\nb\r\n",
            ),
        ],
    );
}

#[test]
fn many_hunks_with_wrong_line_numbers_find_their_places() {
    let text = |word: &str| {
        (0..40)
            .map(|n| format!("head {n}\r\n{word}\r\n"))
            .collect::<String>()
    };
    let hunks: String = (0..40)
        .map(|n| format!("@@ -{0},2 +{0},2 @@\n head {n}\n-old\n+new\n", 2 * n + 500))
        .collect();
    let sandbox = Sandbox::with(&[("f", &(text("old") + "head 39\nold\nend\n"))]);
    sandbox.ok_with(&["patch"], diff(&hunks));
    assert_eq!(sandbox.get("f"), text("new") + "head 39\nold\nend\n");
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
fn context_without_its_sign_does_not_shift_the_new_lines() {
    let sandbox = Sandbox::with(&[("f", "def f():\n    a\n    b\n")]);
    sandbox.ok_with(
        &["patch"],
        "*** Begin Patch\n*** Update File: f\n@@\n    a\n+    new\n    b\n*** End Patch\n",
    );
    sandbox.ok_with(&["patch"], update("@@\n    new\n+   short\n    b\n"));
    assert_eq!(
        sandbox.get("f"),
        "def f():\n    a\n    new\n    short\n    b\n"
    );
}

#[test]
fn a_file_of_like_lines_gets_a_short_refusal() {
    let sandbox = Sandbox::with(&[("f", &"x\n".repeat(50_000))]);
    for hunk in ["@@\n x\n-x\n+y\n x\n", "@@\n-  x\n+  y\n"] {
        let error = sandbox.fails_with(
            "ambiguous",
            &["patch", "--no-limit"],
            update(&hunk.repeat(20)),
        );
        assert!(error.to_string().len() < 20_000);
    }
}

#[test]
fn a_refusal_quotes_nothing_of_a_secret_file() {
    let sandbox = Sandbox::with(&[(".env", "A=1\nKEY=hunter2\nA=1\n")]);
    for (code, patch) in [
        ("no_match", "--- .env\n+++ .env\n@@\n-KEY=hunter\n+KEY=\n"),
        ("ambiguous", "--- .env\n+++ .env\n@@\n-A=1\n+A=2\n"),
        ("no_match", "--- .env\n+++ /dev/null\n@@ -1 +0,0 @@\n-A=1\n"),
        (
            "no_match",
            ".env\n<<<<<<< SEARCH\nKEY=hunter3\n=======\n>>>>>>> REPLACE\n",
        ),
    ] {
        let error = sandbox.fails_with(code, &["patch"], patch);
        assert!(!error.to_string().contains("hunter2"), "{error}");
    }
}

#[test]
fn every_failure_is_told_at_once() {
    let sandbox = Sandbox::with(&[("f", TWINS), ("g", "1\n2\n")]);
    let others = "*** Update File: g\n@@\n-3\n+4\n*** Add File: g\n+new\n";
    snapshot!(sandbox.transcript_with(&["patch"], update(&format!("@@\n{CHANGE}{others}"))));
}

#[test]
fn a_hunk_above_its_anchor_is_shown_where_it_is() {
    let sandbox = Sandbox::with(&[("f", TWINS)]);
    snapshot!(sandbox.transcript_with(&["patch"], update("@@ def ab():\n-def a():\n+def c():\n")));
}

#[test]
fn a_second_landing_is_shown_its_lines() {
    let sandbox = Sandbox::with(&[("f", "a\nb\nc\n")]);
    snapshot!(sandbox.transcript_with(&["patch"], diff("@@ -1,2 +1,3 @@\n a\n b\n+c\n")));
}
