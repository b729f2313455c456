//! A list of todos, and its stored form.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use clap::ValueEnum;
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::content::text::without_bom;
use crate::error::{Code, Error, Result};

const VERSION: u64 = 1;
/// Room for about 100,000 todos.
pub const LARGEST_FILE: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Pending,
    #[serde(alias = "in-progress")]
    #[value(alias = "in-progress")]
    InProgress,
    #[serde(alias = "done")]
    #[value(alias = "done")]
    Completed,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Item {
    pub id: u64,
    pub content: String,
    pub status: Status,
    /// Fields that someone added to the file by hand.
    #[serde(flatten)]
    others: Map<String, Value>,
}

#[derive(Debug, Default, Deserialize)]
pub struct List {
    version: u64,
    /// The highest id that was ever given.
    last_id: u64,
    pub todos: Vec<Item>,
}

/// A todo as a caller gives it. Fields that other tools have, such as a priority, are passed over.
#[derive(Debug, Default, Deserialize)]
pub struct Draft {
    #[serde(default)]
    id: Value,
    #[serde(alias = "step", alias = "text", alias = "title")]
    content: String,
    #[serde(default)]
    status: Status,
}

impl Draft {
    pub fn new(content: String, status: Status) -> Self {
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
        let mut value: Value =
            serde_json::from_str(&UTF_8.decode(json).0).map_err(|cause| invalid(&cause))?;
        let Value::Array(items) = value.get_mut("todos").map(Value::take).unwrap_or(value) else {
            return Err(invalid(&"expected a list"));
        };
        let draft = |(item, number): (Value, usize)| match item {
            Value::String(content) => Ok(Self::new(content, Status::Pending)),
            item => Self::deserialize(item)
                .map_err(|cause| invalid(&format_args!("item {number}: {cause}"))),
        };
        items.into_iter().zip(1..).map(draft).collect()
    }

    fn id(&self) -> Option<u64> {
        self.id.as_u64().or_else(|| self.id.as_str()?.parse().ok())
    }
}

impl List {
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
        if let Some(twin) = list.todos.iter().find(|item| !ids.insert(item.id)) {
            return Err(damaged(&format_args!("two todos have the id {}", twin.id)));
        }
        list.last_id = ids.into_iter().fold(list.last_id, u64::max);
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
    pub fn add(&mut self, drafts: Vec<Draft>) -> Result<Vec<u64>> {
        drafts
            .into_iter()
            .map(|draft| self.push(draft, None))
            .collect()
    }

    /// Replaces the list. A todo keeps its id if the draft has that id or else the same text.
    pub fn set(&mut self, drafts: Vec<Draft>) -> Result<()> {
        let old = std::mem::take(&mut self.todos);
        let mut free: HashSet<u64> = old.iter().map(|item| item.id).collect();
        let claimed: Vec<_> = drafts.iter().map(|draft| free.take(&draft.id()?)).collect();
        let by_content: HashMap<_, _> = old
            .iter()
            .rev()
            .map(|item| (item.content.as_str(), item.id))
            .collect();
        let others: HashMap<_, _> = old.iter().map(|item| (item.id, &item.others)).collect();
        for (draft, id) in drafts.into_iter().zip(claimed) {
            let id = id.or_else(|| free.take(by_content.get(draft.content.as_str())?));
            self.push(draft, id)?;
        }
        self.todos.iter_mut().for_each(|item| {
            item.others = others.get(&item.id).copied().cloned().unwrap_or_default()
        });
        Ok(())
    }

    pub fn update(
        &mut self,
        ids: &[u64],
        status: Option<Status>,
        content: Option<&str>,
    ) -> Result<()> {
        let ids = self.known(ids)?;
        content.map(require_text).transpose()?;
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

    fn push(
        &mut self,
        Draft {
            content, status, ..
        }: Draft,
        id: Option<u64>,
    ) -> Result<u64> {
        require_text(&content)?;
        let id = id
            .or(self.last_id.checked_add(1))
            .ok_or_else(|| Code::OutOfRange.error("no id is left"))?;
        self.last_id = self.last_id.max(id);
        self.todos.push(Item {
            id,
            content,
            status,
            others: Map::new(),
        });
        Ok(id)
    }

    fn known(&self, ids: &[u64]) -> Result<HashSet<u64>> {
        let present: HashSet<u64> = self.todos.iter().map(|item| item.id).collect();
        let Some(unknown) = ids.iter().find(|id| !present.contains(id)) else {
            return Ok(ids.iter().copied().collect());
        };
        let some: Vec<_> = self
            .todos
            .iter()
            .take(30)
            .map(|item| item.id.to_string())
            .collect();
        Err(Code::NotFound
            .error(format!("there is no todo {unknown}; nothing was changed"))
            .hint(match self.todos.len() {
                0 => "the list is empty".to_owned(),
                1..=30 => format!("the ids are {}", some.join(", ")),
                _ => format!("the ids are {} and more", some.join(", ")),
            }))
    }
}

fn require_text(content: &str) -> Result<()> {
    if content.trim().is_empty() {
        Err(Code::InvalidInput.error("a todo needs some text"))
    } else {
        Ok(())
    }
}
