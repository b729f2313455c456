//! Prose that may name a tool's arguments.
//!
//! An argument is held as data, because a shell user needs `--offset 100` where a JSON caller
//! needs `offset=100`.

use std::fmt::{self, Display};

/// How the caller writes arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `--max-depth 2`
    Flags,
    /// `max_depth=2`
    Json,
}

/// Text for a notice, an error or a hint. Build one with [`phrase!`](crate::phrase!).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase(Vec<PhrasePart>);

/// A piece of a phrase. Arguments go by their JSON names.
#[derive(Clone, Debug, PartialEq, Eq)]
enum PhrasePart {
    Text(String),
    Flag(&'static str),
    Name(&'static str),
    Argument(&'static str, String),
}

/// Joins strings, phrases, [`flag`]s and [`arg`]s: `phrase!["add ", flag("force")]`.
#[macro_export]
macro_rules! phrase {
    ($($part:expr),+ $(,)?) => {
        $crate::phrase::Phrase::default()$(.and($part))+
    };
}

/// A switch, by its JSON name: `--no-ignore` or `no_ignore=true`.
pub fn flag(name: &'static str) -> Phrase {
    Phrase(vec![PhrasePart::Flag(name)])
}

/// An argument's name alone: `--max-depth` or `max_depth`.
pub fn arg_name(name: &'static str) -> Phrase {
    Phrase(vec![PhrasePart::Name(name)])
}

/// An argument with its value: `--offset 100` or `offset=100`.
pub fn arg(name: &'static str, value: impl Display) -> Phrase {
    Phrase(vec![PhrasePart::Argument(name, value.to_string())])
}

/// A number with its noun: `1 file`, `2 files`, `3 matches`, `4 entries`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    if count == "1" {
        format!("1 {noun}")
    } else {
        format!("{count} {}", plural(noun))
    }
}

fn plural(noun: &str) -> String {
    if let Some(stem) = noun.strip_suffix('y')
        && !stem.ends_with(['a', 'e', 'o'])
    {
        format!("{stem}ies")
    } else if noun.ends_with("ch") || noun.ends_with('s') {
        format!("{noun}es")
    } else {
        format!("{noun}s")
    }
}

/// The `named` ones of `count` things: `a, b and 3 more`.
pub fn some_of(named: &[String], count: usize) -> String {
    match count.saturating_sub(named.len()) {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// The first three of `total` names: `a, b, c and 4 more`.
pub fn some_names(names: impl Iterator<Item = impl Display>, total: usize) -> String {
    let named: Vec<String> = names.take(3).map(|name| name.to_string()).collect();
    some_of(&named, total)
}

impl Phrase {
    /// This phrase followed by another.
    #[must_use]
    pub fn and(mut self, more: impl Into<Phrase>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// Whether the phrase names the switch `name`.
    pub fn names_flag(&self, name: &'static str) -> bool {
        self.0.contains(&PhrasePart::Flag(name)) || self.0.contains(&PhrasePart::Name(name))
    }

    /// The text, with arguments written as the caller would write them.
    pub fn spell(&self, spelling: Spelling) -> String {
        self.0.iter().map(|part| part.spell(spelling)).collect()
    }
}

impl PhrasePart {
    fn spell(&self, spelling: Spelling) -> String {
        let long_flag = |name: &str| format!("--{}", name.replace('_', "-"));
        match (self, spelling) {
            (Self::Text(words), _) => words.clone(),
            (Self::Flag(name) | Self::Name(name), Spelling::Flags) => long_flag(name),
            (Self::Flag(name), Spelling::Json) => format!("{name}=true"),
            (Self::Name(name), Spelling::Json) => (*name).to_owned(),
            (Self::Argument(name, value), Spelling::Flags) => {
                format!("{} {}", long_flag(name), shell_word(value))
            }
            (Self::Argument(name, value), Spelling::Json) => format!("{name}={value}"),
        }
    }
}

/// Quotes `word` so that a shell reads it as one literal word.
pub fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-+=/.,:@%".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(vec![PhrasePart::Text(text)])
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(Spelling::Flags))
    }
}
