//! `at run`, and the tools built on it: `at job` and `at task`.

mod job;
mod order;
mod reply;
mod task;

use std::ffi::OsString;
use std::time::Duration;

use clap::Args;

pub use self::job::JobTool;
pub use self::order::Order;
pub use self::task::Task;
use super::{Context, Effects, RARE, Reach, Tool, duration};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::process::Program;
use crate::tools::JsonArg;
use crate::tools::JsonArgs;

const USUAL_TIMEOUT: Duration = Duration::from_secs(120);
const WHOLE_COMMAND: &str =
    "quote the whole command, as in `at run 'ls -l'`, or put all of it last: `at run -- ls -l`";

/// Run a shell command; long output keeps its start, errors and end
///
/// Stdin is empty, and pagers, editors and prompts are off. A timeout or a signal ends every process
/// that the command started. The exit status is the command's, 128 plus a signal, or 124 on timeout.
#[derive(Args, Debug)]
pub struct Run {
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

impl Tool for Run {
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
    fn habits(mut words: Vec<OsString>) -> Result<Vec<OsString>> {
        let any_starts = |words: &[OsString], dashes: &str| {
            words
                .iter()
                .any(|word| word.as_encoded_bytes().starts_with(dashes.as_bytes()))
        };
        if let Some((first, rest)) = words.split_at_checked(1)
            && !any_starts(first, "-")
            && !first
                .iter()
                .any(|word| word.as_encoded_bytes().contains(&b' '))
            && any_starts(rest, "-")
            && !any_starts(rest, "--")
        {
            words.insert(0, "--".into());
        }
        Ok(words)
    }

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        if let Some(words) = arguments
            .0
            .get("command")
            .and_then(|command| command.as_array())
            .cloned()
            && words.len() > 1
        {
            arguments.take("command");
            arguments.set("argv", words)?;
        }
        arguments.timeout_from_milliseconds()
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let mut order = Order::new(
            cx,
            program(self.command, self.arguments, self.argv)?,
            self.background,
        );
        order.summary = self.summary;
        order.limit_time(self.timeout, USUAL_TIMEOUT);
        let roots = cx.workspace.roots().map(|root| root.path().into());
        order.launch.sandbox = self
            .sandbox
            .then(|| roots.chain([std::env::temp_dir().into()]).collect());
        order.place(Self::NAME, cx, out)
    }
}

/// One word is a script. Several, as in `at run cargo test`, have been through a shell already.
fn program(
    command: Option<OsString>,
    arguments: Vec<OsString>,
    argv: Vec<OsString>,
) -> Result<Program> {
    if command.is_some() && !argv.is_empty() {
        return Err(Code::Usage
            .error("there are words both before and after `--`")
            .hint(WHOLE_COMMAND));
    }
    let is_script = command.is_some() && arguments.is_empty();
    let mut words = command.into_iter().chain(arguments).chain(argv);
    match words
        .next()
        .filter(|first| !first.as_encoded_bytes().trim_ascii().is_empty())
    {
        None => Err(Code::Usage.error("the command is empty")),
        Some(script) if is_script => Ok(Program::Script(script)),
        Some(program) => Ok(Program::Direct(program, words.collect())),
    }
}
