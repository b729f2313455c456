//! "Only if the file is still the one I saw."

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::str::FromStr;

use crate::change::commit::{Detail, Digest, Snapshot};
use crate::content::lines::LARGEST_SURVEYED;
use crate::content::text::Tag;
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::arg;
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
        let (path, tag) = text
            .rsplit_once('=')
            .map_or((None, text), |(path, tag)| (Some(path.into()), tag));
        Ok(Self {
            path,
            tag: tag.parse()?,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Tags {
    /// The tag that came without a path, until the first file claims it.
    bare: Option<Tag>,
    has_bare: bool,
    /// Files that have been found to have the tag given.
    verified: BTreeSet<PathBuf>,
}

impl Tags {
    /// Checks the tags that name their files, whether or not those are to change.
    pub fn check_named(workspace: &Workspace, expected: &[ExpectedTag]) -> Result<Self> {
        let mut tags = Self::default();
        for ExpectedTag { path, tag } in expected {
            let Some(path) = path else {
                (tags.bare, tags.has_bare) = (Some(*tag), true);
                continue;
            };
            let place = workspace.resolve(path)?;
            place
                .stat()?
                .map_or(Ok(()), |meta| place.require_file(meta))?;
            tags.verify(
                &place,
                *tag,
                Snapshot::take(&place, Detail::Content)?.digest(),
            )?;
        }
        Ok(tags)
    }

    /// Checks a file that has just been read against the bare tag, if that is still unclaimed.
    pub fn check(&mut self, place: &Place, digest: Option<Digest>) -> Result<()> {
        let claims = digest.is_some() && !self.covers(place);
        self.bare
            .take_if(|_| claims)
            .map_or(Ok(()), |tag| self.verify(place, tag, digest))
    }

    fn verify(&mut self, place: &Place, tag: Tag, digest: Option<Digest>) -> Result<()> {
        match digest {
            Some(digest) if digest.tag() == tag => self.verified.insert(place.path().to_owned()),
            Some(_) => {
                let message = format!("{place} has changed since it had the tag {tag}");
                return Err(Code::Stale
                    .error(message)
                    .hint("read it again, and make the change against what is there now"));
            }
            None => return Err(gone(tag)),
        };
        Ok(())
    }

    pub fn waive(&mut self, place: &Place) {
        self.verified.insert(place.path().to_owned());
    }

    pub fn covers(&self, place: &Place) -> bool {
        self.verified.contains(place.path())
    }

    pub fn is_unclaimed(&self) -> bool {
        self.bare.is_some()
    }

    /// Fails unless the tags account for `files`, the existing files that are to change, as they should.
    pub fn check_whole(&self, files: &[Place], required: bool) -> Result<()> {
        if let Some(tag) = self.bare {
            return Err(gone(tag));
        }
        let several = phrase![
            "for several files, give ",
            arg("tag", "PATH=TAG"),
            " for each"
        ];
        match files.iter().find(|place| !self.covers(place)) {
            Some(place) if required && place.stat()?.is_some_and(|meta| meta.size > LARGEST_SURVEYED) => {
                Err(Code::TagRequired.error(format!(
                    "the configuration requires a tag to change {place}, which is too large to have one"
                )))
            }
            Some(place) if required => {
                let hint = phrase!["read it, and pass the tag from the header as ", arg("tag", "TAG"), "; ", several];
                Err(Code::TagRequired
                    .error(format!("the configuration requires the tag of {place} to change it"))
                    .hint(hint))
            }
            Some(_) if self.has_bare => {
                Err(Code::Usage.error("one tag was given, but several files would change").hint(several))
            }
            _ => Ok(()),
        }
    }
}

fn gone(tag: Tag) -> Error {
    Code::Stale.error(format!("the file that had the tag {tag} is not there"))
}
