//! The files that define a name, for `DIR:NAME`, `:NAME` and a bare `NAME`.

use std::path::Path;

use crate::content::address;
use crate::content::text::has_source_extension;
use crate::error::{Code, Error, Result};
use crate::output::Output;
use crate::phrase::{counted, some_of};
use crate::search::{
    DefiningFile, FoundDefinitions, Start, WalkOptions, closest_names, find_definitions,
};
use crate::tools::{Context, report_gaps};

/// How many files are shown that define one name.
const MOST_DEFINING_FILES: usize = 20;

/// Looks for definitions under one folder.
struct NameSearch<'a> {
    cx: &'a Context<'a>,
    folder: [Start; 1],
    /// Headings and keys do not count.
    in_code_only: bool,
}

/// For each of `names`, the files under `folder` that define it, best first.
pub fn in_folder(
    cx: &Context,
    folder: Start,
    names: &str,
    out: &mut Output,
) -> Vec<Result<Vec<DefiningFile>>> {
    let search = NameSearch {
        cx,
        folder: [folder],
        in_code_only: false,
    };
    // The comma may be part of a title.
    if names.contains(", ")
        && let Ok(found) = search.find(names, out)
        && !found.files.is_empty()
    {
        return vec![Ok(search.report(found, names, out))];
    }
    let mut outcomes = Vec::new();
    for name in address::names(names) {
        let (place, _) = &search.folder[0];
        let unknown = Code::NotFound.error(format!("{place}: no definition is named `{name}`"));
        outcomes.push(search.files_or(unknown, name, out));
    }
    outcomes
}

/// Reads a path that is `missing` as the name of a definition anywhere in the workspace's code.
pub fn in_code(
    cx: &Context,
    given: &Path,
    missing: Error,
    out: &mut Output,
) -> Result<Vec<DefiningFile>> {
    let Some(name) = given.to_str().filter(|name| may_be_definition(name)) else {
        return Err(missing);
    };
    let search = NameSearch {
        cx,
        folder: [cx.workspace.existing(cx.workspace.root().path())?],
        in_code_only: true,
    };
    search.files_or(missing, name, out)
}

/// Whether `word` looks like `total`, `Cart.total` or `Cart::total`, and not like `cart.py` or `a/b`.
fn may_be_definition(word: &str) -> bool {
    let starts_name = |c: char| c.is_alphabetic() || c == '_' || c == '$';
    let is_name = |part: &str| {
        let part = part.trim_end_matches(['?', '!']);
        part.starts_with(starts_name) && part.chars().all(|c| starts_name(c) || c.is_numeric())
    };
    // `Response.json` may well be a method.
    let is_file_name =
        has_source_extension(Path::new(word)) && !word.starts_with(char::is_uppercase);
    let word = word.trim_end_matches("()").replace("::", ".");
    !is_file_name && word.split(['.', '#']).all(is_name)
}

impl NameSearch<'_> {
    /// The files that define `name`, or else the error `unknown` with the closest names.
    fn files_or(&self, unknown: Error, name: &str, out: &mut Output) -> Result<Vec<DefiningFile>> {
        let found = self.find(name, out)?;
        let files = self.report(found, name, out);
        if !files.is_empty() {
            return Ok(files);
        }
        // A path that is much like the word is the likelier aim, and spares a second search.
        if unknown.details.contains_key("similar") {
            return Err(unknown);
        }
        let options = WalkOptions::default();
        let closest = closest_names(self.cx.walk(&options), &self.folder, name).unwrap_or_default();
        if closest.is_empty() {
            return Err(unknown);
        }
        if closest[0] == name {
            let hint =
                format!("a line seems to define it, but does not parse; look {name} shows it");
            return Err(unknown.hint(hint));
        }
        Err(unknown.hint(format!("closest: {}", closest.join(", "))))
    }

    fn find(&self, name: &str, out: &Output) -> Result<FoundDefinitions> {
        let most = if out.settings().no_limit {
            usize::MAX
        } else {
            MOST_DEFINING_FILES
        };
        let options = WalkOptions::default();
        let walk = self.cx.walk(&options);
        find_definitions(walk, &self.folder, name, self.in_code_only, most)
    }

    /// Says what the search for `name` left out, and gives its files.
    fn report(&self, found: FoundDefinitions, name: &str, out: &mut Output) -> Vec<DefiningFile> {
        // A bare word that is nowhere defined was probably meant as a path, which no rule hides.
        let is_miss = found.files.is_empty() && !self.in_code_only;
        report_gaps(found.gaps, is_miss, out);
        if !found.unparsed.is_empty() {
            let files = some_of(&found.unparsed[..1], found.unparsed.len());
            out.note(format!(
                "{files} may define `{name}`, but cannot be parsed whole; PATH:KEY finds a key of large JSON, and grep any word"
            ));
        }
        if found.untried > 0 {
            let others = counted(found.untried, "more file");
            out.cut(format!(
                "{others} may define `{name}`; name its folder or its owner"
            ));
        }
        found.files
    }
}
