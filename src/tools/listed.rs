//! What the tools that list entries share: their flags, and an entry as they report it.

use bstr::ByteSlice;
use clap::Args;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::sorting::Sorting;
use super::{Context, Paging, RARE, Walking};
use crate::output::{Name, Text, style};
use crate::search::{Entry, Guide, NameTest};
use crate::workspace::{Kind, Meta};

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
    /// The guide to the entries that pass `test`, if one is wanted and to be had.
    pub fn guide<'a>(&self, cx: &Context<'a>, test: NameTest<'a>) -> Option<Guide<'a>> {
        (!self.no_index).then(|| Guide::for_names(cx.workspace, test))?
    }
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub path: Box<[u8]>,
    pub kind: Kind,
    pub ignored: bool,
    /// Boxed, since most listings have none.
    pub details: Option<Box<Details>>,
}

#[derive(Clone, Debug, Default)]
pub struct Details {
    pub meta: Option<Meta>,
    pub target: Option<std::path::PathBuf>,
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

    pub fn name(&self) -> Name<'_> {
        Name(
            self.path
                .rsplit_once_str("/")
                .map_or(&self.path, |(_, name)| name),
        )
    }

    /// Writes `name` in the colour of the entry's kind, a folder with a slash.
    pub fn render_as(&self, name: Name, text: &mut Text) {
        match self.kind {
            Kind::Dir => text
                .name(
                    if self.ignored {
                        style::FAINT
                    } else {
                        style::FOLDER
                    },
                    name,
                )
                .raw(b"/"),
            _ if self.ignored => text.name(style::FAINT, name),
            Kind::Symlink => text.name(style::LINK, name),
            _ => text.name(style::PLAIN, name),
        };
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
        if let Some(meta) = self.details.as_ref().and_then(|details| details.meta) {
            fields.serialize_entry("size", &meta.size)?;
            fields.serialize_entry("mtime_ms", &meta.mtime_ms())?;
        }
        if let Some(target) = self
            .details
            .as_ref()
            .and_then(|details| details.target.as_ref())
        {
            fields.serialize_entry("target", &Name::of(target))?;
        }
        fields.end()
    }
}
