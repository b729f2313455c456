//! Joining glyphs into words and lines.
//!
//! Glyphs are taken in the order of drawing, which is the order of reading in nearly every
//! document, and keeps columns of prose apart with no guessing.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{compose, is_combining_mark};

use super::glyphs::{Glyphs, PlacedGlyph, Placement};
use super::right_to_left::{in_reading_order, is_right_to_left, runs_leftwards};

// Distances, in ems.
const WORD_GAP: f64 = 0.12;
/// Chinese and Japanese have no spaces, but justified lines spread their characters.
const IDEOGRAPH_GAP: f64 = 0.6;
/// The cells of a table are at least this far apart, and the words of a sentence seldom.
const CELL_GAP: f64 = 0.9;
/// Some writers kern with a space that they shrink to nothing.
const KERNING: f64 = 0.06;
const OVERLAP: f64 = 0.2;
const SCRIPT_SHIFT: f64 = 0.25;
const LINE_SHIFT: f64 = 0.6;
const PARAGRAPH_SHIFT: f64 = 1.7;
const STEP_BACK: f64 = 1.5;
/// A vowel sign has no width, and its ink lies about this far beyond where it is set.
const MARK_OVERHANG: f64 = 0.2;

/// The least cosine of the angle between two glyphs of one line.
const SAME_DIRECTION: f64 = 0.7;
/// A superscript is at most this large beside the text that it belongs to.
const SCRIPT_SIZE: f64 = 0.9;

/// Glyphs that were drawn one after another on one baseline.
pub(super) struct TextLine {
    /// Never empty.
    pub segments: Vec<TextSegment>,
    /// That of the first glyph.
    pub placement: Placement,
    pub starts_paragraph: bool,
    /// The segments, which are listed from the left, are read from the right.
    pub is_leftwards: bool,
}

/// Words with no wide gap between them: a cell of a table, or all of a line of prose.
pub(super) struct TextSegment {
    pub text: String,
    /// Along the baseline.
    pub start: f64,
    pub end: f64,
}

/// The lines of a page.
pub(super) fn of(glyphs: &Glyphs) -> Vec<TextLine> {
    let mut lines = Vec::new();
    let mut current: Vec<PlacedGlyph> = Vec::new();
    let mut starts_paragraph = false;
    let mut previous: Option<Placement> = None;
    for glyph in glyphs.iter() {
        let next = glyph.placement;
        if is_space(glyph) {
            current.push(glyph);
            continue;
        }
        if let Some(previous) = previous.replace(next) {
            let shift = previous.height_of(next.origin).abs() / previous.size.max(next.size);
            if shift > LINE_SHIFT || previous.direction.dot(next.direction) < SAME_DIRECTION {
                lines.extend(line_of(&mut current, starts_paragraph));
                current.clear();
                starts_paragraph = shift > PARAGRAPH_SHIFT;
            }
        }
        current.push(glyph);
    }
    lines.extend(line_of(&mut current, starts_paragraph));
    lines
}

fn is_space(glyph: PlacedGlyph) -> bool {
    glyph.letters.trim().is_empty()
}

fn line_of(glyphs: &mut [PlacedGlyph], starts_paragraph: bool) -> Option<TextLine> {
    let placement = glyphs.iter().find(|glyph| !is_space(**glyph))?.placement;
    let letters = || glyphs.iter().flat_map(|glyph| glyph.letters.chars());
    let has_right_to_left = letters().any(is_right_to_left);
    let is_leftwards = has_right_to_left && runs_leftwards(letters());
    if has_right_to_left {
        sort_from_left(glyphs);
    }
    let mut writer = LineBuilder::default();
    for glyph in glyphs {
        writer.add(*glyph);
    }
    let mut segments = writer.finish();
    if has_right_to_left {
        for segment in &mut segments {
            segment.text = in_reading_order(&segment.text, is_leftwards);
        }
    }
    if segments.is_empty() {
        return None;
    }
    Some(TextLine {
        segments,
        placement,
        starts_paragraph,
        is_leftwards,
    })
}

/// Writers draw Hebrew and Arabic from either side, or word by word from the right.
fn sort_from_left(glyphs: &mut [PlacedGlyph]) {
    // A vowel sign has no place of its own. It goes to the left of the nearer letter drawn beside it.
    let mut letter_before = None;
    for group in glyphs.split_inclusive_mut(|glyph| !is_mark(glyph)) {
        let last = group.last().filter(|last| !is_mark(last));
        let letter_after = last.map(|letter| letter.placement);
        for mark in group.iter_mut().filter(|glyph| is_mark(glyph)) {
            let own = mark.placement.start() + MARK_OVERHANG * mark.placement.size;
            let distance = |letter: &Placement| (letter.start() - own).max(own - letter.end());
            let letters = letter_before.into_iter().chain(letter_after);
            if let Some(nearer) = letters.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                mark.placement = nearer;
                mark.placement.width = 0.0;
            }
        }
        letter_before = letter_after;
    }
    let middle = |glyph: &PlacedGlyph| glyph.placement.start().midpoint(glyph.placement.end());
    glyphs.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
}

fn is_mark(glyph: &PlacedGlyph) -> bool {
    !glyph.letters.is_empty() && glyph.letters.chars().all(is_combining_mark)
}

/// What lies between two glyphs of a line.
enum GlyphGap {
    Overlap,
    None,
    /// A digit is raised after another, which must not read as one number.
    Exponent,
    Word,
    Segment,
}

/// Writes out the glyphs of one line.
#[derive(Default)]
struct LineBuilder {
    finished: Vec<TextSegment>,
    text: String,
    start: f64,
    end: f64,
    previous: Option<Placement>,
    /// A space was drawn after the previous glyph.
    follows_space: bool,
}

impl LineBuilder {
    fn add(&mut self, glyph: PlacedGlyph) {
        let Some(first) = glyph.letters.trim_start().chars().next() else {
            self.follows_space = true;
            return;
        };
        let placement = glyph.placement;
        let gap = match self.previous {
            Some(previous) => self.gap(previous, placement, first),
            None => GlyphGap::Segment,
        };
        self.previous = Some(placement);
        self.follows_space = false;
        match gap {
            GlyphGap::Overlap if self.add_accented(first) => return,
            GlyphGap::Overlap | GlyphGap::None => {}
            GlyphGap::Exponent => self.text.push('^'),
            GlyphGap::Word => self.end_word(),
            GlyphGap::Segment => {
                self.end_segment();
                self.start = placement.start();
                self.end = placement.end();
            }
        }
        self.start = self.start.min(placement.start());
        self.end = self.end.max(placement.end());
        self.add_letters(glyph.letters);
    }

    fn finish(mut self) -> Vec<TextSegment> {
        self.end_segment();
        self.finished
    }

    fn add_letters(&mut self, letters: &str) {
        let start = self.text.len();
        for letter in letters.chars() {
            match letter {
                '!'..='~' => self.text.push(letter),
                _ if letter.is_whitespace() => self.end_word(),
                _ if letter.is_control() => {}
                // Ligatures, presentation forms, and the radicals that fonts confuse with ideographs.
                '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fd5}' => {
                    self.text.extend(letter.nfkc());
                }
                _ => self.text.push(letter),
            }
        }
        // The line is written from the left and turned round later, so a ligature is turned now.
        if self.text[start..].contains(is_right_to_left) {
            let ligature = self.text.split_off(start);
            self.text.extend(ligature.chars().rev());
        }
    }

    fn gap(&self, previous: Placement, next: Placement, letter: char) -> GlyphGap {
        let size = previous.size.max(next.size);
        let rise = previous.height_of(next.origin) / size;
        let space = (previous.direction.dot(next.origin - previous.origin) - previous.width) / size;
        let is_unspaced = is_ideograph(letter) && self.text.ends_with(is_ideograph);
        let word_gap = if is_unspaced { IDEOGRAPH_GAP } else { WORD_GAP };
        let is_spaced = space > word_gap || (self.follows_space && space.abs() > KERNING);
        let ends_superscript = rise < -SCRIPT_SHIFT
            && previous.size < SCRIPT_SIZE * next.size
            && letter.is_alphanumeric();
        let starts_superscript = rise > SCRIPT_SHIFT && next.size < SCRIPT_SIZE * previous.size;
        let joins_digits =
            letter.is_ascii_digit() && self.text.ends_with(|last: char| last.is_ascii_digit());
        if !(-STEP_BACK..=CELL_GAP).contains(&space) {
            GlyphGap::Segment
        } else if is_spaced || ends_superscript {
            GlyphGap::Word
        } else if starts_superscript && joins_digits {
            GlyphGap::Exponent
        } else if space < -OVERLAP {
            GlyphGap::Overlap
        } else {
            GlyphGap::None
        }
    }

    /// Joins `letter` with the one before it, if either is an accent that was drawn on the other.
    fn add_accented(&mut self, letter: char) -> bool {
        let Some(last) = self.text.chars().next_back() else {
            return false;
        };
        let Some(joined) = accented(letter, last).or(accented(last, letter)) else {
            return false;
        };
        self.text.pop();
        self.text.push(joined);
        true
    }

    fn end_word(&mut self) {
        if !self.text.ends_with(' ') {
            self.text.push(' ');
        }
    }

    fn end_segment(&mut self) {
        let text = self.text.trim().to_owned();
        self.text.clear();
        if !text.is_empty() {
            let Self { start, end, .. } = *self;
            self.finished.push(TextSegment { text, start, end });
        }
    }
}

/// The one character for `base` under an `accent` that is a glyph of its own.
fn accented(base: char, accent: char) -> Option<char> {
    let combining = match accent {
        '`' => '\u{300}',
        'ˆ' => '\u{302}',
        'ˇ' => '\u{30c}',
        '´' | '˜' | '¯' | '˘' | '˙' | '¨' | '˚' | '˝' | '¸' | '˛' => {
            accent.nfkd().last()?
        }
        _ => return None,
    };
    let dotted = if base == 'ı' { 'i' } else { base };
    compose(dotted, combining)
}

fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}
