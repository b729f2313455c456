//! Stays with a command until it ends, and can pass its output on as it comes.

use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::summary::JobSummary;
use crate::error::{About, Result};
use crate::output::Output;
use crate::process::log::{LogFollower, NewOutput, is_frame, without_frames};
use crate::process::{Job, JobWatcher, RunningCommand};
use crate::tools::context::Context;

/// How soon a cancelled call ends.
const CANCEL_POLL: Duration = Duration::from_millis(100);
/// Ending a watch on the log takes the kernel up to 10 ms, so a command that is over by then gets none.
const WATCH_DELAY: Duration = Duration::from_millis(20);
/// An unfinished line is held back from a pipe up to this length.
const LONGEST_HELD_LINE: usize = 1 << 20;

/// When a waiting call must next look whether it was cancelled. On the command line it cannot be.
pub fn next_cancel_check(cx: &Context) -> Option<Instant> {
    if cx.is_command_line() {
        return None;
    }
    Some(Instant::now() + CANCEL_POLL)
}

/// Whether a command's output is passed on as it comes: to a terminal, or where there is no budget.
pub fn is_live(cx: &Context, out: &Output) -> bool {
    let settings = out.settings();
    cx.is_command_line() && !out.is_json() && (settings.terminal || settings.budget.is_none())
}

/// Waits for the command's end, and makes its exit status the call's.
pub fn see_through<'a>(
    job: &'a Job,
    running: RunningCommand,
    cx: &Context,
    out: &mut Output,
) -> Result<JobSummary<'a>> {
    if cx.is_command_line() {
        running.catch_signals()?;
    }
    if is_live(cx, out) {
        relay_output(job, &running, out)?;
    } else {
        while !running.sleep(None, next_cancel_check(cx)) {
            if cx.is_cancelled() {
                running.stop();
            }
        }
    }
    let caught_signal = running.caught_signal();
    let summary = JobSummary::new(job, running.finish());
    out.set_status(caught_signal.map_or(summary.exit_status(), |signal| 128 + signal));
    if let Err(error) = summary.require_known() {
        out.fail(error);
    }
    Ok(summary)
}

/// Prints the log as it grows, until the command has ended.
fn relay_output(job: &Job, running: &RunningCommand, out: &mut Output) -> Result<()> {
    let mut has_ended = running.sleep(None, Some(Instant::now() + WATCH_DELAY));
    let mut watcher = None;
    if !has_ended {
        watcher = Some(JobWatcher::of_output(std::slice::from_ref(job)));
    }
    let mut follower = LogFollower::default();
    let mut unfinished = Vec::new();
    loop {
        let relay = |new: NewOutput| print_new(&new, &mut unfinished, out);
        follower.advance(&job.log, relay).about("the log")?;
        if has_ended {
            print(&unfinished, false, out);
            return Ok(());
        }
        if out.is_closed() {
            running.stop();
        }
        has_ended = running.sleep(watcher.as_ref(), None);
    }
}

/// A terminal gets all that is new. A pipe cannot take back a line that the command writes over,
/// so an unfinished line waits in `unfinished`.
fn print_new(new: &NewOutput, unfinished: &mut Vec<u8>, out: &mut Output) {
    let text = &new.text[new.seen..];
    if out.settings().terminal {
        let first_line = new.text.lines_with_terminator().next();
        print(text, new.redrawn || first_line.is_some_and(is_frame), out);
        return;
    }
    if new.redrawn {
        unfinished.clear();
    }
    unfinished.extend_from_slice(text);
    let mut ready = unfinished
        .rfind_byte(b'\n')
        .map_or(0, |newline| newline + 1);
    if unfinished.len() - ready > LONGEST_HELD_LINE {
        ready = unfinished.len();
    }
    print(&unfinished[..ready], false, out);
    unfinished.drain(..ready);
}

fn print(lines: &[u8], replaces_line: bool, out: &mut Output) {
    out.outside_budget(|out| {
        out.text(|text| {
            if replaces_line {
                text.clear_line();
            }
            text.content(without_frames(lines));
        });
    });
    out.flush();
}
