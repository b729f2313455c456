//! One page of a long list.

use serde::Serialize;

use super::reply::Output;
use super::text::Render;
use crate::phrase;
use crate::phrase::{Phrase, arg, arg_name, counted};

/// How long the whole list is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Exact(usize),
    /// Counting stopped here.
    AtLeast(usize),
}

/// Takes every item of a list in order, shows those on the page, and announces the rest.
#[derive(Clone, Debug)]
pub struct Page {
    noun: &'static str,
    offset: usize,
    limit: usize,
    /// The items counted, shown or not.
    seen: usize,
    shown: usize,
    /// The limit or the budget is reached, so no later item is shown.
    full: bool,
}

impl Page {
    /// Opens the JSON list `name`, whose items a notice calls `noun`.
    pub fn open(
        out: &mut Output,
        name: &str,
        noun: &'static str,
        offset: usize,
        limit: usize,
    ) -> Self {
        out.list(name);
        Self {
            noun,
            offset,
            limit,
            seen: 0,
            shown: 0,
            full: limit == 0,
        }
    }

    /// Whether the next item would be rendered. If not, [`pass`](Self::pass) saves building it.
    pub fn wants_next(&self) -> bool {
        !self.full && self.seen >= self.offset
    }

    /// Counts an item without showing it.
    pub fn pass(&mut self) {
        self.seen += 1;
    }

    /// Counts an item, shows it if it belongs on the page, and says whether it was shown.
    pub fn offer(&mut self, out: &mut Output, item: &(impl Serialize + Render)) -> bool {
        let wanted = self.wants_next();
        self.seen += 1;
        if !wanted {
            return false;
        }
        if !out.push(item) {
            self.full = true;
            return false;
        }
        self.shown += 1;
        self.full = self.shown == self.limit;
        true
    }

    /// The items counted so far.
    pub fn seen(&self) -> usize {
        self.seen
    }

    /// The items counted after the last that could be shown.
    pub fn beyond(&self) -> usize {
        self.seen
            .saturating_sub(self.offset)
            .saturating_sub(self.shown)
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The position just past the page, at the most.
    pub fn end(&self) -> usize {
        self.offset.saturating_add(self.limit)
    }

    /// Closes a list of which every item was counted.
    pub fn close(self, out: &mut Output) {
        let total = Total::Exact(self.seen);
        self.close_with(out, total, Phrase::default());
    }

    /// Closes the list. `aside` ends the notice of a cut.
    pub fn close_with(self, out: &mut Output, total: Total, aside: Phrase) {
        let (count, all) = match total {
            Total::Exact(count) => (count, counted(count, self.noun)),
            Total::AtLeast(count) => (count, counted(format_args!("{count}+"), self.noun)),
        };
        out.field("total", count);
        let end = self.offset.saturating_add(self.shown);
        if end >= count {
            if self.shown == 0 && count > 0 {
                let past = format!(" is past the end of {all}");
                out.note(phrase![arg("offset", self.offset), past]);
            }
            return;
        }
        if self.limit == 0 {
            let none = format!("none of {all} shown, as ");
            out.omit(phrase![none, arg_name("limit"), " is 0"]);
            return;
        }
        let range = if self.offset > 0 && self.shown > 0 {
            format!("{}-{end}", self.offset + 1)
        } else {
            self.shown.to_string()
        };
        let more = phrase![arg("offset", end), " for more"];
        let notice = out.or_no_limit(phrase![format!("{range} of {all}; "), more]);
        out.cut(phrase![notice, aside]);
        out.next("offset", end);
    }
}
