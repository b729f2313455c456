//! The address guard, limits, TLS and proxies.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use super::calls::{content, fetch, says};
use super::server::{Response, Server};
use crate::sandbox::Sandbox;

fn hello() -> Response {
    Response::html("<p>hello")
}

fn bytes_of(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

/// A sandbox in which `at` trusts this certificate alone.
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
    let sandbox = Sandbox::new();
    let host = inner.address.to_string();
    assert!(says(
        &sandbox.fails("denied", &["fetch", &outer.url("/")]),
        &format!("--allow-host {host}")
    ));
    assert!(inner.requests().is_empty());

    let url = format!("http://me:p%40ss@{}/", outer.address);
    let reply = sandbox.ok(&["fetch", &url, "--allow-host", &host, "-H", "X-Key: k"]);
    assert_eq!(reply["url"], inner.url("/"));
    let near = &outer.requests()[3];
    let far = &inner.requests()[0];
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
    let site = Server::always(hello());
    let mut sandbox = Sandbox::new();
    let url = site.url("/");
    let port = site.address.port();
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
    let blanks = vec![b' '; 21 << 20];
    let gzip_bomb = bytes_of(GzEncoder::new(&blanks[..1 << 20], Compression::fast())).repeat(21);
    let zlib_bomb = bytes_of(ZlibEncoder::new(&blanks[..], Compression::fast()));
    let packed = |coding, body: &[u8]| Response::html(body).header("Content-Encoding", coding);
    let missing = Response::status(404).body(
        "text/html",
        "<style>p{}</style><h1>No such <b>crate</b></h1>",
    );
    #[rustfmt::skip]
    let cases = [
        ("a failure with a page", missing, "http", "404 Not Found\\n# No such crate"),
        ("a rate limit", Response::status(429).header("Retry-After", "90"), "http", "Retry-After: 90"),
        ("a redirect to a file", Response::redirect("file:///nothing"), "unsupported", "only http and https"),
        ("too much gzip", packed("gzip", &gzip_bomb), "too_large", "20 MiB"),
        ("too much deflate", packed("deflate", &zlib_bomb), "too_large", "20 MiB"),
        ("gzip that breaks off", packed("gzip", &gzip_bomb[..40]), "http", "site"),
        ("deflate that breaks off", packed("deflate", &zlib_bomb[..40]), "http", "site"),
        ("an unknown compression", packed("zstd", b"hello"), "unsupported", "gzip"),
    ];
    for (name, response, code, words) in cases {
        let reply = fetch(response, "", &[]);
        assert!(
            reply["error"]["code"] == code && says(&reply, words),
            "{name}: {reply}"
        );
    }
}

#[test]
fn a_reply_that_stalls_times_out() {
    let reply = fetch(hello().stalling(), "", &["--timeout", "200ms"]);
    assert_eq!(reply["error"]["code"], "timeout");
}

#[test]
fn a_compressed_reply_is_unpacked() {
    let page: &[u8] = b"<p>hello";
    let level = Compression::default();
    // One uncompressed meta-block of 8 bytes, and an empty last one (RFC 7932, section 9).
    let brotli = [b"\x70\x00\x10", page, b"\x03"].concat();
    let cases = [
        ("gzip", "gzip", bytes_of(GzEncoder::new(page, level))),
        (
            "deflate with zlib's header",
            "deflate",
            bytes_of(ZlibEncoder::new(page, level)),
        ),
        (
            "deflate without it",
            "Deflate",
            bytes_of(DeflateEncoder::new(page, level)),
        ),
        ("Brotli", "br", brotli),
        ("none", "identity", page.to_vec()),
    ];
    for (name, coding, body) in cases {
        let response = Response::html(body).header("Content-Encoding", coding);
        assert_eq!(content(&fetch(response, "", &[])), "hello\n", "{name}");
    }
}

#[test]
fn cookies_go_back_to_their_server_within_one_chain_of_redirects() {
    let other = Server::always(hello());
    let elsewhere = other.url("/");
    let site = Server::start(move |request| match request.target() {
        "/" => Response::redirect("/page")
            .header("Set-Cookie", "seen=1; Path=/; HttpOnly")
            .header("Set-Cookie", "admin=1; Path=/admin")
            .header("Set-Cookie", "foreign=1; Domain=example.org"),
        _ => Response::redirect(&elsewhere),
    });
    let sandbox = Sandbox::new();
    let call = [
        "fetch",
        &site.url("/"),
        "--allow-host",
        &other.address.to_string(),
    ];
    sandbox.ok(&call);
    sandbox.ok(&[&call[..], &["-H", "Cookie: own=2; seen=0"]].concat());

    let requests = site.requests();
    let sent: Vec<_> = requests
        .iter()
        .map(|request| request.header("cookie"))
        .collect();
    assert_eq!(
        sent,
        [
            None,
            Some("seen=1"),
            Some("own=2; seen=0"),
            Some("own=2; seen=1")
        ]
    );
    assert!(
        other
            .requests()
            .iter()
            .all(|request| request.header("cookie").is_none())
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
    let plain = Server::always(hello());
    let (secure, certificate) = Server::secure(hello());
    let forwarder = Server::always(Response::html("<p>proxied"));
    let tunnel = Server::tunnel_to(secure.address);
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
    let first = Server::always(hello());
    let second = Server::always(hello());
    let proxy = Server::always(Response::redirect(&second.url("/")));
    let mut sandbox = Sandbox::new();
    sandbox.env.insert("ALL_PROXY", proxy.url("").into());
    sandbox.fails("denied", &["fetch", &first.url("/")]);
    assert_eq!(proxy.requests().len(), 1);
}

#[test]
fn output_is_a_change_like_any_other() {
    let bytes = b"PK\x03\x04\0\xff\r\n";
    let site = Server::always(Response::of("application/zip", bytes));
    let sandbox = Sandbox::with(&[("old.txt", "a\r\n")]);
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
