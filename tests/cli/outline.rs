//! Outlines, symbols, and `grep` by definition.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, snapshot};

/// A workspace with the same small program in every language.
fn samples() -> Sandbox {
    let ws = Sandbox::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples"))
        .unwrap()
        .flatten()
    {
        ws.put(file.file_name(), fs::read(file.path()).unwrap());
    }
    ws
}

fn column(list: &Value, name: &str) -> Vec<Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[name].clone())
        .collect()
}

fn steps(count: usize, lines_each: usize) -> String {
    (0..count)
        .map(|n| format!("def step_{n}():\n{}", "    work()\n".repeat(lines_each)))
        .collect()
}

#[test]
fn every_language_has_an_outline() {
    snapshot!(samples().session(&["read . --outline"]));
}

#[test]
fn a_symbol_comes_with_its_comment_and_decorators() {
    snapshot!(samples().session(&[
        "read cart.py:Cart.add",
        "read cart.py --symbol total",
        "read cart.rs:Cart::add",
        "read cart.go:(*Cart).add",
        "read cart.rb:Cart#add",
        "read cart.c:add",
        "read cart.h:Cart::add",
        "read Cart.java:size",
        "read cart.md:#in-v12",
        "read cart.py:Cart.totl",
    ]));
}

#[test]
fn encodings_and_line_endings_do_not_change_an_outline() {
    let ws = samples();
    for (path, bytes) in ws.tree() {
        let (path, text) = (path.to_str().unwrap(), String::from_utf8(bytes).unwrap());
        let symbols = || ws.ok(&["read", path, "--outline"])["files"][0]["symbols"].clone();
        let clean = symbols();
        let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
        ws.put(
            path,
            windows
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        );
        assert_eq!(symbols(), clean, "{path}");
    }
}

#[test]
fn a_script_is_known_by_its_first_line() {
    let ws = Sandbox::with(&[
        ("deploy", "#!/usr/bin/env python3.12\ndef main(): pass\n"),
        ("go", "func main() {}\n"),
    ]);
    assert_eq!(ws.ok(&["read", "deploy:main"])["files"][0]["start_line"], 2);
    ws.fails("unsupported", &["read", "go", "--outline"]);
}

#[test]
fn the_pages_of_an_outline_add_up() {
    let ws = Sandbox::with(&[("big.py", &steps(40, 1))]);
    let (mut names, mut offset) = (Vec::new(), json!(1));
    while !offset.is_null() {
        let reply = ws.ok(&[
            "read",
            "big.py",
            "--outline",
            "--max-bytes",
            "1500",
            "--offset",
            &offset.to_string(),
        ]);
        names.extend(column(&reply["files"][0]["symbols"], "name"));
        offset = reply["next"]["offset"].clone();
    }
    assert_eq!(
        names,
        (0..40)
            .map(|n| json!(format!("step_{n}")))
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_cut_source_file_ends_with_an_outline_of_the_rest() {
    let ws = Sandbox::with(&[("big.py", &steps(6, 60))]);
    snapshot!(ws.session(&["read big.py --max-bytes 1800", "read big.py --limit 2"]));
    let reply = ws.ok(&["read", "big.py", "--max-bytes", "4000"]);
    assert_eq!(
        reply["next"]["offset"],
        reply["files"][0]["end_line"].as_u64().unwrap() + 1
    );
    assert!(
        reply["files"][0]["rest"]["symbols"][0]["line"].as_u64()
            >= reply["next"]["offset"].as_u64()
    );
}

#[test]
fn grep_names_and_keeps_definitions() {
    snapshot!(samples().session(&[
        "grep -p count|before cart.py cart.rs cart.go",
        "grep -w add --defs --no-heading",
        "grep -w item --defs cart.py cart.rs cart.ts",
        "grep Cart --defs -c cart.go cart.rs",
    ]));
}

#[test]
fn absurd_nesting_is_refused_but_still_reads() {
    let ws = Sandbox::with(&[(
        "deep.js",
        &format!("x = {}{}\n", "[".repeat(100_000), "]".repeat(100_000)),
    )]);
    ws.fails("too_large", &["read", "deep.js", "--outline"]);
    ws.ok(&["read", "deep.js"]);
    assert_eq!(ws.ok(&["grep", "x", "-p", "deep.js"])["total"], 1);
}

#[test]
fn rust_items_inside_a_macro_call_are_found() {
    let source = "cfg_rt! {\n    /// Starts.\n    pub fn spawn() {}\n}\nbitflags! { struct F: u8 { const A = 1; } }\nfn last() {}\n";
    snapshot!(
        Sandbox::with(&[("a.rs", source)]).session(&["read a.rs --outline", "read a.rs:spawn"])
    );
}

#[test]
fn a_c_variable_does_not_own_the_type_that_it_declares() {
    let source =
        "struct a {\n\tint x;\n} __packed;\n\nstruct b {\n\tstruct c { int y; } field;\n};\n";
    let reply = Sandbox::with(&[("a.h", source)]).ok(&["read", "a.h", "--outline"]);
    let symbols = &reply["files"][0]["symbols"];
    assert_eq!(column(symbols, "qualified_name"), ["a", "b", "b.c"]);
    assert_eq!(column(symbols, "depth"), [0, 0, 1]);
}

#[test]
fn what_trips_a_grammar_costs_no_definition() {
    #[rustfmt::skip]
    let cases = [
        ("an annotation class", "a.kt", "package a\n\n@Target(A.B)\n@Retention(C.D)\nannotation class Found\n", 5),
        ("an annotated constructor", "b.kt", "class Found<T>\n@A(\"b c\")\n@D\nprivate constructor() {\n  fun f() {}\n}\n", 6),
        ("a conditional among cases", "a.swift", "class Found {\n  func f() {\n    switch a {\n    #if os(iOS)\n    case .b:\n      g()\n    #endif\n    default:\n      break\n    }\n  }\n}\n", 12),
        ("a property that is tried", "b.swift", "func Found() {\n  if let a = try? b.c {\n    d()\n  }\n  let e = 1\n}\nfunc next() {}\n", 6),
        ("a reserved word in a component", "a.vue", "<script>\nfunction Found() {\n  return <p class=\"a\"><b for=\"c\"/></p>;\n}\nfunction next() {}\n</script>\n", 4),
        ("a reserved word as an attribute", "a.jsx", "function Found() {\n  return <p class=\"a\"><b for=\"c\"/></p>;\n}\nfunction next() {}\n", 3),
    ];
    for (case, path, source, end_line) in cases {
        let reply = Sandbox::with(&[(path, source)]).ok(&["read", path, "--symbol", "Found"]);
        assert_eq!(reply["files"][0]["end_line"], end_line, "{case}");
    }
}

#[test]
fn an_anchor_is_read_but_places_no_change() {
    let ws = Sandbox::with(&[("a.md", "# C++\nfirst\n# 1.21.0\nsecond\n")]);
    assert_eq!(ws.ok(&["read", "a.md:#1210"])["files"][0]["start_line"], 3);
    ws.fails("not_found", &["edit", "a.md:1.2.10", "--delete"]);
    ws.fails("not_found", &["edit", "a.md:C#", "--delete"]);
    ws.ok(&["edit", "a.md:c++", "first", "1st"]);
}

#[test]
fn a_heading_is_read_by_some_of_its_words_but_not_edited_so() {
    let ws = Sandbox::with(&[("a.md", "## [1.0.0] - 2020\nfirst\n## 2. Install\nsecond\n")]);
    assert_eq!(ws.ok(&["read", "a.md:1.0.0"])["files"][0]["end_line"], 2);
    assert_eq!(
        ws.ok(&["read", "a.md:install"])["files"][0]["start_line"],
        3
    );
    ws.fails(
        "not_found",
        &["edit", "a.md", "second", "2nd", "--in", "install"],
    );
}

/// Files with two classes of two methods each, and a data file that sorts before them.
fn classes(files: usize) -> Sandbox {
    let ws = Sandbox::with(&[("a.json", "{\"key\": 1}\n")]);
    let methods = "    def first(self, item): pass\n    def second(self, item): pass\n";
    for n in 0..files {
        ws.put(
            format!("m{n:02}.py"),
            format!("class Thing{n}:\n{methods}class Other{n}:\n{methods}"),
        );
    }
    ws
}

#[test]
fn a_folders_outline_is_filled_breadth_first() {
    snapshot!(classes(6).session(&[
        "read . --outline --max-bytes 900",
        "read . --outline --max-bytes 400",
        "read . --depth 1 --limit 2",
    ]));
}

#[test]
fn the_pages_of_a_folders_outline_reach_every_file() {
    let ws = classes(99);
    let mut paths = Vec::new();
    let mut offset = json!(0);
    while !offset.is_null() {
        let offset_flag = format!("--offset={offset}");
        let reply = ws.ok(&["read", ".", "--outline", "--max-bytes=3000", &offset_flag]);
        paths.extend(column(&reply["files"], "path"));
        offset = reply["next"]["offset"].clone();
    }
    let mut expected: Vec<_> = (0..99).map(|n| json!(format!("m{n:02}.py"))).collect();
    expected.push(json!("a.json"));
    assert_eq!(paths, expected);
}
