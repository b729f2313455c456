//! The ignore rules in force in a folder: its own, and those of the folders above it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::repository::{Repositories, Repository};
use crate::glob::{GlobRule, Rules};
use crate::workspace::git::GitConfig;
use crate::workspace::{Dir, Place, Workspace, ambient};

/// The names of the files in the tree that hold ignore rules.
pub const RULE_FILES: [&[u8]; 2] = [b".gitignore", b".ignore"];

/// Whether `name` is that of the folder of a version control system.
pub fn is_version_control(name: &[u8]) -> bool {
    matches!(
        name,
        b".git" | b".hg" | b".svn" | b".jj" | b".bzr" | b".sl" | b"_darcs"
    )
}

/// Decides which entries of one folder are ignored.
#[derive(Clone, Debug, Default)]
pub struct Ignores {
    /// From `.ignore` files, which outrank git's.
    own: RuleChain,
    /// From `.gitignore` files, then from the repository and from git's configuration.
    git: RuleChain,
    repository: Option<Arc<Repository>>,
    scope: IgnoreScope,
}

/// How the rules apply in a folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum IgnoreScope {
    /// What they match is ignored.
    #[default]
    Matches,
    /// The call named an ignored folder, so all that it holds is wanted.
    Nothing,
    /// A rule matches the folder, and the walk has entered it only for what git tracks.
    Everything,
}

/// What the rules and git's index together say about an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreState {
    /// No rule leaves it out.
    Kept,
    /// It would be left out, but git tracks it or something inside it.
    Tracked,
    Ignored,
    /// A folder such as `.git`, which is left out with no rule and no notice.
    VersionControl,
    /// A rule matches it, and git's index cannot be read.
    PresumedIgnored,
}

impl IgnoreState {
    pub fn is_ignored(self) -> bool {
        !matches!(self, Self::Kept | Self::Tracked)
    }
}

/// Which of the entries that bear on the rules a folder has.
#[derive(Clone, Copy, Debug, Default)]
pub struct RuleFiles {
    pub git: bool,
    gitignore: bool,
    ignore: bool,
}

impl RuleFiles {
    /// Takes note of one entry of the folder.
    pub fn add(&mut self, name: &[u8]) {
        match name {
            b".git" => self.git = true,
            b".gitignore" => self.gitignore = true,
            b".ignore" => self.ignore = true,
            _ => {}
        }
    }

    /// For a folder that is not listed. Whether it has ignore files shows when they are opened.
    fn of_unlisted(dir: &Dir) -> Self {
        Self {
            git: dir.stat(".git").is_ok(),
            gitignore: true,
            ignore: true,
        }
    }
}

impl Ignores {
    /// The rules that the folders above `start` lay on it.
    pub fn above(start: &Place, repositories: &Repositories) -> Self {
        let root = start.root().path();
        let mut ignores = Self::default();
        let top = ambient::repository_holding(root);
        // Outside a repository, the user's own rules for git hold from the root.
        if top.is_none() {
            let config = GitConfig::load(root, None);
            let base = with_final_slash(root).len();
            ignores.git.push(config.excludes.as_deref(), base, false);
        }
        let mut way_down: Vec<&Path> = start.path().ancestors().collect();
        way_down.retain(|folder| folder.starts_with(top.unwrap_or(root)));
        way_down.reverse();
        for &[folder, next] in way_down.array_windows() {
            let dir = match folder.strip_prefix(root) {
                Ok(below) => start.root().dir().open_dir_below(below),
                Err(_) => ambient::folder_above_root(folder),
            };
            if let Ok(dir) = dir {
                let base = with_final_slash(folder).len();
                ignores.enter(
                    &dir,
                    folder,
                    base,
                    RuleFiles::of_unlisted(&dir),
                    repositories,
                );
            }
            let name = next.file_name().unwrap_or_default().as_bytes();
            if ignores.rules_match(next.as_os_str().as_bytes(), name, true) {
                // An ignored root is a project of its own, and its own rules still apply.
                let holds_root = root.starts_with(next);
                ignores.drop_rules(if holds_root {
                    IgnoreScope::Matches
                } else {
                    IgnoreScope::Nothing
                });
            }
        }
        ignores
    }

    /// The rules that this folder lays on an entry of it that is in `state`.
    pub fn for_child(&self, state: IgnoreState) -> Self {
        let mut inner = self.clone();
        if state == IgnoreState::Tracked {
            inner.scope = IgnoreScope::Everything;
        }
        inner
    }

    /// Adds the rules of the folder `dir`, whose real path is `real`. They are about the paths of
    /// its entries from byte `base` on.
    pub fn enter(
        &mut self,
        dir: &Dir,
        real: &Path,
        base: usize,
        files: RuleFiles,
        repositories: &Repositories,
    ) {
        if files.git {
            self.enter_repository(repositories.at(real), base);
        }
        if self.scope != IgnoreScope::Matches {
            return;
        }
        let read = |name: &str| ambient::read_small(dir.open_file(name).ok()?);
        if files.gitignore {
            let repository = self.repository.as_ref();
            let ignore_case = repository.is_some_and(|repository| repository.config.ignore_case);
            self.git
                .push(read(".gitignore").as_deref(), base, ignore_case);
        }
        if files.ignore {
            self.own.push(read(".ignore").as_deref(), base, false);
        }
    }

    /// A repository does not inherit git's rules from one that holds it.
    fn enter_repository(&mut self, repository: Arc<Repository>, base: usize) {
        self.git = RuleChain::default();
        for file in [&repository.config.excludes, &repository.excludes] {
            self.git
                .push(file.as_deref(), base, repository.config.ignore_case);
        }
        self.repository = Some(repository);
        self.scope = IgnoreScope::Matches;
    }

    /// Lifts rules such as `dist/*`, which leave nothing of a folder that the call named.
    pub fn lift_if_total(&mut self, folder_with_slash: &[u8]) {
        // No rule spells this name out, so one that matches it matches every name.
        const ANY_NAME: &[u8] = b"\x01";
        let path = [folder_with_slash, ANY_NAME].concat();
        if self.rules_match(&path, ANY_NAME, true) && self.rules_match(&path, ANY_NAME, false) {
            self.drop_rules(IgnoreScope::Nothing);
        }
    }

    fn drop_rules(&mut self, scope: IgnoreScope) {
        self.own = RuleChain::default();
        self.git = RuleChain::default();
        self.scope = scope;
    }

    /// Whether no rule applies here, because the call named an ignored folder.
    pub fn is_lifted(&self) -> bool {
        self.scope == IgnoreScope::Nothing
    }

    /// Differs between any two folders' rules that could judge some entry differently.
    pub fn fingerprint(&self) -> u64 {
        let tracked = self
            .repository
            .as_deref()
            .map_or(0, Repository::fingerprint);
        let facts = [
            self.own.fingerprint(),
            self.git.fingerprint(),
            tracked,
            self.scope as u64,
        ];
        xxh3_64(facts.map(u64::to_le_bytes).as_flattened())
    }

    /// Judges the entry `name` of the real folder `folder`. `walked` is its absolute path as walked.
    pub fn judge(&self, folder: &Path, walked: &[u8], name: &[u8], is_dir: bool) -> IgnoreState {
        let is_version_control = is_version_control(name);
        let is_left_out = is_version_control
            || self.scope == IgnoreScope::Everything
            || self.rules_match(walked, name, is_dir);
        if !is_left_out {
            return IgnoreState::Kept;
        }
        let is_tracked = match &self.repository {
            // Git tracks nothing called `.git`, so its index need not be read for that.
            Some(repository) if name != b".git" => repository.tracks(folder, name),
            _ => Some(false),
        };
        match is_tracked {
            Some(true) => IgnoreState::Tracked,
            _ if is_version_control => IgnoreState::VersionControl,
            Some(false) => IgnoreState::Ignored,
            None => IgnoreState::PresumedIgnored,
        }
    }

    /// Whether the rule that decides about an entry leaves it out.
    fn rules_match(&self, path: &[u8], name: &[u8], is_dir: bool) -> bool {
        let own = self.own.deciding_rule(path, name, is_dir);
        let rule = own.or_else(|| self.git.deciding_rule(path, name, is_dir));
        rule.is_some_and(|rule| !rule.is_negated())
    }
}

/// Whether a rule matches some folder between the root and `file`, as one does `node_modules`.
pub fn is_in_ignored_folder(workspace: &Workspace, file: &Place) -> bool {
    let Some(folder) = file.parent() else {
        return false;
    };
    Ignores::above(&folder, &Repositories::new(workspace)).is_lifted()
}

/// The files of rules that apply in a folder, the innermost first. Folders share the outer ones.
#[derive(Clone, Debug, Default)]
struct RuleChain(Option<Arc<RuleLink>>);

/// One file of a [`RuleChain`].
#[derive(Debug)]
struct RuleLink {
    rules: Rules,
    /// The length of the absolute path of the rules' folder, with its final slash.
    base: usize,
    /// A hash of this link and those beyond it.
    fingerprint: u64,
    outer: RuleChain,
}

impl RuleChain {
    /// Puts the rules of `file`, if there is one, in front.
    fn push(&mut self, file: Option<&[u8]>, base: usize, ignore_case: bool) {
        let Some(file) = file else {
            return;
        };
        let rules = Rules::from_ignore_file(file, ignore_case);
        if rules.is_empty() {
            return;
        }
        let seed = self.fingerprint() ^ (2 * base as u64 + u64::from(ignore_case));
        let outer = std::mem::take(self);
        self.0 = Some(Arc::new(RuleLink {
            rules,
            base,
            fingerprint: xxh3_64_with_seed(file, seed),
            outer,
        }));
    }

    fn fingerprint(&self) -> u64 {
        self.0.as_ref().map_or(0, |link| link.fingerprint)
    }

    /// The last matching rule of the innermost file that has one.
    fn deciding_rule(&self, path: &[u8], name: &[u8], is_dir: bool) -> Option<&GlobRule> {
        let mut chain = self;
        while let Some(link) = &chain.0 {
            if let Some(rule) = link.rules.last_match(path.get(link.base..)?, name, is_dir) {
                return Some(rule);
            }
            chain = &link.outer;
        }
        None
    }
}

/// A folder's path, ready for a name to be appended.
pub fn with_final_slash(folder: &Path) -> Vec<u8> {
    match folder.as_os_str().as_bytes() {
        b"." => Vec::new(),
        b"/" => b"/".to_vec(),
        path => [path, b"/"].concat(),
    }
}
