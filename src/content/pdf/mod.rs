//! The text of PDF documents, page by page.
//!
//! The library draws a page on a [`device`] that keeps only its glyphs. Those are joined into
//! [`lines`], form fields are set among them, and [`layout`] writes the lines out.

mod annotations;
mod device;
mod filters;
mod glyphs;
mod hyphens;
mod layout;
mod lines;
mod page;
mod right_to_left;
mod streams;
mod tables;
mod text_string;

use std::fmt::Display;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, Scope};

use hayro_interpret::hayro_syntax::{self, DecryptionError, LoadPdfError};
use memchr::memmem;

use self::page::PageReader;
pub use self::page::PdfPage;
use self::streams::{UnpackAllowance, has_oversized_object_streams};
use crate::content::text::without_bom;
use crate::error::{Code, Result};

/// Each thread loads the fonts for itself, which only pays over several pages.
const PAGES_PER_THREAD: usize = 4;
const MAX_THREADS: usize = 8;
/// How many pages a thread may finish before they are wanted.
const LOOKAHEAD: usize = 4;
/// Forms nest fifty deep, and objects five hundred.
const STACK_BYTES: usize = 8 << 20;

/// Whether a file that begins with `start` is a PDF. Some writers put blanks or a BOM first.
pub fn is_pdf(start: &[u8]) -> bool {
    let start = without_bom(start).trim_ascii_start();
    matches!(start.strip_prefix(b"%PDF-"), Some([b'0'..=b'9', ..]))
}

/// A document whose pages are known, and not yet read.
pub struct Pdf {
    document: hayro_syntax::Pdf,
    file_size: u64,
}

impl Pdf {
    /// `file` names the document in an error.
    pub fn open(
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        file: impl Display,
    ) -> Result<Self> {
        let invalid = |why: &str| Code::InvalidInput.error(format!("{file}: {why}"));
        if is_cut_short(bytes.as_ref()) {
            return Err(invalid("damaged PDF: the end of the file is missing"));
        }
        if has_oversized_object_streams(bytes.as_ref()) {
            let message = format!("{file}: the PDF's objects are too large when unpacked");
            return Err(Code::TooLarge.error(message));
        }
        let file_size = bytes.as_ref().len() as u64;
        match catch_unwind(AssertUnwindSafe(|| hayro_syntax::Pdf::new(Arc::new(bytes)))) {
            Ok(Ok(document)) if !document.pages().is_empty() => Ok(Self {
                document,
                file_size,
            }),
            Ok(Err(LoadPdfError::Decryption(DecryptionError::PasswordProtected))) => {
                Err(invalid("encrypted PDF: it needs a password")
                    .hint("decrypt it first, as with `qpdf --password=… --decrypt IN OUT`"))
            }
            Ok(Err(LoadPdfError::Decryption(why))) => {
                Err(invalid(&format!("encrypted PDF: {why}")))
            }
            _ => Err(invalid("damaged PDF: no page can be found in it")),
        }
    }

    pub fn page_count(&self) -> usize {
        self.document.pages().len()
    }

    /// Hands the pages with these numbers (from 1) to `take`, in order, until it has had enough.
    pub fn read_pages<B>(
        &self,
        numbers: &[usize],
        mut take: impl FnMut(PdfPage) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let allowance = UnpackAllowance::for_file(self.file_size);
        let threads = thread_count(numbers.len());
        thread::scope(|scope| {
            let mut receivers = Vec::new();
            for first in 0..threads {
                let share = numbers[first..].iter().copied().step_by(threads);
                receivers.push(self.read_on_thread(scope, share, &allowance));
            }
            let mut turns = receivers.iter().cycle();
            let mut reader = PageReader::new(&self.document, &allowance);
            for &number in numbers {
                let ready = turns.next().and_then(|receiver| receiver.recv().ok());
                take(ready.unwrap_or_else(|| reader.read(number)))?;
            }
            ControlFlow::Continue(())
        })
    }

    /// If the thread cannot start, nothing is received, and the caller reads its pages itself.
    fn read_on_thread<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        numbers: impl Iterator<Item = usize> + Send + 'scope,
        allowance: &'scope UnpackAllowance,
    ) -> Receiver<PdfPage> {
        let (sender, receiver) = mpsc::sync_channel(LOOKAHEAD);
        let work = move || {
            let mut reader = PageReader::new(&self.document, allowance);
            for number in numbers {
                if sender.send(reader.read(number)).is_err() {
                    break;
                }
            }
        };
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        drop(builder.spawn_scoped(scope, work));
        receiver
    }
}

/// How many threads are worth starting for so many pages.
fn thread_count(pages: usize) -> usize {
    let worthwhile = pages / PAGES_PER_THREAD;
    if worthwhile < 2 {
        return 0;
    }
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    worthwhile.min(cores).min(MAX_THREADS)
}

/// Every PDF ends with a pointer to its table of objects. Without it, pages may be lost unnoticed.
fn is_cut_short(bytes: &[u8]) -> bool {
    memmem::rfind(bytes, b"startxref")
        .is_none_or(|end| memmem::find(&bytes[end..], b"endobj").is_some())
}
