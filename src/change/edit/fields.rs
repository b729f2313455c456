//! From the loose arguments that callers give to an edit of one kind.

use super::by_line::{LineEdit, LineTarget};
use super::by_name::{InsertSide, NamedAction, NamedEdit};
use super::kinds::Edit;
use crate::change::replace::{MatchOptions, TextEdit, WantedPlaces, Within};
use crate::content::span::Span;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg_name, flag};

/// One edit as flags, or an item of a JSON list, give it.
#[derive(Clone, Debug, Default)]
pub struct Fields {
    pub old: Option<Vec<u8>>,
    pub lines: Option<Span>,
    pub insert_after: Option<usize>,
    pub append: bool,
    /// The definition, section or key that is replaced or deleted.
    pub name: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    pub new: Option<Vec<u8>>,
    pub delete: bool,
    pub selectors: Selectors,
}

/// The arguments that only an edit with an old text has.
#[derive(Clone, Debug, Default)]
pub struct Selectors {
    pub all: bool,
    pub count: Option<usize>,
    pub near: Option<usize>,
    pub word: bool,
    pub regex: bool,
    pub code: bool,
    pub within: Within,
}

/// How an edit finds its place.
enum Locator {
    Text(Vec<u8>),
    Lines(LineTarget),
    Name(String),
    Beside(InsertSide, String),
}

impl Locator {
    /// The argument that gives it.
    fn argument(&self) -> Phrase {
        match self {
            Self::Name(_) => "an edit by name".into(),
            Self::Beside(InsertSide::Before, _) => arg_name("before"),
            Self::Beside(InsertSide::After, _) => arg_name("after"),
            Self::Text(_) => arg_name("old"),
            Self::Lines(LineTarget::Replace(_)) => arg_name("lines"),
            Self::Lines(LineTarget::After(_)) => arg_name("insert_after"),
            Self::Lines(LineTarget::End) => arg_name("append"),
        }
    }

    fn only_inserts(&self) -> bool {
        matches!(
            self,
            Self::Lines(LineTarget::After(_) | LineTarget::End) | Self::Beside(..)
        )
    }
}

impl Fields {
    /// Whether some field says where to edit.
    pub fn has_locator(&self) -> bool {
        !self.locators().is_empty()
    }

    /// The edit that they stand for. An argument that its kind does not take is a usage error.
    ///
    /// `incomplete` is the code for fields that make no edit at all.
    pub fn into_edit(self, incomplete: Code) -> Result<Edit> {
        let locator = self.locator(incomplete)?;
        if self.delete && locator.only_inserts() {
            return Err(does_not_go_with("delete", locator.argument()));
        }
        if !matches!(locator, Locator::Text(_)) {
            self.selectors.require_none(locator.argument())?;
        }
        let new = match (self.new, self.delete) {
            (Some(_), true) => return Err(does_not_go_with("delete", arg_name("new"))),
            (Some(new), false) => new,
            (None, true) => Vec::new(),
            (None, false) => {
                let give = phrase!["give the new text as ", arg_name("new")];
                return Err(incomplete.error(phrase![give, ", or remove with ", flag("delete")]));
            }
        };
        Ok(match locator {
            Locator::Text(old) => {
                let edit = TextEdit::new(old, new, self.selectors.match_options()?)?;
                Edit::Text(Box::new(edit))
            }
            Locator::Lines(target) => Edit::Lines(LineEdit { target, new }),
            Locator::Name(name) if self.delete => {
                Edit::Named(NamedEdit::new(name, NamedAction::Delete)?)
            }
            Locator::Name(name) => Edit::Named(NamedEdit::new(name, NamedAction::Replace(new))?),
            Locator::Beside(side, name) => {
                Edit::Named(NamedEdit::new(name, NamedAction::Insert(side, new))?)
            }
        })
    }

    fn locator(&self, incomplete: Code) -> Result<Locator> {
        let mut locators = self.locators().into_iter();
        match (locators.next(), locators.next()) {
            (Some(only), None) => Ok(only),
            (Some(first), Some(second)) => Err(incomplete.error(phrase![
                first.argument(),
                " and ",
                second.argument(),
                " are two kinds of edit; give one"
            ])),
            (None, _) => Err(incomplete.error("no edit was given").hint(phrase![
                "give ",
                arg_name("old"),
                " and ",
                arg_name("new"),
                ", or ",
                arg_name("lines"),
                ", or ",
                arg_name("edits")
            ])),
        }
    }

    fn locators(&self) -> Vec<Locator> {
        let mut locators = Vec::new();
        locators.extend(self.old.clone().map(Locator::Text));
        locators.extend(self.lines.map(LineTarget::Replace).map(Locator::Lines));
        locators.extend(self.insert_after.map(LineTarget::After).map(Locator::Lines));
        if self.append {
            locators.push(Locator::Lines(LineTarget::End));
        }
        locators.extend(self.name.clone().map(Locator::Name));
        for (side, name) in [
            (InsertSide::Before, &self.before),
            (InsertSide::After, &self.after),
        ] {
            locators.extend(name.clone().map(|name| Locator::Beside(side, name)));
        }
        locators
    }
}

impl Selectors {
    pub(super) fn match_options(&self) -> Result<MatchOptions> {
        let wanted = match (self.near, self.count, self.all) {
            (None, None, false) => WantedPlaces::One,
            (None, None, true) => WantedPlaces::All,
            (None, Some(count), _) => WantedPlaces::Exactly(count),
            (Some(_), Some(_), _) => return Err(does_not_go_with("near", arg_name("count"))),
            (Some(_), None, true) => return Err(does_not_go_with("near", arg_name("all"))),
            (Some(_), None, false) if matches!(self.within, Within::Lines(_)) => {
                return Err(does_not_go_with("near", "an address with lines"));
            }
            (Some(line), None, false) => WantedPlaces::Nearest(line),
        };
        Ok(MatchOptions {
            wanted,
            within: self.within.clone(),
            word: self.word,
            regex: self.regex,
            code: self.code,
        })
    }

    /// Fails if any is given, since they do not go with `other`.
    pub(super) fn require_none(&self, other: impl Into<Phrase>) -> Result<()> {
        let given = [
            ("all", self.all),
            ("count", self.count.is_some()),
            ("near", self.near.is_some()),
            ("word", self.word),
            ("regex", self.regex),
            ("code", self.code),
            ("in", self.within != Within::File),
        ];
        let Some((name, _)) = given.into_iter().find(|(_, is_given)| *is_given) else {
            return Ok(());
        };
        let hint = phrase!["it is for an edit that has ", arg_name("old")];
        Err(does_not_go_with(name, other).hint(hint))
    }
}

fn does_not_go_with(name: &'static str, other: impl Into<Phrase>) -> Error {
    Code::Usage.error(phrase![arg_name(name), " does not go with ", other])
}
