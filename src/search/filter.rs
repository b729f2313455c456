//! Choosing files by glob and by type, with ripgrep's meaning.

use ignore::types::TypesBuilder;

use super::rules::Rules;
use crate::error::{Code, Result};

#[derive(Debug, Default)]
pub struct Filter {
    /// A plain rule includes, and a negated one excludes.
    globs: Rules,
    types: Rules,
    needs_glob: bool,
    needs_type: bool,
}

impl Filter {
    /// Keeps only the files that match some such glob; `!GLOB` leaves matches out. The last match decides.
    pub fn glob(&mut self, glob: &str, ignore_case: bool) -> Result<()> {
        let (sign, rest) = glob
            .strip_prefix('!')
            .map_or(("", glob), |rest| ("!", rest));
        let rest = rest
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(rest);
        self.globs.add(&format!("{sign}{rest}"), ignore_case)?;
        self.needs_glob = self.globs.has_plain_rule();
        Ok(())
    }

    /// Leaves out the files and folders that match.
    pub fn exclude(&mut self, glob: &str) -> Result<()> {
        // Whoever excludes all that a folder holds does not want the folder either.
        let folder = glob
            .strip_suffix("/**")
            .map(|folder| format!("!/{}/", folder.trim_start_matches("./")));
        folder
            .into_iter()
            .chain([format!("!{glob}")])
            .try_for_each(|glob| self.glob(&glob, false))
    }

    /// Keeps only files of the `wanted` types, if there are any, and none of the `unwanted`.
    pub fn types(&mut self, wanted: &[String], unwanted: &[String]) -> Result<()> {
        if wanted.is_empty() && unwanted.is_empty() {
            return Ok(());
        }
        let known = TypesBuilder::new().add_defaults().definitions();
        for (name, sign) in wanted
            .iter()
            .map(|name| (name, ""))
            .chain(unwanted.iter().map(|name| (name, "!")))
        {
            let by_extension = format!("*.{}", name.trim_start_matches('.'));
            let globs = match known.iter().find(|kind| kind.name() == name) {
                Some(kind) => kind.globs(),
                None if known
                    .iter()
                    .any(|kind| kind.globs().contains(&by_extension)) =>
                {
                    &[by_extension]
                }
                None => {
                    let closest = known
                        .iter()
                        .map(|kind| kind.name())
                        .min_by_key(|known| strsim::osa_distance(known, name));
                    let hint = format!(
                        "did you mean {}? A glob such as '{by_extension}' selects any files",
                        closest.unwrap_or_default()
                    );
                    return Err(Code::Usage
                        .error(format!("unknown file type '{name}'"))
                        .hint(hint));
                }
            };
            globs
                .iter()
                .try_for_each(|glob| self.types.add(&format!("{sign}{glob}"), false))?;
        }
        self.needs_type = !wanted.is_empty();
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.globs.is_empty() && self.types.is_empty()
    }

    /// A glob with a slash may start at the current folder (`shown`) or at the folder searched (`below`).
    pub fn admits(&self, shown: &[u8], below: &[u8], name: &[u8], is_dir: bool) -> bool {
        let from_start = || {
            (below.len() < shown.len())
                .then(|| self.globs.verdict(below, name, is_dir))
                .flatten()
        };
        self.globs
            .verdict(shown, name, is_dir)
            .or_else(from_start)
            .unwrap_or_else(|| {
                is_dir
                    || (!self.needs_glob
                        && self
                            .types
                            .verdict(name, name, false)
                            .unwrap_or(!self.needs_type))
            })
    }
}
