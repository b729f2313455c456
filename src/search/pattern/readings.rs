//! The ways in which a typed pattern can be read, in the order in which they are tried.
//!
//! People and models type ripgrep's regexes, GNU grep's, and plain code, and seldom say which.

use super::compiled::{Pattern, PatternOptions};
use super::gnu::{GnuSyntax, Translation, translate};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, flag};

/// A reading that the caller chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `-E`: our own regexes, which take in GNU's extended ones.
    Extended,
    /// `-G`
    Basic,
    /// `-F`
    Fixed,
    /// `-P`
    Perl,
}

/// One way to read all the patterns of a call. It is compiled only if it comes to be tried.
#[derive(Debug)]
pub struct Reading {
    regexes: Vec<String>,
    needs_perl: bool,
    /// What the caller must be told if this reading finds something.
    pub notice: Option<Phrase>,
}

impl Reading {
    fn of(regexes: Vec<String>) -> Self {
        Self {
            regexes,
            needs_perl: false,
            notice: None,
        }
    }

    fn translated(translations: Vec<Translation>) -> Self {
        let needs_perl = translations.iter().any(|each| each.has_back_references);
        let mut regexes = Vec::new();
        for Translation { regex, .. } in translations {
            if needs_perl {
                regexes.push(with_perl_word_edges(&regex));
            } else {
                regexes.push(regex);
            }
        }
        Self {
            needs_perl,
            ..Self::of(regexes)
        }
    }

    fn with_notice(self, notice: impl Into<Phrase>) -> Self {
        Self {
            notice: Some(notice.into()),
            ..self
        }
    }

    pub fn compile(&self, options: PatternOptions) -> Result<Pattern> {
        if self.needs_perl {
            Pattern::perl(&self.regexes, options)
        } else {
            Pattern::new(&self.regexes, options)
        }
    }
}

/// The readings to try, until one finds something.
#[derive(Debug)]
pub struct Readings {
    /// Never empty.
    pub list: Vec<Reading>,
    /// The outcome if none does, for a pattern that is no valid regex.
    pub invalid: Option<Error>,
}

impl Readings {
    /// The one reading that the caller chose.
    pub fn chosen(patterns: &[String], dialect: Dialect) -> Self {
        let reading = match dialect {
            Dialect::Fixed => Reading::of(patterns.iter().map(|each| escape(each)).collect()),
            Dialect::Perl => Reading {
                needs_perl: true,
                ..Reading::of(patterns.to_vec())
            },
            Dialect::Basic => {
                let basic = |pattern: &String| translate(pattern, GnuSyntax::Basic);
                Reading::translated(patterns.iter().map(basic).collect())
            }
            Dialect::Extended => {
                let extended = |pattern: &String| match fault_in(pattern) {
                    Some(_) => translate(pattern, GnuSyntax::Extended),
                    None => untranslated(pattern.clone()),
                };
                Reading::translated(patterns.iter().map(extended).collect())
            }
        };
        Self {
            list: vec![reading],
            invalid: None,
        }
    }

    /// The one reading of a search to which a miss is an answer, so that no other can be tried.
    pub fn beyond_doubt(patterns: &[String]) -> Result<Self> {
        for pattern in patterns {
            let doubt = match fault_in(pattern) {
                Some(fault) => fault,
                None if escapes_any(pattern, "|") => {
                    format!(r"in '{pattern}', \| may mean 'or' or the character")
                }
                None => continue,
            };
            return Err(Code::InvalidPattern.error(doubt).hint(phrase![
                "choose a reading: ",
                flag("basic_regexp"),
                " (-G) for GNU grep's, ",
                flag("extended_regexp"),
                " (-E) for ripgrep's, ",
                flag("fixed_strings"),
                " (-F) for plain text"
            ]));
        }
        Ok(Self::chosen(patterns, Dialect::Extended))
    }

    /// Our reading if there is one, then GNU grep's, then for an invalid regex plain text.
    pub fn all(patterns: &[String]) -> Self {
        match patterns.iter().find_map(|pattern| fault_in(pattern)) {
            Some(fault) => Self::of_invalid(patterns, &fault),
            None => Self::of_valid(patterns),
        }
    }

    fn of_valid(patterns: &[String]) -> Self {
        let mut list = vec![Reading::of(patterns.to_vec())];
        let as_gnu = |pattern: &String| {
            gnu_reading(pattern).unwrap_or_else(|| untranslated(pattern.clone()))
        };
        let second = Reading::translated(patterns.iter().map(as_gnu).collect());
        if second.regexes != patterns {
            let mut changed = patterns.iter().zip(&second.regexes);
            if changed.any(|(typed, read)| typed != read && escapes_any(typed, "|")) {
                list[0].notice = Some(phrase![
                    r"\| was read as the character; for 'or', add ",
                    flag("basic_regexp")
                ]);
            }
            list.push(second.with_notice("nothing matched until it was read as GNU grep reads it"));
        }
        Self {
            list,
            invalid: None,
        }
    }

    fn of_invalid(patterns: &[String], fault: &str) -> Self {
        let mut as_gnu = Vec::new();
        let mut as_text = Vec::new();
        for pattern in patterns {
            let is_valid = fault_in(pattern).is_none();
            let last_resort = if is_valid {
                pattern.clone()
            } else {
                escape(pattern)
            };
            as_gnu.push(match gnu_reading(pattern) {
                Some(translation) if !is_valid || escapes_any(pattern, "|") => translation,
                _ => untranslated(last_resort.clone()),
            });
            as_text.push(last_resort);
        }
        let as_gnu = Reading::translated(as_gnu);
        let as_text = Reading::of(as_text);

        let mut list = Vec::new();
        let mut tried = "as plain text it matches nothing";
        if !same_regexes(&as_gnu.regexes, &as_text.regexes) {
            tried = "it matches nothing as GNU grep reads it or as plain text";
            list.push(as_gnu.with_notice(format!("{fault}, so it was read as GNU grep reads it")));
        }
        list.push(as_text.with_notice(format!("{fault}, so it was searched as plain text")));

        let mut invalid = Code::InvalidPattern.error(format!("{fault}, and {tried}"));
        let is_perl = |pattern: &String| {
            Pattern::perl(std::slice::from_ref(pattern), PatternOptions::default()).is_ok()
        };
        if patterns.iter().any(|pattern| has_perl_syntax(pattern)) && patterns.iter().all(is_perl) {
            invalid = invalid.hint(phrase![
                "for look-around and back-references, add ",
                flag("perl_regexp"),
                " (-P)"
            ]);
        }
        Self {
            list,
            invalid: Some(invalid),
        }
    }
}

/// `pattern` as GNU grep reads it, unless that cannot be what was meant.
fn gnu_reading(pattern: &str) -> Option<Translation> {
    // Whoever writes `a|b` or `f\(` knows our syntax, and a miss is then the answer.
    let has_bare_bar = characters(pattern).any(|character| character == ('|', false));
    if has_bare_bar && fault_in(pattern).is_none() {
        return None;
    }
    if escapes_any(pattern, "()+?{") && !escapes_any(pattern, "|") {
        return None;
    }
    for syntax in [GnuSyntax::BasicWithOurEscapes, GnuSyntax::Basic] {
        let translation = translate(pattern, syntax);
        if translation.regex == pattern {
            return None;
        }
        if let Some(matches_empty) = matches_empty_line(&translation) {
            // `\|\|` would match every line.
            return if matches_empty {
                None
            } else {
                Some(translation)
            };
        }
    }
    None
}

/// `None` for a translation that is no valid regex.
fn matches_empty_line(translation: &Translation) -> Option<bool> {
    if translation.has_back_references {
        let regex = with_perl_word_edges(&translation.regex);
        let pattern = Pattern::perl(&[regex], PatternOptions::default()).ok()?;
        return Some(pattern.matcher.is_match(b""));
    }
    Some(parse(&translation.regex).ok()?.properties().minimum_len() == Some(0))
}

fn untranslated(regex: String) -> Translation {
    Translation {
        regex,
        has_back_references: false,
    }
}

fn escape(text: &str) -> String {
    regex_syntax::escape(text)
}

fn parse(regex: &str) -> Result<regex_syntax::hir::Hir, Box<regex_syntax::Error>> {
    let mut parser = regex_syntax::ParserBuilder::new().utf8(false).build();
    parser.parse(regex).map_err(Box::new)
}

/// Whether two lists of regexes differ only in spelling.
fn same_regexes(first: &[String], second: &[String]) -> bool {
    let mut pairs = first.iter().zip(second);
    pairs.all(|(first, second)| parse(first).ok() == parse(second).ok())
}

/// Says why `pattern` is no regex of ours, if it is none.
fn fault_in(pattern: &str) -> Option<String> {
    let reason = match *parse(pattern).err()? {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        other => other.to_string(),
    };
    Some(format!("'{pattern}' is no valid regex ({reason})"))
}

/// The characters of a regex, each with whether a backslash escapes it.
fn characters(regex: &str) -> impl Iterator<Item = (char, bool)> {
    let mut rest = regex.chars();
    std::iter::from_fn(move || match rest.next()? {
        '\\' => Some((rest.next()?, true)),
        plain => Some((plain, false)),
    })
}

fn escapes_any(pattern: &str, wanted: &str) -> bool {
    characters(pattern).any(|(character, is_escaped)| is_escaped && wanted.contains(character))
}

fn has_perl_syntax(pattern: &str) -> bool {
    pattern.contains("(?") || escapes_any(pattern, "123456789Kk")
}

/// Respells `\<` and `\>`, which to PCRE2 are the characters themselves.
fn with_perl_word_edges(regex: &str) -> String {
    let mut respelt = String::new();
    for (character, is_escaped) in characters(regex) {
        match (character, is_escaped) {
            ('<', true) => respelt.push_str("[[:<:]]"),
            ('>', true) => respelt.push_str("[[:>:]]"),
            (_, true) => respelt.extend(['\\', character]),
            (_, false) => respelt.push(character),
        }
    }
    respelt
}
