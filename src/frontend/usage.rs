//! Usage errors, with what the second try needs.

use std::ffi::OsString;

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::error::{Code, Error};
use crate::output::Name;
use crate::tools;
use crate::workspace::ambient;

/// Programs that people reach for, and the tool that does their job.
const SYNONYMS: [(&str, &str); 16] = [
    ("cat", "read"),
    ("view", "read"),
    ("open", "read"),
    ("rg", "grep"),
    ("fd", "find"),
    ("sed", "edit"),
    ("replace", "edit"),
    ("apply", "patch"),
    ("apply_patch", "patch"),
    ("list", "ls"),
    ("wc", "stat"),
    ("touch", "write"),
    ("bash", "run"),
    ("exec", "run"),
    ("curl", "fetch"),
    ("wget", "fetch"),
];

/// Clap's error as ours.
pub fn from_clap(error: &clap::Error, command: &Command) -> Error {
    let program = command.get_bin_name().unwrap_or("at");
    let text = error.render().to_string();
    let mut paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let first: Vec<_> = paragraphs
        .next()
        .unwrap_or_default()
        .lines()
        .map(str::trim)
        .collect();
    let mut usage = Code::Usage.error(first.join(" "));
    let unknown_tool = error
        .get(ContextKind::InvalidSubcommand)
        .map(ToString::to_string);
    if let Some((_, tool)) = SYNONYMS
        .iter()
        .find(|(other, _)| Some(*other) == unknown_tool.as_deref())
    {
        return usage.hint(format!("the tool for that is `at {tool}`"));
    }
    let (tool, unknown_flag) = (
        tools::named(command.get_name()),
        error.get(ContextKind::InvalidArg).map(ToString::to_string),
    );
    if let (ErrorKind::MissingRequiredArgument, Some(tool), Some(ContextValue::Strings(missing))) =
        (error.kind(), tool, error.get(ContextKind::InvalidArg))
    {
        // A flag that is missing beside a positional is another way to give it.
        let positionals: Vec<_> = missing
            .iter()
            .filter(|argument| argument.starts_with('<'))
            .cloned()
            .collect();
        let needed = if positionals.is_empty() {
            missing
        } else {
            &positionals
        };
        let example = tool.examples.lines().next().unwrap_or_default();
        return Code::Usage
            .error(format!("{program} needs {}", needed.join(" and ")))
            .hint(format!("for example: {example}"));
    }
    let mut foreign = tool.iter().flat_map(|tool| tool.foreign_flags);
    if let Some((_, ours)) = foreign.find(|(flags, _)| {
        flags
            .split(' ')
            .any(|flag| Some(flag) == unknown_flag.as_deref())
    }) {
        return usage.hint(*ours);
    }
    if error.kind() == ErrorKind::UnknownArgument
        && error.get(ContextKind::SuggestedArg).is_none()
        && !command.has_subcommands()
    {
        let own = command
            .get_arguments()
            .filter(|arg| !arg.is_hide_set() && !arg.is_global_set());
        let flags: Vec<_> = own
            .filter_map(|arg| Some(format!("--{}", arg.get_long()?)))
            .collect();
        return usage
            .hint(format!("{program} takes {}", flags.join(" ")))
            .hint("text that starts with a dash goes after --");
    }
    let tips = paragraphs
        .flat_map(str::lines)
        .filter_map(|line| line.trim().strip_prefix("tip: "));
    usage.hints.extend(tips.map(Into::into));
    usage.hint(format!("see `{program} --help`"))
}

/// The answer to words that are meant for the POSIX job scheduler, which has our name.
pub fn for_scheduler(words: &[OsString]) -> Option<Error> {
    const TIMES: [&str; 7] = [
        "now", "noon", "midnight", "teatime", "today", "tomorrow", "next",
    ];
    const DATES: &str = "monday tuesday wednesday thursday friday saturday sunday january february march april may \
                         june july august september october november december";
    const FLAGS: [&str; 11] = [
        "-f", "-l", "-m", "-M", "-q", "-t", "-c", "-d", "-r", "-b", "-v",
    ];
    let word = words
        .iter()
        .filter_map(|word| word.to_str())
        .find(|word| *word != "--json")?;
    let time = word
        .split(['+', ' '])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let is_date = time.len() >= 3 && DATES.split(' ').any(|date| date.starts_with(&time));
    if !(TIMES.contains(&time.as_str())
        || is_date
        || FLAGS.contains(&word)
        || word.starts_with(|c: char| c.is_ascii_digit()))
    {
        return None;
    }
    let error = Code::Usage
        .error("this `at` is the toolbox for coding agents, not the POSIX job scheduler");
    Some(error.hint(match ambient::other_program("at") {
        Some(scheduler) => format!("to schedule a job, run {}", Name::of(&scheduler)),
        None => "no other `at` is on PATH; the scheduler's package is usually called at".to_owned(),
    }))
}
