//! The label on a caller's changes, by which `undo` and `diff` tell them from other agents'.

use crate::workspace::random_id;

/// The variables in which Claude Code, Codex and Gemini CLI put the id of the conversation.
const CONVERSATION_IDS: [&str; 3] = [
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_THREAD_ID",
    "GEMINI_SESSION_ID",
];

/// `$AT_AGENT`, or else the host's conversation id, or else nothing.
///
/// An agent that another host's agent has started has both ids. They are joined, because nothing
/// tells which is its own.
pub fn label_from_environment() -> String {
    if let Some(label) = variable("AT_AGENT") {
        return label;
    }
    let ids: Vec<String> = CONVERSATION_IDS.into_iter().filter_map(variable).collect();
    ids.join("+")
}

/// An empty variable counts as unset.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A label for changes that no other agent has, such as `task-3fa91c07`.
pub fn fresh_label(kind: &str) -> String {
    format!("{kind}-{:08x}", random_id() as u32)
}
