//! What the tests and the fuzz targets reach directly. It is no API, and changes freely.

pub use crate::change::edit::{Script, Selectors, edit_file};
pub use crate::change::parse::{ParseOptions, parse as parse_patch};
pub use crate::change::patch::apply as apply_patch;
pub use crate::change::{ChangeOptions, ChangeRequest, Transaction};
pub use crate::content::address::Part;
pub use crate::content::document::each_text;
pub use crate::content::html::{PageScope, convert as convert_html};
pub use crate::content::notebook::{CellType, Notebook};
pub use crate::content::span::Spans;
pub use crate::content::syntax::{CodeMap, Outline, Syntax, UseKind, Verdict, check};
pub use crate::content::text::Tag;
pub use crate::phrase::shell_word;
pub use crate::search::index::{Catalog, EntryState, FileBlocks, GramQuery, Segment};
pub use crate::tools::{Reach, TOOLS};
pub use crate::workspace::{Workspace, WorkspaceOptions};
