//! The glyphs of a page, in the order in which they were drawn.

use std::ops::Range;

use hayro_interpret::kurbo::{Point, Vec2};

/// Where a glyph stands on the page.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub origin: Point,
    /// Along the baseline, of length 1.
    pub direction: Vec2,
    pub width: f64,
    /// The length of an em.
    pub size: f64,
}

impl Placement {
    /// How far along its own direction the glyph begins.
    pub fn start(self) -> f64 {
        self.direction.dot(self.origin.to_vec2())
    }

    pub fn end(self) -> f64 {
        self.start() + self.width
    }

    /// How far `point` lies above the baseline.
    pub fn height_of(self, point: Point) -> f64 {
        self.direction.cross(point - self.origin)
    }

    /// A point in the middle of a lower-case letter.
    pub fn middle(self) -> Point {
        self.origin + self.direction * self.width / 2.0 + self.direction.turn_90() * self.size / 4.0
    }
}

/// One glyph, which stands for several letters if it is a ligature.
#[derive(Clone, Copy)]
pub(super) struct PlacedGlyph<'a> {
    /// In the order of reading.
    pub letters: &'a str,
    pub placement: Placement,
}

/// Glyphs with their letters in one string.
#[derive(Default)]
pub(super) struct Glyphs {
    letters: String,
    glyphs: Vec<(Range<usize>, Placement)>,
}

impl Glyphs {
    pub fn len(&self) -> usize {
        self.glyphs.len()
    }

    pub fn is_blank(&self) -> bool {
        self.letters.trim().is_empty()
    }

    pub fn push(&mut self, letters: &str, placement: Placement) {
        let start = self.letters.len();
        self.letters.push_str(letters);
        self.glyphs.push((start..self.letters.len(), placement));
    }

    /// Makes the glyphs from index `first` on into one that stands for `letters`.
    pub fn replace_from(&mut self, first: usize, letters: &str) {
        let Some((range, mut whole)) = self.glyphs.get(first).cloned() else {
            return;
        };
        for (_, part) in self.glyphs.drain(first..) {
            let end = whole.end().max(part.end());
            if part.start() < whole.start() {
                whole.origin -= whole.direction * (whole.start() - part.start());
            }
            whole.width = end - whole.start();
        }
        self.letters.truncate(range.start);
        self.push(letters, whole);
    }

    pub fn iter(&self) -> impl Iterator<Item = PlacedGlyph<'_>> {
        self.glyphs.iter().map(|(range, placement)| PlacedGlyph {
            letters: &self.letters[range.clone()],
            placement: *placement,
        })
    }
}
