//! Turns placed glyphs into words, lines and paragraphs.
//!
//! Glyphs are taken in the order of drawing, which is the order of reading in nearly every
//! document, and keeps columns apart with no guessing.

use hayro_interpret::kurbo::{Point, Vec2};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;

// Distances, in ems.
const WORD_GAP: f64 = 0.12;
/// Chinese and Japanese have no spaces, but justified lines spread their characters.
const IDEOGRAPH_GAP: f64 = 0.6;
/// Some writers kern with a space that they shrink to nothing.
const KERNING: f64 = 0.06;
const SCRIPT_SHIFT: f64 = 0.25;
const LINE_SHIFT: f64 = 0.6;
const PARAGRAPH_SHIFT: f64 = 1.7;
const STEP_BACK: f64 = 1.5;

/// Where a glyph stands on the page.
#[derive(Clone, Copy)]
pub struct Placement {
    pub origin: Point,
    /// Along the baseline, of length 1.
    pub direction: Vec2,
    pub width: f64,
    /// The length of an em.
    pub size: f64,
}

enum Gap {
    Overlap,
    None,
    /// A digit is raised after another, which must not read as one number.
    Exponent,
    Word,
    Line,
    Paragraph,
}

#[derive(Default)]
pub struct Typesetter {
    text: String,
    previous: Option<Placement>,
    /// A space was drawn after the previous glyph.
    follows_space: bool,
    /// A hyphenated word is being finished on the line where it began.
    owes_line_break: bool,
}

impl Typesetter {
    pub fn add(&mut self, letters: &str, placement: Placement) {
        let Some(first) = letters.chars().find(|letter| !letter.is_whitespace()) else {
            self.follows_space = true;
            return;
        };
        let gap = self
            .previous
            .replace(placement)
            .map_or(Gap::None, |previous| self.gap(previous, placement, first));
        self.follows_space = false;
        match gap {
            Gap::Overlap if self.add_accented(first) => return,
            Gap::Overlap | Gap::None => {}
            Gap::Exponent => self.text.push('^'),
            Gap::Word => self.end_word(),
            Gap::Line if first.is_lowercase() && self.ends_with_hyphenation() => {
                // The hyphen in `--error-exitcode` or `state-of-the-art` is no typesetter's.
                if self
                    .text
                    .rsplit([' ', '\n'])
                    .next()
                    .is_some_and(|word| word.matches('-').count() == 1)
                {
                    self.text.pop();
                }
                self.owes_line_break = true;
            }
            Gap::Line => self.end_line("\n"),
            Gap::Paragraph => self.end_line("\n\n"),
        }
        for letter in letters.chars() {
            match letter {
                '!'..='~' => self.text.push(letter),
                _ if letter.is_whitespace() => self.end_word(),
                _ if letter.is_control() => {}
                '\u{ad}' => self.text.push('-'),
                // Ligatures, presentation forms, and the radicals that fonts confuse with ideographs.
                '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{2f00}'..='\u{2fd5}' => {
                    self.text.extend(letter.nfkc());
                }
                _ => self.text.push(letter),
            }
        }
    }

    pub fn finish(self) -> String {
        let mut text = String::with_capacity(self.text.len() + 1);
        for line in self.text.trim().lines() {
            push_in_reading_order(&mut text, line);
            text.push('\n');
        }
        text
    }

    fn gap(&self, previous: Placement, next: Placement, letter: char) -> Gap {
        let offset = next.origin - previous.origin;
        let size = previous.size.max(next.size);
        let rise = previous.direction.cross(offset) / size;
        let shift = rise.abs();
        let space = (previous.direction.dot(offset) - previous.width) / size;
        let is_unspaced = is_ideograph(letter) && self.text.ends_with(is_ideograph);
        let word_gap = if is_unspaced { IDEOGRAPH_GAP } else { WORD_GAP };
        let is_spaced =
            space > word_gap || space < -STEP_BACK || (self.follows_space && space.abs() > KERNING);
        let ends_superscript =
            rise < -SCRIPT_SHIFT && previous.size < 0.9 * next.size && letter.is_alphanumeric();
        let starts_superscript = rise > SCRIPT_SHIFT && next.size < 0.9 * previous.size;
        if shift > PARAGRAPH_SHIFT {
            Gap::Paragraph
        } else if shift > LINE_SHIFT || previous.direction.dot(next.direction) < 0.7 {
            Gap::Line
        } else if is_spaced || ends_superscript {
            Gap::Word
        } else if starts_superscript
            && letter.is_ascii_digit()
            && self.text.ends_with(|last: char| last.is_ascii_digit())
        {
            Gap::Exponent
        } else if space < -0.2 {
            Gap::Overlap
        } else {
            Gap::None
        }
    }

    /// Joins `letter` with the one before it, if either is an accent that was drawn on the other.
    fn add_accented(&mut self, letter: char) -> bool {
        let Some(last) = self.text.chars().next_back() else {
            return false;
        };
        let dotted = |base| if base == 'ı' { 'i' } else { base };
        let join = |base, accent| compose(dotted(base), combining(accent)?);
        let Some(joined) = join(letter, last).or_else(|| join(last, letter)) else {
            return false;
        };
        self.text.pop();
        self.text.push(joined);
        true
    }

    fn ends_with_hyphenation(&self) -> bool {
        self.text
            .strip_suffix('-')
            .is_some_and(|stem| stem.ends_with(char::is_alphabetic))
    }

    fn end_word(&mut self) {
        if self.owes_line_break {
            self.end_line("\n");
        } else if !self.text.ends_with([' ', '\n']) {
            self.text.push(' ');
        }
    }

    fn end_line(&mut self, ending: &str) {
        self.owes_line_break = false;
        self.text.truncate(self.text.trim_end().len());
        self.text.push_str(ending);
    }
}

fn combining(accent: char) -> Option<char> {
    Some(match accent {
        '`' => '\u{300}',
        'ˆ' => '\u{302}',
        'ˇ' => '\u{30c}',
        '´' | '˜' | '¯' | '˘' | '˙' | '¨' | '˚' | '˝' | '¸' | '˛' => {
            accent.nfkd().last()?
        }
        _ => return None,
    })
}

fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}') && !letter.is_numeric()
}

/// Hebrew and Arabic are drawn from the left like all else, so each stretch of them is turned round.
fn push_in_reading_order(text: &mut String, mut line: &str) {
    while let Some(start) = line.find(is_right_to_left) {
        let (before, rest) = line.split_at(start);
        let stretch = rest
            .split(|c: char| c.is_alphanumeric() && !is_right_to_left(c))
            .next()
            .unwrap_or(rest);
        let stretch = stretch.trim_end_matches(|c| !is_right_to_left(c));
        text.push_str(before);
        text.extend(stretch.chars().rev());
        line = &rest[stretch.len()..];
    }
    text.push_str(line);
}
