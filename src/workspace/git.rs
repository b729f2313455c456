//! What git keeps about a work tree: its configuration, its own ignore rules and its index.
//!
//! These files may lie outside every root. They decide what a walk leaves out, and are never shown.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{File as ConfigFile, Source};

use super::ambient;
use super::meta::Meta;

/// Where the files of a repository are.
#[derive(Debug)]
pub struct GitDirs {
    /// Holds the index and `HEAD`.
    own: PathBuf,
    /// Holds the configuration and `info/exclude`. A linked worktree shares the main one's.
    common: PathBuf,
}

/// The settings of git that bear on a walk.
#[derive(Debug)]
pub struct GitConfig {
    /// The content of the file that `core.excludesFile` names, or of its default.
    pub excludes: Option<Vec<u8>>,
    /// `core.ignoreCase`
    pub ignore_case: bool,
    object_hash: gix_hash::Kind,
}

impl GitDirs {
    /// The folders of the repository whose work tree starts at `top`.
    pub fn of(top: &Path) -> Self {
        // In a submodule or a linked worktree, `.git` is a file that names the folder.
        let own = follow_pointer(top, ".git", "gitdir:").unwrap_or_else(|| top.join(".git"));
        let common = follow_pointer(&own, "commondir", "").unwrap_or_else(|| own.clone());
        Self { own, common }
    }

    /// Whether `git worktree add` made the work tree.
    pub fn is_linked_worktree(&self) -> bool {
        // Seen from inside a container, the folder that `.git` names may not be there.
        let is_stranded = || {
            let parent = self.own.parent();
            parent.is_some_and(|parent| parent.ends_with("worktrees")) && !self.own.exists()
        };
        self.own != self.common || is_stranded()
    }

    /// The content of `info/exclude`.
    pub fn excludes(&self) -> Option<Vec<u8>> {
        read_file(&self.common.join("info/exclude"))
    }

    /// The facts of the index file; `None` if there is none yet.
    pub fn index_meta(&self) -> Option<Meta> {
        Some(rustix::fs::stat(self.own.join("index")).ok()?.into())
    }

    /// Passes each path in the index to `visit`, in order.
    pub fn read_index(&self, config: &GitConfig, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        // Checking the hash would take longer than all the rest, and git itself does not check it.
        let skip_hash = true;
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            ..Default::default()
        };
        let path = self.own.join("index");
        let index = gix_index::File::at(path, config.object_hash, skip_hash, options)
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error.to_string()))?;
        for entry in index.entries() {
            visit(entry.path(&index));
        }
        Ok(())
    }
}

impl GitConfig {
    /// Reads the configuration in force at `top`, as git does. A file that cannot be read adds nothing.
    pub fn load(top: &Path, repository: Option<&GitDirs>) -> Self {
        let home = std::env::home_dir();
        let paths = interpolate::Context {
            home_dir: home.as_deref(),
            ..Default::default()
        };
        let config = merged_files(repository, paths);
        let excludes_path = match config.path("core.excludesFile") {
            Some(path) => path.interpolate(paths).ok(),
            None => default_excludes_path(home.as_deref()),
        };
        let object_hash = match config.string("extensions.objectFormat") {
            Some(format) if format == "sha256" => gix_hash::Kind::Sha256,
            _ => gix_hash::Kind::Sha1,
        };
        Self {
            excludes: excludes_path.and_then(|path| read_file(&top.join(path))),
            ignore_case: is_set(&config, "core.ignoreCase"),
            object_hash,
        }
    }
}

/// The system's, the user's, the repository's and the environment's settings, with what they include.
fn merged_files(repository: Option<&GitDirs>, paths: interpolate::Context) -> ConfigFile {
    let mut config = ConfigFile::new(Metadata::api());
    for source in [Source::System, Source::Git, Source::User] {
        if let Some(path) = source.storage_location(&mut |name| std::env::var_os(name)) {
            append_file(&mut config, path, source);
        }
    }
    let mut head = None;
    if let Some(dirs) = repository {
        append_file(&mut config, dirs.common.join("config"), Source::Local);
        if is_set(&config, "extensions.worktreeConfig") {
            append_file(
                &mut config,
                dirs.own.join("config.worktree"),
                Source::Worktree,
            );
        }
        head = read_file(&dirs.own.join("HEAD"));
    }
    if let Ok(Some(overrides)) = ConfigFile::from_env(init::Options::default()) {
        let _ = config.append(overrides);
    }

    // Includes come last, since a condition may ask about a remote that a later file names.
    let branch = head.as_deref().and_then(|head| head.strip_prefix(b"ref:"));
    let conditions = includes::conditional::Context {
        git_dir: repository.map(|dirs| dirs.own.as_path()),
        branch_name: branch.and_then(|name| name.trim_ascii().as_bstr().try_into().ok()),
    };
    let _ = config.resolve_includes(init::Options {
        includes: includes::Options::follow(paths, conditions),
        lossy: true,
        ignore_io_errors: true,
    });
    config
}

fn append_file(config: &mut ConfigFile, path: PathBuf, source: Source) {
    let Some(bytes) = read_file(&path) else {
        return;
    };
    let options = init::Options {
        lossy: true,
        ..Default::default()
    };
    let metadata = Metadata::from(source).at(path);
    if let Ok(file) = ConfigFile::from_bytes_no_includes(&bytes, metadata, options) {
        let _ = config.append(file);
    }
}

fn is_set(config: &ConfigFile, key: &str) -> bool {
    matches!(config.boolean(key), Ok(Some(true)))
}

fn default_excludes_path(home: Option<&Path>) -> Option<PathBuf> {
    let folder = match std::env::var_os("XDG_CONFIG_HOME") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => home?.join(".config"),
    };
    Some(folder.join("git/ignore"))
}

/// The path that follows `label` in a file of `folder`.
fn follow_pointer(folder: &Path, file: &str, label: &str) -> Option<PathBuf> {
    let content = read_file(&folder.join(file))?;
    let target = content.strip_prefix(label.as_bytes())?.trim_ascii();
    Some(folder.join(OsStr::from_bytes(target)))
}

fn read_file(path: &Path) -> Option<Vec<u8>> {
    ambient::read_small(ambient::open_file(path).ok()?)
}
