"""Tokens (o200k) for the same information, ours beside the usual command's."""

import json
import shlex
import subprocess

from corpora import PROJECT, Corpora


def report(at: str, data: Corpora) -> None:
    page = f"{data.site}/std/string/struct.String.html"
    pairs = [
        ("read a file", "read kernel/kthread.c --no-limit", "cat -n kernel/kthread.c"),
        ("grep", "grep hrtimer_cancel --no-limit", "rg -n hrtimer_cancel"),
        ("grep, many matches", "grep -w spin_lock kernel mm --no-limit", "rg -nw spin_lock kernel mm"),
        ("ls -l", "ls -l kernel", "ls -la kernel"),
        ("a name's definition and uses", "look kthread_stop kernel", "rg -n -B15 -A50 kthread_stop kernel"),
        ("one symbol of a file", "read kernel/kthread.c:kthread_stop", "cat -n kernel/kthread.c"),
    ]
    if data.rust_docs.exists():
        pairs.append(
            ("one question of a page", f"fetch {page} 'how to reserve capacity'", f"{at} fetch {page} --no-limit")
        )

    def output(command: str) -> str:
        return subprocess.check_output(
            shlex.split(command), cwd=data.linux, env=data.env, stdin=subprocess.DEVNULL, text=True
        )

    texts = [output(command) for _, ours, peer in pairs for command in (f"{at} {ours}", peer)]
    overheads = ["schema", "guide"]
    texts += [output(f"{at} {words}") for words in overheads]
    counter = ["cargo", "run", "--quiet", "--example", "count_tokens"]
    counts: list[int] = json.loads(subprocess.check_output(counter, cwd=PROJECT, input=json.dumps(texts), text=True))
    print("\n| information | at | the usual command | ratio |\n|---|--:|--:|--:|")
    for (name, _, _), ours, peer in zip(pairs, counts[::2], counts[1::2], strict=False):
        print(f"| {name} | {ours} | {peer} | {ours / peer:.2f} |")
    for words, count in zip(overheads, counts[2 * len(pairs) :], strict=True):
        print(f"| `at {words}` | {count} | | |")
