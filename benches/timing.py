"""Timing one case: the peer and our four interfaces take turns, and the medians count."""

import json
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

from cases import Case
from corpora import Corpora, shell

INTERFACES = ("text", "--json", "call", "mcp")
SECONDS_PER_CASE = 2.0
FEWEST_ROUNDS, MOST_ROUNDS = 3, 60

Call = Callable[[], object]


def process(argv: list[str], case: Case, data: Corpora) -> Call:
    folder = data.folder(case.corpus)

    def call() -> None:
        with subprocess.Popen(
            argv,
            cwd=folder,
            env=data.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        ) as child:
            assert child.stdout
            while child.stdout.read(1 << 16):
                pass
        if child.returncode:
            raise SystemExit(f"{shlex.join(argv)} ended with {child.returncode}")

    return call


@contextmanager
def server(argv: list[str], case: Case, data: Corpora) -> Iterator[Callable[[dict[str, object], bytes], Call]]:
    """Starts `at call` or `at mcp`. Yields a maker of calls, each of whose replies must hold `proof`."""
    with subprocess.Popen(
        argv,
        cwd=data.folder(case.corpus),
        env=data.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=1 << 16,
    ) as child:

        def make(request: dict[str, object], proof: bytes) -> Call:
            line = json.dumps(request).encode() + b"\n"

            def call() -> None:
                assert child.stdin and child.stdout
                child.stdin.write(line)
                child.stdin.flush()
                if proof and proof not in (reply := child.stdout.readline())[:200] + reply[-400:]:
                    raise SystemExit(f"{case.title}: {argv[1]} replied {reply[:400]!r}")

            return call

        yield make


def measure(at: str, case: Case, data: Corpora) -> dict[str, float]:
    """Median seconds by interface, and for the peer."""
    words, flags = shlex.split(case.words), [] if case.bounded else ["--no-limit"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}}
    with (
        server([at, "call", "--shell", *flags], case, data) as call,
        server([at, "mcp", "--shell", *flags], case, data) as mcp,
    ):
        mcp({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}, b"result")()
        mcp({"jsonrpc": "2.0", "method": "notifications/initialized"}, b"")()
        request = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": words[0], "arguments": case.arguments},
        }
        calls = {
            "peer": process(shlex.split(case.peer), case, data),
            "text": process([at, *words, *flags], case, data),
            "--json": process([at, *words, *flags, "--json"], case, data),
            "call": call({"tool": words[0], "args": case.arguments}, b'"ok":true'),
            "mcp": mcp(request, b'"isError":false'),
        }

        def one_round() -> list[float]:
            return [timed(each, case, data) for each in calls.values()]

        began = time.perf_counter()
        one_round()  # warms the caches
        count = int(SECONDS_PER_CASE / (time.perf_counter() - began))
        rounds = [one_round() for _ in range(min(max(count, FEWEST_ROUNDS), MOST_ROUNDS))]
    return {way: median(times) for way, times in zip(calls, zip(*rounds, strict=True), strict=True)}


def timed(call: Call, case: Case, data: Corpora) -> float:
    if case.reset:
        shell(f"{case.reset} && sync -f .", data.folder(case.corpus))
    began = time.perf_counter()
    call()
    return time.perf_counter() - began
