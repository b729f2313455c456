//! A list of edits from stdin: SEARCH/REPLACE blocks, diff hunks or JSON.

use serde::Deserialize;
use serde_json::Value;

use super::{LineEdit, Target, TextEdit};
use crate::change::patch::{self, Action, Section};
use crate::content::text::without_bom;
use crate::error::{Code, Error, Result};

/// Which of the places that hold OLD an edit means.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub all: bool,
    pub count: Option<usize>,
    pub word: bool,
    pub regex: bool,
    pub near: Option<usize>,
    pub within: Option<String>,
}

impl Selection {
    pub(super) fn is_all(&self) -> bool {
        self.all || self.count.is_some()
    }
}

#[derive(Debug)]
pub enum Script {
    Edits(Vec<LineEdit>, Vec<TextEdit>),
    Hunks(Section),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Item {
    #[serde(alias = "old_string", alias = "oldText", alias = "old_str")]
    old: Option<String>,
    #[serde(alias = "new_string", alias = "newText", alias = "new_str")]
    new: Option<String>,
    #[serde(alias = "replace_all")]
    all: Option<bool>,
    count: Option<usize>,
    word: Option<bool>,
    regex: Option<bool>,
    near: Option<usize>,
    #[serde(rename = "in")]
    within: Option<String>,
    lines: Option<Value>,
    insert_after: Option<usize>,
    #[serde(default)]
    append: bool,
    #[serde(default)]
    delete: bool,
}

impl Script {
    /// `selection` holds for each edit that does not say otherwise. A section that `is_foreign` is refused.
    pub fn parse(
        input: &[u8],
        selection: &Selection,
        is_foreign: &dyn Fn(&Section) -> bool,
    ) -> Result<Self> {
        let start = without_bom(input).trim_ascii();
        if matches!(start.first(), Some(b'[' | b'{')) && !patch::is_patch(input) {
            return Self::from_json(start, selection);
        }
        let mut sections = patch::parse_stream(input)?;
        if sections.iter().any(is_foreign) {
            return Err(Code::InvalidInput
                .error("the input names a file other than the one to edit")
                .hint("`at patch` changes the files that its input names; or leave the name out"));
        }
        let only_blocks = sections.iter().all(|section| !section.blocks.is_empty());
        if sections
            .iter()
            .any(|section| section.action != Action::Update)
            || !only_blocks && sections.len() > 1
        {
            return Err(Code::InvalidInput
                .error("the input does more than edit one file")
                .hint("give it to `at patch`"));
        }
        if !only_blocks {
            return Ok(Self::Hunks(sections.swap_remove(0)));
        }
        let blocks = sections.iter().flat_map(|section| &section.blocks);
        let edits = blocks.map(|block| TextEdit::block(&block.old, &block.new, selection.clone()));
        Ok(Self::Edits(Vec::new(), edits.collect::<Result<_>>()?))
    }

    fn from_json(input: &[u8], selection: &Selection) -> Result<Self> {
        let items = match input.starts_with(b"[") {
            true => serde_json::from_slice::<Vec<Item>>(input),
            false => serde_json::from_slice::<Item>(input).map(|item| vec![item]),
        };
        let items =
            items.map_err(|error| bad_list(format!("the list of edits is not valid: {error}")))?;
        if items.is_empty() {
            return Err(bad_list("the list of edits is empty".to_owned()));
        }
        let (mut line_edits, mut text_edits) = (Vec::new(), Vec::new());
        for (item, number) in items.into_iter().zip(1..) {
            let bad = |problem: &str| bad_list(format!("edit {number}: {problem}"));
            let lines = item
                .lines
                .map(|lines| Target::lines(lines.to_string().trim_matches(['"', '[', ']'])));
            let targets = [
                lines.transpose().map_err(|problem| bad(&problem))?,
                item.insert_after.map(Target::After),
                item.append.then_some(Target::End),
            ];
            let new = match (item.new, item.delete) {
                (Some(new), false) => new.into_bytes(),
                (None, true) => Vec::new(),
                _ => return Err(bad("it needs either `new` or `delete`")),
            };
            match (
                item.old,
                &targets.into_iter().flatten().collect::<Vec<_>>()[..],
            ) {
                (None, &[target]) => line_edits.push(LineEdit { target, new }),
                (Some(old), []) => {
                    let selection = Selection {
                        all: item.all.unwrap_or(selection.all),
                        count: item.count.or(selection.count),
                        word: item.word.unwrap_or(selection.word),
                        regex: item.regex.unwrap_or(selection.regex),
                        near: item.near.or(selection.near),
                        within: item.within.or_else(|| selection.within.clone()),
                    };
                    text_edits.push(TextEdit::new(old.into_bytes(), new, selection)?);
                }
                _ => {
                    return Err(bad(
                        "it needs exactly one of `old`, `lines`, `insert_after` and `append`",
                    ));
                }
            }
        }
        Ok(Self::Edits(line_edits, text_edits))
    }
}

fn bad_list(message: String) -> Error {
    Code::InvalidInput
        .error(message)
        .hint(r#"a list looks like [{"old":"a","new":"b"},{"lines":"5-10","new":"c"}]"#)
}
