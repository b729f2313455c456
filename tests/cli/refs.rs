//! `refs`.

use serde_json::json;

use crate::sandbox::{Sandbox, snapshot};

const CART: &str = r#"from tax import add_tax

class Cart:
    def total(self):
        """Calls add_tax."""
        return add_tax(self.net)  # add_tax rounds

    def show(self):
        print(self.total())

class Order:
    def total(self):
        return self.cart.total() + self.total()

HOOKS = [add_tax]
"#;

fn shop() -> Sandbox {
    Sandbox::with(&[
        ("cart.py", CART),
        ("tax.py", "def add_tax(net):\n    return net * 1.2\n"),
        (
            "report.py",
            "def report(rows):\n    print('add_tax', f'{rows.total()}')\n\nreport([])\n",
        ),
        ("README.md", "Use add_tax.\n"),
    ])
}

#[test]
fn uses_are_listed_under_their_definitions() {
    snapshot!(shop().session(&["refs add_tax"]));
}

#[test]
fn each_use_has_its_kind() {
    let refs = &shop().ok(&["refs", "add_tax"])["refs"];
    assert_eq!(
        *refs,
        json!([
            {"path": "cart.py", "line": 1, "text": "from tax import add_tax", "symbol": null, "kind": "import"},
            {
                "path": "cart.py", "line": 6, "text": "        return add_tax(self.net)  # add_tax rounds",
                "symbol": "Cart.total", "kind": "call"
            },
            {"path": "cart.py", "line": 15, "text": "HOOKS = [add_tax]", "symbol": "HOOKS", "kind": "other"},
        ])
    );
}

#[test]
fn a_qualified_name_is_grouped_by_receiver() {
    snapshot!(shop().session(&["refs Cart.total"]));
}

#[test]
fn callers_are_followed_upward_and_recursion_ends() {
    let ws = shop();
    snapshot!(ws.session(&["refs add_tax --depth 3"]));
    let call = &ws.ok(&["refs", "add_tax", "--depth", "3"])["refs"][1];
    let report = &call["callers"][2];
    assert_eq!(
        (&report["symbol"], &report["callers"][0]["line"]),
        (&json!("report"), &json!(4))
    );
}

#[test]
fn source_comes_before_tests_and_pages_add_up() {
    let ws = Sandbox::with(&[
        ("a_test.go", "package a\nfunc T() { f() }\n"),
        ("b.go", "package a\nfunc B() { f() }\n"),
    ]);
    let first = ws.ok(&["refs", "f", "--limit", "1"]);
    assert_eq!(
        (&first["refs"][0]["path"], &first["next"]),
        (&json!("b.go"), &json!({"offset": 1}))
    );
    assert_eq!(
        ws.ok(&["refs", "f", "--offset", "1"])["refs"][0]["path"],
        "a_test.go"
    );
}

#[test]
fn an_address_confines_the_list() {
    assert_eq!(shop().ok(&["refs", "total", "cart.py:Cart"])["total"], 1);
}

#[test]
fn an_empty_list_says_why() {
    snapshot!(shop().session(&["refs show", "refs a|b"]));
}

#[test]
fn text_in_another_encoding_is_named_until_the_encoding_is_given() {
    let ws = Sandbox::new();
    ws.put("a.py", b"pay('\xe9')\n");
    let notes = ws.ok(&["refs", "pay"])["notes"].to_string();
    assert!(
        notes.contains("a.py") && notes.contains("--encoding"),
        "{notes}"
    );
    let reply = ws.ok(&["refs", "pay", "--encoding", "latin1"]);
    assert_eq!(reply["refs"][0]["text"], "pay('é')");
    assert!(!reply.to_string().contains("--encoding"), "{reply}");
}

#[test]
fn a_use_belongs_to_the_function_that_holds_it_on_a_shared_line() {
    let ws = Sandbox::with(&[("a.js", "function a(){leaf()} function b(){}\n")]);
    assert_eq!(ws.ok(&["refs", "leaf"])["refs"][0]["symbol"], "a");
}

#[test]
fn a_shell_function_may_have_colons_in_its_name() {
    let ws = Sandbox::with(&[("a.sh", "log::info() {\n  echo\n}\nlog::info hi\n")]);
    let reply = ws.ok(&["refs", "log::info"]);
    assert_eq!(
        (&reply["total"], &reply["refs"][0]["line"]),
        (&json!(1), &json!(4))
    );
}
