//! Showing a list of todos.

use serde::Serialize;

use super::item::{TodoItem, TodoStatus};
use super::list::TodoList;
use crate::output::{Output, Render, Text, Total, style};
use crate::phrase::Phrase;
use crate::tools::Paging;

/// The cells of the progress bar on a terminal.
const BAR_WIDTH: usize = 20;

/// Shows the progress and the todos that are `wanted`. Says whether some of those did not fit.
///
/// `aside` ends the notice that names the next page.
pub fn show(
    list: &TodoList,
    wanted: impl Fn(&TodoItem) -> bool,
    paging: Paging,
    aside: Phrase,
    out: &mut Output,
) -> bool {
    out.for_reading();
    out.record(&TodoCounts::of(list));
    let highest_id = list.todos.iter().map(|item| item.id).max();
    let width = highest_id.unwrap_or(0).to_string().len();
    let mut page = paging.open(out, "todos", "todo", usize::MAX);
    for item in list.todos.iter().filter(|item| wanted(item)) {
        page.offer(out, &TodoRow { item, width });
    }
    let total = page.seen();
    let more = page.beyond() > 0;
    page.close_with(out, Total::Exact(total), aside);
    more
}

/// How many todos have each status.
#[derive(Default, Serialize)]
struct TodoCounts {
    completed: usize,
    in_progress: usize,
    pending: usize,
}

impl TodoCounts {
    fn of(list: &TodoList) -> Self {
        let mut counts = Self::default();
        for item in &list.todos {
            match item.status {
                TodoStatus::Completed => counts.completed += 1,
                TodoStatus::InProgress => counts.in_progress += 1,
                TodoStatus::Pending => counts.pending += 1,
            }
        }
        counts
    }
}

impl Render for TodoCounts {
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

/// A todo in the reply.
#[derive(Serialize)]
struct TodoRow<'a> {
    #[serde(flatten)]
    item: &'a TodoItem,
    /// The digits of the highest id.
    #[serde(skip)]
    width: usize,
}

impl Render for TodoRow<'_> {
    fn render(&self, text: &mut Text) {
        let (plain, drawn, colour, emphasis) = match self.item.status {
            TodoStatus::Pending => ("[ ]", "○", style::PLAIN, style::PLAIN),
            TodoStatus::InProgress => ("[>]", "●", style::NOTICE, style::STRONG),
            TodoStatus::Completed => ("[x]", "✓", style::ADDED, style::FAINT),
        };
        let mark = if text.settings().terminal {
            drawn
        } else {
            plain
        };
        let id = format!("{:>width$} ", self.item.id, width = self.width);
        // Further lines of the text start under its first.
        let indent = " ".repeat(id.len() + mark.chars().count() + 1);
        let content = self.item.content.trim_end();
        let content = content.replace('\n', &format!("\n{indent}"));
        text.styled(style::FAINT, id)
            .styled(colour, mark)
            .plain(" ");
        text.painted(emphasis, |text| text.content(&content));
        text.newline();
    }
}
