//! `at task`.

use std::time::Duration;

use clap::Args;

use super::Order;
use crate::error::{Code, Error, Result};
use crate::output::{Name, Output};
use crate::process::Program;
use crate::tools::JsonArg;
use crate::tools::JsonArgs;
use crate::tools::{Context, Effects, RARE, Reach, Tool, duration, fresh_label};
use crate::workspace::Policy;

const USUAL_TIMEOUT: Duration = Duration::from_secs(30 * 60);
const DEPTH_VARIABLE: &str = "AT_TASK_DEPTH";
/// A task may delegate, and so may its delegate, but no further.
const DEEPEST: u32 = 3;
const DEFAULT: &str = "default";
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
pub struct Task {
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

impl Tool for Task {
    const NAME: &'static str = "task";
    const EXAMPLES: &'static str = "at task verifier 'The parser now rejects a missing bracket; see src/parse.rs'\n\
        at task default 'Port tests/old.py to pytest' --background";
    const EFFECTS: Effects = Effects::RUNS;
    const REACH: Reach = Reach::Shell;

    fn json_habits(arguments: &mut JsonArgs) -> Result<()> {
        arguments.timeout_from_milliseconds()
    }

    fn run(mut self, cx: &Context, out: &mut Output) -> Result<()> {
        if let Some(piped) = cx.stdin_for_dash(Some(self.prompt.as_ref()))? {
            self.prompt = encoding_rs::UTF_8.decode(&piped).0.into_owned();
        }
        let depth = std::env::var(DEPTH_VARIABLE)
            .ok()
            .and_then(|depth| depth.parse().ok())
            .unwrap_or(0);
        if depth >= DEEPEST {
            return Err(Code::Denied
                .error(format!("tasks are nested {DEEPEST} deep already"))
                .hint("do this one yourself"));
        }
        let Some(first_line) = self.prompt.trim().lines().next() else {
            return Err(Code::Usage.error("the prompt is empty"));
        };
        let mut order = Order::new(
            cx,
            agent(cx.workspace.policy(), &self.kind)?,
            self.background,
        );
        let purpose = || {
            format!(
                "{}: {}",
                self.kind,
                &first_line[..first_line.floor_char_boundary(100)]
            )
        };
        order.summary = Some(self.summary.unwrap_or_else(purpose));
        order.limit_time(self.timeout, USUAL_TIMEOUT);
        let launch = &mut order.launch;
        launch.environment.extend([
            ("AT_AGENT".to_owned(), fresh_label("task").into()),
            (
                "AGENT_WORKSPACE".to_owned(),
                cx.workspace.root().path().into(),
            ),
            (DEPTH_VARIABLE.to_owned(), (depth + 1).to_string().into()),
        ]);
        launch.input = Some(self.prompt);
        if self.kind == VERIFIER {
            launch
                .environment
                .push(("AT_READ_ONLY".to_owned(), "1".into()));
            launch.input = launch
                .input
                .take()
                .map(|prompt| format!("{VERIFIER_BRIEF}{prompt}\n"));
        }
        order.place(Self::NAME, cx, out)
    }
}

fn agent(policy: &Policy, kind: &str) -> Result<Program> {
    let named = |wanted: &str| policy.agents().find(|(name, _)| *name == wanted);
    let found = named(kind).or_else(|| named(DEFAULT).filter(|_| kind == VERIFIER));
    let (name, agent) = found.ok_or_else(|| not_configured(policy, kind))?;
    let Some((program, arguments)) = agent.command.split_first() else {
        return Err(Code::InvalidInput.error(format!("the command of [agents.{name}] is empty")));
    };
    Ok(Program::Direct(
        program.into(),
        arguments.iter().map(Into::into).collect(),
    ))
}

fn not_configured(policy: &Policy, kind: &str) -> Error {
    let section = if kind == VERIFIER { DEFAULT } else { kind };
    let file = policy
        .user_file()
        .map_or("the file that AT_CONFIG names".to_owned(), |file| {
            Name::of(file).to_string()
        });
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
