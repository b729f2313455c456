//! Reading one page.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro_interpret::hayro_syntax;
use hayro_interpret::kurbo::{Affine, Rect};
use hayro_interpret::util::{RectExt, TransformExt};
use hayro_interpret::{
    Context, InterpreterCache, InterpreterSettings, RenderContent, interpret_page,
};

use super::annotations::Annotations;
use super::device::TextDevice;
use super::streams::{PageVerdict, StreamCheck, UnpackAllowance};
use super::{layout, lines};
use crate::error::Code;

/// The text of a page.
#[derive(Debug)]
pub struct PdfPage {
    /// From 1.
    pub number: usize,
    pub text: String,
    /// Why the text is empty or incomplete.
    pub note: Option<&'static str>,
    /// Set where the page may hold text that could not be read.
    pub failure: Option<Code>,
}

/// Reads pages on one thread, keeping the fonts that they share.
pub(super) struct PageReader<'a> {
    document: &'a hayro_syntax::Pdf,
    cache: InterpreterCache<'a>,
    streams: StreamCheck<'a>,
}

impl<'a> PageReader<'a> {
    pub fn new(document: &'a hayro_syntax::Pdf, allowance: &'a UnpackAllowance) -> Self {
        Self {
            document,
            cache: InterpreterCache::new(),
            streams: StreamCheck::new(allowance),
        }
    }

    pub fn read(&mut self, number: usize) -> PdfPage {
        let unread = |code, why| PdfPage {
            number,
            text: String::new(),
            note: Some(why),
            failure: Some(code),
        };
        let Some(page) = self.document.pages().get(number.wrapping_sub(1)) else {
            return unread(Code::OutOfRange, "no such page");
        };
        let verdict = self.streams.check(page);
        if let PageVerdict::TooLarge(why) = verdict {
            return unread(Code::TooLarge, why);
        }

        let transform = page.initial_transform(false).to_kurbo();
        let area = transform.transform_rect_bbox(page.intersected_crop_box().to_kurbo());
        let annotations = Annotations::of(page, transform);
        let mut device = TextDevice::new(area);
        let mut is_whole = self.draw(page, RenderContent::PAGE, transform, area, &mut device);
        // A stamp or a signature has its text only in its appearance. Of a field, that may be stale.
        device.ignore_within(annotations.areas_described());
        is_whole &= self.draw(
            page,
            RenderContent::ANNOTATIONS,
            transform,
            area,
            &mut device,
        );
        is_whole &= verdict == PageVerdict::Sound && annotations.is_whole;

        let mut lines = lines::of(&device.glyphs);
        annotations.set_fields_among(&mut lines);
        let text = layout::text_of(lines) + &annotations.comments(&device.glyphs);
        if !is_whole {
            return PdfPage {
                text,
                ..unread(
                    Code::InvalidInput,
                    "text may be missing: the page is damaged",
                )
            };
        }
        PdfPage {
            number,
            text,
            note: device.note(),
            failure: None,
        }
    }

    /// Says whether the drawing came to its end.
    fn draw(
        &self,
        page: &hayro_syntax::page::Page<'a>,
        render_content: RenderContent,
        transform: Affine,
        area: Rect,
        device: &mut TextDevice,
    ) -> bool {
        let settings = InterpreterSettings {
            render_content,
            ..InterpreterSettings::default()
        };
        let xref = self.document.xref();
        let mut context = Context::new(transform, area, &self.cache, xref, settings);
        catch_unwind(AssertUnwindSafe(|| {
            interpret_page(page, &mut context, device)
        }))
        .is_ok()
    }
}
