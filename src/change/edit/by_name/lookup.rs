//! The one symbol that a name means.

use bstr::ByteSlice;

use crate::change::matching::Places;
use crate::change::text::Document;
use crate::content::syntax::{Outline, Symbol};
use crate::error::{Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg_name, counted, shell_word};
use crate::workspace::Place;

/// The only symbol called `name` in `outline`, which is that of the file at `place`.
pub(super) fn find_one<'o>(outline: &'o Outline, name: &str, place: &Place) -> Result<&'o Symbol> {
    let twins = outline.find(name, place)?;
    if let [only] = twins[..] {
        return Ok(only);
    }
    let mut message = format!("`{name}` has {}", counted(twins.len(), "definition"));
    for twin in twins.iter().take(Places::SHOWN) {
        let Symbol {
            start_line,
            end_line,
            qualified_name,
            signature,
            ..
        } = twin;
        message += &format!("\nlines {start_line}-{end_line}, {qualified_name}: {signature}");
    }
    if twins.len() > Places::SHOWN {
        message += &format!("\n… and {} more", twins.len() - Places::SHOWN);
    }
    let lines: Vec<usize> = twins
        .iter()
        .take(Places::LISTED)
        .map(|twin| twin.line)
        .collect();
    let mut names = twins
        .iter()
        .take(Places::SHOWN)
        .flat_map(|twin| [&twin.qualified_name, &twin.signature]);
    let is_unique = |name: &&String| {
        outline
            .find(name, place)
            .is_ok_and(|found| found.len() == 1)
    };
    let hint = match names.find(is_unique) {
        Some(name) => format!(
            "name one by its qualified name or its signature, such as {}",
            shell_word(name)
        ),
        None => "no name tells them apart, so edit one by its text or its lines".to_owned(),
    };
    Err(Code::Ambiguous
        .error(message)
        .hint(hint)
        .detail("lines", lines))
}

/// Adds the way round to the error for a file that has no outline.
pub(super) fn without_outline(place: &Place, error: Error) -> Error {
    if error.code != Code::Unsupported {
        return error;
    }
    Outline::unsupported(place.shown()).hint(by_text_instead())
}

/// The hint for what cannot be changed by its name.
pub(super) fn by_text_instead() -> Phrase {
    phrase![
        "change its text with ",
        arg_name("old"),
        " and ",
        arg_name("new")
    ]
}

/// Fails if `symbol` has bytes that are not ASCII, in a text whose encoding is not known.
pub(super) fn require_known_characters(text: &[u8], symbol: &Symbol) -> Result<()> {
    if text[symbol.extent.start..symbol.extent.end].is_ascii() || text.is_utf8() {
        return Ok(());
    }
    let name = &symbol.qualified_name;
    Err(Code::Encoding
        .error(format!(
            "the file is not valid UTF-8, and {name} holds more than ASCII"
        ))
        .hint(Document::encoding_hint()))
}
