//! The steps that a change is made of. Their paths are real and absolute.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::change::snapshot::{FileDigest, RawBytes, Snapshot};
use crate::error::{Code, Result};
use crate::name::Name;
use crate::workspace::{Place, Workspace};

/// One thing that a commit does to the workspace.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    Swap(SwapStep),
    Move(MoveStep),
    MakeFolder(FolderStep),
    /// Does nothing unless the folder is empty.
    RemoveFolder(FolderStep),
    Append(TailStep),
    /// Takes off what an append added.
    Truncate(TailStep),
}

/// Puts one snapshot in the place of another. Either may be absent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SwapStep {
    pub path: RawBytes,
    pub before: Snapshot,
    pub after: Snapshot,
    pub method: SwapMethod,
    /// How many of the folders above `path` the same change makes or removes. The step's temporary
    /// files lie in the first folder that stays.
    pub missing_folders: usize,
}

/// How the new content takes the place of the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SwapMethod {
    Rename,
    /// The file itself is overwritten.
    InPlace,
    /// Like `Rename`, but `before` is only listed, not kept.
    Permanent,
}

/// Renames a file, link or folder within one mount.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveStep {
    pub path: RawBytes,
    pub to: RawBytes,
    /// Of a file that is small enough to have a tag.
    pub digest: Option<FileDigest>,
    /// The [identity](Snapshot::identity) of what moves.
    #[serde(default)]
    pub identity: u64,
    #[serde(default)]
    pub is_folder: bool,
    /// The file system takes both paths for one name, as where it ignores case.
    #[serde(default)]
    pub respells: bool,
}

/// An empty folder that comes or goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FolderStep {
    pub path: RawBytes,
    pub mode: u32,
    /// The umask has no say in the mode.
    #[serde(default)]
    pub exact: bool,
    /// The caller named the folder. Others are made to hold a file, or go with their last one.
    pub asked: bool,
}

/// Text that is added to the end of a file, or taken off it, in place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TailStep {
    pub path: RawBytes,
    pub inode: u64,
    /// The size of the file without the text.
    pub offset: u64,
    pub text: FileDigest,
    /// The line before the text, by which an undo knows that it has the right file.
    pub anchor: FileDigest,
}

impl Step {
    /// The path at which the step works; for a move, where it starts.
    pub fn path(&self) -> &Path {
        let path = match self {
            Self::Swap(swap) => &swap.path,
            Self::Move(step) => &step.path,
            Self::MakeFolder(folder) | Self::RemoveFolder(folder) => &folder.path,
            Self::Append(tail) | Self::Truncate(tail) => &tail.path,
        };
        path.as_path()
    }

    pub fn set_path(&mut self, new: &Path) {
        let path = match self {
            Self::Swap(swap) => &mut swap.path,
            Self::Move(step) => &mut step.path,
            Self::MakeFolder(folder) | Self::RemoveFolder(folder) => &mut folder.path,
            Self::Append(tail) | Self::Truncate(tail) => &mut tail.path,
        };
        *path = new.into();
    }

    /// The step's path and, for a move, its destination.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::Move(step) => vec![step.path.as_path(), step.to.as_path()],
            _ => vec![self.path()],
        }
    }

    /// Whether the step replaces, removes or adds to content that is at its path.
    pub fn changes_existing(&self) -> bool {
        match self {
            Self::Swap(swap) => !swap.before.is_absent(),
            Self::Append(_) | Self::Truncate(_) => true,
            Self::Move(_) | Self::MakeFolder(_) | Self::RemoveFolder(_) => false,
        }
    }

    /// Whether the step writes into a file that exists.
    pub fn is_in_place(&self) -> bool {
        match self {
            Self::Swap(swap) => swap.method == SwapMethod::InPlace,
            Self::Append(_) | Self::Truncate(_) => true,
            Self::Move(_) | Self::MakeFolder(_) | Self::RemoveFolder(_) => false,
        }
    }

    /// Steps run in this order. A path is vacated before anything arrives there, and writes in place
    /// come last because recovery cannot take them back.
    pub fn order(&self) -> (u8, isize) {
        let depth = self.path().as_os_str().len() as isize;
        match self {
            Self::Swap(swap) if swap.after.is_absent() => (0, 0),
            Self::MakeFolder(_) => (1, depth),
            Self::Move(_) => (2, 0),
            Self::RemoveFolder(_) => (3, -depth),
            Self::Swap(_) if !self.is_in_place() => (4, 0),
            Self::Swap(_) | Self::Append(_) | Self::Truncate(_) => (5, 0),
        }
    }

    /// The step that takes this one back.
    pub fn reversed(self) -> Self {
        match self {
            Self::Swap(swap) => Self::Swap(SwapStep {
                before: swap.after,
                after: swap.before,
                ..swap
            }),
            Self::Move(step) => Self::Move(MoveStep {
                path: step.to,
                to: step.path,
                ..step
            }),
            Self::MakeFolder(folder) => Self::RemoveFolder(folder),
            Self::RemoveFolder(folder) => Self::MakeFolder(folder),
            Self::Append(tail) => Self::Truncate(tail),
            Self::Truncate(tail) => Self::Append(tail),
        }
    }
}

/// The place of a path from a record, which must still be in a root and open to change.
pub fn place_of(workspace: &Workspace, path: &Path) -> Result<Place> {
    let Some(place) = workspace.place_at(path) else {
        return Err(Code::OutsideWorkspace
            .error(format!("{} is outside the workspace", Name::of(path)))
            .hint("give the same --allow as the call that made the change"));
    };
    workspace.check_changeable(&place)?;
    Ok(place)
}
