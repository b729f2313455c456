//! Joining the runs of a paragraph, which are cut wherever the formatting changes.

use super::markdown::link;

/// The formatting that changes what a run means. Bold and italics do not, and would hide words from a search.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub is_struck: bool,
    pub is_hidden: bool,
    pub is_raised: bool,
    /// Where the run links to.
    pub address: Option<String>,
}

/// The text of a paragraph so far.
#[derive(Default)]
pub(super) struct Runs {
    finished: String,
    /// The runs at the end that all have `marks`.
    pending: String,
    marks: Marks,
}

impl Runs {
    pub fn push(&mut self, text: &str, marks: &Marks) {
        if *marks != self.marks && !text.is_empty() {
            self.finish_pending();
            self.marks = marks.clone();
        }
        self.pending.push_str(text);
    }

    /// Adds text that is not the author's, such as the mark of a footnote.
    pub fn push_plain(&mut self, text: &str) {
        self.push(text, &Marks::default());
    }

    pub fn into_text(mut self) -> String {
        self.finish_pending();
        self.finished
    }

    fn finish_pending(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        let words = pending.trim();
        if words.is_empty() {
            self.finished.push_str(&pending);
            return;
        }
        let before = &pending[..pending.len() - pending.trim_start().len()];
        let after = &pending[pending.trim_end().len()..];
        self.finished.push_str(before);
        let mut text = words.to_owned();
        // Ten squared must not read as 102.
        if self.marks.is_raised
            && self.finished.ends_with(|last: char| last.is_ascii_digit())
            && !words.starts_with(char::is_alphabetic)
        {
            text.insert(0, '^');
        }
        if let Some(address) = &self.marks.address {
            text = link(&text, address);
        }
        if self.marks.is_struck {
            text = format!("~~{text}~~");
        }
        if self.marks.is_hidden {
            text = format!("[hidden: {text}]");
        }
        self.finished.push_str(&text);
        self.finished.push_str(after);
    }
}
