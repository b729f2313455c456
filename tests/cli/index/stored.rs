//! Building, updating, damaging and dropping the stored index.

use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use super::{Indexed, eventually, filler};
use crate::sandbox::{Sandbox, snapshot};

fn built() -> Indexed {
    let ws = Indexed::tree();
    ws.ok(&["index"]);
    ws
}

#[test]
fn from_none_to_dropped() {
    let ws = Indexed::tree();
    snapshot!(ws.session(&[
        "index --status",
        "index",
        "index",
        "index --drop",
        "index --json --status",
        "index --stop --drop"
    ]));
    assert!(!ws.store().exists());
}

/// The stderr of a search that is slow on any machine, because its reader is.
fn notices_of_slow_search(ws: &Sandbox, flags: &[&str]) -> String {
    let mut search = ws.command(&[&["grep", "word", "--no-limit"], flags].concat());
    search.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut search = search.spawn().unwrap();
    search
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0])
        .unwrap();
    std::thread::sleep(Duration::from_millis(250));
    String::from_utf8(search.wait_with_output().unwrap().stderr).unwrap()
}

#[test]
fn a_slow_scan_suggests_an_index_once_and_only_where_one_would_help() {
    let ws = Sandbox::new();
    for n in 0..2100 {
        ws.put(format!("f{n}"), "word ".repeat(50));
    }
    assert_eq!(notices_of_slow_search(&ws, &["--no-ignore"]), "");
    assert!(notices_of_slow_search(&ws, &[]).contains("`at index`"));
    assert_eq!(notices_of_slow_search(&ws, &[]), "");
}

#[test]
fn an_update_reads_only_what_changed() {
    let ws = built();
    ws.put("d0/e0/f0.c", "changed\n");
    ws.put("new/file.c", "added\n");
    fs::remove_dir_all(ws.root.join("d1")).unwrap();
    let update = ws.ok(&["index"]);
    assert_eq!(
        (&update["files_read"], &update["files"]),
        (&2.into(), &50.into())
    );
}

#[test]
fn many_updates_leave_few_segments() {
    let ws = built();
    for n in 0..20 {
        ws.put(format!("added{n}"), format!("added_{n}\n"));
        ws.ok(&["index"]);
    }
    assert!(ws.stored("segment").len() < 18);
    assert_eq!([ws.matches(&["added_"]), ws.matches(&["value_"])], [20, 60]);
}

#[test]
fn a_search_folds_changes_in() {
    for (ws, files) in [
        (Indexed::tree(), 111),
        (Indexed(Sandbox::with(&[("d0/only.c", "")])), 51),
    ] {
        ws.ok(&["index"]);
        for n in 0..50 {
            ws.put(format!("d0/new{n}.c"), filler(n, 10) + "newcomer\n");
        }
        // An update passes over a file that has only just been written, so let these age.
        std::thread::sleep(Duration::from_millis(50));
        eventually(|| {
            assert_eq!(ws.matches(&["newcomer"]), 50);
            ws.status()["files"] == files
        });
        assert_eq!(ws.ok(&["index"])["files_read"], 0);
    }
}

/// Ways in which a file of the index can go bad.
#[derive(Clone, Copy, Debug)]
enum Damage {
    Emptied,
    Halved,
    ZeroedAfterItsStart,
    BitsLostThroughout,
}

impl Damage {
    fn apply(self, bytes: &mut Vec<u8>) {
        match self {
            Self::Emptied => bytes.clear(),
            Self::Halved => bytes.truncate(bytes.len() / 2),
            Self::ZeroedAfterItsStart => bytes[900..].fill(0),
            Self::BitsLostThroughout => {
                for byte in bytes.iter_mut().step_by(11).skip(1) {
                    *byte &= 0x55;
                }
            }
        }
    }
}

#[test]
fn damage_ends_in_the_right_answer_and_is_repaired() {
    use Damage::{BitsLostThroughout, Emptied, Halved, ZeroedAfterItsStart};
    for file in ["catalog", "segment"] {
        for damage in [Emptied, Halved, ZeroedAfterItsStart, BitsLostThroughout] {
            let ws = built();
            for path in ws.stored(file) {
                let mut bytes = fs::read(&path).unwrap();
                damage.apply(&mut bytes);
                fs::write(path, bytes).unwrap();
            }
            let case = format!("{file}, {damage:?}");
            assert_eq!(ws.matches(&["value_"]), 60, "{case}");
            assert_eq!(ws.matches(&["middle_needle"]), 1, "{case}");
            assert_eq!(ws.ok(&["index"])["files_read"], 0, "not repaired: {case}");
        }
    }
}

#[test]
fn a_search_rebuilds_the_index_of_an_earlier_release() {
    let ws = built();
    fs::write(ws.store().join("catalog"), b"atix\x01\0\0\0").unwrap();
    assert_eq!(ws.matches(&["value_7;"]), 1);
    assert_eq!(ws.status()["files"], 61);
}

#[test]
fn what_a_killed_builder_left_is_swept() {
    let ws = built();
    let litter = ["segment-0000000000000001", ".new-1-0"].map(|name| ws.store().join(name));
    for path in &litter {
        fs::write(path, "half").unwrap();
    }
    fs::remove_file(ws.store().join("catalog")).unwrap();
    assert_eq!(ws.matches(&["value_7;"]), 1);
    assert_eq!(ws.ok(&["index"])["files_read"], 61);
    assert!(!litter.iter().any(|path| path.exists()));
}

#[test]
fn a_search_leaves_the_index_of_a_later_release_alone() {
    let ws = built();
    fs::write(ws.store().join("catalog"), b"atix\xff\0\0\0").unwrap();
    assert_eq!(ws.matches(&["value_7;"]), 1);
    assert_eq!(
        fs::read(ws.store().join("catalog")).unwrap(),
        b"atix\xff\0\0\0"
    );
}

#[test]
fn a_build_removes_indexes_long_out_of_use() {
    let ws = built();
    let store = ws.store();
    ws.ok(&["index", "--workspace", "d0"]);
    assert!(store.exists());
    let long_ago = fs::FileTimes::new()
        .set_accessed(SystemTime::UNIX_EPOCH)
        .set_modified(SystemTime::UNIX_EPOCH);
    fs::File::open(store.join("catalog"))
        .unwrap()
        .set_times(long_ago)
        .unwrap();
    ws.ok(&["index", "--workspace", "d0"]);
    assert!(!store.exists());
}

#[test]
fn simultaneous_builders_share_the_work() {
    let ws = Indexed::tree();
    let builders: Vec<_> = (0..4)
        .map(|_| {
            ws.command(&["index"])
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert_eq!(ws.matches(&["value_"]), 60);
    assert!(
        builders
            .into_iter()
            .all(|mut builder| builder.wait().unwrap().success())
    );
    assert_eq!(
        (ws.matches(&["value_"]), ws.stored("segment").len()),
        (60, 1)
    );
}

#[test]
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn writes_through_a_mapping_that_was_open_while_indexing() {
    let ws = Indexed::tree();
    let file = fs::File::options()
        .read(true)
        .write(true)
        .open(ws.root.join("d0/e0/f0.c"))
        .unwrap();
    // SAFETY: nothing else changes the file.
    let mut mapping = unsafe { memmap2::MmapMut::map_mut(&file) }.unwrap();
    mapping[..6].copy_from_slice(b"before");
    ws.ok(&["index"]);
    mapping[..6].copy_from_slice(b"later_");
    assert_eq!(ws.matches(&["later_"]), 1);
}
