"""Measure `at` on a large zip file beside unzip, and on a gzipped log beside `rg -z`.

    archives.py AT RG

It writes 1.1 GB to the temp folder. Times are processor time, with that of child processes, and the least of the runs.
"""

import gzip
import os
import random
import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

RUNS = 3
MEMBERS = 1000
LOG_LINES = 2_000_000


def write_zip(path: Path) -> None:
    noise = random.Random(1).randbytes(1 << 20)
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(MEMBERS):
            archive.writestr(f"data/{number}.bin", noise)
            if number == MEMBERS // 2:
                archive.writestr("pkg/x.py", "def main():\n    go()\n" * 100, zipfile.ZIP_DEFLATED)


def write_log(path: Path) -> None:
    rng = random.Random(1)
    with gzip.open(path, "wb", compresslevel=6) as log:
        for start in range(0, LOG_LINES, 10_000):
            lines = (
                f"2024-03-01T10:{line % 60:02}:{rng.randrange(60):02} {'INFO' if line % 100_000 else 'ERROR'} "
                f"GET /orders/{rng.randrange(10**6)} from 10.0.{rng.randrange(256)}.{rng.randrange(256)} took {rng.randrange(900)} ms\n"
                for line in range(start, start + 10_000)
            )
            log.write("".join(lines).encode())


def bytes_read() -> int:
    """By this process and the children that it has waited for. Only Linux tells."""
    return int(re.findall(r"rchar: (\d+)", Path("/proc/self/io").read_text())[0])


def measure(name: str, folder: Path, *command: str | Path) -> None:
    runs = []
    for _ in range(RUNS):
        with tempfile.NamedTemporaryFile("r") as peak:
            before = bytes_read()
            child = subprocess.Popen(
                ["time", "-f", "%M", "-o", peak.name, *command], cwd=folder, stdout=subprocess.PIPE
            )
            lines = len(child.stdout.readlines())
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0, command
            runs.append((usage.ru_utime + usage.ru_stime, int(peak.read()), bytes_read() - before))
    seconds, peak_kib, read = min(runs)
    print(f"| {name} | {lines} | {seconds * 1000:.1f} | {peak_kib / 1024:.0f} | {read / 1e6:.2f} |")


def main() -> None:
    at, rg = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["AT_STATE_DIR"] = str(folder / ".state")
        write_zip(folder / "a.zip")
        write_log(folder / "app.log.gz")
        print("| call | lines | ms | peak MiB | MB read |\n|---|--:|--:|--:|--:|")
        measure("at read a.zip/pkg/x.py", folder, at, "read", "a.zip/pkg/x.py")
        measure("unzip -p a.zip pkg/x.py", folder, "unzip", "-p", "a.zip", "pkg/x.py")
        measure("at grep ERROR app.log.gz", folder, at, "grep", "ERROR", "app.log.gz")
        measure("rg -nz ERROR app.log.gz", folder, rg, "-nz", "ERROR", "app.log.gz")


if __name__ == "__main__":
    main()
