//! Addresses: a path, and after a colon the part of it that is meant.
//!
//! `PATH:10-50` names lines, `PATH:Cart.total` a definition, a heading or a key, and
//! `DIR:Cart.total` or `:Cart.total` a definition wherever it is. Every tool reads them here.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;

use super::span::{Span, Spans};
use crate::error::{Code, Result};
use crate::workspace::{Kind, Meta, Place, Workspace};

/// Leads a count of lines from the end.
pub const LAST_PREFIX: &str = "last=";
/// Leads a range of a notebook's cells, where a bare range means lines of its JSON.
pub const CELLS_PREFIX: &str = "cells=";

/// How many places are tried as the end of the path. Each costs a look at the file system.
const MAX_SEPARATORS: usize = 16;

/// A file or folder that exists, and the part of it that is meant.
#[derive(Clone, Debug)]
pub struct Address {
    pub place: Place,
    pub meta: Meta,
    /// `None` for all of it. A folder's part is always [`Part::Names`].
    pub part: Option<Part>,
}

/// What follows the colon of an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// A lone `120`, or `120:7` as a compiler prints it.
    Line(u64),
    /// Lines as they were written: `10,11` is two spans, and sed's `10,20p` is one.
    Lines(Vec<Span>),
    /// So many lines at the end.
    Last(u64),
    Cells(Spans),
    /// Definitions, headings or keys. A comma may part two names, or belong to one.
    Names(String),
}

impl Address {
    /// Reads `given` as an address. A file that really has the whole name wins.
    pub fn resolve(workspace: &Workspace, given: &Path) -> Result<Self> {
        let probe = |path: &Path| {
            if path.as_os_str().is_empty() {
                workspace.probe(workspace.root().path())
            } else {
                workspace.probe(path)
            }
        };
        let ((place, meta), suffix) = match split(given, probe) {
            Some(found) => found,
            // This fails, and says why: the path is missing, denied or outside.
            None => (workspace.existing(path_of(given))?, None),
        };
        let part = suffix.as_deref().map(Part::parse).transpose();
        let part = part.map_err(|problem| Code::Usage.error(format!("{place}: {problem}")))?;
        if meta.kind == Kind::Dir && !matches!(part, None | Some(Part::Names(_))) {
            return Err(Code::Usage.error(format!("{place} is a folder, which has no lines")));
        }
        Ok(Self { place, meta, part })
    }
}

/// What `probe` gives for the longest start of `given` that it knows and that ends at a colon or at
/// the end, and the text after that colon. For `:NAME` it is asked about the empty path.
pub fn split<T>(
    given: &Path,
    mut probe: impl FnMut(&Path) -> Option<T>,
) -> Option<(T, Option<String>)> {
    let bytes = given.as_os_str().as_bytes();
    if bytes.is_empty() {
        return None;
    }
    if let Some(found) = probe(given) {
        return Some((found, None));
    }
    let separators: Vec<usize> = separators(bytes).take(MAX_SEPARATORS).collect();
    for separator in separators.into_iter().rev() {
        let (path, suffix) = (&bytes[..separator], &bytes[separator + 1..]);
        if path.is_empty() && suffix.is_empty() {
            continue;
        }
        if let Some(found) = probe(Path::new(OsStr::from_bytes(path))) {
            let suffix = suffix.to_str_lossy().into_owned();
            return Some((found, Some(suffix).filter(|suffix| !suffix.is_empty())));
        }
    }
    None
}

/// The likely path in an address of which no start exists: up to the first colon in its last part.
pub fn path_of(given: &Path) -> &Path {
    let bytes = given.as_os_str().as_bytes();
    let name_start = bytes.rfind_byte(b'/').map_or(0, |slash| slash + 1);
    match separators(bytes).find(|separator| *separator > name_start) {
        Some(separator) => Path::new(OsStr::from_bytes(&bytes[..separator])),
        None => given,
    }
}

/// Where the path of an address may end: at a colon, or at the `#` of GitHub's `#L10`.
fn separators(address: &[u8]) -> impl Iterator<Item = usize> {
    (0..address.len())
        .filter(|&at| matches!(address[at..], [b':', ..] | [b'#', b'L', b'0'..=b'9', ..]))
}

/// The names in a list such as `add,total`.
pub fn names(list: &str) -> Vec<&str> {
    let names = list.split(',').map(str::trim);
    names.filter(|name| !name.is_empty()).collect()
}

impl Part {
    /// Fails for what looks like a range and is none, such as `9-3`.
    pub fn parse(text: &str) -> Result<Self, String> {
        if let Some(cells) = text.strip_prefix(CELLS_PREFIX) {
            return cells.parse().map(Self::Cells);
        }
        if let Some(Ok(count)) = text.strip_prefix(LAST_PREFIX).map(str::parse) {
            return Ok(Self::Last(count));
        }
        // For sed, the comma of `10,20p` stands between the ends of one range.
        let range = match text.strip_suffix('p') {
            Some(range) => range.replacen(',', "-", 1),
            None => text.to_owned(),
        };
        if !looks_like_lines(&range) {
            return Ok(Self::Names(text.to_owned()));
        }
        let range = without_columns(&range);
        match range.parse() {
            Ok(line) => Ok(Self::Line(line)),
            Err(_) => Span::parse_list(&range).map(Self::Lines),
        }
    }

    /// The lines meant in a file of `total` lines; `None` where the part is not given by lines.
    pub fn spans(&self, total: u64) -> Option<Spans> {
        match self {
            Self::Line(line) => Some(Spans::one(Span::line(*line))),
            Self::Lines(spans) => Some(Spans::new(spans.clone())),
            Self::Last(count) => Some(Spans::all().tail(*count, total)),
            Self::Cells(_) | Self::Names(_) => None,
        }
    }
}

/// A version (`1.0.0`) and a date (`2024-01-05`) do not: they are headings or keys.
fn looks_like_lines(text: &str) -> bool {
    let text = text.replace("..", "-");
    let is_range_byte = |byte: u8| byte.is_ascii_digit() || b",-+:L$".contains(&byte);
    text.bytes().all(is_range_byte)
        && text.contains(|c: char| c.is_ascii_digit())
        && text.split(',').all(|span| span.matches('-').count() <= 1)
}

/// The lines of a place as a compiler or grep prints it: `10` for `10:`, `10:7` and `10:7-9`, and
/// `10-12` for `10:7-12:1`.
fn without_columns(place: &str) -> String {
    let place = place.trim_end_matches(':');
    let Some((first_line, rest)) = place.split_once(':') else {
        return place.to_owned();
    };
    match rest
        .split_once('-')
        .and_then(|(_, end)| end.split_once(':'))
    {
        Some((last_line, _)) => format!("{first_line}-{last_line}"),
        None => first_line.to_owned(),
    }
}
