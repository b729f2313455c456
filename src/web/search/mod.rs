//! Web search, through whichever provider the environment sets up.

mod brave;
mod gather;
mod provider;
mod query;
mod searxng;

pub use self::gather::{WebResults, search};
pub use self::query::{WebHit, WebQuery};
