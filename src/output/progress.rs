//! A line on the terminal for work that turns out to be slow.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use super::text::CLEAR_LINE;
use crate::units;

/// Work that ends sooner shows no progress.
const FIRST_DRAW_AFTER: Duration = Duration::from_millis(500);
const REDRAW_AFTER: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 30;

/// Erases itself when dropped, so it takes nothing of the reply.
#[derive(Debug)]
pub struct Progress {
    /// `None` where nobody is watching.
    next_draw: Option<Instant>,
    drawn: bool,
}

impl Progress {
    /// Shown only if it is `wanted` and stderr is a terminal.
    pub fn start(wanted: bool) -> Self {
        let mut next_draw = None;
        if wanted && stderr().is_terminal() {
            next_draw = Some(Instant::now() + FIRST_DRAW_AFTER);
        }
        Self {
            next_draw,
            drawn: false,
        }
    }

    /// Shows how far a download has come.
    pub fn downloaded(&mut self, bytes: u64, total: Option<u64>) {
        self.draw(|| {
            let of_total = total
                .map(|total| format!(" of {}", units::size(total)))
                .unwrap_or_default();
            format!("downloaded {}{of_total}", units::size(bytes))
        });
    }

    /// For work that is always worth a bar, and so shows it at once.
    pub fn bar(&mut self, label: &str, done: usize, total: usize) {
        if !self.drawn && self.next_draw.is_some() {
            self.next_draw = Some(Instant::now());
        }
        self.draw(|| {
            let filled = "#".repeat(BAR_WIDTH * done.min(total) / total.max(1));
            format!("{label} [{filled:BAR_WIDTH$}] {done}/{total}")
        });
    }

    fn draw(&mut self, line: impl FnOnce() -> String) {
        let now = Instant::now();
        if self.next_draw.is_some_and(|due| due <= now) {
            self.drawn |= write!(stderr(), "{CLEAR_LINE}{}", line()).is_ok();
            self.next_draw = Some(now + REDRAW_AFTER);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.drawn {
            // A terminal that has gone needs no clearing.
            let _ = stderr().write_all(CLEAR_LINE.as_bytes());
        }
    }
}
