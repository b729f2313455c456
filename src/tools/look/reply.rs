//! A reply of `look` as text, and the notices of what it leaves out.

use super::excerpt::LookExcerpt;
use super::file::LookedFile;
use super::ranking::{RankedBy, Ranking};
use super::select::Selection;
use super::shown::ShownFile;
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase;
use crate::phrase::{counted, flag};
use crate::tools::searching::{WINDOW, first_of, withheld_notice};

/// The chosen parts of a ranking.
pub struct LookReply<'a> {
    pub ranking: &'a Ranking,
    pub selection: Selection,
}

impl LookReply<'_> {
    pub fn file(&self, opened: usize) -> &LookedFile {
        &self.ranking.opened[opened].file
    }

    pub fn shown_file(&self, opened: usize) -> ShownFile<'_> {
        let excerpts = self.selection.excerpts.iter();
        let own: Vec<&LookExcerpt> = excerpts
            .filter(|chosen| chosen.opened == opened)
            .map(|chosen| &chosen.excerpt)
            .collect();
        ShownFile::new(self.file(opened), own)
    }

    /// The files that have an excerpt, best first.
    fn shown_files(&self) -> Vec<ShownFile<'_>> {
        let opened = self.selection.excerpts.iter().map(|chosen| chosen.opened);
        let opened = without_repeats(opened).into_iter();
        opened.map(|opened| self.shown_file(opened)).collect()
    }

    /// The matching lines, or for words the files that have any.
    pub fn total(&self) -> usize {
        match self.ranking.by {
            RankedBy::Pattern => self.ranking.matches(),
            RankedBy::Words => self.ranking.files.len(),
        }
    }

    /// Says what the reply leaves out.
    pub fn note_the_rest(&self, out: &mut Output) {
        let files = &self.ranking.files;
        let secrets = files.iter().filter(|file| file.is_secret);
        let secrets: Vec<Name> = secrets.map(|file| Name(&file.path)).collect();
        if !secrets.is_empty() {
            out.note(withheld_notice(&first_of(secrets)));
        }

        let shown = self.shown_files();
        for ShownFile { file, .. } in &shown {
            if let Some(flaw) = file.flaw() {
                out.note(flaw.notice(Name(&file.path)));
            }
        }
        let mut lines = self.selection.lines.iter();
        if shown.iter().any(ShownFile::has_long_lines)
            || lines.any(|single| self.file(single.opened).is_long(single.line))
        {
            out.omit(format!(
                "long lines show {WINDOW} characters; read them for more"
            ));
        }
        if shown.iter().any(ShownFile::has_gaps) {
            out.omit("read PATH:LINES gives what is left out");
        }

        match self.ranking.by {
            RankedBy::Pattern => {
                let left = self.selection.matches_left(self.ranking);
                if left > 0 {
                    let matches = counted(self.total(), "match");
                    let files = counted(files.len(), "file");
                    let rest = format!("{left} of {matches} in {files} not shown; grep ");
                    out.omit(phrase![rest, flag("no_limit"), " lists all"]);
                }
            }
            RankedBy::Words => {
                let unnamed = self.selection.files_not_shown(self.ranking).len();
                let left = unnamed - self.selection.files.len();
                if left > 0 {
                    let rest = format!("{} with some of these words; ", counted(left, "more file"));
                    out.cut(phrase![rest, flag("files_with_matches"), " ranks them"]);
                }
            }
        }
    }

    fn render_single_lines(&self, text: &mut Text) {
        let singles = &self.selection.lines;
        for opened in without_repeats(singles.iter().map(|single| single.opened)) {
            let file = self.file(opened);
            text.name(style::PATH, Name(&file.path)).newline();
            let own = singles.iter().filter(|single| single.opened == opened);
            let mut lines: Vec<usize> = own.map(|single| single.line).collect();
            lines.sort_unstable();
            for line in lines {
                render_single_line(text, file, line);
            }
        }
    }

    fn render_other_files(&self, text: &mut Text) {
        for &rank in &self.selection.files {
            let file = &self.ranking.files[rank];
            text.name(style::PATH, Name(&file.path));
            if self.ranking.by == RankedBy::Pattern {
                text.raw(b":").number(style::PLAIN, file.matches);
            }
            text.newline();
        }
    }
}

impl Render for LookReply<'_> {
    fn render(&self, text: &mut Text) {
        for (position, shown) in self.shown_files().iter().enumerate() {
            if position > 0 {
                text.newline();
            }
            shown.render(text);
        }
        if !self.selection.lines.is_empty() {
            if !self.selection.excerpts.is_empty() {
                render_heading(text, "--- other matches");
            }
            self.render_single_lines(text);
        }
        if !self.selection.files.is_empty() {
            if self.selection.len() > self.selection.files.len() {
                render_heading(text, "--- other files");
            }
            self.render_other_files(text);
        }
    }
}

fn render_heading(text: &mut Text, heading: &str) {
    text.newline().styled(style::FAINT, heading).newline();
}

fn render_single_line(text: &mut Text, file: &LookedFile, line: usize) {
    text.number(style::LINE_NUMBER, line).raw(b":");
    text.content(file.window(line).text.trim());
    // One definition of many with the same name is told by its owner.
    if let Some(symbol) = file.outline.enclosing(line)
        && symbol.line == line
        && let Some(owner) = file.outline.parent_of(symbol)
    {
        let place = format!("  (in {})", owner.qualified_name);
        text.painted(style::FAINT, |text| text.content(place));
    }
    text.newline();
}

/// Each of `all` once, in the order in which they first come.
fn without_repeats(all: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut distinct = Vec::new();
    for each in all {
        if !distinct.contains(&each) {
            distinct.push(each);
        }
    }
    distinct
}
