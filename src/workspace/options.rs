//! What the command line says about the workspace.

use std::path::PathBuf;

/// The global flags that choose the roots and narrow the policy.
#[derive(Clone, Debug, Default)]
pub struct WorkspaceOptions {
    /// The main root.
    pub workspace: Option<PathBuf>,
    /// Further roots.
    pub allow: Vec<PathBuf>,
    pub cwd: Option<PathBuf>,
    pub read_only: bool,
    /// The only tools that may be called.
    pub tools: Option<Vec<String>>,
    /// The names that a list of tools may hold.
    pub known_tools: Vec<&'static str>,
}

impl WorkspaceOptions {
    /// Fails, with the problem in words, if one of `names` is no tool.
    pub(super) fn check_tools(&self, names: &[String]) -> Result<(), String> {
        for name in names {
            if !self.known_tools.contains(&name.as_str()) {
                let known = self.known_tools.join(", ");
                return Err(format!("there is no tool `{name}`, only {known}"));
            }
        }
        Ok(())
    }
}
