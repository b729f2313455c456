//! Every text that a document holds, for a search.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;

use super::folder::shown_path;
use super::layers::{FileLayer, Found, MAX_HELD_BYTES, OpenArchive, Peeled};
use super::line_limit::LineLimit;
use crate::content::archive::Blob;
use crate::content::lines::count_newlines;
use crate::content::pdf::Pdf;
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::phrase::counted;

/// The largest PDF on the disk that is searched.
const MAX_PDF_BYTES: u64 = 512 << 20;
/// The most text that is taken from one PDF.
const MAX_PDF_TEXT_BYTES: usize = 128 << 20;

/// One text, with the lines that `read` shows for its path.
pub struct Searchable<'a> {
    /// The path to print, such as `a.whl/pkg/x.py`.
    pub shown: &'a Path,
    /// Tells the language, and whether the text is secret: `pkg/x.py`, `app.log`, `a.docx.md`.
    pub name: &'a Path,
    /// It was met in an archive, and not named by the caller.
    pub is_member: bool,
    pub reader: &'a mut dyn Read,
    pub pages: &'a PageStarts,
}

/// The line, from 1, on which each page of a PDF starts. Empty for any other text.
#[derive(Clone, Debug, Default)]
pub struct PageStarts(Vec<u64>);

impl PageStarts {
    /// The page, from 1, that holds this line.
    pub fn of_line(&self, line: u64) -> Option<usize> {
        match self.0.partition_point(|start| *start <= line) {
            0 => None,
            page => Some(page),
        }
    }
}

/// Hands `visit` the text of `file`, or of each member at or below `inside` whose shown path `admits`
/// takes. What cannot be read comes as an error, and the rest still follows.
pub fn each_text(
    file: File,
    shown: &Path,
    inside: &Path,
    admits: &dyn Fn(&Path) -> bool,
    visit: &mut dyn FnMut(Result<Searchable>) -> ControlFlow<()>,
) {
    let mut texts = Texts { admits, visit };
    let named = shown_path(shown, inside);
    let found = Blob::of_file(file).and_then(|blob| FileLayer::new(shown, blob).find(inside));
    let _ = match found.about(Name::of(&named)) {
        Ok(Found::File(layer)) => texts.of_file(Ok(layer), &named, false),
        Ok(Found::Folder(holder, folder)) => texts.of_folder(&holder, &folder, &named),
        Err(error) => (texts.visit)(Err(error)),
    };
}

/// The caller's side of one call to [`each_text`].
struct Texts<'a> {
    admits: &'a dyn Fn(&Path) -> bool,
    visit: &'a mut dyn FnMut(Result<Searchable>) -> ControlFlow<()>,
}

impl Texts<'_> {
    fn of_folder(&mut self, holder: &OpenArchive, folder: &Path, shown: &Path) -> ControlFlow<()> {
        for (path, stored) in holder.archive.files_below(folder) {
            let shown = shown.join(path.strip_prefix(folder).unwrap_or(path));
            if !(self.admits)(&shown) {
                continue;
            }
            self.of_file(holder.layer_of(path, stored), &shown, true)?;
            // Whoever met the limit has reported it, and every other member would meet it again.
            if holder.archive.is_spent() {
                return Break(());
            }
        }
        Continue(())
    }

    fn of_file(
        &mut self,
        layer: io::Result<FileLayer>,
        shown: &Path,
        is_member: bool,
    ) -> ControlFlow<()> {
        match self.try_file(layer, shown, is_member) {
            Ok(flow) => flow,
            Err(error) => (self.visit)(Err(error)),
        }
    }

    fn try_file(
        &mut self,
        layer: io::Result<FileLayer>,
        shown: &Path,
        is_member: bool,
    ) -> Result<ControlFlow<()>> {
        let subject = Name::of(shown);
        let mut visit = |name: &Path, reader: &mut dyn Read, pages: &PageStarts| {
            (self.visit)(Ok(Searchable {
                shown,
                name,
                is_member,
                reader,
                pages,
            }))
        };
        let no_pages = PageStarts::default();
        Ok(match layer.and_then(FileLayer::peel).about(subject)? {
            Peeled::Archive(holder) => self.of_folder(&holder, Path::new(""), shown),
            Peeled::Office(office, name) => {
                let markdown = office.into_markdown().about(subject)?;
                visit(&name, &mut markdown.as_bytes(), &no_pages)
            }
            Peeled::Other(layer) => visit(&layer.name, &mut LineLimit::new(layer.blob), &no_pages),
            Peeled::Pdf(layer) => {
                let pdf = PdfText::of(&layer, subject)?;
                let flow = visit(&layer.name, &mut pdf.text.as_bytes(), &pdf.pages);
                if flow.is_continue() {
                    pdf.require_whole(subject)?;
                }
                flow
            }
        })
    }
}

/// The text of all of a PDF's pages.
#[derive(Default)]
struct PdfText {
    text: String,
    pages: PageStarts,
    /// The pages whose text is missing in part or in whole, each with its number and its note.
    unread: Vec<(Code, usize, &'static str)>,
}

impl PdfText {
    fn of(layer: &FileLayer, name: Name) -> Result<Self> {
        let limit = if layer.depth == 0 {
            MAX_PDF_BYTES
        } else {
            MAX_HELD_BYTES
        };
        let pdf = Pdf::open(layer.blob.load(limit).about(name)?, name)?;
        let numbers: Vec<usize> = (1..=pdf.page_count()).collect();
        let mut all = Self::default();
        let mut next_line = 1;
        let flow = pdf.read_pages(&numbers, |page| {
            all.pages.0.push(next_line);
            next_line += count_newlines(page.text.as_bytes());
            all.text.push_str(&page.text);
            if let Some(code) = page.failure {
                let note = page.note.unwrap_or_default();
                all.unread.push((code, page.number, note));
            }
            if all.text.len() > MAX_PDF_TEXT_BYTES {
                return Break(());
            }
            Continue(())
        });
        if flow.is_break() {
            return Err(Code::TooLarge.error(format!("{name} has too much text to search")));
        }
        Ok(all)
    }

    /// A miss proves nothing where pages could not be read.
    fn require_whole(&self, name: Name) -> Result<()> {
        let Some((code, page, note)) = self.unread.first() else {
            return Ok(());
        };
        let pages = counted(self.unread.len(), "page");
        Err(code.error(format!("{name} page {page}: {note} ({pages} in all)")))
    }
}
