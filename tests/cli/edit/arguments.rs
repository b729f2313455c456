//! Every argument of an edit is used or refused.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn a_flag_of_another_kind_of_edit_is_refused() {
    let sandbox = Sandbox::with(&[("m.py", "def f():\n    a = 1\n"), ("g", "a\n")]);
    let calls = [
        "m.py --append --new x --in f",
        "m.py --append --new x --count 7",
        "m.py --append --delete",
        "m.py --lines 1 --new x --all",
        "m.py --lines 1 --new x --regex",
        "m.py --lines 1,2 --delete",
        "m.py --lines 1",
        "m.py --insert-after 1 --new x -w",
        "m.py --insert-after 1 --new x --near 1",
        "m.py --old a --lines 1 --new x",
        "m.py --old a --new x --delete",
        "m.py --old a --new x --near 1 --all",
        "m.py --old a --new x -g *.rs",
        "m.py:1 --append --new x",
        "m.py:1,2 --new x",
        "m.py:2 --old a --new x --in f",
        "m.py g --lines 1 --delete",
    ];
    for call in calls {
        let call = format!("edit -f {call}");
        sandbox.fails("usage", &call.split(' ').collect::<Vec<_>>());
    }
}

#[test]
fn what_stdin_holds_takes_no_flag_that_it_cannot_use() {
    let sandbox = Sandbox::with(&[("f", "a\n")]);
    let by_lines = json!([{"lines": 1, "new": "b"}]).to_string();
    for input in ["@@ -1 +1 @@\n-a\n+b\n", &by_lines] {
        sandbox.fails_with("usage", &["edit", "f", "-f", "--all"], input);
    }
    let stray = json!([{"append": true, "new": "b", "regex": true}]);
    sandbox.fails_with("usage", &["edit", "f"], stray.to_string());
}

#[test]
fn a_list_may_have_blank_fields_and_a_fence() {
    let sandbox = Sandbox::with(&[("f", "a\nb\nc\n")]);
    let list = json!([
        {"old": "a", "new": "", "lines": "", "insert_after": 0, "count": 0, "in": null, "delete": false},
        {"old": "", "new": "", "lines": [2, 3], "near": 0, "all": false, "delete": true},
        {"old": "", "new": "top", "lines": null, "insert_after": 0},
    ]);
    sandbox.ok_with(&["edit", "f", "-f"], format!("```json\n{list}\n```\n"));
    assert_eq!(sandbox.get("f"), "top\n\n");
}

#[test]
fn flags_work_as_first_guessed() {
    let sandbox = Sandbox::with(&[("f", "a a\n")]);
    sandbox.ok(&["edit", "f", "a", "b", "--replace-all", "--preview"]);
    assert_eq!(sandbox.get("f"), "a a\n");
    sandbox.ok(&["edit", "f", "a", "b", "--replace-all"]);
    assert_eq!(sandbox.get("f"), "b b\n");
}
