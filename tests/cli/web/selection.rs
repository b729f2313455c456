//! Outlines, sections, fragments and questions.

use proptest::prelude::*;

use super::calls::{content, fetch, says};
use super::server::{Response, Server};
use crate::sandbox::{Sandbox, seeded, snapshot};

const GUIDE: &str = r#"<title>Guide</title><nav><h2 id="menu">Menu</h2></nav><main><h1>Guide</h1><p>Welcome.
<h2 id="café"><a name="old"></a>2.1. Uploads</h2><p>A failed upload is retried seven times.<p id="size">Files may be large.
<pre># no heading</pre><h3>Examples</h3><p>First example.
<section id="method.push"><span>1.2.0</span><h2 class="code-header">fn push(x: T)</h2></section><p>Appends.
<h3>Examples</h3><p>Second example.</main>"#;

fn part(fragment: &str, flags: &[&str]) -> String {
    content(&fetch(Response::html(GUIDE), fragment, flags)).to_owned()
}

#[test]
fn nothing_is_selected_among_countless_headings() {
    let page = Response::of("text/markdown", "# a\n".repeat(600_000));
    let reply = fetch(page, "", &["--outline"]);
    assert_eq!(reply["error"]["code"], "too_large");
}

/// The transcript of fetching the guide once with each of `endings` after its URL.
fn session(endings: &[&str]) -> String {
    let site = Server::always(Response::html(GUIDE));
    let calls: Vec<_> = endings
        .iter()
        .map(|ending| format!("fetch {}{ending}", site.url("/")))
        .collect();
    let calls: Vec<_> = calls.iter().map(String::as_str).collect();
    Sandbox::new()
        .session(&calls)
        .replace(&site.address.to_string(), "site")
}

#[test]
fn a_page_as_text() {
    snapshot!(session(&["", " --limit 30", " --offset 999"]));
}

#[test]
fn a_part_as_text() {
    snapshot!(session(&[
        " --outline",
        " --section examples",
        "#size",
        " retries",
        " --section Uplods"
    ]));
}

#[test]
fn a_small_budget_gets_fewer_passages_and_keeps_the_best() {
    let page = "<h2>Topic</h2><p>Widgets are sent, and widgets are painted.".repeat(90)
        + "<h2>Last</h2><p>Painted widgets dry.";
    let reply = fetch(
        Response::html(page),
        "",
        &["--query", "painted widgets dry", "--max-bytes", "1500"],
    );
    assert!(
        content(&reply).contains("widgets dry") && reply["truncated"] == false,
        "{reply}"
    );
}

#[test]
fn a_section_goes_by_heading_anchor_or_words() {
    let uploads = part("", &["--section", "## 2.1. Uploads"]);
    assert!(
        uploads.starts_with("## 2.1. Uploads") && uploads.ends_with("First example.\n\n"),
        "{uploads}"
    );
    let cases: [(&str, &str, &[&str]); 4] = [
        ("a word of the heading", "", &["--section", "uploads"]),
        ("an id", "#caf%C3%A9", &[]),
        ("a named anchor", "#old", &[]),
        (
            "the heading as GitHub makes an id of it",
            "#21-uploads",
            &[],
        ),
    ];
    for (name, fragment, flags) in cases {
        assert_eq!(part(fragment, flags), uploads, "{name}");
    }
    let push = part("#method.push", &[]);
    assert!(
        push.starts_with("## `fn push(x: T)`\n\n1.2.0\n\nAppends."),
        "{push}"
    );
    assert_eq!(part("", &["--section", "Vec::push"]), push);
}

#[test]
fn a_term_comes_with_its_definition_alone() {
    let page = Response::html(
        "<h1>Settings</h1><dl><dt id=A><code>work_mem</code> (size)<dd>First.<dt id=B>other<dd>Second.</dl>",
    );
    for (fragment, flags) in [("#A", &[][..]), ("", &["--section", "work_mem"])] {
        assert_eq!(
            content(&fetch(page.clone(), fragment, flags)),
            "`work_mem` (size)\n\nFirst.\n"
        );
    }
}

#[test]
fn a_fragment_outside_the_content_or_nowhere() {
    assert_eq!(part("#menu", &[]), "## Menu\n\n");
    let reply = fetch(Response::html(GUIDE), "#nowhere", &[]);
    assert!(
        content(&reply) == part("", &[]) && says(&reply, "#nowhere"),
        "{reply}"
    );
}

#[test]
fn markdown_is_asked_for_first_and_source_files_have_outlines() {
    let site = Server::start(|request| match request.target() {
        "/lib.rs" => Response::of("text/plain", "fn a() {}\n\n/// Bee.\nfn b() {}\n"),
        _ => Response::of(
            "text/markdown",
            "# Top\n\n## Getting started\n\nGo.\n\n## Next\n",
        ),
    });
    let sandbox = Sandbox::new();
    let reply = sandbox.ok(&["fetch", &site.url("/#getting-started")]);
    assert_eq!(
        (content(&reply), &reply["title"]),
        ("## Getting started\n\nGo.\n\n", &"Top".into())
    );
    assert!(
        site.requests()[0]
            .header("accept")
            .unwrap()
            .starts_with("text/markdown")
    );
    assert_eq!(
        content(&sandbox.ok(&["fetch", &site.url("/lib.rs"), "--section", "b"])),
        "/// Bee.\nfn b() {}\n"
    );
    assert_eq!(
        content(&sandbox.ok(&["fetch", &site.url("/lib.rs#L3-L3")])),
        "/// Bee.\n"
    );
}

#[test]
fn a_piece_of_a_long_table_or_listing_keeps_its_frame() {
    let rows: String = (0..400)
        .map(|n| format!("<tr><td>service{n}<td>{}", 8000 + n))
        .collect();
    let lines: String = (0..400).map(|n| format!("call{n}();\n")).collect();
    let page = Response::html(format!(
        "<h1>A</h1><h2>B</h2><table><tr><th>Name<th>Port{rows}</table><pre>{lines}</pre>"
    ));
    let row = fetch(page.clone(), "", &["--query", "service200"]);
    assert!(
        content(&row).starts_with("# A\n\n## B\n\n| Name | Port |\n| --- | --- |\n"),
        "{row}"
    );
    assert!(content(&row).contains("| service200 | 8200 |") && content(&row).len() < 4200);
    let call = fetch(page, "", &["--prompt", "call200"]);
    assert!(
        content(&call).contains("call200();") && content(&call).matches("```").count() == 2,
        "{call}"
    );
}

#[test]
fn an_answer_stays_short_when_every_passage_matches() {
    let reply = fetch(
        Response::html("<h2>Topic</h2><p>Widgets are painted.".repeat(900)),
        "",
        &["--query", "widget"],
    );
    assert!((2000..=4000).contains(&content(&reply).len()), "{reply}");
}

#[test]
fn a_question_with_no_match_gets_the_start() {
    let reply = fetch(Response::html(GUIDE), "", &["--query", "summarise"]);
    assert!(
        content(&reply).starts_with("# Guide") && says(&reply, "no passage"),
        "{reply}"
    );
}

/// Markup, or a run of words.
fn piece_of_markdown() -> impl Strategy<Value = String> {
    const MARKUP: &[&str] = &[
        "\n\n",
        "\n## Head é\n",
        "\n```\n",
        "\r\n| a |\n| -- |\n",
        "\nTitle\n===\n",
        "\n> # Quoted\n",
    ];
    const WORDS: &[&str] = &["needle ", "重试。", "hay. "];
    prop_oneof![
        2 => prop::sample::select(MARKUP).prop_map(str::to_owned),
        1 => (prop::sample::select(WORDS), 1..200usize).prop_map(|(word, count)| word.repeat(count)),
    ]
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn passages_are_word_for_word(pieces in prop::collection::vec(piece_of_markdown(), 1..30)) {
        let text = pieces.concat();
        let reply = fetch(Response::of("text/markdown", &text), "", &["--query", "needle 重试"]);
        prop_assert!(content(&reply).chars().count() < 4500);
        for line in content(&reply).lines().filter(|line| *line != "[…]" && !line.starts_with('#')) {
            prop_assert!(text.contains(line), "{}", line);
        }
    }
}
