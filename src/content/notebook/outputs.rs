//! Short accounts of what a cell printed, drew or raised.

use serde::Serialize;

use super::{Cell, Members, member, multiline};
use crate::phrase::counted;

/// Lines kept from each end of a long output.
const END_LINES: usize = 8;
const MAX_LINE_BYTES: usize = 240;

#[derive(Debug, Serialize)]
pub struct CellOutput {
    /// `stdout`, `stderr`, `result`, `display` or `error`.
    #[serde(rename = "type")]
    pub kind: String,
    pub text: String,
    /// The media types of the data that is not shown, such as `image/png`.
    pub omitted: Vec<String>,
}

impl Cell<'_> {
    pub fn outputs(&self) -> Vec<CellOutput> {
        member::<Vec<Members>>(&self.members, "outputs").unwrap_or_default().iter().map(summarise).collect()
    }
}

fn summarise(output: &Members) -> CellOutput {
    let string = |name| member::<String>(output, name).unwrap_or_default();
    let mut data: Members = member(output, "data").unwrap_or_default();
    let plain = data.remove("text/plain").or(output.get("text").copied()).and_then(multiline).unwrap_or_default();
    let (kind, text) = match string("output_type").as_str() {
        "stream" => (string("name"), plain),
        "execute_result" => ("result".to_owned(), plain),
        "error" => {
            let traceback = member::<Vec<String>>(output, "traceback").unwrap_or_default().join("\n");
            ("error".to_owned(), format!("{}: {}\n{traceback}", string("ename"), string("evalue")))
        }
        _ => ("display".to_owned(), plain),
    };
    CellOutput { kind, text: abridge(&text), omitted: data.into_keys().collect() }
}

/// Both ends of `text`, without colours or overwritten progress frames.
fn abridge(text: &str) -> String {
    let text = anstream::adapter::strip_str(text).to_string();
    let lines: Vec<_> = text.trim_end().lines().map(|line| line.rsplit('\r').next().unwrap_or(line)).collect();
    let shorten = |line: &&str| match line.len() > MAX_LINE_BYTES {
        true => format!("{}…", &line[..line.floor_char_boundary(MAX_LINE_BYTES)]),
        false => (*line).to_owned(),
    };
    let kept: Vec<_> = match lines.len().saturating_sub(2 * END_LINES) {
        0 | 1 => lines.iter().map(shorten).collect(),
        skipped => (lines[..END_LINES].iter().map(shorten))
            .chain([format!("… {} …", counted(skipped, "more line"))])
            .chain(lines[END_LINES + skipped..].iter().map(shorten))
            .collect(),
    };
    kept.join("\n")
}
