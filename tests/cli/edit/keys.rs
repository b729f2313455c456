//! Setting, adding and deleting the keys of JSON, YAML and TOML.

use proptest::prelude::*;
use serde_json::Value;

use super::NamedCase;
use crate::sandbox::{Sandbox, seeded};

#[test]
fn keys_of_json() {
    let cases = [
        NamedCase {
            name: "a string without quotes",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:a",
            new: "2.6 \"b\"",
            after: "{\n  \"a\": \"2.6 \\\"b\\\"\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
        },
        NamedCase {
            name: "a string with quotes",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:a",
            new: "\"y\"",
            after: "{\n  \"a\": \"y\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
        },
        NamedCase {
            name: "an item",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:b[1]",
            new: "null",
            after: "{\n  \"a\": \"x\",\n  \"b\": [1, null],\n  \"c\": {}\n}\n",
        },
        NamedCase {
            name: "lines are shifted",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:c",
            new: "{\n  \"d\": 1\n}",
            after: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {\n    \"d\": 1\n  }\n}\n",
        },
        NamedCase {
            name: "a new key",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:d",
            new: "true",
            after: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {},\n  \"d\": true\n}\n",
        },
        NamedCase {
            name: "a first key",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:c.d",
            new: "1",
            after: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {\n    \"d\": 1\n  }\n}\n",
        },
        NamedCase {
            name: "after an item",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json --after b[0]",
            new: "3",
            after: "{\n  \"a\": \"x\",\n  \"b\": [1, 3, 2],\n  \"c\": {}\n}\n",
        },
        NamedCase {
            name: "before a key",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json --before b",
            new: "\"d\": 1",
            after: "{\n  \"a\": \"x\",\n  \"d\": 1,\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
        },
        NamedCase {
            name: "delete the first",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:a --delete",
            new: "",
            after: "{\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
        },
        NamedCase {
            name: "delete the last",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:c --delete",
            new: "",
            after: "{\n  \"a\": \"x\",\n  \"b\": [1, 2]\n}\n",
        },
        NamedCase {
            name: "delete an item",
            before: "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            call: "p.json:b[1] --delete",
            new: "",
            after: "{\n  \"a\": \"x\",\n  \"b\": [1],\n  \"c\": {}\n}\n",
        },
        NamedCase {
            name: "comments stay",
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

#[test]
fn keys_of_yaml() {
    let cases = [
        NamedCase {
            name: "a number",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.time",
            new: "60",
            after: "job:\n  # Slow.\n  time: 60  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "a plain string",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.os",
            new: "mac os",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: mac os\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "a string like a number",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.os",
            new: "3.10",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: \"3.10\"\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "a string like a boolean",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.os",
            new: "no",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: \"no\"\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "single quotes",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.steps[0].k",
            new: "it's",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'it''s'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "a block scalar",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.run",
            new: "b\n  c",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    b\n      c\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "lines for a plain string",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.os",
            new: "a\nb",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: |-\n    a\n    b\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "a block for a number",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.time",
            new: "a: 1\nb: 2",
            after: "job:\n  # Slow.\n  time:  # min\n    a: 1\n    b: 2\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "a number for a block",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.env",
            new: "1",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env: 1\nend:\n",
        },
        NamedCase {
            name: "a map for a list",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.steps",
            new: "a: 1",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n    a: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "an item",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.steps[0]",
            new: "m: 1\nn: 2",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - m: 1\n    n: 2\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "a value where none was",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:end",
            new: "1",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend: 1\n",
        },
        NamedCase {
            name: "a new key",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.env.on",
            new: "[1]",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\n    \"on\": [1]\nend:\n",
        },
        NamedCase {
            name: "a first key",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:end.a",
            new: "- 1",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n  a:\n    - 1\n",
        },
        NamedCase {
            name: "after an item",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml --after job.steps[0]",
            new: "m: 1\nn: 2",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  - m: 1\n    n: 2\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "delete, keeping the comment above",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.time --delete",
            new: "",
            after: "job:\n  # Slow.\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "delete after a dash",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.steps[0].k --delete",
            new: "",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - l: 1\n  env:\n    A: b\nend:\n",
        },
        NamedCase {
            name: "delete the only key",
            before: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            call: "c.yml:job.env.A --delete",
            new: "",
            after: "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env: {}\nend:\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn keys_of_toml() {
    let cases = [
        NamedCase {
            name: "a literal string",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a.b",
            new: "a\\b",
            after: "[a]\nb = 'a\\b' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
        },
        NamedCase {
            name: "a string that needs other quotes",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a.b",
            new: "it's",
            after: "[a]\nb = \"it's\" # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
        },
        NamedCase {
            name: "a new key",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a.i",
            new: "[1]",
            after: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\ni = [1]\n\n[a.g]\nh = 1\n\n[z]\n",
        },
        NamedCase {
            name: "a new dotted key",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a.c.e",
            new: "2",
            after: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\nc.e = 2\n\n[a.g]\nh = 1\n\n[z]\n",
        },
        NamedCase {
            name: "a new inline key",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a.e.g",
            new: "2",
            after: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1, g = 2 }\n\n[a.g]\nh = 1\n\n[z]\n",
        },
        NamedCase {
            name: "a first key",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:z.y",
            new: "1",
            after: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\ny = 1\n",
        },
        NamedCase {
            name: "a key of the root",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:top",
            new: "1",
            after: "top = 1\n\n[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
        },
        NamedCase {
            name: "a table",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a.g",
            new: "i = 2",
            after: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\ni = 2\n\n[z]\n",
        },
        NamedCase {
            name: "delete a key",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a.b --delete",
            new: "",
            after: "[a]\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
        },
        NamedCase {
            name: "delete a table with its subtables",
            before: "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            call: "c.toml:a --delete",
            new: "",
            after: "[z]\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn what_is_no_value_or_has_no_sure_place_is_refused() {
    let cases = [
        (
            "invalid_input",
            "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            "p.json:b",
            "[1",
        ),
        (
            "invalid_input",
            "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            "p.json:b",
            "1, \"z\": 2",
        ),
        (
            "invalid_input",
            "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            "p.json:d",
            "bare",
        ),
        (
            "invalid_input",
            "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            "p.json:a",
            "\"a\": \"y\"",
        ),
        (
            "not_found",
            "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            "p.json:d.e",
            "1",
        ),
        (
            "not_found",
            "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            "p.json:a.e",
            "1",
        ),
        (
            "not_found",
            "{\n  \"a\": \"x\",\n  \"b\": [1, 2],\n  \"c\": {}\n}\n",
            "p.json:d",
            "--delete",
        ),
        ("ambiguous", "a: 1\n---\na: 2\n", "c.yml:a", "3"),
        (
            "unsupported",
            "base: &b\n  x: 1\nsame: *b\nmore:\n  <<: *b\n",
            "c.yml:same.x",
            "2",
        ),
        (
            "unsupported",
            "base: &b\n  x: 1\nsame: *b\nmore:\n  <<: *b\n",
            "c.yml:more.x",
            "2",
        ),
        (
            "invalid_input",
            "base: &b\n  x: 1\nsame: *b\nmore:\n  <<: *b\n",
            "c.yml:base",
            "--delete",
        ),
        (
            "invalid_input",
            "job:\n  # Slow.\n  time: 45  # min\n  os: linux\n  run: |\n    a\n  steps:\n  - k: 'v'\n    l: 1\n  env:\n    A: b\nend:\n",
            "c.yml:job.time",
            "[45",
        ),
        (
            "invalid_input",
            "[a]\nb = 'x' # y\nc.d = 1\ne = { f = 1 }\n\n[a.g]\nh = 1\n\n[z]\n",
            "c.toml:a.c.d",
            "1\nz = 2",
        ),
    ];
    let sandbox = Sandbox::new();
    for (code, before, address, new) in cases {
        sandbox.put(address.split(':').next().unwrap(), before);
        let action = if new == "--delete" {
            new.to_owned()
        } else {
            format!("--new={new}")
        };
        sandbox.fails(code, &["edit", address, &action]);
    }
}

#[test]
fn a_piped_value_loses_the_newline_that_ends_it() {
    let sandbox = Sandbox::with(&[("p.json", "{\"a\": \"x\"}")]);
    sandbox.ok_with(&["edit", "p.json:a"], "one\ntwo\n");
    assert_eq!(sandbox.get("p.json"), r#"{"a": "one\ntwo"}"#);
}

#[test]
fn a_yaml_string_in_any_style_is_its_own_value() {
    let text = "a: >-\n  one\n  two\n\n  three\nb: 'it''s'\nc: one\n  two\nd: \"\\ttab\"\ne: |\n  one\n\n    two\n";
    let sandbox = Sandbox::with(&[("c.yml", text)]);
    let values = [
        "one two\nthree",
        "it's",
        "one two",
        "\ttab",
        "one\n\n  two\n",
    ];
    for (key, value) in ('a'..).zip(values) {
        sandbox.ok(&["edit", &format!("c.yml:{key}"), "--new", value]);
        assert_eq!(sandbox.get("c.yml"), text, "{key}");
    }
}

const MANIFEST: &str = include_str!("../../../Cargo.toml");

fn parse(file: &str, text: &str) -> Value {
    if file.ends_with("json") {
        serde_json::from_str(text).unwrap()
    } else {
        toml::from_str(text).unwrap()
    }
}

/// The steps to every string, number and boolean in `value`.
fn leaves(value: &Value) -> Vec<Vec<String>> {
    let members: Vec<(String, &Value)> = match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| (key.clone(), value))
            .collect(),
        Value::Array(list) => (0..)
            .map(|index: usize| index.to_string())
            .zip(list)
            .collect(),
        _ => return vec![Vec::new()],
    };
    let mut paths = Vec::new();
    for (step, member) in members {
        paths.extend(
            leaves(member)
                .into_iter()
                .map(|rest| [vec![step.clone()], rest].concat()),
        );
    }
    paths
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_key_takes_its_own_value_and_any_string_and_can_go(
        steps in prop::sample::select(leaves(&parse("toml", MANIFEST))),
        file in prop::sample::select(vec!["c.toml", "c.json"]),
        string in "x[a-c0-9 '\"\\\\#:,=\n\té]{0,8}",
    ) {
        let mut model = parse("toml", MANIFEST);
        let text = if file == "c.toml" { MANIFEST.to_owned() } else { format!("{model:#}") };
        let sandbox = Sandbox::with(&[(file, &text)]);
        let address = format!("{file}:{}", steps.join("."));
        let value = model.pointer_mut(&format!("/{}", steps.join("/"))).unwrap();
        let own = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        sandbox.ok(&["edit", &address, "--new", &own]);
        prop_assert_eq!(sandbox.get(file), text);
        if value.is_string() {
            *value = string.clone().into();
            sandbox.ok(&["edit", &address, "--new", &string]);
            prop_assert_eq!(&parse(file, &sandbox.get(file)), &model);
        }
        sandbox.ok(&["edit", &address, "--delete"]);
        prop_assert_eq!(leaves(&parse(file, &sandbox.get(file))).len(), leaves(&model).len() - 1);
    }
}
