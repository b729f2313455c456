//! A use with its callers, as text and as JSON.

use serde::{Serialize, Serializer};

use super::callers::{CallerTree, Callers};
use super::reference::{Reference, ReferenceKind};
use crate::name::Name;
use crate::output::{Render, Text, style};

/// A use, after the one shown before it.
pub struct ShownReference<'a> {
    pub reference: &'a Reference,
    pub previous: Option<&'a Reference>,
    /// The list is grouped by receiver.
    pub is_grouped: bool,
    pub tree: &'a CallerTree,
}

impl Render for ShownReference<'_> {
    fn render(&self, text: &mut Text) {
        let reference = self.reference;
        if text.settings().for_program {
            text.name(style::PATH, Name(&reference.path)).raw(b":");
        } else {
            self.render_headings(text);
        }
        text.number(style::LINE_NUMBER, reference.line).raw(b":");
        text.content(&reference.text).newline();
        if !self
            .previous
            .is_some_and(|previous| in_same_place(previous, reference))
        {
            render_callers(text, self.tree, reference, 0);
        }
    }
}

impl ShownReference<'_> {
    /// The receiver, the file and the definition, as far as they differ from those of the last use.
    fn render_headings(&self, text: &mut Text) {
        let reference = self.reference;
        let in_group = self
            .previous
            .filter(|previous| !self.is_grouped || previous.group() == reference.group());
        let in_file = in_group.filter(|previous| previous.path == reference.path);
        if in_file.is_none() {
            if self.previous.is_some() {
                text.newline();
            }
            if self.is_grouped && in_group.is_none() {
                text.painted(style::STRONG, |text| {
                    text.plain("--- ").content(reference.group())
                })
                .newline();
            }
            text.name(style::PATH, Name(&reference.path)).newline();
        }
        if in_file.is_some_and(|previous| previous.holder == reference.holder) {
            return;
        }
        match &reference.holder {
            Some(holder) => {
                let (first, last) = (holder.lines.start(), holder.lines.end());
                let words = format!("{} ({first}-{last})", holder.qualified_name);
                text.number(style::LINE_NUMBER, *first).raw(b"=");
                text.painted(style::FAINT, |text| text.content(words))
                    .newline();
            }
            None if in_file.is_some() => _ = text.styled(style::FAINT, "--").newline(),
            None => {}
        }
    }
}

fn in_same_place(first: &Reference, second: &Reference) -> bool {
    first.path == second.path && first.holder == second.holder
}

/// `  <- shop/report.py:3 in report: print(cart.total())`, and its own callers further in.
fn render_callers(text: &mut Text, tree: &CallerTree, reference: &Reference, level: usize) {
    let arrow = format!("{}<- ", "  ".repeat(level + 1));
    let calls = match tree.callers_of(reference, level) {
        Callers::NotFollowed => return,
        Callers::Elsewhere => {
            text.styled(style::FAINT, format_args!("{arrow}(listed elsewhere)"))
                .newline();
            return;
        }
        Callers::Listed(calls) => calls,
    };
    for (position, call) in calls.iter().enumerate() {
        text.styled(style::FAINT, &arrow)
            .name(style::PATH, Name(&call.path));
        text.raw(b":").number(style::LINE_NUMBER, call.line);
        if let Some(holder) = &call.holder {
            text.plain(" in ").content(&holder.qualified_name);
        }
        text.plain(": ").content(call.text.trim()).newline();
        if is_last_in_its_place(calls, position) {
            render_callers(text, tree, call, level + 1);
        }
    }
}

fn is_last_in_its_place(calls: &[Reference], position: usize) -> bool {
    calls
        .get(position + 1)
        .is_none_or(|next| !in_same_place(next, &calls[position]))
}

/// The JSON of a use.
#[derive(Serialize)]
struct ReferenceFields<'a> {
    path: Name<'a>,
    line: usize,
    text: &'a str,
    symbol: Option<&'a str>,
    kind: ReferenceKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    receiver: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callers: Option<Vec<ReferenceFields<'a>>>,
    /// `callers` is empty because another use lists them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    callers_elsewhere: bool,
}

impl<'a> ReferenceFields<'a> {
    fn of(
        reference: &'a Reference,
        tree: &'a CallerTree,
        level: usize,
        callers: Callers<'a>,
    ) -> Self {
        let mut listed = Vec::new();
        if let Callers::Listed(calls) = callers {
            for (position, call) in calls.iter().enumerate() {
                // Repeating them for each call in one function would multiply the reply at every level.
                let callers = match tree.callers_of(call, level + 1) {
                    Callers::Listed(_) if !is_last_in_its_place(calls, position) => {
                        Callers::Elsewhere
                    }
                    callers => callers,
                };
                listed.push(Self::of(call, tree, level + 1, callers));
            }
        }
        Self {
            path: Name(&reference.path),
            line: reference.line,
            text: &reference.text,
            symbol: reference
                .holder
                .as_ref()
                .map(|holder| holder.qualified_name.as_str()),
            kind: reference.kind,
            receiver: reference.receiver.as_deref(),
            callers: if tree.levels > 0 { Some(listed) } else { None },
            callers_elsewhere: matches!(callers, Callers::Elsewhere),
        }
    }
}

impl Serialize for ShownReference<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let callers = self.tree.callers_of(self.reference, 0);
        ReferenceFields::of(self.reference, self.tree, 0, callers).serialize(serializer)
    }
}
