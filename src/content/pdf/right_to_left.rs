//! Hebrew and Arabic, from the order in which they stand on the page to that in which they are read.

use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};

const BRACKETS: [(char, char); 4] = [('(', ')'), ('[', ']'), ('{', '}'), ('«', '»')];

pub(super) fn is_right_to_left(letter: char) -> bool {
    letter >= '\u{590}' && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Whether most letters of `text` are read from the right.
pub(super) fn runs_leftwards(text: impl Iterator<Item = char>) -> bool {
    let mut balance = 0;
    for letter in text {
        if is_right_to_left(letter) {
            balance += 1;
        } else if letter.is_alphabetic() {
            balance -= 1;
        }
    }
    balance > 0
}

/// `visual`, which lists its characters from the left, in the order of reading. The algorithm that
/// puts text into visual order also undoes that, with numbers and Latin words left as they are.
pub(super) fn in_reading_order(visual: &str, is_leftwards: bool) -> String {
    let base = if is_leftwards {
        Level::rtl()
    } else {
        Level::ltr()
    };
    let levels =
        ParagraphBidiInfo::new(visual, Some(base)).reordered_levels_per_char(0..visual.len());
    let from_left: Vec<char> = visual.chars().collect();
    let order = ParagraphBidiInfo::reorder_visual(&levels);
    let letter_at = |position: usize| order.get(position).map_or(' ', |index| from_left[*index]);

    let mut text = String::with_capacity(visual.len());
    for (position, index) in order.iter().enumerate() {
        let mut letter = from_left[*index];
        if levels[*index].is_rtl() {
            let before = letter_at(position.wrapping_sub(1));
            letter = facing_its_words(before, letter, letter_at(position + 1));
        }
        text.push(letter);
    }
    text
}

/// Some PDFs give a mirrored bracket by its meaning and others by its shape, so its neighbours decide.
fn facing_its_words(before: char, letter: char, after: char) -> char {
    let is_in = |(opening, closing): &&(char, char)| letter == *opening || letter == *closing;
    let Some(&(opening, closing)) = BRACKETS.iter().find(is_in) else {
        return letter;
    };
    if after.is_alphanumeric() {
        opening
    } else if !before.is_whitespace() {
        closing
    } else {
        letter
    }
}
