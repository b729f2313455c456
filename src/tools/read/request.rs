//! One target of a call to `read`, opened: what it turns out to be, and showing that.

use std::path::{Path, PathBuf};

use super::named::{self, Fragment, NamedText};
use super::options::ReadOptions;
use super::outline::FileOutline;
use super::raw;
use super::select::Selection;
use super::structure::{Document, Structure};
use super::target::{Target, TargetOrigin};
use super::text::TextReader;
use super::text_file::TextFile;
use super::view::{Unshown, View};
use crate::content::address::{Address, Part};
use crate::content::document::{self, Opened, binary_kind};
use crate::content::source::Source;
use crate::content::span::{Span, Spans};
use crate::error::{About, Code, Error, Result};
use crate::name::Name;
use crate::output::{Format, Output, Settings};
use crate::phrase::{arg, counted, flag};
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

enum RequestSubject {
    Text(TextFile),
    /// Definitions that each fill only part of a long line.
    Fragments(TextFile, Vec<Fragment>),
    /// A whole file to be copied, without regard for lines.
    Bytes(Source),
    Outline(FileOutline),
    Document(Document),
    Folder(ListingStart),
}

/// The call's flags, overridden by what follows the path's colon.
struct WantedPart {
    selection: Selection,
    names: Option<String>,
    structure: Structure,
    is_from_address: bool,
    /// The lines are those of definitions, and were not written by the caller.
    is_by_name: bool,
}

impl WantedPart {
    fn new(part: Option<&Part>, options: &ReadOptions) -> Self {
        let mut wanted = Self {
            selection: options.selection.clone(),
            names: options.symbol.clone(),
            structure: options.structure.clone(),
            is_from_address: part.is_some(),
            is_by_name: false,
        };
        match part {
            Some(Part::Line(line)) => wanted.choose_lines(Selection::Around(*line)),
            Some(Part::Lines(spans)) => {
                wanted.choose_lines(Selection::Lines(Spans::new(spans.clone())))
            }
            Some(Part::Last(count)) => wanted.choose_lines(Selection::Last(*count)),
            Some(Part::Cells(cells)) => wanted.structure.cells = Some(cells.clone()),
            Some(Part::Names(names)) => wanted.names = Some(names.clone()),
            None => {}
        }
        wanted
    }

    fn choose_lines(&mut self, selection: Selection) {
        self.selection = selection;
        self.names = None;
        self.structure.pages = None;
        self.structure.cells = None;
    }

    /// The selection, with `--head` and `--tail` applied to a range that the address gave.
    fn narrowed(&self, options: &ReadOptions, total: Option<u64>) -> Selection {
        match (options.head, options.tail) {
            (Some(count), _) if self.is_from_address => self.selection.head(count),
            (_, Some(count)) if self.is_from_address => self.selection.tail(count, total),
            _ => self.selection.clone(),
        }
    }
}

impl Request {
    pub fn open(
        cx: &Context,
        target: &Target,
        options: &ReadOptions,
        settings: Settings,
    ) -> Result<Self> {
        let origin = target.origin.as_ref().map_err(Error::clone)?;
        let TargetOrigin::Stored { address, inside } = origin else {
            let wanted = WantedPart::new(None, options);
            let source =
                Source::from_stream(cx.stdin()?, options.encoding, wanted.selection.last_line());
            return Self::of_source(
                cx,
                "-".into(),
                source.about("stdin")?,
                wanted,
                options,
                settings,
            );
        };
        let Address { place, meta, part } = address;
        let shown = document::shown_path(place.shown(), inside);
        let mut wanted = WantedPart::new(part.as_ref(), options);
        wanted.is_by_name = target.is_found;
        let folder = if meta.kind == Kind::Dir {
            ListingStart::on_disk((place.clone(), *meta))
        } else {
            match document::open(place, inside, options.encoding, options.view.raw)? {
                Opened::File(source) => {
                    return Self::of_source(cx, shown, source, wanted, options, settings);
                }
                Opened::Folder(folder) if inside.as_os_str().is_empty() => {
                    ListingStart::archived_folder(place.clone(), &folder)
                }
                Opened::Folder(folder) => {
                    ListingStart::archived_folder(place.join(inside), &folder)
                }
            }
        };
        // A folder on the disk gets here only to be listed.
        if wanted.is_from_address || wanted.names.is_some() || options.outline_depth.is_some() {
            let error = Code::IsDirectory.error(format!(
                "{} is an archive, or a folder in one",
                Name::of(&shown)
            ));
            return Err(error.hint(phrase![
                "name a file in it; grep with ",
                flag("defs"),
                " finds the one that defines a name"
            ]));
        }
        let subject = RequestSubject::Folder(folder);
        Ok(Self {
            shown,
            subject,
            wanted,
        })
    }

    fn of_source(
        cx: &Context,
        shown: PathBuf,
        source: Source,
        mut wanted: WantedPart,
        options: &ReadOptions,
        settings: Settings,
    ) -> Result<Self> {
        let subject = RequestSubject::of(cx, &shown, source, &mut wanted, options, settings)?;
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
        match &self.subject {
            RequestSubject::Text(file) => {
                self.note_doubts(out);
                return self.show_text(cx, file, selection, view, out);
            }
            RequestSubject::Outline(outline) => return Ok(outline.show(path, selection, view, out)),
            RequestSubject::Document(document) => return document.show(path, view, out),
            RequestSubject::Fragments(file, fragments) => {
                self.show_fragments(cx, file, fragments, view, out)?
            }
            RequestSubject::Bytes(source) => raw::copy(source, out).about(path)?,
            RequestSubject::Folder(folder) => {
                if *selection != Selection::all() || view.offset.is_some() || view.limit.is_some() {
                    out.note(format!(
                        "{path} is a folder, so no lines can be chosen; ls pages a listing"
                    ));
                }
                ls::show_listing(cx, folder, out);
            }
        }
        Ok(None)
    }

    fn show_text(
        &self,
        cx: &Context,
        file: &TextFile,
        selection: &Selection,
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
            let line = Selection::Lines(Spans::one(Span::line(fragment.line)));
            let columns = Some(fragment.columns);
            if self
                .show_text(cx, file, &line, View { columns, ..view }, out)?
                .is_some()
            {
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

    /// Says where the call may not have meant what it gets.
    fn note_doubts(&self, out: &mut Output) {
        self.wanted.structure.note_unused(self.path(), out);
        if !self.wanted.is_by_name
            && let Selection::Lines(spans) = &self.wanted.selection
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
            if let Some(document) = wanted.structure.document(cx, path, &source, &selection)? {
                return Ok(Self::Document(document));
            }
        }
        let as_stored = is_as_stored(cx, view, settings);
        if !needs_syntax && source.is_binary() && (!as_stored || settings.terminal) {
            return Err(binary_error(path, &source));
        }
        let is_whole = !needs_syntax
            && wanted.narrowed(options, None) == Selection::all()
            && view.offset.is_none()
            && view.limit.is_none();
        if as_stored && is_whole && settings.budget.is_none() && !settings.terminal {
            return Ok(Self::Bytes(source));
        }

        let file = TextFile::new(source).about(path)?;
        let mut fragments = Vec::new();
        if let Some(names) = &wanted.names {
            let NamedText {
                lines,
                fragments: parts,
            } = named::find(&file.source, shown, names)?;
            wanted.selection = Selection::Lines(lines);
            wanted.is_by_name = true;
            fragments = parts;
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

/// Whether the reply is the file's own bytes. Only the command line can carry those.
fn is_as_stored(cx: &Context, view: View, settings: Settings) -> bool {
    view.raw && settings.format == Format::Text && cx.is_command_line()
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
