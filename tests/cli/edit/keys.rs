//! Setting, adding and deleting the keys of JSON, YAML and TOML.

use super::{NamedCase, Refusal, check_call};
use crate::sandbox::Sandbox;

const JSON: &str = r#"{
  "a": "x",
  "b": [1, 2],
  "c": {}
}
"#;

const YAML: &str = "\
job:
  # Slow.
  time: 45  # min
  os: linux
  run: |
    a
  steps:
  - k: 'v'
    l: 1
  env:
    A: b
end:
";

const TOML: &str = "\
[a]
b = 'x' # y
c.d = 1
e = { f = 1 }

[a.g]
h = 1

[z]
";

/// A call that edits a key, and the lines of the file that this changes.
struct KeyCase {
    name: &'static str,
    call: &'static str,
    /// Empty if the call takes no new text.
    new: &'static str,
    was: &'static str,
    becomes: &'static str,
}

impl KeyCase {
    #[track_caller]
    fn check(&self, sandbox: &Sandbox, before: &str) {
        let after = before.replace(self.was, self.becomes);
        check_call(sandbox, self.name, (self.call, self.new), before, &after);
    }
}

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
fn keys_of_yaml() {
    let cases = [
        KeyCase {
            name: "a number",
            call: "c.yml:job.time",
            new: "60",
            was: "  time: 45  # min\n",
            becomes: "  time: 60  # min\n",
        },
        KeyCase {
            name: "a plain string",
            call: "c.yml:job.os",
            new: "mac os",
            was: "  os: linux\n",
            becomes: "  os: mac os\n",
        },
        KeyCase {
            name: "a string like a number",
            call: "c.yml:job.os",
            new: "3.10",
            was: "  os: linux\n",
            becomes: "  os: \"3.10\"\n",
        },
        KeyCase {
            name: "a string like a boolean",
            call: "c.yml:job.os",
            new: "no",
            was: "  os: linux\n",
            becomes: "  os: \"no\"\n",
        },
        KeyCase {
            name: "single quotes",
            call: "c.yml:job.steps[0].k",
            new: "it's",
            was: "  - k: 'v'\n",
            becomes: "  - k: 'it''s'\n",
        },
        KeyCase {
            name: "a block scalar",
            call: "c.yml:job.run",
            new: "b\n  c",
            was: "    a\n",
            becomes: "    b\n      c\n",
        },
        KeyCase {
            name: "lines for a plain string",
            call: "c.yml:job.os",
            new: "a\nb",
            was: "  os: linux\n",
            becomes: "  os: |-\n    a\n    b\n",
        },
        KeyCase {
            name: "a block for a number",
            call: "c.yml:job.time",
            new: "a: 1\nb: 2",
            was: "  time: 45  # min\n",
            becomes: "  time:  # min\n    a: 1\n    b: 2\n",
        },
        KeyCase {
            name: "a number for a block",
            call: "c.yml:job.env",
            new: "1",
            was: "  env:\n    A: b\n",
            becomes: "  env: 1\n",
        },
        KeyCase {
            name: "a map for a list",
            call: "c.yml:job.steps",
            new: "a: 1",
            was: "  - k: 'v'\n    l: 1\n",
            becomes: "    a: 1\n",
        },
        KeyCase {
            name: "an item",
            call: "c.yml:job.steps[0]",
            new: "m: 1\nn: 2",
            was: "  - k: 'v'\n    l: 1\n",
            becomes: "  - m: 1\n    n: 2\n",
        },
        KeyCase {
            name: "a value where none was",
            call: "c.yml:end",
            new: "1",
            was: "end:\n",
            becomes: "end: 1\n",
        },
        KeyCase {
            name: "a new key",
            call: "c.yml:job.env.on",
            new: "[1]",
            was: "    A: b\n",
            becomes: "    A: b\n    \"on\": [1]\n",
        },
        KeyCase {
            name: "a first key",
            call: "c.yml:end.a",
            new: "- 1",
            was: "end:\n",
            becomes: "end:\n  a:\n    - 1\n",
        },
        KeyCase {
            name: "after an item",
            call: "c.yml --after job.steps[0]",
            new: "m: 1\nn: 2",
            was: "    l: 1\n",
            becomes: "    l: 1\n  - m: 1\n    n: 2\n",
        },
        KeyCase {
            name: "delete, keeping the comment above",
            call: "c.yml:job.time --delete",
            new: "",
            was: "  time: 45  # min\n",
            becomes: "",
        },
        KeyCase {
            name: "delete after a dash",
            call: "c.yml:job.steps[0].k --delete",
            new: "",
            was: "  - k: 'v'\n    l: 1\n",
            becomes: "  - l: 1\n",
        },
        KeyCase {
            name: "delete the only key",
            call: "c.yml:job.env.A --delete",
            new: "",
            was: "  env:\n    A: b\n",
            becomes: "  env: {}\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox, YAML);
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
