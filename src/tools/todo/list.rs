//! A list of todos, and its stored form.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use clap::ValueEnum;
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::content::text::{without_bom, without_fence};
use crate::error::{Code, Error, Result};

/// Of the stored form.
const VERSION: u64 = 1;
/// Room for about 100,000 todos.
pub const LARGEST_FILE: u64 = 64 << 20;
/// How many ids an error lists.
const IDS_NAMED: usize = 30;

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
    others: Map<String, Value>,
}

/// A list of todos, as it is stored.
#[derive(Debug, Default, Deserialize)]
pub struct TodoList {
    version: u64,
    /// The highest id that was ever given.
    last_id: u64,
    pub todos: Vec<TodoItem>,
}

/// A todo as a caller gives it. Fields that other tools have, such as a priority, are passed over.
#[derive(Debug, Default, Deserialize)]
pub struct NewTodo {
    #[serde(default)]
    id: Value,
    #[serde(alias = "step", alias = "text", alias = "title")]
    content: String,
    #[serde(default)]
    status: TodoStatus,
}

impl NewTodo {
    pub fn new(content: String, status: TodoStatus) -> Self {
        Self {
            id: Value::Null,
            content,
            status,
        }
    }

    /// A JSON list of todos or of plain texts, bare or as the reply of `todo list` holds it.
    pub fn parse_list(json: &[u8]) -> Result<Vec<Self>> {
        let invalid = |cause: &dyn Display| {
            let example = r#"for example: [{"content":"Write the parser","status":"in_progress"}]"#;
            Code::InvalidInput
                .error(format!("these are not todos: {cause}"))
                .hint(example)
        };
        let text = UTF_8.decode(json).0;
        let mut value: Value =
            serde_json::from_str(without_fence(&text)).map_err(|cause| invalid(&cause))?;
        if let Some(todos) = value.get_mut("todos") {
            value = todos.take();
        }
        let Value::Array(items) = value else {
            return Err(invalid(&"expected a list"));
        };
        let mut drafts = Vec::new();
        for (number, item) in (1..).zip(items) {
            drafts.push(match item {
                Value::String(content) => Self::new(content, TodoStatus::Pending),
                item => Self::deserialize(item)
                    .map_err(|cause| invalid(&format_args!("item {number}: {cause}")))?,
            });
        }
        Ok(drafts)
    }

    fn id(&self) -> Option<u64> {
        self.id.as_u64().or_else(|| self.id.as_str()?.parse().ok())
    }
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
        let parsed = serde_json::from_slice::<Self>(bytes);
        let version = match &parsed {
            Ok(list) => Some(list.version),
            Err(_) => serde_json::from_slice::<Value>(bytes)
                .ok()
                .and_then(|list| list["version"].as_u64()),
        };
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(Code::Unsupported.error(format!(
                "{file} has format {version}, which needs a later version of at"
            )));
        }
        let mut list = parsed.map_err(|cause| damaged(&cause))?;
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
            bytes.extend(if index == 0 { "\n" } else { ",\n" }.bytes());
            serde_json::to_writer(&mut bytes, item)
                .map_err(|cause| Error::io("the todo list", cause))?;
        }
        bytes.extend(b"\n]}\n");
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(Code::TooLarge.error("the todo list would be above the limit of 64 MiB"));
        }
        Ok(bytes)
    }

    /// Appends the drafts, and gives their ids.
    pub fn add(&mut self, drafts: Vec<NewTodo>) -> Result<Vec<u64>> {
        drafts
            .into_iter()
            .map(|draft| self.push(draft, None))
            .collect()
    }

    /// Replaces the list. A todo keeps its id if the draft has that id or else the same text.
    pub fn set(&mut self, drafts: Vec<NewTodo>) -> Result<()> {
        let mut by_content = HashMap::new();
        // The todos whose ids no draft has taken yet.
        let mut free = HashMap::new();
        for item in std::mem::take(&mut self.todos) {
            by_content.entry(item.content.clone()).or_insert(item.id);
            free.insert(item.id, item);
        }
        // Ids come before texts, wherever in the list they stand.
        let mut claimed = Vec::new();
        for draft in &drafts {
            claimed.push(draft.id().and_then(|id| free.remove(&id)));
        }
        for (draft, mut old) in drafts.into_iter().zip(claimed) {
            if old.is_none()
                && let Some(id) = by_content.get(&draft.content)
            {
                old = free.remove(id);
            }
            self.push(draft, old)?;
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
        let ids = self.known(ids)?;
        if let Some(content) = content {
            require_text(content)?;
        }
        for item in self.todos.iter_mut().filter(|item| ids.contains(&item.id)) {
            item.status = status.unwrap_or(item.status);
            if let Some(content) = content {
                content.clone_into(&mut item.content);
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, ids: &[u64]) -> Result<()> {
        let ids = self.known(ids)?;
        self.todos.retain(|item| !ids.contains(&item.id));
        Ok(())
    }

    /// Appends a todo, which takes the id and the added fields of the `old` one that it replaces.
    fn push(&mut self, draft: NewTodo, old: Option<TodoItem>) -> Result<u64> {
        require_text(&draft.content)?;
        let (id, others) = match (old, self.last_id.checked_add(1)) {
            (Some(old), _) => (old.id, old.others),
            (None, Some(fresh_id)) => (fresh_id, Map::new()),
            (None, None) => return Err(Code::OutOfRange.error("no id is left")),
        };
        self.last_id = self.last_id.max(id);
        self.todos.push(TodoItem {
            id,
            content: draft.content,
            status: draft.status,
            others,
        });
        Ok(id)
    }

    /// `ids` as a set, if the list has them all.
    fn known(&self, ids: &[u64]) -> Result<HashSet<u64>> {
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
