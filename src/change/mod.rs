//! Changing files. Every change is a [`Plan`], which a [`Transaction`] checks whole, describes and commits.
//!
//! ```text
//! let mut plan = Transaction::begin(workspace, request)?;   // waits for the lock
//! let old = plan.read(&place)?;
//! plan.write(&place, new)?;
//! plan.commit()?.show(out);
//! ```

pub mod approval;
mod checks;
mod commit;
mod diff_budget;
pub mod edit;
mod file_change;
mod file_content;
mod hunks;
pub mod journal;
mod matching;
mod options;
pub mod parse;
pub mod past;
pub mod patch;
mod plan;
pub mod replace;
mod report;
mod secrecy;
mod snapshot;
pub mod text;
mod transaction;
pub mod write;

pub use commit::recover;
pub use options::ChangeOptions;
pub use plan::{ExpectedTag, LARGEST_FILE, Overwrite, Plan, Taken};
pub use report::{Report, ReportStyle, render_diff};
pub use transaction::{ChangeRequest, Transaction};
