//! `at todo`.

mod list;
mod store;

use std::collections::HashSet;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;

use self::list::{Draft, Item, List, Status};
use self::store::Store;
use super::{Context, Effects, Paging, RARE, Tool};
use crate::error::{Code, Result};
use crate::output::{Output, Render, Text, Total, style};
use crate::phrase;
use crate::phrase::{Phrase, arg_name};
use crate::tools::JsonArg;
use crate::tools::JsonArgs;

/// After a change, the text of a longer list shows only the todos that changed.
const SHORT_LIST: usize = 40;
const BAR_WIDTH: usize = 20;

/// Keep a task list that outlives the session
#[derive(Args, Debug)]
pub struct Todo {
    /// list if absent
    #[arg(value_enum)]
    action: Option<Action>,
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
    status: Option<Status>,
    /// Use the list of this name
    #[arg(long, value_name = "NAME", default_value = "default", help_heading = RARE)]
    list: String,
    /// Keep the list in this file of the workspace
    #[arg(long, value_name = "PATH", conflicts_with = "list", help_heading = RARE)]
    file: Option<PathBuf>,
    #[command(flatten, next_help_heading = RARE)]
    paging: Paging,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Action {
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
enum Change {
    Add(Vec<Draft>),
    Set(Vec<Draft>),
    Update(Vec<u64>, Option<Status>, Option<String>),
    Remove(Vec<u64>),
    Clear(Option<Status>),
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
        let store = self
            .file
            .clone()
            .map_or_else(|| Store::named(&self.list), |path| Ok(Store::File(path)))?;
        let (paging, status) = (self.paging, self.status);
        let Some(change) = self.change(cx)? else {
            let list = store.load(cx)?;
            show(
                &list,
                |item| status.is_none_or(|status| item.status == status),
                paging,
                Phrase::default(),
                out,
            );
            return Ok(());
        };
        let (list, touched) = store.update(cx, out, |list| change.apply(list))?;
        let touched: HashSet<u64> = touched.into_iter().collect();
        if list.todos.len() > SHORT_LIST {
            // They may be past the first page.
            let changed = list
                .todos
                .iter()
                .map(|item| item.id)
                .filter(|id| touched.contains(id));
            out.field("changed", changed.take(SHORT_LIST).collect::<Vec<_>>());
        }
        let whole = list.todos.len() <= SHORT_LIST || out.is_json();
        // Repeating this call with an offset would make the change again.
        if show(
            &list,
            |item| whole || touched.contains(&item.id),
            paging,
            ", with the action `list`".into(),
            out,
        ) {
            out.next("action", "list");
        }
        Ok(())
    }
}

impl Todo {
    /// What the call asks to change; `None` if it only lists.
    fn change(self, cx: &Context) -> Result<Option<Change>> {
        let Self {
            action,
            ids: words,
            content,
            todos,
            status,
            ..
        } = self;
        let content = content.filter(|text| {
            !text.is_empty() || matches!(action, Some(Action::Add | Action::Update))
        });
        let action = match action {
            Some(action) => action,
            None if content.is_some() || !words.is_empty() => {
                return Err(Code::Usage.error("give an action, such as `add`"));
            }
            None if todos.is_some() => Action::Set,
            None => Action::List,
        };
        let (words, todos) = match &words[..] {
            [json] if action == Action::Set && todos.is_none() && json.starts_with('[') => {
                (Vec::new(), Some(json.clone()))
            }
            _ => (words, todos),
        };
        let names_some = !words.is_empty()
            || content.is_some()
            || (action == Action::Clear && todos.as_ref().is_some_and(|json| json != "[]"));
        let mark = |status| Ok(Change::Update(ids(&words)?, Some(status), content.clone()));
        let change = match action {
            Action::List => return Ok(None),
            Action::Add => {
                let texts = words.into_iter().chain(content);
                let mut drafts: Vec<_> = texts
                    .map(|text| Draft::new(text, status.unwrap_or_default()))
                    .collect();
                drafts.extend(
                    todos
                        .map(|json| Draft::parse_list(json.as_bytes()))
                        .transpose()?
                        .unwrap_or_default(),
                );
                if drafts.is_empty() {
                    return Err(Code::Usage
                        .error(phrase!["give the text to add, as ", arg_name("content")]));
                }
                Ok(Change::Add(drafts))
            }
            Action::Start => mark(Status::InProgress),
            Action::Done => mark(Status::Completed),
            Action::Reopen => mark(Status::Pending),
            Action::Update if status.is_none() && content.is_none() => {
                Err(Code::Usage.error(phrase![
                    "give ",
                    arg_name("status"),
                    " or ",
                    arg_name("content")
                ]))
            }
            Action::Update => Ok(Change::Update(ids(&words)?, status, content)),
            Action::Rm => Ok(Change::Remove(ids(&words)?)),
            Action::Clear | Action::Set if names_some => Err(Code::Usage
                .error("this action is about the whole list, and names no single todo")
                .hint("`rm` and `update` take ids")),
            Action::Clear => Ok(Change::Clear(status)),
            Action::Set => {
                let json =
                    todos.map_or_else(|| cx.read_stdin(), |json| Ok(Some(json.into_bytes())))?;
                let json = json.ok_or_else(|| {
                    Code::Usage.error(phrase!["give the list as ", arg_name("todos")])
                })?;
                Ok(Change::Set(Draft::parse_list(&json)?))
            }
        };
        change.map(Some)
    }
}

impl Change {
    /// Gives the ids of the todos that are new or different.
    fn apply(self, list: &mut List) -> Result<Vec<u64>> {
        match self {
            Self::Add(drafts) => return list.add(drafts),
            Self::Update(ids, status, content) => {
                return list.update(&ids, status, content.as_deref()).map(|()| ids);
            }
            Self::Set(drafts) => list.set(drafts)?,
            Self::Remove(ids) => list.remove(&ids)?,
            Self::Clear(status) => list
                .todos
                .retain(|item| status.is_some_and(|status| item.status != status)),
        }
        Ok(Vec::new())
    }
}

fn ids(words: &[String]) -> Result<Vec<u64>> {
    if words.is_empty() {
        return Err(Code::Usage.error("give the id of at least one todo"));
    }
    let id = |word: &str| {
        let number = word.trim().trim_start_matches('#').parse();
        number.map_err(|_| {
            Code::Usage.error(format!(
                "`{word}` is not an id; ids are the numbers in the list"
            ))
        })
    };
    words
        .iter()
        .flat_map(|word| word.split(','))
        .map(id)
        .collect()
}

/// Shows the progress and the todos that are `wanted`. Says whether some of those did not fit.
fn show(
    list: &List,
    wanted: impl Fn(&Item) -> bool,
    paging: Paging,
    aside: Phrase,
    out: &mut Output,
) -> bool {
    out.for_reading();
    let count = |status| {
        list.todos
            .iter()
            .filter(|item| item.status == status)
            .count()
    };
    out.record(&Progress {
        completed: count(Status::Completed),
        in_progress: count(Status::InProgress),
        pending: count(Status::Pending),
    });
    let width = list
        .todos
        .iter()
        .map(|item| item.id)
        .max()
        .unwrap_or(0)
        .to_string()
        .len();
    let mut page = paging.open(out, "todos", "todo", usize::MAX);
    for item in list.todos.iter().filter(|item| wanted(item)) {
        page.offer(out, &Row { item, width });
    }
    let (total, more) = (page.seen(), page.beyond() > 0);
    page.close_with(out, Total::Exact(total), aside);
    more
}

#[derive(Serialize)]
struct Progress {
    completed: usize,
    in_progress: usize,
    pending: usize,
}

impl Render for Progress {
    fn render(&self, text: &mut Text) {
        let total = self.completed + self.in_progress + self.pending;
        if total == 0 {
            text.plain("no todos\n");
            return;
        }
        if text.settings().terminal {
            let done = self.completed * BAR_WIDTH / total;
            let begun = ((self.completed + self.in_progress) * BAR_WIDTH / total) - done;
            text.styled(style::ADDED, "█".repeat(done))
                .styled(style::NOTICE, "▒".repeat(begun));
            text.styled(style::FAINT, "░".repeat(BAR_WIDTH - done - begun))
                .plain(" ");
        }
        text.styled(
            style::STRONG,
            format_args!("{}/{total} done", self.completed),
        );
        if self.in_progress > 0 {
            text.plain(format_args!(", {} in progress", self.in_progress));
        }
        text.newline();
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    item: &'a Item,
    #[serde(skip)]
    width: usize,
}

impl Render for Row<'_> {
    fn render(&self, text: &mut Text) {
        let (plain, drawn, colour, emphasis) = match self.item.status {
            Status::Pending => ("[ ]", "○", style::PLAIN, style::PLAIN),
            Status::InProgress => ("[>]", "●", style::NOTICE, style::STRONG),
            Status::Completed => ("[x]", "✓", style::ADDED, style::FAINT),
        };
        let mark = if text.settings().terminal {
            drawn
        } else {
            plain
        };
        text.styled(
            style::FAINT,
            format_args!("{:>1$} ", self.item.id, self.width),
        )
        .styled(colour, mark)
        .plain(" ");
        let indent = format!("\n{:1$}", "", self.width + mark.chars().count() + 2);
        text.painted(emphasis, |text| {
            text.content(self.item.content.trim_end().replace('\n', &indent))
        })
        .newline();
    }
}
