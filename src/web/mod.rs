//! Fetching pages and searching the web.
//!
//! `client` gets a reply from an address that `guard` admits, and `cache` keeps it. `convert` makes
//! a `document` of it, of which `sections` and `passages` select a part.

pub mod address;
mod body;
pub mod cache;
pub mod client;
pub mod convert;
mod cookies;
pub mod deadline;
pub mod document;
mod environment;
pub mod guard;
mod media_type;
pub mod message;
pub mod passages;
mod proxy;
pub mod search;
pub mod sections;
mod tls;
mod xml;
