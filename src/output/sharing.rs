//! Dividing the budget between results, and results too long to hold.

use serde::Serialize;

use super::{Output, Render, Settings, Text, clip};

impl Output<'_> {
    /// The bytes that `item` would take.
    pub fn size_of(&self, item: &(impl Serialize + Render)) -> usize {
        let mut nowhere = std::io::sink();
        let mut copy = Output::new(self.settings, &mut nowhere);
        copy.render(item);
        copy.body.len()
    }

    /// What numbering a line adds to it: the number, its colour and a tab.
    pub fn margin(&self, number: i64) -> usize {
        let color = if self.settings.color {
            "\x1b[32m\x1b[0m".len()
        } else {
            0
        };
        if self.is_json() {
            0
        } else {
            itoa::Buffer::new().format(number).len() + color + 1
        }
    }

    /// Runs `emit` on a copy that goes nowhere. Returns its result, and the bytes that it took.
    pub fn rehearse<T>(&self, emit: impl FnOnce(&mut Output) -> T) -> (T, usize) {
        let mut nowhere = std::io::sink();
        let mut copy = Output::new(self.settings, &mut nowhere);
        (copy.spent, copy.promised, copy.list) = (self.spent, self.promised, self.list);
        let result = emit(&mut copy);
        (result, copy.spent - self.spent)
    }

    /// Runs `emit` with at most `share` bytes of room.
    pub fn within<T>(&mut self, share: usize, emit: impl FnOnce(&mut Self) -> T) -> T {
        let withheld = if self.settings.budget.is_some() {
            self.room().saturating_sub(share)
        } else {
            0
        };
        self.spent += withheld;
        let result = emit(self);
        self.spent -= withheld;
        result
    }

    /// Starts an item of the open list whose string field `name` follows piece by piece.
    /// This is for output without a budget.
    pub fn begin_long_item(&mut self, head: &(impl Serialize + Render), name: &str) {
        let start = self.body.len();
        if self.is_json() && self.list.is_some_and(|items| items > 0) {
            self.body.push(b',');
        }
        self.list = Some(self.list.unwrap_or(0) + 1);
        self.render(head);
        if self.is_json() {
            self.body.pop();
            self.body.extend(format!(r#","{name}":""#).bytes());
        }
        self.account(start);
    }

    /// Adds a piece to the long item: `content` as JSON, and what `render` writes as text.
    pub fn extend_long_item(&mut self, content: &str, render: impl FnOnce(&mut Text)) {
        self.text(render);
        if self.is_json() {
            self.append(|body| {
                let start = body.len();
                clip::write_json(body, &content);
                body.pop();
                body.remove(start);
            });
        }
    }

    /// Ends the long item with one more field.
    pub fn end_long_item(&mut self, name: &str, value: impl Serialize) {
        if self.is_json() {
            self.append(|body| {
                body.extend(format!(r#"","{name}":"#).bytes());
                clip::write_json(body, &value);
                body.push(b'}');
            });
        }
    }

    /// Says something at once, for a call that may now wait for long. Only the command line can.
    pub fn note_now(&mut self, notice: &str) {
        let mut line = Vec::new();
        let settings = Settings {
            color: self.settings.color_errors,
            ..self.settings
        };
        Text::new(&mut line, settings)
            .styled(super::style::NOTICE, format_args!("[{notice}]"))
            .newline();
        self.spent += line.len();
        // With stderr gone, there is nowhere left to report that.
        let _ = std::io::Write::write_all(&mut std::io::stderr(), &line);
    }
}
