//! Finding the words in prose and in identifiers.

/// What a character does in a word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Letter {
    None,
    Lower,
    Upper,
    /// A digit, or a letter that has no case.
    Caseless,
    /// Of a script that is written without spaces: a word by itself.
    Unspaced,
}

/// The words of `text`. `max_age`, `maxAge` and `HTTPServer` are two each.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, mut previous) = loop {
            let (letter, length) = letter_at(text, at)?;
            at += length;
            if letter != Letter::None {
                break (at - length, letter);
            }
        };
        while let Some((letter, length)) = letter_at(text, at) {
            let goes_on = match (previous, letter) {
                (Letter::Unspaced, _) | (_, Letter::None | Letter::Unspaced) => false,
                (Letter::Upper, Letter::Upper) => !starts_lowercase_word(&text[at + length..]),
                (_, Letter::Upper) => false,
                _ => true,
            };
            if !goes_on {
                break;
            }
            previous = letter;
            at += length;
        }
        Some(&text[start..at])
    })
}

/// Whether what follows a capital makes a word with it. The `s` of `URLs` does not.
fn starts_lowercase_word(rest: &[u8]) -> bool {
    match rest {
        [b's', after @ ..] => after.first().is_some_and(u8::is_ascii_lowercase),
        _ => rest.first().is_some_and(u8::is_ascii_lowercase),
    }
}

/// The character at byte `at`, and its length.
#[inline]
fn letter_at(text: &[u8], at: usize) -> Option<(Letter, usize)> {
    Some(match *text.get(at)? {
        b'a'..=b'z' => (Letter::Lower, 1),
        b'A'..=b'Z' => (Letter::Upper, 1),
        b'0'..=b'9' => (Letter::Caseless, 1),
        0..=0x7f => (Letter::None, 1),
        _ => wide_letter(&text[at..]),
    })
}

fn wide_letter(text: &[u8]) -> (Letter, usize) {
    let (character, length) = bstr::decode_utf8(text);
    let letter = match character {
        Some(c) if !c.is_alphanumeric() => Letter::None,
        // Thai, kana, Han and Hangul.
        Some('\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}') => {
            Letter::Unspaced
        }
        Some(c) if c.is_lowercase() => Letter::Lower,
        Some(c) if c.is_uppercase() => Letter::Upper,
        Some(_) => Letter::Caseless,
        None => Letter::None,
    };
    (letter, length)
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
}
