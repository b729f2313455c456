//! Edits of definitions and sections by name, and edits in code only.

use serde_json::{Value, json};

use super::{NamedCase, Refusal, block};
use crate::sandbox::{Sandbox, snapshot};

const FUNCTIONS: &str = "def f():\n    pass\n\n\ndef g():\n    pass\n";
const DECORATED: &str = "class A:\n    # Sum.\n    @cached\n    def f(self):\n        pass\n";
const TWINS: &str = "class A:\n    def f(self):\n        return 1\n\n\nclass B:\n    def f(self):\n        return 1\n";

#[test]
fn a_definition_is_replaced() {
    let cases = [
        NamedCase {
            name: "the comment and decorators stay",
            before: DECORATED,
            call: "a.py:A.f",
            new: "def f(self):\n    return 1",
            after: "class A:\n    # Sum.\n    @cached\n    def f(self):\n        return 1\n",
        },
        NamedCase {
            name: "new decorators",
            before: DECORATED,
            call: "a.py:f",
            new: "@other\ndef f(self):\n    pass",
            after: "class A:\n    # Sum.\n    @other\n    def f(self):\n        pass\n",
        },
        NamedCase {
            name: "a new comment",
            before: DECORATED,
            call: "a.py:f",
            new: "# Total.\ndef g(self):\n    pass",
            after: "class A:\n    # Total.\n    @cached\n    def g(self):\n        pass\n",
        },
        NamedCase {
            name: "both new, and indented",
            before: DECORATED,
            call: "a.py:f",
            new: "        # B.\n        @b\n        def f(self):\n            pass\n",
            after: "class A:\n    # B.\n    @b\n    def f(self):\n        pass\n",
        },
        NamedCase {
            name: "a new string is spared",
            before: DECORATED,
            call: "a.py:f",
            new: "def f(self):\n    return \"\"\"\nx\"\"\"",
            after: "class A:\n    # Sum.\n    @cached\n    def f(self):\n        return \"\"\"\nx\"\"\"\n",
        },
        NamedCase {
            name: "an annotation on the same line",
            before: "class A {\n  @Override int f() { return 1; }\n}\n",
            call: "A.java:f",
            new: "int f() {\n  return 2;\n}",
            after: "class A {\n  @Override int f() {\n    return 2;\n  }\n}\n",
        },
        NamedCase {
            name: "a field keeps its comma and comment",
            before: "struct A {\n    b: u8, // bits\n}\n",
            call: "a.rs:A.b",
            new: "b: u16,",
            after: "struct A {\n    b: u16, // bits\n}\n",
        },
        NamedCase {
            name: "copied from the middle of a line",
            before: "impl A {\n    fn f() {}\n}\n",
            call: "a.rs:f",
            new: "fn f() {\n        g();\n    }",
            after: "impl A {\n    fn f() {\n        g();\n    }\n}\n",
        },
        NamedCase {
            name: "only the first line at the margin",
            before: DECORATED,
            call: "a.py:f",
            new: "def f(self):\n        return 1",
            after: "class A:\n    # Sum.\n    @cached\n    def f(self):\n        return 1\n",
        },
        NamedCase {
            name: "a string that had no room to move whole",
            before: "class A:\n    x = \"\"\"\na\nb\n    c\"\"\"\n",
            call: "a.py:x",
            new: "y = \"\"\"\na\nb\nc\"\"\"",
            after: "class A:\n    y = \"\"\"\na\nb\n    c\"\"\"\n",
        },
        NamedCase {
            name: "spaces for tabs",
            before: "package a\n\nfunc f() {\n\tg()\n}\n",
            call: "a.go:f",
            new: "func f() {\n    h()\n}",
            after: "package a\n\nfunc f() {\n\th()\n}\n",
        },
        NamedCase {
            name: "a section",
            before: "# A\n\n## B\n\nold\n\n### C\n\n## D\n",
            call: "a.md:B",
            new: "## E\n\nnew\n",
            after: "# A\n\n## E\n\nnew\n\n## D\n",
        },
        NamedCase {
            name: "a section's body",
            before: "A\n=\n\nold\n\n# D\n",
            call: "a.md:A",
            new: "new",
            after: "A\n=\n\nnew\n\n# D\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn new_text_is_spaced_like_its_neighbours() {
    let cases = [
        NamedCase {
            name: "between functions",
            before: FUNCTIONS,
            call: "a.py --after f",
            new: "def h():\n    pass",
            after: "def f():\n    pass\n\n\ndef h():\n    pass\n\n\ndef g():\n    pass\n",
        },
        NamedCase {
            name: "after the last",
            before: FUNCTIONS,
            call: "a.py --after g",
            new: "def h():\n    pass",
            after: "def f():\n    pass\n\n\ndef g():\n    pass\n\n\ndef h():\n    pass\n",
        },
        NamedCase {
            name: "above the comment",
            before: DECORATED,
            call: "a.py --before f",
            new: "def h():\n    pass",
            after: "class A:\n    def h():\n        pass\n\n    # Sum.\n    @cached\n    def f(self):\n        pass\n",
        },
        NamedCase {
            name: "among constants",
            before: "A = 1\nB = 2\n",
            call: "a.py --after A",
            new: "C = 3",
            after: "A = 1\nC = 3\nB = 2\n",
        },
        NamedCase {
            name: "a field",
            before: "struct A {\n    b: u8,\n}\n",
            call: "a.rs --after A.b",
            new: "c: u8",
            after: "struct A {\n    b: u8,\n    c: u8,\n}\n",
        },
        NamedCase {
            name: "after a last item with no comma",
            before: "enum A {\n    B,\n    C\n}\n",
            call: "a.rs --after A.C",
            new: "D",
            after: "enum A {\n    B,\n    C,\n    D\n}\n",
        },
        NamedCase {
            name: "after a section's subsections",
            before: "# A\n\n## B\n\nb\n\n# C\n",
            call: "a.md --after A",
            new: "# N\n\nn",
            after: "# A\n\n## B\n\nb\n\n# N\n\nn\n\n# C\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn a_definition_is_deleted_with_one_of_its_gaps() {
    let cases = [
        NamedCase {
            name: "the first",
            before: FUNCTIONS,
            call: "a.py:f --delete",
            new: "",
            after: "def g():\n    pass\n",
        },
        NamedCase {
            name: "the last",
            before: FUNCTIONS,
            call: "a.py:g --delete",
            new: "",
            after: "def f():\n    pass\n",
        },
        NamedCase {
            name: "two at once",
            before: FUNCTIONS,
            call: "a.py:f,g --delete",
            new: "",
            after: "",
        },
        NamedCase {
            name: "a class's only method",
            before: DECORATED,
            call: "a.py:f --delete",
            new: "",
            after: "class A:\n    pass\n",
        },
        NamedCase {
            name: "the gap after a class stays",
            before: "class A:\n    x = 1\n\n    def f(self):\n        pass\n\n\ny = 2\n",
            call: "a.py:f --delete",
            new: "",
            after: "class A:\n    x = 1\n\n\ny = 2\n",
        },
        NamedCase {
            name: "a conditional stays whole",
            before: "/* Doc. */\n#ifdef X\nint f(void) { return 1; }\n#endif\n",
            call: "a.c:f --delete",
            new: "",
            after: "/* Doc. */\n#ifdef X\n#endif\n",
        },
        NamedCase {
            name: "within a line",
            before: "enum A { B, C }\n",
            call: "a.rs:A.B --delete",
            new: "",
            after: "enum A { C }\n",
        },
        NamedCase {
            name: "the last of a statement",
            before: "const a = 1,\n  b = 2;\n",
            call: "a.js:b --delete",
            new: "",
            after: "const a = 1;\n",
        },
        NamedCase {
            name: "a section",
            before: "# A\n\n## B\n\nb\n\n## C\n",
            call: "a.md:B --delete",
            new: "",
            after: "# A\n\n## C\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn what_is_unsure_or_would_not_parse_is_refused() {
    let cases = [
        Refusal {
            name: "a missing name",
            before: FUNCTIONS,
            call: "a.py:ff --delete",
            new: "",
            code: "not_found",
        },
        Refusal {
            name: "twins",
            before: TWINS,
            call: "a.py:f --delete",
            new: "",
            code: "ambiguous",
        },
        Refusal {
            name: "blank text",
            before: FUNCTIONS,
            call: "a.py:f",
            new: " ",
            code: "invalid_input",
        },
        Refusal {
            name: "text that does not parse",
            before: FUNCTIONS,
            call: "a.py:f",
            new: "def f(:",
            code: "invalid_input",
        },
        Refusal {
            name: "other code under the decorators",
            before: DECORATED,
            call: "a.py:f",
            new: "def h():\n    pass\n\ndef f(self):\n    h()",
            code: "invalid_input",
        },
        Refusal {
            name: "a merge conflict",
            before: "fn f() {\n<<<<<<< ours\n    a();\n=======\n    b();\n>>>>>>> theirs\n}\n",
            call: "a.rs:f",
            new: "fn f() {}",
            code: "invalid_input",
        },
        Refusal {
            name: "half of a conditional",
            before: "int f(void)\n#ifdef X\n{ return 1; }\n#else\n{ return 2; }\n#endif\n",
            call: "a.c:f --delete",
            new: "",
            code: "invalid_input",
        },
        Refusal {
            name: "a heading with the same letters",
            before: "# C++\n",
            call: "a.md:C# --delete",
            new: "",
            code: "not_found",
        },
        Refusal {
            name: "lines that end in CR",
            before: "# A\r\r# B\r",
            call: "a.md:B --delete",
            new: "",
            code: "unsupported",
        },
        Refusal {
            name: "part of a heading",
            before: "# Getting started\n",
            call: "a.md:started --delete",
            new: "",
            code: "not_found",
        },
        Refusal {
            name: "no grammar",
            before: "f\n",
            call: "a.txt:f --delete",
            new: "",
            code: "unsupported",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn twins_are_listed_with_the_names_that_tell_them_apart() {
    snapshot!(Sandbox::with(&[("a.py", TWINS)]).session(&["edit a.py:f --delete"]));
}

#[test]
fn force_writes_what_does_not_parse() {
    let sandbox = Sandbox::with(&[("a.py", "x = 1\n")]);
    sandbox.ok(&["edit", "a.py:x", "--new", "x = (", "--force"]);
    assert_eq!(sandbox.get("a.py"), "x = (\n");
}

#[test]
fn an_insertion_does_not_land_twice() {
    let sandbox = Sandbox::with(&[("a.py", TWINS)]);
    for side in ["--before", "--after"] {
        let call = [
            "edit",
            "a.py",
            side,
            "A.f",
            "--new",
            "def g(self):\n    pass",
        ];
        sandbox.ok(&call);
        sandbox.fails("no_match", &call);
    }
}

#[test]
fn an_address_confines_an_old_text() {
    let sandbox = Sandbox::with(&[("a.py", TWINS), ("p.json", r#"{"a":"x","b":"x"}"#)]);
    sandbox.ok(&["edit", "a.py:B.f", "1", "2"]);
    sandbox.ok_with(&["edit", "a.py:A"], block("return 1", "return 3"));
    sandbox.ok(&["edit", "p.json:b", "x", "y"]);
    assert_eq!(
        sandbox.get("a.py"),
        TWINS.replacen('1', "3", 1).replace('1', "2")
    );
    assert_eq!(sandbox.get("p.json"), r#"{"a":"x","b":"y"}"#);
}

#[test]
fn a_name_is_found_under_a_folder() {
    let function = "def f():\n    pass\n";
    let sandbox = Sandbox::with(&[
        ("d/a.py", function),
        ("e/b.py", function),
        ("e/c.py", "f()\n"),
    ]);
    sandbox.fails("ambiguous", &["edit", ":f", "--delete"]);
    sandbox.fails("not_found", &["edit", ":g", "--delete"]);
    sandbox.ok(&["edit", "e:f", "pass", "return"]);
    sandbox.ok(&["edit", "e", "--before", "f", "--new", "x = 1"]);
    assert_eq!(sandbox.get("e/b.py"), "x = 1\n\n\ndef f():\n    return\n");
}

#[test]
fn names_work_in_json_calls_and_lists() {
    let sandbox = Sandbox::with(&[("a.py", "a = 1\nb = 2\n"), ("p.json", "{\"on\": true}\n")]);
    let list = json!([{"after": "a", "new": "c = 3"}, {"name": "b", "delete": true}]);
    let calls = [
        json!({"path": "a.py", "edits": list}),
        json!({"paths": ["a.py:a"], "new": "a = 4", "old": "", "insert_after": 0, "after": ""}),
        json!({"path": "p.json:on", "new": false}),
    ];
    for args in calls {
        let output = sandbox.run_with(&["call"], json!({"tool": "edit", "args": args}).to_string());
        let reply: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(reply["ok"], true, "{reply}");
    }
    assert_eq!(sandbox.get("a.py"), "a = 4\nc = 3\n");
    assert_eq!(sandbox.get("p.json"), "{\"on\": false}\n");
}

#[test]
fn a_rename_in_code_passes_over_prose_and_counts_other_files() {
    let source = "def go():\n    \"\"\"go on\"\"\"  # go\n    return f\"go {go()}\"\n";
    let sandbox = Sandbox::with(&[("a.py", source), ("README", "go\n"), ("NEWS", "none\n")]);
    sandbox.fails("unsupported", &["edit", "README", "go", "run", "--code"]);
    sandbox.fails("no_match", &["edit", "a.py", "go on", "run", "--code"]);
    let reply = sandbox.ok(&["edit", ".", "go", "run", "--all", "-w", "--code"]);
    assert_eq!(sandbox.get("a.py"), source.replace("go(", "run("));
    let notes = reply["notes"].to_string();
    assert!(notes.contains("1 file with no grammar: README"), "{notes}");
}
