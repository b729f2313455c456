//! `at mv` and `at cp`, which read their arguments alike.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::Args;

use super::changing::Changing;
use super::context::Context;
use super::json::JsonArg;
use super::slash::{names_folder, require_folder_if_slashed};
use super::tool::{Effects, RARE, Tool};
use crate::change::{Overwrite, Plan};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::flag;
use crate::workspace::{Kind, Links, Place, Workspace};

/// Move or rename files and folders
#[derive(Args, Debug)]
pub struct Mv {
    #[command(flatten)]
    transfer: Transfer,
    #[command(flatten, next_help_heading = RARE)]
    changing: Changing,
}

/// Copy files and folders
#[derive(Args, Debug)]
pub struct Cp {
    #[command(flatten)]
    transfer: Transfer,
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

// What goes where. A doc comment here would become the help of both tools.
#[derive(Args, Debug)]
struct Transfer {
    /// What to take
    ///
    /// The last path is the destination, unless a flag gives that.
    #[arg(required = true, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// The new path, or a folder
    #[arg(long, value_name = "PATH", add = JsonArg::PLAIN.required())]
    destination: Option<PathBuf>,
    /// The folder that all go into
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
    (
        "--parents",
        "give the whole new path: missing folders are made",
    ),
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
        let destination = self.transfer.take_destination(cx)?;
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            let mut moved = BTreeMap::new();
            for source in &self.transfer.source {
                let from = cx.workspace.resolve_for_change(source, Links::Keep)?;
                if let Some(other) = overlapping(&moved, from.path()) {
                    return Err(Code::InvalidInput.error(format!(
                        "{other} and {from} overlap; move only the outer one"
                    )));
                }
                if let Some(to) = self.transfer.target(plan, source, &from, &destination)? {
                    plan.rename(&from, &to, self.transfer.overwrite())?;
                    moved.insert(from.path().to_owned(), from);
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
        let destination = self.transfer.take_destination(cx)?;
        let recursive = self.recursive || self.archive;
        let preserve = self.preserve || self.archive;
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            for source in &self.transfer.source {
                let links = if recursive && !names_folder(source) {
                    Links::Keep
                } else {
                    Links::Follow
                };
                let (from, meta) = cx.workspace.existing_with(source, links)?;
                if meta.kind == Kind::Dir && !recursive {
                    let hint = phrase![flag("recursive"), " copies it with all it holds"];
                    return Err(Code::IsDirectory
                        .error(format!("{from} is a folder"))
                        .hint(hint));
                }
                if let Some(to) = self.transfer.target(plan, source, &from, &destination)? {
                    plan.copy(&from, &to, self.transfer.overwrite(), preserve)?;
                }
            }
            Ok(())
        })
    }
}

impl Transfer {
    /// The destination from its flag, or else the last of the paths on a command line.
    fn take_destination(&mut self, cx: &Context) -> Result<PathBuf> {
        if let Some(flagged) = self.destination.as_ref().or(self.target_directory.as_ref()) {
            return Ok(flagged.clone());
        }
        if cx.is_command_line()
            && self.source.len() > 1
            && let Some(last) = self.source.pop()
        {
            return Ok(last);
        }
        Err(Code::Usage
            .error("the destination is missing")
            .hint("give the new path, or a folder"))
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
        let path = if self.goes_inside(workspace, from, meta.kind, destination)? {
            destination.join(name_inside(source))
        } else {
            destination.to_owned()
        };
        let to = workspace.resolve_for_change(path, Links::Keep)?;
        if self.no_clobber && !plan.is_vacant(&to)? {
            plan.note(format!("{to} exists, and stays as it is"));
            return Ok(None);
        }
        Ok(Some(to))
    }

    /// Whether `destination` is the folder that is to hold the source, and not the source's new path.
    fn goes_inside(
        &self,
        workspace: &Workspace,
        from: &Place,
        kind: Kind,
        destination: &Path,
    ) -> Result<bool> {
        let named = workspace.resolve_for_change(destination, Links::Keep);
        let found = workspace.probe(destination);
        if let Some((folder, meta)) = &found
            && meta.kind == Kind::Dir
            && !self.no_target_directory
        {
            // A name that differs from the source's only in its case, or in how its accents are stored,
            // may lead to the source. It is then the source's new name.
            return Ok(match named {
                Ok(named) if named != *from => {
                    let has_other_accents = named.stat()?.is_none() && folder == from;
                    !has_other_accents && !named.is_respelling_of(from)?
                }
                _ => true,
            });
        }
        let named = named?;
        // A missing folder is made only if the caller says that it is one. After several sources, a bare
        // name is more likely a typing error.
        let is_said_to_be_folder = self.target_directory.is_some() || names_folder(destination);
        let needs_folder = self.source.len() > 1
            || self.target_directory.is_some()
            || (names_folder(destination) && kind != Kind::Dir);
        if needs_folder && (!is_said_to_be_folder || found.is_some() || self.no_target_directory) {
            return Err(Code::NotFound
                .error(format!("there is no folder {named}"))
                .hint("a destination that ends in a slash is made as a folder, if nothing has its name"));
        }
        Ok(needs_folder)
    }
}

/// One of `places` that is at `path`, above it or below it.
fn overlapping<'a>(places: &'a BTreeMap<PathBuf, Place>, path: &Path) -> Option<&'a Place> {
    if let Some((next, place)) = places.range(path.to_owned()..).next()
        && next.starts_with(path)
    {
        return Some(place);
    }
    path.ancestors().find_map(|folder| places.get(folder))
}

/// The name that `source` gets inside a folder. `a/.` means what is in `a`.
fn name_inside(source: &Path) -> &Path {
    match source.file_name() {
        Some(name) if !source.as_os_str().as_bytes().ends_with(b"/.") => Path::new(name),
        _ => Path::new("."),
    }
}
