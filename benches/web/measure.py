"""Measure `at fetch` beside trafilatura, on real pages served from loopback.

    measure.py AT DOCS [--split tune|held] [--verbose]

DOCS holds the folders that pages.tsv names: usr/share/doc of their Debian packages, with the HTML
documentation of Rust as rust/. Questions, answers and the places of the content are model-labelled.
"""

import argparse
import functools
import json
import os
import re
import subprocess
import tempfile
import threading
import time
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Callable
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import lxml.html
import trafilatura

HERE = Path(__file__).parent
RUNS = 3

# Where each generator puts the content, by the start of the page's path.
MAIN = {
    "rust/std": "//section[@id='main-content']",
    "rust/book": "//main",
    "python3.11": "//div[@role='main']",
    "postgresql": "//body/div[not(@class='navheader' or @class='navfooter')]",
    "git-doc": "//div[@id='header' or @id='content']",
    "sqlite3": "//body/*[not(@class='nosearch')]",
    "debian-handbook": "//body/div[@class='section']",
    "python-django": "//div[@id='yui-main']",
    "mkdocs": "//div[@role='main']",
    "apache2": "//div[@id='preamble' or @class='section']",
    "nodejs": "//div[@id='apicontent']",
}
# Within the content, these are not text.
CONTROLS = "//button | //a[contains(@class, 'src')] | //summary[@class='hideme']"
BLOCKS = ["p", "div", "pre", "li", "dt", "dd", "td", "th", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "br", "section", "summary", "caption"]

Phrases = Counter[tuple[str, ...]]


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def phrases(text: str) -> Phrases:
    """Runs of three words, so that text counts only if it is kept in order."""
    found = words(text)
    return Counter(zip(found, found[1:], found[2:]))


def without_markup(markdown: str) -> str:
    markdown = re.sub(r"\]\((?:https?|mailto|ftp):(?:[^()\s]|\([^()\s]*\))*\)", "", markdown)
    return re.sub(r"(?m)^[ >]*(```\w*$|\d+\. )|<br>", " ", markdown)


def squeezed(code: str) -> str:
    return re.sub(r"[\s>]", "", code)


def score(page: Path, name: str, markdown: str, verbose: bool) -> Counter[str]:
    """What `markdown` kept of the page's content, and what it took from outside."""
    tree = lxml.html.fromstring(page.read_bytes(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    for element in tree.xpath("//script | //style | //svg"):
        element.drop_tree()
    for element in tree.iter(*BLOCKS):
        element.text, element.tail = "\n" + (element.text or ""), "\n" + (element.tail or "")
    everything = phrases(tree.body.text_content())
    for element in tree.xpath(CONTROLS):
        element.drop_tree()
    parts = tree.xpath(next(path for start, path in MAIN.items() if name.startswith(start)))
    main = phrases("\n".join(part.text_content() + (part.tail or "") for part in parts))

    text = without_markup(markdown)
    shown, all_code, all_words = phrases(text), squeezed(markdown), "".join(words(text))
    counts = Counter(text=main.total(), text_kept=(main & shown).total(), shown=shown.total())
    main_words = Counter(word for part in parts for word in words(part.text_content() + (part.tail or "")))
    counts.update(words=main_words.total(), words_kept=(main_words & Counter(words(text))).total())
    counts["navigation"] = ((shown - main) & (everything - main)).total()
    for element in (element for part in parts for element in part.iter("pre", "table")):
        if element.tag == "pre":
            kept = squeezed(element.text_content()) in all_code
        else:
            kept = all("".join(words(cell.text_content())) in all_words for cell in element.iter("td", "th"))
        counts.update({element.tag: 1, f"{element.tag}_kept": kept})
        if verbose and not kept:
            print(f"{name}: lost <{element.tag}> {' '.join(element.text_content().split())[:100]}")
    return counts


def fetch(at: str, url: str, *flags: str) -> str:
    done = subprocess.run([at, "fetch", url, "--json", *flags], capture_output=True, check=True)
    return json.loads(done.stdout)["content"]


def peer(url: str) -> str:
    with urllib.request.urlopen(url) as reply:
        options = {"output_format": "markdown", "include_links": True, "include_formatting": True}
        return trafilatura.extract(reply.read(), url=url, **options) or ""


def timed(convert: Callable[[str], str], url: str) -> tuple[float, str]:
    runs = []
    for _ in range(RUNS):
        start = time.perf_counter()
        markdown = convert(url)
        runs.append((time.perf_counter() - start, markdown))
    return sorted(runs)[RUNS // 2]


def rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (HERE / name).read_text().splitlines()]


def measure_pages(options: argparse.Namespace, site: str) -> None:
    tools = {"at": lambda url: fetch(options.at, url, "--no-limit"), "trafilatura": peer}
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for kind, split, name in rows("pages.tsv"):
        for tool, convert in tools.items():
            if options.split in (None, split) and options.tool in (None, tool):
                seconds, markdown = timed(convert, f"{site}/{name}")
                counts = score(options.docs / name, name, markdown, options.verbose and tool == "at")
                for group in (kind, f"all {split}", "all"):
                    totals[group, tool].update(counts, microseconds=round(seconds * 1e6))
    for (group, tool), total in sorted(totals.items()):
        print(
            f"{group:11}{tool:12} code {total['pre_kept']}/{total['pre']}"
            f"  tables {total['table_kept']}/{total['table']}  text {total['text_kept'] / total['text']:.1%}"
            f"  words {total['words_kept'] / total['words']:.1%}"
            f"  navigation {total['navigation'] / total['shown']:.2%}  {total['microseconds'] / 1000:.0f} ms"
        )


def measure_questions(at: str, site: str, file: str) -> None:
    answered, questions = 0, rows(file)
    for name, question, answer in questions:
        reply = without_markup(fetch(at, f"{site}/{name}", "--query", question))
        if "".join(words(answer)) in "".join(words(reply)):
            answered += 1
        else:
            print(f"missed: {name}: {question}")
    print(f"{file}: {answered} of {len(questions)} answered")


class QuietHandler(SimpleHTTPRequestHandler):
    def send_header(self, keyword: str, value: str) -> None:
        # Without a date to revalidate by, every run downloads the page.
        if keyword != "Last-Modified":
            super().send_header(keyword, value)

    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("at")
    parser.add_argument("docs", type=Path)
    parser.add_argument("--split", choices=["tune", "held"])
    parser.add_argument("--tool", choices=["at", "trafilatura"])
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()

    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=options.docs))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    site = f"http://127.0.0.1:{server.server_port}"
    with tempfile.TemporaryDirectory() as state:
        os.environ.update(AT_STATE_DIR=state, no_proxy="*")
        measure_pages(options, site)
        if options.split != "held":
            measure_questions(options.at, site, "questions.tsv")
        if options.split != "tune":
            measure_questions(options.at, site, "questions-held.tsv")


if __name__ == "__main__":
    main()
