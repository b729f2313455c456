"""Peak memory of calls on large inputs."""

import shlex
import subprocess

from corpora import Corpora

CALLS = [
    ("linux x10", "grep rcu_momentary"),
    ("linux x10", "find sched"),
    ("linux x10", "glob **/*.h --no-limit"),
    ("linux", "look spin_unlock"),
    ("linux", "look --about 'a soft lockup after resume'"),
    ("files", "read big.log:8000000-8000200"),
    ("files", "grep w7 big.log --no-limit"),
    ("files", "grep job=765432 old.log.gz"),
    ("files", "read big.json:last"),
]


def report(at: str, data: Corpora) -> None:
    print("\n| corpus | call | peak MiB |\n|---|---|--:|")
    peak = data.work / "peak"
    for corpus, words in CALLS:
        subprocess.run(
            ["time", "--format=%M", f"--output={peak}", at, *shlex.split(words)],
            cwd=data.folder(corpus),
            env=data.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        print(f"| {corpus} | `{words}` | {int(peak.read_text()) / 1024:.0f} |", flush=True)
