//! File names in messages, with nothing left in them that a terminal would obey.

use std::fmt::{self, Display};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use serde::{Serialize, Serializer};

/// A path or file name. It displays with control characters escaped, and serializes as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name<'a>(pub &'a [u8]);

impl<'a> Name<'a> {
    pub fn of(path: &'a (impl AsRef<Path> + ?Sized)) -> Self {
        Self(path.as_ref().as_os_str().as_bytes())
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut escaped = Vec::new();
        push_escaped(&mut escaped, self.0, char::is_control);
        f.pad(&escaped.to_str_lossy())
    }
}

impl Serialize for Name<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_str_lossy())
    }
}

/// Adds `bytes` to `target`, with the control characters that `needs_escape` picks as `\n` or `\x1b`.
pub fn push_escaped(target: &mut Vec<u8>, bytes: &[u8], needs_escape: impl Fn(char) -> bool) {
    if is_printable_ascii(bytes) {
        target.extend_from_slice(bytes);
        return;
    }
    for (start, end, c) in bytes.char_indices() {
        if !needs_escape(c) {
            target.extend_from_slice(&bytes[start..end]);
        } else if matches!(c, '\n' | '\r' | '\t') {
            target.extend(c.escape_default().to_string().bytes());
        } else {
            target.extend(format!(r"\x{:02x}", u32::from(c)).bytes());
        }
    }
}

fn is_printable_ascii(bytes: &[u8]) -> bool {
    // With no early exit, the compiler tests many bytes at a time.
    let mut printable = true;
    for byte in bytes {
        printable &= matches!(byte, b' '..=b'~');
    }
    printable
}
