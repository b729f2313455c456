//! Roots, confinement and configuration.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::sandbox::{Sandbox, snapshot};

#[test]
fn a_missing_path_suggests_the_closest_real_ones() {
    let sandbox = Sandbox::with(&[
        ("src/parser.rs", ""),
        ("src/deep/lexer.rs", ""),
        ("web/app.tsx", ""),
    ]);
    snapshot!(sandbox.session(&[
        "stat src/praser.rs",
        "stat scr/parser.rs",
        "stat lexer.rs",
        "stat web/app.js",
        "stat zzz"
    ]));
}

#[test]
fn no_path_or_link_leads_out() {
    let sandbox = Sandbox::with(&[("sub/f", "")]);
    sandbox.put("../ws2/s", "private\n");
    sandbox.link("out", "../ws2");
    sandbox.link("link", sandbox.base.join("ws2/s"));
    let absolute = sandbox.base.join("ws2/s");
    for path in [
        "../ws2/s",
        "out/s",
        "link",
        "sub/../../ws2/s",
        absolute.to_str().unwrap(),
    ] {
        sandbox.fails("outside_workspace", &["read", path]);
        assert_eq!(
            sandbox.ok(&["read", path, "--allow", "../ws2"])["files"][0]["content"],
            "private\n"
        );
    }
    sandbox.fails("outside_workspace", &["glob", "../*/s"]);
    snapshot!(sandbox.session(&["grep private --follow", "read out/missing", "--cwd .. ls"]));
}

#[test]
fn a_folder_swapped_for_a_link_never_leads_out() {
    let sandbox = Sandbox::with(&[("real/f", "public\n"), ("../outside/f", "private\n")]);
    sandbox.link("link", "../outside");
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for name in ["real", "link"]
                .into_iter()
                .cycle()
                .take_while(|_| !done.load(Ordering::Relaxed))
            {
                fs::rename(sandbox.root.join(name), sandbox.root.join("d")).unwrap();
                std::thread::yield_now();
                fs::rename(sandbox.root.join("d"), sandbox.root.join(name)).unwrap();
            }
        });
        let calls = (0..40).flat_map(|_| {
            [
                sandbox.run(&["read", "d/f"]),
                sandbox.run(&["grep", "p", "."]),
            ]
        });
        let leaks = calls
            .filter(|output| String::from_utf8_lossy(&output.stdout).contains("private"))
            .count();
        done.store(true, Ordering::Relaxed);
        assert_eq!(leaks, 0);
    });
}

#[test]
fn paths_print_from_the_current_folder_under_either_spelling_of_the_root() {
    let mut sandbox = Sandbox::with(&[("a/f", "hi\n"), ("b/g", "")]);
    sandbox.link("../alias", &sandbox.root);
    sandbox.cwd = sandbox.root.join("b");
    for path in [
        sandbox.root.join("a/f"),
        sandbox.base.join("alias/a/f"),
        "../a/f".into(),
    ] {
        assert_eq!(
            sandbox.ok(&["read", path.to_str().unwrap()])["files"][0]["path"],
            "../a/f"
        );
    }
    sandbox.cwd = sandbox.base.join("home");
    sandbox
        .env
        .insert("AGENT_WORKSPACE", sandbox.base.join("alias").into());
    assert_eq!(sandbox.ok(&["read", "a/f"])["files"][0]["content"], "hi\n");
    sandbox.fails("outside_workspace", &["write", "a/f", "x"]);
    sandbox.ok(&["--cwd", "a", "write", "f", "x"]);
    assert_eq!(sandbox.get("a/f"), "x");
}

#[test]
fn odd_names_are_escaped_and_can_be_pasted_back() {
    let sandbox = Sandbox::with(&[("two\nlines", "a\n"), ("red\x1b[31m", "b\n")]);
    assert_eq!(
        sandbox.run(&["find"]).stdout,
        b"red\\x1b[31m\ntwo\\nlines\n"
    );
    assert_eq!(sandbox.run(&["find", "two", "-0"]).stdout, b"two\nlines\0");
    assert_eq!(
        sandbox.ok(&["read", "two\\nlines"])["files"][0]["content"],
        "a\n"
    );
    if cfg!(target_os = "linux") {
        sandbox.put(OsStr::from_bytes(b"caf\xe9"), "c\n");
        assert_eq!(sandbox.run(&["glob", "caf*"]).stdout, b"caf\xe9\n");
        let printed = sandbox.ok(&["glob", "caf*"])["files"][0].clone();
        assert_eq!(
            sandbox.ok(&["read", printed.as_str().unwrap()])["files"][0]["content"],
            "c\n"
        );
    }
}

#[test]
fn state_inside_the_workspace_stays_closed() {
    let mut sandbox = Sandbox::with(&[("f", "first\n")]);
    sandbox
        .env
        .insert("AT_STATE_DIR", sandbox.root.join("state").into());
    sandbox.ok(&["edit", "f", "first", "second"]);
    assert_eq!(
        sandbox.ok(&["grep", "first", "--no-ignore", "-a"])["total"],
        0
    );
    sandbox.fails("denied", &["ls", "state"]);
}

#[test]
fn the_strictest_layer_wins_and_is_named() {
    let mut sandbox = Sandbox::with(&[(
        ".at.toml",
        "read_only = false\nmax_bytes = 9000\ndeny = ['vault/**']\n",
    )]);
    sandbox.put("../.at.toml", "max_bytes = 5000\ndeny = ['*.key']\n");
    sandbox.configure("read_only = true\ntools = ['read', 'ls', 'write']\n");
    sandbox.put("vault/a", "");
    sandbox.put("sub/b.key", "");
    snapshot!(sandbox.session(&["config", "ls -R", "read sub/b.key", "write new x", "grep x"]));
}

#[test]
fn a_bad_configuration_names_its_file_line_and_key() {
    let faults = [
        "\nread_onyl = true",
        "read_only = 'yes'",
        "\n\nroots = ['..']",
        "deny = ['[']",
        "tools = ['raed']",
    ];
    snapshot!(
        faults
            .map(|toml| Sandbox::with(&[(".at.toml", toml)]).transcript(&["ls"]))
            .join("\n")
    );
}

#[test]
fn a_deny_rule_holds_however_it_names_the_path() {
    let mut sandbox = Sandbox::with(&[
        ("real/k", "secret"),
        ("a", "secret"),
        ("b", "secret"),
        ("tmp/c", "secret"),
        ("open", ""),
    ]);
    sandbox.link("linked", "real");
    sandbox.put("../home/.ssh/id", "secret");
    sandbox.put(".at.toml", "deny = ['../ws/b']");
    sandbox.configure(&format!(
        "roots = ['~']\ndeny = ['linked/**', '~/.ssh/**', '{}/a', '/tmp/**']",
        sandbox.root.display()
    ));
    for path in ["linked/k", "~/.ssh/id", "a", "b", "tmp/c"] {
        sandbox.fails("denied", &["read", path]);
    }
    sandbox.ok(&["read", "open"]);
    sandbox.put(".at.toml", b"# caf\xe9\n");
    sandbox.ok(&["read", "open"]);
    sandbox.put(".at.toml", b"deny = ['caf\xe9']");
    sandbox.fails("invalid_input", &["read", "open"]);
}

#[test]
fn the_file_behind_a_linked_configuration_is_configuration() {
    let sandbox = Sandbox::with(&[("conf/policy.toml", "deny = ['s']"), ("conf/other", "")]);
    sandbox.link(".at.toml", "conf/policy.toml");
    sandbox.fails("denied", &["write", "conf/policy.toml", "#"]);
    sandbox.fails("denied", &["mv", "conf", "elsewhere"]);
    sandbox.ok(&["write", "conf/other", "x"]);
    fs::remove_file(sandbox.root.join("conf/policy.toml")).unwrap();
    sandbox.fails("invalid_input", &["ls"]);
}

#[test]
fn a_root_for_reading_is_read_and_never_changed() {
    let mut sandbox = Sandbox::with(&[("own", "x\n"), ("third/vendor/lib.py", "x\n")]);
    sandbox.put("../home/deps/lib.py", "x = 1\n");
    let lib = "~/deps/lib.py";
    let refusal = sandbox.fails("outside_workspace", &["read", lib]);
    assert!(refusal.to_string().contains("read_roots"));

    sandbox.configure(r#"read_roots = ["~/deps", "~/not-there", "ws/third/vendor"]"#);
    sandbox.ok(&["read", lib]);
    assert_eq!(sandbox.ok(&["grep", "x", "~/deps"])["total"], 1);
    sandbox.ok(&["cp", lib, "copy.py"]);
    let changes: [&[&str]; 8] = [
        &["edit", lib, "1", "2"],
        &["write", "~/deps/new", "x"],
        &["mkdir", "~/deps/new"],
        &["rm", lib],
        &["mv", lib, "moved.py"],
        &["cp", "own", "~/deps"],
        &["write", "third/vendor/lib.py", "y"],
        &["rm", "-r", "third"],
    ];
    for call in changes {
        sandbox.fails("denied", call);
    }
    assert_eq!(sandbox.get("../home/deps/lib.py"), "x = 1\n");
}

#[test]
fn a_workspace_inside_a_root_for_reading_can_change_but_not_add_one() {
    let mut sandbox = Sandbox::new();
    sandbox.configure(r#"read_roots = ["."]"#);
    sandbox.ok(&["write", "f", "x"]);
    sandbox.fails("denied", &["write", "../beside", "x"]);
    sandbox.put(".at.toml", r#"read_roots = ["/"]"#);
    sandbox.fails("invalid_input", &["read", "f"]);
}

#[test]
fn a_root_for_reading_does_not_become_changeable_by_going_there() {
    let mut sandbox = Sandbox::new();
    sandbox.put("../home/deps/lib/a.py", "x = 1\n");
    sandbox.configure(r#"read_roots = ["~/deps"]"#);
    sandbox.cwd = sandbox.base.join("home/deps/lib");
    sandbox.ok(&["read", "a.py"]);
    sandbox.fails("denied", &["write", "a.py", "y"]);
    sandbox.ok(&["write", "a.py", "y", "--workspace", "."]);
}

#[test]
fn a_path_through_a_file_gets_no_namesake_from_elsewhere() {
    let sandbox = Sandbox::with(&[("a.whl", "PK"), ("unpacked/pkg/x.py", "x\n")]);
    let error = sandbox.fails("not_found", &["rm", "a.whl/pkg/x.py"]);
    let hints = error["hints"].to_string();
    assert!(hints.contains("a.whl is a file") && !hints.contains("unpacked"));
}

#[test]
fn a_missing_path_with_nothing_close_is_told_what_its_folder_holds() {
    let sandbox = Sandbox::with(&[
        (".at.toml", "deny = ['keys']"),
        ("a.txt", ""),
        ("dist/b.js", ""),
        ("keys/k", ""),
    ]);
    let hint = |path| sandbox.fails("not_found", &["read", path])["hints"][0].clone();
    assert_eq!(hint("source/main.c"), "./ holds dist/, a.txt, .at.toml");
    assert_eq!(hint("dist/main.c"), "dist/ holds b.js");
}
