//! The clap commands as people meet them, each opening with its examples.

use clap::builder::Styles;
use clap::builder::styling::AnsiColor;
use clap::{Arg, Args, Command};

use super::globals::Globals;
use crate::tools::{TOOLS, ToolEntry};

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

/// The whole program: the tools, and then the subcommands that `add_builtins` adds.
pub fn program(add_builtins: fn(Command) -> Command) -> Command {
    let mut program = Command::new("at").version(env!("CARGO_PKG_VERSION"));
    for tool in TOOLS {
        program = program.subcommand(with_layout(tool.command(), tool.examples));
    }
    let program = with_globals(add_builtins(program))
        .about(ABOUT)
        .long_about(None);
    with_layout(program, EXAMPLES)
        .subcommand_value_name("TOOL")
        .subcommand_help_heading("Tools")
}

/// One tool as a program of its own.
pub fn tool(tool: &ToolEntry) -> Command {
    with_layout(with_globals(tool.command()), tool.examples).bin_name(format!("at {}", tool.name))
}

/// Adds the global flags.
pub fn with_globals(command: Command) -> Command {
    Globals::augment_args(command).args_override_self(true)
}

/// Lays the help out: examples, description, usage, flags. `-h` and `--help` are the same.
fn with_layout(command: Command, examples: &str) -> Command {
    let header = STYLES.get_header();
    let examples: String = examples.lines().map(|line| format!("\n  {line}")).collect();
    let about = description(&command);
    let template = format!(
        "{header}Examples:{header:#}{examples}\n\n{about}\n\n{{usage-heading}} {{usage}}\n\n{{all-args}}"
    );
    command
        .mut_args(with_one_help_text)
        .long_about(None)
        .help_template(template)
        .styles(STYLES)
        .max_term_width(110)
}

/// Clap's long form spreads each flag over three lines, so the long text goes into the short form.
fn with_one_help_text(arg: Arg) -> Arg {
    let Some(paragraphs) = arg.get_long_help() else {
        return arg;
    };
    let sentences = paragraphs
        .to_string()
        .replace("\n\n", ". ")
        .replace(".. ", ". ");
    arg.help(sentences).long_help(None)
}

/// All that a command's doc comment says.
pub fn description(command: &Command) -> String {
    command
        .get_long_about()
        .or(command.get_about())
        .map(ToString::to_string)
        .unwrap_or_default()
}
