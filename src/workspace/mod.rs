//! The only door to the file system: the roots, paths confined to them, the policy and the state.
//!
//! A path is first resolved, link by link, to a [`Place`]: a root and a real path below it. The
//! policy judges that real path. The place is then opened from the root's handle following no
//! link, so a link swapped in meanwhile makes the open fail instead of leading out.
#![allow(
    clippy::disallowed_methods,
    reason = "this module is what the rest must use instead"
)]

pub mod ambient;
pub mod ancestors;
mod denied;
mod dir;
mod environment;
pub mod git;
mod layer;
mod meta;
mod mounts;
mod open;
mod options;
mod place;
mod policy;
mod real_path;
mod resolve;
mod respelling;
mod roots;
mod scratch;
mod secret;
mod state;
mod suggest;
mod terminal;

pub use dir::Dir;
pub use layer::CONFIG_NAME;
pub use meta::{Kind, Meta};
pub use options::WorkspaceOptions;
pub use place::{Place, Root};
pub use policy::Policy;
pub use real_path::Links;
pub use respelling::Spellings;
pub use roots::Workspace;
pub use scratch::scratch_file;
pub use secret::{is_private_key, is_secret};
pub use state::{Area, State, random_id};
pub use terminal::open_terminal;
