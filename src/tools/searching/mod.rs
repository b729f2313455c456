//! What `grep`, `look` and `refs` share: their flags, their addresses, and the reasons for a miss.

mod advice;
mod area;
mod flaw;
mod patterns;
mod qualified;
mod targets;
mod window;

pub use advice::{MOST_NAMED, Miss, first_of, report_outcome, withheld_notice};
pub use area::{AreaFlags, SearchArea};
pub use flaw::TextFlaw;
pub use patterns::{Attempt, PatternFlags, PatternRequest};
pub use qualified::QualifiedNames;
pub use targets::resolve_targets;
pub use window::{LineWindow, WINDOW};
