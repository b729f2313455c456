//! Finding symbols by the names that people write for them.

use std::fmt::Display;

use super::{Kind, Outline, Symbol};
use crate::error::{Code, Error, Result};

const SUGGESTIONS: usize = 5;

impl Outline {
    /// Every definition of `name`, in order and none inside another; `file` is for the error.
    ///
    /// A name may be bare (`total`), qualified in any language's way (`Cart.total`, `Cart::total`,
    /// `Cart#total`), or a heading.
    pub fn find(&self, name: &str, file: impl Display) -> Result<Vec<&Symbol>> {
        let matching = |test: &dyn Fn(&Symbol) -> bool| {
            Some(
                self.symbols
                    .iter()
                    .filter(|symbol| test(symbol))
                    .collect::<Vec<_>>(),
            )
            .filter(|found| !found.is_empty())
        };
        let (path, anchor) = (segments(bare(name)), slug(name));
        let mut found = matching(&|symbol| {
            [&*symbol.name, &symbol.qualified_name, &symbol.signature].contains(&name)
        })
        .or_else(|| {
            matching(&|symbol| match symbol.kind {
                Kind::Heading => !anchor.is_empty() && slug(&symbol.name) == anchor,
                _ => !path.is_empty() && segments(&symbol.qualified_name).ends_with(&path),
            })
        })
        .ok_or_else(|| self.unknown(name, file))?;
        // A prototype or a field that shares a function's name is not what was asked for.
        let is_minor = |symbol: &Symbol| symbol.kind == Kind::Prototype || !symbol.is_major();
        if !found.iter().all(|symbol| is_minor(symbol)) {
            found.retain(|symbol| !is_minor(symbol));
        }
        found.dedup_by(|later, earlier| later.end_line <= earlier.end_line);
        Ok(found)
    }

    /// Like [`find`](Self::find), or else the headings that have these words. Too loose to place a change.
    pub fn find_loosely(&self, name: &str, file: impl Display) -> Result<Vec<&Symbol>> {
        self.find(name, file).or_else(|unknown| {
            let fits =
                |symbol: &&Symbol| symbol.kind == Kind::Heading && has_words(&symbol.name, name);
            Some(self.symbols.iter().filter(fits).collect::<Vec<_>>())
                .filter(|found| !found.is_empty())
                .ok_or(unknown)
        })
    }

    fn unknown(&self, name: &str, file: impl Display) -> Error {
        let error = Code::NotFound.error(format!(
            "{file}: no definition or heading is named `{name}`"
        ));
        let wanted = name.to_lowercase();
        let last = segments(&wanted).pop().unwrap_or_default();
        let likeness = |symbol: &Symbol| {
            let own = symbol.name.to_lowercase();
            let whole = strsim::normalized_damerau_levenshtein(
                &wanted,
                &symbol.qualified_name.to_lowercase(),
            );
            let part = if own.contains(last) { 0.5 } else { 0.0 };
            whole + part + strsim::normalized_damerau_levenshtein(last, &own)
        };
        let mut ranked: Vec<_> = self
            .symbols
            .iter()
            .map(|symbol| (likeness(symbol), symbol))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut closest: Vec<_> = ranked
            .iter()
            .map(|(_, symbol)| symbol.qualified_name.as_str())
            .collect();
        closest.dedup();
        closest.truncate(SUGGESTIONS);
        if closest.is_empty() {
            error
        } else {
            error.hint(format!("closest: {}", closest.join(", ")))
        }
    }
}

/// `total` for `def total()`, and `Cart.total` for Go's `(*Cart).total`, give or take punctuation.
fn bare(name: &str) -> &str {
    let name = name.trim().trim_end_matches("()");
    if name.contains("operator") {
        name
    } else {
        name.rsplit(' ').next().unwrap_or(name)
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split(['.', ':', '#', '\\', '(', ')', '*'])
        .filter(|segment| !segment.is_empty())
        .collect()
}

/// A heading's letters and digits, so that `#getting-started` finds "Getting Started!".
fn slug(heading: &str) -> String {
    heading
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Whether `words` stand in `heading` as whole words, in any letter case.
pub fn has_words(heading: &str, words: &str) -> bool {
    let (heading, words) = (heading.to_lowercase(), words.to_lowercase());
    let is_inner = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone = |at: usize| {
        !heading[..at].ends_with(is_inner) && !heading[at + words.len()..].starts_with(is_inner)
    };
    !words.is_empty()
        && heading
            .match_indices(&words)
            .any(|(at, _)| stands_alone(at))
}
