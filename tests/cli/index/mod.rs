//! The index and its watcher never change an answer.

mod properties;
mod stored;
#[cfg(target_os = "linux")]
mod watcher;

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::ignoring::git;
use crate::sandbox::Sandbox;

/// A sandbox whose watcher does not outlive the test.
struct Indexed(Sandbox);

impl Indexed {
    /// Some folders of small files, and one file of many blocks. Not yet indexed.
    fn tree() -> Self {
        let sandbox = Sandbox::new();
        for n in 0..60 {
            let content = format!("int value_{n};\n") + &filler(n, 60);
            sandbox.put(format!("d{}/e{}/f{n}.c", n % 5, n % 2), content);
        }
        sandbox.put(
            "big.h",
            format!(
                "first_needle\n{}middle_needle\n{}last_needle",
                filler(100, 2000),
                filler(101, 2000)
            ),
        );
        Self(sandbox)
    }

    /// Runs `check` with the stored index, and again with a watcher.
    fn both_ways(prepare: impl Fn(&Self), check: impl Fn(&Self)) {
        for call in [&["index"][..], &["index", "--watch"]] {
            let indexed = Self::tree();
            prepare(&indexed);
            indexed.ok(call);
            check(&indexed);
        }
    }

    /// The stdout of a call, which must equal the call with no index in every respect.
    #[track_caller]
    fn same(&self, args: &[&str]) -> String {
        let indexed = self.run(args);
        let scanned = self.run(&[args, &["--no-index"]].concat());
        assert_eq!(indexed, scanned, "{args:?}");
        String::from_utf8_lossy(&indexed.stdout).into_owned()
    }

    /// The number of lines that grep prints, with the index as without it.
    #[track_caller]
    fn matches(&self, args: &[&str]) -> usize {
        self.same(&[&["grep", "--no-limit", "--no-heading"], args].concat())
            .lines()
            .count()
    }

    fn status(&self) -> Value {
        self.ok(&["index", "--status"])
    }

    /// The folder of the index.
    fn store(&self) -> PathBuf {
        fs::read_dir(self.base.join("state"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path()
            .join("index")
    }

    /// The files of the index whose names start with `prefix`.
    fn stored(&self, prefix: &str) -> Vec<PathBuf> {
        let files = fs::read_dir(self.store()).unwrap().flatten();
        files
            .filter(|file| file.file_name().to_string_lossy().starts_with(prefix))
            .map(|file| file.path())
            .collect()
    }
}

impl Deref for Indexed {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Drop for Indexed {
    fn drop(&mut self) {
        self.run(&["index", "--stop"]);
    }
}

/// Lines that have little in common with any others, and so fill blocks quickly.
fn filler(seed: u64, lines: u64) -> String {
    (0..lines)
        .map(|line| {
            format!(
                "{:032x}\n",
                xxhash_rust::xxh3::xxh3_128_with_seed(&line.to_le_bytes(), seed)
            )
        })
        .collect()
}

/// Waits for something that is sure to happen, however slow the machine.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn every_kind_of_file_and_search() {
    let prepare = |ws: &Indexed| {
        let utf16: Vec<u8> = "\u{feff}wide_needle\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        ws.put("d0/wide.txt", utf16);
        ws.put("d1/kelvin.txt", "\u{feff}\u{212a}elvin_\u{17f}cale\r\n");
        ws.put("d2/latin.txt", b"caf\xe9_needle\n");
        ws.put("d3/e0/blob.bin", b"\0\0\0binary_needle\n");
        ws.put("d4/late.dat", format!("{}\0nul_needle\n", filler(7, 1000)));
        ws.put(
            "d4/line.js",
            filler(8, 9000).replace('\n', " ") + "long_needle",
        );
        ws.put("empty", "");
        ws.link("link", "d1");
    };
    Indexed::both_ways(prepare, |ws| {
        for (case, args, count) in [
            ("UTF-16", &["wide_needle"][..], 1),
            ("Unicode case, BOM and CRLF", &["-i", "^kelvin_scale$"], 1),
            (
                "a named encoding",
                &["--encoding", "latin1", "café_needle"],
                1,
            ),
            ("a binary file", &["binary_needle"], 0),
            ("a binary file as text", &["-a", "binary_needle"], 1),
            ("a late NUL", &["nul_needle"], 1),
            ("a long line", &["-c", "long_needle"], 1),
            ("three blocks", &["(first|middle|last)_needle"], 3),
            (
                "a count and a glob",
                &["-m", "2", "_needle", "-g", "big.h"],
                2,
            ),
            ("context", &["-C", "300", "middle_needle"], 601),
            (
                "across blocks",
                &["-U", r"first_needle(?s:.*)last_needle", "-l"],
                1,
            ),
            ("inverted", &["-v", "-c", "value_"], 66),
            (
                "files that miss",
                &["--files-without-match", "value_", "d0"],
                1,
            ),
            ("through a link", &["--follow", "value_1;"], 2),
            ("an inner folder", &["-w", r"value_5\d", "d0/e1"], 1),
            ("another case", &["VALUE_12"], 0),
        ] {
            assert_eq!(ws.matches(args), count, "{case}");
        }
        assert_eq!(
            ws.same(&["grep", "--no-heading", "last_needle"]),
            "big.h:4003:last_needle\n"
        );
    });
}

#[test]
fn a_secret_is_known_by_its_start_wherever_the_match_is() {
    let prepare = |ws: &Indexed| {
        ws.put(
            "bundle",
            format!(
                "-----BEGIN PRIVATE KEY-----\n{}deep_secret\n",
                filler(9, 2000)
            ),
        )
    };
    Indexed::both_ways(prepare, |ws| {
        let shown = ws.same(&["grep", "deep_secret"]);
        assert!(
            shown.contains("2002") && !shown.contains("deep_secret"),
            "{shown}"
        );
    });
}

#[test]
fn straight_after_a_write() {
    Indexed::both_ways(
        |_| {},
        |ws| {
            for n in 0..12 {
                ws.put(
                    ["d1/e1/f1.c", "d2/e0/new.c", "fresh/a/b.c"][n % 3],
                    format!("fresh_{n:02}\n"),
                );
                assert_eq!(ws.matches(&[&format!("fresh_{n:02}")]), 1);
            }
        },
    );
}

#[test]
fn a_change_that_keeps_size_and_time() {
    Indexed::both_ways(
        |_| {},
        |ws| {
            let path = ws.root.join("d1/e1/f1.c");
            let modified = path.metadata().unwrap().modified().unwrap();
            ws.put(&path, ws.get(&path).replace("value", "other"));
            fs::File::open(path)
                .unwrap()
                .set_modified(modified)
                .unwrap();
            assert_eq!(ws.matches(&["other_1;"]), 1);
        },
    );
}

#[test]
fn ignore_rules_from_every_source_and_their_notice() {
    Indexed::both_ways(
        |ws| ws.put("d4/.gitignore", ".*\nf4.c\n"),
        |ws| {
            assert_eq!(
                [
                    ws.matches(&["value_4;"]),
                    ws.matches(&["--no-ignore", "value_4;"])
                ],
                [0, 1]
            );
            for rules in [
                ".git/info/exclude",
                "../home/.config/git/ignore",
                ".ignore",
                "d2/.gitignore",
            ] {
                ws.put(rules, "f2*.c\n");
                assert_eq!(ws.matches(&["value_2;"]), 0);
                ws.put(rules, "");
                assert_eq!(ws.matches(&["value_2;"]), 1);
            }
            ws.put("d4/.gitignore", "");
            assert_eq!(ws.matches(&["value_4;"]), 1);
        },
    );
}

#[test]
fn straight_after_git_starts_or_stops_tracking_a_file() {
    let prepare = |ws: &Indexed| {
        ws.put(".gitignore", "f7.c\nf8.c\nout/\n");
        ws.put("d1/out/deep/made.c", "made_here\n");
        ws.put("d4/.hg/fixture", "made_here\n");
        git(ws, &["init", "-q"]);
        git(ws, &["add", "-f", "d3/e0/f8.c"]);
    };
    Indexed::both_ways(prepare, |ws| {
        let pattern = "value_[78];|made_here";
        assert_eq!(ws.matches(&[pattern]), 1);
        git(ws, &["add", "-f", "d2/e1/f7.c", "d1/out/deep/made.c"]);
        assert_eq!(ws.matches(&[pattern]), 3);
        assert_eq!(ws.same(&["find", "made"]), "d1/out/deep/made.c\n");
        ws.ok(&["index"]);
        ws.put("d1/out/deep/untracked.c", "made_here\n");
        assert_eq!(ws.matches(&[pattern]), 3);
        git(ws, &["add", "d4/.hg"]);
        assert_eq!(ws.matches(&[pattern]), 4);
        git(ws, &["rm", "-qr", "--cached", "d1", "d3", "d4"]);
        assert_eq!(ws.matches(&[pattern]), 1);
    });
}

#[test]
fn the_notices_of_worktrees_links_and_filters() {
    let prepare = |ws: &Indexed| {
        git(ws, &["init", "-q"]);
        git(ws, &["add", "d0"]);
        git(ws, &["commit", "-qm", "first"]);
        git(ws, &["worktree", "add", "-q", "d1/e1/tree"]);
        ws.link("d2/e0/link", "../../d3");
    };
    Indexed::both_ways(prepare, |ws| {
        assert_eq!(ws.matches(&["value_0;"]), 1);
        assert_eq!(ws.matches(&["absent"]), 0);
        assert_eq!(ws.matches(&["absent", "-g", "f9.c"]), 0);
        assert_eq!(ws.matches(&["value_0;", "-g", "*.rs"]), 0);
        assert_eq!(ws.same(&["find", "absent"]), "");
    });
}

#[test]
fn the_policy_of_each_caller_applies() {
    Indexed::both_ways(
        |ws| ws.put(".at.toml", "deny = ['d1/**']"),
        |ws| {
            assert_eq!(
                [ws.matches(&["value_1;"]), ws.matches(&["value_2;"])],
                [0, 1]
            );
            ws.put(".at.toml", "deny = ['d2/**']");
            assert_eq!(
                [ws.matches(&["value_1;"]), ws.matches(&["value_2;"])],
                [1, 0]
            );
            assert_eq!(ws.same(&["find", "f2.c"]), "");
        },
    );
}

#[test]
fn a_write_through_another_link() {
    let link = |ws: &Indexed, file: &str, link: &str| {
        fs::create_dir_all(ws.root.join(link).parent().unwrap()).unwrap();
        fs::hard_link(ws.root.join(file), ws.root.join(link)).unwrap();
    };
    let prepare = |ws: &Indexed| {
        ws.put(".gitignore", "out/\n");
        ws.put("out/kept", "");
        link(ws, "d0/e0/f0.c", "../outside");
    };
    Indexed::both_ways(prepare, |ws| {
        ws.put("../outside", "linked_before\n");
        assert_eq!(ws.matches(&["linked_before"]), 1);
        for (file, name, count) in [
            ("d1/e1/f1.c", "twin", 2),
            ("d2/e0/f2.c", "out/twin", 1),
            ("d3/e1/f3.c", "new/twin", 2),
        ] {
            link(ws, file, name);
            ws.put(name, format!("through {name}\n"));
            assert_eq!(ws.matches(&[&format!("through {name}")]), count);
        }
        link(ws, "d4/e0/f4.c", "brief");
        ws.put("brief", "briefly_linked\n");
        fs::remove_file(ws.root.join("brief")).unwrap();
        assert_eq!(ws.matches(&["briefly_linked"]), 1);
    });
}

#[test]
fn a_branch_switch_during_searches() {
    Indexed::both_ways(
        |_| {},
        |ws| {
            let switch = |branch: u64| {
                for n in 0..20 {
                    ws.put(
                        "staged",
                        format!("{}branch_{branch}\n", filler(branch + n, 400)),
                    );
                    fs::rename(
                        ws.root.join("staged"),
                        ws.root.join(format!("d{}/switched{n}.c", n % 5)),
                    )
                    .unwrap();
                }
            };
            switch(0);
            ws.ok(&["index"]);
            std::thread::scope(|scope| {
                let switching = scope.spawn(|| {
                    for branch in 1..=30 {
                        switch(branch);
                    }
                });
                while !switching.is_finished() {
                    let found = ws.ok(&["grep", "branch_", "-g", "switched*"]);
                    let lines: Vec<_> = found["matches"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(|hit| &hit["line"])
                        .collect();
                    assert_eq!(lines, [401; 20]);
                }
            });
            assert_eq!(ws.matches(&["branch_30"]), 20);
        },
    );
}
