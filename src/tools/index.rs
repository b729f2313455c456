//! `at index`.

use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use clap::Args;
use serde::Serialize;

use super::{Context, Effects, RARE, Reach, Tool, duration};
use crate::error::{About, Code, Result};
use crate::output::{Output, Progress, Render, Text, units};
use crate::phrase::counted;
use crate::search::index::{self, Store, Unusable};
use crate::search::watch::{self, Limits, Running};

/// Build an index that makes grep faster
///
/// Searches then use it and keep it current, and their answers are the same as without it.
#[derive(Args, Debug)]
pub struct Index {
    /// Also start a watcher, which spares grep, glob and find the walk (Linux)
    #[arg(long, group = "action")]
    watch: bool,
    /// Show the index and its watcher
    #[arg(long, group = "action")]
    status: bool,
    /// Stop the watcher
    #[arg(long, group = "action")]
    stop: bool,
    /// Stop the watcher and delete the index
    #[arg(long, group = "action")]
    drop: bool,
    /// The watcher exits after this long with no search
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = duration::parse, help_heading = RARE)]
    idle: Duration,
    /// The most folders to watch; with more, no watcher runs
    #[arg(long, value_name = "N", help_heading = RARE)]
    max_watches: Option<usize>,
    /// Be the watcher
    #[arg(long, group = "action", hide = true)]
    serve: bool,
}

impl Tool for Index {
    const NAME: &'static str = "index";
    const EXAMPLES: &'static str = "at index\nat index --watch\nat index --status";
    const EFFECTS: Effects = Effects::REMEMBERS;
    const REACH: Reach = Reach::Unlisted;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let limits = Limits {
            idle: self.idle,
            most_watches: self.max_watches,
        };
        if self.serve {
            return serve(cx, limits);
        }
        let mut report = Report::default();
        if self.stop || self.drop {
            self.end(cx, out)?;
        } else if !self.status {
            report.files_read = Some(self.build(cx, limits, out)?);
        }
        if let Some(store) = Store::existing(cx.workspace) {
            report.describe(cx, &store, out);
        }
        out.record(&report);
        Ok(())
    }
}

impl Index {
    fn build(&self, cx: &Context, limits: Limits, out: &mut Output) -> Result<usize> {
        let (store, bar) = (
            Store::create(cx.workspace)?,
            Mutex::new(Progress::start(cx.is_command_line())),
        );
        let show = |done, total| drop(bar.lock().map(|mut bar| bar.bar("indexing", done, total)));
        let read = index::build(cx.workspace, &store, &show)?;
        if !self.watch {
            watch::announce_update(cx.workspace, &store);
        } else if let Err(reason) = watch::start(cx.workspace, &store, limits) {
            out.note(format!(
                "no watcher runs: {reason}; searches use the stored index"
            ));
        }
        Ok(read)
    }

    fn end(&self, cx: &Context, out: &mut Output) -> Result<()> {
        let Some(store) = Store::existing(cx.workspace) else {
            return Ok(());
        };
        let stopped = watch::stop(cx.workspace, &store).about("the watcher");
        if self.drop {
            // Even a watcher that does not answer now will exit, when it finds its socket gone.
            return store
                .wait_for_turn()
                .and_then(|turn| store.remove(&turn))
                .about(store.name());
        }
        stopped.map(|stopped| out.field("stopped", stopped))
    }
}

fn serve(cx: &Context, limits: Limits) -> Result<()> {
    if !cx.is_command_line() {
        return Err(Code::Usage.error("only the command line can be the watcher"));
    }
    let store = Store::existing(cx.workspace)
        .ok_or_else(|| Code::NotFound.error("there is no index to watch"))?;
    watch::serve(cx.workspace, &store, limits).about("starting it")
}

#[derive(Default, Serialize)]
struct Report {
    indexed: bool,
    files: u32,
    folders: u32,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    files_read: Option<usize>,
    watcher: Option<Running>,
    #[serde(skip)]
    updated: Option<SystemTime>,
}

impl Report {
    fn describe(&mut self, cx: &Context, store: &Store, out: &mut Output) {
        self.watcher = watch::running(cx.workspace, store);
        match store.catalog() {
            Ok(catalog) => {
                (self.indexed, self.files, self.folders) =
                    (true, catalog.text_files, catalog.folders())
            }
            Err(Unusable::Missing) => {}
            Err(Unusable::Damaged) => {
                out.note("the index is damaged or outdated; the next search rebuilds it")
            }
            Err(Unusable::FromLaterRelease) => {
                out.note("a later release wrote the index; `at index` replaces it")
            }
        }
        if let Ok((updated, bytes)) = store.age_and_size() {
            (self.updated, self.bytes) = (Some(updated), bytes);
        }
    }
}

impl Render for Report {
    fn render(&self, text: &mut Text) {
        if !self.indexed {
            text.plain("no index; `at index` builds one").newline();
            return;
        }
        let (files, folders) = (
            counted(self.files, "text file"),
            counted(self.folders, "folder"),
        );
        text.plain(format_args!(
            "index: {files} in {folders}, {}",
            units::size(self.bytes)
        ));
        match (self.files_read, self.updated) {
            (Some(read), _) => text.plain(format_args!(", {} read", counted(read, "file"))),
            (None, Some(updated)) => {
                text.plain(format_args!(", updated {} ago", units::age(updated)))
            }
            (None, None) => text,
        };
        match self.watcher {
            Some(Running { pid, .. }) => text
                .newline()
                .plain(format_args!("watcher: process {pid}"))
                .newline(),
            None => text.newline().plain("watcher: none").newline(),
        };
    }
}
