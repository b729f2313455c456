//! Short accounts of what a cell printed, drew or raised.

use std::borrow::Cow;

use serde::Serialize;

use super::cells::Cell;
use super::json::{Members, multiline};
use crate::phrase::counted;

/// Lines kept from each end of a long output.
const END_LINES: usize = 8;
/// Outputs kept from each end of a long list of them.
const END_OUTPUTS: usize = 3;
const MAX_LINE_BYTES: usize = 240;

/// One thing that running a cell gave.
#[derive(Debug, Serialize)]
pub struct CellOutput {
    /// `stdout`, `stderr`, `result`, `display` or `error`.
    #[serde(rename = "type")]
    pub kind: String,
    pub text: String,
    /// The media types of the data that is not shown, such as `image/png`.
    pub omitted: Vec<String>,
    #[serde(rename = "abridged")]
    pub is_abridged: bool,
}

impl Cell<'_> {
    pub fn outputs(&self) -> Vec<CellOutput> {
        let outputs = self.members.items("outputs").into_iter();
        let parsed = outputs.filter_map(|json| Members::parse(json).ok());
        parsed.map(|output| CellOutput::of(&output)).collect()
    }
}

impl CellOutput {
    fn of(output: &Members) -> Self {
        let string = |name| output.value::<String>(name).unwrap_or_default();
        let mut data = Members::parse(output.json("data").unwrap_or("{}")).unwrap_or_default();
        let mut text = take_text(&mut data, output);
        let kind = match string("output_type").as_str() {
            "stream" => string("name"),
            "execute_result" => "result".to_owned(),
            "error" => {
                let traceback: Vec<String> = output.value("traceback").unwrap_or_default();
                text = format!(
                    "{}: {}\n{}",
                    string("ename"),
                    string("evalue"),
                    traceback.join("\n")
                );
                "error".to_owned()
            }
            _ => "display".to_owned(),
        };
        Self {
            kind,
            text: as_displayed(&text),
            omitted: data.0.into_keys().collect(),
            is_abridged: false,
        }
    }

    /// Keeps both ends of a cell's outputs, and of each one's text.
    pub fn abridge(outputs: &mut Vec<Self>) {
        keep_ends(outputs, END_OUTPUTS, |count| {
            let text = format!("… {} …", counted(count, "more output"));
            Self {
                kind: "skipped".to_owned(),
                text,
                omitted: Vec::new(),
                is_abridged: true,
            }
        });
        for output in outputs {
            let mut lines: Vec<Cow<str>> = output.text.lines().map(Cow::from).collect();
            keep_ends(&mut lines, END_LINES, |count| {
                format!("… {} …", counted(count, "more line")).into()
            });
            for line in lines.iter_mut().filter(|line| line.len() > MAX_LINE_BYTES) {
                *line = format!("{}…", &line[..line.floor_char_boundary(MAX_LINE_BYTES)]).into();
            }
            let text = lines.join("\n");
            output.is_abridged |= text != output.text;
            output.text = text;
        }
    }
}

/// The text of an output, taken out of its `data` so that what is left is what is not shown.
fn take_text(data: &mut Members, output: &Members) -> String {
    let plain = data.0.remove("text/plain").or(output.json("text"));
    let plain = plain.and_then(multiline).unwrap_or_default();
    // For `Markdown(…)` and its kin, the plain form names only the object's class.
    if plain.starts_with("<IPython.") {
        for kind in ["text/markdown", "text/latex", "text/html"] {
            if let Some(rich) = data.0.remove(kind) {
                return multiline(rich).unwrap_or(plain);
            }
        }
    }
    plain
}

/// Puts a `marker` in place of all but `kept` items at each end.
fn keep_ends<T>(items: &mut Vec<T>, kept: usize, marker: impl FnOnce(usize) -> T) {
    if let skipped @ 2.. = items.len().saturating_sub(2 * kept) {
        items.splice(kept..kept + skipped, [marker(skipped)]);
    }
}

/// `text` without colours or overwritten progress frames.
fn as_displayed(text: &str) -> String {
    let text = anstream::adapter::strip_str(text).to_string();
    let last_frame = |line| str::rsplit(line, '\r').next().unwrap_or_default();
    text.trim_end()
        .lines()
        .map(last_frame)
        .collect::<Vec<_>>()
        .join("\n")
}
