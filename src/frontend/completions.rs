//! `at completions`: shell completions, from the same definitions as the help.

use bstr::ByteSlice;
use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;

/// Print a shell's completion script
#[derive(Args, Debug)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn script(&self, program: Command) -> Vec<u8> {
        let mut program = program
            .disable_help_subcommand(true)
            .mut_subcommands(|tool| tool.mut_args(with_value_hint));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "at", &mut script);
        // For an empty word bash would offer every flag, and so never fall back on files.
        script.replace(
            r#"compgen -W "${opts}""#,
            r#"compgen -W "${opts}" -X "${cur:+ }-*""#,
        )
    }
}

/// With no hint, zsh offers every file or program for a number or an id.
fn with_value_hint(arg: Arg) -> Arg {
    if arg.get_value_hint() == ValueHint::Unknown && arg.get_action().takes_values() {
        return arg.value_hint(ValueHint::Other);
    }
    arg
}
