//! What `grep`, `look` and `refs` share: their flags, their addresses, and the reasons for a miss.

mod advice;
mod area;
mod patterns;
mod targets;
mod window;

pub use advice::{Miss, report_outcome};
pub use area::{Area, AreaFlags};
pub use patterns::{Attempt, PatternFlags, PatternRequest};
pub use targets::resolve_targets;
pub use window::{LineWindow, WINDOW};
