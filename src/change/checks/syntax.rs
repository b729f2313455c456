//! The notice of a syntax error that a change brings in.

use std::path::Path;

use bstr::ByteSlice;

use crate::change::file_change::{Content, FileChange};
use crate::change::text::lines::{self, Line};
use crate::content::syntax::{Outline, new_error_line, only_renames};
use crate::phrase::Phrase;
use crate::workspace::Place;

/// How many files of one change are checked, and up to what size.
pub const MOST: usize = 20;
pub const LARGEST: u64 = 1 << 20;

/// Formats that are quick to parse, and whose parts prove nothing about the whole.
const DATA: [&str; 3] = ["json", "toml", "ipynb"];

pub struct Revision {
    pub place: Place,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// A file without an extension may name its language on its first line.
pub fn is_checked(path: &Path) -> bool {
    match path.extension().and_then(|extension| extension.to_str()) {
        None => true,
        Some(data) if DATA.contains(&data) => true,
        Some("md" | "markdown") => false,
        Some(_) => Outline::supports(path, ""),
    }
}

impl Revision {
    fn notice(&self) -> Option<Phrase> {
        let path = self.place.path();
        let (old, new) = (self.old.to_str_lossy(), self.new.to_str_lossy());
        let is_data = path
            .extension()
            .is_some_and(|extension| DATA.iter().any(|data| extension == *data));
        let is_sound = |text: &Vec<u8>| new_error_line(path, "", &text.to_str_lossy()).is_none();
        let sound_nearby =
            || excerpts(&self.old, &self.new).is_some_and(|both| both.iter().all(is_sound));
        // Parsing a whole file costs several times the change itself, and most changes break nothing.
        if only_renames(path, &old, &new) || !is_data && sound_nearby() {
            return None;
        }
        let line = new_error_line(path, &old, &new)?;
        // A parser may notice an open bracket only well after it.
        let (head, tail) = lines::shared_ends(&self.old, &self.new);
        let (first, last) = (
            lines::count(&self.new[..head]) + 1,
            lines::count(&self.new[..self.new.len() - tail]),
        );
        let cause = if (first..=last).contains(&line) {
            String::new()
        } else {
            format!(", from the change at line {first}")
        };
        Some(format!("{}: new syntax error at line {line}{cause}", self.place).into())
    }
}

/// The paragraphs of code that hold the change, before and after it, inside their class or function.
///
/// This goes by indentation alone. A wrong guess gives text that does not parse, and so decides nothing.
fn excerpts(old: &[u8], new: &[u8]) -> Option<[Vec<u8>; 2]> {
    const MEMBER_INDENT: usize = 4;
    let (head, tail) = lines::shared_ends(old, new);
    let depth = |line: Line| {
        line.indent()
            .iter()
            .map(|&byte| if byte == b'\t' { MEMBER_INDENT } else { 1 })
            .sum::<usize>()
    };
    let changed = [old, new].map(|text| &text[head..text.len() - tail]);
    let written = changed
        .iter()
        .flat_map(|text| lines::split(text))
        .filter(|line| !line.is_blank());
    let mut level = written.map(depth).fold(MEMBER_INDENT, usize::min);

    let (mut start, mut found) = (head, false);
    for line in lines::split(&new[..head]).rev() {
        if found && line.is_blank() {
            break;
        }
        found = !line.is_blank() && depth(line) <= level;
        level = if found { depth(line) } else { level };
        start -= line.size();
    }
    let rest = &new[new.len() - tail..];
    let mut after_blank = false;
    let mut ends = |line: Line| {
        let paragraph_starts = std::mem::replace(&mut after_blank, line.is_blank());
        !line.is_blank() && (depth(line) < level || depth(line) == level && paragraph_starts)
    };
    let end = lines::located(rest, 0)
        .find(|&(_, line)| ends(line))
        .map_or(rest.len(), |(at, _)| at);

    let outermost = |line: &Line| level > 0 && !line.is_blank() && depth(*line) == 0;
    let opener = lines::split(&new[..start]).rfind(outermost);
    let closer = lines::split(&rest[end..])
        .find(outermost)
        .filter(|line| line.body.starts_with(b"}") || line.body == b"end");
    let [opener, closer] = [opener, closer].map(|line| line.map_or(&b""[..], |line| line.body));
    let excerpts = changed.map(|changed| {
        [
            opener,
            b"\n",
            &new[start..head],
            changed,
            &rest[..end],
            closer,
            b"\n",
        ]
        .concat()
    });
    (excerpts[0].len() + excerpts[1].len() < new.len()).then_some(excerpts)
}

/// A notice for each new syntax error in the first few files that can be checked.
pub fn notices(changes: &[FileChange]) -> Vec<Phrase> {
    let mut revisions = Vec::new();
    for change in changes {
        if revisions.len() < MOST
            && matches!(change.new, Content::File { .. })
            && is_checked(change.place.path())
            && let Some((old, new)) = change.texts(LARGEST)
        {
            let place = change.place.clone();
            revisions.push(Revision { place, old, new });
        }
    }
    revisions.iter().filter_map(Revision::notice).collect()
}
