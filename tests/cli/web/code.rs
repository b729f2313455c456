//! The code in a page.

use super::calls::{assert_converts, markdown};
use crate::sandbox::snapshot;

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
fn line_numbers_are_left_out() {
    let lines = |number: &str| {
        let line = |n: &str, code: &str| {
            format!(
                "<span>{}<span>{code}\n</span></span>",
                number.replace('N', n)
            )
        };
        format!(
            "<pre><code>{}{}</code></pre>",
            line("1", "if x:"),
            line("2", "  7")
        )
    };
    let code = "```\nif x:\n  7\n```";
    #[rustfmt::skip]
    assert_converts(&[
        ("unselectable", &lines("<span style='-webkit-user-select:none'>N </span>"), code),
        ("unselectable by class", &lines("<span class='pr-4 select-none'>N</span>"), code),
        ("hidden from screen readers", &lines("<span aria-hidden=true>N |</span>"), code),
        ("by a class", &lines("<span class=ln>N</span>"), code),
        ("by a word in a class", &lines("<span class=codeLineNumber_x7>N</span>"), code),
        ("by nothing but their place", &lines("<span class=css-1x>N</span>"), code),
        ("a column by class", "<div><div class=gutter><pre>1\n2</pre></div><pre>if x:\n  7</pre></div>", code),
        ("a column by its place", "<table><tr><td><pre>1\n2</pre><td><pre>if x:\n  7</pre></table>", code),
        (
            "a row for each line",
            "<table><tr><td class=line-num>1<td class=code>if x:<tr><td class=line-num>2<td class=code>  7</table>",
            code,
        ),
        (
            "GitHub's table",
            "<table><tr><td class=blob-num></td><td class=blob-code>if x:<tr><td></td><td class=blob-code>  7</table>",
            code,
        ),
        (
            "lines that are to be numbered",
            "<pre class=line-numbers><span class='code-line line-number'>if x:\n</span><span class='code-line line-number'>  7</span></pre>",
            code,
        ),
    ]);
}

#[test]
fn what_only_looks_like_a_line_number_stays() {
    #[rustfmt::skip]
    assert_converts(&[
        ("numbers in data", "<pre><span class=mi>1</span> a\n<span class=mi>2</span> b</pre>", "```\n1 a\n2 b\n```"),
        ("a prompt", "<pre><span style='user-select:none'>$ </span>make</pre>", "```\n$ make\n```"),
        ("a last name", "<p>Ada <span class=ln>Lovelace</span>", "Ada Lovelace"),
        ("a program's output", "<div><pre>1\n2</pre><pre>a\nb</pre></div>", "```\n1\n2\n```\n\n```\na\nb\n```"),
    ]);
}

#[test]
fn code_outside_pre_keeps_its_lines() {
    let code = "```\nif x:\n    y()\n```";
    #[rustfmt::skip]
    assert_converts(&[
        ("a style", "<div style='white-space: pre'>if x:\n    y()</div>", code),
        ("a style that wraps", "<p style='white-space: pre-wrap'>if x:\n    y()</p>", code),
        ("a rule of the page", "<style>.x7 { white-space: pre }</style><div class=x7>if x:\n    y()</div>", code),
        ("a class", "<div class=code-block>if x:\n    y()</div>", code),
        ("a language", "<div data-lang=python>if x:\n    y()</div>", "```python\nif x:\n    y()\n```"),
        ("a font", "<div class=font-mono>if x:<br>&nbsp;&nbsp;&nbsp;&nbsp;y()</div>", code),
        ("a lone code element", "<p>Try</p><code>if x:\n    y()</code><p>Done", &format!("Try\n\n{code}\n\nDone")),
        ("an editor's lines", "<div class=cm-content>\n  <div>if x:</div>\n  <div>    y()</div>\n</div>", code),
        ("styled lines", "<div><div class=whitespace-pre>if x:</div><div class=whitespace-pre>    y()</div></div>", code),
        (
            "a wrapper with a title",
            "<div class=code-block><div>a.py</div><div class=hljs>if x:\n    y()</div></div>",
            &format!("a.py\n\n{code}"),
        ),
        ("an empty line", "<pre><div>a()</div><div></div><div>b()</div></pre>", "```\na()\n\nb()\n```"),
    ]);
}

#[test]
fn what_only_looks_like_code_stays_prose() {
    #[rustfmt::skip]
    assert_converts(&[
        ("a link", "<div style='white-space:pre'><a href=https://example.org/>a link</a></div>", "[a link](https://example.org/)"),
        ("a spoken language", "<div data-lang=en-GB>Good\nmorning</div>", "Good morning"),
        ("a callout", "<div class=highlight>Mind\nthe gap</div>", "Mind the gap"),
        ("wrapped in a sentence", "<p>Run <code>make\n  all</code> now.", "Run `make all` now."),
    ]);
}
