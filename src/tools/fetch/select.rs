//! Which part of a fetched document is wanted.

use std::ops::Range;

use clap::Args;

use crate::error::Result;
use crate::phrase;
use crate::phrase::{Phrase, arg_name, flag};
use crate::tools::tool::RARE;
use crate::web::document::WebDocument;
use crate::web::passages::{ANSWER_LENGTH, PassageList, RankedPassages};
use crate::web::sections::{SectionFinder, WebSection};

/// For a small budget, an answer is also made at each multiple of this many characters.
const ANSWER_STEP: usize = 250;

// The arguments that narrow a document. As a doc comment, this would become the tool's help.
#[derive(Args, Clone, Debug)]
pub struct PartArgs {
    /// Return only the passages that best answer this
    #[arg(
        long,
        visible_alias = "prompt",
        value_name = "QUESTION",
        conflicts_with = "outline"
    )]
    pub query: Option<String>,
    /// List the headings
    #[arg(long)]
    outline: bool,
    /// Only what stands under this heading
    #[arg(long, value_name = "HEADING")]
    section: Option<String>,
    /// Characters to skip
    #[arg(long, value_name = "N")]
    pub offset: Option<usize>,
    /// Most characters to show
    #[arg(long, value_name = "N", help_heading = RARE)]
    pub limit: Option<usize>,
}

impl PartArgs {
    /// A question or a heading says more exactly what is wanted than the fragment of a pasted link.
    pub fn overrides_fragment(&self) -> bool {
        self.query.is_some() || self.section.is_some() || self.outline
    }
}

/// A document whose text is narrowed to what was asked for.
pub struct SelectedText {
    pub document: WebDocument,
    /// Texts that can stand in for the document's where that does not fit, longest first.
    pub shorter: Vec<String>,
}

/// Narrows `document` by a heading, a fragment, a question or to its outline.
pub fn select(
    mut document: WebDocument,
    args: &PartArgs,
    fragment: Option<&str>,
) -> Result<SelectedText> {
    let mut shorter = Vec::new();
    if fragment.is_none() && !args.overrides_fragment() {
        return Ok(SelectedText { document, shorter });
    }
    let finder = SectionFinder::new(&document)?;
    let mut notes = Vec::new();
    let named = match (&args.section, fragment) {
        (Some(name), _) => Some(sections_named(name, &finder, &mut notes)?),
        (None, Some(fragment)) => part_at(fragment, &finder, &mut notes).map(|part| vec![part]),
        (None, None) => None,
    };
    let everything = 0..document.text.len();
    let parts = named.unwrap_or(vec![everything]);

    let text = if args.outline {
        outline(finder.sections(), &parts, &mut notes)
    } else if let Some(question) = &args.query {
        shorter = answers(
            question,
            &document.text,
            finder.sections(),
            &parts,
            &mut notes,
        );
        shorter.remove(0)
    } else {
        text_of(&document.text, &parts)
    };
    document.text = text;
    document.notes.append(&mut notes);
    Ok(SelectedText { document, shorter })
}

fn sections_named(
    name: &str,
    finder: &SectionFinder,
    notes: &mut Vec<Phrase>,
) -> Result<Vec<Range<usize>>> {
    let parts = finder
        .named(name)
        .map_err(|error| error.hint(phrase![flag("outline"), " lists the headings"]))?;
    if parts.len() > 1 {
        notes.push(format!("{} sections have that name", parts.len()).into());
    }
    Ok(parts)
}

fn part_at(
    fragment: &str,
    finder: &SectionFinder,
    notes: &mut Vec<Phrase>,
) -> Option<Range<usize>> {
    let part = finder.at_fragment(fragment);
    let note = match part {
        Some(_) => format!("only the part at #{fragment}; the URL without it gives the whole page"),
        None => format!("nothing on the page is named #{fragment}, so this is all of it"),
    };
    notes.push(note.into());
    part
}

fn text_of(text: &str, parts: &[Range<usize>]) -> String {
    parts.iter().map(|part| &text[part.clone()]).collect()
}

/// The headings of the sections that start in one of `parts`.
fn outline(sections: &[WebSection], parts: &[Range<usize>], notes: &mut Vec<Phrase>) -> String {
    let mut outline = String::new();
    for section in sections {
        let start = section.range.start;
        let begun = parts.partition_point(|part| part.start <= start);
        if !parts[..begun]
            .last()
            .is_some_and(|part| part.contains(&start))
        {
            continue;
        }
        // A heading's marks show its depth already.
        if !section.signature.starts_with('#') {
            outline.push_str(&"  ".repeat(section.depth));
        }
        outline.extend([&section.signature, "\n"]);
    }
    if outline.is_empty() {
        notes.push("the page has no headings".into());
    }
    outline
}

/// The answer to `question` at several lengths, longest first.
fn answers(
    question: &str,
    text: &str,
    sections: &[WebSection],
    parts: &[Range<usize>],
    notes: &mut Vec<Phrase>,
) -> Vec<String> {
    let lengths = (1..=ANSWER_LENGTH).rev().step_by(ANSWER_STEP);
    let Some(ranked) = RankedPassages::new(PassageList::new(text, sections, parts), question)
    else {
        notes.push(phrase![
            "no passage has a word of the question, so this is how the page starts; ",
            flag("whole"),
            " searches sidebars and footers too"
        ]);
        let text = text_of(text, parts);
        return lengths
            .map(|length| text.chars().take(length).collect())
            .collect();
    };
    notes.push(phrase![
        "the best passages only; ",
        arg_name("section"),
        " shows all under a heading"
    ]);
    lengths.map(|length| ranked.answer(length)).collect()
}
