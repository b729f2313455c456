//! What the front end knows about whoever gets the reply.

use crate::phrase::Spelling;

/// Agent hosts cut a reply at about 30,000 bytes.
pub const DEFAULT_BUDGET: usize = 24_000;

/// How results are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplyFormat {
    Text,
    Json,
}

/// The form and the bounds of one reply.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub format: ReplyFormat,
    pub spelling: Spelling,
    /// The bytes that stdout and stderr may take together.
    pub budget: Option<usize>,
    /// The budget, if a flag, `$AT_MAX_BYTES` or the configuration asked for it.
    pub asked_budget: Option<usize>,
    /// The budget that holds even for output that is unbounded by default.
    pub firm_budget: Option<usize>,
    /// Default page sizes and line widths are lifted.
    pub no_limit: bool,
    /// Another program takes the reply, so each line has to stand by itself. Implies `no_limit`.
    pub for_program: bool,
    pub color: bool,
    pub color_errors: bool,
    /// Stdout is a terminal.
    pub terminal: bool,
}

impl Settings {
    /// These settings for the host at the other end of `call` or `mcp`.
    #[must_use]
    pub fn embedded(self, format: ReplyFormat) -> Self {
        Self {
            format,
            spelling: Spelling::Json,
            firm_budget: self.budget,
            color: false,
            color_errors: false,
            terminal: false,
            ..self
        }
    }

    /// These settings for a program, which gets everything unless a bound was asked for.
    #[must_use]
    pub fn for_program(self) -> Self {
        Self {
            budget: self.asked_budget,
            no_limit: true,
            for_program: true,
            ..self
        }
    }

    /// These settings for stderr. Errors quote files and servers, and stderr may be a terminal even
    /// when stdout is not, so control characters are always escaped there.
    pub(super) fn for_stderr(self) -> Self {
        Self {
            color: self.color_errors,
            terminal: true,
            ..self
        }
    }
}
