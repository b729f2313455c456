//! What a reply shows of one file, all its excerpts taken together.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::excerpt::{LookExcerpt, runs_of};
use super::file::LookedFile;
use crate::content::syntax::Symbol;
use crate::name::Name;
use crate::output::{Text, style};
use crate::tools::numbered::write_numbered;

/// The excerpts of one file. They may lie inside one another, as a method does in its class.
pub struct ShownFile<'a> {
    pub file: &'a LookedFile,
    excerpts: Vec<&'a LookExcerpt>,
    /// The lines of them all.
    lines: BTreeSet<usize>,
}

impl<'a> ShownFile<'a> {
    pub fn new(file: &'a LookedFile, mut excerpts: Vec<&'a LookExcerpt>) -> Self {
        excerpts.sort_by_key(|excerpt| (excerpt.extent.start(), Reverse(excerpt.extent.end())));
        let lines = excerpts.iter().flat_map(|excerpt| &excerpt.lines);
        Self {
            file,
            lines: lines.copied().collect(),
            excerpts,
        }
    }

    /// The runs of lines in `extent` that no excerpt shows.
    pub fn gaps_in(&self, extent: RangeInclusive<usize>) -> Vec<RangeInclusive<usize>> {
        runs_of(extent.filter(|line| !self.lines.contains(line)))
    }

    pub fn has_gaps(&self) -> bool {
        let mut extents = self.excerpts.iter().map(|excerpt| excerpt.extent.clone());
        extents.any(|extent| !self.gaps_in(extent).is_empty())
    }

    pub fn has_long_lines(&self) -> bool {
        self.lines.iter().any(|line| self.file.is_long(*line))
    }

    /// Writes the path and the tag, and then each line once, in the file's order.
    pub fn render(&self, text: &mut Text) {
        text.name(style::PATH, Name(&self.file.path));
        if let Some(tag) = self.file.tag {
            text.styled(style::FAINT, format_args!(" tag:{tag}"));
        }
        text.newline();
        let mut written_to = 0;
        for excerpt in &self.excerpts {
            let first = *excerpt.extent.start();
            let last = *excerpt.extent.end();
            let runs_on = excerpt.symbol.is_none() && written_to > 0 && first == written_to + 1;
            if first > written_to && !runs_on {
                self.render_label(text, excerpt, written_to == 0);
            }
            self.render_range(text, first.max(written_to + 1)..=last);
            written_to = written_to.max(last);
        }
    }

    /// Names a member with its owner, and otherwise only parts an excerpt from the one before.
    fn render_label(&self, text: &mut Text, excerpt: &LookExcerpt, is_first: bool) {
        let symbol = excerpt.symbol.map(|position| self.file.symbol(position));
        if let Some(symbol) = symbol
            && symbol.qualified_name != symbol.name
        {
            let label = format!("--- {}", symbol.qualified_name);
            text.painted(style::FAINT, |text| text.content(label))
                .newline();
        } else if !is_first {
            text.styled(style::FAINT, "---").newline();
        }
    }

    fn render_range(&self, text: &mut Text, range: RangeInclusive<usize>) {
        let mut gaps = self.gaps_in(range.clone()).into_iter().peekable();
        for number in range {
            if self.lines.contains(&number) {
                self.render_line(text, number);
            } else if let Some(gap) = gaps.next_if(|gap| *gap.start() == number) {
                self.render_gap(text, gap);
            }
        }
    }

    fn render_line(&self, text: &mut Text, number: usize) {
        let window = self.file.window(number);
        let colours = match window.column {
            None => self.file.colours(text.settings()),
            Some(_) => None,
        };
        write_numbered(text, number as i64, &window.text, colours);
    }

    /// The range of the gap, and the members in it as an outline lists them.
    fn render_gap(&self, text: &mut Text, gap: RangeInclusive<usize>) {
        let notice = format!("[{}-{} left out]", gap.start(), gap.end());
        text.styled(style::FAINT, notice).newline();
        for excerpt in &self.excerpts {
            for member in self.listed_members(excerpt) {
                if gap.contains(&member.line) {
                    let lines = format!("{}-{}", member.start_line, member.end_line);
                    text.styled(style::LINE_NUMBER, lines).raw(b"\t");
                    text.content(&member.signature).newline();
                }
            }
        }
    }

    /// The members that `excerpt` lists, apart from those that another shows.
    pub fn listed_members(&self, excerpt: &LookExcerpt) -> Vec<&'a Symbol> {
        let members = excerpt.members.iter().map(|at| self.file.symbol(*at));
        members
            .filter(|member| !self.lines.contains(&member.line))
            .collect()
    }
}
