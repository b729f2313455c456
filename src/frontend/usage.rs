//! Usage errors on the command line, with what the second try needs.

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::error::{Code, Error};
use crate::tools::{self, ToolEntry};

/// Programs that people reach for, and the tool that does their job.
const OTHER_PROGRAMS: [(&str, &str); 16] = [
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
    let tool = tools::named(command.get_name());
    if let Some(tool) = tool
        && let Some(missing) = missing_arguments(error)
    {
        let example = tool.examples.lines().next().unwrap_or_default();
        return Code::Usage
            .error(format!("{program} needs {missing}"))
            .hint(format!("for example: {example}"));
    }

    // Clap's text is a message, and then paragraphs of tips and usage.
    let text = error.render().to_string();
    let text = text.trim_start_matches("error: ");
    let (message, rest) = text.split_once("\n\n").unwrap_or((text, ""));
    let message: Vec<_> = message.lines().map(str::trim).collect();
    let mut usage = Code::Usage.error(message.join(" "));

    if let Some(hint) = our_way(error, tool) {
        return usage.hint(hint);
    }
    for line in rest.lines() {
        if let Some(tip) = line.trim().strip_prefix("tip: ") {
            usage = usage.hint(tip);
        }
    }
    usage.hint(format!("see `{program} --help`"))
}

/// The required arguments that `error` misses, if it is about such.
fn missing_arguments(error: &clap::Error) -> Option<String> {
    if error.kind() != ErrorKind::MissingRequiredArgument {
        return None;
    }
    let ContextValue::Strings(missing) = error.get(ContextKind::InvalidArg)? else {
        return None;
    };
    let mut missing = missing.clone();
    // A flag that is missing beside a positional is only another way to give it.
    let is_positional = |argument: &String| argument.starts_with('<');
    if missing.iter().any(is_positional) {
        missing.retain(is_positional);
    }
    Some(missing.join(" and "))
}

/// How to do here what the unknown tool or flag in `error` does in another program.
fn our_way(error: &clap::Error, tool: Option<&ToolEntry>) -> Option<String> {
    if let Some(unknown) = error.get(ContextKind::InvalidSubcommand) {
        let unknown = unknown.to_string();
        let (_, ours) = OTHER_PROGRAMS.iter().find(|(other, _)| *other == unknown)?;
        return Some(format!("the tool for that is `at {ours}`"));
    }
    let unknown = error.get(ContextKind::InvalidArg)?.to_string();
    for (flags, ours) in tool?.foreign_flags {
        if flags.split(' ').any(|flag| flag == unknown) {
            return Some((*ours).to_owned());
        }
    }
    None
}
