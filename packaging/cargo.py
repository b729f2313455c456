"""What cargo knows about the project."""

import json
import subprocess
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parent.parent

Package = dict[str, Any]


def output(*command: str) -> str:
    return subprocess.check_output(command, cwd=PROJECT, text=True).strip()


def metadata(*flags: str) -> dict[str, Any]:
    return json.loads(output("cargo", "metadata", "--locked", "--format-version=1", *flags))


def own_package() -> Package:
    return metadata("--no-deps")["packages"][0]


def target_directory() -> Path:
    return Path(metadata("--no-deps")["target_directory"])


def linked_packages(target: str) -> list[Package]:
    """The crates that the binary is built from, without those that only tests use."""
    tree = output("cargo", "tree", "--locked", "--edges=normal", "--prefix=none", "--format={p}", f"--target={target}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = metadata(f"--filter-platform={target}")["packages"]
    return [p for p in packages if p["source"] and (p["name"], f"v{p['version']}") in linked]
