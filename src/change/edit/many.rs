//! The same edits across many files. Only exact matches count, and places are counted over all files.

use std::collections::BTreeSet;
use std::io;
use std::ops::ControlFlow::{Break, Continue};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use super::{Options, Subject, TextEdit, notebook};
use crate::change::matching::explain;
use crate::change::report::some_names;
use crate::change::text::lines::Numbering;
use crate::change::text::{Document, Draft};
use crate::change::{Original, Plan};
use crate::content::text::{Form, SNIFF_LENGTH};
use crate::error::{About, Code, Error, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg, counted, flag};
use crate::search::{Entry, Sink, Visitor, Walk};
use crate::workspace::{Kind, Meta, Place, is_secret};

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
    let mut tally = Tally { places: vec![(0, Vec::new()); edits.len()], done: BTreeSet::new(), skipped: Vec::new() };
    let mut outcome = Ok(());
    let gaps = walk.run(starts, &Editor { edits, options }, |edited| {
        outcome = edited.and_then(|edited| tally.add(plan, *edited, starts));
        if outcome.is_ok() { Continue(()) } else { Break(()) }
    });
    let unreadable = gaps.unreadable.into_iter().next().map_or(Ok(()), Err);
    let way_round = phrase![arg("exclude", "GLOB"), " leaves a file out"];
    outcome.and(unreadable).map_err(|error| if error.hints.is_empty() { error.hint(way_round) } else { error })?;

    let unmatched = starts.iter().filter(|(place, meta)| meta.kind != Kind::Dir && !tally.done.contains(place.path()));
    unmatched.for_each(|(place, _)| plan.note(format!("{place}: no match")));
    let ignored = some_names(gaps.ignored.iter(), gaps.ignored_count);
    tally.finish(plan, edits).map_err(|error| match error.code == Code::NoMatch && gaps.ignored_count > 0 {
        true => error.hint(phrase![format!("left out as ignored: {ignored}; "), flag("no_ignore"), " includes them"]),
        false => error,
    })
}

struct Editor<'a> {
    edits: &'a [TextEdit],
    options: Options,
}

/// A file in which something matched.
struct Edited {
    original: Original,
    document: Document,
    /// For each edit, the lines of its places.
    lines: Vec<Vec<usize>>,
    notices: Vec<String>,
    /// Whether the file's encoding can take the new text.
    admitted: Result<()>,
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
        if meta.kind != Kind::File || sniffed && Form::of(&start, self.options.encoding).is_binary(place.path(), &start)
        {
            return Ok(None);
        }
        let (original, bytes) = Original::read_from(place, &file, meta)?;
        let Some(mut document) = Document::decode(place.path(), bytes, self.options.encoding) else { return Ok(None) };
        let admitted = document.admit(self.edits.iter().map(TextEdit::new_text));
        let mut lines = Vec::new();
        let edit_all = |subject: Subject, draft: &mut Draft| {
            for edit in self.edits {
                // Only the search for a definition can fail, and a file without it has no match.
                let splices = subject.every(draft.text(), edit).unwrap_or_default();
                let mut numbering = Numbering::new(draft.text());
                lines.push(splices.iter().map(|splice| numbering.number(splice.range.start)).collect::<Vec<_>>());
                draft.splice(&splices);
            }
            Ok(Vec::new())
        };
        let notices = notebook::edit_source(place, &mut document.draft, edit_all)
            .map_err(|error| explain::about(place, error))?;
        Ok((!lines.iter().all(Vec::is_empty))
            .then(|| Box::new(Edited { original, document, lines, notices, admitted })))
    }
}

/// What the edits have matched so far.
struct Tally {
    /// For each edit: how many places, and the first of them.
    places: Vec<(usize, Vec<(Place, usize)>)>,
    done: BTreeSet<PathBuf>,
    skipped: Vec<Phrase>,
}

impl Tally {
    fn add(&mut self, plan: &mut Plan, edited: Edited, starts: &[(Place, Meta)]) -> Result<()> {
        let place = edited.original.place().clone();
        if is_secret(place.path()) && starts.iter().all(|(start, _)| *start != place) {
            self.skipped.push(format!("skipped {place}, which holds secrets; name it to edit it").into());
            return Ok(());
        } else if let Err(refusal) = plan.workspace().check_changeable(&place) {
            self.skipped.push(phrase!["skipped: ", refusal.message]);
            return Ok(());
        } else if !self.done.insert(place.path().to_owned()) {
            return Ok(());
        }
        edited.admitted.map_err(|error| explain::about(&place, error))?;
        for ((count, first), lines) in self.places.iter_mut().zip(edited.lines) {
            *count += lines.len();
            first.extend(
                lines.into_iter().take(PLACES_SHOWN.saturating_sub(first.len())).map(|line| (place.clone(), line)),
            );
        }
        edited.notices.into_iter().for_each(|notice| plan.note(format!("{place}: {notice}")));
        plan.adopt(edited.original)?;
        plan.update(&place, edited.document)
    }

    /// Fails unless each edit has matched as often as it must.
    fn finish(self, plan: &mut Plan, edits: &[TextEdit]) -> Result<()> {
        let check = |((edit, (count, first)), number): ((&TextEdit, &(usize, Vec<_>)), usize)| {
            let error = failure(edit, *count, first)?;
            Some(if self.places.len() > 1 { explain::about(format!("edit {number}"), error) } else { error })
        };
        let failures = edits.iter().zip(&self.places).zip(1..).filter_map(check).collect();
        explain::together(failures).map_err(|error| self.skipped.iter().take(5).cloned().fold(error, Error::hint))?;
        self.skipped.into_iter().for_each(|notice| plan.note(notice));
        let total: usize = self.places.iter().map(|(count, _)| count).sum();
        plan.note(format!("replaced in {} in {}", counted(total, "place"), counted(self.done.len(), "file")));
        Ok(())
    }
}

fn failure(edit: &TextEdit, count: usize, first: &[(Place, usize)]) -> Option<Error> {
    let error = match count {
        0 => {
            let hint = "across files only exact matches count; name one file to see its closest passage";
            return Some(Code::NoMatch.error("the old text is in none of the files").hint(hint));
        }
        _ if edit.selection.is_all() => edit.check_count(count).err()?,
        1 => return None,
        _ => Code::Ambiguous
            .error(format!("the old text is in {count} places"))
            .hint(phrase![flag("all"), " replaces every one; or name one file"]),
    };
    let list: String = first.iter().map(|(place, line)| format!("\n{place}:{line}")).collect();
    let more = if count > first.len() { format!("\n… and {} more", count - first.len()) } else { String::new() };
    let lines: Vec<usize> = first.iter().map(|(_, line)| *line).collect();
    Some(Error { message: phrase![error.message, list, more], ..error }.detail("lines", lines))
}
