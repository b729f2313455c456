//! The `deny` rules of one configuration file.

use std::error::Error;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::expand_home;
use super::real_path::{Links, real_path};

#[derive(Debug)]
pub struct Denied {
    /// Where `relative` starts; without one, at each root.
    folder: Option<PathBuf>,
    relative: Gitignore,
    absolute: Gitignore,
}

impl Denied {
    /// `None` if there is no rule. One that starts with a slash holds from `/` too, since it may be meant so.
    pub fn new(patterns: &[String], folder: Option<&Path>) -> Result<Option<Self>, Box<dyn Error>> {
        let [mut relative, mut absolute] = [(); 2].map(|()| GitignoreBuilder::new("."));
        for rules in [&mut relative, &mut absolute] {
            rules
                .allow_unclosed_class(false)
                .case_insensitive(cfg!(target_os = "macos"))?;
        }
        for pattern in patterns {
            if pattern.contains(char::REPLACEMENT_CHARACTER) {
                return Err("a rule is not valid UTF-8, so it would match nothing".into());
            }
            relative.add_line(
                None,
                &pattern
                    .strip_prefix("./")
                    .map_or_else(|| pattern.clone(), |rest| format!("/{rest}")),
            )?;
            if let Some(rule) = from_the_top(pattern, folder) {
                absolute.add_line(None, &rule)?;
            }
        }
        let (relative, absolute) = (relative.build()?, absolute.build()?);
        Ok((!relative.is_empty()).then(|| Self {
            folder: folder.map(Path::to_owned),
            relative,
            absolute,
        }))
    }

    /// Whether the rules are about the real path `path`, which is in `root`.
    pub fn covers(&self, root: &Path, path: &Path, is_dir: bool) -> bool {
        let holds = |rules: &Gitignore, base: &Path| {
            let below = path
                .strip_prefix(base)
                .ok()
                .filter(|below| !below.as_os_str().is_empty());
            below.is_some_and(|below| rules.matched_path_or_any_parents(below, is_dir).is_ignore())
        };
        holds(&self.relative, self.folder.as_deref().unwrap_or(root))
            || holds(&self.absolute, Path::new("/"))
    }
}

/// A rule such as `~/.ssh/**` or `../keys` with a real path for its start.
fn from_the_top(pattern: &str, folder: Option<&Path>) -> Option<String> {
    let plain = pattern
        .find(['*', '?', '[', '{', '\\'])
        .unwrap_or(pattern.len());
    let (start, rest) = pattern.split_at(pattern[..plain].rfind('/')? + 1);
    let start = match start.split('/').next()? {
        // `/tmp` and `/tmp/**` mean a folder of the workspace, which may itself be in the system's.
        "" if Path::new(&pattern[..plain]).components().count() > 2 => start.into(),
        "~" => expand_home(start.as_ref()),
        ".." => folder?.join(start),
        _ => return None,
    };
    let real = real_path(Path::new("/"), &start, Links::Follow)?;
    Some(format!(
        "{}/{rest}",
        globset::escape(real.to_str()?.trim_end_matches('/'))
    ))
}
