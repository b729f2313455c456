//! Words that a hyphen parts at the end of a line.
//!
//! Nothing in a PDF tells `docker-compose` from `hyphen-ation`. A hyphen that stays costs a glance
//! and one that goes makes a false name, so it stays unless there is evidence against it.

use std::collections::BTreeSet;

const SOFT_HYPHEN: char = '\u{ad}';

/// Endings that are no words, and so never follow a real hyphen.
const ENDINGS: [&str; 30] = [
    "ally", "ance", "ary", "ate", "ated", "ation", "ations", "ble", "cal", "cally", "ence", "ent",
    "ers", "ful", "ing", "ings", "ity", "ized", "ment", "ments", "ness", "ous", "sion", "sions",
    "tion", "tional", "tions", "tive", "ture", "tures",
];
/// So many letters after the hyphen tell that `exact` is a form of `ex-actly`.
const TELLING_LETTERS: usize = 3;

/// Moves the rest of each parted word up to the line on which it begins.
pub(super) fn join_parted_words(text: &str) -> String {
    let evidence = WordSpellings::of(text);
    let mut joined = String::with_capacity(text.len());
    for mut line in text.lines() {
        if is_parted(&joined) && line.starts_with(char::is_lowercase) {
            joined.pop();
            let (tail, rest) = line.split_once(' ').unwrap_or((line, ""));
            let head = joined.rsplit([' ', '\n']).next().unwrap_or_default();
            if evidence.is_against_hyphen(head, tail) {
                joined.pop();
            }
            joined.push_str(tail);
            joined.push('\n');
            if rest.is_empty() {
                continue;
            }
            line = rest;
        }
        joined.push_str(line);
        joined.push('\n');
    }
    joined.replace(SOFT_HYPHEN, "-")
}

/// Whether the last line of `text` ends in a letter and a hyphen.
fn is_parted(text: &str) -> bool {
    let line = text.strip_suffix('\n').unwrap_or_default();
    line.strip_suffix(['-', '\u{2010}', SOFT_HYPHEN])
        .is_some_and(|stem| stem.ends_with(char::is_alphabetic))
}

/// What a page shows of how its words are spelled.
struct WordSpellings {
    /// In lower case, with the hyphens inside them.
    words: BTreeSet<String>,
    /// Soft hyphens only end lines. Some fonts call every hyphen soft.
    trusts_soft_hyphens: bool,
}

impl WordSpellings {
    fn of(text: &str) -> Self {
        let mut words = BTreeSet::new();
        if text.split_inclusive('\n').any(is_parted) {
            let all = text.split(|letter: char| !letter.is_alphabetic() && letter != '-');
            words.extend(all.map(str::to_lowercase));
        }
        let is_inside_line = |line: &str| line.trim_end_matches(SOFT_HYPHEN).contains(SOFT_HYPHEN);
        Self {
            words,
            trusts_soft_hyphens: !text.lines().any(is_inside_line),
        }
    }

    /// `head` ends with the hyphen.
    fn is_against_hyphen(&self, head: &str, tail: &str) -> bool {
        if head.ends_with(SOFT_HYPHEN) && self.trusts_soft_hyphens {
            return true;
        }
        // A typesetter adds no hyphen to an address, a path or an option.
        let stem = head.trim_end_matches(['-', '\u{2010}', SOFT_HYPHEN]);
        let stem = stem.trim_start_matches(['(', '[', '"', '“', '‘']);
        if !stem.chars().all(char::is_alphabetic) {
            return false;
        }
        let stem = stem.to_lowercase();
        let mut parts = tail.split(|letter: char| !letter.is_alphabetic());
        let ending = parts.next().unwrap_or_default();
        if self.words.contains(&format!("{stem}-{ending}")) {
            return false;
        }
        let mut start = stem;
        start.extend(ending.chars().take(TELLING_LETTERS));
        let next_word = self.words.range(start.clone()..).next();
        ENDINGS.contains(&ending) || next_word.is_some_and(|word| word.starts_with(&start))
    }
}
