//! `undo`: whole, by merge and by path; whose changes it takes, and in which folder.

use std::fs;
use std::io::Write;
use std::os::unix::fs::MetadataExt;

use proptest::prelude::*;

use crate::sandbox::{Sandbox, seeded, snapshot};

fn numbered_lines(count: usize) -> String {
    (1..=count)
        .map(|number| format!("line {number}\n"))
        .collect()
}

fn inode(sandbox: &Sandbox, path: &str) -> u64 {
    fs::metadata(sandbox.root.join(path)).unwrap().ino()
}

#[test]
fn later_work_on_the_same_line_is_kept_unless_forced_and_that_can_be_undone() {
    let sandbox = Sandbox::with(&[("f", "1\n")]);
    sandbox.ok(&["edit", "f", "1", "2"]);
    sandbox.put("f", "mine\n");
    sandbox.fails("stale", &["undo"]);
    let undo = sandbox.ok(&["undo", "--force"]);
    assert_eq!(sandbox.get("f"), "1\n");
    sandbox.fails("stale", &["undo", "1"]);
    sandbox.ok(&["undo", undo["id"].as_str().unwrap()]);
    assert_eq!(sandbox.get("f"), "mine\n");
    let history = sandbox.ok(&["history"]);
    let changes = history["changes"].as_array().unwrap();
    let undone: Vec<_> = changes
        .iter()
        .map(|change| change["undone"] == true)
        .collect();
    assert_eq!(undone, [false, true, false]);
}

#[test]
fn later_changes_elsewhere_in_the_file_are_merged() {
    // Each starts from "a b c d", which a change has made "a B c d".
    let cases = [
        ("a line far off", "a\nB\nc\nD\n", Some("a\nb\nc\nD\n")),
        ("the next line", "a\nB\nC\nd\n", Some("a\nb\nC\nd\n")),
        (
            "lines added above",
            "0\na\nB\nc\nd\n",
            Some("0\na\nb\nc\nd\n"),
        ),
        (
            "the final newline removed",
            "a\nB\nc\nd",
            Some("a\nb\nc\nd"),
        ),
        (
            "taken back by hand, and more",
            "a\nb\nc\nD\n",
            Some("a\nb\nc\nD\n"),
        ),
        ("the same line", "a\nB!\nc\nd\n", None),
        ("the line removed", "a\nc\nd\n", None),
        ("a line added right after it", "a\nB\nB2\nc\nd\n", None),
    ];
    for (case, later, expected) in cases {
        let sandbox = Sandbox::with(&[("f", "a\nb\nc\nd\n")]);
        sandbox.ok(&["edit", "f", "b", "B"]);
        sandbox.put("f", later);
        let reply = sandbox.json(&["undo"]);
        assert_eq!(
            reply["error"]["code"] == "stale",
            expected.is_none(),
            "{case}"
        );
        assert_eq!(sandbox.get("f"), expected.unwrap_or(later), "{case}");
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn edits_of_different_lines_can_be_undone_in_any_order(
        order in Just(vec![1usize, 2, 3, 4]).prop_shuffle(),
        lengths in prop::collection::vec(0..3usize, 4),
        ending in prop::sample::select(vec!["\n", "\r\n"]),
    ) {
        let original = numbered_lines(9).replace('\n', ending);
        let sandbox = Sandbox::with(&[("f", &original)]);
        let mut expected = original.clone();
        let mut edits = Vec::new();
        for (id, length) in (1..).zip(lengths) {
            let old = format!("line {}{ending}", 2 * id);
            let new = format!("edit {id}{ending}").repeat(length);
            let anchor = format!("line {}{ending}", 2 * id - 1);
            let edit = (format!("{anchor}{old}"), format!("{anchor}{new}"));
            expected = expected.replace(&edit.0, &edit.1);
            sandbox.ok(&["write", "f", "--content", &expected]);
            edits.push(edit);
        }
        for id in order {
            sandbox.ok(&["undo", &id.to_string()]);
            let (old, new) = &edits[id - 1];
            expected = expected.replace(new, old);
            prop_assert_eq!(sandbox.get("f"), expected.as_str());
        }
        prop_assert_eq!(expected, original);
    }
}

#[test]
fn force_names_what_it_erases() {
    let mut sandbox = Sandbox::with(&[("f", "1\n"), ("g", "1\n")]);
    sandbox.ok(&["edit", ".", "1", "2", "--all"]);
    sandbox.env.insert("AT_AGENT", "reviewer".into());
    sandbox.ok(&["edit", "f", "2", "3"]);
    let by_a_change = sandbox.session(&["undo 1"]);
    sandbox.put("g", "by hand\n");
    snapshot!(by_a_change + "\n" + &sandbox.session(&["undo 1", "undo 1 --force -q"]));
}

#[test]
fn what_force_has_erased_counts_as_undone_until_that_is_undone() {
    let sandbox = Sandbox::with(&[("f", "1\n"), ("g", "2\n")]);
    sandbox.ok(&["edit", "f", "1", "2"]);
    sandbox.ok(&["edit", ".", "2", "3", "--all"]);
    sandbox.ok(&["edit", "f", "3", "4"]);
    let before = sandbox.ok(&["diff"]);
    sandbox.ok(&["undo", "1", "--force"]);
    let diff = sandbox.ok(&["diff"]);
    assert_eq!(diff["total"], 1);
    assert_eq!(diff["changes"][0]["path"], "g");

    sandbox.ok(&["undo", "4"]);
    assert_eq!(sandbox.ok(&["diff"]), before);
    sandbox.ok(&["undo", "1", "--force"]);
    sandbox.ok(&["undo"]);
    assert_eq!(["f", "g"].map(|name| sandbox.get(name)), ["1\n", "2\n"]);
    sandbox.fails("not_found", &["undo"]);
}

#[test]
fn an_edit_is_undone_where_its_file_has_been_moved_to() {
    let sandbox = Sandbox::with(&[("d/f", "a\nb\nc\n")]);
    sandbox.ok(&["edit", "d/f", "a", "A"]);
    sandbox.ok(&["mv", "d", "e"]);
    sandbox.ok(&["mv", "e/f", "g"]);
    sandbox.ok(&["edit", "g", "c", "C"]);
    sandbox.ok(&["write", "d/f", "another\n"]);
    sandbox.ok(&["undo", "1"]);
    assert_eq!(
        sandbox.tree(),
        Sandbox::with(&[("g", "a\nb\nC\n"), ("d/f", "another\n")]).tree()
    );
}

#[test]
fn an_undo_shows_no_secret_under_its_new_name() {
    let sandbox = Sandbox::with(&[(".env", "A=1\nKEY=hunter\n")]);
    sandbox.ok(&["edit", ".env", "1", "2"]);
    sandbox.ok(&["mv", ".env", "plain"]);
    assert!(!sandbox.session(&["undo 1"]).contains("hunter"));
    assert_eq!(sandbox.get("plain"), "A=1\nKEY=hunter\n");
}

#[test]
fn a_move_is_stale_in_a_folder_that_has_been_made_anew() {
    let cases = [
        ("the folder itself was moved", ["mv", "lib", "src"]),
        ("a file was moved into it", ["mv", "lib/a", "src/main.c"]),
    ];
    for (case, call) in cases {
        let sandbox = Sandbox::with(&[("lib/a", "a\n")]);
        sandbox.ok(&call);
        fs::remove_dir_all(sandbox.root.join("src")).unwrap();
        // The clock of a file system moves in ticks.
        std::thread::sleep(std::time::Duration::from_millis(20));
        sandbox.put("src/main.c", "another project\n");
        if fs::metadata(&sandbox.root).unwrap().created().is_ok() {
            let error = sandbox.fails("stale", &["undo"]);
            assert!(error.to_string().contains("made anew"), "{case}");
        }
    }
}

#[test]
fn a_folder_that_an_undo_has_brought_back_is_the_same_folder() {
    let sandbox = Sandbox::with(&[("lib/a", "a\n")]);
    sandbox.ok(&["mv", "lib", "src"]);
    sandbox.ok(&["rm", "-r", "src"]);
    sandbox.ok(&["undo"]);
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.tree(), Sandbox::with(&[("lib/a", "a\n")]).tree());
}

#[test]
fn a_path_takes_back_one_file_and_leaves_the_rest_to_undo() {
    let sandbox = Sandbox::with(&[("f", "old\n"), ("d/g", "old\n"), ("h", "h\n")]);
    sandbox.ok(&["edit", ".", "old", "new", "--all"]);
    sandbox.ok(&["edit", "h", "h", "H"]);
    sandbox.fails("not_found", &["undo", "1", "--path", "h"]);
    sandbox.ok(&["undo", "--path", "f"]);
    assert_eq!(
        ["f", "d/g", "h"].map(|name| sandbox.get(name)),
        ["old\n", "new\n", "H\n"]
    );
    sandbox.fails("not_found", &["undo", "1", "--path", "f"]);
    sandbox.put("f", "mine\n");
    sandbox.ok(&["undo", "1", "--path", "d"]);
    assert_eq!(
        ["f", "d/g"].map(|name| sandbox.get(name)),
        ["mine\n", "old\n"]
    );
    sandbox.fails("stale", &["undo", "1"]);
}

#[test]
fn a_path_reaches_into_a_folder_that_was_removed_or_copied_but_not_one_that_was_moved() {
    let sandbox = Sandbox::with(&[("d/a", "a"), ("d/e/b", "b"), ("d/e/c", "c")]);
    let original = sandbox.tree();
    sandbox.ok(&["rm", "-r", "d"]);
    sandbox.ok(&["undo", "--path", "d/e/b"]);
    assert_eq!(sandbox.tree(), Sandbox::with(&[("d/e/b", "b")]).tree());
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.tree(), original);

    sandbox.ok(&["cp", "-r", "d", "copy"]);
    sandbox.ok(&["undo", "--path", "copy/e/b"]);
    assert!(sandbox.root.join("copy/e/c").exists() && !sandbox.root.join("copy/e/b").exists());
    sandbox.ok(&["undo"]);
    assert!(!sandbox.root.join("copy").exists());

    let moved = sandbox.ok(&["mv", "d", "m"]);
    sandbox.fails(
        "unsupported",
        &["undo", moved["id"].as_str().unwrap(), "--path", "m/a"],
    );
}

#[test]
fn a_moved_file_goes_back_with_its_later_changes_unless_its_path_is_taken() {
    let sandbox = Sandbox::with(&[("f", "1\n")]);
    sandbox.ok(&["mv", "f", "h"]);
    sandbox.put("h", "2\n");
    sandbox.put("f", "new");
    let error = sandbox.fails("stale", &["undo"]);
    assert!(error["message"].as_str().unwrap().ends_with(": f"));
    fs::remove_file(sandbox.root.join("f")).unwrap();
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.tree(), Sandbox::with(&[("f", "2\n")]).tree());
}

#[test]
fn an_append_and_its_undo_keep_the_inode_and_journal_only_the_text() {
    let log = "line\n".repeat(400_000);
    let sandbox = Sandbox::with(&[("log", &log)]);
    let before = inode(&sandbox, "log");
    let reply = sandbox.ok(&["write", "log", "--append", "--content", "note\n"]);
    assert_eq!(
        reply["changes"][0]["tag"],
        sandbox.ok(&["read", "log:1"])["files"][0]["tag"]
    );
    sandbox.ok(&["edit", "log", "--append", "--new", "more\n"]);
    assert!(sandbox.get("log") == format!("{log}note\nmore\n"));
    for call in [&["undo"][..], &["undo"], &["undo", "4"]] {
        sandbox.ok(call);
    }
    assert!(sandbox.get("log") == format!("{log}note\n"));
    assert_eq!(inode(&sandbox, "log"), before);
    for record in fs::read_dir(crate::journal::folder(&sandbox)).unwrap() {
        assert!(record.unwrap().metadata().unwrap().len() < 1000);
    }
}

#[test]
fn an_append_to_a_large_file_takes_its_encoding_and_line_ending() {
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let text = "déjà 😀\r\n".repeat(30_000);
    let cases = [
        (
            "UTF-8",
            text.clone().into_bytes(),
            "é\r\n".as_bytes().to_vec(),
        ),
        ("UTF-16", utf16(&format!("\u{feff}{text}")), utf16("é\r\n")),
        (
            "one long line",
            "é".repeat(100_001).into_bytes(),
            "é\n".as_bytes().to_vec(),
        ),
    ];
    let sandbox = Sandbox::new();
    for (case, old, added) in cases {
        sandbox.put("f", &old);
        sandbox.ok(&["write", "f", "--append", "--content", "é\n"]);
        assert!(sandbox.bytes("f") == [old, added].concat(), "{case}");
    }
}

#[test]
fn an_append_is_stale_once_the_file_has_grown_and_force_keeps_the_later_lines() {
    let sandbox = Sandbox::with(&[("log", "first\n")]);
    let mut logger = fs::File::options()
        .append(true)
        .open(sandbox.root.join("log"))
        .unwrap();
    sandbox.ok(&["write", "log", "--append", "--content", "note\n"]);
    logger.write_all(b"note\n").unwrap();
    sandbox.fails("stale", &["undo"]);
    sandbox.ok(&["undo", "--force"]);
    logger.write_all(b"last\n").unwrap();
    assert_eq!(sandbox.get("log"), "first\nnote\nlast\n");
}

#[test]
fn a_removed_hard_link_is_linked_again() {
    let sandbox = Sandbox::with(&[("a", "1\n"), ("d/x", "x\n")]);
    fs::hard_link(sandbox.root.join("a"), sandbox.root.join("twin")).unwrap();
    fs::hard_link(sandbox.root.join("d/x"), sandbox.root.join("d/y")).unwrap();
    sandbox.ok(&["edit", "a", "1", "2"]);
    sandbox.ok(&["rm", "-r", "a", "d"]);
    sandbox.ok(&["undo"]);
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.get("twin"), "1\n");
    assert_eq!(inode(&sandbox, "a"), inode(&sandbox, "twin"));
    assert_eq!(inode(&sandbox, "d/x"), inode(&sandbox, "d/y"));
}

#[test]
fn an_edit_is_not_half_undone_when_its_twin_is_out_of_reach() {
    let sandbox = Sandbox::with(&[("a", "1\n")]);
    fs::hard_link(sandbox.root.join("a"), sandbox.base.join("twin")).unwrap();
    sandbox.ok(&["edit", "a", "1", "2"]);
    sandbox.ok(&["rm", "a"]);
    assert!(
        sandbox.ok(&["undo"])["notes"]
            .to_string()
            .contains("hard links")
    );
    assert!(
        sandbox
            .fails("stale", &["undo"])
            .to_string()
            .contains("hard links")
    );
}

#[test]
fn only_the_callers_own_changes_are_taken() {
    for variable in ["AT_AGENT", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"] {
        let mut sandbox = Sandbox::new();
        for agent in ["one", "two"] {
            sandbox.env.insert(variable, agent.into());
            sandbox.ok(&["write", agent, "x"]);
        }
        sandbox.env.insert(variable, "one".into());
        sandbox.ok(&["undo"]);
        sandbox.fails("not_found", &["undo"]);
        assert_eq!(
            sandbox.tree(),
            Sandbox::with(&[("two", "x")]).tree(),
            "{variable}"
        );
    }
}

#[test]
fn a_label_that_is_given_beats_that_of_the_host() {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("CODEX_THREAD_ID", "thread".into());
    sandbox.env.insert("AT_AGENT", "given".into());
    sandbox.ok(&["mkdir", "d"]);
    assert_eq!(sandbox.ok(&["history"])["changes"][0]["agent"], "given");
}

#[test]
fn a_change_stays_with_its_folder() {
    let sandbox = Sandbox::with(&[("lib/a", "a\n")]);
    sandbox.ok(&["mv", "lib", "src"]);
    let away = sandbox.base.join("away");
    fs::rename(&sandbox.root, &away).unwrap();
    sandbox.put("src/main.c", "another project\n");
    sandbox.fails("not_found", &["undo"]);
    sandbox.fails("not_found", &["undo", "--force"]);
    sandbox.fails("stale", &["undo", "1"]);
    assert_eq!(sandbox.ok(&["diff"])["total"], 0);

    fs::remove_dir_all(&sandbox.root).unwrap();
    fs::rename(&away, &sandbox.root).unwrap();
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.get("lib/a"), "a\n");
}

#[test]
fn a_removed_socket_does_not_block_undo() {
    let sandbox = Sandbox::with(&[("f", "f")]);
    std::os::unix::net::UnixListener::bind(sandbox.root.join("s")).unwrap();
    sandbox.ok(&["rm", "f", "s"]);
    assert!(
        sandbox.ok(&["undo"])["notes"]
            .to_string()
            .contains("not made again")
    );
    assert_eq!(sandbox.get("f"), "f");
}

#[test]
fn a_folder_made_again_has_the_mode_that_was_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["mkdir", "-v", "-m", "777", "d"]);
    sandbox.ok(&["undo"]);
    sandbox.ok(&["undo", "2"]);
    assert_eq!(sandbox.ok(&["stat", "d"])["entries"][0]["mode"], "777");
}
