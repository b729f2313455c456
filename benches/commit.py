#!/usr/bin/env python3
"""Time a rename in 1,000 files beside `rg -l | xargs sed -i`, and an append to files of several sizes.

    benches/commit.py target/release/at [FOLDER]

FOLDER chooses the disk, and needs 3 GB. rg and sed must be on PATH. The two take turns, and the medians count.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROUNDS = 5
MIB = 1 << 20


def seconds(command: str, tree: Path) -> float:
    env = {**os.environ, "AT_STATE_DIR": str(tree.parent / "state"), "AGENT_WORKSPACE": str(tree)}
    began = time.perf_counter()
    subprocess.run(command, shell=True, cwd=tree, env=env, check=True, stdin=subprocess.DEVNULL, capture_output=True)
    return time.perf_counter() - began


def write_sources(tree: Path, synced: bool) -> None:
    for number in range(1000):
        path = tree / f"d{number // 20}" / f"f{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("one line of some text\n" * 150 + "old_name\n")
    if synced:
        subprocess.run(["sync", "-f", tree], check=True)


def write_unsynced(path: Path, mebibytes: int) -> None:
    with path.open("wb") as file:
        for _ in range(mebibytes):
            file.write(b"a line of a log\n" * (MIB // 16))


def time_renames(at: str, work: Path, title: str, synced: bool, busy: bool) -> None:
    commands = [
        f"{at} edit . --old old_name --new new_name --all",
        "rg -l old_name . | xargs sed -i s/old_name/new_name/g",
    ]
    times: list[list[float]] = [[], []]
    for _ in range(ROUNDS):
        for command, its_times in zip(commands, times, strict=True):
            with tempfile.TemporaryDirectory(dir=work) as folder:
                tree = Path(folder) / "tree"
                write_sources(tree, synced)
                if busy:
                    write_unsynced(Path(folder) / "unsynced", 1024)
                its_times.append(seconds(command, tree))
    ours, peer = map(median, times)
    print(f"rename, {title}: at {ours * 1000:.0f} ms, sed {peer * 1000:.0f} ms, ratio {ours / peer:.2f}", flush=True)


def time_appends(at: str, work: Path) -> None:
    tree = work / "logs"
    tree.mkdir()
    for mebibytes in 0, 10, 60, 100, 1000:
        write_unsynced(tree / "log", mebibytes)
        subprocess.run(["sync", tree / "log"], check=True)
        taken = median(seconds(f"{at} write log --append --content x", tree) for _ in range(3 * ROUNDS))
        print(f"append to {mebibytes} MiB: {taken * 1000:.1f} ms", flush=True)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        raise SystemExit(__doc__)
    at = shlex.quote(str(Path(sys.argv[1]).resolve()))
    with tempfile.TemporaryDirectory(dir=sys.argv[2] if len(sys.argv) == 3 else None) as folder:
        work = Path(folder).resolve()
        time_renames(at, work, "files on the disk", synced=True, busy=False)
        time_renames(at, work, "beside 1 GiB of unsynced writes", synced=True, busy=True)
        time_renames(at, work, "files not yet on the disk", synced=False, busy=False)
        time_appends(at, work)


if __name__ == "__main__":
    main()
