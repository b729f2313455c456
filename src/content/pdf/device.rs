//! A drawing surface that keeps only the glyphs.

use std::panic::resume_unwind;

use hayro_interpret::font::{Glyph, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro_interpret::hayro_syntax::object::Dict;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask,
};

use super::glyphs::{Glyphs, Placement};
use super::text_string::text_entry;

/// Glyph space has this many units to the em.
const EM: f64 = 1000.0;
/// Forms that draw each other can make a tiny page endless. Each form clips, and a clip costs the
/// square of its depth: a plot may have millions of markers, but only near the surface.
const MAX_CLIP_COST: usize = 40_000_000;
const MAX_FORM_DEPTH: usize = 50;
/// The most glyphs, and the most bytes of their letters, on one page. A dense one has 10,000.
const MAX_GLYPHS: usize = 500_000;
const MAX_LETTER_BYTES: usize = 4_000_000;
/// Text that a PDF gives for more glyphs than this is no ligature, and would hide their layout.
const LONGEST_LIGATURE: usize = 8;

/// Collects what a page draws.
#[derive(Default)]
pub(super) struct TextDevice {
    pub glyphs: Glyphs,
    /// Text outside this is not on the page.
    area: Rect,
    ignored_areas: Vec<Rect>,
    last_run: Option<RunStart>,
    /// For each open piece of marked content, the text that it is said to stand for.
    marked: Vec<Option<ActualText>>,
    clip_depth: usize,
    clip_cost: usize,
    glyphs_drawn: usize,
    letter_bytes: usize,
    unmapped_glyphs: usize,
    has_image: bool,
}

/// Enough of a run of glyphs to know it again: outlined and shadowed text is drawn twice.
#[derive(Clone, Copy)]
struct RunStart {
    origin: Point,
    length: usize,
    first_code: u32,
}

/// The letters of the glyphs from `first_glyph` on, which their font may not know.
struct ActualText {
    first_glyph: usize,
    letters: String,
}

impl TextDevice {
    pub fn new(area: Rect) -> Self {
        Self {
            area,
            ..Self::default()
        }
    }

    /// Passes over the text that is drawn in these areas from now on.
    pub fn ignore_within(&mut self, areas: Vec<Rect>) {
        self.ignored_areas = areas;
    }

    /// What is missing from the page's text.
    pub fn note(&self) -> Option<&'static str> {
        if self.glyphs.is_blank() && self.has_image {
            Some("no text: the page is a scan or a picture, which needs OCR")
        } else if self.glyphs.is_blank() {
            Some("no text on this page")
        } else if self.unmapped_glyphs * 10 > self.glyphs_drawn {
            Some("� stands for glyphs that the PDF gives no letter")
        } else {
            None
        }
    }

    fn draw_glyph(&mut self, glyph: &PositionedGlyph, transform: Affine, mode: WritingMode) {
        let placement = place(glyph, transform * glyph.transform(), mode);
        let page = self.area.inflate(placement.size, placement.size);
        if !page.contains(placement.origin) {
            return;
        }
        match glyph.as_unicode() {
            Some(BfString::Char(letter)) => self.add(letter.encode_utf8(&mut [0; 4]), placement),
            Some(BfString::String(letters)) => self.add(&letters, placement),
            None => match (&**glyph, tex_letters(glyph.char_code())) {
                (Glyph::Type3(_), Some(letters)) => self.add(&letters, placement),
                _ => {
                    self.unmapped_glyphs += 1;
                    self.add("\u{fffd}", placement);
                }
            },
        }
    }

    fn add(&mut self, letters: &str, placement: Placement) {
        self.count_letters(letters);
        self.glyphs.push(letters, placement);
    }

    fn count_letters(&mut self, letters: &str) {
        self.letter_bytes += letters.len();
        if self.letter_bytes > MAX_LETTER_BYTES {
            stop_drawing();
        }
    }
}

/// Bitmap fonts from TeX name their glyphs by number, in an order that is mostly ASCII.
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
    let stated_advance = match glyph {
        Glyph::Outline(glyph) => glyph.advance_width(),
        Glyph::Type3(glyph) => glyph.advance_width(),
    };
    let (step, advance) = match mode {
        WritingMode::Horizontal => (Vec2::new(a, b), stated_advance.map_or(EM / 2.0, f64::from)),
        WritingMode::Vertical => (-Vec2::new(c, d), EM),
    };
    let unit = step.length();
    // A Type 3 font may use any scale, so that only its widths hint at its size.
    let has_odd_scale =
        matches!(glyph, Glyph::Type3(_)) && !(0.15 * EM..1.5 * EM).contains(&advance);
    let size = if has_odd_scale { 2.0 * advance } else { EM };
    Placement {
        origin: Point::new(x, y),
        direction: step / unit,
        width: advance * unit,
        size: size.abs() * unit,
    }
}

/// The interpreter has no way to be stopped but unwinding, which prints nothing.
fn stop_drawing() -> ! {
    resume_unwind(Box::new(()))
}

impl Device<'_> for TextDevice {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        let glyphs = run.glyphs();
        self.glyphs_drawn += glyphs.len();
        if self.glyphs_drawn > MAX_GLYPHS {
            stop_drawing();
        }
        let Some(first) = glyphs.first() else {
            return;
        };
        let mode = run.writing_mode();
        let placement = place(first, props.transform * first.transform(), mode);
        let start = RunStart {
            origin: placement.origin,
            length: glyphs.len(),
            first_code: first.char_code(),
        };
        let is_repeat = self.last_run.is_some_and(|last| {
            last.length == start.length
                && last.first_code == start.first_code
                && last.origin.distance(start.origin) < 0.1 * placement.size
        });
        self.last_run = Some(start);
        let middle = placement.middle();
        if is_repeat || self.ignored_areas.iter().any(|area| area.contains(middle)) {
            return;
        }
        for glyph in glyphs {
            self.draw_glyph(glyph, props.transform, mode);
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let letters = properties.and_then(|properties| text_entry(properties, "ActualText"));
        if let Some(letters) = &letters {
            self.count_letters(letters);
        }
        let first_glyph = self.glyphs.len();
        self.marked.push(letters.map(|letters| ActualText {
            first_glyph,
            letters,
        }));
    }

    fn end_marked_content(&mut self) {
        if let Some(Some(actual)) = self.marked.pop()
            && self.glyphs.len() <= actual.first_glyph + LONGEST_LIGATURE
        {
            self.glyphs
                .replace_from(actual.first_glyph, &actual.letters);
        }
    }

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {
        self.has_image = true;
    }

    fn push_clip_path(&mut self, _: &ClipPath) {
        self.clip_depth += 1;
        self.clip_cost += self.clip_depth.min(MAX_FORM_DEPTH).pow(2);
        if self.clip_cost > MAX_CLIP_COST {
            stop_drawing();
        }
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
