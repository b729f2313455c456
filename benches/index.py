"""Searches of the Linux source with the stored index and with the watcher, beside ripgrep."""

import shlex
import subprocess
import time
from statistics import median

from corpora import Corpora

QUERIES = ["rcu_momentary", "hrtimer_cancel", "-i watchdog_thresh", "jiffies_to_[mu]secs"]
ROUNDS = 5


def report(at: str, data: Corpora) -> None:
    def seconds(*argv: str) -> float:
        began = time.perf_counter()
        subprocess.run(argv, cwd=data.linux, env=data.env, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return time.perf_counter() - began

    def ratio(query: str) -> float:
        words = shlex.split(query)
        rounds = [(seconds("rg", "-n", *words), seconds(at, "grep", "--no-limit", *words)) for _ in range(ROUNDS)]
        return median(peer for peer, _ in rounds) / median(ours for _, ours in rounds)

    try:
        build = seconds(at, "index")
        size = sum(path.stat().st_size for path in (data.work / "state").rglob("*index*/*") if path.is_file())
        stored = [ratio(query) for query in QUERIES]
        seconds(at, "index", "--watch")
        watched = [ratio(query) for query in QUERIES]
    finally:
        seconds(at, "index", "--drop")
    print(f"\nThe index takes {build:.1f} s to build, and {size / 1e6:.0f} MB.")
    print("\n| query | stored index | watcher |\n|---|--:|--:|")
    for query, with_index, with_watcher in zip(QUERIES, stored, watched, strict=True):
        print(f"| `{query}` | {with_index:.1f} | {with_watcher:.0f} |")
