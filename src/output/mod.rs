//! The one bounded formatter. Every result, notice and error passes through [`Output`], which
//! renders it as text or JSON and keeps the whole reply inside the byte budget.

mod clip;
mod ending;
mod page;
mod progress;
mod sharing;
mod text;
pub mod units;

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value};

pub use clip::fair_shares;
pub use ending::{Ending, Image};
pub use page::{Page, Total};
pub use progress::Progress;
pub use text::{Name, PathLine, Render, Text, style};

use crate::error::Error;
use crate::phrase::{Phrase, Spelling, arg_name, flag};

/// Agent hosts cut a reply at about 30,000 bytes.
pub const DEFAULT_BUDGET: usize = 24_000;

/// How much an unbounded reply gathers before it is written.
const STREAM_CHUNK: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

/// What the front end knows about the reader.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub format: Format,
    pub spelling: Spelling,
    /// The bytes that stdout and stderr may take together.
    pub budget: Option<usize>,
    /// The budget that holds even for output that is unbounded by default.
    pub firm_budget: Option<usize>,
    /// Default page sizes and line widths are lifted.
    pub no_limit: bool,
    pub color: bool,
    pub color_errors: bool,
    /// Stdout is a terminal.
    pub terminal: bool,
}

impl Settings {
    /// These settings for a program at the other end of `call` or `mcp`.
    #[must_use]
    pub fn embedded(self, format: Format) -> Self {
        let (spelling, firm_budget) = (Spelling::Json, self.budget);
        Self {
            format,
            spelling,
            firm_budget,
            color: false,
            color_errors: false,
            terminal: false,
            ..self
        }
    }
}

pub struct Output<'a> {
    settings: Settings,
    sink: &'a mut dyn Write,
    sink_error: Option<io::Error>,
    /// Rendered but not yet written. As JSON: members, each led by a comma.
    body: Vec<u8>,
    /// Part of the body is written already.
    streaming: bool,
    /// Bytes of the body that count against the budget, written or not.
    spent: usize,
    /// The number of items in the open list.
    list: Option<usize>,
    for_reading: bool,
    notes: Vec<String>,
    cuts: Vec<String>,
    next: Map<String, Value>,
    failures: Vec<Error>,
    /// What the notices and errors so far will take.
    promised: usize,
    status: u8,
    images: Vec<Image>,
}

impl<'a> Output<'a> {
    pub fn new(settings: Settings, sink: &'a mut dyn Write) -> Self {
        Self {
            settings,
            sink,
            sink_error: None,
            body: Vec::new(),
            streaming: false,
            spent: 0,
            list: None,
            for_reading: false,
            notes: Vec::new(),
            cuts: Vec::new(),
            next: Map::new(),
            failures: Vec::new(),
            promised: 0,
            status: 0,
            images: Vec::new(),
        }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn is_json(&self) -> bool {
        self.settings.format == Format::Json
    }

    /// The reader has gone, so further work is wasted.
    pub fn is_closed(&self) -> bool {
        self.sink_error.is_some()
    }

    /// Marks the output as prose rather than a list for a pipe: a cut is then announced on stdout.
    pub fn for_reading(&mut self) {
        self.for_reading = true;
    }

    /// Removes the byte budget, unless it is a firm one.
    pub fn lift_budget(&mut self) {
        self.settings.budget = self.settings.firm_budget;
    }

    /// The exit status, unless something fails.
    pub fn set_status(&mut self, status: u8) {
        self.status = status;
    }

    /// The bytes left for results, after setting aside enough for the closing notices.
    pub fn room(&self) -> usize {
        let Some(budget) = self.settings.budget else {
            return usize::MAX;
        };
        let closing = (budget / 16).clamp(130, 1200) + if self.is_json() { 170 } else { 0 };
        budget.saturating_sub(self.spent + closing + self.promised.min(budget / 4))
    }

    /// The bytes that `content` takes once it is rendered.
    pub fn cost(&self, content: &str) -> usize {
        match self.settings.format {
            Format::Json => content.bytes().map(clip::json_width).sum(),
            Format::Text if self.settings.terminal => {
                content.chars().map(text::escaped_width).sum()
            }
            Format::Text => content.len(),
        }
    }

    /// The start of `content` that takes at most `room` bytes: whole lines, or else part of the first.
    pub fn fit<'s>(&self, content: &'s str, room: usize) -> &'s str {
        let mut spent = 0;
        let fits = |&(_, c): &(usize, char)| {
            spent += self.cost(c.encode_utf8(&mut [0; 4]));
            spent <= room
        };
        if room / clip::WIDEST_ESCAPE >= content.len() {
            return content;
        }
        let end = content
            .char_indices()
            .take_while(fits)
            .last()
            .map_or(0, |(at, c)| at + c.len_utf8());
        match content[..end].rfind('\n') {
            _ if end == content.len() => content,
            Some(newline) => &content[..=newline],
            None => &content[..content.ceil_char_boundary(end.max(1))],
        }
    }

    /// Adds a field that only JSON shows.
    pub fn field(&mut self, name: &str, value: impl Serialize) {
        if self.is_json() {
            self.member(name);
            self.append(|body| clip::write_json(body, &value));
        }
    }

    /// Adds text that JSON leaves out. The caller keeps it within [`room`](Self::room).
    pub fn text(&mut self, render: impl FnOnce(&mut Text)) {
        if !self.is_json() {
            let settings = self.settings;
            self.append(|body| render(&mut Text::new(body, settings)));
        }
    }

    /// Adds a result whose fields join the reply's own. One that is too large is clipped.
    pub fn record(&mut self, record: &(impl Serialize + Render)) {
        self.close_list();
        let start = self.body.len();
        self.render_clipped(record);
        if self.is_json() && self.body.len() > start {
            // `{"a":1}` becomes `,"a":1`, and `{}` nothing.
            self.body[start] = b',';
            let end = self.body.len() - 1;
            self.body
                .truncate(if end == start + 1 { start } else { end });
        }
        self.account(start);
    }

    /// Opens the JSON list that [`push`](Self::push) fills. The next field or list closes it.
    pub fn list(&mut self, name: &str) {
        if self.is_json() {
            self.member(name);
            self.append(|body| body.push(b'['));
        }
        self.list = Some(0);
    }

    /// Adds an item to the open list if it fits, and says whether it did. The first is clipped to fit.
    #[must_use]
    pub fn push(&mut self, item: &(impl Serialize + Render)) -> bool {
        let (start, earlier) = (self.body.len(), self.list.unwrap_or(0));
        if earlier == 0 {
            self.render_clipped(item);
        } else {
            if self.is_json() {
                self.body.push(b',');
            }
            self.render(item);
            if self.body.len() - start > self.room() {
                self.body.truncate(start);
                return false;
            }
        }
        self.list = Some(earlier + 1);
        self.account(start);
        !self.is_closed()
    }

    /// Runs `emit` with the budget suspended, for what has a bound of its own, such as an image.
    pub fn outside_budget<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let (budget, spent) = (self.settings.budget.take(), self.spent);
        let result = emit(self);
        (self.settings.budget, self.spent) = (budget, spent);
        result
    }

    /// Hands an image to a front end that can carry one beside the text.
    pub fn attach(&mut self, image: Image) {
        self.images.push(image);
    }

    /// Tells the reader something beside the result. A repeated notice is said once.
    pub fn note(&mut self, notice: impl Into<Phrase>) {
        let notice = notice.into().spell(self.settings.spelling);
        if !self
            .notes
            .iter()
            .rev()
            .take(64)
            .any(|earlier| *earlier == notice)
        {
            self.promised += notice.len() + 4;
            self.notes.push(notice);
        }
    }

    /// Says that something was left out, and how to get it.
    pub fn cut(&mut self, notice: impl Into<Phrase>) {
        let notice = notice.into().spell(self.settings.spelling);
        if !self.cuts.contains(&notice) {
            self.promised += (notice.len() + 4) * if self.is_json() { 2 } else { 1 };
            self.cuts.push(notice);
        }
    }

    /// Sets an argument that changes for the next page.
    pub fn next(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        self.promised += name.len() + value.to_string().len();
        self.next.insert(name.to_owned(), value);
    }

    /// Records the failure of one part of a call whose other parts go on.
    pub fn fail(&mut self, error: Error) {
        self.promised += clip::json_len(&ending::describe(&error, self.settings.spelling)) * 2;
        self.failures.push(error);
    }

    /// Writes the text so far, for output that someone is watching.
    pub fn flush(&mut self) {
        if !self.is_json() {
            self.write_body();
        }
    }

    fn member(&mut self, name: &str) {
        self.close_list();
        self.append(|body| {
            body.push(b',');
            clip::write_json(body, &name);
            body.push(b':');
        });
    }

    fn close_list(&mut self) {
        if self.list.take().is_some() && self.is_json() {
            self.append(|body| body.push(b']'));
        }
    }

    fn render(&mut self, item: &(impl Serialize + Render)) {
        match self.settings.format {
            Format::Json => clip::write_json(&mut self.body, item),
            Format::Text => item.render(&mut Text::new(&mut self.body, self.settings)),
        }
    }

    fn render_clipped(&mut self, item: &(impl Serialize + Render)) {
        let start = self.body.len();
        self.render(item);
        if self.body.len() - start <= self.room().max(clip::SMALLEST_ITEM) {
            return;
        }
        self.cut(crate::phrase![
            "cut to fit; raise ",
            arg_name("max_bytes"),
            " or use ",
            flag("no_limit")
        ]);
        let room = self.room().max(clip::SMALLEST_ITEM);
        let whole = self.body.split_off(start);
        match self.settings.format {
            Format::Json => clip::json_to_fit(&mut self.body, &whole, room),
            Format::Text => clip::text_to_fit(&mut self.body, &whole, room),
        }
    }

    fn append(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.body.len();
        write(&mut self.body);
        self.account(start);
    }

    fn account(&mut self, start: usize) {
        self.spent += self.body.len() - start;
        if self.body.len() >= STREAM_CHUNK || (self.settings.terminal && self.settings.no_limit) {
            self.write_body();
        }
    }

    fn write_body(&mut self) {
        if self.body.is_empty() {
            return;
        }
        if self.is_json() && !self.streaming {
            self.body[0] = b'{';
        }
        self.streaming = true;
        if self.sink_error.is_none() {
            self.sink_error = self
                .sink
                .write_all(&self.body)
                .and_then(|()| self.sink.flush())
                .err();
        }
        self.body.clear();
    }
}
