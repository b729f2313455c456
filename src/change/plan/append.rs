//! Adding to the end of a file, and taking that off again, without loading the file.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::FileExt;

use super::access::require_writable;
use super::overlay::Plan;
use super::slot::{ContentOrigin, PlannedTail, key};
use crate::change::journal::{ByteSource, TailStep};
use crate::change::snapshot::FileDigest;
use crate::content::summary::LARGEST_TAGGED;
use crate::content::text::Form;
use crate::error::{About, Result};
use crate::search::is_in_ignored_folder;
use crate::workspace::{Meta, Place};

/// How much of each end of a large file [`Plan::read_ends`] reads.
const END_SIZE: u64 = 64 << 10;
/// The most of a line that serves as an anchor.
const LONGEST_ANCHOR: u64 = 256;

impl Plan<'_> {
    /// Enough of a file to tell its encoding and line endings: all of a small one, and of a large one
    /// its first lines joined to its last. `None` if nothing is there.
    pub fn read_ends(&mut self, place: &Place) -> Result<Option<Vec<u8>>> {
        let is_planned = self.slots.contains_key(key(place)) || self.tails.contains_key(key(place));
        if is_planned || self.is_vacant(place)? {
            return self.read(place);
        }
        let (file, meta) = place.open_file()?;
        if meta.size <= 2 * END_SIZE {
            return self.read(place);
        }
        let start = read_range(&file, 0, END_SIZE).about(place)?;
        // An even offset keeps the units of UTF-16 whole.
        let end_offset = (meta.size - END_SIZE) & !1;
        let end = read_range(&file, end_offset, meta.size - end_offset).about(place)?;
        Ok(Some(join_ends(&start, &end)))
    }

    /// Adds these very bytes to the end of the file at `place`, making it if need be.
    ///
    /// The file keeps its inode, so a program that holds it open loses nothing.
    pub fn append(&mut self, place: &Place, added: Vec<u8>) -> Result<()> {
        let text = FileDigest::of(&added);
        let source = ByteSource::Memory(added.into());
        self.append_from(place, text, source, ContentOrigin::Authored)
    }

    /// Like [`append`](Self::append), for text from the journal.
    pub(in crate::change) fn append_again(
        &mut self,
        place: &Place,
        text: FileDigest,
        source: ByteSource,
    ) -> Result<()> {
        self.append_from(place, text, source, ContentOrigin::Existing)
    }

    fn append_from(
        &mut self,
        place: &Place,
        text: FileDigest,
        source: ByteSource,
        origin: ContentOrigin,
    ) -> Result<()> {
        let added = source.read(text, place)?;
        if !self.can_change_in_place(place)? {
            let mut bytes = self.read(place)?.unwrap_or_default();
            bytes.extend(added);
            return self.write(place, bytes);
        }
        let (file, seen) = place.open_file()?;
        self.check_tag_of(place, seen)?;
        if added.is_empty() {
            return Ok(());
        }
        let after = digest_for_tag(&file, seen.size, &added).about(place)?;
        let step = TailStep {
            path: place.path().into(),
            inode: seen.inode,
            offset: seen.size,
            text,
            anchor: anchor_before(&file, seen.size).about(place)?,
        };
        self.add_tail(PlannedTail {
            place: place.clone(),
            seen,
            step,
            is_append: true,
            source,
            origin,
            tag: after.map(FileDigest::tag),
        })
    }

    /// Takes the text of `step`, which is the end of the file at `place`, off it.
    pub(in crate::change) fn truncate(
        &mut self,
        place: &Place,
        step: &TailStep,
        source: ByteSource,
    ) -> Result<()> {
        if !self.can_change_in_place(place)? {
            let size = place.stat()?.map_or(0, |meta| meta.size);
            return self.cut_out(place, size.saturating_sub(step.text.size), step.text.size);
        }
        let (file, seen) = place.open_file()?;
        self.check_tag_of(place, seen)?;
        let offset = seen.size.saturating_sub(step.text.size);
        let after = digest_for_tag(&file, offset, b"").about(place)?;
        self.add_tail(PlannedTail {
            place: place.clone(),
            seen,
            step: TailStep {
                inode: seen.inode,
                offset,
                ..step.clone()
            },
            is_append: false,
            source,
            origin: ContentOrigin::Existing,
            tag: after.map(FileDigest::tag),
        })
    }

    /// Takes `length` bytes at `offset` out of the file at `place`. This loads the file.
    pub(in crate::change) fn cut_out(
        &mut self,
        place: &Place,
        offset: u64,
        length: u64,
    ) -> Result<()> {
        let mut bytes = self.read_existing(place)?;
        let end = bytes.len().min((offset + length) as usize);
        bytes.drain(end.min(offset as usize)..end);
        self.write(place, bytes)?;
        let slot = self.slot(place)?;
        slot.origin = ContentOrigin::Existing;
        slot.keeps_inode = true;
        Ok(())
    }

    fn add_tail(&mut self, tail: PlannedTail) -> Result<()> {
        require_writable(&tail.place, tail.seen.mode)?;
        let path = key(&tail.place).to_owned();
        self.slots.remove(&path);
        self.tails.insert(path, tail);
        Ok(())
    }

    /// Whether a file is at `place` that the plan has not changed, and that is not to get a copy of its own.
    fn can_change_in_place(&self, place: &Place) -> Result<bool> {
        let slot = self.slots.get(key(place));
        if slot.is_some_and(|slot| slot.is_changed())
            || self.tails.contains_key(key(place))
            || self.is_vacant(place)?
        {
            return Ok(false);
        }
        Ok(place
            .stat()?
            .is_some_and(|meta| !self.is_from_store(place, meta)))
    }

    /// Whether the file shares its content with a package store, as far as can be told: it has other
    /// hard links, and lies under an ignored folder such as `node_modules`.
    pub(super) fn is_from_store(&self, place: &Place, meta: Meta) -> bool {
        meta.links > 1 && is_in_ignored_folder(self.workspace, place)
    }
}

/// The `length` bytes from `offset` on.
fn read_range(file: &File, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, offset)?;
    Ok(bytes)
}

/// The start and the end of a file as one text, cut where no character is split.
fn join_ends(start: &[u8], end: &[u8]) -> Vec<u8> {
    if Form::of(start, None).is_utf16() {
        let is_ascii = |unit: &[u8]| unit.contains(&0) && unit.is_ascii();
        let head = start
            .chunks(2)
            .rposition(is_ascii)
            .map_or(start.len(), |unit| 2 * unit + 2);
        let tail = end.chunks(2).position(is_ascii).map_or(0, |unit| 2 * unit);
        return [&start[..head], &end[tail..]].concat();
    }
    // Before a newline if there is one, and else before a byte that continues no UTF-8 character.
    let starts_character = |byte: &u8| byte & 0xC0 != 0x80;
    let head = memchr::memrchr(b'\n', start).or_else(|| start.iter().rposition(starts_character));
    let tail = memchr::memchr(b'\n', end).or_else(|| end.iter().position(starts_character));
    [
        &start[..head.unwrap_or(start.len())],
        &end[tail.unwrap_or(0)..],
    ]
    .concat()
}

/// The digest of the file's first `size` bytes followed by `added`; `None` if that is too large for a tag.
fn digest_for_tag(mut file: &File, size: u64, added: &[u8]) -> io::Result<Option<FileDigest>> {
    if size + added.len() as u64 > LARGEST_TAGGED {
        return Ok(None);
    }
    file.rewind()?;
    Ok(Some(FileDigest::of_reader(
        file.take(size).chain(added),
        size,
    )?))
}

/// The digest of the line that ends at `offset`, or of its end if it is long.
fn anchor_before(file: &File, offset: u64) -> io::Result<FileDigest> {
    let length = offset.min(LONGEST_ANCHOR);
    let end = read_range(file, offset - length, length)?;
    let newline = memchr::memrchr(b'\n', end.trim_ascii_end());
    Ok(FileDigest::of(&end[newline.map_or(0, |at| at + 1)..]))
}
