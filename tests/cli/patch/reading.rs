//! Telling a patch from the prose round it, and input that is cut off or malformed.

use super::{CHANGE, FIRST_CHANGED, SECOND_CHANGED, TWINS, block, check, diff, update};
use crate::sandbox::{Sandbox, snapshot};

const REFUSED: &str = "invalid_input";

#[test]
fn a_patch_is_read_however_it_is_wrapped() {
    let second = diff(&format!("@@ -5 +5 @@\n{CHANGE}"));
    let envelope = update(&format!("@@ def ab():\n{CHANGE}"));
    let by_block = block("def ab():\n    x = 1", "def ab():\n    x = 2");
    check(
        TWINS,
        &[
            (
                "saved with CRLF",
                second.replace('\n', "\r\n"),
                SECOND_CHANGED,
            ),
            (
                "among prose",
                format!("- Here it is.\n{second}\nThis should do.\n"),
                SECOND_CHANGED,
            ),
            (
                "a list after its fence",
                format!("Try:\n```diff\n{second}```\n- it is tested\n"),
                SECOND_CHANGED,
            ),
            (
                "git's signature",
                format!("{second}-- \n2.43.0\n"),
                SECOND_CHANGED,
            ),
            (
                "a fenced envelope",
                format!("```\n{envelope}```\n- done\n"),
                SECOND_CHANGED,
            ),
            (
                "indented markers",
                envelope.replace("***", "  ***"),
                SECOND_CHANGED,
            ),
            (
                "an environment",
                envelope.replacen("\n", "\n*** Environment ID: dev\n", 1),
                SECOND_CHANGED,
            ),
            (
                "a block in Markdown",
                format!("**f**\n```py\n{by_block}```\n"),
                SECOND_CHANGED,
            ),
            (
                "a block under a label",
                format!("File: f\n{by_block}@@count is reset.\n"),
                SECOND_CHANGED,
            ),
            (
                "counts that are too low",
                diff(&format!(
                    "@@ -1,1 +1,1 @@\n def a():\n{CHANGE}\n def ab():\n"
                )),
                FIRST_CHANGED,
            ),
            (
                "prose after context",
                diff(&format!("@@\n{CHANGE}\n def ab():\nThat fixes it.\n")),
                FIRST_CHANGED,
            ),
        ],
    );
}

#[test]
fn no_signed_line_is_passed_over() {
    let whole = diff("@@ -1 +1 @@\n-a\n+A\n");
    let short = diff("@@ -1,3 +1,3 @@\n-a\n+A\n");
    let uncounted = diff("@@\n-a\n+A\n");
    check(
        "a\nb\nc\n",
        &[
            (
                "after a line like a commit's",
                format!("{short}commit = 0\n-c\n+C\n"),
                REFUSED,
            ),
            (
                "after a fence that opens",
                format!("{short}```\n-c\n+C\n"),
                REFUSED,
            ),
            (
                "after a fence, with counts unmet",
                format!("```diff\n{short}```\n-c\n+C\n```\n"),
                REFUSED,
            ),
            (
                "between fences that do not pair",
                format!("```diff\n{uncounted}```\n-c\n+C\n```\n"),
                REFUSED,
            ),
            (
                "in a second fence",
                format!("```diff\n{whole}```\n```diff\n-c\n+C\n```\n"),
                REFUSED,
            ),
            (
                "a list after a bare diff",
                format!("{whole}\nNotes:\n- tested\n"),
                REFUSED,
            ),
            (
                "after an empty line",
                format!("{whole}\n+ tested\n"),
                REFUSED,
            ),
            (
                "after an envelope",
                update("-a\n+A\n") + "-c\n+C\n",
                REFUSED,
            ),
        ],
    );
}

#[test]
fn a_line_that_may_have_lost_its_sign_is_not_passed_over() {
    let new_file = "--- /dev/null\n+++ b/n\n@@ -0,0 +1,3 @@\n+a\n";
    check(
        "a\n    b\n\n",
        &[
            ("against a change", diff("@@\n-a\n+A\nB\n"), REFUSED),
            (
                "in the fence",
                format!("```diff\n{}\nB\n```\n", diff("@@\n-a\n+A\n")),
                REFUSED,
            ),
            (
                "called for by the counts",
                format!("{new_file}\nc\n"),
                REFUSED,
            ),
            (
                "indented, in a new file",
                format!("{new_file}  b\n+c\n"),
                REFUSED,
            ),
            (
                "indented, and removed",
                diff("@@ -2 +2 @@\n    b\n+    c\n"),
                REFUSED,
            ),
            (
                "empty, and added",
                diff("@@ -2 +2,3 @@\n     b\n\n+c\n"),
                REFUSED,
            ),
        ],
    );
}

#[test]
fn an_empty_line_that_slipped_in_does_not_match_a_blank_one() {
    let patch = diff("@@ -3,2 +3,4 @@\n \n+x\n\n+y\n b\n");
    check("a\n\n\nb\n", &[("after blank context", patch, REFUSED)]);
}

#[test]
fn two_formats_do_not_mix() {
    let by_diff = diff("@@\n-b\n+B\n");
    let by_block = format!("f\n{}", block("a", "A"));
    check(
        "a\nb\n",
        &[
            (
                "a diff after a block",
                format!("{by_block}{by_diff}"),
                REFUSED,
            ),
            (
                "a block after a diff",
                format!("{by_diff}\n{by_block}"),
                REFUSED,
            ),
            (
                "a diff after an envelope",
                update("-a\n+A\n") + &by_diff,
                REFUSED,
            ),
            ("a diff under Update File", update(&by_diff), REFUSED),
        ],
    );
}

#[test]
fn an_indented_marker_is_context_if_the_file_has_it() {
    let patch = update("@@\n-a\n+b\n *** Delete File: g\n");
    for (text, is_deleted) in [("a\n*** Delete File: g\n", false), ("a\n", true)] {
        let sandbox = Sandbox::with(&[("f", text), ("g", "g\n")]);
        sandbox.ok_with(&["patch"], &patch);
        assert_eq!(!sandbox.root.join("g").exists(), is_deleted);
    }
}

#[test]
fn words_above_a_block_name_no_new_file() {
    let sandbox = Sandbox::new();
    let new_file = |name| format!("{name}\n<<<<<<< SEARCH\n=======\nhi\n>>>>>>> REPLACE\n");
    sandbox.fails_with(REFUSED, &["patch"], new_file("Create the file"));
    sandbox.ok_with(&["patch"], new_file("./My Notes.md"));
    assert_eq!(sandbox.get("My Notes.md"), "hi\n");
}

#[test]
fn mailed_commits_apply_whatever_their_signature() {
    let mail = |from: u8, signature: &str| {
        let head = "From 0a1b Mon Sep 17 00:00:00 2001\nSubject: [PATCH] Count\n\n- up\n--- a/quoted\n+++ b/quoted\n@@\n-x\n---\n f | 2 +-\n\ndiff --git a/f b/f\n";
        format!(
            "{head}{}{signature}\n",
            diff(&format!("@@ -1 +1 @@\n-{from}\n+{}\n", from + 1))
        )
    };
    let sandbox = Sandbox::with(&[("f", "1\n")]);
    sandbox.ok_with(
        &["patch"],
        [
            mail(1, ""),
            mail(2, "-- \nRegards\n- me\n"),
            mail(3, "-- \n2.39.5\n"),
            mail(4, ""),
            mail(5, "").replace("Mon Sep 17 00:00:00 2001", "Thu Jan  1 00:00:00 1970"),
        ]
        .concat(),
    );
    assert_eq!(sandbox.get("f"), "6\n");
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
fn a_fence_does_not_hide_that_a_well_counted_diff_was_cut_off() {
    let fenced = |first_header: &str| {
        let hunks = format!("{first_header}\n-a\n+A\n@@ -2,2 +2,2 @@\n-b\n");
        format!("```diff\n{}```\n", diff(&hunks))
    };
    check(
        "a\nb\nc\n",
        &[
            ("its counts were right", fenced("@@ -1 +1 @@"), REFUSED),
            (
                "they were wrong before",
                fenced("@@ -1,2 +1,2 @@"),
                "A\nc\n",
            ),
        ],
    );
}

#[test]
fn a_diff_that_stops_in_an_added_line_is_refused_where_that_can_be_told() {
    let before = "a\nb\n\nc\n";
    let by_git = format!(
        "diff --git a/f b/f\nindex 1234567..89abcde 100644\n{}",
        diff("@@ -4 +4 @@\n-c\n+ne")
    );
    check(
        before,
        &[
            ("a program's", by_git.clone(), REFUSED),
            (
                "the file has more",
                diff("@@ -2,2 +2,2 @@\n-b\n+ne"),
                REFUSED,
            ),
            (
                "the file has more elsewhere",
                diff("@@ -40,2 +40,2 @@\n-a\n+ne"),
                REFUSED,
            ),
            (
                "the counts are met",
                diff("@@ -1 +1 @@\n-a\n+new"),
                "new\nb\n\nc\n",
            ),
            (
                "the file has no more",
                diff("@@ -4,9 +4,9 @@\n-c\n+new"),
                "a\nb\n\nnew\n",
            ),
        ],
    );
    // A shell takes the last newline off an argument.
    Sandbox::with(&[("f", before)]).ok(&["patch", &by_git]);
}

#[test]
fn a_reply_that_was_folded_or_cut_is_no_patch() {
    let sandbox = Sandbox::with(&[("f", &"old\n\n\n\n\n\n\n\n".repeat(3))]);
    let folded = sandbox.run(&["edit", "f", "old", "new", "--all", "--dry-run"]);
    sandbox.fails_with(REFUSED, &["patch"], folded.stdout);
}

/// The reply to each patch, under its name.
fn replies(patches: &[(&str, String)]) -> String {
    let sandbox = Sandbox::with(&[("f", TWINS)]);
    let mut all = String::new();
    for (name, patch) in patches {
        all += &format!("# {name}\n{}\n", sandbox.transcript_with(&["patch"], patch));
    }
    assert_eq!(sandbox.get("f"), TWINS);
    all
}

#[test]
fn what_a_malformed_patch_is_told() {
    snapshot!(replies(&[
        (
            "no End Patch",
            "*** Begin Patch\n*** Update File: f\n@@\n-def a():\n+def c():\n".into()
        ),
        ("no sign in an envelope", update("@@\n-def a():\noops\n")),
        ("cut off", diff("@@ -1,2 +1,2 @@\n def a():\n-    x = 1\n")),
        (
            "no sign on the first line",
            diff("@@ -1,2 +1,2 @@\ndef a():\n-    x = 1\n")
        ),
        (
            "no sign after a change",
            diff("@@\n-def a():\n+def c():\nx = 1\n+more\n")
        ),
        (
            "no sign after context",
            diff("@@\n def a():\nx = 1\n+more\n")
        ),
        ("no hunk", diff("")),
        (
            "the same lines twice",
            diff("@@\n-def a():\n+def b():\n@@\n-def a():\n+def c():\n")
        ),
        ("no file", "@@\n-1\n+2\n".into()),
        ("no patch", "nothing here".into()),
        ("CR alone", diff("@@\n-1\n+2\n").replace('\n', "\r")),
        ("indented", "  --- a/f\n  +++ b/f\n  @@ -1 +1 @@\n".into()),
        (
            "a diff in an envelope",
            format!("*** Begin Patch\n{}*** End Patch\n", diff("@@\n-1\n+2\n"))
        ),
    ]));
}

#[test]
fn what_an_unsupported_patch_is_told() {
    snapshot!(replies(&[
        ("binary", "diff --git a/p.png b/p.png\nindex 1..2 100644\nBinary files a/p.png and b/p.png differ\n".into()),
        ("combined", "diff --cc f\n--- a/f\n+++ b/f\n@@@ -1,0 -1,0 +1,1 @@@\n++one\n".into()),
        ("combined, without git's header", diff("@@@ -1,0 -1,0 +1,1 @@@\n++one\n")),
    ]));
}
