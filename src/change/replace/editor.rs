//! Applies text edits to one file, each to the result of those before it.

use bstr::ByteSlice;

use super::choose::{self, Replacement};
use super::notebook::CellRanges;
use super::search::{EditSearch, Searched};
use super::text_edit::{MatchOptions, TextEdit, WantedPlaces};
use crate::change::matching::{Places, explain};
use crate::change::options::ChangeOptions;
use crate::change::plan::Plan;
use crate::change::secrecy::withhold_quotes;
use crate::change::text::{Document, Draft, Splice};
use crate::content::notebook::{Notebook, is_notebook};
use crate::error::{Error, Result};
use crate::workspace::Place;

/// Plans SEARCH/REPLACE `blocks`, each an old and a new text, for the file at `place`.
pub fn apply_blocks<'b>(
    plan: &mut Plan,
    place: &Place,
    blocks: impl IntoIterator<Item = (&'b [u8], &'b [u8])>,
    options: ChangeOptions,
) -> Result<()> {
    let mut edits = Vec::new();
    for (old, new) in blocks {
        let edit = TextEdit::block(old, new, MatchOptions::default());
        edits.push(edit.map_err(|error| explain::about(place, error))?);
    }
    let document = Document::open(place, plan.read_existing(place)?, options.encoding)?;
    let mut editor = Editor::new(place, document, options);
    editor
        .require_encodable(edits.iter().map(|edit| edit.query().new))
        .map_err(|error| explain::about(place, error))?;
    editor.in_order(&edits, TextEdit::noun, Editor::apply)?;
    editor.finish_into(plan)
}

/// One file under edit. In a notebook, text edits go to the source of the cells.
pub struct Editor<'a> {
    place: &'a Place,
    document: Document,
    options: ChangeOptions,
    /// `None` unless the file is a sound notebook.
    cells: Option<JoinedCells>,
    notices: Vec<String>,
}

/// Where an edit that is for many files has matched in one.
#[derive(Default)]
pub struct Hits {
    pub count: usize,
    /// Of the first places.
    pub lines: Vec<usize>,
    /// Whether the new text's further lines were shifted, if there was a choice.
    pub is_shifted: Option<bool>,
    /// The old text is there, but the edit is for code only, and the file has no grammar.
    pub is_unparsed: bool,
}

impl Hits {
    fn of(places: &Places, search: &EditSearch) -> Self {
        let text = search.searched.text;
        let mut hits = Self {
            count: places.count(),
            lines: places.lines(text),
            ..Self::default()
        };
        if hits.count > 0 && !search.edit.matching.regex {
            hits.is_shifted = search.edit.query().shifts_further_lines(text);
        }
        hits
    }
}

/// The source of a notebook's cells as one text.
struct JoinedCells {
    draft: Draft,
    ranges: CellRanges,
    /// As they were before any edit.
    first_ranges: CellRanges,
}

impl<'a> Editor<'a> {
    pub fn new(place: &'a Place, document: Document, options: ChangeOptions) -> Self {
        let cells = parse_notebook(place, document.draft.text()).map(|notebook| {
            let (text, ranges) = CellRanges::join(&notebook);
            JoinedCells {
                draft: Draft::new(text),
                first_ranges: ranges.clone(),
                ranges,
            }
        });
        Self {
            place,
            document,
            options,
            cells,
            notices: Vec::new(),
        }
    }

    /// Refuses new text that would leave the file in two encodings. Ask before any edit.
    pub fn require_encodable<'t>(
        &self,
        new_texts: impl IntoIterator<Item = &'t [u8]>,
    ) -> Result<()> {
        self.document.require_encodable(new_texts)
    }

    /// The file's own text, for edits of other kinds.
    pub fn draft(&mut self) -> &mut Draft {
        &mut self.document.draft
    }

    /// Calls `apply` for each of `edits`, and keeps the notices that it returns.
    ///
    /// It goes on after a failure, so that one reply names all. `noun` tells what to call an edit there.
    pub fn in_order<E>(
        &mut self,
        edits: &[E],
        noun: impl Fn(&E) -> &'static str,
        apply: impl Fn(&mut Self, &E) -> Result<Vec<String>>,
    ) -> Result<()> {
        let mut failures = Vec::new();
        for (edit, number) in edits.iter().zip(1..) {
            let label = format!("{} {number}", noun(edit));
            match apply(self, edit) {
                Ok(notices) if edits.len() == 1 => self.notices.extend(notices),
                Ok(notices) => {
                    let labelled = notices.iter().map(|notice| format!("{label} {notice}"));
                    self.notices.extend(labelled);
                }
                Err(error) => {
                    let error = withhold_quotes(self.place, self.document.draft.text(), error);
                    failures.push(if edits.len() == 1 {
                        error
                    } else {
                        explain::about(label, error)
                    });
                }
            }
            if failures.len() == explain::MOST_FAILURES {
                break;
            }
        }
        explain::together(failures).map_err(|error| explain::about(self.place, error))
    }

    /// Applies one edit where it is meant. Returns notices.
    pub fn apply(&mut self, edit: &TextEdit) -> Result<Vec<String>> {
        let wanted = match edit.matching.wanted {
            WantedPlaces::Nearest(line) => {
                WantedPlaces::Nearest(self.searched_draft().line_now(line))
            }
            wanted => wanted,
        };
        let outcome = find_replacement(edit, self.searched(), wanted, self.options.force);
        let Replacement {
            splices, notices, ..
        } = outcome.map_err(|error| self.in_terms_of_file(edit, error))?;
        self.splice(&splices);
        Ok(notices)
    }

    /// Replaces all places of an edit that is for many files.
    ///
    /// Nothing is replaced if there are more places than the edit can have.
    pub fn apply_to_all(&mut self, edit: &TextEdit) -> Result<Hits> {
        // Only the search for a definition can fail, and a file without it has no match.
        let Ok(search) = EditSearch::new(edit, self.searched()) else {
            return Ok(Hits::default());
        };
        let Ok(search) = search.in_code_if_asked() else {
            return Ok(Hits {
                is_unparsed: true,
                ..Hits::default()
            });
        };
        let most = edit.matching.wanted.most();
        if most < usize::MAX && search.all().nth(most).is_some() {
            let places: Places = search.all().map(|found| found.range()).collect();
            return Ok(Hits::of(&places, &search));
        }
        let replacement = choose::replace_each(&search, search.all(), self.options.force)?;
        let left = choose::places_left(&search, &replacement);
        let hits = Hits::of(&replacement.places, &search);
        drop(search);
        self.notices.extend(left);
        self.splice(&replacement.splices);
        Ok(hits)
    }

    /// The edited file, and the notices about it.
    pub fn finish(mut self) -> Result<(Document, Vec<String>)> {
        if let Some(cells) = &self.cells
            && let Some(notebook) = parse_notebook(self.place, self.document.draft.text())
        {
            let (json, notices) = cells
                .ranges
                .write_back(cells.draft.text(), &notebook)
                .map_err(|error| explain::about(self.place, error))?;
            self.notices.extend(notices);
            self.document.draft.replace(json.as_bytes());
        }
        let about_file = |notice: &String| format!("{}: {notice}", self.place);
        let notices = self.notices.iter().map(about_file).collect();
        Ok((self.document, notices))
    }

    /// Puts the edited file and its notices in `plan`.
    pub fn finish_into(self, plan: &mut Plan) -> Result<()> {
        let place = self.place;
        let (document, notices) = self.finish()?;
        for notice in notices {
            plan.note(notice);
        }
        plan.update(place, document)
    }

    fn searched_draft(&self) -> &Draft {
        match &self.cells {
            Some(cells) => &cells.draft,
            None => &self.document.draft,
        }
    }

    fn searched(&self) -> Searched<'_> {
        Searched {
            place: self.place,
            text: self.searched_draft().text(),
            cells: self.cells.as_ref().map(|cells| &cells.ranges),
        }
    }

    fn splice(&mut self, splices: &[Splice]) {
        match &mut self.cells {
            Some(cells) => {
                cells.ranges.follow(splices);
                cells.draft.splice(splices);
            }
            None => self.document.draft.splice(splices),
        }
    }

    /// Restates `error` with the line numbers of the file on the disk, which a failed call leaves as
    /// it was. That is possible if the edit fails there in the same way.
    fn in_terms_of_file(&self, edit: &TextEdit, error: Error) -> Error {
        let Some(original) = self.searched_draft().reverted() else {
            return error;
        };
        let searched = Searched {
            place: self.place,
            text: &original,
            cells: self.cells.as_ref().map(|cells| &cells.first_ranges),
        };
        match find_replacement(edit, searched, edit.matching.wanted, self.options.force) {
            Err(same) if same.code == error.code => same,
            _ => error.hint(
                "edits apply in order: this one fails on the text that those before it leave, whose lines are shown",
            ),
        }
    }
}

/// Searches for the old text, and makes the splices for the `wanted` places.
fn find_replacement<'e>(
    edit: &'e TextEdit,
    searched: Searched,
    wanted: WantedPlaces,
    force: bool,
) -> Result<Replacement<'e>> {
    let search = EditSearch::new(edit, searched)?.in_code_if_asked()?;
    choose::replace(&search, wanted, force)
}

/// `None` unless `text` is a sound notebook. A damaged one is edited as plain text.
fn parse_notebook<'t>(place: &Place, text: &'t [u8]) -> Option<Notebook<'t>> {
    if !is_notebook(place.path(), text) {
        return None;
    }
    Notebook::parse(text.to_str().ok()?, place).ok()
}
