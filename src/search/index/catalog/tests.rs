//! A catalog reads as it was written, or not at all.

use super::read::Catalog;
use super::record::{EntryRecord, EntryState};
use super::write::{FolderListing, write_catalog};
use crate::search::stamp::Stamp;
use crate::workspace::Kind;

/// A root with a text file and a folder, which has a binary file and an ignored link.
fn sample() -> Vec<FolderListing<'static>> {
    let record = |name: &'static str, kind, state| EntryRecord {
        name: name.as_bytes().into(),
        kind,
        state,
    };
    let folder = |records| FolderListing {
        stamp: Stamp(1),
        rules: 2,
        end: 2,
        records,
        attachment: b"of a folder".to_vec(),
    };
    let text = EntryState::Text {
        stamp: Stamp(3),
        attachment: b"of a file".to_vec().into(),
    };
    vec![
        folder(vec![
            record("a", Kind::File, text),
            record("d", Kind::Dir, EntryState::Folder(1)),
        ]),
        folder(vec![
            record("b", Kind::File, EntryState::Binary(Stamp(4))),
            record("l", Kind::Symlink, EntryState::Ignored),
        ]),
    ]
}

/// How many folders can be read, all of which must read as they were written.
fn readable(bytes: &[u8], folders: &[FolderListing]) -> usize {
    let Some(catalog) = Catalog::read(bytes) else {
        return 0;
    };
    let mut count = 0;
    for (id, folder) in (0..).zip(folders) {
        if let Some(records) = catalog.records(id) {
            assert_eq!(records, folder.records);
            count += 1;
        }
    }
    count
}

#[test]
fn every_changed_or_missing_byte_is_noticed() {
    let folders = sample();
    let bytes = write_catalog(b"of the tree", &folders);
    assert_eq!(readable(&bytes, &folders), 2);
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x81;
        assert!(readable(&damaged, &folders) < 2, "byte {at} changed");
        assert!(readable(&bytes[..at], &folders) < 2, "cut at byte {at}");
    }
}

#[test]
fn a_name_that_could_lead_elsewhere_is_damage() {
    for name in ["..", "../secret", "/etc", ""] {
        let mut folders = sample();
        folders[1].records[0].name = name.as_bytes().into();
        let catalog = Catalog::read(write_catalog(&[], &folders)).unwrap();
        assert_eq!(catalog.records(1), None, "{name}");
    }
}
