//! The real paths closest to a missing one.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::meta::{Kind, Meta};
use super::place::Place;
use super::roots::Workspace;
use crate::error::{Code, Error};
use crate::name::Name;
use crate::phrase;
use crate::phrase::{arg_name, shell_word, some_of};

const MOST_SUGGESTIONS: usize = 3;

/// Where nothing is close, this many names of the nearest folder are given.
const MOST_LISTED: usize = 12;

/// Entries read while looking for the name elsewhere, so that a miss stays quick in a huge tree.
const MOST_ENTRIES_READ: usize = 30_000;

/// Each folder is opened by its whole path, which costs more the deeper it lies.
const DEEPEST_NAMESAKE: usize = 50;

const SKIPPED_FOLDERS: [&str; 5] = [".git", "node_modules", "target", ".venv", "__pycache__"];

impl Workspace {
    /// The error for a place that does not exist, with the paths that it may have meant.
    pub fn not_found(&self, place: &Place) -> Error {
        let error = Code::NotFound.error(format!("{place}: no such file or folder"));
        if self.state.holds(place.path()) {
            return error;
        }
        let shown = place.to_string();
        if shown.starts_with("http:") || shown.starts_with("https:") {
            return error.hint("`at fetch` reads a URL");
        }
        if shown.contains('*') {
            return error.hint(phrase![
                "a path takes no wildcards; `at glob` does, and so does grep's ",
                arg_name("glob")
            ]);
        }
        let Some((above, meta)) = nearest_above(place) else {
            return error;
        };
        if meta.kind == Kind::File {
            return error.hint(format!(
                "{above} is a file; if it is an archive, what it holds can be read but not changed"
            ));
        }
        let mut close = self.respelled(place);
        for namesake in self.namesakes(place) {
            if close.len() < MOST_SUGGESTIONS && !close.contains(&namesake) {
                close.push(namesake);
            }
        }
        if close.is_empty() {
            return error.hint(self.contents_in_words(&above));
        }
        let paths: Vec<String> = close.iter().map(Place::to_string).collect();
        let quoted: Vec<String> = paths.iter().map(|path| shell_word(path)).collect();
        error
            .hint(format!("did you mean {}?", quoted.join(" or ")))
            .detail("similar", paths)
    }

    /// The first names in `folder`: folders before files, and hidden ones last.
    fn contents_in_words(&self, folder: &Place) -> String {
        let mut entries = self.visible_entries(folder);
        entries.retain(|(name, _)| name != ".git");
        if entries.is_empty() {
            return format!("{folder}/ is empty");
        }
        entries.sort_by_key(|(name, kind)| (name.as_bytes().starts_with(b"."), *kind != Kind::Dir));
        let mut names = Vec::new();
        for (name, kind) in entries.iter().take(MOST_LISTED) {
            let slash = if *kind == Kind::Dir { "/" } else { "" };
            names.push(format!("{}{slash}", Name(name.as_bytes())));
        }
        format!("{folder}/ holds {}", some_of(&names, entries.len()))
    }

    /// The path with each missing part replaced by a name that is spelled much like it.
    fn respelled(&self, place: &Place) -> Vec<Place> {
        let mut candidates = vec![self.place_of(place.root())];
        for part in place.relative() {
            candidates = candidates
                .iter()
                .flat_map(|folder| self.closest_entries(folder, part))
                .take(MOST_SUGGESTIONS)
                .collect();
        }
        candidates
    }

    /// The entries of `folder` whose names are closest to `wanted`.
    fn closest_entries(&self, folder: &Place, wanted: &OsStr) -> Vec<Place> {
        let mut close: Vec<(usize, OsString)> = self
            .visible_entries(folder)
            .into_iter()
            .filter_map(|(name, _)| Some((distance(wanted, &name)?, name)))
            .collect();
        close.sort();
        let Some(&(least, _)) = close.first() else {
            return Vec::new();
        };
        close
            .iter()
            .take_while(|(distance, _)| *distance == least)
            .map(|(_, name)| self.child(folder, name))
            .collect()
    }

    /// Entries of the same name in other folders, those that share most of the path's end first.
    fn namesakes(&self, place: &Place) -> Vec<Place> {
        let Some(wanted) = place.relative().file_name() else {
            return Vec::new();
        };
        let mut found = Vec::new();
        let mut entries_read = 0;
        let mut folders = VecDeque::from([self.place_of(place.root())]);
        while entries_read < MOST_ENTRIES_READ
            && let Some(folder) = folders.pop_front()
            && folder.relative().iter().count() < DEEPEST_NAMESAKE
        {
            for (name, kind) in self.visible_entries(&folder) {
                entries_read += 1;
                let is_skipped = SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped);
                if name.eq_ignore_ascii_case(wanted) {
                    found.push(self.child(&folder, &name));
                } else if kind == Kind::Dir && !is_skipped {
                    folders.push_back(folder.join(name));
                }
            }
        }
        found.sort_by_key(|other| Reverse(shared_last_parts(other.path(), place.path())));
        found
    }

    /// The entry `name` of `folder`, shown from the current folder.
    fn child(&self, folder: &Place, name: &OsStr) -> Place {
        let path = folder.path().join(name);
        let shown = self.show(&path);
        Place::new(folder.root().clone(), path, shown)
    }

    fn visible_entries(&self, folder: &Place) -> Vec<(OsString, Kind)> {
        let Ok(dir) = folder.open_dir() else {
            return Vec::new();
        };
        let mut entries = dir.entries().unwrap_or_default();
        if self.may_hide_below(folder.path()) {
            entries
                .retain(|(name, kind)| !self.hides(&folder.path().join(name), *kind == Kind::Dir));
        }
        entries
    }
}

/// The longest start of the path of `place` that exists.
fn nearest_above(place: &Place) -> Option<(Place, Meta)> {
    let mut above = place.parent()?;
    loop {
        if let Some(meta) = above.stat().ok()? {
            return Some((above, meta));
        }
        above = above.parent()?;
    }
}

fn shared_last_parts(one: &Path, other: &Path) -> usize {
    let pairs = one.iter().rev().zip(other.iter().rev());
    pairs.take_while(|(a, b)| a == b).count()
}

/// How far apart two names are, if they are close enough for one to be a slip for the other.
///
/// Nearest is the same name, then one in another case, then one with a typo, and last one with
/// another extension.
fn distance(wanted: &OsStr, name: &OsStr) -> Option<usize> {
    if wanted == name {
        return Some(0);
    }
    let wanted = wanted.to_string_lossy().to_lowercase();
    let name = name.to_string_lossy().to_lowercase();
    let most_typos = (wanted.len() / 4).clamp(1, 3);
    if wanted.len().abs_diff(name.len()) <= most_typos {
        let typos = strsim::osa_distance(&wanted, &name);
        if typos <= most_typos {
            return Some(1 + typos);
        }
    }
    if Path::new(&wanted).file_stem() == Path::new(&name).file_stem() {
        return Some(2 + most_typos);
    }
    None
}
