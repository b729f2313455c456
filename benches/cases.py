"""What is timed. Each case gives the same information, or makes the same change, as its peer."""

import shlex
from dataclasses import dataclass, field

from corpora import Corpora

RESTORE = "git checkout -q . && git clean -qfd"


@dataclass(frozen=True)
class Case:
    corpus: str
    name: str
    words: str
    """Our command line, after `at`."""
    arguments: dict[str, object]
    """The same call as JSON."""
    peer: str
    bounded: bool = False
    """Keep the default page; otherwise all results are printed, as the peer prints them."""
    reset: str = ""
    """A shell command that runs, untimed, before each call."""
    headline: bool = field(default=False, kw_only=True)

    @property
    def title(self) -> str:
        return f"{self.corpus}: {self.name}"

    @property
    def peer_name(self) -> str:
        words = shlex.split(self.peer)
        return "rg, sed" if words[0] == "sh" else " ".join(words[: 2 if words[0] == "git" else 1])


def searches(corpus: str) -> list[Case]:
    def grep(name: str, words: str, pattern: str, headline: bool = False, **arguments: object) -> Case:
        words = f"{words} {shlex.quote(pattern)}"
        peer = f"rg -n --hidden -g !.git {words}"
        return Case(
            corpus,
            name,
            f"grep {words}",
            {"pattern": pattern, **arguments},
            peer,
            headline=headline and corpus == "linux",
        )

    def find(title: str, words: str, peer: str, headline: bool = False, **arguments: object) -> Case:
        return Case(
            corpus, title, f"find {words}", arguments, f"fd -H -E .git {peer}", headline=headline and corpus == "linux"
        )

    first = corpus == "linux"
    return [
        grep("grep, rare word", "", "rcu_momentary", headline=True),
        grep("grep -i", "-i", "watchdog_thresh", ignore_case=True),
        grep("grep -w, many matches", "-w", "spin_lock", word_regexp=True),
        grep("grep -c", "-c", "EINVAL", count=True),
        grep("grep -l", "-l", "kmalloc", files_with_matches=True),
        grep("grep -t", "-t c", "jiffies_to_[mu]secs", type="c"),
        grep("grep -C", "-C 2", "hrtimer_cancel", context=2),
        grep("grep, no literal", "", r"[a-z]{7}[0-9]{2}[a-z]"),
        Case(corpus, "grep, first page", "grep return", {"pattern": "return"}, "rg -n --hidden -g !.git return", bounded=True),
        find("find by name", "sched", "sched", headline=True, name="sched"),
        find("find everything", "", ""),
        find("find by size", "--size +100k", "--size +100ki", size="+100k"),
        find("find by age", "--type f --mtime -9999", "-t f --changed-within 9999d", type="f", mtime="-9999"),
        Case(corpus, "glob, newest first", "glob **/*.h", {"pattern": "**/*.h"}, "rg --files -g *.h --sortr modified", headline=first),
        Case(corpus, "tree", "tree", {}, "fd -H -E .git"),
    ]  # fmt: skip


def code() -> list[Case]:
    """Answers in code, beside the one scan that finds their lines."""

    def answer(title: str, words: str, peer: str, headline: bool = False, **arguments: object) -> Case:
        return Case("linux", title, words, arguments, f"rg -n {peer}", bounded=True, headline=headline)

    question = "the watchdog reports a soft lockup after resume from suspend"
    return [
        answer("look, rare name", "look hrtimer_forward_now", "hrtimer_forward_now", headline=True, pattern="hrtimer_forward_now"),
        answer("look, common name", "look spin_unlock", "spin_unlock", pattern="spin_unlock"),
        answer("look --about", f"look --about '{question}'", "-i watchdog", about=question),
        answer("refs", "refs schedule_hrtimeout", "-w schedule_hrtimeout", name="schedule_hrtimeout"),
        answer("grep --defs", "grep --defs -w kfree", "-w kfree", pattern="kfree", defs=True, word_regexp=True),
        answer("read a name anywhere", "read :vfs_fallocate", "-w vfs_fallocate", paths=":vfs_fallocate"),
    ]  # fmt: skip


def reads(data: Corpora) -> list[Case]:
    source, deep = "kernel/sched/fair.c", "big.log:8000000-8000200"
    page = f"{data.site}/std/string/struct.String.html"
    found = [
        Case("small", "read", f"read {source}", {"paths": source}, f"cat -n {source}"),
        Case("small", "read a range", f"read {source}:5000-5200", {"paths": f"{source}:5000-5200"}, f"sed -n 5000,5200p {source}"),
        Case("small", "head", f"head {source}", {"paths": source}, f"head {source}"),
        Case("small", "stat", f"stat {source}", {"paths": source}, f"wc {source}"),
        Case("small", "ls -l", "ls -l kernel", {"paths": "kernel", "long": True}, "ls -la kernel"),
        Case("small", "run", "run 'echo hi'", {"command": "echo hi"}, "bash -c 'echo hi'"),
        Case("files", "read deep in 1 GB", f"read {deep}", {"paths": deep}, "sed -n 8000000,8000200p;8000200q big.log", headline=True),
        Case("files", "tail of 1 GB", "tail big.log", {"paths": "big.log"}, "tail big.log"),
        Case("files", "grep in 1 GB", "grep job=7654321 big.log", {"pattern": "job=7654321", "paths": "big.log"}, "rg -n job=7654321 big.log"),
        Case("files", "grep -c in 1 GB", "grep -c w7 big.log", {"pattern": "w7", "paths": "big.log", "count": True}, "rg -c w7 big.log"),
        Case("files", "grep in gzip", "grep job=765432 old.log.gz", {"pattern": "job=765432", "paths": "old.log.gz"}, "rg -nz job=765432 old.log.gz"),
        Case("files", "read from a zip", "read kernel.zip/kernel/fork.c", {"paths": "kernel.zip/kernel/fork.c"}, "unzip -p kernel.zip kernel/fork.c"),
        Case("files", "ls of a zip", "ls kernel.zip/kernel", {"paths": "kernel.zip/kernel"}, "unzip -l kernel.zip"),
        Case("files", "a key of 100 MB of JSON", "read big.json:last", {"paths": "big.json:last"}, "jq .last big.json"),
    ]  # fmt: skip
    if data.docx:
        found.append(Case("files", "read a docx", "read sample.docx", {"paths": "sample.docx"}, "markitdown sample.docx"))
    if data.pdf:
        found.append(
            Case(
                "files",
                "read a PDF",
                "read sample.pdf",
                {"paths": "sample.pdf"},
                "pdftotext sample.pdf -",
                headline=True,
            )
        )
    if data.rust_docs.exists():
        found.append(
            Case(
                "small",
                "fetch, as it is",
                f"fetch --raw --refresh {page}",
                {"url": page, "raw": True, "refresh": True},
                f"curl -s {page}",
            )
        )
        found.append(
            Case(
                "small",
                "fetch, as Markdown",
                f"fetch --refresh {page}",
                {"url": page, "refresh": True},
                f"curl -s {page}",
            )
        )
    return found


def changes() -> list[Case]:
    def change(name: str, words: str, peer: str, **arguments: object) -> Case:
        return Case("changes", name, f"{words} -q", {**arguments, "quiet": True}, peer, bounded=True, reset=RESTORE)

    old, new = "int vfs_fallocate", "int vfs_reserve"
    return [
        change("edit one line", f"edit fs/open.c '{old}' '{new}'", f"sed -i 's/{old}/{new}/' fs/open.c", paths="fs/open.c", old=old, new=new),
        change("edit by name", "edit fs/open.c:nonseekable_open --delete", r"sed -i '/^int nonseekable_open/,/^}/d' fs/open.c", paths="fs/open.c:nonseekable_open", delete=True),
        change("append", "write --append fs/open.c --content //", "bash -c 'printf // >>fs/open.c'", path="fs/open.c", content="//", append=True),
        change("rename everywhere", "edit fs --old dentry --new dent --all -w", r"""sh -c "rg -lw dentry fs | xargs sed -i 's/\bdentry\b/dent/g'" """, paths="fs", old="dentry", new="dent", all=True, word_regexp=True),
        change("rename in code only", "edit fs --old dentry --new dent --all -w --code", r"""sh -c "rg -lw dentry fs | xargs sed -i 's/\bdentry\b/dent/g'" """, paths="fs", old="dentry", new="dent", all=True, word=True, code=True),
        change("patch", "patch change.diff", "git apply change.diff", patch="change.diff"),
        change("cp -r", "cp -r fs/xfs copy", "cp -r fs/xfs copy", source="fs/xfs", destination="copy", recursive=True),
        change("mv", "mv fs/open.c moved.c", "mv fs/open.c moved.c", source="fs/open.c", destination="moved.c"),
        change("rm -r", "rm -r fs/xfs", "rm -r fs/xfs", paths="fs/xfs", recursive=True),
    ]  # fmt: skip


def all_cases(data: Corpora) -> list[Case]:
    tenfold = [case for case in searches("linux x10") if case.name in ("grep, rare word", "find by name")]
    return [*searches("small"), *searches("linux"), *tenfold, *code(), *reads(data), *changes()]
