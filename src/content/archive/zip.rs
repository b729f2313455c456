//! Zip files. The library reads the table of contents; its readers borrow the archive, so members are
//! unpacked here.

use std::io::{self, BufReader, Read};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::read::ZipFileEntry;
use zip::result::ZipError;
use zip::{CompressionMethod, DateTime, ZipArchive};

use super::blob::{Blob, Decoder};
use super::limits::{HeaderLimit, damaged, invalid};
use super::listing::{Data, MemberTable, Stored, ZipEntry};
use crate::error::Code;

/// The fixed part of the header before each member's content.
const LOCAL_HEADER_BYTES: usize = 30;

pub(super) fn list(blob: &Blob) -> io::Result<MemberTable> {
    let reader = HeaderLimit::new(BufReader::new(blob.clone()));
    let archive = ZipArchive::new(reader).map_err(complaint)?;
    let mut listing = MemberTable::default();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(complaint)?;
        // Without a flag the format prescribes CP437, but most writers use UTF-8 all the same.
        let name = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.into(),
            Err(_) => entry.name().map_err(complaint)?,
        };
        let stored = Stored {
            size: entry.size(),
            mode: entry.unix_mode(),
            modified: entry.last_modified().and_then(seconds_since_1970),
            data: data_of(&entry),
        };
        // Some writers on Windows part folders with backslashes.
        listing.add(name.replace('\\', "/").as_bytes(), stored, blob.meter())?;
    }
    Ok(listing)
}

fn complaint(cause: ZipError) -> io::Error {
    match cause {
        ZipError::Io(cause) => damaged("zip file", cause),
        other => invalid(format_args!("damaged zip file: {other}")),
    }
}

/// A link is stored as a file that holds its target, and is read as one.
fn data_of(entry: &ZipFileEntry) -> Data {
    if entry.is_dir() {
        return Data::Folder;
    }
    if entry.encrypted() {
        return Data::Unreadable(Code::InvalidInput, "encrypted: it needs a password");
    }
    let method = entry.compression();
    if method != CompressionMethod::STORE && method != CompressionMethod::DEFLATE {
        return Data::Unreadable(Code::Unsupported, "packed by another method than deflate");
    }
    Data::Zipped(ZipEntry {
        header_offset: entry.header_start(),
        packed_size: entry.compressed_size(),
        is_deflated: method == CompressionMethod::DEFLATE,
        checksum: entry.crc32(),
    })
}

/// A zip file names no time zone, so its times are taken as UTC.
fn seconds_since_1970(time: DateTime) -> Option<i64> {
    let civil = jiff::civil::DateTime::new(
        time.year() as i16,
        time.month() as i8,
        time.day() as i8,
        time.hour() as i8,
        time.minute() as i8,
        time.second() as i8,
        0,
    );
    let instant = jiff::tz::Offset::UTC.to_timestamp(civil.ok()?).ok()?;
    Some(instant.as_second())
}

pub(super) fn open(archive: &Blob, entry: ZipEntry) -> io::Result<Blob> {
    let mut header = [0; LOCAL_HEADER_BYTES];
    archive
        .slice(entry.header_offset, LOCAL_HEADER_BYTES as u64)
        .read_exact(&mut header)?;
    if !header.starts_with(b"PK\x03\x04") {
        return Err(invalid("damaged zip file: the member's header is missing"));
    }
    // The header ends with the lengths of the name and of the extra field, which follow it.
    let length_at = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let offset = entry.header_offset + LOCAL_HEADER_BYTES as u64 + length_at(26) + length_at(28);
    let packed = archive.slice(offset, entry.packed_size);
    Ok(packed.unpacked(move |packed| {
        let content: Decoder = if entry.is_deflated {
            Box::new(DeflateDecoder::new(packed))
        } else {
            Box::new(packed)
        };
        Box::new(Checked {
            content: CrcReader::new(content),
            checksum: entry.checksum,
        })
    }))
}

/// A member's content, which fails at its end if that is not what was packed.
struct Checked {
    content: CrcReader<Decoder>,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.content.read(buffer);
        let count = read.map_err(|cause| damaged("zip file", cause))?;
        if count == 0 && !buffer.is_empty() && self.content.crc().sum() != self.checksum {
            return Err(invalid("damaged zip file: the member's checksum is wrong"));
        }
        Ok(count)
    }
}
