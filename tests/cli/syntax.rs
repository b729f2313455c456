//! What the parsers tell the tools that search and change code: extents, keys, prose, uses and errors.

use std::path::Path;

use at::internals::{CodeMap, Outline, Syntax, UseKind, Verdict, check};
use proptest::prelude::*;

use crate::sandbox::seeded;

fn outline(path: &str, source: &str) -> Outline {
    Outline::of(Path::new(path), source).unwrap()
}

/// The comment, the decorators and the definition of the one symbol called `name`.
fn pieces<'s>(path: &str, source: &'s str, name: &str) -> [&'s str; 3] {
    let outline = outline(path, source);
    let [symbol] = outline.find(name, path).unwrap()[..] else {
        panic!("{path} has several called {name}");
    };
    let extent = symbol.extent;
    [
        source[extent.comment_start..extent.decorators_start].trim(),
        source[extent.decorators_start..extent.start].trim(),
        &source[extent.start..extent.end],
    ]
}

#[test]
fn an_extent_parts_comment_decorators_and_definition() {
    #[rustfmt::skip]
    let cases = [
        ("a.py", "x = 1\n# c\n@a\n@b(1)\ndef f():\n    pass\n\n", ["# c", "@a\n@b(1)", "def f():\n    pass"]),
        ("a.rs", "// apart\n\n/// c\n#[a]\n\npub fn f() {}\n", ["/// c", "#[a]", "pub fn f() {}"]),
        ("a.ts", "// c\n@a()\nexport class f {}\n", ["// c", "@a()", "export class f {}"]),
        ("b.ts", "class A {\n  @a\n  f() {}\n}\n", ["", "@a", "f() {}"]),
        ("a.js", "x(); // of x\nexport const f = () => 1;\n", ["", "", "export const f = () => 1;"]),
        ("A.java", "class A {\n  /** c */\n  @a\n  public int f = 1;\n}\n", ["/** c */", "@a", "public int f = 1;"]),
        ("A.cs", "class A {\n  [a]\n  void f() {}\n}\n", ["", "[a]", "void f() {}"]),
        ("a.kt", "// c\n@a\nfun f() = 1\n", ["// c", "@a", "fun f() = 1"]),
        ("a.swift", "@a public func f() {}\n", ["", "@a", "public func f() {}"]),
        ("a.c", "/* c */\nAPI_X int f(void) { g(); }\n", ["/* c */", "", "API_X int f(void) { g(); }"]),
        ("b.c", "struct f { int a; };\n", ["", "", "struct f { int a; };"]),
        ("a.vue", "<p>é</p>\n<script>\n// c\nfunction f() {}\n</script>\n", ["// c", "", "function f() {}"]),
        ("a.md", "# f\ntext\n\n# g\n", ["", "", "# f\ntext"]),
        ("a.json", "{\n  \"a\": 1, // of a\n  // c\n  \"f\": [1],\n}", ["// c", "", "\"f\": [1]"]),
        ("a.yml", "a: |\n  # text\n# c\nf:\n  b: 1 # of b\n\n# of g\ng:\n", ["# c", "", "f:\n  b: 1"]),
        ("a.toml", "# c\n[f]\nb = 1 # of b\n\n# of g\n[g]\n", ["# c", "", "[f]\nb = 1"]),
    ];
    for (path, source, expected) in cases {
        assert_eq!(pieces(path, source, "f"), expected, "{path}");
    }
}

#[test]
fn a_key_is_found_by_its_full_path() {
    let json = r#"{"a.b": 1, "a": {"b": 2, "c\u002fd": [3, {"e": "4"}]}, ".x": 5}"#;
    let yaml = "a: &x !t\n  'b c': [1, 2]\nd:\n- e: *x\n-\n---\na: 3\n";
    let toml = "a.b = 1\n[[t]]\nn = 2\n[[t]]\nn = 3\n[t.u]\n\"v.w\" = {x = [4]}\n";
    #[rustfmt::skip]
    let cases: [(&str, &str, &str, &str, &[&str]); 16] = [
        ("a dot may part keys or belong to one", "a.json", json, "a.b", &["1", "2"]),
        ("quotes hold a key together", "a.json", json, "\"a.b\"", &["1"]),
        ("brackets part keys", "a.json", json, "a[\"b\"]", &["2"]),
        ("an escape in a key", "a.json", json, "a.c/d[1].e", &["\"4\""]),
        ("an index after a dot", "a.json", json, "a.c/d.0", &["3"]),
        ("a key that starts with a dot", "a.json", json, ".x", &["5"]),
        ("only the end of a path", "a.json", json, "b", &[]),
        ("every document", "a.yml", yaml, "a", &["'b c': [1, 2]", "3"]),
        ("a key with a space", "a.yml", yaml, "a.b c[1]", &["2"]),
        ("an alias", "a.yml", yaml, "d[0].e", &["*x"]),
        ("an empty item", "a.yml", yaml, "d[1]", &[""]),
        ("a pair in a list", "a.yml", "on: [cron: x]\n", "on[0].cron", &["x"]),
        ("a dotted key", "a.toml", toml, "a.b", &["1"]),
        ("an array of tables", "a.toml", toml, "t[1].n", &["3"]),
        ("a table below an array", "a.toml", toml, "t[1].u.v.w.x[0]", &["4"]),
        ("an array with no index", "a.toml", toml, "t.n", &[]),
    ];
    for (case, path, source, key, expected) in cases {
        let outline = outline(path, source);
        let found = outline.find(key, path).unwrap_or_default();
        let values: Vec<_> = found
            .iter()
            .map(|symbol| &source[symbol.key.as_ref().unwrap().value.bytes.clone()])
            .collect();
        assert_eq!(values, expected, "{case}");
    }
}

#[test]
fn a_new_key_goes_into_the_deepest_map_on_its_path() {
    let outline = outline("a.json", r#"{"a": {"b": 1}, "l": []}"#);
    let home = |path| {
        let home = outline.home_of_new_key(path)?;
        let parent = home.parent.map_or("", |parent| &parent.name);
        Some(format!("{parent}: {}", home.steps.join(" ")))
    };
    assert_eq!(home("a.c").unwrap(), "a: c");
    assert_eq!(home("a.\"c.d\"").unwrap(), "a: c.d");
    assert_eq!(home("x.y").unwrap(), ": x y");
    for impossible in ["a.b", "a.b.c", "l.x", "l[0]", "a[0]"] {
        assert_eq!(home(impossible), None, "{impossible}");
    }
}

/// In each source, every `yes` is code and no `no` is.
#[test]
fn comments_and_strings_are_not_code_but_interpolations_are() {
    #[rustfmt::skip]
    let cases = [
        ("a.py", "'''no'''\nyes(f\"no {yes('no')} no\")  # no\nyes\n"),
        ("a.rs", "/// no\nfn yes() { f(\"{no}\"); m!(\"no {yes} {{no}} {yes:?}\", r#\"no\"#); }\n"),
        ("a.tsx", "yes(`no ${yes} no`, /no/, <yes a=\"no\">no {yes}</yes>); // no\n"),
        ("a.go", "package yes\n/* no */ var yes = `no` + \"no\"\n"),
        ("A.java", "class yes { String s = \"\"\"\nno\"\"\"; /* no */ }\n"),
        ("A.cs", "class yes { string s = $\"no {yes}\" + @\"no\"; } // no\n"),
        ("a.kt", "val yes = \"no $yes ${yes(\"no\")} \\$no\" // no\n"),
        ("a.swift", "let yes = \"no \\(yes) no\" /* no */\n"),
        ("a.cpp", "#define yes \"no\" /* no */\n#if 0\nyes(u8R\"(\" no)\");\n#endif // no\n"),
        ("a.rb", "yes(:yes, \"no #{yes}\", %w[no], <<~E) # no\n  no #{yes}\nE\n"),
        ("a.php", "no <?php yes(\"no $yes {$a->yes()} no\", 'no'); // no\n?> no"),
        ("a.sh", "yes \"no $yes $(yes 'no')\" <<E # no\nno ${yes}\nE\n"),
        ("a.vue", "<p title=\"no\" @click=\"yes\">no {{ yes('no') }}</p><!-- no -->\n<script>yes('no')</script><style>no</style>"),
        ("a.svelte", "<script>yes // no\n</script>\n<yes a=\"no {yes}\" b={() => yes}>it's no {yes}</yes>"),
    ];
    for (path, source) in cases {
        let code = CodeMap::of(Path::new(path), source).unwrap();
        for (word, is_code) in [("yes", true), ("no", false)] {
            for (at, _) in source.match_indices(word) {
                let found = code.is_code(at..at + word.len());
                assert_eq!(found, is_code, "{path}: {}", &source[..at + word.len()]);
            }
        }
    }
}

#[test]
fn a_use_has_a_kind_and_a_receiver() {
    #[rustfmt::skip]
    let cases = [
        ("a.py", "from m import f\ndef f(): pass\n@f\ndef g() -> f: self.a(1).f()\n", "import, definition, call, other, call on self.a(1)"),
        ("a.rs", "use m::f;\nfn g() { A::<T>::f::<U>(); m!(x\n  .f()); let _ = 1..f; }\n", "import, call on A::<T>, call on x, other"),
        ("a.tsx", "const {f} = require('m');\na?.f?.(); new f; <f/>; $f; [...f];\n", "import, call on a, call, call, other"),
        ("a.go", "package p\nfunc (c C) f() { c.f(); g(c.f) }\n", "definition, call on c, other on c"),
        ("A.java", "import a.f;\nclass A { void g() { this.f(); h(A::f, x -> f); } }\n", "import, call on this, other on A, other"),
        ("a.kt", "import a.f\nfun g() { a?.f { } }\n", "import, call on a"),
        ("a.swift", "func g() {\n  a.f { }\n  f[0]\n}\n", "call on a, other"),
        ("a.c", "int f(void);\nint g(void) { return p->q.f(f); }\n", "other, call on p->q, other"),
        ("a.rb", "def f; end\na&.f\nf 1\na.f?\n", "definition, call on a, call"),
        ("a.php", "<?php use A\\f; $this->f(); A::f();", "import, call on $this, call on A"),
        ("a.sh", "f() { :; }\nf a\nmy-f\n", "definition, call"),
        ("a.vue", "<p :a=\"c.f()\"/><script>import f from 'f'</script>", "call on c, import"),
    ];
    for (path, source, expected) in cases {
        let mut described = Vec::new();
        for found in Syntax::parse(Path::new(path), source).unwrap().uses("f") {
            let kind = match found.kind {
                UseKind::Definition => "definition",
                UseKind::Call => "call",
                UseKind::Import => "import",
                UseKind::Other => "other",
            };
            described.push(match found.receiver {
                Some(receiver) => format!("{kind} on {receiver}"),
                None => kind.to_owned(),
            });
        }
        assert_eq!(described.join(", "), expected, "{path}");
    }
}

#[test]
fn only_new_syntax_errors_count() {
    let python = "def f():\n    a = 1\n    b = 2\n";
    #[rustfmt::skip]
    let cases = [
        ("an open bracket", "a.py", python, "def f():\n    a = (1\n    b = 2\n", Some(2)),
        ("a line out of step", "a.py", python, "def f():\n    a = 1\n      b = 2\n", Some(3)),
        ("an empty block", "a.py", python, "def f():\n", Some(1)),
        ("an old error", "a.rs", "fn a() { ) }\n", "fn b() {}\nfn a() { ) }\n", None),
        ("a comma in strict JSON", "a.json", "{}", "{\n\"a\": 1,\n}", Some(3)),
        ("a comment where it is known", "tsconfig.json", "", "{ // strict\n}", None),
        ("a comment beside another", "a.json", "{ // a\n}", "{ // a\n\"b\": [1,], /* b */}", None),
        ("an error among comments", "a.json", "{ // a\n}", "{ // a\n\"b\" 1}", Some(2)),
        ("a key twice", "a.toml", "", "a = 1\na = 2\n", Some(2)),
        ("an open list", "a.yml", "a: 1\n", "a: [1\n", Some(1)),
        ("reserved words as attributes", "a.jsx", "", "<p class=\"a\" for='b' in={c}/>;\n", None),
        ("an annotation at the very end", "a.kt", "", "class A\n@B", Some(2)),
        ("a component's script", "a.vue", "", "<p/>\n<script>\nf(;\n</script>\n", Some(3)),
    ];
    for (case, path, old, new, expected) in cases {
        let line = match check(Path::new(path), old, new) {
            Verdict::NewError { line, .. } => Some(line),
            Verdict::NoNewError => None,
            other => panic!("{case}: {other:?}"),
        };
        assert_eq!(line, expected, "{case}");
    }
}

#[test]
fn yaml_beyond_its_parser_is_not_judged() {
    let long = "- a\n".repeat(40_000);
    let deep = "- ".repeat(5000);
    for source in [long, deep] {
        assert_eq!(check(Path::new("a.yml"), "", &source), Verdict::GaveUp);
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn broken_text_gives_places_inside_it(
        path in prop::sample::select(&[
            "a.c", "a.cpp", "a.py", "a.ts", "a.rs", "a.kt", "a.swift", "a.vue", "a.svelte", "a.md",
            "a.json", "a.yml", "a.toml",
        ]),
        source in r#"\{?(#if 0\n|#else\n|#endif\n|# é\n|class |struct |def |fn |API_X |f|R"|/\*|//|- |: |<script>|[@(){}<>\[\];:,.$='"\\\n é]){0,40}"#,
    ) {
        let syntax = Syntax::parse(Path::new(path), &source).unwrap();
        for symbol in syntax.outline().all() {
            let extent = symbol.extent;
            prop_assert!(symbol.lines().contains(&symbol.line));
            prop_assert!(symbol.end_line <= source.lines().count());
            prop_assert!(source.get(extent.comment_start..extent.decorators_start).is_some());
            prop_assert!(source.get(extent.decorators_start..extent.start).is_some());
            prop_assert!(source.get(extent.start..extent.end).is_some());
        }
        for run in syntax.code().unwrap_or_default().prose() {
            prop_assert!(source.get(run.bytes.clone()).is_some());
        }
        for found in syntax.uses("f") {
            prop_assert_eq!(&source[found.bytes], "f");
        }
        check(Path::new(path), "", &source);
    }
}
