//! Telling documents from plain text by their content.

use std::path::Path;

use crate::content::archive::is_tar;
use crate::content::source::Source;
use crate::content::text::narrowed;
use crate::content::{image, notebook, pdf};

/// The container of the old office formats, in which the new ones are wrapped when encrypted.
pub(super) const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

const OFFICE_EXTENSIONS: [&str; 12] = [
    "docx", "docm", "dotx", "dotm", "pptx", "pptm", "potx", "ppsx", "xlsx", "xlsm", "xltx", "xltm",
];

/// A kind of file that is not read as plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pdf,
    Notebook,
    Image,
    Gzip,
    /// May turn out to be an office file under another name.
    Zip,
    Tar,
    /// Named like a docx, pptx or xlsx file, and beginning like one.
    Office,
}

impl Format {
    /// The format of the file `name`, of which `start` is at least the first 512 bytes.
    /// `None` for plain text, and for binary data of any other kind.
    pub fn of(name: &Path, start: &[u8]) -> Option<Self> {
        let is_zip = start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06");
        if (is_zip || start.starts_with(COMPOUND_FILE)) && has_office_extension(name) {
            Some(Self::Office)
        } else if is_zip {
            Some(Self::Zip)
        } else if start.starts_with(b"\x1f\x8b\x08") {
            Some(Self::Gzip)
        } else if is_tar(start) {
            Some(Self::Tar)
        } else if pdf::is_pdf(start) {
            Some(Self::Pdf)
        } else if image::is_image(start) {
            Some(Self::Image)
        } else if notebook::is_notebook(name, start) {
            Some(Self::Notebook)
        } else {
            None
        }
    }

    /// Whether the file holds text that a search of its bytes would miss.
    pub fn is_packed(self) -> bool {
        !matches!(self, Self::Notebook | Self::Image)
    }
}

impl Source {
    /// As [`Format::of`], but a notebook may also be in UTF-16.
    pub fn format(&self) -> Option<Format> {
        if self.form.is_utf16() {
            let is_notebook = notebook::is_notebook(self.path(), &narrowed(self.start().to_vec()));
            return if is_notebook {
                Some(Format::Notebook)
            } else {
                None
            };
        }
        Format::of(self.path(), self.start())
    }
}

fn has_office_extension(name: &Path) -> bool {
    let extension = name.extension().unwrap_or_default();
    OFFICE_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// What a binary file that begins with `start` is, with its article: "an SQLite database".
pub fn binary_kind(start: &[u8]) -> Option<&'static str> {
    match start {
        [_, _, b'\r', b'\n', 0..=3, 0, 0, 0, ..] => return Some("compiled Python code"),
        [b'P', b'A', b'R', b'1', ..] => return Some("a Parquet table"),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => return Some("a NumPy array"),
        [0x89, b'H', b'D', b'F', ..] => return Some("an HDF5 file"),
        [0x80, 2..=5, ..] => return Some("a Python pickle"),
        [0xde, 0x12, 0x04, 0x95, ..] => return Some("a gettext catalog"),
        [b'G', b'G', b'U', b'F', ..] => return Some("a GGUF model"),
        _ if start.starts_with(COMPOUND_FILE) => {
            return Some("an OLE file, such as an old doc, xls or ppt");
        }
        _ => {}
    }
    let kind = infer::get(start)?;
    Some(match kind.extension() {
        "sqlite" => "an SQLite database",
        "elf" => "an ELF program or library",
        "exe" | "dll" => "a Windows program or library",
        "mach" => "a Mach-O program or library",
        "wasm" => "a WebAssembly module",
        "class" => "a Java class",
        "bc" => "LLVM bitcode",
        "dex" | "dey" => "Android bytecode",
        "der" => "a DER certificate or key",
        "qcow2" => "a QEMU disk image",
        "zip" | "epub" | "odt" | "ods" | "odp" | "docx" | "pptx" | "xlsx" => "a zip archive",
        "tar" => "a tar archive",
        "gz" => "a gzip file",
        "bz2" => "a bzip2 file",
        "xz" => "an xz file",
        "zst" => "a Zstandard (zstd) file",
        "lz4" => "an LZ4 file",
        "7z" => "a 7z archive",
        "rar" => "a RAR archive",
        "ar" => "an ar archive or static library",
        "cpio" => "a cpio archive",
        "deb" => "a Debian package",
        "rpm" => "an RPM package",
        "pdf" => "a PDF",
        "tif" => "a TIFF image",
        "ico" => "an ICO image",
        "heif" => "a HEIF image",
        "avif" => "an AVIF image",
        "psd" => "a Photoshop image",
        "mp3" => "an MP3 audio file",
        "wav" => "a WAV audio file",
        "mp4" => "an MP4 video",
        "woff" | "woff2" => "a WOFF font",
        "ttf" => "a TrueType font",
        "otf" => "an OpenType font",
        _ => match kind.matcher_type() {
            infer::MatcherType::Image => "an image",
            infer::MatcherType::Audio => "an audio file",
            infer::MatcherType::Video => "a video",
            infer::MatcherType::Book => "an e-book",
            infer::MatcherType::Archive => "an archive",
            _ => return None,
        },
    })
}
