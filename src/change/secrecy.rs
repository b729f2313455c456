//! No change shows the text of a secret file. The report leaves out its diff, and errors their quotes.

use crate::error::Error;
use crate::workspace::Place;

/// `error` without what it quotes, if it is about a secret file: the one at `place`, with `text`.
///
/// A message has its quotes on lines of their own, so its first line stays.
pub fn withhold_quotes(place: &Place, text: &[u8], error: Error) -> Error {
    if !place.holds_secrets(text) {
        return error;
    }
    let message = error.message.to_string();
    let Some((first_line, _)) = message.split_once('\n') else {
        return error;
    };
    let summary = first_line.trim_end_matches(':');
    let mut withheld = Error {
        message: format!("{summary} (not shown, as the file holds secrets)").into(),
        ..error
    };
    // The other hints speak of the lines that are left out.
    let way_to_lines = format!("`at read {place}` shows the lines");
    withheld.hints.insert(0, way_to_lines.into());
    withheld
}
