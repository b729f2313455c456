//! `at wide`: the example of a tool in `docs/architecture.md`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::context::Context;
use super::json::JsonArg;
use super::paging::Paging;
use super::tool::Tool;
use crate::content::source::Source;
use crate::error::Result;
use crate::output::{Output, Render, Text, style};

/// List the lines of a file that are too wide
#[derive(Args, Debug)]
pub struct Wide {
    /// The file
    path: PathBuf,
    /// Most characters that a line may have
    #[arg(long, default_value_t = 100, add = JsonArg::aliases(&["max_width"]))]
    width: usize,
    #[command(flatten)]
    paging: Paging,
}

impl Tool for Wide {
    const NAME: &'static str = "wide";
    const EXAMPLES: &'static str = "at wide src/main.rs --width 80";

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let (place, _) = cx.workspace.existing(&self.path)?;
        let content = Source::open(&place, None)?.whole_text(&place)?;
        let mut page = self.paging.open(out, "lines", "line", 50);
        for (line, text) in (1..).zip(content.lines()) {
            if text.chars().count() > self.width {
                page.offer(out, &WideLine { line, text });
            }
        }
        page.close(out);
        Ok(())
    }
}

/// One result. `Serialize` gives its JSON, and `Render` its text.
#[derive(Serialize)]
struct WideLine<'a> {
    line: u64,
    text: &'a str,
}

impl Render for WideLine<'_> {
    fn render(&self, text: &mut Text) {
        text.number(style::LINE_NUMBER, self.line).plain(":");
        text.content(self.text).newline();
    }
}

#[cfg(test)]
mod tests {
    use super::Wide;
    use crate::output::{Output, ReplyFormat, Settings};
    use crate::phrase::Spelling;
    use crate::tools::{Caller, Context, ToolEntry};
    use crate::workspace::{Workspace, WorkspaceOptions};

    #[test]
    fn the_example_lists_and_pages() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.txt");
        #[expect(clippy::disallowed_methods)]
        std::fs::write(&file, "wide one\nok\nwide two\n").unwrap();
        let options = WorkspaceOptions {
            workspace: Some(folder.path().to_owned()),
            cwd: Some(folder.path().to_owned()),
            ..WorkspaceOptions::default()
        };
        let workspace = Workspace::open(&options).unwrap();
        let cx = Context::new(&workspace, Caller::CommandLine, Vec::new());
        let entry = ToolEntry::of::<Wide>();
        let words = ["wide", "a.txt", "--width=4", "--offset=1"];
        let mut matches = entry.command().get_matches_from(words);

        let settings = Settings {
            format: ReplyFormat::Text,
            spelling: Spelling::Flags,
            budget: None,
            asked_budget: None,
            firm_budget: None,
            no_limit: false,
            for_program: false,
            color: false,
            color_errors: false,
            terminal: false,
        };
        let mut stdout = Vec::new();
        let mut out = Output::new(settings, &mut stdout);
        let outcome = entry.run(&mut matches, &cx, &mut out);
        assert_eq!(out.finish(outcome).status, 0);
        assert_eq!(stdout, b"3:wide two\n");
    }
}
