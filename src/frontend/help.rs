//! The clap commands as people meet them, each opening with its examples.

use clap::builder::Styles;
use clap::builder::styling::AnsiColor;
use clap::{Args, Command, Subcommand};

use super::builtin::Builtin;
use super::globals::Globals;
use crate::tools::{Entry, TOOLS};

const ABOUT: &str =
    "The tools a coding agent needs: bounded, confined to the workspace, and undoable";

pub const EXAMPLES: &str = "\
at grep 'fn main' src
at read src/main.rs:10-40
at edit src/main.rs 'old text' 'new text'
at undo
at grep --help    # each tool's help opens with examples";

const STYLES: Styles = Styles::plain()
    .header(AnsiColor::Yellow.on_default().bold())
    .usage(AnsiColor::Yellow.on_default().bold())
    .literal(AnsiColor::Green.on_default());

/// The whole program. Building it builds every tool's flags, which a plain call does without.
pub fn program() -> Command {
    let tools = TOOLS
        .iter()
        .map(|tool| presented(tool.command(), tool.examples));
    let program = Command::new("at")
        .version(env!("CARGO_PKG_VERSION"))
        .subcommands(tools);
    let program = Builtin::augment_subcommands(program)
        .about(ABOUT)
        .long_about(None);
    presented(with_globals(program), EXAMPLES)
        .subcommand_value_name("TOOL")
        .subcommand_help_heading("Tools")
}

/// One tool as a program of its own.
pub fn tool(tool: &Entry) -> Command {
    presented(with_globals(tool.command()), tool.examples).bin_name(format!("at {}", tool.name))
}

pub fn with_globals(command: Command) -> Command {
    Globals::augment_args(command).args_override_self(true)
}

/// Clap's long form spreads each flag over three lines, so the long texts go into the short form.
fn presented(command: Command, examples: &str) -> Command {
    let header = STYLES.get_header();
    let examples: String = examples.lines().map(|line| format!("\n  {line}")).collect();
    let about = description(&command);
    let template = format!(
        "{header}Examples:{header:#}{examples}\n\n{about}\n\n{{usage-heading}} {{usage}}\n\n{{all-args}}"
    );
    let command = command.mut_args(|arg| {
        match arg
            .get_long_help()
            .map(|help| help.to_string().replace("\n\n", ". ").replace(".. ", ". "))
        {
            Some(help) => arg.help(help).long_help(None),
            None => arg,
        }
    });
    command
        .long_about(None)
        .help_template(template)
        .styles(STYLES)
        .max_term_width(110)
}

/// All that a command's doc comment says.
pub fn description(command: &Command) -> String {
    command
        .get_long_about()
        .or(command.get_about())
        .map(ToString::to_string)
        .unwrap_or_default()
}
