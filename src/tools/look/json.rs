//! A reply of `look` as JSON.

use serde::{Serialize, Serializer};

use super::excerpt::{LookExcerpt, runs_of};
use super::ranking::RankedBy;
use super::reply::LookReply;
use super::shown::ShownFile;
use crate::content::text::Tag;
use crate::name::Name;

/// The whole reply.
#[derive(Default, Serialize)]
struct ReplyFields<'a> {
    excerpts: Vec<RunFields<'a>>,
    matches: Vec<MatchFields<'a>>,
    other_files: Vec<OtherFileFields<'a>>,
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

/// A member that is listed in place of its lines.
#[derive(Serialize)]
struct MemberFields<'a> {
    start_line: usize,
    end_line: usize,
    signature: &'a str,
}

/// A line that is shown by itself.
#[derive(Serialize)]
struct MatchFields<'a> {
    path: Name<'a>,
    line: usize,
    text: String,
    symbol: Option<&'a str>,
}

/// A file of which no line is shown.
#[derive(Serialize)]
struct OtherFileFields<'a> {
    path: Name<'a>,
    /// Its matching lines, if there was a pattern.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
}

impl Serialize for LookReply<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = ReplyFields {
            total: self.total(),
            ..ReplyFields::default()
        };
        for chosen in &self.selection.excerpts {
            let shown = self.shown_file(chosen.opened);
            fields.excerpts.extend(run_fields(&shown, &chosen.excerpt));
        }
        for single in &self.selection.lines {
            let file = self.file(single.opened);
            let symbol = file.outline.enclosing(single.line);
            fields.matches.push(MatchFields {
                path: Name(&file.path),
                line: single.line,
                text: file.window(single.line).text,
                symbol: symbol.map(|symbol| symbol.qualified_name.as_str()),
            });
        }
        for &rank in &self.selection.files {
            let file = &self.ranking.files[rank];
            fields.other_files.push(OtherFileFields {
                path: Name(&file.path),
                count: match self.ranking.by {
                    RankedBy::Pattern => Some(file.matches),
                    RankedBy::Words => None,
                },
            });
        }
        fields.serialize(serializer)
    }
}

fn run_fields<'a>(shown: &ShownFile<'a>, excerpt: &LookExcerpt) -> Vec<RunFields<'a>> {
    let file = shown.file;
    let symbol = excerpt.symbol.map(|position| file.symbol(position));
    let mut runs = Vec::new();
    for run in runs_of(excerpt.lines.iter().copied()) {
        runs.push(RunFields {
            path: Name(&file.path),
            start_line: *run.start(),
            end_line: *run.end(),
            symbol: symbol.map(|symbol| symbol.qualified_name.as_str()),
            tag: file.tag,
            content: run.map(|line| file.window(line).text + "\n").collect(),
            left_out: Vec::new(),
            members: Vec::new(),
        });
    }
    if let Some(first) = runs.first_mut() {
        for gap in shown.gaps_in(excerpt.extent.clone()) {
            first.left_out.push([*gap.start(), *gap.end()]);
        }
        for member in shown.listed_members(excerpt) {
            first.members.push(MemberFields {
                start_line: member.start_line,
                end_line: member.end_line,
                signature: &member.signature,
            });
        }
    }
    runs
}
