//! A folder's listing as one item of a list: what `read` gives for a folder.

use std::ops::ControlFlow::Continue;

use serde::Serialize;

use super::lister::Lister;
use super::row::ListingRow;
use crate::output::{Output, Render, Text, style};
use crate::phrase::{counted, shell_word};
use crate::search::{ListingStart, WalkOptions};
use crate::tools::context::Context;
use crate::tools::walking::report_gaps;
use crate::workspace::{Kind, Place};

/// Adds the listing of a folder, which may be in an archive, to the open list.
pub fn show_listing(cx: &Context, folder: &ListingStart, out: &mut Output) {
    let options = WalkOptions {
        show_ignored: true,
        max_depth: Some(1),
        ..WalkOptions::default()
    };
    // A row takes at least a byte, so no more than these could be shown.
    let most = if out.settings().no_limit {
        out.room()
    } else {
        Lister::PAGE
    };
    let mut rows = Vec::new();
    let mut total = 0;
    let gaps = cx
        .walk(&options)
        .list(std::slice::from_ref(folder), &Lister::plain(), |row| {
            total += 1;
            if rows.len() < most {
                rows.push(row);
            }
            Continue(())
        });

    let with_first = |count: usize| FolderItem {
        path: &folder.place,
        kind: Kind::Dir,
        entries: &rows[..count],
        total,
    };
    let fitting = out.most_that_fit(rows.len(), with_first);
    let shown = if out.push(&with_first(fitting)) {
        fitting
    } else {
        0
    };
    if shown < total {
        let all = counted(total, "entry");
        let path = shell_word(&folder.place.to_string());
        out.cut(format!("{shown} of {all}; ls {path} pages through them"));
    }
    report_gaps(gaps, total == 0, out);
}

/// A folder with the first of its entries.
#[derive(Serialize)]
struct FolderItem<'a> {
    path: &'a Place,
    kind: Kind,
    entries: &'a [ListingRow],
    total: usize,
}

impl Render for FolderItem<'_> {
    fn render(&self, text: &mut Text) {
        text.name(style::PATH, self.path.name())
            .styled(
                style::FAINT,
                format_args!("/ {}", counted(self.total, "entry")),
            )
            .newline();
        for row in self.entries {
            row.render(text);
        }
    }
}
