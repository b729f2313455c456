//! A list of todos, and its stored form.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use serde::Deserialize;
use serde_json::Map;

use super::item::{NewTodo, TodoItem, TodoStatus};
use crate::content::text::without_bom;
use crate::error::{Code, Error, Result};

/// The version of the stored form.
const VERSION: u64 = 1;
/// Room for about 100,000 todos.
pub const LARGEST_FILE: u64 = 64 << 20;
/// How many ids an error lists.
const IDS_NAMED: usize = 30;

/// A list of todos, as it is stored.
#[derive(Debug, Default, Deserialize)]
pub struct TodoList {
    /// The highest id that was ever given.
    last_id: u64,
    pub todos: Vec<TodoItem>,
}

/// The one field that every format of the list has.
#[derive(Deserialize)]
struct VersionOnly {
    version: u64,
}

impl TodoList {
    /// Reads the list stored in `file`.
    pub fn parse(bytes: &[u8], file: impl Display) -> Result<Self> {
        let damaged = |cause: &dyn Display| -> Error {
            Code::InvalidInput
                .error(format!("{file} is damaged, or is no todo list: {cause}"))
                .hint("it was left as it is; repair it, or move it away to start a new list")
        };
        let bytes = without_bom(bytes);
        // A later format need have nothing else in common with this one.
        let VersionOnly { version } =
            serde_json::from_slice(bytes).map_err(|cause| damaged(&cause))?;
        if version > VERSION {
            return Err(Code::Unsupported.error(format!(
                "{file} has format {version}, which needs a later version of at"
            )));
        }
        let mut list: Self = serde_json::from_slice(bytes).map_err(|cause| damaged(&cause))?;
        let mut ids = HashSet::with_capacity(list.todos.len());
        for item in &list.todos {
            if !ids.insert(item.id) {
                return Err(damaged(&format_args!("two todos have the id {}", item.id)));
            }
            list.last_id = list.last_id.max(item.id);
        }
        Ok(list)
    }

    /// JSON with a line for each todo, so that a list under version control has small diffs.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = format!(
            r#"{{"version":{VERSION},"last_id":{},"todos":["#,
            self.last_id
        )
        .into_bytes();
        for (index, item) in self.todos.iter().enumerate() {
            if index > 0 {
                bytes.push(b',');
            }
            bytes.push(b'\n');
            serde_json::to_writer(&mut bytes, item)
                .map_err(|cause| Error::io("the todo list", cause))?;
        }
        bytes.extend(b"\n]}\n");
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(Code::TooLarge.error("the todo list would be above the limit of 64 MiB"));
        }
        Ok(bytes)
    }

    /// Appends todos, and gives their ids.
    pub fn add(&mut self, todos: Vec<NewTodo>) -> Result<Vec<u64>> {
        let mut ids = Vec::new();
        for todo in todos {
            ids.push(self.push(todo, None)?);
        }
        Ok(ids)
    }

    /// Replaces the list. An old todo passes its id to the new one that names it, or else has its text.
    pub fn set(&mut self, todos: Vec<NewTodo>) -> Result<()> {
        let mut id_of_content = HashMap::new();
        let mut unclaimed = HashMap::new();
        for old in std::mem::take(&mut self.todos) {
            id_of_content.entry(old.content.clone()).or_insert(old.id);
            unclaimed.insert(old.id, old);
        }
        // Ids come before texts, wherever in the list they stand.
        let mut pairs = Vec::new();
        for new in todos {
            let old = match new.id() {
                Some(id) => unclaimed.remove(&id),
                None => None,
            };
            pairs.push((new, old));
        }
        for (new, mut old) in pairs {
            if old.is_none()
                && let Some(id) = id_of_content.get(&new.content)
            {
                old = unclaimed.remove(id);
            }
            self.push(new, old)?;
        }
        Ok(())
    }

    /// Gives the todos with these ids a status, a text, or both.
    pub fn update(
        &mut self,
        ids: &[u64],
        status: Option<TodoStatus>,
        content: Option<&str>,
    ) -> Result<()> {
        let ids = self.require_ids(ids)?;
        if let Some(content) = content {
            require_text(content)?;
        }
        for item in self.todos.iter_mut().filter(|item| ids.contains(&item.id)) {
            if let Some(status) = status {
                item.status = status;
            }
            if let Some(content) = content {
                item.content = content.to_owned();
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, ids: &[u64]) -> Result<()> {
        let ids = self.require_ids(ids)?;
        self.todos.retain(|item| !ids.contains(&item.id));
        Ok(())
    }

    /// Appends a todo, which takes the id and the added fields of the `old` one that it replaces.
    fn push(&mut self, new: NewTodo, old: Option<TodoItem>) -> Result<u64> {
        require_text(&new.content)?;
        let (id, other_fields) = match old {
            Some(old) => (old.id, old.other_fields),
            None => (self.next_id()?, Map::new()),
        };
        self.todos.push(TodoItem {
            id,
            content: new.content,
            status: new.status.unwrap_or_default(),
            other_fields,
        });
        Ok(id)
    }

    fn next_id(&mut self) -> Result<u64> {
        let Some(id) = self.last_id.checked_add(1) else {
            return Err(Code::OutOfRange.error("no id is left"));
        };
        self.last_id = id;
        Ok(id)
    }

    /// `ids` as a set, if the list has them all.
    fn require_ids(&self, ids: &[u64]) -> Result<HashSet<u64>> {
        let present: HashSet<u64> = self.todos.iter().map(|item| item.id).collect();
        let Some(unknown) = ids.iter().find(|id| !present.contains(id)) else {
            return Ok(ids.iter().copied().collect());
        };
        let first = self.todos.iter().take(IDS_NAMED);
        let named: Vec<_> = first.map(|item| item.id.to_string()).collect();
        let hint = match self.todos.len() {
            0 => "the list is empty".to_owned(),
            1..=IDS_NAMED => format!("the ids are {}", named.join(", ")),
            _ => format!("the ids are {} and more", named.join(", ")),
        };
        let message = format!("there is no todo {unknown}; nothing was changed");
        Err(Code::NotFound.error(message).hint(hint))
    }
}

fn require_text(content: &str) -> Result<()> {
    if content.trim().is_empty() {
        Err(Code::InvalidInput.error("a todo needs some text"))
    } else {
        Ok(())
    }
}
