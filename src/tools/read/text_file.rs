//! A file that is read by line, with what is known of it as a whole.

use std::cell::OnceCell;
use std::io;

use super::rows::Rows;
use crate::content::source::Source;
use crate::content::summary::TextSummary;
use crate::content::syntax::{Family, Outline};
use crate::content::text::Tag;
use crate::output::Settings;
use crate::tools::numbered::{LARGEST_COLOURED, SourceColours};

/// The largest files that are parsed only to outline what a cut left out. Data has far more symbols.
const LARGEST_OUTLINED_SOURCE: u64 = 2 << 20;
const LARGEST_OUTLINED_DATA: u64 = 512 << 10;

/// An open text file. What costs a further pass over it is worked out at most once.
pub struct TextFile {
    pub source: Source,
    /// Unknown for a huge file or a long pipe.
    pub total_lines: Option<u64>,
    /// `None` also where the lines shown are not those that a change would count.
    pub tag: Option<Tag>,
    /// In lower case.
    pub encoding: String,
    /// What a reader cannot see in the lines, such as `crlf`.
    pub traits: Vec<String>,
    pub is_malformed: bool,
    outline: OnceCell<Option<Outline>>,
    colours: OnceCell<Option<SourceColours>>,
    rows: OnceCell<Option<Rows>>,
}

impl TextFile {
    pub fn new(mut source: Source) -> io::Result<Self> {
        let summary = TextSummary::settling_line_end(&mut source)?;
        let is_as_changes_see_it = source.derived.is_none() && source.line_end == b'\n';
        let encoding = source.form.encoding.name().to_ascii_lowercase();
        Ok(Self {
            total_lines: summary.map(|summary| summary.lines),
            tag: match summary {
                Some(summary) if is_as_changes_see_it => Some(summary.tag),
                _ => None,
            },
            traits: traits(&source, summary, &encoding),
            is_malformed: summary.is_some_and(|summary| summary.malformed),
            encoding,
            source,
            outline: OnceCell::new(),
            colours: OnceCell::new(),
            rows: OnceCell::new(),
        })
    }

    /// The `kind` of its items in JSON.
    pub fn kind(&self) -> &'static str {
        self.source.derived.unwrap_or("text")
    }

    /// The outline to end a cut with, where one is worth its time.
    pub fn outline(&self) -> Option<&Outline> {
        let parse = || {
            let largest = match self.source.family()? {
                Family::Data => LARGEST_OUTLINED_DATA,
                Family::Code | Family::Markdown => LARGEST_OUTLINED_SOURCE,
            };
            if self.source.size()? > largest {
                return None;
            }
            self.source.outline(self.source.path()).ok()
        };
        self.outline.get_or_init(parse).as_ref()
    }

    pub fn colours(&self, settings: Settings) -> Option<&SourceColours> {
        let parse = || {
            if !settings.color || self.source.size()? > LARGEST_COLOURED {
                return None;
            }
            self.source.family()?;
            let text = self.source.whole_text("").ok()?;
            SourceColours::of(self.source.path(), &text, settings)
        };
        self.colours.get_or_init(parse).as_ref()
    }

    /// `None` unless this is a table of data.
    pub fn rows(&self) -> Option<Rows> {
        *self.rows.get_or_init(|| Rows::of(&self.source))
    }
}

fn traits(source: &Source, summary: Option<TextSummary>, encoding: &str) -> Vec<String> {
    let mut traits = Vec::new();
    match summary.map(|summary| (summary.lf_endings, summary.crlf_endings)) {
        _ if source.line_end == b'\r' => traits.push("cr line endings"),
        Some((0, 1..)) => traits.push("crlf"),
        Some((1.., 1..)) => traits.push("mixed line endings"),
        _ => {}
    }
    if !source.form.is_utf8() {
        traits.push(encoding);
    }
    if source.form.bom > 0 {
        traits.push("bom");
    }
    if summary.is_some_and(|summary| summary.lacks_final_newline()) {
        traits.push("no final newline");
    }
    traits.into_iter().map(str::to_owned).collect()
}
