//! One path of a call to `read`: what it names, and showing that.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::Encoding;

use super::select::Selection;
use super::text::{TextReader, Unshown, View, copy_raw};
use crate::content::lines::Source;
use crate::error::{About, Code, Error, Result};
use crate::output::{Name, Output, units};
use crate::phrase;
use crate::phrase::{arg, flag};
use crate::tools::{Context, ls};
use crate::workspace::{Kind, Meta, Place};

pub struct Request {
    /// `None` for stdin.
    place: Option<Place>,
    subject: Subject,
    selection: Selection,
}

enum Subject {
    File(Source),
    Folder(Place, Meta),
}

impl Request {
    /// Opens `PATH` or `PATH:LINES`. Without the suffix, `selection` applies.
    pub fn open(
        cx: &Context,
        given: &Path,
        selection: &Selection,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        if given == Path::new("-") {
            let source = Source::from_stream(cx.stdin()?, encoding).about("stdin")?;
            return Ok(Self { place: None, subject: Subject::File(source), selection: selection.clone() });
        }
        let (place, meta, suffix) = locate(cx, given)?;
        let selection = match suffix {
            None => selection.clone(),
            Some(suffix) => Selection::from_suffix(&suffix)
                .unwrap_or_else(|| Err(format!("'{suffix}' is no range of lines")))
                .map_err(|problem| Code::Usage.error(format!("{place}: {problem}")))?,
        };
        let subject = match meta.kind {
            Kind::Dir => Subject::Folder(place.clone(), meta),
            _ => Subject::File(Source::open(&place, encoding)?),
        };
        Ok(Self { place: Some(place), subject, selection })
    }

    pub fn path(&self) -> Name<'_> {
        self.place.as_ref().map_or(Name(b"-"), Place::name)
    }

    /// A long pipe can be read only once, so it cannot be measured first.
    pub fn can_rehearse(&self) -> bool {
        !matches!(&self.subject, Subject::File(source) if source.size().is_none())
    }

    /// Adds items to the open list, within the room that `out` has.
    pub fn show(&self, cx: &Context, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        let source = match &self.subject {
            Subject::Folder(place, meta) => return ls::show_folder(cx, place, *meta, out).map(|()| None),
            Subject::File(source) => source,
        };
        let as_stored = view.raw && !out.is_json() && cx.is_command_line();
        if source.is_binary() && (!as_stored || out.settings().terminal) {
            return Err(self.binary(source));
        }
        if !as_stored || out.settings().terminal && source.form.is_utf16() {
            return TextReader::new(self.path(), source, &self.selection, view, false)?.show(out);
        }
        if self.selection == Selection::all()
            && view.offset.is_none()
            && view.limit.is_none()
            && out.settings().budget.is_none()
        {
            return copy_raw(source, out).about(self.path()).map(|()| None);
        }
        TextReader::new(self.path(), source, &self.selection, view, !source.form.is_utf16())?.write_raw(out)
    }

    fn binary(&self, source: &Source) -> Error {
        let size = source.size().map(|size| format!(" of {}", units::size(size))).unwrap_or_default();
        let error = Code::Unsupported.error(format!("{} is a binary file{size}", self.path()));
        match source.start() {
            [1..=255, 0, 1..=255, 0, 1..=255, 0, ..] => {
                error.hint(phrase!["if it is UTF-16 text, add ", arg("encoding", "utf-16le")])
            }
            [0, 1..=255, 0, 1..=255, 0, 1..=255, ..] => {
                error.hint(phrase!["if it is UTF-16 text, add ", arg("encoding", "utf-16be")])
            }
            _ => error.hint(phrase!["on the command line, ", flag("raw"), " writes its bytes to a pipe"]),
        }
    }
}

/// The longest part of `given` that exists, ending at a colon or at the end, and what follows it.
fn locate(cx: &Context, given: &Path) -> Result<(Place, Meta, Option<String>)> {
    let bytes = given.as_os_str().as_bytes();
    let name_start = bytes.rfind_byte(b'/').map_or(0, |slash| slash + 1);
    let colons = || bytes.rfind_iter(":").filter(|colon| *colon > 0);
    let prefix = |end: usize| Path::new(OsStr::from_bytes(&bytes[..end]));
    for end in std::iter::once(bytes.len()).chain(colons().take(16)) {
        if let Ok(place) = cx.workspace.resolve(prefix(end))
            && let Ok(Some(meta)) = place.stat()
        {
            let suffix = bytes.get(end + 1..).filter(|suffix| !suffix.is_empty());
            return Ok((place, meta, suffix.map(|suffix| suffix.to_str_lossy().into_owned())));
        }
    }
    let (place, meta) =
        cx.workspace.existing(prefix(colons().filter(|colon| *colon > name_start).last().unwrap_or(bytes.len())))?;
    Ok((place, meta, None))
}
