//! One target of a call to `read`, opened: what it turns out to be, and showing that.

use std::path::{Path, PathBuf};

use super::named::{self, Fragment};
use super::options::ReadOptions;
use super::outline::FileOutline;
use super::raw;
use super::select::LineSelection;
use super::structure::StructuredFile;
use super::target::{ReadTarget, TargetOrigin};
use super::text::TextReader;
use super::text_file::TextFile;
use super::view::{Unshown, View};
use super::wanted::WantedPart;
use crate::content::address::Address;
use crate::content::document::{self, Opened, binary_kind};
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::error::{About, Code, Error, Result};
use crate::name::Name;
use crate::output::{Output, ReplyFormat, Settings};
use crate::phrase::{arg, arg_name, counted, flag, shell_word};
use crate::search::ListingStart;
use crate::tools::{Context, ls};
use crate::workspace::Kind;
use crate::{phrase, units};

/// An open target, and the part of it that is wanted.
pub struct Request {
    /// The path as the caller knows it.
    shown: PathBuf,
    subject: RequestSubject,
    wanted: WantedPart,
}

/// A target before it is known how to show it.
enum OpenOrigin {
    File(Source),
    Folder(ListingStart),
}

/// What a target is shown as.
enum RequestSubject {
    Text(TextFile),
    /// Definitions that each fill only part of a long line.
    Fragments(TextFile, Vec<Fragment>),
    /// A whole file to be copied, without regard for lines.
    Bytes(Source),
    Outline(FileOutline),
    Structured(StructuredFile),
    Folder(ListingStart),
}

impl Request {
    pub fn open(
        cx: &Context,
        target: &ReadTarget,
        options: &ReadOptions,
        settings: Settings,
    ) -> Result<Self> {
        let origin = target.origin.as_ref().map_err(Error::clone)?;
        let (shown, part) = match origin {
            TargetOrigin::Stdin => (PathBuf::from("-"), None),
            TargetOrigin::Stored { address, inside } => (
                document::shown_path(address.place.shown(), inside),
                address.part.as_ref(),
            ),
        };
        let mut wanted = WantedPart::new(part, options);
        wanted.is_by_name = target.is_found;
        let subject = match open_origin(cx, origin, options)? {
            OpenOrigin::File(source) => {
                RequestSubject::of(cx, &shown, source, &mut wanted, options, settings)?
            }
            // Names in a folder on the disk, and its outline, were dealt with before.
            OpenOrigin::Folder(_)
                if part.is_some() || wanted.names.is_some() || options.outline_depth.is_some() =>
            {
                return Err(archive_error(Name::of(&shown)));
            }
            OpenOrigin::Folder(folder) => RequestSubject::Folder(folder),
        };
        Ok(Self {
            shown,
            subject,
            wanted,
        })
    }

    pub fn path(&self) -> Name<'_> {
        Name::of(&self.shown)
    }

    /// Whether `--pages` and `--cells` count: the address's own part comes before them.
    pub fn takes_ranges(&self) -> bool {
        !self.wanted.is_from_address
    }

    /// A long pipe can be shown only once.
    pub fn can_repeat(&self) -> bool {
        match &self.subject {
            RequestSubject::Text(file) => !file.source.is_pipe(),
            _ => true,
        }
    }

    /// Adds items to the open list, within the room that `out` has.
    pub fn show(&self, cx: &Context, view: View, out: &mut Output) -> Result<Option<Unshown>> {
        let path = self.path();
        let selection = &self.wanted.selection;
        self.note_unused_flags(view, out);
        match &self.subject {
            RequestSubject::Text(file) => {
                self.note_two_single_lines(out);
                self.show_text(cx, file, selection, view, out)
            }
            RequestSubject::Outline(outline) => Ok(outline.show(path, selection, view, out)),
            RequestSubject::Structured(file) => file.show(path, view, out),
            RequestSubject::Fragments(file, fragments) => {
                self.show_fragments(cx, file, fragments, view, out)?;
                Ok(None)
            }
            RequestSubject::Bytes(source) => {
                raw::copy(source, out).about(path)?;
                Ok(None)
            }
            RequestSubject::Folder(folder) => {
                if !selection.is_whole_in(view) {
                    out.note(format!(
                        "{path} is a folder, so no lines can be chosen; ls pages a listing"
                    ));
                }
                ls::show_listing(cx, folder, out);
                Ok(None)
            }
        }
    }

    fn show_text(
        &self,
        cx: &Context,
        file: &TextFile,
        selection: &LineSelection,
        view: View,
        out: &mut Output,
    ) -> Result<Option<Unshown>> {
        let settings = out.settings();
        // UTF-16 would garble a terminal.
        if is_as_stored(cx, view, settings) && !(settings.terminal && file.source.form.is_utf16()) {
            raw::write_lines(self.path(), file, selection, view, out)
        } else {
            TextReader::new(self.path(), file, selection, view)?.show(out)
        }
    }

    fn show_fragments(
        &self,
        cx: &Context,
        file: &TextFile,
        fragments: &[Fragment],
        view: View,
        out: &mut Output,
    ) -> Result<()> {
        for (index, fragment) in fragments.iter().enumerate() {
            let line = LineSelection::Lines(Spans::one(Span::line(fragment.line)));
            let columns = Some(fragment.columns);
            let unshown = self.show_text(cx, file, &line, View { columns, ..view }, out)?;
            if unshown.is_some() {
                let left = counted(fragments.len() - index, "more definition");
                out.cut(format!(
                    "no room for {left} in {}; give a longer name",
                    self.path()
                ));
                break;
            }
        }
        Ok(())
    }

    /// Says which flags mean nothing for this kind of file.
    fn note_unused_flags(&self, view: View, out: &mut Output) {
        use RequestSubject::{Fragments, Structured, Text};
        let is_text = matches!(self.subject, Text(_) | Fragments(..));
        let is_pdf = matches!(self.subject, Structured(StructuredFile::Pdf(_)));
        let is_notebook = matches!(self.subject, Structured(StructuredFile::Notebook(_)));
        let is_image = matches!(self.subject, Structured(StructuredFile::Image(_)));
        let structure = &self.wanted.structure;
        let flags = [
            ("pages", "PDF", structure.pages.is_some() && !is_pdf),
            (
                "cells",
                "notebook",
                structure.cells.is_some() && !is_notebook,
            ),
            ("base64", "image", structure.base64 && !is_image),
            ("columns", "text file", view.columns.is_some() && !is_text),
            (
                "skip",
                "PDF or notebook",
                view.skip > 0 && !is_pdf && !is_notebook,
            ),
        ];
        let path = self.path();
        for (name, kind, is_unused) in flags {
            if is_unused {
                let reason = format!("{path} is no {kind}, so ");
                out.note(phrase![reason, arg_name(name), " does not apply"]);
            }
        }
        if structure.pages.is_some()
            && matches!(&self.subject, Text(file) if file.kind() == "document")
        {
            let slide = shell_word(&format!("{path}:Slide 2"));
            out.note(format!(
                "a slide, a sheet or a section is read by its heading, as in {slide}"
            ));
        }
        // The way on from an image that did not fit is its line 1.
        if is_image && (self.wanted.selection != LineSelection::all() || view.offset > Some(1)) {
            out.note(format!("{path} is an image, so no lines can be chosen"));
        }
    }

    /// Whoever knows sed may have meant a range by `10,20`.
    fn note_two_single_lines(&self, out: &mut Output) {
        if !self.wanted.is_by_name
            && let LineSelection::Lines(spans) = &self.wanted.selection
            && let [first, second] = spans.iter().collect::<Vec<_>>()[..]
            && first.first == first.last
            && second.first == second.last
        {
            let range = format!("{}-{}", first.first, second.last);
            out.note(format!(
                "these are two single lines; {range} has those between them too"
            ));
        }
    }
}

impl RequestSubject {
    /// What `source` is to be shown as. The names in `wanted` become its lines.
    fn of(
        cx: &Context,
        shown: &Path,
        source: Source,
        wanted: &mut WantedPart,
        options: &ReadOptions,
        settings: Settings,
    ) -> Result<Self> {
        let path = Name::of(shown);
        let view = options.view;
        let needs_syntax = wanted.names.is_some() || options.outline_depth.is_some();
        if !needs_syntax && !view.raw {
            let selection = wanted.narrowed(options, None);
            if let Some(file) = wanted.structure.open(cx, path, &source, &selection)? {
                return Ok(Self::Structured(file));
            }
        }
        let as_stored = is_as_stored(cx, view, settings);
        if !needs_syntax && source.is_binary() && (!as_stored || settings.terminal) {
            return Err(binary_error(path, &source));
        }
        let is_whole = !needs_syntax && wanted.narrowed(options, None).is_whole_in(view);
        if as_stored && is_whole && settings.budget.is_none() && !settings.terminal {
            return Ok(Self::Bytes(source));
        }

        let file = TextFile::new(source).about(path)?;
        let mut fragments = Vec::new();
        if let Some(names) = &wanted.names {
            let found = named::find(&file.source, shown, names)?;
            wanted.selection = LineSelection::Lines(found.lines);
            wanted.is_by_name = true;
            fragments = found.fragments;
        }
        wanted.selection = wanted.narrowed(options, file.total_lines);
        if let Some(depth) = options.outline_depth {
            return FileOutline::of(shown, &file, depth).map(Self::Outline);
        }
        if fragments.is_empty() || view.columns.is_some() {
            return Ok(Self::Text(file));
        }
        Ok(Self::Fragments(file, fragments))
    }
}

fn open_origin(cx: &Context, origin: &TargetOrigin, options: &ReadOptions) -> Result<OpenOrigin> {
    let TargetOrigin::Stored { address, inside } = origin else {
        let last_line = options.selection.last_line();
        let source = Source::from_stream(cx.stdin()?, options.encoding, last_line);
        return Ok(OpenOrigin::File(source.about("stdin")?));
    };
    let Address { place, meta, .. } = address;
    if meta.kind == Kind::Dir {
        let folder = ListingStart::on_disk((place.clone(), *meta));
        return Ok(OpenOrigin::Folder(folder));
    }
    match document::open(place, inside, options.encoding, options.view.raw)? {
        Opened::File(source) => Ok(OpenOrigin::File(source)),
        Opened::Folder(folder) => {
            let place = if inside.as_os_str().is_empty() {
                place.clone()
            } else {
                place.join(inside)
            };
            Ok(OpenOrigin::Folder(ListingStart::archived_folder(
                place, &folder,
            )))
        }
    }
}

fn archive_error(path: Name) -> Error {
    let error = Code::IsDirectory.error(format!("{path} is an archive, or a folder in one"));
    error.hint(phrase![
        "name a file in it; grep with ",
        flag("defs"),
        " finds the one that defines a name"
    ])
}

/// Whether the reply is the file's own bytes. Only the command line can carry those.
fn is_as_stored(cx: &Context, view: View, settings: Settings) -> bool {
    view.raw && settings.format == ReplyFormat::Text && cx.is_command_line()
}

fn binary_error(path: Name, source: &Source) -> Error {
    let kind = binary_kind(source.start()).unwrap_or("a binary file");
    let error = Code::Unsupported.error(match source.size() {
        Some(size) => format!("{path} is {kind} of {}", units::size(size)),
        None => format!("{path} is {kind}"),
    });
    let likely_encoding = match source.start() {
        [1..=255, 0, 1..=255, 0, 1..=255, 0, ..] => "utf-16le",
        [0, 1..=255, 0, 1..=255, 0, 1..=255, ..] => "utf-16be",
        _ => {
            return error.hint(phrase![
                "on the command line, ",
                flag("raw"),
                " writes its bytes to a pipe"
            ]);
        }
    };
    error.hint(phrase![
        "if it is UTF-16 text, add ",
        arg("encoding", likely_encoding)
    ])
}
