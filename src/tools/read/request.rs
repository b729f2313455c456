//! One path of a call to `read`: what it names, and showing that.

use std::path::Path;

use super::Read;
use super::outline::{FileOutline, lines_of};
use super::select::Selection;
use super::structure::{Document, Structure};
use super::text::{TextReader, copy_raw};
use super::view::{Unshown, View};
use crate::content::address::{Address, Part};
use crate::content::lines::{Source, Survey};
use crate::content::span::Spans;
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
    structure: Structure,
    has_suffix: bool,
}

enum Subject {
    Text(Source),
    Outline(FileOutline),
    Document(Document),
    Folder(Place, Meta),
}

impl Request {
    /// Opens `PATH`, `PATH:LINES` or `PATH:NAME`. Without the suffix, `selection` applies.
    pub fn open(cx: &Context, given: &Path, read: &Read, selection: &Selection) -> Result<Self> {
        let (mut selection, mut structure) = (selection.clone(), read.structure.clone());
        let mut has_suffix = false;
        let mut symbol = read.symbol.clone();
        let (place, source) = if given == Path::new("-") {
            (
                None,
                Source::from_stream(cx.stdin()?, read.encoding, selection.last_line())
                    .about("stdin")?,
            )
        } else {
            let Address { place, meta, part } = Address::resolve(cx.workspace, given)?;
            has_suffix = part.is_some();
            // What follows a path's colon comes before the call's flags.
            let lines = match part {
                Some(Part::Line(line)) => Some(Selection::Around(line)),
                Some(Part::Lines(spans)) => Some(Selection::Lines(Spans::new(spans))),
                Some(Part::Last(count)) => Some(Selection::Last(count)),
                Some(Part::Cells(cells)) => {
                    structure.cells = Some(cells);
                    None
                }
                Some(Part::Names(names)) => {
                    symbol = Some(names);
                    None
                }
                None => None,
            };
            if let Some(lines) = lines {
                selection = lines;
                symbol = None;
                structure.pages = None;
                structure.cells = None;
            }
            if meta.kind == Kind::Dir {
                if symbol.is_some() {
                    let error = Code::IsDirectory.error(format!("{place} is a folder"));
                    return Err(error.hint(phrase![
                        "grep with ",
                        flag("defs"),
                        " finds the file that defines a name"
                    ]));
                }
                return Ok(Self {
                    place: Some(place.clone()),
                    subject: Subject::Folder(place, meta),
                    selection,
                    structure,
                    has_suffix,
                });
            }
            let source = Source::open(&place, read.encoding)?;
            (Some(place), source)
        };
        let shown = place.as_ref().map_or(given, Place::shown);
        if let Some(name) = symbol.as_ref().filter(|name| !name.is_empty()) {
            selection = lines_of(name, shown, &source)?;
        }
        match (read.head, read.tail) {
            (Some(count), _) if has_suffix => selection = selection.head(count),
            (_, Some(count)) if has_suffix => {
                let total = Survey::of(&source)
                    .about(Name::of(shown))?
                    .map(|survey| survey.lines);
                selection = selection.tail(count, total);
            }
            _ => {}
        }
        let subject = if read.outline {
            Subject::Outline(FileOutline::of(shown, &source)?)
        } else if !read.raw
            && let Some(document) = structure.document(cx, Name::of(shown), &source, &selection)?
        {
            Subject::Document(document)
        } else {
            Subject::Text(source)
        };
        Ok(Self {
            place,
            subject,
            selection,
            structure,
            has_suffix,
        })
    }

    pub fn path(&self) -> Name<'_> {
        self.place.as_ref().map_or(Name(b"-"), Place::name)
    }

    /// Whether `--pages` and `--cells` count: a suffix of the path comes before them.
    pub fn takes_ranges(&self) -> bool {
        !self.has_suffix
    }

    /// A long pipe can be read only once, so it cannot be measured first.
    pub fn can_rehearse(&self) -> bool {
        !matches!(&self.subject, Subject::Text(source) if source.size().is_none())
    }

    /// Adds items to the open list, within the room that `out` has.
    pub fn show(&self, cx: &Context, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        let source = match &self.subject {
            Subject::Folder(place, meta) => {
                return ls::show_folder(cx, place, *meta, out).map(|()| None);
            }
            Subject::Outline(outline) => {
                return Ok(outline.show(self.path(), &self.selection, view, out));
            }
            Subject::Document(document) => return document.show(self.path(), view, out),
            Subject::Text(source) => source,
        };
        self.structure.note_unused(self.path(), out);
        if let Selection::Lines(spans) = &self.selection
            && let [a, b] = spans.iter().collect::<Vec<_>>()[..]
            && a.first == a.last
            && b.first == b.last
        {
            out.note(format!(
                "these are two single lines; {}-{} has those between them too",
                a.first, b.last
            ));
        }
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
        TextReader::new(
            self.path(),
            source,
            &self.selection,
            view,
            !source.form.is_utf16(),
        )?
        .write_raw(out)
    }

    fn binary(&self, source: &Source) -> Error {
        let size = source
            .size()
            .map(|size| format!(" of {}", units::size(size)))
            .unwrap_or_default();
        let error = Code::Unsupported.error(format!("{} is a binary file{size}", self.path()));
        match source.start() {
            [1..=255, 0, 1..=255, 0, 1..=255, 0, ..] => error.hint(phrase![
                "if it is UTF-16 text, add ",
                arg("encoding", "utf-16le")
            ]),
            [0, 1..=255, 0, 1..=255, 0, 1..=255, ..] => error.hint(phrase![
                "if it is UTF-16 text, add ",
                arg("encoding", "utf-16be")
            ]),
            _ => error.hint(phrase![
                "on the command line, ",
                flag("raw"),
                " writes its bytes to a pipe"
            ]),
        }
    }
}
