//! `at index`.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use clap::Args;
use serde::Serialize;

use super::context::Context;
use super::duration;
use super::tool::{Effects, RARE, Reach, Tool};
use crate::error::{About, Code, Result};
use crate::output::{Output, Progress, Render, Text};
use crate::phrase;
use crate::phrase::{arg_name, counted, flag};
use crate::search::index::watch::{self, WatcherLimits, WatcherStatus};
use crate::search::index::{self, IndexStore, NoCatalog};
use crate::units;

const USUAL_IDLE: Duration = Duration::from_secs(60 * 60);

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
    /// The watcher exits after this long with no search [default: 1h]
    #[arg(long, value_name = "TIME", value_parser = duration::parse, help_heading = RARE)]
    idle: Option<Duration>,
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

    const FOREIGN_FLAGS: &[(&str, &str)] = &[(
        "--build --rebuild --update --refresh --force",
        "`at index` alone builds, updates and repairs it",
    )];

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let limits = self.watcher_limits()?;
        if self.serve {
            return serve(cx, limits);
        }
        let mut report = IndexReport::default();
        if self.stop || self.drop {
            self.shut_down(cx, out)?;
        } else if !self.status {
            report.files_read = Some(self.build(cx, limits, out)?);
        }
        if let Some(store) = IndexStore::existing(cx.workspace) {
            report.describe(cx, &store, out);
        }
        out.record(&report);
        Ok(())
    }
}

impl Index {
    fn watcher_limits(&self) -> Result<WatcherLimits> {
        let is_any_given = self.idle.is_some() || self.max_watches.is_some();
        if is_any_given && !self.watch && !self.serve {
            return Err(Code::Usage.error(phrase![
                arg_name("idle"),
                " and ",
                arg_name("max_watches"),
                " need ",
                flag("watch")
            ]));
        }
        Ok(WatcherLimits {
            idle: self.idle.unwrap_or(USUAL_IDLE),
            most_watches: self.max_watches,
        })
    }

    /// Returns the number of files that were read.
    fn build(&self, cx: &Context, limits: WatcherLimits, out: &mut Output) -> Result<usize> {
        let store = IndexStore::create(cx.workspace)?;
        let progress = Mutex::new(Progress::start(cx.is_command_line()));
        let show = |done, total| {
            let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
            progress.bar("indexing", done, total);
        };
        let files_read = index::build(cx.workspace, &store, &show)?;
        if !self.watch {
            watch::announce_update(cx.workspace, &store);
        } else if let Err(reason) = watch::start(cx.workspace, &store, limits) {
            out.note(format!(
                "no watcher runs: {reason}; searches use the stored index"
            ));
        }
        Ok(files_read)
    }

    /// Stops the watcher, and with `--drop` deletes the index.
    fn shut_down(&self, cx: &Context, out: &mut Output) -> Result<()> {
        let Some(store) = IndexStore::existing(cx.workspace) else {
            return Ok(());
        };
        let stopped = watch::stop(cx.workspace, &store).about("the watcher");
        if self.drop {
            // Even a watcher that does not answer now will exit, when it finds its socket gone.
            let lock = store.lock().about(store.name())?;
            return store.remove(&lock).about(store.name());
        }
        out.field("stopped", stopped?);
        Ok(())
    }
}

/// Makes this process the watcher.
fn serve(cx: &Context, limits: WatcherLimits) -> Result<()> {
    if !cx.is_command_line() {
        return Err(Code::Usage.error("only the command line can be the watcher"));
    }
    let Some(store) = IndexStore::existing(cx.workspace) else {
        return Err(Code::NotFound.error("there is no index to watch"));
    };
    watch::serve(cx.workspace, &store, limits).about("starting it")
}

/// The state of the index and its watcher after the call.
#[derive(Default, Serialize)]
struct IndexReport {
    indexed: bool,
    files: u32,
    folders: u32,
    bytes: u64,
    /// Only after a build.
    #[serde(skip_serializing_if = "Option::is_none")]
    files_read: Option<usize>,
    watcher: Option<WatcherStatus>,
    #[serde(skip)]
    updated: Option<SystemTime>,
}

impl IndexReport {
    fn describe(&mut self, cx: &Context, store: &IndexStore, out: &mut Output) {
        self.watcher = watch::status(cx.workspace, store);
        match store.catalog() {
            Ok(catalog) => {
                self.indexed = true;
                self.files = catalog.text_files;
                self.folders = catalog.folders();
            }
            Err(NoCatalog::Missing) => return,
            Err(NoCatalog::Damaged) => {
                out.note("the index is damaged or outdated; the next search rebuilds it");
            }
            Err(NoCatalog::FromLaterRelease) => {
                out.note("a later release wrote the index; `at index` replaces it");
            }
        }
        self.updated = store.last_update().ok();
        self.bytes = store.size();
    }
}

impl Render for IndexReport {
    fn render(&self, text: &mut Text) {
        if !self.indexed {
            text.plain("no index; `at index` builds one").newline();
            return;
        }
        let files = counted(self.files, "text file");
        let folders = counted(self.folders, "folder");
        let size = units::size(self.bytes);
        text.plain(format_args!("index: {files} in {folders}, {size}"));
        if let Some(read) = self.files_read {
            text.plain(format_args!(", {} read", counted(read, "file")));
        } else if let Some(updated) = self.updated {
            text.plain(format_args!(", updated {} ago", units::age(updated)));
        }
        text.newline();
        match self.watcher {
            Some(watcher) => text.plain(format_args!("watcher: process {}", watcher.pid)),
            None => text.plain("watcher: none"),
        };
        text.newline();
    }
}
