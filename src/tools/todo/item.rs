//! One todo, as it is stored and as a caller gives it.

use std::fmt::Display;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::content::text::without_fence;
use crate::error::{Code, Error, Result};

/// How far a todo has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum TodoStatus {
    #[default]
    Pending,
    #[serde(alias = "in-progress")]
    #[value(alias = "in-progress")]
    InProgress,
    #[serde(alias = "done")]
    #[value(alias = "done")]
    Completed,
}

/// A todo in a list.
#[derive(Debug, Deserialize, Serialize)]
pub struct TodoItem {
    pub id: u64,
    pub content: String,
    pub status: TodoStatus,
    /// Fields that someone added to the file by hand.
    #[serde(flatten)]
    pub other_fields: Map<String, Value>,
}

/// A todo as a caller gives it. Fields that other tools have, such as a priority, are passed over.
#[derive(Debug, Deserialize)]
pub struct NewTodo {
    /// Other tools give ids of any type.
    #[serde(default)]
    id: Value,
    #[serde(alias = "step", alias = "text", alias = "title")]
    pub content: String,
    pub status: Option<TodoStatus>,
}

impl NewTodo {
    pub fn new(content: &str) -> Self {
        Self {
            id: Value::Null,
            content: content.to_owned(),
            status: None,
        }
    }

    /// Reads a JSON list of todos or of plain texts, bare or as the reply of `todo list` holds it.
    pub fn parse_list(json: &str) -> Result<Vec<Self>> {
        let mut value: Value = serde_json::from_str(without_fence(json)).map_err(not_todos)?;
        if let Some(todos) = value.get_mut("todos") {
            value = todos.take();
        }
        let Value::Array(items) = value else {
            return Err(not_todos("expected a list"));
        };
        let mut todos = Vec::new();
        for (number, item) in (1..).zip(items) {
            let todo = match item {
                Value::String(content) => Ok(Self::new(&content)),
                // A model in strict mode sends the fields that it does not use as well.
                Value::Object(mut fields) => {
                    fields.retain(|name, value| name != "status" || value != "");
                    Self::deserialize(Value::Object(fields))
                }
                other => Self::deserialize(other),
            };
            todos.push(todo.map_err(|cause| not_todos(format!("item {number}: {cause}")))?);
        }
        Ok(todos)
    }

    /// The id that the caller gave, if it could be one of ours.
    pub fn id(&self) -> Option<u64> {
        match &self.id {
            Value::String(digits) => digits.parse().ok(),
            other => other.as_u64(),
        }
    }
}

fn not_todos(cause: impl Display) -> Error {
    Code::InvalidInput
        .error(format!("these are not todos: {cause}"))
        .hint(r#"for example: [{"content":"Write the parser","status":"in_progress"}]"#)
}
