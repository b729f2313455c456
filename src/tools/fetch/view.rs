//! Which part of a fetched document is shown, and one page of that.

use std::ops::Range;

use clap::Args;
use url::Url;

use crate::error::{Code, Result};
use crate::output::{Name, Output, style};
use crate::phrase;
use crate::phrase::{Phrase, arg, arg_name, counted, flag};
use crate::tools::RARE;
use crate::web::deadline::Deadline;
use crate::web::document::{Document, Kind};
use crate::web::passages::{ANSWER_LENGTH, Passages};
use crate::web::sections::Sections;

/// A title is as long as its page cares to make it.
const MAX_TITLE: usize = 200;

#[derive(Args, Clone, Debug)]
pub struct View {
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
    limit: Option<usize>,
}

impl View {
    /// A question or a heading says more exactly what is wanted than the fragment of a pasted link.
    pub fn overrides_fragment(&self) -> bool {
        self.query.is_some() || self.section.is_some() || self.outline
    }

    /// The document with its text narrowed to what was asked for.
    pub fn narrow(
        &self,
        document: Document,
        fragment: Option<String>,
        room: usize,
        deadline: Deadline,
    ) -> Result<Document> {
        if fragment.is_none() && !self.overrides_fragment() {
            return Ok(document);
        }
        let (view, answer_length) = (self.clone(), ANSWER_LENGTH.min(room / 4 * 3));
        deadline.convert(move || view.select(document, fragment.as_deref(), answer_length))
    }

    pub fn show(
        &self,
        mut document: Document,
        url: &Url,
        status: u16,
        out: &mut Output,
    ) -> Result<()> {
        if let Some(offset) = self
            .offset
            .filter(|&offset| offset > 0 && document.text.chars().nth(offset).is_none())
        {
            let end = counted(document.text.chars().count(), "character");
            return Err(Code::OutOfRange.error(phrase![
                arg("offset", offset),
                " is past the end of ",
                end
            ]));
        }

        out.for_reading();
        document.notes.drain(..).for_each(|note| out.note(note));
        let title = &document.title[..document
            .title
            .floor_char_boundary(MAX_TITLE.min(out.room() / 8))];
        let url = out.fit(url.as_str(), out.room() / 2);
        out.field("url", url);
        out.field("status", status);
        out.field("title", title);
        // JSON and text may be on their way into a pipe.
        if !matches!(document.kind, Kind::Text(_)) {
            out.text(|text| {
                if !title.is_empty() {
                    text.name(style::STRONG, Name(title.as_bytes())).newline();
                }
                text.styled(style::LINK, url).newline().newline();
            });
        }
        self.page(
            &document.text,
            !self.overrides_fragment() && !matches!(document.kind, Kind::Text(_)),
            out,
        );
        Ok(())
    }

    fn select(
        &self,
        mut document: Document,
        fragment: Option<&str>,
        answer_length: usize,
    ) -> Result<Document> {
        let sections = document.sections();
        let (everything, mut notes) = (0..document.text.len(), Vec::new());
        let parts = self
            .parts(&sections, fragment, &mut notes)?
            .unwrap_or_else(|| vec![everything]);
        let whole_parts = || {
            parts
                .iter()
                .map(|part| &document.text[part.clone()])
                .collect::<String>()
        };
        document.text = if self.outline {
            let outline = outline(&sections, &parts);
            notes.extend(
                outline
                    .is_empty()
                    .then(|| "the page has no headings".into()),
            );
            outline
        } else if let Some(question) = &self.query {
            match Passages::new(&document.text, &sections.all, &parts)
                .answer(question, answer_length)
            {
                Some(answer) => {
                    notes.push(phrase![
                        "the best passages only; ",
                        arg_name("section"),
                        " shows all under a heading"
                    ]);
                    answer
                }
                None => {
                    let others = phrase![flag("whole"), " searches sidebars and footers too"];
                    notes.push(phrase![
                        "no passage has a word of the question, so this is how the page starts; ",
                        others
                    ]);
                    whole_parts().chars().take(answer_length).collect()
                }
            }
        } else {
            whole_parts()
        };
        document.notes.append(&mut notes);
        Ok(document)
    }

    /// What a heading or the fragment selects; `None` for everything.
    fn parts(
        &self,
        sections: &Sections<'_>,
        fragment: Option<&str>,
        notes: &mut Vec<Phrase>,
    ) -> Result<Option<Vec<Range<usize>>>> {
        if let Some(name) = &self.section {
            let parts = sections
                .named(name)
                .map_err(|error| error.hint(phrase![flag("outline"), " lists the headings"]))?;
            notes.extend(
                (parts.len() > 1)
                    .then(|| format!("{} sections have that name", parts.len()).into()),
            );
            return Ok(Some(parts));
        }
        let Some(fragment) = fragment else {
            return Ok(None);
        };
        let part = sections.at_fragment(fragment);
        notes.push(match part {
            Some(_) => {
                format!("only the part at #{fragment}; the URL without it gives the whole page")
                    .into()
            }
            None => {
                format!("nothing on the page is named #{fragment}, so this is all of it").into()
            }
        });
        Ok(part.map(|part| vec![part]))
    }

    /// Shows as much of `text` as fits, from the offset on.
    fn page(&self, text: &str, has_sections: bool, out: &mut Output) {
        let (offset, total) = (self.offset.unwrap_or(0), text.chars().count());
        let after = |text: &str, count: usize| {
            text.char_indices()
                .nth(count)
                .map_or(text.len(), |(at, _)| at)
        };
        let rest = &text[after(text, offset)..];
        let wanted = &rest[..self
            .limit
            .map_or(rest.len(), |limit| after(rest, limit.max(1)))];
        let mut shown = out.fit(wanted, out.room());
        if shown.len() < wanted.len() {
            shown = before_open_listing(shown);
        }

        out.field("content", shown);
        out.field("total_characters", total);
        let is_cut = shown.len() < rest.len();
        out.text(|text| {
            text.content(shown);
            if !shown.ends_with('\n') && (is_cut || text.settings().terminal) {
                text.newline();
            }
        });
        if is_cut {
            let end = offset + shown.chars().count();
            let mut notice = phrase![
                format!("characters {offset}-{end} of {total}; "),
                arg("offset", end),
                " for more"
            ];
            if has_sections {
                notice = phrase![
                    notice,
                    ", or narrow with ",
                    arg_name("query"),
                    " or ",
                    flag("outline")
                ];
            }
            out.cut(notice);
            out.next("offset", end);
        }
    }
}

fn outline(sections: &Sections<'_>, within: &[Range<usize>]) -> String {
    let mut outline = String::new();
    for section in &sections.all {
        let begun = &within[..within.partition_point(|part| part.start <= section.range.start)];
        if begun
            .last()
            .is_some_and(|part| part.contains(&section.range.start))
        {
            // A heading's marks show its depth already.
            let depth = if section.signature.starts_with('#') {
                0
            } else {
                section.depth
            };
            outline.extend([&*"  ".repeat(depth), &section.signature, "\n"]);
        }
    }
    outline
}

/// Leaves a code block that the page's end would split to the next page, unless it is most of this one.
fn before_open_listing(page: &str) -> &str {
    let fences: Vec<_> = page.match_indices("\n```").map(|(at, _)| at + 1).collect();
    match fences.last() {
        Some(&last)
            if fences.len() % 2 == 1 && last > page.len() / 2 && page[..last].ends_with("\n\n") =>
        {
            &page[..last]
        }
        _ => page,
    }
}
