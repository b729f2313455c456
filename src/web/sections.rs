//! The parts of a document that a heading or a `#fragment` names.

use std::ops::Range;

use super::document::{Document, Kind};
use crate::content::syntax::{self, Outline, Symbol};
use crate::error::{Code, Result};

/// A heading with all that stands under it, or a definition in a source file.
#[derive(Clone, Debug)]
pub struct Section {
    /// As an outline shows it: `## Name`.
    pub signature: String,
    /// How many sections enclose this one.
    pub depth: usize,
    pub range: Range<usize>,
    /// Where the text under the heading starts.
    pub body: usize,
}

pub struct Sections<'d> {
    document: &'d Document,
    outline: Option<Outline>,
    line_starts: Vec<usize>,
    /// Each before those that it encloses.
    pub all: Vec<Section>,
}

impl Document {
    pub fn sections(&self) -> Sections<'_> {
        let outline = match &self.kind {
            Kind::Markdown => Some(Outline::of_markdown(&self.text)),
            Kind::Text(name) => Outline::of(name, &self.text).ok(),
            Kind::Pdf => None,
        };
        let after_newlines =
            memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline + 1);
        let line_starts = [0].into_iter().chain(after_newlines).collect();
        let mut sections = Sections {
            document: self,
            outline,
            line_starts,
            all: Vec::new(),
        };
        sections.all = match &sections.outline {
            Some(outline) => outline
                .symbols()
                .map(|symbol| sections.section_of(symbol))
                .collect(),
            None => self
                .anchors
                .iter()
                .map(|page| sections.headed(page.range.clone(), 0))
                .collect(),
        };
        sections
    }
}

impl Sections<'_> {
    /// The bytes of the lines `first..=last`, counted from 1.
    fn lines(&self, first: usize, last: usize) -> Range<usize> {
        let start_of = |index: usize| {
            self.line_starts
                .get(index)
                .copied()
                .unwrap_or(self.document.text.len())
        };
        start_of(first.saturating_sub(1))..start_of(last.max(first))
    }

    fn line_at(&self, position: usize) -> Range<usize> {
        let line = self.line_starts.partition_point(|&start| start <= position);
        self.lines(line, line)
    }

    fn section_of(&self, symbol: &Symbol) -> Section {
        let range = self.lines(symbol.start_line, symbol.end_line);
        if symbol.kind == syntax::Kind::Heading
            && self.document.text[range.clone()].starts_with('#')
        {
            return self.headed(range, symbol.depth);
        }
        Section {
            signature: symbol.signature.clone(),
            depth: symbol.depth,
            body: range.start,
            range,
        }
    }

    /// A section whose first line is its heading, which is kept word for word.
    fn headed(&self, range: Range<usize>, depth: usize) -> Section {
        let heading = self.line_at(range.start);
        Section {
            signature: self.document.text[heading.clone()].trim_end().to_owned(),
            depth,
            range,
            body: heading.end,
        }
    }

    /// Every section called `name`: by its whole heading, by its anchor, or else by some of its words.
    pub fn named(&self, name: &str) -> Result<Vec<Range<usize>>> {
        let unknown = match self
            .outline
            .as_ref()
            .map(|outline| outline.find(name, "the page"))
        {
            Some(Ok(found)) => {
                return Ok(found
                    .into_iter()
                    .map(|symbol| self.section_of(symbol).range)
                    .collect());
            }
            Some(Err(unknown)) => unknown,
            None => Code::NotFound.error(format!("the page has no heading named `{name}`")),
        };
        let name = name.trim_start_matches(['#', ' ']).trim_end_matches("()");
        // References name an anchor `method.push` or `shlex.split`.
        let member = format!(".{}", name.rsplit("::").next().unwrap_or(name));
        let anchors = self
            .document
            .anchors
            .iter()
            .filter(|anchor| anchor.name == name || anchor.name.ends_with(&member));
        let mut found: Vec<_> = anchors
            .filter_map(|anchor| self.around(&anchor.range))
            .collect();
        if found.is_empty() {
            let sections = self
                .all
                .iter()
                .filter(|section| syntax::has_words(&section.signature, name));
            found.extend(sections.map(|section| section.range.clone()));
        }
        if found.is_empty() {
            // A manual's options and settings are terms in a list, not headings.
            let is_its_term = |element: &&Range<usize>| {
                let first_word = self.document.text[(*element).clone()]
                    .split_whitespace()
                    .next();
                first_word.is_some_and(|word| word.trim_matches(['`', '*']) == name)
                    && self.has_paragraphs(element)
            };
            let elements = self.document.anchors.iter().map(|anchor| &anchor.range);
            found.extend(
                elements
                    .filter(is_its_term)
                    .filter_map(|element| self.around(element)),
            );
        }
        found.sort_by_key(|range| range.start);
        found.dedup_by(|later, earlier| later.end <= earlier.end);
        if found.is_empty() {
            Err(unknown)
        } else {
            Ok(found)
        }
    }

    /// Where a URL's fragment leads: to an anchor, to lines such as `L10-L20`, or to a heading.
    pub fn at_fragment(&self, fragment: &str) -> Option<Range<usize>> {
        // GitHub puts this before the ids in what its users write.
        let mut anchors = self.document.anchors.iter();
        if let Some(anchor) =
            anchors.find(|anchor| anchor.name.trim_start_matches("user-content-") == fragment)
        {
            return self.around(&anchor.range);
        }
        if let (Kind::Text(_), Some((first, last))) = (&self.document.kind, line_numbers(fragment))
        {
            return Some(self.lines(first, last)).filter(|lines| !lines.is_empty());
        }
        let found = self.outline.as_ref()?.find(fragment, "").ok()?;
        Some(self.section_of(found.first()?).range)
    }

    fn has_paragraphs(&self, element: &Range<usize>) -> bool {
        self.document.text[element.clone()].trim().contains("\n\n")
    }

    /// What a reader who jumps to `element` has come for.
    fn around(&self, element: &Range<usize>) -> Option<Range<usize>> {
        let text = &self.document.text;
        let first = text.len() - text[element.start..].trim_start().len();
        // An empty anchor at the end of a heading belongs to that heading, not to the text below.
        let own_line = self.line_at(element.start);
        let ends_a_heading = self
            .all
            .binary_search_by_key(&own_line.start, |section| section.range.start)
            .is_ok()
            && element.is_empty()
            && !text[first..].starts_with('#');
        let start = if ends_a_heading {
            own_line.start
        } else {
            self.line_at(first).start
        };

        let next = self.all.get(
            self.all
                .partition_point(|section| section.range.start < start),
        );
        let end = match next {
            Some(next) if next.range.start < element.end.max(start + 1) => next.range.end,
            _ if self.has_paragraphs(element) => self.line_at(element.end).end,
            Some(next) => next.range.start,
            None => text.len(),
        };
        Some(start..end.max(element.end)).filter(|range| !range.is_empty())
    }
}

/// One line comes with its surroundings, as it does in `read`.
fn line_numbers(fragment: &str) -> Option<(usize, usize)> {
    const CONTEXT: usize = 20;
    let number = |text: &str| {
        text.trim_start_matches('L')
            .split('C')
            .next()?
            .parse::<usize>()
            .ok()
    };
    match fragment.strip_prefix('L')?.split_once('-') {
        Some((first, last)) => Some((number(first)?, number(last)?)),
        None => number(fragment)
            .map(|line| (line.saturating_sub(CONTEXT), line.saturating_add(CONTEXT))),
    }
}
