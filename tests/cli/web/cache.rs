//! Paging, and the cache behind it.

use std::fs::File;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, SystemTime};

use super::calls::{content, says};
use super::server::{Response, Server};
use crate::sandbox::Sandbox;

/// Answers `version 0`, `version 1` and so on.
fn changing_site() -> Server {
    let count = AtomicUsize::new(0);
    Server::start(move |_| {
        Response::of(
            "text/plain",
            format!("version {}", count.fetch_add(1, Ordering::Relaxed)),
        )
    })
}

#[test]
fn pages_fit_the_budget_and_add_up_from_one_download() {
    let text = format!("{}{}", "a line with \"é\"\n".repeat(200), "重".repeat(2000));
    let site = Server::always(Response::of("text/plain", &text));
    let sandbox = Sandbox::new();
    let mut whole = String::new();
    let mut next = Some("0".to_owned());
    while let Some(offset) = next {
        let call = [
            "fetch",
            &site.url("/"),
            "--max-bytes",
            "1500",
            "--offset",
            &offset,
        ];
        for output in [
            sandbox.run(&call),
            sandbox.run(&[&call[..], &["--json"]].concat()),
        ] {
            assert!(output.stdout.len() + output.stderr.len() <= 1500);
        }
        let reply = sandbox.ok(&call);
        whole += content(&reply);
        next = reply["next"]["offset"]
            .as_u64()
            .map(|offset| offset.to_string());
        assert_eq!(reply["truncated"], next.is_some());
    }
    assert_eq!((whole, site.requests().len()), (text, 1));
}

#[test]
fn a_first_page_is_revalidated() {
    let site = Server::start(|request| match request.header("if-none-match") {
        Some("\"1\"") => Response::status(304),
        _ => Response::html("<p>text").header("ETag", "\"1\""),
    });
    let sandbox = Sandbox::new();
    for flags in [&[][..], &[], &["--refresh"]] {
        let reply = sandbox.ok(&[&["fetch", &site.url("/")], flags].concat());
        assert_eq!((content(&reply), &reply["status"]), ("text\n", &200.into()));
    }
    let conditional: Vec<_> = site
        .requests()
        .iter()
        .map(|request| request.header("if-none-match").is_some())
        .collect();
    assert_eq!(conditional, [false, true, false]);
}

#[test]
fn a_reply_is_served_only_to_a_call_with_the_same_headers() {
    let site = changing_site();
    let sandbox = Sandbox::new();
    let version = |flags: &[&str]| {
        content(&sandbox.ok(&[&["fetch", &site.url("/"), "--offset", "8"], flags].concat()))
            .to_owned()
    };
    let calls: [(&str, &[&str], &str); 7] = [
        ("one key", &["-H", "Key: a"], "0"),
        ("no key", &[], "1"),
        ("another key", &["-H", "Key: b"], "2"),
        ("the first key again", &["-H", "Key: a"], "0"),
        ("no key again", &[], "1"),
        ("a refresh", &["--refresh"], "3"),
        ("after the refresh", &[], "3"),
    ];
    for (name, flags, expected) in calls {
        assert_eq!(version(flags), expected, "{name}");
    }
}

#[test]
fn an_old_or_damaged_entry_is_fetched_again() {
    let site = changing_site();
    let sandbox = Sandbox::new();
    sandbox.ok(&["fetch", &site.url("/")]);
    let spoil = |how: fn(File) -> std::io::Result<()>| {
        let mut files = ignore::WalkBuilder::new(sandbox.base.join("state"))
            .standard_filters(false)
            .build()
            .flatten();
        let entry = files
            .find(|file| file.path().parent().unwrap().ends_with("pages"))
            .unwrap();
        how(File::options().write(true).open(entry.path()).unwrap()).unwrap();
        sandbox.ok(&["fetch", &site.url("/"), "--offset", "8"])
    };
    let old = spoil(|file| file.set_modified(SystemTime::now() - Duration::from_secs(16 * 60)));
    assert!(
        content(&old) == "1" && says(&old, "may have changed"),
        "{old}"
    );
    assert_eq!(
        content(&spoil(|file| file.set_len(file.metadata()?.len() - 1))),
        "2"
    );
}
