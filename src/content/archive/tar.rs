//! Tar files.

use std::ffi::OsStr;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;

use tar::{Entry, EntryType, Header};

use super::blob::Blob;
use super::limits::{HeaderLimit, damaged, invalid};
use super::listing::{Data, MemberTable, Stored};
use crate::error::Code;

const HEADER_BYTES: usize = 512;

/// Whether `start` is the header of a tar member. The oldest formats have no mark but its checksum.
pub fn is_tar(start: &[u8]) -> bool {
    let Some(first) = start.get(..HEADER_BYTES) else {
        return false;
    };
    if memchr::memchr(0, first).is_none() {
        return false;
    }
    let stated = Header::from_byte_slice(first);
    let mut computed = stated.clone();
    computed.set_cksum();
    stated.cksum().ok() == computed.cksum().ok()
}

pub(super) fn list(blob: &Blob) -> io::Result<MemberTable> {
    let complaint = |cause| damaged("tar file", cause);
    let mut archive = tar::Archive::new(HeaderLimit::new(blob.clone()));
    let mut listing = MemberTable::default();
    for entry in archive.entries_with_seek().map_err(complaint)? {
        let entry = entry.map_err(complaint)?;
        let Some(data) = data_of(&entry) else {
            continue;
        };
        let header = entry.header();
        let stored = Stored {
            size: entry.size(),
            mode: header.mode().ok(),
            modified: header.mtime().ok().and_then(|time| time.try_into().ok()),
            data,
        };
        listing.add(&entry.path_bytes(), stored, blob.meter())?;
    }
    check_end(archive.into_inner(), blob.is_packed())?;
    Ok(listing)
}

/// `None` for a header that describes no member.
fn data_of(entry: &Entry<impl Read>) -> Option<Data> {
    Some(match entry.header().entry_type() {
        EntryType::XGlobalHeader => return None,
        EntryType::Directory => Data::Folder,
        // The oldest formats mark a folder only by its name.
        EntryType::Regular if entry.path_bytes().ends_with(b"/") => Data::Folder,
        EntryType::Regular | EntryType::Continuous => Data::Plain {
            offset: entry.raw_file_position(),
        },
        EntryType::Symlink | EntryType::Link => {
            let target = entry.link_name_bytes().unwrap_or_default();
            Data::Link(OsStr::from_bytes(&target).into())
        }
        EntryType::GNUSparse => Data::Unreadable(Code::Unsupported, "a sparse member is not read"),
        _ => Data::Unreadable(Code::Unsupported, "not a regular file"),
    })
}

/// The library seeks over content, and takes a seek beyond the end of the file for the archive's end.
fn check_end(mut rest: HeaderLimit<Blob>, is_packed: bool) -> io::Result<()> {
    rest.seek(SeekFrom::Current(-1))?;
    if rest.read(&mut [0])? == 0 {
        return Err(invalid("damaged tar file: its end is missing"));
    }
    if is_packed {
        // Gzip's checksum comes last.
        io::copy(&mut rest, &mut io::sink())?;
    }
    Ok(())
}
