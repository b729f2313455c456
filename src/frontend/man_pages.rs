//! `at man`: man pages, from the same definitions as the help.

use std::io::{self, Write};
use std::path::PathBuf;

use bstr::ByteSlice;
use clap::{Args, Command};
use clap_mangen::roff::{Roff, roman};
use rustix::fs::OFlags;

use super::help;
use crate::error::{About, Result};
use crate::name::Name;
use crate::output::{Output, Page};
use crate::tools;
use crate::workspace::{Dir, ambient};

/// The date on the man pages: that of this version.
const RELEASED: &str = "2027-01-02";

/// The longest line that `mandoc -T lint` accepts.
const WIDTH: usize = 78;

/// Write the man pages to a folder
#[derive(Args, Debug)]
pub struct Man {
    /// Where to put them, such as ~/.local/share/man/man1
    dir: PathBuf,
}

impl Man {
    pub fn run(self, program: Command, out: &mut Output) -> Result<()> {
        let dir = ambient::install_folder(&self.dir)?;
        let mut program = program.disable_help_subcommand(true);
        program.build();
        let mut written = Page::open(out, "files", "page", 0, usize::MAX);
        for command in std::iter::once(&program).chain(program.get_subcommands()) {
            let name = format!("{}.1", title_of(command));
            let path = self.dir.join(&name);
            write_page(&dir, &name, command).about(Name::of(&path))?;
            written.offer(out, &Name::of(&path));
        }
        written.close(out);
        Ok(())
    }
}

/// `at`, or such as `at-read`.
fn title_of(command: &Command) -> &str {
    command.get_display_name().unwrap_or(command.get_name())
}

fn write_page(dir: &Dir, name: &str, command: &Command) -> io::Result<()> {
    let page = tidy(&render(command)?.to_str_lossy(), command);
    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC;
    dir.open_with(name, flags, 0o644)?
        .write_all(page.as_bytes())
}

/// The library's page, with our examples after it.
fn render(command: &Command) -> io::Result<Vec<u8>> {
    let (description, examples) = match tools::named(command.get_name()) {
        Some(tool) => (help::description(&tool.command()), tool.examples),
        None if command.has_subcommands() => (help::description(command), help::EXAMPLES),
        None => (help::description(command), ""),
    };
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone().long_about(description))
        .title(title_of(command).to_uppercase())
        .date(RELEASED)
        .source(concat!("at ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    if !examples.is_empty() {
        let mut roff = Roff::new();
        roff.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in examples.lines() {
            roff.text([roman(line)]);
        }
        roff.control("fi", []).to_writer(&mut page)?;
    }
    Ok(page)
}

/// Mends the library's page: its synopsis lists every flag but no value, and `mandoc -T lint`
/// objects to its breaks and long lines.
fn tidy(page: &str, command: &Command) -> String {
    let usage = command.clone().render_usage().to_string();
    let usage = usage.trim_start_matches("Usage: ");
    let page = page.replace(".br\n\n.br\n", ".sp\n");
    let mut tidy = String::new();
    let mut previous = "";
    let mut in_examples = false;
    for line in page.lines() {
        in_examples |= line == ".nf";
        // After `.TP` comes a flag's own line, which must stay one line.
        let keeps_its_form = in_examples || previous == ".TP" || line.starts_with('.');
        if previous == ".SH SYNOPSIS" {
            tidy.push_str(&Roff::new().text([roman(usage)]).to_roff());
        } else if keeps_its_form {
            tidy.push_str(line.trim_end());
            tidy.push('\n');
        } else {
            tidy.push_str(&wrap(line));
        }
        previous = line;
    }
    tidy
}

/// Breaks `text` into short lines.
fn wrap(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => line.extend([" ", word]),
            // Roff takes a line that starts with a dot for a request.
            _ if word.starts_with('.') => lines.push(format!(r"\&{word}")),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n") + "\n"
}
