//! Changes and commands that wait for a person. Each is a record, like those of the journal, under a random id.

use std::io::BufReader;
use std::sync::Arc;

use serde_json::Value;

use super::commit::PlannedChange;
use super::journal::{
    CAPACITY, ChangeHeader, ChangeRecord, LIFETIME, Phase, Recorder, read_header,
};
use super::report::Report;
use crate::error::{About, Code, Error, Result};
use crate::workspace::{Area, Workspace};

const AREA: &str = "waiting";

/// Stores a change with its new content, and gives the error that tells the caller so.
pub(super) fn hold_change(workspace: &Workspace, change: &PlannedChange, report: &Report) -> Error {
    let message = format!("this change waits for approval:\n{}", report.describe());
    hold(
        workspace,
        change.header.clone(),
        change.record_for_later(),
        message,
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
    let header = ChangeHeader {
        summary,
        command: Some(arguments),
        ..ChangeHeader::new(tool, agent)
    };
    hold(workspace, header, Recorder::default(), message)
}

/// Stores a request, and gives the error with its id, or else the reason why it was not stored.
fn hold(
    workspace: &Workspace,
    mut header: ChangeHeader,
    recorder: Recorder,
    message: String,
) -> Error {
    header.id = header.nonce.clone();
    if let Err(error) = store(workspace, &header, recorder) {
        return error;
    }
    let id = header.id;
    Code::ApprovalRequired
        .error(message)
        .hint(format!(
            "ask the user to run `at approve {id}` in a terminal, or `at reject {id}`"
        ))
        .detail("id", id)
}

fn store(workspace: &Workspace, header: &ChangeHeader, recorder: Recorder) -> Result<()> {
    let area = workspace.state().area(AREA)?;
    area.prune(CAPACITY, LIFETIME);
    let file = area
        .dir
        .create_file(&header.id, 0o600)
        .about("the request for approval")?;
    let written = recorder.write(&file, Phase::Staging, header);
    if written.is_err() {
        let _ = area.dir.remove_file(&header.id);
    }
    written
}

/// The requests that wait, oldest first.
pub fn waiting(workspace: &Workspace) -> Vec<ChangeHeader> {
    let Some(area) = workspace.state().existing_area(AREA) else {
        return Vec::new();
    };
    let mut headers = Vec::new();
    for (name, _) in area.dir.entries().unwrap_or_default() {
        if let Ok(file) = area.dir.open_file(name)
            && let Ok((_, header)) = read_header(&mut BufReader::new(file))
        {
            headers.push(header);
        }
    }
    headers.sort_by_key(|header| header.time_ms);
    headers
}

/// One request that waits.
pub struct WaitingRequest {
    area: Area,
    pub record: Arc<ChangeRecord>,
}

impl WaitingRequest {
    pub fn open(workspace: &Workspace, id: &str) -> Result<Self> {
        // The id becomes a file's name.
        if !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(unknown(id));
        }
        let area = workspace
            .state()
            .existing_area(AREA)
            .ok_or_else(|| unknown(id))?;
        let file = area.dir.open_file(id).map_err(|_| unknown(id))?;
        let record = ChangeRecord::read(file).about(format_args!("the request {id}"))?;
        let record = Arc::new(record);
        Ok(Self { area, record })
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
