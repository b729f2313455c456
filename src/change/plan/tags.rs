//! "Only if the file is still the one I saw."

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;

use crate::change::snapshot::{Detail, FileDigest, Snapshot};
use crate::content::summary::LARGEST_TAGGED;
use crate::content::text::Tag;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg};
use crate::workspace::{Place, Workspace};

/// `TAG`, or `PATH=TAG`.
#[derive(Clone, Debug)]
pub struct ExpectedTag {
    path: Option<PathBuf>,
    tag: Tag,
}

impl FromStr for ExpectedTag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (path, tag) = match text.rsplit_once('=') {
            Some((path, tag)) => (Some(path.into()), tag),
            None => (None, text),
        };
        let tag = tag.parse()?;
        Ok(Self { path, tag })
    }
}

/// Which of the caller's tags have been found to hold.
#[derive(Debug, Default)]
pub(super) struct TagChecks {
    /// The tag that came without a path, until the first file that is read claims it.
    unclaimed: Option<Tag>,
    /// Whether a tag came without a path.
    had_bare_tag: bool,
    /// Files that have the tag given, or need none.
    covered: BTreeSet<PathBuf>,
}

impl TagChecks {
    /// Checks the tags that name their files, whether or not those are to change.
    pub fn new(workspace: &Workspace, expected: &[ExpectedTag]) -> Result<Self> {
        let mut checks = Self::default();
        for ExpectedTag { path, tag } in expected {
            let Some(path) = path else {
                checks.unclaimed = Some(*tag);
                checks.had_bare_tag = true;
                continue;
            };
            let place = workspace.resolve(path)?;
            if let Some(meta) = place.stat()? {
                place.require_file(meta)?;
            }
            match Snapshot::take(&place, Detail::Content)?.digest() {
                Some(digest) => checks.verify(&place, *tag, digest)?,
                None => return Err(gone(*tag)),
            }
        }
        Ok(checks)
    }

    /// Checks a file that has just been read against the tag without a path, if that is still unclaimed.
    pub fn check(&mut self, place: &Place, digest: Option<FileDigest>) -> Result<()> {
        if let Some(digest) = digest
            && !self.covers(place)
            && let Some(tag) = self.unclaimed.take()
        {
            return self.verify(place, tag, digest);
        }
        Ok(())
    }

    fn verify(&mut self, place: &Place, tag: Tag, digest: FileDigest) -> Result<()> {
        if digest.tag() != tag {
            return Err(Code::Stale
                .error(format!("{place} has changed since it had the tag {tag}"))
                .hint("read it again, and make the change against what is there now"));
        }
        self.covered.insert(place.path().to_owned());
        Ok(())
    }

    pub fn waive(&mut self, place: &Place) {
        self.covered.insert(place.path().to_owned());
    }

    pub fn covers(&self, place: &Place) -> bool {
        self.covered.contains(place.path())
    }

    pub fn is_unclaimed(&self) -> bool {
        self.unclaimed.is_some()
    }

    /// Fails if a tag fits no file, or if one of the existing `files` that are to change lacks a tag
    /// that it should have: because tags are `required`, or because another file had a bare one.
    pub fn check_all_covered(&self, files: &[Place], required: bool) -> Result<()> {
        if let Some(tag) = self.unclaimed {
            return Err(gone(tag));
        }
        let Some(place) = files.iter().find(|place| !self.covers(place)) else {
            return Ok(());
        };
        if required {
            return Err(tag_required(place)?);
        }
        if self.had_bare_tag {
            return Err(Code::Usage
                .error("one tag was given, but several files would change")
                .hint(hint_for_several()));
        }
        Ok(())
    }
}

fn tag_required(place: &Place) -> Result<Error> {
    if place.stat()?.is_some_and(|meta| meta.size > LARGEST_TAGGED) {
        return Ok(Code::TagRequired.error(format!(
            "the configuration requires a tag to change {place}, which is too large to have one"
        )));
    }
    let hint = phrase![
        "read it, and pass the tag from the header as ",
        arg("tag", "TAG"),
        "; ",
        hint_for_several()
    ];
    Ok(Code::TagRequired
        .error(format!(
            "the configuration requires the tag of {place} to change it"
        ))
        .hint(hint))
}

fn hint_for_several() -> Phrase {
    phrase![
        "for several files, give ",
        arg("tag", "PATH=TAG"),
        " for each"
    ]
}

fn gone(tag: Tag) -> Error {
    Code::Stale.error(format!("the file that had the tag {tag} is not there"))
}
