//! The text of PDF documents, page by page.

mod device;
mod streams;
mod typesetter;

use std::fmt::Display;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::thread;

use hayro_interpret::hayro_syntax::{self, DecryptionError, LoadPdfError};
use hayro_interpret::util::{RectExt, TransformExt};
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, interpret_page};
use memchr::memmem;
use serde::Serialize;

use self::device::TextDevice;
use self::streams::{Inflation, has_sound_content};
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
    start
        .strip_prefix(b"%PDF-")
        .and_then(<[u8]>::first)
        .is_some_and(u8::is_ascii_digit)
}

#[derive(Debug, Serialize)]
pub struct Page {
    /// From 1.
    #[serde(rename = "page")]
    pub number: usize,
    pub text: String,
    /// Why the text is empty or incomplete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
    /// The page may hold text that could not be read.
    #[serde(skip)]
    pub is_damaged: bool,
}

pub struct Pdf(hayro_syntax::Pdf);

impl Pdf {
    /// Reads the page tree of `file`, and no page's content yet.
    pub fn open(
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        file: impl Display,
    ) -> Result<Self> {
        let invalid = |why| Code::InvalidInput.error(format!("{file}: {why}"));
        if is_cut_short(bytes.as_ref()) {
            return Err(invalid("damaged PDF: the end of the file is missing"));
        }
        match catch_unwind(AssertUnwindSafe(|| hayro_syntax::Pdf::new(Arc::new(bytes)))) {
            Ok(Ok(pdf)) if !pdf.pages().is_empty() => Ok(Self(pdf)),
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
        self.0.pages().len()
    }

    /// Hands the pages with these numbers (from 1) to `take`, in order, until it has had enough.
    pub fn read_pages<B>(
        &self,
        numbers: &[usize],
        mut take: impl FnMut(Page) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let threads = match numbers.len() / PAGES_PER_THREAD {
            0 | 1 => 0,
            worthwhile => worthwhile
                .min(MAX_THREADS)
                .min(thread::available_parallelism().map_or(1, NonZero::get)),
        };
        thread::scope(|scope| {
            let start = |first: usize| {
                let (sender, receiver) = mpsc::sync_channel(LOOKAHEAD);
                let work = move || {
                    let mut reader = PageReader::new(self);
                    numbers
                        .iter()
                        .skip(first)
                        .step_by(threads)
                        .try_for_each(|&number| sender.send(reader.read(number)))
                };
                // A thread that cannot start drops its sender, and its pages are read below.
                drop(
                    thread::Builder::new()
                        .stack_size(STACK_BYTES)
                        .spawn_scoped(scope, work),
                );
                receiver
            };
            let receivers: Vec<_> = (0..threads).map(start).collect();
            let mut turns = receivers.iter().cycle();
            let mut reader = PageReader::new(self);
            numbers.iter().try_for_each(|&number| {
                take(
                    turns
                        .next()
                        .and_then(|receiver| receiver.recv().ok())
                        .unwrap_or_else(|| reader.read(number)),
                )
            })
        })
    }
}

/// Every PDF ends with a pointer to its table of objects. Without it, pages may be lost unnoticed.
fn is_cut_short(bytes: &[u8]) -> bool {
    memmem::rfind(bytes, b"startxref")
        .is_none_or(|end| memmem::find(&bytes[end..], b"endobj").is_some())
}

/// Reads pages on one thread, keeping the fonts that they share.
struct PageReader<'a> {
    pdf: &'a hayro_syntax::Pdf,
    cache: InterpreterCache<'a>,
    inflation: Inflation,
}

impl<'a> PageReader<'a> {
    fn new(pdf: &'a Pdf) -> Self {
        Self {
            pdf: &pdf.0,
            cache: InterpreterCache::new(),
            inflation: Inflation::default(),
        }
    }

    fn read(&mut self, number: usize) -> Page {
        let unread = |why| Page {
            number,
            text: String::new(),
            note: Some(why),
            is_damaged: true,
        };
        let Some(page) = self.pdf.pages().get(number.wrapping_sub(1)) else {
            return unread("no such page");
        };
        if !self.inflation.is_bounded(page) {
            return unread("not read: the page's data is too large when unpacked");
        }
        let area = page.intersected_crop_box().to_kurbo();
        let transform = page.initial_transform(false).to_kurbo();
        let area = transform.transform_rect_bbox(area);
        let mut device = TextDevice::new(area);
        let mut context = Context::new(
            transform,
            area,
            &self.cache,
            self.pdf.xref(),
            InterpreterSettings::default(),
        );
        let is_whole = catch_unwind(AssertUnwindSafe(|| {
            interpret_page(page, &mut context, &mut device)
        }))
        .is_ok();
        let (text, note) = device.finish();
        let is_damaged = !is_whole || !has_sound_content(page);
        let note = if is_damaged {
            Some("text may be missing: the page is damaged")
        } else {
            note
        };
        Page {
            number,
            text,
            note,
            is_damaged,
        }
    }
}
