//! Text as files store it: its encoding, how it differs from binary data, and a file's tag.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::phrase;
use crate::phrase::{Phrase, arg};

/// How much of a file's start decides whether it is binary. Git looks as far.
pub const SNIFF_LENGTH: usize = 8000;

/// The encoding that a label such as `latin1` names, for `--encoding`.
pub fn encoding_for(label: &str) -> Result<&'static Encoding, String> {
    let labels = [
        label.to_owned(),
        label.replace('_', "-"),
        label.replace('-', ""),
    ];
    let known = labels
        .iter()
        .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    known.ok_or_else(|| {
        "unknown encoding; try utf-8, utf-16le, latin1, windows-1251, shift_jis or gbk".to_owned()
    })
}

/// The notice for files that have bytes which `encoding` cannot explain.
pub fn not_valid(path: impl Display, encoding: &'static Encoding) -> Phrase {
    let problem = format!(
        "{path}: not valid {}, so some characters cannot be read; ",
        encoding.name()
    );
    phrase![
        problem,
        "name the encoding, as in ",
        arg("encoding", "latin1")
    ]
}

/// The notice for a file whose lines `read` alone can tell apart.
pub fn ends_lines_in_cr(path: impl Display) -> String {
    format!("{path}: its lines end in CR alone, so a search or a change sees only one line")
}

/// Input such as a patch as UTF-8, if a byte order mark says that it is UTF-16, and without that mark.
pub fn narrowed(mut input: Vec<u8>) -> Vec<u8> {
    let form = Form::of(&input, None);
    if form.is_utf16() {
        return UTF_8.decode(&input).0.into_owned().into_bytes();
    }
    input.drain(..form.bom);
    input
}

/// UTF-8 without the byte order mark that some editors lead it with.
pub fn without_bom(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// What is inside the code fence that a model may put round JSON, or else all of `text`.
pub fn without_fence(text: &str) -> &str {
    let text = text.trim();
    for mark in ['`', '~'] {
        let inside = text.trim_matches(mark);
        if text.starts_with(mark) && text.ends_with(mark) {
            return inside.trim_start_matches(char::is_alphanumeric).trim();
        }
    }
    text
}

/// How a file's bytes stand for text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub encoding: &'static Encoding,
    /// The length of the byte order mark; 0 without one.
    pub bom: usize,
}

impl Form {
    /// A byte order mark decides, then the encoding asked for, and otherwise it is UTF-8.
    pub fn of(start: &[u8], asked: Option<&'static Encoding>) -> Self {
        let (encoding, bom) = Encoding::for_bom(start).unwrap_or((asked.unwrap_or(UTF_8), 0));
        Self { encoding, bom }
    }

    pub fn is_utf8(self) -> bool {
        self.encoding == UTF_8
    }

    pub fn is_utf16(self) -> bool {
        self.encoding == UTF_16LE || self.encoding == UTF_16BE
    }

    /// `text` in this form's byte order of UTF-16, which `encoding_rs` can only decode.
    pub fn to_utf16(self, text: &str) -> Vec<u8> {
        let unit = if self.encoding == UTF_16BE {
            u16::to_be_bytes
        } else {
            u16::to_le_bytes
        };
        text.encode_utf16().flat_map(unit).collect()
    }

    /// Whether a file in this form, which begins with `start`, is binary data.
    ///
    /// A NUL near the start says so, unless it is a stray in what is otherwise source code.
    pub fn is_binary(self, path: &Path, start: &[u8]) -> bool {
        let start = &start[..start.len().min(SNIFF_LENGTH)];
        if self.is_utf16() || memchr::memchr(0, start).is_none() {
            return false;
        }
        let odd = start
            .iter()
            .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
            .count();
        odd > 2 + start.len() / 200 || !has_source_extension(path)
    }
}

/// Whether ripgrep's table of file types has the extension of `path` as that of a text file.
pub fn has_source_extension(path: &Path) -> bool {
    static EXTENSIONS: LazyLock<Vec<String>> = LazyLock::new(source_extensions);
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension == known.as_str())
}

fn source_extensions() -> Vec<String> {
    const NOT_TEXT: [&str; 9] = [
        "brotli", "bzip2", "gzip", "lz4", "lzma", "pdf", "xz", "z", "zstd",
    ];
    // The table writes C's and C++'s as character classes.
    let mut extensions = ["c", "h", "cc", "hh", "cpp", "hpp", "cxx", "hxx"]
        .map(String::from)
        .to_vec();
    for kind in ignore::types::TypesBuilder::new()
        .add_defaults()
        .definitions()
    {
        if !NOT_TEXT.contains(&kind.name()) {
            let plain = kind
                .globs()
                .iter()
                .filter_map(|glob| glob.strip_prefix("*."));
            extensions.extend(plain.map(String::from));
        }
    }
    extensions
}

/// A short hash of a file's bytes, by which a change says "only if the file is still the one I saw".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(u32);

impl Tag {
    pub fn of(bytes: &[u8]) -> Self {
        Self::from_hash(xxh3_64(bytes))
    }

    /// The tag of all that `hasher` was fed.
    pub fn of_stream(hasher: &Xxh3Default) -> Self {
        Self::from_hash(hasher.digest())
    }

    /// The tag of bytes whose XXH3-64 is `hash`.
    pub fn from_hash(hash: u64) -> Self {
        Self(hash as u32)
    }
}

impl Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

impl FromStr for Tag {
    type Err = String;

    /// Takes `3fa91c07`, or `tag:3fa91c07` as a header prints it.
    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_prefix("tag:").unwrap_or(text);
        u32::from_str_radix(digits, 16)
            .map(Self)
            .map_err(|_| "a tag is 8 hex digits, as read prints it".to_owned())
    }
}

impl Serialize for Tag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
