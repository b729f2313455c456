//! The file that lists the indexed tree, and says which columns stand for which file.
//!
//! Its head describes the folders, and is checked when it is opened. Each folder's records follow
//! with a checksum of their own, so a search pays only for the folders that it enters.

use std::ops::{Deref, Range};

use super::record::{Columns, FolderId, Record, Standing};
use super::segment::Segment;
use super::stamp::Stamp;
use super::wire::{self, CHECKSUM_LENGTH, Fields, put_u32s};
use crate::search::ignores::RULE_FILES;
use crate::workspace::{Kind, random_id};

const SUMMARY_LENGTH: usize = 44;
const COLUMNS_LENGTH: usize = 12;

/// A folder as an update found it.
#[derive(Debug)]
pub struct Listing<'a> {
    pub stamp: Stamp,
    /// The fingerprint of the ignore rules in force in it.
    pub rules: u64,
    /// The first folder after it that is not below it.
    pub end: FolderId,
    pub records: Vec<Record<'a>>,
}

/// What the head says about a folder.
#[derive(Debug)]
pub struct Summary<'a> {
    pub stamp: Stamp,
    pub rules: u64,
    pub end: FolderId,
    /// It holds something that a search must look at for itself.
    pub has_unknown: bool,
    pub has_ignored: bool,
    pub has_binary: bool,
    columns: &'a [u8],
    body: Range<usize>,
}

impl Summary<'_> {
    /// The columns of the folder's own files.
    pub fn columns(&self) -> impl Iterator<Item = Columns> {
        let mut fields = Fields(self.columns);
        std::iter::from_fn(move || Columns::read(&mut fields))
    }
}

#[derive(Debug)]
pub struct Catalog<B> {
    bytes: B,
    /// No two catalogs have the same.
    pub id: u64,
    pub text_files: u32,
    pub segments: Vec<Segment>,
    summaries: Range<usize>,
    columns: Range<usize>,
}

impl<B: Deref<Target = [u8]>> Catalog<B> {
    /// `None` unless `bytes` start with a sound head of this version.
    pub fn read(bytes: B) -> Option<Self> {
        let mut fields = Fields(bytes.strip_prefix(&wire::preamble())?);
        let (id, text_files) = (fields.u64()?, fields.u32()?);
        let (segment_count, folder_count, column_count) =
            (fields.u32()?, fields.usize()?, fields.usize()?);
        let segment = |_| {
            Some(Segment {
                id: fields.u64()?,
                columns: fields.u32()?,
            })
        };
        let segments = (0..segment_count).map(segment).collect::<Option<_>>()?;
        let mut table = |count: usize, length: usize| {
            let start = bytes.len() - fields.0.len();
            fields
                .bytes(count.checked_mul(length)?)
                .map(|table| start..start + table.len())
        };
        let (summaries, columns) = (
            table(folder_count, SUMMARY_LENGTH)?,
            table(column_count, COLUMNS_LENGTH)?,
        );
        wire::unseal(bytes.get(..columns.end + CHECKSUM_LENGTH)?, 0)?;
        Some(Self {
            bytes,
            id,
            text_files,
            segments,
            summaries,
            columns,
        })
    }

    pub fn folders(&self) -> FolderId {
        (self.summaries.len() / SUMMARY_LENGTH) as FolderId
    }

    pub fn summary(&self, folder: FolderId) -> Option<Summary<'_>> {
        let mut fields = Fields(
            self.bytes[self.summaries.clone()]
                .chunks_exact(SUMMARY_LENGTH)
                .nth(folder as usize)?,
        );
        let (stamp, rules, end) = (Stamp(fields.u64()?), fields.u64()?, fields.u32()?);
        let [has_unknown, has_ignored, has_binary, _] = fields.array()?.map(|flag| flag != 0);
        let columns = self.bytes[self.columns.clone()].get(fields.usize()?..fields.usize()?)?;
        let start =
            (self.columns.end + CHECKSUM_LENGTH).checked_add(fields.u64()?.try_into().ok()?)?;
        let body = start..start.checked_add(fields.usize()?)?;
        let summary = Summary {
            stamp,
            rules,
            end,
            has_unknown,
            has_ignored,
            has_binary,
            columns,
            body,
        };
        (folder < end && end <= self.folders()).then_some(summary)
    }

    /// A folder's entries in order of name; `None` if they are damaged.
    pub fn records(&self, folder: FolderId) -> Option<Vec<Record<'_>>> {
        let summary = self.summary(folder)?;
        let mut fields = Fields(wire::unseal(
            self.bytes.get(summary.body)?,
            self.id ^ u64::from(folder),
        )?);
        let mut records = Vec::with_capacity(fields.0.len() / 32);
        while !fields.0.is_empty() {
            records.push(
                Record::read(&mut fields).filter(|record| match &record.standing {
                    Standing::Folder(inner) => (folder + 1..summary.end).contains(inner),
                    Standing::Text(_, columns, _) => self.holds(columns),
                    _ => true,
                })?,
            );
        }
        Some(records)
    }

    fn holds(&self, columns: &Columns) -> bool {
        self.segments
            .get(columns.segment as usize)
            .is_some_and(|segment| columns.range.end <= segment.columns)
    }
}

/// The bytes of a new catalog.
pub fn write(segments: &[Segment], folders: &[Listing]) -> Vec<u8> {
    let (id, mut summaries, mut columns, mut bodies) =
        (random_id(), Vec::new(), Vec::new(), Vec::new());
    for (number, folder) in (0..).zip(folders) {
        let (first_column, body) = (columns.len(), bodies.len());
        merged_columns(folder)
            .iter()
            .for_each(|run| run.write(&mut columns));
        folder
            .records
            .iter()
            .for_each(|record| record.write(&mut bodies));
        wire::seal(&mut bodies, body, id ^ number);
        summaries.extend(
            [folder.stamp.0, folder.rules]
                .map(u64::to_le_bytes)
                .as_flattened(),
        );
        put_u32s(&mut summaries, [folder.end]);
        summaries.extend(flags(folder).map(u8::from));
        put_u32s(&mut summaries, [first_column as u32, columns.len() as u32]);
        summaries.extend((body as u64).to_le_bytes());
        put_u32s(&mut summaries, [(bodies.len() - body) as u32]);
    }
    let records = folders.iter().flat_map(|folder| &folder.records);
    let text_files = records
        .filter(|record| matches!(record.standing, Standing::Text(..)))
        .count();
    let mut bytes = [wire::preamble(), id.to_le_bytes()].concat();
    put_u32s(
        &mut bytes,
        [
            text_files,
            segments.len(),
            folders.len(),
            columns.len() / COLUMNS_LENGTH,
        ]
        .map(|n| n as u32),
    );
    for segment in segments {
        bytes.extend(segment.id.to_le_bytes());
        put_u32s(&mut bytes, [segment.columns]);
    }
    bytes.extend([summaries, columns].concat());
    wire::seal(&mut bytes, 0, 0);
    bytes.extend(bodies);
    bytes
}

fn flags(folder: &Listing) -> [bool; 4] {
    let has = |test: fn(&Record) -> bool| folder.records.iter().any(test);
    let is_unknown = |record: &Record| match record.standing {
        // A repository keeps ignore rules where no watcher looks.
        _ if *record.name == *b".git" => true,
        Standing::Ignored => record.kind == Kind::File && RULE_FILES.contains(&&*record.name),
        Standing::Unknown | Standing::Pending => matches!(record.kind, Kind::File | Kind::Dir),
        _ => false,
    };
    let is_binary = |record: &Record| matches!(record.standing, Standing::Binary(_));
    [
        has(is_unknown),
        has(|record| record.standing.is_ignored()),
        has(is_binary),
        false,
    ]
}

fn merged_columns(folder: &Listing) -> Vec<Columns> {
    let mut runs: Vec<Columns> = Vec::new();
    for record in &folder.records {
        let Standing::Text(_, next, _) = &record.standing else {
            continue;
        };
        match runs.last_mut() {
            Some(run)
                if run.segment == next.segment
                    && (run.range.start..=run.range.end).contains(&next.range.start) =>
            {
                run.range.end = run.range.end.max(next.range.end);
            }
            _ => runs.push(next.clone()),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::super::record::Cuts;
    use super::*;

    fn sample() -> (Vec<Listing<'static>>, Vec<u8>) {
        let record = |name: &'static str, kind, standing| Record {
            name: name.as_bytes().into(),
            kind,
            standing,
        };
        let mut cuts = Cuts::default();
        cuts.push(9000, 200).unwrap();
        let text = Standing::Text(
            Stamp(3),
            Columns {
                segment: 0,
                range: 1..3,
            },
            cuts,
        );
        let root = vec![
            record("a", Kind::File, text),
            record("d", Kind::Dir, Standing::Folder(1)),
        ];
        let inner = vec![
            record("b", Kind::File, Standing::Binary(Stamp(4))),
            record("l", Kind::Symlink, Standing::Ignored),
        ];
        let folders: Vec<_> = [root, inner]
            .map(|records| Listing {
                stamp: Stamp(1),
                rules: 2,
                end: 2,
                records,
            })
            .into();
        let bytes = write(&[Segment { id: 9, columns: 3 }], &folders);
        (folders, bytes)
    }

    /// How many folders can be read, all of which must read as they were written.
    fn readable(bytes: &[u8], folders: &[Listing]) -> usize {
        let Some(catalog) = Catalog::read(bytes) else {
            return 0;
        };
        let read = (0..)
            .zip(folders)
            .filter_map(|(id, folder)| Some((catalog.records(id)?, folder)));
        read.inspect(|(records, folder)| assert_eq!(*records, folder.records))
            .count()
    }

    #[test]
    fn every_changed_or_missing_byte_is_noticed() {
        let (folders, bytes) = sample();
        assert_eq!(readable(&bytes, &folders), 2);
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x81;
            assert!(
                readable(&damaged, &folders) < 2 && readable(&bytes[..at], &folders) < 2,
                "byte {at}"
            );
        }
    }

    #[test]
    fn a_name_that_could_lead_elsewhere_is_damage() {
        for name in ["..", "../secret", "/etc", ""] {
            let (mut folders, _) = sample();
            folders[1].records[0].name = name.as_bytes().into();
            assert_eq!(
                Catalog::read(write(&[], &folders)).unwrap().records(1),
                None,
                "{name}"
            );
        }
    }
}
