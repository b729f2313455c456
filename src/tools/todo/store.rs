//! Where a todo list is kept: in the state folder, or in a file of the workspace.

use std::io::ErrorKind;
use std::path::PathBuf;

use rustix::fs::FlockOperation;

use super::list::{LARGEST_FILE, TodoList};
use crate::change::write::{self, WriteOptions};
use crate::content::text::narrowed;
use crate::error::{About, Code, Result};
use crate::name::Name;
use crate::output::Output;
use crate::tools::{Changing, Context};
use crate::workspace::{Area, Links, Place};

const AREA: &str = "todos";
/// Escaped, this still fits a file name.
const LONGEST_NAME: usize = 80;

/// The place of one list.
pub enum TodoStore {
    /// The name of a file in the state folder.
    State(String),
    File(PathBuf),
}

impl TodoStore {
    /// The list of this name in the state folder.
    pub fn named(name: &str) -> Result<Self> {
        if !(1..=LONGEST_NAME).contains(&name.len()) {
            return Err(
                Code::Usage.error(format!("the name of a list has 1 to {LONGEST_NAME} bytes"))
            );
        }
        let escaped: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        Ok(Self::State(escaped + ".json"))
    }

    pub fn load(&self, cx: &Context) -> Result<TodoList> {
        match self {
            Self::State(name) => match cx.workspace.state().existing_area(AREA) {
                Some(area) => read(&area, name),
                None => Ok(TodoList::default()),
            },
            Self::File(path) => {
                let place = cx.workspace.resolve(path)?;
                if place.stat()?.is_none() {
                    return Ok(TodoList::default());
                }
                let (bytes, _) = place.read(LARGEST_FILE)?;
                parse_file(Some(bytes), &place)
            }
        }
    }

    /// Changes the list while no other writer can, and gives it with what `change` returned.
    pub fn update<T>(
        &self,
        cx: &Context,
        out: &mut Output,
        change: impl FnOnce(&mut TodoList) -> Result<T>,
    ) -> Result<(TodoList, T)> {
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
                let mut plan = changing.begin("todo", cx, out)?;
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

fn read(area: &Area, name: &str) -> Result<TodoList> {
    let path = area.path.join(name);
    match area.dir.read(name) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(TodoList::default()),
        bytes => TodoList::parse(&bytes.about(Name::of(&path))?, Name::of(&path)),
    }
}

/// A file that is missing, or that someone has just touched, is an empty list.
fn parse_file(bytes: Option<Vec<u8>>, place: &Place) -> Result<TodoList> {
    let bytes = narrowed(bytes.unwrap_or_default());
    if bytes.is_empty() {
        return Ok(TodoList::default());
    }
    TodoList::parse(&bytes, place)
}
