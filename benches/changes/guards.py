"""Write each file of a newer release over its older version, and count what `at write` refuses.

    guards.py AT OLD_TREE NEW_TREE

The writes are dry runs in a scratch folder. The exit status is 1 if any is refused.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path


def changed_files(old_tree: Path, new_tree: Path) -> Iterator[tuple[Path, bytes, bytes]]:
    """Each file that both trees have and that differs, with its old and its new content."""
    for path in sorted(new_tree.rglob("*")):
        older = old_tree / path.relative_to(new_tree)
        if path.is_symlink() or not path.is_file() or not older.is_file():
            continue
        old, new = older.read_bytes(), path.read_bytes()
        # Empty input is refused on purpose, as it may come from a pipe that broke.
        if new and new != old:
            yield path, old, new


def main() -> int:
    at, old_tree, new_tree = (Path(argument).resolve() for argument in sys.argv[1:])
    written = refused = 0
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
        for path, old, new in changed_files(old_tree, new_tree):
            # A name with no grammar spares the syntax check, which refuses nothing.
            Path(folder, "file.txt").write_bytes(old)
            done = subprocess.run(
                [at, "--workspace", folder, "write", "file.txt", "--dry-run", "--quiet"],
                input=new,
                cwd=folder,
                env=os.environ | {"AT_STATE_DIR": state},
                capture_output=True,
                check=False,
            )
            written += 1
            if done.returncode != 0:
                refused += 1
                print(path, done.stderr.decode(errors="replace"), flush=True)
    print(f"{written} files written, {refused} refused")
    return int(refused > 0)


if __name__ == "__main__":
    sys.exit(main())
