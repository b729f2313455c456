//! `at run`.

use std::ffi::OsString;
use std::time::Duration;

use clap::Args;
use serde_json::Value;

use super::request::{CommandRequest, DEFAULT_TIMEOUT};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::process::Invocation;
use crate::tools::context::Context;
use crate::tools::duration;
use crate::tools::json::{JsonArg, JsonArgs};
use crate::tools::tool::{Effects, RARE, Reach, Tool};

/// Run a shell command; long output keeps its start, errors and end
///
/// Stdin is empty, and pagers, editors and prompts are off. A timeout or a signal ends every process
/// that the command started. The exit status is the command's, 128 plus a signal, or 124 on timeout.
#[derive(Args, Debug)]
pub struct RunTool {
    /// For bash, else sh
    #[arg(required_unless_present = "argv", add = JsonArg::aliases(&["cmd"]).required())]
    command: Option<OsString>,
    #[arg(hide = true)]
    arguments: Vec<OsString>,
    /// A program and its arguments, run without a shell
    #[arg(last = true, value_name = "PROGRAM ARG", help_heading = RARE)]
    argv: Vec<OsString>,
    /// Such as 500ms or 5m; 120s, or none in the background
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    timeout: Option<Duration>,
    /// Return a job id at once
    #[arg(long, add = JsonArg::aliases(&["run_in_background"]))]
    background: bool,
    /// What it is for, shown in the job list
    #[arg(long, alias = "description", value_name = "TEXT")]
    summary: Option<String>,
    /// Let it write only in the workspace and the temp folder
    #[arg(long)]
    sandbox: bool,
}

impl Tool for RunTool {
    const NAME: &'static str = "run";
    const EXAMPLES: &'static str = "at run 'cargo test' --timeout 10m\n\
        at run -- git commit -m 'Keep $HOME literal'\n\
        at run --background 'npm run dev'\n\
        at run --sandbox 'make install DESTDIR=out'";
    const EFFECTS: Effects = Effects::RUNS;
    const REACH: Reach = Reach::Shell;
    const FOREIGN_FLAGS: &[(&str, &str)] = &[
        ("-t", "use --timeout"),
        ("-c", "give the command alone, as one word"),
    ];

    /// In `at run ls -la` the flag is the program's, as we have no short ones.
    fn rewrite_words(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        let Some((first, rest)) = words.split_first() else {
            return Ok(words);
        };
        let first = first.as_encoded_bytes();
        let names_a_program = !first.starts_with(b"-") && !first.contains(&b' ');
        let any_starts_with = |dashes: &[u8]| {
            rest.iter()
                .any(|word| word.as_encoded_bytes().starts_with(dashes))
        };
        if names_a_program && any_starts_with(b"-") && !any_starts_with(b"--") {
            words.insert(0, "--".into());
        }
        Ok(words)
    }

    /// A command that comes as a list of words is a program and its arguments.
    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        if let Some(Value::Array(words)) = arguments.0.get("command")
            && words.len() > 1
        {
            let words = words.clone();
            arguments.take("command");
            arguments.set("argv", words)?;
        }
        arguments.timeout_from_milliseconds()
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let mut request = CommandRequest::new(cx, self.program()?, self.background);
        request.summary = self.summary;
        request.set_timeout(self.timeout, DEFAULT_TIMEOUT);
        if self.sandbox {
            let roots = cx.workspace.roots().map(|root| root.path().into());
            request.launch.sandbox = Some(roots.chain([std::env::temp_dir().into()]).collect());
        }
        request.submit(Self::NAME, cx, out)
    }
}

impl RunTool {
    /// One word is a script. Several, as in `at run cargo test`, have been through a shell already.
    fn program(&self) -> Result<Invocation> {
        match (&self.command, &self.argv[..]) {
            (Some(_), [_, ..]) => Err(Code::Usage
                .error("there are words both before and after `--`")
                .hint("quote the whole command, as in `at run 'ls -l'`, or put all of it last: `at run -- ls -l`")),
            (Some(script), []) if self.arguments.is_empty() => Invocation::script(script),
            (Some(name), []) => Invocation::direct(name, &self.arguments),
            (None, [name, arguments @ ..]) => Invocation::direct(name, arguments),
            (None, []) => Invocation::script("".as_ref()),
        }
    }
}
