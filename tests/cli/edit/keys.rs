//! Setting, adding and deleting the keys of JSON and TOML, and what no format takes.

use super::yaml_keys::YAML;
use super::{KeyCase, NamedCase, Refusal};
use crate::sandbox::Sandbox;

const JSON: &str = r#"{
  "a": "x",
  "b": [1, 2],
  "c": {}
}
"#;

const TOML: &str = "\
[a]
b = 'x' # y
c.d = 1
e = { f = 1 }

[a.g]
h = 1

[z]
";

#[test]
fn keys_of_json() {
    let cases = [
        KeyCase {
            name: "a string without quotes",
            call: "p.json:a",
            new: "2.6 \"b\"",
            was: "  \"a\": \"x\",\n",
            becomes: "  \"a\": \"2.6 \\\"b\\\"\",\n",
        },
        KeyCase {
            name: "a string with quotes",
            call: "p.json:a",
            new: "\"y\"",
            was: "  \"a\": \"x\",\n",
            becomes: "  \"a\": \"y\",\n",
        },
        KeyCase {
            name: "an item",
            call: "p.json:b[1]",
            new: "null",
            was: "  \"b\": [1, 2],\n",
            becomes: "  \"b\": [1, null],\n",
        },
        KeyCase {
            name: "lines are shifted",
            call: "p.json:c",
            new: "{\n  \"d\": 1\n}",
            was: "  \"c\": {}\n",
            becomes: "  \"c\": {\n    \"d\": 1\n  }\n",
        },
        KeyCase {
            name: "a new key",
            call: "p.json:d",
            new: "true",
            was: "  \"c\": {}\n",
            becomes: "  \"c\": {},\n  \"d\": true\n",
        },
        KeyCase {
            name: "a first key",
            call: "p.json:c.d",
            new: "1",
            was: "  \"c\": {}\n",
            becomes: "  \"c\": {\n    \"d\": 1\n  }\n",
        },
        KeyCase {
            name: "after an item",
            call: "p.json --after b[0]",
            new: "3",
            was: "  \"b\": [1, 2],\n",
            becomes: "  \"b\": [1, 3, 2],\n",
        },
        KeyCase {
            name: "before a key",
            call: "p.json --before b",
            new: "\"d\": 1",
            was: "  \"a\": \"x\",\n",
            becomes: "  \"a\": \"x\",\n  \"d\": 1,\n",
        },
        KeyCase {
            name: "delete the first",
            call: "p.json:a --delete",
            new: "",
            was: "  \"a\": \"x\",\n",
            becomes: "",
        },
        KeyCase {
            name: "delete the last",
            call: "p.json:c --delete",
            new: "",
            was: "  \"b\": [1, 2],\n  \"c\": {}\n",
            becomes: "  \"b\": [1, 2]\n",
        },
        KeyCase {
            name: "delete an item",
            call: "p.json:b[1] --delete",
            new: "",
            was: "  \"b\": [1, 2],\n",
            becomes: "  \"b\": [1],\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox, JSON);
    }
}

#[test]
fn keys_of_toml() {
    let cases = [
        KeyCase {
            name: "a literal string",
            call: "c.toml:a.b",
            new: "a\\b",
            was: "b = 'x' # y\n",
            becomes: "b = 'a\\b' # y\n",
        },
        KeyCase {
            name: "a string that needs other quotes",
            call: "c.toml:a.b",
            new: "it's",
            was: "b = 'x' # y\n",
            becomes: "b = \"it's\" # y\n",
        },
        KeyCase {
            name: "a new key",
            call: "c.toml:a.i",
            new: "[1]",
            was: "e = { f = 1 }\n",
            becomes: "e = { f = 1 }\ni = [1]\n",
        },
        KeyCase {
            name: "a new dotted key",
            call: "c.toml:a.c.e",
            new: "2",
            was: "e = { f = 1 }\n",
            becomes: "e = { f = 1 }\nc.e = 2\n",
        },
        KeyCase {
            name: "a new inline key",
            call: "c.toml:a.e.g",
            new: "2",
            was: "e = { f = 1 }\n",
            becomes: "e = { f = 1, g = 2 }\n",
        },
        KeyCase {
            name: "a first key",
            call: "c.toml:z.y",
            new: "1",
            was: "[z]\n",
            becomes: "[z]\ny = 1\n",
        },
        KeyCase {
            name: "a key of the root",
            call: "c.toml:top",
            new: "1",
            was: "[a]\n",
            becomes: "top = 1\n\n[a]\n",
        },
        KeyCase {
            name: "a table",
            call: "c.toml:a.g",
            new: "i = 2",
            was: "h = 1\n",
            becomes: "i = 2\n",
        },
        KeyCase {
            name: "delete a key",
            call: "c.toml:a.b --delete",
            new: "",
            was: "b = 'x' # y\n",
            becomes: "",
        },
        KeyCase {
            name: "delete a table with its subtables",
            call: "c.toml:a --delete",
            new: "",
            was: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n",
            becomes: "",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox, TOML);
    }
}

#[test]
fn what_is_no_value_or_has_no_sure_place_is_refused() {
    let cases = [
        Refusal {
            name: "an open bracket",
            before: JSON,
            call: "p.json:b",
            new: "[1",
            code: "invalid_input",
        },
        Refusal {
            name: "a second YAML key",
            before: YAML,
            call: "c.yml:job.time",
            new: "1\nz: 2",
            code: "invalid_input",
        },
        Refusal {
            name: "a second YAML item",
            before: "a: [1]\n",
            call: "c.yml:a[0]",
            new: "\"x\", 2",
            code: "invalid_input",
        },
        Refusal {
            name: "one value for two keys",
            before: JSON,
            call: "p.json:a,b",
            new: "1",
            code: "not_found",
        },
        Refusal {
            name: "the end of a key's path",
            before: TOML,
            call: "c.toml:h --delete",
            new: "",
            code: "not_found",
        },
        Refusal {
            name: "the start of a quoted key",
            before: "\"a.b\" = 1\n",
            call: "c.toml:a --delete",
            new: "",
            code: "not_found",
        },
        Refusal {
            name: "two values",
            before: JSON,
            call: "p.json:b",
            new: "1, \"z\": 2",
            code: "invalid_input",
        },
        Refusal {
            name: "a new string without quotes",
            before: JSON,
            call: "p.json:d",
            new: "bare",
            code: "invalid_input",
        },
        Refusal {
            name: "the key again",
            before: JSON,
            call: "p.json:a",
            new: "\"a\": \"y\"",
            code: "invalid_input",
        },
        Refusal {
            name: "two missing keys",
            before: JSON,
            call: "p.json:d.e",
            new: "1",
            code: "not_found",
        },
        Refusal {
            name: "a key under a string",
            before: JSON,
            call: "p.json:a.e",
            new: "1",
            code: "not_found",
        },
        Refusal {
            name: "deleting a missing key",
            before: JSON,
            call: "p.json:d --delete",
            new: "",
            code: "not_found",
        },
        Refusal {
            name: "a key of two documents",
            before: "a: 1\n---\na: 2\n",
            call: "c.yml:a",
            new: "3",
            code: "ambiguous",
        },
        Refusal {
            name: "behind an alias",
            before: "base: &b\n  x: 1\nsame: *b\nmore:\n  <<: *b\n",
            call: "c.yml:same.x",
            new: "2",
            code: "unsupported",
        },
        Refusal {
            name: "behind a merge key",
            before: "base: &b\n  x: 1\nsame: *b\nmore:\n  <<: *b\n",
            call: "c.yml:more.x",
            new: "2",
            code: "unsupported",
        },
        Refusal {
            name: "an anchor in use",
            before: "base: &b\n  x: 1\nsame: *b\nmore:\n  <<: *b\n",
            call: "c.yml:base --delete",
            new: "",
            code: "invalid_input",
        },
        Refusal {
            name: "YAML that does not parse",
            before: YAML,
            call: "c.yml:job.time",
            new: "[45",
            code: "invalid_input",
        },
        Refusal {
            name: "a second TOML key",
            before: TOML,
            call: "c.toml:a.c.d",
            new: "1\nz = 2",
            code: "invalid_input",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn a_piped_value_loses_the_newline_that_ends_it() {
    let sandbox = Sandbox::with(&[("p.json", "{\"a\": \"x\"}")]);
    sandbox.ok_with(&["edit", "p.json:a"], "one\ntwo\n");
    assert_eq!(sandbox.get("p.json"), r#"{"a": "one\ntwo"}"#);
}

#[test]
fn comments_and_implied_tables_are_respected() {
    let cases = [
        NamedCase {
            name: "a key of a table without a header",
            before: "x = 1\n\n# B.\n[a.b]\nc = 1\n",
            call: "c.toml:a.d",
            new: "2",
            after: "x = 1\n\n[a]\nd = 2\n\n# B.\n[a.b]\nc = 1\n",
        },
        NamedCase {
            name: "delete a table without a header",
            before: "[a.b]\nc = 1\n\n[z]\na = 1\n\n[[a.d]]\n",
            call: "c.toml:a --delete",
            new: "",
            after: "[z]\na = 1\n",
        },
        NamedCase {
            name: "delete a quoted table",
            before: "x = 1\n\n[a.'b(c)'.d]\ne = 1\n",
            call: "c.toml:a.\"b(c)\" --delete",
            new: "",
            after: "x = 1\n",
        },
        NamedCase {
            name: "delete dotted keys",
            before: "[a]\nb.c = 1\nx = 1\nb.d = 2\n",
            call: "c.toml:a.b --delete",
            new: "",
            after: "[a]\nx = 1\n",
        },
        NamedCase {
            name: "JSON with comments",
            before: "{\n  // A.\n  \"a\": 1, // one\n  \"b\": 2\n}\n",
            call: "tsconfig.json:b --delete",
            new: "",
            after: "{\n  // A.\n  \"a\": 1 // one\n}\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}
