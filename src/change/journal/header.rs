//! What a record says about its change, apart from the steps.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::root_id::RootId;
use crate::change::snapshot::RawBytes;
use crate::workspace::random_id;

/// Who made a change, when, and where.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ChangeHeader {
    pub id: String,
    pub time_ms: u64,
    /// The caller's label.
    pub agent: String,
    pub tool: String,
    /// The first few paths, from the root, or the command that waits.
    pub summary: String,
    /// How many files changed.
    pub files: usize,
    /// The change that this one took back.
    pub undoes: Option<String>,
    /// The paths to which that undo was limited; empty if it left nothing of the change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<RawBytes>,
    /// The later changes that this undo was forced over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub erased: Vec<ErasedChange>,
    /// Something was removed without being kept.
    pub permanent: bool,
    /// Paths whose content came from a file that holds secrets, or went to one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<RawBytes>,
    /// The roots in which the change was made. Records of version 1 have none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roots: Vec<RootId>,
    /// Part of the temporary names in the workspace.
    pub nonce: String,
    /// The arguments of a command that waits for approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<serde_json::Value>,
}

/// A change that a forced undo of an earlier one has wiped out. It counts as undone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ErasedChange {
    pub id: String,
    /// The paths at which it is gone; empty if nothing of it is left.
    pub only: Vec<RawBytes>,
}

impl ChangeHeader {
    pub fn new(tool: &str, agent: &str) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            time_ms: now.as_millis() as u64,
            nonce: format!("{:08x}", random_id() as u32),
            agent: agent.to_owned(),
            tool: tool.to_owned(),
            ..Self::default()
        }
    }

    pub fn time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.time_ms)
    }
}
