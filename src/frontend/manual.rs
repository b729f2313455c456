//! Man pages and shell completions, from the same definitions as the help.

use std::io::{self, Write};
use std::path::PathBuf;

use bstr::ByteSlice;
use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;
use clap_mangen::roff::{Roff, roman};
use rustix::fs::OFlags;

use super::help;
use crate::error::{About, Result};
use crate::output::{Name, Output, Page};
use crate::tools;
use crate::workspace::ambient;

/// The date on the man pages: that of this version.
const RELEASED: &str = "2027-01-02";

/// Print a shell's completion script
#[derive(Args, Debug)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn script(&self) -> Vec<u8> {
        let mut script = Vec::new();
        // With no hint, zsh offers every file or program for a number or an id.
        let hinted = |arg: Arg| match arg.get_value_hint() {
            ValueHint::Unknown if arg.get_action().takes_values() => {
                arg.value_hint(ValueHint::Other)
            }
            _ => arg,
        };
        let mut program = help::program()
            .disable_help_subcommand(true)
            .mut_subcommands(|tool| tool.mut_args(hinted));
        clap_complete::generate(self.shell, &mut program, "at", &mut script);
        // For an empty word bash would offer every flag, and so never fall back on files.
        script.replace(
            r#"compgen -W "${opts}""#,
            r#"compgen -W "${opts}" -X "${cur:+ }-*""#,
        )
    }
}

/// Write the man pages to a folder
#[derive(Args, Debug)]
pub struct Man {
    /// Where to put them, such as ~/.local/share/man/man1
    dir: PathBuf,
}

impl Man {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let dir = ambient::install_folder(&self.dir)?;
        let mut program = help::program().disable_help_subcommand(true);
        program.build();
        let mut written = Page::open(out, "files", "page", 0, usize::MAX);
        for command in std::iter::once(&program).chain(program.get_subcommands()) {
            let name = format!(
                "{}.1",
                command.get_display_name().unwrap_or(command.get_name())
            );
            let path = self.dir.join(&name);
            let mut file = dir
                .open_with(
                    &name,
                    OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC,
                    0o644,
                )
                .about(Name::of(&path))?;
            page(command)
                .and_then(|page| file.write_all(&page))
                .about(Name::of(&path))?;
            written.offer(out, &Name::of(&path));
        }
        written.close(out);
        Ok(())
    }
}

fn page(command: &Command) -> io::Result<Vec<u8>> {
    let tool = tools::named(command.get_name());
    let title = command
        .get_display_name()
        .unwrap_or(command.get_name())
        .to_uppercase();
    let description = tool.map_or_else(
        || help::description(command),
        |tool| help::description(&tool.command()),
    );
    let examples = if command.has_subcommands() {
        Some(help::EXAMPLES)
    } else {
        tool.map(|tool| tool.examples)
    };
    let source = concat!("at ", env!("CARGO_PKG_VERSION"));
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone().long_about(description))
        .title(title)
        .date(RELEASED)
        .source(source)
        .render(&mut page)?;
    if let Some(examples) = examples {
        let mut roff = Roff::new();
        roff.control("SH", ["EXAMPLES"]).control("nf", []);
        examples
            .lines()
            .for_each(|line| _ = roff.text([roman(line)]));
        roff.control("fi", []).to_writer(&mut page)?;
    }
    Ok(tidied(&page.to_str_lossy(), command).into_bytes())
}

/// The library's synopsis lists every flag but no value, and `mandoc -T lint` objects to its breaks and long lines.
fn tidied(page: &str, command: &Command) -> String {
    let usage = command.clone().render_usage().to_string();
    let synopsis = Roff::new()
        .text([roman(usage.trim_start_matches("Usage: "))])
        .to_roff();
    let (mut tidy, mut previous, mut is_verbatim) = (String::new(), "", false);
    for line in page.replace(".br\n\n.br\n", ".sp\n").lines() {
        is_verbatim |= line == ".nf";
        match previous {
            ".SH SYNOPSIS" => tidy.push_str(&synopsis),
            _ if is_verbatim || previous == ".TP" || line.starts_with('.') => {
                tidy.extend([line.trim_end(), "\n"])
            }
            _ => tidy.push_str(&wrapped(line)),
        }
        previous = [".SH SYNOPSIS", ".TP"]
            .into_iter()
            .find(|request| line == *request)
            .unwrap_or_default();
    }
    tidy
}

/// Roff takes a line that starts with a dot for a request.
fn wrapped(text: &str) -> String {
    const WIDTH: usize = 78;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            _ => lines.push(if word.starts_with('.') {
                format!(r"\&{word}")
            } else {
                word.to_owned()
            }),
        }
    }
    lines.join("\n") + "\n"
}
