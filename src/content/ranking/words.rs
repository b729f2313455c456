//! Finding the words in prose and in identifiers.
//!
//! A loop that stops at the end of each word spends most of its time on branches that the processor
//! cannot foresee. So each step here goes over a whole piece of text, and does the same for every byte.

use std::ops::Range;

use bstr::ByteSlice;

/// About how many bytes are split at a time.
const PIECE_SIZE: usize = 2048;

/// What a character does in a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Letter {
    None,
    Lower,
    /// The lower-case `s`, which makes the plural of an acronym.
    S,
    Upper,
    /// A digit, or a letter that has no case.
    Caseless,
    /// Of a script that is written without spaces: a word by itself.
    Unspaced,
}

/// The words of `text`. `max_age`, `maxAge` and `HTTPServer` are two each.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    pieces(text).flat_map(words_of_piece)
}

/// `text` in pieces that part no character, and no word that is shorter than a piece.
fn pieces(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let may_be_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let continues_character = |byte: &&u8| (0x80..0xc0).contains(*byte);
        let mut end = PIECE_SIZE.min(text.len());
        end += text[end..]
            .iter()
            .take(PIECE_SIZE)
            .take_while(may_be_in_word)
            .count();
        end += text[end..]
            .iter()
            .take(3)
            .take_while(continues_character)
            .count();
        text.split_off(..end)
    })
}

fn words_of_piece(piece: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut letters: Vec<Letter> = piece.iter().copied().map(ascii_letter).collect();
    let wide = wide_characters(piece);
    for (bytes, character) in &wide {
        letters[bytes.clone()].fill(wide_letter(*character));
    }
    let padded = [&[Letter::None][..], &letters, &[Letter::None; 3]].concat();
    let mut has_edge: Vec<bool> = padded.array_windows().map(is_edge).collect();
    for (bytes, _) in &wide {
        has_edge[bytes.start + 1..bytes.end].fill(false);
    }

    let edges = kept(has_edge.into_iter().enumerate());
    let between_edges = edges.array_windows();
    kept(between_edges.map(|&[start, end]| (&piece[start..end], letters[start] != Letter::None)))
        .into_iter()
}

/// Whether a word starts or ends between the first two of these letters.
fn is_edge(&[previous, letter, next, after_next]: &[Letter; 4]) -> bool {
    let is_lower = |letter| matches!(letter, Letter::Lower | Letter::S);
    // The `s` of `URLs` makes no word with the capital before it.
    let is_capitalised = (next == Letter::Lower) | ((next == Letter::S) & is_lower(after_next));
    let is_new_capital = (letter == Letter::Upper) & ((previous != Letter::Upper) | is_capitalised);
    let is_unspaced = (previous == Letter::Unspaced) | (letter == Letter::Unspaced);
    ((previous == Letter::None) != (letter == Letter::None)) | is_new_capital | is_unspaced
}

/// The items that are marked as wanted. Each is written, and an unwanted one is then written over.
fn kept<T: Clone + Default>(marked: impl ExactSizeIterator<Item = (T, bool)>) -> Vec<T> {
    let mut items = vec![T::default(); marked.len()];
    let mut count = 0;
    for (item, is_wanted) in marked {
        items[count] = item;
        count += usize::from(is_wanted);
    }
    items.truncate(count);
    items
}

fn ascii_letter(byte: u8) -> Letter {
    match byte {
        b's' => Letter::S,
        b'a'..=b'z' => Letter::Lower,
        b'A'..=b'Z' => Letter::Upper,
        b'0'..=b'9' => Letter::Caseless,
        _ => Letter::None,
    }
}

/// The characters outside ASCII, each with its bytes.
fn wide_characters(piece: &[u8]) -> Vec<(Range<usize>, char)> {
    let mut wide = Vec::new();
    let first = piece.find_non_ascii_byte().unwrap_or(piece.len());
    for (start, end, character) in piece[first..].char_indices() {
        if !character.is_ascii() {
            wide.push((first + start..first + end, character));
        }
    }
    wide
}

fn wide_letter(character: char) -> Letter {
    match character {
        _ if !character.is_alphanumeric() => Letter::None,
        // Thai, kana, Han and Hangul.
        '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' => {
            Letter::Unspaced
        }
        _ if character.is_lowercase() => Letter::Lower,
        _ if character.is_uppercase() => Letter::Upper,
        _ => Letter::Caseless,
    }
}

/// The words of Markdown, apart from those in the targets of links.
pub fn words_of_markdown(markdown: &str) -> impl Iterator<Item = &[u8]> {
    markdown.split("](").enumerate().flat_map(|(index, piece)| {
        let text = match piece.split_once(')') {
            Some((_, after_target)) if index > 0 => after_target,
            _ => piece,
        };
        words(text.as_bytes())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_in_identifiers_but_not_in_link_targets() {
        let text = "See [maxAge](https://example.org/x), max_size HTTPServer URLs 重试";
        let words: Vec<_> = words_of_markdown(text)
            .map(String::from_utf8_lossy)
            .collect();
        assert_eq!(
            words,
            [
                "See", "max", "Age", "max", "size", "HTTP", "Server", "URLs", "重", "试"
            ]
        );
    }

    #[test]
    fn a_long_text_has_the_words_of_its_parts() {
        let part = [
            "GrößeÄnderung—x86".as_bytes(),
            b"\xff",
            "重试ok ".as_bytes(),
        ]
        .concat();
        let expected = ["Größe", "Änderung", "x86", "重", "试", "ok"].map(str::as_bytes);
        let text = part.repeat(PIECE_SIZE);
        assert!(words(&text).eq(expected.repeat(PIECE_SIZE)));

        let unbroken = "重".repeat(3 * PIECE_SIZE);
        assert!(words(unbroken.as_bytes()).eq(["重".as_bytes()].repeat(3 * PIECE_SIZE)));
    }
}
