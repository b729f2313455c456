//! What people and models type because another program takes it.

use crate::sandbox::{Sandbox, snapshot};

fn project() -> Sandbox {
    let numbers: String = (1..=30).map(|number| format!("{number}\n")).collect();
    Sandbox::with(&[
        ("n", &numbers),
        ("src/a.py", "hit\n"),
        ("src/gen/é.py", ""),
        ("{{x}}/s.py", ""),
        ("{x}.md", ""),
    ])
}

#[test]
fn from_cat_sed_head_and_tail() {
    snapshot!(project().session(&[
        "read -n n 10 11",
        "read n:10,11p",
        "read n:10+1",
        "read n:10,12",
        "head -2 n:20-",
        "tail -2 n:1-3,7-7",
        "tail +29 n",
        "tail -f n",
        "read https://example.org/a",
    ]));
}

#[test]
fn from_grep_and_ripgrep() {
    snapshot!(project().session(&[
        "grep -rL hit src",
        "grep --color hit src -t py,js",
        "grep -q hit src --json",
        r"grep -Uc ^1.\n n",
        "grep -Uc 1 n",
        "grep hit src/*.py",
        "grep --column hit",
        "grep hit --limit 0",
    ]));
}

#[test]
fn from_find_fd_and_tree() {
    snapshot!(project().session(&[
        "find . -type f -name *.py -o -name gen",
        "find . -type f -name *.py -o -name gen -type d",
        "find . -name ?.py",
        "find . -iname É.PY -o -name {x}.md",
        "find . -name *.py -not -path */gen/*",
        "find src -t f",
        "find -HI -g *.py -E gen",
        "glob {{x}}/*.{py,js}",
        "glob **/*.PY",
        "tree -d -I gen|*x*",
    ]));
}

#[test]
fn from_curl_git_and_coreutils() {
    snapshot!(project().session(&[
        "fetch -fsSL -X GET -u me file:a",
        "fetch file:///a file:///b",
        "patch --check",
        "rm -i n",
        r"edit n 1\n2\n3 x"
    ]));
}
