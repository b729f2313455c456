//! `at stat`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::{Context, Paging, Tool};
use crate::content::document::{self, Format, Member, Opened, binary_kind};
use crate::content::source::Source;
use crate::content::summary::TextSummary;
use crate::content::text::{Tag, ends_lines_in_cr};
use crate::error::{About, Result};
use crate::name::Name;
use crate::output::{Output, Render, Text, style};
use crate::phrase::counted;
use crate::units;
use crate::workspace::{Kind, Links, Meta, Place};

/// Show type, size, age, line count and tag
#[derive(Args, Debug)]
pub struct Stat {
    /// Files, folders or links
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten, next_help_heading = super::RARE)]
    paging: Paging,
}

impl Tool for Stat {
    const NAME: &'static str = "stat";
    const EXAMPLES: &'static str = "at stat src/main.rs\nat stat --json README.md src";

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let mut page = self.paging.open(out, "entries", "entry", usize::MAX);
        for path in &self.paths {
            match Facts::of(cx, path, out) {
                Ok(facts) => {
                    page.offer(out, &facts);
                }
                Err(error) => out.fail(error),
            }
        }
        page.close(out);
        Ok(())
    }
}

/// What is told of one path.
#[derive(Serialize)]
struct Facts {
    #[serde(serialize_with = "serialize_name")]
    path: PathBuf,
    #[serde(rename = "type")]
    kind: Kind,
    size: u64,
    mtime_ms: i64,
    mode: String,
    #[serde(flatten)]
    content: ContentFacts,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<Tag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip)]
    meta: Meta,
}

/// What `read` would find in a file.
#[derive(Default, Serialize)]
struct ContentFacts {
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pages: Option<usize>,
    /// The files in an archive.
    #[serde(skip_serializing_if = "Option::is_none")]
    members: Option<usize>,
    /// What a binary file is.
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'static str>,
}

fn serialize_name<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    Name::of(path).serialize(serializer)
}

impl Facts {
    fn of(cx: &Context, path: &Path, out: &mut Output) -> Result<Self> {
        match cx.workspace.existing_with(path, Links::Keep) {
            Ok((place, meta)) => Self::on_disk(&place, meta, out),
            Err(missing) => match document::locate(cx.workspace, path) {
                Some((archive, _, inside)) => Self::in_archive(&archive, &inside, out),
                None => Err(missing),
            },
        }
    }

    fn new(path: PathBuf, meta: Meta, target: Option<PathBuf>) -> Self {
        Self {
            path,
            kind: meta.kind,
            size: meta.size,
            mtime_ms: meta.mtime_ms(),
            mode: format!("{:o}", meta.mode),
            content: ContentFacts::default(),
            tag: None,
            target: target.map(|target| target.to_string_lossy().into_owned()),
            meta,
        }
    }

    fn on_disk(place: &Place, meta: Meta, out: &mut Output) -> Result<Self> {
        let mut target = None;
        if meta.kind == Kind::Symlink {
            let (parent, name) = place.open_parent().about(place)?;
            target = Some(parent.read_link(name).about(place)?);
        }
        let mut facts = Self::new(place.shown().to_owned(), meta, target);
        // A file that cannot be read still has a size and a mode.
        let Ok(mut source) = Source::open(place, None) else {
            return Ok(facts);
        };
        let summary = TextSummary::settling_line_end(&mut source).ok().flatten();
        facts.tag = summary.map(|summary| summary.tag);
        match source.format() {
            Some(format) if format.is_packed() => facts.look_into(place, Path::new(""), out),
            _ if source.is_binary() => facts.content.format = binary_kind(source.start()),
            _ => {
                facts.content.lines = summary.map(|summary| summary.lines);
                if source.line_end == b'\r' {
                    out.note(ends_lines_in_cr(place));
                }
            }
        }
        Ok(facts)
    }

    fn in_archive(archive: &Place, inside: &Path, out: &mut Output) -> Result<Self> {
        let member = Member::at(archive, inside)?;
        let path = document::shown_path(archive.shown(), inside);
        let mut facts = Self::new(path, member.meta, member.target);
        if facts.kind == Kind::File {
            facts.look_into(archive, inside, out);
        }
        Ok(facts)
    }

    /// A document that cannot be opened gets a notice, and keeps its other facts.
    fn look_into(&mut self, place: &Place, inside: &Path, out: &mut Output) {
        match ContentFacts::of(place, inside, Name::of(&self.path)) {
            Ok(content) => self.content = content,
            Err(error) => out.note(error.message),
        }
    }
}

impl ContentFacts {
    fn of(place: &Place, inside: &Path, name: Name) -> Result<Self> {
        let mut facts = Self::default();
        match document::open(place, inside, None, false)? {
            Opened::Folder(folder) => {
                let files = folder.members().filter(|one| one.meta.kind != Kind::Dir);
                facts.members = Some(files.count());
            }
            Opened::File(source) if source.format() == Some(Format::Pdf) => {
                facts.pages = Some(source.pdf(name)?.page_count());
            }
            Opened::File(source) if source.is_binary() => {
                facts.format = binary_kind(source.start())
            }
            Opened::File(mut source) => {
                let summary = TextSummary::settling_line_end(&mut source).about(name)?;
                facts.lines = summary.map(|summary| summary.lines);
            }
        }
        Ok(facts)
    }
}

impl Render for Facts {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, Name::of(&self.path))
            .plain(" ")
            .plain(self.kind.noun());
        if let Some(target) = &self.target {
            text.plain(" -> ").name(style::LINK, Name::of(target));
        }
        if self.kind == Kind::File {
            text.plain(", ").plain(counted(self.size, "byte"));
        }
        if let Some(format) = self.content.format {
            text.plain(", ").plain(format);
        }
        if let Some(lines) = self.content.lines {
            text.plain(", ").plain(counted(lines, "line"));
        }
        if let Some(pages) = self.content.pages {
            text.plain(", ").plain(counted(pages, "page"));
        }
        if let Some(members) = self.content.members {
            text.plain(", ").plain(counted(members, "member"));
        }
        let age = units::age(self.meta.modified());
        text.plain(format_args!(", mode {}, modified {age} ago", self.mode));
        if let Some(tag) = self.tag {
            text.plain(", ")
                .styled(style::FAINT, format_args!("tag:{tag}"));
        }
        text.newline();
    }
}
