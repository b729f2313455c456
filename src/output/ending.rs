//! The close of a reply: its notices, errors and exit status, in whatever room is left.

use std::io::ErrorKind;

use serde_json::{Map, Value, json};

use super::text::{Name, Text, style};
use super::{Output, Settings, clip};
use crate::error::{Error, Result};
use crate::phrase::{Spelling, counted};

/// Below this many bytes each, fewer notices say more than all of them.
const READABLE_NOTICE: usize = 160;

/// What is left for the front end to deliver once stdout is written.
#[derive(Debug, Default)]
pub struct Ending {
    pub stderr: Vec<u8>,
    pub status: u8,
    /// The call failed in whole or in part. A search that found nothing did not.
    pub failed: bool,
    pub images: Vec<Image>,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub mime: String,
    pub base64: String,
}

/// The JSON `error` object.
pub(super) fn describe(error: &Error, spelling: Spelling) -> Value {
    let hints: Vec<_> = error
        .hints
        .iter()
        .map(|hint| hint.spell(spelling))
        .collect();
    let mut fields = Map::new();
    fields.insert("code".into(), json!(error.code));
    fields.insert("message".into(), error.message.spell(spelling).into());
    fields.insert("hints".into(), hints.into());
    fields.extend(error.details.as_ref().clone());
    fields.into()
}

struct Closing {
    notes: Vec<String>,
    cuts: Vec<String>,
    errors: Vec<Value>,
    next: Map<String, Value>,
    for_reading: bool,
}

impl Output<'_> {
    /// Ends the reply with the tool's own outcome, and writes the rest of stdout.
    pub fn finish(mut self, outcome: Result<()>) -> Ending {
        self.close_list();
        if let Err(error) = outcome {
            self.failures.insert(0, error);
        }
        let failed = !self.failures.is_empty();
        let status = self
            .failures
            .first()
            .map_or(self.status, |error| error.code.exit_status());
        let (mut stdout, stderr) = self.closing_that_fits();
        if self.is_json() {
            // `ok` leads, unless the reply was too long to hold back until its outcome was known.
            let ok = if failed {
                r#","ok":false"#
            } else {
                r#","ok":true"#
            };
            let at = if self.streaming { self.body.len() } else { 0 };
            self.body.splice(at..at, ok.bytes());
        }
        self.body.append(&mut stdout);
        self.write_body();
        match self.sink_error {
            Some(error) if error.kind() == ErrorKind::BrokenPipe => Ending::default(),
            Some(error) => {
                let stderr = format!("error: {}\n", Error::io("stdout", error)).into_bytes();
                Ending {
                    stderr,
                    status: 2,
                    failed: true,
                    images: Vec::new(),
                }
            }
            None => Ending {
                stderr,
                status,
                failed,
                images: self.images,
            },
        }
    }

    fn closing_that_fits(&mut self) -> (Vec<u8>, Vec<u8>) {
        let settings = self.settings;
        let mut closing = Closing {
            notes: std::mem::take(&mut self.notes),
            cuts: std::mem::take(&mut self.cuts),
            errors: self
                .failures
                .iter()
                .map(|error| describe(error, settings.spelling))
                .collect(),
            next: std::mem::take(&mut self.next),
            for_reading: self.for_reading,
        };
        let mut streams = closing.render(settings);
        let Some(budget) = settings.budget else {
            return streams;
        };
        let room = budget.saturating_sub(
            self.spent
                + if self.is_json() {
                    r#","ok":false"#.len()
                } else {
                    0
                },
        );
        let fits = |(stdout, stderr): &(Vec<u8>, Vec<u8>)| stdout.len() + stderr.len() <= room;
        if !fits(&streams) {
            closing.keep_at_most(room / READABLE_NOTICE);
            for cap in clip::caps(room) {
                closing.shorten(cap);
                streams = closing.render(settings);
                if fits(&streams) {
                    break;
                }
            }
        }
        streams
    }
}

impl Closing {
    fn keep_at_most(&mut self, count: usize) {
        let wants = [self.errors.len(), self.notes.len(), self.cuts.len()];
        let shares = clip::fair_shares(&wants, count);
        self.errors.truncate(shares[0].max(1));
        self.notes.truncate(shares[1]);
        // The last cut is the one that tells how to go on.
        self.cuts
            .drain(..self.cuts.len().saturating_sub(shares[2].max(1)));
        let errors = wants[0] - self.errors.len();
        let notices = wants[1] - self.notes.len() + wants[2] - self.cuts.len();
        for (dropped, noun) in [(errors, "more error"), (notices, "more notice")] {
            if dropped > 0 {
                self.notes
                    .push(format!("{} did not fit", counted(dropped, noun)));
            }
        }
        if self.cuts.is_empty() {
            self.cuts.push("cut to fit".to_owned());
        }
    }

    fn shorten(&mut self, cap: usize) {
        self.errors
            .iter_mut()
            .for_each(|error| clip::shorten(error, cap));
        self.notes
            .iter_mut()
            .for_each(|note| clip::shorten_text(note, cap));
        self.cuts
            .iter_mut()
            .for_each(|cut| clip::shorten_text(cut, cap.max(80)));
    }

    /// What goes to stdout, and what to stderr.
    fn render(&self, settings: Settings) -> (Vec<u8>, Vec<u8>) {
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        // Errors quote files and servers, and stderr may be a terminal even when stdout is not.
        let mut errors = Text::new(
            &mut stderr,
            Settings {
                color: settings.color_errors,
                terminal: true,
                ..settings
            },
        );
        if settings.format == super::Format::Json {
            stdout = format!("{}\n", self.as_json()).into_bytes();
            stdout[0] = b',';
            write_notices(&mut errors, &self.cuts);
            return (stdout, stderr);
        }
        write_notices(&mut errors, &self.notes);
        self.errors
            .iter()
            .for_each(|error| write_error(&mut errors, error));
        if self.for_reading {
            write_notices(&mut Text::new(&mut stdout, settings), &self.cuts);
        } else {
            write_notices(&mut errors, &self.cuts);
        }
        (stdout, stderr)
    }

    fn as_json(&self) -> Value {
        let mut fields = Map::new();
        if let Some(first) = self.errors.first() {
            fields.insert("error".into(), first.clone());
        }
        if self.errors.len() > 1 {
            fields.insert("errors".into(), self.errors.clone().into());
        }
        fields.insert("truncated".into(), (!self.cuts.is_empty()).into());
        fields.insert(
            "next".into(),
            Some(self.next.clone())
                .filter(|next| !next.is_empty())
                .into(),
        );
        fields.insert(
            "notes".into(),
            self.notes.iter().chain(&self.cuts).cloned().collect(),
        );
        fields.into()
    }
}

fn write_notices(text: &mut Text, notices: &[String]) {
    for notice in notices {
        text.styled(style::NOTICE, format_args!("[{}]", Name(notice.as_bytes())))
            .newline();
    }
}

fn write_error(text: &mut Text, error: &Value) {
    let words = |value: &Value| {
        value
            .as_str()
            .unwrap_or_default()
            .trim_end()
            .replace("\r\n", "\n")
    };
    text.styled(style::ERROR, "error:")
        .plain(" ")
        .content(words(&error["message"]))
        .newline();
    for hint in error["hints"].as_array().into_iter().flatten() {
        text.styled(style::HINT, "hint:")
            .plain(" ")
            .content(words(hint))
            .newline();
    }
}
