//! The close of a reply: its notices and errors, in whatever room the results have left.

use serde::Serialize;
use serde_json::{Map, Value};

use super::settings::{ReplyFormat, Settings};
use super::text::{Text, style};
use super::{clip, json};
use crate::error::{Code, Error};
use crate::name::Name;
use crate::phrase::{Spelling, counted};

/// Below this many bytes each, fewer notices say more than all of them.
const READABLE_NOTICE: usize = 160;

/// The notice of a cut tells how to go on, so it keeps at least this many bytes.
const SHORTEST_CUT_NOTICE: usize = 80;

/// All that a reply says besides its results.
#[derive(Default)]
pub(super) struct Closing {
    pub notes: Vec<String>,
    /// Notices of what was left out.
    pub cuts: Vec<String>,
    pub errors: Vec<SpelledError>,
    /// The arguments that change for the next page.
    pub next: Map<String, Value>,
    /// Cuts are announced on stdout, and not on stderr.
    pub cuts_on_stdout: bool,
}

/// An error in the caller's spelling. It serializes as the JSON `error` object.
#[derive(Serialize)]
pub(super) struct SpelledError {
    pub code: Code,
    message: String,
    hints: Vec<String>,
    #[serde(flatten)]
    details: Map<String, Value>,
}

/// A rendered [`Closing`]. As JSON, `stdout` has the reply's last members and its closing brace.
#[derive(Default)]
pub(super) struct Streams {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Closing {
    /// Renders the closing in at most `room` bytes, if that can be done by shortening it.
    pub fn render_within(mut self, room: usize, settings: Settings) -> Streams {
        let fits = |streams: &Streams| streams.stdout.len() + streams.stderr.len() <= room;
        let mut streams = self.render(settings);
        if fits(&streams) {
            return streams;
        }
        self.keep_at_most(room / READABLE_NOTICE);
        for length in clip::lengths_to_try(room) {
            self.shorten(length);
            streams = self.render(settings);
            if fits(&streams) {
                break;
            }
        }
        streams
    }

    /// Drops errors and notices until about `count` are left, and says how many went.
    fn keep_at_most(&mut self, count: usize) {
        let errors_before = self.errors.len();
        let notices_before = self.notes.len() + self.cuts.len();
        let wants = [self.errors.len(), self.notes.len(), self.cuts.len()];
        let shares = clip::fair_shares(&wants, count);
        self.errors.truncate(shares[0].max(1));
        self.notes.truncate(shares[1]);
        // The last cut is the one that tells how to go on.
        let first_kept = self.cuts.len().saturating_sub(shares[2].max(1));
        self.cuts.drain(..first_kept);

        let errors = errors_before - self.errors.len();
        let notices = notices_before - self.notes.len() - self.cuts.len();
        for (dropped, noun) in [(errors, "more error"), (notices, "more notice")] {
            if dropped > 0 {
                let dropped = counted(dropped, noun);
                self.notes.push(format!("{dropped} did not fit"));
            }
        }
        if self.cuts.is_empty() {
            self.cuts.push("cut to fit".to_owned());
        }
    }

    fn shorten(&mut self, length: usize) {
        for error in &mut self.errors {
            error.shorten(length);
        }
        for note in &mut self.notes {
            clip::shorten_text(note, length);
        }
        for cut in &mut self.cuts {
            clip::shorten_text(cut, length.max(SHORTEST_CUT_NOTICE));
        }
    }

    fn render(&self, settings: Settings) -> Streams {
        let mut streams = Streams::default();
        let mut stderr = Text::new(&mut streams.stderr, settings.for_stderr());
        if settings.format == ReplyFormat::Json {
            self.write_json(&mut streams.stdout);
            // A script that picks one field out of the reply would otherwise never learn of a cut.
            write_notices(&mut stderr, &self.cuts);
            return streams;
        }
        write_notices(&mut stderr, &self.notes);
        for error in &self.errors {
            error.write(&mut stderr);
        }
        if self.cuts_on_stdout {
            write_notices(&mut Text::new(&mut streams.stdout, settings), &self.cuts);
        } else {
            write_notices(&mut stderr, &self.cuts);
        }
        streams
    }

    fn write_json(&self, target: &mut Vec<u8>) {
        if let Some(first) = self.errors.first() {
            json::write_member(target, "error", first);
        }
        if self.errors.len() > 1 {
            json::write_member(target, "errors", &self.errors);
        }
        json::write_member(target, "truncated", &!self.cuts.is_empty());
        if self.next.is_empty() {
            json::write_member(target, "next", &Value::Null);
        } else {
            json::write_member(target, "next", &self.next);
        }
        let notices: Vec<_> = self.notes.iter().chain(&self.cuts).collect();
        json::write_name(target, "notes");
        json::write_value(target, &notices);
        target.extend(b"}\n");
    }
}

impl SpelledError {
    pub fn new(error: Error, spelling: Spelling) -> Self {
        Self {
            code: error.code,
            message: error.message.spell(spelling),
            hints: error
                .hints
                .iter()
                .map(|hint| hint.spell(spelling))
                .collect(),
            details: *error.details,
        }
    }

    fn shorten(&mut self, length: usize) {
        clip::shorten_text(&mut self.message, length);
        clip::shorten_list(&mut self.hints, length);
        for hint in &mut self.hints {
            clip::shorten_text(hint, length);
        }
        for detail in self.details.values_mut() {
            clip::shorten(detail, length);
        }
    }

    fn write(&self, text: &mut Text) {
        // A message may quote lines of a file, with their endings.
        let tidy = |words: &str| words.trim_end().replace("\r\n", "\n");
        text.styled(style::ERROR, "error:").plain(" ");
        text.content(tidy(&self.message)).newline();
        for hint in &self.hints {
            text.styled(style::HINT, "hint:").plain(" ");
            text.content(tidy(hint)).newline();
        }
    }
}

/// Writes each notice in brackets, on a line of its own.
pub(super) fn write_notices(text: &mut Text, notices: &[String]) {
    for notice in notices {
        let one_line = Name(notice.as_bytes());
        text.styled(style::NOTICE, format_args!("[{one_line}]"));
        text.newline();
    }
}
