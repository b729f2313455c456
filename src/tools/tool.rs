//! What it takes to be a tool.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::context::Context;
use super::json::JsonArgs;
use crate::error::{Code, Result};
use crate::output::Output;
use crate::workspace::Policy;

/// The help heading of flags that JSON callers may use, but that schemas do not list.
pub const RARE: &str = "More options";

/// A tool is its arguments. Their clap definition is the one source of its flags, help, JSON
/// arguments, schema, man page and completions.
pub trait Tool: Args + FromArgMatches {
    const NAME: &'static str;
    /// Command lines, one to a line, with which the help opens.
    const EXAMPLES: &'static str;
    /// The most that any call may do.
    const EFFECTS: Effects = Effects::READS;
    /// The front ends that serve it.
    const REACH: Reach = Reach::Everywhere;

    /// Hints for flags of other programs that this tool lacks: the flags, separated by spaces, and
    /// what to use instead.
    const FOREIGN_FLAGS: &[(&str, &str)] = &[];

    /// What this very call may do.
    fn effects(&self) -> Effects {
        Self::EFFECTS
    }

    /// Rewrites command-line words that are known from another program, and that clap cannot parse.
    fn rewrite_words(words: Vec<OsString>) -> Result<Vec<OsString>> {
        Ok(words)
    }

    /// Rewrites JSON arguments that are known from another agent tool, and that no alias covers.
    fn rewrite_json(_arguments: &mut JsonArgs) -> Result<()> {
        Ok(())
    }

    /// Does the work, and puts the results in `out`. The front end ends the reply, with the error if any.
    fn run(self, cx: &Context, out: &mut Output) -> Result<()>;
}

/// What a tool does beyond reading the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Changes files in the workspace.
    pub writes: bool,
    /// Changes only what `at` itself remembers.
    pub remembers: bool,
    /// Runs a command, which may do anything.
    pub runs: bool,
    pub network: bool,
}

impl Effects {
    pub const READS: Self = Self {
        writes: false,
        remembers: false,
        runs: false,
        network: false,
    };
    pub const REMEMBERS: Self = Self {
        remembers: true,
        ..Self::READS
    };
    pub const WRITES: Self = Self {
        writes: true,
        ..Self::READS
    };
    pub const RUNS: Self = Self {
        writes: true,
        runs: true,
        network: true,
        ..Self::READS
    };
    pub const NETWORK: Self = Self {
        network: true,
        ..Self::READS
    };

    /// Whether the tool itself changes files or state, rather than a command that it runs.
    pub fn changes_by_itself(self) -> bool {
        (self.writes || self.remembers) && !self.runs
    }

    /// Whether the tool has any use where nothing may be changed. One that uses the network can
    /// show what it gets without saving it.
    pub fn works_read_only(self) -> bool {
        !self.runs && (!self.writes || self.network)
    }
}

/// Which front ends serve a tool, besides the command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Everywhere,
    /// Served everywhere, but left out of the default tool list, because another tool covers it.
    Unlisted,
    /// Served by `call` and `mcp` only with `--shell`.
    Shell,
    CommandLine,
}

/// A tool with its type erased, as the list holds it.
#[derive(Debug)]
pub struct ToolEntry {
    pub name: &'static str,
    pub examples: &'static str,
    pub effects: Effects,
    pub reach: Reach,
    pub foreign_flags: &'static [(&'static str, &'static str)],
    pub rewrite_words: fn(Vec<OsString>) -> Result<Vec<OsString>>,
    pub rewrite_json: fn(&mut JsonArgs) -> Result<()>,
    /// What a call with these arguments may do.
    pub effects_of: fn(&ArgMatches) -> Effects,
    augment: fn(Command) -> Command,
    run: fn(&mut ArgMatches, &Context, &mut Output) -> Result<()>,
}

impl ToolEntry {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            examples: T::EXAMPLES,
            effects: T::EFFECTS,
            reach: T::REACH,
            foreign_flags: T::FOREIGN_FLAGS,
            rewrite_words: T::rewrite_words,
            rewrite_json: T::rewrite_json,
            effects_of: effects_of::<T>,
            augment: T::augment_args,
            run: parse_and_run::<T>,
        }
    }

    /// The tool's own arguments, with the rules that hold for all: a repeated flag takes its last
    /// value, and a flag's value may start with a dash.
    pub fn command(&self) -> Command {
        (self.augment)(Command::new(self.name))
            .args_override_self(true)
            .mut_args(allow_dashed_value)
    }

    /// Fails unless every list of permitted tools has this one.
    pub fn check_permitted(&self, policy: &Policy) -> Result<()> {
        // Tools for the person at the terminal are not the agent's, so no list is about them.
        if self.reach == Reach::CommandLine {
            return Ok(());
        }
        for (origin, tools) in policy.tool_lists() {
            if !tools.iter().any(|tool| tool == self.name) {
                return Err(Code::Denied
                    .error(format!("{origin} does not permit the tool {}", self.name))
                    .hint(format!("it permits: {}", tools.join(", "))));
            }
        }
        Ok(())
    }

    /// Runs the tool with arguments parsed by its [`command`](Self::command).
    ///
    /// A commit that was killed is first finished or taken back, so that no tool sees half a change.
    pub fn run(&self, matches: &mut ArgMatches, cx: &Context, out: &mut Output) -> Result<()> {
        self.check_permitted(cx.workspace.policy())?;
        match crate::change::recover(cx.workspace, &cx.cancelled) {
            Ok(None) => {}
            Ok(Some(notice)) => out.note(notice),
            // Reading must stay possible. A change tries again, and fails if this does.
            Err(error) => out.note(format!(
                "an interrupted change could not be settled: {error}"
            )),
        }
        (self.run)(matches, cx, out)
    }
}

fn effects_of<T: Tool>(matches: &ArgMatches) -> Effects {
    T::from_arg_matches(matches).map_or(T::EFFECTS, |tool| tool.effects())
}

/// A flag's value may start with a dash, as in `--old '- item'`.
fn allow_dashed_value(arg: Arg) -> Arg {
    let is_value_optional = arg
        .get_num_args()
        .is_some_and(|count| count.min_values() == 0);
    if arg.get_action().takes_values() && !is_value_optional && !arg.is_positional() {
        return arg.allow_hyphen_values(true);
    }
    arg
}

fn parse_and_run<T: Tool>(matches: &mut ArgMatches, cx: &Context, out: &mut Output) -> Result<()> {
    let tool = T::from_arg_matches_mut(matches)?;
    if tool.effects().runs {
        cx.workspace.policy().require_writable()?;
    }
    tool.run(cx, out)
}
