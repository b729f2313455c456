//! How `look` shows code that is too long to show whole.

use serde_json::json;

use super::{places, stdout};
use crate::sandbox::{Sandbox, snapshot};

#[test]
fn a_long_class_is_its_head_and_outline() {
    let method = |n| format!("    def step_{n}(self):\n{}", "        work()\n".repeat(50));
    let ws = Sandbox::with(&[(
        "big.py",
        &format!("class Big:\n{}", (0..40).map(method).collect::<String>()),
    )]);
    let text = stdout(&ws, &["look", "class Big"]);
    assert!(
        text.contains("-2041 left out]\n") && text.contains("\n1991-2041\tdef step_39(self)\n"),
        "{text}"
    );
    assert!(text.len() < 8500);
}

#[test]
fn a_long_function_is_its_signature_and_the_lines_round_each_match() {
    let filler = "\twork();\n".repeat(500);
    let ws = Sandbox::with(&[(
        "a.c",
        &format!("int run(int a,\n\tint b)\n{{\n{filler}\tneedle();\n{filler}}}\n"),
    )]);
    let reply = ws.ok(&["look", "needle"]);
    assert_eq!(places(&reply), ["a.c:1-3", "a.c:484-524"]);
    assert_eq!(
        reply["excerpts"][0]["left_out"],
        json!([[4, 483], [525, 1005]])
    );
}

#[test]
fn a_member_that_is_shown_is_not_said_to_be_left_out() {
    let method = |n| format!("    def step_{n}(self):\n{}", "        work()\n".repeat(50));
    let class = format!("class Big:\n{}", (0..40).map(method).collect::<String>());
    let text = stdout(
        &Sandbox::with(&[("big.py", &class)]),
        &["look", "class Big|def step_30"],
    );
    assert!(text.contains("-1531 left out]\n"), "{text}");
    assert!(text.contains("\n1532\t    def step_30(self):\n"), "{text}");
    assert!(text.contains("\n[1583-2041 left out]\n"), "{text}");
    assert_eq!(text.matches("step_30").count(), 1);
}

#[test]
fn a_gap_of_a_line_or_two_is_shown() {
    let filler = "\twork();\n".repeat(900);
    let source = format!(
        "// Runs.\nint run()\n{{\n{filler}\tneedle();\n{}}}\n",
        "\tf();\n".repeat(21)
    );
    let reply = Sandbox::with(&[("a.c", &source)]).ok(&["look", "needle"]);
    assert_eq!(places(&reply), ["a.c:1-3", "a.c:884-926"]);
}

#[test]
fn a_small_gap_between_the_members_of_a_class_is_shown() {
    let filler = "    def idle(self):\n        pass\n\n".repeat(400);
    let user = "    def user(self):\n        return needle\n\n";
    let source = format!("class Shop:\n    needle = 1\n{filler}{user}{user}{filler}");
    let said = stdout(&Sandbox::with(&[("a.py", &source)]), &["look", "needle"]);
    assert!(
        said.contains("return needle\n1205\t\n1206\t    def user"),
        "{said}"
    );
}

#[test]
fn a_long_doc_comment_is_folded() {
    let rust = format!("{}fn folded() {{}}\n", "/// Words.\n".repeat(30));
    let python = format!(
        "def folded():\n    \"\"\"Title.\n{}    \"\"\"\n    pass\n",
        "    Words.\n".repeat(80)
    );
    snapshot!(Sandbox::with(&[("a.rs", &rust), ("b.py", &python)]).session(&["look folded"]));
}

#[test]
fn a_file_with_no_usable_structure_gets_lines_round_its_matches() {
    let lines = "x\n".repeat(20);
    let huge = "some padding\n".repeat(400_000);
    let cases = [
        (
            "no grammar",
            "a.conf",
            format!("{lines}needle\n{lines}"),
            "a.conf:18-24",
        ),
        (
            "no parse",
            "a.py",
            format!("{lines}))) needle (((\n{lines}"),
            "a.py:18-24",
        ),
        (
            "minified",
            "a.js",
            format!("{0}needle();{0}", "function f(){};".repeat(5000)),
            "a.js:1-1",
        ),
        (
            "huge",
            "a.log",
            format!("{huge}needle\n{lines}"),
            "a.log:399998-400004",
        ),
    ];
    for (case, path, text, expected) in cases {
        let reply = Sandbox::with(&[(path, &text)]).ok(&["look", "needle"]);
        assert_eq!(places(&reply), [expected], "{case}");
        let content = reply["excerpts"][0]["content"].as_str().unwrap();
        assert!(content.contains("needle") && content.len() < 400, "{case}");
    }
}

#[test]
fn long_definitions_that_are_named_share_the_room() {
    let class = |name: &str| {
        let method = |n| format!("    def {name}_method_{n}(self):\n        pass\n\n");
        format!(
            "class {name}:\n{}",
            (0..400).map(method).collect::<String>()
        )
    };
    let ws = Sandbox::with(&[
        ("a.py", &class("Cart")),
        ("b.py", &class("Order")),
        ("c.py", "def total():\n    return 0\n"),
    ]);
    let said = stdout(&ws, &["look", "class Cart|class Order|total"]);
    for line in ["1\tclass Cart:", "1\tclass Order:", "2\t    return 0"] {
        assert!(said.contains(line), "{said}");
    }
    assert!(said.len() < 8500);
    let said = stdout(&ws, &["look", "class Cart|return 0"]);
    assert!(said.contains("1\tdef total():"), "{said}");
}
