//! Recognising arguments that are meant for the POSIX job scheduler, which has our name.

use std::ffi::OsString;

use crate::error::{Code, Result};
use crate::name::Name;
use crate::workspace::ambient;

const TIMES: &str = "now noon midnight teatime today tomorrow next";

const DATES: &str = "monday tuesday wednesday thursday friday saturday sunday \
    january february march april may june july august september october november december";

/// None of our global flags is short.
const FLAGS: &str = "-f -l -m -M -q -t -c -d -r -b -v";

/// Fails, with the way to the scheduler, if the words start as its arguments would.
pub fn refuse_its_arguments(words: &[OsString]) -> Result<()> {
    let first = words.iter().find(|word| *word != "--json");
    if !first.is_some_and(|word| is_its_argument(&word.to_string_lossy())) {
        return Ok(());
    }
    let hint = match ambient::other_program("at") {
        Some(scheduler) => format!("to schedule a job, run {}", Name::of(&scheduler)),
        None => "no other `at` is on PATH; the scheduler's package is usually called at".to_owned(),
    };
    Err(Code::Usage
        .error("this `at` is the toolbox for coding agents, not the POSIX job scheduler")
        .hint(hint))
}

fn is_its_argument(word: &str) -> bool {
    if word.starts_with(|c: char| c.is_ascii_digit()) || FLAGS.split(' ').any(|flag| flag == word) {
        return true;
    }
    // As in `now+1hour`. A date may be shortened to three letters.
    let when = word.split(['+', ' ']).next().unwrap_or_default();
    let when = when.to_lowercase();
    TIMES.split(' ').any(|time| time == when)
        || (when.len() >= 3 && DATES.split(' ').any(|date| date.starts_with(&when)))
}
