//! `at mv` and `at cp`, which read their arguments alike.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::Args;

use super::slash::{names_folder, require_folder_if_slashed};
use super::{Changing, Context, Effects, RARE, Tool};
use crate::change::{Overwrite, Plan};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::flag;
use crate::tools::JsonArg;
use crate::workspace::{Kind, Links, Place};

/// Move or rename files and folders
#[derive(Args, Debug)]
pub struct Mv {
    #[command(flatten)]
    route: Route,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

/// Copy files and folders
#[derive(Args, Debug)]
pub struct Cp {
    #[command(flatten)]
    route: Route,
    /// Copy folders with all they hold
    #[arg(short, short_alias = 'R', long)]
    recursive: bool,
    /// Keep mode, owner, times and extended attributes
    #[arg(short, long, help_heading = RARE)]
    preserve: bool,
    #[arg(short, long, hide = true)]
    archive: bool,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

#[derive(Args, Debug)]
struct Route {
    /// What to take
    ///
    /// The last path is the destination, unless a flag gives that.
    #[arg(required = true, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// The new path, or an existing folder
    #[arg(long, value_name = "PATH", add = JsonArg::PLAIN.required())]
    destination: Option<PathBuf>,
    /// The existing folder that all go into
    #[arg(short, long, value_name = "DIR", conflicts_with_all = ["destination", "no_target_directory"], help_heading = RARE)]
    target_directory: Option<PathBuf>,
    /// Overwrite what is there
    #[arg(short, long)]
    force: bool,
    /// Pass over what is there
    #[arg(short, long, conflicts_with = "force", help_heading = RARE)]
    no_clobber: bool,
    /// Take the destination as the new path even if it is a folder
    #[arg(short = 'T', long, help_heading = RARE)]
    no_target_directory: bool,
    /// Keep nothing for undo, as what is above 1 GiB requires
    #[arg(long, help_heading = RARE)]
    permanent: bool,
    #[arg(short, long, hide = true)]
    verbose: bool,
}

const FOREIGN_FLAGS: &[(&str, &str)] = &[
    Changing::NEVER_ASKS,
    (
        "-u --update",
        "--no-clobber passes over what is there, and --force overwrites it",
    ),
    ("--parents", "make the folders first, with `at mkdir -p`"),
    (
        "-P -L -d --dereference --no-dereference",
        "-r copies links as links; without it, a link is followed",
    ),
];

impl Tool for Mv {
    const NAME: &'static str = "mv";
    const EXAMPLES: &'static str =
        "at mv old.rs new.rs\nat mv a.py b.py src/\nat mv --force draft.md README.md";
    const EFFECTS: Effects = Effects::WRITES;
    const FOREIGN_FLAGS: &[(&str, &str)] = FOREIGN_FLAGS;

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        let destination = self.route.take_destination(cx)?;
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            let mut moved: Vec<Place> = Vec::new();
            for source in &self.route.source {
                let from = cx.workspace.resolve_for_change(source, Links::Keep)?;
                if let Some(other) = moved.iter().find(|other| {
                    other.path().starts_with(from.path()) || from.path().starts_with(other.path())
                }) {
                    return Err(Code::InvalidInput.error(format!(
                        "{other} and {from} overlap; move only the outer one"
                    )));
                }
                if let Some(to) = self.route.target(plan, source, &from, &destination)? {
                    plan.rename(&from, &to, self.route.overwrite())?;
                    moved.push(from);
                }
            }
            Ok(())
        })
    }
}

impl Tool for Cp {
    const NAME: &'static str = "cp";
    const EXAMPLES: &'static str =
        "at cp .env.example .env\nat cp -r templates/basic services/billing";
    const EFFECTS: Effects = Effects::WRITES;
    const FOREIGN_FLAGS: &[(&str, &str)] = FOREIGN_FLAGS;

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        let destination = self.route.take_destination(cx)?;
        let recursive = self.recursive || self.archive;
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            for source in &self.route.source {
                let keeps_link = recursive && !names_folder(source);
                let (from, meta) = cx.workspace.existing_with(
                    source,
                    if keeps_link {
                        Links::Keep
                    } else {
                        Links::Follow
                    },
                )?;
                if meta.kind == Kind::Dir && !recursive {
                    let hint = phrase![flag("recursive"), " copies it with all it holds"];
                    return Err(Code::IsDirectory
                        .error(format!("{from} is a folder"))
                        .hint(hint));
                }
                if let Some(to) = self.route.target(plan, source, &from, &destination)? {
                    plan.copy(
                        &from,
                        &to,
                        self.route.overwrite(),
                        self.preserve || self.archive,
                    )?;
                }
            }
            Ok(())
        })
    }
}

impl Route {
    fn take_destination(&mut self, cx: &Context) -> Result<PathBuf> {
        let is_last = cx.is_command_line() && self.source.len() > 1;
        let flagged = self
            .destination
            .take()
            .or_else(|| self.target_directory.clone());
        flagged
            .or_else(|| self.source.pop_if(|_| is_last))
            .ok_or_else(|| {
                Code::Usage
                    .error("the destination is missing")
                    .hint("give the new path, or an existing folder")
            })
    }

    fn overwrite(&self) -> Overwrite {
        Overwrite {
            allowed: self.force,
            permanent: self.permanent,
        }
    }

    /// Where `source`, which is at `from`, goes; `None` if it is passed over.
    fn target(
        &self,
        plan: &mut Plan,
        source: &Path,
        from: &Place,
        destination: &Path,
    ) -> Result<Option<Place>> {
        let workspace = plan.workspace();
        let meta = from.stat()?.ok_or_else(|| workspace.not_found(from))?;
        require_folder_if_slashed(source, from, meta)?;
        // A name that differs from the source's only in how its accents are stored leads to the source.
        let respells = |folder: &Place| {
            folder == from && workspace.existing_with(destination, Links::Keep).is_err()
        };
        let goes_inside = !self.no_target_directory
            && workspace
                .probe(destination)
                .is_some_and(|(place, meta)| meta.kind == Kind::Dir && !respells(&place));
        // `a/.` means what is in `a`.
        let name = source
            .file_name()
            .filter(|_| !source.as_os_str().as_bytes().ends_with(b"/."));
        let to = match goes_inside {
            true => workspace
                .resolve_for_change(destination.join(name.unwrap_or(".".as_ref())), Links::Keep)?,
            false => {
                let to = workspace.resolve_for_change(destination, Links::Keep)?;
                let needs_folder = self.source.len() > 1 || self.target_directory.is_some();
                if needs_folder || names_folder(destination) && meta.kind != Kind::Dir {
                    return Err(Code::NotFound
                        .error(format!("there is no folder {to}"))
                        .hint("`at mkdir -p` makes one"));
                }
                to
            }
        };
        if let Some(parent) = to.parent().filter(|parent| parent.open_dir().is_err()) {
            return Err(workspace.not_found(&parent).hint("`at mkdir -p` makes it"));
        }
        if self.no_clobber && !plan.is_vacant(&to)? {
            plan.note(format!("{to} exists, and stays as it is"));
            return Ok(None);
        }
        Ok(Some(to))
    }
}
