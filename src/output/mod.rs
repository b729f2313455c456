//! The one bounded formatter. Every result, notice and error passes through [`Output`], which
//! renders it as text or JSON and keeps the whole reply inside the byte budget.

mod clip;
mod closing;
mod fit;
mod json;
mod long_item;
mod page;
mod progress;
mod reply;
mod settings;
mod text;

pub use self::page::{Page, Total};
pub use self::progress::Progress;
pub use self::reply::{AttachedImage, Ending, Output};
pub use self::settings::{DEFAULT_BUDGET, ReplyFormat, Settings};
pub use self::text::{PathLine, Render, Text, style};
