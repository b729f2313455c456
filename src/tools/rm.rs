//! `at rm`.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::Args;

use super::changing::Changing;
use super::context::Context;
use super::slash::{names_folder, require_folder_if_slashed};
use super::tool::{Effects, RARE, Tool};
use crate::change::Plan;
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::Output;
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::{Kind, Links, Place};

/// Remove files, links or folders; undo brings them back
#[derive(Args, Debug)]
pub struct Rm {
    /// What to remove
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Remove folders with all they hold
    #[arg(short, short_alias = 'R', long)]
    recursive: bool,
    /// Pass over missing paths, and remove read-only files
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    /// Remove empty folders
    #[arg(short, long, help_heading = RARE)]
    dir: bool,
    /// Keep nothing for undo, as what is above 1 GiB requires
    #[arg(long, help_heading = RARE)]
    permanent: bool,
    #[arg(short, long, hide = true)]
    verbose: bool,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

impl Tool for Rm {
    const NAME: &'static str = "rm";
    const EXAMPLES: &'static str = "at rm old.txt\nat rm -r build\nat rm -r --permanent target";
    const EFFECTS: Effects = Effects::WRITES;
    const FOREIGN_FLAGS: &[(&str, &str)] = &[Changing::NEVER_ASKS];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            let mut places = Vec::new();
            for path in &self.paths {
                places.extend(self.removable(plan, path)?);
            }
            // What lies in a folder that goes, goes with it.
            places.sort_by(|a, b| a.path().cmp(b.path()));
            places.dedup_by(|later, earlier| later.path().starts_with(earlier.path()));
            for place in &places {
                plan.remove(place, self.permanent)?;
            }
            Ok(())
        })
    }
}

impl Rm {
    /// The place that `path` names, if the flags allow removing it; `None` if it is passed over.
    fn removable(&self, plan: &Plan, path: &Path) -> Result<Option<Place>> {
        let workspace = plan.workspace();
        let place = workspace.resolve_for_change(path, Links::Keep)?;
        let meta = match place.stat()? {
            // To the system, `file/` is a path that does not exist.
            Some(meta) if self.force && meta.kind == Kind::File && names_folder(path) => {
                return Ok(None);
            }
            Some(meta) => meta,
            None if self.force => return Ok(None),
            None => return Err(workspace.not_found(&place)),
        };
        require_folder_if_slashed(path, &place, meta)?;
        if !place.is_root() && ends_in_dots(path) {
            return Err(Code::InvalidInput
                .error(format!("{} is not removed under that name", Name::of(path)))
                .hint("give the folder's own name"));
        }
        if meta.kind == Kind::Dir && !self.recursive && !(self.dir && is_empty_folder(&place)) {
            return Err(Code::IsDirectory
                .error(format!("{place} is a folder"))
                .hint(phrase![flag("recursive"), " removes it with all it holds"]));
        }
        if !self.force {
            plan.require_unprotected(&place)
                .map_err(|error| error.hint(phrase![flag("force"), " removes it all the same"]))?;
        }
        Ok(Some(place))
    }
}

/// Whether the last part of `path`, as it was typed, is `.` or `..`.
fn ends_in_dots(path: &Path) -> bool {
    let mut parts = path.as_os_str().as_bytes().rsplit(|&byte| byte == b'/');
    matches!(parts.find(|part| !part.is_empty()), Some(b"." | b".."))
}

fn is_empty_folder(place: &Place) -> bool {
    let Ok(dir) = place.open_dir() else {
        return false;
    };
    dir.entries().is_ok_and(|entries| entries.is_empty())
}
