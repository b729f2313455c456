//! Short accounts of what a cell printed, drew or raised.

use std::borrow::Cow;

use serde::Serialize;

use super::{Cell, Members, member, multiline};
use crate::phrase::counted;

/// Lines kept from each end of a long output.
const END_LINES: usize = 8;
/// Outputs kept from each end of a long list of them.
const END_OUTPUTS: usize = 3;
const MAX_LINE_BYTES: usize = 240;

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
        member::<Vec<Members>>(&self.members, "outputs")
            .unwrap_or_default()
            .iter()
            .map(CellOutput::of)
            .collect()
    }
}

impl CellOutput {
    fn of(output: &Members) -> Self {
        let string = |name| member::<String>(output, name).unwrap_or_default();
        let mut data: Members = member(output, "data").unwrap_or_default();
        let plain = data
            .remove("text/plain")
            .or(output.get("text").copied())
            .and_then(multiline)
            .unwrap_or_default();
        // For `Markdown(…)` and its kin, the plain form names only the object's class.
        let rich = || {
            ["text/markdown", "text/latex", "text/html"]
                .iter()
                .find_map(|kind| data.remove(*kind))
        };
        let plain = plain
            .starts_with("<IPython.")
            .then(rich)
            .flatten()
            .and_then(multiline)
            .unwrap_or(plain);
        let (kind, text) = match string("output_type").as_str() {
            "stream" => (string("name"), plain),
            "execute_result" => ("result".to_owned(), plain),
            "error" => {
                let traceback = member::<Vec<String>>(output, "traceback")
                    .unwrap_or_default()
                    .join("\n");
                (
                    "error".to_owned(),
                    format!("{}: {}\n{traceback}", string("ename"), string("evalue")),
                )
            }
            _ => ("display".to_owned(), plain),
        };
        Self {
            kind,
            text: as_displayed(&text),
            omitted: data.into_keys().collect(),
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
