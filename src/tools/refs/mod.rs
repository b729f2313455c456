//! `at refs`: the uses of a name in code, and who calls those.

mod callers;
mod candidates;
mod reference;
mod shown;
mod uses;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use clap::Args;

use self::callers::CallerTree;
use self::reference::{Reference, group_by_receiver};
use self::shown::ShownReference;
use self::uses::{FoundUses, UseSearch};
use super::searching::{AreaFlags, first_of, report_outcome, resolve_targets, withheld_notice};
use super::{Context, JsonArg, Paging, Tool};
use crate::content::syntax::last_name;
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::{Output, Total};
use crate::phrase::counted;
use crate::search::{Only, is_word_byte};

const PAGE: usize = 100;

/// How far past the page counting goes on.
const COUNTED_BEYOND: usize = 200;

/// How many uses of a qualified name are found before they are grouped, whatever the page.
const MOST_GROUPED: usize = 2000;

/// List the uses of a name in code
#[derive(Args, Debug)]
pub struct Refs {
    /// Such as total or Cart.total
    #[arg(add = JsonArg::aliases(&["symbol", "pattern", "query"]))]
    name: String,
    /// Files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Levels of callers
    ///
    /// 1 is the uses alone, 2 adds the calls of the functions that hold them, and so on.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=10))]
    depth: Option<u8>,
    #[command(flatten)]
    area: AreaFlags,
    #[command(flatten)]
    paging: Paging,
    /// Habits from grep that ask for what is so anyway.
    #[arg(short = 'n', long, hide = true, short_aliases = ['w', 'F'], alias = "code")]
    line_number: bool,
}

impl Tool for Refs {
    const NAME: &'static str = "refs";
    const EXAMPLES: &'static str = "\
at refs add_tax
at refs Cart.total shop --depth 3";

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let (owner, word) = split_name(&self.name)?;
        let area = self.area.validate()?;
        let targets = resolve_targets(cx, &self.paths, &area, out);
        let search = UseSearch {
            area: &area,
            walk: cx.walk(&area.walk),
            targets: &targets,
        };
        let mut page = self.paging.open(out, "refs", "use", PAGE);
        let mut most = page.end().saturating_add(COUNTED_BEYOND);
        if owner.is_some() {
            most = most.max(MOST_GROUPED);
        }
        let mut found = search.uses_of(word, most)?;
        if let Some(owner) = owner {
            group_by_receiver(&mut found.references, owner);
        }

        let on_page = found.references.iter().take(page.end()).skip(page.offset());
        let levels = usize::from(self.depth.unwrap_or(1)) - 1;
        let tree = CallerTree::grow(&search, word, on_page, levels)?;
        if !out.settings().for_program {
            out.for_reading();
        }
        let mut previous: Option<&Reference> = None;
        for reference in &found.references {
            let shown = ShownReference {
                reference,
                previous,
                is_grouped: owner.is_some(),
                tree: &tree,
            };
            if page.offer(out, &shown) {
                previous = Some(reference);
            }
        }
        let seen = page.seen();
        let total = if found.is_complete {
            Total::Exact(seen)
        } else {
            Total::AtLeast(seen)
        };
        page.close_with(out, total, "".into());
        out.field("total_exact", found.is_complete);
        out.set_status(u8::from(seen == 0));
        tree.note_the_rest(out);
        if !targets.is_empty() {
            report(found, &self.name, owner.is_some(), out);
        }
        Ok(())
    }
}

/// `Cart` and `total` for `Cart.total`.
fn split_name(name: &str) -> Result<(Option<&str>, &str)> {
    let word = last_name(name);
    let is_name = |text: &str| {
        text.bytes()
            .all(|byte| is_word_byte(byte) || b"$?!-@".contains(&byte))
    };
    if word.is_empty() || !is_name(word) {
        return Err(Code::Usage.error(format!("'{name}' is not a name")).hint(
            "refs takes one name, such as total or Cart.total; for a regex, use `at grep --code`",
        ));
    }
    let before = name.rfind(word).map_or("", |start| &name[..start]);
    if !before.ends_with(['.', ':', '#']) {
        return Ok((None, word));
    }
    Ok((Some(last_name(before)), word))
}

/// Names the files whose lines are not shown as their authors saw them.
fn report_flaws(references: &[Reference], out: &mut Output) {
    let mut flawed = BTreeMap::<_, BTreeSet<_>>::new();
    for reference in references {
        if let Some(flaw) = reference.flaw {
            flawed.entry(flaw).or_default().insert(&reference.path);
        }
    }
    for (flaw, paths) in flawed {
        out.note(flaw.notice(first_of(paths.iter().map(|path| Name(path)))));
    }
}

/// Says where the name is defined, and what the list cannot tell.
fn report(found: FoundUses, name: &str, is_qualified: bool, out: &mut Output) {
    let missed = found.references.is_empty();
    if missed {
        out.note("no uses in code");
    }
    let mut definitions = found.definitions;
    definitions.retain(|definition| !is_qualified || definition.symbol.is_named(name));
    if !definitions.is_empty() {
        out.note(format!("defined at {}", first_of(&definitions)));
    }
    if is_qualified && !missed {
        let word = last_name(name);
        out.note(format!(
            "types are not known, so these are the uses of any `{word}`, by receiver"
        ));
    }
    report_flaws(&found.references, out);
    if !found.secrets.is_empty() {
        out.note(withheld_notice(&first_of(&found.secrets)));
    }
    if !found.unparsed.is_empty() {
        let count = counted(found.unparsed.len(), "file");
        let names = first_of(&found.unparsed);
        out.note(format!(
            "the word is also in {count} with no grammar for code: {names}; grep -w shows it"
        ));
    }
    report_outcome(found.outcome, Only::default(), missed, out);
}
