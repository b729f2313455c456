//! All that one call does to a file, and reading it from SEARCH/REPLACE blocks, diff hunks or JSON.

use super::fields::Selectors;
use super::kinds::Edit;
use super::list;
use crate::change::parse::{self, Operation, ParseOptions, Section};
use crate::change::replace::TextEdit;
use crate::error::{Code, Result};

/// What is to be done to a file.
#[derive(Debug)]
pub enum Script {
    Edits(Vec<Edit>),
    Hunks(Box<Section>),
}

impl Script {
    /// `selectors` hold for each edit that does not say otherwise. A section that `is_foreign` is refused.
    pub fn parse(
        input: &[u8],
        selectors: &Selectors,
        is_foreign: &dyn Fn(&Section) -> bool,
    ) -> Result<Self> {
        if let Some(json) = list::json_in(input)
            && !parse::is_patch(input)
        {
            return list::parse(json, selectors).map(Self::Edits);
        }
        let options = ParseOptions {
            from_stream: true,
            ..ParseOptions::default()
        };
        let mut sections = parse::parse(input, &options)?;
        if sections.iter().any(is_foreign) {
            return Err(Code::InvalidInput
                .error("the input names a file other than the one to edit")
                .hint("`at patch` changes the files that its input names; or leave the name out"));
        }
        let only_updates = sections
            .iter()
            .all(|section| section.operation == Operation::Update);
        let only_blocks = sections.iter().all(|section| !section.blocks.is_empty());
        if !only_updates || !only_blocks && sections.len() > 1 {
            return Err(Code::InvalidInput
                .error("the input does more than edit one file")
                .hint("give it to `at patch`"));
        }
        if !only_blocks {
            selectors.require_none("the hunks of a diff")?;
            return Ok(Self::Hunks(Box::new(sections.swap_remove(0))));
        }
        let mut edits = Vec::new();
        for block in sections.iter().flat_map(|section| &section.blocks) {
            let edit = TextEdit::block(&block.old, &block.new, selectors.match_options()?)?;
            edits.push(Edit::Text(Box::new(edit)));
        }
        Ok(Self::Edits(edits))
    }

    /// Whether `input`, which could be new text, is a SEARCH/REPLACE block instead.
    pub fn opens_with_block(input: &[u8]) -> bool {
        input.trim_ascii_start().starts_with(b"<<<<<") && parse::is_patch(input)
    }
}
