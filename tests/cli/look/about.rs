//! `look --about`: plain words and bug reports.

use serde_json::json;

use super::shop;
use crate::sandbox::Sandbox;

#[test]
fn plain_words_find_a_definition() {
    let ws = shop();
    let words = "summing the prices of all items is wrong";
    assert_eq!(
        ws.ok(&["look", "--about", words])["excerpts"][0]["symbol"],
        "Cart.total"
    );
    assert_eq!(
        ws.ok_with(&["look", "--about", "-", "-l"], words)["files"],
        json!(["shop/cart.py"])
    );
    assert_eq!(
        ws.ok(&["look", "--about", "tax", "-l", "docs"])["files"],
        json!(["docs/tax.md"])
    );
}

#[test]
fn a_reports_first_line_and_paths_count_most() {
    let ws = Sandbox::with(&[
        ("app/a.go", "package app\nfunc parseHeader() {}\n"),
        ("app/b.go", "package app\nfunc closeSocket() {}\n"),
        ("app/one.go", "package app\nfunc one() { two(); retry() }\n"),
        ("app/two.go", "package app\nfunc two() { one(); retry() }\n"),
    ]);
    let cases = [
        (
            "the title",
            "Closing sockets hangs\nafter we parse a header",
            "app/b.go",
        ),
        (
            "a path",
            "One or two retries are lost\nat app/two.go:2",
            "app/two.go",
        ),
    ];
    for (case, report, expected) in cases {
        assert_eq!(
            ws.ok(&["look", "-l", "--about", report])["files"][0],
            expected,
            "{case}"
        );
    }
}

#[test]
fn generated_files_are_ranked_only_where_nothing_else_has_the_words() {
    let ws = Sandbox::with(&[
        ("a.js", "function retry() {}\n"),
        ("vendor/b.js", "function retry() { backOff() }\n"),
    ]);
    let reply = ws.ok(&["look", "-l", "--about", "retry"]);
    assert_eq!(reply["files"], json!(["a.js"]));
    let notes = reply["notes"].to_string();
    assert!(notes.contains("1 generated or vendored file"), "{notes}");
    let reply = ws.ok(&["look", "-l", "--about", "back off"]);
    assert_eq!(reply["files"], json!(["vendor/b.js"]));
}

#[test]
fn a_code_in_the_first_line_counts() {
    let ws = Sandbox::with(&[("a.py", "status = 200\n"), ("b.py", "status = 404\n")]);
    let files = |report| ws.ok(&["look", "-l", "--about", report])["files"].clone();
    assert_eq!(files("404"), json!(["b.py"]));
    assert_eq!(files("wrong status\nat line 404"), json!(["a.py", "b.py"]));
}

#[test]
fn an_address_confines_the_words() {
    let ws = shop();
    let status = |address| ws.run(&["look", "--about", "price", address]).status.code();
    assert_eq!(status("shop/cart.py:Cart.total"), Some(0));
    assert_eq!(status("shop/cart.py:1-6"), Some(1));
}
