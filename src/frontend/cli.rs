//! The command line: `at TOOL …`, or a link named after the tool.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, Command, FromArgMatches};

use super::builtin::{self, Builtin};
use super::globals::Globals;
use super::{audience, help, links, scheduler, streams, usage};
use crate::error::Result;
use crate::process::supervisor;
use crate::tools::{self, Caller, Context, ToolEntry, words};

/// Runs the program with the process's own arguments and streams.
pub fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let program = words.next().unwrap_or_default();
    // `at run` starts this binary again under that name, to watch over one command.
    if program == supervisor::NAME {
        return supervisor::supervise().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let words: Vec<_> = words.collect();
    let globals = Globals::for_errors(&words);
    let status = match run(Path::new(&program), words) {
        Ok(status) => status,
        Err(error) => streams::reply(globals.settings(None), |_| Err(error)),
    };
    ExitCode::from(status)
}

/// Returns the exit status, or an error that came up before any reply was begun.
fn run(program: &Path, mut words: Vec<OsString>) -> Result<u8> {
    if let Some(tool) = links::tool_behind(program) {
        return run_tool(tool, words);
    }
    scheduler::refuse_its_arguments(&words)?;
    match find_tool(&words) {
        Some((index, tool)) => {
            words.remove(index);
            run_tool(tool, words)
        }
        None => run_builtin(words),
    }
}

/// The tool that the words name, and the position of its name. Global flags may come before it.
fn find_tool(words: &[OsString]) -> Option<(usize, &'static ToolEntry)> {
    let mut index = 0;
    if words::looks_like_flag(words.first()?) {
        let globals = help::with_globals(Command::new("at"));
        index = *words::positionals(&globals, words).first()?;
    }
    let tool = tools::named(words[index].to_str()?)?;
    Some((index, tool))
}

/// Parses the words as the arguments of `tool`, runs it, and writes its reply.
fn run_tool(tool: &ToolEntry, words: Vec<OsString>) -> Result<u8> {
    let command = help::tool(tool);
    let words = (tool.rewrite_words)(words)?;
    let words = words::bare_color(words, &command);
    let words = words::shield_dashes(&command, words);
    let Some((globals, mut matches)) = parse(command, words)? else {
        return Ok(0);
    };
    // A failure here is reported inside the reply, so that it takes the form that the flags ask for.
    let workspace = globals.open_workspace();
    let mut settings = globals.settings(workspace.as_ref().ok());
    if audience::is_program() {
        settings = settings.for_program();
    }
    Ok(streams::reply(settings, |out| {
        let workspace = workspace?;
        let permitted = tools::permitted(workspace.policy());
        let cx = Context::new(&workspace, Caller::CommandLine, permitted);
        tool.run(&mut matches, &cx, out)
    }))
}

/// Handles words that name no tool: a subcommand such as `mcp`, a request for help, or a mistake.
fn run_builtin(mut words: Vec<OsString>) -> Result<u8> {
    if words.is_empty() {
        words.push("--help".into());
    }
    let command = builtin::program().subcommand_required(true);
    let Some((globals, matches)) = parse(command, words)? else {
        return Ok(0);
    };
    Builtin::from_arg_matches(&matches)?.run(&globals)
}

/// Parses the words. `None` means that they asked for help or the version, which is now printed.
fn parse(command: Command, words: Vec<OsString>) -> Result<Option<(Globals, ArgMatches)>> {
    let program = command.get_bin_name().unwrap_or("at").to_owned();
    let mut command = command.no_binary_name(true).bin_name(program);
    match command.try_get_matches_from_mut(words) {
        Ok(matches) => Ok(Some((Globals::from_arg_matches(&matches)?, matches))),
        Err(error) if error.use_stderr() => Err(usage::from_clap(&error, &command)),
        Err(help) => {
            streams::allow_closed(help.print())?;
            Ok(None)
        }
    }
}
