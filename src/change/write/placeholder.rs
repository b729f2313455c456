//! Comments that stand in for text that the writer did not bother to repeat.

use std::collections::HashSet;

use bstr::ByteSlice;

const OPENERS: [&str; 12] = [
    "//", "#", "/*", "{/*", "<!--", "--", ";", "%", "(", "[", "...", "…",
];
/// Words for the part that is left out, for what it consists of, and for its fate.
const PART: [&str; 8] = [
    "rest",
    "remaining",
    "remainder",
    "existing",
    "previous",
    "other",
    "original",
    "everything",
];
const MATTER: [&str; 9] = [
    "code",
    "file",
    "methods",
    "functions",
    "implementation",
    "content",
    "class",
    "imports",
    "tests",
];
const FATE: [&str; 6] = [
    "unchanged",
    "same",
    "omitted",
    "unmodified",
    "untouched",
    "brevity",
];

/// The number and text of a line such as `// ... rest unchanged` that a shorter text has and the old one did not.
pub fn find_new(old: &[u8], new: &[u8]) -> Option<(usize, String)> {
    let shorter = new.len() < old.len() || new.lines().count() < old.lines().count();
    let lines = new.lines().map(<[u8]>::trim_ascii).zip(1..);
    let mut found = lines
        .take_while(|_| shorter)
        .filter(|(line, _)| is_placeholder(line))
        .peekable();
    found.peek()?;
    let known: HashSet<&[u8]> = old.lines().map(<[u8]>::trim_ascii).collect();
    found
        .find(|(line, _)| !known.contains(line))
        .map(|(line, number)| (number, line.to_str_lossy().into_owned()))
}

fn is_placeholder(line: &[u8]) -> bool {
    if line.len() > 160
        || !OPENERS
            .iter()
            .any(|opener| line.starts_with(opener.as_bytes()))
    {
        return false;
    }
    let line = line.to_str_lossy().to_lowercase();
    let filler = |word: &&str| ["", "the", "keep", "all", "of", "as", "for"].contains(word);
    let words: Vec<&str> = line
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !filler(word))
        .collect();
    let (Some(first), Some(last)) = (words.first(), words.last()) else {
        return false;
    };
    let tells_fate = words.iter().any(|word| FATE.contains(word));
    // A spread such as `...rest` is code.
    if line.contains("... ") || line.ends_with("...") || line.contains('…') {
        return tells_fate || PART.contains(first);
    }
    match words.len() {
        1 => *first == "unchanged" && !line.starts_with("..."),
        2..=4 if PART[..4].contains(first) && (MATTER.contains(last) || *last == "here") => true,
        2 if FATE.contains(first) => {
            MATTER.contains(last) || FATE.contains(last) || *last == "before"
        }
        count => count <= 8 && tells_fate && (PART.contains(first) || MATTER.contains(first)),
    }
}

#[cfg(test)]
mod tests {
    use super::is_placeholder;

    #[test]
    fn placeholders_are_told_from_code_and_ordinary_comments() {
        let placeholders = [
            "// ... rest of the code unchanged ...",
            "# ... existing code ...",
            "/* rest of file */",
            "<!-- rest unchanged -->",
            "# (other methods remain the same)",
            "// same as before",
            "// implementation omitted for brevity",
        ];
        let innocent = [
            "...rest,",
            "...",
            "# Loading...",
            "// the same lock guards both",
            "# REST API",
            "[...other, x]",
            "rest = same",
        ];
        assert_eq!(
            placeholders.map(|line| is_placeholder(line.as_bytes())),
            [true; 7]
        );
        assert_eq!(
            innocent.map(|line| is_placeholder(line.as_bytes())),
            [false; 7]
        );
    }
}
