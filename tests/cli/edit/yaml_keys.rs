//! Setting, adding and deleting the keys of YAML.

use super::KeyCase;
use crate::sandbox::Sandbox;

pub const YAML: &str = "\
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
