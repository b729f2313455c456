//! The address guard, limits, TLS and proxies.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::server::{Response, Server};
use super::{content, fetch, says};
use crate::sandbox::Sandbox;

fn hello() -> Response {
    Response::html("<p>hello")
}

fn trusting(certificate: &str) -> Sandbox {
    let mut sandbox = Sandbox::with(&[("ca.pem", certificate)]);
    sandbox
        .env
        .insert("SSL_CERT_FILE", sandbox.root.join("ca.pem").into());
    sandbox
}

#[test]
fn a_redirect_reaches_another_private_host_only_by_name_and_without_the_headers() {
    let inner = Server::always(hello());
    let target = inner.url("/");
    let outer = Server::start(move |request| {
        Response::redirect(if request.target() == "/" {
            "/next"
        } else {
            &target
        })
    });
    let (sandbox, host) = (Sandbox::new(), inner.address.to_string());
    assert!(says(
        &sandbox.fails("denied", &["fetch", &outer.url("/")]),
        &format!("--allow-host {host}")
    ));
    assert!(inner.requests().is_empty());

    let url = format!("http://me:p%40ss@{}/", outer.address);
    let reply = sandbox.ok(&["fetch", &url, "--allow-host", &host, "-H", "X-Key: k"]);
    assert_eq!(reply["url"], inner.url("/"));
    let (near, far) = (&outer.requests()[3], &inner.requests()[0]);
    assert_eq!(
        (near.header("x-key"), near.header("authorization")),
        (Some("k"), Some("Basic bWU6cEBzcw=="))
    );
    assert_eq!(
        (far.header("x-key"), far.header("authorization")),
        (None, None)
    );
    // Nor does the cache open what the guard would not.
    sandbox.fails(
        "denied",
        &["fetch", &url, "-H", "X-Key: k", "--offset", "1"],
    );
}

#[test]
fn a_json_caller_cannot_widen_the_hosts() {
    let (site, mut sandbox) = (Server::always(hello()), Sandbox::new());
    let (url, port) = (site.url("/"), site.address.port());
    let call = |sandbox: &Sandbox, args: Value| -> Value {
        let output = sandbox.run_with(
            &["call"],
            format!("{}\n", json!({"tool": "fetch", "args": args})),
        );
        serde_json::from_slice(&output.stdout).unwrap()
    };
    sandbox.ok(&["fetch", &url]);
    for args in [
        json!({"url": url, "offset": 1}),
        json!({"url": format!("localhost:{port}")}),
        json!({"url": format!("http://0x7f.1:{port}")}),
        json!({"url": format!("http://[::ffff:127.0.0.1]:{port}")}),
        json!({"url": url, "allow_host": site.address.to_string()}),
    ] {
        assert_eq!(
            call(&sandbox, args.clone())["error"]["code"],
            "denied",
            "{args}"
        );
    }
    assert_eq!(site.requests().len(), 1);
    sandbox.configure(&format!("[fetch]\nallow_hosts = [\"localhost:{port}\"]"));
    let other_site = json!({"url": format!("localhost:{port}"), "header": "Host: other.localhost"});
    assert_eq!(call(&sandbox, other_site)["error"]["code"], "denied");
    assert_eq!(
        content(&call(
            &sandbox,
            json!({"url": format!("localhost:{port}"), "prompt": "hello"})
        )),
        "hello\n"
    );
}

#[test]
fn ten_redirects_are_followed_and_no_more() {
    let site = Server::start(
        |request| match request.target()[1..].parse::<u8>().unwrap() {
            0 => hello(),
            left => Response::redirect(&(left - 1).to_string()),
        },
    );
    Sandbox::new().ok(&["fetch", &site.url("/10")]);
    assert!(says(
        &Sandbox::new().fails("http", &["fetch", &site.url("/11")]),
        "redirects"
    ));
}

#[test]
fn each_bad_reply_gets_its_error() {
    let mut bomb = GzEncoder::new(Vec::new(), Compression::fast());
    bomb.write_all(&vec![b' '; 1 << 20]).unwrap();
    let bomb = bomb.finish().unwrap().repeat(21);
    for (response, code, words) in [
        (
            Response::status(404).body(
                "text/html",
                "<style>p{}</style><h1>No such <b>crate</b></h1>",
            ),
            "http",
            "404 Not Found\\n# No such crate",
        ),
        (
            Response::status(429).header("Retry-After", "90"),
            "http",
            "Retry-After: 90",
        ),
        (
            Response::redirect("file:///nothing"),
            "unsupported",
            "only http and https",
        ),
        (
            Response::html(&bomb).header("Content-Encoding", "gzip"),
            "too_large",
            "20 MiB",
        ),
        (
            Response::html(&bomb[..40]).header("Content-Encoding", "gzip"),
            "http",
            "site",
        ),
        (
            hello().header("Content-Encoding", "zstd"),
            "unsupported",
            "gzip",
        ),
    ] {
        let reply = fetch(response, "", &[]);
        assert!(
            reply["error"]["code"] == code && says(&reply, words),
            "{reply}"
        );
    }
    assert_eq!(
        fetch(hello().stalling(), "", &["--timeout", "200ms"])["error"]["code"],
        "timeout"
    );
}

#[test]
fn a_malformed_header_is_refused_without_being_repeated() {
    for header in ["Bearer secret", "Key: secret\r\nOther: 1"] {
        let reply = fetch(hello(), "", &["-H", header]);
        assert!(
            reply["error"]["code"] == "invalid_input" && !says(&reply, "secret"),
            "{reply}"
        );
    }
}

#[test]
fn https_needs_a_trusted_certificate_for_that_name() {
    let (site, certificate) = Server::secure(hello());
    assert!(says(
        &Sandbox::new().fails("http", &["fetch", &site.url("/")]),
        "SSL_CERT_FILE"
    ));
    let sandbox = trusting(&certificate);
    assert!(says(
        &sandbox.fails(
            "http",
            &["fetch", &site.url("/").replace("127.0.0.1", "localhost")]
        ),
        "certificate"
    ));
    assert!(site.requests().is_empty());
    assert_eq!(content(&sandbox.ok(&["fetch", &site.url("/")])), "hello\n");
}

#[test]
fn each_scheme_has_its_proxy() {
    let (plain, (secure, certificate)) = (Server::always(hello()), Server::secure(hello()));
    let (forwarder, tunnel) = (
        Server::always(Response::html("<p>proxied")),
        Server::tunnel_to(secure.address),
    );
    let mut sandbox = trusting(&certificate);
    sandbox.env.extend([
        ("http_proxy", forwarder.url("").into()),
        ("HTTPS_PROXY", tunnel.url("").into()),
    ]);
    assert_eq!(
        content(&sandbox.ok(&["fetch", &plain.url("/a")])),
        "proxied\n"
    );
    assert_eq!(forwarder.requests()[0].target(), plain.url("/a"));
    assert_eq!(
        content(&sandbox.ok(&["fetch", &secure.url("/")])),
        "hello\n"
    );
    assert_eq!(
        tunnel.requests()[0].line,
        format!("CONNECT {}", secure.address)
    );
    sandbox
        .env
        .insert("NO_PROXY", "example.org, 127.0.0.0/8".into());
    assert_eq!(
        content(&sandbox.ok(&["fetch", &plain.url("/a")])),
        "hello\n"
    );
}

#[test]
fn the_guard_holds_behind_a_proxy() {
    let (first, second) = (Server::always(hello()), Server::always(hello()));
    let proxy = Server::always(Response::redirect(&second.url("/")));
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("ALL_PROXY", proxy.url("").into());
    sandbox.fails("denied", &["fetch", &first.url("/")]);
    assert_eq!(proxy.requests().len(), 1);
}

#[test]
fn output_is_a_change_like_any_other() {
    let bytes = b"PK\x03\x04\0\xff\r\n";
    let (site, sandbox) = (
        Server::always(Response::of("application/zip", bytes)),
        Sandbox::with(&[("old.txt", "a\r\n")]),
    );
    let url = site.url("/a.zip");
    sandbox.fails(
        "outside_workspace",
        &["fetch", &url, "--output", "../a.zip"],
    );
    sandbox.fails(
        "denied",
        &["fetch", &url, "--output", "a.zip", "--read-only"],
    );
    sandbox.fails("usage", &["fetch", &url, "-o", "-"]);
    assert!(site.requests().is_empty());

    assert_eq!(
        sandbox.ok(&["fetch", &url, "--output", "new/a.zip"])["changes"][0]["action"],
        "create"
    );
    sandbox.ok(&["fetch", &url, "-o", "old.txt"]);
    assert_eq!(
        [sandbox.bytes("new/a.zip"), sandbox.bytes("old.txt")],
        [bytes; 2]
    );
    sandbox.ok(&["undo"]);
    assert_eq!(sandbox.get("old.txt"), "a\r\n");
    sandbox.fails(
        "http",
        &[
            "fetch",
            &Server::always(Response::status(500)).url("/"),
            "--output",
            "old.txt",
        ],
    );
}
