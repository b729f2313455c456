"""Measure `at read` beside poppler's pdftotext: speed, and the share of its words that `at` has too.

    pdf.py AT FILE...

Times are processor time on all threads, and the least of the runs. pdftotext drops every hyphen that ends a line and
`at` keeps those that may be real, so the second share takes no account of hyphens.
"""

import json
import re
import resource
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

RUNS = 3


def words(text: str) -> Counter[str]:
    """Chinese and Japanese have no spaces, so each of their characters counts as a word."""
    return Counter(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", unicodedata.normalize("NFKC", text)))


def share(own: str, theirs: str) -> float:
    return (words(own) & words(theirs)).total() / words(theirs).total()


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(folder: Path, *command: str | Path) -> tuple[float, str]:
    runs = []
    for _ in range(RUNS):
        start = children_seconds()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        runs.append((children_seconds() - start, done.stdout))
    return min(runs)


def main() -> None:
    at, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    print("| file | pages | words | hyphens aside | at, ms | pdftotext, ms |\n|---|--:|--:|--:|--:|--:|")
    for file in files:
        own_seconds, reply = timed(file.parent, at, "read", file.name, "--json", "--no-limit")
        peer_seconds, theirs = timed(file.parent, "pdftotext", file.name, "-")
        pages = json.loads(reply)["files"][0]["pages"]
        own = "\n".join(page["text"] for page in pages)
        without_hyphens = share(re.sub("[-‐]", "", own), re.sub("[-‐]", "", theirs))
        print(
            f"| {file.name} | {len(pages)} | {share(own, theirs):.1%} | {without_hyphens:.1%}"
            f" | {own_seconds * 1000:.0f} | {peer_seconds * 1000:.0f} |"
        )


if __name__ == "__main__":
    main()
