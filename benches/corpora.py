"""The folders that the cases run in, each made on first use, and a web server on loopback."""

import functools
import os
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self

PROJECT = Path(__file__).resolve().parent.parent


def shell(script: str, folder: Path, *args: Path) -> None:
    subprocess.run(["bash", "-euc", script, "bash", *args], cwd=folder, check=True)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class Corpora:
    def __init__(self, work: Path, linux: Path, pdf: Path | None, docx: Path | None) -> None:
        self.work, self.linux, self.pdf, self.docx = work, linux, pdf, docx
        work.mkdir(parents=True, exist_ok=True)
        sysroot = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
        self.rust_docs = Path(sysroot) / "share/doc/rust/html"
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=self.rust_docs))
        host = f"127.0.0.1:{self.server.server_port}"
        self.site = f"http://{host}"
        (work / "config.toml").write_text(f'[fetch]\nallow_hosts = ["{host}"]\n')
        self.env = os.environ | {"AT_STATE_DIR": str(work / "state"), "AT_CONFIG": str(work / "config.toml")}

    def __enter__(self) -> Self:
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.server.shutdown()
        shutil.rmtree(self.work / "state", ignore_errors=True)

    def folder(self, corpus: str) -> Path:
        if corpus == "linux":
            return self.linux
        path = self.work / corpus
        if not path.exists():
            partial = self.work / "partial"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            shell("git init -q . && " + RECIPES[corpus], partial, self.linux)
            partial.rename(path)
        if corpus == "files":
            for sample in filter(None, [self.pdf, self.docx]):
                shutil.copy(sample, path / f"sample{sample.suffix}")
        return path


COMMIT = "git add -A && git -c user.name=bench -c user.email=bench@example.org commit -qm base"

# $1 is the Linux source.
RECIPES = {
    "small": 'cp -r "$1"/{kernel,.gitignore} .',
    # The source itself gets no hard links, since the watcher does not vouch for such files.
    "linux x10": 'cp -r "$1" copy0 && for n in 1 2 3 4 5 6 7 8 9; do cp -al copy0 copy$n; done',
    "files": """seq 10000000 | awk '{ printf "2026-03-01 12:%02d:%02d level=info job=%d took=%dms worker=w%d queue=/tasks/batch/%d state=finished\\n",
        $1 / 60 % 60, $1 % 60, $1, $1 * 13 % 997, $1 % 23, $1 * 17 % 88811 }' >big.log
        head -n 1000000 big.log | gzip >old.log.gz
        python3 -m zipfile -c kernel.zip "$1"/kernel
        { echo '{'; head -n 900000 big.log | awk '{ printf "\\"line%d\\": \\"%s\\",\\n", NR, $0 }'; echo '"last": 1}'; } >big.json""",
    "changes": f"""cp -r "$1"/fs . && {COMMIT}
        grep -rlw inode fs | xargs sed -i 's/struct inode \\*inode/struct inode *node/' && git diff >change.diff && git checkout -q . && {COMMIT}""",
}
