"""A wheel that holds the binary as a script, so that pip puts it on PATH."""

import base64
import hashlib
import stat
import zipfile
from pathlib import Path

from cargo import PROJECT, Package


def write_wheel(folder: Path, package: Package, platform: str, binary: Path, licences: dict[str, bytes]) -> Path:
    name = f"{package['name'].replace('-', '_')}-{package['version']}"
    tag = f"py3-none-{platform}"
    script = f"{name}.data/scripts/at"
    info = f"{name}.dist-info"
    files = {script: binary.read_bytes()}
    for licence, text in licences.items():
        files[f"{info}/licenses/{licence}"] = text
    files[f"{info}/METADATA"] = core_metadata(package, list(licences)).encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: at\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/RECORD"] = (record(files) + f"{info}/RECORD,,\n").encode()

    path = folder / f"{name}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for member_name, content in files.items():
            member = zipfile.ZipInfo(member_name)
            mode = 0o755 if member_name == script else 0o644
            member.external_attr = (stat.S_IFREG | mode) << 16
            wheel.writestr(member, content, zipfile.ZIP_DEFLATED)
    return path


def core_metadata(package: Package, licence_files: list[str]) -> str:
    fields = [
        "Metadata-Version: 2.4",
        f"Name: {package['name']}",
        f"Version: {package['version']}",
        f"Summary: {package['description']}",
        f"License-Expression: {package['license']}",
        *(f"License-File: {name}" for name in licence_files),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join(fields) + "\n\n" + (PROJECT / package["readme"]).read_text()


def record(files: dict[str, bytes]) -> str:
    """A line for each file, with its hash and size."""
    lines = []
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        lines.append(f"{name},sha256={digest},{len(content)}\n")
    return "".join(lines)
