//! Files whose text is not their bytes: gzip, archives, office files and PDFs.
//!
//! A document is named by a file on the disk and a path `inside` it, which is empty for the file
//! itself. [`open`] gives what `read` shows of it, and [`each_text`] gives the same text to a search.

mod folder;
mod format;
mod layers;
mod line_limit;
mod open;
mod texts;

pub use self::folder::{Folder, Member, locate, shown_path};
pub use self::format::{Format, binary_kind};
pub use self::open::{Opened, office_markdown, open};
pub use self::texts::{PageStarts, each_text};
