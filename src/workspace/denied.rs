//! The `deny` rules of one configuration file.
//!
//! A rule must hold for every spelling of a path that the file system accepts. So a path that no
//! rule matches as it is written is tried again in a folded form, and a match then counts unless
//! the file system is seen to tell the two spellings apart.

use std::error::Error;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;

use super::environment::expand_home;
use super::real_path::{Links, real_path};
use crate::glob::{self, Rules};

/// The paths that one configuration file denies.
#[derive(Debug)]
pub struct Denied {
    /// Where `relative` starts; without one, at each root.
    folder: Option<PathBuf>,
    relative: DenyRules,
    /// These start at `/`.
    absolute: DenyRules,
}

/// One list of rules, in both forms.
#[derive(Debug, Default)]
struct DenyRules {
    as_written: Rules,
    folded: Rules,
}

impl Denied {
    /// `None` if there is no rule. One that starts with a slash holds from `/` too, since it may be meant so.
    pub fn new(patterns: &[String], folder: Option<&Path>) -> Result<Option<Self>, Box<dyn Error>> {
        let mut relative = DenyRules::default();
        let mut absolute = DenyRules::default();
        for pattern in patterns {
            if pattern.contains(char::REPLACEMENT_CHARACTER) {
                return Err("a rule is not valid UTF-8, so it would match nothing".into());
            }
            let pattern = if pattern.ends_with("\\ ") {
                pattern
            } else {
                pattern.trim_end()
            };
            match pattern.strip_prefix("./") {
                Some(rest) => relative.add(&format!("/{rest}"))?,
                None => relative.add(pattern)?,
            }
            if let Some(rule) = as_absolute(pattern, folder) {
                absolute.add(&rule)?;
            }
        }
        if relative.as_written.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            folder: folder.map(Path::to_owned),
            relative,
            absolute,
        }))
    }

    /// Whether the rules are about the real path `path`, which is in `root`.
    pub fn covers(&self, root: &Path, path: &Path, is_dir: bool) -> bool {
        let base = self.folder.as_deref().unwrap_or(root);
        self.relative.covers(base, path, is_dir) || self.absolute.covers("/".as_ref(), path, is_dir)
    }
}

impl DenyRules {
    fn add(&mut self, rule: &str) -> crate::error::Result<()> {
        self.as_written
            .add(&rule.nfc().collect::<String>(), false)?;
        self.folded.add(&fold_case(rule.as_bytes()), false)
    }

    /// Whether the rules, which start at `base`, are about `path` or a folder above it.
    fn covers(&self, base: &Path, path: &Path, is_dir: bool) -> bool {
        if self.as_written.is_empty() {
            return false;
        }
        let Ok(below) = path.strip_prefix(base) else {
            return false;
        };
        let below = with_long_names(base, below);
        let below = below.as_os_str().as_bytes();
        if any_level_matches(&self.as_written, &compose_accents(below), is_dir) {
            return true;
        }
        let folded = fold_case(below);
        let matches = |path: &str| any_level_matches(&self.folded, path.as_bytes(), is_dir);
        (matches(&folded) || matches(&trim_names(&folded))) && !minds_case(base, path)
    }
}

/// The verdict on `path`, or else on the nearest folder above it that some rule matches.
fn any_level_matches(rules: &Rules, mut path: &[u8], mut is_dir: bool) -> bool {
    while !path.is_empty() {
        let (folder, name) = path.rsplit_once_str("/").unwrap_or((b"", path));
        if let Some(rule) = rules.last_match(path, name, is_dir) {
            return !rule.is_negated();
        }
        path = folder;
        is_dir = true;
    }
    false
}

/// One spelling for accents. Even where macOS minds case, it takes both as one name.
fn compose_accents(path: &[u8]) -> Vec<u8> {
    match path.to_str() {
        Ok(text) if !text.is_ascii() => text.nfc().collect::<String>().into_bytes(),
        _ => path.to_owned(),
    }
}

/// One spelling for letter case and accents, without the invisible characters that HFS+ passes over.
fn fold_case(text: &[u8]) -> String {
    if text.is_ascii() {
        return text.to_str_lossy().to_ascii_lowercase();
    }
    // The way through upper case also joins `ß` with `ss`, and `ſ` with `s`.
    text.chars()
        .filter(|&c| !is_invisible(c))
        .flat_map(char::to_lowercase)
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .nfc()
        .collect()
}

fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}'
    )
}

/// A path without what the file systems of Windows drop from the end of a name: dots, spaces, and a
/// colon with the name of a stream.
fn trim_names(path: &str) -> String {
    let names = path.split('/').map(|name| {
        let before_stream = name.split(':').next().unwrap_or(name);
        match before_stream.trim_end_matches(['.', ' ']) {
            "" => name,
            trimmed => trimmed,
        }
    });
    names.collect::<Vec<_>>().join("/")
}

/// `below` with each short name of FAT or NTFS, such as `SECRET~1`, replaced by the name that it stands for.
fn with_long_names(base: &Path, below: &Path) -> PathBuf {
    if !below.as_os_str().as_bytes().contains(&b'~') {
        return below.to_owned();
    }
    let mut long = PathBuf::new();
    for name in below {
        match long_name(&base.join(&long), name) {
            Some(long_name) => long.push(long_name),
            None => long.push(name),
        }
    }
    long
}

/// The listed name of the entry that `name` opens, if `name` is a short name and is not listed itself.
fn long_name(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let is_numbered = |pair: &[u8]| pair[0] == b'~' && pair[1].is_ascii_digit();
    if name.len() > "LONGES~1.EXT".len() || !name.as_bytes().windows(2).any(is_numbered) {
        return None;
    }
    let inode = folder.join(name).symlink_metadata().ok()?.ino();
    let entries: Vec<_> = folder.read_dir().ok()?.flatten().collect();
    if entries.iter().any(|entry| entry.file_name() == name) {
        return None;
    }
    let is_same =
        |entry: &&std::fs::DirEntry| entry.metadata().is_ok_and(|meta| meta.ino() == inode);
    Some(entries.iter().find(is_same)?.file_name().into())
}

/// Whether the folders from `base` down to `path` are seen to tell letter cases apart.
///
/// Each is asked, since another file system can be mounted anywhere, and ext4 decides by folder.
fn minds_case(base: &Path, path: &Path) -> bool {
    let folders = path.ancestors().skip(1);
    let answers: Vec<bool> = folders
        .take_while(|folder| folder.starts_with(base))
        .filter_map(folder_minds_case)
        .collect();
    !answers.is_empty() && !answers.contains(&false)
}

/// Looks up an entry in another letter case. `None` if the folder is missing, or has no entry with a letter.
fn folder_minds_case(folder: &Path) -> Option<bool> {
    let entries = match folder.read_dir() {
        Ok(entries) => entries,
        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => return Some(false),
        Err(_) => return None,
    };
    let mut names = entries.flatten().map(|entry| entry.file_name());
    let name = names.find(|name| name.as_bytes().iter().any(u8::is_ascii_alphabetic))?;
    let other_case = if name.to_ascii_uppercase() == name {
        name.to_ascii_lowercase()
    } else {
        name.to_ascii_uppercase()
    };
    let is_found = folder.join(&other_case).symlink_metadata().is_ok();
    Some(!is_found || names.any(|name| name == other_case))
}

/// A rule such as `~/.ssh/**` or `../keys`, with a real path for its start.
fn as_absolute(pattern: &str, folder: Option<&Path>) -> Option<String> {
    let (start, rest) = glob::split_literal_folders(pattern);
    let goes_on_literally = !rest.is_empty() && !rest.starts_with(['*', '?', '[', '{', '\\']);
    let literal_depth = Path::new(start).components().count() + usize::from(goes_on_literally);
    let start = match start.split_once('/')?.0 {
        // `/tmp` and `/tmp/**` mean a folder of the workspace, which may itself be in the system's.
        "" if literal_depth > 2 => start.into(),
        "~" => expand_home(start.as_ref()),
        ".." => folder?.join(start),
        _ => return None,
    };
    let real = real_path(Path::new("/"), &start, Links::Follow)?;
    let start = glob::escape(real.to_str()?.trim_end_matches('/'));
    Some(format!("{start}/{rest}"))
}
