//! Changing files. Every change is a [`Plan`], checked whole and then committed by one engine.
//!
//! ```text
//! let mut plan = Plan::begin(workspace, request)?;   // waits for the lock
//! let old = plan.read(&place)?;
//! plan.write(&place, new)?;
//! plan.commit()?.show(out);
//! ```

pub mod approval;
mod commit;
pub mod edit;
pub mod journal;
mod matching;
pub mod patch;
mod plan;
mod report;
pub mod text;
mod threads;
pub mod write;

pub use commit::{Header, recover};
pub use plan::{ExpectedTag, LARGEST_FILE, Original, Overwrite, Plan, Request};
pub use report::{Report, render_diff};
