"""The licences of the crates that go into the binary."""

from collections import defaultdict
from pathlib import Path

from cargo import Package

LICENCE_NAMES = ("licen", "copying", "notice", "unlicense", "copyright")


def third_party_licences(packages: list[Package]) -> str:
    """Each crate with its licence expression, then each distinct text once with the crates that ship it."""
    index: list[str] = []
    users: defaultdict[str, list[str]] = defaultdict(list)
    for package in packages:
        name = f"{package['name']} {package['version']}"
        index.append(f"{name}: {package['license'] or 'see below'} {package['repository'] or ''}".rstrip())
        for path in sorted(Path(package["manifest_path"]).parent.rglob("*")):
            if path.is_file() and path.name.lower().startswith(LICENCE_NAMES) and path.suffix != ".rs":
                users[path.read_text(errors="replace").strip()].append(name)
    texts = [f"{'=' * 78}\n{', '.join(dict.fromkeys(names))}\n\n{text}" for text, names in users.items()]
    return "\n\n".join(["at is built from these crates.", "\n".join(index), *texts]) + "\n"
