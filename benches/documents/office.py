"""Measure `at read` beside markitdown on docx, pptx and xlsx files: speed, and the words that each keeps.

    pip install 'markitdown[docx,pptx,xlsx]'
    office.py AT FILE... [--runs N] [--verbose]

For `at` the time is that of the whole process. For markitdown it is the conversion alone, in a Python that has
loaded it. Both are processor time, and the least of the runs.
"""

import argparse
import html
import json
import re
import resource
import subprocess
import time
import warnings
from pathlib import Path

from markitdown import MarkItDown

# What markitdown writes that is no word of the document.
MARKUP = [
    r"<!-- Slide number: \d+ -->",
    r"### (Notes|Chart):?",
    r"\[unsupported chart\]",
    # The targets of pictures, and of links within the document.
    r"\]\((?!https?:|mailto:)[^)]*\)",
    # pandas fills empty cells and heads, and numbers heads that repeat.
    r"\b(NaN|NaT|Unnamed: \d+)\b",
    r"<br>",
]


def words(markdown: str) -> set[str]:
    """Runs of letters. Numbers are left out, since the two write them in different forms."""
    for pattern in MARKUP:
        markdown = re.sub(pattern, " ", markdown)
    # A mark for bold or italics may stand inside a word.
    markdown = html.unescape(markdown).replace("*", "").replace("~~", "")
    return set(re.findall(r"[^\W\d_]+", markdown.lower()))


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def by_at(at: Path, file: Path) -> tuple[float, str]:
    start = children_seconds()
    done = subprocess.run(
        [at, "read", file.name, "--json", "--no-limit"], cwd=file.parent, capture_output=True, check=True
    )
    return children_seconds() - start, json.loads(done.stdout)["files"][0]["content"]


def by_peer(peer: MarkItDown, file: Path) -> tuple[float, str]:
    start = time.process_time()
    markdown = peer.convert(file).markdown
    return time.process_time() - start, markdown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("at", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--verbose", action="store_true", help="list the words that only markitdown has")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    peer = MarkItDown()

    print("| file | markitdown, ms | at, ms | ratio | its words | of those, in at | only in at |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for file in options.files:
        own_seconds, own_text = min(by_at(options.at.resolve(), file) for _ in range(options.runs))
        peer_seconds, peer_text = min(by_peer(peer, file) for _ in range(options.runs))
        own, theirs = words(own_text), words(peer_text)
        print(
            f"| {file.name} | {peer_seconds * 1000:.0f} | {own_seconds * 1000:.1f} | {peer_seconds / own_seconds:.1f}"
            f" | {len(theirs)} | {len(theirs & own)} | {len(own - theirs)} |"
        )
        if options.verbose and theirs - own:
            print("  only in markitdown:", *sorted(theirs - own))


if __name__ == "__main__":
    main()
