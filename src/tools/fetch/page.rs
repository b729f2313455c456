//! Shows one page of a fetched text, and the way to the next.

use serde::Serialize;
use url::Url;

use super::select::{PartArgs, SelectedText};
use crate::error::{Code, Result};
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase;
use crate::phrase::{arg, arg_name, counted, flag};

/// A title is as long as its page cares to make it.
const MAX_TITLE_BYTES: usize = 200;

/// The reply of `fetch`.
#[derive(Clone, Copy, Serialize)]
struct FetchedPage<'a> {
    url: &'a str,
    status: u16,
    title: &'a str,
    content: &'a str,
    total_characters: usize,
    /// The text opens with the title and the URL. What may be on its way into a pipe does not.
    #[serde(skip)]
    has_heading: bool,
    /// More of the text follows, so a notice does too.
    #[serde(skip)]
    is_cut: bool,
}

impl Render for FetchedPage<'_> {
    fn render(&self, text: &mut Text) {
        if self.has_heading {
            if !self.title.is_empty() {
                text.name(style::STRONG, Name::of(self.title)).newline();
            }
            text.styled(style::LINK, self.url).newline().newline();
        }
        text.content(self.content);
        if !self.content.ends_with('\n') && (self.is_cut || text.settings().terminal) {
            text.newline();
        }
    }
}

/// Shows as much of the selected text as fits, from the offset on.
pub fn show_page(
    selected: &SelectedText,
    args: &PartArgs,
    url: &Url,
    status: u16,
    out: &mut Output,
) -> Result<()> {
    let document = &selected.document;
    let offset = args.offset.unwrap_or(0);
    let total_characters = document.text.chars().count();
    if offset > 0 && offset >= total_characters {
        let end = counted(total_characters, "character");
        return Err(Code::OutOfRange.error(phrase![
            arg("offset", offset),
            " is past the end of ",
            end
        ]));
    }
    out.for_reading();
    for note in &document.notes {
        out.note(note.clone());
    }

    let title = &document.title[..document.title.floor_char_boundary(MAX_TITLE_BYTES)];
    let whole = FetchedPage {
        url: out.in_fraction(2, |out| out.text_that_fits(url.as_str(), Name::of)),
        status,
        title: out.in_fraction(8, |out| out.text_that_fits(title, Name::of)),
        content: &document.text,
        total_characters,
        has_heading: !document.is_as_sent(),
        is_cut: false,
    };
    // Fewer passages are a better answer than the first page of many.
    if args.offset.is_none() && args.limit.is_none() && !out.fits(&whole) {
        for text in &selected.shorter {
            let shorter = FetchedPage {
                content: text,
                total_characters: text.chars().count(),
                ..whole
            };
            if out.fits(&shorter) {
                out.record(&shorter);
                return Ok(());
            }
        }
    }

    let page = page_from(whole, offset, args.limit, out);
    out.record(&page);
    if page.is_cut {
        let can_be_narrowed = page.has_heading && !args.overrides_fragment();
        announce_rest(&page, offset, can_be_narrowed, out);
    }
    Ok(())
}

/// The part of `whole` that starts `offset` characters in, has at most `limit`, and fits.
fn page_from<'a>(
    whole: FetchedPage<'a>,
    offset: usize,
    limit: Option<usize>,
    out: &Output,
) -> FetchedPage<'a> {
    let rest = &whole.content[bytes_in_first(whole.content, offset)..];
    let wanted = match limit {
        Some(limit) => &rest[..bytes_in_first(rest, limit.max(1))],
        None => rest,
    };
    let page_of = |content: &'a str| FetchedPage {
        content,
        is_cut: content.len() < rest.len(),
        ..whole
    };
    let fitting = out.text_that_fits(wanted, page_of);
    if fitting.len() < wanted.len() {
        return page_of(before_open_listing(fitting));
    }
    page_of(fitting)
}

/// The length of the first `count` characters of `text`.
fn bytes_in_first(text: &str, count: usize) -> usize {
    text.char_indices()
        .nth(count)
        .map_or(text.len(), |(index, _)| index)
}

/// Leaves a code block that the page's end would split to the next page, unless it is most of this one.
fn before_open_listing(page: &str) -> &str {
    let fences: Vec<_> = page
        .match_indices("\n```")
        .map(|(newline, _)| newline + 1)
        .collect();
    let Some(&last) = fences.last() else {
        return page;
    };
    let opens_a_listing = fences.len() % 2 == 1 && page[..last].ends_with("\n\n");
    if opens_a_listing && last > page.len() / 2 {
        &page[..last]
    } else {
        page
    }
}

fn announce_rest(page: &FetchedPage, offset: usize, can_be_narrowed: bool, out: &mut Output) {
    let end = offset + page.content.chars().count();
    let shown = format!("characters {offset}-{end} of {}; ", page.total_characters);
    let mut notice = phrase![shown, arg("offset", end), " for more"];
    if can_be_narrowed {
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
