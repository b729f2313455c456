//! `at todo`.

mod list;
mod store;
mod view;

use std::collections::HashSet;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use self::list::{NewTodo, TodoItem, TodoList, TodoStatus};
use self::store::TodoStore;
use self::view::show;
use super::{Context, Effects, JsonArg, JsonArgs, Paging, RARE, Tool};
use crate::content::text::without_fence;
use crate::error::{Code, Error, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::{Phrase, arg_name};

/// After a change, the text of a longer list shows only the todos that changed.
const SHORT_LIST: usize = 40;

/// Keep a task list that outlives the session
#[derive(Args, Debug)]
pub struct Todo {
    /// list if absent
    #[arg(value_enum)]
    action: Option<TodoAction>,
    /// Ids to act on
    ///
    /// For `add`, the texts.
    #[arg(value_name = "ID|TEXT", add = JsonArg::PLAIN.may_be_encoded())]
    ids: Vec<String>,
    /// Text to add or update
    #[arg(long, alias = "text", value_name = "TEXT")]
    content: Option<String>,
    /// To add or set: [{"content","status"}]; pending, in_progress or completed
    ///
    /// Without it, `set` reads stdin.
    #[arg(long, alias = "items", value_name = "JSON", add = JsonArg::PLAIN.records(&["content", "status"]).keeps_blank())]
    todos: Option<String>,
    /// The status to give, or to list or clear
    #[arg(long, value_enum, help_heading = RARE)]
    status: Option<TodoStatus>,
    /// Use the list of this name
    #[arg(long, value_name = "NAME", default_value = "default", help_heading = RARE)]
    list: String,
    /// Keep the list in this file of the workspace
    #[arg(long, value_name = "PATH", conflicts_with = "list", help_heading = RARE)]
    file: Option<PathBuf>,
    #[command(flatten, next_help_heading = RARE)]
    paging: Paging,
}

/// What a call does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum TodoAction {
    #[value(alias = "ls")]
    List,
    Add,
    Start,
    #[value(alias = "complete")]
    Done,
    Reopen,
    Update,
    #[value(alias = "remove", alias = "delete")]
    Rm,
    Clear,
    Set,
}

/// A change to a list, with its arguments checked.
enum TodoChange {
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

impl Tool for Todo {
    const NAME: &'static str = "todo";
    const EXAMPLES: &'static str = "at todo add 'Write the parser' 'Test it'\n\
        at todo start 1\n\
        at todo done 1\n\
        at todo update 2 --content 'Test it on real files'\n\
        at todo";
    const EFFECTS: Effects = Effects::REMEMBERS;

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        // Only `set` has a use for an empty list.
        if arguments
            .0
            .get("action")
            .is_none_or(|action| action != "set")
        {
            arguments.drop_if_blank("todos");
        }
        if let Some(text) = arguments.0.get("ids").and_then(|ids| ids.as_str())
            && let Ok(ids) = serde_json::from_str::<Vec<u64>>(text)
        {
            arguments.0.insert("ids".to_owned(), ids.into());
        }
        Ok(())
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let store = match &self.file {
            Some(path) => TodoStore::File(path.clone()),
            None => TodoStore::named(&self.list)?,
        };
        let Some(change) = self.change(cx)? else {
            let list = store.load(cx)?;
            let has_status =
                |item: &TodoItem| self.status.is_none_or(|status| item.status == status);
            show(&list, has_status, self.paging, Phrase::default(), out);
            return Ok(());
        };
        let (list, touched) = store.update(cx, out, |list| change.apply(list))?;
        let touched: HashSet<u64> = touched.into_iter().collect();
        let is_touched = |item: &TodoItem| touched.contains(&item.id);
        let is_long = list.todos.len() > SHORT_LIST;
        if is_long {
            // They may be past the first page.
            let changed = list.todos.iter().filter(|item| is_touched(item));
            let ids: Vec<u64> = changed.take(SHORT_LIST).map(|item| item.id).collect();
            out.field("changed", ids);
        }
        let shows_all = !is_long || out.is_json();
        let is_wanted = |item: &TodoItem| shows_all || is_touched(item);
        // Repeating this call with an offset would make the change again.
        let aside = ", with the action `list`".into();
        if show(&list, is_wanted, self.paging, aside, out) {
            out.next("action", "list");
        }
        Ok(())
    }
}

impl Todo {
    /// What the call asks to change; `None` if it only lists.
    fn change(&self, cx: &Context) -> Result<Option<TodoChange>> {
        let change = match self.action()? {
            TodoAction::List => return Ok(None),
            TodoAction::Add => TodoChange::Add(self.drafts_to_add()?),
            TodoAction::Start => self.update(Some(TodoStatus::InProgress))?,
            TodoAction::Done => self.update(Some(TodoStatus::Completed))?,
            TodoAction::Reopen => self.update(Some(TodoStatus::Pending))?,
            TodoAction::Update => self.update(self.status)?,
            TodoAction::Rm => TodoChange::Remove(self.parsed_ids()?),
            TodoAction::Clear => {
                let has_todos = self.todos.as_ref().is_some_and(|json| json != "[]");
                if has_todos || !self.ids.is_empty() || self.content().is_some() {
                    return Err(names_single_todos());
                }
                TodoChange::Clear(self.status)
            }
            TodoAction::Set => TodoChange::Set(NewTodo::parse_list(&self.list_to_set(cx)?)?),
        };
        Ok(Some(change))
    }

    fn action(&self) -> Result<TodoAction> {
        match self.action {
            Some(action) => Ok(action),
            None if self.content().is_some() || !self.ids.is_empty() => {
                Err(Code::Usage.error("give an action, such as `add`"))
            }
            None if self.todos.is_some() => Ok(TodoAction::Set),
            None => Ok(TodoAction::List),
        }
    }

    /// An empty text stands for none, except where a text is what the action is about.
    fn content(&self) -> Option<&str> {
        let needs_text = matches!(self.action, Some(TodoAction::Add | TodoAction::Update));
        let content = self.content.as_deref();
        content.filter(|text| needs_text || !text.is_empty())
    }

    fn drafts_to_add(&self) -> Result<Vec<NewTodo>> {
        let mut drafts = Vec::new();
        for text in self.ids.iter().map(String::as_str).chain(self.content()) {
            drafts.push(NewTodo::new(
                text.to_owned(),
                self.status.unwrap_or_default(),
            ));
        }
        if let Some(json) = &self.todos {
            drafts.extend(NewTodo::parse_list(json.as_bytes())?);
        }
        if drafts.is_empty() {
            let message = phrase!["give the text to add, as ", arg_name("content")];
            return Err(Code::Usage.error(message));
        }
        Ok(drafts)
    }

    fn update(&self, status: Option<TodoStatus>) -> Result<TodoChange> {
        let content = self.content().map(str::to_owned);
        if status.is_none() && content.is_none() {
            let message = phrase!["give ", arg_name("status"), " or ", arg_name("content")];
            return Err(Code::Usage.error(message));
        }
        Ok(TodoChange::Update {
            ids: self.parsed_ids()?,
            status,
            content,
        })
    }

    /// The JSON for `set`: its one word, the flag's value, or stdin.
    fn list_to_set(&self, cx: &Context) -> Result<Vec<u8>> {
        if self.content().is_some() {
            return Err(names_single_todos());
        }
        match (&self.ids[..], &self.todos) {
            ([json], None) if without_fence(json).starts_with('[') => Ok(json.clone().into_bytes()),
            ([], Some(json)) => Ok(json.clone().into_bytes()),
            ([], None) => cx
                .read_stdin()?
                .ok_or_else(|| Code::Usage.error(phrase!["give the list as ", arg_name("todos")])),
            _ => Err(names_single_todos()),
        }
    }

    fn parsed_ids(&self) -> Result<Vec<u64>> {
        if self.ids.is_empty() {
            return Err(Code::Usage.error("give the id of at least one todo"));
        }
        let mut ids = Vec::new();
        for word in self.ids.iter().flat_map(|word| word.split(',')) {
            let Ok(id) = word.trim().trim_start_matches('#').parse() else {
                let message = format!("`{word}` is not an id; ids are the numbers in the list");
                return Err(Code::Usage.error(message));
            };
            ids.push(id);
        }
        Ok(ids)
    }
}

fn names_single_todos() -> Error {
    Code::Usage
        .error("this action is about the whole list, and names no single todo")
        .hint("`rm` and `update` take ids")
}

impl TodoChange {
    /// Gives the ids of the todos that are new or different.
    fn apply(self, list: &mut TodoList) -> Result<Vec<u64>> {
        match self {
            Self::Add(drafts) => return list.add(drafts),
            Self::Update {
                ids,
                status,
                content,
            } => {
                list.update(&ids, status, content.as_deref())?;
                return Ok(ids);
            }
            Self::Set(drafts) => list.set(drafts)?,
            Self::Remove(ids) => list.remove(&ids)?,
            Self::Clear(Some(status)) => list.todos.retain(|item| item.status != status),
            Self::Clear(None) => list.todos.clear(),
        }
        Ok(Vec::new())
    }
}
