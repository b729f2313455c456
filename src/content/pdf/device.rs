//! A drawing surface that keeps only the glyphs.

use std::panic::resume_unwind;

use hayro_interpret::font::{Glyph, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
};

use super::typesetter::{Placement, Typesetter};

/// Glyph space has this many units to the em.
const EM: f64 = 1000.0;
/// Forms that draw each other can make a tiny page endless. Each form clips, and a clip costs the
/// square of its depth: a plot may have millions of markers, but only near the surface.
const MAX_CLIP_COST: usize = 40_000_000;
const MAX_FORM_DEPTH: usize = 50;
const MAX_GLYPHS: usize = 2_000_000;

pub struct TextDevice {
    area: Rect,
    typesetter: Typesetter,
    /// Where the last run began: outlined and shadowed text is drawn twice.
    last_run: Option<(Point, usize, u32)>,
    clip_depth: usize,
    clip_cost: usize,
    glyphs: usize,
    unmapped_glyphs: usize,
    has_image: bool,
}

impl TextDevice {
    /// Text outside `area` is not on the page.
    pub fn new(area: Rect) -> Self {
        let typesetter = Typesetter::default();
        Self {
            area,
            typesetter,
            last_run: None,
            clip_depth: 0,
            clip_cost: 0,
            glyphs: 0,
            unmapped_glyphs: 0,
            has_image: false,
        }
    }

    /// The text, and what is missing from it.
    pub fn finish(self) -> (String, Option<&'static str>) {
        let text = self.typesetter.finish();
        let note = match text.is_empty() {
            true if self.has_image => {
                Some("no text: the page is a scan or a picture, which needs OCR")
            }
            true => Some("no text on this page"),
            false if self.unmapped_glyphs * 10 > self.glyphs => {
                Some("� stands for glyphs that the PDF gives no letter")
            }
            false => None,
        };
        (text, note)
    }

    fn draw_glyph(&mut self, glyph: &PositionedGlyph, transform: Affine, mode: WritingMode) {
        let placement = place(glyph, transform * glyph.transform(), mode);
        if !self
            .area
            .inflate(placement.size, placement.size)
            .contains(placement.origin)
        {
            return;
        }
        match glyph.as_unicode() {
            Some(BfString::Char(letter)) => self
                .typesetter
                .add(letter.encode_utf8(&mut [0; 4]), placement),
            Some(BfString::String(letters)) => self.typesetter.add(&letters, placement),
            None => {
                // Bitmap fonts from TeX name their glyphs by number, in an order that is mostly ASCII.
                let letters = matches!(**glyph, Glyph::Type3(_))
                    .then(|| tex_letters(glyph.char_code()))
                    .flatten();
                self.unmapped_glyphs += usize::from(letters.is_none());
                self.typesetter
                    .add(letters.as_deref().unwrap_or("\u{fffd}"), placement);
            }
        }
    }
}

fn tex_letters(code: u32) -> Option<String> {
    const LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];
    match code {
        // The ligatures of the OT1 and T1 encodings.
        0x0b..=0x0f => Some(LIGATURES[code as usize - 0x0b].to_owned()),
        0x1b..=0x1f => Some(LIGATURES[code as usize - 0x1b].to_owned()),
        0x20..=0x7e | 0xc0..=0xfe => char::from_u32(code).map(String::from),
        _ => None,
    }
}

fn place(glyph: &Glyph, transform: Affine, mode: WritingMode) -> Placement {
    let [a, b, c, d, x, y] = transform.as_coeffs();
    let (across, up) = (Vec2::new(a, b), Vec2::new(c, d));
    let (advance, is_bitmap) = match glyph {
        Glyph::Outline(glyph) => (glyph.advance_width(), false),
        Glyph::Type3(glyph) => (glyph.advance_width(), true),
    };
    let (step, advance) = match mode {
        WritingMode::Horizontal => (across, advance.map_or(EM / 2.0, f64::from)),
        WritingMode::Vertical => (-up, EM),
    };
    let unit = step.length();
    // A Type 3 font may use any scale, so that only its widths hint at its size.
    let size = if is_bitmap && !(0.15 * EM..1.5 * EM).contains(&advance) {
        2.0 * advance
    } else {
        EM
    };
    Placement {
        origin: Point::new(x, y),
        direction: step / unit,
        width: advance * unit,
        size: size.abs() * unit,
    }
}

/// The interpreter has no way to be stopped but unwinding, which prints nothing.
fn spend(count: &mut usize, amount: usize, limit: usize) {
    *count += amount;
    if *count > limit {
        resume_unwind(Box::new(()));
    }
}

impl Device<'_> for TextDevice {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        let glyphs = run.glyphs();
        spend(&mut self.glyphs, glyphs.len(), MAX_GLYPHS);
        let Some(first) = glyphs.first() else { return };
        let start = place(
            first,
            props.transform * first.transform(),
            run.writing_mode(),
        );
        let is_repeat = self.last_run.is_some_and(|(origin, length, code)| {
            (length, code) == (glyphs.len(), first.char_code())
                && origin.distance(start.origin) < 0.1 * start.size
        });
        self.last_run = Some((start.origin, glyphs.len(), first.char_code()));
        if !is_repeat {
            glyphs
                .iter()
                .for_each(|glyph| self.draw_glyph(glyph, props.transform, run.writing_mode()));
        }
    }

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {
        self.has_image = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.clip_depth += 1;
        spend(
            &mut self.clip_cost,
            self.clip_depth.min(MAX_FORM_DEPTH).pow(2),
            MAX_CLIP_COST,
        );
    }

    fn push_clip_rect(&mut self, _: &Rect) {
        self.clip_depth += 1;
    }

    fn pop_clip(&mut self) {
        self.clip_depth = self.clip_depth.saturating_sub(1);
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}
    fn draw_rect(&mut self, _: &Rect, _: DrawProps<'_>, _: &DrawMode) {}
    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'_>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }
    fn pop_transparency_group(&mut self) {}
}
