//! The same edits across many files. Only exact matches count, and places are counted over all files.

use std::collections::BTreeSet;
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use encoding_rs::UTF_8;

use super::{Options, Subject, TextEdit, notebook};
use crate::change::matching::explain;
use crate::change::report::some_names;
use crate::change::text::lines::Numbering;
use crate::change::text::{Document, Draft};
use crate::change::{Original, Plan};
use crate::content::text::{Form, SNIFF_LENGTH, not_valid};
use crate::error::{About, Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg, counted, flag};
use crate::search::{Entry, Sink, Visitor, Walk};
use crate::workspace::{Kind, Meta, Place, is_private_key, is_secret};

/// How many of an edit's places an error names.
const PLACES_SHOWN: usize = 50;

/// Plans `edits` for the files in `starts`, and for those that `walk` finds in its folders.
pub fn edit_many(
    plan: &mut Plan,
    walk: Walk,
    starts: &[(Place, Meta)],
    edits: &[TextEdit],
    options: Options,
) -> Result<()> {
    let mut tally = Tally {
        places: vec![Places::default(); edits.len()],
        ..Tally::default()
    };
    let mut outcome = Ok(());
    let gaps = walk.run(starts, &Editor { edits, options }, |edited| {
        outcome = edited.and_then(|edited| tally.add(plan, *edited, starts));
        if outcome.is_ok() {
            Continue(())
        } else {
            Break(())
        }
    });
    let unreadable = gaps.unreadable.into_iter().next().map_or(Ok(()), Err);
    let way_round = phrase![arg("exclude", "GLOB"), " leaves a file out"];
    outcome.and(unreadable).map_err(|error| {
        if error.hints.is_empty() {
            error.hint(way_round)
        } else {
            error
        }
    })?;

    let unmatched = starts
        .iter()
        .filter(|(place, meta)| meta.kind != Kind::Dir && !tally.done.contains(place.path()));
    unmatched.for_each(|(place, _)| plan.note(format!("{place}: no match")));
    let ignored = some_names(gaps.ignored.iter(), gaps.ignored_count);
    tally.finish(plan, edits).map_err(|error| {
        match error.code == Code::NoMatch && gaps.ignored_count > 0 {
            true => error.hint(phrase![
                format!("left out as ignored: {ignored}; "),
                flag("no_ignore"),
                " includes them"
            ]),
            false => error,
        }
    })
}

struct Editor<'a> {
    edits: &'a [TextEdit],
    options: Options,
}

/// A file in which something matched, or might have if it could be read.
struct Edited {
    original: Original,
    document: Document,
    /// For each edit, the lines of its places.
    lines: Vec<Vec<usize>>,
    notices: Vec<String>,
    /// Whether the file's encoding allows the edits.
    admitted: Result<()>,
    /// Its encoding may hide matches.
    unread: bool,
    is_key: bool,
}

impl Visitor for Editor<'_> {
    type Item = Result<Box<Edited>>;
    type Scratch = ();
    const BATCH: usize = 16;

    fn scratch(&self) {}

    fn visit(&self, (): &mut (), entry: &Entry, sink: &mut Sink<Self::Item>) -> io::Result<()> {
        if let Some(edited) = self.edit(entry).transpose() {
            // It weighs nothing here, since the plan is going to hold it in any case.
            let _ = sink.emit(edited, 0);
        }
        Ok(())
    }
}

impl Editor<'_> {
    /// `None` if the entry is no text file, or nothing in it matches.
    fn edit(&self, entry: &Entry) -> Result<Option<Box<Edited>>> {
        if entry.kind != Kind::File {
            return Ok(None);
        }
        let place = &entry.place();
        let file = entry.open().about(place)?;
        let meta = Meta::of(&file).about(place)?;
        // Large binary files are common, and need not be read to be passed over.
        let mut start = [0; SNIFF_LENGTH];
        let sniffed = meta.size > 1 << 20 && file.read_exact_at(&mut start, 0).is_ok();
        if meta.kind != Kind::File
            || sniffed && Form::of(&start, self.options.encoding).is_binary(place.path(), &start)
        {
            return Ok(None);
        }
        let (original, bytes) = Original::read_from(place, &file, meta)?;
        let Some(mut document) = Document::decode(place.path(), bytes, self.options.encoding)
        else {
            return Ok(None);
        };
        let unread = self
            .edits
            .iter()
            .any(|edit| edit.cannot_read(document.draft.text()));
        let is_key = is_private_key(document.draft.text());
        let mut admitted = document.admit(self.edits.iter().map(TextEdit::new_text));
        let mut lines = Vec::new();
        let edit_all = |subject: Subject, draft: &mut Draft| {
            for edit in self.edits {
                // Only the search for a definition can fail, and a file without it has no match.
                let splices = subject.every(draft.text(), edit).unwrap_or_default();
                if admitted.is_ok() && !splices.is_empty() {
                    admitted = edit
                        .check_characters(draft.text(), splices.iter().map(|splice| &splice.range));
                }
                let mut numbering = Numbering::new(draft.text());
                lines.push(
                    splices
                        .iter()
                        .map(|splice| numbering.number(splice.range.start))
                        .collect::<Vec<_>>(),
                );
                draft.splice(&splices);
            }
            Ok(Vec::new())
        };
        let notices = notebook::edit_source(place, &mut document.draft, edit_all)
            .map_err(|error| explain::about(place, error))?;
        Ok((unread || !lines.iter().all(Vec::is_empty)).then(|| {
            Box::new(Edited {
                original,
                document,
                lines,
                notices,
                admitted,
                unread,
                is_key,
            })
        }))
    }
}

/// Where one edit has matched.
#[derive(Clone, Default)]
struct Places {
    lines: Vec<usize>,
    /// The file of each of the first few.
    files: Vec<Place>,
}

/// What the edits have matched so far.
#[derive(Default)]
struct Tally {
    /// For each edit.
    places: Vec<Places>,
    unread: Vec<Place>,
    done: BTreeSet<PathBuf>,
    skipped: Vec<Phrase>,
}

impl Tally {
    fn add(&mut self, plan: &mut Plan, edited: Edited, starts: &[(Place, Meta)]) -> Result<()> {
        let place = edited.original.place().clone();
        self.unread.extend(edited.unread.then(|| place.clone()));
        if edited.lines.iter().all(Vec::is_empty) {
            return Ok(());
        } else if (is_secret(place.path()) || edited.is_key)
            && starts.iter().all(|(start, _)| *start != place)
        {
            self.skipped
                .push(format!("skipped {place}, which holds secrets; name it to edit it").into());
            return Ok(());
        } else if let Err(refusal) = plan.workspace().check_changeable(&place) {
            self.skipped.push(phrase!["skipped: ", refusal.message]);
            return Ok(());
        } else if !self.done.insert(place.path().to_owned()) {
            return Ok(());
        }
        edited
            .admitted
            .map_err(|error| explain::about(&place, error))?;
        for (places, lines) in self.places.iter_mut().zip(edited.lines) {
            places.lines.extend(lines);
            places
                .files
                .resize(places.lines.len().min(PLACES_SHOWN), place.clone());
        }
        edited
            .notices
            .into_iter()
            .for_each(|notice| plan.note(format!("{place}: {notice}")));
        plan.adopt(edited.original)?;
        plan.update(&place, edited.document)
    }

    /// Fails unless each edit has matched as often as it must.
    fn finish(mut self, plan: &mut Plan, edits: &[TextEdit]) -> Result<()> {
        if !self.unread.is_empty() {
            self.skipped.insert(
                0,
                not_valid(some_names(self.unread.iter(), self.unread.len()), UTF_8),
            );
        }
        let check = |((edit, places), number): ((&TextEdit, &Places), usize)| {
            let error = failure(edit, places)?;
            Some(if self.places.len() > 1 {
                explain::about(format!("edit {number}"), error)
            } else {
                error
            })
        };
        let failures = edits
            .iter()
            .zip(&self.places)
            .zip(1..)
            .filter_map(check)
            .collect();
        explain::together(failures).map_err(|error| {
            self.skipped
                .iter()
                .take(5)
                .cloned()
                .fold(error, Error::hint)
        })?;
        self.skipped
            .into_iter()
            .for_each(|notice| plan.note(notice));
        let total: usize = self.places.iter().map(|places| places.lines.len()).sum();
        plan.note(format!(
            "replaced in {} in {}",
            counted(total, "place"),
            counted(self.done.len(), "file")
        ));
        Ok(())
    }
}

fn failure(edit: &TextEdit, Places { lines, files }: &Places) -> Option<Error> {
    let count = lines.len();
    let error = match count {
        0 => {
            let hint =
                "across files only exact matches count; name one file to see its closest passage";
            return Some(
                edit.own_fault(Code::NoMatch.error("the old text is in none of the files"))
                    .hint(hint),
            );
        }
        _ if edit.selection.is_all() => edit.check_count(count).err()?,
        1 => return None,
        _ => Code::Ambiguous
            .error(format!("the old text is in {count} places"))
            .hint(phrase![
                flag("all"),
                " replaces every one; or name one file"
            ]),
    };
    let list: String = files
        .iter()
        .zip(lines)
        .map(|(place, line)| format!("\n{place}:{line}"))
        .collect();
    let more = if count > files.len() {
        format!("\n… and {} more", count - files.len())
    } else {
        String::new()
    };
    Some(
        Error {
            message: phrase![error.message, list, more],
            ..error
        }
        .detail("lines", lines.clone()),
    )
}
