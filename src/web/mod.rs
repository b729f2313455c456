//! Fetching pages and searching the web.

pub mod address;
pub mod cache;
pub mod client;
pub mod deadline;
pub mod document;
pub mod guard;
pub mod passages;
mod proxy;
pub mod search;
pub mod sections;
mod xml;

/// An environment variable. A blank one counts as not set.
fn setting(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}
