//! `at stat`.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::{Context, Paging, Tool};
use crate::content::document::Format;
use crate::content::lines::{Source, Survey};
use crate::content::text::Tag;
use crate::error::{About, Result};
use crate::output::{Name, Output, Render, Text, style, units};
use crate::phrase::counted;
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
                Ok(facts) => _ = page.offer(out, &facts),
                Err(error) => out.fail(error),
            }
        }
        page.close(out);
        Ok(())
    }
}

#[derive(Serialize)]
struct Facts {
    path: Place,
    #[serde(rename = "type")]
    kind: Kind,
    size: u64,
    mtime_ms: i64,
    mode: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pages: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<Tag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip)]
    meta: Meta,
}

impl Facts {
    fn of(cx: &Context, path: &Path, out: &mut Output) -> Result<Self> {
        let (place, meta) = cx.workspace.existing_with(path, Links::Keep)?;
        let target = (meta.kind == Kind::Symlink)
            .then(|| {
                place
                    .open_parent()
                    .and_then(|(parent, name)| parent.read_link(name))
                    .about(&place)
            })
            .transpose()?;
        // A file that cannot be read still has a size and a mode.
        let source = Source::open(&place, None).ok();
        let survey = source
            .as_ref()
            .and_then(|source| Survey::of(source).ok().flatten());
        let pdf = source
            .as_ref()
            .filter(|source| source.format() == Some(Format::Pdf));
        let pages = pdf.and_then(|source| {
            source
                .pdf(&place)
                .map_err(|error| out.note(error.message))
                .ok()
        });
        let is_text = pdf.is_none() && source.is_some_and(|source| !source.is_binary());
        Ok(Self {
            kind: meta.kind,
            size: meta.size,
            mtime_ms: meta.mtime_ms(),
            mode: format!("{:o}", meta.mode),
            lines: survey
                .as_ref()
                .filter(|_| is_text)
                .map(|survey| survey.lines),
            pages: pages.map(|pdf| pdf.page_count()),
            tag: survey.map(|survey| survey.tag),
            target: target.map(|target| target.to_string_lossy().into_owned()),
            path: place,
            meta,
        })
    }
}

impl Render for Facts {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path.name())
            .plain(" ")
            .plain(self.kind.noun());
        if let Some(target) = &self.target {
            text.plain(" -> ").name(style::LINK, Name::of(target));
        }
        if self.kind == Kind::File {
            text.plain(", ").plain(counted(self.size, "byte"));
        }
        if let Some(lines) = self.lines {
            text.plain(", ").plain(counted(lines, "line"));
        }
        if let Some(pages) = self.pages {
            text.plain(", ").plain(counted(pages, "page"));
        }
        text.plain(format_args!(
            ", mode {}, modified {} ago",
            self.mode,
            units::age(self.meta.modified())
        ));
        if let Some(tag) = self.tag {
            text.plain(", ")
                .styled(style::FAINT, format_args!("tag:{tag}"));
        }
        text.newline();
    }
}
