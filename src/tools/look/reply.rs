//! A reply of `look`, as text and as JSON.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::excerpt::LookExcerpt;
use super::file::LookedFile;
use super::ranking::{RankedBy, Ranking};
use super::select::Selection;
use crate::content::syntax::Symbol;
use crate::content::text::Tag;
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase;
use crate::phrase::{counted, flag, some_of};
use crate::tools::numbered::write_numbered;
use crate::tools::searching::WINDOW;

/// The chosen parts of a ranking.
pub struct LookReply<'a> {
    pub ranking: &'a Ranking,
    pub selection: Selection,
}

impl LookReply<'_> {
    fn file(&self, opened: usize) -> &LookedFile {
        &self.ranking.opened[opened].file
    }

    /// Says what the reply leaves out.
    pub fn note_the_rest(&self, out: &mut Output) {
        let secrets = self.ranking.files.iter().filter(|file| file.is_secret);
        let names: Vec<String> = secrets
            .clone()
            .take(3)
            .map(|file| Name(&file.path).to_string())
            .collect();
        if !names.is_empty() {
            let names = some_of(&names, secrets.count());
            out.note(format!(
                "text withheld in secret files: {names}; name such a file to see it"
            ));
        }
        let mut shown = self.selection.lines.clone();
        let mut has_gaps = false;
        for (opened, excerpt) in &self.selection.excerpts {
            shown.extend(excerpt.lines.iter().map(|line| (*opened, *line)));
            has_gaps |= !gaps(excerpt).is_empty();
        }
        if shown
            .iter()
            .any(|(opened, line)| self.file(*opened).window(*line).column.is_some())
        {
            out.omit(format!(
                "long lines show {WINDOW} characters; read them for more"
            ));
        }
        if has_gaps {
            out.omit("read PATH:LINES gives what is left out");
        }
        match self.ranking.by {
            RankedBy::Pattern => {
                let left = self.selection.matches_left(self.ranking);
                if left > 0 {
                    let files = counted(self.ranking.files.len(), "file");
                    let rest = format!(
                        "{left} of {} in {files} not shown; grep ",
                        counted(self.total(), "match")
                    );
                    out.omit(phrase![rest, flag("no_limit"), " lists all"]);
                }
            }
            RankedBy::Words => {
                let mut named: Vec<usize> = shown.iter().map(|(opened, _)| *opened).collect();
                named.sort_unstable();
                named.dedup();
                let left = self.ranking.files.len() - named.len() - self.selection.files.len();
                if left > 0 {
                    let rest = format!("{} with some of these words; ", counted(left, "more file"));
                    out.cut(phrase![rest, flag("files_with_matches"), " ranks them"]);
                }
            }
        }
    }

    /// The matching lines, or for words the files that have any.
    fn total(&self) -> usize {
        match self.ranking.by {
            RankedBy::Pattern => self.ranking.files.iter().map(|file| file.matches).sum(),
            RankedBy::Words => self.ranking.files.len(),
        }
    }

    fn render_code(&self, text: &mut Text) {
        for (position, (opened, mut excerpts)) in
            by_file(&self.selection.excerpts).into_iter().enumerate()
        {
            let file = self.file(opened);
            if position > 0 {
                text.newline();
            }
            text.name(style::PATH, Name(&file.path));
            if let Some(tag) = file.tag {
                text.styled(style::FAINT, format_args!(" tag:{tag}"));
            }
            text.newline();
            excerpts.sort_by_key(|excerpt| excerpt.lines.first());
            for (position, excerpt) in excerpts.into_iter().enumerate() {
                render_label(text, file, excerpt, position == 0);
                render_excerpt(text, file, excerpt);
            }
        }
    }

    fn render_lines(&self, text: &mut Text) {
        for (opened, mut lines) in by_file(&self.selection.lines) {
            let file = self.file(opened);
            text.name(style::PATH, Name(&file.path)).newline();
            lines.sort_unstable();
            for &line in lines {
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
        }
    }

    fn render_files(&self, text: &mut Text) {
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
        self.render_code(text);
        if !self.selection.lines.is_empty() {
            text.newline()
                .styled(style::FAINT, "--- other matches")
                .newline();
            self.render_lines(text);
        }
        if !self.selection.files.is_empty() {
            text.newline()
                .styled(style::FAINT, "--- other files")
                .newline();
            self.render_files(text);
        }
    }
}

/// Groups `items` by their files, which keep the order in which they first come.
fn by_file<T>(items: &[(usize, T)]) -> Vec<(usize, Vec<&T>)> {
    let mut groups: Vec<(usize, Vec<&T>)> = Vec::new();
    for (opened, item) in items {
        match groups.iter_mut().find(|(known, _)| known == opened) {
            Some((_, group)) => group.push(item),
            None => groups.push((*opened, vec![item])),
        }
    }
    groups
}

/// Names the definition where its lines do not say all of that, and otherwise only parts it from the last.
fn render_label(text: &mut Text, file: &LookedFile, excerpt: &LookExcerpt, is_first: bool) {
    match excerpt.symbol.map(|position| file.symbol(position)) {
        Some(symbol) if symbol.qualified_name != symbol.name || !gaps(excerpt).is_empty() => {
            let label = format!(
                "--- {} {}-{}",
                symbol.qualified_name, symbol.start_line, symbol.end_line
            );
            text.painted(style::FAINT, |text| text.content(label))
                .newline();
        }
        _ if is_first => {}
        _ => _ = text.styled(style::FAINT, "---").newline(),
    }
}

fn render_excerpt(text: &mut Text, file: &LookedFile, excerpt: &LookExcerpt) {
    let mut gaps = gaps(excerpt).into_iter().peekable();
    let mut lines = excerpt.lines.iter().peekable();
    loop {
        let is_next =
            |gap: &RangeInclusive<usize>| lines.peek().is_none_or(|line| gap.start() < line);
        if let Some(gap) = gaps.next_if(is_next) {
            render_gap(text, file, excerpt, gap);
        } else if let Some(&line) = lines.next() {
            let window = file.window(line);
            let colours = match window.column {
                None => file.colours(text.settings()),
                Some(_) => None,
            };
            write_numbered(text, line as i64, &window.text, colours);
        } else {
            return;
        }
    }
}

/// The range of the gap, and the members in it as an outline lists them.
fn render_gap(
    text: &mut Text,
    file: &LookedFile,
    excerpt: &LookExcerpt,
    gap: RangeInclusive<usize>,
) {
    text.styled(
        style::FAINT,
        format_args!("[{}-{} left out]", gap.start(), gap.end()),
    )
    .newline();
    let members = excerpt
        .members
        .iter()
        .map(|position| file.symbol(*position));
    for member in members.filter(|member| gap.contains(&member.end_line)) {
        text.styled(
            style::LINE_NUMBER,
            format_args!("{}-{}", member.start_line, member.end_line),
        );
        text.raw(b"\t").content(&member.signature).newline();
    }
}

/// The lines of the passage that its excerpt lacks.
fn gaps(excerpt: &LookExcerpt) -> Vec<RangeInclusive<usize>> {
    let mut gaps = Vec::new();
    let mut next = *excerpt.extent.start();
    for run in excerpt.runs() {
        if *run.start() > next {
            gaps.push(next..=run.start() - 1);
        }
        next = run.end() + 1;
    }
    if next <= *excerpt.extent.end() {
        gaps.push(next..=*excerpt.extent.end());
    }
    gaps
}

/// The fields of the JSON reply.
#[derive(Serialize)]
struct ReplyFields<'a> {
    excerpts: Vec<RunFields<'a>>,
    matches: Vec<MatchFields<'a>>,
    counts: Vec<CountFields<'a>>,
    total: usize,
}

/// Neighbouring lines of an excerpt. One with gaps has several runs.
#[derive(Serialize)]
struct RunFields<'a> {
    path: Name<'a>,
    start_line: usize,
    end_line: usize,
    symbol: Option<&'a str>,
    tag: Option<Tag>,
    content: String,
    /// In the first run: the first and last line of each gap.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<[usize; 2]>,
    /// In the first run: the members in those gaps.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    members: Vec<MemberFields<'a>>,
}

#[derive(Serialize)]
struct MemberFields<'a> {
    start_line: usize,
    end_line: usize,
    signature: &'a str,
}

#[derive(Serialize)]
struct MatchFields<'a> {
    path: Name<'a>,
    line: usize,
    text: String,
    symbol: Option<&'a str>,
}

#[derive(Serialize)]
struct CountFields<'a> {
    path: Name<'a>,
    count: usize,
}

impl Serialize for LookReply<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = ReplyFields {
            excerpts: Vec::new(),
            matches: Vec::new(),
            counts: Vec::new(),
            total: self.total(),
        };
        for (opened, excerpt) in &self.selection.excerpts {
            fields
                .excerpts
                .extend(run_fields(self.file(*opened), excerpt));
        }
        for &(opened, line) in &self.selection.lines {
            let file = self.file(opened);
            fields.matches.push(MatchFields {
                path: Name(&file.path),
                line,
                text: file.window(line).text,
                symbol: file.outline.enclosing(line).map(qualified_name),
            });
        }
        for &rank in &self.selection.files {
            let file = &self.ranking.files[rank];
            fields.counts.push(CountFields {
                path: Name(&file.path),
                count: file.matches,
            });
        }
        fields.serialize(serializer)
    }
}

fn qualified_name(symbol: &Symbol) -> &str {
    &symbol.qualified_name
}

fn run_fields<'a>(file: &'a LookedFile, excerpt: &LookExcerpt) -> Vec<RunFields<'a>> {
    let mut runs = Vec::new();
    for run in excerpt.runs() {
        runs.push(RunFields {
            path: Name(&file.path),
            start_line: *run.start(),
            end_line: *run.end(),
            symbol: excerpt
                .symbol
                .map(|position| qualified_name(file.symbol(position))),
            tag: file.tag,
            content: run.map(|line| file.window(line).text + "\n").collect(),
            left_out: Vec::new(),
            members: Vec::new(),
        });
    }
    if let Some(first) = runs.first_mut() {
        first.left_out = gaps(excerpt)
            .iter()
            .map(|gap| [*gap.start(), *gap.end()])
            .collect();
        for member in excerpt
            .members
            .iter()
            .map(|position| file.symbol(*position))
        {
            first.members.push(MemberFields {
                start_line: member.start_line,
                end_line: member.end_line,
                signature: &member.signature,
            });
        }
    }
    runs
}
