#!/usr/bin/env python3
"""Counts the round trips of edits by name on the real files in some folders. YAML needs PyYAML.

A definition is replaced by its own text, flush left, and is deleted. A key is set to its own value, set to
an awkward string, and deleted; Python's parsers judge those results. Each exception is printed.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

CODE = "py rs c h cpp go js ts tsx java cs kt swift rb php sh vue svelte md"
DATA = "json yml toml"
LARGEST_FILE = 40_000
MOST_PER_FILE = 8
AWKWARD_STRINGS = ["a: b", "1.10", "no", 'it\'s "x"', "#x", "a\\b", "*x", "x, y", "null", "é"]

Steps = tuple[str | int, ...]


class Workspace:
    """A scratch folder, with one `at call` process in it."""

    def __init__(self, at: Path, base: Path) -> None:
        self.root = base / "work"
        (self.root / ".git").mkdir(parents=True)
        self.process = subprocess.Popen(
            [at, "call"],
            cwd=self.root,
            env={**os.environ, "AT_STATE_DIR": str(base / "state")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def call(self, tool: str, file: str, text: str, **arguments: object) -> dict[str, Any]:
        """The reply to a call that finds `text` in `file`."""
        (self.root / file).write_bytes(text.encode())
        print(json.dumps({"tool": tool, "args": arguments}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def edit(self, path: Path, text: str, name: str, is_right: Callable[[str], bool], **action: object) -> str:
        """How an edit of `name` turns out in a copy of the file at `path`."""
        file = f"sample{path.suffix}"
        reply = self.call("edit", file, text, path=f"{file}:{name}", **action)
        if not reply["ok"]:
            if reply["error"]["code"] != "ambiguous":
                print(f"  {path}:{name}: {reply['error']['message'].splitlines()[0]}")
            return reply["error"]["code"]
        if "new syntax error" in str(reply["notes"]) or not is_right((self.root / file).read_bytes().decode()):
            print(f"  {path}:{name}: wrong after {str(action)[:60]}")
            return "wrong"
        return "right"


def try_definitions(workspace: Workspace, path: Path, text: str) -> Iterator[dict[str, str]]:
    """The outcomes for some of the definitions in a file."""
    file = f"sample{path.suffix}"
    reply = workspace.call("read", file, text, path=file, outline=True, no_limit=True)
    symbols = reply["files"][0].get("symbols", []) if reply["ok"] else []
    # A prototype's name means the function's definition, and a number means a line.
    symbols = [symbol for symbol in symbols if symbol["kind"] != "prototype" and not symbol["name"].isdigit()]
    lines = re.split(r"\r?\n", text.removeprefix("\ufeff"))
    for symbol in random.sample(symbols, min(MOST_PER_FILE, len(symbols))):
        own_lines = lines[symbol["start_line"] - 1 : symbol["end_line"]]
        indent = own_lines[0].removesuffix(own_lines[0].lstrip())
        own = "\n".join(line.removeprefix(indent) for line in own_lines)
        name = symbol["qualified_name"]
        yield {
            "own text": workspace.edit(path, text, name, lambda result: result == text, new=own),
            "delete": workspace.edit(path, text, name, lambda result: len(result) < len(text), delete=True),
        }


class TextKeyLoader(yaml.SafeLoader):
    """Keeps a workflow's key `on` as it is written, where YAML 1.1 reads a boolean."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep=True) for key, value in node.value}


def parse(path: Path, text: str) -> object:
    """The data in `text`, or None if it does not parse."""
    parsers = {".json": json.loads, ".toml": tomllib.loads, ".yml": lambda text: yaml.load(text, TextKeyLoader)}
    try:
        return parsers[path.suffix](text)
    except (ValueError, yaml.YAMLError):
        return None


def keys_in(value: object, above: Steps = ()) -> Iterator[Steps]:
    if isinstance(value, (dict, list)):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield (*above, step)
            yield from keys_in(value[step], (*above, step))


def spelled(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".'{step}'" if '"' in step else f'."{step}"'


def without_empty_maps(value: object) -> object:
    """A TOML table that has no header goes with its last key."""
    if not isinstance(value, dict):
        return value
    members = {key: without_empty_maps(member) for key, member in value.items()}
    return {key: member for key, member in members.items() if member not in ({}, [])}


def try_key(workspace: Workspace, path: Path, text: str, steps: Steps) -> dict[str, str]:
    name = "".join(map(spelled, steps))
    holder = model = parse(path, text)
    for step in steps[:-1]:
        holder = holder[step]

    def is_model(result: str) -> bool:
        return without_empty_maps(parse(path, result) or {}) == without_empty_maps(model)

    outcomes = {}
    value = holder[steps[-1]]
    if not isinstance(value, (dict, list)):
        own = value if isinstance(value, str) and value.strip() else json.dumps(value, default=str)
        outcomes["own value"] = workspace.edit(path, text, name, lambda result: result == text, new=own)
    if isinstance(value, str) and "\n" not in value:
        holder[steps[-1]] = string = random.choice(AWKWARD_STRINGS)
        outcomes["string"] = workspace.edit(path, text, name, is_model, new=string)
    del holder[steps[-1]]
    outcomes["delete"] = workspace.edit(path, text, name, is_model, delete=True)
    return outcomes


def try_keys(workspace: Workspace, path: Path, text: str) -> Iterator[dict[str, str]]:
    """The outcomes for some of the keys in a file."""
    keys = list(keys_in(parse(path, text)))
    for steps in random.sample(keys, min(MOST_PER_FILE, len(keys))):
        yield try_key(workspace, path, text, steps)


def measure(workspace: Workspace, paths: list[Path], extension: str, sample: int) -> None:
    try_file = try_keys if extension in DATA.split() else try_definitions
    candidates = [path for path in paths if path.suffix == f".{extension}"]
    random.seed(1)
    random.shuffle(candidates)
    counts: Counter[str] = Counter()
    for path in candidates:
        if counts["names"] >= sample:
            break
        if not path.is_file() or path.stat().st_size > LARGEST_FILE:
            continue
        for outcomes in try_file(workspace, path, path.read_bytes().decode(errors="replace")):
            counts["names"] += 1
            counts.update(f"{trip} {outcome}" for trip, outcome in outcomes.items())
    print(f"{extension}:", ", ".join(f"{label} {count}" for label, count in counts.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--at", type=Path, default=Path("target/release/at"))
    parser.add_argument("--sample", type=int, default=200, help="names to try for each extension")
    parser.add_argument("--extensions", default=f"{CODE} {DATA}")
    options = parser.parse_args()
    paths = sorted(path for folder in options.folders for path in folder.rglob("*"))
    with tempfile.TemporaryDirectory() as base:
        workspace = Workspace(options.at.resolve(), Path(base))
        for extension in options.extensions.split():
            measure(workspace, paths, extension, options.sample)
        workspace.process.communicate()


if __name__ == "__main__":
    main()
