//! What a walk left out.

use crate::error::Error;

/// How many gaps of each kind are kept by name.
const NAMED: usize = 5;

pub(super) enum Gap {
    Ignored(String),
    Unreadable(Box<Error>),
    Unfollowed(String),
}

/// The first few gaps of each kind, and the number of all.
#[derive(Debug, Default)]
pub struct Gaps {
    /// Folders first, each with a final slash.
    pub ignored: Vec<String>,
    pub ignored_count: usize,
    pub unreadable: Vec<Error>,
    pub unreadable_count: usize,
    /// Links that `follow` could not take: they lead out, nowhere, or back.
    pub unfollowed: Vec<String>,
    pub unfollowed_count: usize,
    /// The configuration has rules that hide paths. Whether it hid any is itself not to be told.
    pub may_deny: bool,
}

impl Gaps {
    pub(super) fn add(&mut self, gap: Gap) {
        match gap {
            Gap::Ignored(path) => {
                self.ignored_count += 1;
                self.ignored.push(path);
                self.ignored.sort_by_key(|path| !path.ends_with('/'));
                self.ignored.truncate(NAMED);
            }
            Gap::Unreadable(error) => {
                self.unreadable_count += 1;
                self.unreadable
                    .extend((self.unreadable_count <= NAMED).then_some(*error));
            }
            Gap::Unfollowed(path) => {
                self.unfollowed_count += 1;
                self.unfollowed
                    .extend((self.unfollowed_count <= NAMED).then_some(path));
            }
        }
    }
}
