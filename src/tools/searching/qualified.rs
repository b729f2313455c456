//! Patterns that are qualified names, such as `Cart.total`, which no line of the definition spells.

use crate::content::syntax::last_name;

/// The alternatives of some patterns, where all are names and some are qualified.
#[derive(Clone, Debug)]
pub struct QualifiedNames(Vec<String>);

impl QualifiedNames {
    /// `None` unless the patterns have the shape of `Cart.total`, `Cart\.total`, `Cart::total`,
    /// `Cart#total` or `Cart.total|report`.
    pub fn of(patterns: &[String]) -> Option<Self> {
        let mut names = Vec::new();
        for pattern in patterns {
            let plain = pattern.replace(r"\.", ".").replace(r"\|", "|");
            names.extend(plain.split('|').map(str::to_owned));
        }
        if names.iter().all(|name| is_name(name)) && names.iter().any(|name| is_qualified(name)) {
            return Some(Self(names));
        }
        None
    }

    pub fn all(&self) -> &[String] {
        &self.0
    }

    /// For each name, a regex that matches on the line of its definition.
    pub fn regexes(&self) -> Vec<String> {
        let regex = |name: &String| regex_syntax::escape(last_name(name));
        self.0.iter().map(regex).collect()
    }

    /// The first whose owner is written as types are. `cart.total` is rather a use.
    pub fn first_of_a_type(&self) -> Option<&String> {
        let is_member = |name: &&String| is_qualified(name) && name.starts_with(char::is_uppercase);
        self.0.iter().find(is_member)
    }
}

fn is_name(text: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let dotted = text.trim_end_matches(['?', '!']).replace("::", ".");
    let mut parts = dotted.split(['.', '#']);
    parts.all(|part| !part.is_empty() && part.chars().all(is_letter))
}

fn is_qualified(name: &str) -> bool {
    last_name(name) != name
}
