//! Changes by name, where it is hard to tell what belongs to a definition.

use super::{NamedCase, Refusal};
use crate::sandbox::Sandbox;

const BUILDER: &str = "class B {\n    String name;\n    B name(String n) { return this; }\n}\n";
const HEREDOC: &str = "class Q\n  SQL = <<~S\n    select 1\n  S\n  MIN = 1\nend\n";
const PACKED: &str = "struct P {\n  int x;\n} __packed;\n";
const COLD: &str = "__attribute__((cold,\n  unused))\nvoid f(void) {}\nint z;\n";
const QT: &str = "class A {\n  Q_OBJECT\n  void f();\n};\n";
const TYPED: &str = "class A\n  # Adds.\n  sig { void }\n  def f; end\nend\n";

#[test]
fn a_change_takes_all_of_a_definition_and_no_more() {
    let cases = [
        NamedCase {
            name: "a here document",
            before: HEREDOC,
            call: "a.rb:SQL --delete",
            new: "",
            after: "class Q\n  MIN = 1\nend\n",
        },
        NamedCase {
            name: "after a here document",
            before: HEREDOC,
            call: "a.rb --after SQL",
            new: "MAX = 3",
            after: "class Q\n  SQL = <<~S\n    select 1\n  S\n  MAX = 3\n  MIN = 1\nend\n",
        },
        NamedCase {
            name: "an imported generic type",
            before: "interface P {\n  a: import(\"x\").W<string>;\n  b(): number;\n}\nfunction z() {}\n",
            call: "a.ts:P --delete",
            new: "",
            after: "function z() {}\n",
        },
        NamedCase {
            name: "a constructor behind a macro",
            before: "struct D {\n  CONSTEXPR D(int n)\n      : size(n), pad(0) {\n    if (n) {\n      size = 1;\n    }\n  }\n};\nint z() { return 1; }\n",
            call: "a.cpp:D::D --delete",
            new: "",
            after: "struct D {\n};\nint z() { return 1; }\n",
        },
        NamedCase {
            name: "a union behind a macro's label",
            before: "class J {\n PRIVATE_UNLESS_TESTED:\n  union V {\n    int a;\n  };\n  int b;\n};\nint z;\n",
            call: "a.cpp:J --delete",
            new: "",
            after: "int z;\n",
        },
        NamedCase {
            name: "the last name of a statement",
            before: "const p = 1,\n  q = () => 2;\n[1].map(q);\n",
            call: "a.ts:q",
            new: "q = () => 3",
            after: "const p = 1,\n  q = () => 3;\n[1].map(q);\n",
        },
        NamedCase {
            name: "a member of an interface",
            before: "interface O {\n  a: string;\n  b: number;\n}\n",
            call: "a.ts:O.a --delete",
            new: "",
            after: "interface O {\n  b: number;\n}\n",
        },
        NamedCase {
            name: "a member of an enum",
            before: "enum C {\n  Red,\n  Green = 2,\n}\n",
            call: "a.ts:C.Red --delete",
            new: "",
            after: "enum C {\n  Green = 2,\n}\n",
        },
        NamedCase {
            name: "a property in PHP",
            before: "<?php\nclass U {\n  protected $fillable = [\n    'a',\n  ];\n  public $b;\n}\n",
            call: "a.php:U::$fillable --delete",
            new: "",
            after: "<?php\nclass U {\n  public $b;\n}\n",
        },
        NamedCase {
            name: "a linkage above",
            before: "extern \"C\"\nint f() {}\nint z;\n",
            call: "a.cpp:f --delete",
            new: "",
            after: "int z;\n",
        },
        NamedCase {
            name: "a friend",
            before: "struct A {\n  friend void f() {}\n  int z;\n};\n",
            call: "a.cpp:f --delete",
            new: "",
            after: "struct A {\n  int z;\n};\n",
        },
        NamedCase {
            name: "two redirections",
            before: "f() {\n  a\n} >log 2>&1\nz=1\n",
            call: "a.sh:f --delete",
            new: "",
            after: "z=1\n",
        },
        NamedCase {
            name: "blanks after it",
            before: "int x;\t\nint z;\n",
            call: "a.c:x",
            new: "long x;",
            after: "long x;\t\nint z;\n",
        },
        NamedCase {
            name: "a variable of a script",
            before: "readonly MAX=3\nMAX=4 run\n",
            call: "a.sh:MAX",
            new: "readonly MAX=5",
            after: "readonly MAX=5\nMAX=4 run\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn macros_and_calls_that_adorn_a_definition_are_its_decorators() {
    let cases = [
        NamedCase {
            name: "an attribute above",
            before: COLD,
            call: "a.c:f --delete",
            new: "",
            after: "int z;\n",
        },
        NamedCase {
            name: "an attribute that stays",
            before: COLD,
            call: "a.c:f",
            new: "void f(int n) {}",
            after: "__attribute__((cold,\n  unused))\nvoid f(int n) {}\nint z;\n",
        },
        NamedCase {
            name: "a new attribute",
            before: COLD,
            call: "a.c:f",
            new: "__attribute__((hot))\nvoid f(void) {}",
            after: "__attribute__((hot))\nvoid f(void) {}\nint z;\n",
        },
        NamedCase {
            name: "a macro that is repeated",
            before: "// Ends.\nNORETURN\nvoid f(void) {}\n",
            call: "a.c:f",
            new: "NORETURN\nvoid f(int n) {}",
            after: "// Ends.\nNORETURN\nvoid f(int n) {}\n",
        },
        NamedCase {
            name: "a macro that may stand alone",
            before: QT,
            call: "a.cpp:f",
            new: "int f();",
            after: "class A {\n  Q_OBJECT\n  int f();\n};\n",
        },
        NamedCase {
            name: "the body of a macro above",
            before: "#define A \\\n  __B(1)\nvoid f(void) {}\n",
            call: "a.c:f --delete",
            new: "",
            after: "#define A \\\n  __B(1)\n",
        },
        NamedCase {
            name: "a label above",
            before: "class A {\nQ_SIGNALS:\n  void f();\n};\n",
            call: "a.cpp:f --delete",
            new: "",
            after: "class A {\nQ_SIGNALS:\n};\n",
        },
        NamedCase {
            name: "a type with its whole statement",
            before: PACKED,
            call: "a.c:P",
            new: "struct P { int y; } __packed;",
            after: "struct P { int y; } __packed;\n",
        },
        NamedCase {
            name: "a type signature",
            before: TYPED,
            call: "a.rb:f --delete",
            new: "",
            after: "class A\nend\n",
        },
        NamedCase {
            name: "a new type signature",
            before: TYPED,
            call: "a.rb:f",
            new: "sig { returns(T) }\ndef f; end",
            after: "class A\n  # Adds.\n  sig { returns(T) }\n  def f; end\nend\n",
        },
        NamedCase {
            name: "before a type signature",
            before: TYPED,
            call: "a.rb --before f",
            new: "def g; end",
            after: "class A\n  def g; end\n  # Adds.\n  sig { void }\n  def f; end\nend\n",
        },
    ];
    let sandbox = Sandbox::new();
    for case in cases {
        case.check(&sandbox);
    }
}

#[test]
fn a_change_that_may_part_a_definition_from_its_statement_or_its_macro_is_refused() {
    let aligned = "struct P {\n  int x;\n} __aligned(8);\n";
    let cases = [
        (PACKED, "a.c:P --delete", ""),
        (aligned, "a.c:P --delete", ""),
        (PACKED, "a.c:P", "struct P { int y; }; // New."),
        ("a = b = c = 1\n", "a.py:b", "b = 2"),
        (QT, "a.cpp:f --delete", ""),
        (QT, "a.cpp --before f", "void g();"),
        (QT, "a.cpp:f", "[[nodiscard]] int f();"),
    ];
    let sandbox = Sandbox::new();
    for (before, call, new) in cases {
        let (name, code) = (call, "ambiguous");
        Refusal {
            name,
            before,
            call,
            new,
            code,
        }
        .check(&sandbox);
    }
}

#[test]
fn a_change_that_may_take_too_much_or_too_little_is_refused() {
    let cases = [
        ("a chain in Python", "a = b = c = 1\n", "a.py:a --delete"),
        ("a chain in Ruby", "A = B = 1\n", "a.rb:A --delete"),
        ("a field and a method", BUILDER, "a.java:name --delete"),
        (
            "two names in Swift",
            "let a = 1, b = 2\n",
            "a.swift:a --delete",
        ),
        (
            "a variable with its type",
            "struct P {\n  int x;\n} origin;\n",
            "a.c:origin --delete",
        ),
        (
            "behind private",
            "class A\n  private def f\n    1\n  end\nend\n",
            "a.rb:f --delete",
        ),
        (
            "in a call",
            "export default memo(function Page() {});\n",
            "a.tsx:Page --delete",
        ),
        (
            "a struct with a brace too few",
            "struct A {\n  fn: 1 {\n};\nint z() { return 1; }\n};\n",
            "a.cpp:A --delete",
        ),
    ];
    let sandbox = Sandbox::new();
    for (name, before, call) in cases {
        let (new, code) = ("", "ambiguous");
        Refusal {
            name,
            before,
            call,
            new,
            code,
        }
        .check(&sandbox);
    }
}

#[test]
fn a_type_before_a_name_tells_a_field_from_a_method() {
    let sandbox = Sandbox::with(&[("a.java", BUILDER)]);
    sandbox.ok(&["edit", "a.java:String name", "--delete"]);
    assert_eq!(
        sandbox.get("a.java"),
        BUILDER.replace("    String name;\n", "")
    );
}

#[test]
fn a_definition_never_ends_within_a_character() {
    let sandbox = Sandbox::with(&[("a.cpp", "int z;\nint f() {\n  g();\n#define A(x)é\n")]);
    sandbox.ok(&["edit", "a.cpp:f", "--delete", "--force"]);
    assert_eq!(sandbox.get("a.cpp"), "int z;\n");
}
