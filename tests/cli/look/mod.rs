//! `look`: what comes first, and what a reply holds.

mod about;
mod long_code;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, snapshot};

const CART: &str = r#"from shop.tax import add_tax


class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self):
        """The total price, before add_tax rounds it."""
        net = sum(item.price for item in self.items)
        return add_tax(net)
"#;

fn shop() -> Sandbox {
    let ws = Sandbox::with(&[
        ("shop/cart.py", CART),
        (
            "shop/tax.py",
            "def add_tax(net):\n    return round(net * 1.2)\n",
        ),
        ("docs/tax.md", &"Call add_tax for this.\n".repeat(300)),
    ]);
    for n in 0..40 {
        ws.put(
            format!("a_tests/test_{n:02}.py"),
            "def test_it():\n    assert add_tax(1)\n",
        );
    }
    ws
}

fn stdout(ws: &Sandbox, args: &[&str]) -> String {
    String::from_utf8(ws.run(args).stdout).unwrap()
}

/// The path, first and last line of each excerpt.
fn places(reply: &Value) -> Vec<String> {
    let place = |run: &Value| {
        format!(
            "{}:{}-{}",
            run["path"].as_str().unwrap(),
            run["start_line"],
            run["end_line"]
        )
    };
    reply["excerpts"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect()
}

#[test]
fn code_comes_first_then_lines_then_files() {
    snapshot!(shop().session(&["look add_tax"]));
}

#[test]
fn an_excerpt_is_what_read_gives() {
    let ws = shop();
    let excerpt = &ws.ok(&["look", "def total"])["excerpts"][0];
    let read = &ws.ok(&["read", "shop/cart.py:Cart.total"])["files"][0];
    for field in ["path", "start_line", "end_line", "tag", "content"] {
        assert_eq!(excerpt[field], read[field], "{field}");
    }
    assert_eq!(excerpt["symbol"], "Cart.total");
}

#[test]
fn a_small_question_gets_a_small_answer() {
    let reply = shop().ok(&["look", "def total"]);
    assert_eq!(places(&reply), ["shop/cart.py:8-11"]);
    assert_eq!(
        (&reply["total"], &reply["truncated"]),
        (&json!(1), &json!(false))
    );
}

#[test]
fn the_best_file_comes_first() {
    let uses = "fn other() {\n    common();\n    common();\n}\n";
    let cases = [
        (
            "a definition before uses",
            "common",
            ("z.rs", "fn common() {}\n"),
        ),
        (
            "a rare alternative before a common one",
            "common|rare",
            ("z.rs", "fn f() { rare(); }\n"),
        ),
        (
            "the same inside a group",
            r"\b(common|rare)\(",
            ("z.rs", "fn f() { rare(); }\n"),
        ),
        (
            "source before all else",
            "only",
            ("z.rs", "fn f() { only(); }\n"),
        ),
    ];
    for (case, pattern, (path, text)) in cases {
        let ws = Sandbox::with(&[("a.rs", uses), ("b.rs", uses), (path, text)]);
        for lesser in ["docs/a.md", "tests/a.rs", "vendor/a.rs"] {
            ws.put(lesser, "fn f() { only(); }\n");
        }
        assert_eq!(ws.ok(&["look", "-l", pattern])["files"][0], path, "{case}");
        assert_eq!(
            ws.ok(&["look", pattern])["excerpts"][0]["path"],
            path,
            "{case}"
        );
    }
}

#[test]
fn a_name_in_capitals_is_taken_for_docs() {
    let ws = Sandbox::with(&[
        ("PKG-INFO", "only\n"),
        ("CODE_OF_CONDUCT", "only\n"),
        ("tests/a.rs", "fn f() { only(); }\n"),
    ]);
    assert_eq!(ws.ok(&["look", "-l", "only"])["files"][0], "tests/a.rs");
}

#[test]
fn no_number_of_uses_outweighs_a_definition() {
    let ws = Sandbox::with(&[("z.py", "def pay():\n    pass\n")]);
    let longer_names: String = (0..200)
        .map(|n| format!("def pay_{n}(): pay()\n"))
        .collect();
    for n in 0..10 {
        ws.put(format!("a{n}.py"), &longer_names);
    }
    assert_eq!(ws.ok(&["look", "-l", "pay"])["files"][0], "z.py");
    assert_eq!(places(&ws.ok(&["look", "pay"]))[0], "z.py:1-2");
}

#[test]
fn text_in_another_encoding_is_named() {
    let ws = Sandbox::new();
    ws.put("a.py", b"pay('\xe9')\n");
    let notes = ws.ok(&["look", "pay"])["notes"].to_string();
    assert!(
        notes.contains("a.py") && notes.contains("--encoding"),
        "{notes}"
    );
}

#[test]
fn tests_inside_a_source_file_come_after_its_code() {
    let source =
        "#[cfg(test)]\nmod checks {\n    fn check() { add(); add(); }\n}\nfn run() { add(); }\n";
    let reply = Sandbox::with(&[("a.rs", source)]).ok(&["look", "add"]);
    assert_eq!(reply["excerpts"][0]["symbol"], "run");
}

#[test]
fn an_import_is_one_line_and_no_excerpt() {
    let ws = Sandbox::with(&[
        ("a.py", "def pay(): pass\n"),
        ("b.py", "import os\nfrom a import (\n    pay,\n)\n"),
    ]);
    let reply = ws.ok(&["look", "pay"]);
    assert_eq!(places(&reply), ["a.py:1-1"]);
    assert_eq!(reply["matches"][0]["line"], 3);
}

#[test]
fn a_folder_that_is_missing_is_an_error_with_an_answer() {
    snapshot!(shop().session(&["look def.total src"]));
}

#[test]
fn it_takes_greps_readings_and_addresses() {
    let ws = shop();
    assert_eq!(
        places(&ws.ok(&["look", r"def total\|nothing"])),
        ["shop/cart.py:8-11"]
    );
    assert_eq!(
        places(&ws.ok(&["look", "items", "shop/cart.py:add"])),
        ["shop/cart.py:5-6"]
    );
    assert_eq!(
        places(&ws.ok(&["look", "--defs", "Cart.add"])),
        ["shop/cart.py:5-6"]
    );
}

#[test]
fn a_name_in_the_wrong_case_is_found_unless_a_flag_settles_the_case() {
    snapshot!(shop().session(&[
        "look Def.Total",
        r"look Def.Total\|nothing",
        "look Def.Total --case-sensitive"
    ]));
}

#[test]
fn a_qualified_name_leads_to_its_definition() {
    let ws = Sandbox::with(&[
        (
            "cart.rs",
            "impl Cart {\n    fn new() {}\n    fn total() {}\n}\n",
        ),
        ("main.rs", "fn total() {\n    Cart::new();\n}\n"),
    ]);
    snapshot!(ws.session(&["look Cart.total", "look Cart::new", "look Order.total"]));
}

#[test]
fn a_qualified_name_is_found_however_its_line_looks() {
    let ws = Sandbox::with(&[
        ("a.rb", "class Cart\n  def empty?\n  end\nend\n"),
        (
            "b.cs",
            "class Cart\n{\n    void IDisposable.Dispose() { }\n}\n",
        ),
    ]);
    for (name, path) in [("Cart#empty?", "a.rb"), ("Cart.Dispose", "b.cs")] {
        assert_eq!(
            ws.ok(&["look", "-l", name])["files"],
            json!([path]),
            "{name}"
        );
    }
}

#[test]
fn each_function_that_is_named_is_shown_before_the_uses_of_another() {
    let user = |n| format!("def user_{n}():\n    return first()\n\n");
    let users: String = (0..20).map(user).collect();
    let body = "    work_through_the_next_part_of_it()\n".repeat(150);
    let source = format!("def first():\n    pass\n\n{users}def second():\n{body}");
    let ws = Sandbox::with(&[("a.py", &source), ("b.py", &"second()\n".repeat(200))]);
    let reply = ws.ok(&["look", "first|second"]);
    assert_eq!(places(&reply)[..2], ["a.py:1-2", "a.py:64-214"]);
}

#[test]
fn a_reply_keeps_to_the_size_asked_for() {
    let ws = shop();
    for format in [&[][..], &["--json"]] {
        let output = ws.run(&[&["look", "add_tax", "--max-bytes", "900"], format].concat());
        assert!(
            output.stdout.len() + output.stderr.len() <= 900,
            "{output:?}"
        );
        assert!(
            String::from_utf8(output.stdout)
                .unwrap()
                .contains("round(net * 1.2)")
        );
    }
}

#[test]
fn a_question_that_cannot_be_answered_is_told_why() {
    let ws = shop();
    snapshot!(ws.session(&[
        "look absent",
        "look --about zzyzx",
        "look --about ?",
        "look --about tax -w",
        "look tax -C3"
    ]));
    let reply = ws.ok_with(
        &["look", "--about", "-"],
        "the price of many items ".repeat(50_000),
    );
    assert!(
        reply["notes"]
            .to_string()
            .contains("only the first 1000 words")
    );
}

#[test]
fn secrets_and_denied_files_are_never_shown() {
    let ws = Sandbox::with(&[
        (".at.toml", "deny = ['vault/**']\n"),
        ("vault/a.py", "def key():\n    return 'hunter2'\n"),
        (".env", "key=hunter2\n"),
        (".envrc", "#!/bin/bash\nkey hunter2\n"),
        ("b.py", "key()\n"),
    ]);
    for call in [
        &["look", "key"][..],
        &["look", "--about", "key"],
        &["refs", "key"],
    ] {
        let said = ws.transcript(call);
        assert!(
            said.contains("key()") && !said.contains("hunter2"),
            "{said}"
        );
    }
    assert!(stdout(&ws, &["look", "key", ".env"]).contains("hunter2"));
}
