//! `at task`.

use std::time::Duration;

use clap::Args;

use super::request::CommandRequest;
use crate::error::{Code, Error, Result};
use crate::name::Name;
use crate::output::Output;
use crate::process::Invocation;
use crate::tools::context::Context;
use crate::tools::duration;
use crate::tools::json::{JsonArg, JsonArgs};
use crate::tools::label::fresh_label;
use crate::tools::tool::{Effects, RARE, Reach, Tool};
use crate::workspace::Policy;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// How much of a prompt's first line the job list shows, in bytes.
const SUMMARY_BYTES: usize = 100;
/// Tells an agent how many tasks it runs inside.
const DEPTH_VARIABLE: &str = "AT_TASK_DEPTH";
/// A task may delegate, and so may its delegate, but no further.
const MAX_DEPTH: u32 = 3;
const DEFAULT_AGENT: &str = "default";
const VERIFIER: &str = "verifier";
const VERIFIER_BRIEF: &str = "\
You are checking someone else's work. Change nothing.
Take no claim on trust: read the code and its tests, and look for what is missing, wrong or untested.
Answer with PASS or FAIL on the first line. Then give each finding with its file, line and evidence,
and say what you could not check.

What to check:
";

/// Hand a prompt to another agent and return its answer
///
/// The agent is the program that your configuration names under [agents.TYPE]; it gets the prompt on
/// stdin. `verifier` is built in: the default agent with a brief for checking, and AT_READ_ONLY=1.
#[derive(Args, Debug)]
pub struct TaskTool {
    /// default, verifier, or a configured agent
    #[arg(id = "type", value_name = "TYPE", add = JsonArg::aliases(&["subagent_type"]))]
    kind: String,
    /// All that it needs to know
    ///
    /// With `-`, stdin.
    prompt: String,
    /// Return a job id at once
    #[arg(long, add = JsonArg::aliases(&["run_in_background"]))]
    background: bool,
    /// 30m, or none in the background
    #[arg(long, value_name = "TIME", value_parser = duration::parse)]
    timeout: Option<Duration>,
    /// What it is for, shown in the job list
    #[arg(long, alias = "description", value_name = "TEXT", help_heading = RARE)]
    summary: Option<String>,
}

impl Tool for TaskTool {
    const NAME: &'static str = "task";
    const EXAMPLES: &'static str = "at task verifier 'The parser now rejects a missing bracket; see src/parse.rs'\n\
        at task default 'Port tests/old.py to pytest' --background";
    const EFFECTS: Effects = Effects::RUNS;
    const REACH: Reach = Reach::Shell;

    fn rewrite_json(arguments: &mut JsonArgs) -> Result<()> {
        arguments.timeout_from_milliseconds()
    }

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let prompt = match cx.stdin_for_dash(Some(self.prompt.as_ref()))? {
            Some(piped) => encoding_rs::UTF_8.decode(&piped).0.into_owned(),
            None => self.prompt,
        };
        let depth = next_depth()?;
        let Some(first_line) = prompt.trim().lines().next() else {
            return Err(Code::Usage.error("the prompt is empty"));
        };
        let opening = &first_line[..first_line.floor_char_boundary(SUMMARY_BYTES)];
        let program = agent_program(cx.workspace.policy(), &self.kind)?;

        let mut request = CommandRequest::new(cx, program, self.background);
        request.summary = Some(self.summary.unwrap_or(format!("{}: {opening}", self.kind)));
        request.set_timeout(self.timeout, DEFAULT_TIMEOUT);
        request.set_variable("AT_AGENT", fresh_label("task"));
        request.set_variable("AGENT_WORKSPACE", cx.workspace.root().path());
        request.set_variable(DEPTH_VARIABLE, depth.to_string());
        if self.kind == VERIFIER {
            request.set_variable("AT_READ_ONLY", "1");
            request.launch.input = Some(format!("{VERIFIER_BRIEF}{prompt}\n"));
        } else {
            request.launch.input = Some(prompt);
        }
        request.submit(Self::NAME, cx, out)
    }
}

/// The depth of a task that this process starts, unless that is too deep.
fn next_depth() -> Result<u32> {
    let depth: u32 = std::env::var(DEPTH_VARIABLE).map_or(0, |depth| depth.parse().unwrap_or(0));
    if depth >= MAX_DEPTH {
        return Err(Code::Denied
            .error(format!("tasks are nested {MAX_DEPTH} deep already"))
            .hint("do this one yourself"));
    }
    Ok(depth + 1)
}

/// The program that the configuration names for agents of this kind.
fn agent_program(policy: &Policy, kind: &str) -> Result<Invocation> {
    let has_own_section = policy.agents().any(|(name, _)| name == kind);
    let section = if kind == VERIFIER && !has_own_section {
        DEFAULT_AGENT
    } else {
        kind
    };
    let Some((_, agent)) = policy.agents().find(|(name, _)| *name == section) else {
        return Err(not_configured(policy, kind, section));
    };
    let Some((program, arguments)) = agent.command.split_first() else {
        return Err(Code::InvalidInput.error(format!("the command of [agents.{section}] is empty")));
    };
    let arguments = arguments.iter().map(Into::into).collect();
    Ok(Invocation::Direct(program.into(), arguments))
}

fn not_configured(policy: &Policy, kind: &str, section: &str) -> Error {
    let file = match policy.user_file() {
        Some(file) => Name::of(file).to_string(),
        None => "the file that AT_CONFIG names".to_owned(),
    };
    let mut error =
        Code::NotConfigured.error(format!("no agent is configured for the type {kind}"));
    let known: Vec<_> = policy.agents().map(|(name, _)| name).collect();
    if !known.is_empty() {
        error = error.hint(format!("these are: {}", known.join(", ")));
    }
    error.hint(format!(
        "add to {file}:\n[agents.{section}]\ncommand = [\"claude\", \"--print\"]"
    ))
}
