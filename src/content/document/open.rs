//! Opening a document as what `read` shows.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::folder::{Folder, shown_path};
use super::format::Format;
use super::layers::{FileLayer, Found, Peeled};
use crate::content::archive::Blob;
use crate::content::source::Source;
use crate::error::{About, Result};
use crate::name::Name;
use crate::workspace::{Meta, Place};

/// What a path leads to, once all that can be unpacked is.
pub enum Opened {
    File(Source),
    Folder(Folder),
}

/// Opens the file at `place`, or what lies `inside` it. With `raw`, a file's bytes stay as they are.
pub fn open(
    place: &Place,
    inside: &Path,
    encoding: Option<&'static Encoding>,
    raw: bool,
) -> Result<Opened> {
    if inside.as_os_str().is_empty() {
        let source = Source::open(place, encoding)?;
        let is_wrapped = matches!(
            source.format(),
            Some(Format::Gzip | Format::Zip | Format::Tar | Format::Office)
        );
        if raw || !is_wrapped {
            return Ok(Opened::File(source));
        }
    }
    let (file, outer) = place.open_file()?;
    let opened = unwrap(file, outer, place.path(), inside, encoding, raw);
    opened.about(Name::of(&shown_path(place.shown(), inside)))
}

fn unwrap(
    file: File,
    outer: Meta,
    name: &Path,
    inside: &Path,
    encoding: Option<&'static Encoding>,
    raw: bool,
) -> io::Result<Opened> {
    let folder = |archive, path| Ok(Opened::Folder(Folder::new(archive, path, outer)));
    let layer = match FileLayer::new(name, Blob::of_file(file)?).find(inside)? {
        Found::Folder(holder, path) => return folder(holder.archive, path),
        Found::File(layer) if raw => layer,
        Found::File(layer) => match layer.peel()? {
            Peeled::Archive(holder) => return folder(holder.archive, PathBuf::new()),
            Peeled::Office(office, name) => {
                let markdown = office.into_markdown()?.into_bytes();
                let mut source = Source::from_bytes(&name, markdown, None);
                source.derived = Some("document");
                return Ok(Opened::File(source));
            }
            Peeled::Pdf(layer) | Peeled::Other(layer) => layer,
        },
    };
    let FileLayer { name, blob, .. } = layer;
    let mut source =
        Source::from_reader(&name, None, encoding, move || Ok(Box::new(blob.clone())))?;
    source.derived = Some("text");
    Ok(Opened::File(source))
}

/// The Markdown of a docx, pptx or xlsx file that is in memory. `None` for any other file.
pub fn office_markdown(bytes: Vec<u8>, name: impl Display) -> Result<Option<String>> {
    let path = PathBuf::from(name.to_string());
    if !matches!(
        Format::of(&path, &bytes),
        Some(Format::Zip | Format::Office)
    ) {
        return Ok(None);
    }
    match FileLayer::new(&path, Blob::of_bytes(bytes)).peel() {
        Ok(Peeled::Office(office, _)) => office.into_markdown().map(Some).about(name),
        Ok(_) => Ok(None),
        Err(cause) => Err(cause).about(name),
    }
}
