//! Joining the lines of one file into hits.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;

use super::hit::GrepHit;
use super::request::LineOptions;
use super::scope::Scopes;
use crate::content::lines::{count_newlines, without_ending};
use crate::search::{Emit, FileFacts, SearchedFile, SearchedLine};
use crate::tools::searching::{LineWindow, TextFlaw};

/// One result.
pub enum Finding {
    Hit(GrepHit),
    /// A file that is a result by itself, with its count.
    File(Box<[u8]>, u64),
}

/// What the reader of the reply wants of a line.
#[derive(Clone, Copy, Debug)]
pub struct LineStyle {
    /// Long lines are not cut to a window.
    pub is_whole: bool,
    pub has_color: bool,
}

/// Takes the lines of a file in order, and emits each hit when its context is complete.
pub struct HitBuilder<'a, 'e> {
    options: LineOptions,
    style: LineStyle,
    emit: Emit<'e, Finding>,
    shown: &'a [u8],
    facts: FileFacts<'a>,
    is_binary: bool,
    scopes: Scopes<'a>,
    // Both are worked out when first needed, since most files have no match.
    shared_path: Option<Arc<[u8]>>,
    is_secret: Option<bool>,
    /// The latest lines that belong to no hit yet, with their numbers.
    recent: VecDeque<(u64, LineWindow)>,
    /// A hit that may yet get lines after it.
    pending: Option<GrepHit>,
}

impl<'a, 'e> HitBuilder<'a, 'e> {
    pub fn new(
        file: &SearchedFile<'a, '_>,
        options: LineOptions,
        style: LineStyle,
        emit: Emit<'e, Finding>,
    ) -> Self {
        Self {
            options,
            style,
            emit,
            shown: file.subject.shown,
            facts: file.facts(),
            is_binary: file.is_binary(),
            scopes: Scopes::of(file, options.names_symbols),
            shared_path: None,
            is_secret: None,
            recent: VecDeque::new(),
            pending: None,
        }
    }

    pub fn add(&mut self, line: SearchedLine) -> ControlFlow<()> {
        if !line.is_match {
            for (number, bytes) in (line.number..).zip(line.bytes.lines_with_terminator()) {
                self.add_context(number, bytes)?;
            }
            return Continue(());
        }
        if !self.options.only_matching {
            return self.add_lines(line, line.number, 0..line.bytes.len());
        }
        let mut number = line.number;
        let mut counted = 0;
        for part in line.matches() {
            number += count_newlines(&line.bytes[counted..part.start]);
            counted = part.start;
            self.add_lines(line, number, part)?;
        }
        Continue(())
    }

    /// Emits the hit that is waiting for more context.
    pub fn flush(&mut self) -> ControlFlow<()> {
        let Some(hit) = self.pending.take() else {
            return Continue(());
        };
        let weight = hit.weight();
        (self.emit)(Finding::Hit(hit), weight)
    }

    /// The one copy of the path that all hits of the file share.
    fn shared_path(&mut self) -> Arc<[u8]> {
        Arc::clone(self.shared_path.get_or_insert_with(|| self.shown.into()))
    }

    fn is_secret(&mut self) -> bool {
        *self.is_secret.get_or_insert_with(|| self.facts.is_secret())
    }

    fn hides_binary(&self) -> bool {
        self.is_binary && !self.options.binaries_as_text
    }

    /// Makes a hit of each line in `part` of `passage`. The first has the number `first`.
    fn add_lines(
        &mut self,
        passage: SearchedLine,
        first: u64,
        part: Range<usize>,
    ) -> ControlFlow<()> {
        let mut start = part.start;
        for (number, bytes) in (first..).zip(passage.bytes[part].lines_with_terminator()) {
            let text = without_ending(bytes);
            let window = self.window(passage, start..start + text.len());
            self.add_hit(number, window, TextFlaw::of(number, bytes))?;
            start += bytes.len();
        }
        Continue(())
    }

    /// What is shown of the one line at `part` of `passage`.
    fn window(&self, passage: SearchedLine, part: Range<usize>) -> LineWindow {
        let text = &passage.bytes[part.clone()];
        let matches = || {
            let from_here = passage
                .matches()
                .skip_while(|found| found.end <= part.start);
            from_here.map(|found| found.start.saturating_sub(part.start)..found.end - part.start)
        };
        let mut marked = Vec::new();
        if self.style.has_color && !self.options.only_matching {
            marked.extend(matches().take_while(|found| found.start < text.len()));
        }
        if self.style.is_whole {
            return LineWindow::whole(text, &marked);
        }
        let focus = || matches().next().map_or(0, |found| found.start);
        LineWindow::round(text, focus, &marked)
    }

    fn add_hit(
        &mut self,
        number: u64,
        window: LineWindow,
        flaw: Option<TextFlaw>,
    ) -> ControlFlow<()> {
        self.flush()?;
        let path = self.shared_path();
        let secret = self.is_secret();
        let binary = self.hides_binary();
        let mut hit = GrepHit {
            path,
            line: number,
            text: LineWindow::default(),
            before: Vec::new(),
            after: Vec::new(),
            scope: None,
            column: None,
            secret,
            binary,
            long_context_line: None,
            flaw: if self.is_binary { None } else { flaw },
        };
        if !secret && !binary {
            hit.scope = self.scopes.holding(number);
            hit.column = window.column;
            hit.text = window;
        }
        self.forget_unless_just_before(number);
        for (number, line) in self.recent.drain(..) {
            note_long_context(&mut hit, number, &line);
            hit.before.push(line.text);
        }
        self.pending = Some(hit);
        if binary {
            // That a binary file matches is all there is to say.
            return Break(());
        }
        if self.options.after == 0 {
            return self.flush();
        }
        Continue(())
    }

    fn add_context(&mut self, number: u64, bytes: &[u8]) -> ControlFlow<()> {
        let wants_context = self.options.before > 0 || self.options.after > 0;
        if !wants_context || self.is_secret() || self.hides_binary() {
            return Continue(());
        }
        let line = if self.style.is_whole {
            LineWindow::whole(without_ending(bytes), &[])
        } else {
            LineWindow::round(without_ending(bytes), || 0, &[])
        };
        if let Some(hit) = &mut self.pending
            && number - hit.line <= self.options.after as u64
        {
            note_long_context(hit, number, &line);
            hit.after.push(line.text);
            let is_complete = hit.after.len() == self.options.after;
            return if is_complete {
                self.flush()
            } else {
                Continue(())
            };
        }
        self.forget_unless_just_before(number);
        self.recent.push_back((number, line));
        if self.recent.len() > self.options.before {
            self.recent.pop_front();
        }
        Continue(())
    }

    /// Drops the recent lines unless they lead right up to line `number`.
    fn forget_unless_just_before(&mut self, number: u64) {
        if self
            .recent
            .back()
            .is_some_and(|(last, _)| last + 1 != number)
        {
            self.recent.clear();
        }
    }
}

fn note_long_context(hit: &mut GrepHit, number: u64, line: &LineWindow) {
    if line.column.is_some() {
        hit.long_context_line.get_or_insert(number);
    }
}
