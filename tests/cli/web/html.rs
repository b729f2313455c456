//! The Markdown of a page's prose, lists and tables.

use proptest::prelude::*;

use super::calls::{assert_converts, content, fetch, markdown};
use super::server::Response;
use crate::sandbox::{seeded, snapshot};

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
fn tables_keep_every_cell_in_its_column() {
    snapshot!(markdown(
        "<table><caption>Ports</caption><tr><th>Name<th colspan=2>Use
        <tr><td rowspan=2>admin<td><code>a|b</code><td><p>one<p>two<tr><td>c<td></table>
        <table><tr><th>Call<th>Example<tr><td>go<td><pre>go(\n  1)</pre></table>
        <table><tr><td><h2>Layout</h2><table><tr><td>1<td>2</table></table>"
    ));
}

#[test]
fn what_is_no_text_keeps_its_meaning() {
    #[rustfmt::skip]
    assert_converts(&[
        ("MathJax", r#"<p><script type="math/tex">L=x^2</script>"#, "$L=x^2$"),
        ("raised and lowered text", "2<sup>n+1</sup>, log<sub>2</sub>8, H<sub>2</sub>O", "2^(n+1), log_(2)8, H2O"),
        (
            "MathML",
            "<math><mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac><mo>+</mo><msup><mn>10</mn><mn>3</mn></msup></math>",
            "(1/sqrt(2)) + 10^3",
        ),
        (
            "icons in cells",
            "<table><tr><th>a<th>b<tr><td><svg aria-label=Yes></svg><td><i title=No></i></table>",
            "| a | b |\n| --- | --- |\n| Yes | No |",
        ),
        ("cells by role", "<div role=row><span role=cell>id</span><span role=cell>int</span></div>", "id | int"),
        ("a cell by role with blocks", "<div role=cell><h2>Use</h2><pre>a\nb</pre></div>", "## Use\n\n```\na\nb\n```"),
        ("tasks", "<ul><li><input type=checkbox checked> done<li><input type=checkbox> open</ul>", "- [x] done\n- [ ] open"),
        ("line breaks that show", "<p style='white-space:pre-line'>one\ntwo\n\nthree", "one\ntwo\n\nthree"),
        ("a frame", "<frameset><frame src=main.html></frameset>", "Frame: <http://site/docs/main.html>"),
    ]);
}

#[test]
fn a_button_stays_where_it_is_part_of_the_text() {
    #[rustfmt::skip]
    assert_converts(&[
        ("in a span", "<p>The longest <span><button>increasing</button></span> run.", "The longest increasing run."),
        ("before a comma", "<ul><li>Press <b><button>Save</button></b>, then <button>Close</button>.</ul>", "- Press **Save**, then Close."),
        ("in a div", "<div>A <button>subarray</button> of it</div>", "A subarray of it"),
        ("an input", "<p>Press <input type=submit value=Send> now.", "Press Send now."),
        ("a heading", "<h2><button>Pricing</button></h2>", "## Pricing"),
        ("a sorting header", "<table><tr><th><button>Name</button><th>Port</table>", "| Name | Port |\n| --- | --- |"),
        ("named Copy in a sentence", "<div>Press <button>Copy</button> twice.</div>", "Press Copy twice."),
        ("copying a heading", "<h1>Vec <button>Copy item path</button></h1>", "# Vec"),
        ("a toolbar", "<p>Text</p><div><button>Like</button> <button>Share</button></div>", "Text"),
    ]);
}

#[test]
fn struck_text_is_marked() {
    #[rustfmt::skip]
    assert_converts(&[
        ("a tag", "<p><del>$20</del> $10", "~~$20~~ $10"),
        ("a style", "<p><span style='color:red; TEXT-DECORATION: red line-through !important'>$20</span> $10", "~~$20~~ $10"),
        ("a framework's class", "<p><b class=line-through>$20</b> $10", "~~**$20**~~ $10"),
        (
            "a rule of the page",
            "<style>/* a{} */ a:hover, .price > .old { text-decoration-line: line-through }</style>\
             <p class=price><span class=old>$20</span> $10<p><span class=old>kept</span>",
            "~~$20~~ $10\n\nkept",
        ),
        ("blocks", "<del><h2>Old</h2><p>Use <i>v1</i>.</p></del><p>Use v2.", "## ~~Old~~\n\n~~Use *v1*.~~\n\nUse v2."),
        ("an item", "<ul><li style='text-decoration:line-through'>one<li>two</ul>", "- ~~one~~\n- two"),
        ("a row", "<table><tr><th>a<th>b<tr class=strike><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| ~~1~~ | ~~2~~ |"),
        ("twice over", "<s>a <del>b</del></s>", "~~a b~~"),
        ("in code", "<pre><del>old()\n</del>new()</pre>", "```\n~~old()~~\nnew()\n```"),
        ("a whole listing", "<del><pre>old()</pre></del>", "Struck out:\n\n```\nold()\n```"),
    ]);
}

#[test]
fn streamed_parts_take_their_places() {
    let waiting =
        |id: u8| format!("<!--$?--><template id=B:{id}></template><p>Loading...</p><!--/$-->");
    let page = |rest: &str| format!("<main><p>Start</p>{}<p>End</p></main>{rest}", waiting(0));
    let boundary = page(
        r#"<div hidden id=S:1><p>Middle</div><script>$RC=function(){};$RC("B:0","S:1")</script>"#,
    );
    let nested = page(&format!(
        r#"<div hidden id=S:0>{}</div><script>$RC("B:0","S:0")</script>
        <div hidden id=S:1><p>Middle</div><script>$RR("B:1","S:1",[["a.css"]])</script>"#,
        waiting(1)
    ));
    let segment = page(
        r#"<div hidden id=S:0><template id=P:1></template></div><div hidden id=S:1><p>Middle</div>
        <script>$RS("S:1","P:1")</script><script>$RC("B:0","S:0")</script>"#,
    );
    let by_attributes = page(
        "<div hidden id=S:0><p>Middle</div><template data-rci data-bid=B:0 data-sid=S:0></template>",
    );
    let into_itself = format!(
        r#"<div id=S:0>{}</div><script>$RC("B:0","S:0")</script>"#,
        waiting(0)
    );
    let placed = "Start\n\nMiddle\n\nEnd";
    assert_converts(&[
        ("a boundary", &boundary, placed),
        ("a boundary in a boundary", &nested, placed),
        ("in single quotes", &boundary.replace('"', "'"), placed),
        ("a segment", &segment, placed),
        ("without inline scripts", &by_attributes, placed),
        (
            "a part that never came",
            &page(""),
            "Start\n\nLoading...\n\nEnd",
        ),
        (
            "a part that holds its own place",
            &into_itself,
            "Loading...",
        ),
    ]);
}

#[test]
fn tags_that_are_never_closed_lose_no_row() {
    let cases = [
        ("font", "<font size=2>row<br>"),
        ("fonts that differ", "<p><font color=N>row"),
        ("div", "<div>row"),
        ("two tags in turn", "<span><div>row"),
        ("lists", "<ul><li>row"),
        ("tables", "<table><tr><td>row"),
    ];
    for (name, row) in cases {
        let rows: String = (0..1200)
            .map(|n| row.replace('N', &n.to_string()))
            .collect();
        let reply = fetch(
            Response::html(rows + "<pre>a\n  b</pre>"),
            "",
            &["--no-limit"],
        );
        let text = content(&reply);
        assert_eq!(text.matches("row").count(), 1200, "{name}");
        assert!(text.trim_end().ends_with("```"), "{name}");
    }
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
        assert!(
            markdown(&format!("{}deep", tag.repeat(240))).contains("deep"),
            "{tag}"
        );
        let endless = fetch(Response::html(tag.repeat(20_000)), "", &[]);
        assert_eq!(endless["error"]["code"], "too_large", "{tag}");
    }
}

/// Tags that the parser repairs in different ways when they are misnested.
#[rustfmt::skip]
const TAGS: &[&str] = &[
    "p", "b", "em", "a href=x", "code", "pre", "ul", "ol", "li", "table", "tr", "td rowspan=2", "th", "h2",
    "blockquote", "dl", "dd", "br", "del", "div class=code",
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_word_is_lost_however_tags_are_misnested(
        tags in prop::collection::vec((prop::sample::select(&["<", "</"][..]), prop::sample::select(TAGS)), 0..80),
    ) {
        let mut html = String::new();
        for (number, (opening, name)) in tags.iter().enumerate() {
            html += &format!("{opening}{name} id=i{number}>é{number}é");
        }
        let reply = fetch(Response::html(&html), "", &[]);
        for number in 0..tags.len() {
            let word = format!("é{number}é");
            prop_assert!(content(&reply).contains(&word), "{} in {}", word, reply);
        }
        prop_assert_eq!(&fetch(Response::html(&html), "#i7", &[])["ok"], true);
    }
}
