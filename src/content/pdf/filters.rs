//! Learning what a stream unpacks to, without the memory that the library would spend on it.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::read::DeflateDecoder;
use hayro_interpret::hayro_syntax::Filter;
use hayro_interpret::hayro_syntax::object::{FromBytes, Stream};

/// What unpacking a stream showed.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    /// Counted only until it is above the limit.
    pub size: u64,
    /// It unpacks to its end.
    pub is_sound: bool,
}

pub(super) fn measure(stream: &Stream, limit: u64) -> Measure {
    let filters = stream.filters();
    let mut data = stream.raw_data();
    let mut is_sound = true;
    for (index, filter) in filters.iter().enumerate() {
        if *filter == Filter::FlateDecode && index + 1 == filters.len() {
            let last = measure_deflated(&data, limit);
            return Measure {
                is_sound: is_sound && last.is_sound,
                ..last
            };
        }
        let size = largest_result(*filter, &data, limit);
        if size > limit {
            return Measure { size, is_sound };
        }
        let unpacked = undo(*filter, &data);
        is_sound &= unpacked.is_some();
        data = Cow::Owned(unpacked.unwrap_or_default());
    }
    let size = data.len() as u64;
    Measure { size, is_sound }
}

pub(super) fn measure_deflated(data: &[u8], limit: u64) -> Measure {
    // Past the zlib header, so that the checksum is not asked for: many a good file has a wrong one.
    let packed = data.get(2..).unwrap_or_default();
    let mut unpacked = DeflateDecoder::new(packed).take(limit + 1);
    let is_sound = packed.is_empty() || io::copy(&mut unpacked, &mut io::sink()).is_ok();
    let size = limit + 1 - unpacked.limit();
    Measure { size, is_sound }
}

/// The most that `filter` makes of `data`.
fn largest_result(filter: Filter, data: &[u8], limit: u64) -> u64 {
    let size = data.len() as u64;
    match filter {
        Filter::FlateDecode => measure_deflated(data, limit).size,
        Filter::LzwDecode => lzw_size(data),
        // Two bytes stand for up to 128.
        Filter::RunLengthDecode => size * 64,
        // A `z` stands for four zeros.
        Filter::Ascii85Decode => size + 3 * memchr::memchr_iter(b'z', data).count() as u64,
        _ => size,
    }
}

/// The library undoes only all of a stream's filters at once, so it is given a stream with one.
fn undo(filter: Filter, data: &[u8]) -> Option<Vec<u8>> {
    let name = match filter {
        Filter::AsciiHexDecode => "ASCIIHexDecode",
        Filter::Ascii85Decode => "ASCII85Decode",
        Filter::LzwDecode => "LZWDecode",
        Filter::FlateDecode => "FlateDecode",
        Filter::RunLengthDecode => "RunLengthDecode",
        _ => return Some(data.to_vec()),
    };
    let head = format!("<</Filter/{name}/Length {}>>\nstream\n", data.len());
    let object = [head.as_bytes(), data, b"\nendstream"].concat();
    let unpacked = Stream::from_bytes(&object)?.decoded_data().ok()?;
    Some(unpacked.into_owned())
}

/// Follows the codes of LZW, keeping only the length of each entry (ISO 32000-2, 7.4.4.2).
fn lzw_size(data: &[u8]) -> u64 {
    const CLEAR: usize = 256;
    const END: usize = 257;
    const MAX_ENTRIES: usize = 4096;
    let mut lengths = vec![1; END + 1];
    let mut previous_length = None;
    let mut size = 0;
    let mut bits = 0;
    let mut bit_count = 0;
    for byte in data {
        bits = (bits << 8 | usize::from(*byte)) & 0xff_ffff;
        bit_count += 8;
        let width = ((lengths.len() + 1).ilog2() + 1).min(12);
        if bit_count < width {
            continue;
        }
        bit_count -= width;
        match (bits >> bit_count) & ((1 << width) - 1) {
            END => break,
            CLEAR => {
                lengths.truncate(END + 1);
                previous_length = None;
            }
            code => {
                if let Some(previous) = previous_length
                    && lengths.len() < MAX_ENTRIES
                {
                    lengths.push(previous + 1);
                }
                previous_length = lengths.get(code).copied();
                size += previous_length.unwrap_or(0);
            }
        }
    }
    size
}
