"""The platforms that a release is for, and building the binary for one."""

import os
import re
import subprocess
from pathlib import Path

import cargo

# That of CentOS 7, the oldest that Rust itself supports.
OLDEST_GLIBC = (2, 17)

# The musl binaries are static, so they run on any Linux.
WHEEL_PLATFORMS = {
    "x86_64-unknown-linux-gnu": "manylinux_2_17_x86_64",
    "aarch64-unknown-linux-gnu": "manylinux_2_17_aarch64",
    "x86_64-unknown-linux-musl": "musllinux_1_1_x86_64",
    "aarch64-unknown-linux-musl": "musllinux_1_1_aarch64",
    "x86_64-apple-darwin": "macosx_13_0_x86_64",
    "aarch64-apple-darwin": "macosx_13_0_arm64",
}

ELF_TYPE_OFFSET = 16
ELF_POSITION_INDEPENDENT = 3


def build(target: str) -> Path:
    suffix = ".{}.{}".format(*OLDEST_GLIBC) if target.endswith("-gnu") else ""
    command = ["cargo-zigbuild", "zigbuild", "--release", "--locked", f"--target={target}{suffix}"]
    environment = dict(os.environ)
    if target.endswith("-musl"):
        # Zig brings the C library, and makes a static binary position-independent only when told to.
        environment["RUSTFLAGS"] = "-Clink-self-contained=no -Clink-arg=-pie"
    if not Path(cargo.output("rustc", "--print", "target-libdir", f"--target={target}")).exists():
        # A stable cargo takes this flag only with the variable.
        command.append("-Zbuild-std=std,panic_unwind")
        environment["RUSTC_BOOTSTRAP"] = "1"
    subprocess.run(command, cwd=cargo.PROJECT, env=environment, check=True)
    binary = cargo.target_directory() / target / "release/at"
    if "linux" in target:
        check_elf(binary)
    return binary


def check_elf(binary: Path) -> None:
    """Stops if the linker has not made what a release promises."""
    content = binary.read_bytes()
    if content[ELF_TYPE_OFFSET] != ELF_POSITION_INDEPENDENT:
        raise SystemExit(f"{binary} is not position-independent")
    for major, minor in re.findall(rb"GLIBC_(\d+)\.(\d+)", content):
        if (int(major), int(minor)) > OLDEST_GLIBC:
            raise SystemExit(f"{binary} needs glibc {int(major)}.{int(minor)}")
