//! Which parts of a page are shown, and what is said of a page that has little to show.

use super::calls::{content, fetch, markdown, says};
use super::server::Response;
use crate::sandbox::snapshot;

#[test]
fn furniture_goes_and_content_with_such_names_stays() {
    let text = "Enough words to be a passage of its own, and more than a label. ".repeat(4);
    let page = format!(
        r#"<header><a href="/">GONE</a></header><div class="top-nav"><a href="/a">GONE</a></div>
        <div class="cookie-banner">GONE <button>OK</button></div><ul id="column2"><li><a href="/c">GONE</a></ul><h1>Title</h1><p>{text}{text}{text}
        <section id="navigation"><h2>KEPT1</h2><p>Short.</section><div class="sidebar">KEPT2 {text}</div>
        <table class="related"><tr><td><a href="/d">KEPT4</a></table>
        <section><aside>KEPT3</aside></section><div class="sidebar"><a href="/b">GONE</a></div><footer>GONE</footer>"#
    );
    let main = markdown(&page);
    assert!(
        !main.contains("GONE") && main.matches("KEPT").count() == 4,
        "{main}"
    );
    assert_eq!(
        content(&fetch(Response::html(page), "", &["--whole"]))
            .matches("GONE")
            .count(),
        6
    );
}

#[test]
fn content_outside_the_main_element_stays() {
    let long = "The migration took a whole afternoon. ".repeat(8);
    let page = markdown(&format!(
        "<nav><a href=/>Home</a></nav><div><h1>Title</h1><p>Obsolete.</div><p>A slogan\
         <main><p>{long}<div class=banner>Removed in 4.0.</div><div class=share>Share this</div>\
         <button aria-controls=a>Why so?</button><div role=region hidden>Because.</div></main>\
         <div class=reply><pre>foo=1</pre></div><div>All rights reserved</div>"
    ));
    snapshot!(page.replace(long.trim(), "…"));
}

#[test]
fn long_notices_for_visitors_outside_the_main_element_go() {
    let notice = "We and our partners store cookies on your device. ".repeat(5);
    let text = "Text. ".repeat(60);
    let page = format!(
        "<meta charset=utf-8><div id=cookie-notice>{notice}</div><noscript>{notice}</noscript><main><p>{text}</main>"
    );
    assert_eq!(markdown(&page).trim(), text.trim());
}

#[test]
fn too_little_main_content_gives_the_whole_page() {
    let page = format!(
        "<main>Hello</main><div>{}</div>",
        "The real text is here. ".repeat(20)
    );
    let reply = fetch(Response::html(page), "", &[]);
    assert!(
        content(&reply).contains("The real text") && says(&reply, "whole page"),
        "{reply}"
    );
    let short = fetch(
        Response::html("<nav><a href=/>Home</a></nav><main>Hello</main><script>a()</script>"),
        "",
        &[],
    );
    assert_eq!(
        (content(&short), &short["notes"]),
        ("Hello\n", &serde_json::json!([]))
    );
}

#[test]
fn a_shell_for_scripts_says_so() {
    let cases = [
        ("an empty mount point", "<div id=root></div>"),
        (
            "a request",
            "<noscript>Please enable JavaScript.</noscript>",
        ),
        ("a placeholder", "<p>Loading…"),
    ];
    for (name, body) in cases {
        let page = Response::html(format!("{body}<script src=app.js></script>"));
        assert!(says(&fetch(page, "", &[]), "needs JavaScript"), "{name}");
    }
}

#[test]
fn a_page_that_only_points_elsewhere_names_the_place() {
    let page = Response::html("<meta http-equiv=Refresh content='0; URL=../new?a=1'>");
    let reply = fetch(page, "", &[]);
    assert!(says(&reply, "http://site/new?a=1"), "{reply}");
}
