//! Where a todo list is kept: in the state folder, or in a file of the workspace.

use std::io::ErrorKind;
use std::path::PathBuf;

use rustix::fs::FlockOperation;

use super::list::{LARGEST_FILE, List};
use crate::change::write::{self, WriteOptions};
use crate::content::text::narrowed;
use crate::error::{About, Code, Result};
use crate::output::{Name, Output};
use crate::tools::{Changing, Context};
use crate::workspace::{Area, Links, Place};

const AREA: &str = "todos";
/// Escaped, this still fits a file name.
const LONGEST_NAME: usize = 80;

pub enum Store {
    /// The name of a file in the state folder.
    State(String),
    File(PathBuf),
}

impl Store {
    pub fn named(name: &str) -> Result<Self> {
        if !(1..=LONGEST_NAME).contains(&name.len()) {
            return Err(
                Code::Usage.error(format!("the name of a list has 1 to {LONGEST_NAME} bytes"))
            );
        }
        Ok(Self::State(
            url::form_urlencoded::byte_serialize(name.as_bytes())
                .chain([".json"])
                .collect(),
        ))
    }

    pub fn load(&self, cx: &Context) -> Result<List> {
        match self {
            Self::State(name) => match cx.workspace.state().existing_area(AREA) {
                Some(area) => read(&area, name),
                None => Ok(List::default()),
            },
            Self::File(path) => {
                let place = cx.workspace.resolve(path)?;
                let bytes = place
                    .stat()?
                    .map(|_| place.read(LARGEST_FILE))
                    .transpose()?;
                parse_file(bytes.map(|(bytes, _)| bytes), &place)
            }
        }
    }

    /// Changes the list while no other writer can, and gives it with what `change` returned.
    pub fn update<T>(
        &self,
        cx: &Context,
        out: &mut Output,
        change: impl FnOnce(&mut List) -> Result<T>,
    ) -> Result<(List, T)> {
        match self {
            Self::State(name) => {
                let area = cx.workspace.state().area(AREA)?;
                let path = area.path.join(name);
                area.dir
                    .lock(FlockOperation::LockExclusive)
                    .about(Name::of(&path))?;
                let mut list = read(&area, name)?;
                let result = change(&mut list)?;
                area.dir
                    .replace_file(name, &list.to_bytes()?, true)
                    .about(Name::of(&path))?;
                Ok((list, result))
            }
            Self::File(path) => {
                let place = cx.workspace.resolve_for_change(path, Links::Follow)?;
                let changing = Changing {
                    quiet: true,
                    ..Changing::default()
                };
                let mut plan = changing.plan("todo", cx, out)?;
                let mut list = parse_file(plan.read(&place)?, &place)?;
                let result = change(&mut list)?;
                plan.waive_tag(&place);
                plan.set_forced(true);
                write::replace(&mut plan, &place, list.to_bytes()?, WriteOptions::default())?;
                plan.commit()?.show_notes(out);
                Ok((list, result))
            }
        }
    }
}

fn read(area: &Area, name: &str) -> Result<List> {
    let path = area.path.join(name);
    match area.dir.read(name) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(List::default()),
        bytes => List::parse(&bytes.about(Name::of(&path))?, Name::of(&path)),
    }
}

/// A file that is missing, or that someone has just touched, is an empty list.
fn parse_file(bytes: Option<Vec<u8>>, place: &Place) -> Result<List> {
    bytes
        .map(narrowed)
        .filter(|bytes| !bytes.is_empty())
        .map_or(Ok(List::default()), |bytes| List::parse(&bytes, place))
}
