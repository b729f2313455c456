//! What a reply becomes.

use proptest::prelude::*;

use super::server::Response;
use super::{content, fetch, says};
use crate::sandbox::{seeded, snapshot};

fn markdown(html: &str) -> String {
    content(&fetch(Response::html(html), "", &[])).to_owned()
}

#[test]
fn prose_and_lists() {
    snapshot!(markdown(
        r##"<base href="/v2/"><h1>Guide<a class="headerlink" href="#guide">¶</a></h1>
        <p>Set <code>max_size</code> to 2<sup>10</sup> for a*b,<em> snake_case </em>and Vec&lt;T&gt;.<b></b><br>
        See <a href="../api (old)">the <b>API</b></a>, <a href="javascript:go()">this</a> or <code>`tick`</code>.
        <p># not a heading <img src="a.png" alt="A chart"><img src="spacer.gif">
        <ol start="9"><li><p>Install<ul><li>one<li>two</ul><li>Run <pre>make

  install</pre></ol>
        <blockquote><p>First<p>Second</blockquote>
        <dl><dt class="sig" id="f">f(<em>*args</em>, <a href="x">**kw</a>)</dt><dd><p>Calls it.</dd></dl>
        <p><math alttext="e^x"><mi>e</mi></math>"##
    ));
}

#[test]
fn code_comes_out_from_under_its_highlighting() {
    snapshot!(markdown(
        r#"<div class="highlight-python"><div><pre><span class="linenos">1</span>if a &lt; b:
<span class="linenos">2</span>&nbsp;&nbsp;go()<button>Copy</button></pre></div></div>
        <pre data-lang="js"><code><div>a();</div><div>  b();<br></div></code></pre>
        <table><tr><td class="linenos"><pre>1</pre></td><td><pre>```md
text
```</pre></td></tr></table>
        <pre><span class=line>c();</span><span class=line></span><span class=line>d();</span></pre>
        <div class=fragment><div class=line>e();</div><div class=line>  f();</div><div class=ttc>tip</div></div>
        <div hidden><pre>the other tab</pre></div><div hidden>a folded menu</div>"#
    ));
}

#[test]
fn tables_keep_every_cell_in_its_column() {
    snapshot!(markdown(
        "<table><caption>Ports</caption><tr><th>Name<th colspan=2>Use
        <tr><td rowspan=2>admin<td><code>a|b</code><td><p>one<p>two<tr><td>c<td></table>
        <table><tr><th>Call<th>Example<tr><td>go<td><pre>go(\n  1)</pre></table>
        <table><tr><td><h2>Layout</h2><table><tr><td>1<td>2</table></table>"
    ));
}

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
    for body in [
        "<div id=root></div>",
        "<noscript>Please enable JavaScript.</noscript>",
        "<p>Loading…",
    ] {
        let reply = fetch(
            Response::html(format!("{body}<script src=app.js></script>")),
            "",
            &[],
        );
        assert!(says(&reply, "needs JavaScript"), "{reply}");
    }
}

#[test]
fn a_page_that_only_points_elsewhere_names_the_place() {
    let moved = fetch(
        Response::html("<meta http-equiv=Refresh content='0; URL=../new?a=1'>"),
        "",
        &[],
    );
    assert!(says(&moved, "http://site/new?a=1"), "{moved}");
    assert_eq!(
        markdown("<frameset><frame src=main.html></frameset>"),
        "Frame: <http://site/docs/main.html>\n"
    );
}

#[test]
fn declared_encodings_are_honoured_in_order() {
    let latin = |meta: &str| [meta.as_bytes(), b"<p>caf\xe9"].concat();
    for response in [
        Response::of(
            "text/html; Charset=\"ISO-8859-1\"",
            latin("<meta charset=utf-8>"),
        ),
        Response::html(latin(
            "<!-- <meta charset=gbk> --><meta http-equiv=content-type content='text/html; charset=latin1'>",
        )),
        Response::of("text/html; charset=gbk", "\u{feff}<p>café"),
        Response::html(
            "\u{feff}<p>café"
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        ),
    ] {
        assert_eq!(content(&fetch(response, "", &[])), "café\n");
    }
    assert!(says(
        &fetch(Response::html(latin("")), "", &[]),
        "--encoding"
    ));
    assert_eq!(
        content(&fetch(
            Response::html(latin("")),
            "",
            &["--encoding", "latin1"]
        )),
        "café\n"
    );
}

#[test]
fn other_text_is_left_as_it_is() {
    let text = "{\"a\": \"<b>1</b>\",\r\n \"n\": 1.10}";
    for kind in [
        "application/json",
        "text/plain",
        "text/markdown",
        "application/octet-stream",
    ] {
        assert_eq!(content(&fetch(Response::of(kind, text), "", &[])), text);
    }
    assert_eq!(content(&fetch(Response::html(text), "", &["--raw"])), text);
}

#[test]
fn other_kinds_are_named() {
    for (kind, named) in [("image/png", "image/png"), ("text/plain", "binary data")] {
        let reply = fetch(Response::of(kind, b"\x89PNG\r\n\x1a\n\0\0\0\r"), "", &[]);
        assert!(
            reply["error"]["code"] == "unsupported"
                && says(&reply, named)
                && says(&reply, "--output"),
            "{reply}"
        );
    }
}

#[test]
fn a_pdf_is_read_by_page() {
    let page = |id: u8, text: &str| {
        let stream = format!("BT /F 12 Tf 72 700 Td ({text}) Tj ET");
        format!(
            "{id} 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 1{id} 0 R\
             /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
             1{id} 0 obj<</Length {}>>stream\n{stream}\nendstream endobj\n",
            stream.len()
        )
    };
    let pdf = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>endobj\n\
         {}{}trailer<</Root 1 0 R>>\nstartxref\n0\n%%EOF",
        page(3, "Apples"),
        page(4, "Pears")
    );
    let read = |fragment, flags| {
        content(&fetch(
            Response::of("application/octet-stream", &pdf),
            fragment,
            flags,
        ))
        .trim()
        .to_owned()
    };
    assert_eq!(read("", &[]), "## Page 1\n\nApples\n\n## Page 2\n\nPears");
    assert_eq!(read("#page=2", &[]), "## Page 2\n\nPears");
    assert_eq!(read("", &["--query", "pear"]), "## Page 2\n\nPears");
    assert_eq!(
        fetch(Response::of("application/pdf", &pdf[..90]), "", &[])["error"]["code"],
        "invalid_input"
    );
}

#[test]
fn nesting_has_a_limit() {
    for tag in [
        "<div>",
        "<b>",
        "<ul><li>",
        "<table><tr><td>",
        "<blockquote>",
    ] {
        assert!(markdown(&format!("{}deep", tag.repeat(240))).contains("deep"));
        assert_eq!(
            fetch(Response::html(tag.repeat(20_000)), "", &[])["error"]["code"],
            "too_large"
        );
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_word_is_lost_however_tags_are_misnested(tags in prop::collection::vec((any::<bool>(), 0..18usize), 0..80)) {
        let names = "p b em a_href=x code pre ul ol li table tr td_rowspan=2 th h2 blockquote dl dd br";
        let names: Vec<_> = names.split(' ').map(|name| name.replace('_', " ")).collect();
        let tag = |(word, &(closes, name)): (usize, &(bool, usize))| format!("<{}{} id=i{word}>é{word}é", if closes { "/" } else { "" }, names[name]);
        let page = Response::html(tags.iter().enumerate().map(tag).collect::<String>());
        let reply = fetch(page.clone(), "", &[]);
        for word in 0..tags.len() {
            let word = format!("é{word}é");
            prop_assert!(content(&reply).contains(&word), "{} in {}", word, reply);
        }
        prop_assert_eq!(&fetch(page, "#i7", &[])["ok"], true);
    }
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
fn formulas_listings_and_icons_keep_their_meaning() {
    snapshot!(markdown(
        r#"<p><script type="math/tex">L=x^2</script>, 2<sup>n+1</sup>, log<sub>2</sub>8, H<sub>2</sub>O,
        <math><mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac><mo>+</mo><msup><mn>10</mn><mn>3</mn></msup></math>
        <pre><div><span class=ln>1</span>a()</div><div></div><div>b()</div></pre>
        <div style="white-space: pre">if x:
    y()</div>
        <table><tr><td class=blob-num></td><td class=blob-code>def k():<tr><td></td><td class=blob-code>  pass</table>
        <table><tr><th>a<th>b<tr><td><svg aria-label=Yes></svg><td><i title=No></i></table>
        <div role=row><span role=cell>id</span><span role=cell>int</span></div>
        <ul><li><input type=checkbox checked> done<li><input type=checkbox> open</ul>"#
    ));
}

#[test]
fn xhtml_may_declare_its_encoding_and_close_any_tag_early() {
    let page = b"<?xml version='1.0' encoding='ISO-8859-1'?><html><head><script src='a'/></head><body>caf\xe9</body>";
    assert_eq!(
        content(&fetch(Response::of("application/xhtml+xml", page), "", &[])),
        "café\n"
    );
}

#[test]
fn what_only_looks_like_a_listing_or_a_cell_keeps_its_structure() {
    let notice = "We and our partners store cookies on your device. ".repeat(5);
    snapshot!(
        markdown(&format!(
            "<meta charset=utf-8><div id=cookie-notice>{notice}</div><noscript>{notice}</noscript><main>\
         <p>{}<p>Ada <span class=ln>Lovelace</span><div role=cell><h2>Use</h2><pre>a\nb</pre></div>\
         <div style='white-space:pre'><a href=https://example.org/>a link</a></div></main>",
            "Text. ".repeat(60)
        ))
        .replace("Text. ", "")
    );
}
