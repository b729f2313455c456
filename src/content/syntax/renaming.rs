//! Changes that cannot break a file's syntax, which so need no parsing.

use std::path::Path;

use super::languages::Language;

/// Whether `new` is `old` with one name in the place of another, and neither is a keyword.
pub fn only_renames(path: &Path, old: &str, new: &str) -> bool {
    let Some(language) = Language::of(path, new) else {
        return false;
    };
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let (mut old, mut new, mut renaming) = (old.as_bytes(), new.as_bytes(), None);
    while old != new {
        let same = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let start = same
            - old[..same]
                .iter()
                .rev()
                .take_while(|byte| in_name(byte))
                .count();
        let [(from, old_rest), (to, new_rest)] = [old, new].map(|text| {
            text[start..].split_at(
                text[start..]
                    .iter()
                    .take_while(|byte| in_name(byte))
                    .count(),
            )
        });
        // Such a word may be an escape, a directive, a tag, a string's prefix or the end of a heredoc.
        let is_syntax = old[..start]
            .last()
            .is_some_and(|byte| b"\\#</".contains(byte))
            || old_rest.first().is_some_and(|byte| b"\"'#".contains(byte))
            || old[..start].ends_with(b"\n")
                && old_rest.first().is_none_or(u8::is_ascii_whitespace);
        if is_syntax
            || from.is_empty()
            || from == to
            || *renaming.get_or_insert((from, to)) != (from, to)
        {
            return false;
        }
        (old, new) = (old_rest, new_rest);
    }
    let is_name = |word: &[u8]| {
        word.first().is_some_and(|first| !first.is_ascii_digit())
            && !language.knows(&String::from_utf8_lossy(word))
    };
    renaming.is_none_or(|(from, to)| is_name(from) && is_name(to))
}

#[cfg(test)]
mod tests {
    use super::only_renames;

    #[test]
    fn only_a_name_for_a_name_is_spared_the_parser() {
        let verdict = |new: &str| {
            only_renames(
                "a.py".as_ref(),
                "def total(x):\n    return total(f'{x}')\n",
                new,
            )
        };
        assert!(verdict("def sum_up(x):\n    return sum_up(f'{x}')\n"));
        for other in ["class", "1st", "", "a b", "a("] {
            assert!(
                !verdict(&format!("def {other}(x):\n    return {other}(f'{{x}}')\n")),
                "{other}"
            );
        }
        assert!(!verdict("def total(x):\n    return total(g'{x}')\n"));
        assert!(!verdict("def total(x):\n    return total(f'{x}'\n"));
    }
}
