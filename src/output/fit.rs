//! Finding out how much of a result fits, and dividing the room between results.
//!
//! A tool says how to build its result from the first so many parts, and `Output` renders that to
//! see how many it can take. A tool counts bytes only to stop loading what could never be shown.

use serde::Serialize;

use super::clip::fair_shares;
use super::reply::{Output, render};
use super::text::Render;

impl Output<'_> {
    /// Whether there is room for `item` whole, as a record or as the next in a list.
    pub fn fits(&self, item: &(impl Serialize + Render)) -> bool {
        self.settings.budget.is_none() || self.bytes_for(item) <= self.room()
    }

    /// The largest count, up to `most`, for which the result that `build` makes of it fits; else 0.
    /// A larger count must not make a much shorter result.
    pub fn most_that_fit<T: Serialize + Render>(
        &self,
        most: usize,
        mut build: impl FnMut(usize) -> T,
    ) -> usize {
        if self.settings.budget.is_none() || self.fits(&build(most)) {
            return most;
        }
        let mut fitting = 0;
        let mut too_many = most;
        while too_many - fitting > 1 {
            let middle = fitting.midpoint(too_many);
            if self.fits(&build(middle)) {
                fitting = middle;
            } else {
                too_many = middle;
            }
        }
        fitting
    }

    /// The longest start of `text` for which the result that `build` makes of it fits: whole lines,
    /// or else part of the first. It has at least one character, so that paging gets on.
    pub fn text_that_fits<'s, T: Serialize + Render>(
        &self,
        text: &'s str,
        mut build: impl FnMut(&'s str) -> T,
    ) -> &'s str {
        let start = |length: usize| &text[..text.floor_char_boundary(length)];
        let most = text.len().min(self.room());
        let fitting = start(self.most_that_fit(most, |length| build(start(length))));
        if fitting.len() == text.len() {
            return text;
        }
        match fitting.rfind('\n') {
            Some(newline) => &text[..=newline],
            None => &text[..text.ceil_char_boundary(fitting.len().max(1))],
        }
    }

    /// Shows each of `parts` in a fair share of the room: a small part gets all that it needs, and
    /// the others equal amounts. Returns what `show` returned for each.
    ///
    /// A part's need is learnt by showing it to nobody first. One that `can_repeat` rules out, such
    /// as a pipe, is taken to need all that it can get.
    pub fn share<P, T>(
        &mut self,
        parts: &[P],
        can_repeat: impl Fn(&P) -> bool,
        mut show: impl FnMut(&P, &mut Output) -> T,
    ) -> Vec<T> {
        let must_divide = self.settings.budget.is_some() && parts.len() > 1;
        let mut needs = vec![usize::MAX; parts.len()];
        for (need, part) in needs.iter_mut().zip(parts) {
            if must_divide && can_repeat(part) {
                *need = self.bytes_spent_by(|out| drop(show(part, out)));
            }
        }
        let mut results = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let mut for_later_parts = 0;
            if must_divide {
                for_later_parts = fair_shares(&needs[index..], self.room())[1..].iter().sum();
            }
            results.push(self.withholding(for_later_parts, |out| show(part, out)));
        }
        results
    }

    /// How many parts could each still have `bytes` of room.
    pub fn shares_of(&self, bytes: usize) -> usize {
        self.room() / bytes.max(1)
    }

    /// Runs `show` with only one `divisor`th of the room.
    pub fn in_fraction<T>(&mut self, divisor: usize, show: impl FnOnce(&mut Self) -> T) -> T {
        self.in_at_most(self.room() / divisor.max(1), show)
    }

    /// Runs `show` with at most `bytes` of room, for a result that has a size of its own.
    /// Without a budget there is no bound to narrow.
    pub fn in_at_most<T>(&mut self, bytes: usize, show: impl FnOnce(&mut Self) -> T) -> T {
        self.withholding(self.room().saturating_sub(bytes), show)
    }

    /// Runs `show` with room set aside for `later`, which is to follow what it adds.
    pub fn keeping_room_for<T>(
        &mut self,
        later: &(impl Serialize + Render),
        show: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.withholding(self.bytes_for(later), show)
    }

    /// Runs `show` with the budget suspended, for what has a bound of its own, such as an image.
    pub fn outside_budget<T>(&mut self, show: impl FnOnce(&mut Self) -> T) -> T {
        let budget = self.settings.budget.take();
        let spent = self.spent;
        let result = show(self);
        self.settings.budget = budget;
        self.spent = spent;
        result
    }

    /// The bytes that `item` takes, with the comma that JSON puts before it.
    fn bytes_for(&self, item: &(impl Serialize + Render)) -> usize {
        let mut bytes = Vec::new();
        render(item, self.settings, &mut bytes);
        bytes.len() + usize::from(self.is_json())
    }

    /// The room that `show` would use up, learnt on a copy that goes nowhere.
    fn bytes_spent_by(&self, show: impl FnOnce(&mut Output)) -> usize {
        let mut nowhere = std::io::sink();
        let mut copy = Output::new(self.settings, &mut nowhere);
        copy.spent = self.spent;
        copy.closing_estimate = self.closing_estimate;
        copy.list_length = self.list_length;
        show(&mut copy);
        // The first item of a list has no comma before it, but a later one has.
        self.room() - copy.room() + usize::from(self.is_json())
    }

    /// Runs `show` with `bytes` less room.
    fn withholding<T>(&mut self, bytes: usize, show: impl FnOnce(&mut Self) -> T) -> T {
        if self.settings.budget.is_none() {
            return show(self);
        }
        self.spent += bytes;
        let result = show(self);
        self.spent -= bytes;
        result
    }
}
