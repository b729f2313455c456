//! Reading by name: keys, test cases, and definitions wherever they are.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, snapshot};

fn shop() -> Sandbox {
    Sandbox::with(&[
        ("a_tests/test_cart.py", "def total():\n    pass\n"),
        (
            "shop/cart.py",
            "class Cart:\n    def add(self): pass\n\n    def total(self): pass\n",
        ),
        ("docs/cart.md", "# Checkout\ntext\n"),
    ])
}

/// Each item of a reply as `PATH:FIRST-LAST`.
fn places(reply: &Value) -> Vec<String> {
    let place = |file: &Value| {
        let path = file["path"].as_str().unwrap();
        format!("{path}:{}-{}", file["start_line"], file["end_line"])
    };
    reply["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect()
}

#[test]
fn a_definition_is_read_wherever_it_is() {
    let ws = shop();
    for address in ["Cart.total", "Cart::total", ":Cart#total", "shop:total"] {
        assert_eq!(
            places(&ws.ok(&["read", address])),
            ["shop/cart.py:4-4"],
            "{address}"
        );
    }
    assert_eq!(
        places(&ws.ok(&["read", "shop", "--symbol", "add"])),
        ["shop/cart.py:2-2"]
    );
}

#[test]
fn several_definitions_are_all_shown_with_source_before_tests() {
    let reply = shop().ok(&["read", "total"]);
    assert_eq!(
        places(&reply),
        ["shop/cart.py:4-4", "a_tests/test_cart.py:1-2"]
    );
}

#[test]
fn a_list_of_names_gives_each_and_no_notice() {
    let reply = shop().ok(&["read", "shop/cart.py:total,add"]);
    assert_eq!(places(&reply), ["shop/cart.py:2-2", "shop/cart.py:4-4"]);
    assert_eq!(reply["notes"], json!([]));
}

#[test]
fn lines_that_an_address_overrides_are_not_dropped_in_silence() {
    let reply = shop().ok(&["read", "shop/cart.py:add", "--lines", "1-1"]);
    assert_eq!(places(&reply), ["shop/cart.py:2-2"]);
    assert!(reply["notes"].to_string().contains("not used"));
}

#[test]
fn a_bare_name_is_code_and_a_file_wins_over_it() {
    let ws = shop();
    ws.fails("not_found", &["read", "Checkout"]);
    assert_eq!(places(&ws.ok(&["read", ":Checkout"])), ["docs/cart.md:1-2"]);
    ws.put("Cart.total", "a file\n");
    assert_eq!(places(&ws.ok(&["read", "Cart.total"])), ["Cart.total:1-1"]);
}

#[test]
fn an_unknown_name_gets_the_closest() {
    snapshot!(shop().session(&[
        "read Cart.totl",
        "read shop:totl",
        "read shop/cart.py:add,totl",
        "read shop:3"
    ]));
}

#[test]
fn keys_are_read_and_outlined() {
    let ws = Sandbox::with(&[
        (
            "p.json",
            "{\n  // Run by CI.\n  \"scripts\": {\n    \"test\": \"vitest\"\n  },\n  \"files\": [\"a\"]\n}\n",
        ),
        (
            "ci.yml",
            "jobs:\n  build:\n    steps:\n      - run: make\n      - name: b\n        run: vitest\n",
        ),
        ("c.toml", "[tool.a]\nx = 1\n\n[other]\n\n[tool.b]\ny = 2\n"),
    ]);
    snapshot!(ws.session(&[
        "read p.json ci.yml c.toml --outline",
        "read ci.yml --depth 2",
        "read p.json:scripts",
        "read p.json:test",
        "read ci.yml:jobs.build.steps[1].run",
        "read c.toml:tool",
        "read p.json:scripts.tset",
    ]));
}

#[test]
fn a_key_on_a_long_line_comes_without_its_neighbours() {
    let pairs: Vec<_> = (0..70_000)
        .map(|n| format!("\"é{n}\":{{\"a\":[{n}]}}"))
        .collect();
    let ws = Sandbox::with(&[("big.json", &format!("{{{}}}", pairs.join(",")))]);
    let reply = ws.ok(&["read", "big.json:é300,é69999.a"]);
    assert_eq!(reply["files"][0]["content"], "\"é300\":{\"a\":[300]}");
    assert_eq!(reply["files"][1]["content"], "\"a\":[69999]");
    assert_eq!(ws.run(&["read", "big.json:é7.a[0]", "--raw"]).stdout, b"7");
}

#[test]
fn a_test_case_is_a_definition() {
    let script = "describe(\"cart\", () => {\n  const a = 1;\n  it.each([1])('adds %s', (n) => {\n    context.on(\"x\", () => {});\n  });\n});\n";
    let spec = "RSpec.describe Cart do\n  context \"when empty\" do\n    it \"is free\" do\n    end\n    it { is_expected.to be }\n  end\nend\n";
    let ws = Sandbox::with(&[("a.test.ts", script), ("a_spec.rb", spec)]);
    snapshot!(ws.session(&[
        "read . --outline",
        "read a.test.ts:adds",
        "read a_spec.rb:free"
    ]));
    let reply = ws.ok(&["read", "a_spec.rb:when empty > is free"]);
    assert_eq!(places(&reply), ["a_spec.rb:3-4"]);
}

#[test]
fn keys_and_titles_are_found_wherever_they_are() {
    let ws = Sandbox::with(&[
        ("ci.yml", "jobs:\n  steps:\n    - run: make\n  a.b: 1\n"),
        ("a.md", "# Cats, dogs\n# 2024-01-05\n"),
        (
            "a.test.js",
            "function add() {}\nit('calls add', () => {});\n",
        ),
    ]);
    let cases = [
        ("a key of a list's item", ":jobs.steps[0].run", "ci.yml:3-3"),
        ("a list's item", ":jobs.steps[0]", "ci.yml:3-3"),
        ("a key in quotes", ":jobs[\"a.b\"]", "ci.yml:4-4"),
        ("a title with a comma", ":Cats, dogs", "a.md:1-1"),
        ("a date", "a.md:2024-01-05", "a.md:2-2"),
        ("a title that ends in a name", ":calls add", "a.test.js:2-2"),
        (
            "a name behind its keyword",
            ":function add",
            "a.test.js:1-1",
        ),
    ];
    for (case, address, place) in cases {
        assert_eq!(places(&ws.ok(&["read", address])), [place], "{case}");
    }
    ws.fails("not_found", &["edit", "a.test.js:tests add", "--delete"]);
}

#[test]
fn a_number_that_may_be_a_key_gets_the_way_to_it() {
    let ws = Sandbox::with(&[("api.yml", "200: ok\n404: missing\n")]);
    snapshot!(ws.session(&["read api.yml:404", "read api.yml --symbol 404"]));
}

#[test]
fn yaml_that_does_not_parse_says_so() {
    let template = "{{- if .Values.a }}\nb: 1\n{{- end }}\n";
    let ws = Sandbox::with(&[("a.yml", template), ("b.yml", template)]);
    snapshot!(ws.session(&["read a.yml:b", "read a.yml --outline", "read . --outline"]));
}

#[test]
fn a_test_case_may_wrap_its_function() {
    let ws = Sandbox::with(&[("a.spec.ts", "it('waits', fakeAsync(() => {\n}));\n")]);
    assert_eq!(places(&ws.ok(&["read", ":waits"])), ["a.spec.ts:1-2"]);
}

#[test]
fn a_file_beyond_the_parser_is_named_in_a_miss() {
    let ws = Sandbox::with(&[("long.yml", &format!("{}last: 1\n", "#\n".repeat(40_000)))]);
    snapshot!(ws.session(&["read :last"]));
}

#[test]
fn brackets_in_strings_and_comments_do_not_hide_a_later_key_of_large_json() {
    let member = "{\"a\": [\"]}\\\"\", /* } */ 1], // ]\n\"b\": {}},\n";
    let json = format!("{{\"list\": [{}],\n\"last\": 1}}\n", member.repeat(30_000));
    let ws = Sandbox::with(&[("big.json", &json)]);
    let reply = ws.ok(&["read", "big.json:list[29999].b,last"]);
    assert_eq!(
        places(&reply),
        ["big.json:60000-60000", "big.json:60002-60002"]
    );
}

#[test]
fn each_name_of_a_statement_is_a_definition() {
    let ws = Sandbox::with(&[
        (
            "a.go",
            "package a\nvar lo, hi = 1, 2\ntype P struct {\n\tX, Y int\n}\n",
        ),
        (
            "b.c",
            "int one, *two;\ntypedef struct {\n\tint x;\n} cell, *link;\n",
        ),
        ("c.py", "left, middle, right = 1, 2, 3\n"),
    ]);
    let cases = [
        ("hi", "a.go:2-2"),
        ("P.Y", "a.go:4-4"),
        ("two", "b.c:1-1"),
        ("link", "b.c:2-4"),
        ("cell.x", "b.c:3-3"),
        ("left", "c.py:1-1"),
        ("middle", "c.py:1-1"),
    ];
    for (name, place) in cases {
        assert_eq!(
            places(&ws.ok(&["read", &format!(":{name}")])),
            [place],
            "{name}"
        );
        assert_eq!(ws.ok(&["grep", "--defs", "-w", name])["total"], 1, "{name}");
    }
    ws.fails("ambiguous", &["edit", "a.go:P.X", "--delete"]);
}

#[test]
fn a_c_macro_goes_on_past_its_comments() {
    let source = "#define TWO(x) do { \\\n\tf(x); /* one\n\n*/ \\\n\tg(x); \\\n} while (0)\n\
        #define ONE 1 // not /* open\n#define NONE \nint after(void) { return 1; }\n";
    for ending in ["\n", "\r\n"] {
        let ws = Sandbox::with(&[("m.c", &source.replace('\n', ending))]);
        assert_eq!(
            places(&ws.ok(&["read", "m.c:TWO", "m.c:ONE", "m.c:after"])),
            ["m.c:1-6", "m.c:7-7", "m.c:9-9"]
        );
        ws.ok(&["edit", "m.c:TWO", "--new", "#define TWO(x) h(x)"]);
        let start = format!("#define TWO(x) h(x){ending}#define ONE");
        assert!(ws.get("m.c").starts_with(&start));
    }
}

#[test]
fn names_are_found_as_people_write_them() {
    let ws = Sandbox::with(&[
        (
            "a.js",
            "Cart.prototype.total = function () {};\nconst api = {\n  users: {\n    get() {},\n  },\n  posts: { get() {} },\n};\n\
            it('isn\\'t ok', () => {});\n",
        ),
        (
            "b.rs",
            "cfg_if::cfg_if! {\n    if #[cfg(unix)] {\n        fn page() {}\n    } else {\n        fn other() {}\n    }\n}\n\
            bitflags!(\n    pub struct Flags: u8 {\n        const READ = 1;\n    }\n);\n",
        ),
    ]);
    let cases = [
        ("a.js:Cart.prototype.total", "a.js:1-1"),
        ("a.js:api.users", "a.js:3-5"),
        ("a.js:api.users.get", "a.js:4-4"),
        ("a.js:isn't ok", "a.js:8-8"),
        ("page", "b.rs:3-3"),
        ("other", "b.rs:5-5"),
        ("Flags", "b.rs:9-11"),
    ];
    for (address, place) in cases {
        assert_eq!(places(&ws.ok(&["read", address])), [place], "{address}");
    }
}

#[test]
fn a_name_that_a_syntax_error_hides_is_not_its_own_suggestion() {
    let ws = Sandbox::with(&[("a.py", "def f():\n    return [1,\ndef later():\n    pass\n")]);
    snapshot!(ws.session(&["read :later"]));
}
