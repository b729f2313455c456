//! One use of a name, and the order in which uses are listed.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;

use crate::content::syntax::last_name;
use crate::tools::searching::TextFlaw;

/// The words by which a method names its own object.
const OWN_OBJECT: [&str; 8] = [
    "self", "Self", "this", "$this", "cls", "static", "super", "super()",
];

/// One line that uses a name.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The bare name that is used.
    pub name: Arc<str>,
    pub path: Arc<[u8]>,
    pub line: usize,
    pub text: String,
    pub flaw: Option<TextFlaw>,
    pub kind: ReferenceKind,
    /// `cart` in `cart.total()`.
    pub receiver: Option<String>,
    pub holder: Option<Holder>,
}

/// From the least telling to the most, for a line that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ReferenceKind {
    Other,
    Import,
    Call,
}

/// The definition that a use is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    pub qualified_name: String,
    pub lines: RangeInclusive<usize>,
    /// The class or type that it is a member of.
    pub owner: Option<String>,
    /// The name by which it is called, if it can be.
    pub called_as: Option<Arc<str>>,
}

impl Reference {
    /// The heading of the group that it belongs to. A `self` is one receiver only within one class.
    pub fn group(&self) -> String {
        match (&self.receiver, self.own_class()) {
            (Some(receiver), Some(class)) => format!("{receiver} in {class}"),
            (Some(receiver), None) => receiver.clone(),
            (None, _) => "no receiver".to_owned(),
        }
    }

    /// The class, if the receiver is a method's own object.
    fn own_class(&self) -> Option<&str> {
        if !OWN_OBJECT.contains(&self.receiver.as_deref()?) {
            return None;
        }
        self.holder.as_ref()?.owner.as_deref()
    }

    /// Whether the receiver's name suggests the class `owner`: `Cart`, `self` in it, or `self.my_cart`.
    fn seems_to_be_on(&self, owner: &str) -> bool {
        let letters = |name: &str| name.replace('_', "").to_lowercase();
        match (self.own_class(), &self.receiver) {
            (Some(class), _) => class == owner,
            (None, Some(receiver)) => letters(last_name(receiver)).ends_with(&letters(owner)),
            (None, None) => false,
        }
    }
}

/// Brings the uses with one receiver together: first those that seem to be on `owner`, then the most frequent.
pub fn group_by_receiver(references: &mut [Reference], owner: &str) {
    let mut sizes = HashMap::<String, usize>::new();
    for reference in references.iter() {
        *sizes.entry(reference.group()).or_default() += 1;
    }
    references.sort_by_cached_key(|reference| {
        let group = reference.group();
        (
            !reference.seems_to_be_on(owner),
            Reverse(sizes[&group]),
            group,
        )
    });
}
