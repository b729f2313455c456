//! What a call does to a list.

use super::item::{NewTodo, TodoStatus};
use super::list::TodoList;
use crate::error::Result;

/// A change to a list, with its arguments checked.
pub enum TodoChange {
    Add(Vec<NewTodo>),
    Set(Vec<NewTodo>),
    Update {
        ids: Vec<u64>,
        status: Option<TodoStatus>,
        content: Option<String>,
    },
    Remove(Vec<u64>),
    /// Removes the todos of this status, or all.
    Clear(Option<TodoStatus>),
}

impl TodoChange {
    /// Gives the ids of the todos that were added or updated.
    pub fn apply(self, list: &mut TodoList) -> Result<Vec<u64>> {
        let mut changed = Vec::new();
        match self {
            Self::Add(todos) => changed = list.add(todos)?,
            Self::Update {
                ids,
                status,
                content,
            } => {
                list.update(&ids, status, content.as_deref())?;
                changed = ids;
            }
            Self::Set(todos) => list.set(todos)?,
            Self::Remove(ids) => list.remove(&ids)?,
            Self::Clear(Some(status)) => list.todos.retain(|item| item.status != status),
            Self::Clear(None) => list.todos.clear(),
        }
        Ok(changed)
    }
}
