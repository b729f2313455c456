//! The ignore rules in force in a folder: its own, and those of the folders above it.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::rules::Rules;
use crate::workspace::{Dir, Place, ambient};

pub const RULE_FILES: [&[u8]; 2] = [b".gitignore", b".ignore"];

pub const VERSION_CONTROL: [&[u8]; 7] =
    [b".git", b".hg", b".svn", b".jj", b".bzr", b".sl", b"_darcs"];

#[derive(Clone, Debug, Default)]
pub struct Ignores {
    /// From `.ignore` files, which outrank git's.
    own: Chain,
    git: Chain,
    /// The user's global rules: the end of every repository's chain.
    global: Option<Arc<Vec<u8>>>,
    /// The call named an ignored folder, so all that it holds is wanted.
    lifted: bool,
}

type Chain = Option<Arc<Link>>;

#[derive(Debug)]
struct Link {
    rules: Rules,
    /// The length of the absolute path of the rules' folder, with its final slash.
    base: usize,
    /// A hash of this link and those beyond it.
    fingerprint: u64,
    outer: Chain,
}

/// Which of the files that bear on the rules a folder has.
#[derive(Clone, Copy, Debug, Default)]
pub struct Present {
    git: bool,
    gitignore: bool,
    ignore: bool,
}

impl Present {
    pub fn notice(&mut self, name: &[u8]) {
        match name {
            b".git" => self.git = true,
            b".gitignore" => self.gitignore = true,
            b".ignore" => self.ignore = true,
            _ => {}
        }
    }

    /// For a folder that is not listed: missing ignore files are found out by opening them.
    fn probe(dir: &Dir) -> Self {
        Self {
            git: dir.stat(".git").is_ok(),
            gitignore: true,
            ignore: true,
        }
    }
}

impl Ignores {
    /// The rules that the folders above `start` lay on it.
    pub fn above(start: &Place) -> Self {
        let root = start.root().path();
        let mut ignores = Self {
            global: ambient::global_git_excludes().map(Arc::new),
            ..Self::default()
        };
        let top = ambient::repository_holding(root).unwrap_or(root);
        ignores.restart(slashed(top).len());
        let mut folders: Vec<_> = start
            .path()
            .ancestors()
            .take_while(|folder| folder.starts_with(top))
            .collect();
        folders.reverse();
        for (&folder, &next) in folders.iter().zip(folders.iter().skip(1)) {
            let dir = match folder.strip_prefix(root) {
                Ok(below) => start.root().dir().open_dir_below(below),
                Err(_) => ambient::folder_above_root(folder),
            };
            if let Ok(dir) = dir {
                ignores =
                    ignores.entering(&dir, folder, slashed(folder).len(), Present::probe(&dir));
            }
            let name = next.file_name().unwrap_or_default().as_bytes();
            if ignores.excludes(next.as_os_str().as_bytes(), name, true) {
                // An ignored root is a project of its own, with rules of its own.
                ignores = Self {
                    lifted: !root.starts_with(next),
                    global: ignores.global,
                    ..Self::default()
                };
            }
        }
        ignores
    }

    /// The rules inside the folder `dir`, whose real path is `real`. Its entries' paths are matched
    /// from byte `base` on.
    pub fn entering(&self, dir: &Dir, real: &Path, base: usize, present: Present) -> Self {
        let mut inner = self.clone();
        if present.git {
            inner.restart(base);
            extend(
                &mut inner.git,
                ambient::repository_excludes(real).as_deref(),
                base,
            );
        }
        if present.gitignore && !inner.lifted {
            extend(
                &mut inner.git,
                read_rules(dir, ".gitignore").as_deref(),
                base,
            );
        }
        if present.ignore && !inner.lifted {
            extend(&mut inner.own, read_rules(dir, ".ignore").as_deref(), base);
        }
        inner
    }

    /// Lifts rules such as `dist/*`, which leave nothing of the folder that a call named.
    pub fn unless_total(self, slashed_path: &[u8]) -> Self {
        const ANY_NAME: &[u8] = b"\x01";
        let path = [slashed_path, ANY_NAME].concat();
        if self.excludes(&path, ANY_NAME, true) && self.excludes(&path, ANY_NAME, false) {
            return Self {
                lifted: true,
                global: self.global,
                ..Self::default()
            };
        }
        self
    }

    pub fn is_lifted(&self) -> bool {
        self.lifted
    }

    /// Differs between any two sets of rules that could judge some entry differently.
    pub fn fingerprint(&self) -> u64 {
        xxh3_64_with_seed(
            &fingerprint(&self.own).to_le_bytes(),
            fingerprint(&self.git) ^ u64::from(self.lifted),
        )
    }

    /// A repository does not inherit the rules of one that holds it.
    fn restart(&mut self, base: usize) {
        (self.git, self.lifted) = (None, false);
        extend(
            &mut self.git,
            self.global.as_deref().map(Vec::as_slice),
            base,
        );
    }

    /// Whether the entry with the absolute path `path`, which ends in `name`, is ignored.
    pub fn excludes(&self, path: &[u8], name: &[u8], is_dir: bool) -> bool {
        let verdict = |chain: &Chain| {
            std::iter::successors(chain.as_deref(), |link| link.outer.as_deref())
                .find_map(|link| link.rules.verdict(path.get(link.base..)?, name, is_dir))
        };
        verdict(&self.own)
            .or_else(|| verdict(&self.git))
            .unwrap_or(false)
    }
}

fn read_rules(dir: &Dir, name: &str) -> Option<Vec<u8>> {
    ambient::read_small(dir.open_file(name).ok()?)
}

fn extend(chain: &mut Chain, file: Option<&[u8]>, base: usize) {
    let Some(file) = file else { return };
    let rules = Rules::from_file(file);
    if !rules.is_empty() {
        let fingerprint = xxh3_64_with_seed(file, fingerprint(chain) ^ base as u64);
        *chain = Some(Arc::new(Link {
            rules,
            base,
            fingerprint,
            outer: chain.take(),
        }));
    }
}

fn fingerprint(chain: &Chain) -> u64 {
    chain.as_ref().map_or(0, |link| link.fingerprint)
}

/// A folder's path, ready for a name to be appended.
pub fn slashed(folder: &Path) -> Vec<u8> {
    match folder.as_os_str().as_bytes() {
        b"." => Vec::new(),
        b"/" => b"/".to_vec(),
        path => [path, b"/"].concat(),
    }
}
