//! What the tools that list entries share: their flags, and an entry as they report it.

use std::path::PathBuf;

use bstr::ByteSlice;
use clap::Args;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::context::Context;
use super::paging::Paging;
use super::sorting::Sorting;
use super::tool::RARE;
use super::walking::Walking;
use crate::name::Name;
use crate::output::{Text, style};
use crate::search::{Entry, IndexFilter, NameTest};
use crate::workspace::{Kind, Meta};

/// What people guess for `--limit`, as an entry of [`Tool::FOREIGN_FLAGS`](super::tool::Tool::FOREIGN_FLAGS).
pub const LIMIT_FLAGS: (&str, &str) = (
    "--max --max-results --max-count --head --head-limit --top",
    "--limit N shows at most N results",
);

/// The flags of a tool that lists paths for a pipe.
#[derive(Args, Debug)]
pub struct PathList {
    #[command(flatten)]
    pub sorting: Sorting,
    /// End each path with NUL
    #[arg(short = '0', long, help_heading = RARE)]
    pub null: bool,
    /// Use neither the index nor its watcher
    #[arg(long, help_heading = RARE)]
    no_index: bool,
    #[command(flatten)]
    pub paging: Paging,
    #[command(flatten)]
    pub walking: Walking,
}

impl PathList {
    /// The index as a filter for the entries that pass `test`, if it is wanted and can help.
    pub fn index<'a>(&self, cx: &Context<'a>, test: NameTest<'a>) -> Option<IndexFilter<'a>> {
        if self.no_index {
            return None;
        }
        IndexFilter::for_names(cx.workspace, test)
    }
}

/// An entry in the reply of `find`, `ls` or `tree`.
#[derive(Clone, Debug)]
pub struct Listed {
    pub path: Box<[u8]>,
    pub kind: Kind,
    pub ignored: bool,
    /// Boxed, since most listings have none.
    pub details: Option<Box<ListedDetails>>,
}

/// What only `ls` and `tree` say about an entry.
#[derive(Clone, Debug, Default)]
pub struct ListedDetails {
    pub meta: Option<Meta>,
    /// What a link names.
    pub target: Option<PathBuf>,
}

impl Listed {
    pub fn new(entry: &Entry) -> Self {
        Self {
            ignored: entry.ignored,
            ..Self::at(entry.shown, entry.kind)
        }
    }

    pub fn at(path: &[u8], kind: Kind) -> Self {
        Self {
            path: path.into(),
            kind,
            ignored: false,
            details: None,
        }
    }

    /// The last part of the path.
    pub fn name(&self) -> Name<'_> {
        match self.path.rsplit_once_str("/") {
            Some((_, name)) => Name(name),
            None => Name(&self.path),
        }
    }

    pub fn meta(&self) -> Option<Meta> {
        self.details.as_ref()?.meta
    }

    pub fn target(&self) -> Option<Name<'_>> {
        self.details.as_ref()?.target.as_ref().map(Name::of)
    }

    /// Writes `name` in the colour of the entry's kind, a folder with a slash.
    pub fn render_as(&self, name: Name, text: &mut Text) {
        let colour = match self.kind {
            _ if self.ignored => style::FAINT,
            Kind::Dir => style::FOLDER,
            Kind::Symlink => style::LINK,
            _ => style::PLAIN,
        };
        text.name(colour, name);
        if self.kind == Kind::Dir {
            text.raw(b"/");
        }
    }
}

impl Serialize for Listed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("path", &Name(&self.path))?;
        fields.serialize_entry("name", &self.name())?;
        fields.serialize_entry("type", &self.kind)?;
        if self.ignored {
            fields.serialize_entry("ignored", &true)?;
        }
        if let Some(meta) = self.meta() {
            fields.serialize_entry("size", &meta.size)?;
            fields.serialize_entry("mtime_ms", &meta.mtime_ms())?;
        }
        if let Some(target) = self.target() {
            fields.serialize_entry("target", &target)?;
        }
        fields.end()
    }
}
