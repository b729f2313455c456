//! The same text edits across many files. Places are found as for `--all`, and counted over all files.

mod tally;
mod worker;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::PathBuf;

use encoding_rs::UTF_8;

use self::tally::PlaceTally;
use self::worker::{EditedFile, EditedText, FileEditor};
use crate::change::matching::explain;
use crate::change::options::ChangeOptions;
use crate::change::plan::Plan;
use crate::change::replace::TextEdit;
use crate::content::text::not_valid;
use crate::error::{Code, Result};
use crate::phrase;
use crate::phrase::{Phrase, arg, counted, flag, some_names};
use crate::search::{Search, Targets, Walk};
use crate::workspace::{Kind, Meta, Place};

/// How many of the notices that may explain a failure are added to it.
const MOST_HINTS: usize = 5;

/// Plans `edits` for the files in `starts`, and for those that `walk` finds in its folders.
pub fn edit_many(
    plan: &mut Plan,
    walk: Walk,
    starts: &[(Place, Meta)],
    edits: &[TextEdit],
    options: ChangeOptions,
) -> Result<()> {
    let mut gatherer = Gatherer {
        plan,
        starts,
        tally: PlaceTally::new(edits),
        changed: BTreeSet::new(),
        misread: Vec::new(),
        unparsed: Vec::new(),
        notices: Vec::new(),
    };
    let mut failure = None;
    let editor = FileEditor::new(edits, options);
    let pattern = editor.pattern()?;
    let mut search = Search::new(&pattern);
    search.scan.encoding = options.encoding;
    let targets: Targets = starts.iter().cloned().collect();
    let outcome = search.run(walk, &targets, &editor, |edited| {
        match edited.and_then(|edited| gatherer.add(*edited)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                failure = Some(error);
                ControlFlow::Break(())
            }
        }
    });
    let gaps = outcome.gaps;
    if let Some(error) = failure.or(gaps.unreadable.first.first().cloned()) {
        return Err(error.hint(phrase![arg("exclude", "GLOB"), " leaves a file out"]));
    }
    for notice in gaps.notices(false) {
        gatherer.plan.note(notice);
    }
    gatherer.finish(edits).map_err(|mut error| {
        if error.code == Code::NoMatch {
            error.hints.extend(gaps.notices(true));
        }
        error
    })
}

/// Takes the edited files, in order, into the plan.
struct Gatherer<'c, 'p> {
    plan: &'c mut Plan<'p>,
    starts: &'c [(Place, Meta)],
    tally: PlaceTally,
    changed: BTreeSet<PathBuf>,
    /// The files whose encoding may hide matches.
    misread: Vec<Place>,
    /// The files that hold the old text, and whose code cannot be told from the rest.
    unparsed: Vec<Place>,
    /// Of what was passed over.
    notices: Vec<Phrase>,
}

impl Gatherer<'_, '_> {
    fn add(&mut self, file: EditedFile) -> Result<()> {
        let place = file.original.place().clone();
        if file.is_misread {
            self.misread.push(place.clone());
        }
        if file.outcome.as_ref().is_ok_and(EditedText::is_unparsed) {
            self.unparsed.push(place.clone());
        }
        if let Ok(outcome) = &file.outcome
            && !outcome.has_hits()
        {
            self.notices
                .extend(outcome.notices.iter().cloned().map(Phrase::from));
            return Ok(());
        }
        if let Some(notice) = self.reason_to_skip(&place, file.holds_secrets) {
            self.notices.push(notice);
            return Ok(());
        }
        // Two starts may lead to one file.
        if !self.changed.insert(place.path().to_owned()) {
            return Ok(());
        }
        let outcome = file
            .outcome
            .map_err(|error| explain::about(&place, error))?;
        self.tally.add(&place, outcome.hits);
        if self.tally.has_too_many() {
            // The call will fail, and the other files are only counted.
            return Ok(());
        }
        for notice in outcome.notices {
            self.plan.note(notice);
        }
        self.plan.adopt(file.original)?;
        self.plan.update(&place, outcome.document)
    }

    fn reason_to_skip(&self, place: &Place, holds_secrets: bool) -> Option<Phrase> {
        if holds_secrets && self.starts.iter().all(|(start, _)| start != place) {
            return Some(
                format!("skipped {place}, which holds secrets; name it to edit it").into(),
            );
        }
        let refusal = self.plan.workspace().check_changeable(place).err()?;
        Some(phrase!["skipped: ", refusal.message])
    }

    /// Fails unless each edit has matched as often as it must.
    fn finish(mut self, edits: &[TextEdit]) -> Result<()> {
        if !self.unparsed.is_empty() {
            let files = counted(self.unparsed.len(), "file");
            let names = some_names(self.unparsed.iter(), self.unparsed.len());
            let skipped = format!("skipped the old text in {files} with no grammar: {names}");
            let notice = phrase![skipped, "; to change it there, leave out ", flag("code")];
            self.notices.insert(0, notice);
        }
        if !self.misread.is_empty() {
            let names = some_names(self.misread.iter(), self.misread.len());
            self.notices.insert(0, not_valid(names, UTF_8));
        }
        if let Err(mut error) = self.tally.check(edits) {
            error
                .hints
                .extend(self.notices.into_iter().take(MOST_HINTS));
            return Err(error);
        }
        for (place, meta) in self.starts {
            if meta.kind != Kind::Dir && !self.changed.contains(place.path()) {
                self.plan.note(format!("{place}: no match"));
            }
        }
        for notice in self.notices {
            self.plan.note(notice);
        }
        if let Some(notice) = edits.iter().find_map(TextEdit::notice) {
            self.plan.note(notice);
        }
        let places = counted(self.tally.total(), "place");
        let files = counted(self.changed.len(), "file");
        self.plan.note(format!("replaced in {places} in {files}"));
        Ok(())
    }
}
