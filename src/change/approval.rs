//! Changes and commands that wait for a person. Each is a record, like those of the journal, under a random id.

use std::sync::Arc;

use serde_json::Value;

use super::Report;
use super::commit::{Header, Record, Recorder, Task};
use super::journal::{CAPACITY, LIFETIME};
use crate::error::{About, Code, Error, Result};
use crate::workspace::{Area, Workspace};

const AREA: &str = "waiting";

/// Stores a change with its new content, and gives the error that tells the caller so.
pub(super) fn hold_change(
    workspace: &Workspace,
    header: Header,
    tasks: &[Task],
    report: &Report,
) -> Error {
    hold(
        workspace,
        header,
        tasks,
        &format!("this change waits for approval:\n{}", report.describe()),
    )
}

/// Stores a command, and gives the error that tells the caller so.
///
/// The person is shown `summary`; `arguments` are whatever `tool` needs to run it then.
pub fn hold_command(
    workspace: &Workspace,
    tool: &str,
    agent: &str,
    summary: String,
    arguments: Value,
) -> Error {
    let message = format!("this command waits for approval:\n{summary}");
    hold(
        workspace,
        Header {
            summary,
            command: Some(arguments),
            ..Header::new(tool, agent)
        },
        &[],
        &message,
    )
}

fn hold(workspace: &Workspace, mut header: Header, tasks: &[Task], message: &str) -> Error {
    let id = header.nonce.clone();
    header.id.clone_from(&id);
    let store = || {
        let area = workspace.state().area(AREA)?;
        area.prune(CAPACITY, LIFETIME);
        let keep: Vec<_> = tasks
            .iter()
            .filter_map(|task| Some((&task.swap()?.after, &task.source)))
            .collect();
        let file = area
            .dir
            .create_file(&id, 0o600)
            .about("the request for approval")?;
        let steps: Vec<_> = tasks.iter().map(|task| task.step.clone()).collect();
        Recorder::begin(file, &header, &steps, &keep)
            .and_then(|record| record.keep_files())
            .inspect_err(|_| drop(area.dir.remove_file(&id)))
    };
    let hint = format!("ask the user to run `at approve {id}` in a terminal, or `at reject {id}`");
    store().err().unwrap_or_else(|| {
        Code::ApprovalRequired
            .error(message)
            .hint(hint)
            .detail("id", id.as_str())
    })
}

/// The requests that wait, oldest first.
pub fn waiting(workspace: &Workspace) -> Vec<Header> {
    let Some(area) = workspace.state().existing_area(AREA) else {
        return Vec::new();
    };
    let names = area
        .dir
        .entries()
        .unwrap_or_default()
        .into_iter()
        .map(|(name, _)| name);
    let mut headers: Vec<_> = names
        .filter_map(|name| Header::read(&area.dir.open_file(name).ok()?).ok())
        .collect();
    headers.sort_by_key(|header| header.time_ms);
    headers
}

/// One request that waits.
pub struct Waiting {
    area: Area,
    pub record: Arc<Record>,
}

impl Waiting {
    pub fn open(workspace: &Workspace, id: &str) -> Result<Self> {
        let area = workspace
            .state()
            .existing_area(AREA)
            .filter(|_| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let (file, area) = area
            .and_then(|area| Some((area.dir.open_file(id).ok()?, area)))
            .ok_or_else(|| unknown(id))?;
        Ok(Self {
            record: Arc::new(Record::read(file).about(format_args!("the request {id}"))?),
            area,
        })
    }

    /// Ends the wait. Of several who try, one succeeds, so nothing is carried out twice.
    pub fn claim(&self) -> Result<()> {
        let id = &self.record.header.id;
        self.area.dir.remove_file(id).map_err(|_| unknown(id))
    }
}

fn unknown(id: &str) -> Error {
    Code::NotFound
        .error(format!("nothing waits for approval under the id {id}"))
        .hint("`at approve` alone lists what does")
}
