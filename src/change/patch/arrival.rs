//! A file that a patch makes.

use bstr::ByteSlice;

use crate::change::parse::Section;
use crate::change::{ChangeOptions, Plan, Taken};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::{Kind, Links, Place};

/// A file that `section` adds, copies or moves to `place`.
pub(super) struct Arrival<'s> {
    pub place: Place,
    pub section: &'s Section,
    pub payload: Payload,
}

/// What an arriving file is made of.
pub(super) enum Payload {
    /// Its content, or the target of a link.
    Bytes(Vec<u8>),
    Moved(Taken),
}

impl Arrival<'_> {
    /// Puts the file in its place. Only a forced patch replaces what is there.
    pub fn plan(mut self, plan: &mut Plan, options: ChangeOptions) -> Result<()> {
        if !plan.is_vacant(&self.place)? {
            if !options.force {
                return Err(self.taken(plan));
            }
            if !self.section.is_link() {
                let workspace = plan.workspace();
                self.place = workspace.resolve_for_change(self.place.path(), Links::Follow)?;
            }
            require_replaceable(plan, &self.place)?;
        }
        let place = &self.place;
        match self.payload {
            Payload::Moved(taken) => plan.put(place, taken),
            Payload::Bytes(target) if self.section.is_link() => plan.link(place, &target),
            Payload::Bytes(bytes) => {
                plan.write(place, bytes)?;
                set_mode(plan, place, self.section)
            }
        }
    }

    /// The error for a place that is not vacant.
    fn taken(&self, plan: &mut Plan) -> Error {
        let place = &self.place;
        if let Payload::Bytes(bytes) = &self.payload
            && bytes.chars().any(char::is_alphanumeric)
            && matches!(plan.read(place), Ok(Some(present)) if present == *bytes)
        {
            return Code::NoMatch
                .error(format!("{place} exists already, with this very content"))
                .hint("the patch seems to be already applied")
                .detail("already_applied", true);
        }
        Code::Exists
            .error(format!("{place} exists"))
            .hint(phrase![flag("force"), " overwrites it"])
    }
}

/// Fails if what is at `place` is a folder, or a file that its mode protects.
pub(super) fn require_replaceable(plan: &Plan, place: &Place) -> Result<()> {
    match place.stat()? {
        Some(meta) if meta.kind == Kind::Dir => place.require_file(meta),
        _ => plan.require_unprotected(place),
    }
}

/// Plans the section's mode, if it has one. Of a mode, git knows only whether it is executable.
pub(super) fn set_mode(plan: &mut Plan, place: &Place, section: &Section) -> Result<()> {
    match section.mode {
        Some(mode) => plan.set_executable(place, mode & 0o100 != 0),
        None => Ok(()),
    }
}
