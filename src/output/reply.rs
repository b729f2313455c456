//! One reply in the making: results go in one at a time, and the budget says when to stop.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use serde_json::Value;

use super::closing::{Closing, SpelledError, write_notices};
use super::settings::{ReplyFormat, Settings};
use super::text::{Render, Text};
use super::{clip, json};
use crate::error::{Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, Spelling, arg_name, flag};

/// How much an unbounded reply gathers before it is written.
const STREAM_CHUNK: usize = 64 * 1024;

/// What every JSON reply spends on `ok`, `truncated`, `next`, `notes` and a `total`.
const JSON_FRAME: usize = 170;

/// A sixteenth of the budget is kept for the closing notices, but no less and no more than this.
const LEAST_CLOSING_ROOM: usize = 130;
const MOST_CLOSING_ROOM: usize = 1200;

/// What brackets, or quotes and a comma, add to a notice.
const NOTICE_FRAME: usize = 4;

/// A new notice is compared with this many before it, so that many notices take linear time.
const RECENT_NOTICES: usize = 64;

/// The most images that the model APIs take in one reply.
const MOST_IMAGES: usize = 20;

/// Their most bytes, in base64. MCP's TypeScript client hangs up on a message above 10 MiB.
const MOST_IMAGE_BYTES: usize = 10_000_000;

/// Where a tool puts its results, notices and errors.
pub struct Output<'a> {
    pub(super) settings: Settings,
    sink: &'a mut dyn Write,
    sink_error: Option<io::Error>,
    /// Rendered but not yet written.
    body: Vec<u8>,
    /// Part of the reply is written already.
    started: bool,
    /// The bytes of results that count against the budget, written or not.
    pub(super) spent: usize,
    /// About what the notices and errors so far will take.
    pub(super) closing_estimate: usize,
    /// The number of items in the open list.
    pub(super) list_length: Option<usize>,
    closing: Closing,
    status: u8,
    images: Vec<AttachedImage>,
}

/// What is left for the front end to deliver once stdout is written.
#[derive(Debug, Default)]
pub struct Ending {
    pub stderr: Vec<u8>,
    pub status: u8,
    /// The call failed in whole or in part. A search that found nothing did not.
    pub failed: bool,
    /// Stdout took the whole reply.
    pub delivered: bool,
    pub images: Vec<AttachedImage>,
}

/// An image for a front end that can carry one beside the text.
#[derive(Clone, Debug)]
pub struct AttachedImage {
    pub mime: String,
    pub base64: String,
}

impl<'a> Output<'a> {
    pub fn new(settings: Settings, sink: &'a mut dyn Write) -> Self {
        Self {
            settings,
            sink,
            sink_error: None,
            body: Vec::new(),
            started: false,
            spent: 0,
            closing_estimate: 0,
            list_length: None,
            closing: Closing::default(),
            status: 0,
            images: Vec::new(),
        }
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub fn is_json(&self) -> bool {
        self.settings.format == ReplyFormat::Json
    }

    /// The reader has gone, so further work is wasted.
    pub fn is_closed(&self) -> bool {
        self.sink_error.is_some()
    }

    /// Marks the output as prose rather than a list for a pipe: a cut is then announced on stdout.
    pub fn for_reading(&mut self) {
        self.closing.cuts_on_stdout = true;
    }

    /// Lifts the default bounds, for a flag such as `-0` that only a program has a use for.
    /// Under `call` and `mcp` the reply goes to a model whatever its flags, so they stay.
    pub fn for_program(&mut self) {
        if self.settings.spelling == Spelling::Flags {
            self.settings = self.settings.for_program();
        }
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
    ///
    /// No more content than this can be shown, so a tool need not load more. To learn how much
    /// does fit, it asks [`most_that_fit`](Self::most_that_fit).
    pub fn room(&self) -> usize {
        let Some(budget) = self.settings.budget else {
            return usize::MAX;
        };
        let for_later_notices = (budget / 16).clamp(LEAST_CLOSING_ROOM, MOST_CLOSING_ROOM);
        let for_notices_so_far = self.closing_estimate.min(budget / 4);
        let mut reserved = for_later_notices + for_notices_so_far;
        if self.is_json() {
            reserved += JSON_FRAME;
        }
        budget.saturating_sub(self.spent + reserved)
    }

    /// Adds a field that only JSON shows.
    pub fn field(&mut self, name: &str, value: impl Serialize) {
        if self.is_json() {
            self.close_list();
            self.append(|body| json::write_member(body, name, &value));
        }
    }

    /// Adds text that JSON leaves out. The caller has made sure that it fits.
    pub fn text(&mut self, render: impl FnOnce(&mut Text)) {
        if !self.is_json() {
            let settings = self.settings;
            self.append(|body| render(&mut Text::new(body, settings)));
        }
    }

    /// Adds a result whose fields join the reply's own. One that is too large is clipped.
    pub fn record(&mut self, record: &(impl Serialize + Render)) {
        self.close_list();
        if !self.is_json() {
            self.append_clipped(record);
        } else if self.needs_clipping(|| json::length(record)) {
            let clipped = clip::json_within(record, self.announce_clipping());
            self.append(|body| json::write_members(body, &clipped));
        } else {
            self.append(|body| json::write_members(body, record));
        }
    }

    /// Adds a result that JSON has as the object `name`. One that is too large is clipped.
    pub fn record_as(&mut self, name: &str, record: &(impl Serialize + Render)) {
        self.close_list();
        if !self.is_json() {
            self.append_clipped(record);
            return;
        }
        self.append(|body| json::write_name(body, name));
        self.append_clipped(record);
        self.append(|body| body.push(b','));
    }

    /// Opens the JSON list that [`push`](Self::push) fills. The next field or list closes it.
    pub fn list(&mut self, name: &str) {
        self.close_list();
        if self.is_json() {
            self.append(|body| {
                json::write_name(body, name);
                body.push(b'[');
            });
        }
        self.list_length = Some(0);
    }

    /// Adds an item to the open list if it fits, and says whether it did. The first is clipped to fit.
    #[must_use]
    pub fn push(&mut self, item: &(impl Serialize + Render)) -> bool {
        let earlier = self.list_length.unwrap_or(0);
        if earlier == 0 {
            self.append_clipped(item);
        } else {
            let start = self.body.len();
            if self.is_json() {
                self.body.push(b',');
            }
            render(item, self.settings, &mut self.body);
            if self.body.len() - start > self.room() {
                self.body.truncate(start);
                return false;
            }
            self.count_since(start);
        }
        self.list_length = Some(earlier + 1);
        !self.is_closed()
    }

    /// Adds an image, unless the reply holds as many as a model takes. Says whether it did.
    pub fn attach(&mut self, image: AttachedImage) -> bool {
        let bytes: usize = self.images.iter().map(|image| image.base64.len()).sum();
        if self.images.len() == MOST_IMAGES || bytes + image.base64.len() > MOST_IMAGE_BYTES {
            return false;
        }
        self.images.push(image);
        true
    }

    /// Tells the reader something beside the result. A repeated notice is said once.
    pub fn note(&mut self, notice: impl Into<Phrase>) {
        let notice = notice.into().spell(self.settings.spelling);
        let recent = self.closing.notes.len().saturating_sub(RECENT_NOTICES);
        if !self.closing.notes[recent..].contains(&notice) {
            self.closing_estimate += notice.len() + NOTICE_FRAME;
            self.closing.notes.push(notice);
        }
    }

    /// Says something at once, for a call that may now wait for long. Only the command line can.
    pub fn note_now(&mut self, notice: &str) {
        let mut line = Vec::new();
        let mut text = Text::new(&mut line, self.settings.for_stderr());
        write_notices(&mut text, &[notice.to_owned()]);
        self.spent += line.len();
        // With stderr gone, there is nowhere left to report that.
        let _ = io::stderr().write_all(&line);
    }

    /// Says that a bound left something out, and how to get it. `--no-limit` is added as a way.
    pub fn cut(&mut self, notice: impl Into<Phrase>) {
        self.omit(self.or_no_limit(notice.into()));
    }

    /// Says that something is missing which `--no-limit` would not bring back.
    pub fn omit(&mut self, notice: impl Into<Phrase>) {
        let notice = notice.into().spell(self.settings.spelling);
        if !self.closing.cuts.contains(&notice) {
            // With JSON, it goes to both streams.
            let copies = if self.is_json() { 2 } else { 1 };
            self.closing_estimate += copies * (notice.len() + NOTICE_FRAME);
            self.closing.cuts.push(notice);
        }
    }

    /// Ends `notice` with `--no-limit`, unless it names that already or the flag is in force.
    pub(super) fn or_no_limit(&self, notice: Phrase) -> Phrase {
        if self.settings.no_limit || notice.names_flag("no_limit") {
            return notice;
        }
        phrase![notice, ", or ", flag("no_limit")]
    }

    /// Sets an argument that changes for the next page.
    pub fn next(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        self.closing_estimate += name.len() + json::length(&value);
        self.closing.next.insert(name.to_owned(), value);
    }

    /// Records the failure of one part of a call whose other parts go on.
    pub fn fail(&mut self, error: Error) {
        let error = SpelledError::new(error, self.settings.spelling);
        // JSON may hold it twice, as `error` and among `errors`.
        self.closing_estimate += 2 * json::length(&error);
        self.closing.errors.push(error);
    }

    /// Writes the text so far, for output that someone is watching.
    pub fn flush(&mut self) {
        if !self.is_json() {
            self.write_body(b"");
        }
    }

    /// Ends the reply with the tool's own outcome, and writes the rest of stdout.
    pub fn finish(mut self, outcome: Result<()>) -> Ending {
        self.close_list();
        let mut closing = std::mem::take(&mut self.closing);
        if let Err(error) = outcome {
            let error = SpelledError::new(error, self.settings.spelling);
            closing.errors.insert(0, error);
        }
        let first_failure = closing.errors.first().map(|error| error.code);

        let mut verdict = Vec::new();
        if self.is_json() {
            json::write_member(&mut verdict, "ok", &first_failure.is_none());
        }
        let budget = self.settings.budget.unwrap_or(usize::MAX);
        let room = budget.saturating_sub(self.spent + verdict.len() + self.opening().len());
        let streams = closing.render_within(room, self.settings);
        // `ok` leads, unless the reply was too long to hold back until its outcome was known.
        if self.started {
            self.body.append(&mut verdict);
        }
        self.body.extend(streams.stdout);
        self.write_body(&verdict);

        match self.sink_error {
            None => Ending {
                stderr: streams.stderr,
                status: first_failure.map_or(self.status, |code| code.exit_status()),
                failed: first_failure.is_some(),
                delivered: true,
                images: self.images,
            },
            // A reader such as `head` has all that it wanted.
            Some(error) if error.kind() == ErrorKind::BrokenPipe => Ending::default(),
            Some(error) => {
                let error = Error::io("stdout", error);
                Ending {
                    stderr: format!("error: {error}\n").into_bytes(),
                    status: error.code.exit_status(),
                    failed: true,
                    ..Ending::default()
                }
            }
        }
    }

    fn close_list(&mut self) {
        let was_open = self.list_length.take().is_some();
        if was_open && self.is_json() {
            self.append(|body| body.extend(b"],"));
        }
    }

    /// Adds `item` whole if there is room for it, and otherwise as much of it as fits.
    fn append_clipped(&mut self, item: &(impl Serialize + Render)) {
        let mut bytes = Vec::new();
        render(item, self.settings, &mut bytes);
        if !self.needs_clipping(|| bytes.len()) {
            self.append(|body| body.append(&mut bytes));
            return;
        }
        let room = self.announce_clipping();
        if self.is_json() {
            self.append(|body| json::write_value(body, &clip::json_within(item, room)));
        } else {
            self.append(|body| body.extend(clip::text_within(&bytes, room)));
        }
    }

    fn needs_clipping(&self, length: impl FnOnce() -> usize) -> bool {
        self.settings.budget.is_some() && length() > self.room().max(clip::SMALLEST_ITEM)
    }

    /// Says that an item is clipped, and returns the room that this notice leaves for it.
    fn announce_clipping(&mut self) -> usize {
        let raise = phrase!["cut to fit; raise ", arg_name("max_bytes")];
        self.cut(phrase![raise, " or use ", flag("no_limit")]);
        self.room().max(clip::SMALLEST_ITEM)
    }

    /// Adds what `write` writes to the reply, and counts it against the budget.
    pub(super) fn append(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.body.len();
        write(&mut self.body);
        self.count_since(start);
    }

    /// Counts the body from `start` on against the budget, and writes it out if it is time to.
    fn count_since(&mut self, start: usize) {
        self.spent += self.body.len() - start;
        let is_watched = self.settings.terminal && self.settings.no_limit;
        if self.body.len() >= STREAM_CHUNK || is_watched {
            self.write_body(b"");
        }
    }

    /// What comes before the first result.
    fn opening(&self) -> &'static [u8] {
        if self.is_json() { b"{" } else { b"" }
    }

    /// Writes out the body. If nothing was written yet, the opening and `lead` go in front of it.
    fn write_body(&mut self, lead: &[u8]) {
        if self.body.is_empty() {
            return;
        }
        if !self.started && self.is_json() {
            self.body = [self.opening(), lead, &self.body].concat();
        }
        self.started = true;
        if self.sink_error.is_none() {
            self.sink_error = write_and_flush(self.sink, &self.body).err();
        }
        self.body.clear();
    }
}

fn write_and_flush(sink: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    sink.write_all(bytes)?;
    sink.flush()
}

/// Adds `item` to `target`, as text or as JSON.
pub(super) fn render(item: &(impl Serialize + Render), settings: Settings, target: &mut Vec<u8>) {
    match settings.format {
        ReplyFormat::Json => json::write_value(target, item),
        ReplyFormat::Text => item.render(&mut Text::new(target, settings)),
    }
}
