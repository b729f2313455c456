//! `at notebook`.

use std::path::PathBuf;

use bstr::ByteSlice;
use clap::{Args, ValueEnum};

use super::{Changing, Context, Effects, RARE, Tool};
use crate::change::Plan;
use crate::change::text::Document;
use crate::content::notebook::{Cell, CellType, Notebook, is_notebook};
use crate::error::{Code, Result};
use crate::output::Output;
use crate::phrase;
use crate::phrase::{arg, arg_name};
use crate::tools::JsonArg;
use crate::workspace::Links;

/// Replace, insert or delete a Jupyter cell
///
/// The rest of the file stays byte for byte. Replacing code clears that cell's outputs.
#[derive(Args, Debug)]
pub struct NotebookTool {
    /// The notebook
    path: PathBuf,
    /// What to do
    #[arg(add = JsonArg::aliases(&["edit_mode"]))]
    action: CellAction,
    /// Number from 1, or id; insert goes after it, or last
    #[arg(long, value_name = "NUMBER|ID", required_if_eq_any = [("action", "replace"), ("action", "delete")], add = JsonArg::aliases(&["cell_id"]))]
    cell: Option<String>,
    /// The cell's type; a new one is code
    #[arg(long, value_name = "TYPE", add = JsonArg::aliases(&["cell_type"]))]
    r#type: Option<CellType>,
    /// The cell's text
    ///
    /// Without it, stdin, less its final newline.
    #[arg(long, value_name = "TEXT", add = JsonArg::aliases(&["new_source"]).keeps_blank())]
    source: Option<String>,
    /// Insert before the cell
    #[arg(long, requires = "cell")]
    before: bool,
    /// Write even what looks like a mistake, such as an abridged text
    #[arg(short, long, help_heading = RARE)]
    force: bool,
    #[command(flatten)]
    changing: Changing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum CellAction {
    Replace,
    Insert,
    Delete,
}

impl Tool for NotebookTool {
    const NAME: &'static str = "notebook";
    const EXAMPLES: &'static str = "\
at notebook study.ipynb replace --cell 3 --source 'df.describe()'
at notebook study.ipynb insert --cell 1 --before --type markdown --source '# Study'
at notebook study.ipynb delete --cell 7f3a91c0";
    const EFFECTS: Effects = Effects::WRITES;

    fn run(self, cx: &Context, out: &mut Output) -> Result<()> {
        let place = cx.workspace.resolve_for_change(&self.path, Links::Follow)?;
        let source = self.new_source(cx)?;
        self.changing.carry_out(Self::NAME, cx, out, |plan| {
            plan.set_forced(self.force);
            let not_a_notebook = || Code::InvalidInput.error(format!("{place} is not a notebook"));
            let document = Document::decode(place.path(), plan.read_existing(&place)?, None);
            let mut document = document.ok_or_else(not_a_notebook)?;
            let text = document.draft.text();
            let json = text
                .to_str()
                .map_err(|_| Code::Encoding.error(format!("{place} is not valid UTF-8")))?;
            let notebook = Notebook::parse(json, &place).map_err(|damage| {
                if is_notebook(place.path(), text) {
                    damage
                } else {
                    not_a_notebook()
                }
            })?;
            let changed = self.apply(&notebook, &source, plan)?;
            document.draft.replace(changed.as_bytes());
            plan.update(&place, document)
        })
    }
}

impl NotebookTool {
    fn new_source(&self, cx: &Context) -> Result<String> {
        match (self.action, &self.source) {
            (CellAction::Delete, _) => return Ok(String::new()),
            (_, Some(source)) => return Ok(source.replace("\r\n", "\n")),
            (_, None) => {}
        }
        // Empty stdin is a forgotten source far more often than a wish for an empty cell.
        let stdin = cx
            .read_stdin()?
            .filter(|stdin| !stdin.is_empty())
            .ok_or_else(|| {
                let error =
                    Code::Usage.error(phrase!["give the cell's text as ", arg_name("source")]);
                error.hint(phrase!["for an empty cell, say ", arg("source", "")])
            })?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&stdin);
        if is_malformed {
            return Err(Code::Encoding.error("the new text is not valid UTF-8"));
        }
        let text = text.replace("\r\n", "\n");
        Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
    }

    /// The notebook's new text.
    fn apply(&self, notebook: &Notebook, source: &str, plan: &mut Plan) -> Result<String> {
        let cell = self
            .cell
            .as_deref()
            .map(|name| notebook.cell(name))
            .transpose()?;
        Ok(match (self.action, cell) {
            (CellAction::Replace, Some(cell)) => {
                let kind = self.r#type.unwrap_or(cell.kind);
                if cell.has_outputs() && (kind, source) != (cell.kind, &cell.source) {
                    plan.note(format!(
                        "cell {} changed, so its outputs were cleared",
                        cell.number
                    ));
                }
                notebook.replacing(cell, kind, source)
            }
            (CellAction::Delete, Some(cell)) => notebook.deleting(cell),
            (_, cell) => {
                let index = self.insertion_point(cell, notebook);
                plan.note(format!("the new cell is number {}", index + 1));
                notebook.inserting(index, self.r#type.unwrap_or(CellType::Code), source)
            }
        })
    }

    /// How many cells come before a new one.
    fn insertion_point(&self, cell: Option<&Cell>, notebook: &Notebook) -> usize {
        match cell {
            Some(cell) => cell.number - usize::from(self.before),
            None => notebook.cells().len(),
        }
    }
}
