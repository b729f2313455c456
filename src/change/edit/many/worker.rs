//! The part of an edit of many files that runs on the search engine's threads.

use std::io;

use crate::change::options::ChangeOptions;
use crate::change::plan::Original;
use crate::change::replace::{Editor, Hits, TextEdit};
use crate::change::text::Document;
use crate::content::document::Format;
use crate::content::text::SNIFF_LENGTH;
use crate::error::{About, Result};
use crate::search::{Collector, Emit, Entry, Pattern, PatternOptions, SearchedFile};
use crate::workspace::{Kind, Meta, Place};

/// Edits each file that a search finds, in memory.
pub(super) struct FileEditor<'a> {
    edits: &'a [TextEdit],
    options: ChangeOptions,
    /// A file with none of these needs no closer look. `None` if any file may match.
    sure_words: Option<Vec<String>>,
}

/// A file in which something matched, or of which there is something to say.
pub(super) struct EditedFile {
    pub original: Original,
    /// An error counts only if the file is one that may be changed.
    pub outcome: Result<EditedText>,
    pub holds_secrets: bool,
    /// Its encoding may hide matches.
    pub is_misread: bool,
}

/// What the edits made of one file.
pub(super) struct EditedText {
    pub document: Document,
    /// For each edit.
    pub hits: Vec<Hits>,
    pub notices: Vec<String>,
}

impl EditedText {
    pub fn has_hits(&self) -> bool {
        self.hits.iter().any(|hits| hits.count > 0)
    }

    /// Whether an edit that is for code only has passed over the old text, for want of a grammar.
    pub fn is_unparsed(&self) -> bool {
        self.hits.iter().any(|hits| hits.is_unparsed)
    }
}

impl Collector for FileEditor<'_> {
    type Item = Result<Box<EditedFile>>;

    fn wants_misses(&self) -> bool {
        self.sure_words.is_none()
    }

    fn collect(&self, file: SearchedFile, emit: Emit<Self::Item>) -> io::Result<()> {
        let Some(entry) = file.subject.entry else {
            return Ok(());
        };
        if file.is_binary() || !self.wants_misses() && !file.has_match()? {
            return Ok(());
        }
        if let Some(edited) = self.edit(entry).transpose() {
            // It weighs nothing here, since the plan is going to hold it in any case.
            let _ = emit(edited, 0);
        }
        Ok(())
    }
}

impl<'a> FileEditor<'a> {
    pub fn new(edits: &'a [TextEdit], options: ChangeOptions) -> Self {
        Self {
            edits,
            options,
            sure_words: edits.iter().map(TextEdit::sure_word).collect(),
        }
    }

    /// What the search engine is to look for.
    pub fn pattern(&self) -> Result<Pattern> {
        let every_file = ["^".to_owned()];
        let regexes = self.sure_words.as_deref().unwrap_or(&every_file);
        Pattern::new(regexes, PatternOptions::default())
    }

    /// `None` if the entry is no text file, or there is nothing to do or say about it.
    fn edit(&self, entry: &Entry) -> Result<Option<Box<EditedFile>>> {
        let Some((original, document)) = self.read_text(entry)? else {
            return Ok(None);
        };
        let text = document.draft.text();
        let is_misread = self.edits.iter().any(|edit| edit.may_misread(text));
        let holds_secrets = original.place().holds_secrets(text);
        let outcome = self.apply(original.place(), document);
        let is_quiet = |outcome: &EditedText| {
            !outcome.has_hits() && !outcome.is_unparsed() && outcome.notices.is_empty()
        };
        if !is_misread && outcome.as_ref().is_ok_and(is_quiet) {
            return Ok(None);
        }
        Ok(Some(Box::new(EditedFile {
            original,
            outcome,
            holds_secrets,
            is_misread,
        })))
    }

    /// `None` for all that `read` would not show as text or as a notebook.
    fn read_text(&self, entry: &Entry) -> Result<Option<(Original, Document)>> {
        let place = &entry.place();
        let file = entry.open().about(place)?;
        let meta = Meta::of(&file).about(place)?;
        if meta.kind != Kind::File {
            return Ok(None);
        }
        let (original, bytes) = Original::read_from(place, &file, meta)?;
        let start = &bytes[..bytes.len().min(SNIFF_LENGTH)];
        if Format::of(place.path(), start).is_some_and(|format| format != Format::Notebook) {
            return Ok(None);
        }
        let document = Document::decode(place.path(), bytes, self.options.encoding);
        Ok(document.map(|document| (original, document)))
    }

    fn apply(&self, place: &Place, document: Document) -> Result<EditedText> {
        let mut editor = Editor::new(place, document, self.options);
        let admitted = editor.require_encodable(self.edits.iter().map(|edit| edit.query().new));
        let mut hits = Vec::new();
        for edit in self.edits {
            hits.push(editor.apply_to_all(edit)?);
        }
        let (document, notices) = editor.finish()?;
        let outcome = EditedText {
            document,
            hits,
            notices,
        };
        if outcome.has_hits() {
            admitted?;
        }
        Ok(outcome)
    }
}
