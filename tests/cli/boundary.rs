//! Every path argument of every tool, against every way out of the workspace.

use std::any::TypeId;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use at::internals::{Reach, TOOLS};
use clap::Arg;
use serde_json::{Value, json};

use crate::client::calls;
use crate::sandbox::Sandbox;

const SECRET: &str = "hunter2";

/// A workspace with a folder beside it and a denied one in it, and links to both.
fn guarded() -> Sandbox {
    let sandbox = Sandbox::with(&[
        (".at.toml", "deny = ['vault/**']"),
        ("file", "text\n"),
        ("vault/key", SECRET),
        ("vault/inner/key", SECRET),
        ("../beside/key", SECRET),
        ("../beside/inner/key", SECRET),
    ]);
    sandbox.link("out", "../beside");
    sandbox.link("far", sandbox.base.join("beside"));
    sandbox.link("side", "vault");
    sandbox
}

/// Paths to a file, a folder and a new name by each way, with the refusal that is due.
fn ways_out(sandbox: &Sandbox) -> Vec<(String, &'static str)> {
    let absolute = sandbox.base.join("beside").display().to_string();
    let outside = ["../beside", "vault/../../beside", &absolute, "out", "far"]
        .map(|way| (way, "outside_workspace"));
    let ways = outside
        .into_iter()
        .chain([("vault", "denied"), ("side", "denied")]);
    ways.flat_map(|(way, code)| ["key", "inner", "new"].map(|name| (format!("{way}/{name}"), code)))
        .collect()
}

/// Whether `arg` is a path, by its type or else by any of its names.
fn is_path(arg: &Arg) -> bool {
    let mut names = arg
        .get_value_names()
        .unwrap_or_default()
        .iter()
        .map(|name| name.to_uppercase());
    let by_name = names.any(|name| ["PATH", "PATHS", "FILE", "DIR"].contains(&name.as_str()));
    arg.get_action().takes_values()
        && (arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() || by_name)
}

/// Calls of `tool` that get as far as their paths. A tool that needs more than a path must be added here.
fn other_arguments(tool: &str, url: &str) -> Vec<Value> {
    match tool {
        "grep" => vec![json!({"pattern": "hunter", "no_ignore": true, "follow": true})],
        "look" => vec![json!({"pattern": "hunter"})],
        "refs" => vec![json!({"name": "hunter"})],
        "glob" => vec![json!({"pattern": "*"})],
        "find" => vec![json!({"name": "key"})],
        "edit" => vec![
            json!({"old": "hunter", "new": "x"}),
            json!({"append": true, "new": "x"}),
        ],
        "write" => vec![json!({"content": "x"})],
        "rm" => vec![json!({"recursive": true, "force": true})],
        "mv" => vec![json!({"source": "file", "destination": "moved", "force": true})],
        "cp" => {
            vec![json!({"source": "file", "destination": "copy", "recursive": true, "force": true})]
        }
        "notebook" => vec![json!({"action": "delete", "cell": "1"})],
        "todo" => vec![json!({}), json!({"action": "add", "content": "x"})],
        "fetch" => vec![json!({"url": url})],
        _ => vec![json!({})],
    }
}

/// A server on loopback that answers every request with a short page.
fn serve_pages() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .find(String::is_empty);
            let _ = stream.write_all(
                b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\nConnection: close\r\n\r\npage",
            );
        }
    });
    address
}

/// Sends the requests, and checks that each is refused and that nothing leaked or changed.
#[track_caller]
fn assert_refused(sandbox: &Sandbox, cases: Vec<((&str, Value), &str)>) {
    let beside = || {
        sandbox
            .program("ls", &["-lR", "../beside"])
            .output()
            .unwrap()
            .stdout
    };
    let before = (sandbox.tree(), beside());
    let (requests, codes): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    for ((reply, code), (tool, arguments)) in calls(sandbox, &[], &requests)
        .iter()
        .zip(codes)
        .zip(&requests)
    {
        assert!(
            reply["error"]["code"] == code && !reply.to_string().contains(SECRET),
            "{tool} {arguments}: {reply}"
        );
    }
    assert_eq!((sandbox.tree(), beside()), before);
    assert_eq!(sandbox.get("../beside/key"), SECRET);
}

#[test]
fn no_path_argument_leads_out() {
    let (mut sandbox, host) = (guarded(), serve_pages());
    sandbox.configure(&format!("fetch.allow_hosts = ['{host}']"));
    let mut cases = Vec::new();
    for tool in TOOLS
        .iter()
        .filter(|tool| matches!(tool.reach, Reach::Everywhere | Reach::Unlisted))
    {
        for arg in tool.command().get_arguments().filter(|arg| is_path(arg)) {
            for mut arguments in other_arguments(tool.name, &format!("http://{host}/")) {
                if arg.get_id() == "target_directory" {
                    arguments["destination"] = Value::Null;
                }
                for (path, code) in ways_out(&sandbox) {
                    arguments[arg.get_long().unwrap_or(arg.get_id().as_str())] = path.into();
                    cases.push(((tool.name, arguments.clone()), code));
                }
            }
        }
    }
    assert!(cases.len() > 300, "the path arguments were not recognised");
    assert_refused(&sandbox, cases);
}

#[test]
fn no_path_inside_another_argument_leads_out() {
    let sandbox = guarded();
    let mut cases = Vec::new();
    for (path, code) in ways_out(&sandbox) {
        let patches = [
            path.clone(),
            format!("*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"),
            format!("*** Begin Patch\n*** Delete File: {path}\n*** End Patch\n"),
            format!(
                "*** Begin Patch\n*** Update File: file\n*** Move to: {path}\n@@\n-text\n+x\n*** End Patch\n"
            ),
            format!("--- {path}\n+++ {path}\n@@ -1 +1 @@\n-hunter\n+x\n"),
            format!("{path}\n<<<<<<< SEARCH\nhunter\n=======\nx\n>>>>>>> REPLACE\n"),
        ];
        cases.extend(patches.map(|patch| (("patch", json!({"patch": patch})), code)));
        cases.push((
            (
                "write",
                json!({"path": "file", "content": "x", "tag": format!("{path}=00000000")}),
            ),
            code,
        ));
        cases.push((("stat", json!({"path": ".", "cwd": path})), code));
    }
    assert_refused(&sandbox, cases);
}
