"""Processor time and peak memory of patches that must be refused, on a 4 MB file of like lines.

refusals.py AT
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

HUNKS = {
    "fits everywhere": "@@\n x\n-x\n+y\n x\n",
    "fits everywhere but for its indentation": "@@\n-  x\n+  y\n",
    "fits everywhere, as does its anchor": "@@ x\n x\n-x\n+y\n",
    "fits nowhere": "@@\n x\n-z\n+y\n x\n",
}


def main() -> None:
    at = Path(sys.argv[1]).resolve()
    print("| each of 20 hunks | seconds | peak MiB |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
        Path(folder, "file").write_text("x\n" * 2_000_000)
        for name, hunk in HUNKS.items():
            patch = f"*** Begin Patch\n*** Update File: file\n{hunk * 20}*** End Patch\n"
            done = subprocess.run(
                ["time", "--quiet", "--format=%U %S %M", at, "--workspace", folder, "patch", patch],
                cwd=folder,
                env=os.environ | {"AT_STATE_DIR": state},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode != 0, f"a hunk that {name} was applied"
            user, system, peak = map(float, done.stderr.splitlines()[-1].split())
            print(f"| {name} | {user + system:.2f} | {peak / 1024:.0f} |", flush=True)


if __name__ == "__main__":
    main()
