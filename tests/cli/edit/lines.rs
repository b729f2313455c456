//! Edits by line number, and edits on chosen lines.

use serde_json::json;

use super::tag;
use crate::sandbox::Sandbox;

const FOUR: &str = "1\r\n2\r\n3\r\n4";

#[test]
fn lines_are_replaced_inserted_and_deleted() {
    let cases = [
        ("f --lines 2-3 --new x", "1\r\nx\r\n4"),
        ("f:2-3 --new x", "1\r\nx\r\n4"),
        ("f --lines 3- --delete", "1\r\n2"),
        ("f --lines 1-4 --delete", ""),
        ("f:1,3 --delete", "2\r\n4"),
        ("f:3 f:4 --delete", "1\r\n2"),
        (
            "f --insert-after 0 --new x\ny\n",
            "x\r\ny\r\n1\r\n2\r\n3\r\n4",
        ),
        ("f --insert-after 4 --new x", "1\r\n2\r\n3\r\n4\r\nx"),
        ("f --append --new x", "1\r\n2\r\n3\r\n4\r\nx"),
    ];
    let sandbox = Sandbox::new();
    for (call, after) in cases {
        sandbox.put("f", FOUR);
        let call = format!("edit --tag {} {call}", tag(FOUR));
        sandbox.ok(&call.split(' ').collect::<Vec<_>>());
        assert_eq!(sandbox.get("f"), after, "{call}");
    }
}

#[test]
fn line_numbers_need_the_tag_and_the_lines() {
    let sandbox = Sandbox::with(&[("f", FOUR)]);
    let tag = tag(FOUR);
    sandbox.fails("tag_required", &["edit", "f:2", "--delete"]);
    sandbox.fails(
        "stale",
        &["edit", "f", "--lines", "1", "--delete", "--tag", "00000000"],
    );
    for lines in ["0", "5", "4-5", "5-", "1-18446744073709551614"] {
        sandbox.fails(
            "out_of_range",
            &["edit", "f", "--lines", lines, "--delete", "--tag", &tag],
        );
    }
    let overlapping = json!([{"lines": "1-2", "new": ""}, {"lines": 2, "new": "x"}]);
    sandbox.fails_with(
        "invalid_input",
        &["edit", "f", "-f"],
        overlapping.to_string(),
    );
}

#[test]
fn near_picks_one_place_by_the_lines_of_the_file_as_it_was() {
    let sandbox = Sandbox::with(&[("f", "x\n\nx\n")]);
    let tie = sandbox.fails("ambiguous", &["edit", "f", "x", "y", "--near", "2"]);
    assert_eq!(tie["lines"], json!([1, 3]));
    let edits = json!([{"insert_after": 0, "new": "1\n2"}, {"old": "x", "new": "y", "near": 3}]);
    sandbox.ok_with(&["edit", "f", "--force"], edits.to_string());
    assert_eq!(sandbox.get("f"), "1\n2\nx\n\ny\n");
}

#[test]
fn chosen_lines_of_several_files_need_no_tag() {
    let sandbox = Sandbox::with(&[("a", "x\nx\nx\nx\n"), ("b", "end\nx\n")]);
    sandbox.ok(&[
        "edit", "a:1", "b:1-2", "a:3-4", "--old", "x", "--new", "y\nz",
    ]);
    assert_eq!(sandbox.get("a"), "y\nz\nx\ny\nz\ny\nz\n");
    assert_eq!(sandbox.get("b"), "end\ny\nz\n");
}

#[test]
fn each_chosen_line_must_hold_the_old_text_once() {
    let sandbox = Sandbox::with(&[("a", "x\nend\nx\nx x\n"), ("b", "x\n")]);
    let cases = [
        ("no_match", "a:1,2"),
        ("no_match", "a:1-3"),
        ("ambiguous", "a:4"),
        ("out_of_range", "a:1,9"),
    ];
    for (code, address) in cases {
        sandbox.fails(code, &["edit", "b:1", address, "--old", "x", "--new", "y"]);
    }
    sandbox.ok(&["edit", "a:2-4", "x", "y", "--all"]);
    assert_eq!(sandbox.get("a"), "x\nend\ny\ny y\n");
}

#[test]
fn lines_that_end_in_cr_alone_have_no_numbers() {
    let sandbox = Sandbox::with(&[("f", "a\rb\r")]);
    sandbox.fails("unsupported", &["edit", "f:1", "--delete", "--force"]);
    sandbox.fails("unsupported", &["edit", "f:1", "b", "c"]);
    sandbox.ok(&["edit", "f", "b", "c"]);
    assert_eq!(sandbox.get("f"), "a\rc\r");
}
