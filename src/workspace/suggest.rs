//! The real paths closest to a missing one.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{Kind, Place, Workspace};
use crate::error::{Code, Error};
use crate::phrase;
use crate::phrase::arg_name;

const MOST_SUGGESTIONS: usize = 3;

/// Entries read while looking for the name elsewhere, so that a miss stays quick in a huge tree.
const SEARCH_EFFORT: usize = 30_000;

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
        } else if shown.contains('*') {
            return error.hint(phrase![
                "a path takes no wildcards; `at glob` does, and so does grep's ",
                arg_name("glob")
            ]);
        }
        let mut close = self.respelled(place);
        for namesake in self.namesakes(place) {
            if !close.contains(&namesake) {
                close.push(namesake);
            }
        }
        let close: Vec<_> = close
            .iter()
            .take(MOST_SUGGESTIONS)
            .map(Place::to_string)
            .collect();
        if close.is_empty() {
            error
        } else {
            error.hint(format!("did you mean {}?", close.join(" or ")))
        }
    }

    /// The path with each missing part replaced by a name that is spelled much like it.
    fn respelled(&self, place: &Place) -> Vec<Place> {
        let mut candidates = vec![self.place_of(place.root())];
        for part in place.relative() {
            candidates = candidates
                .iter()
                .flat_map(|folder| self.closest(folder, part))
                .collect();
            candidates.truncate(MOST_SUGGESTIONS);
        }
        candidates
    }

    fn closest(&self, folder: &Place, wanted: &OsStr) -> Vec<Place> {
        let mut names: Vec<_> = self
            .visible(folder)
            .into_iter()
            .map(|(name, _)| (distance(wanted, &name), name))
            .collect();
        names.retain(|(distance, _)| distance.is_some());
        names.sort();
        let best = names.first().map(|(distance, _)| *distance);
        names
            .iter()
            .filter(|(distance, _)| Some(*distance) == best)
            .map(|(_, name)| self.child(folder, name))
            .collect()
    }

    /// Entries of the same name in other folders, those that share most of the path's end first.
    fn namesakes(&self, place: &Place) -> Vec<Place> {
        let Some(wanted) = place.relative().file_name() else {
            return Vec::new();
        };
        let (mut found, mut effort) = (Vec::new(), 0);
        let mut folders = VecDeque::from([self.place_of(place.root())]);
        while let Some(folder) = folders.pop_front().filter(|_| effort < SEARCH_EFFORT) {
            for (name, kind) in self.visible(&folder) {
                effort += 1;
                if name.eq_ignore_ascii_case(wanted) {
                    found.push(self.child(&folder, &name));
                } else if kind == Kind::Dir
                    && !SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped)
                {
                    folders.push_back(folder.join(name));
                }
            }
        }
        let shared_end = |other: &Place| {
            other
                .path()
                .iter()
                .rev()
                .zip(place.path().iter().rev())
                .take_while(|(a, b)| a == b)
                .count()
        };
        found.sort_by_key(|other| std::cmp::Reverse(shared_end(other)));
        found
    }

    fn child(&self, folder: &Place, name: &OsStr) -> Place {
        let path = folder.path().join(name);
        let shown = self.show(&path);
        Place::new(folder.root().clone(), path, shown)
    }

    fn visible(&self, folder: &Place) -> Vec<(OsString, Kind)> {
        let mut entries = folder
            .open_dir()
            .ok()
            .and_then(|dir| dir.entries().ok())
            .unwrap_or_default();
        if self.may_hide_below(folder.path()) {
            entries
                .retain(|(name, kind)| !self.hides(&folder.path().join(name), *kind == Kind::Dir));
        }
        entries
    }
}

/// How far apart two names are, if they are close enough for one to be a slip for the other.
fn distance(wanted: &OsStr, name: &OsStr) -> Option<usize> {
    if wanted == name {
        return Some(0);
    }
    let (wanted, name) = (
        wanted.to_string_lossy().to_lowercase(),
        name.to_string_lossy().to_lowercase(),
    );
    let allowed = (wanted.len() / 4).clamp(1, 3);
    let edits = (wanted.len().abs_diff(name.len()) <= allowed)
        .then(|| strsim::osa_distance(&wanted, &name));
    let same_stem = || Path::new(&wanted).file_stem() == Path::new(&name).file_stem();
    edits
        .filter(|edits| *edits <= allowed)
        .map(|edits| edits + 1)
        .or_else(|| same_stem().then_some(allowed + 2))
}
