//! The arguments of `at todo`, and its steps.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use encoding_rs::UTF_8;
use serde_json::Value;

use super::change::TodoChange;
use super::item::{NewTodo, TodoItem, TodoStatus};
use super::list::TodoList;
use super::store::TodoStore;
use super::view::show;
use crate::content::text::without_fence;
use crate::error::{Code, Error, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::{Phrase, arg_name};
use crate::tools::context::Context;
use crate::tools::json::{JsonArg, JsonArgs};
use crate::tools::paging::Paging;
use crate::tools::tool::{Effects, RARE, Tool};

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

impl Tool for Todo {
    const NAME: &'static str = "todo";
    const EXAMPLES: &'static str = "at todo add 'Write the parser' 'Test it'\n\
        at todo start 1\n\
        at todo done 1\n\
        at todo update 2 --content 'Test it on real files'\n\
        at todo";
    const EFFECTS: Effects = Effects::REMEMBERS;

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        // Only `set` has a use for an empty list.
        if arguments.0.get("action").and_then(Value::as_str) != Some("set") {
            arguments.drop_if_blank("todos");
        }
        // Some models write the list as a string: "[1, 2]".
        if let Some(Value::String(text)) = arguments.0.get("ids")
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
        let action = self.action()?;
        self.refuse_unused_arguments(action)?;
        let change = match action {
            TodoAction::List => {
                self.show_list(&store.load(cx)?, out);
                return Ok(());
            }
            TodoAction::Add => TodoChange::Add(self.todos_to_add()?),
            TodoAction::Start => self.update(Some(TodoStatus::InProgress))?,
            TodoAction::Done => self.update(Some(TodoStatus::Completed))?,
            TodoAction::Reopen => self.update(Some(TodoStatus::Pending))?,
            TodoAction::Update => self.update(self.status)?,
            TodoAction::Rm => TodoChange::Remove(self.parsed_ids()?),
            TodoAction::Clear => TodoChange::Clear(self.status),
            TodoAction::Set => TodoChange::Set(self.todos_to_set(cx)?),
        };
        let (list, changed) = store.update(cx, out, |list| change.apply(list))?;
        self.show_change(&list, &HashSet::from_iter(changed), out);
        Ok(())
    }
}

impl Todo {
    /// The action that was given, or that the other arguments imply.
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

    fn refuse_unused_arguments(&self, action: TodoAction) -> Result<()> {
        let has_ids = !self.ids.is_empty();
        let has_content = self.content().is_some();
        let has_todos = self.todos.as_ref().is_some_and(|json| json != "[]");
        let contradicts = |status| self.status.is_some_and(|given| given != status);
        let unused = match action {
            TodoAction::List | TodoAction::Clear if has_ids || has_content || has_todos => {
                return Err(whole_list_only());
            }
            TodoAction::Set if has_content => return Err(whole_list_only()),
            TodoAction::Add | TodoAction::Set => return Ok(()),
            TodoAction::Start if contradicts(TodoStatus::InProgress) => "status",
            TodoAction::Done if contradicts(TodoStatus::Completed) => "status",
            TodoAction::Reopen if contradicts(TodoStatus::Pending) => "status",
            TodoAction::Rm if self.status.is_some() => "status",
            TodoAction::Rm if has_content => "content",
            _ if has_todos => "todos",
            _ => return Ok(()),
        };
        let message = phrase![arg_name(unused), " does not go with this action"];
        Err(Code::Usage.error(message))
    }

    /// An empty text stands for none, except where a text is what the action is about.
    fn content(&self) -> Option<&str> {
        let needs_text = matches!(self.action, Some(TodoAction::Add | TodoAction::Update));
        match self.content.as_deref() {
            Some("") if !needs_text => None,
            content => content,
        }
    }

    fn todos_to_add(&self) -> Result<Vec<NewTodo>> {
        let mut todos: Vec<NewTodo> = self.ids.iter().map(|text| NewTodo::new(text)).collect();
        if let Some(text) = self.content() {
            todos.push(NewTodo::new(text));
        }
        if let Some(json) = &self.todos {
            todos.extend(NewTodo::parse_list(json)?);
        }
        if todos.is_empty() {
            let message = phrase!["give the text to add, as ", arg_name("content")];
            return Err(Code::Usage.error(message));
        }
        Ok(self.with_given_status(todos))
    }

    /// The list for `set`: its one word, the flag's value, or stdin.
    fn todos_to_set(&self, cx: &Context) -> Result<Vec<NewTodo>> {
        let json = match (&self.ids[..], &self.todos) {
            ([json], None) if without_fence(json).starts_with(['[', '{']) => json.clone(),
            ([], Some(json)) => json.clone(),
            ([], None) => {
                let Some(stdin) = cx.read_stdin()? else {
                    return Err(Code::Usage.error(phrase!["give the list as ", arg_name("todos")]));
                };
                UTF_8.decode(&stdin).0.into_owned()
            }
            _ => return Err(whole_list_only()),
        };
        Ok(self.with_given_status(NewTodo::parse_list(&json)?))
    }

    /// The call's status goes to the todos that state none of their own.
    fn with_given_status(&self, mut todos: Vec<NewTodo>) -> Vec<NewTodo> {
        for todo in &mut todos {
            todo.status = todo.status.or(self.status);
        }
        todos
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

    fn show_list(&self, list: &TodoList, out: &mut Output) {
        let has_status = |item: &TodoItem| self.status.is_none_or(|status| item.status == status);
        show(list, has_status, self.paging, Phrase::default(), out);
    }

    /// Shows the list after a change to the todos with the ids in `changed`.
    fn show_change(&self, list: &TodoList, changed: &HashSet<u64>, out: &mut Output) {
        let is_long = list.todos.len() > SHORT_LIST;
        if is_long {
            // They may be past the first page.
            let ids = list.todos.iter().map(|item| item.id);
            let ids: Vec<u64> = ids
                .filter(|id| changed.contains(id))
                .take(SHORT_LIST)
                .collect();
            out.field("changed", ids);
        }
        let shows_all = !is_long || out.is_json();
        let is_shown = |item: &TodoItem| shows_all || changed.contains(&item.id);
        // Repeating this call with an offset would make the change again.
        let aside = ", with the action `list`".into();
        let has_more = show(list, is_shown, self.paging, aside, out);
        if has_more {
            out.next("action", "list");
        }
    }
}

fn whole_list_only() -> Error {
    Code::Usage
        .error("this action is about the whole list, and names no single todo")
        .hint("`rm` and `update` take ids")
}
