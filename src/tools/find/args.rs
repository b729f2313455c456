//! The arguments of `at find`.

use std::path::PathBuf;

use clap::Args;

use super::bounds::Bounds;
use super::condition::EntryType;
use crate::name::Name;
use crate::output::Output;
use crate::tools::context::Context;
use crate::tools::json::JsonArg;
use crate::tools::listed::PathList;
use crate::tools::tool::RARE;
use crate::workspace::Kind;

/// Find files and folders by name, type, size or age
///
/// GNU find's -name, -iname, -path, -type, -maxdepth, -mindepth, -size, -mtime, -mmin, -not and -o work too.
#[derive(Args, Debug)]
#[command(override_usage = "at find [OPTIONS] [NAME] [PATH]...")]
#[command(mut_arg("no_ignore", |arg| arg.short_aliases(['I', 'u']).alias("unrestricted")))]
#[command(mut_arg("exclude", |arg| arg.short_alias('E')), mut_arg("null", |arg| arg.alias("print0")))]
pub struct Find {
    /// Folders to look in
    #[arg(value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    /// Part of the name, glob or re:REGEX; any case
    #[arg(long, alias = "pattern", value_name = "NAME", add = JsonArg::aliases(&["pattern"]))]
    pub(super) name: Vec<String>,
    /// File, folder or link
    #[arg(short, long, value_name = "TYPE", value_delimiter = ',')]
    pub(super) r#type: Vec<EntryType>,
    /// Children are depth 1
    #[arg(short = 'd', long, aliases = ["maxdepth", "depth"], value_name = "N")]
    pub(super) max_depth: Option<usize>,
    /// Skip shallower entries
    #[arg(long, alias = "mindepth", value_name = "N", help_heading = RARE)]
    pub(super) min_depth: Option<usize>,
    /// Only paths that match a glob
    #[arg(long, value_name = "GLOB", help_heading = RARE)]
    pub(super) path_glob: Vec<String>,
    /// +100M, -1k
    #[arg(long, short_alias = 'S', value_name = "SIZE", value_parser = Bounds::of_size)]
    pub(super) size: Vec<Bounds>,
    /// Age: -7 (days), +30, -2h
    #[arg(long, value_name = "AGE", value_parser = Bounds::of_age)]
    pub(super) mtime: Vec<Bounds>,
    /// Only what is younger than this: 30min, 2h, 1week
    #[arg(long, value_name = "AGE", value_parser = Bounds::younger_than, help_heading = RARE)]
    #[arg(aliases = ["changed-after", "change-newer-than", "newer"])]
    pub(super) changed_within: Option<Bounds>,
    /// Only what is older than this
    #[arg(long, value_name = "AGE", value_parser = Bounds::older_than, help_heading = RARE)]
    #[arg(aliases = ["change-older-than", "older"])]
    pub(super) changed_before: Option<Bounds>,
    /// Mind the case of NAME
    #[arg(short = 's', long, help_heading = RARE)]
    pub(super) case_sensitive: bool,
    /// With no hit here, give those in the nearest parent that has any
    #[arg(long, help_heading = RARE)]
    pub(super) smart: bool,
    #[command(flatten)]
    pub(super) list: PathList,
    /// As fd has it.
    #[arg(short, long, alias = "ext", hide = true, value_delimiter = ',')]
    pub(super) extension: Vec<String>,
    /// Habits from fd that ask for what is so anyway.
    #[arg(short, long, hide = true, short_aliases = ['H', 'i'], alias = "ignore-case")]
    glob: bool,
    /// The words of a GNU expression.
    #[arg(long, hide = true)]
    pub(super) gnu: Vec<String>,
}

impl Find {
    /// On the command line the first positional is NAME, unless it can only be a folder.
    pub(super) fn take_name_from_paths(&mut self, cx: &Context, out: &mut Output) {
        if !cx.is_command_line() || !self.name.is_empty() || !self.gnu.is_empty() {
            return;
        }
        if let Some(name) = self.name_after_folder(cx) {
            out.note(format!(
                "{} is no path, so it was taken as NAME",
                Name::of(&name)
            ));
            self.name.push(name);
            self.paths.pop();
            return;
        }
        let Some(first) = self.paths.first() else {
            return;
        };
        let word = first.to_string_lossy().into_owned();
        if word == "." {
            // To fd, `.` before a path is the pattern that matches everything.
            if self.paths.len() > 1 {
                self.paths.remove(0);
            }
            return;
        }
        let is_path = first.starts_with("..")
            || first.is_absolute()
            || (word.contains('/') && cx.workspace.leads_to(first, Kind::Dir));
        if !is_path {
            self.name.push(word);
            self.paths.remove(0);
        }
    }

    /// The NAME of `find src '*.ts'`, which has the order of GNU find.
    fn name_after_folder(&self, cx: &Context) -> Option<String> {
        let [folder, last] = self.paths.as_slice() else {
            return None;
        };
        let name = last.to_str()?;
        let is_path = name.contains('/') || cx.workspace.probe(last).is_some();
        if is_path || !cx.workspace.leads_to(folder, Kind::Dir) {
            return None;
        }
        Some(name.to_owned())
    }
}
