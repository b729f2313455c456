//! The rungs of the ladder: what a match has overlooked.

use super::characters::Characters;

/// Which blanks round whole lines may differ, from strict to loose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Blanks {
    Exact,
    Trailing,
    /// Trailing ones too.
    Indentation,
}

/// What had to be overlooked for the old text to match. Ordered from strict to loose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rung {
    /// Each old line came behind its number.
    pub(super) line_numbers: bool,
    pub(super) characters: Characters,
    pub(super) blanks: Blanks,
}

impl Rung {
    pub const EXACT: Self = Self::new(Characters::Exact, Blanks::Exact);

    pub(super) const fn new(characters: Characters, blanks: Blanks) -> Self {
        Self {
            line_numbers: false,
            characters,
            blanks,
        }
    }

    /// The strictest rung on which two lines, without their endings, are the same.
    pub(super) fn between(a: &[u8], b: &[u8]) -> Option<Self> {
        let readings = [
            (Blanks::Exact, a, b),
            (Blanks::Trailing, a.trim_ascii_end(), b.trim_ascii_end()),
            (Blanks::Indentation, a.trim_ascii(), b.trim_ascii()),
        ];
        for (blanks, a, b) in readings {
            if a == b {
                return Some(Self::new(Characters::Exact, blanks));
            }
        }
        if a.is_ascii() && b.is_ascii() {
            return None;
        }
        for characters in [Characters::Accents, Characters::LookAlike] {
            for (blanks, a, b) in readings {
                if characters.are_equal(a, b) {
                    return Some(Self::new(characters, blanks));
                }
            }
        }
        None
    }

    /// The strictest rung that overlooks all that either does.
    pub(super) fn join(self, other: Self) -> Self {
        Self {
            line_numbers: self.line_numbers || other.line_numbers,
            characters: self.characters.max(other.characters),
            blanks: self.blanks.max(other.blanks),
        }
    }

    /// Whether the match is at another indentation, so that the new text is shifted.
    pub fn is_shifted(self) -> bool {
        self.blanks == Blanks::Indentation
    }

    /// What was overlooked, for a notice; `None` on the first rung.
    pub fn overlooked(self) -> Option<String> {
        let mut differences = Vec::new();
        if self.line_numbers {
            differences.push("pasted line numbers");
        }
        match self.characters {
            Characters::Exact => {}
            Characters::Accents => differences.push("the way accents are stored"),
            Characters::LookAlike => differences.push("look-alike quotes, dashes or spaces"),
        }
        match self.blanks {
            Blanks::Exact => {}
            Blanks::Trailing => differences.push("trailing blanks"),
            Blanks::Indentation => differences.push("indentation; the new text was re-indented"),
        }
        if differences.is_empty() {
            return None;
        }
        Some(differences.join(" and "))
    }
}
