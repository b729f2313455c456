//! The parts of a document that a heading or a `#fragment` names.

use std::ops::Range;

use super::document::{TextForm, WebDocument};
use crate::content::syntax::{self, Outline, Symbol};
use crate::error::{Code, Result};

/// A fragment that names one line gets this many on either side, as a line does in `read`.
const LINES_AROUND: usize = 20;
/// A heading of ten bytes takes about 400 to hold as a section.
const MAX_HEADINGS: usize = 500_000;

/// A heading with all that stands under it, or a definition in a source file.
#[derive(Clone, Debug)]
pub struct WebSection {
    /// As an outline shows it: `## Name`.
    pub signature: String,
    /// How many sections enclose this one.
    pub depth: usize,
    pub range: Range<usize>,
    /// Where the text under the heading starts.
    pub body: usize,
}

/// The sections of one document, and the ways to find some of them. All ranges are bytes of its text.
pub struct SectionFinder<'d> {
    document: &'d WebDocument,
    outline: Option<Outline>,
    line_starts: Vec<usize>,
    /// Each before those that it encloses.
    sections: Vec<WebSection>,
}

impl<'d> SectionFinder<'d> {
    pub fn new(document: &'d WebDocument) -> Result<Self> {
        if document.form == TextForm::Markdown
            && document.text.matches("\n#").count() > MAX_HEADINGS
        {
            let message = format!("the page has more than {MAX_HEADINGS} headings to select from");
            return Err(Code::TooLarge
                .error(message)
                .hint("it can still be read page by page"));
        }
        let outline = match &document.form {
            TextForm::Markdown => Some(Outline::of_markdown(&document.text)),
            TextForm::AsSent(name) => Outline::of(name, &document.text).ok(),
            TextForm::Pages => None,
        };
        let mut line_starts = vec![0];
        line_starts.extend(memchr::memchr_iter(b'\n', document.text.as_bytes()).map(|end| end + 1));
        let mut finder = Self {
            document,
            outline,
            line_starts,
            sections: Vec::new(),
        };
        finder.sections = match &finder.outline {
            Some(outline) => outline
                .symbols()
                .map(|symbol| finder.section_of(symbol))
                .collect(),
            None => {
                let pages = document.targets.iter();
                pages
                    .map(|page| finder.under_heading(page.range.clone(), 0))
                    .collect()
            }
        };
        Ok(finder)
    }

    pub fn sections(&self) -> &[WebSection] {
        &self.sections
    }

    /// Every section called `name`: by its whole heading, by its link target, by some of its words, or as a term.
    pub fn named(&self, name: &str) -> Result<Vec<Range<usize>>> {
        let not_found = match &self.outline {
            Some(outline) => match outline.find_with_anchors(name, "the page") {
                Ok(symbols) => {
                    let ranges = symbols
                        .into_iter()
                        .map(|symbol| self.section_of(symbol).range);
                    return Ok(ranges.collect());
                }
                Err(error) => error,
            },
            None => Code::NotFound.error(format!("the page has no heading named `{name}`")),
        };
        let name = name.trim_start_matches(['#', ' ']).trim_end_matches("()");
        let mut found = self.with_target(name);
        if found.is_empty() {
            found = self.with_words(name);
        }
        if found.is_empty() {
            found = self.with_term(name);
        }
        if found.is_empty() {
            return Err(not_found);
        }
        found.sort_by_key(|range| range.start);
        // One that lies inside another is shown with it.
        found.dedup_by(|later, earlier| later.end <= earlier.end);
        Ok(found)
    }

    /// References name a target `method.push` or `shlex.split`.
    fn with_target(&self, name: &str) -> Vec<Range<usize>> {
        let member = format!(".{}", name.rsplit("::").next().unwrap_or(name));
        let targets = self.document.targets.iter();
        targets
            .filter(|target| target.name == name || target.name.ends_with(&member))
            .filter_map(|target| self.passage_at(&target.range))
            .collect()
    }

    fn with_words(&self, name: &str) -> Vec<Range<usize>> {
        let sections = self.sections.iter();
        sections
            .filter(|section| syntax::has_words(&section.signature, name))
            .map(|section| section.range.clone())
            .collect()
    }

    /// A manual's options and settings are terms in a list, not headings.
    fn with_term(&self, name: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for target in &self.document.targets {
            let mut words = self.document.text[target.range.clone()].split_whitespace();
            let is_the_term = words
                .next()
                .is_some_and(|word| word.trim_matches(['`', '*']) == name);
            if is_the_term && self.has_paragraphs(&target.range) {
                found.extend(self.passage_at(&target.range));
            }
        }
        found
    }

    /// Where a URL's fragment leads: to a link target, to lines such as `L10-L20`, or to a heading.
    pub fn at_fragment(&self, fragment: &str) -> Option<Range<usize>> {
        for target in &self.document.targets {
            // GitHub puts this before the ids in what its users write.
            if target.name.trim_start_matches("user-content-") == fragment {
                return self.passage_at(&target.range);
            }
        }
        if self.document.is_as_sent()
            && let Some((first, last)) = line_numbers(fragment)
        {
            return non_empty(self.lines(first, last));
        }
        let symbols = self
            .outline
            .as_ref()?
            .find_with_anchors(fragment, "")
            .ok()?;
        Some(self.section_of(symbols.first()?).range)
    }

    /// What a reader who jumps to `element` has come for.
    fn passage_at(&self, element: &Range<usize>) -> Option<Range<usize>> {
        let start = self.start_of_passage(element);
        let sections_before = self
            .sections
            .partition_point(|section| section.range.start < start);
        let end = match self.sections.get(sections_before) {
            // The element is a heading, or holds one.
            Some(section) if section.range.start < element.end.max(start + 1) => section.range.end,
            _ if self.has_paragraphs(element) => self.line_at(element.end).end,
            Some(next) => next.range.start,
            None => self.document.text.len(),
        };
        non_empty(start..end.max(element.end))
    }

    /// The start of the line on which the text of `element` begins.
    fn start_of_passage(&self, element: &Range<usize>) -> usize {
        let text = &self.document.text;
        let from_first_word = text[element.start..].trim_start();
        let own_line = self.line_at(element.start).start;
        let is_in_a_heading = self
            .sections
            .binary_search_by_key(&own_line, |section| section.range.start)
            .is_ok();
        // An empty target at the end of a heading belongs to that heading, not to the text below.
        if is_in_a_heading && element.is_empty() && !from_first_word.starts_with('#') {
            return own_line;
        }
        self.line_at(text.len() - from_first_word.len()).start
    }

    fn has_paragraphs(&self, element: &Range<usize>) -> bool {
        self.document.text[element.clone()].trim().contains("\n\n")
    }

    fn section_of(&self, symbol: &Symbol) -> WebSection {
        let range = self.lines(symbol.start_line, symbol.end_line);
        let has_heading_marks = self.document.text[range.clone()].starts_with('#');
        if symbol.kind == syntax::SymbolKind::Heading && has_heading_marks {
            return self.under_heading(range, symbol.depth);
        }
        WebSection {
            signature: symbol.signature.clone(),
            depth: symbol.depth,
            body: range.start,
            range,
        }
    }

    /// A section whose first line is its heading, which is kept word for word.
    fn under_heading(&self, range: Range<usize>, depth: usize) -> WebSection {
        let heading = self.line_at(range.start);
        WebSection {
            signature: self.document.text[heading.clone()].trim_end().to_owned(),
            depth,
            range,
            body: heading.end,
        }
    }

    /// The lines `first..=last`, counted from 1.
    fn lines(&self, first: usize, last: usize) -> Range<usize> {
        let end_of_text = self.document.text.len();
        let start_of = |index: usize| self.line_starts.get(index).copied().unwrap_or(end_of_text);
        start_of(first.saturating_sub(1))..start_of(last.max(first))
    }

    /// The line that holds the byte at `position`.
    fn line_at(&self, position: usize) -> Range<usize> {
        let line = self.line_starts.partition_point(|&start| start <= position);
        self.lines(line, line)
    }
}

fn non_empty(range: Range<usize>) -> Option<Range<usize>> {
    if range.is_empty() { None } else { Some(range) }
}

/// The first and last line for a fragment as GitHub writes them: `L10`, `L10-L20` or `L10C4-L20C9`.
fn line_numbers(fragment: &str) -> Option<(usize, usize)> {
    let line_in = |place: &str| {
        let digits = place.trim_start_matches('L').split('C').next()?;
        digits.parse::<usize>().ok()
    };
    if let Some((first, last)) = fragment.strip_prefix('L')?.split_once('-') {
        return Some((line_in(first)?, line_in(last)?));
    }
    let line = line_in(fragment)?;
    Some((
        line.saturating_sub(LINES_AROUND),
        line.saturating_add(LINES_AROUND),
    ))
}
