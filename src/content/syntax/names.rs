//! The ways in which people write a symbol's name.

use super::symbol::{Symbol, SymbolKind, TITLE_SEPARATOR};

/// How many names are suggested for one that is unknown.
const SUGGESTIONS: usize = 5;

/// How many bytes of a name count towards its likeness with others.
const LONGEST_COMPARED: usize = 100;

impl Symbol {
    /// Whether `name` is this symbol's: bare (`total`), or qualified in any language's way
    /// (`Cart.total`, `Cart::total`, `Cart#total`), maybe behind words of its signature (`def total`).
    /// A heading also goes by its anchor.
    pub fn is_named(&self, name: &str) -> bool {
        if self.is_spelled(name) {
            return true;
        }
        match self.kind {
            SymbolKind::Heading => {
                let anchor = slug(name);
                !anchor.is_empty() && slug(&self.name) == anchor
            }
            SymbolKind::Test => {
                let before = self.qualified_name.strip_suffix(name);
                let path = segments(name);
                before.is_some_and(|before| before.ends_with(TITLE_SEPARATOR))
                    || path.len() > 1 && titles(&self.qualified_name).ends_with(&path)
            }
            SymbolKind::Key => {
                let before = self.qualified_name.strip_suffix(name);
                before.is_some_and(|before| before.ends_with('.'))
            }
            _ => {
                let (lead, bare) = split_lead(name);
                let bare = bare.replace(".prototype.", ".").replace("::$", "::");
                let path = segments(&bare);
                // Other words than its own make `handles add` a title, and no name for `add`.
                let is_own = |word| has_words(self.signature_before_parameters(), word);
                !path.is_empty()
                    && segments(&self.qualified_name).ends_with(&path)
                    && lead.split_whitespace().all(is_own)
            }
        }
    }

    fn signature_before_parameters(&self) -> &str {
        let end = self.signature.find(&format!("{}(", self.name));
        &self.signature[..end.unwrap_or(self.signature.len())]
    }

    /// Whether `name` is exactly what an outline gives for this symbol.
    pub(super) fn is_spelled(&self, name: &str) -> bool {
        self.name == name || self.qualified_name == name || self.signature == name
    }
}

/// The word that a file must hold to define `name`: `total` for `Cart.total`, `steps` for `steps[0]`.
pub fn last_name(name: &str) -> &str {
    let (_, mut bare) = split_lead(name);
    while let Some((list, index)) = bare
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once('['))
        && index.parse::<usize>().is_ok()
    {
        bare = list;
    }
    let last = segments(bare).pop().unwrap_or(name);
    let mut unquoted = last.rsplit(['"', '\'']);
    unquoted
        .find(|part| !matches!(*part, "" | "]"))
        .unwrap_or(last)
}

/// The qualified names of the few `symbols` that are most like `name`, best first.
pub fn closest<'a>(name: &str, symbols: impl Iterator<Item = &'a Symbol>) -> Vec<String> {
    // Comparing takes time in proportion to both lengths.
    let wanted = name[..name.floor_char_boundary(LONGEST_COMPARED)].to_lowercase();
    let last = segments(&wanted).pop().unwrap_or_default();
    let likeness = |symbol: &Symbol| {
        let own = symbol.name.to_lowercase();
        let qualified = symbol.qualified_name.to_lowercase();
        let bonus = if own.contains(last) { 0.5 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&wanted, &qualified)
            + strsim::normalized_damerau_levenshtein(last, &own)
            + bonus
    };
    let mut ranked: Vec<_> = symbols.map(|symbol| (likeness(symbol), symbol)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut names = Vec::new();
    for (_, symbol) in ranked {
        if names.len() == SUGGESTIONS {
            break;
        }
        if !names.contains(&symbol.qualified_name) {
            names.push(symbol.qualified_name.clone());
        }
    }
    names
}

/// Whether `words` stand in `heading` as whole words, in any letter case.
pub fn has_words(heading: &str, words: &str) -> bool {
    let heading = heading.to_lowercase();
    let words = words.to_lowercase();
    let mut places = heading.match_indices(&words);
    !words.is_empty() && places.any(|(at, _)| is_whole_word(&heading, at, at + words.len()))
}

/// Whether no letter, digit or underscore touches the text from `start` to `end`.
pub(super) fn is_whole_word(text: &str, start: usize, end: usize) -> bool {
    !text[..start].ends_with(is_word_char) && !text[end..].starts_with(is_word_char)
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `def` and `total` for `def total()`. An operator's name holds spaces of its own.
fn split_lead(name: &str) -> (&str, &str) {
    let name = name.trim().trim_end_matches("()");
    match name.rsplit_once(' ') {
        Some(parts) if !name.contains("operator") => parts,
        _ => ("", name),
    }
}

/// The parts of a qualified name, whatever stands between them, as in Go's `(*Cart).total`.
fn segments(path: &str) -> Vec<&str> {
    let parts = path.split(['.', ':', '#', '\\', '(', ')', '*']);
    parts.filter(|part| !part.is_empty()).collect()
}

fn titles(path: &str) -> Vec<&str> {
    path.split(TITLE_SEPARATOR).collect()
}

/// A heading's letters and digits, so that `#getting-started` finds "Getting Started!".
fn slug(heading: &str) -> String {
    let kept = heading.chars().filter(|c| c.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}
