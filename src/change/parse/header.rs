//! The header of one file in a unified diff: git's lines, then `---` and `+++`.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::markers;
use super::names::{self, path};
use super::reader::{Reader, malformed};
use super::section::{Operation, Section, is_hash_of, is_link_mode};
use crate::error::{Code, Error, Result};

/// What a header says.
#[derive(Default)]
pub(super) struct FileHeader {
    /// The section that it opens, with no hunks yet.
    pub section: Section,
    /// It has `---` and `+++` lines.
    pub has_file_names: bool,
    /// Git's hash says that the file has content afterwards.
    pub announces_content: bool,
}

/// Reads the header that starts at the next line. `strip` is the N of `-pN`.
pub(super) fn read(reader: &mut Reader, strip: Option<usize>) -> Result<FileHeader> {
    let first_line = reader.number();
    let mut header = FileHeader::default();
    if let Some(both) = reader.take("diff --git ") {
        header.section.git = true;
        header.section.names.extend(name_in_git_line(both, strip));
        while header.read_git_line(reader, strip)? {}
        let is_whole = markers::opens_file(reader) || reader.is_at("@@");
        if header.announces_content && header.section.operation != Operation::Delete && !is_whole {
            return Err(reader.error("the diff stops inside a header"));
        }
    }
    if markers::at_file_names(reader) {
        header.read_file_names(reader, strip)?;
    }
    if header.section.names.is_empty() {
        return Err(no_name(first_line, strip));
    }
    Ok(header)
}

impl FileHeader {
    /// Reads one of the lines that follow `diff --git`. Returns false if the next line is none.
    fn read_git_line(&mut self, reader: &mut Reader, strip: Option<usize>) -> Result<bool> {
        const PASSED_OVER: [&str; 3] = ["old mode ", "similarity index ", "dissimilarity index "];
        let section = &mut self.section;
        let line = reader.number();
        // These names lack the `a/` and `b/` that `-pN` counts.
        let name = |field: &[u8]| {
            let parts = strip.unwrap_or(0).saturating_sub(1);
            let name = names::unquoted(field);
            let stripped = names::without_folders(&name, parts);
            stripped.map(path).ok_or_else(|| no_name(line, strip))
        };
        if let Some(digits) = reader.take("new file mode ") {
            section.operation = Operation::Add;
            section.mode = Some(mode(digits, line)?);
        } else if let Some(digits) = reader.take("deleted file mode ") {
            section.operation = Operation::Delete;
            section.mode = Some(mode(digits, line)?);
        } else if let Some(digits) = reader.take("new mode ") {
            section.mode = Some(mode(digits, line)?);
        } else if let Some(field) = reader.take("rename from ") {
            section.names = vec![name(field)?];
        } else if let Some(field) = reader.take("copy from ") {
            section.names = vec![name(field)?];
        } else if let Some(field) = reader.take("rename to ") {
            section.operation = Operation::MoveTo(name(field)?);
        } else if let Some(field) = reader.take("copy to ") {
            section.operation = Operation::CopyTo(name(field)?);
        } else if let Some(index) = reader.take("index ") {
            self.read_index(index, line)?;
        } else if markers::stands_for_binary(reader) && section.operation == Operation::Delete {
            reader.advance();
        } else if markers::stands_for_binary(reader) || reader.is_at("GIT binary patch") {
            return Err(binary_file(reader));
        } else if PASSED_OVER.iter().any(|start| reader.is_at(start)) {
            reader.advance();
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Reads `OLD..NEW MODE`: the two hashes, and the mode if it stays.
    fn read_index(&mut self, index: &[u8], line: usize) -> Result<()> {
        let (hashes, digits) = index.split_once_str(" ").unwrap_or((index, b""));
        if !digits.trim_ascii().is_empty() {
            let mode = mode(digits, line)?;
            if is_link_mode(mode) {
                self.section.mode.get_or_insert(mode);
            }
        }
        let (old, new) = hashes.split_once_str("..").unwrap_or_default();
        self.section.old_hash = Some(old.to_str_lossy().into_owned());
        self.section.generated = true;
        self.announces_content = !is_hash_of(&new.to_str_lossy(), b"");
        Ok(())
    }

    /// Takes from the `---` and `+++` lines what git's lines, if there were any, have not said.
    fn read_file_names(&mut self, reader: &mut Reader, strip: Option<usize>) -> Result<()> {
        let line = reader.number();
        let old_field = reader.take("--- ").unwrap_or_default();
        let new_field = reader.take("+++ ").unwrap_or_default();
        let first_hunk = reader.peek().unwrap_or_default();
        let old = HeaderSide::of(old_field, first_hunk.starts_with(b"@@ -0,0 "));
        let new = HeaderSide::of(new_field, first_hunk.contains_str(" +0,0 @@"));
        self.has_file_names = true;
        let section = &mut self.section;
        section.generated |= old_field.contains(&b'\t');
        let operation = match (old.exists, new.exists) {
            (false, false) => return Ok(()),
            (false, true) => Operation::Add,
            (true, false) => Operation::Delete,
            (true, true) => Operation::Update,
        };
        if section.operation == Operation::Update {
            section.operation = operation;
        }
        section.written_name = old.name.as_deref().map(path);
        if let Some(name) = section.names.first() {
            if old.may_name(name) && new.may_name(section.destination().unwrap_or(name)) {
                return Ok(());
            }
            return Err(
                malformed(line, "it names another file than `diff --git` above it")
                    .hint("give each file a header of its own, with one name throughout"),
            );
        }
        let (old_name, new_name) = match strip {
            Some(parts) => (old.without_folders(parts), new.without_folders(parts)),
            None => names::without_prefixes(old.name.as_deref(), new.name.as_deref()),
        };
        name_section(section, old_name, new_name);
        if strip.is_none() {
            section.names.extend(other_readings(&old, &new));
        }
        Ok(())
    }
}

/// Names the section's file, given the names of its two sides.
fn name_section(section: &mut Section, old: Option<&[u8]>, new: Option<&[u8]>) {
    let (Some(old), Some(new)) = (old, new) else {
        section.names.extend(old.or(new).map(path));
        return;
    };
    if old == new {
        section.names.push(path(old));
        return;
    }
    if section.git && section.operation == Operation::Update {
        section.names.push(path(old));
        section.operation = Operation::MoveTo(path(new));
        return;
    }
    // Of `f.orig` and `f`, or `f` and `f.new`, the shorter is the file.
    let is_copy = old.starts_with(new) || new.starts_with(old);
    let in_two_folders = names::shared_name(old, new).is_some();
    let new_first = match section.operation {
        Operation::Update => (is_copy || in_two_folders) && new.len() < old.len(),
        Operation::Add => true,
        _ => false,
    };
    section.names = if new_first {
        vec![path(new), path(old)]
    } else {
        vec![path(old), path(new)]
    };
    if !is_copy && !in_two_folders {
        section.other_name = Some(path(new));
    }
}

/// Less likely names of the file, where no `-pN` says which of its folders are only prefixes.
fn other_readings(old: &HeaderSide, new: &HeaderSide) -> Option<PathBuf> {
    let old_name = old.name.as_deref()?;
    let new_name = new.name.as_deref();
    let (unprefixed, _) = names::without_prefixes(Some(old_name), new_name);
    if unprefixed != Some(old_name) {
        // There may really be a folder `a`, but a new file is not put there.
        return if old.exists {
            Some(path(old_name))
        } else {
            None
        };
    }
    match new_name {
        Some(new_name) if new_name != old_name => names::shared_name(old_name, new_name).map(path),
        _ => None,
    }
}

/// What a `---` or `+++` line says.
struct HeaderSide {
    /// `None` for `/dev/null`.
    name: Option<Vec<u8>>,
    exists: bool,
}

impl HeaderSide {
    /// `is_empty` tells that the hunk below has no lines on this side.
    fn of(field: &[u8], is_empty: bool) -> Self {
        let (name, stamp) = names::split_off_time(field);
        let name = name.trim_ascii();
        if name == b"/dev/null" {
            return Self {
                name: None,
                exists: false,
            };
        }
        // `diff -N` dates a missing file at the epoch, in local time. A real file may be as old.
        let is_epoch = stamp.starts_with(b"1970-01-01")
            || stamp.starts_with(b"1969-12-31")
            || stamp.ends_with(b" 1970")
            || stamp.ends_with(b" 1969");
        let is_missing = is_epoch && is_empty || stamp.ends_with(b"(nonexistent)");
        Self {
            name: Some(names::unquoted(name)),
            exists: !is_missing,
        }
    }

    /// Whether this is `/dev/null`, or the file `wanted` behind some prefix.
    fn may_name(&self, wanted: &Path) -> bool {
        let wanted = path(wanted.as_os_str().as_bytes().trim_ascii_end());
        self.name
            .as_ref()
            .is_none_or(|name| path(name.trim_ascii_end()).ends_with(wanted))
    }

    fn without_folders(&self, parts: usize) -> Option<&[u8]> {
        names::without_folders(self.name.as_deref()?, parts)
    }
}

/// The file that `diff --git OLD NEW` names, if both sides name the same.
fn name_in_git_line(both: &[u8], strip: Option<usize>) -> Option<PathBuf> {
    let (old, new) = names::split_git_line(both)?;
    let name = match strip {
        Some(parts) => names::without_folders(&old, parts)?,
        None if old == new => &old,
        None => names::without_folders(&old, 1)?,
    };
    Some(path(name))
}

/// Reads a mode of git's: that of a regular file or of a symlink.
fn mode(digits: &[u8], line: usize) -> Result<u32> {
    const REGULAR_FILE: u32 = 0o10;
    const SUBMODULE: u32 = 0o160_000;
    match u32::from_str_radix(digits.to_str_lossy().trim(), 8) {
        Ok(mode) if mode >> 12 == REGULAR_FILE || is_link_mode(mode) => Ok(mode),
        Ok(SUBMODULE) => Err(Code::Unsupported.error(format!(
            "line {line} of the input: a submodule cannot be patched"
        ))),
        _ => Err(malformed(line, "the mode is not one of git's")),
    }
}

fn no_name(line: usize, strip: Option<usize>) -> Error {
    match strip {
        Some(parts @ 1..) => malformed(
            line,
            &format!("-p{parts} leaves nothing of the file's name"),
        )
        .hint("give a smaller number, or leave -p out"),
        _ => malformed(line, "the header names no file"),
    }
}

/// The error for the line with which a diff stands in for a binary file's change.
pub(super) fn binary_file(reader: &Reader) -> Error {
    let line = reader.number();
    Code::Unsupported
        .error(format!(
            "line {line} of the input: a binary file cannot be patched"
        ))
        .hint("leave it out of the diff and copy it with `at cp`")
}
