//! Choosing files by glob and by type, with ripgrep's meaning.

use ignore::types::{FileTypeDef, TypesBuilder};

use crate::error::{Code, Result};
use crate::glob::{self, GlobRule, Rules};
use crate::workspace::Workspace;

/// The globs and types that a call gave.
#[derive(Debug, Default)]
pub struct Filter {
    globs: Vec<GivenGlob>,
    /// A plain rule includes, and a negated one excludes.
    types: Rules,
    /// Some type was asked for, so files of no such type are left out.
    needs_type: bool,
}

/// One glob of a [`Filter`], which is known to parse.
#[derive(Debug)]
struct GivenGlob {
    text: String,
    excludes: bool,
    ignore_case: bool,
}

impl Filter {
    /// Keeps only the files that match some such glob; `!GLOB` leaves matches out. The last match
    /// decides. `a,b` is two globs, and `folder/` is all that the folder holds.
    pub fn glob(&mut self, globs: &str, ignore_case: bool) -> Result<()> {
        let excludes_all = globs.starts_with('!');
        for text in each_of_list(globs) {
            match text.strip_prefix('!') {
                Some(text) => self.add(text, true, ignore_case)?,
                None => self.add(text, excludes_all, ignore_case)?,
            }
        }
        Ok(())
    }

    /// Leaves out the files and folders that match.
    pub fn exclude(&mut self, globs: &str) -> Result<()> {
        for text in each_of_list(globs) {
            // Whoever excludes all that a folder holds does not want the folder either.
            match text.strip_suffix("/**") {
                Some(folder) if folder.contains('/') => {
                    self.add(&format!("{folder}/"), true, false)?
                }
                Some(folder) => self.add(&format!("./{folder}/"), true, false)?,
                None => {}
            }
            self.add(text, true, false)?;
        }
        Ok(())
    }

    fn add(&mut self, text: &str, excludes: bool, ignore_case: bool) -> Result<()> {
        if GlobRule::parse(text, ignore_case)?.is_empty() {
            return Ok(());
        }
        let text = match text.strip_suffix('/') {
            Some(folder) if !excludes && folder.contains('/') => format!("{folder}/**"),
            Some(".") if !excludes => "**".to_owned(),
            Some(name) if !excludes => format!("**/{name}/**"),
            _ => text.to_owned(),
        };
        self.globs.push(GivenGlob {
            text,
            excludes,
            ignore_case,
        });
        Ok(())
    }

    /// Keeps only files of the `wanted` types, if there are any, and none of the `unwanted`.
    pub fn types(&mut self, wanted: &[String], unwanted: &[String]) -> Result<()> {
        if wanted.is_empty() && unwanted.is_empty() {
            return Ok(());
        }
        let known = TypesBuilder::new().add_defaults().definitions();
        for (names, sign) in [(wanted, ""), (unwanted, "!")] {
            for name in names {
                for glob in globs_of_type(name, &known)? {
                    self.types.add(&format!("{sign}{glob}"), false)?;
                }
            }
        }
        self.needs_type = !wanted.is_empty();
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty() && self.types.is_empty()
    }

    /// The rules to apply in `workspace`, whose roots tell which globs are absolute paths.
    pub fn rules(&self, workspace: &Workspace) -> FilterRules<'_> {
        let mut globs = Vec::new();
        for given in &self.globs {
            let absolute = as_absolute(&given.text, workspace);
            let is_absolute = absolute.is_some();
            let text = absolute.unwrap_or_else(|| match given.text.strip_prefix("./") {
                Some(rest) => format!("/{rest}"),
                None => given.text.clone(),
            });
            let sign = if given.excludes { "!" } else { "" };
            let rules = GlobRule::parse(&format!("{sign}{text}"), given.ignore_case);
            for rule in rules.unwrap_or_default() {
                globs.push(FilterGlob { rule, is_absolute });
            }
        }
        FilterRules {
            filter: self,
            needs_glob: self.globs.iter().any(|given| !given.excludes),
            globs,
        }
    }
}

/// The globs in a list such as `*.ts, *.tsx`. The whole counts too, since a name may have a comma.
fn each_of_list(globs: &str) -> Vec<&str> {
    let parts = glob::split_at_commas(globs);
    let mut each = vec![globs];
    if parts.len() > 1 {
        each.extend(parts.into_iter().map(str::trim));
    }
    each
}

/// The glob with a real path for its start, if it starts with the absolute path of a folder in a root.
///
/// Any other leading slash ties a glob to the current folder, as in ripgrep.
fn as_absolute(text: &str, workspace: &Workspace) -> Option<String> {
    let (start, rest) = glob::split_literal_folders(text);
    if !start.starts_with('/') || start == "/" {
        return None;
    }
    let folder = workspace.resolve(start).ok()?;
    Some(format!("{}/{rest}", glob::escape(folder.path().to_str()?)))
}

/// The globs of one of ripgrep's types, which may also be named by one of its extensions.
fn globs_of_type(name: &str, known: &[FileTypeDef]) -> Result<Vec<String>> {
    if let Some(kind) = known.iter().find(|kind| kind.name() == name) {
        return Ok(kind.globs().to_vec());
    }
    let by_extension = format!("*.{}", name.trim_start_matches('.'));
    if known
        .iter()
        .any(|kind| kind.globs().contains(&by_extension))
    {
        return Ok(vec![by_extension]);
    }
    let names = known.iter().map(FileTypeDef::name);
    let closest = names.min_by_key(|known| strsim::osa_distance(known, name));
    Err(Code::Usage
        .error(format!("unknown file type '{name}'"))
        .hint(format!(
            "did you mean {}? A glob such as '{by_extension}' selects any files",
            closest.unwrap_or_default()
        )))
}

/// A [`Filter`], ready to judge the entries of one workspace.
pub struct FilterRules<'a> {
    filter: &'a Filter,
    globs: Vec<FilterGlob>,
    /// Some glob includes, so files that none matches are left out.
    needs_glob: bool,
}

/// The rule of a glob, and which path of an entry it is about.
struct FilterGlob {
    rule: GlobRule,
    is_absolute: bool,
}

/// The ways to write the path of one entry.
#[derive(Clone, Copy)]
pub struct EntryPaths<'a> {
    /// Absolute, through any links that the walk has followed.
    pub walked: &'a [u8],
    /// From the current folder.
    pub shown: &'a [u8],
    /// From the folder at which the walk started.
    pub below: &'a [u8],
    pub name: &'a [u8],
}

impl FilterRules<'_> {
    pub fn is_empty(&self) -> bool {
        self.filter.is_empty()
    }

    /// Whether a file is wanted, or a folder is to be entered.
    pub fn admits(&self, paths: EntryPaths, is_dir: bool) -> bool {
        if let Some(glob) = self.globs.iter().rfind(|glob| glob.matches(paths, is_dir)) {
            return !glob.rule.is_negated();
        }
        if is_dir {
            return true;
        }
        if self.needs_glob {
            return false;
        }
        match self.filter.types.last_match(paths.name, paths.name, false) {
            Some(rule) => !rule.is_negated(),
            None => !self.filter.needs_type,
        }
    }
}

impl FilterGlob {
    /// A relative glob with a slash may start at the current folder, or at the folder searched.
    fn matches(&self, paths: EntryPaths, is_dir: bool) -> bool {
        let matches = |path: &[u8]| self.rule.matches(path, paths.name, is_dir);
        if self.is_absolute {
            return paths.walked.strip_prefix(b"/").is_some_and(matches);
        }
        matches(paths.shown) || (paths.below.len() < paths.shown.len() && matches(paths.below))
    }
}
