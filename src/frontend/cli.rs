//! The command line: `at TOOL …`, or a link named after the tool.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, Command, FromArgMatches};

use super::builtin::Builtin;
use super::globals::Globals;
use super::{audience, help, links, usage};
use crate::error::{Code, Error, Result};
use crate::output::{Output, Settings};
use crate::process::supervisor;
use crate::tools::{self, Caller, Context, Entry, words};

/// Runs the program with the process's own arguments and streams.
pub fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let program = words.next().unwrap_or_default();
    if program == supervisor::NAME {
        return supervisor::supervise().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let mut words: Vec<_> = words.collect();
    let glimpsed = Globals::for_errors(&words);
    let outcome = match links::tool_behind(Path::new(&program)).or_else(|| take_tool(&mut words)) {
        Some(tool) => run_tool(tool, words),
        None => run_builtin(words),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| reply(glimpsed.settings(None), |_| Err(error))))
}

/// Removes the tool's name from the words, in which global flags may precede it.
fn take_tool(words: &mut Vec<OsString>) -> Option<&'static Entry> {
    let named = |index: usize| Some((index, tools::named(words.get(index)?.to_str()?)?));
    let after_flags = || {
        let first = *words::positionals(&help::with_globals(Command::new("at")), words).first()?;
        // No global flag is short, so `at -f job noon` does not mean our `job`.
        named(first).filter(|_| usage::for_scheduler(words).is_none())
    };
    let (index, tool) = named(0).or_else(after_flags)?;
    words.remove(index);
    Some(tool)
}

fn run_tool(tool: &Entry, words: Vec<OsString>) -> Result<u8> {
    let command = help::tool(tool);
    let words = words::shield_dashes(&command, words::bare_color((tool.habits)(words)?, &command));
    let Some((globals, mut matches)) = parse(command, words)? else {
        return Ok(0);
    };
    let workspace = globals.open_workspace();
    let mut settings = globals.settings(workspace.as_ref().ok());
    if audience::is_program() {
        settings = settings.for_program();
    }
    let status = reply(settings, |out| {
        let workspace = workspace?;
        tool.run(
            &mut matches,
            &Context::new(&workspace, Caller::CommandLine),
            out,
        )
    });
    Ok(status)
}

fn run_builtin(words: Vec<OsString>) -> Result<u8> {
    if let Some(error) = usage::for_scheduler(&words) {
        return Err(error);
    }
    let words = if words.is_empty() {
        vec!["--help".into()]
    } else {
        words
    };
    let Some((globals, matches)) = parse(help::program().subcommand_required(true), words)? else {
        return Ok(0);
    };
    Builtin::from_arg_matches(&matches)
        .map_err(|error| Code::Usage.error(error.to_string()))?
        .run(&globals)
}

/// `None` once help or the version has been printed.
fn parse(command: Command, words: Vec<OsString>) -> Result<Option<(Globals, ArgMatches)>> {
    let program = command.get_bin_name().unwrap_or("at").to_owned();
    let mut command = command.no_binary_name(true).bin_name(&program);
    let parsed = command.try_get_matches_from_mut(words);
    match parsed.and_then(|matches| Ok((Globals::from_arg_matches(&matches)?, matches))) {
        Ok(parsed) => Ok(Some(parsed)),
        Err(error) if error.use_stderr() => Err(usage::from_clap(&error, &command)),
        Err(help) => quiet_if_closed(help.print()).map(|()| None),
    }
}

/// Gives `work` an output on the process's streams, and returns the exit status.
pub(super) fn reply(settings: Settings, work: impl FnOnce(&mut Output) -> Result<()>) -> u8 {
    let mut stdout = io::stdout().lock();
    let mut out = Output::new(settings, &mut stdout);
    let outcome = work(&mut out);
    let ending = out.finish(outcome);
    // With stderr gone, there is nowhere left to report that.
    let _ = io::stderr().write_all(&ending.stderr);
    ending.status
}

/// Writes a document that has no budget, such as a schema, to stdout.
pub(super) fn print(document: &[u8]) -> Result<u8> {
    quiet_if_closed(io::stdout().write_all(document)).map(|()| 0)
}

fn quiet_if_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error {
            code: Code::Io,
            ..Error::io("stdout", error)
        }),
        _ => Ok(()),
    }
}
