//! `at search`, against mocks of both providers.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::calls::says;
use super::server::{Request, Response, Server};
use crate::sandbox::{Sandbox, snapshot};

const KEY: &str = "BSA-not-a-real-key";

fn json_response(status: u16, body: &Value) -> Response {
    Response::status(status).body("application/json", body.to_string())
}

fn number(request: &Request, name: &str) -> usize {
    request.parameter(name).unwrap().parse().unwrap()
}

fn titles(reply: &Value) -> Vec<&str> {
    reply["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hit| hit["title"].as_str().unwrap())
        .collect()
}

fn with_searxng(server: &Server) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env.insert(
        "AT_SEARXNG_URL",
        format!("http://me:{KEY}@{}/searx/", server.address).into(),
    );
    sandbox
}

fn with_brave(server: &Server) -> Sandbox {
    let mut sandbox = Sandbox::new();
    sandbox.env.extend([
        ("AT_BRAVE_URL", server.url("").into()),
        ("BRAVE_API_KEY", KEY.into()),
    ]);
    sandbox
}

/// Seven results, three to a page.
fn searxng(request: &Request) -> Response {
    let hit = |n: usize| {
        let host = ["docs.example.org", "notexample.org"][n % 2];
        json!({"title": format!("T{n}"), "url": format!("https://{host}/{n}"), "content": "Vec<T>\n  grows", "publishedDate": null})
    };
    let hits: Vec<_> = (0..7)
        .skip(3 * (number(request, "pageno") - 1))
        .take(3)
        .map(hit)
        .collect();
    json_response(200, &json!({"results": hits, "unresponsive_engines": []}))
}

/// Forty-five results.
fn brave(request: &Request) -> Response {
    let hit = |n| json!({"title": format!("T{n}"), "url": format!("https://example.org/{n}"), "description": "<strong>it</strong>&#x27;s <T>"});
    let count = number(request, "count");
    let page = number(request, "offset");
    let hits: Vec<_> = (0..45).skip(count * page).take(count).map(hit).collect();
    json_response(
        200,
        &json!({"query": {"more_results_available": page < 2}, "web": {"results": hits}}),
    )
}

#[test]
fn results_as_text() {
    let sandbox = with_searxng(&Server::start(searxng));
    snapshot!(sandbox.session(&["search two words --limit 2 --days 3"]));
}

#[test]
fn without_a_provider_the_error_names_both() {
    snapshot!(Sandbox::new().session(&["search words"]));
}

#[test]
fn searxng_pages_add_up() {
    let sandbox = with_searxng(&Server::start(searxng));
    let first = sandbox.ok(&["search", "q", "--limit", "6"]);
    assert_eq!(
        (titles(&first).len(), &first["next"]),
        (6, &json!({"offset": 6}))
    );
    let last = sandbox.ok(&["search", "q", "--offset", "6"]);
    assert_eq!(
        (titles(&last), &last["truncated"]),
        (vec!["T6"], &false.into())
    );
}

#[test]
fn searxng_gets_the_query_as_text_with_its_filters() {
    let server = Server::start(searxng);
    let reply = with_searxng(&server).ok(&[
        "search",
        "a&b !!g :hover",
        "--site",
        "example.org",
        "--days",
        "7",
    ]);
    assert_eq!(titles(&reply), ["T0", "T2", "T4", "T6"]);
    let request = &server.requests()[0];
    assert!(
        request.target().starts_with("/searx/search?") && request.header("authorization").is_some()
    );
    assert_eq!(
        request.parameter("q").unwrap(),
        "a&b \"!!g\" \":hover\" site:example.org"
    );
    assert_eq!(request.parameter("time_range").unwrap(), "week");
}

#[test]
fn searxng_failures_say_what_to_do() {
    let cases = [
        ("JSON is off", Response::status(403), "search.formats"),
        ("the limiter is on", Response::status(429), "limiter"),
        ("a login page", Response::html("<p>Log in"), "JSON"),
    ];
    for (name, response, words) in cases {
        let error = with_searxng(&Server::always(response)).fails("http", &["search", "q"]);
        assert!(says(&error, words) && !says(&error, KEY), "{name}: {error}");
    }
}

#[test]
fn an_engine_that_gave_no_answer_is_named_beside_no_results() {
    let answer = json!({"results": [], "unresponsive_engines": [["bing", "Suspended: CAPTCHA"]]});
    let sandbox = with_searxng(&Server::always(json_response(200, &answer)));
    let reply = sandbox.ok(&["search", "q"]);
    assert!(
        says(&reply, "bing: Suspended") && says(&reply, "no results"),
        "{reply}"
    );
    assert_eq!(sandbox.run(&["search", "q"]).status.code(), Some(1));
}

#[test]
fn no_results_is_status_one() {
    let sandbox = with_brave(&Server::always(json_response(
        200,
        &json!({"type": "search"}),
    )));
    assert_eq!(sandbox.run(&["search", "q"]).status.code(), Some(1));
    assert_eq!(sandbox.ok(&["search", "q"])["results"], json!([]));
}

#[test]
fn brave_pages_by_twenty() {
    let server = Server::start(brave);
    let reply = with_brave(&server).ok(&["search", "q", "--offset", "19", "--limit", "2"]);
    assert_eq!(
        (titles(&reply), &reply["results"][0]["snippet"]),
        (vec!["T19", "T20"], &"it's <T>".into())
    );
    let requests = server.requests();
    assert!(requests.len() == 2 && requests[0].target().starts_with("/res/v1/web/search?"));
    assert_eq!(requests[0].header("x-subscription-token"), Some(KEY));
}

#[test]
fn brave_takes_any_number_of_days() {
    let server = Server::start(brave);
    for days in ["7", "10"] {
        with_brave(&server).ok(&["search", "q", "--days", days]);
    }
    let sent: Vec<_> = server
        .requests()
        .iter()
        .map(|request| request.parameter("freshness").unwrap())
        .collect();
    let (from, to) = sent[1].split_once("to").unwrap();
    let day = |text: &str| text.parse::<jiff::civil::Date>().unwrap();
    assert_eq!((&*sent[0], (day(to) - day(from)).get_days()), ("pw", 10));
}

#[test]
fn brave_waits_out_a_second_but_not_a_month() {
    let limited = |remaining| {
        let response = json_response(429, &json!({"error": {"code": "RATE_LIMITED"}}))
            .header("X-RateLimit-Limit", "1, 2000");
        response
            .header("X-RateLimit-Remaining", remaining)
            .header("X-RateLimit-Reset", "0, 1419704")
    };
    let asked = AtomicBool::new(false);
    let busy = Server::start(move |request| {
        if asked.swap(true, Ordering::Relaxed) {
            brave(request)
        } else {
            limited("0, 9")
        }
    });
    assert_eq!(titles(&with_brave(&busy).ok(&["search", "q"])).len(), 8);
    let spent = Server::always(limited("1, 0"));
    assert!(
        says(&with_brave(&spent).fails("http", &["search", "q"]), "16d")
            && spent.requests().len() == 1
    );
}

#[test]
fn the_key_is_never_shown() {
    let refusal = json!({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": format!("{KEY} is invalid")}});
    let echo = json!({"web": {"results": [{"title": KEY, "url": "https://example.org/", "description": KEY}]}});
    let cases = [
        ("in a refusal", json_response(422, &refusal)),
        (
            "in a malformed answer",
            json_response(200, &json!({"web": KEY})),
        ),
        ("in a result", json_response(200, &echo)),
        ("in a redirect", Response::redirect(KEY)),
    ];
    for (name, response) in cases {
        let said = with_brave(&Server::always(response)).transcript(&["search", "q"]);
        assert!(!said.contains(KEY), "{name}: {said}");
    }
}
